"""Max pooling, and the patches of a convolution that cuDNN does not take."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeAlias

from framework.backends.cuda.kernels.images import has_channels_last, image, laid_out
from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty
from framework.backends.cuda.runtime.copies import bits_of, contiguous, convert
from framework.backends.cuda.runtime.launch import Launch, instance, source_file
from framework.backends.strided.layout import planned
from framework.trait.dtypes import DTYPES, DType, Shape

_Form: TypeAlias = tuple[DType | int, ...]
_INDEX, _WIDTH = DTYPES["int64"], 4
_LEAST_TUNED = 1 << 18  # elements from which a call is worth a kernel for its own windows


class Windows(NamedTuple):
    shape: Shape  # of the input's spatial axes
    size: Shape  # the number of windows along each
    kernel_size: Shape
    stride: Shape
    padding: Shape
    dilation: Shape


def _known(windows: Windows, x: DeviceArray) -> Shape:
    """What to compile in. It leaves out the sizes of the images, which may change with each call."""
    known = (*windows.kernel_size, *windows.stride, *windows.dilation)
    return known if x.size >= _LEAST_TUNED else ()


@planned
def _launch(
    name: str,
    form: _Form,
    windows: Windows,
    threads: int,
    arrays: int,
    *planes: int,
) -> Launch:
    kernel = instance(source_file("windows.cu"), name, *form)
    fields = (*[size for part in windows for size in part], *map(math.prod, windows[:3]))
    return Launch(kernel, threads, "Q" * arrays, *planes, fields)


def patches(x: DeviceArray, windows: Windows) -> DeviceArray:
    x, (batch, channels), taps = contiguous(x), x.shape[:2], math.prod(windows.kernel_size)
    out = empty((channels, taps, batch, *windows.size), x.dtype)
    form: _Form = (bits_of(x.dtype), len(windows.shape), *_known(windows, out))
    launch = _launch("patches", form, windows, out.size // taps, 2, batch, channels)
    launch(out.word, x.word)
    return out


def fold_patches(patches: DeviceArray, windows: Windows) -> DeviceArray:
    patches, (channels, _, batch) = contiguous(patches), patches.shape[:3]
    out = empty((batch, channels, *windows.shape), patches.dtype)
    form: _Form = (out.dtype, len(windows.shape), *_known(windows, patches))
    _launch("fold_patches", form, windows, out.size, 2, batch, channels)(out.word, patches.word)
    return out


def _pool(
    name: str, inputs: list[DeviceArray], size: Shape, windows: Windows, *dtypes: DType
) -> list[DeviceArray]:
    """Results with those spatial axes, which have the channels last if the first input does."""
    x, leading = inputs[0], inputs[0].shape[: -len(size)]
    is_last = len(leading) == 2 and has_channels_last(x.layout) and leading[1] % _WIDTH == 0
    inputs = [laid_out(each, is_last) for each in inputs]
    outs = [allocate(image(dtype, leading + size, is_last)) for dtype in dtypes]
    planes, inner = leading if is_last else (math.prod(leading), 1)
    width = _WIDTH if is_last else 1
    form: _Form = (x.dtype, len(size), width, *_known(windows, x))
    _launch(name, form, windows, outs[0].size // width, 3, planes, inner)(
        *[each.word for each in (*outs, *inputs)]
    )
    return outs


def max_pool(x: DeviceArray, windows: Windows) -> tuple[DeviceArray, DeviceArray]:
    values, places = _pool("max_pool", [x], windows.size, windows, x.dtype, _INDEX)
    return values, places


def max_pool_backward(slope: DeviceArray, places: DeviceArray, windows: Windows) -> DeviceArray:
    inputs = [slope, convert(places, _INDEX)]
    return _pool("max_pool_backward", inputs, windows.shape, windows, slope.dtype)[0]
