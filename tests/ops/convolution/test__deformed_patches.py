"""Tests of _deformed_patches, from specs/convolution/_deformed_patches.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, offset, kernel_w, stride_h, stride_w, pad_h, pad_w, dilation_h, dilation_w, mask):
    H = x.shape[-2]
    K = offset.shape[-4]
    U = offset.shape[-2]
    V = offset.shape[-1]
    W = x.shape[-1]

    def tents(places, size):
        return np.maximum(1 - np.abs(places[..., None] - np.arange(size)), 0)

    tap, u, v = np.indices((K, U, V))
    rows = tents(u * stride_h - pad_h + tap // kernel_w * dilation_h + offset[:, :, 0], H)
    columns = tents(v * stride_w - pad_w + tap % kernel_w * dilation_w + offset[:, :, 1], W)
    patches = np.einsum("nchw,nkuvh,nkuvw->nckuv", x, rows, columns)
    return patches if mask is None else patches * mask[:, None]


OP = testing.Op(
    F._deformed_patches,
    family="loops",
    inputs={
        "x": testing.Input("Float", shape="N, C, H, W"),
        "offset": testing.Input("Float", shape="N, K, 2, U, V", domain=(-2, 2)),
        "mask": testing.Input("Float", optional=True, shape="N, K, U, V"),
    },
    results=["Float"],
    result_shapes=["N, C, K, U, V"],
    attrs=[
        {
            "kernel_w": 2,
            "stride_h": 1,
            "stride_w": 1,
            "pad_h": 0,
            "pad_w": 0,
            "dilation_h": 1,
            "dilation_w": 1,
        },
        {
            "kernel_w": 3,
            "stride_h": 2,
            "stride_w": 1,
            "pad_h": 1,
            "pad_w": 2,
            "dilation_h": 1,
            "dilation_w": 2,
        },
    ],
    first_order_only=True,
    body="""
def pixel(n, c, i, j):
    return x[n, c, i, j] if 0 <= i < H and 0 <= j < W else 0.0

def sample(n, c, row, column):
    # At -1 the value is 0 but the slope is not, and offsets of 0 put a padded window there.
    if not (-1 <= row < H and -1 <= column < W):
        return nan if isnan(row) or isnan(column) else 0.0
    top, left = int(floor(row)), int(floor(column))
    down, across = row - top, column - left
    upper = (1 - across) * pixel(n, c, top, left) + across * pixel(n, c, top, left + 1)
    lower = (1 - across) * pixel(n, c, top + 1, left) + across * pixel(n, c, top + 1, left + 1)
    return (1 - down) * upper + down * lower

for n, c, k, u, v in ndindex(out.shape):
    at_row = u * stride_h - pad_h + k // kernel_w * dilation_h + offset[n, k, 0, u, v]
    at_column = v * stride_w - pad_w + k % kernel_w * dilation_w + offset[n, k, 1, u, v]
    value = sample(n, c, at_row, at_column)
    out[n, c, k, u, v] = value if mask is None else value * mask[n, k, u, v]
""",
    differentiable=["x", "offset", "mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__deformed_patches(case):
    case.check()
