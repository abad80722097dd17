"""The Fourier transform of real rows, and its inverse.

Both go by complex rows. cuFFT's real transforms may take two rows as one, which lets a NaN, or the
rounding error of a large row, into its neighbour.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import copy_into, filled
from framework.backends.cuda.runtime.device import Transform
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.strided.layout import planned
from framework.trait.dtypes import DType, Shape, working_dtype

_nan_unless_finite = Step(Elementwise("nan_unless_finite", "return x - x;", "Real", x="Real"))
_twice = Elementwise("twice", "return x + x;", "Real", x="Real")
_spoiled = Elementwise("spoiled", "return flaw == 0 ? x : flaw;", "Real", x="Real", flaw="Real")


@planned
def _routine(transform: Transform) -> Callable[[int], None]:
    routine: Callable[[int], None] = device.current.routine(transform)
    return routine


def _zeros(shape: Shape, dtype: DType) -> list[DeviceArray]:
    """Views of the real and the imaginary parts of a new array."""
    pair = views.split(filled((*shape, 2), 0, working_dtype(dtype)), (1, 1), len(shape))
    return [views.reshape(part, shape) for part in pair]


def _transform(real: DeviceArray, is_inverse: bool) -> None:
    *batch, length = real.shape
    if real.size:
        _routine(Transform(real.dtype, math.prod(batch), length, is_inverse))(real.word)


def _flaws(x: DeviceArray) -> DeviceArray:
    return fold([x], x.ndim - 1, True, ADD, _nan_unless_finite, init=0)


def rfft(x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
    parts = _zeros(x.shape, x.dtype)
    flaws = _flaws(copy_into(parts[0], x))
    _transform(parts[0], False)
    halves = (views.take(part, x.ndim - 1, 0, x.shape[-1] // 2 + 1) for part in parts)
    real, imaginary = (_spoiled(half, flaws, dtype=x.dtype) for half in halves)
    return real, imaginary


def irfft(real: DeviceArray, imaginary: DeviceArray, n: int) -> DeviceArray:
    cosines, sines = _zeros((*real.shape[:-1], n), real.dtype)
    last, pairs = real.ndim - 1, (n - 1) // 2
    copy_into(views.take(cosines, last, 0, real.shape[-1]), real)
    # Each of these stands for its mirror image too. The other sines are of no real signal.
    for target, source in ((cosines, real), (sines, imaginary)):
        copy_into(
            views.take(target, last, 1, pairs),
            _twice(views.take(source, last, 1, pairs), dtype=target.dtype),
        )
    _transform(cosines, True)
    return _spoiled(cosines, _flaws(cosines), dtype=real.dtype)
