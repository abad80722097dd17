"""Convolution and its two gradients by cuDNN. What that does not take goes through `patches`."""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.backends.cuda.kernels.images import image, image_strides, laid_out
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.device import Graph, Operand
from framework.backends.strided.layout import planned
from framework.trait.dtypes import DType, Shape, is_narrow

_INPUTS = {
    "conv_fprop": ("image", "weight"),
    "conv_dgrad": ("loss", "filter"),
    "conv_wgrad": ("image", "loss"),
}
# The transforms would spread an infinity or a NaN to results that do not depend on it.
_SHUNNED = (
    "NONDETERMINISTIC",
    "REDUCED_PRECISION_REDUCTION",
    "DOWN_CONVERT_INPUTS",
    "FFT",
    "WINOGRAD",
)
_LEAST_WORKSPACE = 32 << 20


def _padding_after(windows: Windows) -> list[int] | None:
    """What makes cuDNN count so many windows: as much as in front, if that does."""
    found = []
    for length, count, taps, stride, before, gap in zip(*windows, strict=True):
        least = (count - 1) * stride + (taps - 1) * gap + 1 - length - before
        found.append(before if least <= before < least + stride else max(least, 0))
        if before < 0 or found[-1] >= least + stride:
            return None
    return found


@planned
def _plan(
    operation: str, dtype: DType, shapes: tuple[Shape, Shape, Shape], windows: Windows
) -> Callable[..., None] | None:
    rank, after, sizes = len(windows.shape), _padding_after(windows), list(map(math.prod, shapes))
    if after is None or dtype.itemsize > 4 or not 1 <= rank <= 3 or min(sizes) == 0:
        return None
    ones, zeros = [1] * (rank == 1), [0] * (rank == 1)  # cuDNN wants two axes
    # Tensor cores read the channels last. Without them, the usual order is the faster one.
    *inputs, output = [
        Operand(dtype, shape, image_strides(shape, is_narrow(dtype)))
        for shape in [(*x[:2], *ones, *x[2:]) for x in shapes]
    ]
    options = {
        "pre_padding": [*zeros, *windows.padding],
        "post_padding": [*zeros, *after],
        "stride": [*ones, *windows.stride],
        "dilation": [*ones, *windows.dilation],
    }
    shunned = _SHUNNED if is_narrow(dtype) else (*_SHUNNED, "TENSOR_CORE")  # which means TF32
    workspace = _LEAST_WORKSPACE + 2 * sum(sizes) * dtype.itemsize
    named = dict(zip(_INPUTS[operation], inputs, strict=True))
    routine: Callable[..., None] | None = device.current.routine(
        Graph(operation, named, [output], options, workspace, shunned)
    )
    return routine


def convolve(
    operation: str, first: DeviceArray, second: DeviceArray, shape: Shape, windows: Windows
) -> DeviceArray | None:
    """One of `_INPUTS`, whose result has that shape."""
    dtype = first.dtype
    routine = _plan(operation, dtype, (first.shape, second.shape, shape), windows)
    if routine is None:
        return None
    first, second = laid_out(first, is_narrow(dtype)), laid_out(second, is_narrow(dtype))
    out = allocate(image(dtype, shape, is_narrow(dtype)))
    routine(first.word, second.word, out.word)
    return out
