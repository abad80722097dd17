"""Reductions, selections, moments and scans: zeros, ties, NaN, float16 and bad arguments."""

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close

pytestmark = pytest.mark.usefixtures("backend")


def gradient(function, values, dtype="float32"):
    return fw.grad(lambda x: function(x).sum())(fw.tensor(values, dtype=dtype))


def test_the_gradient_of_prod_does_not_divide_by_zero():
    assert gradient(fw.prod, [5, 0, 4]).tolist() == [0, 20, 0]


@pytest.mark.parametrize("values", [[5, 0, 4, 2], [0, 3, 0, 2], [0, 0, 0, 2]])
@pytest.mark.parametrize("product", [fw.prod, lambda x: x.cumprod(0)[-1]], ids=["prod", "cumprod"])
def test_second_derivatives_of_products_at_zeros(product, values):
    for i in range(4):
        row = gradient(lambda x, i=i: fw.grad(product)(x)[i], values)
        assert_close(row, [0 if i == j else np.delete(values, [i, j]).prod() for j in range(4)])


def test_ties_share_the_gradient_unless_there_are_indices():
    assert gradient(fw.amax, [4, 4, 1]).tolist() == [0.5, 0.5, 0]
    assert gradient(lambda x: x.max(0).values, [4, 4, 1]).tolist() == [1, 0, 0]


@pytest.mark.parametrize("width", [1, 40])
def test_nan_is_the_extreme(width):
    x = fw.tensor([[2.0] * width, [np.nan] * width, [7.0] * width, [np.nan] * width])
    for result in (x.amax(0), x.amin(0)):
        assert_close(result, [np.nan] * width)
    for result in (x.max(0), x.min(0), x.median(0)):
        assert_close(result, ([np.nan] * width, [1] * width))
    assert x.argmax().item() == x.argmin().item() == width
    assert_close(x.median(), np.nan)


def test_positions_in_integers_that_no_float_tells_apart():
    x = fw.tensor([[2**62, 2**62 + 1], [2**62 + 1, 2**62]])
    assert x.argmax(0).tolist() == x.argmax(1).tolist() == [1, 0]


def test_float16_moments_do_not_overflow():
    x = fw.tensor(np.tile(np.float16([900, 1100]), 50_000))
    assert_close(x.mean(), 1000)
    assert_close(x.var(), 10_000)
    assert_close(x.std(), 100)
    assert_close((x / 100).vector_norm(), np.sqrt(101 * 100_000))


@pytest.mark.parametrize("function", [fw.mean, fw.amax])
def test_float16_gradients_survive_a_count_that_it_cannot_hold(function):
    size = 1 << 17
    assert_close(gradient(function, np.ones(size), "float16"), np.full(size, 1 / size), atol=0)


def test_variance_is_accurate_far_from_zero():
    assert_close(fw.tensor([1e7, 1e7 + 1, 1e7 + 3]).var(), 7 / 3)
    assert fw.full((1001,), 0.1).std().item() == 0


@pytest.mark.parametrize("name", ["amax", "amin", "argmax", "argmin", "max", "min", "median"])
def test_an_empty_axis_has_no_extreme(name):
    for dim in ((), (1,)):
        with pytest.raises(ValueError, match=rf"^{name}: .*empty axis: shape \(2, 0\)"):
            getattr(fw, name)(fw.zeros(2, 0), *dim)


@pytest.mark.parametrize("name", ["mean", "var", "max", "argmin", "cumsum", "cummax", "softmax"])
def test_an_axis_out_of_range(name):
    with pytest.raises(IndexError, match=rf"^{name}: dim 2 is out of range"):
        getattr(fw, name)(fw.zeros(2, 3), 2)


def test_other_bad_arguments():
    x = fw.zeros(2, 0)
    with pytest.raises(ValueError, match=r"^vector_norm: the norm of order inf .*\(2, 0\)"):
        x.vector_norm(np.inf)
    with pytest.raises(ValueError, match=r"^diff: cannot join shape \(3, 1\) to \(2, 0\)"):
        x.diff(prepend=fw.zeros(3, 1))
    with pytest.raises(TypeError, match=r"^mean: .*\.float\(\)"):
        fw.arange(3).mean()
    with pytest.raises(TypeError, match=r"^max: a dim must be an int, got a Tensor"):
        fw.max(x, x)
