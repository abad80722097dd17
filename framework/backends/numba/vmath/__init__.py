import numpy as np, math
from numba import types
from numba.extending import overload
from framework.backends.numba.runtime.jit import inline, INLINE

float32, int64 = np.float32, np.int64
for _n, _f in dict(
    sqrt="sqrt",
    exp="exp",
    exp2="exp2",
    expm1="expm1",
    log="log",
    log2="log2",
    log10="log10",
    log1p="log1p",
    sin="sin",
    cos="cos",
    tan="tan",
    asin="arcsin",
    acos="arccos",
    atan="arctan",
    sinh="sinh",
    cosh="cosh",
    tanh="tanh",
    asinh="arcsinh",
    acosh="arccosh",
    atanh="arctanh",
    floor="floor",
    ceil="ceil",
    trunc="trunc",
    rint="rint",
    invert="invert",
    maximum="maximum",
    minimum="minimum",
    floor_divide="floor_divide",
    remainder="remainder",
    fmod="fmod",
    copysign="copysign",
    hypot="hypot",
    atan2="arctan2",
    power="power",
    left_shift="left_shift",
    right_shift="right_shift",
).items():
    globals()[_n] = getattr(np, _f)
erf, erfc = math.erf, math.erfc


@inline
def where(c, x, y):
    return x if c else y
