"""The factorization ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from framework.api import check, widening
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
from framework.api.matrices import name_matrix
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, unify
from framework.trait.dtypes import epsilon, working_dtype
from framework.trait.kinds import Bool, Float, Int

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _cholesky(x: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Bool]]:
    """Each matrix's lower factor, and which are not positive definite. Their factor is NaN."""
    check.kind("cholesky", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"cholesky: needs square matrices, got shape {x.shape}")
    return x.wrap_all(x.backend._cholesky(x.primitive))


def _cofactors(x: Tensor[Float]) -> Tensor[Float]:
    """The signed minors of each matrix, which are the gradient of its determinant; NaN unless it is
    finite.
    """
    check.kind("cofactors", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"cofactors: needs square matrices, got shape {x.shape}")
    return x.wrap(x.backend._cofactors(x.primitive))


def _eigh(x: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Float]]:
    """The rising eigenvalues and the eigenvectors of each symmetric matrix, from its lower triangle.

    The entry of greatest magnitude in each vector is positive. A matrix that is not finite gives
    NaN.
    """
    check.kind("eigh", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"eigh: needs square matrices, got shape {x.shape}")
    return x.wrap_all(x.backend._eigh(x.primitive))


def _qr(x: Tensor[Float], complete: bool = False) -> tuple[Tensor[Float], Tensor[Float]]:
    """The factors of each matrix by Householder reflections. If `complete`, the first is square."""
    check.kind("qr", x, Float)
    complete = check.flag("qr", "complete", complete)
    if x.ndim < 2:
        raise ValueError(f"qr: needs matrices, got shape {x.shape}")
    return x.wrap_all(x.backend._qr(x.primitive, complete))


