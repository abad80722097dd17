"""A loop program: statements over the graph's values, whose inputs are here scalar variables.

    Statement = Let variable value | Load variable array index | Store array index value
              | Declare array | Check condition | For variable start stop body | If condition

A variable has one value in the block that defines it. Whatever changes is an array, and one with no
axis is a cell.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Literal, TypeAlias, TypeVar

from opgen.formula import graph as g
from opgen.formula.graph import Input, Tensor

T = TypeVar("T")
Index: TypeAlias = tuple[Tensor, ...]
How: TypeAlias = Literal["set", "add", "max", "min"]


@dataclass(frozen=True, eq=False)
class Array:
    name: str
    kind: str
    shape: Index  # from the sizes and the attributes alone
    role: Literal["input", "result", "scratch"] = "scratch"

    @property
    def is_cell(self) -> bool:
        return self.role == "scratch" and not self.shape


@dataclass(frozen=True, eq=False)
class Let:
    variable: Input
    value: Tensor
    like: Tensor | None = None  # what it has the derivative of, if not `value`


@dataclass(frozen=True, eq=False)
class Load:
    variable: Input
    array: Array
    index: Index = ()


@dataclass(frozen=True, eq=False)
class Store:
    array: Array
    index: Index
    value: Tensor
    how: How = "set"


@dataclass(frozen=True, eq=False)
class Declare:
    array: Array
    zeroed: bool = True


@dataclass(frozen=True, eq=False)
class Check:
    """Unless the condition holds, the kernel stops and the op raises."""

    condition: Tensor
    error: str
    message: str


@dataclass(frozen=True)
class Verdict:
    """How a loop's turns depend on each other. With neither field, it is parallel."""

    carried: tuple[Array, ...] = ()  # one turn may read or replace what another wrote
    shared: Mapping[Array, How] = field(default_factory=dict)  # several only accumulate into it
    # Of the carried ones, those that are read, but only in elements that no turn adds to.
    neighbours: tuple[Array, ...] = ()


@dataclass(frozen=True, eq=False)
class For:
    variable: Input
    start: Tensor
    stop: Tensor
    body: Block
    descending: bool = False
    line: int = 0
    verdict: Verdict = Verdict()  # `dependence.classified` fills it in
    is_spread: bool = False  # whether the schedule runs its turns side by side

    @property
    def is_sequential(self) -> bool:
        return bool(self.verdict.carried)


@dataclass(frozen=True, eq=False)
class If:
    condition: Tensor
    then: Block
    otherwise: Block = ()


Statement: TypeAlias = Let | Load | Store | Declare | Check | For | If
Block: TypeAlias = tuple[Statement, ...]


@dataclass(frozen=True)
class Program:
    inputs: tuple[Array, ...]
    results: tuple[Array, ...]  # they start as zeros
    body: Block


def blocks_of(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, If):
        return statement.then, statement.otherwise
    return (statement.body,) if isinstance(statement, For) else ()


def with_blocks(statement: Statement, change: Callable[[Block], Iterable[Statement]]) -> Statement:
    if isinstance(statement, If):
        return If(statement.condition, *(tuple(change(x)) for x in blocks_of(statement)))
    if isinstance(statement, For):
        return replace(statement, body=tuple(change(statement.body)))
    return statement


def refilled(statement: Statement, blocks: Iterator[Block]) -> Statement:
    return with_blocks(statement, lambda _: next(blocks))


def walk(block: Iterable[Statement]) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from walk(inner)


def loads_and_stores(block: Iterable[Statement], array: Array | None = None) -> list[Load | Store]:
    """At any depth; with `array`, only its own."""
    return [x for x in walk(block) if isinstance(x, Load | Store) and array in (None, x.array)]


def rewritten(
    block: Iterable[Statement], change: Callable[[Statement], Iterable[Statement]]
) -> Block:
    """With what `change` gives in the place of each statement, the inner ones first."""
    return tuple(
        new for old in block for new in change(with_blocks(old, lambda x: rewritten(x, change)))
    )


