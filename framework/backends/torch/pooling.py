"""The torch kernels for the pooling ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.backends.torch.runtime.windows import is_native
from framework.trait.backend import Backend


class PoolingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _max_pool(
        self,
        x: TorchTensor,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[TorchTensor, TorchTensor] | None:
        rank = len(size)
        leading, shape = x.shape[:-rank], x.shape[-rank:]
        if not (
            x.is_floating_point()
            and x.numel()
            and is_native(shape, size, kernel_size, stride, padding, dilation)
            and all(2 * before <= width for before, width in zip(padding, kernel_size, strict=True))
        ):
            return None
        pool = getattr(torch.nn.functional, f"max_pool{rank}d_with_indices")
        values, places = pool(x.reshape(1, -1, *shape), kernel_size, stride, padding, dilation)
        return values.reshape(*leading, *size), places.reshape(*leading, *size)
