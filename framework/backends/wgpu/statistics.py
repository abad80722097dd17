"""The wgpu kernels for the statistics ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Wanted, unreduced
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend


@elementwise("Real", x="Real")
def nansum_scalar_map() -> str:
    return """
    return select(x, Real(0.0), ne<Real>(x, x));"""


@elementwise("Real", grad="Real", x="Real")
def nansum_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), ne<Real>(x, x));"""


class StatisticsKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def nansum(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(addition),
            init=0,
            commutes=True,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]
