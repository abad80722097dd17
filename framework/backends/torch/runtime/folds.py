"""Reductions and scans from any associative function of two tensors.

Where PyTorch has a kernel for the function, that runs. Any other is applied to neighbours in rounds,
which keeps the order of the elements.
"""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias, cast

import torch

from framework.backends.blocks import BLOCK_SIZE, corner, fold_blocks, scan_blocks
from framework.backends.torch.runtime.dtypes import NARROW, torch_dtype
from framework.backends.torch.runtime.kernel import Method, kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.dtypes import Scalar
from framework.trait.shapes import as_axes, reduced_count, reduced_shape
from framework.trait.widening import Widened, attempt

Combine: TypeAlias = Callable[[TorchTensor, TorchTensor], TorchTensor]
Map: TypeAlias = Callable[[TorchTensor], TorchTensor]

_GPU_BLOCK_SIZE = 1 << 24  # a smaller one takes less time than its launches


class _Widened(Widened):
    """With the facts that a kernel reads from a tensor. The mark is that of `stored_dtype`."""

    def __init__(
        self, source: TorchTensor, dtype: torch.dtype, stored: torch.dtype | None = None
    ) -> None:
        super().__init__(source, dtype, tuple(source.shape))
        self.device = source.device
        self.stored = stored or dtype


def fold_kernel(method: Method) -> Method:
    """As `kernel`, for a reduction or a scan of one input: a large narrow one is widened in blocks."""
    compute = kernel(method)

    @functools.wraps(method)
    def run(self: Any, x: Any, *attributes: Any, **named: Any) -> Any:
        if type(x) is Widened:
            x = _Widened(x.source, torch_dtype(x.dtype))
        elif x.dtype in NARROW and x.numel() > _block_size(x):
            wide = _Widened(x, torch.float32, x.dtype)
            if (
                result := attempt(functools.partial(compute, self, **named), wide, *attributes)
            ) is not None:
                return result.to(x.dtype) if result.is_floating_point() else result
        return compute(self, x, *attributes, **named)

    return cast(Method, run)


def _is_traced() -> bool:
    """Whether PyTorch is noting the ops for a graph, as `testing/plain_pytorch.py` has it do."""
    return bool(torch._C._len_torch_dispatch_stack())


def _block_size(x: TorchTensor) -> int:
    if _is_traced():  # a compiler needs no blocks
        return sys.maxsize
    return _GPU_BLOCK_SIZE if x.is_cuda else 2 * BLOCK_SIZE


def _loading(x: TorchTensor | Widened, map: Map | None) -> tuple[TorchTensor, Map]:
    """The tensor to go through, and what makes a block of it the values to combine."""
    source = x.source if isinstance(x, Widened) else x

    def load(block: TorchTensor) -> TorchTensor:
        block = block if source is x else block.to(x.dtype)
        if hasattr(x, "was_half"):
            block.was_half = True
        return block if map is None else map(block)

    return source, load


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
    x: TorchTensor | Widened,
    combine: Combine,
    dim: int | Sequence[int],
    keepdim: bool,
    init: Scalar | None = None,
    map: Map | None = None,
) -> TorchTensor:
    """Apply `map`, and combine the results along the axes `dim`, from `init` if there is one."""
    whole = tuple(x.shape)
    shape, axes = reduced_shape(whole, dim, keepdim), as_axes(dim, len(whole))
    if isinstance(x, Widened) or map is not None:
        source, load = _loading(x, map)
        if source.numel() <= _block_size(source):
            return fold(load(source), combine, dim, keepdim, init)
        values = fold_blocks(
            source,
            axes,
            lambda block: fold(load(block), combine, dim, keepdim=True),
            combine,
            torch.cat,
            _block_size(source),
        )
        return fold(values, combine, dim, keepdim, init)
    if init is not None and reduced_count(whole, dim) == 0:
        return type_of(x)(init).expand(shape)
    native = _native(x, combine)
    if axes:
        x = native.reduce(x, axes) if native else _fold_rows(_rows(x, axes), combine)
    if init is not None and not (native and init == native.neutral):
        x = combine(type_of(x)(init).expand_as(x), x)
    return x.reshape(shape)


def _fold_rows(rows: TorchTensor, combine: Combine) -> TorchTensor:
    while (count := len(rows)) > 1:
        pairs = combine(rows[: count - 1 : 2], rows[1::2])
        rows = torch.cat([pairs, rows[-1:]]) if count % 2 else pairs
    return rows[0]


def scan(
    x: TorchTensor | Widened, combine: Combine, dim: int, map: Map | None = None
) -> TorchTensor:
    """Apply `map`, and combine each result with all those before it along `dim`."""
    source, load = _loading(x, map)
    if (source is x and map is None) or source.numel() <= _block_size(source):
        return _scan(load(source), combine, dim)

    def scan_block(block: TorchTensor) -> TorchTensor:
        values = load(block)
        return _scan(values.double() if values.is_floating_point() else values, combine, dim)

    out = load(corner(source)).new_empty(source.shape)
    scan_blocks(source, out, dim, scan_block, combine, _block_size(source))
    return out


def _scan(values: TorchTensor, combine: Combine, dim: int) -> TorchTensor:
    if values.numel() < 2:
        return values
    if native := _native(values, combine):
        return native.scan(values, dim)
    if _is_traced():
        return _scan_by_doubling(values, combine, dim)
    # Running totals are kept in float64, as PyTorch's own scans keep them on the CPU.
    wide = torch.float64 if values.is_floating_point() else values.dtype
    rows = values.movedim(dim, 0).to(wide, memory_format=torch.contiguous_format, copy=True)
    _scan_in_place(rows, combine)
    return rows.movedim(0, dim).to(values.dtype)


def _scan_by_doubling(values: TorchTensor, combine: Combine, dim: int) -> TorchTensor:
    """More work than `_scan_in_place`, whose strided writes take PyTorch minutes to compile."""
    count, reach = values.shape[dim], 1
    while reach < count:
        earlier, later = (values.narrow(dim, start, count - reach) for start in (0, reach))
        values = torch.cat([values.narrow(dim, 0, reach), combine(earlier, later)], dim)
        reach *= 2
    return values


def _scan_in_place(rows: TorchTensor, combine: Combine) -> None:
    if len(rows) > 1:
        odd, later_even = rows[1::2], rows[2::2]
        # `combine` may give back an operand, which would overlap the place that it goes to.
        odd.copy_(combine(rows[:-1:2], odd).clone())
        _scan_in_place(odd, combine)
        later_even.copy_(combine(odd[: len(later_even)], later_even).clone())
