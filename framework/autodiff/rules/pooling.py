"""The gradients of the pooling ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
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
            return F._max_pool_backward(
                grad[0], out[1], x_shape[-len(size) :], kernel_size, stride, padding, dilation
            )

        return record_all(out, (x, x_grad))

    def _max_pool_backward(
        self,
        slope: Tracked,
        places: Tracked,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Tracked | None:
        places_value = places.value
        places_shape = places_value.shape

        def slope_grad(grad: Tensor[Any]) -> Tensor[Any]:
            leading = places_shape[: -len(shape)]
            flat = places_value.reshape(*leading, math.prod(places_shape[-len(shape) :]))
            return F._gather(grad.reshape(*leading, math.prod(shape)), len(leading), flat).reshape(
                places_shape
            )

        return record(
            F._max_pool_backward(
                slope.value, places_value, shape, kernel_size, stride, padding, dilation
            ),
            (slope, slope_grad),
        )

    def _unpool(self, x: Tracked, indices: Tracked, size: int) -> Tracked:
        x_value = x.value
        indices_value = indices.value
        return record(
            F._unpool(x_value, indices_value, size),
            ([x], by_loops("_unpool", [x], x_value, indices_value, size, second=[0])),
        )
