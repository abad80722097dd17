"""The two orders in which kernels take (batch, channels, ...): that one, and with the channels last."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import copy_into
from framework.backends.strided.layout import Layout, planned, strided, strides_in
from framework.trait.dtypes import DType, Shape


def image_strides(shape: Shape, channels_last: bool) -> Shape:
    return strides_in((0, *range(2, len(shape)), 1) if channels_last else None, shape)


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
