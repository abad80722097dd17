"""For every differentiable op, a narrow dtype's results and gradients are those of float32, rounded once."""

import importlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from framework.testing import gradients, trials
from framework.testing.selection import named_backends
from framework.testing.subject import RefusedError, Subject
from framework.trait.dtypes import DTYPES, code_of, highest

SINGLE = np.dtype("float32")
FILES = sorted((Path(__file__).parents[1] / "ops").glob("*/test_[a-z]*.py"))
# Composites that round a product to float16 and then add to it, where a backend has no kernel for
# the whole. Computing them in float32 would forgo a GPU's float16 matrix units.
ROUND_TWICE = {f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)}


def sums_rounded_products(op, trial, backend):
    """So do `linear`'s bias on cuda, and the gradient of a matrix that a batch of products shares."""
    if op.name == "matmul":
        a, b = (x.shape[:-2] for x in trial.flat())
        return bool(b) and a != b
    return op.name == "linear" and "cuda" in backend.name and trial.arrays["bias"] is not None


def scaled(op, trial, factor):
    """The inputs that may take any value, moved to where squares overflow or products vanish."""

    def moved(name, x):
        is_free = code_of(x.dtype) == "f" and not op.inputs[name].domain
        return np.asarray(x * x.dtype.type(factor)) if is_free else x

    raw = trial.raw or trial.arrays
    arrays = {k: trials.map_arrays(lambda x, k=k: moved(k, x), v) for k, v in raw.items()}
    with np.errstate(all="ignore"):
        return trials.prepared(op, replace(trial, arrays=arrays, standing=trials.Standing.GUESSED))


def everything(subject, trial):
    results = subject.run(trial)
    return results + gradients.gradients(subject, trial, gradients.float_inputs(subject, trial))


def faults(got, wide):
    """A float32 kernel may add in another order, which can tip a rounding, or show in a cancelled sum."""
    with np.errstate(all="ignore"):
        rounded, fits = wide.astype(got.dtype), np.abs(wide) < highest(got.dtype)
        noise = 2e-6 * np.abs(wide[fits]).max(initial=0)
        gap = np.abs(got.astype(float) - wide)
        return fits & (got != rounded) & ~(gap <= np.abs(rounded.astype(float) - wide) + 2 * noise)


@pytest.mark.parametrize("category", sorted({path.parent.name for path in FILES}))
@pytest.mark.parametrize("name", ["float16", pytest.param("bfloat16", marks=pytest.mark.slow)])
def test_it_is_float32_rounded_once(backend, category, name):
    if (narrow := DTYPES[name]) not in backend.dtypes:
        pytest.skip(f"this backend has no {name}")
    if backend.name == "fusion:wgpu" and not named_backends():
        pytest.skip("each chain is a shader to compile; name it in FRAMEWORK_TEST_BACKENDS")
    for path in (path for path in FILES if path.parent.name == category):
        op = importlib.import_module(f"tests.ops.{category}.{path.stem}").OP
        if not op.differentiable or op.name in ROUND_TWICE:
            continue
        half, compared = Subject(op, backend, narrow), 0
        usable = [x for x in gradients.gradient_trials(half, 200) if not x.attrs.get("dtype")]
        usable = [x for x in usable if not sums_rounded_products(op, x, backend)]
        for usual in trials.spread_out(usable, 4):
            for factor in (1, 100, 0.01):
                trial = scaled(op, usual, factor)
                wide = trial.mapped(lambda x: x.astype(SINGLE) if x.dtype == narrow else x)
                if not all(np.isfinite(x).all() for x in trial.flat()):
                    continue
                try:
                    expected = everything(replace(half, dtype=SINGLE), wide)
                except RefusedError:
                    continue
                for got, true in zip(everything(half, trial), expected, strict=True):
                    wrong = faults(got, true) if got.dtype == narrow else got != true
                    assert not wrong.any(), f"{op.name}({trial}): {got[wrong]}, not {true[wrong]}"
                    compared += got.size
        assert compared or op.name == "cast", op.name
