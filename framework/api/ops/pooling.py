"""The pooling ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from framework.api import check, widening
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, scalar_like
from framework.api.sizes import valid_shape
from framework.api.windows import adaptive_size, per_axis, pooling_windows, spatial_shape
from framework.trait.dtypes import lowest, working_dtype
from framework.trait.kinds import Float, Int, Numeric
from framework.trait.windows import are_windows, windows_reach

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _adaptive_argmax(x: Tensor[Float], size: Sequence[int]) -> Tensor[Int]:
    """Where in the flattened last axes each of the maxima of `_adaptive_max` is."""
    check.kind("adaptive_argmax", x, Float)
    size = check.integers("adaptive_argmax", "size", size)
    check.holds(
        "adaptive_argmax",
        0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0,
        "0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0",
        size=size,
        x=x,
    )
    y, spatial = x.detach(), x.shape[-len(size) :]
    found = F.arange(math.prod(spatial), backend=x.backend).reshape(spatial).expand(x.shape)
    for dim in range(-1, -len(size) - 1, -1):
        length, count = x.shape[dim], size[dim]
        windows, width = F.arange(count, backend=x.backend).unsqueeze(1), length // count + 2
        places = F.minimum(
            windows * length // count + F.arange(width, backend=x.backend),
            ((windows + 1) * length - 1) // count,
        ).flatten()
        y, best = F._index_select(y, dim, places).unflatten(dim, (count, width)).max(dim)
        found = F._gather(
            F._index_select(found, dim, places).unflatten(dim, (count, width)),
            dim,
            best.unsqueeze(dim),
        ).squeeze(dim)
    return found


def _adaptive_max(x: Tensor[Float], size: Sequence[int]) -> Tensor[Float]:
    """The maxima over the windows that give the last axes this size. The first of a tie wins."""
    check.kind("adaptive_max", x, Float)
    size = check.integers("adaptive_max", "size", size)
    check.holds(
        "adaptive_max",
        0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0,
        "0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0",
        size=size,
        x=x,
    )
    y = x.cast(working_dtype(x.dtype))
    for dim in range(-1, -len(size) - 1, -1):
        length, count = x.shape[dim], size[dim]
        if length % count:
            # A window that is shorter than the longest repeats its last element.
            windows = F.arange(count, backend=x.backend).unsqueeze(1)
            places = windows * length // count + F.arange(length // count + 2, backend=x.backend)
            places = F.minimum(places, ((windows + 1) * length - 1) // count)
            y = F._index_select(y, dim, places.flatten())
        y = y.unflatten(dim, (count, y.shape[dim] // count)).max(dim).values
    return y.cast(x.dtype)


def _avg_pool(
    x: Tensor[Float],
    size: Sequence[int],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    count_include_pad: bool = True,
    divisor: int | None = None,
) -> Tensor[Float]:
    """The sum of each window over the last axes, divided by `divisor` or by what it covers."""
    check.kind("avg_pool", x, Float)
    size = check.integers("avg_pool", "size", size)
    kernel_size = check.integers("avg_pool", "kernel_size", kernel_size)
    stride = check.integers("avg_pool", "stride", stride)
    padding = check.integers("avg_pool", "padding", padding)
    count_include_pad = check.flag("avg_pool", "count_include_pad", count_include_pad)
    if divisor is not None:
        divisor = check.integer("avg_pool", "divisor", divisor)
    check.holds(
        "avg_pool",
        x.ndim >= len(size) and are_windows(len(size), size, kernel_size, stride, padding, stride),
        "x.ndim >= len(size) and are_windows(len(size), size, kernel_size, stride, padding, stride)",
        x=x,
        size=size,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
    )
    check.holds("avg_pool", divisor != 0, "divisor != 0", divisor=divisor)
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    leading, shape, gaps = x.shape[: -len(size)], x.shape[-len(size) :], (1,) * len(size)
    # A power of two changes no digit, and this one keeps the sum within the range of its terms.
    shrink = 0.5 ** math.ceil(math.log2(math.prod(kernel_size)))
    box = F.full((1, 1, *kernel_size), shrink, dtype=x.dtype, backend=x.backend)
    total = F._convolve(
        x.reshape(math.prod(leading), 1, *shape), box, size, stride, padding, gaps, 1
    )
    # Padding that counts is taken as part of the input.
    counted = [
        length + 2 * pad * count_include_pad for length, pad in zip(shape, padding, strict=False)
    ]
    before = [0 if count_include_pad else pad for pad in padding]
    ends = [(n - 1) * step + taps for n, step, taps in zip(size, stride, kernel_size, strict=False)]
    if divisor is not None or (
        not any(before) and all(end <= n for end, n in zip(ends, counted, strict=False))
    ):
        average = total / ((divisor or math.prod(kernel_size)) * shrink)
    else:
        covered = F.ones((1, 1, *counted), dtype=x.dtype, backend=x.backend)
        average = total / F._convolve(covered, box, size, stride, before, gaps, 1)
    return widening.narrow(average.reshape(*leading, *size), stored)


def _max_pool(
    x: Tensor[NumericT],
    size: Sequence[int],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
) -> tuple[Tensor[NumericT], Tensor[Int]]:
    """The largest element of each window over the last axes, and its place in them, flattened.

    That is the first of equal elements, or the last NaN.
    """
    check.kind("max_pool", x, Numeric)
    size = check.integers("max_pool", "size", size)
    kernel_size = check.integers("max_pool", "kernel_size", kernel_size)
    stride = check.integers("max_pool", "stride", stride)
    padding = check.integers("max_pool", "padding", padding)
    dilation = check.integers("max_pool", "dilation", dilation)
    check.holds(
        "max_pool",
        x.ndim >= len(size)
        and are_windows(len(size), size, kernel_size, stride, padding, dilation),
        "x.ndim >= len(size) and are_windows(len(size), size, kernel_size, stride, padding, dilation)",
        x=x,
        size=size,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "max_pool",
        windows_reach(x.shape[-len(size) :], size, kernel_size, stride, padding, dilation),
        "windows_reach(x.shape[-len(size) :], size, kernel_size, stride, padding, dilation)",
        x=x,
        size=size,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    if (
        from_kernel := x.backend._max_pool(
            x.primitive, size, kernel_size, stride, padding, dilation
        )
    ) is not None:
        return x.wrap_all(from_kernel)
    leading, shape = x.shape[: -len(size)], x.shape[-len(size) :]
    area = math.prod(shape)
    planes = x.reshape(1, math.prod(leading), *shape)
    taps = F._patches(planes.detach(), size, kernel_size, stride, padding, dilation)
    counted = F.arange(1, area + 1, backend=x.backend).reshape(1, 1, *shape)
    places = F._patches(counted, size, kernel_size, stride, padding, dilation) - 1
    present = places >= 0
    top = F.where(present, taps, -math.inf if x.kind is Float else lowest(x)).amax(1, keepdim=True)
    first = F.where(present & (taps == top), places, area).amin(1)
    last_nan = F.where(taps != taps, places, -1).amax(1)
    indices = F.where(last_nan >= 0, last_nan, first).reshape(*leading, math.prod(size))
    values = F._gather(x.reshape(*leading, area), len(leading), indices)
    return values.reshape(*leading, *size), indices.reshape(*leading, *size)


def _max_pool_backward(
    slope: Tensor[Float],
    places: Tensor[Int],
    shape: Sequence[int],
    kernel_size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
) -> Tensor[Float]:
    """The gradient of `_max_pool` at an input whose last axes are `shape`. Each of `places` lies in
    its window.
    """
    slope, places = align("max_pool_backward", (Float, Int), slope, places)
    shape = check.integers("max_pool_backward", "shape", shape)
    kernel_size = check.integers("max_pool_backward", "kernel_size", kernel_size)
    stride = check.integers("max_pool_backward", "stride", stride)
    padding = check.integers("max_pool_backward", "padding", padding)
    dilation = check.integers("max_pool_backward", "dilation", dilation)
    check.holds(
        "max_pool_backward",
        slope.shape == places.shape and slope.ndim >= len(shape),
        "slope.shape == places.shape and slope.ndim >= len(shape)",
        slope=slope,
        places=places,
        shape=shape,
    )
    check.holds(
        "max_pool_backward",
        are_windows(len(shape), slope.shape[-len(shape) :], kernel_size, stride, padding, dilation),
        "are_windows(len(shape), slope.shape[-len(shape) :], kernel_size, stride, padding, dilation)",
        shape=shape,
        slope=slope,
        kernel_size=kernel_size,
        stride=stride,
        padding=padding,
        dilation=dilation,
    )
    check.holds(
        "max_pool_backward",
        valid_shape("max_pool_backward", (*slope.shape[: -len(shape)], *shape)) and min(shape) > 0,
        "valid_shape((*slope.shape[: -len(shape)], *shape)) and min(shape) > 0",
        slope=slope,
        shape=shape,
    )
    if (
        from_kernel := slope.backend._max_pool_backward(
            slope.primitive, places.primitive, shape, kernel_size, stride, padding, dilation
        )
    ) is not None:
        return slope.wrap(from_kernel)
    leading = slope.shape[: -len(shape)]
    flat = (*leading, math.prod(slope.shape[-len(shape) :]))
    empty = scalar_like(slope, 0).expand(*leading, math.prod(shape))
    return F._scatter_add(empty, -1, places.reshape(flat), slope.reshape(flat)).reshape(
        *leading, *shape
    )


def _unpool(x: Tensor[Float], indices: Tensor[Int], size: int) -> Tensor[Float]:
    """Rows of zeros with each element of `x` at its index. Where an index repeats, the last one
    stays.
    """
    x, indices = align("unpool", (Float, Int), x, indices)
    check_sizes("unpool", "x[..., L], indices[..., L]", x.shape, indices.shape)
    size = check.integer("unpool", "size", size)
    check.holds("unpool", size > 0, "size > 0", size=size)
    check.holds("unpool", size >= 0, "size >= 0", size=size)
    return x.wrap(x.backend._unpool(x.primitive, indices.primitive, size))


@composite_op
def adaptive_avg_pool1d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, length) over the windows that give `output_size`, in which
    None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 7.0]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool1d(x, (2,)), [[2.0, 5.0]])
    """
    check.kind("adaptive_avg_pool1d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool1d", "output_size", output_size, check.integer, check.sizes
    )
    shape = spatial_shape("adaptive_avg_pool1d", x, 1)
    size = adaptive_size("adaptive_avg_pool1d", x, output_size, 1)
    if math.prod(size) == 1:
        return x.mean(-1, keepdim=True)
    planes = x.reshape(math.prod(x.shape[:-2]), x.shape[-2], *shape)
    return planes.interpolate(size, mode="area").reshape(*x.shape[:-1], *size)


