"""`fw.checkpoint`: drop a function's graph, and run it again when the backward pass gets there.

The function is recorded as usual. Walking its graph back to the nodes that are older than the call
finds its sources, whether they were arguments or it closed over them. One step from its results to
those sources then replaces the graph.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar

import numpy as np

from framework.api import autocasting, batches
from framework.api.donation import stored
from framework.api.index_checks import holds_anywhere
from framework.api.journal import Journal
from framework.api.nesting import map_tensors, tensors_in
from framework.api.operands import alias
from framework.api.tensor import Tensor
from framework.autodiff.backend import Level
from framework.autodiff.backward import backpropagate
from framework.autodiff.graph import Backward, Node, Parts, Tracked
from framework.autodiff.levels import paused_as_at, paused_level
from framework.autodiff.retracking import is_retracking
from framework.trait.dtypes import float_limits
from framework.trait.seeding import borrowed, replaying

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def checkpoint(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """`function(*args, **kwargs)`, keeping none of the values inside it for `backward`.

    `backward` runs it again, with the same random numbers and with every module as it was, and
    then undoes what that second run did to them. It may return tensors in tuples, lists and dicts.
    If the second run gives other results than the first, `backward` raises.

    >>> import framework as fw
    >>> w = fw.tensor([3.0]).require_grad()
    >>> fw.checkpoint(lambda x: x * w * w, fw.tensor([2.0])).backward()[w].tolist()
    [12.0]
    """
    with borrowed() as random:
        call, start = _Call(function, random, args, kwargs), _now()
        result = function(*args, **kwargs)
    level = max((_level(x) for x in tensors_in(result)), key=_number, default=None)
    if level is None:
        return result
    if (mapping := batches.innermost.get()) and mapping.level > level.number:
        return result  # that `vmap` will have ended by the time of a second run
    outputs = _outputs(result, level)
    inside, sources = _explore([x.primitive.node for x in outputs], start)
    if any(not node.edges for node in inside):
        return result  # it made a leaf or freed a graph, which a second run could not bring back

    joint = _Segment(call, level, outputs, sources).joint()
    positions = iter(range(len(outputs)))

    def reattach(x: Tensor[Any]) -> Tensor[Any]:
        if _level(x) is not level:
            return x
        position = next(positions)
        node = Node([(joint, lambda grad: Parts({position: grad}))], x.shape, x.dtype)
        return Tensor(x.backend, Tracked(x.primitive.value, node))

    return map_tensors(reattach, result)


class _Call:
    """All that it takes to repeat a call."""

    def __init__(
        self, function: Callable[..., Any], random: dict[str, Any], *arguments: Any
    ) -> None:
        self._function = function
        self._arguments = map_tensors(_snapshot, arguments)
        self._random = random
        self._paused, self._autocast = paused_level(), autocasting.current.get()
        self.journal = Journal()

    def repeat(self, level: Level) -> list[Tensor[Any]]:
        """Its results that `level` tracks."""
        args, kwargs = map_tensors(_snapshot, self._arguments)
        with self._recording(level), autocasting.autocast(self._autocast):
            return [_snapshot(x) for x in _outputs(self._function(*args, **kwargs), level)]

    @contextmanager
    def _recording(self, level: Level) -> Iterator[None]:
        # `backward` may be called under `no_grad`, and `fw.grad` closes its level before it.
        was_open, level.open = level.open, True
        try:
            with replaying(self._random), paused_as_at(self._paused):
                yield
        finally:
            if not was_open:
                level.close()


class _Segment:
    """What stands in the graph for a call."""

    def __init__(
        self, call: _Call, level: Level, outputs: list[Tensor[Any]], sources: list[Node]
    ) -> None:
        self._call, self._level, self._sources = call, level, sources
        self._results = [x.detach() for x in outputs]
        self._fan = Node([(node, itemgetter(at)) for at, node in enumerate(sources)], None, None)
        self._all_edges: Sequence[tuple[Node, Backward]] = ()

    def joint(self) -> Node:
        """The node at which the gradients of the call's results arrive."""
        return Node([(self._fan, self._backward)], None, None)

    def _backward(self, arrived: Parts) -> Parts:
        if is_retracking.get():
            raise RuntimeError(
                "checkpoint: create_graph cannot go through it; nest fw.grad for a higher derivative"
            )
        # The pass stays inside the block, because checkpoints within this one run again there.
        with self._call.journal.rewound():
            found = self._recompute(arrived)
        # A source that only unused results depend on gets no gradient, rather than zeros.
        self._all_edges = self._all_edges or self._fan.edges or ()
        self._fan.edges = [self._all_edges[at] for at in found]
        return found

    def _recompute(self, arrived: Parts) -> Parts:
        start = _now()
        outputs = self._call.repeat(self._level)
        nodes = [x.primitive.node for x in outputs]
        inside, sources = _explore(nodes, start)
        if len(outputs) != len(self._results) or set(sources) != set(self._sources):
            raise RuntimeError(
                "checkpoint: the function used other tensors when it ran again. A lambda made in "
                "a loop sees the last value of the loop's variable, so pass that as an argument"
            )
        if not all(map(_agree, self._results, outputs)):
            raise RuntimeError(
                "checkpoint: the function gave other results when it ran again, so its gradients "
                "would be wrong. Pass it as arguments any variable, array or tensor that changes "
                "before `backward`, and any random numbers from another library or thread"
            )
        # Leaves stand in for the sources, so that this pass stops there.
        stops = {source: Node((), source.shape, source.dtype) for source in self._sources}
        for source, stop in stops.items():
            stop.order = source.order
        root = Node([(nodes[at], itemgetter(at)) for at in arrived], None, None)
        for node in (root, *inside):
            node.edges = [(stops.get(parent, parent), rule) for parent, rule in node.edges or ()]
        seeds: Any = arrived
        reached = backpropagate(root, seeds, retain_graph=False)
        return Parts({at: reached[n] for at, n in enumerate(stops.values()) if n in reached})


