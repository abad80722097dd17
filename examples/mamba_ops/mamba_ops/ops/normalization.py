"""The normalization ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api.composites import composite_op
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.api.rows import find_rows
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@composite_op
def gated_norm(
    x: Tensor[Float], gate: Tensor[Float], weight: Tensor[Float], eps: float = 1e-05
) -> Tensor[Float]:
    """The RMS norm of `x * silu(gate)`, in one kernel each way.

    Args:
        x: A tensor of kind Float and shape `[..., D]`.
        gate: A tensor of kind Float and shape `[..., D]`.
        weight: A tensor of kind Float and shape `[D]`.
        eps: Needs `eps > 0`.

    Returns:
        A tensor of shape `[..., D]`.
    """
    x, gate, weight = align("gated_norm", Float, x, gate, weight, lift=False)
    check_sizes(
        "gated_norm", "x[..., D], gate[..., D], weight[D]", x.shape, gate.shape, weight.shape
    )
    eps = check.number("gated_norm", "eps", eps)
    check.holds("gated_norm", eps > 0, "eps > 0", eps=eps)
    as_rows = find_rows("mamba_ops.gated_norm", x, gate, weight, wide=[(x, gate)])
    if as_rows and (from_rows := as_rows.run(x, gate, weight, eps)):
        return from_rows[0]
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        gate = widening.widen(gate)
        weight = widening.widen(weight)
    y = x * gate.silu()
    return widening.narrow(y * (y.square().mean(-1, keepdim=True) + eps).rsqrt() * weight, stored)
