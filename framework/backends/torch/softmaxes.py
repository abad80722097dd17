"""The torch kernels for the softmaxes ops."""

from __future__ import annotations

from collections.abc import Callable

import torch

from framework.backends.torch.runtime.dtypes import NARROW, torch_dtype
from framework.backends.torch.runtime.kernel import allocating, is_ordinary, kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


def _in_dtype(
    function: Callable[..., TorchTensor], x: TorchTensor, dim: int, dtype: DType
) -> TorchTensor:
    """In a narrow dtype, PyTorch's sum of a long row may overflow."""
    x = x.to(torch_dtype(dtype))
    return function(x.float(), dim).to(x.dtype) if x.dtype in NARROW else function(x, dim)


def _if_ordinary(gradient: TorchTensor) -> TorchTensor | None:
    """PyTorch makes NaN of a zero times an infinity, where the op's body gives 0."""
    return gradient if is_ordinary(gradient) else None


class SoftmaxesKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _log_softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return _if_ordinary(
            torch.ops.aten._log_softmax_backward_data(slope, result, dim, result.dtype)
        )

    @kernel
    def _softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return _if_ordinary(torch.ops.aten._softmax_backward_data(slope, result, dim, result.dtype))

    @allocating
    def log_softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return _in_dtype(torch.log_softmax, x, dim, dtype)

    @allocating
    def softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return _in_dtype(torch.softmax, x, dim, dtype)
