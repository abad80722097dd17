"""The trait's methods for the activation ops."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal

from framework.trait.backend import Backend, P
from framework.trait.dtypes import DType
from framework.trait.records import op_record


class ActivationOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite", batching="leading", axes=(2,))
    def _log_softmax_backward(self, slope: P, result: P, dim: int) -> P | None:
        """The gradient of the input of `log_softmax`, from its result and that result's gradient.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", batching="leading", axes=(2,))
    def _softmax_backward(self, slope: P, result: P, dim: int) -> P | None:
        """The gradient of the input of `softmax`, from its result and that result's gradient.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def celu(self, x: P, alpha: float) -> P:
        """An exponential linear unit whose slope is continuous for any `alpha`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def elu(self, x: P, alpha: float) -> P:
        """The exponential linear unit."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def gelu(self, x: P, approximate: Literal["none", "tanh"]) -> P:
        """`x` times the chance that a standard normal value is below it."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def hardshrink(self, x: P, lambd: float) -> P:
        """0 where `x` is within `lambd` of zero, and `x` elsewhere."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def hardsigmoid(self, x: P) -> P:
        """A sigmoid made of three straight pieces."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def hardswish(self, x: P) -> P:
        """`x` times its `hardsigmoid`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def hardtanh(self, x: P, min_val: float, max_val: float) -> P:
        """`x` clamped to a range, with no gradient at the range's ends."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def leaky_relu(self, x: P, negative_slope: float) -> P:
        """`x` where it is positive, and `negative_slope * x` elsewhere."""

    @op_record("composite", batching="leading", axes=(1,))
    def log_softmax(self, x: P, dim: int, dtype: DType) -> P | None:
        """The logarithm of `softmax`, which stays accurate where that rounds to 0.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logsigmoid(self, x: P) -> P:
        """The logarithm of `sigmoid`, finite for any finite `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def mish(self, x: P) -> P:
        """`x` times the tanh of its softplus."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def relu(self, x: P) -> P:
        """`x` where it is positive, and 0 elsewhere."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def relu6(self, x: P) -> P:
        """`relu`, capped at 6."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def selu(self, x: P) -> P:
        """The exponential linear unit, scaled to keep activations normalised."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sigmoid(self, x: P) -> P:
        """The logistic function."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def silu(self, x: P) -> P:
        """`x` times its sigmoid; also called swish."""

    @op_record("composite", batching="leading", axes=(1,))
    def softmax(self, x: P, dim: int, dtype: DType) -> P | None:
        """`exp(x)`, scaled to sum to 1 along `dim`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def softplus(self, x: P, beta: float, threshold: float) -> P:
        """A smooth ReLU, which is `x` itself where `beta * x` is above `threshold`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def softshrink(self, x: P, lambd: float) -> P:
        """`x` moved `lambd` towards zero, and no further."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def softsign(self, x: P) -> P:
        """`x` squeezed into (-1, 1) by a quotient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def tanhshrink(self, x: P) -> P:
        """`x` less its tanh."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def threshold(self, x: P, threshold: float, value: float) -> P:
        """`value` where `x` is at most `threshold`, and `x` elsewhere."""
