"""The scalar primitives that PyTorch defines otherwise than we do, or runs slowly."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.storage import TorchTensor


def _safe_divisor(y: TorchTensor) -> TorchTensor:
    """1 in place of 0, where PyTorch raises, and of -1, where the lowest Int traps the processor."""
    return torch.where((y == 0) | (y == -1) if y.is_signed() else y == 0, 1, y)


def floor_divide(x: TorchTensor, y: TorchTensor) -> TorchTensor:
    if x.is_floating_point():
        return torch.floor_divide(x, y)
    divisor = _safe_divisor(y)
    # For 0 and -1, which were replaced, the product is the quotient.
    return torch.where(divisor == y, torch.floor_divide(x, divisor), x * y)


def fmod(x: TorchTensor, y: TorchTensor) -> TorchTensor:
    return torch.fmod(x, y if x.is_floating_point() else _safe_divisor(y))


def remainder(x: TorchTensor, y: TorchTensor) -> TorchTensor:
    return torch.remainder(x, y if x.is_floating_point() else _safe_divisor(y))


def power(x: TorchTensor, exponent: TorchTensor) -> TorchTensor:
    """PyTorch multiplies for a small exponent only if that is a Python number."""
    if exponent.ndim == 0 and exponent.is_cpu and (number := exponent.item()) in (1, 2, 3):
        return torch.pow(x, number)
    return torch.pow(x, exponent)
