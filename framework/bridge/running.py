"""Computing a call on real tensors, with our kernels and our autodiff."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import torch

from framework.api import check
from framework.api.donation import stored
from framework.api.tensor import Tensor
from framework.autodiff.backend import SHARED_LEVEL
from framework.autodiff.backward import backpropagate
from framework.autodiff.graph import Node, zeros
from framework.autodiff.levels import paused_level
from framework.backends.torch.runtime.dtypes import NAMES
from framework.bridge.calls import Call, Derivative, Flags, Slot
from framework.bridge.hosts import CPU, CpuHost, Host
from framework.trait.seeding import call_seeded

SEEDS = 2**62
_GIVEN = Slot.TENSOR
_hosts: dict[Any, Host] = {}


class Outline(NamedTuple):
    """What an op's result is like, beyond its tensors."""

    container: type | None  # None for one tensor
    constant: tuple[
        int, ...
    ] = ()  # the results that no gradient flows from, if one does from others

    def pack(self, results: Sequence[Any]) -> Any:
        if self.container is None:
            return results[0]
        return getattr(self.container, "_make", self.container)(results)


_ONE, _SEVERAL = Outline(None), Outline(tuple)


class Graph:
    """Our record of a function's run: the node of each input and result, or False if it is untracked."""

    __slots__ = ("leaves", "results")

    def __init__(self, level: Any, leaves: Sequence[Any], results: Sequence[Any]) -> None:
        nodes = [
            getattr(x, "backend", None) is level and x.primitive.node for x in (*leaves, *results)
        ]
        self.leaves: list[Any] = nodes[: len(leaves)]
        self.results: list[Any] = nodes[len(leaves) :]

    def gradients(
        self, call: Call, order: int, seeds: Sequence[Any], retain: bool = False
    ) -> list[Tensor[Any]]:
        """The results of the call's derivative of this order, of which this is the function."""
        wanted, used = call.derivatives[order - 1]
        if order == 1 and not any(self.results):
            raise RuntimeError(
                f"{call.name}: this op has no gradient for its inputs that require one; "
                "pass them detached"
            )
        roots = [self.results[place] for place in used]
        if len(roots) == 1 and roots[0]:
            found = backpropagate(roots[0], seeds[0], retain)
        else:
            edges = [(root, itemgetter(index)) for index, root in enumerate(roots) if root]
            found = backpropagate(Node(edges, None, None), seeds, retain) if edges else {}  # type: ignore[arg-type]
        return [
            found[leaf] if leaf in found else zeros(leaf.shape, leaf.dtype, seeds[0])
            for leaf, is_wanted in zip(self.leaves, wanted, strict=True)
            if is_wanted
        ]


class Tape:
    """A forward pass's graph, which reads the inputs and the results where they then lay."""

    __slots__ = ("graph", "places")

    def __init__(self, graph: Graph, inputs: Sequence[Any]) -> None:
        self.graph: Graph | None = graph
        self.places = places_of(inputs)

    def take(self, derivative: Derivative, tensors: Sequence[Any], retain: bool) -> Graph | None:
        """None if it cannot give this derivative, and so the forward pass must run again."""
        graph, wanted = self.graph, derivative.wanted
        if not retain:
            self.graph = None
        if graph is None or places_of(tensors[: len(wanted)]) != self.places:
            return None
        return (
            graph if all([x or not w for x, w in zip(graph.leaves, wanted, strict=True)]) else None
        )


def places_of(tensors: Sequence[Any]) -> list[Any]:
    return [(x.data_ptr(), x.stride()) for x in tensors]


def device_of(call: Call, tensors: Sequence[Any]) -> Any:
    """The one that all the op's inputs are on, with dtypes that we have."""
    place = None
    for x in tensors[1:] if call.seed is _GIVEN else tensors:
        if x.dtype not in NAMES:
            raise TypeError(f"{call.name}: there are no kernels for {x.dtype}")
        if place is None:
            place = x.device
        elif x.device != place:
            raise TypeError(
                f"{call.name}: got tensors on both {place} and {x.device}; move one with .to(...)"
            )
    return place or CPU


def _new_host(call: Call, place: Any) -> Host:
    if place.type not in ("cpu", "cuda"):
        raise TypeError(f"{call.name}: runs on cpu and cuda tensors, and got one on {place}")
    if place.type == "cpu":
        return _hosts.setdefault(place, CpuHost())
    return _hosts.setdefault(
        place, importlib.import_module("framework.bridge.cuda_host").CudaHost(place)
    )


