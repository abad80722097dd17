"""How an op runs on a whole batch, from its record. All tensors here are one level below `vmap`."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

from framework.api import functional as F
from framework.api.composites import function_of
from framework.api.nesting import tensors_in
from framework.api.operands import run_kernel
from framework.api.tensor import Tensor
from framework.trait.packages import shown_name

_FOLDS = ("reduction", "scan")
_MOST_REPEATED = 1 << 18  # elements; a copy of more takes longer than a call


def batched(op: str, declared: Any, size: int, values: list[Any], flags: list[Any]) -> Any:
    """The op's results, each with the batch in front; or None, for its body or its rule to give them.

    `flags` say of each tensor whether it has the batch in front, and are None for an attribute.
    """
    record, call = declared.record, functools.partial(plainly, op, declared)
    if op in ("_convolve", "_convolve_transposed") and not any(flags[1:]):
        x = values[0]  # with one weight for all, the items' images are one batch
        return call(x.flatten(0, 1), *values[1:]).unflatten(0, x.shape[:2])
    if record.batching == "none" and record.family == "composite":
        return None
    if record.batching == "none":
        return looped(shown_name(op), call, size, values, flags)
    shared, spreads = record.shared, record.batching == "leading"
    if any(flags[at] or _rank(values[at], flags[at]) > rank for at, rank in shared.items()):
        # The API function would refuse these shapes, and a rule calls that.
        call, shared = functools.partial(run_kernel, op), {}
        if record.family == "loops" and not is_worth_repeating(values, flags):
            return looped(shown_name(op), call, size, values, flags)
        if any(x.requires_grad for x in tensors_in(values)):
            return None
        spreads = record.family != "elementwise"
    if op in _BY_NAME:
        return _BY_NAME[op](*values)
    rank = max(_rank(x, flag) for x, flag in zip(values, flags, strict=True))
    if op == "_matmul":  # its batch axes broadcast, so that a shared matrix is not repeated
        return call(*_of_rank(rank, values, flags))
    axes = [place for place in record.axes if values[place] is not None]
    for place in axes:
        axis = values[place]
        values[place] = axis + 1 if isinstance(axis, int) else tuple([x + 1 for x in axis])
    if spreads or record.family in _FOLDS:  # a fold's inputs have one shape
        pairs = enumerate(zip(values, flags, strict=True))
        values = [x if at in shared else spread(x, flag, size) for at, (x, flag) in pairs]
        if rank or not axes or list in map(type, flags):
            return call(*values)
        flags = [None if flag is None else at not in shared for at, flag in enumerate(flags)]
    if rank == 0 and axes:  # to name no axis would be to name all, with the batch's
        for place in axes:
            values[place] = 1 if isinstance(values[place], int) else (1,)
        found = call(*_of_rank(1, values, flags))
        if isinstance(found, Tensor):
            return F._reshape(found, (size,))
        return tuple([F._reshape(x, (size,)) for x in found])
    return call(*_of_rank(rank, values, flags))


def plainly(op: str, declared: Any, *values: Any) -> Any:
    """The op's results, for the arguments of the trait's method `declared`."""
    if declared.record.family in ("elementwise", *_FOLDS):
        return run_kernel(op, *values)
    return function_of(op)(**dict(zip(_parameters(declared), values, strict=True)))


@functools.cache
def _parameters(method: Any) -> list[str]:
    return [*inspect.signature(method).parameters][1:]


def _rank(x: Any, flag: Any) -> int:
    return x.ndim - flag if isinstance(flag, bool) else 0


def _of_rank(rank: int, values: list[Any], flags: list[Any]) -> list[Any]:
    """With axes of size 1 behind the batch's, so that the items broadcast as they would alone."""
    return [
        F._reshape(x, (x.shape[0], *(1,) * (rank + 1 - x.ndim), *x.shape[1:]))
        if flag and x.ndim <= rank
        else x
        for x, flag in zip(values, flags, strict=True)
    ]


def spread(x: Any, flag: Any, size: int) -> Any:
    """With the batch in front, if it is a tensor that lacks it."""
    if type(flag) is list:
        return [spread(*pair, size) for pair in zip(x, flag, strict=True)]
    return F._expand(x, (size, *x.shape)) if flag is False else x


def is_worth_repeating(values: Sequence[Any], flags: Sequence[Any]) -> bool:
    """A kernel of loops takes whole arrays, and so a copy for each item of those that they share."""
    pairs = zip(values, flags, strict=True)
    return sum(math.prod(x.shape) for x, flag in pairs if flag is False) <= _MOST_REPEATED


def looped(
    name: str, function: Callable[..., Any], size: int, values: Sequence[Any], flags: Sequence[Any]
) -> Any:
    """From a call for each item. With none, one call on zeros gives the shapes."""
    columns = [_items(x, flag, size) for x, flag in zip(values, flags, strict=True)]
    results = [function(*[column[item] for column in columns]) for item in range(max(size, 1))]

    def stacked(parts: Sequence[Any]) -> Any:
        if parts[0] is None:
            return None
        if not isinstance(parts[0], Tensor):
            columns = [*map(stacked, zip(*parts, strict=True))]
            return getattr(parts[0], "_make", type(parts[0]))(columns)
        if len(shapes := {x.shape for x in parts}) > 1:
            raise ValueError(f"vmap: {name} gives the items different shapes: {sorted(shapes)[:2]}")
        return F.stack(parts)[:size]

    return stacked(results)


def _items(x: Any, flag: Any, size: int) -> Sequence[Any]:
    if type(flag) is list:
        columns = [_items(*pair, size) for pair in zip(x, flag, strict=True)]
        return [*map(list, zip(*columns, strict=True))]
    if not flag:
        return [x] * max(size, 1)
    return F.unbind(x) if size else [F.zeros(x.shape[1:], dtype=x.dtype, backend=x.backend)]


def _expand(x: Tensor[Any], size: tuple[int, ...]) -> Tensor[Any]:
    return F._expand(_of_rank(len(size), [x], [True])[0], (x.shape[0], *size))


def _patches(x: Tensor[Any], *windows: Any) -> Tensor[Any]:
    return F._patches(x.flatten(0, 1), *windows).unflatten(2, x.shape[:2]).movedim(2, 0)


def _fold_patches(patches: Tensor[Any], *windows: Any) -> Tensor[Any]:
    images = F._fold_patches(patches.movedim(0, 2).flatten(2, 3), *windows)
    return images.unflatten(0, (patches.shape[0], patches.shape[3]))


# The ops of one tensor whose attributes are whole shapes, or which have a batch axis of their own.
_BY_NAME: dict[str, Callable[..., Any]] = {
    "_expand": _expand,
    "_flip": lambda x, dims: F._flip(x, tuple([axis + 1 for axis in dims])),
    "_fold_patches": _fold_patches,
    "_patches": _patches,
    "_permute": lambda x, dims: F._permute(x, (0, *[axis + 1 for axis in dims])),
    "_reshape": lambda x, shape: F._reshape(x, (x.shape[0], *shape)),
}
