"""The wgpu kernels for the indexing ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.wgpu.kernels import indexing
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.copies import convert, copy, copy_into
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend
from framework.trait.kinds import Int
from framework.trait.ownership import claim


@loop_kernel(
    slots=7,
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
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
    var total = keep_float(1, Real(0.0));
    var best = keep_int(2, Integer(0));
    var peak = keep_float(3, Real(0.0));
    var count = keep_int(4, Integer(0));
    let edges_value = keep_int(5, load_edges(sample * edges_size1 + b));
    let edges_value_2 = keep_int(6, load_edges(sample * edges_size1 + (b + Integer(1))));
    for (var i = keep_int(7, edges_value); i < edges_value_2; i = keep_int(7, i + 1)) {
        if pauses(7) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(sample * L + i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            if mode_term {
                var chosen = Real(0.0);
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                    chosen = load_weight((sample * V + index_value) * D + d);
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_2 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                    let chosen_2 = load_weight((sample * V + index_value_2) * D + d) * load_factors(sample * L + i);
                    chosen = chosen_2;
                }
                total = keep_float(1, total + (chosen));
            } else {
                var chosen_3 = Real(0.0);
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_3 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_3, Integer(0)), lt<Integer>(index_value_3, V))) { return 2u; }
                    chosen_3 = load_weight((sample * V + index_value_3) * D + d);
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_4 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_4, Integer(0)), lt<Integer>(index_value_4, V))) { return 2u; }
                    let chosen_4 = load_weight((sample * V + index_value_4) * D + d) * load_factors(sample * L + i);
                    chosen_3 = chosen_4;
                }
                let seen = chosen_3;
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(seen, peak), ne<Real>(seen, seen));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    best = keep_int(2, i);
                    peak = keep_float(3, seen);
                }
            }
            count = keep_int(4, count + (Integer(1)));
        }
    }
    let total_now = total;
    let best_now = best;
    let count_now = count;
    if bitwise_and<bool>(mode_term_2, gt<Integer>(count_now, Integer(0))) {
        var chosen_5 = Real(0.0);
        if bitwise_not<bool>(has_factors) {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_5 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_5, Integer(0)), lt<Integer>(index_value_5, V))) { return 2u; }
            chosen_5 = load_weight((sample * V + index_value_5) * D + d);
        } else {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_6 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_6, Integer(0)), lt<Integer>(index_value_6, V))) { return 2u; }
            let chosen_6 = load_weight((sample * V + index_value_6) * D + d) * load_factors(sample * L + best_now);
            chosen_5 = chosen_6;
        }
        store_out((sample * B + b) * D + d, chosen_5);
    } else {
        store_out((sample * B + b) * D + d, select(total_now, div<Real>(total_now, cast<Integer, Real>(maximum<Integer>(count_now, Integer(1)))), mode_term_3));
    }
    """


