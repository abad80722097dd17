"""`fw.custom_gradient`: a function with a gradient of the user's own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from framework.api.nesting import map_tensors, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.mapping import with_gradient
from framework.autodiff.transforms import check_function
from framework.autodiff.unbatched import Tensors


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

        return with_gradient(what, rule, [*tensors_in((args, kwargs))])[0]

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
