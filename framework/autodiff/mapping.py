"""`fw.vmap`: from a function of one item to a function of a batch, with any gradient of its own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from framework.api import batches, check
from framework.api import functional as F
from framework.api.nesting import entries_for, map_tensors, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.batching import Batch
from framework.autodiff.transforms import check_function
from framework.autodiff.unbatched import (
    Tensors,
    below,
    by_items,
    is_at,
    newest,
    tracked,
    with_pullback,
)
from framework.trait.seeding import borrowed, replaying

Randomness = Literal["error", "same", "different"]
# From tensors to a result, and to a function from its tensors' gradients to theirs.
Rule = Callable[..., tuple[Any, Callable[[Tensors], Sequence[Any]]]]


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
        batch = Batch(sizes.pop(), _by_own_rule)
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
        self.level = batch.number

    def draw(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        name = function.__name__.lstrip("_")
        if self._randomness == "error":
            raise RuntimeError(
                f'vmap: {name} draws random numbers; pass randomness="different" or "same"'
            )
        top = newest([*tensors_in((args, kwargs))])
        if top is not None and top.level > self.level:  # its rule will come here again
            return vars(function)["__wrapped__"](*args, **kwargs)
        if self._randomness == "same":
            if top is not None and top.level == self.level:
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


def with_gradient(what: str, rule: Rule, tensors: Tensors) -> tuple[Any, Any]:
    """The result, with this gradient at every level; and the rule's function for the plain values."""
    if (top := newest(tensors)) is None:
        result, backward = rule(*tensors)
        if newest([*tensors_in(result)]) is not None:
            raise ValueError(f"{what} uses a tracked or mapped tensor that is not an argument")
        return result, backward
    values = below(top, tensors)
    if not top.tracks:
        axes = tuple([0 if is_at(top, x) else None for x in tensors])
        return map_tensors(
            top.batch.entered, with_gradient(what, _on_batch(rule, axes), values)[0]
        ), None
    with borrowed() as random:
        result, plain = with_gradient(what, rule, values)

    def gradients(grads: Tensors) -> Any:
        if newest(values) is None:
            return plain(grads)
        with replaying(random):  # what it keeps for the gradient must be tracked too
            return rule(*values)[1](grads)

    return tracked(top, tensors, result, gradients), plain


def _on_batch(rule: Rule, axes: tuple[int | None, ...]) -> Rule:
    """A tensor that the items share gets the sum of their gradients."""

    def whole(*inputs: Tensor[Any]) -> tuple[Any, Any]:
        def backward(grads: Tensors) -> Any:
            with replaying(random):
                found = vmap(lambda xs, gs: rule(*xs)[1](gs), (axes, 0))(inputs, [*grads])
            return [
                x if x is None or axis == 0 else x.sum(0)
                for x, axis in zip(found, axes, strict=True)
            ]

        with borrowed() as random:
            return vmap(lambda *xs: rule(*xs)[0], axes)(*inputs), backward

    return whole


def _by_own_rule(name: str, function: Callable[..., Any], tensors: Tensors) -> Any:
    """A function of mapped tensors, with the gradient that it has for one item."""
    places = [place for place, x in enumerate(tensors) if x.requires_grad]

    return with_gradient(name, lambda *xs: with_pullback(name, function, xs, places), tensors)[0]
