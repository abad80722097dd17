"""`fw.vmap`: from a function of one item to a function of a batch."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from framework.api import batches, check
from framework.api import functional as F
from framework.api.nesting import entries_for, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.batching import Batch
from framework.autodiff.transforms import check_function
from framework.autodiff.unbatched import by_items, newest

Randomness = Literal["error", "same", "different"]


def vmap(
    function: Callable[..., Any],
    in_dims: Any = 0,
    out_dims: Any = 0,
    randomness: Randomness = "error",
) -> Callable[..., Any]:
    """The function for each item along an axis, with the results stacked. Each op runs once, on all.

    Args:
        in_dims: The axis to map over, or None for an argument that all items share. A tuple has an
            entry for each argument, and may be nested as they are. Keyword arguments are shared.
        out_dims: Where that axis goes in the results, in the same form.
        randomness: Whether a random op raises, or gives the items the same numbers or different ones.

    >>> import framework as fw
    >>> fw.vmap(fw.dot, (0, None))(fw.eye(2), fw.tensor([3.0, 4.0])).tolist()
    [3.0, 4.0]
    """
    check_function("vmap", function)
    check.choice("vmap", "randomness", randomness, "error", "same", "different")

    @functools.wraps(function, updated=())
    def mapped(*args: Any, **kwargs: Any) -> Any:
        tensors, axes = [*tensors_in(args)], entries_for("vmap: in_dims", in_dims, args)
        fronted = [_fronted(*pair) for pair in zip(tensors, axes, strict=True)]
        sizes = {x.shape[0] for x in fronted if x is not None}
        if len(sizes) != 1:
            found = f"axes of sizes {sorted(sizes)}" if sizes else "no tensor to map over"
            raise ValueError(f"vmap: needs one size of batch, and got {found}")
        batch = Batch(sizes.pop())
        given = [
            x if y is None else batch.entered(y) for x, y in zip(tensors, fronted, strict=True)
        ]
        try:
            with _innermost(_Mapping(batch, randomness, batches.innermost.get())):
                result = function(*with_tensors(args, given), **kwargs)
        finally:
            batch.close()
        if not (results := [*tensors_in(result)]):
            raise TypeError(f"vmap: the function gave {check.type_name(result)}, and no tensor")
        places = entries_for("vmap: out_dims", out_dims, result)
        return with_tensors(result, map(functools.partial(_stacked, batch), results, places))

    return mapped


def _fronted(x: Tensor[Any], axis: Any) -> Tensor[Any] | None:
    if axis is None:
        return None
    if not x.ndim:
        raise ValueError("vmap: a 0-d tensor has no axis to map over; give it None in in_dims")
    axis = check.dim("vmap", axis, x.ndim)
    return x.movedim(axis, 0) if axis else x


def _stacked(batch: Batch, x: Tensor[Any], axis: Any) -> Tensor[Any]:
    if axis is None:
        if batch.has(x):
            raise ValueError("vmap: out_dims has None for a result that differs between the items")
        return x
    whole: Tensor[Any] = x.primitive.value if batch.has(x) else F._expand(x, (batch.size, *x.shape))
    axis = check.dim("vmap", axis, whole.ndim)
    return (whole.movedim(0, axis) if axis else whole).clone()


@contextmanager
def _innermost(mapping: batches.Mapping | None) -> Iterator[None]:
    token = batches.innermost.set(mapping)
    try:
        yield
    finally:
        batches.innermost.reset(token)


class _Mapping:
    def __init__(self, batch: Batch, randomness: Randomness, outer: batches.Mapping | None) -> None:
        self._batch, self._randomness, self._outer = batch, randomness, outer

    def draw(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        name = function.__name__.lstrip("_")
        if self._randomness == "error":
            raise RuntimeError(
                f'vmap: {name} draws random numbers; pass randomness="different" or "same"'
            )
        top = newest([*tensors_in((args, kwargs))])
        if top is not None and top.level > self._batch.number:  # its rule will come here again
            return vars(function)["__wrapped__"](*args, **kwargs)
        if self._randomness == "same":
            if top is not None and top.level == self._batch.number:
                raise RuntimeError(f'vmap: {name} of a batch needs randomness="different"')
            with _innermost(self._outer):
                return function(*args, **kwargs)
        # It stands in for a batched input, which the op may lack.
        items = self._batch.entered(F.zeros(self._batch.size, backend="numpy"))

        def one(_: object, *args: Any, **kwargs: Any) -> Any:
            return function(*args, **kwargs)

        return self.by_items(functools.wraps(function)(one), (items, *args), kwargs)

    def by_items(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        def flat(*tensors: Tensor[Any]) -> Any:
            given, named = with_tensors((args, kwargs), tensors)
            with _innermost(self._outer):
                return function(*given, **named)

        return by_items(function.__name__, self._batch, flat, [*tensors_in((args, kwargs))])
