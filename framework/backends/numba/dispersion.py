"""The numba kernels for the dispersion ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _power_norm_scalar_map(x: float, ord: float) -> float:
    return vmath.power(abs(x), ord)


@elementwise
def _power_norm_scalar_map_ord_1(x: float) -> float:
    return abs(x)


@elementwise
def _power_norm_scalar_map_ord_2(x: float) -> float:
    return x * x


@elementwise
def _power_norm_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def _power_norm_scalar_finish(acc: float, inverse_ord: float) -> float:
    return vmath.power(acc, inverse_ord)


@elementwise
def _power_norm_scalar_finish_ord_2(acc: float) -> float:
    return vmath.sqrt(acc)


class DispersionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _power_norm(self, x: Array, ord: float, dim: tuple[int, ...], keepdim: bool) -> Array:
        if ord == 2:
            return fold(
                [x],
                dim,
                keepdim,
                map=Step(_power_norm_scalar_map_ord_2),
                combine=Step(_power_norm_scalar_combine),
                finish=Step(_power_norm_scalar_finish_ord_2),
                init=0,
                commutes=True,
            )
        if ord == 1:
            return fold(
                [x],
                dim,
                keepdim,
                map=Step(_power_norm_scalar_map_ord_1),
                combine=Step(_power_norm_scalar_combine),
                init=0,
                commutes=True,
            )
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_power_norm_scalar_map, ord),
            combine=Step(_power_norm_scalar_combine),
            finish=Step(_power_norm_scalar_finish, 1 / ord),
            init=0,
            commutes=True,
        )
