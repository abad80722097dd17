PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Compiling the tests anew would take a fifth of a warm run.
unexport PYTHONDONTWRITEBYTECODE
# There is a worker for each core, so the threads of BLAS and PyTorch would only wait.
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
# A file's tests stay on one worker, as they share fixtures and an op's trials.
PYTEST = $(ONE_THREAD) $(BIN)/python -m pytest -q -n auto --dist loadfile --no-loadscope-reorder $(PYTEST_FLAGS)

.PHONY: test test-slow test-published demo web lint format bench extras torch

test: $(VENV)/.installed
	$(PYTEST) --quick

# The other backends, the comparison with PyTorch, the browser, and whole journeys such as an install.
# In two runs, as a worker keeps every kernel that it has compiled, and those take gigabytes.
test-slow: $(VENV)/.installed
	$(PYTEST) --slow --ignore tests/ops
	$(PYTEST) --slow tests/ops

demo: $(VENV)/.installed
	$(BIN)/python scripts/demo.py

web: $(VENV)/.installed
	$(BIN)/python -m examples.web $(WEB_FLAGS)

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m opgen check --strict
	$(BIN)/python -m opgen check --strict --root examples/mamba_ops

format: $(VENV)/.installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# The comparison with PyTorch, in tests and in benchmarks, needs it installed.
$(VENV)/.torch: $(VENV)/.installed
	$(BIN)/python -m pip install -q --no-compile torch==2.13.0 onnxscript
	touch $@

torch: $(VENV)/.torch

# All the libraries that `make test-slow` can use without a GPU.
$(VENV)/.extras: $(VENV)/.torch
	$(BIN)/python -m pip install -q -e ".[browser,nvrtc,wgpu]"
	touch $@

extras: $(VENV)/.extras

# Downloads ResNet-18 and GPT-2, 600 MB in all.
test-published: torch
	$(BIN)/python -m pip install -q -e ".[examples]" matplotlib transformers
	$(BIN)/python -m pytest -q -s -m download tests/peer tests/docs

bench: torch
	$(BIN)/python -m pip install -q -e ".[examples]" jax
	$(BIN)/python -m benchmarks

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
