"""The gradients of the indexing ops."""

from __future__ import annotations

from typing import Any, Literal

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked, unwrap
from framework.autodiff.loops import by_loops
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.kinds import Int


class IndexingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _gather(self, x: Tracked, dim: int, index: Tracked) -> Tracked:
        index_value = index.value
        x_shape = x.value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._scatter_add(scalar_like(grad, 0).expand(x_shape), dim, index_value, grad)

        return record(F._gather(x.value, dim, index_value), (x, x_grad))

    def _index_add(self, x: Tracked, dim: int, index: Tracked, source: Tracked) -> Tracked | None:
        index_value = index.value
        return record(
            F._index_add(x.value, dim, index_value, source.value),
            (x, lambda grad: grad),
            (source, lambda grad: F._index_select(grad, dim, index_value)),
        )

    def _index_select(self, x: Tracked, dim: int, index: Tracked) -> Tracked | None:
        index_value = index.value
        x_shape = x.value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._index_add(scalar_like(grad, 0).expand(x_shape), dim, index_value, grad)

        return record(F._index_select(x.value, dim, index_value), (x, x_grad))

    def _reduce_bags(
        self,
        index: Tracked,
        weight: Tracked,
        edges: Tracked,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: Tracked | None,
    ) -> Tracked:
        index_value = index.value
        weight_value = weight.value
        edges_value = edges.value
        factors_value = unwrap(factors)
        return record(
            F._reduce_bags(index_value, weight_value, edges_value, mode, skipped, factors_value),
            (
                [weight, factors],
                by_loops(
                    "_reduce_bags",
                    [weight, factors],
                    index_value,
                    weight_value,
                    edges_value,
                    mode,
                    skipped,
                    factors_value,
                    second=[1, 5],
                ),
            ),
        )

    def _scatter(self, x: Tracked, dim: int, index: Tracked, src: Tracked) -> Tracked | None:
        index_value = index.value
        x_shape = x.value.shape
        index_shape = index_value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._scatter(grad, dim, index_value, scalar_like(grad, 0).expand(index_shape))

        def src_grad(grad: Tensor[Any]) -> Tensor[Any]:
            order = F.arange(index_value.numel(), backend=grad.backend).reshape(index_shape)
            last = F._scatter(
                F.zeros(x_shape, dtype=Int, backend=grad.backend), dim, index_value, order
            )
            return F.where(
                F._gather(last, dim, index_value) == order, F._gather(grad, dim, index_value), 0
            )

        return record(
            F._scatter(x.value, dim, index_value, src.value), (x, x_grad), (src, src_grad)
        )

    def _scatter_add(self, x: Tracked, dim: int, index: Tracked, src: Tracked) -> Tracked | None:
        index_value = index.value
        return record(
            F._scatter_add(x.value, dim, index_value, src.value),
            (x, lambda grad: grad),
            (src, lambda grad: F._gather(grad, dim, index_value)),
        )

    @widens_gradient
    def _scatter_reduce(
        self,
        x: Tracked,
        dim: int,
        index: Tracked,
        src: Tracked,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> Tracked:
        x_value = x.value
        index_value = index.value
        src_value = src.value
        x_shape = x_value.shape
        out = F._scatter_reduce(x_value, dim, index_value, src_value, reduce)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if reduce == "sum":
                return grad
            if reduce == "prod":
                return F._scatter_reduce(grad, dim, index_value, src_value, "prod")
            won = (x_value == out).cast(grad.dtype)
            rivals = (src_value == F._gather(out, dim, index_value)).cast(grad.dtype)
            return grad * won / F._scatter_add(won, dim, index_value, rivals)

        def src_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if reduce == "sum":
                return F._gather(grad, dim, index_value)
            if reduce == "prod":
                return F._gather(grad * x_value, dim, index_value) * F._other_factors(
                    src_value, dim, index_value, x_shape
                )
            won = (src_value == F._gather(out, dim, index_value)).cast(grad.dtype)
            ties = F._scatter_add((x_value == out).cast(grad.dtype), dim, index_value, won)
            return won * F._gather(grad / ties, dim, index_value)

        return record(out, (x, x_grad), (src, src_grad))

    def _set_rows(self, x: Tracked, index: Tracked, src: Tracked) -> Tracked | None:
        index_value = index.value
        index_shape = index_value.shape
        src_shape = src.value.shape

        def src_grad(grad: Tensor[Any]) -> Tensor[Any]:
            rows = grad.reshape(-1, src_shape[1])
            order = F.arange(index_shape[0], backend=grad.backend)
            last = F._scatter(
                F.zeros(rows.shape[:1], dtype=Int, backend=grad.backend), 0, index_value, order
            )
            return F.where(
                (F._gather(last, 0, index_value) == order).unsqueeze(1),
                F._index_select(rows, 0, index_value),
                0,
            )

        return record(
            F._set_rows(x.value, index_value, src.value),
            (
                x,
                lambda grad: F._set_rows(grad, index_value, scalar_like(grad, 0).expand(src_shape)),
            ),
            (src, src_grad),
        )

    def _set_slices(
        self, x: Tracked, src: Tracked, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> Tracked | None:
        x_shape = x.value.shape
        src_shape = src.value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._set_slices(grad, scalar_like(grad, 0).expand(src_shape), starts, steps)

        def src_grad(grad: Tensor[Any]) -> Tensor[Any]:
            for dim, size in enumerate(x_shape):
                stop = min(starts[dim] + src_shape[dim] * steps[dim], size)
                grad = F._slice(grad, dim, starts[dim], stop, steps[dim])
            return grad if src_shape == x_shape else F._copy(grad)

        return record(
            F._set_slices(x.value, src.value, starts, steps), (x, x_grad), (src, src_grad)
        )

    def _true_positions(self, mask: Tracked) -> Tracked | None:
        return untracked(F._true_positions(mask.value))

    @widens_gradient
    def masked_fill(self, x: Tracked, mask: Tracked, value: Tracked) -> Tracked:
        mask_value = mask.value
        return record(
            F.masked_fill(x.value, mask_value, value.value),
            (x, lambda grad: F.where(mask_value, 0, grad)),
            (value, lambda grad: F.where(mask_value, grad, 0)),
        )
