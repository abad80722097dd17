"""The numba kernels for the indexing ops."""

from __future__ import annotations

from typing import Literal

import numpy as np

from framework.backends.loops import Own, Place, Read, Write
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
    lanes=1,
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop(
    real: Real,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    total = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        total[lane] = real(0.0)
    count = 0
    edges_value = edges[b]
    edges_value_2 = edges[b + 1]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below | holds:
            chosen = lane_row(real)
            if vmath.invert(has_factors):
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen[lane] = chosen_2
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    total[lane] += chosen[lane]
            else:
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen[lane]
                    holds_3 = False
                    if vmath.invert(is_equal):
                        holds_4 = (chosen_now > total[lane]) | (chosen_now != chosen_now)
                        holds_3 = holds_4
                    if is_equal | holds_3:
                        total[lane] = chosen_now
            count += 1
    count_now = count
    for lane in range(lanes):
        lanes_are_apart()
        d = first_d + lane
        total_now = total[lane]
        out[b * D + d] = vmath.where(
            mode_term_2, total_now / real(vmath.maximum(count_now, 1)), total_now
        )
    return 0


@loop_kernel(
    lanes=1,
    sums={"weight_grad": (0,), "factors_grad": (0, 1)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_backward(
    real: Real,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    total = lane_row(real)
    d_total = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        total[lane] = real(0.0)
    count = 0
    edges_value = edges[b]
    edges_value_2 = edges[b + 1]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below | holds:
            chosen = lane_row(real)
            if vmath.invert(has_factors):
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen[lane] = chosen_2
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    total[lane] += chosen[lane]
            else:
                holds_3 = lane_row(np.uint8)
                taped_count[i - edges_value] = count
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    holds_3[lane] = False
                if vmath.invert(is_equal):
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen_now = chosen[lane]
                        total_now = total[lane]
                        taped_total[(i - edges_value) * lanes + lane] = total_now
                        holds_4 = (chosen_now > total_now) | (chosen_now != chosen_now)
                        holds_3[lane] = holds_4
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen[lane]
                    if is_equal | (holds_3[lane] != 0):
                        total[lane] = chosen_now
            count += 1
    count_now = count
    for lane in range(lanes):
        lanes_are_apart()
        d = first_d + lane
        grad_out_value = grad_out[b * D + d]
        chosen_3 = vmath.where(
            mode_term_2, grad_out_value / real(vmath.maximum(count_now, 1)), grad_out_value
        )
        d_total_2 = vmath.where(
            (grad_out_value == real(0)) & (chosen_3 != chosen_3), real(0), chosen_3
        )
        d_total[lane] = d_total_2
    for i in range(edges_value_2 - 1, edges_value - 1, -1):
        holds = False
        is_below_2 = skipped < 0
        if vmath.invert(is_below_2):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below_2 | holds:
            chosen_4 = lane_row(real)
            d_chosen = lane_row(real)
            is_not = vmath.invert(has_factors)
            if is_not:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_4[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen_4[lane] = chosen_2
            for lane in range(lanes):
                lanes_are_apart()
                d_chosen[lane] = real(0)
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    d_chosen[lane] = d_total[lane]
            else:
                is_equal_2 = taped_count[i - edges_value] == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen_4[lane]
                    holds_5 = False
                    if vmath.invert(is_equal_2):
                        holds_4 = (chosen_now > taped_total[(i - edges_value) * lanes + lane]) | (
                            chosen_now != chosen_now
                        )
                        holds_5 = holds_4
                    if is_equal_2 | holds_5:
                        d_total_3 = d_total[lane]
                        d_total[lane] = real(0)
                        d_chosen[lane] = d_total_3
            if is_not:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    weight_grad[index_value * D + d] += d_chosen[lane]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                factors_grad_total = real(0)
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_chosen_2 = d_chosen[lane]
                    d_weight_value = d_chosen_2 * factors_value
                    d_factors_value = d_chosen_2 * weight[index_value_2 * D + d]
                    factors_grad_total = vmath.running_sum(factors_grad_total, d_factors_value)
                    weight_grad[index_value_2 * D + d] += d_weight_value
                factors_grad[i] += factors_grad_total
    return 0


@loop_kernel(
    lanes=1,
    sums={"d_factors": (0, 1), "d_weight": (0,)},
    errors=[
        (IndexError, "an index is out of range in index[i]"),
        (IndexError, "an index is out of range in weight[index[i], d]"),
    ],
)
def _reduce_bags__loop_second(
    real: Real,
    b: Place,
    first_d: Place,
    lanes: Lanes,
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
) -> int:
    total = lane_row(real)
    d_total = lane_row(real)
    d_total_2 = lane_row(real)
    d_d_total = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        total[lane] = real(0.0)
    count = 0
    edges_value = edges[b]
    edges_value_2 = edges[b + 1]
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below = skipped < 0
        if vmath.invert(is_below):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below | holds:
            chosen = lane_row(real)
            if vmath.invert(has_factors):
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen[lane] = chosen_2
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    total[lane] += chosen[lane]
            else:
                holds_3 = lane_row(np.uint8)
                taped_count[i - edges_value] = count
                taped_count_2[i - edges_value] = count
                is_equal = count == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    holds_3[lane] = False
                if vmath.invert(is_equal):
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen_now = chosen[lane]
                        total_now = total[lane]
                        taped_total[(i - edges_value) * lanes + lane] = total_now
                        taped_total_2[(i - edges_value) * lanes + lane] = total_now
                        holds_4 = (chosen_now > total_now) | (chosen_now != chosen_now)
                        holds_3[lane] = holds_4
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen[lane]
                    if is_equal | (holds_3[lane] != 0):
                        total[lane] = chosen_now
            count += 1
    value_as_float = real(vmath.maximum(count, 1))
    both_row = lane_row(np.uint8)
    for lane in range(lanes):
        lanes_are_apart()
        d = first_d + lane
        grad_out_value = grad_out[b * D + d]
        chosen_3 = vmath.where(mode_term_2, grad_out_value / value_as_float, grad_out_value)
        both = (grad_out_value == real(0)) & (chosen_3 != chosen_3)
        d_total_3 = vmath.where(both, real(0), chosen_3)
        d_total[lane] = d_total_3
        both_row[lane] = both
    for i in range(edges_value_2 - 1, edges_value - 1, -1):
        holds = False
        is_below_2 = skipped < 0
        if vmath.invert(is_below_2):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below_2 | holds:
            chosen_4 = lane_row(real)
            if vmath.invert(has_factors):
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_4[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen_4[lane] = chosen_2
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    taped_d_total[(i - edges_value) * lanes + lane] = d_total[lane]
            else:
                is_equal_2 = taped_count_2[i - edges_value] == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen_4[lane]
                    holds_5 = False
                    if vmath.invert(is_equal_2):
                        holds_4 = (chosen_now > taped_total_2[(i - edges_value) * lanes + lane]) | (
                            chosen_now != chosen_now
                        )
                        holds_5 = holds_4
                    if is_equal_2 | holds_5:
                        taped_d_total_2[(i - edges_value) * lanes + lane] = d_total[lane]
                        d_total[lane] = real(0)
    for place in range(most_edges + most_edges):
        d_taped_total[place] = real(0)
    for lane in range(lanes):
        lanes_are_apart()
        d_total_2[lane] = real(0)
        d_d_total[lane] = real(0)
    for i in range(edges_value, edges_value_2):
        holds = False
        is_below_3 = skipped < 0
        if vmath.invert(is_below_3):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below_3 | holds:
            chosen_5 = lane_row(real)
            d_chosen = lane_row(real)
            d_d_chosen = lane_row(real)
            is_not = vmath.invert(has_factors)
            if is_not:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_5[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen_5[lane] = chosen_2
            for lane in range(lanes):
                lanes_are_apart()
                d_chosen[lane] = real(0)
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    d_chosen[lane] = taped_d_total[(i - edges_value) * lanes + lane]
            else:
                is_equal_3 = taped_count_2[i - edges_value] == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen_5[lane]
                    holds_5 = False
                    if vmath.invert(is_equal_3):
                        holds_4 = (chosen_now > taped_total_2[(i - edges_value) * lanes + lane]) | (
                            chosen_now != chosen_now
                        )
                        holds_5 = holds_4
                    if is_equal_3 | holds_5:
                        d_chosen[lane] = taped_d_total_2[(i - edges_value) * lanes + lane]
            if is_not:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_d_chosen[lane] = grad_weight_grad[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                grad_factors_grad_value = grad_factors_grad[i]
                d_factors_total = real(0)
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_chosen_2 = d_chosen[lane]
                    grad_weight_grad_value = grad_weight_grad[index_value_2 * D + d]
                    d_weight_value = grad_factors_grad_value * d_chosen_2
                    d_d_chosen_2 = grad_factors_grad_value * weight[index_value_2 * D + d]
                    d_factors_value = grad_weight_grad_value * d_chosen_2
                    d_d_chosen_3 = d_d_chosen_2 + grad_weight_grad_value * factors_value
                    d_d_chosen[lane] = d_d_chosen_3
                    d_factors_total = vmath.running_sum(d_factors_total, d_factors_value)
                    d_weight[index_value_2 * D + d] += d_weight_value
                d_factors[i] += d_factors_total
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    d_d_total[lane] += d_d_chosen[lane]
            else:
                is_equal_4 = taped_count_2[i - edges_value] == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen_5[lane]
                    d_d_chosen_4 = d_d_chosen[lane]
                    holds_5 = False
                    if vmath.invert(is_equal_4):
                        holds_4 = (chosen_now > taped_total_2[(i - edges_value) * lanes + lane]) | (
                            chosen_now != chosen_now
                        )
                        holds_5 = holds_4
                    if is_equal_4 | holds_5:
                        d_d_total[lane] = d_d_chosen_4
            if is_not:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_weight[index_value * D + d] += real(0)
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                d_weight_value_2 = real(0) * factors[i]
                d_factors_total_2 = real(0)
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_factors_value_2 = real(0) * weight[index_value_2 * D + d]
                    d_factors_total_2 = vmath.running_sum(d_factors_total_2, d_factors_value_2)
                    d_weight[index_value_2 * D + d] += d_weight_value_2
                d_factors[i] += d_factors_total_2
    for lane in range(lanes):
        lanes_are_apart()
        d = first_d + lane
        d_d_total_2 = d_d_total[lane]
        chosen_6 = vmath.where(
            both_row[lane] != 0,
            real(0),
            vmath.where(mode_term_2, d_d_total_2 / value_as_float, d_d_total_2),
        )
        d_grad_out_value = vmath.where(
            (d_d_total_2 == real(0)) & (chosen_6 != chosen_6), real(0), chosen_6
        )
        d_grad_out[b * D + d] = d_grad_out_value
    for i in range(edges_value_2 - 1, edges_value - 1, -1):
        holds = False
        is_below_4 = skipped < 0
        if vmath.invert(is_below_4):
            if not ((i >= 0) & (i < L)):
                return 1
            holds_2 = index[i] != skipped
            holds = holds_2
        if is_below_4 | holds:
            chosen_7 = lane_row(real)
            d_chosen_3 = lane_row(real)
            is_not_2 = vmath.invert(has_factors)
            if is_not_2:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_7[lane] = weight[index_value * D + d]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    chosen_2 = weight[index_value_2 * D + d] * factors_value
                    chosen_7[lane] = chosen_2
            for lane in range(lanes):
                lanes_are_apart()
                d_chosen_3[lane] = real(0)
            if mode_term:
                for lane in range(lanes):
                    lanes_are_apart()
                    d_chosen_3[lane] = d_total_2[lane]
            else:
                is_equal_5 = taped_count[i - edges_value] == 0
                for lane in range(lanes):
                    lanes_are_apart()
                    chosen_now = chosen_7[lane]
                    holds_5 = False
                    if vmath.invert(is_equal_5):
                        holds_4 = (chosen_now > taped_total[(i - edges_value) * lanes + lane]) | (
                            chosen_now != chosen_now
                        )
                        holds_5 = holds_4
                    if is_equal_5 | holds_5:
                        d_total_4 = d_total_2[lane]
                        d_total_2[lane] = real(0)
                        d_chosen_3[lane] = d_total_4
                    if vmath.invert(is_equal_5):
                        d_total_2[lane] += d_taped_total[i - edges_value]
            if is_not_2:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value = index[i]
                if not ((index_value >= 0) & (index_value < V)):
                    return 2
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_weight[index_value * D + d] += d_chosen_3[lane]
            else:
                if not ((i >= 0) & (i < L)):
                    return 1
                index_value_2 = index[i]
                if not ((index_value_2 >= 0) & (index_value_2 < V)):
                    return 2
                factors_value = factors[i]
                d_factors_total_3 = real(0)
                for lane in range(lanes):
                    lanes_are_apart()
                    d = first_d + lane
                    d_chosen_4 = d_chosen_3[lane]
                    d_weight_value_3 = d_chosen_4 * factors_value
                    d_factors_value_3 = d_chosen_4 * weight[index_value_2 * D + d]
                    d_factors_total_3 = vmath.running_sum(d_factors_total_3, d_factors_value_3)
                    d_weight[index_value_2 * D + d] += d_weight_value_3
                d_factors[i] += d_factors_total_3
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
        grad_out: Array,
        index: Array,
        weight: Array,
        edges: Array,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: Array | None,
    ) -> Gradients[Array]:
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
