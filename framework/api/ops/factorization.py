"""The factorization ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
from framework.api.matrices import name_matrix
from framework.api.operands import align
from framework.trait.dtypes import working_dtype
from framework.trait.kinds import Bool, Float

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


def _qr(x: Tensor[Float], complete: bool = False) -> tuple[Tensor[Float], Tensor[Float]]:
    """The factors of each matrix by Householder reflections. If `complete`, the first is square."""
    check.kind("qr", x, Float)
    complete = check.flag("qr", "complete", complete)
    if x.ndim < 2:
        raise ValueError(f"qr: needs matrices, got shape {x.shape}")
    return x.wrap_all(x.backend._qr(x.primitive, complete))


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
