"""The reduction ops, as users call them."""

from __future__ import annotations

import builtins
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, overload

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.folding import fold_as
from framework.api.kinds import KindT, NumericT
from framework.api.operands import align, unify
from framework.trait.dtypes import DTypeLike, lowest, working_dtype
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric
from framework.trait.shapes import reduced_count, reduced_shape

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _count_true(
    mask: Tensor[Bool], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Int]:
    """How many elements along `dim` are true, without a wide copy of the mask."""
    check.kind("count_true", mask, Bool)
    dim = check.dims("count_true", dim, mask.ndim)
    keepdim = check.flag("count_true", "keepdim", keepdim)
    return mask.wrap(mask.backend._count_true(mask.primitive, dim, keepdim))


def _extreme_backward(
    slope: Tensor[Float] | float, chosen: Tensor[Bool] | bool, ties: Tensor[Float] | float
) -> Tensor[Float]:
    """The gradient of the input of `amax` or `amin`: an equal share for each chosen element."""
    slope, chosen, ties = unify("extreme_backward", (Float, Bool, Float), slope, chosen, ties)
    return slope.wrap(
        slope.backend._extreme_backward(slope.primitive, chosen.primitive, ties.primitive)
    )


def _first_match(x: Tensor[KindT], wanted: Tensor[KindT], dim: int, keepdim: bool) -> Tensor[Int]:
    """The first position along `dim` that holds NaN or `wanted`; the axis's size if none does."""
    x, wanted = align("first_match", Kind, x, wanted, lift=False)
    dim = check.dim("first_match", dim, x.ndim)
    keepdim = check.flag("first_match", "keepdim", keepdim)
    check.holds(
        "first_match",
        wanted.shape == reduced_shape(x.shape, dim, True),
        "wanted.shape == reduced_shape(x.shape, dim, True)",
        wanted=wanted,
        x=x,
        dim=dim,
    )
    check.holds(
        "first_match",
        reduced_count(x.shape, dim) > 0,
        "reduced_count(x.shape, dim) > 0",
        x=x,
        dim=dim,
    )
    size = reduced_count(x.shape, dim)
    is_large = x.numel() >= 2**16 and size < 2**31
    positions = F.arange(size, dtype="int32" if is_large else Int, backend=x.backend)
    positions = positions.reshape((size,) + (1,) * (x.ndim - dim - 1) if x.ndim else ())
    first = F.where((x == wanted) | (x != x), positions, size).amin(dim, keepdim)
    return first.int() if is_large else first


