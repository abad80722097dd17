"""What the generated tests of the sorting ops do not reach: ties, each dtype's limits, bad input."""

import numpy as np
import pytest

import framework as fw
from framework.trait.dtypes import DTYPES, highest, lowest

pytestmark = pytest.mark.usefixtures("backend")
NUMERIC = [name for name in DTYPES if name != "bool"]


def awkward(name, count):
    """Many ties among the extremes of a dtype, and the place of each value in their order."""
    dtype = DTYPES[name]
    low, high = lowest(dtype), highest(dtype)
    if dtype.kind == "f":
        tiny = np.finfo(dtype).smallest_subnormal
        values = [-np.inf, low, -tiny, -0.0, 0.0, tiny, high, np.inf, np.nan, -np.nan]
        ranks = [0, 1, 2, 3, 3, 4, 5, 6, 7, 7]
    else:
        values = sorted({low, low + 1, 0, 1, high // 2, high // 2 + 1, high - 1, high})
        ranks = range(len(values))
    drawn = np.random.default_rng(0).integers(len(values), size=count)
    return np.array(values, dtype)[drawn], np.array(ranks)[drawn]


@pytest.mark.parametrize("dtype", NUMERIC)
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_is_stable_and_nan_is_greatest(dtype, descending):
    array, ranks = awkward(dtype, 500)
    expected = np.argsort(-ranks if descending else ranks, stable=True)
    values, indices = fw.tensor(array).sort(descending=descending)
    assert indices.tolist() == expected.tolist()
    assert values.numpy().tobytes() == array[expected].tobytes()
    for k in (1, 90, 400):
        top = fw.tensor(array).topk(k, largest=descending)
        assert top.indices.tolist() == expected[:k].tolist()


@pytest.mark.parametrize("dtype", ["float16", "float64", "int64", "uint64"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_searching_agrees_with_the_order_of_sort(dtype, side):
    array, ranks = awkward(dtype, 41)
    x = fw.tensor(array)
    expected = np.searchsorted(np.sort(ranks), ranks, side).tolist()
    assert fw.searchsorted(x.sort().values, x, side=side).tolist() == expected
    assert fw.searchsorted(x, x, side=side, sorter=x.argsort()).tolist() == expected


def test_searching_for_a_number():
    assert fw.searchsorted(fw.tensor([1.0, 2.0, 3.0]), 2.5).tolist() == 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x.sort(2), IndexError, "sort: dim 2"),
        (lambda x: x.argsort(-3), IndexError, "argsort: dim -3"),
        (lambda x: x.topk(4), ValueError, r"topk: cannot take k = 4 .* \(2, 3\)"),
        (lambda x: x.topk(-1), ValueError, "topk: cannot take k = -1"),
        (lambda x: fw.searchsorted(x, x[0]), ValueError, r"searchsorted: shapes \(2, 3\) and"),
        (lambda x: fw.searchsorted(x, x.int()), TypeError, "searchsorted: cannot mix"),
        (lambda x: fw.searchsorted(x, x, right=True, side="left"), ValueError, "searchsorted: "),
        (lambda x: fw.searchsorted(x, x, sorter=x.int() + 3), IndexError, "searchsorted: index 3"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=f"^{message}"):
        call(fw.zeros(2, 3))
