"""The gradients of the linalg ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.autodiff.loops import by_loops
from framework.trait.backend import Backend


class LinalgRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _distances(self, x1: Tracked, x2: Tracked, p: float) -> Tracked:
        x1_value = x1.value
        x2_value = x2.value
        return record(
            F._distances(x1_value, x2_value, p),
            ([x1, x2], by_loops("_distances", [x1, x2], x1_value, x2_value, p, second=[0, 1])),
        )

    def _matmul(self, a: Tracked, b: Tracked, transpose_a: bool, transpose_b: bool) -> Tracked:
        a_value = a.value
        b_value = b.value

        def a_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if transpose_a:
                return F._matmul(b_value, grad, transpose_b, True)
            return F._matmul(grad, b_value, False, not transpose_b)

        def b_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if transpose_b:
                return F._matmul(grad, a_value, True, transpose_a)
            return F._matmul(a_value, grad, not transpose_a, False)

        return record(
            F._matmul(a_value, b_value, transpose_a, transpose_b), (a, a_grad), (b, b_grad)
        )
