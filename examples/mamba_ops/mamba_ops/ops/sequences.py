"""The sequences ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def selective_scan(
    x: Tensor[Float], delta: Tensor[Float], a: Tensor[Float], b: Tensor[Float], c: Tensor[Float]
) -> Tensor[Float]:
    """Mamba's scan: each channel has a state, which its input decays and adds to.

    Formula:
        for d in range(D):
            h = zeros(S)
            for t in range(T):
                for s in range(S):
                    h[s] = exp(delta[t, d] * a[d, s]) * h[s] + delta[t, d] * x[t, d] * b[t, s]
                out[t, d] = sum(h[s] * c[t, s] for s in range(S))

    Args:
        x: A tensor of kind Float and shape `[..., T, D]`.
        delta: A tensor of kind Float and shape `[..., T, D]`.
        a: A tensor of kind Float and shape `[D, S]`.
        b: A tensor of kind Float and shape `[..., T, S]`.
        c: A tensor of kind Float and shape `[..., T, S]`.

    Returns:
        A tensor of shape `[..., T, D]`.
    """
    x, delta, a, b, c = align("selective_scan", Float, x, delta, a, b, c)
    check_sizes(
        "selective_scan",
        "x[..., T, D], delta[..., T, D], a[D, S], b[..., T, S], c[..., T, S]",
        x.shape,
        delta.shape,
        a.shape,
        b.shape,
        c.shape,
    )
    return x.wrap(
        x.backend.ops_of("mamba_ops").selective_scan(
            x.primitive, delta.primitive, a.primitive, b.primitive, c.primitive
        )
    )
