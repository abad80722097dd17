"""The Autodiff backend's storage, and the hook that Tensor calls. Its rules are in `rules/`."""

from __future__ import annotations

from collections.abc import MutableMapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

from framework.api.operands import alias, wrap
from framework.api.rows import Group, Rows
from framework.api.tensor import Tensor
from framework.autodiff.backward import backpropagate
from framework.autodiff.gradients import Gradients
from framework.autodiff.graph import Node, Tracked, record
from framework.autodiff.levels import (
    SHARED,
    fresh_level,
    generator_pauses,
    paused_level,
    paused_up_to,
)
from framework.autodiff.retracking import recorded_pass
from framework.autodiff.rows import track_rows
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape

_allocate = object.__new__


class Level:
    """One level of tracking, which has an Autodiff over each backend that it reaches."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.open = True
        self._over: MutableMapping[Backend[Any], Autodiff] = {}

    def over(self, base: Backend[Any]) -> Autodiff:
        return self._over.get(base) or self._over.setdefault(base, Autodiff(base, self))

    def close(self) -> None:
        """Stop recording, for tensors that outlive their `fw.grad` call."""
        self.open = False
        # No cycle is left, and a checkpoint that runs again finds the backends that its inputs have.
        self._over = WeakValueDictionary(self._over)


class Autodiff(Backend[Tracked]):
    """One level of tracking over one backend. `Level.over` makes it.

    Its rules record each op, and leave the computing to the tensors one level down. Those may be
    tracked themselves, which is all that higher derivatives need.
    """

    tracks = True
    catalogue_rules = "framework.autodiff.rules"

    def __init__(self, base: Backend[Any], tracking: Level) -> None:
        super().__init__()
        self.base = base
        self.name = f"Autodiff({base.name})"
        self.dtypes, self.large_size = base.dtypes, base.large_size
        self.tracking = tracking
        self.level = tracking.number
        self.recorder = self

    def from_host(self, array: Array) -> Tracked:
        return Tracked(wrap(self.base, self.base.from_host(array)))

    def to_host(self, x: Tracked) -> Array:
        return x.value.backend.to_host(x.value.primitive)

    def shape_of(self, x: Tracked) -> Shape:
        return x.value.shape

    def dtype_of(self, x: Tracked) -> DType:
        return x.value.dtype

    # `x.backend` is this object for a tracked `x`. A `__getattr__` would slow down every op.
    def synchronize(self) -> None:
        self.base.synchronize()

    def release_memory(self) -> None:
        self.base.release_memory()

    def compute(self, *tensors: Tensor[Any]) -> None:
        self.base.compute(*tensors)

    def leaf(self, tensor: Tensor[Any]) -> Tensor[Any]:
        leaf = alias(tensor, self)
        leaf.primitive = Tracked(alias(tensor, tensor.backend), Node((), leaf.shape, leaf.dtype))
        return leaf

    def lift(self, tensor: Tensor[Any]) -> Tensor[Any]:
        lifted = alias(tensor, self)
        lifted.primitive = Tracked(alias(tensor, tensor.backend))
        return lifted

    def lower(self, primitive: Tracked) -> Tensor[Any]:
        if primitive.node is None or self.level <= paused_up_to.get() or not self.tracking.open:
            return primitive.value
        if generator_pauses and self.level <= paused_level():
            return primitive.value
        # As `Tensor(self, primitive)`, at half the cost.
        result, value = _allocate(Tensor), primitive.value
        result.backend = self
        result.primitive = primitive
        result.dtype = value.dtype
        result.shape = value.shape
        result.sources = ()
        return result

    def untrack(self, tensor: Tensor[Any]) -> Tensor[Any]:
        value: Tensor[Any] = tensor.primitive.value
        return value

    def clone(self, tensor: Tensor[Any]) -> Tensor[Any]:
        x = tensor.primitive
        return self.lower(record(x.value.clone(), (x, lambda grad: grad)))

    def detach(self, tensor: Tensor[Any]) -> Tensor[Any]:
        value = self.untrack(tensor)
        return value.backend.recorder.detach(value) if value.backend.recorder else value.clone()

    def is_leaf(self, tensor: Tensor[Any]) -> bool:
        node: Node | None = tensor.primitive.node
        return node is not None and node.edges == ()

    def move(self, tensor: Tensor[Any], target: Backend[Any]) -> Tensor[Any]:
        source, x = self.base, tensor.primitive
        moved = record(x.value.to_backend(target), (x, lambda grad: grad.to_backend(source)))
        return self.tracking.over(target).lower(moved)

    def track_rows(
        self, rows: Rows, arguments: Sequence[Any], unread: Group, sums: Sequence[int]
    ) -> Any:
        return track_rows(self, rows, arguments, unread, sums)

    def at_fresh_level(self) -> Autodiff:
        """Its like at a new level, which no pause has stopped."""
        return Level(fresh_level()).over(self.base)

    def backward(
        self, tensor: Tensor[Any], grad: Tensor[Any], retain_graph: bool, create_graph: bool
    ) -> Gradients:
        if create_graph:
            return Gradients(recorded_pass(self.tracking, tensor.primitive.node, grad))
        while (above := grad.backend.recorder) and above.tracks and above.level >= self.level:
            grad = above.untrack(grad)
        return Gradients(backpropagate(tensor.primitive.node, grad, retain_graph))


SHARED_LEVEL = Backend.shared_level = Level(SHARED)
