"""Proving inequalities between Ints, from the loops' bounds, the branches and `requires`.

A goal is a polynomial that should be at least 0. The search cancels its innermost variable with a
fact, until only sizes with positive coefficients are left. It may miss a proof, but gives no false one.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from opgen.formula import graph as g
from opgen.formula.graph import Call, Constant, Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.spec.signature import BOOL, FLOAT, INT

Monomial: TypeAlias = tuple[Tensor, ...]
Polynomial: TypeAlias = Mapping[Monomial, int]
_STEPS, _MOST_TERMS = 48, 24
_NEGATIONS = {"Lt": "GtE", "LtE": "Gt", "Gt": "LtE", "GtE": "Lt", "Eq": "NotEq", "NotEq": "Eq"}


class Prover:
    """What all the facts of one program share."""

    def __init__(self, builder: LoopBuilder) -> None:
        self.builder = builder
        self.meanings: dict[Input, Tensor] = {}
        self.data: set[Input] = set()  # variables that may have any value, and so overflow
        self.turns: set[Input] = set()  # the loops' variables
        self._polynomials: dict[Tensor, Polynomial] = {}
        self._ranks: dict[Tensor, tuple[int, int, int]] = {}
        self._start, self._given = Facts(self, ()), 0
        self._answers: dict[tuple[Tensor, tuple[Tensor, ...]], bool] = {}
        self._steps = 0

    def start(self) -> Facts:
        for condition in self.builder.given[self._given :]:
            self._start = self._start.assuming(condition)
        self._given = len(self.builder.given)
        return self._start

    def is_data(self, value: Tensor) -> bool:
        return any(x in self.data or x.type.kind == FLOAT for x in ir.variables_in(value))

    def as_computed(self, value: Tensor) -> Tensor:
        """Arithmetic on data may have wrapped round, so a fact is about its result alone."""
        is_arithmetic = self.builder.symbol(value) in ("Add", "Sub", "Mult", "USub")
        return g.detach(value) if is_arithmetic and self.is_data(value) else value

    def rank(self, atom: Tensor) -> tuple[int, int, int]:
        if atom not in self._ranks:
            latest = max((self.builder.order[x] for x in ir.variables_in(atom)), default=-1 << 30)
            self._ranks[atom] = latest, not isinstance(atom, Input), len(self._ranks)
        return self._ranks[atom]

    def polynomial(self, value: Tensor) -> Polynomial:
        if value not in self._polynomials:
            self._polynomials[value] = self._expanded(value)
        return self._polynomials[value]

    def _expanded(self, value: Tensor) -> Polynomial:
        if isinstance(number := g.number_in(value), int):
            return {(): number} if number else {}
        symbol = self.builder.symbol(value)
        if symbol not in ("Add", "Sub", "USub", "Mult"):
            return {(value,): 1}
        *others, last = map(self.polynomial, g.operands(value))
        if symbol != "Mult":
            return _sum(others[0] if others else {}, last, 1 if symbol == "Add" else -1)
        product = self._product(others[0], last)
        is_small = len(product) <= _MOST_TERMS and all(len(x) < 5 for x in product)
        return product if is_small else {(value,): 1}

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        total: Polynomial = {}
        for first, a in left.items():
            terms = {tuple(sorted(first + second, key=self.rank)): b for second, b in right.items()}
            total = _sum(total, terms, a)
        return total

    def proves(self, goal: Tensor, known: tuple[Tensor, ...]) -> bool:
        if (goal, known) not in self._answers:
            self._steps, facts = _STEPS, [*map(self.polynomial, reversed(known))]
            self._answers[goal, known] = self._search(self.polynomial(goal), facts, 8)
        return self._answers[goal, known]

    def _search(self, goal: Polynomial, facts: list[Polynomial], depth: int) -> bool:
        if (divisor := math.gcd(*(c for term, c in goal.items() if term))) > 1:
            goal = {term: c // divisor for term, c in goal.items()}
        sizes = self.builder.sizes
        doubtful = [
            term for term, c in goal.items() if term and (c < 0 or not sizes.issuperset(term))
        ]
        if not doubtful and goal.get((), 0) >= 0:
            return True
        self._steps -= 1
        terms = doubtful or [term for term in goal if term]
        if not terms or not depth or self._steps < 0:
            return False
        term = max(terms, key=lambda term: self.rank(term[-1]))
        own = [fact for atom in term for fact in self._bounds(atom, facts, depth)]
        # A fact that is mainly about this variable comes first: the others bring in later ones.
        related = [
            fact for fact in (*own, *facts) if any(part and part[-1] in term for part in fact)
        ]
        for fact in sorted(related, key=lambda fact: self._latest(fact) > self.rank(term[-1])):
            for part, c in fact.items():
                if not part or c * goal[term] < 0 or (rest := _quotient(term, part)) is None:
                    continue
                if all(self._search({(x,): 1}, facts, min(depth - 1, 2)) for x in rest):
                    scaled = {each: abs(c) * k for each, k in goal.items()}
                    left = _sum(scaled, self._product({rest: 1}, fact), -abs(goal[term]))
                    if self._search(left, [x for x in facts if x is not fact], depth - 1):
                        return True
        if len(term) > 1 or self.builder.symbol(term[0]) not in ("max", "min", "where"):
            return False
        others = {each: c for each, c in goal.items() if each != term}
        cases = (self.polynomial(self.as_computed(x)) for x in g.operands(term[0])[-2:])
        return all(self._search(_sum(others, x, goal[term]), facts, depth - 1) for x in cases)

    def _latest(self, fact: Polynomial) -> tuple[int, ...]:
        return max((self.rank(term[-1]) for term in fact if term), default=())

    def _bounds(self, atom: Tensor, facts: list[Polynomial], depth: int) -> Iterator[Polynomial]:
        """What is true of an op's result whatever its operands."""
        symbol, own = self.builder.symbol(atom), self.polynomial(atom)
        if isinstance(atom, g.Convert) and atom.value.type.kind == BOOL:
            yield from (own, _sum({(): 1}, own, -1))
        if symbol not in ("max", "min", "FloorDiv", "Mod"):
            return
        first, second = (self.polynomial(self.as_computed(x)) for x in g.operands(atom))
        if symbol in ("max", "min"):
            yield from (
                _sum(own, x, -1) if symbol == "max" else _sum(x, own, -1) for x in (second, first)
            )
        elif self._search(largest := _sum(second, {(): 1}, -1), facts, min(depth - 1, 2)):
            rest = own if symbol == "Mod" else _sum(first, self._product(own, second), -1)
            yield from (rest, _sum(largest, rest, -1))
            if symbol == "FloorDiv" and self._search(first, facts, min(depth - 1, 3)):
                yield from (own, _sum(first, own, -1))


