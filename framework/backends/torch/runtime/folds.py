"""Reductions and scans from any associative function of two tensors.

Where PyTorch has a kernel for the function, that runs. Any other is applied to neighbours in rounds,
which keeps the order of the elements.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import torch

from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.dtypes import Scalar
from framework.trait.shapes import as_axes, reduced_count, reduced_shape

Combine: TypeAlias = Callable[[TorchTensor, TorchTensor], TorchTensor]


class _Native(NamedTuple):
    reduce: Callable[[TorchTensor, tuple[int, ...]], TorchTensor]
    scan: Callable[[TorchTensor, int], TorchTensor]
    neutral: Scalar  # an `init` that changes nothing


def _rows(x: TorchTensor, axes: tuple[int, ...]) -> TorchTensor:
    """The axes as one, in front."""
    return x.movedim(axes, tuple(range(len(axes)))).flatten(0, len(axes) - 1)


_LARGEST = _Native(torch.amax, lambda x, dim: x.cummax(dim).values, -math.inf)
_SMALLEST = _Native(torch.amin, lambda x, dim: x.cummin(dim).values, math.inf)
_NATIVE: dict[Combine, _Native] = {
    torch.add: _Native(
        lambda x, axes: x.sum(axes, dtype=x.dtype), lambda x, dim: x.cumsum(dim, dtype=x.dtype), 0
    ),
    torch.mul: _Native(
        lambda x, axes: _rows(x, axes).prod(0, dtype=x.dtype),
        lambda x, dim: x.cumprod(dim, dtype=x.dtype),
        1,
    ),
    torch.logaddexp: _Native(torch.logsumexp, torch.logcumsumexp, -math.inf),
    torch.maximum: _LARGEST,
    torch.minimum: _SMALLEST,
}
_NATIVE_FOR_BOOL = _NATIVE | {
    torch.bitwise_or: _LARGEST._replace(neutral=False),
    torch.bitwise_and: _SMALLEST._replace(neutral=True),
}


def _native(values: TorchTensor, combine: Combine) -> _Native | None:
    return (_NATIVE_FOR_BOOL if values.dtype is torch.bool else _NATIVE).get(combine)


def fold(
    values: TorchTensor,
    combine: Combine,
    dim: int | Sequence[int],
    keepdim: bool,
    init: Scalar | None = None,
) -> TorchTensor:
    """Combine the elements along the axes `dim`, starting from `init` if there is one."""
    whole = tuple(values.shape)
    shape, axes = reduced_shape(whole, dim, keepdim), as_axes(dim, len(whole))
    if init is not None and reduced_count(whole, dim) == 0:
        return type_of(values)(init).expand(shape)
    native = _native(values, combine)
    if axes:
        values = native.reduce(values, axes) if native else _fold_rows(_rows(values, axes), combine)
    if init is not None and not (native and init == native.neutral):
        values = combine(type_of(values)(init).expand_as(values), values)
    return values.reshape(shape)


def _fold_rows(rows: TorchTensor, combine: Combine) -> TorchTensor:
    while (count := len(rows)) > 1:
        pairs = combine(rows[: count - 1 : 2], rows[1::2])
        rows = torch.cat([pairs, rows[-1:]]) if count % 2 else pairs
    return rows[0]


def scan(values: TorchTensor, combine: Combine, dim: int) -> TorchTensor:
    """Each element combined with all those before it along `dim`."""
    if values.numel() < 2:
        return values
    if native := _native(values, combine):
        return native.scan(values, dim)
    # Running totals are kept in float64, as PyTorch's own scans keep them on the CPU.
    wide = torch.float64 if values.is_floating_point() else values.dtype
    rows = values.movedim(dim, 0).to(wide, memory_format=torch.contiguous_format, copy=True)
    _scan_in_place(rows, combine)
    return rows.movedim(0, dim).to(values.dtype)


def _scan_in_place(rows: TorchTensor, combine: Combine) -> None:
    if len(rows) > 1:
        odd, later_even = rows[1::2], rows[2::2]
        # `combine` may give back an operand, which would overlap the place that it goes to.
        odd.copy_(combine(rows[:-1:2], odd).clone())
        _scan_in_place(odd, combine)
        later_even.copy_(combine(odd[: len(later_even)], later_even).clone())
