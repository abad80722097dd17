"""A formula as a graph. Equal nodes are one object, which shares common parts."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from opgen.formula.plain import NotConstantError, constant_value, expression
from opgen.spec.signature import KIND_OF_NUMBER


class Type(NamedTuple):
    kind: str
    # The signature's group, such as Numeric, where the kind is only one that it may have.
    label: str


# The label of a value made of plain numbers alone, such as `where(c, 1, 0)`. It takes the type of
# whatever it meets.
WEAK = "weak"


@dataclass(frozen=True, eq=False)
class Plain:
    """A Python value, the same for every element. `code` is in the formula language."""

    code: str
    kind: str | None  # of a number or a bool, where that is certain

    @property
    def syntax(self) -> ast.expr:
        return expression(self.code)

    @cached_property
    def known(self) -> tuple[Any, ...]:
        """A tuple of the value if it is constant, else an empty one."""
        try:
            return (constant_value(self.syntax),)
        except NotConstantError:
            return ()


@dataclass(frozen=True, eq=False)
class Input:
    name: str
    type: Type
    optional: bool
    per_row: bool  # its last axis is known to have one element


@dataclass(frozen=True, eq=False)
class Constant:
    """A plain number where a tensor is expected."""

    plain: Plain
    type: Type


@dataclass(frozen=True, eq=False)
class Convert:
    value: Tensor
    type: Type


@dataclass(frozen=True, eq=False)
class Call:
    op: str
    args: tuple[Node, ...]  # one for each parameter
    type: Type
    item: int | None  # which result this is, of an op that gives a tuple


@dataclass(frozen=True, eq=False)
class Detach:
    value: Tensor
    type: Type


# The next four are for programs over rows, a row being the last axis.


@dataclass(frozen=True, eq=False)
class Reduce:
    """One value for each row. The last axis stays, with one element."""

    how: Literal["sum", "max", "min"]
    value: Tensor
    type: Type


@dataclass(frozen=True, eq=False)
class Running:
    """The sum of a row's elements up to each, or `backwards` from its end."""

    value: Tensor
    backwards: bool
    type: Type


@dataclass(frozen=True, eq=False)
class Dropped:
    """A value for each row, without the last axis. It is never an operand."""

    value: Tensor
    type: Type


@dataclass(frozen=True, eq=False)
class Spread:
    """`value` broadcast against `like`, whose elements are not read."""

    value: Tensor
    like: Tensor
    type: Type


@dataclass(frozen=True, eq=False)
class Inlined:
    """A call of a reduction or a composite. `body` computes it, and its spec has its gradient."""

    op: str
    args: tuple[Node, ...]
    body: Tensor
    dropped: bool  # whether the call's own result lacks the last axis
    type: Type


Tensor: TypeAlias = (
    Input | Constant | Convert | Call | Detach | Reduce | Running | Dropped | Spread | Inlined
)
Node: TypeAlias = Plain | Tensor


@cache
def plain(code: str, kind: str | None) -> Plain:
    return Plain(code, kind)


_input = cache(Input)


def tensor_input(name: str, of: Type, optional: bool = False, per_row: bool = False) -> Input:
    return _input(name, of, optional, per_row)


@cache
def constant(value: Plain, of: Type) -> Constant:
    return Constant(value, of)


@cache
def convert(value: Tensor, to: Type) -> Convert:
    return Convert(value, to)


_call = cache(Call)


def call(op: str, args: tuple[Node, ...], result: Type, item: int | None = None) -> Call:
    return _call(op, args, result, item)


@cache
def detach(value: Tensor) -> Tensor:
    is_fixed = isinstance(value, Constant | Detach) or value.type.label == WEAK
    return value if is_fixed else Detach(value, value.type)


@cache
def reduce(how: Literal["sum", "max", "min"], value: Tensor) -> Reduce:
    return Reduce(how, value, value.type)


@cache
def running(value: Tensor, backwards: bool) -> Running:
    return Running(value, backwards, value.type)


@cache
def dropped(value: Tensor) -> Dropped:
    return Dropped(value, value.type)


@cache
def spread(value: Tensor, like: Tensor) -> Tensor:
    return value if value is like else Spread(value, like, value.type)


@cache
def inlined(op: str, args: tuple[Node, ...], body: Tensor, is_dropped: bool) -> Inlined:
    return Inlined(op, args, body, is_dropped, body.type)


def literal(value: object) -> Plain:
    code = repr(value)
    if isinstance(value, float) and not math.isfinite(value):
        code = f"{'-' * (value < 0)}_{abs(value)}"
    return plain(code, KIND_OF_NUMBER.get(type(value)))


def as_tensor(node: Node) -> Tensor:
    """A node that is known not to be plain."""
    assert not isinstance(node, Plain)
    return node


def number_in(node: Node) -> int | float | None:
    """The value of a constant number."""
    known = node.plain.known if isinstance(node, Constant) else ()
    return known[0] if known and type(known[0]) in (int, float) else None


def operands(node: Node) -> tuple[Tensor, ...]:
    if isinstance(node, Call | Inlined):
        return tuple(arg for arg in node.args if not isinstance(arg, Plain))
    if isinstance(node, Spread):
        return node.value, node.like
    return () if isinstance(node, Plain | Input | Constant) else (node.value,)


def rebuilt(node: Tensor, change: Callable[[Tensor], Tensor]) -> Tensor:
    """The node with `change` applied to each of its parts."""
    if isinstance(node, Call | Inlined):
        args = tuple(arg if isinstance(arg, Plain) else change(arg) for arg in node.args)
        if isinstance(node, Call):
            return call(node.op, args, node.type, node.item)
        return inlined(node.op, args, change(node.body), node.dropped)
    match node:
        case Convert():
            return convert(change(node.value), node.type)
        case Detach():
            return detach(change(node.value))
        case Reduce():
            return reduce(node.how, change(node.value))
        case Running():
            return running(change(node.value), node.backwards)
        case Dropped():
            return dropped(change(node.value))
        case Spread():
            return spread(change(node.value), change(node.like))
    return node


def substituted(root: Tensor, change: Callable[[Input], Tensor]) -> Tensor:
    """The graph with another value in the place of each input."""

    @cache
    def moved(node: Tensor) -> Tensor:
        return change(node) if isinstance(node, Input) else rebuilt(node, moved)

    return moved(root)


def walk_all(roots: Iterable[Tensor], leaves: Container[Tensor] = ()) -> list[Tensor]:
    """As `walk`, from several roots."""
    return list(dict.fromkeys(node for root in roots for node in walk(root, leaves)))


def walk(root: Tensor, leaves: Container[Tensor] = ()) -> Iterator[Tensor]:
    """Each node once, after its operands. What is below a node in `leaves` is left out."""
    seen = {root}
    stack = [(root, iter(() if root in leaves else operands(root)))]
    while stack:
        node, rest = stack[-1]
        child = next((operand for operand in rest if operand not in seen), None)
        if child is None:
            stack.pop()
            yield node
        else:
            seen.add(child)
            stack.append((child, iter(() if child in leaves else operands(child))))
