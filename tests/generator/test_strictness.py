"""Each kind of fault that `verify` must find, in a broken op beside its honest twin."""

import re

import pytest

from tests.generator.edits import NUMBA, NUMPY, RULES, set_body
from tests.generator.reports import ON_BOTH, notes, row
from tests.generator.samples import probe

pytestmark = pytest.mark.slow

SOFTPLUS = "np.logaddexp(x, 0)"
STABLE = "maximum(x, 0) + log1p(exp(-abs(x)))", SOFTPLUS, 'grad.x = "grad * sigmoid(x)"'
COMPOSITE, ROWS = 'family = "composite"', "test.shapes = [{ x = [3, 5] }]"
MATRIX = 'requires = ["x.ndim == 2"]'
ROW_SOFTMAX = "scipy.special.softmax(x, -1)"
TWO = {"takes": "x: Float, y: Float"}
SCALED = {"takes": "x: Float, k: float = 2.0"}
FOLD = {"takes": "x: Float, dim: Dims = None, keepdim: bool = False"}
AT_CORNER = "test.examples = [{ inputs = { x = [1.0] }, expect = [1.0], grad = { x = [0.0] } }]"
SHARED_TIE = (
    "test.examples = [{ inputs = { x = [0.3, 0.3] }, expect = 0.3, grad = { x = [0.5, 0.5] } }]"
)
BY_LENGTH = "x * x.shape[-1] ** -0.5", "x / np.sqrt(x.shape[-1])"
SUMMED = "np.sum(x, axis=dim, keepdims=keepdim)"


def spec(*parts, **options):
    return lambda op: probe(op, *parts, **options)


def fold(table, reference, gradient):
    keys = 'family = "reduction"', f"forward = {{ {table} }}", f'grad.x = "{gradient}"'
    return spec(None, reference, *keys, **FOLD)


def row_op(forward, reference, *more):
    return spec(forward, reference, COMPOSITE, 'requires = ["x.ndim > 0"]', ROWS, *more)


def edited(make, path, body):
    """A spec, and a body for its kernel or rule."""
    return make, path.format("probes"), body


def doubling(wrong_if, path=NUMBA):
    result = f"np.asarray(x * (1 if {wrong_if} else 2))"
    return edited(
        spec(), path, f"import numpy as np\nwith np.errstate(all='ignore'):\n    return {result}"
    )


def doubling_rule(wrong_if):
    gradient = f"lambda grad: grad * (3 if {wrong_if} else 2)"
    return edited(spec(), RULES, f"return record(x.value + x.value, (x, {gradient}))")


def summing(wrong_if):
    body = (
        "import numpy as np\nwith np.errstate(all='ignore'):\n"
        "    total = np.sum(x, dim, np.float64, keepdims=keepdim)\n"
        f"    return np.asarray(total * (2 if {wrong_if} else 1), x.dtype)"
    )
    return edited(fold('init = "0", combine = "lhs + rhs"', SUMMED, "grad"), NUMBA, body)


def larger(y_wins):
    gradients = 'grad.x = "where(x >= y, grad, 0)"', f'grad.y = "where({y_wins}, grad, 0)"'
    return spec("maximum(x, y)", "np.maximum(x, y)", *gradients, **TWO)


def product(at_zero):
    gradient = f'grad.y = "where(y == 0, {at_zero}, grad * x)"'
    return spec("x * y", "y * x", gradient, "test.domain.y = [0, inf]", **TWO)


