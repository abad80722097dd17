"""The serial run of a loops body, and the checks that hold an op to it."""

import math
from pathlib import Path

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api.named_sizes import check_sizes
from framework.testing import large, loops
from framework.testing.serial import IntOverflow, Program, Settings, TooLong
from framework.testing.subject import Subject

X = np.array([1.5, -2.0, 0.0, math.nan])


def value(expression, settings=None):
    program = Program(f"out[()] = {expression}", {"x": "N", "n": "2"}, {"out": ("Float", "")})
    return program.run({"x": X, "n": np.array([0, 3])}, settings).results[0]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 / x[2]", math.inf),
        ("-1 / n[0]", -math.inf),
        ("x[2] / 0.0", math.nan),
        ("x[0] % 0", math.nan),
        ("x[1] ** 0.5", math.nan),
        ("-7 // 2 + -7 % n[1]", -2),
        ("exp(1000)", math.inf),
        ("log(x[2])", -math.inf),
        ("sigmoid(-1000.0)", 0),
        ("max(1, x[3], 2)", math.nan),
        ("min(x[i] for i in range(N))", math.nan),
        ("max(x[i] for i in range(3) if x[i] < 1)", 0),
        ("max((x[i] for i in range(0)), default=-inf)", -math.inf),
        ("sum(i * j for i, j in ndindex(2, N))", 6),
        ("any(x[i] < 0 for i in range(9)) + all(x[i] > 0 for i in range(9))", 1),
        ("int(nan) + int(-1.9)", -1),
        ("int(inf) == highest(n)", 1),
        ("round(2.5) + abs(x[1]) + float(bool(x[0])) + len(x) + x.shape[0]", 13),
        ("x[0].detach().exp()", math.exp(1.5)),
        ("hypot(n[1], 4.0) + erf(0) + clamp(x[1], min=-1)", 4),
        ("where(~isnan(x[0]), leaky_relu(x[1], 0.25), 1)", -0.5),
        ("x[N] if N < 0 else cos(pi)", -1),
    ],
)
def test_expressions(expression, expected):
    np.testing.assert_allclose(value(expression), expected, 1e-15)


@pytest.mark.parametrize(
    ("expression", "error"),
    [
        ("x[-1]", IndexError),
        ("x[N]", IndexError),
        ("x[int(inf)]", IndexError),
        ("zeros(2, 3)[0, 3]", IndexError),
        ("max(x[i] for i in range(0))", ValueError),
        ("1 // n[0]", ZeroDivisionError),
        ("1 % n[0]", ZeroDivisionError),
        ("int(inf) + 1", IntOverflow),
        ("sum(1 for i, j in ndindex(2, int(inf)))", TooLong),
    ],
)
def test_errors(expression, error):
    with pytest.raises(error):
        value(expression, Settings(most_turns=100))


def test_limits_follow_the_dtypes():
    narrow = Settings(np.dtype("float32"), np.dtype("int32"))
    assert value("epsilon(x.dtype)", narrow) == 2**-23
    assert value("lowest(x[0])", narrow) == np.finfo("float32").min
    assert value("int(-inf)", narrow) == -(2**31)


def test_batch_axes_shared_and_absent_inputs_and_two_results():
    body = """
    def term(t):
        return x[t] * w[t] if bias is None else bias[t]

    seen = zeros(1, dtype=Int)
    for t in range(T):
        sums[t + 1] = sums[t] + scale * term(t)
        seen[0] += 1.9
    count[()] += seen[0] + B
    """
    results = {"sums": ("Float", "..., T + 1"), "count": ("Int", "...")}
    program = Program(body, {"x": "..., T", "w": "T", "bias": "B"}, results)
    x, w = np.arange(12, dtype="float32").reshape(2, 2, 3), np.array([1.0, -1.0, 2.0])
    sums, count = program.run({"x": x, "w": w, "bias": None, "scale": 2}).results
    np.testing.assert_array_equal(sums, np.pad(2 * np.cumsum(x * w, -1), [(0, 0), (0, 0), (1, 0)]))
    np.testing.assert_array_equal(count, np.full((2, 2), 3), strict=True)


# Only an error from a backend's file counts as a kernel's.
KERNEL_FILE = Path(fw.__file__).parent / "backends" / "loops.py"
refuse = eval(compile("lambda: (_ for _ in ()).throw(IndexError('pick: no'))", KERNEL_FILE, "eval"))
PICK = "for i in range(M):\n    out[i] = x[index[i]]"


def subject_of(kernel, body=PICK):
    def pick(x, index):
        check_sizes("pick", "x[N], index[M]", x.shape, index.shape)
        return fw.tensor(kernel(x.numpy(), index.numpy()), backend="numpy")

    inputs = {"x": testing.Input("Float", shape="N"), "index": testing.Input("Int", shape="M")}
    op = testing.Op(pick, "loops", inputs, ["Float"], result_shapes=["M"], body=body)
    return Subject(op, fw.get_backend("numpy"), np.dtype("float32"))


def right(x, index):
    return refuse() if ((index < 0) | (index >= len(x))).any() else x[index]


def test_a_right_op_passes_without_a_domain():
    assert loops.check_serial(subject_of(right)) > 10
    assert loops.check_bad_values(subject_of(right)) > 10


@pytest.mark.parametrize(
    ("kernel", "check", "message"),
    [
        (lambda x, i: right(x, i) * 1.001, loops.check_serial, "differs from the serial run"),
        (lambda x, i: refuse(), loops.check_serial, "the serial run does not"),
        (lambda x, i: right(x, i % len(x)), loops.check_bad_values, "the op does not"),
        (lambda x, i: right(x, i.astype("int32")), loops.check_bad_values, "the op does not"),
        (lambda x, i: np.nan_to_num(right(x, i)), loops.check_bad_values, "differs from the"),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_wrong_op_fails(kernel, check, message):
    with pytest.raises(AssertionError, match=message):
        check(subject_of(kernel))


def test_an_op_that_rightly_refuses_everything_fails():
    subject = subject_of(lambda x, i: refuse(), "out[-1] = 0")
    with pytest.raises(AssertionError, match="compared nothing"):
        testing.Case("serial", subject, loops.check_serial).check()


def test_a_size_that_python_loops_over_stays_small():
    def stepwise(x, index):
        for _ in range(len(index)):
            pass
        return right(x, index)

    grown = large._grown(subject_of(stepwise), 2**21)
    (long_x, _), (_, long_index) = (trial.flat() for trial in grown)
    assert long_x.size >= 2**21
    assert 10_000 < long_index.size < 200_000
