"""The graph that rules record: what they call, and the nodes that come of it."""

from __future__ import annotations

import itertools
import sys
from collections import deque
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeAlias
from weakref import ref

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, code_of
from framework.trait.packages import kernel_of
from framework.trait.shapes import reduced_shape

# From the gradient of an op's result to the gradient of one input.
Backward: TypeAlias = Callable[[Any], Any]

_clock = itertools.count()
_to_free: deque[object] = deque()


class Node:
    """A tracked value's place in the graph. It holds no data but what its edges' closures hold.

    A node with no shape is a junction: its gradient is a list, for several inputs or results.
    """

    __slots__ = ("dtype", "edges", "order", "shape", "values")

    def __init__(
        self, edges: Sequence[tuple[Node, Backward]], shape: Shape | None, dtype: DType | None
    ) -> None:
        self.edges: Sequence[tuple[Node, Backward]] | None = edges  # None once freed
        self.shape = shape
        self.dtype = dtype
        # Every node is younger than its inputs, so age orders the backward pass.
        self.order = next(_clock)
        # For `create_graph`. A parameter keeps its node when it gets new values.
        self.values: tuple[ref[Tensor[Any]], ...] = ()

    if sys.platform == "emscripten":

        def __del__(self) -> None:
            """Free a chain in a loop. Python would recurse past the end of a browser's stack."""
            outermost = not _to_free
            _to_free.append(self.edges)
            self.edges = None
            while outermost and _to_free:
                _to_free[0] = None  # its place stays taken while the nodes that it held queue up
                _to_free.popleft()


class Tracked:
    """Autodiff's primitive: a tensor one level down, and its node unless it is a constant."""

    __slots__ = ("node", "value")

    def __init__(self, value: Tensor[Any], node: Node | None = None) -> None:
        self.value = value
        self.node = node
        if node is not None:
            if node.values:
                node.values = tuple(
                    [x for x in node.values if x() is not None and x() is not value]
                )
            node.values += (ref(value),)


class Parts(dict[int, Tensor[Any]]):
    """The gradients that have arrived for an op with several results, by position."""

    def __iadd__(self, other: Parts) -> Parts:
        for index, part in other.items():
            self[index] = self[index] + part if index in self else part
        return self


class Padded(tuple[Tensor[Any], ...]):
    """The gradients of all of an op's results, with zeros at the places that are not in `used`."""

    used: list[int]


Source: TypeAlias = Tracked | Sequence[Tracked | None] | None
Edges: TypeAlias = list[tuple[Node, Backward]]


class ByKernel:
    """An op's gradients from one kernel. Where that cannot run, the edges' functions give them.

    A `fallback` replaces those, and gives a list. A call gives a lone gradient as it is.
    """

    fallback: Backward | None = None
    # For an op of several inputs: the shape of each that is tracked, and where each edge's are.
    wanted: list[Shape | None] | None = None
    places: Sequence[int | slice] = (0,)

    def __init__(self, backend: Backend[Any], kernel: tuple[Any, ...], edges: Edges) -> None:
        self.backend, self.kernel, self.edges = backend, kernel, edges

    def __call__(self, grad: Tensor[Any] | tuple[Tensor[Any], ...]) -> Any:
        if not (parts := self._from_kernel(grad)):
            parts = self.fallback(grad) if self.fallback else [f(grad) for _, f in self.edges]
        return parts if len(parts) > 1 else parts[0]

    def _from_kernel(self, grad: Any) -> list[Any] | None:
        op, *rest = self.kernel
        if (method := kernel_of(self.backend, op, "__backward")) is None:
            return None
        given: list[Any] = [self.wanted or [self.edges[0][0].shape]]
        if isinstance(grad, tuple):
            if any(x.backend is not self.backend for x in grad):
                return None
            given.append([x.primitive for x in grad])
            grad = grad[0]
        else:
            rest.insert(0, grad)
        for x in rest:
            if type(x) is Tensor:
                if x.backend is not self.backend:  # tracked, for a higher derivative
                    return None
                x = x.primitive
            given.append(x)
        if (found := method(*given)) is None:
            return None
        tensors = [None if x is None else grad.wrap(x) for x in found]
        return [tensors[place] for place in self.places]


def _by_kernel(
    backend: Backend[Any],
    kernel: tuple[Any, ...],
    inputs: Sequence[tuple[Source, Backward]],
    edges: Edges,
) -> Edges:
    """One edge for all the inputs, if the backend has the kernel."""
    if kernel_of(backend, kernel[0], "__backward") is None:
        return edges
    wanted, places = list[Shape | None](), list[int | slice]()
    for source, _ in inputs:
        start, is_joint = len(wanted), isinstance(source, tuple)
        for x in source if isinstance(source, tuple) else (source,):
            wanted.append(x.node.shape if isinstance(x, Tracked) and x.node else None)
        if wanted[start:].count(None) < len(wanted) - start:
            places.append(slice(start, len(wanted)) if is_joint else start)
    backward = ByKernel(backend, kernel, edges)
    backward.wanted, backward.places = wanted, places
    if len(edges) == 1:
        return [(edges[0][0], backward)]
    members = [(parent, itemgetter(index)) for index, (parent, _) in enumerate(edges)]
    return [(Node(members, None, None), backward)]


