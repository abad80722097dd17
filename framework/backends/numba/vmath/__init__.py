"""The scalar maths of compiled kernels.

Only compiled code can call these. Each returns the type of its arguments, and agrees with the
numpy backend at the edges.
"""

from __future__ import annotations

from typing import Protocol, TypeVar, cast

import numpy as np

from framework.backends.numba.vmath import basic, division, emit, powers
from framework.backends.numba.vmath.emit import compiled

_T = TypeVar("_T", bound=float)


class _Unary(Protocol):
    def __call__(self, x: _T, /) -> _T: ...


class _Binary(Protocol):
    def __call__(self, x: _T, y: _T, /) -> _T: ...


class _Ternary(Protocol):
    def __call__(self, x: _T, y: _T, z: _T, /) -> _T: ...


class _Choice(Protocol):
    def __call__(self, condition: bool, x: _T, y: _T, /) -> _T: ...


# Kernels are annotated with Python's numbers, whatever the width that they are compiled for.
float32 = cast(type[float], np.float32)
int64 = cast(type[int], np.int64)

where: _Choice = compiled(emit.where)
maximum: _Binary = compiled(basic.maximum)
minimum: _Binary = compiled(basic.minimum)
floor: _Unary = compiled(basic.floor)
ceil: _Unary = compiled(basic.ceil)
trunc: _Unary = compiled(basic.trunc)
rint: _Unary = compiled(basic.rint)
invert: _Unary = compiled(basic.invert)
left_shift: _Binary = compiled(basic.left_shift)
right_shift: _Binary = compiled(basic.right_shift)
floor_divide: _Binary = compiled(division.floor_divide)
fmod: _Binary = compiled(division.fmod)
remainder: _Binary = compiled(division.remainder)
power: _Binary = compiled(powers.power)

copysign: _Binary = compiled(basic.copysign, floats=True)
fma: _Ternary = compiled(basic.fma, floats=True)
sqrt: _Unary = compiled(basic.sqrt, floats=True)
exp: _Unary = compiled(lambda x: emit.call("exp", x), floats=True)
exp2: _Unary = compiled(lambda x: emit.call("exp2", x), floats=True)
expm1: _Unary = compiled(lambda x: emit.call("expm1", x), floats=True)
log: _Unary = compiled(lambda x: emit.call("log", x), floats=True)
log2: _Unary = compiled(lambda x: emit.call("log2", x), floats=True)
log10: _Unary = compiled(lambda x: emit.call("log10", x), floats=True)
log1p: _Unary = compiled(lambda x: emit.call("log1p", x), floats=True)
sin: _Unary = compiled(lambda x: emit.call("sin", x), floats=True)
cos: _Unary = compiled(lambda x: emit.call("cos", x), floats=True)
tan: _Unary = compiled(lambda x: emit.call("tan", x), floats=True)
asin: _Unary = compiled(lambda x: emit.call("asin", x), floats=True)
acos: _Unary = compiled(lambda x: emit.call("acos", x), floats=True)
atan: _Unary = compiled(lambda x: emit.call("atan", x), floats=True)
sinh: _Unary = compiled(lambda x: emit.call("sinh", x), floats=True)
cosh: _Unary = compiled(lambda x: emit.call("cosh", x), floats=True)
tanh: _Unary = compiled(lambda x: emit.call("tanh", x), floats=True)
asinh: _Unary = compiled(lambda x: emit.call("asinh", x), floats=True)
acosh: _Unary = compiled(lambda x: emit.call("acosh", x), floats=True)
atanh: _Unary = compiled(lambda x: emit.call("atanh", x), floats=True)
erf: _Unary = compiled(lambda x: emit.call("erf", x), floats=True)
erfc: _Unary = compiled(lambda x: emit.call("erfc", x), floats=True)
atan2: _Binary = compiled(lambda x, y: emit.call("atan2", x, y), floats=True)
hypot: _Binary = compiled(lambda x, y: emit.call("hypot", x, y), floats=True)
