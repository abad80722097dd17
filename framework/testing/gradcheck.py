"""Checking the gradient of any function against finite differences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.nesting import tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.transforms import vjp
from framework.testing.compare import first_index
from framework.trait.dtypes import Array


def gradcheck(
    function: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
) -> bool:
    """Fail unless the whole Jacobian agrees with central differences. It takes two calls an element.

    Args:
        inputs: A tensor, or a tuple of arguments. Each Float tensor is checked, and must be float64.
    """
    __tracebackhide__ = True
    args = inputs if isinstance(inputs, tuple) else (inputs,)
    floats = [x.detach() for x in tensors_in(args) if x.kind is Float]
    if not floats or any(x.dtype != "float64" for x in floats):
        raise TypeError("gradcheck: needs Float inputs, all float64; cast them")

    def flat(*given: Tensor[Any]) -> list[Tensor[Any]]:
        rest = iter(given)
        placed = [next(rest) if x.kind is Float else x for x in tensors_in(args)]
        found = [y for y in tensors_in(function(*with_tensors(args, placed))) if y.kind is Float]
        if not found:
            raise TypeError("gradcheck: the function returns no Float tensor")
        return found

    def like(x: Tensor[Any], values: Array) -> Tensor[Any]:
        return tensor(values.reshape(x.shape), x.dtype, x.backend)

    def values_at(place: int, step: Array) -> Array:
        moved = [x + like(x, step) if at == place else x for at, x in enumerate(floats)]
        return np.concatenate([y.numpy().ravel() for y in flat(*moved)])

    results, pull = vjp(flat, *floats)
    ends = np.cumsum([y.numel() for y in results])
    rows = [pull([*map(like, results, np.split(row, ends[:-1]))]) for row in np.eye(ends[-1])]
    for place, x in enumerate(floats):
        shape, steps = (ends[-1], x.numel()), np.eye(x.numel()) * eps
        ours = np.reshape([row[place].numpy() for row in rows], shape)
        columns = [values_at(place, step) - values_at(place, -step) for step in steps]
        true = np.reshape(columns, shape[::-1]).T / (2 * eps)
        if (wrong := ~np.isclose(ours, true, rtol, atol)).any():
            row, column = first_index(wrong)
            raise AssertionError(
                f"gradcheck: the slope of element {row} of the results by element {column} of Float "
                f"input {place} is {true[row, column]:.6g}, and the gradient says {ours[row, column]:.6g}"
            )
    return True
