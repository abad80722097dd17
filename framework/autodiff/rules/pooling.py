"""The gradients of the pooling ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.autodiff.graph import Tracked, record, record_all
from framework.autodiff.loops import by_loops
from framework.trait.backend import Backend


class PoolingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _max_pool(
        self,
        x: Tracked,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[Tracked, Tracked] | None:
        x_shape = x.value.shape
        out = F._max_pool(x.value, size, kernel_size, stride, padding, dilation)

        def x_grad(grad: Any) -> Any:
            leading = x_shape[: -len(size)]
            empty = scalar_like(grad[0], 0).expand(*leading, math.prod(x_shape[-len(size) :]))
            flat = (*leading, math.prod(size))
            return F._scatter_add(empty, -1, out[1].reshape(flat), grad[0].reshape(flat)).reshape(
                x_shape
            )

        return record_all(out, (x, x_grad))

    def _unpool(self, x: Tracked, indices: Tracked, size: int) -> Tracked:
        x_value = x.value
        indices_value = indices.value
        return record(
            F._unpool(x_value, indices_value, size),
            ([x], by_loops("_unpool", [x], x_value, indices_value, size, second=[0])),
        )