@loop_kernel(
    slots=11,
    sums={"weight_grad": (2,), "factors_grad": (1, 2)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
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
    var best = keep_int(1, Integer(0));
    var peak = keep_float(2, Real(0.0));
    var count = keep_int(3, Integer(0));
    let edges_value = keep_int(4, load_edges(sample * edges_size1 + b));
    let edges_value_2 = keep_int(5, load_edges(sample * edges_size1 + (b + Integer(1))));
    for (var i = keep_int(6, edges_value); i < edges_value_2; i = keep_int(6, i + 1)) {
        if pauses(6) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(sample * L + i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            if bitwise_not<bool>(mode_term) {
                var chosen = Real(0.0);
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                    chosen = load_weight((sample * V + index_value) * D + d);
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_2 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                    let chosen_2 = load_weight((sample * V + index_value_2) * D + d) * load_factors(sample * L + i);
                    chosen = chosen_2;
                }
                let seen = chosen;
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(seen, peak), ne<Real>(seen, seen));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    best = keep_int(1, i);
                    peak = keep_float(2, seen);
                }
            }
            count = keep_int(3, count + (Integer(1)));
        }
    }
    let best_now = keep_int(7, best);
    let count_now = keep_int(8, count);
    var d_total = keep_float(9, Real(0.0));
    if bitwise_and<bool>(mode_term_2, gt<Integer>(count_now, Integer(0))) {
        let grad_out_value = load_grad_out((sample * B + b) * D + d);
        if bitwise_not<bool>(has_factors) {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_3 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_3, Integer(0)), lt<Integer>(index_value_3, V))) { return 2u; }
            add_weight_grad((sample * V + index_value_3) * D + d, grad_out_value);
        } else {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_4 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_4, Integer(0)), lt<Integer>(index_value_4, V))) { return 2u; }
            let d_weight_value = grad_out_value * load_factors(sample * L + best_now);
            let d_factors_value = grad_out_value * load_weight((sample * V + index_value_4) * D + d);
            add_factors_grad(sample * L + best_now, d_factors_value);
            add_weight_grad((sample * V + index_value_4) * D + d, d_weight_value);
        }
    } else {
        let grad_out_value_2 = load_grad_out((sample * B + b) * D + d);
        let chosen_3 = select(grad_out_value_2, div<Real>(grad_out_value_2, cast<Integer, Real>(maximum<Integer>(count_now, Integer(1)))), mode_term_3);
        let d_total_2 = select(chosen_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value_2, Real(0.0)), ne<Real>(chosen_3, chosen_3)));
        d_total = keep_float(9, d_total_2);
    }
    let d_total_3 = keep_float(10, d_total);
    for (var i = keep_int(11, edges_value_2 - 1); i >= edges_value; i = keep_int(11, i - 1)) {
        if pauses(11) { return PAUSED; }
        var holds = false;
        let is_below_2 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_2) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(sample * L + i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_2, holds) {
            if mode_term {
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_5 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_5, Integer(0)), lt<Integer>(index_value_5, V))) { return 2u; }
                    add_weight_grad((sample * V + index_value_5) * D + d, d_total_3);
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_6 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_6, Integer(0)), lt<Integer>(index_value_6, V))) { return 2u; }
                    let d_weight_value_2 = d_total_3 * load_factors(sample * L + i);
                    let d_factors_value_2 = d_total_3 * load_weight((sample * V + index_value_6) * D + d);
                    add_factors_grad(sample * L + i, d_factors_value_2);
                    add_weight_grad((sample * V + index_value_6) * D + d, d_weight_value_2);
                }
            }
        }
    }
    """


@loop_kernel(
    slots=13,
    sums={"d_factors": (1, 2), "d_weight": (2,)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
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
    var best = keep_int(1, Integer(0));
    var peak = keep_float(2, Real(0.0));
    var count = keep_int(3, Integer(0));
    let edges_value = keep_int(4, load_edges(sample * edges_size1 + b));
    let edges_value_2 = keep_int(5, load_edges(sample * edges_size1 + (b + Integer(1))));
    for (var i = keep_int(6, edges_value); i < edges_value_2; i = keep_int(6, i + 1)) {
        if pauses(6) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(sample * L + i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            if bitwise_not<bool>(mode_term) {
                var chosen = Real(0.0);
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                    chosen = load_weight((sample * V + index_value) * D + d);
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_2 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                    let chosen_2 = load_weight((sample * V + index_value_2) * D + d) * load_factors(sample * L + i);
                    chosen = chosen_2;
                }
                let seen = chosen;
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(seen, peak), ne<Real>(seen, seen));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    best = keep_int(1, i);
                    peak = keep_float(2, seen);
                }
            }
            count = keep_int(3, count + (Integer(1)));
        }
    }
    let best_now = keep_int(7, best);
    let count_now = keep_int(8, count);
    var d_total = keep_float(9, Real(0.0));
    let both = keep_bool(10, bitwise_and<bool>(mode_term_2, gt<Integer>(count_now, Integer(0))));
    if bitwise_not<bool>(both) {
        let grad_out_value = load_grad_out((sample * B + b) * D + d);
        let chosen_3 = select(grad_out_value, div<Real>(grad_out_value, cast<Integer, Real>(maximum<Integer>(count_now, Integer(1)))), mode_term_3);
        let d_total_2 = select(chosen_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(chosen_3, chosen_3)));
        d_total = keep_float(9, d_total_2);
    }
    let d_total_3 = keep_float(11, d_total);
    var d_d_total = keep_float(12, Real(0.0));
    for (var i = keep_int(13, edges_value_2 - 1); i >= edges_value; i = keep_int(13, i - 1)) {
        if pauses(13) { return PAUSED; }
        var holds = false;
        let is_below_2 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_2) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(sample * L + i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_2, holds) {
            if mode_term {
                if bitwise_not<bool>(has_factors) {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_3 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_3, Integer(0)), lt<Integer>(index_value_3, V))) { return 2u; }
                    d_d_total = keep_float(12, d_d_total + (load_grad_weight_grad((sample * V + index_value_3) * D + d)));
                } else {
                    if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                    let index_value_4 = load_index(sample * L + i);
                    if fails(bitwise_and<bool>(ge<Integer>(index_value_4, Integer(0)), lt<Integer>(index_value_4, V))) { return 2u; }
                    let grad_weight_grad_value = load_grad_weight_grad((sample * V + index_value_4) * D + d);
                    let grad_factors_grad_value = load_grad_factors_grad(sample * L + i);
                    let d_weight_value = grad_factors_grad_value * d_total_3;
                    d_d_total = keep_float(12, d_d_total + (grad_factors_grad_value * load_weight((sample * V + index_value_4) * D + d)));
                    let d_factors_value = grad_weight_grad_value * d_total_3;
                    d_d_total = keep_float(12, d_d_total + (grad_weight_grad_value * load_factors(sample * L + i)));
                    add_d_factors(sample * L + i, d_factors_value);
                    add_d_weight((sample * V + index_value_4) * D + d, d_weight_value);
                }
            }
        }
    }
    let d_d_total_2 = d_d_total;
    if both {
        let grad_out_value_2 = load_grad_out((sample * B + b) * D + d);
        var d_grad_out_value = Real(0.0);
        if bitwise_not<bool>(has_factors) {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_5 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_5, Integer(0)), lt<Integer>(index_value_5, V))) { return 2u; }
            d_grad_out_value = load_grad_weight_grad((sample * V + index_value_5) * D + d);
        } else {
            if fails(bitwise_and<bool>(ge<Integer>(best_now, Integer(0)), lt<Integer>(best_now, L))) { return 1u; }
            let index_value_6 = load_index(sample * L + best_now);
            if fails(bitwise_and<bool>(ge<Integer>(index_value_6, Integer(0)), lt<Integer>(index_value_6, V))) { return 2u; }
            let grad_weight_grad_value_2 = load_grad_weight_grad((sample * V + index_value_6) * D + d);
            let grad_factors_grad_value_2 = load_grad_factors_grad(sample * L + best_now);
            let d_weight_value_2 = grad_factors_grad_value_2 * grad_out_value_2;
            let d_grad_out_value_2 = grad_factors_grad_value_2 * load_weight((sample * V + index_value_6) * D + d);
            let d_factors_value_2 = grad_weight_grad_value_2 * grad_out_value_2;
            let d_grad_out_value_3 = d_grad_out_value_2 + grad_weight_grad_value_2 * load_factors(sample * L + best_now);
            d_grad_out_value = d_grad_out_value_3;
            add_d_factors(sample * L + best_now, d_factors_value_2);
            add_d_weight((sample * V + index_value_6) * D + d, d_weight_value_2);
        }
        add_d_grad_out((sample * B + b) * D + d, d_grad_out_value);
    } else {
        let grad_out_value = load_grad_out((sample * B + b) * D + d);
        let value_as_float = cast<Integer, Real>(maximum<Integer>(count_now, Integer(1)));
        let chosen_4 = select(grad_out_value, div<Real>(grad_out_value, value_as_float), mode_term_3);
        let chosen_5 = select(select(d_d_total_2, div<Real>(d_d_total_2, value_as_float), mode_term_3), Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(chosen_4, chosen_4)));
        let d_grad_out_value_4 = select(chosen_5, Real(0.0), bitwise_and<bool>(eq<Real>(d_d_total_2, Real(0.0)), ne<Real>(chosen_5, chosen_5)));
        add_d_grad_out((sample * B + b) * D + d, d_grad_out_value_4);
    }
    """


