"""The selection ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, overload

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT, NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.trait.dtypes import lowest
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric
from framework.trait.shapes import reduced_count, reduced_shape

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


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


def _kept_boxes(boxes: Tensor[Float], iou_threshold: float) -> Tensor[Bool]:
    """Whether each box overlaps no earlier kept one by more than `iou_threshold` of their union."""
    check.kind("kept_boxes", boxes, Float)
    check_sizes("kept_boxes", "boxes[N, 4]", boxes.shape)
    iou_threshold = check.number("kept_boxes", "iou_threshold", iou_threshold)
    return boxes.wrap(boxes.backend._kept_boxes(boxes.primitive, iou_threshold))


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


@composite_op
def nms(boxes: Tensor[Float], scores: Tensor[Float], iou_threshold: float) -> Tensor[Int]:
    """Non-maximum suppression: the positions of the boxes that are kept, by falling score.

    A box is dropped if its intersection with a kept box of higher score is more than
    `iou_threshold` of their union. Of equal scores, the first counts as the higher.

    Args:
        boxes: A row of (left, top, right, bottom) for each box. A tensor of kind Float and shape
            `[N, 4]`.
        scores: A tensor of kind Float and shape `[N]`.

    Example:
        >>> import framework as fw
        >>> boxes = fw.tensor([[0.0, 0.0, 4.0, 4.0], [0.0, 0.0, 4.0, 3.0], [5.0, 5.0, 6.0, 6.0]])
        >>> scores = fw.tensor([0.5, 0.75, 1.0])
        >>> fw.testing.assert_close(fw.nms(boxes, scores, 0.5), [2, 1])
    """
    boxes, scores = align("nms", Float, boxes, scores, lift=False)
    check_sizes("nms", "boxes[N, 4], scores[N]", boxes.shape, scores.shape)
    iou_threshold = check.number("nms", "iou_threshold", iou_threshold)
    order = scores.argsort(0, True)
    return F.masked_select(
        order, F._kept_boxes(F._index_select(boxes.detach(), 0, order), iou_threshold)
    )
