"""Copying, filling and converting arrays on the device."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty, number
from framework.backends.cuda.runtime.elementwise import Elementwise, plan_launch
from framework.backends.cuda.runtime.launch import Launch
from framework.backends.strided.layout import Layout, immediate, planned, strided
from framework.backends.strided.views import take
from framework.trait.dtypes import DTYPES, DType, Scalar, Shape, scalar_array

same = Elementwise("same", "return x;", "Number", x="Number")


def bits_of(dtype: DType) -> DType:
    """What elements are moved as: it keeps every bit, and dtypes of one size share a kernel."""
    return DTYPES[f"uint{8 * dtype.itemsize}"]


def _as_bits(x: Layout) -> Layout:
    bits = bits_of(x.dtype)
    return (
        immediate(bits, x.shape) if x.phase is None else strided(bits, x.shape, x.strides, x.phase)
    )


@planned
def _copier(source: Layout, target: Layout) -> Launch:
    if source.dtype == target.dtype:
        source, target = _as_bits(source), _as_bits(target)
    definition = same.in_namespace("formula", same.types_for([source.dtype]))
    return plan_launch(same.name, definition, True, [source], [target])


def copy_into(target: DeviceArray, source: DeviceArray) -> DeviceArray:
    """Write `source`, broadcast and converted, over `target`, and give that."""
    _copier(source.layout, target.layout)(source.word, target.address)
    return target


def copy(x: DeviceArray, dtype: DType | None = None) -> DeviceArray:
    """A new array in C order, which may be written to."""
    return copy_into(empty(x.shape, x.dtype if dtype is None else dtype), x)


def contiguous(x: DeviceArray) -> DeviceArray:
    """`x` in the device's memory, in C order; a copy only if it has to be."""
    return x if x.layout.is_contiguous else copy(x)


def in_memory(x: DeviceArray) -> DeviceArray:
    """`x` at an address on the device, with any strides."""
    if x.layout.phase is not None:
        return x
    stored = copy(x.view(immediate(x.dtype, ())))
    return stored.view(stored.layout.view(x.shape, x.layout.strides))


def convert(x: DeviceArray, dtype: DType) -> DeviceArray:
    return x if x.dtype == dtype else same(x, dtype=dtype)


def filled(shape: Shape, value: Scalar, dtype: DType) -> DeviceArray:
    """A new array in C order, which may be written to."""
    return copy(number(scalar_array(value, dtype), shape))


def cropped(x: DeviceArray, shape: Shape) -> DeviceArray:
    """A view of the first elements along each axis."""
    return x.view(x.layout.view(shape, x.layout.strides))


def padded(x: DeviceArray, layout: Layout) -> DeviceArray:
    """A new array with zeros after `x` along each axis."""
    out, zero = allocate(layout), number(scalar_array(0, x.dtype))
    for axis, size in enumerate(x.shape):
        if size < out.shape[axis]:
            copy_into(take(out, axis, size, out.shape[axis] - size), zero)
    copy_into(cropped(out, x.shape), x)
    return out
