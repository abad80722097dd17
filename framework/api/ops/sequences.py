"""The sequences ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.operands import align, unify
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _lstm_output(cell: Tensor[Float] | float, gate: Tensor[Float] | float) -> Tensor[Float]:
    """An LSTM's hidden state, from its cell state and its output gate before the activation."""
    cell, gate = unify("lstm_output", Float, cell, gate)
    return cell.wrap(cell.backend._lstm_output(cell.primitive, gate.primitive))


def _lstm_state(
    cell: Tensor[Float] | float,
    forget: Tensor[Float] | float,
    admit: Tensor[Float] | float,
    candidate: Tensor[Float] | float,
) -> Tensor[Float]:
    """An LSTM's next cell state, from the last one and three gates before their activations."""
    cell, forget, admit, candidate = unify("lstm_state", Float, cell, forget, admit, candidate)
    return cell.wrap(
        cell.backend._lstm_state(
            cell.primitive, forget.primitive, admit.primitive, candidate.primitive
        )
    )


@composite_op
def rotate_pairs(
    x: Tensor[Float], cosines: Tensor[Float], sines: Tensor[Float], interleaved: bool = False
) -> Tensor[Float]:
    """Pairs of elements along the last axis turned by an angle each: the rotary encoding.

    `cosines` and `sines` have one element for each pair, and broadcast over the other axes of
    `x`. Of `2 * n` elements, `i` pairs with `i + n`; or with `interleaved`, `2 * i` with `2 * i +
    1`.

    Args:
        x: A tensor of kind Float.
        cosines: A tensor of kind Float.
        sines: A tensor of kind Float.

    Needs:
        min(x.ndim, cosines.ndim) > 0 and cosines.shape == sines.shape and x.shape[-1] == 2 *
            cosines.shape[-1]

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> cosines = fw.tensor([0.0, 1.0])
        >>> sines = fw.tensor([1.0, 0.0])
        >>> fw.testing.assert_close(fw.rotate_pairs(x, cosines, sines), [-3.0, 2.0, 1.0, 4.0])
    """
    x, cosines, sines = align("rotate_pairs", Float, x, cosines, sines, lift=False)
    interleaved = check.flag("rotate_pairs", "interleaved", interleaved)
    if not (
        min(x.ndim, cosines.ndim) > 0
        and cosines.shape == sines.shape
        and x.shape[-1] == 2 * cosines.shape[-1]
    ):
        raise ValueError(
            f"rotate_pairs: needs shapes (..., 2 * n), (..., n) and (..., n), got {x.shape}, {cosines.shape} and {sines.shape}"
        )
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        cosines = widening.widen(cosines)
        sines = widening.widen(sines)
    if check.broadcast("rotate_pairs", x.shape[:-1], cosines.shape[:-1]) != x.shape[:-1]:
        raise ValueError(
            f"rotate_pairs: angles of shape {cosines.shape} do not fit shape {x.shape}"
        )
    pairs, dim = cosines.shape[-1], -1 if interleaved else -2
    first, second = x.unflatten(-1, (pairs, 2) if interleaved else (2, pairs)).unbind(dim)
    turned = F.stack([first * cosines - second * sines, first * sines + second * cosines], dim)
    return widening.narrow(turned.reshape(x.shape), stored)