def record(
    out: Tensor[Any], *inputs: tuple[Source, Backward], kernel: tuple[Any, ...] | None = None
) -> Tracked:
    """Track `out`, given each input with the function for its gradient.

    The functions of untracked inputs are dropped at once, and with them the values that only they
    need. A function may return any shape that the input broadcasts to or from. Several inputs may
    share one function, which then returns a gradient for each.

    `kernel` is an op's name, and the arguments of its backward kernel. On a backend that has that,
    it gives the first derivatives in place of the functions.
    """
    edges = []
    for source, backward in inputs:
        if type(source) is not Tracked:
            edges += _edges([(source, backward)])
        elif source.node is not None:  # as `_edges` does, without its call
            edges.append((source.node, backward))
    if not edges or code_of(out.dtype) != "f":
        return Tracked(out)
    if kernel and len(inputs) == 1 and type(source) is Tracked:
        edges = [(edges[0][0], ByKernel(out.backend, kernel, edges))]
    elif kernel:
        edges = _by_kernel(out.backend, kernel, inputs, edges)
    return Tracked(out, Node(edges, out.shape, out.dtype))


def record_all(
    outs: Sequence[Tensor[Any]],
    *inputs: tuple[Source, Backward],
    kernel: tuple[Any, ...] | None = None,
) -> tuple[Any, ...]:
    """As `record`, for several results. The functions get a tuple, with zeros for unused ones."""
    layouts = [(out.shape, out.dtype) for out in outs]

    def complete(parts: Parts) -> Padded:
        like = next(iter(parts.values()))
        padded = Padded(
            parts[index] if index in parts else zeros(shape, dtype, like)
            for index, (shape, dtype) in enumerate(layouts)
        )
        padded.used = sorted(parts)
        return padded

    edges = _edges(inputs)
    if not edges:
        return tuple(Tracked(out) for out in outs)
    if kernel:
        edges = _by_kernel(outs[0].backend, kernel, inputs, edges)
    junction = Node([(Node(edges, None, None), complete)], None, None)
    junction.values = tuple(map(ref, outs))
    return tuple([result_at(junction, index, out) for index, out in enumerate(outs)])


def result_at(junction: Node, index: int, out: Tensor[Any]) -> Tracked:
    """One of an op's results. Its junction has the values of them all, as a rule may read any."""
    if code_of(out.dtype) != "f":
        return Tracked(out)
    return Tracked(out, Node([(junction, lambda grad: Parts({index: grad}))], out.shape, out.dtype))


def shared_backward(out: Tracked) -> Backward | None:
    """The first function behind a result of `record_all`; None for any other result."""
    node = out.node
    for _ in range(2):  # the junction of the results, and then that of the inputs
        node = node.edges[0][0] if node and node.edges else None
        if node is None or node.shape is not None:
            return None
    return node.edges[0][1] if node and node.edges else None


def _edges(inputs: Sequence[tuple[Source, Backward]]) -> Edges:
    edges = []
    for source, backward in inputs:
        if isinstance(source, Tracked):
            if source.node is not None:
                edges.append((source.node, backward))
        elif source is not None:
            nodes = enumerate([item and item.node for item in source])
            members = [(node, itemgetter(index)) for index, node in nodes if node]
            if members:
                edges.append((Node(members, None, None), backward))
    return edges


def untracked(out: Tensor[Any]) -> Tracked:
    """A result through which no gradient flows."""
    return Tracked(out)


def unwrap(source: Tracked | Sequence[Tracked] | None) -> Any:
    """The tensors one level down in an optional input or a list."""
    if source is None:
        return None
    return source.value if isinstance(source, Tracked) else [item.value for item in source]


def zeros(shape: Shape, dtype: DType, like: Tensor[Any]) -> Tensor[Any]:
    """Zeros on the backend of `like` that take no memory."""
    backend: Any = like.backend
    if backend.recorder is None:  # the ops' checks would cost a small layer a tenth of its time
        return like.wrap(backend._expand(backend.full((), 0, dtype), shape))
    return F.full((), 0, dtype=dtype, backend=backend).expand(shape)


def restore_axes(reduced: Tensor[Any], shape: Shape, dim: int | Sequence[int]) -> Tensor[Any]:
    """A reduction's result, or its gradient, repeated along the axes that it lost."""
    return reduced.reshape(reduced_shape(shape, dim, keepdim=True)).expand(shape)
