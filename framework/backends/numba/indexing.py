"""The numba kernels for the indexing ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.loops import Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.loops import copying, gathering, scattering
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.ownership import claim
from framework.trait.registry import get_backend


@loop_kernel(
    lanes=2,
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop(
    real: Real,
    sample: Place,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    total = lane_row(real)
    best = lane_row(np.int64)
    peak = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        total[lane] = real(0.0)
        best[lane] = 0
        peak[lane] = real(0.0)
    count = 0
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[sample * L + i] != skipped
            holds = holds_2
        if is_below | holds:
            if mode_term:
                chosen = lane_row(real)
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value = index[sample * L + i]
                    if not ((index_value >= 0) & (index_value < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen[lane] = weight[(sample * V + index_value) * D + d]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_2 = index[sample * L + i]
                    if not ((index_value_2 >= 0) & (index_value_2 < V)):
                        return 2
                    factors_value = factors[sample * L + i]
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors_value
                        chosen[lane] = chosen_2
                for lane in range(lanes):
                    lanes_are_apart()
                    total[lane] += chosen[lane]
            else:
                chosen_3 = lane_row(real)
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_3 = index[sample * L + i]
                    if not ((index_value_3 >= 0) & (index_value_3 < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen_3[lane] = weight[(sample * V + index_value_3) * D + d]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_4 = index[sample * L + i]
                    if not ((index_value_4 >= 0) & (index_value_4 < V)):
                        return 2
                    factors_value_2 = factors[sample * L + i]
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen_4 = weight[(sample * V + index_value_4) * D + d] * factors_value_2
                        chosen_3[lane] = chosen_4
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    seen = chosen_3[lane]
                    holds_3 = False
                    if vmath.invert(is_equal):
                        holds_4 = (seen > peak[lane]) | (seen != seen)
                        holds_3 = holds_4
                    if is_equal | holds_3:
                        best[lane] = i
                        peak[lane] = seen
            count += 1
    count_now = count
    if mode_term_2 & (count_now > 0):
        chosen_5 = lane_row(real)
        if vmath.invert(has_factors):
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_5 = index[sample * L + best_now]
                if not ((index_value_5 >= 0) & (index_value_5 < V)):
                    return 2
                chosen_5[lane] = weight[(sample * V + index_value_5) * D + d]
        else:
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_6 = index[sample * L + best_now]
                if not ((index_value_6 >= 0) & (index_value_6 < V)):
                    return 2
                chosen_6 = (
                    weight[(sample * V + index_value_6) * D + d] * factors[sample * L + best_now]
                )
                chosen_5[lane] = chosen_6
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            out[(sample * B + b) * D + d] = chosen_5[lane]
    else:
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            total_now = total[lane]
            out[(sample * B + b) * D + d] = vmath.where(
                mode_term_3, total_now / real(vmath.maximum(count_now, 1)), total_now
            )
    return 0


@loop_kernel(
    lanes=2,
    sums={"weight_grad": (1,), "factors_grad": (1, 2)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_backward(
    real: Real,
    sample: Place,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    best = lane_row(np.int64)
    peak = lane_row(real)
    d_total = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        best[lane] = 0
        peak[lane] = real(0.0)
    count = 0
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[sample * L + i] != skipped
            holds = holds_2
        if is_below | holds:
            if vmath.invert(mode_term):
                chosen = lane_row(real)
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value = index[sample * L + i]
                    if not ((index_value >= 0) & (index_value < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen[lane] = weight[(sample * V + index_value) * D + d]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_2 = index[sample * L + i]
                    if not ((index_value_2 >= 0) & (index_value_2 < V)):
                        return 2
                    factors_value = factors[sample * L + i]
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors_value
                        chosen[lane] = chosen_2
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    seen = chosen[lane]
                    holds_3 = False
                    if vmath.invert(is_equal):
                        holds_4 = (seen > peak[lane]) | (seen != seen)
                        holds_3 = holds_4
                    if is_equal | holds_3:
                        best[lane] = i
                        peak[lane] = seen
            count += 1
    count_now = count
    for lane in range(lanes):
        lanes_are_apart()
        d_total[lane] = real(0)
    if mode_term_2 & (count_now > 0):
        if vmath.invert(has_factors):
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_3 = index[sample * L + best_now]
                if not ((index_value_3 >= 0) & (index_value_3 < V)):
                    return 2
                weight_grad[(sample * V + index_value_3) * D + d] += grad_out[
                    (sample * B + b) * D + d
                ]
        else:
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                grad_out_value = grad_out[(sample * B + b) * D + d]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_4 = index[sample * L + best_now]
                if not ((index_value_4 >= 0) & (index_value_4 < V)):
                    return 2
                d_weight_value = grad_out_value * factors[sample * L + best_now]
                d_factors_value = grad_out_value * weight[(sample * V + index_value_4) * D + d]
                factors_grad[sample * L + best_now] += d_factors_value
                weight_grad[(sample * V + index_value_4) * D + d] += d_weight_value
    else:
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            grad_out_value_2 = grad_out[(sample * B + b) * D + d]
            chosen_3 = vmath.where(
                mode_term_3, grad_out_value_2 / real(vmath.maximum(count_now, 1)), grad_out_value_2
            )
            d_total_2 = vmath.where(
                (grad_out_value_2 == real(0)) & (chosen_3 != chosen_3), real(0), chosen_3
            )
            d_total[lane] = d_total_2
    for i in range(edges_value_2 - 1, edges_value - 1, -1):
        holds = False
        is_below_2 = skipped < 0
        if vmath.invert(is_below_2):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[sample * L + i] != skipped
            holds = holds_2
        if is_below_2 | holds:
            if mode_term:
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_5 = index[sample * L + i]
                    if not ((index_value_5 >= 0) & (index_value_5 < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        weight_grad[(sample * V + index_value_5) * D + d] += d_total[lane]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_6 = index[sample * L + i]
                    if not ((index_value_6 >= 0) & (index_value_6 < V)):
                        return 2
                    factors_value_2 = factors[sample * L + i]
                    factors_grad_total = real(0)
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        d_total_3 = d_total[lane]
                        d_weight_value_2 = d_total_3 * factors_value_2
                        d_factors_value_2 = d_total_3 * weight[(sample * V + index_value_6) * D + d]
                        factors_grad_total = vmath.running_sum(
                            factors_grad_total, d_factors_value_2
                        )
                        weight_grad[(sample * V + index_value_6) * D + d] += d_weight_value_2
                    factors_grad[sample * L + i] += factors_grad_total
    return 0


@loop_kernel(
    lanes=2,
    sums={"d_factors": (1, 2), "d_weight": (1,)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_second(
    real: Real,
    sample: Place,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    best = lane_row(np.int64)
    peak = lane_row(real)
    d_total = lane_row(real)
    d_d_total = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        best[lane] = 0
        peak[lane] = real(0.0)
    count = 0
    edges_value = edges[sample * edges_size1 + b]
    edges_value_2 = edges[sample * edges_size1 + (b + 1)]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[sample * L + i] != skipped
            holds = holds_2
        if is_below | holds:
            if vmath.invert(mode_term):
                chosen = lane_row(real)
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value = index[sample * L + i]
                    if not ((index_value >= 0) & (index_value < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen[lane] = weight[(sample * V + index_value) * D + d]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_2 = index[sample * L + i]
                    if not ((index_value_2 >= 0) & (index_value_2 < V)):
                        return 2
                    factors_value = factors[sample * L + i]
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors_value
                        chosen[lane] = chosen_2
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    seen = chosen[lane]
                    holds_3 = False
                    if vmath.invert(is_equal):
                        holds_4 = (seen > peak[lane]) | (seen != seen)
                        holds_3 = holds_4
                    if is_equal | holds_3:
                        best[lane] = i
                        peak[lane] = seen
            count += 1
    count_now = count
    both = mode_term_2 & (count_now > 0)
    for lane in range(lanes):
        lanes_are_apart()
        d_total[lane] = real(0)
    if vmath.invert(both):
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            grad_out_value = grad_out[(sample * B + b) * D + d]
            chosen_3 = vmath.where(
                mode_term_3, grad_out_value / real(vmath.maximum(count_now, 1)), grad_out_value
            )
            d_total_2 = vmath.where(
                (grad_out_value == real(0)) & (chosen_3 != chosen_3), real(0), chosen_3
            )
            d_total[lane] = d_total_2
    for lane in range(lanes):
        lanes_are_apart()
        d_d_total[lane] = real(0)
    for i in range(edges_value_2 - 1, edges_value - 1, -1):
        holds = False
        is_below_2 = skipped < 0
        if vmath.invert(is_below_2):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[sample * L + i] != skipped
            holds = holds_2
        if is_below_2 | holds:
            if mode_term:
                if vmath.invert(has_factors):
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_3 = index[sample * L + i]
                    if not ((index_value_3 >= 0) & (index_value_3 < V)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        d_d_total[lane] += grad_weight_grad[(sample * V + index_value_3) * D + d]
                else:
                    if not ((i >= 0) & (i < L)):
                        return 1
                    index_value_4 = index[sample * L + i]
                    if not ((index_value_4 >= 0) & (index_value_4 < V)):
                        return 2
                    factors_value_2 = factors[sample * L + i]
                    grad_factors_grad_value = grad_factors_grad[sample * L + i]
                    d_factors_total = real(0)
                    for lane in range(lanes):
                        lanes_are_apart()
                        d = first_d + lane
                        d_total_3 = d_total[lane]
                        grad_weight_grad_value = grad_weight_grad[
                            (sample * V + index_value_4) * D + d
                        ]
                        d_weight_value = grad_factors_grad_value * d_total_3
                        d_d_total[lane] += (
                            grad_factors_grad_value * weight[(sample * V + index_value_4) * D + d]
                        )
                        d_factors_value = grad_weight_grad_value * d_total_3
                        d_d_total[lane] += grad_weight_grad_value * factors_value_2
                        d_factors_total = vmath.running_sum(d_factors_total, d_factors_value)
                        d_weight[(sample * V + index_value_4) * D + d] += d_weight_value
                    d_factors[sample * L + i] += d_factors_total
    if both:
        d_grad_out_value = lane_row(real)
        if vmath.invert(has_factors):
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_5 = index[sample * L + best_now]
                if not ((index_value_5 >= 0) & (index_value_5 < V)):
                    return 2
                d_grad_out_value[lane] = grad_weight_grad[(sample * V + index_value_5) * D + d]
        else:
            for lane in range(lanes):
                d = first_d + lane
                best_now = best[lane]
                grad_out_value_2 = grad_out[(sample * B + b) * D + d]
                if not ((best_now >= 0) & (best_now < L)):
                    return 1
                index_value_6 = index[sample * L + best_now]
                if not ((index_value_6 >= 0) & (index_value_6 < V)):
                    return 2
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
                d_grad_out_value[lane] = d_grad_out_value_3
                d_factors[sample * L + best_now] += d_factors_value_2
                d_weight[(sample * V + index_value_6) * D + d] += d_weight_value_2
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            d_grad_out[(sample * B + b) * D + d] += d_grad_out_value[lane]
    else:
        value_as_float = real(vmath.maximum(count_now, 1))
        for lane in range(lanes):
            lanes_are_apart()
            d = first_d + lane
            d_d_total_2 = d_d_total[lane]
            grad_out_value = grad_out[(sample * B + b) * D + d]
            chosen_4 = vmath.where(mode_term_3, grad_out_value / value_as_float, grad_out_value)
            chosen_5 = vmath.where(
                (grad_out_value == real(0)) & (chosen_4 != chosen_4),
                real(0),
                vmath.where(mode_term_3, d_d_total_2 / value_as_float, d_d_total_2),
            )
            d_grad_out_value_4 = vmath.where(
                (d_d_total_2 == real(0)) & (chosen_5 != chosen_5), real(0), chosen_5
            )
            d_grad_out[(sample * B + b) * D + d] += d_grad_out_value_4
    return 0


@elementwise
def masked_fill_scalar(x: Number, mask: bool, value: Number) -> Number:
    return vmath.where(mask, value, x)


class IndexingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _gather(self, x: Array, dim: int, index: Array) -> Array:
        return gathering.gather(x, dim, index)

    def _index_add(self, x: Array, dim: int, index: Array, source: Array) -> Array | None:
        return scattering.scatter(x, dim, index, source, "sum")

    def _index_select(self, x: Array, dim: int, index: Array) -> Array | None:
        return gathering.select(x, dim, index)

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

    def _scatter(self, x: Array, dim: int, index: Array, src: Array) -> Array | None:
        return scattering.scatter(x, dim, index, src, "last")

    def _scatter_add(self, x: Array, dim: int, index: Array, src: Array) -> Array | None:
        return scattering.scatter(x, dim, index, src, "sum")

    def _scatter_reduce(
        self,
        x: Array,
        dim: int,
        index: Array,
        src: Array,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> Array:
        return scattering.scatter(x, dim, index, src, reduce)

    def _set_rows(self, x: Array, index: Array, src: Array) -> Array | None:
        result: Array | None = get_backend("numpy")._set_rows(x, index, src)
        return result

    def _set_slices(
        self, x: Array, src: Array, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> Array | None:
        if x.shape == src.shape:
            return src
        out = x if claim(x) else copying.copied(x, x.dtype)
        places = zip(starts, steps, src.shape, strict=True)
        region = [slice(start, start + step * count, step) for start, step, count in places]
        out[tuple(region)] = src
        return out

    def _true_positions(self, mask: Array) -> Array | None:
        return np.flatnonzero(mask).astype(np.int64, copy=False)

    def masked_fill(self, x: Array, mask: Array, value: Array) -> Array:
        return masked_fill_scalar(x, mask, value)