def _mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    shrink: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The mean along `dim`. The terms are multiplied by `shrink` while they are added up."""
    check.kind("mean", x, Float)
    dim = check.dims("mean", dim, x.ndim)
    keepdim = check.flag("mean", "keepdim", keepdim)
    shrink = check.number("mean", "shrink", shrink)
    dtype = check.dtype("mean", (x.dtype) if dtype is None else dtype, x.backend, Float)
    check.holds("mean", shrink > 0, "shrink > 0", shrink=shrink)
    if x.dtype != dtype:
        return fold_as(dtype, "_mean", x, dim, keepdim, shrink)
    return x.wrap(x.backend._mean(x.primitive, dim, keepdim, shrink))


def _mean_square(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    divisor: float = 1.0,
) -> Tensor[Float]:
    """The sum of squares along `dim` over `divisor`, which overflows only if its value does."""
    check.kind("mean_square", x, Float)
    dim = check.dims("mean_square", dim, x.ndim)
    keepdim = check.flag("mean_square", "keepdim", keepdim)
    divisor = check.number("mean_square", "divisor", divisor)
    return F._square_sum(
        x, dim, keepdim, divisor, 0.5 ** math.ceil(math.log2(builtins.max(divisor, 1)) / 2)
    )


def _median_index(x: Tensor[NumericT], dim: int) -> Tensor[Int]:
    """The position of the lower median along `dim`, or of the first NaN. The axis stays."""
    check.kind("median_index", x, Numeric)
    dim = check.dim("median_index", dim, x.ndim)
    check.holds(
        "median_index",
        x.ndim >= 1 and x.shape[dim] > 0,
        "x.ndim >= 1 and x.shape[dim] > 0",
        x=x,
        dim=dim,
    )
    middle = x.argsort(dim, stable=True).narrow(dim, (x.shape[dim] - 1) // 2, 1)
    is_nan = x != x
    return F.where(is_nan.any(dim, keepdim=True), is_nan.argmax(dim, keepdim=True), middle)


def _other_products(x: Tensor[Float], dim: int | Sequence[int] | None) -> Tensor[Float]:
    """For each element, the product of the others along `dim`, whether or not that of all of them
    fits.
    """
    check.kind("other_products", x, Float)
    dim = check.dims("other_products", dim, x.ndim)
    count = reduced_count(x.shape, dim)
    if count == 1 or x.numel() == 0:
        return F.ones(x.shape, dtype=working_dtype(x.dtype), backend=x.backend)
    last = tuple(range(x.ndim - len(dim), x.ndim))
    moved = x.movedim(dim, last)
    factors, powers, levels = F._factors(moved.reshape(-1, count), 1)
    # From both ends, so that nothing is divided by a zero.
    before = factors.pad((1, -1), value=1.0).cumprod(1)
    after = factors.flip(1).pad((1, -1), value=1.0).cumprod(1).flip(1)
    others = F._ldexp(before * after, levels.narrow(1, count - 1, 1) - powers)
    return others.reshape(moved.shape).movedim(last, dim)


def _pick(x: Tensor[KindT], dim: int, index: Tensor[Int]) -> Tensor[KindT]:
    """One element of each slice along `dim`. `index` has the shape of a reduction over it."""
    x, index = align("pick", (Kind, Int), x, index, lift=False)
    dim = check.dim("pick", dim, x.ndim)
    check.holds(
        "pick",
        index.shape in (reduced_shape(x.shape, dim, True), reduced_shape(x.shape, dim, False)),
        "index.shape in (reduced_shape(x.shape, dim, True), reduced_shape(x.shape, dim, False))",
        index=index,
        x=x,
        dim=dim,
    )
    kept = reduced_shape(x.shape, dim, True)
    return F._gather(x, dim, index.reshape(kept)).reshape(index.shape) if x.ndim else x.clone()


def _square_sum(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    divisor: float = 1.0,
    shrink: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The sum of squares along `dim` over `divisor`. `x` is multiplied by `shrink` before it is
    squared.
    """
    check.kind("square_sum", x, Float)
    dim = check.dims("square_sum", dim, x.ndim)
    keepdim = check.flag("square_sum", "keepdim", keepdim)
    divisor = check.number("square_sum", "divisor", divisor)
    shrink = check.number("square_sum", "shrink", shrink)
    dtype = check.dtype("square_sum", (x.dtype) if dtype is None else dtype, x.backend, Float)
    check.holds("square_sum", shrink > 0, "shrink > 0", shrink=shrink)
    if x.dtype != dtype:
        return fold_as(dtype, "_square_sum", x, dim, keepdim, divisor, shrink)
    return x.wrap(x.backend._square_sum(x.primitive, dim, keepdim, divisor, shrink))


def _unit_scale(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    least: float = 0.0,
) -> Tensor[Float]:
    """The power of two that brings the largest magnitude along `dim`, or `least` if larger, near 1.

    Multiplying by it is exact, and leaves squares that neither overflow nor vanish. It stays
    clear of the dtype's limits, where a GPU may flush it to 0.
    """
    check.kind("unit_scale", x, Float)
    dim = check.dims("unit_scale", dim, x.ndim)
    keepdim = check.flag("unit_scale", "keepdim", keepdim)
    least = check.number("unit_scale", "least", least)
    return x.wrap(x.backend._unit_scale(x.primitive, dim, keepdim, least))


def all(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Bool]:
    """Whether every element along `dim` is true, or not zero.

    Formula:
        map: x.bool()
        init: True
        combine: logical_and(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[True, True], [True, False], [False, False]])
        >>> fw.testing.assert_close(fw.all(x, dim=1), [True, False, False])
    """
    check.kind("all", x, Kind)
    dim = check.dims("all", dim, x.ndim)
    keepdim = check.flag("all", "keepdim", keepdim)
    return x.wrap(x.backend.all(x.primitive, dim, keepdim))