def _agree(first: Tensor[Any], again: Tensor[Any]) -> bool:
    """Whether they differ by rounding at most: a fused or scattered sum may be grouped anew."""
    again = again.detach()
    if (first.shape, first.dtype, first.backend) != (again.shape, again.dtype, again.backend):
        return False
    if not holds_anywhere(first != again):  # on the device, as this is nearly always the answer
        return True
    ours, theirs = stored(first).numpy(), stored(again).numpy()
    largest = float(np.abs(ours).max(initial=0, where=np.isfinite(ours)))
    slack = largest * float_limits(first.dtype).eps ** 0.67
    with np.errstate(all="ignore"):
        return np.allclose(ours, theirs, rtol=0, atol=slack, equal_nan=True)


def _now() -> int:
    return Node((), None, None).order


def _snapshot(x: Tensor[Any]) -> Tensor[Any]:
    """Unlike `clone`, it adds no node. A donated tensor keeps its memory, which is needed again."""
    return alias(x, x.backend if x.backend.recorder else x.backend.base)


def _level(x: Tensor[Any]) -> Level | None:
    return getattr(x.backend, "tracking", None)


def _number(level: Level | None) -> int:
    return 0 if level is None else level.number


def _outputs(result: object, level: Level) -> list[Tensor[Any]]:
    return [x for x in tensors_in(result) if _level(x) is level]


def _explore(ends: list[Node], start: int) -> tuple[list[Node], list[Node]]:
    """The nodes made since `start` that lead to `ends`, and the older ones that those use."""
    seen, waiting = dict.fromkeys(ends), list(ends)
    while waiting:
        node = waiting.pop()
        for parent, _ in node.edges or () if node.order > start else ():
            if parent not in seen:
                seen[parent] = None
                waiting.append(parent)
    return [n for n in seen if n.order > start], [n for n in seen if n.order < start]
