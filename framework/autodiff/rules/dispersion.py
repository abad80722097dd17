"""The gradients of the dispersion ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.shapes import reduced_shape


class DispersionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _power_norm(
        self, x: Tracked, ord: float, dim: tuple[int, ...], keepdim: bool, factor: float
    ) -> Tracked | None:
        value = x.value
        x_shape = value.shape
        out = F._power_norm(value, ord, dim, keepdim, factor)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            shape = reduced_shape(x_shape, dim, True)
            slope, norm = grad.reshape(shape) * factor, out.reshape(shape)
            if ord == 1:
                return F._times(slope, value.sign())
            if ord == 2:
                return F._times(slope * factor, value / F.where(norm == 0, math.inf, norm))
            vanishes = (value == 0) | (norm == 0)
            share = F.where(vanishes, 1, value.abs()) / F.where(vanishes, 1, norm) * factor
            return F._times(slope, F.where(vanishes, 0, value.sign() * share ** (ord - 1)))

        return record(out, (x, x_grad))

    def _power_sum(
        self, x: Tracked, unit: Tracked, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> Tracked:
        return untracked(F._power_sum(x.value, unit.value, ord, dim, keepdim))
