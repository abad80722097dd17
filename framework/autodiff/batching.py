"""The backend of the tensors under `vmap`. Its primitive has one more axis, in front, than it shows."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

from framework.api.batches import BatchedValuesError
from framework.api.nesting import map_tensors, tensors_in, with_tensors
from framework.api.operands import alias, wrap
from framework.api.tensor import Tensor
from framework.autodiff import batch_rules
from framework.autodiff.levels import fresh_level
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape
from framework.trait.packages import CATALOGUE, kernel_of, shown_name, view_of, with_ops
from framework.trait.records import trait_method


class Stacked(NamedTuple):
    """A tensor one level down. It has the batch in front, or else all items share it."""

    value: Tensor[Any]
    is_batched: bool = True


class Batch:
    """One level of `vmap`, which has a backend over each that it reaches.

    `by_own_rule` runs a function of its tensors, so that older levels record it as one step.
    """

    def __init__(self, size: int, by_own_rule: Callable[..., Any]) -> None:
        self.number, self.size, self.open = fresh_level(), size, True
        self.by_own_rule = by_own_rule
        self._over: dict[Backend[Any], Batched] = {}

    def over(self, base: Backend[Any]) -> Batched:
        if base not in self._over:
            _give_methods()
            self._over[base] = Batched(base, self)
        return self._over[base]

    def entered(self, x: Tensor[Any]) -> Tensor[Any]:
        """As the items along its first axis."""
        return Tensor(self.over(x.backend.base), Stacked(alias(x, x.backend)))

    def has(self, x: Any) -> bool:
        return isinstance(x, Tensor) and getattr(x.backend, "batch", None) is self

    def close(self) -> None:
        self.open = False
        self._over.clear()


class Batched(Backend[Stacked]):
    """Each op runs one level down, on all the items at once. It is its own `Recorder`."""

    tracks = False

    def __init__(self, base: Backend[Any], batch: Batch) -> None:
        super().__init__()
        self.base, self.batch, self.level, self.recorder = base, batch, batch.number, self
        self.name, self.dtypes = f"vmap({base.name})", base.dtypes

    def _find_ops(self, package: str) -> Any:
        view = view_of(self, package)
        methods = {
            op: functools.partial(_method(f"{package}.{op}", trait_method(view, op)), self)
            for op in view.package_methods
        }
        return SimpleNamespace(package_methods=view.package_methods, **methods)

    def from_host(self, array: Array) -> Stacked:
        return Stacked(wrap(self.base, self.base.from_host(array)), False)

    def to_host(self, x: Stacked) -> Array:
        self._check_open()
        if x.is_batched:
            raise BatchedValuesError(
                "vmap: this tensor has other values for each item, so Python cannot read them, and "
                "no shape can depend on them. Write a branch as fw.where"
            )
        return x.value.backend.to_host(x.value.primitive)

    def shape_of(self, x: Stacked) -> Shape:
        return x.value.shape[x.is_batched :]

    def dtype_of(self, x: Stacked) -> DType:
        return x.value.dtype

    def _check_open(self) -> None:
        if not self.batch.open:
            raise RuntimeError(
                "vmap: this tensor was kept from a call that has ended; return it from the function"
            )

    def lift(self, tensor: Tensor[Any]) -> Tensor[Any]:
        return Tensor(self, Stacked(alias(tensor, tensor.backend), False))

    def lower(self, primitive: Stacked) -> Tensor[Any]:
        self._check_open()
        return Tensor(self, primitive) if primitive.is_batched else primitive.value

    def untrack(self, tensor: Tensor[Any]) -> Tensor[Any]:
        value: Tensor[Any] = tensor.primitive.value
        return value

    def around(self, tensor: Tensor[Any], value: Tensor[Any]) -> Tensor[Any]:
        """Like `tensor`, with another value one level down."""
        level = self.batch.over(value.backend.base) if self.batch.open else self
        return level.lower(tensor.primitive._replace(value=value))

    def clone(self, tensor: Tensor[Any]) -> Tensor[Any]:
        return self.around(tensor, self.untrack(tensor).clone())

    def detach(self, tensor: Tensor[Any]) -> Tensor[Any]:
        return self.around(tensor, self.untrack(tensor).detach().clone())

    def move(self, tensor: Tensor[Any], target: Backend[Any]) -> Tensor[Any]:
        return self.around(tensor, self.untrack(tensor).to_backend(target))

    def is_leaf(self, tensor: Tensor[Any]) -> bool:
        return False

    def track_rows(self, rows: Any, arguments: Any, unread: Any, sums: Any) -> None:
        return None

    def backward(self, tensor: Any, grad: Any, retain_graph: bool, create_graph: bool) -> NoReturn:
        raise RuntimeError("backward: under vmap, take gradients with fw.grad or fw.vjp")


def _method(op: str, declared: Any) -> Any:
    """From the trait's method, which has the op's record."""

    def run(self: Batched, *arguments: Any) -> Any:
        flags, values = [*map(_flags, arguments)], _values(arguments)
        # A composite's body may get a shared tensor that was lifted for its kernel.
        if is_batched := any(any(x) if type(x) is list else x for x in flags):
            found = batch_rules.batched(op, declared, self.batch.size, values, flags)
            if found is None and _has_rule_below(self.base, op, values):
                found = _by_rule(self, op, declared, arguments)
        else:
            found = batch_rules.plainly(op, declared, *values)
        if isinstance(found, Tensor):
            return Stacked(found, is_batched)
        return None if found is None else tuple([Stacked(x, is_batched) for x in found])

    return run


def _has_rule_below(base: Backend[Any], op: str, values: list[Any]) -> bool:
    """Whether an older level tracks an op that has a rule. A composite's body would not give it."""
    if not any(x.requires_grad for x in tensors_in(values)):
        return False
    return not hasattr(kernel_of(base.shared_level.over(base), op), "record")  # else the trait's


def _by_rule(level: Batched, op: str, declared: Any, arguments: Sequence[Any]) -> Any:
    given = _values(arguments, level.lower)

    def call(*tensors: Tensor[Any]) -> Any:
        return batch_rules.plainly(op, declared, *with_tensors(given, tensors))

    found = level.batch.by_own_rule(shown_name(op), call, [*tensors_in(given)])
    return map_tensors(level.untrack, found)


def _flags(argument: Any) -> Any:
    if type(argument) is list:
        return [*map(_flags, argument)]
    return argument.is_batched if type(argument) is Stacked else None


def _values(
    arguments: Sequence[Any], of: Callable[[Stacked], Any] = attrgetter("value")
) -> list[Any]:
    return [
        of(x) if type(x) is Stacked else _values(x, of) if type(x) is list else x for x in arguments
    ]


@functools.cache
def _give_methods() -> None:
    whole = object.__new__(with_ops(Batched, CATALOGUE))
    for op in whole.package_methods:
        setattr(type(whole), op, _method(op, trait_method(whole, op)))