class Run:
    """One computation. It records a `tape` for the gradients of the `wanted` inputs, if any is.

    `seed` is the one that a random op drew from, if the call had none.
    """

    __slots__ = ("_call", "_host", "_tensors", "outline", "results", "seed", "tape")

    def __init__(
        self,
        call: Call,
        tensors: Sequence[Any],
        wanted: Flags = (),
        earlier: Tape | None = None,
        in_c_order: bool = False,
    ) -> None:
        """`earlier` is the tape of the forward pass, for a first derivative."""
        self._call, self._tensors, place = call, tensors, device_of(call, tensors)
        self._host = _hosts.get(place) or _new_host(call, place)
        self.seed: int | None = None
        self.tape: Tape | None = None
        self.outline = _SEVERAL
        self.results: list[Any] = self._host.call(
            call_seeded, self._draw_seed, self._compute, wanted, earlier, in_c_order
        )

    def _draw_seed(self) -> int:
        self._host.check_can_draw(self._call.name)
        seed = self._call.seed
        if isinstance(seed, Slot):
            return int(self._tensors[0])
        if seed is None:
            seed = self.seed = self._new_seed()
        return seed

    def _new_seed(self) -> int:
        return int(torch.randint(SEEDS, (), device=CPU))

    def _compute(self, wanted: Flags, earlier: Tape | None, in_c_order: bool) -> list[Any]:
        call, tensors, host = self._call, self._tensors, self._host
        order, graph = len(call.derivatives), None
        results: Sequence[Tensor[Any]]
        if earlier and order == 1:
            retain = torch._C._autograd._get_current_graph_task_keep_graph()
            graph = earlier.take(call.derivatives[0], tensors, retain)
        if graph:
            results = graph.gradients(call, 1, self._ours(tensors[len(graph.leaves) :]), retain)
        elif order or True not in wanted:
            results = self._evaluated(order, self._inputs(), self._first_level)
        else:
            results = self._recorded(wanted)
        taken: set[int] = set()
        return [host.theirs(stored(x), taken, in_c_order) for x in results]

    def _ours(self, tensors: Sequence[Any]) -> list[Any]:
        host = self._host
        return [Tensor(host.backend, host.ours(x)) for x in tensors]

    def _inputs(self) -> list[Any]:
        if self._call.seed is _GIVEN:
            return [None, *self._ours(self._tensors[1:])]
        return self._ours(self._tensors)

    def _first_level(self) -> Any:
        """The shared level has plans for its ops already, but `fw.no_grad` would stop it."""
        return self._new_level() if paused_level() else SHARED_LEVEL.over(self._host.backend)

    def _new_level(self) -> Any:
        return SHARED_LEVEL.over(self._host.backend).at_fresh_level()

    def _recorded(self, wanted: Flags) -> Sequence[Tensor[Any]]:
        level = self._first_level()
        leaves = _leaves(level, self._inputs(), wanted)
        results = self._evaluated(0, leaves, self._new_level)
        graph = Graph(level, leaves, results)
        self.tape = Tape(graph, self._tensors)
        if len(results) > 1 and any(graph.results):
            constant = tuple([place for place, node in enumerate(graph.results) if not node])
            self.outline = Outline(self.outline.container, constant)
        return results

    def _evaluated(
        self, order: int, inputs: list[Any], make_level: Callable[[], Any]
    ) -> Sequence[Any]:
        if order:
            wanted, level = self._call.derivatives[order - 1].wanted, make_level()
            leaves = _leaves(level, inputs[: len(wanted)], wanted)
            graph = Graph(level, leaves, self._evaluated(order - 1, leaves, self._new_level))
            self.outline = _SEVERAL
            return graph.gradients(self._call, order, inputs[len(wanted) :])
        result = self._call.invoke(inputs)
        if isinstance(result, Tensor):
            self.outline = _ONE
            return (result,)
        if not isinstance(result, tuple | list) or not all(isinstance(x, Tensor) for x in result):
            raise TypeError(
                f"to_torch: {self._call.name} is no op: it gave {check.type_name(result)}, and "
                "not a Tensor or a tuple of them"
            )
        self.outline = Outline(type(result))
        return result


def _leaves(level: Any, inputs: Sequence[Any], wanted: Flags) -> list[Any]:
    return [level.leaf(x) if w else x for x, w in zip(inputs, wanted, strict=True)]
