"""Rules whose gradients cannot be differentiated again, and say so when asked."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NoReturn, cast

from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, record_all
from framework.autodiff.levels import no_grad
from framework.autodiff.nested import Rule, as_leaves, gradients_at, tracked_among


def first_order_only(rule: Rule) -> Rule:
    """The rule's gradients are computed unrecorded, and raise if a backward pass reaches them.

    Taking them is no error in itself: the inputs may be tracked for another reason, as a model's
    parameters are under `fw.grad`.
    """

    def refuse(grad: object) -> NoReturn:
        raise RuntimeError(
            f"{rule.__name__.lstrip('_')}: there is no second derivative, as its spec says "
            "`second_order = false`"
        )

    @functools.wraps(rule)
    def run(*arguments: Any) -> Any:
        leaves = as_leaves(arguments, lambda value: value)
        results = rule(*leaves)
        inputs = [x.value for x in tracked_among(arguments, constants=True)]

        def backward(grad: Any) -> list[Tensor[Any]]:
            with no_grad():
                found = gradients_at(leaves, results, grad, retain_graph=True)
            sources = [*inputs, *(grad if isinstance(grad, tuple) else [grad])]
            return [_tied(each.detach(), sources, refuse) for each in found]

        if type(results) is Tracked:
            return record(results.value, (tracked_among(arguments), backward))
        return record_all([out.value for out in results], (tracked_among(arguments), backward))

    return cast(Rule, run)


def _tied(
    gradient: Tensor[Any], sources: Sequence[Tensor[Any]], refuse: Callable[[Any], Any]
) -> Tensor[Any]:
    """`gradient`, recorded as coming from the sources at every level at which one is tracked."""
    levels: list[Any] = [x.backend for x in sources if x.backend.recorder is not None]
    if not levels:
        return gradient
    top = max(levels, key=attrgetter("level"))
    values = [x.primitive.value if x.backend is top else x for x in sources]
    if not top.tracks:
        if gradient.backend is not top:
            return _tied(gradient, values, refuse)
        mapped: Tensor[Any] = top.around(gradient, _tied(gradient.primitive.value, values, refuse))
        return mapped
    below = _tied(gradient, values, refuse)
    edges = [(x.primitive, refuse) for x in sources if x.backend is top]
    tied: Tensor[Any] = top.lower(record(below, *edges))
    return tied
