"""`fw.custom_gradient`: a function with a gradient of the user's own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from framework.api.nesting import map_tensors, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.mapping import vmap
from framework.autodiff.transforms import check_function
from framework.autodiff.unbatched import Tensors, below, is_at, newest, tracked
from framework.trait.seeding import borrowed, replaying

# From tensors to a result, and to a function from its tensors' gradients to theirs.
Rule = Callable[..., tuple[Any, Callable[[Tensors], Sequence[Any]]]]


def custom_gradient(function: Callable[..., tuple[Any, Callable[..., Any]]]) -> Callable[..., Any]:
    """A decorator for a function that returns its result, and a function for its gradient.

    That one takes the result's gradient, in the form of the result. It gives a gradient or None for
    each tensor among the arguments, in order. For a higher derivative, both run again.

    >>> import framework as fw
    >>> rounded = fw.custom_gradient(lambda x: (x.round(), lambda grad: grad))
    >>> fw.grad(rounded)(0.3).item()
    1.0
    """
    check_function("custom_gradient", function)
    what = f"custom_gradient: {getattr(function, '__name__', 'the function')}"

    @functools.wraps(function, updated=())
    def run(*args: Any, **kwargs: Any) -> Any:
        def rule(*inputs: Tensor[Any]) -> tuple[Any, Any]:
            given, named = with_tensors((args, kwargs), inputs)
            found = function(*given, **named)
            if not (isinstance(found, tuple) and len(found) == 2 and callable(found[1])):
                raise TypeError(f"{what} must return its result and a function")
            result, backward = found
            form = map_tensors(lambda x: x.detach(), result)
            return result, lambda grads: _checked(what, backward(with_tensors(form, grads)), inputs)

        return _applied(what, rule, [*tensors_in((args, kwargs))])[0]

    return run


def _checked(what: str, grads: Any, inputs: Tensors) -> Sequence[Any]:
    grads = grads if isinstance(grads, tuple | list) else [grads]
    if len(grads) != len(inputs):
        raise ValueError(f"{what} takes {len(inputs)} tensors, but gave {len(grads)} gradients")
    for grad, x in zip(grads, inputs, strict=True):
        if grad is not None and getattr(grad, "shape", None) != x.shape:
            found = getattr(grad, "shape", type(grad).__name__)
            raise ValueError(f"{what} gave {found} as the gradient of a tensor of shape {x.shape}")
    return list(grads)


def _applied(what: str, rule: Rule, tensors: Tensors) -> tuple[Any, Any]:
    """The result, with this gradient at every level; and the rule's function for the plain values."""
    if (top := newest(tensors)) is None:
        result, backward = rule(*tensors)
        if newest([*tensors_in(result)]) is not None:
            raise ValueError(f"{what} uses a tracked or mapped tensor that is not an argument")
        return result, backward
    values = below(top, tensors)
    if not top.tracks:
        axes = tuple([0 if is_at(top, x) else None for x in tensors])
        return map_tensors(top.batch.entered, _applied(what, _mapped(rule, axes), values)[0]), None
    with borrowed() as random:
        result, plain = _applied(what, rule, values)

    def gradients(grads: Tensors) -> Any:
        if newest(values) is None:
            return plain(grads)
        with replaying(random):  # what it keeps for the gradient must be tracked too
            return rule(*values)[1](grads)

    return tracked(top, tensors, result, gradients), plain


def _mapped(rule: Rule, axes: tuple[int | None, ...]) -> Rule:
    """The backward pass sums the items' gradients of a tensor that they share."""

    def whole(*inputs: Tensor[Any]) -> tuple[Any, Any]:
        def backward(grads: Tensors) -> Any:
            with replaying(random):
                return vmap(lambda xs, gs: rule(*xs)[1](gs), (axes, 0))(inputs, [*grads])

        with borrowed() as random:
            return vmap(lambda *xs: rule(*xs)[0], axes)(*inputs), backward

    return whole
