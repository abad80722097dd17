"""Calling a module with other tensors in place of its own."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

from framework.api import check
from framework.api.journal import remember
from framework.api.nesting import map_tensors
from framework.api.operands import alias
from framework.api.tensor import Tensor
from framework.nn.module import Module
from framework.nn.parameter import become, declare

State = Mapping[str, Tensor[Any]]
Buffers = Mapping[str, tuple[Module, Tensor[Any]]]  # each with the module that holds it


def functional_call(
    module: Module,
    state: State | Sequence[State],
    args: Any = (),
    kwargs: Mapping[str, Any] | None = None,
) -> Any:
    """`module(*args, **kwargs)`, with these parameters and buffers by name. Gradients flow to them.

    The others stay the module's own. A buffer that the call updates is updated in `state`.

    >>> import framework as fw
    >>> weight = {"weight": fw.tensor([[2.0]])}
    >>> fw.nn.functional_call(fw.nn.Linear(1, 1, bias=False), weight, fw.ones(1)).tolist()
    [2.0]
    """
    states = [state] if isinstance(state, Mapping) else state
    buffers = {
        name: (holder, buffer)
        for path, holder in module.named_modules(remove_duplicate=False)
        for name, buffer in holder.named_buffers(path, recurse=False, remove_duplicate=False)
    }
    pairs = _paired(module, buffers, states)
    before = {own: alias(own, own.backend) for own in pairs}
    lent = {own: alias(given, given.backend) for own, given in pairs.items()}
    # The objects stay, so a tied weight and a list that holds one see the change too.
    for own, given in lent.items():
        become(own, given)
    try:
        result = module(*(args if isinstance(args, tuple) else (args,)), **(kwargs or {}))
        # It may be one of those objects, which are about to change back.
        return map_tensors(lambda x: alias(x, x.backend) if x in pairs else x, result)
    finally:
        for own, given in pairs.items():
            if own.primitive is not lent[own].primitive and given is not own:
                become(given, own)
            if given is not own:
                become(own, before[own])
        _hand_over_replaced(buffers, states)


def _hand_over_replaced(buffers: Buffers, states: Sequence[State]) -> None:
    """After `self.total = self.total + x`, the state gets the new tensor, and the module its own."""
    replaced = []
    for state in states:
        for name in buffers.keys() & state.keys():
            (holder, own), attribute = buffers[name], name.rpartition(".")[2]
            if (new := getattr(holder, attribute, None)) is not own:
                replaced.append((holder, attribute, own))
                if isinstance(state, MutableMapping):
                    state[name] = new
    for holder, attribute, own in replaced:
        remember(holder, attribute)
        vars(holder)[attribute] = own  # `setattr` would make another object of it


def _paired(
    module: Module, buffers: Buffers, states: Sequence[State]
) -> dict[Tensor[Any], Tensor[Any]]:
    """What stands in for each of the module's tensors."""
    parameters = dict(module.named_parameters(remove_duplicate=False))
    named = parameters | {name: buffer for name, (_, buffer) in buffers.items()}
    pairs: dict[Tensor[Any], Tensor[Any]] = {}
    for name, given in (item for state in states for item in state.items()):
        if name not in named:
            raise KeyError(f"functional_call: the module has no parameter or buffer {name!r}")
        check.kind("functional_call", given, (own := named[name]).kind)
        if given.shape != own.shape:
            raise ValueError(f"functional_call: {name!r} has shape {own.shape}, got {given.shape}")
        if pairs.setdefault(own, given) is not given:
            raise ValueError(
                f"functional_call: {name!r} is tied to a tensor that got another value"
            )
        if name in parameters:
            declare(own)  # or it would be none while it is no leaf
    return pairs
