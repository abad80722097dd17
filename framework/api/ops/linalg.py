"""The linalg ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_op
from framework.api.composites import composite_op
from framework.api.einsum import plan_einsum
from framework.api.kinds import NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import Several, align
from framework.api.rows import find_rows
from framework.trait.dtypes import working_dtype
from framework.trait.kinds import Float, Numeric
from framework.trait.shapes import is_last_axis

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _distances(x1: Tensor[Float], x2: Tensor[Float], p: float) -> Tensor[Float]:
    """The `p`-norm of each row of `x1` less each row of `x2`. Where it has no slope, the gradient is
    0.
    """
    x1, x2 = align("distances", Float, x1, x2)
    check_sizes("distances", "x1[..., P, M], x2[..., R, M]", x1.shape, x2.shape)
    p = check.number("distances", "p", p)
    if not p >= 0:
        raise ValueError(f"distances: p cannot be negative, got {p}")
    return x1.wrap(x1.backend._distances(x1.primitive, x2.primitive, p))


def _matmul(
    a: Tensor[NumericT], b: Tensor[NumericT], transpose_a: bool = False, transpose_b: bool = False
) -> Tensor[NumericT]:
    """The products of two stacks of matrices, which broadcast. Either may be read transposed."""
    a, b = align("matmul", Numeric, a, b)
    transpose_a = check.flag("matmul", "transpose_a", transpose_a)
    transpose_b = check.flag("matmul", "transpose_b", transpose_b)
    check.holds("matmul", a.ndim >= 2 and b.ndim >= 2, "a.ndim >= 2 and b.ndim >= 2", a=a, b=b)
    check.holds(
        "matmul",
        a.shape[-2 if transpose_a else -1] == b.shape[-1 if transpose_b else -2],
        "a.shape[-2 if transpose_a else -1] == b.shape[-1 if transpose_b else -2]",
        a=a,
        transpose_a=transpose_a,
        b=b,
        transpose_b=transpose_b,
    )
    if not (
        a.shape[:-2] == b.shape[:-2]
        or all(
            m == n or 1 in (m, n) for m, n in zip(a.shape[-3::-1], b.shape[-3::-1], strict=False)
        )
    ):
        raise ValueError(
            f"matmul: cannot multiply {a.shape} by {b.shape}: the batch axes {a.shape[:-2]} and {b.shape[:-2]} do not broadcast"
        )
    return a.wrap(a.backend._matmul(a.primitive, b.primitive, transpose_a, transpose_b))


def _relabel(x: Tensor[NumericT], term: str, result: str) -> Tensor[NumericT]:
    """An einsum of one operand: diagonals for repeated labels, and sums for those left out."""
    check.kind("relabel", x, Numeric)
    term = check.text("relabel", "term", term)
    result = check.text("relabel", "result", result)
    check.holds(
        "relabel",
        len(term) == x.ndim and len(set(zip(term, x.shape, strict=False))) == len(set(term)),
        "len(term) == x.ndim and len(set(zip(term, x.shape))) == len(set(term))",
        term=term,
        x=x,
    )
    check.holds(
        "relabel",
        len(set(result)) == len(result) and set(result) <= set(term),
        "len(set(result)) == len(result) and set(result) <= set(term)",
        result=result,
        term=term,
    )
    if term == result:
        return x.clone()
    labels = list(term)
    for label in term:
        if labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            x = x.diagonal(0, first, second)
            labels = [*labels[:first], *labels[first + 1 : second], *labels[second + 1 :], label]
    summed = [axis for axis, label in enumerate(labels) if label not in result]
    if summed:
        x = x.sum(summed, dtype=x.dtype)
    left = [label for label in labels if label in result]
    return x.permute([left.index(label) for label in result])


@autocast_op("wide")
@composite_op
def cdist(
    x1: Tensor[Float],
    x2: Tensor[Float],
    p: float = 2.0,
    compute_mode: Literal[
        "use_mm_for_euclid_dist_if_necessary",
        "use_mm_for_euclid_dist",
        "donot_use_mm_for_euclid_dist",
    ] = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor[Float]:
    """The distance in the `p`-norm from each row of `x1` to each row of `x2`. Batch axes broadcast.

    Only `"use_mm_for_euclid_dist"` takes a matrix product for `p = 2`, which loses the digits of
    distances that are small beside the rows.

    Args:
        x1: A tensor of kind Float.
        x2: A tensor of kind Float.
        p: Needs `p >= 0`.
        compute_mode: "use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist" or
            "donot_use_mm_for_euclid_dist".

    Needs:
        x1.ndim >= 2 and x2.ndim >= 2 and x1.shape[-1] == x2.shape[-1]

    Example:
        >>> import framework as fw
        >>> x1 = fw.tensor([[0.0, 0.0], [3.0, 4.0]])
        >>> x2 = fw.tensor([[0.0, 0.0]])
        >>> fw.testing.assert_close(fw.cdist(x1, x2), [[0.0], [5.0]])
    """
    x1, x2 = align("cdist", Float, x1, x2, lift=False)
    p = check.number("cdist", "p", p)
    check.choice(
        "cdist",
        "compute_mode",
        compute_mode,
        "use_mm_for_euclid_dist_if_necessary",
        "use_mm_for_euclid_dist",
        "donot_use_mm_for_euclid_dist",
    )
    if not (x1.ndim >= 2 and x2.ndim >= 2 and x1.shape[-1] == x2.shape[-1]):
        raise ValueError(
            f"cdist: needs matrices with rows of one length, got {x1.shape} and {x2.shape}"
        )
    if not p >= 0:
        raise ValueError(f"cdist: p cannot be negative, got {p}")
    if stored := widening.narrow_dtype(x1):
        x1 = widening.widen(x1)
        x2 = widening.widen(x2)
    batch = check.broadcast("cdist", x1.shape[:-2], x2.shape[:-2])
    if p == 2 and compute_mode == "use_mm_for_euclid_dist":
        squares = (
            x1.square().sum(-1, True)
            + x2.square().sum(-1).unsqueeze(-2)
            - 2 * F.matmul(x1, x2.transpose(-1, -2))
        )
        return widening.narrow(
            F.where(squares <= 0, 0, F.where(squares <= 0, 1, squares).sqrt()), stored
        )
    return widening.narrow(
        F._distances(x1.expand(*batch, *x1.shape[-2:]), x2.expand(*batch, *x2.shape[-2:]), p),
        stored,
    )


@autocast_op("wide")
@composite_op
def cosine_similarity(
    x1: Tensor[Float], x2: Tensor[Float], dim: int = 1, eps: float = 1e-08
) -> Tensor[Float]:
    """The cosine of the angle between the vectors along `dim`, once the inputs are broadcast.

    A vector shorter than `eps` is taken to have that length.

    Args:
        x1: A tensor of kind Float.
        x2: A tensor of kind Float.
        eps: Needs `eps >= 0`.

    Example:
        >>> import framework as fw
        >>> x1 = fw.tensor([[3.0, 4.0], [0.0, 0.0]])
        >>> x2 = fw.tensor([[1.0, 0.0], [1.0, 0.0]])
        >>> fw.testing.assert_close(fw.cosine_similarity(x1, x2), [0.6, 0.0])
    """
    x1, x2 = align("cosine_similarity", Float, x1, x2, lift=False)
    dim = check.integer("cosine_similarity", "dim", dim)
    eps = check.number("cosine_similarity", "eps", eps)
    if not eps >= 0:
        raise ValueError(f"cosine_similarity: eps cannot be negative, got {eps}")
    if stored := widening.narrow_dtype(x1):
        x1 = widening.widen(x1)
        x2 = widening.widen(x2)
    shape = check.broadcast("cosine_similarity", x1.shape, x2.shape)
    rank = max(len(shape), 1)
    if not -rank <= dim < rank:
        raise IndexError(f"cosine_similarity: dim {dim} is out of range [{-rank}, {rank - 1}]")
    # Only `dim` is expanded first, so that comparing all pairs normalises each vector once.
    units: list[Tensor[Float]] = []
    for x in (x1, x2):
        own = [size if axis == dim % rank else -1 for axis, size in enumerate(shape)]
        vectors = x.reshape((1,) * (len(shape) - x.ndim) + x.shape).expand(own)
        units.append(vectors.normalize(2.0, dim, eps))
    return widening.narrow((units[0] * units[1]).sum(dim), stored)


@composite_op
def cross(a: Tensor[NumericT], b: Tensor[NumericT], dim: int = -1) -> Tensor[NumericT]:
    """The cross product of the 3-vectors along `dim`. The other axes broadcast.

    Args:
        a: A tensor of kind Float or Int.
        b: A tensor of kind Float or Int.
        dim: An axis.

    Needs:
        a.ndim == b.ndim > 0 and a.shape[dim] == b.shape[dim] == 3

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([1.0, 0.0, 0.0])
        >>> b = fw.tensor([0.0, 1.0, 0.0])
        >>> fw.testing.assert_close(fw.cross(a, b), [0.0, 0.0, 1.0])
    """
    a, b = align("cross", Numeric, a, b, lift=False)
    dim = check.dim("cross", dim, a.ndim)
    if not (a.ndim == b.ndim > 0 and a.shape[dim] == b.shape[dim] == 3):
        raise ValueError(
            f"cross: needs tensors of one rank with size 3 along dim {dim}, got shapes {a.shape} and {b.shape}"
        )
    if stored := widening.narrow_dtype(a):
        a = widening.widen(a)
        b = widening.widen(b)
    shape = check.broadcast("cross", a.shape, b.shape)
    a0, a1, a2 = [a.expand(shape).narrow(dim, i, 1) for i in range(3)]
    b0, b1, b2 = [b.narrow(dim, i, 1) for i in range(3)]
    return widening.narrow(
        F.cat([a1 * b2 - a2 * b1, a2 * b0 - a0 * b2, a0 * b1 - a1 * b0], dim), stored
    )


@autocast_op("narrow")
@composite_op
def dot(a: Tensor[NumericT], b: Tensor[NumericT]) -> Tensor[NumericT]:
    """The inner product of two vectors.

    Args:
        a: A tensor of kind Float or Int.
        b: A tensor of kind Float or Int.

    Needs:
        a.ndim == 1 and a.shape == b.shape

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([1.0, 2.0])
        >>> b = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.dot(a, b), 11.0)
    """
    a, b = align("dot", Numeric, a, b, lift=False)
    if not (a.ndim == 1 and a.shape == b.shape):
        raise ValueError(
            f"dot: needs two vectors of one length, got shapes {a.shape} and {b.shape}"
        )
    return a @ b


@autocast_op("narrow")
@composite_op
def einsum(
    equation: str,
    *args: Tensor[NumericT] | Sequence[Tensor[NumericT]],
    operands: Sequence[Tensor[NumericT]] | None = None,
) -> Tensor[NumericT]:
    """A sum of products in Einstein's notation, such as `"bij,bjk->bik"`.

    Each letter names an axis, and `...` any number of them. A letter repeated in one operand
    takes the diagonal, and one that the result lacks is summed over. Without `->`, the result has
    the axes of `...`, then the letters that occur once, in alphabetical order. Axes of size 1
    broadcast. Operands are multiplied in pairs, the pair with the smallest result first.

    Args:
        operands: Float or Int tensors.

    Example:
        >>> import framework as fw
        >>> operands = [fw.tensor([[1.0, 2.0], [3.0, 4.0]]), fw.tensor([1.0, 10.0])]
        >>> fw.testing.assert_close(fw.einsum("ij,j->i", operands), [21.0, 43.0])
    """
    operands = Several("einsum", "operands", check.spread("einsum", "operands", args, operands))
    (operands,) = align("einsum", Numeric, operands, lift=False)
    equation = check.text("einsum", "equation", equation)
    given, result, sizes, products = plan_einsum(
        "einsum", equation, tuple([x.shape for x in operands])
    )
    terms = list(given)
    # A lone matrix product rounds once as it is, and a GPU is fastest at it in float16.
    _, _, batch, rows, inner, columns = (
        products[0] if len(products) == 1 else (0, 0, "", "", "", "")
    )
    lone = inner and set("".join(terms)) == set(batch + rows + inner + columns)
    dtype = operands[0].dtype if lone else working_dtype(operands[0].dtype)
    factors = [
        x.cast(dtype).reshape([sizes[label] for label in term])
        for x, term in zip(operands, terms, strict=False)
    ]
    for first, second, batch, rows, inner, columns in products:
        b = F._relabel(factors.pop(second), terms.pop(second), batch + inner + columns)
        a = F._relabel(factors.pop(first), terms.pop(first), batch + rows + inner)
        count, m, k, n = [
            math.prod([sizes[label] for label in part]) for part in (batch, rows, inner, columns)
        ]
        a, b = a.reshape(count, m, k), b.reshape(count, k, n)
        terms.append(batch + rows + columns)
        product = a * b if k == 1 else a @ b
        factors.append(product.reshape([sizes[label] for label in terms[-1]]))
    return F._relabel(factors[0], terms[0], result).cast(operands[0].dtype)


@autocast_op("narrow")
@composite_op
def matmul(a: Tensor[NumericT], b: Tensor[NumericT]) -> Tensor[NumericT]:
    """The matrix product, `a @ b`.

    Axes before the last two are batch axes, and broadcast. A vector is a row on the left and a
    column on the right, and the result does not keep that axis.

    Args:
        a: A tensor of kind Float or Int.
        b: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> b = fw.tensor([[5.0], [6.0]])
        >>> fw.testing.assert_close(fw.matmul(a, b), [[17.0], [39.0]])
    """
    a, b = align("matmul", Numeric, a, b, lift=False)
    if a.ndim == 0 or b.ndim == 0:
        raise ValueError(
            f"matmul: cannot multiply {a.shape} by {b.shape}: use `*` for a 0-d tensor"
        )
    inner = b.shape[-min(b.ndim, 2)]
    if a.shape[-1] != inner:
        raise ValueError(
            f"matmul: cannot multiply {a.shape} by {b.shape}: {a.shape[-1]} != {inner}"
        )
    if a.ndim >= 2 and b.ndim >= min(a.ndim, 3):
        return F._matmul(a, b)
    # Stacking the rows makes one large product of many small ones, and so too in the gradient.
    rows = F._reshape(a, (math.prod(a.shape[:-1]), inner))
    if b.ndim == 1:
        return F._reshape(F._matmul(rows, F._reshape(b, (inner, 1))), a.shape[:-1])
    return F._reshape(F._matmul(rows, b), (*b.shape[:-2], *a.shape[:-1], b.shape[-1]))


@autocast_op("wide")
@composite_op
def normalize(
    x: Tensor[Float], p: float = 2.0, dim: int | Sequence[int] | None = 1, eps: float = 1e-12
) -> Tensor[Float]:
    """`x` divided by its `p`-norm along `dim`, or by `eps` where the norm is smaller.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0, 4.0], [0.0, 0.0]])
        >>> fw.testing.assert_close(fw.normalize(x), [[0.6, 0.8], [0.0, 0.0]])
    """
    check.kind("normalize", x, Float)
    p = check.number("normalize", "p", p)
    dim = check.dims("normalize", dim, x.ndim)
    eps = check.number("normalize", "eps", eps)
    if math.isnan(p):
        raise ValueError("normalize: p cannot be NaN")
    as_rows = find_rows("normalize", x)
    if (
        as_rows
        and p == 2
        and is_last_axis(dim or None, x.ndim)
        and (from_rows := as_rows.run(x, p, dim, eps))
    ):
        return from_rows[0]
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    axes = dim or None
    if p <= 0:
        return widening.narrow(x / F.clamp(x.vector_norm(p, axes, keepdim=True), min=eps), stored)
    # The norm itself may be out of range.
    scale = F._unit_scale(x.detach(), axes, True, max(eps, 0))
    scaled = x * scale
    return widening.narrow(
        scaled / F.clamp(scaled.vector_norm(p, axes, keepdim=True), min=scale * eps), stored
    )


@composite_op
def outer(a: Tensor[NumericT], b: Tensor[NumericT]) -> Tensor[NumericT]:
    """The matrix of each element of one vector times each of another.

    Args:
        a: A tensor of kind Float or Int.
        b: A tensor of kind Float or Int.

    Needs:
        a.ndim == b.ndim == 1

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([1.0, 2.0])
        >>> b = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.outer(a, b), [[3.0, 4.0], [6.0, 8.0]])
    """
    a, b = align("outer", Numeric, a, b, lift=False)
    if not a.ndim == b.ndim == 1:
        raise ValueError(f"outer: needs two vectors, got shapes {a.shape} and {b.shape}")
    dtype = working_dtype(a.dtype)
    return (a.cast(dtype).unsqueeze(1) * b.cast(dtype)).cast(a.dtype)


@composite_op
def trace(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The sum of a matrix's diagonal. That of Int is int64.

    Args:
        x: A tensor of kind Float or Int. Needs `x.ndim == 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.trace(x), 5.0)
    """
    check.kind("trace", x, Numeric)
    if x.ndim != 2:
        raise ValueError(f"trace: needs a matrix, got shape {x.shape}")
    return x.diagonal().sum()
