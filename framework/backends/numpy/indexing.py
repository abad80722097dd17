"""The numpy kernels for the indexing ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.numpy.runtime.kernel import Values, elementwise, kernel
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.ownership import claim

_FOLDS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "amax": np.maximum,
    "amin": np.minimum,
}


def _places(index: Array, dim: int, size: int) -> tuple[Array, ...]:
    """The coordinates that each entry stands for: its own, but for the one along `dim`."""
    places: list[Array] = list(np.indices(index.shape, sparse=True))
    # Not np.intp, which has 32 bits in WebAssembly: an entry would wrap round before it is clamped.
    places[dim] = np.clip(index.astype(np.int64, copy=False), 0, size - 1)
    return tuple(places)


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop(
    lanes: Lanes,
    sample: Place,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    B: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    mode_term_3: bool,
    edges_size1: int,
    index: Read[int],
    weight: Read[float],
    edges: Read[int],
    factors: Read[float],
    out: Write[float],
) -> None:
    total = lanes.cell(np.asarray(0.0, lanes.real))
    best = lanes.cell(0)
    peak = lanes.cell(np.asarray(0.0, lanes.real))
    count = lanes.cell(0)
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(np.asarray(False, lanes.truth))
        is_below = skipped < 0
        for _ in lanes.where(np.invert(is_below)):
            lanes.require((i >= 0) & (i < L), 1)
            holds_2 = index[sample * L + i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            for _ in lanes.where(mode_term):
                chosen = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value = index[sample * L + i]
                    lanes.require((index_value >= 0) & (index_value < V), 2)
                    chosen.set(weight[(sample * V + index_value) * D + d])
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_2 = index[sample * L + i]
                    lanes.require((index_value_2 >= 0) & (index_value_2 < V), 2)
                    chosen_2 = (
                        weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i]
                    )
                    chosen.set(chosen_2)
                total.combine("add", chosen.value)
            for _ in lanes.otherwise():
                chosen_3 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_3 = index[sample * L + i]
                    lanes.require((index_value_3 >= 0) & (index_value_3 < V), 2)
                    chosen_3.set(weight[(sample * V + index_value_3) * D + d])
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_4 = index[sample * L + i]
                    lanes.require((index_value_4 >= 0) & (index_value_4 < V), 2)
                    chosen_4 = (
                        weight[(sample * V + index_value_4) * D + d] * factors[sample * L + i]
                    )
                    chosen_3.set(chosen_4)
                seen = chosen_3.value
                holds_3 = lanes.cell(np.asarray(False, lanes.truth))
                is_equal = count.value == 0
                for _ in lanes.where(np.invert(is_equal)):
                    holds_4 = (seen > peak.value) | (seen != seen)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    best.set(i)
                    peak.set(seen)
            count.combine("add", 1)
    total_now = total.value
    best_now = best.value
    count_now = count.value
    for _ in lanes.where(mode_term_2 & (count_now > 0)):
        chosen_5 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(np.invert(has_factors)):
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_5 = index[sample * L + best_now]
            lanes.require((index_value_5 >= 0) & (index_value_5 < V), 2)
            chosen_5.set(weight[(sample * V + index_value_5) * D + d])
        for _ in lanes.otherwise():
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_6 = index[sample * L + best_now]
            lanes.require((index_value_6 >= 0) & (index_value_6 < V), 2)
            chosen_6 = weight[(sample * V + index_value_6) * D + d] * factors[sample * L + best_now]
            chosen_5.set(chosen_6)
        out[(sample * B + b) * D + d] = chosen_5.value
    for _ in lanes.otherwise():
        out[(sample * B + b) * D + d] = np.where(
            mode_term_3, total_now / np.asarray(np.maximum(count_now, 1), lanes.real), total_now
        )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop_backward(
    lanes: Lanes,
    sample: Place,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    B: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    mode_term_3: bool,
    edges_size1: int,
    grad_out: Read[float],
    index: Read[int],
    weight: Read[float],
    edges: Read[int],
    factors: Read[float],
    weight_grad: Write[float],
    factors_grad: Write[float],
) -> None:
    best = lanes.cell(0)
    peak = lanes.cell(np.asarray(0.0, lanes.real))
    count = lanes.cell(0)
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(np.asarray(False, lanes.truth))
        is_below = skipped < 0
        for _ in lanes.where(np.invert(is_below)):
            lanes.require((i >= 0) & (i < L), 1)
            holds_2 = index[sample * L + i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            for _ in lanes.where(np.invert(mode_term)):
                chosen = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value = index[sample * L + i]
                    lanes.require((index_value >= 0) & (index_value < V), 2)
                    chosen.set(weight[(sample * V + index_value) * D + d])
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_2 = index[sample * L + i]
                    lanes.require((index_value_2 >= 0) & (index_value_2 < V), 2)
                    chosen_2 = (
                        weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i]
                    )
                    chosen.set(chosen_2)
                seen = chosen.value
                holds_3 = lanes.cell(np.asarray(False, lanes.truth))
                is_equal = count.value == 0
                for _ in lanes.where(np.invert(is_equal)):
                    holds_4 = (seen > peak.value) | (seen != seen)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    best.set(i)
                    peak.set(seen)
            count.combine("add", 1)
    best_now = best.value
    count_now = count.value
    d_total = lanes.cell(np.asarray(0, lanes.real))
    for _ in lanes.where(mode_term_2 & (count_now > 0)):
        grad_out_value = grad_out[(sample * B + b) * D + d]
        for _ in lanes.where(np.invert(has_factors)):
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_3 = index[sample * L + best_now]
            lanes.require((index_value_3 >= 0) & (index_value_3 < V), 2)
            weight_grad.combine("add", (sample * V + index_value_3) * D + d, grad_out_value)
        for _ in lanes.otherwise():
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_4 = index[sample * L + best_now]
            lanes.require((index_value_4 >= 0) & (index_value_4 < V), 2)
            d_weight_value = grad_out_value * factors[sample * L + best_now]
            d_factors_value = grad_out_value * weight[(sample * V + index_value_4) * D + d]
            factors_grad.combine("add", sample * L + best_now, d_factors_value)
            weight_grad.combine("add", (sample * V + index_value_4) * D + d, d_weight_value)
    for _ in lanes.otherwise():
        grad_out_value_2 = grad_out[(sample * B + b) * D + d]
        chosen_3 = np.where(
            mode_term_3,
            grad_out_value_2 / np.asarray(np.maximum(count_now, 1), lanes.real),
            grad_out_value_2,
        )
        d_total_2 = np.where((grad_out_value_2 == 0) & (chosen_3 != chosen_3), 0, chosen_3)
        d_total.set(d_total_2)
    d_total_3 = d_total.value
    for i in lanes.across(edges_value, edges_value_2):
        holds = lanes.cell(np.asarray(False, lanes.truth))
        is_below_2 = skipped < 0
        for _ in lanes.where(np.invert(is_below_2)):
            lanes.require((i >= 0) & (i < L), 1)
            holds_2 = index[sample * L + i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_2 | holds.value):
            for _ in lanes.where(mode_term):
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_5 = index[sample * L + i]
                    lanes.require((index_value_5 >= 0) & (index_value_5 < V), 2)
                    weight_grad.combine("add", (sample * V + index_value_5) * D + d, d_total_3)
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_6 = index[sample * L + i]
                    lanes.require((index_value_6 >= 0) & (index_value_6 < V), 2)
                    d_weight_value_2 = d_total_3 * factors[sample * L + i]
                    d_factors_value_2 = d_total_3 * weight[(sample * V + index_value_6) * D + d]
                    factors_grad.combine("add", sample * L + i, d_factors_value_2)
                    weight_grad.combine(
                        "add", (sample * V + index_value_6) * D + d, d_weight_value_2
                    )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop_second(
    lanes: Lanes,
    sample: Place,
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    B: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    mode_term_3: bool,
    edges_size1: int,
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
) -> None:
    best = lanes.cell(0)
    peak = lanes.cell(np.asarray(0.0, lanes.real))
    count = lanes.cell(0)
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in lanes.along(edges_value, edges_value_2):
        holds = lanes.cell(np.asarray(False, lanes.truth))
        is_below = skipped < 0
        for _ in lanes.where(np.invert(is_below)):
            lanes.require((i >= 0) & (i < L), 1)
            holds_2 = index[sample * L + i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below | holds.value):
            for _ in lanes.where(np.invert(mode_term)):
                chosen = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value = index[sample * L + i]
                    lanes.require((index_value >= 0) & (index_value < V), 2)
                    chosen.set(weight[(sample * V + index_value) * D + d])
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_2 = index[sample * L + i]
                    lanes.require((index_value_2 >= 0) & (index_value_2 < V), 2)
                    chosen_2 = (
                        weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i]
                    )
                    chosen.set(chosen_2)
                seen = chosen.value
                holds_3 = lanes.cell(np.asarray(False, lanes.truth))
                is_equal = count.value == 0
                for _ in lanes.where(np.invert(is_equal)):
                    holds_4 = (seen > peak.value) | (seen != seen)
                    holds_3.set(holds_4)
                for _ in lanes.where(is_equal | holds_3.value):
                    best.set(i)
                    peak.set(seen)
            count.combine("add", 1)
    best_now = best.value
    count_now = count.value
    d_total = lanes.cell(np.asarray(0, lanes.real))
    both = mode_term_2 & (count_now > 0)
    for _ in lanes.where(np.invert(both)):
        grad_out_value = grad_out[(sample * B + b) * D + d]
        chosen_3 = np.where(
            mode_term_3,
            grad_out_value / np.asarray(np.maximum(count_now, 1), lanes.real),
            grad_out_value,
        )
        d_total_2 = np.where((grad_out_value == 0) & (chosen_3 != chosen_3), 0, chosen_3)
        d_total.set(d_total_2)
    d_total_3 = d_total.value
    d_d_total = lanes.cell(np.asarray(0, lanes.real))
    for i in lanes.across(edges_value, edges_value_2):
        holds = lanes.cell(np.asarray(False, lanes.truth))
        is_below_2 = skipped < 0
        for _ in lanes.where(np.invert(is_below_2)):
            lanes.require((i >= 0) & (i < L), 1)
            holds_2 = index[sample * L + i] != skipped
            holds.set(holds_2)
        for _ in lanes.where(is_below_2 | holds.value):
            for _ in lanes.where(mode_term):
                for _ in lanes.where(np.invert(has_factors)):
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_3 = index[sample * L + i]
                    lanes.require((index_value_3 >= 0) & (index_value_3 < V), 2)
                    d_d_total.combine("add", grad_weight_grad[(sample * V + index_value_3) * D + d])
                for _ in lanes.otherwise():
                    lanes.require((i >= 0) & (i < L), 1)
                    index_value_4 = index[sample * L + i]
                    lanes.require((index_value_4 >= 0) & (index_value_4 < V), 2)
                    grad_weight_grad_value = grad_weight_grad[(sample * V + index_value_4) * D + d]
                    grad_factors_grad_value = grad_factors_grad[sample * L + i]
                    d_weight_value = grad_factors_grad_value * d_total_3
                    d_d_total.combine(
                        "add",
                        grad_factors_grad_value * weight[(sample * V + index_value_4) * D + d],
                    )
                    d_factors_value = grad_weight_grad_value * d_total_3
                    d_d_total.combine("add", grad_weight_grad_value * factors[sample * L + i])
                    d_factors.combine("add", sample * L + i, d_factors_value)
                    d_weight.combine("add", (sample * V + index_value_4) * D + d, d_weight_value)
    d_d_total_2 = d_d_total.value
    for _ in lanes.where(both):
        grad_out_value_2 = grad_out[(sample * B + b) * D + d]
        d_grad_out_value = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(np.invert(has_factors)):
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_5 = index[sample * L + best_now]
            lanes.require((index_value_5 >= 0) & (index_value_5 < V), 2)
            d_grad_out_value.set(grad_weight_grad[(sample * V + index_value_5) * D + d])
        for _ in lanes.otherwise():
            lanes.require((best_now >= 0) & (best_now < L), 1)
            index_value_6 = index[sample * L + best_now]
            lanes.require((index_value_6 >= 0) & (index_value_6 < V), 2)
            grad_weight_grad_value_2 = grad_weight_grad[(sample * V + index_value_6) * D + d]
            grad_factors_grad_value_2 = grad_factors_grad[sample * L + best_now]
            d_weight_value_2 = grad_factors_grad_value_2 * grad_out_value_2
            d_grad_out_value_2 = (
                grad_factors_grad_value_2 * weight[(sample * V + index_value_6) * D + d]
            )
            d_factors_value_2 = grad_weight_grad_value_2 * grad_out_value_2
            d_grad_out_value_3 = (
                d_grad_out_value_2 + grad_weight_grad_value_2 * factors[sample * L + best_now]
            )
            d_grad_out_value.set(d_grad_out_value_3)
            d_factors.combine("add", sample * L + best_now, d_factors_value_2)
            d_weight.combine("add", (sample * V + index_value_6) * D + d, d_weight_value_2)
        d_grad_out.combine("add", (sample * B + b) * D + d, d_grad_out_value.value)
    for _ in lanes.otherwise():
        grad_out_value = grad_out[(sample * B + b) * D + d]
        value_as_float = np.asarray(np.maximum(count_now, 1), lanes.real)
        chosen_4 = np.where(mode_term_3, grad_out_value / value_as_float, grad_out_value)
        chosen_5 = np.where(
            (grad_out_value == 0) & (chosen_4 != chosen_4),
            0,
            np.where(mode_term_3, d_d_total_2 / value_as_float, d_d_total_2),
        )
        d_grad_out_value_4 = np.where((d_d_total_2 == 0) & (chosen_5 != chosen_5), 0, chosen_5)
        d_grad_out.combine("add", (sample * B + b) * D + d, d_grad_out_value_4)


class IndexingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _gather(self, x: Array, dim: int, index: Array) -> Array:
        return x[_places(index, dim, x.shape[dim])]

    def _reduce_bags(
        self,
        index: Array,
        weight: Array,
        edges: Array,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: Array | None,
    ) -> Array:
        work = Loops("reduce_bags", [index, weight, edges, factors], skipped=skipped)
        vmap_shape = index.shape[:-1]
        samples = math.prod(vmap_shape)
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "max"
        mode_term_3 = mode == "mean"
        edges_size1 = B + 1
        index = work.read(index, int, samples, L)
        weight = work.read(weight, float, samples, V, D)
        edges = work.read(edges, int, samples, B + 1)
        factors = work.read(factors, float, samples, L)
        out = work.zeros(float, samples, B, D)
        _reduce_bags__loop.run(
            work,
            (samples, B, D),
            skipped,
            L,
            V,
            D,
            B,
            has_factors,
            mode_term,
            mode_term_2,
            mode_term_3,
            edges_size1,
            index,
            weight,
            edges,
            factors,
            out,
        )
        return work.result(out, *vmap_shape, B, D)

    def _reduce_bags__backward(
        self,
        wanted: Wanted,
        grad_out: Array,
        index: Array,
        weight: Array,
        edges: Array,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: Array | None,
    ) -> Gradients[Array]:
        work = Loops("reduce_bags", [grad_out, index, weight, edges, factors], skipped=skipped)
        vmap_shape = index.shape[:-1]
        samples = math.prod(vmap_shape)
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "max"
        mode_term_3 = mode == "mean"
        edges_size1 = B + 1
        grad_out = work.read(grad_out, float, samples, B, D)
        index = work.read(index, int, samples, L)
        weight = work.read(weight, float, samples, V, D)
        edges = work.read(edges, int, samples, B + 1)
        factors = work.read(factors, float, samples, L)
        weight_grad = work.gradient(wanted[0])
        factors_grad = work.gradient(wanted[1])
        _reduce_bags__loop_backward.run(
            work,
            (samples, B, D),
            skipped,
            L,
            V,
            D,
            B,
            has_factors,
            mode_term,
            mode_term_2,
            mode_term_3,
            edges_size1,
            grad_out,
            index,
            weight,
            edges,
            factors,
            weight_grad,
            factors_grad,
        )
        return work.gradients(weight_grad, factors_grad)

    def _reduce_bags__second(
        self,
        wanted: Wanted,
        grad_weight_grad: Array | None,
        grad_factors_grad: Array | None,
        grad_out: Array,
        index: Array,
        weight: Array,
        edges: Array,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: Array | None,
    ) -> Gradients[Array]:
        work = Loops(
            "reduce_bags",
            [grad_weight_grad, grad_factors_grad, grad_out, index, weight, edges, factors],
            skipped=skipped,
        )
        vmap_shape = index.shape[:-1]
        samples = math.prod(vmap_shape)
        L = index.shape[-1]
        V = weight.shape[-2]
        D = weight.shape[-1]
        B = edges.shape[-1] - 1
        has_factors = factors is not None
        mode_term = mode != "max"
        mode_term_2 = mode == "max"
        mode_term_3 = mode == "mean"
        edges_size1 = B + 1
        grad_weight_grad = work.read(grad_weight_grad, float, samples, V, D)
        grad_factors_grad = work.read(grad_factors_grad, float, samples, L)
        grad_out = work.read(grad_out, float, samples, B, D)
        index = work.read(index, int, samples, L)
        weight = work.read(weight, float, samples, V, D)
        edges = work.read(edges, int, samples, B + 1)
        factors = work.read(factors, float, samples, L)
        d_grad_out = work.gradient(wanted[0])
        d_weight = work.gradient(wanted[1])
        d_factors = work.gradient(wanted[2])
        _reduce_bags__loop_second.run(
            work,
            (samples, B, D),
            skipped,
            L,
            V,
            D,
            B,
            has_factors,
            mode_term,
            mode_term_2,
            mode_term_3,
            edges_size1,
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
        )
        return work.gradients(d_grad_out, d_weight, d_factors)

    @kernel
    def _scatter_reduce(
        self,
        x: Array,
        dim: int,
        index: Array,
        src: Array,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> Array:
        out = x.copy()
        _FOLDS[reduce].at(out, _places(index, dim, x.shape[dim]), src)
        return out

    def _set_rows(self, x: Array, index: Array, src: Array) -> Array | None:
        out = x if claim(x) else x.copy()
        rows = out.reshape(-1, src.shape[1])
        # NumPy goes through a lone vector of positions in order, so the last wins.
        rows[_places(index, 0, len(rows))] = src
        return out

    def _set_slices(
        self, x: Array, src: Array, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> Array | None:
        if x.shape == src.shape:
            return src
        out = x if claim(x) else x.copy()
        places = zip(starts, steps, src.shape, strict=True)
        out[tuple([slice(start, start + step * count, step) for start, step, count in places])] = (
            src
        )
        return out

    @elementwise
    def masked_fill(self, x: Array, mask: Array, value: Array) -> Values:
        return np.where(mask, value, x)
