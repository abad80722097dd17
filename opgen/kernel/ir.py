"""A kernel's program: statements over the graph's values, which backends print.

    Statement = Let value | Recall value | Keep value | Accumulate reduce | Store output | Loop
              | Gather running | Run running

A program runs once for each row, and a loop once for each of its elements.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from opgen.formula import graph as g
from opgen.formula.graph import Input, Reduce, Running, Tensor
from opgen.kernel.extents import is_wide


@dataclass(frozen=True)
class Output:
    name: str
    value: Tensor
    per_row: bool = False
    is_saved: bool = False  # for the backward kernel, in the working dtype


@dataclass(frozen=True)
class Let:
    value: Tensor


@dataclass(frozen=True)
class Keep:
    """Put an element aside, for a later loop to `Recall`."""

    value: Tensor


@dataclass(frozen=True)
class Recall:
    value: Tensor


@dataclass(frozen=True)
class Accumulate:
    """The reduction has its value once the loop around this has ended."""

    value: Reduce


@dataclass(frozen=True)
class Gather:
    """Put a term of a running sum aside."""

    value: Running


@dataclass(frozen=True)
class Run:
    """Between loops, turn those terms into the sums, for a later loop to `Recall`."""

    value: Running


@dataclass(frozen=True)
class Store:
    output: Output


@dataclass(frozen=True)
class Loop:
    body: tuple[Statement, ...]

    @property
    def reductions(self) -> list[Reduce]:
        return [each.value for each in self.body if isinstance(each, Accumulate)]


Statement: TypeAlias = Let | Keep | Recall | Accumulate | Gather | Run | Store | Loop


def verify(program: Sequence[Statement], named: Mapping[Tensor, str]) -> None:
    """Fail on a fault of the compiler: a value used before it is there, or outside its loop."""
    kept: set[Tensor] = set()

    def block(statements: Sequence[Statement], known: set[Tensor], in_loop: bool) -> None:
        def use(*values: Tensor) -> None:
            for node in g.walk_all(values, named):
                if node in named or isinstance(node, Reduce):
                    assert node in known, f"{named.get(node)} is used before it is computed"
                assert in_loop or not (isinstance(node, Input) and is_wide(node)), "no element here"

        for statement in statements:
            match statement:
                case Loop():
                    block(statement.body, set(known), True)
                    known.update(statement.reductions)
                case Let(value=value):
                    use(*g.operands(value))
                    known.add(value)
                case Recall(value=value):
                    assert in_loop and value in kept, f"{named[value]} was not kept"
                    known.add(value)
                case Keep(value=value):
                    use(value)
                    kept.add(value)
                case Run(value=value):
                    kept.add(value)
                case Accumulate(value=reduction) | Gather(value=reduction):
                    assert in_loop, "a reduction needs a loop"
                    use(reduction.value)
                case Store(output=output):
                    assert in_loop != output.per_row, f"{output.name} is stored at the wrong depth"
                    use(output.value)

    block(program, set(), False)
