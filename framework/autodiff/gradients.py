"""The backward pass, and its result."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from framework.api import check
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.graph import Node, zeros


class Gradients:
    """What `backward` returns: `grads[leaf]` is the gradient at a tensor from `require_grad`.

    They are values, like tensors. Add them to accumulate, and multiply or divide them by a number.
    """

    __array_ufunc__ = None  # so that `np.float32(2) * grads` reaches `__rmul__`

    def __init__(self, by_leaf: dict[Node, Tensor[Float]]) -> None:
        self._by_leaf = by_leaf

    @classmethod
    def from_dict(cls, gradients: Mapping[Tensor[Float], Tensor[Float]]) -> Gradients:
        """Gradients that were worked out some other way, from `{leaf: gradient}`."""
        by_leaf = {}
        for leaf, gradient in gradients.items():
            node = _leaf_node(leaf)
            if node is None:
                raise ValueError("Gradients.from_dict: a key is no tensor from .require_grad()")
            check.kind("Gradients.from_dict", gradient, Float)
            if gradient.shape != leaf.shape:
                raise ValueError(
                    f"Gradients.from_dict: a leaf has shape {leaf.shape}, "
                    f"but its gradient {gradient.shape}"
                )
            by_leaf[node] = gradient.detach().to_backend(leaf.backend).cast(leaf.dtype)
        return cls(by_leaf)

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

    def by_node(self) -> Mapping[Node, Tensor[Float]]:
        """The gradients by their place in the graph, for autodiff's own use."""
        return self._by_leaf

    def values(self) -> list[Tensor[Float]]:
        """The gradient of each leaf that the result depended on."""
        return [gradient.clone() for gradient in self._by_leaf.values()]

    def select(self, leaves: Iterable[Tensor[Float]]) -> Gradients:
        """The gradients of these leaves alone, such as one model's parameters."""
        nodes = [node for leaf in leaves if (node := _leaf_node(leaf)) is not None]
        return Gradients({node: self._by_leaf[node] for node in nodes if node in self._by_leaf})

    def map(self, function: Callable[[Tensor[Float]], Tensor[Float]]) -> Gradients:
        """The result of `function` on each gradient, whose shape it must keep."""
        mapped = {}
        for node, gradient in self._by_leaf.items():
            new = function(gradient.clone())
            check.kind("Gradients.map", new, Float)
            if new.shape != gradient.shape:
                raise ValueError(f"Gradients.map: shape {gradient.shape} became {new.shape}")
            mapped[node] = new.cast(gradient.dtype)
        return Gradients(mapped)

    def __add__(self, other: Gradients) -> Gradients:
        if not isinstance(other, Gradients):
            return NotImplemented
        total = dict(self._by_leaf)
        for node, gradient in other._by_leaf.items():
            total[node] = total[node] + gradient if node in total else gradient
        return Gradients(total)

    def __radd__(self, start: int) -> Gradients:
        """So that `sum` works, and a total may start at 0."""
        return self if isinstance(start, int) and start == 0 else NotImplemented

    def __mul__(self, factor: float) -> Gradients:
        factor = check.number("Gradients", "the factor", factor)
        return self.map(lambda gradient: gradient * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Gradients:
        return self * (1 / check.number("Gradients", "the divisor", divisor))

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