@composite_op
def adaptive_avg_pool2d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, height, width) over the windows that give `output_size`, in
    which None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 7.0]]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool2d(x, (1, 2)), [[[2.0, 5.0]]])
    """
    check.kind("adaptive_avg_pool2d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool2d", "output_size", output_size, check.integer, check.sizes
    )
    height, width = spatial_shape("adaptive_avg_pool2d", x, 2)
    rows, columns = adaptive_size("adaptive_avg_pool2d", x, output_size, 2)
    if rows == columns == 1:
        return x.mean((-2, -1), keepdim=True)
    if height % rows == width % columns == 0:
        return x.avg_pool2d((height // rows, width // columns))
    y = (x if x.ndim == 4 else x.unsqueeze(0)).interpolate((rows, columns), mode="area")
    return y if x.ndim == 4 else y.squeeze(0)


@composite_op
def adaptive_avg_pool3d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, depth, height, width) over the windows that give
    `output_size`, in which None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 7.0]]]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool3d(x, (1, 1, 2)), [[[[2.0, 5.0]]]])
    """
    check.kind("adaptive_avg_pool3d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool3d", "output_size", output_size, check.integer, check.sizes
    )
    shape = spatial_shape("adaptive_avg_pool3d", x, 3)
    size = adaptive_size("adaptive_avg_pool3d", x, output_size, 3)
    if math.prod(size) == 1:
        return x.mean((-3, -2, -1), keepdim=True)
    planes = x.reshape(math.prod(x.shape[:-4]), x.shape[-4], *shape)
    return planes.interpolate(size, mode="area").reshape(*x.shape[:-3], *size)


