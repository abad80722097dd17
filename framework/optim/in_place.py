"""Running an update rule over the memory of the parameter and its state."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.trait import ownership

# The rules that are one op, each with its kernel's arguments. A rule of several ops might overwrite
# the parameter with its first, and read it with its second.
_ARGUMENTS: dict[object, list[str]] = {
    rule: list(inspect.signature(rule).parameters)
    for rule in (F._adagrad_update, F._adam_update, F._rmsprop_update, F._sgd_update)
}
_PLAIN = {bool, int, float}


def apply_rule(
    rule: Callable[..., Sequence[Tensor[Any]]],
    values: Tensor[Any],
    gradient: Tensor[Any],
    state: list[Tensor[Any] | None],
    attributes: dict[str, Any],
) -> Sequence[Tensor[Any]]:
    """The new values and state, with which the caller must replace the old.

    The optimizer has made these tensors alike, so where it can this calls the kernel itself: for a
    small model, the op's checks would take as long as the updates.
    """
    backend, names = values.backend, _ARGUMENTS.get(rule)
    held = [values, *[x for x in state if x is not None]]
    form = (gradient.backend, gradient.dtype, gradient.shape)
    is_alike = [(x.backend, x.dtype, x.shape) for x in held].count(form) == len(held)
    kernel = f"{rule.__name__}__forward" if names else ""
    if (
        names
        and is_alike
        and hasattr(backend, kernel)
        and _PLAIN.issuperset(map(type, attributes.values()))
    ):
        spare = {id(x.primitive) for x in held if backend.is_sole_holder(x)}
        arguments = [None if x is None else x.primitive for x in (values, gradient, *state)]
        arguments += [attributes[name] for name in names[len(arguments) :]]
        results = ownership.run_offering(backend, kernel, (values.shape, *arguments), spare)
        if results is not None:
            return values.wrap_all(results)
    return rule(values.clone(), gradient, *state, **attributes)
