"""The torch kernels for the recurrent ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class RecurrentKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _lstm_output(self, cell: TorchTensor, gate: TorchTensor) -> TorchTensor:
        real = type_of(cell)
        return real(1) / (real(1) + torch.exp(-gate)) * torch.tanh(cell)

    @elementwise
    def _lstm_state(
        self, cell: TorchTensor, forget: TorchTensor, admit: TorchTensor, candidate: TorchTensor
    ) -> TorchTensor:
        real = type_of(cell)
        product = real(1) / (real(1) + torch.exp(-admit)) * torch.tanh(candidate)
        return real(1) / (real(1) + torch.exp(-forget)) * cell + product
