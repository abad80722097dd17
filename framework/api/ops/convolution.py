"""The convolution ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow
from framework.api.composites import composite_op
from framework.api.kinds import NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.api.sizes import valid_shape
from framework.api.windows import convolution_windows, per_axis, transposed_windows
from framework.trait.kinds import Float, Numeric
from framework.trait.windows import are_windows

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _convolve(
    x: Tensor[Float],
    weight: Tensor[Float],
    size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    groups: int,
    bias: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """A batch convolved over any number of axes, with `size` windows along them."""
    x, weight, bias = align("convolve", Float, x, weight, bias, optional=(2,))
    size = check.integers("convolve", "size", size)
    stride = check.integers("convolve", "stride", stride)
    padding = check.integers("convolve", "padding", padding)
    dilation = check.integers("convolve", "dilation", dilation)
    groups = check.integer("convolve", "groups", groups)
    check.holds(
        "convolve",
        are_windows(x.ndim - 2, size, weight.shape[2:], stride, padding, dilation),
        "are_windows(x.ndim - 2, size, weight.shape[2:], stride, padding, dilation)",
        x=x,
        size=size,
        weight=weight,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "convolve",
        groups > 0 and weight.shape[0] % groups == 0 and x.shape[1] == weight.shape[1] * groups,
        "groups > 0 and weight.shape[0] % groups == 0 and x.shape[1] == weight.shape[1] * groups",
        groups=groups,
        weight=weight,
        x=x,
    )
    check.holds(
        "convolve",
        bias is None or bias.shape == weight.shape[:1],
        "bias is None or bias.shape == weight.shape[:1]",
        bias=bias,
        weight=weight,
    )
    if (
        from_kernel := x.backend._convolve(
            x.primitive,
            weight.primitive,
            size,
            stride,
            padding,
            dilation,
            groups,
            None if bias is None else bias.primitive,
        )
    ) is not None:
        return x.wrap(from_kernel)
    channels, depth = weight.shape[0], math.prod(weight.shape[1:])
    patches = F._patches(x, size, weight.shape[2:], stride, padding, dilation)
    columns = patches.reshape(groups, depth, x.shape[0] * math.prod(size))
    y = F._matmul(weight.reshape(groups, channels // groups, depth), columns)
    y = y.reshape(channels, x.shape[0], *size).transpose(0, 1)
    return y if bias is None else y + F._per_channel(bias, y.ndim)


def _convolve_transposed(
    y: Tensor[Float],
    weight: Tensor[Float],
    shape: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    groups: int,
) -> Tensor[Float]:
    """The gradient of `_convolve` at an input with spatial axes `shape`, given the result's, `y`."""
    y, weight = align("convolve_transposed", Float, y, weight)
    shape = check.integers("convolve_transposed", "shape", shape)
    stride = check.integers("convolve_transposed", "stride", stride)
    padding = check.integers("convolve_transposed", "padding", padding)
    dilation = check.integers("convolve_transposed", "dilation", dilation)
    groups = check.integer("convolve_transposed", "groups", groups)
    check.holds(
        "convolve_transposed",
        are_windows(len(shape), y.shape[2:], weight.shape[2:], stride, padding, dilation),
        "are_windows(len(shape), y.shape[2:], weight.shape[2:], stride, padding, dilation)",
        shape=shape,
        y=y,
        weight=weight,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "convolve_transposed",
        groups > 0 and weight.shape[0] % groups == 0 and y.shape[1] == weight.shape[0],
        "groups > 0 and weight.shape[0] % groups == 0 and y.shape[1] == weight.shape[0]",
        groups=groups,
        weight=weight,
        y=y,
    )
    check.holds(
        "convolve_transposed",
        valid_shape("convolve_transposed", (y.shape[0], weight.shape[1] * groups, *shape)),
        "valid_shape((y.shape[0], weight.shape[1] * groups, *shape))",
        y=y,
        weight=weight,
        groups=groups,
        shape=shape,
    )
    if (
        from_kernel := y.backend._convolve_transposed(
            y.primitive, weight.primitive, shape, stride, padding, dilation, groups
        )
    ) is not None:
        return y.wrap(from_kernel)
    if stored := widening.narrow_dtype(y):
        y = widening.widen(y)
        weight = widening.widen(weight)
    per_group, kernel_size = weight.shape[0] // groups, weight.shape[2:]
    filters = weight.reshape(groups, per_group, math.prod(weight.shape[1:]))
    rows = y.transpose(0, 1).reshape(groups, per_group, y.shape[0] * math.prod(y.shape[2:]))
    columns = F._matmul(filters, rows, transpose_a=True)
    patches = columns.reshape(
        weight.shape[1] * groups, math.prod(kernel_size), y.shape[0], *y.shape[2:]
    )
    return widening.narrow(
        F._fold_patches(patches, shape, kernel_size, stride, padding, dilation), stored
    )


