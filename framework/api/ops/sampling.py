"""The sampling ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from framework.api import check
from framework.api import functional as F
from framework.api.batches import draws
from framework.api.composites import composite_op
from framework.api.operands import wrap
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, highest, lowest
from framework.trait.kinds import Bool, Float, Int, Numeric
from framework.trait.registry import BackendLike, get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@draws
def _bernoulli(
    size: Sequence[int], p: float, *, backend: BackendLike | None = None
) -> Tensor[Bool]:
    """Random flags, each true with probability `p`."""
    backend = get_backend(backend)
    size = check.integers("bernoulli", "size", size)
    p = check.number("bernoulli", "p", p)
    check.holds(
        "bernoulli", valid_shape("bernoulli", size) == size, "valid_shape(size) == size", size=size
    )
    check.holds("bernoulli", 0 <= p <= 1, "0 <= p <= 1", p=p)
    if (from_kernel := backend._bernoulli(size, p)) is not None:
        return wrap(backend, from_kernel)
    return F.rand(size, backend=backend) < p


@draws
def _randint(
    low: int,
    high: int,
    size: Sequence[int],
    dtype: DTypeLike,
    *,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """Random whole numbers, uniform from `low` up to but not including `high`."""
    backend = get_backend(backend)
    low = check.integer("randint", "low", low)
    high = check.integer("randint", "high", high)
    size = check.integers("randint", "size", size)
    dtype = check.dtype("randint", dtype, backend, Numeric)
    check.holds(
        "randint", valid_shape("randint", size) == size, "valid_shape(size) == size", size=size
    )
    if not low < high:
        raise ValueError(f"randint: there is no whole number from {low} and below {high}")
    if not (lowest(dtype) <= low and high - 1 <= highest(dtype)):
        raise ValueError(
            f"randint: the numbers from {low} and below {high} are out of range for {dtype}"
        )
    return wrap(backend, backend._randint(low, high, size, dtype))


@draws
def rand(
    *args: int | Sequence[int],
    size: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Float]:
    """Random numbers, uniform from 0 up to but not including 1.

    Args:
        dtype: The result's dtype.
    """
    backend = get_backend(backend)
    size = check.integers("rand", "size", check.spread("rand", "size", args, size))
    dtype = check.dtype("rand", (Float) if dtype is None else dtype, backend, Float)
    check.holds("rand", valid_shape("rand", size) == size, "valid_shape(size) == size", size=size)
    return wrap(backend, backend.rand(size, dtype))


@composite_op
def rand_like(x: Tensor[Float], *, dtype: DTypeLike | None = None) -> Tensor[Float]:
    """Random numbers, uniform on [0, 1), with the shape of `x`, and its dtype unless one is given.

    Args:
        x: A tensor of kind Float.
        dtype: The result's dtype.
    """
    check.kind("rand_like", x, Float)
    dtype = check.dtype("rand_like", (x.dtype) if dtype is None else dtype, x.backend, Float)
    return F.rand(x.shape, dtype=dtype, backend=x.backend).detach()


@composite_op
def randint(
    low: int = 0,
    high: int | Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Any]:
    """Random whole numbers, uniform from `low` up to but not including `high`.

    Call it as `randint(high, size)` or as `randint(low, high, size)`.

    Args:
        dtype: The result's dtype.
    """
    backend = get_backend(backend)
    low = check.integer("randint", "low", low)
    if high is not None:
        high = check.one_of("randint", "high", high, check.integer, check.integers)
    if size is not None:
        size = check.integers("randint", "size", size)
    dtype = check.dtype("randint", (Int) if dtype is None else dtype, backend, Numeric)
    if isinstance(high, int) and size is not None:
        return F._randint(low, high, size, dtype, backend=backend)
    shape = size if high is None else high if size is None else None
    if shape is None or isinstance(shape, int):
        raise TypeError(
            "randint: call it as randint(high, size) or randint(low, high, size), where size is a tuple"
        )
    return F._randint(0, low, shape, dtype, backend=backend)


@draws
def randn(
    *args: int | Sequence[int],
    size: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Float]:
    """Random numbers from the normal distribution with mean 0 and variance 1.

    Args:
        dtype: The result's dtype.
    """
    backend = get_backend(backend)
    size = check.integers("randn", "size", check.spread("randn", "size", args, size))
    dtype = check.dtype("randn", (Float) if dtype is None else dtype, backend, Float)
    check.holds("randn", valid_shape("randn", size) == size, "valid_shape(size) == size", size=size)
    return wrap(backend, backend.randn(size, dtype))


@composite_op
def randn_like(x: Tensor[Float], *, dtype: DTypeLike | None = None) -> Tensor[Float]:
    """Standard normal numbers with the shape of `x`, and its dtype unless one is given.

    Args:
        x: A tensor of kind Float.
        dtype: The result's dtype.
    """
    check.kind("randn_like", x, Float)
    dtype = check.dtype("randn_like", (x.dtype) if dtype is None else dtype, x.backend, Float)
    return F.randn(x.shape, dtype=dtype, backend=x.backend).detach()


@composite_op
def randperm(
    n: int, *, dtype: DTypeLike | None = None, backend: BackendLike | None = None
) -> Tensor[Int]:
    """The whole numbers from 0 and below `n`, in a random order.

    Args:
        n: Needs `n >= 0`.
        dtype: The result's dtype.
    """
    backend = get_backend(backend)
    n = check.integer("randperm", "n", n)
    dtype = check.dtype("randperm", (Int) if dtype is None else dtype, backend, Int)
    check.holds("randperm", n >= 0, "n >= 0", n=n)
    if not n - 1 <= highest(dtype):
        raise ValueError(f"randperm: {n - 1} is out of range for {dtype}")
    # Two keys of 31 bits, which every backend has, so that none ties.
    order = F.randint(2**31 - 1, (n,), backend=backend).argsort(stable=True)
    shuffled = F._index_select(
        order, 0, F.randint(2**31 - 1, (n,), backend=backend).argsort(stable=True)
    )
    return shuffled.cast(dtype)
