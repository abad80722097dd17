"""The wgpu kernels for the indexing ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.loops import Own, Place, Read, Write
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
    slots=5,
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop(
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
) -> str:
    return """
    var total = keep_float(1, Real(0.0));
    var count = keep_int(2, Integer(0));
    let edges_value = keep_int(3, load_edges(b));
    let edges_value_2 = keep_int(4, load_edges(b + Integer(1)));
    for (var i = keep_int(5, edges_value); i < edges_value_2; i = keep_int(5, i + 1)) {
        if pauses(5) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            var chosen = Real(0.0);
            if bitwise_not<bool>(has_factors) {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            if mode_term {
                total = keep_float(1, total + (chosen_now));
            } else {
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, total), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    total = keep_float(1, chosen_now);
                }
            }
            count = keep_int(2, count + (Integer(1)));
        }
    }
    store_out(b * D + d, select(total, div<Real>(total, cast<Integer, Real>(maximum<Integer>(count, Integer(1)))), mode_term_2));
    """


@loop_kernel(
    slots=10,
    sums={"weight_grad": (0,), "factors_grad": (0, 1)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_backward(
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
) -> str:
    return """
    var total = keep_float(1, Real(0.0));
    var count = keep_int(2, Integer(0));
    let edges_value = keep_int(3, load_edges(b));
    let edges_value_2 = keep_int(4, load_edges(b + Integer(1)));
    for (var i = keep_int(5, edges_value); i < edges_value_2; i = keep_int(5, i + 1)) {
        if pauses(5) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            var chosen = Real(0.0);
            if bitwise_not<bool>(has_factors) {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            if mode_term {
                total = keep_float(1, total + (chosen_now));
            } else {
                store_taped_count(i - edges_value, count);
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    store_taped_total(i - edges_value, total);
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, total), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    total = keep_float(1, chosen_now);
                }
            }
            count = keep_int(2, count + (Integer(1)));
        }
    }
    let grad_out_value = keep_float(6, load_grad_out(b * D + d));
    let chosen_3 = keep_float(7, select(grad_out_value, div<Real>(grad_out_value, cast<Integer, Real>(maximum<Integer>(count, Integer(1)))), mode_term_2));
    let d_total_2 = keep_float(8, select(chosen_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(chosen_3, chosen_3))));
    var d_total = keep_float(9, d_total_2);
    for (var i = keep_int(10, edges_value_2 - 1); i >= edges_value; i = keep_int(10, i - 1)) {
        if pauses(10) { return PAUSED; }
        var holds = false;
        let is_below_2 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_2) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_2, holds) {
            var chosen = Real(0.0);
            let is_not = bitwise_not<bool>(has_factors);
            if is_not {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            var d_chosen = Real(0.0);
            if mode_term {
                d_chosen = d_total;
            } else {
                var holds_3 = false;
                let is_equal_2 = eq<Integer>(load_taped_count(i - edges_value), Integer(0));
                if bitwise_not<bool>(is_equal_2) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, load_taped_total(i - edges_value)), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal_2, holds_3) {
                    let d_total_3 = d_total;
                    d_total = keep_float(9, Real(0.0));
                    d_chosen = d_total_3;
                }
            }
            let d_chosen_2 = d_chosen;
            if is_not {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                add_weight_grad(index_value * D + d, d_chosen_2);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let d_weight_value = d_chosen_2 * load_factors(i);
                let d_factors_value = d_chosen_2 * load_weight(index_value_2 * D + d);
                add_factors_grad(i, d_factors_value);
                add_weight_grad(index_value_2 * D + d, d_weight_value);
            }
        }
    }
    """


@loop_kernel(
    slots=19,
    sums={"d_factors": (0, 1), "d_weight": (0,)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_second(
    b: Place,
    d: Place,
    skipped: int,
    L: int,
    V: int,
    D: int,
    has_factors: bool,
    mode_term: bool,
    mode_term_2: bool,
    most_edges: int,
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
) -> str:
    return """
    var total = keep_float(1, Real(0.0));
    var count = keep_int(2, Integer(0));
    let edges_value = keep_int(3, load_edges(b));
    let edges_value_2 = keep_int(4, load_edges(b + Integer(1)));
    for (var i = keep_int(5, edges_value); i < edges_value_2; i = keep_int(5, i + 1)) {
        if pauses(5) { return PAUSED; }
        var holds = false;
        let is_below = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below, holds) {
            var chosen = Real(0.0);
            if bitwise_not<bool>(has_factors) {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            if mode_term {
                total = keep_float(1, total + (chosen_now));
            } else {
                store_taped_count(i - edges_value, count);
                store_taped_count_2(i - edges_value, count);
                var holds_3 = false;
                let is_equal = eq<Integer>(count, Integer(0));
                if bitwise_not<bool>(is_equal) {
                    store_taped_total(i - edges_value, total);
                    store_taped_total_2(i - edges_value, total);
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, total), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal, holds_3) {
                    total = keep_float(1, chosen_now);
                }
            }
            count = keep_int(2, count + (Integer(1)));
        }
    }
    let grad_out_value = keep_float(6, load_grad_out(b * D + d));
    let value_as_float = keep_float(7, cast<Integer, Real>(maximum<Integer>(count, Integer(1))));
    let chosen_3 = keep_float(8, select(grad_out_value, div<Real>(grad_out_value, value_as_float), mode_term_2));
    let both = keep_bool(9, bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(chosen_3, chosen_3)));
    let d_total_2 = keep_float(10, select(chosen_3, Real(0.0), both));
    var d_total = keep_float(11, d_total_2);
    for (var i = keep_int(12, edges_value_2 - 1); i >= edges_value; i = keep_int(12, i - 1)) {
        if pauses(12) { return PAUSED; }
        var holds = false;
        let is_below_2 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_2) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_2, holds) {
            var chosen = Real(0.0);
            if bitwise_not<bool>(has_factors) {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            if mode_term {
                store_taped_d_total(i - edges_value, d_total);
            } else {
                var holds_3 = false;
                let is_equal_2 = eq<Integer>(load_taped_count_2(i - edges_value), Integer(0));
                if bitwise_not<bool>(is_equal_2) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, load_taped_total_2(i - edges_value)), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal_2, holds_3) {
                    store_taped_d_total_2(i - edges_value, d_total);
                    d_total = keep_float(11, Real(0.0));
                }
            }
        }
    }
    for (var place = keep_int(13, Integer(0)); place < most_edges + most_edges; place = keep_int(13, place + 1)) {
        if pauses(13) { return PAUSED; }
        store_d_taped_total(place, Real(0.0));
    }
    var d_total_3 = keep_float(14, Real(0.0));
    var d_d_total = keep_float(15, Real(0.0));
    for (var i = keep_int(16, edges_value); i < edges_value_2; i = keep_int(16, i + 1)) {
        if pauses(16) { return PAUSED; }
        var holds = false;
        let is_below_3 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_3) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_3, holds) {
            var chosen = Real(0.0);
            let is_not = bitwise_not<bool>(has_factors);
            if is_not {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            var d_chosen = Real(0.0);
            if mode_term {
                d_chosen = load_taped_d_total(i - edges_value);
            } else {
                var holds_3 = false;
                let is_equal_3 = eq<Integer>(load_taped_count_2(i - edges_value), Integer(0));
                if bitwise_not<bool>(is_equal_3) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, load_taped_total_2(i - edges_value)), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal_3, holds_3) {
                    d_chosen = load_taped_d_total_2(i - edges_value);
                }
            }
            let d_chosen_2 = d_chosen;
            var d_d_chosen = Real(0.0);
            if is_not {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                d_d_chosen = load_grad_weight_grad(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let grad_weight_grad_value = load_grad_weight_grad(index_value_2 * D + d);
                let grad_factors_grad_value = load_grad_factors_grad(i);
                let d_weight_value = grad_factors_grad_value * d_chosen_2;
                let d_d_chosen_2 = grad_factors_grad_value * load_weight(index_value_2 * D + d);
                let d_factors_value = grad_weight_grad_value * d_chosen_2;
                let d_d_chosen_3 = d_d_chosen_2 + grad_weight_grad_value * load_factors(i);
                d_d_chosen = d_d_chosen_3;
                add_d_factors(i, d_factors_value);
                add_d_weight(index_value_2 * D + d, d_weight_value);
            }
            let d_d_chosen_4 = d_d_chosen;
            if mode_term {
                d_d_total = keep_float(15, d_d_total + (d_d_chosen_4));
            } else {
                var holds_3 = false;
                let is_equal_4 = eq<Integer>(load_taped_count_2(i - edges_value), Integer(0));
                if bitwise_not<bool>(is_equal_4) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, load_taped_total_2(i - edges_value)), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal_4, holds_3) {
                    d_d_total = keep_float(15, d_d_chosen_4);
                }
            }
            if is_not {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                add_d_weight(index_value * D + d, Real(0.0));
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let d_weight_value_2 = Real(0.0) * load_factors(i);
                let d_factors_value_2 = Real(0.0) * load_weight(index_value_2 * D + d);
                add_d_factors(i, d_factors_value_2);
                add_d_weight(index_value_2 * D + d, d_weight_value_2);
            }
        }
    }
    let chosen_4 = keep_float(17, select(select(d_d_total, div<Real>(d_d_total, value_as_float), mode_term_2), Real(0.0), both));
    let d_grad_out_value = keep_float(18, select(chosen_4, Real(0.0), bitwise_and<bool>(eq<Real>(d_d_total, Real(0.0)), ne<Real>(chosen_4, chosen_4))));
    store_d_grad_out(b * D + d, d_grad_out_value);
    for (var i = keep_int(19, edges_value_2 - 1); i >= edges_value; i = keep_int(19, i - 1)) {
        if pauses(19) { return PAUSED; }
        var holds = false;
        let is_below_4 = lt<Integer>(skipped, Integer(0));
        if bitwise_not<bool>(is_below_4) {
            if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
            let holds_2 = ne<Integer>(load_index(i), skipped);
            holds = holds_2;
        }
        if bitwise_or<bool>(is_below_4, holds) {
            var chosen = Real(0.0);
            let is_not_2 = bitwise_not<bool>(has_factors);
            if is_not_2 {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                chosen = load_weight(index_value * D + d);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let chosen_2 = load_weight(index_value_2 * D + d) * load_factors(i);
                chosen = chosen_2;
            }
            let chosen_now = chosen;
            var d_chosen_3 = Real(0.0);
            if mode_term {
                d_chosen_3 = d_total_3;
            } else {
                var holds_3 = false;
                let is_equal_5 = eq<Integer>(load_taped_count(i - edges_value), Integer(0));
                if bitwise_not<bool>(is_equal_5) {
                    let holds_4 = bitwise_or<bool>(gt<Real>(chosen_now, load_taped_total(i - edges_value)), ne<Real>(chosen_now, chosen_now));
                    holds_3 = holds_4;
                }
                if bitwise_or<bool>(is_equal_5, holds_3) {
                    let d_total_4 = d_total_3;
                    d_total_3 = keep_float(14, Real(0.0));
                    d_chosen_3 = d_total_4;
                }
                if bitwise_not<bool>(is_equal_5) {
                    d_total_3 = keep_float(14, d_total_3 + (load_d_taped_total(i - edges_value)));
                }
            }
            let d_chosen_4 = d_chosen_3;
            if is_not_2 {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value, Integer(0)), lt<Integer>(index_value, V))) { return 2u; }
                add_d_weight(index_value * D + d, d_chosen_4);
            } else {
                if fails(bitwise_and<bool>(ge<Integer>(i, Integer(0)), lt<Integer>(i, L))) { return 1u; }
                let index_value_2 = load_index(i);
                if fails(bitwise_and<bool>(ge<Integer>(index_value_2, Integer(0)), lt<Integer>(index_value_2, V))) { return 2u; }
                let d_weight_value_3 = d_chosen_4 * load_factors(i);
                let d_factors_value_3 = d_chosen_4 * load_weight(index_value_2 * D + d);
                add_d_factors(i, d_factors_value_3);
                add_d_weight(index_value_2 * D + d, d_weight_value_3);
            }
        }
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
        grad_out: WgpuArray,
        index: WgpuArray,
        weight: WgpuArray,
        edges: WgpuArray,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: WgpuArray | None,
    ) -> Gradients[WgpuArray]:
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
            most_edges,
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
