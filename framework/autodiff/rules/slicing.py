"""The gradients of the slicing ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, record_all, unwrap
from framework.trait.backend import Backend


class SlicingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _slice(self, x: Tracked, dim: int, start: int, stop: int, step: int) -> Tracked:
        x_shape = x.value.shape
        return record(
            F._slice(x.value, dim, start, stop, step),
            (x, lambda grad: F._unslice(grad, dim, start, step, x_shape[dim])),
        )

    def _split(self, x: Tracked, sizes: tuple[int, ...], dim: int) -> tuple[Tracked, ...]:
        return record_all(F._split(x.value, sizes, dim), (x, lambda grad: F.cat(grad, dim)))

    def _unslice(self, x: Tracked, dim: int, start: int, step: int, size: int) -> Tracked:
        x_shape = x.value.shape
        return record(
            F._unslice(x.value, dim, start, step, size),
            (
                x,
                lambda grad: F._slice(
                    grad, dim, start, min(start + x_shape[dim] * step, size), step
                ),
            ),
        )

    def cat(self, tensors: list[Tracked], dim: int) -> Tracked:
        values = unwrap(tensors)
        sizes = [each.shape[dim] for each in values]
        return record(F.cat(values, dim), (tensors, lambda grad: F._split(grad, sizes, dim)))
