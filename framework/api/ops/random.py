"""The random ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from framework.api import check, widening
from framework.api import functional as F
from framework.api.batches import draws
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
from framework.api.operands import align, as_tensor, unify, wrap
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, highest, lowest, working_dtype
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


def _drop(x: Tensor[Float] | float, kept: Tensor[Bool] | bool, scale: float) -> Tensor[Float]:
    """`x` times `scale` where `kept`, and 0 elsewhere."""
    x, kept = unify("drop", (Float, Bool), x, kept)
    scale = check.number("drop", "scale", scale)
    return x.wrap(x.backend._drop(x.primitive, kept.primitive, scale))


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


@composite_op
def bernoulli(x: Tensor[Float]) -> Tensor[Float]:
    """Each element 1 with the probability that `x` gives, and otherwise 0.

    Args:
        x: A tensor of kind Float.
    """
    check.kind("bernoulli", x, Float)
    if holds_anywhere(~((x >= 0) & (x <= 1))):
        raise ValueError("bernoulli: probabilities must be from 0 to 1")
    return (
        (F.rand(x.shape, dtype=working_dtype(x.dtype), backend=x.backend) < x)
        .cast(x.dtype)
        .detach()
    )


@composite_op
def dropout(x: Tensor[Float], p: float = 0.5, training: bool = True) -> Tensor[Float]:
    """In training, each element set to 0 with probability `p`, and the rest divided by `1 - p`.

    Args:
        x: A tensor of kind Float.
        p: Needs `0 <= p <= 1`.
    """
    check.kind("dropout", x, Float)
    p = check.number("dropout", "p", p)
    training = check.flag("dropout", "training", training)
    check.holds("dropout", 0 <= p <= 1, "0 <= p <= 1", p=p)
    if not training or p == 0:
        return x.clone()
    if p == 1:
        return F._drop(x, F.zeros((), dtype=Bool, backend=x.backend), 1)
    return F._drop(x, F._bernoulli(x.shape, 1 - p, backend=x.backend), 1 / (1 - p))


@composite_op
def multinomial(x: Tensor[Float], num_samples: int, replacement: bool = False) -> Tensor[Int]:
    """Positions drawn from a vector of weights, or from each row of a matrix of them.

    The weights need not add up to 1. Without `replacement`, no position is drawn twice.

    Args:
        x: A tensor of kind Float. Needs `x.ndim in (1, 2) and x.shape[-1] > 0`.
        num_samples: Needs `num_samples > 0`.

    Needs:
        replacement or num_samples <= x.shape[-1]
    """
    check.kind("multinomial", x, Float)
    num_samples = check.integer("multinomial", "num_samples", num_samples)
    replacement = check.flag("multinomial", "replacement", replacement)
    if not (x.ndim in (1, 2) and x.shape[-1] > 0):
        raise ValueError(
            f"multinomial: expected a vector or a matrix of weights, got shape {x.shape}"
        )
    check.holds("multinomial", num_samples > 0, "num_samples > 0", num_samples=num_samples)
    check.holds(
        "multinomial",
        valid_shape("multinomial", (*x.shape[:-1], num_samples)),
        "valid_shape((*x.shape[:-1], num_samples))",
        x=x,
        num_samples=num_samples,
    )
    if not (replacement or num_samples <= x.shape[-1]):
        raise ValueError(
            f"multinomial: cannot draw {num_samples} of {x.shape[-1]} without replacement"
        )
    weights = x.detach().cast(working_dtype(x.dtype))
    peak = weights.amax(-1, keepdim=True)
    if holds_anywhere(~((weights >= 0) & (peak > 0) & (peak < math.inf))):
        raise ValueError("multinomial: weights must be finite and not negative, and not all 0")
    shares = weights / peak
    if replacement:
        ends = shares.cumsum(-1)
        # Above 0 and up to the total, so that a weight of 0 is never drawn.
        draws = 1 - F.rand((*x.shape[:-1], num_samples), dtype=shares.dtype, backend=x.backend)
        return F.searchsorted(ends, draws * ends.narrow(-1, -1, 1))
    # The first to arrive, where each waits for an exponential time at its own rate.
    waits = -(-F.rand(x.shape, dtype=shares.dtype, backend=x.backend)).log1p()
    return F.where(shares > 0, waits / shares, math.inf).topk(num_samples, largest=False)[1]


@composite_op
def normal(
    mean: Tensor[Float] | float, std: Tensor[Float] | float, size: Sequence[int] | None = None
) -> Tensor[Float]:
    """Random numbers from normal distributions, in the shape `size` or that which `mean` and `std`
    broadcast to.

    No gradient flows. For one, write `mean + std * randn_like(mean)`.

    Args:
        mean: A tensor of kind Float, or a number.
        std: A tensor of kind Float, or a number.
    """
    mean = as_tensor("normal", mean, like=std)
    std = as_tensor("normal", std, like=mean)
    mean, std = align("normal", Float, mean, std, lift=False)
    if size is not None:
        size = check.integers("normal", "size", size)
    if stored := widening.narrow_dtype(mean):
        mean = widening.widen(mean)
        std = widening.widen(std)
    if holds_anywhere(~(std >= 0)):
        raise ValueError("normal: std must be at least 0")
    shape = check.broadcast("normal", mean.shape, std.shape, size or ())
    if size is not None and shape != size:
        raise ValueError(f"normal: shapes {mean.shape} and {std.shape} do not broadcast to {size}")
    return widening.narrow(
        (mean + std * F.randn(shape, dtype=mean.dtype, backend=mean.backend)).detach(), stored
    )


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
