"""The backward pass."""

from __future__ import annotations

import heapq
from typing import Any

from framework.api import autocasting
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.graph import Node


def backpropagate(root: Node, grad: Tensor[Float], retain_graph: bool) -> dict[Node, Tensor[Float]]:
    """The gradient at each leaf. Nodes are visited youngest first, so each has all of its own."""
    if autocasting.current.get() is not None:  # a rule's products have the dtypes that its op had
        with autocasting.autocast(None):
            return backpropagate(root, grad, retain_graph)
    arrived: dict[Node, Any] = {root: grad}
    waiting = [(-root.order, root)]
    by_leaf = {}
    while waiting:
        _, node = heapq.heappop(waiting)
        total = arrived.pop(node)
        if node.edges is None:
            raise RuntimeError(
                "backward: an earlier call freed this graph; pass retain_graph=True to that call"
            )
        if not node.edges:
            by_leaf[node] = total
            continue
        for parent, backward in node.edges:
            if (part := backward(total)) is None:  # a kernel's input that no result depends on
                continue
            if parent.shape is not None and (
                part.shape != parent.shape or part.dtype is not parent.dtype
            ):
                part = _fit(part, parent.shape, parent)
            if parent not in arrived:
                arrived[parent] = part
                heapq.heappush(waiting, (-parent.order, parent))
            elif parent.shape is None:
                arrived[parent] += part
            else:
                arrived[parent] = arrived[parent] + part
        if not retain_graph:
            node.edges = None
    return by_leaf


def _fit(grad: Tensor[Float], shape: tuple[int, ...], node: Node) -> Tensor[Float]:
    """Undo broadcasting and promotion: the one place that does, for every rule."""
    if grad.shape != shape:
        extra = grad.ndim - len(shape)
        repeated = tuple(
            axis
            for axis, size in enumerate(grad.shape)
            if size != 1 and (axis < extra or shape[axis - extra] == 1)
        )
        if repeated:
            grad = grad.sum(repeated, keepdim=True)
        if extra > 0:
            grad = grad.reshape(grad.shape[extra:])
        if grad.shape != shape:
            grad = grad.expand(shape)
    if node.dtype is not None and grad.dtype != node.dtype:
        grad = grad.cast(node.dtype)
    return grad
