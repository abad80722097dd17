"""The torch kernels for the softmaxes ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.storage import TORCH_DTYPES, TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


class SoftmaxesKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _log_softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return torch.ops.aten._log_softmax_backward_data(slope, result, dim, result.dtype)

    @kernel
    def _softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return torch.ops.aten._softmax_backward_data(slope, result, dim, result.dtype)

    def log_softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return torch.log_softmax(x.to(TORCH_DTYPES[dtype]), dim)

    def softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return torch.softmax(x.to(TORCH_DTYPES[dtype]), dim)
