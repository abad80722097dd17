"""Where the windows of a convolution or a pool lie, from ONNX's attributes and the input's size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from framework.onnx.runtime.arguments import expect_count
from framework.trait.dtypes import Shape

Ints = Sequence[int] | None


class Windows(NamedTuple):
    size: Shape  # how many there are along each axis
    kernel: Shape
    strides: Shape
    before: Shape
    dilations: Shape
    after: Shape


def per_axis(name: str, values: Ints, count: int, least: int) -> Shape:
    """An attribute whose default, for each axis, is the least that it may be."""
    if not values:
        return (least,) * count
    expect_count(name, values, count)
    if min(values) < least:
        raise ValueError(f"{name} must be at least {least}, got {list(values)}")
    return tuple(values)


def padding_before(total: int, auto_pad: str) -> int:
    """The front's share of a padding, of which SAME_UPPER gives an odd element to the back."""
    return total // 2 if auto_pad == "SAME_UPPER" else total - total // 2


def place_windows(
    shape: Shape,
    kernel: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
) -> Windows:
    """The windows over the spatial axes of a (batch, channels, ...) `shape`."""
    rank = len(kernel)
    if not rank or len(shape) != rank + 2:
        raise ValueError(f"a kernel of {list(kernel)} does not suit an input of shape {shape}")
    kernel = per_axis("kernel_shape", kernel, rank, 1)
    strides, dilations = (
        per_axis("strides", strides, rank, 1),
        per_axis("dilations", dilations, rank, 1),
    )
    given = per_axis("pads", pads if auto_pad == "NOTSET" else None, 2 * rank, 0)
    axes = []
    for axis, (length, step) in enumerate(zip(shape[2:], strides, strict=True)):
        span = (kernel[axis] - 1) * dilations[axis] + 1
        before, after = given[axis], given[axis + rank]
        if auto_pad.startswith("SAME"):
            total = max((length - 1) // step * step + span - length, 0)
            before = padding_before(total, auto_pad)
            after = total - before
        count = (length + before + after - span + (step - 1) * bool(ceil_mode)) // step + 1
        if ceil_mode and (count - 1) * step >= length + before:
            count -= 1
        if count < 1:
            raise ValueError(f"a window of {span} does not fit axis {axis + 2} of shape {shape}")
        axes.append((count, before, after))
    size, fronts, backs = zip(*axes, strict=True)
    return Windows(size, kernel, strides, fronts, dilations, backs)
