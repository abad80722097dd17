"""The cuda kernels for the indexing ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.cuda.kernels import indexing
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import convert, copy, copy_into
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES
from framework.trait.ownership import claim


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ]
)
def _reduce_bags__loop(
    sample: Place,
    d: Place,
    b: Place,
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
) -> str:
    return """
    Real total = Real(0.0);
    Integer best = Integer(0);
    Real peak = Real(0.0);
    Integer count = Integer(0);
    Integer edges_value = edges[sample * edges_size1 + b];
    Integer edges_value_2 = edges[sample * edges_size1 + (b + Integer(1))];
    for (Integer i = edges_value; i < edges_value_2; ++i) {
        bool holds = false;
        bool is_below = skipped < Integer(0);
        if (op::bit_not(is_below)) {
            if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
            bool holds_2 = index[sample * L + i] != skipped;
            holds = holds_2;
        }
        if (op::bit_or(is_below, holds)) {
            if (mode_term) {
                Real chosen = Real(0.0);
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value = index[sample * L + i];
                    if (!(op::bit_and(index_value >= Integer(0), index_value < V))) return team.fail(2);
                    chosen = weight[(sample * V + index_value) * D + d];
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_2 = index[sample * L + i];
                    if (!(op::bit_and(index_value_2 >= Integer(0), index_value_2 < V))) return team.fail(2);
                    Real chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i];
                    chosen = chosen_2;
                }
                total += chosen;
            } else {
                Real chosen_3 = Real(0.0);
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_3 = index[sample * L + i];
                    if (!(op::bit_and(index_value_3 >= Integer(0), index_value_3 < V))) return team.fail(2);
                    chosen_3 = weight[(sample * V + index_value_3) * D + d];
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_4 = index[sample * L + i];
                    if (!(op::bit_and(index_value_4 >= Integer(0), index_value_4 < V))) return team.fail(2);
                    Real chosen_4 = weight[(sample * V + index_value_4) * D + d] * factors[sample * L + i];
                    chosen_3 = chosen_4;
                }
                Real seen = chosen_3;
                bool holds_3 = false;
                bool is_equal = count == Integer(0);
                if (op::bit_not(is_equal)) {
                    bool holds_4 = op::bit_or(seen > peak, seen != seen);
                    holds_3 = holds_4;
                }
                if (op::bit_or(is_equal, holds_3)) {
                    best = i;
                    peak = seen;
                }
            }
            count += Integer(1);
        }
    }
    Real total_now = total;
    Integer best_now = best;
    Integer count_now = count;
    if (op::bit_and(mode_term_2, count_now > Integer(0))) {
        Real chosen_5 = Real(0.0);
        if (op::bit_not(has_factors)) {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_5 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_5 >= Integer(0), index_value_5 < V))) return team.fail(2);
            chosen_5 = weight[(sample * V + index_value_5) * D + d];
        } else {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_6 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_6 >= Integer(0), index_value_6 < V))) return team.fail(2);
            Real chosen_6 = weight[(sample * V + index_value_6) * D + d] * factors[sample * L + best_now];
            chosen_5 = chosen_6;
        }
        out.set((sample * B + b) * D + d, chosen_5);
    } else {
        out.set((sample * B + b) * D + d, op::where(mode_term_3, total_now / Real(op::maximum(count_now, Integer(1))), total_now));
    }
    """


@loop_kernel(
    sums={"weight_grad": (2, 3), "factors_grad": (1, 2)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
    repeats_checks=True,
)
def _reduce_bags__loop_backward(
    sample: Place,
    d: Place,
    b: Place,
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
) -> str:
    return """
    Integer best = Integer(0);
    Real peak = Real(0.0);
    Integer count = Integer(0);
    Integer edges_value = edges[sample * edges_size1 + b];
    Integer edges_value_2 = edges[sample * edges_size1 + (b + Integer(1))];
    for (Integer i = edges_value; i < edges_value_2; ++i) {
        bool holds = false;
        bool is_below = skipped < Integer(0);
        if (op::bit_not(is_below)) {
            if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
            bool holds_2 = index[sample * L + i] != skipped;
            holds = holds_2;
        }
        if (op::bit_or(is_below, holds)) {
            if (op::bit_not(mode_term)) {
                Real chosen = Real(0.0);
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value = index[sample * L + i];
                    if (!(op::bit_and(index_value >= Integer(0), index_value < V))) return team.fail(2);
                    chosen = weight[(sample * V + index_value) * D + d];
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_2 = index[sample * L + i];
                    if (!(op::bit_and(index_value_2 >= Integer(0), index_value_2 < V))) return team.fail(2);
                    Real chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i];
                    chosen = chosen_2;
                }
                Real seen = chosen;
                bool holds_3 = false;
                bool is_equal = count == Integer(0);
                if (op::bit_not(is_equal)) {
                    bool holds_4 = op::bit_or(seen > peak, seen != seen);
                    holds_3 = holds_4;
                }
                if (op::bit_or(is_equal, holds_3)) {
                    best = i;
                    peak = seen;
                }
            }
            count += Integer(1);
        }
    }
    Integer best_now = best;
    Integer count_now = count;
    Real d_total = Real(0.0);
    if (op::bit_and(mode_term_2, count_now > Integer(0))) {
        Real grad_out_value = grad_out[(sample * B + b) * D + d];
        if (op::bit_not(has_factors)) {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_3 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_3 >= Integer(0), index_value_3 < V))) return team.fail(2);
            team.alone([&] { weight_grad.add((sample * V + index_value_3) * D + d, grad_out_value); });
        } else {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_4 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_4 >= Integer(0), index_value_4 < V))) return team.fail(2);
            Real d_weight_value = grad_out_value * factors[sample * L + best_now];
            Real d_factors_value = grad_out_value * weight[(sample * V + index_value_4) * D + d];
            team.alone([&] { factors_grad.add(sample * L + best_now, d_factors_value); });
            team.alone([&] { weight_grad.add((sample * V + index_value_4) * D + d, d_weight_value); });
        }
    } else {
        Real grad_out_value_2 = grad_out[(sample * B + b) * D + d];
        Real chosen_3 = op::where(mode_term_3, grad_out_value_2 / Real(op::maximum(count_now, Integer(1))), grad_out_value_2);
        Real d_total_2 = op::where(op::bit_and(grad_out_value_2 == Real(0.0), chosen_3 != chosen_3), Real(0.0), chosen_3);
        d_total = d_total_2;
    }
    Real d_total_3 = d_total;
    if (!team.share(edges_value, edges_value_2, [&](Integer i) {
        bool holds = false;
        bool is_below_2 = skipped < Integer(0);
        if (op::bit_not(is_below_2)) {
            if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
            bool holds_2 = index[sample * L + i] != skipped;
            holds = holds_2;
        }
        if (op::bit_or(is_below_2, holds)) {
            if (mode_term) {
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_5 = index[sample * L + i];
                    if (!(op::bit_and(index_value_5 >= Integer(0), index_value_5 < V))) return team.fail(2);
                    weight_grad.add((sample * V + index_value_5) * D + d, d_total_3);
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_6 = index[sample * L + i];
                    if (!(op::bit_and(index_value_6 >= Integer(0), index_value_6 < V))) return team.fail(2);
                    Real d_weight_value_2 = d_total_3 * factors[sample * L + i];
                    Real d_factors_value_2 = d_total_3 * weight[(sample * V + index_value_6) * D + d];
                    factors_grad.add(sample * L + i, d_factors_value_2);
                    weight_grad.add((sample * V + index_value_6) * D + d, d_weight_value_2);
                }
            }
        }
        return true;
    })) return false;
    """


@loop_kernel(
    sums={"d_factors": (1, 2), "d_weight": (2, 3)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
    repeats_checks=True,
)
def _reduce_bags__loop_second(
    sample: Place,
    d: Place,
    b: Place,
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
) -> str:
    return """
    Integer best = Integer(0);
    Real peak = Real(0.0);
    Integer count = Integer(0);
    Integer edges_value = edges[sample * edges_size1 + b];
    Integer edges_value_2 = edges[sample * edges_size1 + (b + Integer(1))];
    for (Integer i = edges_value; i < edges_value_2; ++i) {
        bool holds = false;
        bool is_below = skipped < Integer(0);
        if (op::bit_not(is_below)) {
            if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
            bool holds_2 = index[sample * L + i] != skipped;
            holds = holds_2;
        }
        if (op::bit_or(is_below, holds)) {
            if (op::bit_not(mode_term)) {
                Real chosen = Real(0.0);
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value = index[sample * L + i];
                    if (!(op::bit_and(index_value >= Integer(0), index_value < V))) return team.fail(2);
                    chosen = weight[(sample * V + index_value) * D + d];
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_2 = index[sample * L + i];
                    if (!(op::bit_and(index_value_2 >= Integer(0), index_value_2 < V))) return team.fail(2);
                    Real chosen_2 = weight[(sample * V + index_value_2) * D + d] * factors[sample * L + i];
                    chosen = chosen_2;
                }
                Real seen = chosen;
                bool holds_3 = false;
                bool is_equal = count == Integer(0);
                if (op::bit_not(is_equal)) {
                    bool holds_4 = op::bit_or(seen > peak, seen != seen);
                    holds_3 = holds_4;
                }
                if (op::bit_or(is_equal, holds_3)) {
                    best = i;
                    peak = seen;
                }
            }
            count += Integer(1);
        }
    }
    Integer best_now = best;
    Integer count_now = count;
    Real d_total = Real(0.0);
    bool both = op::bit_and(mode_term_2, count_now > Integer(0));
    if (op::bit_not(both)) {
        Real grad_out_value = grad_out[(sample * B + b) * D + d];
        Real chosen_3 = op::where(mode_term_3, grad_out_value / Real(op::maximum(count_now, Integer(1))), grad_out_value);
        Real d_total_2 = op::where(op::bit_and(grad_out_value == Real(0.0), chosen_3 != chosen_3), Real(0.0), chosen_3);
        d_total = d_total_2;
    }
    Real d_total_3 = d_total;
    Real d_d_total = Real(0.0);
    d_d_total = team.split(d_d_total);
    if (!team.share(edges_value, edges_value_2, [&](Integer i) {
        bool holds = false;
        bool is_below_2 = skipped < Integer(0);
        if (op::bit_not(is_below_2)) {
            if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
            bool holds_2 = index[sample * L + i] != skipped;
            holds = holds_2;
        }
        if (op::bit_or(is_below_2, holds)) {
            if (mode_term) {
                if (op::bit_not(has_factors)) {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_3 = index[sample * L + i];
                    if (!(op::bit_and(index_value_3 >= Integer(0), index_value_3 < V))) return team.fail(2);
                    d_d_total += grad_weight_grad[(sample * V + index_value_3) * D + d];
                } else {
                    if (!(op::bit_and(i >= Integer(0), i < L))) return team.fail(1);
                    Integer index_value_4 = index[sample * L + i];
                    if (!(op::bit_and(index_value_4 >= Integer(0), index_value_4 < V))) return team.fail(2);
                    Real grad_weight_grad_value = grad_weight_grad[(sample * V + index_value_4) * D + d];
                    Real grad_factors_grad_value = grad_factors_grad[sample * L + i];
                    Real d_weight_value = grad_factors_grad_value * d_total_3;
                    d_d_total += grad_factors_grad_value * weight[(sample * V + index_value_4) * D + d];
                    Real d_factors_value = grad_weight_grad_value * d_total_3;
                    d_d_total += grad_weight_grad_value * factors[sample * L + i];
                    d_factors.add(sample * L + i, d_factors_value);
                    d_weight.add((sample * V + index_value_4) * D + d, d_weight_value);
                }
            }
        }
        return true;
    })) return false;
    d_d_total = team.add(d_d_total);
    Real d_d_total_2 = d_d_total;
    if (both) {
        Real grad_out_value_2 = grad_out[(sample * B + b) * D + d];
        Real d_grad_out_value = Real(0.0);
        if (op::bit_not(has_factors)) {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_5 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_5 >= Integer(0), index_value_5 < V))) return team.fail(2);
            d_grad_out_value = grad_weight_grad[(sample * V + index_value_5) * D + d];
        } else {
            if (!(op::bit_and(best_now >= Integer(0), best_now < L))) return team.fail(1);
            Integer index_value_6 = index[sample * L + best_now];
            if (!(op::bit_and(index_value_6 >= Integer(0), index_value_6 < V))) return team.fail(2);
            Real grad_weight_grad_value_2 = grad_weight_grad[(sample * V + index_value_6) * D + d];
            Real grad_factors_grad_value_2 = grad_factors_grad[sample * L + best_now];
            Real d_weight_value_2 = grad_factors_grad_value_2 * grad_out_value_2;
            Real d_grad_out_value_2 = grad_factors_grad_value_2 * weight[(sample * V + index_value_6) * D + d];
            Real d_factors_value_2 = grad_weight_grad_value_2 * grad_out_value_2;
            Real d_grad_out_value_3 = d_grad_out_value_2 + grad_weight_grad_value_2 * factors[sample * L + best_now];
            d_grad_out_value = d_grad_out_value_3;
            team.alone([&] { d_factors.add(sample * L + best_now, d_factors_value_2); });
            team.alone([&] { d_weight.add((sample * V + index_value_6) * D + d, d_weight_value_2); });
        }
        team.alone([&] { d_grad_out.add((sample * B + b) * D + d, d_grad_out_value); });
    } else {
        Real grad_out_value = grad_out[(sample * B + b) * D + d];
        Real value_as_float = Real(op::maximum(count_now, Integer(1)));
        Real chosen_4 = op::where(mode_term_3, grad_out_value / value_as_float, grad_out_value);
        Real chosen_5 = op::where(op::bit_and(grad_out_value == Real(0.0), chosen_4 != chosen_4), Real(0.0), op::where(mode_term_3, d_d_total_2 / value_as_float, d_d_total_2));
        Real d_grad_out_value_4 = op::where(op::bit_and(d_d_total_2 == Real(0.0), chosen_5 != chosen_5), Real(0.0), chosen_5);
        team.alone([&] { d_grad_out.add((sample * B + b) * D + d, d_grad_out_value_4); });
    }
    """


@elementwise("Number", x="Number", mask="bool", value="Number")
def masked_fill_scalar() -> str:
    return """
    return op::where(mask, value, x);"""


class IndexingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _gather(self, x: DeviceArray, dim: int, index: DeviceArray) -> DeviceArray:
        return indexing.gather(x, dim, index)

    def _reduce_bags(
        self,
        index: DeviceArray,
        weight: DeviceArray,
        edges: DeviceArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: DeviceArray | None,
    ) -> DeviceArray:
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
            (samples, D, B),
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
        grad_out: DeviceArray,
        index: DeviceArray,
        weight: DeviceArray,
        edges: DeviceArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: DeviceArray | None,
    ) -> Gradients[DeviceArray]:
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
        most_edges = work.magnitude(edges)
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
            (samples, D, B),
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
            width=most_edges + most_edges,
        )
        return work.gradients(weight_grad, factors_grad)

    def _reduce_bags__second(
        self,
        wanted: Wanted,
        grad_weight_grad: DeviceArray | None,
        grad_factors_grad: DeviceArray | None,
        grad_out: DeviceArray,
        index: DeviceArray,
        weight: DeviceArray,
        edges: DeviceArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: DeviceArray | None,
    ) -> Gradients[DeviceArray]:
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
        most_edges = work.magnitude(edges)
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
            (samples, D, B),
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
            width=most_edges + most_edges,
        )
        return work.gradients(d_grad_out, d_weight, d_factors)

    def _scatter_reduce(
        self,
        x: DeviceArray,
        dim: int,
        index: DeviceArray,
        src: DeviceArray,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> DeviceArray:
        return indexing.scatter_reduce(x, dim, index, src, reduce)

    def _set_rows(self, x: DeviceArray, index: DeviceArray, src: DeviceArray) -> DeviceArray | None:
        out = x if claim(x) else copy(x)
        indexing.set_rows(views.reshape(out, (x.size // src.shape[1], src.shape[1])), index, src)
        return out

    def _set_slices(
        self, x: DeviceArray, src: DeviceArray, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> DeviceArray | None:
        out = target = x if claim(x) else copy(x)
        for dim, count in enumerate(src.shape):
            target = views.take(target, dim, starts[dim], count, steps[dim])
        copy_into(target, src)
        return out

    def _true_positions(self, mask: DeviceArray) -> DeviceArray | None:
        counts = self.cumsum(convert(views.reshape(mask, (mask.size,)), DTYPES["int64"]), 0)
        total = self.to_host(views.take(counts, 0, mask.size - 1, 1)).item() if mask.size else 0
        return indexing.true_positions(counts, total)

    def masked_fill(self, x: DeviceArray, mask: DeviceArray, value: DeviceArray) -> DeviceArray:
        return masked_fill_scalar(x, mask, value)
