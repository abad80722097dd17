"""Running a function on each item of a batch in turn, from under any levels of tracking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from framework.api.nesting import map_tensors, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.batch_rules import looped
from framework.autodiff.batching import Batch
from framework.autodiff.graph import record_all
from framework.autodiff.transforms import Recording
from framework.trait.dtypes import code_of
from framework.trait.seeding import borrowed, replaying

Tensors = Sequence[Tensor[Any]]


def newest(tensors: Tensors) -> Any:
    """The recorder of the newest level that one of them is at, or None."""
    recorders = [x.backend.recorder for x in tensors if x.backend.recorder is not None]
    return max(recorders, key=attrgetter("level"), default=None)


def is_at(top: Any, x: Tensor[Any]) -> bool:
    return x.backend.recorder is not None and x.backend.recorder.level == top.level


def below(top: Any, tensors: Tensors) -> list[Tensor[Any]]:
    return [x.primitive.value if is_at(top, x) else x for x in tensors]


def tracked(top: Any, tensors: Tensors, result: Any, backward: Callable[..., Any]) -> Any:
    """`result`, recorded at the level `top`. `backward` takes a gradient for each of its tensors."""
    sources = [x.primitive if is_at(top, x) else None for x in tensors]
    outs = record_all([x.clone() for x in tensors_in(result)], (sources, backward))
    levels = (top.tracking.over(out.value.backend.base).lower(out) for out in outs)
    return with_tensors(result, levels)


def with_pullback(
    name: str, function: Callable[..., Any], inputs: Tensors, places: Sequence[int]
) -> tuple[Any, Callable[[Tensors], list[Any]]]:
    """The result, and a function from its gradients to the inputs': None but at `places`."""
    run = Recording(name, function, inputs, places, {})

    def pullback(grads: Tensors) -> list[Any]:
        found = dict(zip(places, run.pull(grads), strict=True))
        return [*map(found.get, range(len(inputs)))]

    return run.result, pullback


def by_items(name: str, batch: Batch, function: Callable[..., Any], tensors: Tensors) -> Any:
    """`batch` is the newest of `vmap` that the tensors may be at."""
    top = newest(tensors)
    if top is None or top.level < batch.number:
        return function(*tensors)
    values = below(top, tensors)
    if not top.tracks:
        flags = [is_at(top, x) and x.primitive.is_batched for x in tensors]
        found = looped(
            name, lambda *xs: by_items(name, batch, function, xs), top.batch.size, values, flags
        )
        return map_tensors(top.batch.entered, found)
    places = [at for at, x in enumerate(tensors) if is_at(top, x) and code_of(x.dtype) == "f"]

    def pullback(*given: Tensor[Any]) -> list[Any]:
        inputs, grads = given[: len(values)], given[len(values) :]
        return with_pullback(name, function, inputs, places)[1](grads)

    def backward(grads: Tensors) -> Any:
        with replaying(random):
            return by_items(name, batch, pullback, [*values, *grads])

    with borrowed() as random:
        result = by_items(name, batch, function, values)
    return tracked(top, tensors, result, backward)
