"""The linalg ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow, autocast_wide
from framework.api.composites import composite_op
from framework.api.einsum import plan_einsum
from framework.api.kinds import NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import Several, align, broadcast_together
from framework.api.rows import find_rows
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float, Numeric
from framework.trait.shapes import fits_within, reduced_count, reduced_shape, row_axes

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _bias_backward(slope: Tensor[Float]) -> Tensor[Float]:
    """The gradient of a vector that was added to every row: the sum over all axes but the last."""
    check.kind("bias_backward", slope, Float)
    check.holds("bias_backward", slope.ndim >= 2, "slope.ndim >= 2", slope=slope)
    if (from_kernel := slope.backend._bias_backward(slope.primitive)) is not None:
        return slope.wrap(from_kernel)
    return slope.sum(tuple(range(slope.ndim - 1)))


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


def _power_norm(
    x: Tensor[Float],
    ord: float,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    factor: float = 1.0,
) -> Tensor[Float]:
    """`factor * sum(abs(x) ** ord) ** (1 / ord)` along `dim`, for `x` of any magnitude.

    Where it has no slope, the gradient is 0.
    """
    check.kind("power_norm", x, Float)
    ord = check.number("power_norm", "ord", ord)
    dim = check.dims("power_norm", dim, x.ndim)
    keepdim = check.flag("power_norm", "keepdim", keepdim)
    factor = check.number("power_norm", "factor", factor)
    check.holds(
        "power_norm", math.isfinite(ord) and ord != 0, "isfinite(ord) and ord != 0", ord=ord
    )
    if (from_kernel := x.backend._power_norm(x.primitive, ord, dim, keepdim, factor)) is not None:
        return x.wrap(from_kernel)
    # its squares all fit float32
    if ord == 2 and x.dtype == "float16":
        return (F._square_sum(x, dim, keepdim, dtype="float32").sqrt() * factor).cast(x.dtype)
    wide = x.cast(working_dtype(x.dtype))
    if ord == 1:
        return (wide.abs().sum(dim, keepdim) * factor).cast(x.dtype)
    if ord == 2:
        unit = 1 / F._unit_scale(wide, dim, True)
    elif abs(ord) < 1 or x.numel() == 0:
        unit = F.ones(reduced_shape(x.shape, dim, True), dtype=wide.dtype, backend=x.backend)
    else:
        # The largest term must be exactly 1, for a high power of anything else may be out of range.
        unit = wide.abs().amax(dim, True) if ord > 0 else wide.abs().amin(dim, True)
        unit = F.where((unit > 0) & (unit < math.inf), unit, 1)
    norm = F._power_sum(wide, unit, ord, dim, True) * factor * unit
    return norm.reshape(reduced_shape(x.shape, dim, keepdim)).cast(x.dtype)


def _power_sum(
    x: Tensor[Float],
    unit: Tensor[Float],
    ord: float,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
) -> Tensor[Float]:
    """`sum(abs(x / unit) ** ord) ** (1 / ord)` along `dim`."""
    x, unit = align("power_sum", Float, x, unit)
    x, unit = broadcast_together("power_sum", x, unit)
    ord = check.number("power_sum", "ord", ord)
    dim = check.dims("power_sum", dim, x.ndim)
    keepdim = check.flag("power_sum", "keepdim", keepdim)
    check.holds("power_sum", math.isfinite(ord) and ord != 0, "isfinite(ord) and ord != 0", ord=ord)
    return x.wrap(x.backend._power_sum(x.primitive, unit.primitive, ord, dim, keepdim))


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


@autocast_narrow
@composite_op
def addmm(
    x: Tensor[Float],
    mat1: Tensor[Float],
    mat2: Tensor[Float],
    *,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor[Float]:
    """`beta * x + alpha * (mat1 @ mat2)`. With a `beta` of 0, even a NaN in `x` is left out.

    Args:
        x: A tensor of kind Float.
        mat1: A tensor of kind Float and shape `[N, K]`.
        mat2: A tensor of kind Float and shape `[K, M]`.

    Returns:
        A tensor of shape `[N, M]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor(1.0)
        >>> mat1 = fw.tensor([[1.0, 2.0]])
        >>> mat2 = fw.tensor([[3.0], [4.0]])
        >>> fw.testing.assert_close(fw.addmm(x, mat1, mat2), [[12.0]])
    """
    x, mat1, mat2 = align("addmm", Float, x, mat1, mat2, lift=False)
    check_sizes("addmm", "mat1[N, K], mat2[K, M]", mat1.shape, mat2.shape)
    N = mat1.shape[-2]
    M = mat2.shape[-1]
    beta = check.number("addmm", "beta", beta)
    alpha = check.number("addmm", "alpha", alpha)
    if not fits_within(x.shape, (N, M)):
        raise ValueError(f"addmm: x of shape {x.shape} does not broadcast to {(N, M)}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        mat1 = widening.widen(mat1)
        mat2 = widening.widen(mat2)
    product = mat1 @ mat2 if alpha == 1 else alpha * (mat1 @ mat2)
    return widening.narrow(product if beta == 0 else F.add(product, x, alpha=beta), stored)


@autocast_narrow
@composite_op
def baddbmm(
    x: Tensor[Float],
    batch1: Tensor[Float],
    batch2: Tensor[Float],
    *,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor[Float]:
    """`beta * x + alpha * (batch1 @ batch2)`. With a `beta` of 0, even a NaN in `x` is left out.

    Args:
        x: A tensor of kind Float.
        batch1: A tensor of kind Float and shape `[B, N, K]`.
        batch2: A tensor of kind Float and shape `[B, K, M]`.

    Returns:
        A tensor of shape `[B, N, M]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor(1.0)
        >>> batch1 = fw.tensor([[[1.0, 2.0]]])
        >>> batch2 = fw.tensor([[[3.0], [4.0]]])
        >>> fw.testing.assert_close(fw.baddbmm(x, batch1, batch2), [[[12.0]]])
    """
    x, batch1, batch2 = align("baddbmm", Float, x, batch1, batch2, lift=False)
    check_sizes("baddbmm", "batch1[B, N, K], batch2[B, K, M]", batch1.shape, batch2.shape)
    B = batch1.shape[-3]
    N = batch1.shape[-2]
    M = batch2.shape[-1]
    beta = check.number("baddbmm", "beta", beta)
    alpha = check.number("baddbmm", "alpha", alpha)
    if not fits_within(x.shape, (B, N, M)):
        raise ValueError(f"baddbmm: x of shape {x.shape} does not broadcast to {(B, N, M)}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        batch1 = widening.widen(batch1)
        batch2 = widening.widen(batch2)
    product = batch1 @ batch2 if alpha == 1 else alpha * (batch1 @ batch2)
    return widening.narrow(product if beta == 0 else F.add(product, x, alpha=beta), stored)


@autocast_narrow
@composite_op
def bmm(x: Tensor[NumericT], mat2: Tensor[NumericT]) -> Tensor[NumericT]:
    """The product of each pair of matrices.

    Args:
        x: A tensor of kind Float or Int and shape `[B, N, K]`.
        mat2: A tensor of kind Float or Int and shape `[B, K, M]`.

    Returns:
        A tensor of shape `[B, N, M]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 2.0]]])
        >>> mat2 = fw.tensor([[[3.0], [4.0]]])
        >>> fw.testing.assert_close(fw.bmm(x, mat2), [[[11.0]]])
    """
    x, mat2 = align("bmm", Numeric, x, mat2, lift=False)
    check_sizes("bmm", "x[B, N, K], mat2[B, K, M]", x.shape, mat2.shape)
    return x @ mat2


@autocast_wide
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


@autocast_wide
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


@autocast_narrow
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


@autocast_narrow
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


@autocast_narrow
@composite_op
def inner(x: Tensor[NumericT], other: Tensor[NumericT]) -> Tensor[NumericT]:
    """The sums of products over the last axis of each; or the plain product, if one is 0-d.

    Args:
        x: A tensor of kind Float or Int.
        other: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> other = fw.tensor([[3.0, 4.0]])
        >>> fw.testing.assert_close(fw.inner(x, other), [11.0])
    """
    x, other = align("inner", Numeric, x, other, lift=False)
    return F.tensordot(x, other, ((-1,), (-1,)) if x.ndim and other.ndim else 0)


@composite_op
def kron(x: Tensor[NumericT], other: Tensor[NumericT]) -> Tensor[NumericT]:
    """The Kronecker product: a block of `other` for each element of `x`, times that element.

    Args:
        x: A tensor of kind Float or Int.
        other: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> other = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.kron(x, other), [3.0, 4.0, 6.0, 8.0])
    """
    x, other = align("kron", Numeric, x, other, lift=False)
    rank = max(x.ndim, other.ndim)
    blocks, within = (1,) * (rank - x.ndim) + x.shape, (1,) * (rank - other.ndim) + other.shape
    shape = valid_shape("kron", [count * size for count, size in zip(blocks, within, strict=False)])
    outside: list[int] = []
    inside: list[int] = []
    for count, size in zip(blocks, within, strict=False):
        if count * size != 1:
            outside.extend([count, 1])
            inside.extend([1, size])
    return (x.reshape(outside) * other.reshape(inside)).reshape(shape)


@autocast_narrow
@composite_op
def linear(
    x: Tensor[Float], weight: Tensor[Float], bias: Tensor[Float] | None = None
) -> Tensor[Float]:
    """`x @ weight.T + bias`, for a weight of shape `(out_features, in_features)`.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.

    Needs:
        x.ndim >= 1 and weight.ndim in (1, 2) and x.shape[-1] == weight.shape[-1]

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> weight = fw.tensor([[1.0, 0.0], [3.0, 4.0]])
        >>> bias = fw.tensor([10.0, 20.0])
        >>> fw.testing.assert_close(fw.linear(x, weight, bias), [[11.0, 31.0]])
    """
    x, weight, bias = align("linear", Float, x, weight, bias, optional=(2,))
    if not (x.ndim >= 1 and weight.ndim in (1, 2) and x.shape[-1] == weight.shape[-1]):
        raise ValueError(
            f"linear: cannot apply a weight of shape {weight.shape} to shape {x.shape}"
        )
    if not (bias is None or fits_within(bias.shape, x.shape[:-1] + weight.shape[:-1])):
        raise ValueError(
            f"linear: a bias of shape {bias.shape} does not fit a result of shape {x.shape[:-1] + weight.shape[:-1]}"
        )
    if (
        from_kernel := x.backend.linear(
            x.primitive, weight.primitive, None if bias is None else bias.primitive
        )
    ) is not None:
        return x.wrap(from_kernel)
    columns = weight.T if weight.ndim == 2 else weight
    if bias is None:
        return x @ columns
    dtype = working_dtype(x.dtype)
    return (x.cast(dtype) @ columns.cast(dtype) + bias).cast(x.dtype)


@autocast_narrow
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


@composite_op
def matrix_exp(x: Tensor[Float]) -> Tensor[Float]:
    """The exponential of each square matrix.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 2.0], [0.0, 0.0]])
        >>> fw.testing.assert_close(fw.matrix_exp(x), [[1.0, 2.0], [0.0, 1.0]])
    """
    check.kind("matrix_exp", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"matrix_exp: needs square matrices, got shape {x.shape}")
    if not x.numel():
        return x.clone()
    wide = x.cast(working_dtype(x.dtype))
    # Each matrix is halved until its powers stop growing, where 18 terms of the series are enough.
    # The norm alone would halve more often, and each squaring doubles the error.
    first = F.maximum(wide.detach().abs().sum(-2, True).amax(-1, True), 1)
    unit = wide.detach() / first
    cube = unit @ unit @ unit
    third, fourth = [power.abs().sum(-2, True).amax(-1, True) for power in (cube, cube @ unit)]
    norms = first * F.maximum(third ** (1 / 3), fourth**0.25)
    halvings = F.where(norms.isfinite(), F.maximum(norms, 1).log2().ceil(), 0.0)
    small = wide * (-halvings).exp2()
    excess = small / 18
    for term in range(17, 0, -1):
        excess = (small + small @ excess) / term
    result = excess + F.eye(x.shape[-1], dtype=wide.dtype, backend=x.backend)
    for done in range(index_checks.bounds_of(halvings.int())[1]):
        result = F.where(halvings > done, result @ F.where(halvings > done, result, 0.0), result)
    return result.cast(x.dtype)


@autocast_wide
@composite_op
def matrix_norm(
    x: Tensor[Float],
    ord: float | Literal["fro", "nuc"] = "fro",
    dim: Sequence[int] = (-2, -1),
    keepdim: bool = False,
) -> Tensor[Float]:
    """A norm of the matrices over the two axes `dim`.

    `"fro"` is the root of the sum of squares, and `"nuc"` the sum of the singular values. 2, 1
    and inf give the greatest singular value, sum of a column's magnitudes and sum of a row's;
    with a minus, the least.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2`.
        ord: A number, "fro" or "nuc". Needs `isinstance(ord, str) or abs(ord) in (1, 2, inf)`.
        dim: Needs `len(dim) == 2`.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0, 0.0], [0.0, 4.0]])
        >>> fw.testing.assert_close(fw.matrix_norm(x), 5.0)
    """
    check.kind("matrix_norm", x, Float)
    ord = check.one_of("matrix_norm", "ord", ord, check.number, "fro", "nuc")
    dim = check.integers("matrix_norm", "dim", dim)
    keepdim = check.flag("matrix_norm", "keepdim", keepdim)
    if x.ndim < 2:
        raise ValueError(f"matrix_norm: needs matrices, got shape {x.shape}")
    if len(dim) != 2:
        raise ValueError(f"matrix_norm: needs two axes, got {dim}")
    if not (isinstance(ord, str) or abs(ord) in (1, 2, math.inf)):
        raise ValueError(f"matrix_norm: there is no norm of order {ord}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    axes = (check.dim("matrix_norm", dim[0], x.ndim), check.dim("matrix_norm", dim[1], x.ndim))
    matrices = x.movedim(axes, (-2, -1))
    if isinstance(ord, str):
        norms = matrices.vector_norm(2, (-2, -1)) if ord == "fro" else matrices.svdvals().sum(-1)
    else:
        sizes = (
            matrices.svdvals() if abs(ord) == 2 else matrices.abs().sum(-2 if abs(ord) == 1 else -1)
        )
        norms = sizes.amin(-1) if ord < 0 else sizes.amax(-1) if sizes.shape[-1] else sizes.sum(-1)
    return widening.narrow(norms.reshape(reduced_shape(x.shape, axes, keepdim)), stored)


@composite_op
def matrix_power(x: Tensor[NumericT], n: int) -> Tensor[NumericT]:
    """Each square matrix times itself `n` times, or its inverse `-n` times.

    Args:
        x: A tensor of kind Float or Int. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 1.0], [0.0, 1.0]])
        >>> fw.testing.assert_close(fw.matrix_power(x, 5), [[1.0, 5.0], [0.0, 1.0]])
    """
    check.kind("matrix_power", x, Numeric)
    n = check.integer("matrix_power", "n", n)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"matrix_power: needs square matrices, got shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    any_x: Tensor[Any] = x
    if n == 0:
        result_2: Tensor[Any] = widening.narrow(
            F.eye(any_x.shape[-1], dtype=any_x.dtype, backend=x.backend).expand(any_x.shape), stored
        )
        return result_2
    power = any_x
    if n < 0:
        if any_x.kind is not Float:
            raise TypeError(
                "matrix_power: an Int matrix has no negative power; convert it with .float()"
            )
        power = any_x.inv()
    result = power
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result
        if bit == "1":
            result = result @ power
    result_2 = widening.narrow(result.clone(), stored)
    return result_2


@autocast_narrow
@composite_op
def mm(x: Tensor[NumericT], mat2: Tensor[NumericT]) -> Tensor[NumericT]:
    """The product of two matrices.

    Args:
        x: A tensor of kind Float or Int and shape `[N, K]`.
        mat2: A tensor of kind Float or Int and shape `[K, M]`.

    Returns:
        A tensor of shape `[N, M]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> mat2 = fw.tensor([[3.0], [4.0]])
        >>> fw.testing.assert_close(fw.mm(x, mat2), [[11.0]])
    """
    x, mat2 = align("mm", Numeric, x, mat2, lift=False)
    check_sizes("mm", "x[N, K], mat2[K, M]", x.shape, mat2.shape)
    return x @ mat2


@autocast_narrow
@composite_op
def mv(x: Tensor[NumericT], vec: Tensor[NumericT]) -> Tensor[NumericT]:
    """The product of a matrix and a vector.

    Args:
        x: A tensor of kind Float or Int and shape `[N, K]`.
        vec: A tensor of kind Float or Int and shape `[K]`.

    Returns:
        A tensor of shape `[N]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> vec = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.mv(x, vec), [11.0])
    """
    x, vec = align("mv", Numeric, x, vec, lift=False)
    check_sizes("mv", "x[N, K], vec[K]", x.shape, vec.shape)
    return x @ vec


@autocast_wide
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
    if p == 2:
        as_rows = find_rows("normalize", x, along=row_axes(dim or None, x.ndim))
        if as_rows and (from_rows := as_rows.run(x, p, dim, eps)):
            return from_rows[0]
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    axes = dim or None
    if p <= 0:
        return widening.narrow(x / F.clamp(x.vector_norm(p, axes, keepdim=True), min=eps), stored)
    # The norm itself may be out of range.
    scale = F._unit_scale(x.detach(), axes, True, max(eps, 0))
    scaled = x * scale
    # these squares are in range, so the norm need not scale them again
    if p == 2:
        return widening.narrow(
            scaled
            * F.clamp(scaled.square().sum(axes, True), min=(scale * max(eps, 0)).square()).rsqrt(),
            stored,
        )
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


@autocast_wide
@composite_op
def pairwise_distance(
    x1: Tensor[Float], x2: Tensor[Float], p: float = 2.0, eps: float = 1e-06, keepdim: bool = False
) -> Tensor[Float]:
    """The `p`-norm of `x1 - x2 + eps` along the last axis.

    Args:
        x1: A tensor of kind Float.
        x2: A tensor of kind Float.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x1 = fw.tensor([[3.0, 4.0]])
        >>> x2 = fw.tensor([[0.0, 0.0]])
        >>> fw.testing.assert_close(fw.pairwise_distance(x1, x2, eps=0.0), [5.0])
    """
    x1, x2 = align("pairwise_distance", Float, x1, x2, lift=False)
    p = check.number("pairwise_distance", "p", p)
    eps = check.number("pairwise_distance", "eps", eps)
    keepdim = check.flag("pairwise_distance", "keepdim", keepdim)
    if stored := widening.narrow_dtype(x1):
        x1 = widening.widen(x1)
        x2 = widening.widen(x2)
    return widening.narrow((x1 - x2 + eps).vector_norm(p, -1, keepdim), stored)


@autocast_narrow
@composite_op
def tensordot(
    a: Tensor[NumericT], b: Tensor[NumericT], dims: int | Sequence[Sequence[int]] = 2
) -> Tensor[NumericT]:
    """The sums of products over some axes of each, with the other axes of `a` before those of `b`.

    `dims` is how many of the last axes of `a` meet the first of `b`, or the axes of each that
    meet.

    Args:
        a: A tensor of kind Float or Int.
        b: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([[1.0, 2.0]])
        >>> b = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.tensordot(a, b, dims=1), [11.0])
    """
    a, b = align("tensordot", Numeric, a, b, lift=False)
    dims = check.one_of("tensordot", "dims", dims, check.integer, check.integer_lists)
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise ValueError(
                f"tensordot: cannot sum over {dims} axes of shapes {a.shape} and {b.shape}"
            )
        left, right = list(range(a.ndim - dims, a.ndim)), list(range(dims))
    elif len(dims) == 2:
        left, right = (
            [check.dim("tensordot", axis, a.ndim) for axis in dims[0]],
            [check.dim("tensordot", axis, b.ndim) for axis in dims[1]],
        )
    else:
        raise ValueError(f"tensordot: dims needs the axes of each of the two, got {dims}")
    rows, columns = (
        [axis for axis in range(a.ndim) if axis not in left],
        [axis for axis in range(b.ndim) if axis not in right],
    )
    if len(rows) + len(left) != a.ndim or len(right) + len(columns) != b.ndim:
        raise ValueError(f"tensordot: dims {dims} name an axis twice, or one that is not there")
    first, second = a.permute(rows + left), b.permute(right + columns)
    met, front, back = (
        second.shape[: len(right)],
        first.shape[: len(rows)],
        second.shape[len(right) :],
    )
    if first.shape[len(rows) :] != met:
        raise ValueError(
            f"tensordot: the axes {dims} of shapes {a.shape} and {b.shape} differ in size"
        )
    return (
        first.reshape(math.prod(front), math.prod(met))
        @ second.reshape(math.prod(met), math.prod(back))
    ).reshape(front + back)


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


@composite_op
def vecdot(x: Tensor[Float], y: Tensor[Float], *, dim: int = -1) -> Tensor[Float]:
    """The dot products along `dim` of two tensors that broadcast.

    Args:
        x: A tensor of kind Float.
        y: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> y = fw.tensor([[3.0, 4.0]])
        >>> fw.testing.assert_close(fw.vecdot(x, y), [11.0])
    """
    x, y = align("vecdot", Float, x, y, lift=False)
    dim = check.integer("vecdot", "dim", dim)
    as_rows = find_rows("vecdot", x, y, along=row_axes(dim, max(x.ndim, y.ndim)))
    if as_rows and (from_rows := as_rows.run(x, y, dim)):
        return from_rows[0].squeeze(as_rows.axes)
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        y = widening.widen(y)
    return widening.narrow((x * y).sum(dim), stored)


@autocast_wide
@composite_op
def vector_norm(
    x: Tensor[Float],
    ord: float = 2.0,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """`sum(abs(x) ** ord) ** (1 / ord)` along `dim`.

    `ord = inf` gives the largest magnitude, `-inf` the smallest, and 0 the number that are not
    zero.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[300.0, -400.0], [0.0, 0.0]])
        >>> fw.testing.assert_close(fw.vector_norm(x, dim=1), [500.0, 0.0])
    """
    check.kind("vector_norm", x, Float)
    ord = check.number("vector_norm", "ord", ord)
    dim = check.dims("vector_norm", dim, x.ndim)
    keepdim = check.flag("vector_norm", "keepdim", keepdim)
    dtype = check.dtype("vector_norm", (x.dtype) if dtype is None else dtype, x.backend, Float)
    if math.isnan(ord):
        raise ValueError("vector_norm: ord cannot be NaN")
    if not (0 <= ord < math.inf or reduced_count(x.shape, dim) > 0):
        raise ValueError(
            f"vector_norm: the norm of order {ord} has no value on an empty axis: shape {x.shape}, dim {dim}"
        )
    if ord == 2:
        as_rows = find_rows("vector_norm", x, along=row_axes(dim, x.ndim))
        if as_rows and dtype == x.dtype and (from_rows := as_rows.run(x, ord, dim, keepdim, dtype)):
            return from_rows[0] if keepdim else from_rows[0].squeeze(as_rows.axes)
    x = x.cast(dtype)
    if ord == math.inf:
        return x.abs().amax(dim, keepdim)
    if ord == -math.inf:
        return x.abs().amin(dim, keepdim)
    if ord == 0:
        return F.where(x.isnan(), 1, x.sign().abs()).sum(dim, keepdim)
    return F._power_norm(x, ord, dim, keepdim)
