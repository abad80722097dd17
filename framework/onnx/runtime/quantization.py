"""Linear quantisation to integers of 8 and 16 bits, and products of quantised tensors.

Products are summed as float64, which is exact far beyond int32 and reaches the fast kernels.
"""

from __future__ import annotations

from framework.api import functional as F
from framework.onnx.runtime.arguments import (
    AnyTensor,
    along,
    axis_of,
    positions,
    widened,
    widest_float,
)
from framework.onnx.runtime.convolution import conv
from framework.onnx.runtime.windows import Ints
from framework.trait.dtypes import DTYPES, DType, code_of, highest, lowest


def _spread(values: AnyTensor, x: AnyTensor, axis: int, block_size: int = 0) -> AnyTensor:
    """A scale or a zero point, for all of `x`, each slice or each block, made to broadcast."""
    if values.numel() == 1:
        return values.reshape(())
    axis = axis_of(axis, x.ndim)
    if block_size:
        return values.index_select(axis, positions(x.shape[axis], x) // block_size)
    if values.shape != (x.shape[axis],):
        raise ValueError(f"shape {values.shape} does not suit axis {axis} of shape {x.shape}")
    return along(values, axis, x.ndim)


def _saturate(steps: AnyTensor, zero_point: AnyTensor | None, dtype: DType) -> AnyTensor:
    rounded = widened(steps).round()
    shifted = rounded if zero_point is None else rounded + zero_point.cast(rounded.dtype)
    return shifted.clamp(float(lowest(dtype)), float(highest(dtype))).cast(dtype)


def quantize(
    x: AnyTensor,
    scale: AnyTensor,
    zero_point: AnyTensor | None = None,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: str = "uint8",
    precision: str | None = None,
) -> AnyTensor:
    dtype = precision or (scale if code_of(scale.dtype) == "f" else widened(scale)).dtype
    steps = x.cast(dtype) / _spread(scale, x, axis, block_size).cast(dtype)
    if zero_point is None:
        return _saturate(steps, None, DTYPES[output_dtype])
    return _saturate(steps, _spread(zero_point, x, axis, block_size), zero_point.dtype)


def dequantize(
    x: AnyTensor,
    scale: AnyTensor,
    zero_point: AnyTensor | None = None,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: str | None = None,
) -> AnyTensor:
    steps = x.float()
    if zero_point is not None:
        steps = steps - _spread(zero_point, x, axis, block_size).float()
    return (steps * _spread(scale, x, axis, block_size)).cast(output_dtype or scale.dtype)


def dynamic_quantize(x: AnyTensor) -> tuple[AnyTensor, AnyTensor, AnyTensor]:
    """`x` as uint8 over its own range and 0, with the scale and the zero point."""
    values = x if x.numel() else x.sum()
    low, high = values.amin().clamp(max=0.0), values.amax().clamp(min=0.0)
    scale = F.where(high == low, 1.0, (high - low) / 255)
    zero_point = _saturate(-low / scale, None, DTYPES["uint8"])
    return quantize(x, scale, zero_point), scale, zero_point


def _centred(x: AnyTensor, zero_point: AnyTensor | None) -> AnyTensor:
    wide = x.cast(widest_float(x))
    return wide if zero_point is None else wide - zero_point.cast(wide.dtype)


def _per_row(values: AnyTensor) -> AnyTensor:
    """A vector that goes with the left factor has an entry for each row."""
    return values.unsqueeze(1) if values.ndim == 1 and len(values) > 1 else _plain(values)


def _plain(values: AnyTensor) -> AnyTensor:
    return values.reshape(()) if values.numel() == 1 else values


def matmul_integer(
    a: AnyTensor, b: AnyTensor, a_zero: AnyTensor | None = None, b_zero: AnyTensor | None = None
) -> AnyTensor:
    left = _centred(a, None if a_zero is None else _per_row(a_zero))
    return (left @ _centred(b, b_zero)).int().cast("int32")


def qlinear_matmul(
    a: AnyTensor,
    a_scale: AnyTensor,
    a_zero: AnyTensor,
    b: AnyTensor,
    b_scale: AnyTensor,
    b_zero: AnyTensor,
    y_scale: AnyTensor,
    y_zero: AnyTensor,
) -> AnyTensor:
    factor = _per_row(a_scale).float() * _plain(b_scale).float() / _per_row(y_scale).float()
    steps = matmul_integer(a, b, a_zero, b_zero).float() * factor
    return _saturate(steps, _per_row(y_zero), y_zero.dtype)


def conv_integer(
    x: AnyTensor,
    weight: AnyTensor,
    x_zero: AnyTensor | None = None,
    weight_zero: AnyTensor | None = None,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    group: int = 1,
    auto_pad: str = "NOTSET",
) -> AnyTensor:
    filters = _centred(weight, None if weight_zero is None else _spread(weight_zero, weight, 0))
    y = conv(_centred(x, x_zero), filters, None, strides, pads, dilations, group, auto_pad)
    # A tuned kernel need not add up in a way that keeps whole numbers whole.
    return y.round().int().cast("int32")


def qlinear_conv(
    x: AnyTensor,
    x_scale: AnyTensor,
    x_zero: AnyTensor,
    weight: AnyTensor,
    weight_scale: AnyTensor,
    weight_zero: AnyTensor,
    y_scale: AnyTensor,
    y_zero: AnyTensor,
    bias: AnyTensor | None = None,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    group: int = 1,
    auto_pad: str = "NOTSET",
) -> AnyTensor:
    y = conv_integer(x, weight, x_zero, weight_zero, strides, pads, dilations, group, auto_pad)
    if bias is not None:
        y = y + along(bias, 1, y.ndim)
    factor = x_scale * _spread(weight_scale, y, 1) / y_scale
    return _saturate(y.float() * factor, y_zero, y_zero.dtype)
