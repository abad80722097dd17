"""The torch kernels for the batch statistics ops."""

from __future__ import annotations

from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class BatchStatisticsKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _rescale(
        self, x: TorchTensor, centre: TorchTensor, scale: TorchTensor, shift: TorchTensor
    ) -> TorchTensor:
        return (x - centre) * scale + shift
