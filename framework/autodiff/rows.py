"""The rule of every composite that has generated kernels."""

from __future__ import annotations

import inspect
import math
from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from framework.api.composites import function_of
from framework.api.rows import Group, Rows, bodies_only
from framework.api.tensor import Tensor
from framework.autodiff.backward import backpropagate
from framework.autodiff.graph import Node, Padded, Tracked, record, record_all, zeros
from framework.trait.packages import kernel_of

if TYPE_CHECKING:
    from framework.autodiff.backend import Autodiff

# Making a stand-in for a smaller tensor would cost more than holding on to it.
_WORTH_FREEING = 1 << 12


def track_rows(
    autodiff: Autodiff, rows: Rows, arguments: Sequence[Any], unread: Group, sums: Sequence[int]
) -> list[Tensor[Any]] | None:
    """None if an input is tracked at a second level: higher derivatives go through the body."""
    backend, shape = rows.backend, rows.shape
    kernel = kernel_of(backend, rows.op, "__backward")
    saved, sources = list(arguments), dict[int, Tracked]()
    for position, x in enumerate(arguments):
        if type(x) is Tensor:
            source = sources[position] = (
                x if x.backend is autodiff else autodiff.lift(x)
            ).primitive
            saved[position] = source.value
            if source.value.backend.recorder is not None:
                return None
    if kernel is None:
        return None
    results, per_row = rows.compute(saved)
    if results is None:
        return None
    for position in sources if unread else ():
        x = saved[position]
        if math.prod(x.shape) >= _WORTH_FREEING and any(arguments[position] is y for y in unread):
            saved[position] = zeros(x.shape, x.dtype, x)
    shapes = {position: x.node and x.node.shape for position, x in sources.items()}

    def joint_grad(grad: Any) -> Sequence[Tensor[Any] | None]:
        grads, used = (grad, grad.used) if type(grad) is Padded else ((grad,), [0])
        if {x.backend for x in (*grads, *saved) if type(x) is Tensor} == {backend}:
            given = [x.primitive if type(x) is Tensor else x for x in saved]
            wanted = tuple(shapes.values())
            found = kernel(shape, wanted, [x.primitive for x in grads], per_row, *given)
            if found is not None:
                parts = [None if x is None else Tensor(backend, x) for x in found]
                # An unused result's zeros give NaN where they meet an infinite slope.
                if len({*used, *sums}) == len(grads) or not any(map(_has_nan, parts)):
                    return parts
        seeds = {index: grads[index] for index in used}
        tracked = {position: each is not None for position, each in shapes.items()}
        return _through_body(autodiff.at_fresh_level(), rows.op, saved, tracked, seeds)

    inputs = (list(sources.values()), joint_grad)
    outs = record_all(results, inputs) if len(results) > 1 else (record(results[0], inputs),)
    return [autodiff.lower(out) for out in outs]


def _has_nan(x: Tensor[Any] | None) -> bool:
    return x is not None and math.isnan(x.sum().item())


def _through_body(
    autodiff: Autodiff,
    op: str,
    saved: Sequence[Any],
    tracked: dict[int, bool],
    grads: dict[int, Tensor[Any]],
) -> list[Tensor[Any] | None]:
    """`grads` are by result, and may be tracked. The body takes its own views, so those get nothing."""
    function = function_of(op)
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind is not p.VAR_POSITIONAL]
    given = [autodiff.leaf(x) if tracked.get(i) else x for i, x in enumerate(saved[: len(names)])]
    token = bodies_only.set(True)
    try:
        results = function(**dict(zip(names, given, strict=True)))
    finally:
        bodies_only.reset(token)
    results = results if isinstance(results, tuple) else (results,)
    edges = [
        (results[i].primitive.node, itemgetter(i)) for i in grads if results[i].backend is autodiff
    ]
    seeds: Any = {i: grad.reshape(results[i].shape) for i, grad in grads.items()}
    found = backpropagate(Node(edges, None, None), seeds, retain_graph=False)
    return [
        found.get(given[i].primitive.node) if is_tracked and i < len(given) else None
        for i, is_tracked in tracked.items()
    ]
