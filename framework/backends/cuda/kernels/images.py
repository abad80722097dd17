"""The two orders in which kernels take (batch, channels, ...): that one, and with the channels last."""

from __future__ import annotations

import math
from collections.abc import Sequence

from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import copy_into
from framework.backends.strided.layout import Layout, planned, strided
from framework.trait.dtypes import DType, Shape


def strides_in(order: Sequence[int], shape: Shape) -> Shape:
    """Those of an array whose axes lie in that order. Unlike a layout's, none is 0."""
    steps = {axis: math.prod(shape[x] for x in order[i + 1 :]) for i, axis in enumerate(order)}
    return tuple([steps[axis] for axis in range(len(shape))])


def image_strides(shape: Shape, channels_last: bool) -> Shape:
    return strides_in((0, *range(2, len(shape)), 1) if channels_last else range(len(shape)), shape)


@planned
def image(dtype: DType, shape: Shape, channels_last: bool) -> Layout:
    return strided(dtype, shape, image_strides(shape, channels_last))


def has_channels_last(x: Layout) -> bool:
    return len(x.shape) > 1 and x.strides[1] == 1


def laid_out(x: DeviceArray, channels_last: bool) -> DeviceArray:
    """`x` in that order, at an aligned address; a copy only if it has to be."""
    layout = image(x.dtype, x.shape, channels_last)
    if x.layout.strides == layout.strides and x.layout.phase == 0:
        return x
    return copy_into(allocate(layout), x)
