"""The torch kernels for the indexing ops."""

from __future__ import annotations

from typing import Literal

import torch

from framework.backends.array_loops import Lanes, Own, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime.kernel import allocating, elementwise, kernel
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.ownership import writable
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


def _clamped(index: TorchTensor, size: int) -> TorchTensor:
    """On a GPU, an index out of range would trip an assert that the process does not survive."""
    return index.long().clamp(0, size - 1)


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop(
    lanes: Lanes,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    index: Read[int],
    weight: Read[float],
    edges: Read[int],
    factors: Read[float],
    out: Write[float],
) -> None:
    total = lanes.cell(lanes.real(0.0))
    count = lanes.cell(lanes.integer(0))
    edges_value = edges[b]
    edges_value_2 = edges[b + lanes.integer(1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(lanes.truth(False))
        is_below = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(torch.bitwise_not(has_factors)):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            for _ in lanes.where(mode_term):
                total.combine("add", chosen_now)
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal = count.value == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal)):
                    holds_4 = (chosen_now > total.value) | (chosen_now != chosen_now)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    total.set(chosen_now)
            count.combine("add", lanes.integer(1))
    out[b * D + d] = torch.where(
        mode_term_2,
        total.value / lanes.real(torch.maximum(count.value, lanes.integer(1))),
        total.value,
    )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop_backward(
    lanes: Lanes,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    grad_out: Read[float],
    index: Read[int],
    weight: Read[float],
    edges: Read[int],
    factors: Read[float],
    weight_grad: Write[float],
    factors_grad: Write[float],
    taped_total: Own[float],
    taped_count: Own[int],
) -> None:
    taped_total.clear()
    taped_count.clear()
    total = lanes.cell(lanes.real(0.0))
    count = lanes.cell(lanes.integer(0))
    edges_value = edges[b]
    edges_value_2 = edges[b + lanes.integer(1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(lanes.truth(False))
        is_below = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(torch.bitwise_not(has_factors)):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            for _ in lanes.where(mode_term):
                total.combine("add", chosen_now)
            for _ in lanes.otherwise():
                taped_count[i - edges_value] = count.value
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal = count.value == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal)):
                    taped_total[i - edges_value] = total.value
                    holds_4 = (chosen_now > total.value) | (chosen_now != chosen_now)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    total.set(chosen_now)
            count.combine("add", lanes.integer(1))
    grad_out_value = grad_out[b * D + d]
    chosen_3 = torch.where(
        mode_term_2,
        grad_out_value / lanes.real(torch.maximum(count.value, lanes.integer(1))),
        grad_out_value,
    )
    d_total_2 = torch.where(
        (grad_out_value == lanes.real(0)) & (chosen_3 != chosen_3), lanes.real(0), chosen_3
    )
    d_total = lanes.cell(d_total_2)
    for i in lanes.along(edges_value, edges_value_2, descending=True):
        holds = lanes.cell(lanes.truth(False))
        is_below_2 = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below_2)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_2 | holds.value):
            chosen = lanes.cell(lanes.real(0))
            is_not = torch.bitwise_not(has_factors)
            for _ in lanes.where(is_not):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            d_chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(mode_term):
                d_chosen.set(d_total.value)
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal_2 = taped_count[i - edges_value] == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal_2)):
                    holds_4 = (chosen_now > taped_total[i - edges_value]) | (
                        chosen_now != chosen_now
                    )
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal_2 | holds_3.value):
                    d_total_3 = d_total.value
                    d_total.set(lanes.real(0))
                    d_chosen.set(d_total_3)
            d_chosen_2 = d_chosen.value
            for _ in lanes.where(is_not):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                weight_grad.combine("add", index_value * D + d, d_chosen_2)
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                d_weight_value = d_chosen_2 * factors[i]
                d_factors_value = d_chosen_2 * weight[index_value_2 * D + d]
                factors_grad.combine("add", i, d_factors_value)
                weight_grad.combine("add", index_value_2 * D + d, d_weight_value)


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop_second(
    lanes: Lanes,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    grad_weight_grad: Read[float],
    grad_factors_grad: Read[float],
    grad_out: Read[float],
    index: Read[int],
    weight: Read[float],
    edges: Read[int],
    factors: Read[float],
    d_grad_out: Write[float],
    d_weight: Write[float],
    d_factors: Write[float],
    taped_total: Own[float],
    taped_count: Own[int],
    taped_d_total: Own[float],
    taped_d_total_2: Own[float],
    taped_total_2: Own[float],
    taped_count_2: Own[int],
    d_taped_total: Own[float],
) -> None:
    taped_total.clear()
    taped_count.clear()
    taped_d_total.clear()
    taped_d_total_2.clear()
    taped_total_2.clear()
    taped_count_2.clear()
    total = lanes.cell(lanes.real(0.0))
    count = lanes.cell(lanes.integer(0))
    edges_value = edges[b]
    edges_value_2 = edges[b + lanes.integer(1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(lanes.truth(False))
        is_below = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(torch.bitwise_not(has_factors)):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            for _ in lanes.where(mode_term):
                total.combine("add", chosen_now)
            for _ in lanes.otherwise():
                taped_count[i - edges_value] = count.value
                taped_count_2[i - edges_value] = count.value
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal = count.value == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal)):
                    taped_total[i - edges_value] = total.value
                    taped_total_2[i - edges_value] = total.value
                    holds_4 = (chosen_now > total.value) | (chosen_now != chosen_now)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    total.set(chosen_now)
            count.combine("add", lanes.integer(1))
    grad_out_value = grad_out[b * D + d]
    value_as_float = lanes.real(torch.maximum(count.value, lanes.integer(1)))
    chosen_3 = torch.where(mode_term_2, grad_out_value / value_as_float, grad_out_value)
    both = (grad_out_value == lanes.real(0)) & (chosen_3 != chosen_3)
    d_total_2 = torch.where(both, lanes.real(0), chosen_3)
    d_total = lanes.cell(d_total_2)
    for i in lanes.along(edges_value, edges_value_2, descending=True):
        holds = lanes.cell(lanes.truth(False))
        is_below_2 = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below_2)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_2 | holds.value):
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(torch.bitwise_not(has_factors)):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            for _ in lanes.where(mode_term):
                taped_d_total[i - edges_value] = d_total.value
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal_2 = taped_count_2[i - edges_value] == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal_2)):
                    holds_4 = (chosen_now > taped_total_2[i - edges_value]) | (
                        chosen_now != chosen_now
                    )
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal_2 | holds_3.value):
                    taped_d_total_2[i - edges_value] = d_total.value
                    d_total.set(lanes.real(0))
    d_taped_total.clear()
    d_total_3 = lanes.cell(lanes.real(0))
    d_d_total = lanes.cell(lanes.real(0))
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(lanes.truth(False))
        is_below_3 = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below_3)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_3 | holds.value):
            chosen = lanes.cell(lanes.real(0))
            is_not = torch.bitwise_not(has_factors)
            for _ in lanes.where(is_not):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            d_chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(mode_term):
                d_chosen.set(taped_d_total[i - edges_value])
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal_3 = taped_count_2[i - edges_value] == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal_3)):
                    holds_4 = (chosen_now > taped_total_2[i - edges_value]) | (
                        chosen_now != chosen_now
                    )
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal_3 | holds_3.value):
                    d_chosen.set(taped_d_total_2[i - edges_value])
            d_chosen_2 = d_chosen.value
            d_d_chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(is_not):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                d_d_chosen.set(grad_weight_grad[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                grad_weight_grad_value = grad_weight_grad[index_value_2 * D + d]
                grad_factors_grad_value = grad_factors_grad[i]
                d_weight_value = grad_factors_grad_value * d_chosen_2
                d_d_chosen_2 = grad_factors_grad_value * weight[index_value_2 * D + d]
                d_factors_value = grad_weight_grad_value * d_chosen_2
                d_d_chosen_3 = d_d_chosen_2 + grad_weight_grad_value * factors[i]
                d_d_chosen.set(d_d_chosen_3)
                d_factors.combine("add", i, d_factors_value)
                d_weight.combine("add", index_value_2 * D + d, d_weight_value)
            d_d_chosen_4 = d_d_chosen.value
            for _ in lanes.where(mode_term):
                d_d_total.combine("add", d_d_chosen_4)
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal_4 = taped_count_2[i - edges_value] == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal_4)):
                    holds_4 = (chosen_now > taped_total_2[i - edges_value]) | (
                        chosen_now != chosen_now
                    )
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal_4 | holds_3.value):
                    d_d_total.set(d_d_chosen_4)
            for _ in lanes.where(is_not):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                d_weight.combine("add", index_value * D + d, lanes.real(0))
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                d_weight_value_2 = lanes.real(0) * factors[i]
                d_factors_value_2 = lanes.real(0) * weight[index_value_2 * D + d]
                d_factors.combine("add", i, d_factors_value_2)
                d_weight.combine("add", index_value_2 * D + d, d_weight_value_2)
    chosen_4 = torch.where(
        both,
        lanes.real(0),
        torch.where(mode_term_2, d_d_total.value / value_as_float, d_d_total.value),
    )
    d_grad_out_value = torch.where(
        (d_d_total.value == lanes.real(0)) & (chosen_4 != chosen_4), lanes.real(0), chosen_4
    )
    d_grad_out[b * D + d] = d_grad_out_value
    for i in lanes.along(edges_value, edges_value_2, descending=True):
        holds = lanes.cell(lanes.truth(False))
        is_below_4 = skipped < lanes.integer(0)
        for _ in lanes.where(torch.bitwise_not(is_below_4)):
            lanes.require((i >= lanes.integer(0)) & (i < L), 1)
            holds_2 = index[i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_4 | holds.value):
            chosen = lanes.cell(lanes.real(0))
            is_not_2 = torch.bitwise_not(has_factors)
            for _ in lanes.where(is_not_2):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                chosen.set(weight[index_value * D + d])
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                chosen_2 = weight[index_value_2 * D + d] * factors[i]
                chosen.set(chosen_2)
            chosen_now = chosen.value
            d_chosen_3 = lanes.cell(lanes.real(0))
            for _ in lanes.where(mode_term):
                d_chosen_3.set(d_total_3.value)
            for _ in lanes.otherwise():
                holds_3 = lanes.cell(lanes.truth(False))
                is_equal_5 = taped_count[i - edges_value] == lanes.integer(0)
                for _ in lanes.where(torch.bitwise_not(is_equal_5)):
                    holds_4 = (chosen_now > taped_total[i - edges_value]) | (
                        chosen_now != chosen_now
                    )
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal_5 | holds_3.value):
                    d_total_4 = d_total_3.value
                    d_total_3.set(lanes.real(0))
                    d_chosen_3.set(d_total_4)
                for _ in lanes.where(torch.bitwise_not(is_equal_5)):
                    d_total_3.combine("add", d_taped_total[i - edges_value])
            d_chosen_4 = d_chosen_3.value
            for _ in lanes.where(is_not_2):
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value = index[i]
                lanes.require((index_value >= lanes.integer(0)) & (index_value < V), 2)
                d_weight.combine("add", index_value * D + d, d_chosen_4)
            for _ in lanes.otherwise():
                lanes.require((i >= lanes.integer(0)) & (i < L), 1)
                index_value_2 = index[i]
                lanes.require((index_value_2 >= lanes.integer(0)) & (index_value_2 < V), 2)
                d_weight_value_3 = d_chosen_4 * factors[i]
                d_factors_value_3 = d_chosen_4 * weight[index_value_2 * D + d]
                d_factors.combine("add", i, d_factors_value_3)
                d_weight.combine("add", index_value_2 * D + d, d_weight_value_3)


class IndexingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def _gather(self, x: TorchTensor, dim: int, index: TorchTensor) -> TorchTensor:
        if not index.numel():
            return x.new_empty(index.shape)
        return x.gather(dim, _clamped(index, x.shape[dim]))

    @kernel
    def _index_add(
        self, x: TorchTensor, dim: int, index: TorchTensor, source: TorchTensor
    ) -> TorchTensor | None:
        return x.index_add(dim, _clamped(index, x.shape[dim]), source) if source.numel() else x

    @allocating
    def _index_select(self, x: TorchTensor, dim: int, index: TorchTensor) -> TorchTensor | None:
        return x.index_select(dim, _clamped(index, x.shape[dim]))

    def _reduce_bags(
        self,
        index: TorchTensor,
        weight: TorchTensor,
        edges: TorchTensor,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: TorchTensor | None,
    ) -> TorchTensor:
        work = Loops("reduce_bags", [index, weight, edges, factors], skipped=skipped)
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "mean"
        index = work.read(index, int, L)
        weight = work.read(weight, float, V, D)
        edges = work.read(edges, int, B + 1)
        factors = work.read(factors, float, L)
        out = work.empty(float, B, D)
        _reduce_bags__loop.run(
            work,
            (B, D),
            skipped,
            L,
            V,
            D,
            has_factors,
            mode_term,
            mode_term_2,
            index,
            weight,
            edges,
            factors,
            out,
        )
        return work.result(out, B, D)

    def _reduce_bags__backward(
        self,
        wanted: Wanted,
        grad_out: TorchTensor,
        index: TorchTensor,
        weight: TorchTensor,
        edges: TorchTensor,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: TorchTensor | None,
    ) -> Gradients[TorchTensor]:
        work = Loops("reduce_bags", [grad_out, index, weight, edges, factors], skipped=skipped)
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "mean"
        most_edges = work.magnitude(edges)
        grad_out = work.read(grad_out, float, B, D)
        index = work.read(index, int, L)
        weight = work.read(weight, float, V, D)
        edges = work.read(edges, int, B + 1)
        factors = work.read(factors, float, L)
        weight_grad = work.gradient(wanted[0])
        factors_grad = work.gradient(wanted[1])
        _reduce_bags__loop_backward.run(
            work,
            (B, D),
            skipped,
            L,
            V,
            D,
            has_factors,
            mode_term,
            mode_term_2,
            grad_out,
            index,
            weight,
            edges,
            factors,
            weight_grad,
            factors_grad,
            most_edges + most_edges,
            most_edges + most_edges,
        )
        return work.gradients(weight_grad, factors_grad)

    def _reduce_bags__second(
        self,
        wanted: Wanted,
        grad_weight_grad: TorchTensor | None,
        grad_factors_grad: TorchTensor | None,
        grad_out: TorchTensor,
        index: TorchTensor,
        weight: TorchTensor,
        edges: TorchTensor,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: TorchTensor | None,
    ) -> Gradients[TorchTensor]:
        work = Loops(
            "reduce_bags",
            [grad_weight_grad, grad_factors_grad, grad_out, index, weight, edges, factors],
            skipped=skipped,
        )
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "mean"
        most_edges = work.magnitude(edges)
        grad_weight_grad = work.read(grad_weight_grad, float, V, D)
        grad_factors_grad = work.read(grad_factors_grad, float, L)
        grad_out = work.read(grad_out, float, B, D)
        index = work.read(index, int, L)
        weight = work.read(weight, float, V, D)
        edges = work.read(edges, int, B + 1)
        factors = work.read(factors, float, L)
        d_grad_out = work.gradient(wanted[0], zeroed=False)
        d_weight = work.gradient(wanted[1])
        d_factors = work.gradient(wanted[2])
        _reduce_bags__loop_second.run(
            work,
            (B, D),
            skipped,
            L,
            V,
            D,
            has_factors,
            mode_term,
            mode_term_2,
            grad_weight_grad,
            grad_factors_grad,
            grad_out,
            index,
            weight,
            edges,
            factors,
            d_grad_out,
            d_weight,
            d_factors,
            most_edges + most_edges,
            most_edges + most_edges,
            most_edges + most_edges,
            most_edges + most_edges,
            most_edges + most_edges,
            most_edges + most_edges,
            most_edges + most_edges,
        )
        return work.gradients(d_grad_out, d_weight, d_factors)

    @kernel
    def _scatter_reduce(
        self,
        x: TorchTensor,
        dim: int,
        index: TorchTensor,
        src: TorchTensor,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> TorchTensor:
        if not index.numel():
            return x
        places = _clamped(index, x.shape[dim])
        if x.dtype is not torch.bool:
            return x.scatter_reduce(dim, places, src, reduce)
        extreme = "amax" if reduce in ("sum", "amax") else "amin"
        return x.byte().scatter_reduce(dim, places, src.byte(), extreme).bool()

    @allocating
    def _set_rows(self, x: TorchTensor, index: TorchTensor, src: TorchTensor) -> TorchTensor | None:
        # PyTorch writes in any order, so each of several for one position brings the last one's row.
        positions, order = _clamped(index, x.numel() // src.shape[1]).sort(stable=True)
        rows = src.index_select(0, order[torch.searchsorted(positions, positions, right=True) - 1])
        result = writable(x)
        result.view(-1, src.shape[1]).index_copy_(0, positions, rows)
        return result

    @allocating
    def _set_slices(
        self, x: TorchTensor, src: TorchTensor, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> TorchTensor | None:
        result = place = writable(x)
        for dim, (start, step) in enumerate(zip(starts, steps, strict=True)):
            place = self._slice(place, dim, start, x.shape[dim], step).narrow(
                dim, 0, src.shape[dim]
            )
        place.copy_(src)
        return result

    @allocating
    def _true_positions(self, mask: TorchTensor) -> TorchTensor | None:
        return mask.reshape(-1).nonzero().squeeze(1)

    @elementwise
    def masked_fill(self, x: TorchTensor, mask: TorchTensor, value: TorchTensor) -> TorchTensor:
        return torch.where(mask, value, x)
