"""The gradients of the sequences ops."""

from __future__ import annotations

import mamba_ops as own

from framework.autodiff.graph import Tracked, record
from framework.autodiff.loops import by_loops
from framework.trait.backend import Backend


class SequencesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def selective_scan(
        self, x: Tracked, delta: Tracked, a: Tracked, b: Tracked, c: Tracked
    ) -> Tracked:
        x_value = x.value
        delta_value = delta.value
        a_value = a.value
        b_value = b.value
        c_value = c.value
        return record(
            own.selective_scan(x_value, delta_value, a_value, b_value, c_value),
            (
                [x, delta, a, b, c],
                by_loops(
                    "mamba_ops.selective_scan",
                    [x, delta, a, b, c],
                    x_value,
                    delta_value,
                    a_value,
                    b_value,
                    c_value,
                    second=[0, 1, 2, 3, 4],
                ),
            ),
        )
