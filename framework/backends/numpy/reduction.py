"""The numpy kernels for the reduction ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime.folds import fold, fold_kernel
from framework.backends.numpy.runtime.kernel import Values, elementwise, stored_dtype
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Bool
from framework.trait.shapes import reduced_count


class ReductionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @fold_kernel
    def _count_true(self, mask: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        def map_block(mask: Array) -> Values:
            return np.where(mask, np.asarray(1, np.int64), 0)

        return fold(mask, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0, map=map_block)

    @elementwise
    def _extreme_backward(self, slope: Array, chosen: Array, ties: Array) -> Values:
        return np.where(
            chosen,
            slope / ties,
            np.where((ties == 0) & (slope != 0), np.asarray(math.nan, slope.dtype), 0),
        )

    @fold_kernel
    def _mean(self, x: Array, dim: tuple[int, ...], keepdim: bool, shrink: float) -> Values:
        count = reduced_count(x.shape, dim)
        acc = fold(x, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0, map=lambda x: x * shrink)
        return acc / (count * shrink)

    @fold_kernel
    def _square_sum(
        self, x: Array, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> Values:
        def map_block(x: Array) -> Values:
            product = x * shrink
            return product * product

        acc = fold(x, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0, map=map_block)
        return acc / (divisor * shrink * shrink)

    @fold_kernel
    def _unit_scale(self, x: Array, dim: tuple[int, ...], keepdim: bool, least: float) -> Values:
        acc = fold(x, np.maximum, dim, keepdim, init=0, map=np.abs)
        return np.exp2(
            -np.minimum(
                np.maximum(
                    np.floor(np.log2(np.maximum(acc, least))),
                    -(1000 if stored_dtype(x) == "float64" else 120),
                ),
                1000 if stored_dtype(x) == "float64" else 120,
            )
        )

    @fold_kernel
    def all(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return fold(x, lambda lhs, rhs: lhs & rhs, dim, keepdim, init=True)
        return fold(
            x,
            lambda lhs, rhs: lhs & rhs,
            dim,
            keepdim,
            init=True,
            map=lambda x: np.asarray(x, np.bool),
        )

    @fold_kernel
    def amax(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(x, np.maximum, dim, keepdim)

    @fold_kernel
    def amin(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(x, np.minimum, dim, keepdim)

    @fold_kernel
    def any(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return fold(x, lambda lhs, rhs: lhs | rhs, dim, keepdim, init=False)
        return fold(
            x,
            lambda lhs, rhs: lhs | rhs,
            dim,
            keepdim,
            init=False,
            map=lambda x: np.asarray(x, np.bool),
        )

    def argmax(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return np.asarray(np.argmax(x, dim if x.ndim else None, keepdims=keepdim), np.int64)

    def argmin(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return np.asarray(np.argmin(x, dim if x.ndim else None, keepdims=keepdim), np.int64)

    @fold_kernel
    def logsumexp(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        def combine(lhs: Array, rhs: Array) -> Values:
            exp_term = np.exp(-np.where(lhs == rhs, 0, np.abs(lhs - rhs)))
            return np.maximum(lhs, rhs) + np.log1p(exp_term)

        return fold(x, combine, dim, keepdim, init=-math.inf)

    @fold_kernel
    def prod(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(x, lambda lhs, rhs: lhs * rhs, dim, keepdim, init=1)

    @fold_kernel
    def sum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(x, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0)
