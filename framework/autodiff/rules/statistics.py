"""The gradients of the statistics ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, restore_axes
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class StatisticsRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _half_gap(self, x: Tracked, y: Tracked) -> Tracked:
        return record(
            F._half_gap(x.value, y.value),
            (x, lambda grad: grad * 0.5),
            (y, lambda grad: grad * -0.5),
        )

    @widens_gradient
    def nansum(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        value = x.value
        x_shape = value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            return F.where(value.isnan(), 0, grad)

        return record(
            value.nansum(dim, keepdim, dtype=value.dtype),
            (x, x_grad),
            kernel=("nansum", value, dim, keepdim),
        )
