"""The result of a backward pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from framework.api import check
from framework.api.kinds import Float
from framework.api.operands import alias
from framework.api.tensor import Tensor
from framework.api.views import as_view_of
from framework.autodiff.graph import Node, zeros
from framework.trait.dtypes import working_dtype


class Gradients:
    """What `backward` returns: `grads[leaf]` is the gradient at a tensor from `require_grad`.

    They are values, like tensors. Add them to accumulate, and multiply or divide them by a number.
    """

    __array_ufunc__ = None  # so that `np.float32(2) * grads` reaches `__rmul__`
    __iter__ = None  # or Python would try `grads[0]`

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
        return zeros(leaf.shape, leaf.dtype, leaf) if found is None else _view(found)

    def __contains__(self, leaf: object) -> bool:
        """Whether the result depended on this leaf."""
        return _leaf_node(leaf) in self._by_leaf

    def __len__(self) -> int:
        return len(self._by_leaf)

    def values(self) -> list[Tensor[Float]]:
        """The gradient of each leaf that the result depended on."""
        return [_view(gradient) for gradient in self._by_leaf.values()]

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

    def widened(self) -> Gradients:
        """With those of 16-bit leaves in float32, which the optimizers take too."""
        return Gradients({at: x.cast(working_dtype(x.dtype)) for at, x in self._by_leaf.items()})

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


def _view(gradient: Tensor[Float]) -> Tensor[Float]:
    """One that refuses a write, which `Gradients` would not see, for as long as they are in use."""
    gradient.sources = ()
    return as_view_of(gradient, alias(gradient, gradient.backend))


def _leaf_node(x: object) -> Node | None:
    if isinstance(x, Tensor) and x.backend.recorder and x.backend.recorder.is_leaf(x):
        node: Node = x.primitive.node
        return node
    return None
