"""Loss scaling, which keeps small float16 gradients from becoming 0."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.gradients import Gradients
from framework.storage import fields
from framework.trait.dtypes import working_dtype

_LARGEST_SCALE = 2.0**64  # gradients that are all 0 would let it grow until float32 overflows


def are_finite(grads: Gradients) -> bool:
    """A sum is the cheapest pass that a NaN or an infinity cannot get through unseen."""
    values = grads.values()
    totals: dict[object, Tensor[Any]] = {}
    for gradient in values:
        total, backend = gradient.sum(dtype=working_dtype(gradient.dtype)), gradient.backend
        totals[backend] = totals[backend] + total if backend in totals else total
    if all(math.isfinite(total.item()) for total in totals.values()):
        return True
    return all(gradient.isfinite().all().item() for gradient in values)  # the sum may overflow


class LossScaler:
    """Multiplies the loss by as large a factor as float16's gradients can take.

    Args:
        scale: The first factor. It is halved whenever a gradient overflows.
        growth_interval: After so many good steps in a row, it is doubled.
    """

    def __init__(self, scale: float = 2.0**16, growth_interval: int = 2000) -> None:
        self.scale = check.number("LossScaler", "scale", scale)
        self.growth_interval = check.integer("LossScaler", "growth_interval", growth_interval)
        check.holds("LossScaler", 0 < scale < math.inf, "a finite scale > 0", scale=scale)
        check.holds(
            "LossScaler",
            growth_interval > 0,
            "growth_interval > 0",
            growth_interval=growth_interval,
        )
        self._good_steps = 0

    def backward(self, loss: Tensor[Float]) -> Gradients:
        """As `loss.backward()`. The factor has been taken out again, in float32 or wider."""
        check.kind("LossScaler.backward", loss, Float)
        scaled = F.cast(loss, working_dtype(loss.dtype)) * self.scale
        return scaled.backward().widened() * (1 / self.scale)

    def update(self, grads: Gradients) -> bool:
        """Whether to take a step with these gradients. Call it once for each step."""
        if not are_finite(grads):
            if self.scale <= 1:
                raise FloatingPointError(
                    "LossScaler: a gradient holds a NaN or an infinity, even with no scaling"
                )
            self.scale, self._good_steps = self.scale / 2, 0
            return False
        self._good_steps += 1
        if self._good_steps >= self.growth_interval:
            self.scale, self._good_steps = min(self.scale * 2, _LARGEST_SCALE), 0
        return True

    def state_dict(self) -> dict[str, Any]:
        return {"scale": self.scale, "good_steps": self._good_steps}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        what = "LossScaler: the state"
        fields.mapping(what, state_dict, "scale", "good_steps")
        scale = fields.number(f"{what}'s scale", state_dict["scale"])
        check.holds("LossScaler", 0 < scale < math.inf, "a finite scale > 0", scale=scale)
        self._good_steps = fields.count(f"{what}'s good_steps", state_dict["good_steps"])
        self.scale = scale