def _quotient(term: Monomial, part: Monomial) -> Monomial | None:
    rest = list(term)
    for atom in part:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def _sum(left: Polynomial, right: Polynomial, factor: int) -> Polynomial:
    total = dict(left)
    for term, c in right.items():
        total[term] = total.get(term, 0) + factor * c
    return {term: c for term, c in total.items() if c}


@dataclass(frozen=True)
class Facts:
    """What is known at one place in a program."""

    prover: Prover
    known: tuple[Tensor, ...]  # each is at least 0

    def expand(self, value: Tensor) -> Tensor:
        """With each named Int or Bool written out."""
        return ir.replaced(value, self.prover.meanings)

    def after(self, statement: ir.Statement) -> Facts:
        if isinstance(statement, ir.Let) and statement.variable.type.kind != FLOAT:
            self.prover.meanings[statement.variable] = self.expand(statement.value)
        elif isinstance(statement, ir.Load):
            self.prover.meanings.pop(statement.variable, None)
            self.prover.data.add(statement.variable)
        return self.assuming(statement.condition) if isinstance(statement, ir.Check) else self

    def inside(self, variable: Input, start: Tensor, stop: Tensor) -> Facts:
        start, stop = self.expand(start), self.expand(stop)
        self.prover.meanings.pop(variable, None)
        self.prover.turns.add(variable)
        if self.prover.is_data(start):
            self.prover.data.add(variable)
        pairs = [("Lt", start, stop), ("LtE", start, variable), ("Lt", variable, stop)]
        return replace(self, known=(*self.known, *(self._gap(*each) for each in pairs)))

    def assuming(self, condition: Tensor, holds: bool = True) -> Facts:
        symbol, parts = self._parts(self.expand(condition), holds)
        if symbol in ("BitAnd", "BitOr"):
            is_both = (symbol == "BitAnd") == holds
            return self.assuming(parts[0], holds).assuming(parts[1], holds) if is_both else self
        if symbol == "Invert":
            return self.assuming(parts[0], not holds)
        if symbol == "NotEq":
            sides = (("Lt", "LtE"), ("Gt", "GtE"))
            orders = [order for order, loose in sides if self._compares(loose, *parts)]
        else:
            orders = ["LtE", "GtE"] if symbol == "Eq" else [symbol] if symbol else []
        return replace(self, known=(*self.known, *(self._gap(x, *parts) for x in orders)))

    def holds(self, condition: Tensor) -> bool:
        if isinstance(condition, Constant) and condition.plain.known:
            return bool(condition.plain.known[0])
        symbol, parts = self._parts(self.expand(condition), True)
        if symbol in ("BitAnd", "BitOr"):
            return (all if symbol == "BitAnd" else any)(map(self.holds, parts))
        if symbol == "NotEq":
            return self._compares("Lt", *parts) or self._compares("Gt", *parts)
        orders = ["LtE", "GtE"] if symbol == "Eq" else [symbol]
        return all(x in _NEGATIONS and self._compares(x, *parts) for x in orders)

    def is_within(self, index: Tensor, size: Tensor) -> bool:
        """An index that would be in range if nothing overflowed is in range, as it wraps back."""
        index, size, make = self.expand(index), self.expand(size), self.prover.builder.make
        last = make("Sub", self.prover.as_computed(size), 1)
        return any(
            self.prover.proves(x, self.known)
            and self.prover.proves(make("Sub", last, x), self.known)
            for x in dict.fromkeys([self.prover.as_computed(index), index])
        )

    def _parts(self, condition: Tensor, holds: bool) -> tuple[str, tuple[Tensor, ...]]:
        symbol, parts = self.prover.builder.symbol(condition), g.operands(condition)
        if symbol in _NEGATIONS and parts[0].type.kind == INT:
            return symbol if holds else _NEGATIONS[symbol], parts
        is_logic = isinstance(condition, Call) and symbol in ("BitAnd", "BitOr", "Invert")
        return symbol or "" if is_logic else "", parts

    def _gap(self, symbol: str, *sides: Tensor) -> Tensor:
        left, right = map(self.prover.as_computed, sides[:: 1 if symbol[0] == "G" else -1])
        make = self.prover.builder.make
        return make("Sub", make("Sub", left, right), int(not symbol.endswith("E")))

    def _compares(self, symbol: str, *sides: Tensor) -> bool:
        return self.prover.proves(self._gap(symbol, *sides), self.known)