@elementwise("Number", x="Number", mask="bool", value="Number")
def masked_fill_scalar() -> str:
    return """
    return select(x, value, mask);"""


class IndexingKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _gather(self, x: WgpuArray, dim: int, index: WgpuArray) -> WgpuArray:
        return indexing.gather(x, dim, index)

    def _reduce_bags(
        self,
        index: WgpuArray,
        weight: WgpuArray,
        edges: WgpuArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: WgpuArray | None,
    ) -> WgpuArray:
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
        grad_out: WgpuArray,
        index: WgpuArray,
        weight: WgpuArray,
        edges: WgpuArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: WgpuArray | None,
    ) -> Gradients[WgpuArray]:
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
        )
        return work.gradients(weight_grad, factors_grad)

    def _reduce_bags__second(
        self,
        wanted: Wanted,
        grad_weight_grad: WgpuArray | None,
        grad_factors_grad: WgpuArray | None,
        grad_out: WgpuArray,
        index: WgpuArray,
        weight: WgpuArray,
        edges: WgpuArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: WgpuArray | None,
    ) -> Gradients[WgpuArray]:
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
        )
        return work.gradients(d_grad_out, d_weight, d_factors)

    def _scatter_reduce(
        self,
        x: WgpuArray,
        dim: int,
        index: WgpuArray,
        src: WgpuArray,
        reduce: Literal["sum", "prod", "amax", "amin"],
    ) -> WgpuArray:
        return indexing.scatter_reduce(x, dim, index, src, reduce)

    def _set_rows(self, x: WgpuArray, index: WgpuArray, src: WgpuArray) -> WgpuArray | None:
        out = x if claim(x) else copy(x)
        indexing.set_rows(views.reshape(out, (x.size // src.shape[1], src.shape[1])), index, src)
        return out

    def _set_slices(
        self, x: WgpuArray, src: WgpuArray, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> WgpuArray | None:
        out = target = x if claim(x) else copy(x)
        for dim, count in enumerate(src.shape):
            target = views.take(target, dim, starts[dim], count, steps[dim])
        copy_into(target, src)
        return out

    def _true_positions(self, mask: WgpuArray) -> WgpuArray | None:
        counts = self.cumsum(convert(views.reshape(mask, (mask.size,)), self.default_dtype(Int)), 0)
        total = self.to_host(views.take(counts, 0, mask.size - 1, 1)).item() if mask.size else 0
        return indexing.true_positions(counts, total)

    def masked_fill(self, x: WgpuArray, mask: WgpuArray, value: WgpuArray) -> WgpuArray:
        return masked_fill_scalar(x, mask, value)