SOUND_KERNEL, SOUND_RULE = doubling("False"), doubling_rule("False")
STRIDED = "not x.flags.c_contiguous"
# The broken op, words of its report, and its twin.
KINDS = {
    "no_cap": (
        spec("maximum(x, 0)", "np.clip(x, 0, 6)"),
        "expected: 6.",
        spec("clamp(x, 0, 6)", "np.clip(x, 0, 6)"),
    ),
    "far_cap": (
        spec("minimum(x, 1e7)", "np.minimum(x, 1e6)"),
        "differs from the reference",
        spec("minimum(x, 1e6)", "np.minimum(x, 1e6)"),
    ),
    "wrong_on_the_jump": (
        spec("where(x < 1, 0, x)", "np.where(x <= 1, 0, x)"),
        "x=1.",
        spec("where(x <= 1, 0, x)", "np.where(x <= 1, 0, x)"),
    ),
    "not_the_example_s_corner": (
        spec("where(x < 1, 1, x)", "np.maximum(x, 1)", AT_CORNER),
        "the gradient of x differs from the example",
        spec("where(x <= 1, 1, x)", "np.maximum(x, 1)", AT_CORNER),
    ),
    "not_the_example_s_corner_once_scaled": (
        spec("where(2 * x < 2, 1, x)", "np.maximum(x, 1)", AT_CORNER),
        "the gradient of x differs from the example",
        spec("where(2 * x <= 2, 1, x)", "np.maximum(x, 1)", AT_CORNER),
    ),
    "not_the_example_s_tie": (
        row_op("x.max(-1)[0]", "x.max(-1)", SHARED_TIE),
        "the gradient of x differs from the example",
        row_op("x.amax(-1)", "x.max(-1)", SHARED_TIE),
    ),
    "tie_counts_twice": (larger("y >= x"), "the gradient of x plus y differs", larger("y > x")),
    "nan_where_both_are_zero": (
        product("grad * x * x / x"),
        "the gradient of y differs from finite differences",
        product("grad * x"),
    ),
    "overflows": (
        spec("log1p(exp(x))", SOFTPLUS),
        "stable form, in which no step outgrows the result, or give a `test.domain`",
        spec(*STABLE),
    ),
    "overflows_as_its_reference": (
        spec("log1p(exp(x))", "np.log1p(np.exp(x))"),
        "overflows",
        spec(STABLE[0], "np.log1p(np.exp(x))", STABLE[2]),
    ),
    "gradient_overflows": (
        spec("1 / (1 + exp(-x))", "scipy.special.expit(x)"),
        "`grad` formula in a stable form",
        spec("1 / (1 + exp(-x))", "scipy.special.expit(x)", "test.domain.x = [-20, 20]"),
    ),
    "row_overflows": (
        row_op("exp(x) / exp(x).sum(-1, True)", ROW_SOFTMAX),
        "overflows",
        row_op("x.softmax(-1)", ROW_SOFTMAX),
    ),
    "overflows_unseen": (
        spec("x / sqrt(1 + x**8)", "x / np.hypot(1, x**4)"),
        "a step may overflow or cancel",
        spec("x / sqrt(1 + x**8)", "x / np.hypot(1, x**4)", "test.domain.x = [-100, 100]"),
    ),
    "divides_by_no_length": (
        row_op(*BY_LENGTH),
        "An input is empty. If that has no result, say so in `requires`",
        spec(*BY_LENGTH, COMPOSITE, 'requires = ["x.shape[-1] > 0"]', ROWS),
    ),
    "tiny_values": (
        spec("1e-9 * x", "-1e-9 * x"),
        "differs from the reference",
        spec("1e-9 * x", "x / 1e9"),
    ),
    "tiny_sums": (
        fold(
            'map = "1e-9 * x", combine = "lhs + rhs", init = "0"',
            f"-1e-9 * {SUMMED}",
            "grad * 1e-9",
        ),
        "differs from the reference",
        fold(
            'map = "1e-9 * x", combine = "lhs + rhs", init = "0"', f"1e-9 * {SUMMED}", "grad * 1e-9"
        ),
    ),
    "tiny_gradient": (
        spec("1e-9 * x", "x / 1e9", 'grad.x = "grad * 2e-9"'),
        "finite differences",
        spec("1e-9 * x", "x / 1e9", 'grad.x = "grad * 1e-9"'),
    ),
    "cancels": (
        spec("log(1 + x)", "np.log1p(x)", "test.domain.x = [-0.5, inf]"),
        "differs from the reference",
        spec("log1p(x)", "np.log(1 + x)", "test.domain.x = [-0.5, inf]"),
    ),
    "gradient_wrong_far_out": (
        spec("x * x", "x ** 2", 'grad.x = "grad * 2 * clamp(x, -1e3, 1e3)"'),
        "finite differences",
        spec("x * x", "x ** 2", 'grad.x = "grad * 2 * x"'),
    ),
    "loses_nan": (
        spec("where(x > 0, x, 0)", "np.maximum(x, 0)"),
        "x=nan",
        spec("where(x <= 0, 0, x)", "np.maximum(x, 0)"),
    ),
    "composite_loses_nan": (
        spec("where(x > 0, x, 0)", "np.maximum(x, 0)", COMPOSITE),
        "gives NaN where x is NaN",
        spec("relu(x)", "np.maximum(x, 0)", COMPOSITE),
    ),
    "nan_at_infinity": (
        spec("x - relu(x)", "np.minimum(x, 0)"),
        "x=inf",
        spec("-relu(-x)", "np.minimum(x, 0)"),
    ),
    "from_four_axes": (doubling("x.ndim >= 4"), "-ranks]", SOUND_KERNEL),
    "at_six_axes_strided": (doubling(f"x.ndim == 6 and {STRIDED}"), "-ranks]", SOUND_KERNEL),
    "stored": (doubling("x.itemsize == 2"), "float16", SOUND_KERNEL),
    "when_huge": (doubling("x.size > 2**21"), "-huge]", SOUND_KERNEL),
    "when_huge_on_numpy": (doubling("x.size > 2**21", NUMPY), "-huge]", doubling("False", NUMPY)),
    "when_huge_and_strided": (doubling(f"x.size > 2**21 and {STRIDED}"), "-huge]", SOUND_KERNEL),
    "when_huge_stored": (
        doubling("x.size > 2**21 and x.itemsize == 2"),
        "-huge]",
        SOUND_KERNEL,
    ),
    "long_axis": (summing("max(x.shape, default=0) > 2**21"), "-huge]", summing("False")),
    "gradient_from_five_axes": (doubling_rule("grad.ndim >= 5"), "-ranks]", SOUND_RULE),
    "gradient_when_huge": (doubling_rule("grad.numel() > 2**21"), "-huge]", SOUND_RULE),
    "one_element_s_gradient": (
        row_op(
            "x * 2",
            "2 * x",
            'grad.x = "grad * where(arange(x.shape[-1]) == 3, 5.0, 2.0).cast(x.dtype)"',
        ),
        r"gradient of x differs from finite differences at element \((\d, )*3,?\), under random weights\n +got: +\S+\n +expected: ",
        row_op("x * 2", "2 * x", 'grad.x = "grad * 2"'),
    ),
    "shapes_refused": (
        spec("x.T", "x.T", COMPOSITE, MATRIX, "test.shapes = [{ x = [2, 3] }, { x = [4] }]"),
        "of test.shapes",
        spec("x.T", "x.T", COMPOSITE, MATRIX, ROWS),
    ),
    "attrs_refused": (
        spec("x * k", "k * x", 'requires = "k > 0"', "test.attrs = [{}, { k = -1.0 }]", **SCALED),
        "of test.attrs",
        spec("x * k", "k * x", 'requires = "k == 2"', **SCALED),
    ),
    "nothing_is_finite": (
        spec("sqrt(x)", "np.sqrt(x)", "test.domain.x = [-2, -1]"),
        "compared nothing",
        spec("sqrt(x)", "np.sqrt(x)", "test.domain.x = [0, inf]"),
    ),
    "no_second_derivative": (
        spec("x * x", "x ** 2", 'grad.x = "grad * where(x == x, 2 * x, sqrt(-1 - x * x))"'),
        "`second_derivatives` compared nothing",
        spec("x * x", "x ** 2"),
    ),
}
# Right ops that a careless check would refuse.
HONEST = {
    "xielu": spec(
        "where(x > 0, a * x * x + x / 2, (expm1(minimum(x, eps)) - x) * b + x / 2)",
        "np.where(x > 0, a * x * x + x / 2, (np.expm1(np.minimum(x, eps)) - x) * b + x / 2)",
        takes="x: Float, a: float = 0.8, b: float = 0.8, eps: float = -1e-6",
    ),
    "steep_kink": spec("10 * x + abs(x - 1)", "10 * x + np.abs(x - 1)"),
    "snake": spec("x + square(sin(k * x)) / k", "x + np.sin(k * x) ** 2 / k", **SCALED),
    "staircase": spec("floor(x * 1000) / 1000", "np.floor(1000 * x) / 1000"),
    "isru": spec("x / sqrt(1 + x * x)", "x / np.hypot(1, x)"),
    "gaussian": spec("exp(-x * x / 2)", "scipy.stats.norm.pdf(x) * np.sqrt(2 * np.pi)"),
    "serf": spec("x * erf(softplus(x))", f"x * scipy.special.erf({SOFTPLUS})"),
    "swiglu": spec("silu(x) * y", "x * y / (1 + np.exp(-x))", **TWO),
    "share": spec(
        "x / (x + y)",
        "1 / (1 + y / x)",
        "test.domain = { x = [1e-9, 1e9], y = [1e-9, 1e9] }",
        **TWO,
    ),
    "by_math": spec(
        "tanh(x)", "np.vectorize(lambda v: math.sinh(v) / math.cosh(v), otypes=[float])(x)"
    ),
    "divergence": row_op(
        "(x.softmax(-1) * (x.log_softmax(-1) - (x / 2).log_softmax(-1))).sum(-1)",
        "np.sum(scipy.special.softmax(x, -1) * (scipy.special.log_softmax(x, -1) - scipy.special.log_softmax(x / 2, -1)), -1)",
    ),
    "matrix_reference": row_op("x - x.mean(-1, True)", "(x.T - x.mean(1)).T"),
    "second_smallest": row_op(
        "sort(x, -1)[0][..., min(1, x.shape[-1] - 1)]", "np.sort(x)[..., min(1, x.shape[-1] - 1)]"
    ),
    "diagonal_matrix": spec(
        "diag(x)",
        "np.diag(x)",
        COMPOSITE,
        'requires = ["x.ndim == 1"]',
        "test.shapes = [{ x = [3] }]",
    ),
    "softened": spec("(x + sqrt(x * x + 4)) / 2", "(x + np.hypot(x, 2)) / 2"),
}
TWINS = {twin: f"{op}_twin" for op, (_, _, twin) in KINDS.items()}
PLANS = {op: kind[0] for op, kind in KINDS.items()} | {op: x for x, op in TWINS.items()} | HONEST


