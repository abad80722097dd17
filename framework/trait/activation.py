"""The trait's methods for the activation ops."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal

from framework.trait.core import Core, P


class ActivationOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def celu(self, x: P, alpha: float) -> P:
        """An exponential linear unit whose slope is continuous for any `alpha`."""

    @abstractmethod
    def elu(self, x: P, alpha: float) -> P:
        """The exponential linear unit."""

    @abstractmethod
    def gelu(self, x: P, approximate: Literal["none", "tanh"]) -> P:
        """`x` times the chance that a standard normal value is below it."""

    @abstractmethod
    def hardshrink(self, x: P, lambd: float) -> P:
        """0 where `x` is within `lambd` of zero, and `x` elsewhere."""

    @abstractmethod
    def hardsigmoid(self, x: P) -> P:
        """A sigmoid made of three straight pieces."""

    @abstractmethod
    def hardswish(self, x: P) -> P:
        """`x` times its `hardsigmoid`."""

    @abstractmethod
    def hardtanh(self, x: P, min_val: float, max_val: float) -> P:
        """`x` clamped to a range, with no gradient at the range's ends."""

    @abstractmethod
    def leaky_relu(self, x: P, negative_slope: float) -> P:
        """`x` where it is positive, and `negative_slope * x` elsewhere."""

    @abstractmethod
    def logsigmoid(self, x: P) -> P:
        """The logarithm of `sigmoid`, finite for any finite `x`."""

    @abstractmethod
    def mish(self, x: P) -> P:
        """`x` times the tanh of its softplus."""

    @abstractmethod
    def relu(self, x: P) -> P:
        """`x` where it is positive, and 0 elsewhere."""

    @abstractmethod
    def relu6(self, x: P) -> P:
        """`relu`, capped at 6."""

    @abstractmethod
    def selu(self, x: P) -> P:
        """The exponential linear unit, scaled to keep activations normalised."""

    @abstractmethod
    def sigmoid(self, x: P) -> P:
        """The logistic function."""

    @abstractmethod
    def silu(self, x: P) -> P:
        """`x` times its sigmoid; also called swish."""

    @abstractmethod
    def softplus(self, x: P, beta: float, threshold: float) -> P:
        """A smooth ReLU, which is `x` itself where `beta * x` is above `threshold`."""

    @abstractmethod
    def softshrink(self, x: P, lambd: float) -> P:
        """`x` moved `lambd` towards zero, and no further."""

    @abstractmethod
    def softsign(self, x: P) -> P:
        """`x` squeezed into (-1, 1) by a quotient."""

    @abstractmethod
    def tanhshrink(self, x: P) -> P:
        """`x` less its tanh."""

    @abstractmethod
    def threshold(self, x: P, threshold: float, value: float) -> P:
        """`value` where `x` is at most `threshold`, and `x` elsewhere."""
