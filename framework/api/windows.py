"""The arguments of convolutions and pools: checked, and in the form of `trait.windows`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from framework.trait.dtypes import Shape
from framework.trait.windows import WINDOW_LIMIT, Windows, windows_reach

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

PerAxis: TypeAlias = int | Sequence[int]


def per_axis(op: str, name: str, value: PerAxis, rank: int, least: int) -> Shape:
    """An attribute that may be given once for all the spatial axes."""
    values = (value,) if isinstance(value, int) else tuple(value)
    if len(values) not in (1, rank):
        raise ValueError(f"{op}: {name} must be one int, or {rank} for the axes, got {value}")
    if min(values) < least or max(values) >= WINDOW_LIMIT:
        raise ValueError(f"{op}: {name} must be at least {least} and below 2**31, got {value}")
    return values if len(values) == rank else values * rank


def adaptive_size(op: str, x: Tensor[Any], size: int | Sequence[int | None], rank: int) -> Shape:
    """An adaptive pool's `output_size`, with the size of `x` for each None."""
    old = spatial_shape(op, x, rank)
    if not isinstance(size, int):
        given = [*size] * rank if len(size) == 1 else size
        size = [old[axis % rank] if new is None else new for axis, new in enumerate(given)]
    return per_axis(op, "output_size", size, rank, 1)


def spatial_shape(op: str, x: Tensor[Any], rank: int) -> Shape:
    """The last `rank` axes of an input that has channels, and perhaps a batch axis."""
    if x.ndim not in (rank + 1, rank + 2):
        raise ValueError(
            f"{op}: expected {rank + 2} axes, or {rank + 1} with no batch, got shape {x.shape}"
        )
    if 0 in x.shape[-rank - 1 :]:
        raise ValueError(f"{op}: only the batch axis may be empty, got shape {x.shape}")
    return x.shape[-rank:]


def _spans(kernel_size: Shape, dilation: Shape) -> Shape:
    return tuple([(taps - 1) * gap + 1 for taps, gap in zip(kernel_size, dilation, strict=True)])


def _window_counts(
    op: str, shape: Shape, spans: Shape, stride: Shape, padding: Shape, ceil_mode: bool = False
) -> Shape:
    size = []
    for length, span, step, before in zip(shape, spans, stride, padding, strict=True):
        count = (length + 2 * before - span + (step - 1) * ceil_mode) // step + 1
        # Rounding up adds no window that starts in the padding.
        size.append(count - (ceil_mode and (count - 1) * step >= length + before))
    if min(size) < 1:
        raise ValueError(f"{op}: a window of {spans} does not fit in {shape} padded by {padding}")
    return per_axis(op, "the result's size", size, len(size), 1)


def _check_weight(op: str, weight: Tensor[Any], rank: int, groups: int) -> None:
    if weight.ndim != rank + 2 or 0 in weight.shape:
        raise ValueError(f"{op}: weight needs {rank + 2} axes, none empty, got {weight.shape}")
    if groups < 1 or weight.shape[0] % groups:
        raise ValueError(f"{op}: cannot split a weight of {weight.shape} into {groups} groups")


def _check_channels(
    op: str, x: Tensor[Any], weight: Tensor[Any], bias: Tensor[Any] | None, takes: int, gives: int
) -> None:
    if (channels := x.shape[1 - weight.ndim]) != takes:
        raise ValueError(
            f"{op}: a weight of {weight.shape} in these groups takes {takes} channels, "
            f"but the input {x.shape} has {channels}"
        )
    if bias is not None and bias.shape != (gives,):
        raise ValueError(f"{op}: bias must have shape {(gives,)}, got {bias.shape}")


def convolution_windows(
    op: str,
    rank: int,
    x: Tensor[Any],
    weight: Tensor[Any],
    bias: Tensor[Any] | None,
    stride: PerAxis,
    padding: PerAxis | str,
    dilation: PerAxis,
    groups: int,
) -> Windows:
    shape, kernel_size = spatial_shape(op, x, rank), weight.shape[2:]
    _check_weight(op, weight, rank, groups)
    _check_channels(op, x, weight, bias, weight.shape[1] * groups, weight.shape[0])
    stride = per_axis(op, "stride", stride, rank, 1)
    dilation = per_axis(op, "dilation", dilation, rank, 1)
    spans = _spans(kernel_size, dilation)
    if padding == "same":
        if max(stride) > 1:
            raise ValueError(f"{op}: padding='same' needs a stride of 1, got {stride}")
        # Where the padding is odd, the far end gets more.
        padding = per_axis(op, "padding", [(span - 1) // 2 for span in spans], rank, 0)
        return Windows(shape, kernel_size, stride, padding, dilation)
    padding = per_axis(op, "padding", 0 if isinstance(padding, str) else padding, rank, 0)
    size = _window_counts(op, shape, spans, stride, padding)
    return Windows(size, kernel_size, stride, padding, dilation)


def transposed_windows(
    op: str,
    rank: int,
    x: Tensor[Any],
    weight: Tensor[Any],
    bias: Tensor[Any] | None,
    stride: PerAxis,
    padding: PerAxis,
    output_padding: PerAxis,
    dilation: PerAxis,
    groups: int,
) -> Windows:
    shape, kernel_size = spatial_shape(op, x, rank), weight.shape[2:]
    _check_weight(op, weight, rank, groups)
    _check_channels(op, x, weight, bias, weight.shape[0], weight.shape[1] * groups)
    stride = per_axis(op, "stride", stride, rank, 1)
    padding = per_axis(op, "padding", padding, rank, 0)
    extras = per_axis(op, "output_padding", output_padding, rank, 0)
    dilation = per_axis(op, "dilation", dilation, rank, 1)
    if any(extra >= max(pair) for extra, *pair in zip(extras, stride, dilation, strict=True)):
        raise ValueError(
            f"{op}: output_padding {extras} must be below the stride {stride} "
            f"or the dilation {dilation}"
        )
    axes = zip(shape, stride, _spans(kernel_size, dilation), padding, extras, strict=True)
    size = tuple([(n - 1) * step + span - 2 * cut + extra for n, step, span, cut, extra in axes])
    size = per_axis(op, f"the result's size for {shape} with padding {padding}", size, rank, 1)
    return Windows(size, kernel_size, stride, padding, dilation)


def pooling_windows(
    op: str,
    rank: int,
    x: Tensor[Any],
    kernel_size: PerAxis,
    stride: PerAxis | None,
    padding: PerAxis,
    dilation: PerAxis,
    ceil_mode: bool,
) -> Windows:
    shape = spatial_shape(op, x, rank)
    kernel_size = per_axis(op, "kernel_size", kernel_size, rank, 1)
    stride = per_axis(op, "stride", kernel_size if stride is None else stride, rank, 1)
    padding = per_axis(op, "padding", padding, rank, 0)
    dilation = per_axis(op, "dilation", dilation, rank, 1)
    if any(2 * before > taps for before, taps in zip(padding, kernel_size, strict=True)):
        raise ValueError(f"{op}: padding {padding} is more than half the kernel {kernel_size}")
    size = _window_counts(op, shape, _spans(kernel_size, dilation), stride, padding, ceil_mode)
    windows = Windows(size, kernel_size, stride, padding, dilation)
    if not windows_reach(shape, *windows):
        raise ValueError(f"{op}: with dilation {dilation}, a window over {shape} is all padding")
    return windows