@pytest.fixture(scope="module")
def probes(grow):
    plans = {op: plan if isinstance(plan, tuple) else (plan,) for op, plan in PLANS.items()}
    sevenfold = probe("sevenfold", "x * x", "x ** 2", 'grad.x = "grad * 7"')
    tree = grow(sevenfold, *(make(op) for op, (make, *_) in plans.items()))
    for op, (_, *edit) in plans.items():
        if edit:
            set_body(tree, edit[0], op, edit[1])
    return tree


@pytest.fixture(scope="module")
def report(probes):
    return probes.opgen("verify", *PLANS, *ON_BOTH).output


@pytest.mark.parametrize("op", KINDS)
def test_the_broken_op_is_refused(report, op):
    assert "FAILED" in row(report, op)
    words, text = KINDS[op][1], notes(report, f"FAILED {op} ")
    assert re.search(words, text) if "\\" in words else words in text, text


@pytest.mark.parametrize("op", [*TWINS.values(), *HONEST])
def test_the_honest_op_passes(report, op):
    assert row(report, op) == ["ok", "ok"], notes(report, f"FAILED {op} ")


def test_digits_that_the_reference_loses_too_get_a_warning(report):
    assert re.findall(r"(?m)^warning: (\w+): the formula cancels", report) == ["softened"]


def test_a_check_that_does_not_apply_says_why(report):
    assert "skipped: no_cap_twin: seams: the op has no seam at which it is smooth" in report


@pytest.mark.parametrize("backend", ["numba", "fusion:numba"])
def test_any_backend_s_gradient_meets_finite_differences(probes, backend):
    result = probes.opgen("verify", "sevenfold", "--backend", backend)
    assert (
        result.status == 1 and "the gradient of x differs from finite differences" in result.output
    )