def _convolve_weight(
    x: Tensor[Float],
    y: Tensor[Float],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    groups: int,
) -> Tensor[Float]:
    """The gradient of `_convolve` at its weight, given the result's, `y`."""
    x, y = align("convolve_weight", Float, x, y)
    kernel_size = check.integers("convolve_weight", "kernel_size", kernel_size)
    stride = check.integers("convolve_weight", "stride", stride)
    padding = check.integers("convolve_weight", "padding", padding)
    dilation = check.integers("convolve_weight", "dilation", dilation)
    groups = check.integer("convolve_weight", "groups", groups)
    check.holds(
        "convolve_weight",
        are_windows(x.ndim - 2, y.shape[2:], kernel_size, stride, padding, dilation),
        "are_windows(x.ndim - 2, y.shape[2:], kernel_size, stride, padding, dilation)",
        x=x,
        y=y,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "convolve_weight",
        groups > 0 and x.shape[0] == y.shape[0] and x.shape[1] % groups == y.shape[1] % groups == 0,
        "groups > 0 and x.shape[0] == y.shape[0] and x.shape[1] % groups == y.shape[1] % groups == 0",
        groups=groups,
        x=x,
        y=y,
    )
    if (
        from_kernel := x.backend._convolve_weight(
            x.primitive, y.primitive, kernel_size, stride, padding, dilation, groups
        )
    ) is not None:
        return x.wrap(from_kernel)
    per_group, places = x.shape[1] // groups, y.shape[0] * math.prod(y.shape[2:])
    patches = F._patches(x, y.shape[2:], kernel_size, stride, padding, dilation)
    columns = patches.reshape(groups, per_group * math.prod(kernel_size), places)
    rows = y.transpose(0, 1).reshape(groups, y.shape[1] // groups, places)
    return F._matmul(rows, columns, transpose_b=True).reshape(y.shape[1], per_group, *kernel_size)


def _deformed_patches(
    x: Tensor[Float],
    offset: Tensor[Float],
    kernel_w: int,
    stride_h: int,
    stride_w: int,
    pad_h: int,
    pad_w: int,
    dilation_h: int,
    dilation_w: int,
    mask: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """A bilinear sample for each of the K taps of each window, moved by `offset` and scaled by
    `mask`. Zeros lie around `x`.
    """
    x, offset, mask = align("deformed_patches", Float, x, offset, mask, optional=(2,))
    check_sizes(
        "deformed_patches",
        "x[N, C, H, W], offset[N, K, 2, U, V], mask[N, K, U, V]",
        x.shape,
        offset.shape,
        None if mask is None else mask.shape,
    )
    kernel_w = check.integer("deformed_patches", "kernel_w", kernel_w)
    stride_h = check.integer("deformed_patches", "stride_h", stride_h)
    stride_w = check.integer("deformed_patches", "stride_w", stride_w)
    pad_h = check.integer("deformed_patches", "pad_h", pad_h)
    pad_w = check.integer("deformed_patches", "pad_w", pad_w)
    dilation_h = check.integer("deformed_patches", "dilation_h", dilation_h)
    dilation_w = check.integer("deformed_patches", "dilation_w", dilation_w)
    check.holds("deformed_patches", kernel_w > 0, "kernel_w > 0", kernel_w=kernel_w)
    return x.wrap(
        x.backend._deformed_patches(
            x.primitive,
            offset.primitive,
            kernel_w,
            stride_h,
            stride_w,
            pad_h,
            pad_w,
            dilation_h,
            dilation_w,
            None if mask is None else mask.primitive,
        )
    )


def _fold_patches(
    patches: Tensor[Float],
    shape: Sequence[int],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
) -> Tensor[Float]:
    """Patches added up where they were read, as (batch, channels, *shape): `_patches` transposed."""
    check.kind("fold_patches", patches, Float)
    shape = check.integers("fold_patches", "shape", shape)
    kernel_size = check.integers("fold_patches", "kernel_size", kernel_size)
    stride = check.integers("fold_patches", "stride", stride)
    padding = check.integers("fold_patches", "padding", padding)
    dilation = check.integers("fold_patches", "dilation", dilation)
    check.holds(
        "fold_patches",
        are_windows(len(shape), patches.shape[3:], kernel_size, stride, padding, dilation),
        "are_windows(len(shape), patches.shape[3:], kernel_size, stride, padding, dilation)",
        shape=shape,
        patches=patches,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "fold_patches",
        patches.shape[1] == math.prod(kernel_size),
        "patches.shape[1] == prod(kernel_size)",
        patches=patches,
        kernel_size=kernel_size,
    )
    check.holds(
        "fold_patches",
        valid_shape("fold_patches", (patches.shape[2], patches.shape[0], *shape)),
        "valid_shape((patches.shape[2], patches.shape[0], *shape))",
        patches=patches,
        shape=shape,
    )
    return patches.wrap(
        patches.backend._fold_patches(
            patches.primitive, shape, kernel_size, stride, padding, dilation
        )
    )


def _patches(
    x: Tensor[NumericT],
    size: Sequence[int],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
) -> Tensor[NumericT]:
    """What each tap of each window reads, as (channels, taps, batch, *size). Padding reads as 0."""
    check.kind("patches", x, Numeric)
    size = check.integers("patches", "size", size)
    kernel_size = check.integers("patches", "kernel_size", kernel_size)
    stride = check.integers("patches", "stride", stride)
    padding = check.integers("patches", "padding", padding)
    dilation = check.integers("patches", "dilation", dilation)
    check.holds(
        "patches",
        are_windows(x.ndim - 2, size, kernel_size, stride, padding, dilation),
        "are_windows(x.ndim - 2, size, kernel_size, stride, padding, dilation)",
        x=x,
        size=size,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    return x.wrap(x.backend._patches(x.primitive, size, kernel_size, stride, padding, dilation))


@autocast_narrow
@composite_op
def conv1d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] | Literal["same", "valid"] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
) -> Tensor[Float]:
    """The convolution of ([batch,] channels, length) with filters that are not flipped.

    `weight` is (out channels, channels / groups, *kernel). Padding is with zeros; `"same"` keeps
    the input's size, and needs a stride of 1.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.
        padding: An int, ints, "same" or "valid".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0, 3.0]])
        >>> weight = fw.tensor([[[1.0, 10.0]]])
        >>> fw.testing.assert_close(fw.conv1d(x, weight), [[21.0, 32.0]])
    """
    x, weight, bias = align("conv1d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv1d", "stride", stride, check.integer, check.integers)
    padding = check.one_of(
        "conv1d", "padding", padding, check.integer, check.integers, "same", "valid"
    )
    dilation = check.one_of("conv1d", "dilation", dilation, check.integer, check.integers)
    groups = check.integer("conv1d", "groups", groups)
    size, _, steps, before, gaps = convolution_windows(
        "conv1d", 1, x, weight, bias, stride, padding, dilation, groups
    )
    batch = x if x.ndim == 3 else x.unsqueeze(0)
    y = F._convolve(batch, weight, size, steps, before, gaps, groups, bias)
    return y if x.ndim == 3 else y.squeeze(0)


@autocast_narrow
@composite_op
def conv2d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] | Literal["same", "valid"] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
) -> Tensor[Float]:
    """The convolution of ([batch,] channels, height, width) with filters that are not flipped.

    `weight` is (out channels, channels / groups, *kernel). Padding is with zeros; `"same"` keeps
    the input's size, and needs a stride of 1.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.
        padding: An int, ints, "same" or "valid".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 2.0, 3.0]]])
        >>> weight = fw.tensor([[[[1.0, 10.0]]]])
        >>> fw.testing.assert_close(fw.conv2d(x, weight), [[[21.0, 32.0]]])
    """
    x, weight, bias = align("conv2d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of(
        "conv2d", "padding", padding, check.integer, check.integers, "same", "valid"
    )
    dilation = check.one_of("conv2d", "dilation", dilation, check.integer, check.integers)
    groups = check.integer("conv2d", "groups", groups)
    size, _, steps, before, gaps = convolution_windows(
        "conv2d", 2, x, weight, bias, stride, padding, dilation, groups
    )
    batch = x if x.ndim == 4 else x.unsqueeze(0)
    y = F._convolve(batch, weight, size, steps, before, gaps, groups, bias)
    return y if x.ndim == 4 else y.squeeze(0)