def _ratio_or_zero(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`x / y`, but 0 for 0 / 0: a gradient that is not asked for needs no gap between two values."""
    x, y = unify("ratio_or_zero", Float, x, y)
    return x.wrap(x.backend._ratio_or_zero(x.primitive, y.primitive))


def _slogdet(x: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Float]]:
    """The sign of each determinant and the logarithm of its magnitude. Both are NaN for a matrix
    that is not finite.
    """
    check.kind("slogdet", x, Float)
    check_sizes("slogdet", "x[..., N, N]", x.shape)
    return x.wrap_all(x.backend._slogdet(x.primitive))


def _solve(a: Tensor[Float], b: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Bool]]:
    """The `x` with `a @ x == b`, and which matrices of `a` are singular. Their `x` is NaN."""
    a, b = align("solve", Float, a, b)
    check.holds(
        "solve",
        a.ndim >= 2 and a.shape[-1] == a.shape[-2] and a.shape[:-1] == b.shape[:-1],
        "a.ndim >= 2 and a.shape[-1] == a.shape[-2] and a.shape[:-1] == b.shape[:-1]",
        a=a,
        b=b,
    )
    return a.wrap_all(a.backend._solve(a.primitive, b.primitive))


def _substitute(a: Tensor[Float], b: Tensor[Float], unit: bool) -> Tensor[Float]:
    """The solution for the lower triangle of `a`, with ones on its diagonal if `unit`."""
    a, b = align("substitute", Float, a, b)
    check_sizes("substitute", "a[..., N, N], b[..., N, K]", a.shape, b.shape)
    unit = check.flag("substitute", "unit", unit)
    return a.wrap(a.backend._substitute(a.primitive, b.primitive, unit))


def _svd(x: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Float], Tensor[Float]]:
    """The reduced singular value decomposition of each matrix.

    The entry of greatest magnitude in each left vector is positive. A matrix that is not finite
    gives NaN.
    """
    check.kind("svd", x, Float)
    if x.ndim < 2:
        raise ValueError(f"svd: needs matrices, got shape {x.shape}")
    return x.wrap_all(x.backend._svd(x.primitive))


@composite_op
def cholesky(x: Tensor[Float], *, upper: bool = False) -> Tensor[Float]:
    """The lower triangular `l` with `l @ l.mT == x`, or with `upper` its transpose.

    Only that triangle of `x` is read, and the gradient is symmetric. A matrix that is not
    positive definite is a ValueError.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 2.0], [2.0, 10.0]])
        >>> fw.testing.assert_close(fw.cholesky(x), [[2.0, 0.0], [1.0, 3.0]])
    """
    check.kind("cholesky", x, Float)
    upper = check.flag("cholesky", "upper", upper)
    wide = x.cast(working_dtype(x.dtype))
    factor, failed = F._cholesky(wide.mT if upper and x.ndim >= 2 else wide)
    if holds_anywhere(failed):
        raise ValueError(f"cholesky: {name_matrix(failed)} is not positive definite")
    return (factor.mT if upper else factor).cast(x.dtype)


@composite_op
def cholesky_solve(b: Tensor[Float], factor: Tensor[Float], upper: bool = False) -> Tensor[Float]:
    """The `x` with `a @ x == b`, given the `factor` that `cholesky` makes of `a`.

    Args:
        b: A tensor of kind Float.
        factor: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> b = fw.tensor([[8.0], [12.0]])
        >>> factor = fw.tensor([[2.0, 0.0], [1.0, 3.0]])
        >>> fw.testing.assert_close(fw.cholesky_solve(b, factor), [[1.555555556], [0.888888889]])
    """
    b, factor = align("cholesky_solve", Float, b, factor, lift=False)
    upper = check.flag("cholesky_solve", "upper", upper)
    if stored := widening.narrow_dtype(b):
        b = widening.widen(b)
        factor = widening.widen(factor)
    lower = factor.mT if upper and factor.ndim >= 2 else factor
    halfway = F.solve_triangular(lower, b, upper=False)
    return widening.narrow(F.solve_triangular(lower.mT, halfway, upper=True), stored)


def det(x: Tensor[Float]) -> Tensor[Float]:
    """The determinant of each matrix. Its derivatives are right at singular matrices too.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.det(x), -2.0)
    """
    check.kind("det", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"det: needs square matrices, got shape {x.shape}")
    return x.wrap(x.backend.det(x.primitive))


class EighResult(NamedTuple):
    eigenvalues: Tensor[Float]
    eigenvectors: Tensor[Float]


@composite_op
def eigh(x: Tensor[Float], UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The rising eigenvalues of each symmetric matrix, and its eigenvectors as columns.

    Only the triangle `UPLO` is read, and the gradient is symmetric. The entry of greatest
    magnitude in each vector is positive. Where two eigenvalues are equal, the vectors' gradient
    is not finite.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.
        UPLO: "L" or "U".

    Returns:
        The named tuple `(eigenvalues, eigenvectors)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0, 0.0], [0.0, 1.0]])
        >>> fw.testing.assert_close(fw.eigh(x), [[1.0, 3.0], [[0.0, 1.0], [1.0, 0.0]]])
    """
    check.kind("eigh", x, Float)
    check.choice("eigh", "UPLO", UPLO, "L", "U")
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"eigh: needs square matrices, got shape {x.shape}")
    wide = x.cast(working_dtype(x.dtype))
    values, vectors = F._eigh(wide.mT if UPLO == "U" else wide)
    return EighResult(values.cast(x.dtype), vectors.cast(x.dtype))


@composite_op
def eigvalsh(x: Tensor[Float], UPLO: Literal["L", "U"] = "L") -> Tensor[Float]:
    """The rising eigenvalues of each symmetric matrix, from the triangle `UPLO`.

    Args:
        x: A tensor of kind Float.
        UPLO: "L" or "U".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[2.0, 1.0], [1.0, 2.0]])
        >>> fw.testing.assert_close(fw.eigvalsh(x), [1.0, 3.0])
    """
    check.kind("eigvalsh", x, Float)
    check.choice("eigvalsh", "UPLO", UPLO, "L", "U")
    return x.eigh(UPLO).eigenvalues


