"""Convolution and its two gradients by cuDNN, where that is right and faster than `patches` and a product.

cuDNN 9.19 gets the weight's gradient wrong if the padding is uneven, and some of its engines turn a
convolution's -inf into 0 in float16, which would hide an overflow. So it is given neither.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.backends.cuda.kernels.images import image, image_strides, laid_out
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import cropped, padded
from framework.backends.cuda.runtime.device import Graph, Operand
from framework.backends.strided.layout import Layout, planned
from framework.trait.dtypes import DType, Shape, is_narrow

# The names of its inputs, and which of them or the result are the image, the weight and the convolution.
_OPERATIONS = {
    "conv_fprop": (("image", "weight"), (0, 1, 2)),
    "conv_dgrad": (("loss", "filter"), (2, 1, 0)),
    "conv_wgrad": (("image", "loss"), (0, 2, 1)),
}
_SHUNNED: tuple[str, ...] = (
    "NONDETERMINISTIC",
    "REDUCED_PRECISION_REDUCTION",
    "DOWN_CONVERT_INPUTS",
)
# These would spread an infinity or a NaN to results that do not depend on it.
_SHUNNED += ("FFT", "WINOGRAD", *[f"WINOGRAD_TILE_{n}x{n}" for n in (4, 6, 13)])
_LEAST_WORKSPACE = 32 << 20
_FEWEST_TERMS = 1 << 24  # that make up for loading the library, and for a plan for each shape
_ALIGNED = 8  # channels
_MOST_FILTERS = 128  # in float32: more share the cost of the patches, and cuBLASLt then wins


def _is_even(windows: Windows) -> bool:
    """Whether as much padding behind as in front gives so many windows."""
    return all(
        before >= 0 and count == (length + 2 * before - (taps - 1) * gap - 1) // stride + 1
        for length, count, taps, stride, before, gap in zip(*windows, strict=True)
    )


def _suits(operation: str, dtype: DType, shapes: list[Shape], windows: Windows) -> bool:
    x, weight, y = (shapes[place] for place in _OPERATIONS[operation][1])
    groups = x[1] // max(weight[1], 1)
    if math.prod(y) * math.prod(weight[1:]) < _FEWEST_TERMS or len(x) > 5 or not _is_even(windows):
        return False
    if not is_narrow(dtype):  # without tensor cores, its repeatable gradients of weights are slow
        return dtype.itemsize == 4 and operation != "conv_wgrad" and y[1] // groups <= _MOST_FILTERS
    if dtype == "float16" and operation == "conv_fprop":
        return False
    per_group = weight[1], weight[0] // groups
    is_depthwise = per_group == (1, 1) and groups % _ALIGNED == 0
    return groups == 1 or is_depthwise or not any(count % _ALIGNED for count in per_group)


@planned
def _plan(
    operation: str, dtype: DType, given: tuple[Shape, Shape, Shape], windows: Windows
) -> tuple[Callable[..., None], list[Layout]] | None:
    """With the layouts that it takes. Tensor cores read the channels last."""
    (names, places), shapes, is_last = _OPERATIONS[operation], list(given), is_narrow(dtype)
    if 0 in map(math.prod, shapes) or not _suits(operation, dtype, shapes, windows):
        return None
    x, weight, y = places
    if is_last and shapes[x][1] == shapes[weight][1]:
        filters, channels = (-(-count // _ALIGNED) * _ALIGNED for count in shapes[weight][:2])
        for place, front in (
            (x, (given[x][0], channels)),
            (weight, (filters, channels)),
            (y, (given[y][0], filters)),
        ):
            shapes[place] = (*front, *given[place][2:])
    ones, zeros = ([fill] * (len(windows.shape) == 1) for fill in (1, 0))  # cuDNN wants two axes
    *inputs, output = [
        Operand(dtype, shape, image_strides(shape, is_last))
        for shape in [(*each[:2], *ones, *each[2:]) for each in shapes]
    ]
    options = {
        "padding": [*zeros, *windows.padding],
        "stride": [*ones, *windows.stride],
        "dilation": [*ones, *windows.dilation],
    }
    shunned = _SHUNNED if is_last else (*_SHUNNED, "TENSOR_CORE")  # which means TF32
    workspace = _LEAST_WORKSPACE + 2 * sum(map(math.prod, shapes)) * dtype.itemsize
    named = dict(zip(names, inputs, strict=True))
    routine = device.current.routine(Graph(operation, named, [output], options, workspace, shunned))
    return (routine, [image(dtype, shape, is_last) for shape in shapes]) if routine else None


def convolve(
    operation: str, first: DeviceArray, second: DeviceArray, shape: Shape, windows: Windows
) -> DeviceArray | None:
    """One of `_OPERATIONS`, whose result has that shape."""
    plan = _plan(operation, first.dtype, (first.shape, second.shape, shape), windows)
    if plan is None:
        return None
    routine, layouts = plan
    first, second = (
        laid_out(x, is_narrow(x.dtype)) if x.shape == layout.shape else padded(x, layout)
        for x, layout in zip((first, second), layouts, strict=False)
    )
    out = allocate(layouts[2])
    routine(first.word, second.word, out.word)
    return out if out.shape == shape else cropped(out, shape)


def convolve_transposed(
    y: DeviceArray, weight: DeviceArray, shape: Shape, windows: Windows
) -> DeviceArray | None:
    """In float32 and with no stride, a convolution by the flipped weight is twice as fast."""
    if is_narrow(y.dtype) or max(windows.stride) > 1 or shape[1] != weight.shape[1]:
        return convolve("conv_dgrad", y, weight, shape, windows)
    reaches = zip(windows.kernel_size, windows.dilation, windows.padding, strict=True)
    padding = tuple([(taps - 1) * gap - before for taps, gap, before in reaches])
    flipped = views.flip(views.move_axis(weight, 1, 0), tuple(range(2, weight.ndim)))
    back = windows._replace(shape=windows.size, size=windows.shape, padding=padding)
    return convolve("conv_fprop", y, flipped, shape, back)
