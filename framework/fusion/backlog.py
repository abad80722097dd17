"""The work that a Fusion has put off: adding to it, keeping it bounded, and running it."""

from __future__ import annotations

import math
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from framework.fusion.graph import Node, Value, Work, by_age, reach, total_bytes
from framework.fusion.planning import MAX_ARRAYS, MAX_STEPS, Group, plan
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape
from framework.trait.fusing import Fuser

MAX_PENDING = 256
# Of inputs that nothing but deferred work keeps alive.
MAX_KEPT_BYTES = 256 << 20
_SURVEYS = 4  # how often that is looked at while so many bytes of new inputs arrive


class Backlog:
    def __init__(self, inner: Backend[Any], fuser: Fuser[Any]) -> None:
        self._inner, self._fuser = inner, fuser
        # As a WeakSet, at a fraction of the cost, and safe to copy while other threads add to it.
        self._pending: set[weakref.ref[Value]] = set()
        self._unsurveyed_bytes = 0

    def pending(self) -> list[Node]:
        """The nodes that someone may yet ask for, oldest first."""
        values = [reference() for reference in self._pending.copy()]
        nodes = [value.node for value in values if value is not None]
        return sorted(filter(None, nodes), key=by_age)

    def input(self, value: Value) -> Node:
        """The node for a value that has its data."""
        node = value.node
        if node is None:
            node = value.node = Node(value, math.prod(value.shape), weakref.ref(value))
            self._unsurveyed_bytes += node.nbytes
        return node

    def defer(self, work: Work, shape: Shape, dtype: DType) -> Value:
        if len(self._pending) >= MAX_PENDING:
            self.compute(self.pending()[: MAX_PENDING // 4])
        if self._unsurveyed_bytes > MAX_KEPT_BYTES // _SURVEYS:
            self._release_inputs()
        value = Value(None, shape, dtype)
        node = Node(value, math.prod(shape), weakref.ref(value, self._pending.discard))
        node.work, node.thread = work, threading.get_ident()
        if work.fold is not None:
            node.domain = work.operands[0].shape
        steps = {node.serial}
        arrays: set[int] = set()
        for operand in work.operands:
            if type(operand) is not Node:
                continue
            if operand.work is not None:
                steps |= operand.steps
                arrays |= operand.arrays
            elif operand.shape:
                arrays.add(operand.serial)
        if len(steps) > MAX_STEPS or len(arrays) > MAX_ARRAYS:
            steps, arrays = self._cut(node, work)
        node.steps, node.arrays = steps, arrays
        value.node = node
        self._pending.add(node.owner)
        return value

    def _cut(self, node: Node, work: Work) -> tuple[set[int], set[int]]:
        """Store operands, the longest chain first, until the rest fits a kernel."""
        while True:
            steps, arrays = reach([node])
            chains = [each for each in work.operands if type(each) is Node and each in steps]
            if not chains or (len(steps) <= MAX_STEPS and len(arrays) <= MAX_ARRAYS):
                return {each.serial for each in steps}, {each.serial for each in arrays}
            self.compute([max(chains, key=lambda each: len(each.steps))])

    def _release_inputs(self) -> None:
        """Store values that are smaller than the inputs which only they keep alive."""
        self._unsurveyed_bytes = 0
        pending = self.pending()
        excess = total_bytes(_abandoned(pending)) - MAX_KEPT_BYTES
        if excess <= 0:
            return
        kept = {node: _abandoned([node]) for node in pending}
        keepers: dict[Node, list[Node]] = {}
        for node, inputs in kept.items():
            for each in inputs:
                keepers.setdefault(each, []).append(node)
        for node, inputs in kept.items():
            group = {keeper for each in inputs for keeper in keepers[each]}
            if excess > 0 and node.work is not None and total_bytes(group) < total_bytes(inputs):
                self.compute(sorted(group, key=by_age))
                excess -= total_bytes(inputs)

    def compute(self, nodes: Sequence[Node], only_folds: bool = False) -> None:
        """Store these, in as few kernels as they fit in.

        With `only_folds`, no other chain is stored on the way: the caller is about to extend one.
        """
        while waiting := [node for node in dict.fromkeys(nodes) if node.work is not None]:
            group = Group(waiting[0])
            for node in waiting[1:]:
                group.admit(node)
            group.admit_siblings(self.pending(), only_folds)
            self._run(group)

    def _run(self, group: Group) -> None:
        launch = plan(group)
        if not launch.outputs:  # another thread was quicker
            return
        results = self._fuser.run(launch.program, launch.arguments, group.domain, launch.folds)
        for node in launch.steps:
            node.runs += 1
        for node, data in zip(launch.outputs, results, strict=True):
            if self._inner.shape_of(data) != node.shape:  # it has fewer leading axes of size 1
                data = self._inner._reshape(data, node.shape)
            node.store(data)
            self._pending.discard(node.owner)
            self._unsurveyed_bytes += node.nbytes


def _abandoned(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in reach(nodes).arrays if not node.is_held]
