"""The sorting ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT, NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, as_tensor
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _argsort(x: Tensor[KindT], dim: int, descending: bool, count: int) -> Tensor[Int]:
    """The first `count` of the positions that put `x` in order along `dim`.

    Equal elements keep their order, in either direction. NaN is greater than any number.
    """
    check.kind("argsort", x, Kind)
    dim = check.dim("argsort", dim, x.ndim)
    descending = check.flag("argsort", "descending", descending)
    count = check.integer("argsort", "count", count)
    check.holds(
        "argsort",
        x.ndim > 0 and 0 <= count <= x.shape[dim],
        "x.ndim > 0 and 0 <= count <= x.shape[dim]",
        x=x,
        count=count,
        dim=dim,
    )
    return x.wrap(x.backend._argsort(x.primitive, dim, descending, count))


def _bisect(rows: Tensor[NumericT], values: Tensor[NumericT], right: bool) -> Tensor[Int]:
    """For each row of `values`, how many elements of that sorted row come before each value.

    NaN is greater than any number. With `right`, equal elements come before.
    """
    rows, values = align("bisect", Numeric, rows, values)
    right = check.flag("bisect", "right", right)
    check.holds(
        "bisect",
        rows.ndim == values.ndim == 2 and rows.shape[0] == values.shape[0],
        "rows.ndim == values.ndim == 2 and rows.shape[0] == values.shape[0]",
        rows=rows,
        values=values,
    )
    if (from_kernel := rows.backend._bisect(rows.primitive, values.primitive, right)) is not None:
        return rows.wrap(from_kernel)
    any_rows: Tensor[Any] = rows
    any_values: Tensor[Any] = values
    if any_rows.shape[1] == 0:
        return F.zeros(any_values.shape, dtype=Int, backend=rows.backend)
    steps = math.ceil(math.log2(any_rows.shape[1] + 1))
    if any_rows.kind is Float:
        return F._bisect_floats(any_rows.detach(), any_values.detach(), steps, right)
    # loops would take the upper half for negative
    if any_rows.dtype == "uint64":
        return F._bisect_ints(any_rows.int() ^ -(2**63), any_values.int() ^ -(2**63), steps, right)
    return F._bisect_ints(any_rows, any_values, steps, right)


def _bisect_floats(
    rows: Tensor[Float], values: Tensor[Float], steps: int, right: bool
) -> Tensor[Int]:
    """`_bisect` of Floats, in rows that are shorter than `2 ** steps`."""
    rows, values = align("bisect_floats", Float, rows, values)
    check_sizes("bisect_floats", "rows[R, N], values[R, M]", rows.shape, values.shape)
    N = rows.shape[-1]
    steps = check.integer("bisect_floats", "steps", steps)
    right = check.flag("bisect_floats", "right", right)
    check.holds("bisect_floats", N > 0, "N > 0", N=N)
    check.holds(
        "bisect_floats",
        0 < steps < 63 and N < 2**steps,
        "0 < steps < 63 and N < 2**steps",
        steps=steps,
        N=N,
    )
    return rows.wrap(rows.backend._bisect_floats(rows.primitive, values.primitive, steps, right))


def _bisect_ints(rows: Tensor[Int], values: Tensor[Int], steps: int, right: bool) -> Tensor[Int]:
    """`_bisect` of Ints, in rows that are shorter than `2 ** steps`."""
    rows, values = align("bisect_ints", Int, rows, values)
    check_sizes("bisect_ints", "rows[R, N], values[R, M]", rows.shape, values.shape)
    N = rows.shape[-1]
    steps = check.integer("bisect_ints", "steps", steps)
    right = check.flag("bisect_ints", "right", right)
    check.holds("bisect_ints", N > 0, "N > 0", N=N)
    check.holds(
        "bisect_ints",
        0 < steps < 63 and N < 2**steps,
        "0 < steps < 63 and N < 2**steps",
        steps=steps,
        N=N,
    )
    return rows.wrap(rows.backend._bisect_ints(rows.primitive, values.primitive, steps, right))


@composite_op
def argsort(
    x: Tensor[KindT], dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor[Int]:
    """The positions that put `x` in order along `dim`. NaN is greater than any number.

    Equal elements always keep their order, whatever `stable` says.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([3.0, math.nan, 1.0, 3.0])
        >>> fw.testing.assert_close(fw.argsort(x), [2, 0, 3, 1])
    """
    check.kind("argsort", x, Kind)
    dim = check.dim("argsort", dim, x.ndim)
    descending = check.flag("argsort", "descending", descending)
    stable = check.flag("argsort", "stable", stable)
    return (
        F._argsort(x, dim, descending, x.shape[dim])
        if x.ndim
        else F.zeros((), dtype=Int, backend=x.backend)
    )


@composite_op
def bucketize(
    x: Tensor[NumericT],
    boundaries: Tensor[NumericT],
    *,
    out_int32: bool = False,
    right: bool = False,
) -> Tensor[Int]:
    """How many of the rising `boundaries` are below each element, or with `right` are not above it.

    Args:
        x: A tensor of kind Float or Int.
        boundaries: A tensor of kind Float or Int and shape `[N]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 0.0, 9.0])
        >>> boundaries = fw.tensor([1.0, 3.0, 7.0])
        >>> fw.testing.assert_close(fw.bucketize(x, boundaries), [1, 0, 3])
    """
    x, boundaries = align("bucketize", Numeric, x, boundaries, lift=False)
    check_sizes("bucketize", "boundaries[N]", boundaries.shape)
    out_int32 = check.flag("bucketize", "out_int32", out_int32)
    right = check.flag("bucketize", "right", right)
    return F.searchsorted(boundaries, x, out_int32=out_int32, right=right)


@composite_op
def isin(
    elements: Tensor[NumericT],
    test_elements: Tensor[NumericT] | float,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor[Bool]:
    """Whether each of `elements` is among `test_elements`, or with `invert` is not. `assume_unique`
    changes nothing.

    Args:
        elements: A tensor of kind Float or Int.
        test_elements: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> elements = fw.tensor([1.0, 2.0, 3.0])
        >>> test_elements = fw.tensor([3.0, 1.0])
        >>> fw.testing.assert_close(fw.isin(elements, test_elements), [True, False, True])
    """
    test_elements = as_tensor("isin", test_elements, like=elements)
    elements, test_elements = align("isin", Numeric, elements, test_elements, lift=False)
    assume_unique = check.flag("isin", "assume_unique", assume_unique)
    invert = check.flag("isin", "invert", invert)
    if not test_elements.numel():
        return F.full(elements.shape, invert, dtype=Bool, backend=elements.backend)
    known = test_elements.detach().flatten().sort().values
    nearest = F._index_select(
        known, 0, F.minimum(F.searchsorted(known, elements), known.numel() - 1).flatten()
    ).reshape(elements.shape)
    return nearest != elements if invert else nearest == elements


@composite_op
def searchsorted(
    sorted_sequence: Tensor[NumericT],
    values: Tensor[NumericT] | float,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: Literal["left", "right"] | None = None,
    sorter: Tensor[Int] | None = None,
) -> Tensor[Int]:
    """Where each value would go in the last axis of `sorted_sequence` to keep it sorted.

    A value goes before equal elements, or after them with `right` or `side = "right"`. NaN is
    greater than any number. One sequence serves values of any shape; several need a row of values
    each. `sorter` holds the positions that sort a sequence that is not sorted yet.

    Args:
        sorted_sequence: A tensor of kind Float or Int. Needs `sorted_sequence.ndim > 0`.
        values: A tensor of kind Float or Int, or a number.
        side: "left", "right" or None.
        sorter: A tensor of kind Int, or None.

    Needs:
        sorted_sequence.ndim == 1 or sorted_sequence.shape[:-1] == values.shape[:-1]
        sorter is None or sorter.shape == sorted_sequence.shape
        side != "left" or not right

    Example:
        >>> import framework as fw
        >>> sorted_sequence = fw.tensor([1.0, 3.0, 3.0, 7.0])
        >>> values = fw.tensor([3.0, 0.0, 9.0])
        >>> fw.testing.assert_close(fw.searchsorted(sorted_sequence, values), [1, 0, 4])
    """
    values = as_tensor("searchsorted", values, like=sorted_sequence)
    sorted_sequence, values, sorter = align(
        "searchsorted",
        (Numeric, Numeric, Int),
        sorted_sequence,
        values,
        sorter,
        optional=(2,),
        lift=False,
    )
    out_int32 = check.flag("searchsorted", "out_int32", out_int32)
    right = check.flag("searchsorted", "right", right)
    check.choice("searchsorted", "side", side, "left", "right", None)
    if sorted_sequence.ndim <= 0:
        raise ValueError("searchsorted: sorted_sequence cannot be 0-d")
    if not (sorted_sequence.ndim == 1 or sorted_sequence.shape[:-1] == values.shape[:-1]):
        raise ValueError(
            f"searchsorted: shapes {sorted_sequence.shape} and {values.shape} may differ only in the last axis"
        )
    if not (sorter is None or sorter.shape == sorted_sequence.shape):
        raise ValueError(
            f"searchsorted: sorter must have shape {sorted_sequence.shape}, got {sorter.shape}"
        )
    if not (side != "left" or not right):
        raise ValueError('searchsorted: got both side = "left" and right = True')
    *batch, size = sorted_sequence.shape
    rows = sorted_sequence.detach()
    if sorter is not None:
        rows = F._gather(
            rows, -1, index_checks.checked_index("searchsorted", sorter, len(batch), size)
        )
    count = values.shape[-1] if batch else values.numel()
    rows = rows.reshape((math.prod(batch), size))
    found = F._bisect(
        rows, values.detach().reshape((math.prod(batch), count)), right or side == "right"
    )
    return found.reshape(values.shape).cast("int32" if out_int32 else Int)


class SortResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@composite_op
def sort(
    x: Tensor[KindT], dim: int = -1, descending: bool = False, *, stable: bool = False
) -> SortResult[KindT]:
    """The elements in order along `dim`, and where each came from. NaN is greater than any number.

    Equal elements always keep their order, whatever `stable` says.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([3.0, math.nan, 1.0, 3.0])
        >>> fw.testing.assert_close(fw.sort(x), [[1.0, 3.0, 3.0, math.nan], [2, 0, 3, 1]])
    """
    check.kind("sort", x, Kind)
    dim = check.dim("sort", dim, x.ndim)
    descending = check.flag("sort", "descending", descending)
    stable = check.flag("sort", "stable", stable)
    indices = x.argsort(dim, descending, stable=stable)
    return SortResult(F._gather(x, dim, indices) if x.ndim else x.clone(), indices)


class TopkResult(NamedTuple, Generic[NumericT]):
    values: Tensor[NumericT]
    indices: Tensor[Int]


@composite_op
def topk(
    x: Tensor[NumericT], k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> TopkResult[NumericT]:
    """The `k` largest or smallest elements along `dim`, and where each came from.

    They are always in order, whatever `sorted` says, and the first of equal elements comes first.
    NaN is greater than any number.

    Args:
        x: A tensor of kind Float or Int.
        dim: An axis.

    Needs:
        0 <= k <= x.shape[dim] if x.ndim else k == 1

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 5.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.topk(x, 2), [[5.0, 4.0], [1, 3]])
    """
    check.kind("topk", x, Numeric)
    k = check.integer("topk", "k", k)
    dim = check.dim("topk", dim, x.ndim)
    largest = check.flag("topk", "largest", largest)
    sorted = check.flag("topk", "sorted", sorted)
    if not (0 <= k <= x.shape[dim] if x.ndim else k == 1):
        raise ValueError(f"topk: cannot take k = {k} elements from dim {dim} of shape {x.shape}")
    if x.ndim == 0:
        return TopkResult(x.clone(), F.zeros((), dtype=Int, backend=x.backend))
    indices = F._argsort(x, dim, largest, k)
    return TopkResult(F._gather(x, dim, indices), indices)
