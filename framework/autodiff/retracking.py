"""A backward pass that is itself recorded, for `create_graph=True`.

A rule's functions hold the values of its inputs and results, which are untracked. For this pass each
of those objects becomes a tracked tensor, so that no graph need keep more in case it is asked for.
"""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from framework.api.operands import alias
from framework.api.tensor import Tensor
from framework.autodiff.backward import backpropagate
from framework.autodiff.graph import Node, Tracked, result_at
from framework.autodiff.levels import enable_grad
from framework.trait.dtypes import code_of

if TYPE_CHECKING:
    from framework.autodiff.backend import Level

is_retracking: ContextVar[bool] = ContextVar("is_retracking", default=False)


def recorded_pass(level: Level, root: Node, grad: Tensor[Any]) -> dict[Node, Tensor[Any]]:
    grad, plain = grad.clone(), dict[Tensor[Any], Tensor[Any]]()
    token = is_retracking.set(True)
    try:
        for node in _oldest_first(root):
            for index, value in enumerate([held() for held in node.values]):
                # If an op gave its input back, that one's node serves.
                if value is not None and value not in plain and code_of(value.dtype) == "f":
                    plain[value] = alias(value, value.backend)
                    value.primitive = _coming_from(node, index, plain[value])
                    value.backend = level.over(value.backend.base)
        with enable_grad():
            found = backpropagate(root, grad, retain_graph=True)
        return {node: alias(x, x.backend) for node, x in found.items()}
    finally:
        is_retracking.reset(token)
        for value, before in plain.items():
            value.backend, value.primitive = before.backend, before.primitive


def _coming_from(node: Node, index: int, value: Tensor[Any]) -> Tracked:
    if node.shape is None:
        return result_at(node, index, value)
    return Tracked(value, Node([(node, lambda grad: grad)], node.shape, node.dtype))


def _oldest_first(root: Node) -> list[Node]:
    seen, waiting = {root}, [root]
    while waiting:
        for parent, _ in waiting.pop().edges or ():
            if parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    return sorted(seen, key=lambda node: node.order)
