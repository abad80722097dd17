"""For the operators that only ONNX Runtime defines."""

from __future__ import annotations

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, axis_of, widened


def inverse_rms(x: AnyTensor, axis: int = -1, epsilon: float = 1e-5) -> AnyTensor:
    axes = tuple(range(axis_of(axis, x.ndim), x.ndim))
    return (widened(x).square().mean(axes, True) + epsilon).rsqrt().float()


def added(x: AnyTensor, *others: AnyTensor | None) -> AnyTensor:
    """With one rounding."""
    return sum((each for each in others if each is not None), widened(x)).cast(x.dtype)


def fused_matmul(
    a: AnyTensor,
    b: AnyTensor,
    alpha: float = 1.0,
    transA: int = 0,
    transB: int = 0,
    transBatchA: int = 0,
    transBatchB: int = 0,
) -> AnyTensor:
    """`transBatch` says that a factor's first axis is that of its rows."""

    def factor(x: AnyTensor, transposed: int, rows_first: int) -> AnyTensor:
        x = x.movedim(0, -2) if rows_first and x.ndim > 2 else x
        return x.mT if transposed and x.ndim > 1 else x

    product = F.matmul(factor(a, transA, transBatchA), factor(b, transB, transBatchB))
    return product if alpha == 1 else product * alpha


def lstm_weights(steps: AnyTensor, scale: AnyTensor, zero_point: AnyTensor) -> AnyTensor:
    """As an LSTM's, from (directions, inputs, gates) with a scale for each direction or each gate."""
    scale, zero_point = (x.reshape(len(steps), 1, -1) for x in (scale, zero_point))
    return ((steps.cast(scale.dtype) - zero_point.cast(scale.dtype)) * scale).mT
