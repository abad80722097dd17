"""The indexing ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import (
    along,
    element_index,
    fits_beside,
    holds_anywhere,
    number_like,
    scattered_part,
    slice_index,
)
from framework.api.kinds import KindT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, as_tensor, scalar_like, unify
from framework.api.sizes import valid_shape
from framework.trait.dtypes import Scalar, highest, lowest, working_dtype
from framework.trait.kinds import Bool, Float, Int, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _gather(x: Tensor[KindT], dim: int, index: Tensor[Int]) -> Tensor[KindT]:
    """For each entry of `index`, the element of `x` at that position along `dim`.

    Entries are clamped to the axis. On the other axes `index` may be smaller than `x`.
    """
    x, index = align("gather", (Kind, Int), x, index)
    dim = check.dim("gather", dim, x.ndim)
    check.holds(
        "gather",
        fits_beside(index.shape, x.shape, dim),
        "fits_beside(index.shape, x.shape, dim)",
        index=index,
        x=x,
        dim=dim,
    )
    check.holds(
        "gather",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    return x.wrap(x.backend._gather(x.primitive, dim, index.primitive))


def _index_add(
    x: Tensor[KindT], dim: int, index: Tensor[Int], source: Tensor[KindT]
) -> Tensor[KindT]:
    """`x` with each slice of `source` added at its position along `dim`. Positions are clamped to
    the axis.
    """
    x, index, source = align("index_add", (Kind, Int, Kind), x, index, source)
    dim = check.dim("index_add", dim, x.ndim)
    check.holds(
        "index_add",
        x.ndim > 0
        and index.ndim == 1
        and source.shape == index_checks.with_size(x.shape, dim, index.shape[0]),
        "x.ndim > 0 and index.ndim == 1 and source.shape == with_size(x.shape, dim, index.shape[0])",
        x=x,
        index=index,
        source=source,
        dim=dim,
    )
    check.holds(
        "index_add",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    if (
        from_kernel := x.backend._index_add(x.primitive, dim, index.primitive, source.primitive)
    ) is not None:
        return x.wrap(from_kernel)
    return F._scatter_reduce(x, dim, along(index, dim, source.shape), source, "sum")


def _index_select(x: Tensor[KindT], dim: int, index: Tensor[Int]) -> Tensor[KindT]:
    """The slices of `x` along `dim` that a vector of positions names. Positions are clamped to the
    axis.
    """
    x, index = align("index_select", (Kind, Int), x, index)
    dim = check.dim("index_select", dim, x.ndim)
    check.holds(
        "index_select",
        x.ndim > 0 and index.ndim == 1,
        "x.ndim > 0 and index.ndim == 1",
        x=x,
        index=index,
    )
    check.holds(
        "index_select",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    if (from_kernel := x.backend._index_select(x.primitive, dim, index.primitive)) is not None:
        return x.wrap(from_kernel)
    return F._gather(
        x, dim, along(index, dim, index_checks.with_size(x.shape, dim, index.shape[0]))
    )


def _other_factors(
    src: Tensor[Float], dim: int, index: Tensor[Int], shape: Sequence[int]
) -> Tensor[Float]:
    """For each element of `src`, the product of the others that go to the same place in `shape`.

    Zeros and infinities are kept apart, so that nothing is divided by one.
    """
    src, index = align("other_factors", (Float, Int), src, index, lift=False)
    dim = check.dim("other_factors", dim, src.ndim)
    shape = check.integers("other_factors", "shape", shape)
    check.holds(
        "other_factors",
        fits_beside(index.shape, shape, dim) and src.shape == index.shape,
        "fits_beside(index.shape, shape, dim) and src.shape == index.shape",
        index=index,
        shape=shape,
        dim=dim,
        src=src,
    )
    check.holds(
        "other_factors",
        shape[dim] > 0 or index.numel() == 0,
        "shape[dim] > 0 or index.numel() == 0",
        shape=shape,
        dim=dim,
        index=index,
    )
    if stored := widening.narrow_dtype(src):
        src = widening.widen(src)
    is_zero = src == 0
    is_infinite = src.isinf()
    factor = F.where(is_zero, 1, F.where(is_infinite, src.sign(), src))
    product = F._scatter_reduce(
        F.ones(shape, dtype=src.dtype, backend=src.backend), dim, index, factor, "prod"
    )
    count = F._scatter_add(
        F.zeros(shape, dtype=Int, backend=src.backend), dim, index, is_zero.int()
    )
    other_zeros = F._gather(count, dim, index) - is_zero.int()
    zero = F.where(is_zero, src, 0)
    zero_total = F._scatter_add(
        F.zeros(shape, dtype=src.dtype, backend=src.backend), dim, index, zero
    )
    lone_zero = F.where(other_zeros == 1, F._gather(zero_total, dim, index) - zero, 0)
    infinities = F._scatter_add(
        F.zeros(shape, dtype=Int, backend=src.backend), dim, index, is_infinite.int()
    )
    others = F._gather(product, dim, index) / factor * F.where(other_zeros == 0, 1, lone_zero)
    return widening.narrow(
        others
        * F.where(
            F._gather(infinities, dim, index) > is_infinite.int(), scalar_like(src, math.inf), 1
        ),
        stored,
    )


def _reduce_bags(
    index: Tensor[Int],
    weight: Tensor[Float],
    edges: Tensor[Int],
    mode: Literal["sum", "mean", "max"],
    skipped: int,
    factors: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """Reduces the rows that `index` names between each two `edges`, but for row `skipped`. Of equal
    greatest values, the first gets the gradient.
    """
    index, weight, edges, factors = align(
        "reduce_bags", (Int, Float, Int, Float), index, weight, edges, factors, optional=(3,)
    )
    check_sizes(
        "reduce_bags",
        "index[L], weight[V, D], edges[B + 1], factors[L]",
        index.shape,
        weight.shape,
        edges.shape,
        None if factors is None else factors.shape,
    )
    check.choice("reduce_bags", "mode", mode, "sum", "mean", "max")
    skipped = check.integer("reduce_bags", "skipped", skipped)
    return index.wrap(
        index.backend._reduce_bags(
            index.primitive,
            weight.primitive,
            edges.primitive,
            mode,
            skipped,
            None if factors is None else factors.primitive,
        )
    )


def _scatter(x: Tensor[KindT], dim: int, index: Tensor[Int], src: Tensor[KindT]) -> Tensor[KindT]:
    """`x` with each element of `src` at the position along `dim` that `index` gives it.

    Entries are clamped to the axis, and the last of several for one place wins.
    """
    x, index, src = align("scatter", (Kind, Int, Kind), x, index, src)
    dim = check.dim("scatter", dim, x.ndim)
    check.holds(
        "scatter",
        fits_beside(index.shape, x.shape, dim) and src.shape == index.shape,
        "fits_beside(index.shape, x.shape, dim) and src.shape == index.shape",
        index=index,
        x=x,
        dim=dim,
        src=src,
    )
    check.holds(
        "scatter",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    if (
        from_kernel := x.backend._scatter(x.primitive, dim, index.primitive, src.primitive)
    ) is not None:
        return x.wrap(from_kernel)
    if index.numel() == 0:
        return x.clone()
    order = F.arange(index.numel(), backend=x.backend).reshape(index.shape)
    last = F._scatter_reduce(F.full(x.shape, -1, backend=x.backend), dim, index, order, "amax")
    return F.where(last < 0, x, F._gather(src.reshape(-1), 0, last.reshape(-1)).reshape(x.shape))


def _scatter_add(
    x: Tensor[KindT], dim: int, index: Tensor[Int], src: Tensor[KindT]
) -> Tensor[KindT]:
    """The sum of `_scatter_reduce`, with a gradient that keeps nothing alive but the index."""
    x, index, src = align("scatter_add", (Kind, Int, Kind), x, index, src)
    dim = check.dim("scatter_add", dim, x.ndim)
    check.holds(
        "scatter_add",
        fits_beside(index.shape, x.shape, dim) and src.shape == index.shape,
        "fits_beside(index.shape, x.shape, dim) and src.shape == index.shape",
        index=index,
        x=x,
        dim=dim,
        src=src,
    )
    check.holds(
        "scatter_add",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    if (
        from_kernel := x.backend._scatter_add(x.primitive, dim, index.primitive, src.primitive)
    ) is not None:
        return x.wrap(from_kernel)
    return F._scatter_reduce(x, dim, index, src, "sum")


def _scatter_reduce(
    x: Tensor[KindT],
    dim: int,
    index: Tensor[Int],
    src: Tensor[KindT],
    reduce: Literal["sum", "prod", "amax", "amin"],
) -> Tensor[KindT]:
    """`x` with each element of `src` folded into the position along `dim` that `index` gives it.

    Entries are clamped to the axis. On the other axes `index` may be smaller than `x`. The sum of
    Bool is `or`, and the product `and`.
    """
    x, index, src = align("scatter_reduce", (Kind, Int, Kind), x, index, src)
    dim = check.dim("scatter_reduce", dim, x.ndim)
    check.choice("scatter_reduce", "reduce", reduce, "sum", "prod", "amax", "amin")
    check.holds(
        "scatter_reduce",
        fits_beside(index.shape, x.shape, dim) and src.shape == index.shape,
        "fits_beside(index.shape, x.shape, dim) and src.shape == index.shape",
        index=index,
        x=x,
        dim=dim,
        src=src,
    )
    check.holds(
        "scatter_reduce",
        x.shape[dim] > 0 or index.numel() == 0,
        "x.shape[dim] > 0 or index.numel() == 0",
        x=x,
        dim=dim,
        index=index,
    )
    return x.wrap(
        x.backend._scatter_reduce(x.primitive, dim, index.primitive, src.primitive, reduce)
    )


def _set_rows(x: Tensor[KindT], index: Tensor[Int], src: Tensor[KindT]) -> Tensor[KindT]:
    """`x`, read in C order as rows like those of `src`, with each of those at its position in
    `index`.

    Positions are clamped, and the last of several rows for one position wins.
    """
    x, index, src = align("set_rows", (Kind, Int, Kind), x, index, src)
    check.holds(
        "set_rows",
        src.ndim == 2 and index.shape == src.shape[:1],
        "src.ndim == 2 and index.shape == src.shape[:1]",
        src=src,
        index=index,
    )
    check.holds(
        "set_rows",
        0 < src.shape[1] <= x.numel() and x.numel() % src.shape[1] == 0,
        "0 < src.shape[1] <= x.numel() and x.numel() % src.shape[1] == 0",
        src=src,
        x=x,
    )
    if (
        from_kernel := x.backend._set_rows(x.primitive, index.primitive, src.primitive)
    ) is not None:
        return x.wrap(from_kernel)
    return F._scatter(x.reshape(-1, src.shape[1]), 0, along(index, 0, src.shape), src).reshape(
        x.shape
    )


def _set_slices(
    x: Tensor[KindT], src: Tensor[KindT], starts: Sequence[int], steps: Sequence[int]
) -> Tensor[KindT]:
    """`x` with `src` laid over it, on each axis at every `step`th place from `start`."""
    x, src = align("set_slices", Kind, x, src)
    starts = check.integers("set_slices", "starts", starts)
    steps = check.integers("set_slices", "steps", steps)
    check.holds(
        "set_slices",
        x.ndim == src.ndim == len(starts) == len(steps),
        "x.ndim == src.ndim == len(starts) == len(steps)",
        x=x,
        src=src,
        starts=starts,
        steps=steps,
    )
    check.holds(
        "set_slices",
        all(
            0 <= start <= size and step > 0 and count <= len(range(start, size, step))
            for size, count, start, step in zip(x.shape, src.shape, starts, steps, strict=False)
        ),
        "all(0 <= start <= size and step > 0 and count <= len(range(start, size, step)) for size, count, start, step in zip(x.shape, src.shape, starts, steps))",
        x=x,
        src=src,
        starts=starts,
        steps=steps,
    )
    if (
        from_kernel := x.backend._set_slices(x.primitive, src.primitive, starts, steps)
    ) is not None:
        return x.wrap(from_kernel)
    covered = F.ones(src.shape, dtype=Bool, backend=x.backend)
    for dim, size in enumerate(x.shape):
        if src.shape[dim] < size:
            src = F._unslice(src, dim, starts[dim], steps[dim], size)
            covered = F._unslice(covered, dim, starts[dim], steps[dim], size)
    return F.where(covered, src, x)


def _true_positions(mask: Tensor[Bool]) -> Tensor[Int]:
    """The positions at which the flattened `mask` holds, in order."""
    check.kind("true_positions", mask, Bool)
    if (from_kernel := mask.backend._true_positions(mask.primitive)) is not None:
        return mask.wrap(from_kernel)
    return F._argsort(mask.reshape(-1), 0, True, mask.sum().item())


@composite_op
def argwhere(x: Tensor[KindT]) -> Tensor[Int]:
    """A row of indices for each element that is not 0.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 2.0], [3.0, 0.0]])
        >>> fw.testing.assert_close(fw.argwhere(x), [[0, 1], [1, 0]])
    """
    check.kind("argwhere", x, Kind)
    return x.nonzero()


@composite_op
def embedding(
    x: Tensor[Int],
    weight: Tensor[Float],
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
) -> Tensor[Float]:
    """The row of `weight` for each position in `x`.

    The row at `padding_idx` gets no gradient. A row whose `norm_type`-norm is above `max_norm` is
    scaled down to it in the result; `weight` stays as it is, and the gradient takes no account of
    the scaling. `scale_grad_by_freq` divides a row's gradient by the number of times that `x`
    names it.

    Args:
        x: A tensor of kind Int.
        weight: A tensor of kind Float. Needs `weight.ndim == 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1, 0, 1])
        >>> weight = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.embedding(x, weight, padding_idx=0), [[3.0, 4.0], [1.0, 2.0], [3.0, 4.0]])
    """
    x, weight = align("embedding", (Int, Float), x, weight, lift=False)
    if padding_idx is not None:
        padding_idx = check.integer("embedding", "padding_idx", padding_idx)
    if max_norm is not None:
        max_norm = check.number("embedding", "max_norm", max_norm)
    norm_type = check.number("embedding", "norm_type", norm_type)
    scale_grad_by_freq = check.flag("embedding", "scale_grad_by_freq", scale_grad_by_freq)
    if weight.ndim != 2:
        raise ValueError(f"embedding: weight must be a matrix, got shape {weight.shape}")
    size, width = weight.shape
    if padding_idx is not None and not -size <= padding_idx < size:
        raise IndexError(f"embedding: padding_idx {padding_idx} is out of range for {size} rows")
    index = index_checks.checked_index("embedding", x, 0, size).reshape(-1)
    rows = F._index_select(weight, 0, index)
    if max_norm is not None or scale_grad_by_freq:
        fixed = rows.detach()
        carrier = F.where(fixed.isfinite(), rows - fixed, 0)
        if max_norm is not None:
            norm = fixed.vector_norm(norm_type, 1, True)
            fixed = F.where(norm > max_norm, fixed * (max_norm / (norm + 1e-07)), fixed)
        if scale_grad_by_freq:
            uses = F._scatter_add(
                F.zeros((size,), dtype=Int, backend=x.backend),
                0,
                index,
                F.ones(index.shape, dtype=Int, backend=x.backend),
            )
            carrier = carrier / F._gather(uses, 0, index).cast(weight.dtype).unsqueeze(1)
        rows = fixed + carrier
    if padding_idx is not None:
        rows = F.where((index.int() == padding_idx % size).unsqueeze(1), rows.detach(), rows)
    return rows.reshape((*x.shape, width))


@composite_op
def embedding_bag(
    x: Tensor[Int],
    weight: Tensor[Float],
    offsets: Tensor[Int] | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    mode: Literal["sum", "mean", "max"] = "mean",
    *,
    per_sample_weights: Tensor[Float] | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor[Float]:
    """The sum, mean or maximum of the rows of `weight` in each bag of positions. An empty bag gives
    zeros.

    `x` is a matrix with a bag in each row, or a vector in which the bags start at `offsets`.
    `max_norm`, `norm_type` and `scale_grad_by_freq` are as in `embedding`.

    Args:
        x: A tensor of kind Int.
        weight: A tensor of kind Float. Needs `weight.ndim == 2`.
        offsets: A tensor of kind Int, or None.
        mode: "sum", "mean" or "max".
        per_sample_weights: A factor for each position, in a sum. A tensor of kind Float, or None.
        include_last_offset: Whether `offsets` ends with the end of the last bag.
        padding_idx: A row that is left out of every bag, and of a mean's count.

    Needs:
        x.ndim == 2 if offsets is None else x.ndim == offsets.ndim == 1
        per_sample_weights is None or mode == "sum"
        per_sample_weights is None or per_sample_weights.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0, 1, 1])
        >>> weight = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> offsets = fw.tensor([0, 2, 2])
        >>> fw.testing.assert_close(fw.embedding_bag(x, weight, offsets), [[2.0, 3.0], [0.0, 0.0], [3.0, 4.0]])
    """
    x, weight, offsets, per_sample_weights = align(
        "embedding_bag",
        (Int, Float, Int, Float),
        x,
        weight,
        offsets,
        per_sample_weights,
        optional=(2, 3),
        lift=False,
    )
    if max_norm is not None:
        max_norm = check.number("embedding_bag", "max_norm", max_norm)
    norm_type = check.number("embedding_bag", "norm_type", norm_type)
    scale_grad_by_freq = check.flag("embedding_bag", "scale_grad_by_freq", scale_grad_by_freq)
    check.choice("embedding_bag", "mode", mode, "sum", "mean", "max")
    include_last_offset = check.flag("embedding_bag", "include_last_offset", include_last_offset)
    if padding_idx is not None:
        padding_idx = check.integer("embedding_bag", "padding_idx", padding_idx)
    if weight.ndim != 2:
        raise ValueError(f"embedding_bag: weight must be a matrix, got shape {weight.shape}")
    if not (x.ndim == 2 if offsets is None else x.ndim == offsets.ndim == 1):
        raise ValueError(
            f"embedding_bag: x must be a matrix, or a vector with a vector of offsets, got shape {x.shape}"
        )
    if not (per_sample_weights is None or mode == "sum"):
        raise ValueError(f"embedding_bag: per_sample_weights needs a sum, got mode {mode!r}")
    if not (per_sample_weights is None or per_sample_weights.shape == x.shape):
        raise ValueError(
            f"embedding_bag: per_sample_weights needs shape {x.shape}, got {per_sample_weights.shape}"
        )
    size, count = weight.shape[0], x.numel()
    if size == 0 and count > 0:
        raise IndexError("embedding_bag: weight has no rows")
    if padding_idx is not None and not -size <= padding_idx < size:
        raise IndexError(
            f"embedding_bag: padding_idx {padding_idx} is out of range for {size} rows"
        )
    if offsets is None:
        edges = F.arange(x.shape[0] + 1, backend=x.backend) * x.shape[1]
    else:
        edges = (
            offsets.int()
            if include_last_offset
            else F.cat([offsets.int(), F.full((1,), count, dtype=Int, backend=x.backend)])
        )
        if edges.shape[0] == 0:
            raise ValueError("embedding_bag: include_last_offset needs at least one offset")
        if edges.shape[0] > 1 and (
            edges[0].item() != 0 or index_checks.bounds_of(F.diff(edges))[0] < 0
        ):
            raise ValueError(f"embedding_bag: offsets must rise from 0 to at most {count}")
    index, table = x.reshape(-1), weight
    skipped = -1 if padding_idx is None else padding_idx % size
    if max_norm is not None or scale_grad_by_freq:
        # Each position gets a row of its own, and padding the one after those.
        table = F.embedding(index, weight, None, max_norm, norm_type, scale_grad_by_freq)
        index = (
            F.arange(count, backend=x.backend)
            if padding_idx is None
            else F.where(index.int() == skipped, count, F.arange(count, backend=x.backend))
        )
        skipped = count
    factors = None if per_sample_weights is None else per_sample_weights.reshape(-1)
    return F._reduce_bags(index, table, edges, mode, skipped, factors)


@composite_op
def gather(x: Tensor[KindT], dim: int, index: Tensor[Int]) -> Tensor[KindT]:
    """For each entry of `index`, the element of `x` at that position along `dim`.

    With `dim = 1`, the result at `[i, j]` is `x[i, index[i, j]]`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> index = fw.tensor([[0, 0], [-1, 0]])
        >>> fw.testing.assert_close(fw.gather(x, 1, index), [[1.0, 1.0], [4.0, 3.0]])
    """
    x, index = align("gather", (Kind, Int), x, index, lift=False)
    dim = check.dim("gather", dim, x.ndim)
    picked = F._gather(index_checks.at_least_1d(x), dim, element_index("gather", index, x, dim))
    return picked if index.ndim else picked.reshape(())


@composite_op
def index_add(
    x: Tensor[KindT], dim: int, index: Tensor[Int], source: Tensor[KindT], *, alpha: Scalar = 1
) -> Tensor[KindT]:
    """`x` with each slice of `alpha * source` added along `dim`, at its position in the vector
    `index`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        source: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 0.0], [1.0, 1.0]])
        >>> index = fw.tensor([1, 1])
        >>> source = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.index_add(x, 0, index, source), [[0.0, 0.0], [5.0, 7.0]])
    """
    x, index, source = align("index_add", (Kind, Int, Kind), x, index, source, lift=False)
    dim = check.dim("index_add", dim, x.ndim)
    alpha = check.scalar("index_add", "alpha", alpha)
    index = slice_index("index_add", index, x, dim)
    expected = index_checks.with_size(x.shape, dim, index.shape[0])
    if (source.shape or (1,)) != expected:
        raise ValueError(f"index_add: source must have shape {expected}, got {source.shape}")
    if alpha != 1:
        if x.kind is Bool:
            raise TypeError(
                f"index_add: cannot scale Bool by alpha = {alpha}; convert it with .int()"
            )
        factor: Tensor[Any] = number_like("index_add", x, alpha)
        source = factor * source
    total = F._index_add(index_checks.at_least_1d(x), dim, index, index_checks.at_least_1d(source))
    return total if x.ndim else total.reshape(())


@composite_op
def index_copy(
    x: Tensor[KindT], dim: int, index: Tensor[Int], source: Tensor[KindT]
) -> Tensor[KindT]:
    """`x` with each slice of `source` along `dim` at its position in the vector `index`. Of several
    for one place, the last wins.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        source: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> index = fw.tensor([2, 0])
        >>> source = fw.tensor([8.0, 9.0])
        >>> fw.testing.assert_close(fw.index_copy(x, 0, index, source), [9.0, 2.0, 8.0])
    """
    x, index, source = align("index_copy", (Kind, Int, Kind), x, index, source, lift=False)
    dim = check.dim("index_copy", dim, x.ndim)
    index = slice_index("index_copy", index, x, dim)
    expected = index_checks.with_size(x.shape, dim, index.shape[0])
    if (source.shape or (1,)) != expected:
        raise ValueError(f"index_copy: source must have shape {expected}, got {source.shape}")
    return F._scatter(
        index_checks.at_least_1d(x),
        dim,
        along(index, dim, expected),
        index_checks.at_least_1d(source),
    ).reshape(x.shape)


@composite_op
def index_fill(
    x: Tensor[KindT], dim: int, index: Tensor[Int], value: Tensor[KindT] | float
) -> Tensor[KindT]:
    """`x` with `value` in its slices at the positions of the vector `index` along `dim`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        value: A tensor of kind Float, Int or Bool, or a number. Needs `value.ndim == 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> index = fw.tensor([2, 0])
        >>> value = fw.tensor(9.0)
        >>> fw.testing.assert_close(fw.index_fill(x, 0, index, value), [9.0, 2.0, 9.0])
    """
    value = as_tensor("index_fill", value, like=x)
    x, index, value = align("index_fill", (Kind, Int, Kind), x, index, value, lift=False)
    dim = check.dim("index_fill", dim, x.ndim)
    if value.ndim != 0:
        raise ValueError(
            f"index_fill: value must be a number or a 0-d tensor, got shape {value.shape}"
        )
    index = slice_index("index_fill", index, x, dim)
    size = index_checks.at_least_1d(x).shape[dim]
    chosen = F._scatter(
        F.zeros(size, dtype=Bool, backend=x.backend),
        0,
        index,
        F.ones(index.shape, dtype=Bool, backend=x.backend),
    )
    return F.where(
        chosen.reshape(index_checks.with_size((1,) * x.ndim, dim, size) if x.ndim else ()), value, x
    )


@composite_op
def index_select(x: Tensor[KindT], dim: int, index: Tensor[Int]) -> Tensor[KindT]:
    """The slices of `x` along `dim` at the positions in the vector `index`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.

    Needs:
        x.ndim > 0 or index.numel() == 1

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([5.0, 6.0, 7.0])
        >>> index = fw.tensor([1, 1, 1, 0])
        >>> fw.testing.assert_close(fw.index_select(x, 0, index), [6.0, 6.0, 6.0, 5.0])
    """
    x, index = align("index_select", (Kind, Int), x, index, lift=False)
    dim = check.dim("index_select", dim, x.ndim)
    if not (x.ndim > 0 or index.numel() == 1):
        raise ValueError(f"index_select: a 0-d tensor takes one position, got shape {index.shape}")
    picked = F._index_select(
        index_checks.at_least_1d(x), dim, slice_index("index_select", index, x, dim)
    )
    return picked if x.ndim else picked.reshape(())


@overload
def masked_fill(
    x: Tensor[KindT], mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]: ...


@overload
def masked_fill(
    x: float, mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]: ...


def masked_fill(
    x: Tensor[KindT] | float, mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]:
    """`value` where `mask` holds, and `x` elsewhere.

    Formula:
        where(mask, value, x)

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        mask: A tensor of kind Bool, or a number.
        value: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([-math.inf, 1.0])
        >>> mask = fw.tensor([True, False])
        >>> value = fw.tensor(0.0)
        >>> fw.testing.assert_close(fw.masked_fill(x, mask, value), [0.0, 1.0])
    """
    x, mask, value = unify("masked_fill", (Kind, Bool, Kind), x, mask, value)
    return x.wrap(x.backend.masked_fill(x.primitive, mask.primitive, value.primitive))


@composite_op
def masked_scatter(x: Tensor[KindT], mask: Tensor[Bool], source: Tensor[KindT]) -> Tensor[KindT]:
    """`x` with the elements of `source`, in order, at the places where `mask` holds.

    Args:
        x: A tensor of kind Float, Int or Bool.
        mask: A tensor of kind Bool.
        source: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> mask = fw.tensor([True, False, True])
        >>> source = fw.tensor([7.0, 8.0, 9.0])
        >>> fw.testing.assert_close(fw.masked_scatter(x, mask, source), [7.0, 2.0, 8.0])
    """
    x, mask, source = align("masked_scatter", (Kind, Bool, Kind), x, mask, source, lift=False)
    shape = check.broadcast("masked_scatter", x.shape, mask.shape)
    counts = mask.expand(shape).flatten().cumsum(0)
    needed = index_checks.bounds_of(counts)[1]
    if needed > source.numel():
        raise ValueError(
            f"masked_scatter: the mask has {needed} places, and source only {source.numel()} elements"
        )
    supply = F.cat([F.zeros(1, dtype=x.dtype, backend=x.backend), source.flatten()])
    return F.where(mask, F._index_select(supply, 0, counts).reshape(shape), x)


@composite_op
def masked_select(x: Tensor[KindT], mask: Tensor[Bool]) -> Tensor[KindT]:
    """A vector of the elements of `x` at which `mask` holds. The two broadcast.

    Args:
        x: A tensor of kind Float, Int or Bool.
        mask: A tensor of kind Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> mask = fw.tensor([False, True])
        >>> fw.testing.assert_close(fw.masked_select(x, mask), [2.0, 4.0])
    """
    x, mask = align("masked_select", (Kind, Bool), x, mask, lift=False)
    shape = check.broadcast("masked_select", x.shape, mask.shape)
    return F._index_select(x.expand(shape).reshape(-1), 0, F._true_positions(mask.expand(shape)))


@overload
def nonzero(x: Tensor[KindT], *, as_tuple: Literal[False] = False) -> Tensor[Int]: ...


@overload
def nonzero(x: Tensor[KindT], *, as_tuple: Literal[True]) -> tuple[Tensor[Int], ...]: ...


@composite_op
def nonzero(x: Tensor[Any], *, as_tuple: Literal[False, True] = False) -> object:
    """The coordinates of the elements that are not zero, a row for each, in order.

    With `as_tuple`, a vector for each axis instead, which can index `x`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        as_tuple: False or True.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 2.0, 3.0], [math.nan, -0.0, 0.0]])
        >>> fw.testing.assert_close(fw.nonzero(x, as_tuple=True), [[0, 0, 1], [1, 2, 0]])
    """
    check.kind("nonzero", x, Kind)
    check.choice("nonzero", "as_tuple", as_tuple, False, True)
    flat = F._true_positions(x.bool())
    columns = [flat]
    for size in x.shape[:0:-1]:
        row = columns[0] // size
        columns = [row, columns[0] - row * size, *columns[1:]]
    if as_tuple:
        return tuple(columns)
    return (
        F.stack(columns, 1) if x.ndim else F.zeros((flat.shape[0], 0), dtype=Int, backend=x.backend)
    )


@composite_op
def one_hot(x: Tensor[Int], num_classes: int = -1) -> Tensor[Int]:
    """Zeros with a new last axis, and a one at each class in `x`.

    With `num_classes = -1` that axis ends at the greatest class. A class cannot be negative.

    Args:
        x: A tensor of kind Int.
        num_classes: Needs `num_classes > 0 or num_classes == -1`.

    Needs:
        num_classes > 0 or x.numel() > 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2, 0])
        >>> fw.testing.assert_close(fw.one_hot(x), [[0, 0, 1], [1, 0, 0]])
    """
    check.kind("one_hot", x, Int)
    num_classes = check.integer("one_hot", "num_classes", num_classes)
    if not (num_classes > 0 or num_classes == -1):
        raise ValueError(f"one_hot: num_classes must be positive or -1, got {num_classes}")
    if not (num_classes > 0 or x.numel() > 0):
        raise ValueError("one_hot: an empty tensor needs num_classes")
    least, greatest = index_checks.bounds_of(x)
    if num_classes == -1:
        num_classes = max(greatest, 0) + 1
    if least < 0 or greatest >= num_classes:
        raise IndexError(
            f"one_hot: class {(least if least < 0 else greatest)} is out of range for {num_classes} classes"
        )
    blank = F.zeros(valid_shape("one_hot", (*x.shape, num_classes)), dtype=Int, backend=x.backend)
    return F._scatter(
        blank, x.ndim, x.unsqueeze(-1), F.ones((*x.shape, 1), dtype=Int, backend=x.backend)
    )


@composite_op
def scatter(
    x: Tensor[KindT],
    dim: int,
    index: Tensor[Int],
    src: Tensor[KindT] | float | None = None,
    *,
    value: Scalar | None = None,
    reduce: Literal["add", "multiply"] | None = None,
) -> Tensor[KindT]:
    """`x` with each element of `src` at the position along `dim` that `index` gives it.

    With `dim = 1`, `src[i, j]` goes to `[i, index[i, j]]`. Of several for one place the last
    wins, and only it gets a gradient. One number for all places may be given as `src` or as
    `value`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        src: A tensor of kind Float, Int or Bool, or a number, or None.
        reduce: "add", "multiply" or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.0, 0.0])
        >>> index = fw.tensor([2, 0, 2])
        >>> src = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.scatter(x, 0, index, src), [2.0, 0.0, 3.0])
    """
    src = as_tensor("scatter", src, like=x)
    x, index, src = align("scatter", (Kind, Int, Kind), x, index, src, optional=(2,), lift=False)
    dim = check.dim("scatter", dim, x.ndim)
    if value is not None:
        value = check.scalar("scatter", "value", value)
    check.choice("scatter", "reduce", reduce, "add", "multiply", None)
    if src is None and value is not None:
        src = number_like("scatter", x, value)
    elif src is None or value is not None:
        raise TypeError("scatter: needs either src or value")
    index = element_index("scatter", index, x, dim)
    src = scattered_part("scatter", src, index)
    if reduce is None:
        result = F._scatter(index_checks.at_least_1d(x), dim, index, src)
    else:
        result = F._scatter_reduce(
            index_checks.at_least_1d(x), dim, index, src, "sum" if reduce == "add" else "prod"
        )
    return result if x.ndim else result.reshape(())


@composite_op
def scatter_add(
    x: Tensor[KindT], dim: int, index: Tensor[Int], src: Tensor[KindT]
) -> Tensor[KindT]:
    """`x` with each element of `src` added at the position along `dim` that `index` gives it.

    With `dim = 1`, `src[i, j]` is added at `[i, index[i, j]]`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        src: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.0, 1.0])
        >>> index = fw.tensor([2, 0, 2])
        >>> src = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.scatter_add(x, 0, index, src), [2.0, 0.0, 5.0])
    """
    x, index, src = align("scatter_add", (Kind, Int, Kind), x, index, src, lift=False)
    dim = check.dim("scatter_add", dim, x.ndim)
    index = element_index("scatter_add", index, x, dim)
    total = F._scatter_add(
        index_checks.at_least_1d(x), dim, index, scattered_part("scatter_add", src, index)
    )
    return total if x.ndim else total.reshape(())


@composite_op
def scatter_reduce(
    x: Tensor[KindT],
    dim: int,
    index: Tensor[Int],
    src: Tensor[KindT],
    reduce: Literal["sum", "prod", "mean", "amax", "amin"],
    *,
    include_self: bool = True,
) -> Tensor[KindT]:
    """`x` with each element of `src` folded into the position along `dim` that `index` gives it.

    Without `include_self`, an element of `x` is kept only where nothing arrives. The mean of Int
    is rounded down.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        index: A tensor of kind Int.
        src: A tensor of kind Float, Int or Bool.
        reduce: "sum", "prod", "mean", "amax" or "amin".

    Needs:
        reduce != "mean" or x.kind is not Bool

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([9.0, 9.0])
        >>> index = fw.tensor([0, 0, 0])
        >>> src = fw.tensor([4.0, 4.0, 1.0])
        >>> fw.testing.assert_close(fw.scatter_reduce(x, 0, index, src, "amax", include_self=False), [4.0, 9.0])
    """
    x, index, src = align("scatter_reduce", (Kind, Int, Kind), x, index, src, lift=False)
    dim = check.dim("scatter_reduce", dim, x.ndim)
    check.choice("scatter_reduce", "reduce", reduce, "sum", "prod", "mean", "amax", "amin")
    include_self = check.flag("scatter_reduce", "include_self", include_self)
    if not (reduce != "mean" or x.kind is not Bool):
        raise TypeError("scatter_reduce: cannot take the mean of Bool; convert it with .float()")
    index = element_index("scatter_reduce", index, x, dim)
    src = scattered_part("scatter_reduce", src, index)
    start = index_checks.at_least_1d(x)
    if not include_self:
        top = math.inf if x.kind is Float else highest(x)
        bottom = -math.inf if x.kind is Float else lowest(x)
        neutral = {"sum": 0, "mean": 0, "prod": 1, "amax": bottom, "amin": top}[reduce]
        start = F._scatter(start, dim, index, scalar_like(x, neutral).expand(index.shape))
        if reduce in ("amax", "amin") and x.kind is Float and holds_anywhere(src == neutral):
            # Infinite arrivals tie with the start, which must take no share of their gradient.
            best = F._scatter_reduce(start, dim, index, src, reduce)
            blank = F.zeros(start.shape, dtype=working_dtype(x.dtype), backend=x.backend)
            arrivals = F._scatter_add(blank, dim, index, (src == neutral).cast(blank.dtype))
            sums = F._scatter_add(blank, dim, index, src.cast(blank.dtype))
            average = (sums / F.maximum(arrivals, 1)).cast(x.dtype)
            return F.where((best == neutral) & (arrivals > 0), average, best).reshape(x.shape)
    if reduce != "mean":
        return F._scatter_reduce(start, dim, index, src, reduce).reshape(x.shape)
    total: Tensor[Any] = F._scatter_add(start, dim, index, src)
    count = F._scatter_add(
        F.full(start.shape, int(include_self), backend=x.backend),
        dim,
        index,
        F.ones(index.shape, dtype=Int, backend=x.backend),
    )
    count = F.maximum(count, 1)
    if x.kind is Float:
        mean = total / count.cast(working_dtype(x.dtype))
    else:
        mean = total // (count.cast("uint64") if x.dtype == "uint64" else count)
    return mean.cast(x.dtype).reshape(x.shape)


@composite_op
def take(x: Tensor[KindT], index: Tensor[Int]) -> Tensor[KindT]:
    """The elements at these positions of the flattened `x`, in the shape of `index`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        index: A tensor of kind Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> index = fw.tensor([3, 0])
        >>> fw.testing.assert_close(fw.take(x, index), [4.0, 1.0])
    """
    x, index = align("take", (Kind, Int), x, index, lift=False)
    return F.index_select(x.flatten(), 0, index.flatten()).reshape(index.shape)


@composite_op
def take_along_dim(x: Tensor[KindT], indices: Tensor[Int], dim: int | None = None) -> Tensor[KindT]:
    """As `gather`, but the other axes of `x` and `indices` broadcast. With no `dim`, both are
    flattened.

    Args:
        x: A tensor of kind Float, Int or Bool.
        indices: A tensor of kind Int.
        dim: An axis, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> indices = fw.tensor([[1]])
        >>> fw.testing.assert_close(fw.take_along_dim(x, indices, dim=1), [[2.0], [4.0]])
    """
    x, indices = align("take_along_dim", (Kind, Int), x, indices, lift=False)
    if dim is not None:
        dim = check.dim("take_along_dim", dim, x.ndim)
    if dim is None:
        return F.index_select(x.flatten(), 0, indices.flatten())
    if indices.ndim != x.ndim or not x.ndim:
        raise ValueError(
            f"take_along_dim: needs axes, and as many in both, got shapes {x.shape} and {indices.shape}"
        )
    shape = check.broadcast(
        "take_along_dim",
        index_checks.with_size(x.shape, dim, 1),
        index_checks.with_size(indices.shape, dim, 1),
    )
    return F.gather(
        x.expand(index_checks.with_size(shape, dim, x.shape[dim])),
        dim,
        indices.expand(index_checks.with_size(shape, dim, indices.shape[dim])),
    )