@autocast_narrow
@composite_op
def conv3d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] | Literal["same", "valid"] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
) -> Tensor[Float]:
    """The convolution of ([batch,] channels, depth, height, width) with filters that are not
    flipped.

    `weight` is (out channels, channels / groups, *kernel). Padding is with zeros; `"same"` keeps
    the input's size, and needs a stride of 1.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.
        padding: An int, ints, "same" or "valid".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 2.0, 3.0]]]])
        >>> weight = fw.tensor([[[[[1.0, 10.0]]]]])
        >>> fw.testing.assert_close(fw.conv3d(x, weight), [[[[21.0, 32.0]]]])
    """
    x, weight, bias = align("conv3d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of(
        "conv3d", "padding", padding, check.integer, check.integers, "same", "valid"
    )
    dilation = check.one_of("conv3d", "dilation", dilation, check.integer, check.integers)
    groups = check.integer("conv3d", "groups", groups)
    size, _, steps, before, gaps = convolution_windows(
        "conv3d", 3, x, weight, bias, stride, padding, dilation, groups
    )
    batch = x if x.ndim == 5 else x.unsqueeze(0)
    y = F._convolve(batch, weight, size, steps, before, gaps, groups, bias)
    return y if x.ndim == 5 else y.squeeze(0)


@autocast_narrow
@composite_op
def conv_transpose1d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    output_padding: int | Sequence[int] = 0,
    groups: int = 1,
    dilation: int | Sequence[int] = 1,
) -> Tensor[Float]:
    """The transpose of `conv1d`: each element adds a scaled copy of the filters to the result.

    `x` is ([batch,] channels, length), and `weight` (channels, out channels / groups, *kernel).
    `padding` is cut from both ends of the result, and `output_padding` is added to the far one.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> weight = fw.tensor([[[1.0, 10.0]]])
        >>> fw.testing.assert_close(fw.conv_transpose1d(x, weight, stride=2), [[1.0, 10.0, 2.0, 20.0]])
    """
    x, weight, bias = align("conv_transpose1d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv_transpose1d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("conv_transpose1d", "padding", padding, check.integer, check.integers)
    output_padding = check.one_of(
        "conv_transpose1d", "output_padding", output_padding, check.integer, check.integers
    )
    groups = check.integer("conv_transpose1d", "groups", groups)
    dilation = check.one_of("conv_transpose1d", "dilation", dilation, check.integer, check.integers)
    size, _, steps, before, gaps = transposed_windows(
        "conv_transpose1d", 1, x, weight, bias, stride, padding, output_padding, dilation, groups
    )
    batch = x if x.ndim == 3 else x.unsqueeze(0)
    y = F._convolve_transposed(batch, weight, size, steps, before, gaps, groups)
    if bias is not None:
        y = y + bias.reshape(-1, 1)
    return y if x.ndim == 3 else y.squeeze(0)


@autocast_narrow
@composite_op
def conv_transpose2d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    output_padding: int | Sequence[int] = 0,
    groups: int = 1,
    dilation: int | Sequence[int] = 1,
) -> Tensor[Float]:
    """The transpose of `conv2d`: each element adds a scaled copy of the filters to the result.

    `x` is ([batch,] channels, height, width), and `weight` (channels, out channels / groups,
    *kernel). `padding` is cut from both ends of the result, and `output_padding` is added to the
    far one.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 2.0]]])
        >>> weight = fw.tensor([[[[1.0, 10.0]]]])
        >>> fw.testing.assert_close(fw.conv_transpose2d(x, weight, stride=2), [[[1.0, 10.0, 2.0, 20.0]]])
    """
    x, weight, bias = align("conv_transpose2d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv_transpose2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("conv_transpose2d", "padding", padding, check.integer, check.integers)
    output_padding = check.one_of(
        "conv_transpose2d", "output_padding", output_padding, check.integer, check.integers
    )
    groups = check.integer("conv_transpose2d", "groups", groups)
    dilation = check.one_of("conv_transpose2d", "dilation", dilation, check.integer, check.integers)
    size, _, steps, before, gaps = transposed_windows(
        "conv_transpose2d", 2, x, weight, bias, stride, padding, output_padding, dilation, groups
    )
    batch = x if x.ndim == 4 else x.unsqueeze(0)
    y = F._convolve_transposed(batch, weight, size, steps, before, gaps, groups)
    if bias is not None:
        y = y + bias.reshape(-1, 1, 1)
    return y if x.ndim == 4 else y.squeeze(0)


@autocast_narrow
@composite_op
def conv_transpose3d(
    x: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    output_padding: int | Sequence[int] = 0,
    groups: int = 1,
    dilation: int | Sequence[int] = 1,
) -> Tensor[Float]:
    """The transpose of `conv3d`: each element adds a scaled copy of the filters to the result.

    `x` is ([batch,] channels, depth, height, width), and `weight` (channels, out channels /
    groups, *kernel). `padding` is cut from both ends of the result, and `output_padding` is added
    to the far one.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 2.0]]]])
        >>> weight = fw.tensor([[[[[1.0, 10.0]]]]])
        >>> fw.testing.assert_close(fw.conv_transpose3d(x, weight, stride=2), [[[[1.0, 10.0, 2.0, 20.0]]]])
    """
    x, weight, bias = align("conv_transpose3d", Float, x, weight, bias, optional=(2,), lift=False)
    stride = check.one_of("conv_transpose3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("conv_transpose3d", "padding", padding, check.integer, check.integers)
    output_padding = check.one_of(
        "conv_transpose3d", "output_padding", output_padding, check.integer, check.integers
    )
    groups = check.integer("conv_transpose3d", "groups", groups)
    dilation = check.one_of("conv_transpose3d", "dilation", dilation, check.integer, check.integers)
    size, _, steps, before, gaps = transposed_windows(
        "conv_transpose3d", 3, x, weight, bias, stride, padding, output_padding, dilation, groups
    )
    batch = x if x.ndim == 5 else x.unsqueeze(0)
    y = F._convolve_transposed(batch, weight, size, steps, before, gaps, groups)
    if bias is not None:
        y = y + bias.reshape(-1, 1, 1, 1)
    return y if x.ndim == 5 else y.squeeze(0)


@composite_op
def deform_conv2d(
    x: Tensor[Float],
    offset: Tensor[Float],
    weight: Tensor[Float],
    bias: Tensor[Float] | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    mask: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The convolution of (batch, channels, height, width) in which each tap of each window is moved
    by an offset.

    Taps are sampled bilinearly, with zeros around `x`. The shapes of `weight` and `offset` say
    into how many groups each divides the channels.

    Args:
        x: A tensor of kind Float.
        offset: (batch, groups * taps * 2, *the result's size): for each tap, how far down and
            then how far right. A tensor of kind Float.
        weight: (out channels, channels / groups, *kernel). A tensor of kind Float.
        bias: A tensor of kind Float, or None.
        mask: (batch, groups * taps, *the result's size): a factor for each tap. A tensor of kind
            Float, or None.

    Needs:
        x.ndim == offset.ndim == weight.ndim == 4
        0 not in weight.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0]]]])
        >>> offset = fw.tensor([[[[0.0, 0.0]], [[0.5, -0.75]]]])
        >>> weight = fw.tensor([[[[10.0]]]])
        >>> fw.testing.assert_close(fw.deform_conv2d(x, offset, weight), [[[[20.0, 15.0]]]])
    """
    x, offset, weight, bias, mask = align(
        "deform_conv2d", Float, x, offset, weight, bias, mask, optional=(3, 4), lift=False
    )
    stride = check.one_of("deform_conv2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("deform_conv2d", "padding", padding, check.integer, check.integers)
    dilation = check.one_of("deform_conv2d", "dilation", dilation, check.integer, check.integers)
    if not x.ndim == offset.ndim == weight.ndim == 4:
        raise ValueError(
            f"deform_conv2d: x, offset and weight need 4 axes, got {x.shape}, {offset.shape} and {weight.shape}"
        )
    if 0 in weight.shape:
        raise ValueError(f"deform_conv2d: weight cannot be empty, got shape {weight.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        offset = widening.widen(offset)
        weight = widening.widen(weight)
        bias = widening.widen(bias)
        mask = widening.widen(mask)
    batch, channels, height, width = x.shape
    groups = max(channels // weight.shape[1], 1)
    size, kernel_size, steps, before, gaps = convolution_windows(
        "deform_conv2d", 2, x, weight, bias, stride, padding, dilation, groups
    )
    taps = math.prod(kernel_size)
    fields = max(offset.shape[1] // (2 * taps), 1)
    if offset.shape != (batch, 2 * fields * taps, *size) or channels % fields != 0:
        raise ValueError(
            f"deform_conv2d: offset needs shape ({batch}, {2 * taps} * groups, {size[0]}, {size[1]}), with groups that divide {channels} channels, got {offset.shape}"
        )
    if mask is not None and mask.shape != (batch, fields * taps, *size):
        raise ValueError(
            f"deform_conv2d: mask needs shape {(batch, fields * taps, *size)}, got {mask.shape}"
        )
    # Each group of channels that shares its offsets counts as an image.
    images = x.reshape(batch * fields, channels // fields, height, width)
    moves = offset.reshape(batch * fields, taps, 2, *size)
    factors = None if mask is None else mask.reshape(batch * fields, taps, *size)
    patches = F._deformed_patches(
        images,
        moves,
        kernel_size[1],
        steps[0],
        steps[1],
        before[0],
        before[1],
        gaps[0],
        gaps[1],
        factors,
    )
    depth = weight.shape[1] * taps
    filters = weight.reshape(groups, weight.shape[0] // groups, depth)
    y = F.matmul(filters, patches.reshape(batch, groups, depth, math.prod(size))).reshape(
        batch, weight.shape[0], *size
    )
    return widening.narrow(y if bias is None else y + bias.reshape(-1, 1, 1), stored)


@composite_op
def fold(
    x: Tensor[Float],
    output_size: int | Sequence[int],
    kernel_size: int | Sequence[int],
    dilation: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    stride: int | Sequence[int] = 1,
) -> Tensor[Float]:
    """Images of `output_size` from ([batch,] patch, place), with the patches added where they
    overlap.

    It is the transpose of `nn.functional.unfold`.

    Args:
        x: A tensor of kind Float. Needs `x.ndim in (2, 3)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.fold(x, (1, 3), (1, 2)), [[[1.0, 5.0, 4.0]]])
    """
    check.kind("fold", x, Float)
    output_size = check.one_of("fold", "output_size", output_size, check.integer, check.integers)
    kernel_size = check.one_of("fold", "kernel_size", kernel_size, check.integer, check.integers)
    dilation = check.one_of("fold", "dilation", dilation, check.integer, check.integers)
    padding = check.one_of("fold", "padding", padding, check.integer, check.integers)
    stride = check.one_of("fold", "stride", stride, check.integer, check.integers)
    if x.ndim not in (2, 3):
        raise ValueError(f"fold: expected ([batch,] patch, place), got shape {x.shape}")
    shape, kernel = (
        per_axis("fold", "output_size", output_size, 2, 1),
        per_axis("fold", "kernel_size", kernel_size, 2, 1),
    )
    gaps, pads, steps = (
        per_axis("fold", "dilation", dilation, 2, 1),
        per_axis("fold", "padding", padding, 2, 0),
        per_axis("fold", "stride", stride, 2, 1),
    )
    size = [
        (shape[axis] + 2 * pads[axis] - gaps[axis] * (kernel[axis] - 1) - 1) // steps[axis] + 1
        for axis in range(2)
    ]
    taps = math.prod(kernel)
    if min(size) < 1 or x.shape[-1] != math.prod(size) or x.shape[-2] % taps:
        raise ValueError(
            f"fold: needs a multiple of {taps} rows and {size[0]} x {size[1]} places, got shape {x.shape}"
        )
    patches = x.reshape(math.prod(x.shape[:-2]), x.shape[-2] // taps, taps, *size).movedim(0, 2)
    images = F._fold_patches(patches, shape, kernel, steps, pads, gaps)
    return images if x.ndim == 3 else images.squeeze(0)
