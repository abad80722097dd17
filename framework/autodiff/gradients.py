"""The backward pass, and its result."""

from __future__ import annotations

import heapq
from typing import Any

from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.graph import Node, zeros


class Gradients:
    """What `backward` returns: `grads[leaf]` is the gradient at a tensor from `require_grad`."""

    def __init__(self, by_leaf: dict[Node, Tensor[Float]]) -> None:
        self._by_leaf = by_leaf

    def __getitem__(self, leaf: Tensor[Float]) -> Tensor[Float]:
        """The gradient at a leaf: zeros if the result did not depend on it."""
        node = _leaf_node(leaf)
        if node is None:
            raise KeyError("only a tensor returned by .require_grad() has a gradient")
        found = self._by_leaf.get(node)
        return zeros(leaf.shape, leaf.dtype, leaf) if found is None else found.clone()

    def __contains__(self, leaf: object) -> bool:
        """Whether the result depended on this leaf."""
        return _leaf_node(leaf) in self._by_leaf

    def __len__(self) -> int:
        return len(self._by_leaf)

    def __repr__(self) -> str:
        return f"<Gradients of {len(self)} leaves>"


def _leaf_node(x: object) -> Node | None:
    if isinstance(x, Tensor) and x.backend.recorder and x.backend.recorder.is_leaf(x):
        node: Node = x.primitive.node
        return node
    return None


def backpropagate(root: Node, grad: Tensor[Float], retain_graph: bool) -> Gradients:
    """Visit the nodes from youngest to oldest, so that each has all of its gradient."""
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
            part = backward(total)
            if parent.shape is not None:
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
    return Gradients(by_leaf)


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