@composite_op
def inv(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of each matrix. A singular one is a ValueError.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.inv(x), [[-2.0, 1.0], [1.5, -0.5]])
    """
    check.kind("inv", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"inv: needs square matrices, got shape {x.shape}")
    wide = x.cast(working_dtype(x.dtype))
    inverse, singular = F._solve(
        wide, F.eye(x.shape[-1], dtype=wide.dtype, backend=x.backend).expand(x.shape)
    )
    if holds_anywhere(singular):
        raise ValueError(f"inv: {name_matrix(singular)} is singular")
    return inverse.cast(x.dtype)


class LstsqResult(NamedTuple):
    solution: Tensor[Float]
    residuals: Tensor[Float]
    rank: Tensor[Int]
    singular_values: Tensor[Float]


@composite_op
def lstsq(a: Tensor[Float], b: Tensor[Float], rcond: float | None = None) -> LstsqResult:
    """The shortest `x` that brings `a @ x` nearest to `b`, which holds matrices or vectors.

    It also gives each column's squared distance, if all matrices are tall and of full rank; the
    ranks; and the singular values, as PyTorch's driver `gelsd` does. `rcond` is the `rtol` of
    `pinv`.

    Args:
        a: A tensor of kind Float.
        b: A tensor of kind Float.

    Needs:
        a.ndim >= 2 and b.ndim >= 1

    Returns:
        The named tuple `(solution, residuals, rank, singular_values)`.

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([[3.0], [4.0]])
        >>> b = fw.tensor([7.0, 1.0])
        >>> fw.testing.assert_close(fw.lstsq(a, b), [[1.0], [25.0], 1, [5.0]])
    """
    a, b = align("lstsq", Float, a, b, lift=False)
    if rcond is not None:
        rcond = check.number("lstsq", "rcond", rcond)
    if not (a.ndim >= 2 and b.ndim >= 1):
        raise ValueError(
            f"lstsq: needs matrices, and matrices or vectors, got shapes {a.shape} and {b.shape}"
        )
    matrices, sides = [each.cast(working_dtype(a.dtype)) for each in (a, b)]
    is_vector = b.ndim == 1 or b.shape == a.shape[:-1]
    sides = sides.unsqueeze(-1) if is_vector else sides
    if sides.shape[-2] != a.shape[-2]:
        raise ValueError(f"lstsq: shapes {a.shape} and {b.shape} need as many rows")
    share = epsilon(matrices.dtype) * max(a.shape[-2:]) if rcond is None else rcond
    x, values = matrices.pinv(rtol=rcond) @ sides, matrices.svdvals()
    rank = (values > values.narrow(-1, 0, min(values.shape[-1], 1)) * share).sum(-1)
    is_tall = a.shape[-2] > a.shape[-1] and not holds_anywhere(rank < a.shape[-1])
    residuals = (
        (matrices @ x - sides).square().sum(-2)
        if is_tall
        else F.zeros(0, dtype=x.dtype, backend=a.backend)
    )
    return LstsqResult(
        (x.squeeze(-1) if is_vector else x).cast(a.dtype),
        residuals.cast(a.dtype),
        rank,
        values.cast(a.dtype),
    )


@composite_op
def pinv(
    x: Tensor[Float], *, atol: float | None = None, rtol: float | None = None
) -> Tensor[Float]:
    """The pseudo-inverse of each matrix.

    A singular value counts as 0 up to `atol`, or `rtol` times the greatest. With neither, `rtol`
    is the working dtype's epsilon times the longer side.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0], [4.0]])
        >>> fw.testing.assert_close(fw.pinv(x), [[0.12, 0.16]])
    """
    check.kind("pinv", x, Float)
    if atol is not None:
        atol = check.number("pinv", "atol", atol)
    if rtol is not None:
        rtol = check.number("pinv", "rtol", rtol)
    if x.ndim < 2:
        raise ValueError(f"pinv: needs matrices, got shape {x.shape}")
    if (from_kernel := x.backend.pinv(x.primitive, atol, rtol)) is not None:
        return x.wrap(from_kernel)
    u, values, vh = F._svd(x.cast(working_dtype(x.dtype)))
    usual = 0.0 if atol else epsilon(values.dtype) * max(x.shape[-2:])
    greatest = values.narrow(-1, 0, min(values.shape[-1], 1))
    is_lost = values <= F.clamp(greatest * (usual if rtol is None else rtol), min=atol or 0.0)
    return (vh.mT * F.where(is_lost, 0.0, 1 / values).unsqueeze(-2) @ u.mT).cast(x.dtype)


class QrResult(NamedTuple):
    Q: Tensor[Float]
    R: Tensor[Float]


@composite_op
def qr(x: Tensor[Float], mode: Literal["reduced", "complete", "r"] = "reduced") -> QrResult:
    """Each matrix as `Q @ R`, where `Q` has orthonormal columns and `R` is upper triangular.

    `"complete"` makes `Q` square, and then a tall matrix has no gradient. `"r"` leaves `Q` empty.
    The gradient needs the first columns to be independent, and is otherwise not finite.

    Args:
        x: A tensor of kind Float.
        mode: "reduced", "complete" or "r".

    Returns:
        The named tuple `(Q, R)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0], [4.0]])
        >>> fw.testing.assert_close(fw.qr(x), [[[-0.6], [-0.8]], [[-5.0]]])
    """
    check.kind("qr", x, Float)
    check.choice("qr", "mode", mode, "reduced", "complete", "r")
    q, r = F._qr(x.cast(working_dtype(x.dtype)), mode == "complete")
    return QrResult(
        F.zeros(0, dtype=x.dtype, backend=x.backend) if mode == "r" else q.cast(x.dtype),
        r.cast(x.dtype),
    )


class SlogdetResult(NamedTuple):
    sign: Tensor[Float]
    logabsdet: Tensor[Float]


@composite_op
def slogdet(x: Tensor[Float]) -> SlogdetResult:
    """The sign of each square matrix's determinant, and the logarithm of its magnitude: 0 and -inf
    if it is singular.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2 and x.shape[-1] == x.shape[-2]`.

    Returns:
        The named tuple `(sign, logabsdet)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 2.0], [0.5, 0.0]])
        >>> fw.testing.assert_close(fw.slogdet(x), [-1.0, 0.0])
    """
    check.kind("slogdet", x, Float)
    if not (x.ndim >= 2 and x.shape[-1] == x.shape[-2]):
        raise ValueError(f"slogdet: needs square matrices, got shape {x.shape}")
    if (from_kernel := x.backend.slogdet(x.primitive)) is not None:
        return SlogdetResult(*x.wrap_all(from_kernel))
    signs, magnitudes = F._slogdet(x.cast(working_dtype(x.dtype)))
    return SlogdetResult(signs.cast(x.dtype), magnitudes.cast(x.dtype))


@composite_op
def solve(a: Tensor[Float], b: Tensor[Float], *, left: bool = True) -> Tensor[Float]:
    """The `x` with `a @ x == b`, or with `x @ a == b` if not `left`.

    `b` holds vectors if it has one axis, or the shape of `a` less its last axis, and otherwise
    matrices. Batch axes broadcast. A singular matrix is a ValueError.

    Args:
        a: A tensor of kind Float. Needs `a.ndim >= 2 and a.shape[-1] == a.shape[-2]`.
        b: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([[2.0, 0.0], [1.0, 1.0]])
        >>> b = fw.tensor([2.0, 4.0])
        >>> fw.testing.assert_close(fw.solve(a, b), [1.0, 3.0])
    """
    a, b = align("solve", Float, a, b, lift=False)
    left = check.flag("solve", "left", left)
    if not (a.ndim >= 2 and a.shape[-1] == a.shape[-2]):
        raise ValueError(f"solve: needs square matrices, got shape {a.shape}")
    vectors = b.ndim == 1 or b.shape == a.shape[:-1]
    if vectors and not left:
        raise ValueError(
            f"solve: left=False needs matrices, but {b.shape} is vectors for {a.shape}"
        )
    if b.ndim == 0 or b.shape[-2 if left and not vectors else -1] != a.shape[-1]:
        raise ValueError(f"solve: a right-hand side of shape {b.shape} does not fit {a.shape}")
    dtype = a.dtype
    a, b = a.cast(working_dtype(dtype)), b.cast(working_dtype(dtype))
    columns = b.unsqueeze(-1) if vectors else b if left else b.mT
    batch = check.broadcast("solve", a.shape[:-2], columns.shape[:-2])
    matrices = (a if left else a.mT).expand(*batch, -1, -1)
    x, singular = F._solve(matrices, columns.expand(*batch, -1, -1))
    if holds_anywhere(singular):
        raise ValueError(f"solve: {name_matrix(singular)} is singular")
    return (x.squeeze(-1) if vectors else x if left else x.mT).cast(dtype)


@composite_op
def solve_triangular(
    a: Tensor[Float],
    b: Tensor[Float],
    *,
    upper: bool,
    left: bool = True,
    unitriangular: bool = False,
) -> Tensor[Float]:
    """The `x` with `a @ x == b`, or unless `left` with `x @ a == b`, from one triangle of each
    matrix of `a`.

    With `unitriangular` its diagonal is taken to be ones. Otherwise a 0 there gives infinities or
    NaN.

    Args:
        a: A tensor of kind Float.
        b: A tensor of kind Float.

    Needs:
        a.ndim >= 2 and b.ndim >= 2 and a.shape[-1] == a.shape[-2]

    Example:
        >>> import framework as fw
        >>> a = fw.tensor([[2.0, 1.0], [0.0, 4.0]])
        >>> b = fw.tensor([[4.0], [8.0]])
        >>> fw.testing.assert_close(fw.solve_triangular(a, b, upper=True), [[1.0], [2.0]])
    """
    a, b = align("solve_triangular", Float, a, b, lift=False)
    upper = check.flag("solve_triangular", "upper", upper)
    left = check.flag("solve_triangular", "left", left)
    unitriangular = check.flag("solve_triangular", "unitriangular", unitriangular)
    if not (a.ndim >= 2 and b.ndim >= 2 and a.shape[-1] == a.shape[-2]):
        raise ValueError(
            f"solve_triangular: needs square matrices and matrices, got shapes {a.shape} and {b.shape}"
        )
    matrices, sides = [(each if left else each.mT).cast(working_dtype(a.dtype)) for each in (a, b)]
    if sides.shape[-2] != a.shape[-1]:
        raise ValueError(f"solve_triangular: shapes {a.shape} and {b.shape} do not fit")
    batch = check.broadcast("solve_triangular", a.shape[:-2], b.shape[:-2])
    # Read from the other end, an upper triangle is a lower one.
    if upper == left:
        matrices, sides = matrices.flip(-2, -1), sides.flip(-2)
    x = F._substitute(
        matrices.expand(batch + a.shape[-2:]), sides.expand(batch + sides.shape[-2:]), unitriangular
    )
    x = x.flip(-2) if upper == left else x
    return (x if left else x.mT).cast(a.dtype)


class SvdResult(NamedTuple):
    U: Tensor[Float]
    S: Tensor[Float]
    Vh: Tensor[Float]


@composite_op
def svd(x: Tensor[Float], full_matrices: bool = True) -> SvdResult:
    """Each matrix as `U @ diag_embed(S) @ Vh`, with orthonormal columns and rows, and falling `S`.

    `full_matrices` makes both sides square, with more vectors that have no gradient. The entry of
    greatest magnitude in each of the others of `U` is positive. Where two values are equal, the
    vectors' gradient is not finite.

    Args:
        x: A tensor of kind Float.

    Returns:
        The named tuple `(U, S, Vh)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 2.0], [3.0, 0.0]])
        >>> fw.testing.assert_close(fw.svd(x), [[[0.0, 1.0], [1.0, 0.0]], [3.0, 2.0], [[1.0, 0.0], [0.0, 1.0]]])
    """
    check.kind("svd", x, Float)
    full_matrices = check.flag("svd", "full_matrices", full_matrices)
    u, values, vh = F._svd(x.cast(working_dtype(x.dtype)))
    count = values.shape[-1]
    if full_matrices and x.shape[-2] > count:
        u = F.cat([u, F._qr(u.detach(), True)[0].narrow(-1, count, x.shape[-2] - count)], -1)
    if full_matrices and x.shape[-1] > count:
        vh = F.cat(
            [vh, F._qr(vh.detach().mT, True)[0].mT.narrow(-2, count, x.shape[-1] - count)], -2
        )
    return SvdResult(u.cast(x.dtype), values.cast(x.dtype), vh.cast(x.dtype))


@composite_op
def svdvals(x: Tensor[Float]) -> Tensor[Float]:
    """The falling singular values of each matrix.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[3.0], [4.0]])
        >>> fw.testing.assert_close(fw.svdvals(x), [5.0])
    """
    check.kind("svdvals", x, Float)
    return x.svd(False).S
