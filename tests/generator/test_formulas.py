"""Ops that the catalogue lacks come out finished: tested, typed and clean, with no hand edit."""

import pytest

from tests.generator.samples import FINISHED
from tests.scratch import EXAMPLES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def grown(grow):
    return grow(*(path.read_text(encoding="utf-8") for path in FINISHED))


@pytest.mark.parametrize("tier", ["--quick", "--slow"])
def test_their_generated_tests_pass(grown, tier):
    files = [next(grown.root.glob(f"tests/ops/*/test_{path.stem}.py")) for path in FINISHED]
    result = grown.python("-m", "pytest", "-q", "--tb=short", tier, *files)
    assert result.status == 0, result.output


@pytest.mark.parametrize(
    "command",
    [
        "ruff check .",
        "ruff format --check .",
        "mypy framework",
        "opgen check --strict",
    ],
)
def test_the_tree_stays_clean(grown, command):
    result = grown.python("-m", *command.split())
    assert result.status == 0, result.output


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (
            "api/ops/activation.py",
            "def squareplus(x: Tensor[Float], b: float = 4.0) -> Tensor[Float]:",
        ),
        ("api/ops/activation.py", 'check.holds("squareplus", b > 0, "b > 0", b=b)'),
        ("api/ops/activation.py", "return x.wrap(x.backend.squareplus(x.primitive, b))"),
        ("api/ops/arithmetic.py", 'x, y = unify("smooth_min", Float, x, y)'),
        ("api/tensor.py", "squareplus = F.squareplus"),
        ("trait/activation.py", "def squareplus(self, x: P, b: float) -> P:"),
        ("autodiff/rules/activation.py", "root_slope = value / root"),
        ("backends/numpy/activation.py", "return np.where(x > 0, x + root, b / (root - x)) / 2"),
        (
            "backends/numba/activation.py",
            "return vmath.where(x > real(0), x + root, b / (root - x)) / real(2)",
        ),
    ],
)
def test_the_code_reads_as_if_written_by_hand(grown, path, line):
    assert line in map(str.strip, grown.read(f"framework/{path}").splitlines())


EMA_KERNEL = """\
steps = np.moveaxis(x, dim, 0)
        out = np.empty_like(steps)
        level = np.zeros(steps.shape[1:], x.dtype)
        for index, step in enumerate(steps):
            level = out[index] = alpha * step + (1 - alpha) * level
        return np.moveaxis(out, 0, dim)"""


def test_a_custom_op_is_stubs_until_its_kernels_are_written(tree):
    added = tree.opgen("new-op", EXAMPLES / "ema.toml")
    assert added.status == 0
    failed = tree.opgen("check")
    assert failed.status == 1
    for backend in ("numpy", "numba"):
        path = f"framework/backends/{backend}/signal.py"
        assert path in added.output.partition("Left to write")[2]
        assert f"{path}:" in failed.output
        message = f"ema: the {backend} backend has no kernel yet"
        call = f"import framework as fw; fw.tensor([1.0], backend='{backend}').ema(0.5)"
        assert f"NotImplementedError: {message}" in tree.python("-c", call).output
        tree.edit(path, f'raise NotImplementedError("{message}")', EMA_KERNEL)
        tree.edit(path, "annotations\n", "annotations\n\nimport numpy as np\n")
    assert tree.opgen("check", "--strict").status == 0
    verified = tree.opgen("verify", "ema")
    assert verified.status == 0, verified.output
