"""The optimizers' steps, each one pass that writes over the buffers which were donated to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from framework.backends.numba.loops.copying import copied
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import computed_in, contiguous, store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.vectors import Lanes, over_slices
from framework.backends.numba.vmath.basic import maximum, sqrt
from framework.backends.numba.vmath.emit import Value, where
from framework.trait.dtypes import Array
from framework.trait.ownership import claim

_COST_PER_ELEMENT = 4


def _slope(value: Value, gradient: Value, sign: Value, decay: Value) -> Value:
    return where(decay.equals(0), sign * gradient, sign * gradient + decay * value)


@over_slices
def _sgd(value: Lanes, gradient: Lanes, velocity: Lanes | None, *numbers: Value) -> None:
    sign, decay, lr, momentum, undamped, nesterov = numbers
    slope = _slope(value, gradient, sign, decay)
    if velocity is not None:
        velocity.put(moved := momentum * velocity + undamped * slope)
        slope = where(nesterov > 0, slope + momentum * moved, moved)
    value.put(value - lr * slope)


@over_slices
def _adam(
    value: Lanes, gradient: Lanes, first: Lanes, second: Lanes, most: Lanes | None, *numbers: Value
) -> None:
    sign, decay, shrink, beta1, rest1, beta2, rest2, rate, correction, eps = numbers
    slope = _slope(value, gradient, sign, decay)
    first.put(mean := beta1 * first + rest1 * slope)
    second.put(square := beta2 * second + rest2 * slope * slope)
    if most is not None:
        most.put(square := maximum(most, square))
    value.put(value * shrink - rate * mean / (sqrt(square) * correction + eps))


@over_slices
def _rmsprop(
    value: Lanes,
    gradient: Lanes,
    squares: Lanes,
    velocity: Lanes | None,
    centre: Lanes | None,
    *numbers: Value,
) -> None:
    sign, decay, lr, alpha, rest, eps, momentum = numbers
    slope = _slope(value, gradient, sign, decay)
    squares.put(spread := alpha * squares + rest * slope * slope)
    if centre is not None:
        centre.put(mean := alpha * centre + rest * slope)
        spread = spread - mean * mean
    change = slope / (sqrt(spread) + eps)
    if velocity is not None:
        velocity.put(change := momentum * velocity + change)
    value.put(value - lr * change)


@over_slices
def _adagrad(value: Lanes, gradient: Lanes, squares: Lanes, *numbers: Value) -> None:
    sign, decay, lr, eps = numbers
    slope = _slope(value, gradient, sign, decay)
    squares.put(total := squares + slope * slope)
    value.put(value - lr * slope / (sqrt(total) + eps))


@jit.kernel
def sgd(rows: Any, numbers: Any, start: int, stop: int) -> None:
    _sgd(rows, numbers, start, stop)


@jit.kernel
def adam(rows: Any, numbers: Any, start: int, stop: int) -> None:
    _adam(rows, numbers, start, stop)


@jit.kernel
def rmsprop(rows: Any, numbers: Any, start: int, stop: int) -> None:
    _rmsprop(rows, numbers, start, stop)


@jit.kernel
def adagrad(rows: Any, numbers: Any, start: int, stop: int) -> None:
    _adagrad(rows, numbers, start, stop)


def update(
    loop: Callable[..., None],
    parameter: Array,
    gradient: Array,
    state: list[Array | None],
    *numbers: float,
) -> tuple[Array, ...]:
    """The new parameter, and the new value of each state that is not None."""
    stored, dtype = parameter.dtype, computed_in(parameter.dtype)
    targets, rows = [], []
    for x in (parameter, *state):
        if x is not None:
            targets.append(x if x.dtype == dtype and claim(x) else copied(x, dtype))
        rows.append(None if x is None else targets[-1].ravel())
    rows.insert(1, contiguous(gradient).ravel())
    parallel_for(loop, parameter.size, _COST_PER_ELEMENT, tuple(rows), tuple(map(float, numbers)))
    return tuple(targets if stored == dtype else [store_as(x, stored) for x in targets])
