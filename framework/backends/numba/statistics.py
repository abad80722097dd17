"""The numba kernels for the statistics ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.rows import Gradients, Wanted, unreduced
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def nansum_scalar_map(x: float) -> float:
    real = type(x)
    return vmath.where(x != x, real(0), x)


@elementwise
def nansum_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def nansum_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return vmath.where(x != x, real(0), grad)


class StatisticsKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def nansum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(nansum_scalar_combine),
            init=0,
            commutes=True,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: Array, x: Array, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]
