"""The shapes of a call's results, for the compiler, whose sizes may be symbols."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import torch

from framework.bridge.calls import Call, Flags
from framework.bridge.trials import Findings, example_of, findings

# Symbols that had one value when they were traced vary together, and go by that value.
Values = dict[int, int]
Samples = list[tuple[Values, Findings]]

_REFUSALS = (ValueError, IndexError, ArithmeticError, MemoryError, torch.OutOfMemoryError)
_SMALL_INPUT = 1 << 18
_FAR_SIZES = (4099, 257, 33)


def result_shapes(
    call: Call, tensors: Sequence[Any], wanted: Flags
) -> tuple[list[list[Any]], Findings]:
    """A size stays symbolic if trials with other values show it linear in symbols or their product.

    The symbols that any other depends on are fixed, so the compiler traces again when they change.
    """
    traced = findings(call, tensors, wanted)
    symbols = _symbols([*(size for x in tensors for size in x.shape), *call.sizes])
    rank = max([x.ndim for x in tensors], default=0)
    axes = {example_of(x) for x in call.sizes if abs(example_of(x)) <= rank}  # or they may be
    trials = _Trials(call, tensors, wanted, traced, [x for x in symbols if x not in axes])
    shapes = trials.shapes({value: group[0] for value, group in symbols.items()})
    for value, group in symbols.items():
        for size in group:
            bool(size == (group[0] if value in trials.free else value))  # this makes it a guard
    return shapes, traced


def _symbols(sizes: Sequence[Any]) -> dict[int, list[Any]]:
    groups: dict[int, list[Any]] = {}
    for size in sizes:
        if _varies(size):
            groups.setdefault(example_of(size), []).append(size)
    return groups


def _varies(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and not size.node.expr.is_number


class _Trials:
    def __init__(
        self, call: Call, tensors: Sequence[Any], wanted: Flags, traced: Findings, values: list[int]
    ) -> None:
        self._call, self._tensors, self._wanted, self._traced = call, tensors, wanted, traced
        self._alone = {
            value: self._samples({value: other} for other in self._others(value))
            for value in values
        }
        self.free = {value for value in values if self._can_vary(self._alone[value])}

    def _others(self, value: int) -> set[int]:
        """A multiple is likelier to be valid. A far one shows a limit, where that is cheap."""
        multiples = [(far // max(abs(value), 1) + 1) * value for far in _FAR_SIZES]
        cheap = [x for x in multiples if self._elements({value: x}) <= _SMALL_INPUT]
        return {2, value - 1, value + 1, 2 * value, *cheap[:1]} - {value, 0, 1}

    def _elements(self, values: Values) -> int:
        sizes = [math.prod(_sized(size, values) for size in x.shape) for x in self._tensors]
        return max([*sizes, math.prod(abs(_sized(size, values)) for size in self._call.sizes)])

    def _samples(self, changes: Iterable[Values]) -> Samples:
        found = []
        for values in changes:
            try:
                value_of = functools.partial(_sized, values=values)
                found.append((values, findings(self._call, self._tensors, self._wanted, value_of)))
            except _REFUSALS:
                continue
        return found

    def _can_vary(self, samples: Samples) -> bool:
        return len(samples) > 1 and all(self._is_alike(found) for _, found in samples)

    def _is_alike(self, found: Findings) -> bool:
        return [*map(len, found.shapes)] == [*map(len, self._traced.shapes)]

    def shapes(self, symbols: dict[int, Any]) -> list[list[Any]]:
        while True:
            free = set(self.free)
            samples = [sample for value in free for sample in self._alone[value]]
            if len(free) > 1:
                together = self._samples([{value: value + 1 for value in free}])
                samples += [sample for sample in together if self._is_alike(sample[1])]
            shapes = [
                [self._size(result, axis, samples, symbols) for axis in range(len(shape))]
                for result, shape in enumerate(self._traced.shapes)
            ]
            if free == self.free:
                return shapes

    def _size(self, result: int, axis: int, samples: Samples, symbols: dict[int, Any]) -> Any:
        traced = self._traced.shapes[result][axis]
        sizes = [(values, found.shapes[result][axis]) for values, found in samples]
        changed = [values for values, size in sizes if size != traced]
        if traced is None or not changed:
            return traced
        alone = [values for values in changed if len(values) == 1] or changed
        factors = sorted({value for values in alone for value in values})
        for terms in ([[value] for value in factors], [factors]):
            if (size := _fitted(terms, traced, sizes, symbols)) is not None:
                return size
        self.free -= {*factors}
        return traced


def _fitted(
    terms: list[list[int]], traced: int, sizes: list[tuple[Values, Any]], symbols: dict[int, Any]
) -> Any:
    """A whole multiple of each product of symbols, plus a number; or None if no such sum fits."""

    def step(term: list[int], values: Values) -> int:
        return math.prod(values.get(x, x) for x in term) - math.prod(term)

    def total(slopes: list[int], values: dict[int, Any]) -> Any:
        return traced + sum(x * step(term, values) for x, term in zip(slopes, terms, strict=True))

    if any(size is None for _, size in sizes):
        return None
    slopes = [
        next(((y - traced) // step(term, x) for x, y in sizes if step(term, x)), 0)
        for term in terms
    ]
    return total(slopes, symbols) if all(total(slopes, x) == y for x, y in sizes) else None


def _sized(size: Any, values: Values) -> int:
    example = example_of(size)
    return values.get(example, example) if _varies(size) else example
