"""The gradients of the pooling ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.autodiff.first_order import first_order_only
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

    @first_order_only
    def _pool_regions(
        self,
        x: Tracked,
        boxes: Tracked,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Tracked:
        x_value = x.value
        boxes_value = boxes.value
        return record(
            F._pool_regions(
                x_value, boxes_value, rows, columns, spatial_scale, sampling_ratio, aligned
            ),
            (
                [x],
                by_loops(
                    "_pool_regions",
                    [x],
                    x_value,
                    boxes_value,
                    rows,
                    columns,
                    spatial_scale,
                    sampling_ratio,
                    aligned,
                    second=[0],
                ),
            ),
        )

    def _unpool(self, x: Tracked, indices: Tracked, size: int) -> Tracked:
        x_value = x.value
        indices_value = indices.value
        return record(
            F._unpool(x_value, indices_value, size),
            ([x], by_loops("_unpool", [x], x_value, indices_value, size, second=[0])),
        )
