"""The gradients of the comparison ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class ComparisonRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def eq(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.eq(x.value, y.value))

    @widens_gradient
    def fmax(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.fmax(x_value, y_value),
            (x, lambda grad: F.where((x_value >= y_value) | (y_value != y_value), grad, 0)),
            (y, lambda grad: F.where((x_value >= y_value) | (y_value != y_value), 0, grad)),
            kernel=("fmax", x_value, y_value),
        )

    @widens_gradient
    def fmin(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.fmin(x_value, y_value),
            (x, lambda grad: F.where((x_value <= y_value) | (y_value != y_value), grad, 0)),
            (y, lambda grad: F.where((x_value <= y_value) | (y_value != y_value), 0, grad)),
            kernel=("fmin", x_value, y_value),
        )

    def ge(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.ge(x.value, y.value))

    def gt(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.gt(x.value, y.value))

    def heaviside(self, x: Tracked, values: Tracked) -> Tracked:
        return untracked(F.heaviside(x.value, values.value))

    def isclose(self, x: Tracked, y: Tracked, rtol: float, atol: float, equal_nan: bool) -> Tracked:
        return untracked(F.isclose(x.value, y.value, rtol, atol, equal_nan))

    def isfinite(self, x: Tracked) -> Tracked:
        return untracked(x.value.isfinite())

    def isinf(self, x: Tracked) -> Tracked:
        return untracked(x.value.isinf())

    def isnan(self, x: Tracked) -> Tracked:
        return untracked(x.value.isnan())

    def le(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.le(x.value, y.value))

    def lt(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.lt(x.value, y.value))

    def ne(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.ne(x.value, y.value))

    def signbit(self, x: Tracked) -> Tracked:
        return untracked(x.value.signbit())
