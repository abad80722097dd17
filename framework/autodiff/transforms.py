"""From a function to its derivatives, as in `torch.func`. Arguments and results may be nested."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from framework.api import check
from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.nesting import entries_for, map_tensors, tensors_in, with_tensors
from framework.api.operands import scalar_like
from framework.api.tensor import Tensor
from framework.autodiff.backend import Level
from framework.autodiff.backward import backpropagate
from framework.autodiff.graph import Node, zeros
from framework.autodiff.levels import fresh_level

Function = Callable[..., Any]
Argnums = int | tuple[int, ...]

_GOLDEN_RATIO = 0.6180339887


def check_function(name: str, function: object) -> None:
    if not callable(function):
        advice = "; for the gradients of a tensor, call its .backward()" * (name == "grad")
        raise TypeError(f"{name}: expected a function, got {type(function).__name__}{advice}")


def positions_of(name: str, argnums: Argnums, args: Sequence[Any]) -> list[int]:
    positions = [argnums] if isinstance(argnums, int) else list(argnums)
    for position in positions:
        if not -len(args) <= position < len(args):
            raise TypeError(f"{name}: argnums has {position}, but got {len(args)} arguments")
    return [position % len(args) for position in positions]


class Recording:
    """A run of a function at a level of its own, which tracks the tensors at some positions."""

    def __init__(
        self,
        name: str,
        function: Function,
        args: Sequence[Any],
        positions: Sequence[int],
        kwargs: dict[str, Any],
        has_aux: bool = False,
    ) -> None:
        self._level, arguments = Level(fresh_level()), list(args)

        def leaf(x: Tensor[Any]) -> Tensor[Any]:
            check.kind(name, x, Float)
            return self._level.over(x.backend.base).leaf(x)

        for position in dict.fromkeys(positions):
            x = args[position]
            if not isinstance(x, int | float) and next(tensors_in(x), None) is None:
                check.not_a_tensor(name, x)
            arguments[position] = map_tensors(leaf, _as_tensor(x))
        leaves = [x for position in positions for x in tensors_in(arguments[position])]
        self._leaves = [(x.primitive.node, x.primitive.value) for x in leaves]
        self.inputs = map_tensors(self._untracked, tuple([arguments[at] for at in positions]))
        try:
            result = function(*arguments, **kwargs)
        finally:
            self._level.close()
        if has_aux and not (isinstance(result, tuple) and len(result) == 2):
            raise TypeError(f"{name}: with has_aux, the function must return (result, aux)")
        result, aux = result if has_aux else (result, None)
        self._roots = [x.primitive.node if self._has(x) else None for x in tensors_in(result)]
        if not self._roots:
            check.not_a_tensor(name, result)
        self.result, self.aux = map_tensors(self._untracked, (result, aux))

    def _has(self, x: Tensor[Any]) -> bool:
        return getattr(x.backend, "tracking", None) is self._level

    def _untracked(self, x: Tensor[Any]) -> Tensor[Any]:
        value: Tensor[Any] = x.primitive.value.clone() if self._has(x) else x
        return value

    def pull(self, grads: Sequence[Any], retain_graph: bool = False) -> list[Tensor[Any]]:
        """A gradient for each tensor of `inputs`, from one or None for each of `result`."""
        pairs = enumerate(zip(self._roots, grads, strict=True))
        edges = [(root, itemgetter(at)) for at, (root, x) in pairs if root and x is not None]
        seeds: Any = grads
        found = backpropagate(Node(edges, None, None), seeds, retain_graph)
        return [
            found[node].clone() if node in found else zeros(x.shape, x.dtype, x).clone()
            for node, x in self._leaves
        ]

    def pushforward(self) -> Callable[[Sequence[Any]], list[Tensor[Any]]]:
        """From a tangent or None for each tensor of `inputs` to one for each of `result`.

        `pull` is linear, so its own gradient is its transpose. No op needs a rule for that.
        """
        results = [*tensors_in(self.result)]
        places = [at for at, root in enumerate(self._roots) if root]
        seeds = [_anywhere(results[at]) if at in places else None for at in range(len(results))]
        linear = Recording("jvp", lambda *grads: self.pull(grads), seeds, places, {})

        def push(tangents: Sequence[Any]) -> list[Tensor[Any]]:
            # An empty one moves nothing, but its sum of 0 could meet an infinite slope.
            moves = [x if x is not None and x.numel() else None for x in tangents]
            found = dict(zip(places, linear.pull(moves, retain_graph=True), strict=True))
            return [found[at] if at in found else F.zeros_like(x) for at, x in enumerate(results)]

        return push


def _as_tensor(x: Any) -> Any:
    return tensor(x, Float) if isinstance(x, int | float) else x


def _anywhere(like: Tensor[Any]) -> Tensor[Any]:
    """Uneven, so that no gradient cancels to 0: a rule may mask the terms whose gradient is."""
    steps = F.arange(like.numel(), backend=like.backend) % 4093
    return ((steps.float() * _GOLDEN_RATIO) % 1 + 0.5).cast(like.dtype).reshape(like.shape)


def _alike(what: str, given: Any, like: Any) -> list[Tensor[Any]]:
    """The tensors of `given`, in the order of those of `like`, whose nesting and shapes it has."""
    found = [*map(_as_tensor, entries_for(what, given, like, spreads=False))]
    for x, other in zip(found, tensors_in(like), strict=True):
        check.kind(what.partition(":")[0], x, other.kind)
        if x.shape != other.shape:
            raise ValueError(f"{what} has shape {x.shape} for a tensor of shape {other.shape}")
    return [x.cast(other.dtype) for x, other in zip(found, tensors_in(like), strict=True)]


def grad_and_value(function: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """As `grad`, but it gives the gradient and what the function returned."""
    check_function("grad", function)

    @functools.wraps(function, updated=())
    def both(*args: Any, **kwargs: Any) -> Any:
        run = Recording(
            "grad", function, args, positions_of("grad", argnums, args), kwargs, has_aux
        )
        check.kind("grad", out := run.result, Float)
        if out.numel() != 1:
            raise ValueError(f"grad: the function returned shape {out.shape}; sum it to one number")
        found = with_tensors(run.inputs, run.pull([scalar_like(out, 1).expand(out.shape)]))
        return found[0] if isinstance(argnums, int) else found, (out, run.aux) if has_aux else out

    return both


def grad(function: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """The gradient of a function that returns one number, as a function of the same arguments.

    It nests to any order, and its result is tracked wherever its arguments are.

    Args:
        argnums: The position of the argument to differentiate by; several give a tuple.
        has_aux: The function returns a pair, whose second part comes back beside the gradient.
    """
    both = grad_and_value(function, argnums, has_aux)

    @functools.wraps(function, updated=())
    def gradient(*args: Any, **kwargs: Any) -> Any:
        found, value = both(*args, **kwargs)
        return (found, value[1]) if has_aux else found

    return gradient


def vjp(function: Function, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """The function's result, and a function from a gradient for that to a tuple of the arguments'.

    >>> import framework as fw
    >>> y, pull = fw.vjp(fw.square, fw.tensor([1.0, 2.0]))
    >>> pull(fw.tensor([1.0, 10.0]))[0].tolist()
    [2.0, 40.0]
    """
    check_function("vjp", function)
    run = Recording("vjp", function, primals, range(len(primals)), {}, has_aux)

    def pull(grads: Any) -> tuple[Any, ...]:
        given = _alike("vjp: the gradient", grads, run.result)
        return with_tensors(run.inputs, run.pull(given, retain_graph=True))

    return (run.result, pull, run.aux) if has_aux else (run.result, pull)


def jvp(
    function: Function, primals: tuple[Any, ...], tangents: tuple[Any, ...], has_aux: bool = False
) -> tuple[Any, ...]:
    """The function's result at `primals`, and how fast it moves as they move by `tangents`.

    >>> import framework as fw
    >>> fw.jvp(fw.square, (fw.tensor([1.0, 2.0]),), (fw.tensor([1.0, 10.0]),))[1].tolist()
    [2.0, 40.0]
    """
    check_function("jvp", function)
    if not (isinstance(primals, tuple) and isinstance(tangents, tuple)):
        raise TypeError("jvp: primals and tangents must be tuples, with an entry for each argument")
    run = Recording("jvp", function, primals, range(len(primals)), {}, has_aux)
    moves = with_tensors(
        run.result, run.pushforward()(_alike("jvp: tangents", tangents, run.inputs))
    )
    return (run.result, moves, run.aux) if has_aux else (run.result, moves)
