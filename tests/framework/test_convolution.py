"""Convolutions, pools and resampling: their errors, and cases that random inputs do not reach."""

import re

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close

IMAGES, FILTERS = (2, 4, 5, 5), (6, 4, 3, 3)


@pytest.mark.parametrize(
    ("op", "shapes", "attrs", "message"),
    [
        ("conv2d", [(5, 5), FILTERS], {}, "expected 4 axes, or 3 with no batch, got shape (5, 5)"),
        ("conv2d", [(2, 4, 0, 5), FILTERS], {}, "only the batch axis may be empty"),
        ("conv2d", [IMAGES, (6, 4, 3)], {}, "weight needs 4 axes, none empty, got (6, 4, 3)"),
        (
            "conv2d",
            [IMAGES, (6, 3, 3, 3)],
            {},
            "takes 3 channels, but the input (2, 4, 5, 5) has 4",
        ),
        ("conv2d", [IMAGES, FILTERS, (4,)], {}, "bias must have shape (6,), got (4,)"),
        ("conv2d", [IMAGES, FILTERS], {"groups": 4}, "(6, 4, 3, 3) into 4 groups"),
        ("conv2d", [IMAGES, FILTERS], {"groups": 0}, "into 0 groups"),
        ("conv2d", [IMAGES, FILTERS], {"stride": 0}, "stride must be at least 1"),
        ("conv2d", [IMAGES, FILTERS], {"stride": 2**62}, "and below 2**31"),
        ("conv2d", [IMAGES, FILTERS], {"stride": (1, 1, 1)}, "one int, or 2 for the axes"),
        ("conv2d", [IMAGES, FILTERS], {"padding": -1}, "padding must be at least 0"),
        ("conv2d", [IMAGES, FILTERS], {"dilation": 3}, "(7, 7) does not fit in (5, 5)"),
        ("conv2d", [IMAGES, FILTERS], {"padding": "same", "stride": 2}, "needs a stride of 1"),
        ("conv_transpose1d", [(4, 2), (4, 1, 1)], {"output_padding": 1}, "below the stride"),
        ("conv_transpose1d", [(4, 2), (4, 1, 1)], {"padding": 1}, "the result's size for (2,)"),
        ("max_pool2d", [IMAGES], {"kernel_size": 6}, "(6, 6) does not fit in (5, 5)"),
        ("max_pool1d", [(1, 1)], {"kernel_size": 2, "padding": 1, "dilation": 2}, "all padding"),
        ("avg_pool1d", [(1, 5)], {"kernel_size": 3, "padding": 2}, "more than half the kernel"),
        ("avg_pool2d", [IMAGES], {"kernel_size": 2, "divisor_override": 0}, "cannot be 0"),
        ("adaptive_avg_pool2d", [IMAGES], {"output_size": -1}, "output_size must be at least 1"),
        ("interpolate", [IMAGES], {}, "give either size or scale_factor"),
        ("interpolate", [IMAGES], {"size": 2, "scale_factor": 2}, "either size or scale_factor"),
        ("interpolate", [IMAGES], {"scale_factor": np.nan}, "one positive number"),
        ("interpolate", [IMAGES], {"scale_factor": 0.1}, "(5, 5) scaled by 0.1 must be at least 1"),
        ("interpolate", [IMAGES], {"size": 2, "mode": "linear"}, "mode 'linear' needs 3 axes"),
        ("interpolate", [IMAGES], {"size": 2, "align_corners": True}, "takes no align_corners"),
        ("grid_sample", [IMAGES, (2, 3, 3, 3)], {}, "got (2, 4, 5, 5) and (2, 3, 3, 3)"),
        ("pixel_shuffle", [IMAGES], {"upscale_factor": 3}, "a multiple of 9 channels"),
    ],
)
def test_wrong_arguments(op, shapes, attrs, message):
    with pytest.raises(ValueError, match=f"^{op}: .*{re.escape(message)}"):
        getattr(fw, op)(*[fw.ones(shape) for shape in shapes], **attrs)


@pytest.mark.parametrize(
    ("x_shape", "weight_shape", "attrs"),
    [
        pytest.param((2, 16, 90, 70), (4, 8, 3, 3), {"padding": 1, "groups": 2}, id="rows"),
        pytest.param((37, 16, 21, 19), (6, 16, 3, 3), {"stride": (1, 2)}, id="samples"),
        pytest.param((3, 8, 70, 70), (8, 1, 5, 5), {"groups": 8, "padding": 2}, id="planes"),
        pytest.param((1, 4, 20, 21, 22), (2, 4, 3, 3, 3), {"padding": "same"}, id="volume"),
    ],
)
def test_numba_agrees_with_numpy_when_it_works_in_blocks(x_shape, weight_shape, attrs):
    random = np.random.default_rng(0)
    arrays = [random.normal(size=shape) for shape in (x_shape, weight_shape)]

    def run(backend):
        x, weight = (fw.tensor(array, backend=backend).require_grad() for array in arrays)
        y = getattr(fw, f"conv{x.ndim - 2}d")(x, weight, **attrs)
        grads = (y * y).sum().backward()
        return y.detach(), grads[x], grads[weight]

    assert_close(run("numba"), run("numpy"))


def test_same_padding_gives_the_far_end_more(backend):
    assert_close(fw.conv1d(fw.tensor([[1.0, 2, 3]]), fw.ones(1, 1, 2), padding="same"), [[3, 5, 3]])


def test_max_pool_never_picks_padding(backend):
    values, indices = fw.max_pool1d(fw.tensor([[-np.inf] * 3]), 2, padding=1, return_indices=True)
    assert_close((values, indices), ([[-np.inf] * 2], [[0, 1]]))


def test_overlapping_maxima_add_their_gradients(backend):
    gradient = fw.grad(lambda x: fw.max_pool1d(x, 3, 1, 1).sum())
    assert_close(gradient(fw.tensor([[1.0, 5, 5, 2]])), [[0, 3, 1, 0]])


def test_a_float16_average_does_not_overflow(backend):
    x = fw.full((1, 4, 4), 60000.0, dtype="float16")
    assert_close(fw.avg_pool2d(x, 4), [[[60000]]])


def test_infinity_stays_in_its_own_window(backend):
    x = fw.tensor([[[1.0, 1, np.inf, 1, 1]]])
    assert_close(fw.adaptive_avg_pool2d(x, (1, 3)), [[[1, np.inf, 1]]])


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_points_far_outside_a_grid_read_nothing(backend, mode):
    x, grid = fw.full((1, 1, 2, 2), np.inf), fw.tensor([[[[1e30, 0], [0, -1e30], [9, 9]]]])
    assert_close(fw.grid_sample(x, grid, mode), [[[[0, 0, 0]]]])


@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
def test_a_nan_in_the_grid_gives_nan(backend, padding_mode):
    grid = fw.tensor([[[[np.nan, 0], [0, 0]]]])
    assert_close(
        fw.grid_sample(fw.ones(1, 1, 2, 2), grid, padding_mode=padding_mode), [[[[np.nan, 1]]]]
    )
