"""The Fourier transform of real rows, and its inverse."""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import convert, copy, copy_into, filled
from framework.backends.cuda.runtime.device import Transform
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.strided.layout import planned
from framework.trait.dtypes import working_dtype

_nan_unless_finite = Step(Elementwise("nan_unless_finite", "return x - x;", "Real", x="Real"))
_spoiled = Elementwise("spoiled", "return flaw == 0 ? x : flaw;", "Real", x="Real", flaw="Real")


@planned
def _routine(transform: Transform) -> Callable[[int, int], None]:
    routine: Callable[[int, int], None] = device.current.routine(transform)
    return routine


def _transform(source: DeviceArray, target: DeviceArray, is_inverse: bool) -> None:
    """Both are new arrays, as cuFFT may write over its input."""
    *batch, length = (target if is_inverse else source).shape
    if target.size:
        _routine(Transform(source.dtype, math.prod(batch), length, is_inverse))(
            source.word, target.word
        )


def _parts(spectrum: DeviceArray) -> list[DeviceArray]:
    pair = views.split(spectrum, (1, 1), spectrum.ndim - 1)
    return [views.reshape(part, spectrum.shape[:-1]) for part in pair]


def rfft(x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
    wide = working_dtype(x.dtype)
    spectrum = empty((*x.shape[:-1], x.shape[-1] // 2 + 1, 2), wide)
    _transform(copy(x, wide), spectrum, False)
    real, imaginary = (convert(part, x.dtype) for part in _parts(spectrum))
    return real, imaginary


def irfft(real: DeviceArray, imaginary: DeviceArray, n: int) -> DeviceArray:
    wide, last = working_dtype(real.dtype), real.ndim - 1
    spectrum, signal = filled((*real.shape, 2), 0, wide), empty((*real.shape[:-1], n), wide)
    cosines, sines = _parts(spectrum)
    copy_into(cosines, real)
    # The first sine, and the last for an even `n`, are of no real signal. cuFFT needs them to be 0.
    copy_into(*(views.take(x, last, 1, (n - 1) // 2) for x in (sines, imaginary)))
    _transform(spectrum, signal, True)
    flaws = fold([signal], last, True, ADD, _nan_unless_finite, init=0)
    return _spoiled(signal, flaws, dtype=real.dtype)