@overload
def adaptive_max_pool1d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool1d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool1d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, length) over the windows that give `output_size`, in which
    None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 7.0]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool1d(x, (2,)), [[3.0, 7.0]])
    """
    check.kind("adaptive_max_pool1d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool1d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool1d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool1d", x, output_size, 1)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)


@overload
def adaptive_max_pool2d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool2d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool2d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, height, width) over the windows that give `output_size`, in
    which None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 7.0]]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool2d(x, (1, 2)), [[[3.0, 7.0]]])
    """
    check.kind("adaptive_max_pool2d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool2d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool2d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool2d", x, output_size, 2)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)


@overload
def adaptive_max_pool3d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool3d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool3d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, depth, height, width) over the windows that give
    `output_size`, in which None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 7.0]]]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool3d(x, (1, 1, 2)), [[[[3.0, 7.0]]]])
    """
    check.kind("adaptive_max_pool3d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool3d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool3d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool3d", x, output_size, 3)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)


@composite_op
def avg_pool1d(
    x: Tensor[Float],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor[Float]:
    """The mean of each window over ([batch,] channels, length).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end;
    what hangs over the padding too is never counted.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 2.0, 6.0]])
        >>> fw.testing.assert_close(fw.avg_pool1d(x, (2,)), [[2.0, 4.0]])
    """
    check.kind("avg_pool1d", x, Float)
    kernel_size = check.one_of(
        "avg_pool1d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("avg_pool1d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("avg_pool1d", "padding", padding, check.integer, check.integers)
    ceil_mode = check.flag("avg_pool1d", "ceil_mode", ceil_mode)
    count_include_pad = check.flag("avg_pool1d", "count_include_pad", count_include_pad)
    size, taps, steps, before, _ = pooling_windows(
        "avg_pool1d", 1, x, kernel_size, stride, padding, 1, ceil_mode
    )
    return F._avg_pool(x, size, taps, steps, before, count_include_pad)


@composite_op
def avg_pool2d(
    x: Tensor[Float],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor[Float]:
    """The mean of each window over ([batch,] channels, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end;
    what hangs over the padding too is never counted.

    Args:
        x: A tensor of kind Float.
        divisor_override: Needs `divisor_override != 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 2.0, 6.0]]])
        >>> fw.testing.assert_close(fw.avg_pool2d(x, (1, 2)), [[[2.0, 4.0]]])
    """
    check.kind("avg_pool2d", x, Float)
    kernel_size = check.one_of(
        "avg_pool2d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("avg_pool2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("avg_pool2d", "padding", padding, check.integer, check.integers)
    ceil_mode = check.flag("avg_pool2d", "ceil_mode", ceil_mode)
    count_include_pad = check.flag("avg_pool2d", "count_include_pad", count_include_pad)
    if divisor_override is not None:
        divisor_override = check.integer("avg_pool2d", "divisor_override", divisor_override)
    if divisor_override == 0:
        raise ValueError("avg_pool2d: divisor_override cannot be 0")
    size, taps, steps, before, _ = pooling_windows(
        "avg_pool2d", 2, x, kernel_size, stride, padding, 1, ceil_mode
    )
    return F._avg_pool(x, size, taps, steps, before, count_include_pad, divisor_override)


@composite_op
def avg_pool3d(
    x: Tensor[Float],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor[Float]:
    """The mean of each window over ([batch,] channels, depth, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end;
    what hangs over the padding too is never counted.

    Args:
        x: A tensor of kind Float.
        divisor_override: Needs `divisor_override != 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 2.0, 6.0]]]])
        >>> fw.testing.assert_close(fw.avg_pool3d(x, (1, 1, 2)), [[[[2.0, 4.0]]]])
    """
    check.kind("avg_pool3d", x, Float)
    kernel_size = check.one_of(
        "avg_pool3d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("avg_pool3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("avg_pool3d", "padding", padding, check.integer, check.integers)
    ceil_mode = check.flag("avg_pool3d", "ceil_mode", ceil_mode)
    count_include_pad = check.flag("avg_pool3d", "count_include_pad", count_include_pad)
    if divisor_override is not None:
        divisor_override = check.integer("avg_pool3d", "divisor_override", divisor_override)
    if divisor_override == 0:
        raise ValueError("avg_pool3d: divisor_override cannot be 0")
    size, taps, steps, before, _ = pooling_windows(
        "avg_pool3d", 3, x, kernel_size, stride, padding, 1, ceil_mode
    )
    return F._avg_pool(x, size, taps, steps, before, count_include_pad, divisor_override)


@overload
def max_pool1d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor[NumericT]: ...


@overload
def max_pool1d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor[NumericT], Tensor[Int]]: ...


@composite_op
def max_pool1d(
    x: Tensor[Any],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False, True] = False,
) -> object:
    """The largest element of each window over ([batch,] channels, length).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end.
    `return_indices` adds each one's place in its channel: the first of equal elements, which
    alone gets the gradient.

    Args:
        x: A tensor of kind Float or Int.
        return_indices: False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 2.0, 2.0]])
        >>> fw.testing.assert_close(fw.max_pool1d(x, (2,)), [[3.0, 2.0]])
    """
    check.kind("max_pool1d", x, Numeric)
    kernel_size = check.one_of(
        "max_pool1d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("max_pool1d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("max_pool1d", "padding", padding, check.integer, check.integers)
    dilation = check.one_of("max_pool1d", "dilation", dilation, check.integer, check.integers)
    ceil_mode = check.flag("max_pool1d", "ceil_mode", ceil_mode)
    check.choice("max_pool1d", "return_indices", return_indices, False, True)
    size, taps, steps, before, gaps = pooling_windows(
        "max_pool1d", 1, x, kernel_size, stride, padding, dilation, ceil_mode
    )
    values, indices = F._max_pool(x, size, taps, steps, before, gaps)
    if return_indices:
        return values, indices
    return values


@overload
def max_pool2d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor[NumericT]: ...


@overload
def max_pool2d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor[NumericT], Tensor[Int]]: ...


@composite_op
def max_pool2d(
    x: Tensor[Any],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False, True] = False,
) -> object:
    """The largest element of each window over ([batch,] channels, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end.
    `return_indices` adds each one's place in its channel, flattened: the first of equal
    elements, which alone gets the gradient.

    Args:
        x: A tensor of kind Float or Int.
        return_indices: False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 2.0, 2.0]]])
        >>> fw.testing.assert_close(fw.max_pool2d(x, (1, 2)), [[[3.0, 2.0]]])
    """
    check.kind("max_pool2d", x, Numeric)
    kernel_size = check.one_of(
        "max_pool2d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("max_pool2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("max_pool2d", "padding", padding, check.integer, check.integers)
    dilation = check.one_of("max_pool2d", "dilation", dilation, check.integer, check.integers)
    ceil_mode = check.flag("max_pool2d", "ceil_mode", ceil_mode)
    check.choice("max_pool2d", "return_indices", return_indices, False, True)
    size, taps, steps, before, gaps = pooling_windows(
        "max_pool2d", 2, x, kernel_size, stride, padding, dilation, ceil_mode
    )
    values, indices = F._max_pool(x, size, taps, steps, before, gaps)
    if return_indices:
        return values, indices
    return values


@overload
def max_pool3d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor[NumericT]: ...


@overload
def max_pool3d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor[NumericT], Tensor[Int]]: ...


@composite_op
def max_pool3d(
    x: Tensor[Any],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False, True] = False,
) -> object:
    """The largest element of each window over ([batch,] channels, depth, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end.
    `return_indices` adds each one's place in its channel, flattened: the first of equal
    elements, which alone gets the gradient.

    Args:
        x: A tensor of kind Float or Int.
        return_indices: False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 2.0, 2.0]]]])
        >>> fw.testing.assert_close(fw.max_pool3d(x, (1, 1, 2)), [[[[3.0, 2.0]]]])
    """
    check.kind("max_pool3d", x, Numeric)
    kernel_size = check.one_of(
        "max_pool3d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("max_pool3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("max_pool3d", "padding", padding, check.integer, check.integers)
    dilation = check.one_of("max_pool3d", "dilation", dilation, check.integer, check.integers)
    ceil_mode = check.flag("max_pool3d", "ceil_mode", ceil_mode)
    check.choice("max_pool3d", "return_indices", return_indices, False, True)
    size, taps, steps, before, gaps = pooling_windows(
        "max_pool3d", 3, x, kernel_size, stride, padding, dilation, ceil_mode
    )
    values, indices = F._max_pool(x, size, taps, steps, before, gaps)
    if return_indices:
        return values, indices
    return values


@composite_op
def max_unpool2d(
    x: Tensor[Float],
    indices: Tensor[Int],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor[Float]:
    """Puts the results of `max_pool2d` back at their `indices`, with zeros elsewhere.

    `output_size` chooses among the sizes that pool to that of `x`. Where an index repeats in a
    channel, the last element stays, and alone gets the gradient.

    Args:
        x: A tensor of kind Float.
        indices: A tensor of kind Int.

    Needs:
        indices.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[3.0, 2.0]]])
        >>> indices = fw.tensor([[[1, 2]]])
        >>> fw.testing.assert_close(fw.max_unpool2d(x, indices, (1, 2)), [[[0.0, 3.0, 2.0, 0.0]]])
    """
    x, indices = align("max_unpool2d", (Float, Int), x, indices, lift=False)
    kernel_size = check.one_of(
        "max_unpool2d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("max_unpool2d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("max_unpool2d", "padding", padding, check.integer, check.integers)
    if output_size is not None:
        output_size = check.integers("max_unpool2d", "output_size", output_size)
    if indices.shape != x.shape:
        raise ValueError(f"max_unpool2d: indices needs shape {x.shape}, got {indices.shape}")
    pooled = spatial_shape("max_unpool2d", x, 2)
    taps = per_axis("max_unpool2d", "kernel_size", kernel_size, 2, 1)
    steps = taps if stride is None else per_axis("max_unpool2d", "stride", stride, 2, 1)
    before = per_axis("max_unpool2d", "padding", padding, 2, 0)
    size = [(pooled[axis] - 1) * steps[axis] + taps[axis] - 2 * before[axis] for axis in range(2)]
    if output_size is not None:
        if len(output_size) not in (2, 4) or any(
            [abs(output_size[axis] - size[axis]) >= steps[axis] for axis in (-2, -1)]
        ):
            raise ValueError(
                f"max_unpool2d: output_size must be less than a stride of {steps} from {tuple(size)}, got {output_size}"
            )
        size = list(output_size[-2:])
    if min(size) < 1:
        raise ValueError(f"max_unpool2d: the result would have a size of {tuple(size)}")
    return F._unpool(x.flatten(-2), indices.flatten(-2), math.prod(size)).reshape(
        *x.shape[:-2], *size
    )
