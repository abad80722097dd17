"""The torch kernels for the shape ops."""

from __future__ import annotations

from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class ShapeKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _expand(self, x: TorchTensor, size: tuple[int, ...]) -> TorchTensor:
        return x.expand(size)

    @allocating
    def _flip(self, x: TorchTensor, dims: tuple[int, ...]) -> TorchTensor:
        return x.flip(dims) if dims else x

    def _permute(self, x: TorchTensor, dims: tuple[int, ...]) -> TorchTensor:
        return x.permute(dims)

    @allocating
    def _reshape(self, x: TorchTensor, shape: tuple[int, ...]) -> TorchTensor:
        return x.reshape(shape)
