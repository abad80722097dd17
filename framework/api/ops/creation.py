"""The creation ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import wrap
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, Scalar, holds_value, kind_of
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric
from framework.trait.registry import BackendLike, get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _progression(
    start: Scalar,
    step: Scalar,
    length: int,
    dtype: DTypeLike,
    *,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """`start + i * step` for each `i` below `length`, worked out at full width and then cast."""
    backend = get_backend(backend)
    start = check.scalar("progression", "start", start)
    step = check.scalar("progression", "step", step)
    length = check.integer("progression", "length", length)
    dtype = check.dtype("progression", dtype, backend, Numeric)
    check.holds(
        "progression", valid_shape("progression", [length]), "valid_shape([length])", length=length
    )
    check.holds(
        "progression",
        length == 0
        or (holds_value(dtype, start) and holds_value(dtype, start + (length - 1) * step)),
        "length == 0 or (holds_value(dtype, start) and holds_value(dtype, start + (length - 1) * step))",
        length=length,
        dtype=dtype,
        start=start,
        step=step,
    )
    return wrap(backend, backend._progression(start, step, length, dtype))


@composite_op
def arange(
    start: int | float | None = None,
    end: int | float | None = None,
    step: int | float = 1,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """Numbers from `start` up to but not including `end`, `step` apart.

    `arange(n)` counts from 0 to `n - 1`. The result is Float if any argument is a float.

    Args:
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.arange(start=1, end=7, step=2), [1, 3, 5])
    """
    backend = get_backend(backend)
    if start is not None:
        start = check.one_of("arange", "start", start, check.integer, check.number)
    if end is not None:
        end = check.one_of("arange", "end", end, check.integer, check.number)
    step = check.one_of("arange", "step", step, check.integer, check.number)
    dtype = check.dtype(
        "arange",
        (Float if any(isinstance(each, float) for each in (start, end, step)) else Int)
        if dtype is None
        else dtype,
        backend,
        Numeric,
    )
    first = 0 if end is None or start is None else start
    limit = start if end is None else end
    if limit is None:
        raise TypeError("arange: needs an end: call it as arange(end) or arange(start, end, step)")
    span = limit - first
    if step == 0 or not math.isfinite(step) or not math.isfinite(span / step) or span / step < 0:
        raise ValueError(f"arange: cannot go from {first} to {limit} in steps of {step}")
    length = (
        -(-span // step)
        if isinstance(span, int) and isinstance(step, int)
        else math.ceil(span / step)
    )
    if length > 0 and not (
        holds_value(dtype, first) and holds_value(dtype, first + (length - 1) * step)
    ):
        raise ValueError(
            f"arange: the numbers from {first} to {limit} are out of range for {dtype}"
        )
    return F._progression(
        first, step, valid_shape("arange", [int(length)])[0], dtype, backend=backend
    )


def cast(x: Tensor[KindT], dtype: DTypeLike) -> Tensor[Any]:
    """The values in another dtype. A Float becomes an Int by rounding towards zero.

    Past the range of the Int it gives the nearest end, and NaN gives 0.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.5, 2.75])
        >>> fw.testing.assert_close(fw.cast(x, "int32"), [-1, 2])
    """
    check.kind("cast", x, Kind)
    dtype = check.dtype("cast", dtype, x.backend)
    return x.wrap(x.backend.cast(x.primitive, dtype))


@composite_op
def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """A matrix of `n` rows and `m` columns, square by default, with ones on its diagonal.

    Args:
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.eye(2), [[1.0, 0.0], [0.0, 1.0]])
    """
    backend = get_backend(backend)
    n = check.integer("eye", "n", n)
    if m is not None:
        m = check.integer("eye", "m", m)
    dtype = check.dtype("eye", (Float) if dtype is None else dtype, backend)
    rows, columns = valid_shape("eye", (n, n if m is None else m))
    diagonal_ones = F.full((min(rows, columns),), 1, dtype=dtype, backend=backend)
    return F._reshape(F._unslice(diagonal_ones, 0, 0, columns + 1, rows * columns), (rows, columns))


def full(
    size: Sequence[int],
    fill_value: Scalar,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """A tensor with the same value everywhere. Its dtype follows the value unless given.

    Args:
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.full((2,), 1.5), [1.5, 1.5])
    """
    backend = get_backend(backend)
    size = check.integers("full", "size", size)
    fill_value = check.scalar("full", "fill_value", fill_value)
    dtype = check.dtype(
        "full",
        (Bool if isinstance(fill_value, bool) else Int if isinstance(fill_value, int) else Float)
        if dtype is None
        else dtype,
        backend,
    )
    check.holds("full", valid_shape("full", size) == size, "valid_shape(size) == size", size=size)
    if not holds_value(dtype, fill_value):
        raise ValueError(f"full: {fill_value} is out of range for {dtype}")
    return wrap(backend, backend.full(size, fill_value, dtype))


@composite_op
def full_like(
    x: Tensor[KindT], fill_value: Scalar, *, dtype: DTypeLike | None = None
) -> Tensor[KindT]:
    """One value with the shape of `x`, and its dtype unless one is given.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.full_like(x, 7.0), [7.0, 7.0])
    """
    check.kind("full_like", x, Kind)
    fill_value = check.scalar("full_like", "fill_value", fill_value)
    dtype = check.dtype("full_like", (x.dtype) if dtype is None else dtype, x.backend)
    if not holds_value(dtype, fill_value):
        raise ValueError(f"full_like: {fill_value} is out of range for {dtype}")
    return F.full(x.shape, fill_value, dtype=dtype, backend=x.backend).detach()


@composite_op
def linspace(
    start: float,
    end: float,
    steps: int,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """`steps` evenly spaced numbers from `start` to `end`, both included.

    Args:
        steps: Needs `steps >= 0`.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.linspace(0.0, 1.0, 3), [0.0, 0.5, 1.0])
    """
    backend = get_backend(backend)
    start = check.number("linspace", "start", start)
    end = check.number("linspace", "end", end)
    steps = check.integer("linspace", "steps", steps)
    dtype = check.dtype("linspace", (Float) if dtype is None else dtype, backend, Numeric)
    check.holds("linspace", steps >= 0, "steps >= 0", steps=steps)
    if not (holds_value(dtype, start) and holds_value(dtype, end)):
        raise ValueError(
            f"linspace: the numbers from {start} to {end} are out of range for {dtype}"
        )
    if valid_shape("linspace", [steps])[0] < 2:
        return F.full((steps,), start, dtype=dtype, backend=backend)
    if kind_of(dtype) == Int:
        start, end = math.trunc(start), math.trunc(end)
    step = (end - start) / (steps - 1)
    from_start = F._progression(start, step, steps // 2, dtype, backend=backend)
    from_end = F._progression(end, -step, steps - steps // 2, dtype, backend=backend)
    return F.cat([from_start, from_end.flip(0)])


@composite_op
def ones(
    *args: int | Sequence[int],
    size: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """A tensor of ones.

    Args:
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.ones((2,)), [1.0, 1.0])
    """
    backend = get_backend(backend)
    size = check.integers("ones", "size", check.spread("ones", "size", args, size))
    dtype = check.dtype("ones", (Float) if dtype is None else dtype, backend)
    return F.full(valid_shape("ones", size), 1, dtype=dtype, backend=backend)


@composite_op
def ones_like(x: Tensor[KindT], *, dtype: DTypeLike | None = None) -> Tensor[KindT]:
    """Ones with the shape of `x`, and its dtype unless one is given.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.ones_like(x), [1.0, 1.0])
    """
    check.kind("ones_like", x, Kind)
    dtype = check.dtype("ones_like", (x.dtype) if dtype is None else dtype, x.backend)
    return F.full(x.shape, 1, dtype=dtype, backend=x.backend).detach()


@composite_op
def zeros(
    *args: int | Sequence[int],
    size: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """A tensor of zeros.

    Args:
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.zeros((2,)), [0.0, 0.0])
    """
    backend = get_backend(backend)
    size = check.integers("zeros", "size", check.spread("zeros", "size", args, size))
    dtype = check.dtype("zeros", (Float) if dtype is None else dtype, backend)
    return F.full(valid_shape("zeros", size), 0, dtype=dtype, backend=backend)


@composite_op
def zeros_like(x: Tensor[KindT], *, dtype: DTypeLike | None = None) -> Tensor[KindT]:
    """Zeros with the shape of `x`, and its dtype unless one is given.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.zeros_like(x), [0.0, 0.0])
    """
    check.kind("zeros_like", x, Kind)
    dtype = check.dtype("zeros_like", (x.dtype) if dtype is None else dtype, x.backend)
    return F.full(x.shape, 0, dtype=dtype, backend=x.backend).detach()
