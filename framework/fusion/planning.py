"""What goes into one kernel: which other values it computes, and which of them it stores."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from framework.fusion.graph import Node, Reach, Work, by_age, reach, total_bytes
from framework.trait.fusing import Apply, Fold, Input, Program

# One kernel's bounds. Compile time grows with the steps, and each array is a stream from memory.
MAX_STEPS = 160
MAX_ARRAYS = 16
MAX_FOLDS = 8
# Once for a forward pass and once for its backward pass.
_FREE_RUNS = 2
_input = functools.cache(Input)


class Launch(NamedTuple):
    program: Program
    arguments: list[Any]
    folds: list[Fold]
    outputs: list[Node]
    steps: list[Node]


class Group:
    """Nodes that one kernel can compute."""

    def __init__(self, first: Node) -> None:
        self.nodes = [first]
        self.domain = first.domain
        self._steps, self._arrays = first.steps, first.arrays
        self._axes = _axes_of(first)

    def admit(self, node: Node) -> bool:
        axes = _axes_of(node)
        if node.domain != self.domain or (axes and self._axes and axes != self._axes):
            return False
        if axes and sum(1 for each in self.nodes if _axes_of(each)) == MAX_FOLDS:
            return False
        steps, arrays = self._steps | node.steps, self._arrays | node.arrays
        if len(steps) > MAX_STEPS or len(arrays) > MAX_ARRAYS:
            return False
        self.nodes.append(node)
        self._steps, self._arrays, self._axes = steps, arrays, self._axes or axes
        return True

    def admit_siblings(self, pending: Sequence[Node], only_folds: bool) -> None:
        """Take in the ends of other chains that share work or a large input with these."""
        thread = threading.get_ident()
        near = [node for node in pending if node.domain == self.domain and node.thread == thread]
        fresh = [node for node in near if not node.runs and node.serial not in self._steps]
        if not fresh:
            return
        size, needed = math.prod(self.domain), reach(self.nodes)
        shared = {node.serial for node in (*needed.steps, *needed.arrays) if node.size == size}
        inner = {serial for node in near for serial in node.steps if serial != node.serial}
        for node in fresh:
            if node.serial in inner or (only_folds and not _axes_of(node)):
                continue
            if not (shared.isdisjoint(node.steps) and shared.isdisjoint(node.arrays)):
                self.admit(node)


def _axes_of(node: Node) -> tuple[int, ...]:
    work = node.work
    return work.fold.axes if work and work.fold else ()


def plan(group: Group) -> Launch:
    needed = reach(group.nodes)
    stored = {node for node in group.nodes if node in needed.steps}
    stored |= _worn(needed, stored)
    held = [node for node in needed.steps if node not in stored and node.is_held]
    if held and _is_smaller_stored(held, math.prod(group.domain)):
        stored.update(held)
    return _write_program(needed.steps, stored)


def _worn(needed: Reach, stored: set[Node]) -> set[Node]:
    """The held values whose work keeps being repeated, as a running average's would be."""
    worn: set[Node] = set()
    found: set[Node] = set()
    for node, work in needed.steps.items():
        repeated = worn and any(type(each) is Node and each in worn for each in work.operands)
        if (node.runs >= _FREE_RUNS or repeated) and node not in stored:
            (found if node.is_held else worn).add(node)
    return found


def _is_smaller_stored(held: list[Node], size: int) -> bool:
    """Whether storing these frees as much as it takes, and leaves less to read later.

    That is so of an optimizer's new state. It is not so of what backward functions hold: many
    values, made from a few inputs that stay alive anyway.
    """
    inputs = [node for node in reach(held).arrays if node.size == size]
    cost = total_bytes(held)
    return cost < total_bytes(inputs) and cost <= total_bytes(x for x in inputs if not x.is_held)


def _write_program(steps: dict[Node, Work], stored: set[Node]) -> Launch:
    values: list[Input | Apply] = []
    arguments: list[Any] = []
    positions: dict[Node, int] = {}

    def position_of(operand: Any) -> int:
        if type(operand) is not Node:
            values.append(_input("number", operand.dtype))
            arguments.append(operand)
        elif operand in positions:
            return positions[operand]
        elif operand.shape:
            positions[operand] = len(values)
            values.append(_input("array", operand.dtype))
            arguments.append(operand.data)
        else:
            # Each use has its own place: equal Python numbers share a tensor, and the program
            # must not change when two of them cease to be equal.
            values.append(_input("scalar", operand.dtype))
            arguments.append(operand.data)
        return len(values) - 1

    folds: dict[Node, Fold] = {}
    for node, (function, operands, fold) in steps.items():
        used = tuple(map(position_of, operands))
        if fold is None:
            positions[node] = len(values)
            values.append(Apply(function, used, node.dtype))
        else:
            positions[node], folds[node] = used[0], fold
    outputs = [*sorted(stored - folds.keys(), key=by_age), *folds]
    program = Program(tuple(values), tuple([positions[node] for node in outputs]))
    return Launch(program, arguments, list(folds.values()), outputs, list(steps))
