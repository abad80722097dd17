"""The linalg ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import NumericT
from framework.api.operands import align
from framework.trait.kinds import Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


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
            (m == n or 1 in (m, n) for m, n in zip(a.shape[-3::-1], b.shape[-3::-1], strict=False))
        )
    ):
        raise ValueError(
            f"matmul: cannot multiply {a.shape} by {b.shape}: the batch axes {a.shape[:-2]} and {b.shape[:-2]} do not broadcast"
        )
    return a.wrap(a.backend._matmul(a.primitive, b.primitive, transpose_a, transpose_b))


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
    rows = F._reshape(a, (math.prod(a.shape[:-1]), inner))
    if b.ndim == 1:
        return F._reshape(F._matmul(rows, F._reshape(b, (inner, 1))), a.shape[:-1])
    return F._reshape(F._matmul(rows, b), (*b.shape[:-2], *a.shape[:-1], b.shape[-1]))