def values_of(statement: Statement) -> tuple[Tensor, ...]:
    """Those of the statement itself, and not of its blocks."""
    match statement:
        case Let(like=like):
            return (statement.value,) if like is None else (statement.value, like)
        case Load():
            return statement.index
        case Store():
            return *statement.index, statement.value
        case For():
            return statement.start, statement.stop
        case Check() | If():
            return (statement.condition,)
    return ()


def with_values(statement: Statement, change: Callable[[Tensor], Tensor]) -> Statement:
    values = tuple(map(change, values_of(statement)))
    match statement:
        case Let():
            return Let(statement.variable, *values)
        case Load():
            return replace(statement, index=values)
        case Store():
            return replace(statement, index=values[:-1], value=values[-1])
        case For():
            return replace(statement, start=values[0], stop=values[1])
        case Check() | If():
            return replace(statement, condition=values[0])
    return statement


@cache
def variables_in(value: Tensor) -> frozenset[Input]:
    if isinstance(value, Input):
        return frozenset([value])
    return frozenset().union(*map(variables_in, g.operands(value)))


def replaced(value: Tensor, by: Mapping[Input, Tensor]) -> Tensor:
    if not any(x in by for x in variables_in(value)):
        return value
    return g.substituted(value, lambda x: by.get(x, x))


def substituted(block: Iterable[Statement], by: Mapping[Input, Tensor]) -> Block:
    return rewritten(block, lambda each: [with_values(each, lambda x: replaced(x, by))])


def _gatherer(own: Callable[[Statement], Iterable[T]]) -> Callable[[Iterable[Statement]], set[T]]:
    """What `own` finds in a block, at any depth. Every pass asks, so each statement's is kept."""

    @lru_cache(1 << 16)
    def within(statement: Statement) -> frozenset[T]:
        return frozenset(own(statement)).union(*map(gather, blocks_of(statement)))

    def gather(block: Iterable[Statement]) -> set[T]:
        return set().union(*map(within, block))

    return gather


used = _gatherer(lambda each: [x for value in values_of(each) for x in variables_in(value)])
defined = _gatherer(lambda each: [each.variable] if isinstance(each, Let | Load | For) else [])
loaded = _gatherer(lambda each: [each.array] if isinstance(each, Load) else [])
stored = _gatherer(lambda each: [each.array] if isinstance(each, Store) else [])
declared = _gatherer(lambda each: [each.array] if isinstance(each, Declare) else [])


def has_loop(block: Iterable[Statement]) -> bool:
    return any(isinstance(each, For) for each in walk(block))


def moved(
    block: Iterable[Statement], old: Array, new: Array, place: Callable[[Index], Index] = tuple
) -> Block:
    """With one array in the place of another."""

    def change(each: Statement) -> list[Statement]:
        if not isinstance(each, Load | Store | Declare) or each.array is not old:
            return [each]
        if isinstance(each, Declare):
            return [Declare(new, each.zeroed)]
        return [replace(each, array=new, index=place(each.index))]

    return rewritten(block, change)


def verify(block: Block, variables: Iterable[Input], arrays: Iterable[Array]) -> None:
    """Fail on a fault of the compiler: a name that is not there, or that is there twice."""
    known, there = set(variables), set(arrays)
    for each in block:
        for value in values_of(each):
            assert variables_in(value) <= known, f"{variables_in(value) - known} has no value"
        if isinstance(each, Load | Store):
            assert each.array in there, f"{each.array.name} is not declared"
            assert len(each.index) == len(each.array.shape), f"{each.array.name} has other axes"
        if isinstance(each, Let | Load | For):
            assert each.variable not in known, f"{each.variable.name} is defined twice"
        for inner in blocks_of(each):
            verify(inner, known | ({each.variable} if isinstance(each, For) else set()), there)
        known |= {each.variable} if isinstance(each, Let | Load) else set()
        there |= {each.array} if isinstance(each, Declare) else set()
