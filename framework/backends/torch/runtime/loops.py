"""Loop kernels over PyTorch's tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from framework.backends.array_loops import ArrayKernel, Lanes, Values
from framework.backends.loops import LoopWork
from framework.backends.torch.runtime.dtypes import our_dtype, to_array, torch_dtype
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.dtypes import DType, Shape


class _Lanes(Lanes):
    xp = torch

    def __init__(self, work: Loops, most: int) -> None:
        super().__init__(work, most)
        self._device = work.device
        self._types = {
            kind: type_of(work._new(0, dtype, False)) for kind, dtype in work.types.items()
        }
        self.real, self.integer, self.truth = self._types.values()

    def typed(self, value: Values, kind: str) -> Values:
        return self._types[kind](value)

    def count(self, start: int, stop: int) -> Values:
        return torch.arange(start, stop, device=self._device)

    def take(self, data: Values, index: Values) -> Values:
        return data.take(index if self.mask is None else index.clamp(0, len(data) - 1))

    def reduce(self, how: str, value: Values, axes: Shape) -> Values:
        return {"add": torch.sum, "max": torch.amax, "min": torch.amin}[how](value, axes, True)

    def combine_at(self, how: str, data: Values, index: Values, value: Values) -> None:
        if how != "add":
            data.scatter_reduce_(0, index, value, f"a{how}")
        elif data.is_cpu:  # each of the two is repeatable on just one kind of device
            data.index_add_(0, index, value)
        else:
            data.index_put_((index,), value, accumulate=True)


class Loops(LoopWork[TorchTensor]):
    def __init__(
        self, op: str, inputs: Sequence[TorchTensor | None], **attributes: int | None
    ) -> None:
        super().__init__(op, inputs, **attributes)
        self.device = next(x.device for x in inputs if x is not None)

    def lanes(self, most: int) -> Lanes:
        return _Lanes(self, most)

    def _dtype_of(self, x: TorchTensor) -> DType:
        return our_dtype(x.dtype)

    def _flat(self, x: TorchTensor, dtype: DType) -> TorchTensor:
        return x.to(torch_dtype(dtype)).reshape(-1)

    def _new(self, count: int, dtype: DType, zeroed: bool) -> TorchTensor:
        return torch.zeros(count, dtype=torch_dtype(dtype), device=self.device)

    def _shaped(self, data: TorchTensor, shape: Shape, dtype: DType) -> TorchTensor:
        return data.reshape(shape).to(torch_dtype(dtype))

    def _on_host(self, x: TorchTensor) -> Any:
        return to_array(x)


loop_kernel = ArrayKernel.declare
