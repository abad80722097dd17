"""Whole Jacobians, from `vmap` over a basis."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from framework.api import functional as F
from framework.api.nesting import tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.mapping import vmap
from framework.autodiff.transforms import Argnums, Function, Recording, check_function, positions_of

Blocks = Sequence[Sequence[Tensor[Any]]]


def jacrev(function: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """The Jacobian, a row at a time: the cheaper way where results have fewer elements than arguments.

    Each tensor of the result becomes what the arguments at `argnums` are, with its axes before theirs.

    >>> import framework as fw
    >>> fw.jacrev(fw.square)(fw.tensor([1.0, 2.0])).tolist()
    [[2.0, 0.0], [0.0, 4.0]]
    """

    def blocks(run: Recording) -> Blocks:
        return _over_bases(functools.partial(run.pull, retain_graph=True), run.result, 0)

    return _jacobian("jacrev", blocks, function, argnums, has_aux)


def jacfwd(function: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """As `jacrev`, a column at a time."""

    def blocks(run: Recording) -> Blocks:
        return [*zip(*_over_bases(run.pushforward(), run.inputs, -1), strict=True)]

    return _jacobian("jacfwd", blocks, function, argnums, has_aux)


def hessian(function: Function, argnums: Argnums = 0) -> Function:
    """The Jacobian of the Jacobian."""
    return jacrev(jacrev(function, argnums), argnums)


def _over_bases(linear: Callable[[Sequence[Any]], Any], side: Any, axis: int) -> Blocks:
    """For each tensor of `side`, what a linear map gives for each of its elements, along `axis`."""
    tensors = [*tensors_in(side)]

    def alone(place: int, x: Tensor[Any]) -> Any:
        return linear([x if at == place else None for at in range(len(tensors))])

    def basis(x: Tensor[Any]) -> Tensor[Any]:
        return F.eye(x.numel(), dtype=x.dtype, backend=x.backend).reshape(x.numel(), *x.shape)

    return [vmap(alone, (None, 0), axis, "same")(at, basis(x)) for at, x in enumerate(tensors)]


def _jacobian(
    name: str,
    blocks: Callable[[Recording], Blocks],
    function: Function,
    argnums: Argnums,
    has_aux: bool,
) -> Function:
    check_function(name, function)

    @functools.wraps(function, updated=())
    def jacobian(*args: Any, **kwargs: Any) -> Any:
        run = Recording(name, function, args, positions_of(name, argnums, args), kwargs, has_aux)
        inputs = run.inputs[0] if isinstance(argnums, int) else run.inputs

        def row(out: Tensor[Any], parts: Sequence[Tensor[Any]]) -> Any:
            pairs = zip(parts, tensors_in(inputs), strict=True)
            return with_tensors(inputs, [part.reshape(out.shape + x.shape) for part, x in pairs])

        found = with_tensors(run.result, map(row, tensors_in(run.result), blocks(run)))
        return (found, run.aux) if has_aux else found

    return jacobian
