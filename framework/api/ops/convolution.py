"""The convolution ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow
from framework.api.composites import composite_op
from framework.api.operands import align
from framework.api.windows import convolution_windows, transposed_windows
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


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