def amax(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[KindT]:
    """The largest value along `dim`, or NaN if there is one. Ties share the gradient.

    Formula:
        combine: maximum(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 4.0, 1.0], [2.0, 7.0, 3.0]])
        >>> fw.testing.assert_close(fw.amax(x, dim=1), [4.0, 7.0])
    """
    check.kind("amax", x, Kind)
    dim = check.dims("amax", dim, x.ndim)
    keepdim = check.flag("amax", "keepdim", keepdim)
    check.not_empty("amax", x, dim)
    return x.wrap(x.backend.amax(x.primitive, dim, keepdim))


def amin(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[KindT]:
    """The smallest value along `dim`, or NaN if there is one. Ties share the gradient.

    Formula:
        combine: minimum(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 1.0, 4.0], [2.0, -7.0, 3.0]])
        >>> fw.testing.assert_close(fw.amin(x, dim=1), [1.0, -7.0])
    """
    check.kind("amin", x, Kind)
    dim = check.dims("amin", dim, x.ndim)
    keepdim = check.flag("amin", "keepdim", keepdim)
    check.not_empty("amin", x, dim)
    return x.wrap(x.backend.amin(x.primitive, dim, keepdim))


def any(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Bool]:
    """Whether any element along `dim` is true, or not zero.

    Formula:
        map: x.bool()
        init: False
        combine: logical_or(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[True, True], [True, False], [False, False]])
        >>> fw.testing.assert_close(fw.any(x, dim=1), [True, True, False])
    """
    check.kind("any", x, Kind)
    dim = check.dims("any", dim, x.ndim)
    keepdim = check.flag("any", "keepdim", keepdim)
    return x.wrap(x.backend.any(x.primitive, dim, keepdim))


@composite_op
def argmax(x: Tensor[KindT], dim: int | None = None, keepdim: bool = False) -> Tensor[Int]:
    """The position of the first largest value along `dim`, or of the first NaN.

    Without `dim`, the position in the flattened tensor.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 4.0, 4.0], [2.0, 3.0, math.nan]])
        >>> fw.testing.assert_close(fw.argmax(x, dim=1), [1, 2])
    """
    check.kind("argmax", x, Kind)
    if dim is not None:
        dim = check.dim("argmax", dim, x.ndim)
    keepdim = check.flag("argmax", "keepdim", keepdim)
    if not (x.numel() if dim is None else reduced_count(x.shape, dim)) > 0:
        raise ValueError(f"argmax: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    if (from_kernel := x.backend.argmax(x.primitive, dim, keepdim)) is not None:
        return x.wrap(from_kernel)
    if dim is None:
        flat = x.flatten()
        position = F._first_match(flat, flat.amax(0, keepdim=True), 0, False)
        return position.reshape((1,) * x.ndim if keepdim else ())
    return F._first_match(x, x.amax(dim, keepdim=True), dim, keepdim)


@composite_op
def argmin(x: Tensor[KindT], dim: int | None = None, keepdim: bool = False) -> Tensor[Int]:
    """The position of the first smallest value along `dim`, or of the first NaN.

    Without `dim`, the position in the flattened tensor.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 1.0, 1.0], [2.0, 3.0, math.nan]])
        >>> fw.testing.assert_close(fw.argmin(x, dim=1), [1, 2])
    """
    check.kind("argmin", x, Kind)
    if dim is not None:
        dim = check.dim("argmin", dim, x.ndim)
    keepdim = check.flag("argmin", "keepdim", keepdim)
    if not (x.numel() if dim is None else reduced_count(x.shape, dim)) > 0:
        raise ValueError(f"argmin: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    if (from_kernel := x.backend.argmin(x.primitive, dim, keepdim)) is not None:
        return x.wrap(from_kernel)
    if dim is None:
        flat = x.flatten()
        position = F._first_match(flat, flat.amin(0, keepdim=True), 0, False)
        return position.reshape((1,) * x.ndim if keepdim else ())
    return F._first_match(x, x.amin(dim, keepdim=True), dim, keepdim)


@composite_op
def count_nonzero(x: Tensor[KindT], dim: int | Sequence[int] | None = None) -> Tensor[Int]:
    """How many elements along `dim` are true, or not zero.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 3.0, math.nan], [0.0, -0.0, -1.0]])
        >>> fw.testing.assert_close(fw.count_nonzero(x, dim=1), [2, 1])
    """
    check.kind("count_nonzero", x, Kind)
    dim = check.dims("count_nonzero", dim, x.ndim)
    return x.bool().sum(dim)


@autocast_wide
def logsumexp(
    x: Tensor[Float], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Float]:
    """`log(sum(exp(x)))` along `dim`, without overflow on the way.

    An element of `-inf` has a gradient of 0.

    Formula:
        init: -inf
        combine: logaddexp(lhs, rhs)

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 0.0], [1000.0, -math.inf]])
        >>> fw.testing.assert_close(fw.logsumexp(x, dim=1), [0.693147181, 1000.0])
    """
    check.kind("logsumexp", x, Float)
    dim = check.dims("logsumexp", dim, x.ndim)
    keepdim = check.flag("logsumexp", "keepdim", keepdim)
    return x.wrap(x.backend.logsumexp(x.primitive, dim, keepdim))


class MaxResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@overload
def max(x: Tensor[KindT]) -> Tensor[KindT]: ...


@overload
def max(x: Tensor[KindT], dim: int, keepdim: bool = False) -> MaxResult[KindT]: ...


@composite_op
def max(x: Tensor[Any], dim: int | None = None, keepdim: bool = False) -> object:
    """The largest element; or, with `dim`, the largest values along it and their positions.

    With `dim` the first of a tie takes the whole gradient, and without it they share. For the
    larger of two tensors, use `maximum`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        A tensor, or the named tuple `(values, indices)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 4.0, 1.0], [2.0, 7.0, 3.0]])
        >>> fw.testing.assert_close(fw.max(x, dim=1), [[4.0, 7.0], [0, 1]])
    """
    check.kind("max", x, Kind)
    if dim is not None:
        dim = check.dim("max", dim, x.ndim)
    keepdim = check.flag("max", "keepdim", keepdim)
    if not (x.numel() if dim is None else reduced_count(x.shape, dim)) > 0:
        raise ValueError(f"max: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    if dim is None:
        return x.amax(keepdim=keepdim)
    indices = x.argmax(dim, keepdim)
    return MaxResult(F._pick(x, dim, indices), indices)


@autocast_wide
@composite_op
def mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The mean along `dim`. That of no elements is NaN.

    It is finite if the elements are. In return, it has fewer digits where it is less than their
    number times the smallest normal float.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 6.0]])
        >>> fw.testing.assert_close(fw.mean(x, dim=1), [1.5, 4.5])
    """
    check.kind("mean", x, Float)
    dim = check.dims("mean", dim, x.ndim)
    keepdim = check.flag("mean", "keepdim", keepdim)
    dtype = check.dtype("mean", (x.dtype) if dtype is None else dtype, x.backend, Float)
    # A power of two changes no digit, and this one keeps the sum within the range of its terms.
    shrink = 0.5 ** math.ceil(math.log2(builtins.max(reduced_count(x.shape, dim), 1)))
    return F._mean(x, dim, keepdim, shrink, dtype=dtype)


class MedianResult(NamedTuple, Generic[NumericT]):
    values: Tensor[NumericT]
    indices: Tensor[Int]


@overload
def median(x: Tensor[NumericT]) -> Tensor[NumericT]: ...


@overload
def median(x: Tensor[NumericT], dim: int, keepdim: bool = False) -> MedianResult[NumericT]: ...


@composite_op
def median(x: Tensor[Any], dim: int | None = None, keepdim: bool = False) -> object:
    """The middle element; or, with `dim`, the middle values along it and their positions.

    Of two middle values it is the lower, and it is NaN if there is one. Without `dim`, the
    elements that equal the median share its gradient.

    Args:
        x: A tensor of kind Float or Int.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        A tensor, or the named tuple `(values, indices)`.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 1.0, 3.0, 2.0], [5.0, 6.0, math.nan, math.nan]])
        >>> fw.testing.assert_close(fw.median(x, dim=1), [[2.0, math.nan], [3, 2]])
    """
    check.kind("median", x, Numeric)
    if dim is not None:
        dim = check.dim("median", dim, x.ndim)
    keepdim = check.flag("median", "keepdim", keepdim)
    if not (x.numel() if dim is None else reduced_count(x.shape, dim)) > 0:
        raise ValueError(f"median: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    if dim is None:
        flat = x.flatten()
        middle = F._pick(flat.detach(), 0, F._median_index(flat, 0)).reshape(())
        return F.where((x == middle) | (x != x), x, lowest(x) if x.kind is Int else -math.inf).amax(
            keepdim=keepdim
        )
    indices = F._median_index(index_checks.at_least_1d(x), dim).reshape(
        reduced_shape(x.shape, dim, keepdim)
    )
    return MedianResult(F._pick(x, dim, indices), indices)


class MinResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@overload
def min(x: Tensor[KindT]) -> Tensor[KindT]: ...


@overload
def min(x: Tensor[KindT], dim: int, keepdim: bool = False) -> MinResult[KindT]: ...


@composite_op
def min(x: Tensor[Any], dim: int | None = None, keepdim: bool = False) -> object:
    """The smallest element; or, with `dim`, the smallest values along it and their positions.

    With `dim` the first of a tie takes the whole gradient, and without it they share. For the
    smaller of two tensors, use `minimum`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        A tensor, or the named tuple `(values, indices)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 1.0, 4.0], [2.0, -7.0, 3.0]])
        >>> fw.testing.assert_close(fw.min(x, dim=1), [[1.0, -7.0], [0, 1]])
    """
    check.kind("min", x, Kind)
    if dim is not None:
        dim = check.dim("min", dim, x.ndim)
    keepdim = check.flag("min", "keepdim", keepdim)
    if not (x.numel() if dim is None else reduced_count(x.shape, dim)) > 0:
        raise ValueError(f"min: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    if dim is None:
        return x.amin(keepdim=keepdim)
    indices = x.argmin(dim, keepdim)
    return MinResult(F._pick(x, dim, indices), indices)


@overload
def prod(
    x: Tensor[NumericT],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[NumericT]: ...


@overload
def prod(
    x: Tensor[Bool],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Int]: ...


@autocast_wide
def prod(
    x: Tensor[Any],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Any]:
    """The product along `dim`. That of Int or Bool is int64.

    Formula:
        init: 1
        combine: lhs * rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[5.0, 2.0, 4.0], [5.0, 0.0, 4.0], [0.0, 3.0, 0.0]])
        >>> fw.testing.assert_close(fw.prod(x, dim=1), [40.0, 0.0, 0.0])
    """
    check.kind("prod", x, Kind)
    dim = check.dims("prod", dim, x.ndim)
    keepdim = check.flag("prod", "keepdim", keepdim)
    dtype = check.dtype(
        "prod",
        (x.dtype if x.kind is Float else Int) if dtype is None else dtype,
        x.backend,
        Numeric,
    )
    if x.dtype != dtype:
        return fold_as(dtype, "prod", x, dim, keepdim)
    return x.wrap(x.backend.prod(x.primitive, dim, keepdim))


@overload
def sum(
    x: Tensor[NumericT],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[NumericT]: ...


@overload
def sum(
    x: Tensor[Bool],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Int]: ...


@autocast_wide
def sum(
    x: Tensor[Any],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Any]:
    """The sum along `dim`. That of Int or Bool is int64.

    Formula:
        init: 0
        combine: lhs + rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.sum(x, dim=1), [3.0, 7.0])
    """
    check.kind("sum", x, Kind)
    dim = check.dims("sum", dim, x.ndim)
    keepdim = check.flag("sum", "keepdim", keepdim)
    dtype = check.dtype(
        "sum", (x.dtype if x.kind is Float else Int) if dtype is None else dtype, x.backend, Numeric
    )
    if x.dtype != dtype:
        return fold_as(dtype, "sum", x, dim, keepdim)
    return x.wrap(x.backend.sum(x.primitive, dim, keepdim))
