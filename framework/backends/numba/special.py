"""The numba kernels for the special ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _erf_root_scalar(share: float, tail: float) -> float:
    real = type(share)
    is_below = share < real(0.5)
    logarithm = vmath.where(
        is_below, vmath.log1p(-share * share), vmath.log(tail * (real(1) + share))
    )
    middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
    root = vmath.sqrt(vmath.sqrt(middle * middle - logarithm / real(0.147)) - middle)
    y = vmath.where(share < real(0.05), share * real(math.sqrt(math.pi) / 2), root)
    product = y * y
    weighted = (share - vmath.erf(y)) * vmath.exp(product)
    is_below_2 = y < real(0)
    below = vmath.where(is_below_2, y, real(0))
    size = vmath.where(is_below_2, -y, y)
    q = real(1) - real(8) / (size + real(4))
    fit = (
        (
            (real(4.827704112741432e-10) * q + real(7.856076819159532e-10)) * q
            + real(-6.272412701927759e-09)
        )
        * q
        + real(-8.178691991062384e-09)
    ) * q + real(5.341721463372293e-08)
    total = (
        ((fit * q + real(3.5559562140052115e-08)) * q + real(-4.109010327406522e-07)) * q
        + real(1.4902980276613844e-07)
    ) * q + real(2.8536197868466286e-06)
    shifted = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    combined = (
        ((shifted * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    combined_2 = (
        ((combined * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((combined_2 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    scaled = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_tail = vmath.log(tail)
    weighted_2 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted, (vmath.log(scaled) - product - log_tail) * scaled
    )
    combined_3 = y + weighted_2
    weighted_3 = combined_3 * combined_3
    weighted_4 = (share - vmath.erf(combined_3)) * vmath.exp(weighted_3)
    is_below_3 = combined_3 < real(0)
    chosen = vmath.where(is_below_3, combined_3, real(0))
    selected = vmath.where(is_below_3, -combined_3, combined_3)
    difference = real(1) - real(8) / (selected + real(4))
    combined_4 = (
        (
            (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10)) * difference
            + real(-6.272412701927759e-09)
        )
        * difference
        + real(-8.178691991062384e-09)
    ) * difference + real(5.341721463372293e-08)
    combined_5 = (
        (
            (combined_4 * difference + real(3.5559562140052115e-08)) * difference
            + real(-4.109010327406522e-07)
        )
        * difference
        + real(1.4902980276613844e-07)
    ) * difference + real(2.8536197868466286e-06)
    combined_6 = (
        (
            (combined_5 * difference + real(-5.612570177224829e-06)) * difference
            + real(-1.2199058971039975e-05)
        )
        * difference
        + real(7.531155892581035e-05)
    ) * difference + real(-9.962850206092407e-05)
    combined_7 = (
        (
            (combined_6 * difference + real(-0.00037888685709194423)) * difference
            + real(0.0025159850162743474)
        )
        * difference
        + real(-0.00809886698996213)
    ) * difference + real(0.0185837577659216)
    combined_8 = (
        (
            (combined_7 * difference + real(-0.033165182910251834)) * difference
            + real(0.04686641749932586)
        )
        * difference
        + real(-0.05051953301792647)
    ) * difference + real(0.0340485271273431)
    ratio = (
        (
            (combined_8 * difference + real(0.007689826051305081)) * difference
            + real(-0.06981055842028125)
        )
        * difference
        + real(0.6164975593127763)
    ) / (selected + real(0.5))
    masked = vmath.where(is_below_3, real(2) * vmath.exp(chosen * chosen) - ratio, ratio)
    weighted_5 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_4, (vmath.log(masked) - weighted_3 - log_tail) * masked
    )
    combined_9 = combined_3 + weighted_5
    weighted_6 = combined_9 * combined_9
    weighted_7 = (share - vmath.erf(combined_9)) * vmath.exp(weighted_6)
    is_below_4 = combined_9 < real(0)
    masked_2 = vmath.where(is_below_4, combined_9, real(0))
    masked_3 = vmath.where(is_below_4, -combined_9, combined_9)
    margin = real(1) - real(8) / (masked_3 + real(4))
    combined_10 = (
        (
            (real(4.827704112741432e-10) * margin + real(7.856076819159532e-10)) * margin
            + real(-6.272412701927759e-09)
        )
        * margin
        + real(-8.178691991062384e-09)
    ) * margin + real(5.341721463372293e-08)
    combined_11 = (
        (
            (combined_10 * margin + real(3.5559562140052115e-08)) * margin
            + real(-4.109010327406522e-07)
        )
        * margin
        + real(1.4902980276613844e-07)
    ) * margin + real(2.8536197868466286e-06)
    combined_12 = (
        (
            (combined_11 * margin + real(-5.612570177224829e-06)) * margin
            + real(-1.2199058971039975e-05)
        )
        * margin
        + real(7.531155892581035e-05)
    ) * margin + real(-9.962850206092407e-05)
    combined_13 = (
        (
            (combined_12 * margin + real(-0.00037888685709194423)) * margin
            + real(0.0025159850162743474)
        )
        * margin
        + real(-0.00809886698996213)
    ) * margin + real(0.0185837577659216)
    combined_14 = (
        ((combined_13 * margin + real(-0.033165182910251834)) * margin + real(0.04686641749932586))
        * margin
        + real(-0.05051953301792647)
    ) * margin + real(0.0340485271273431)
    quotient = (
        ((combined_14 * margin + real(0.007689826051305081)) * margin + real(-0.06981055842028125))
        * margin
        + real(0.6164975593127763)
    ) / (masked_3 + real(0.5))
    masked_4 = vmath.where(
        is_below_4, real(2) * vmath.exp(masked_2 * masked_2) - quotient, quotient
    )
    weighted_8 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_7, (vmath.log(masked_4) - weighted_6 - log_tail) * masked_4
    )
    combined_15 = combined_9 + weighted_8
    return vmath.where(tail == real(0), real(math.inf), combined_15)


@elementwise
def digamma_scalar(x: float) -> float:
    real = type(x)
    is_below = x < real(0)
    fraction = vmath.where(is_below, x - vmath.rint(x), real(0.25))
    start = vmath.where(is_below, real(1) - x, x)
    z = start + real(10)
    r = real(1) / (z * z)
    series = real(1 / 12) * r + real(-0.021092796092796094)
    total = series * r + real(0.007575757575757576)
    shifted = total * r + real(-0.004166666666666667)
    combined = shifted * r + real(0.003968253968253968)
    combined_2 = combined * r + real(-0.008333333333333333)
    combined_3 = combined_2 * r + real(0.08333333333333333)
    difference = vmath.log(z) - real(0.5) / z - combined_3 * r
    margin = difference - real(1) / (start + real(9))
    gap = margin - real(1) / (start + real(8))
    excess = gap - real(1) / (start + real(7))
    excess_2 = excess - real(1) / (start + real(6))
    excess_3 = excess_2 - real(1) / (start + real(5))
    excess_4 = excess_3 - real(1) / (start + real(4))
    excess_5 = excess_4 - real(1) / (start + real(3))
    excess_6 = excess_5 - real(1) / (start + real(2))
    excess_7 = excess_6 - real(1) / (start + real(1))
    excess_8 = excess_7 - real(1) / start
    product = real(math.pi) * fraction
    chosen = vmath.where(
        fraction == real(0),
        real(math.nan),
        excess_8 - real(math.pi) * vmath.cos(product) / vmath.sin(product),
    )
    return vmath.where(is_below, chosen, excess_8)


@elementwise
def digamma_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    is_below = x < real(0)
    fraction = vmath.where(is_below, x - vmath.rint(x), real(0.25))
    start_slope = vmath.where(is_below, real(-1), real(1))
    start = vmath.where(is_below, real(1) - x, x)
    z = start + real(10)
    log_slope = start_slope / z
    product = z * z
    r = real(1) / product
    r_slope = real(-2) * start_slope * z * r / product
    series_slope = r_slope / real(12)
    series = real(1 / 12) * r + real(-0.021092796092796094)
    total = series_slope * r + r_slope * series
    shifted = series * r + real(0.007575757575757576)
    combined = total * r + r_slope * shifted
    combined_2 = shifted * r + real(-0.004166666666666667)
    combined_3 = combined * r + r_slope * combined_2
    combined_4 = combined_2 * r + real(0.003968253968253968)
    combined_5 = combined_3 * r + r_slope * combined_4
    combined_6 = combined_4 * r + real(-0.008333333333333333)
    combined_7 = combined_5 * r + r_slope * combined_6
    combined_8 = combined_6 * r + real(0.08333333333333333)
    total_slope = log_slope + log_slope / z / real(2) - (combined_7 * r + r_slope * combined_8)
    combined_9 = start + real(9)
    combined_10 = total_slope + start_slope / combined_9 / combined_9
    combined_11 = start + real(8)
    combined_12 = combined_10 + start_slope / combined_11 / combined_11
    combined_13 = start + real(7)
    combined_14 = combined_12 + start_slope / combined_13 / combined_13
    combined_15 = start + real(6)
    combined_16 = combined_14 + start_slope / combined_15 / combined_15
    combined_17 = start + real(5)
    combined_18 = combined_16 + start_slope / combined_17 / combined_17
    combined_19 = start + real(4)
    combined_20 = combined_18 + start_slope / combined_19 / combined_19
    combined_21 = start + real(3)
    combined_22 = combined_20 + start_slope / combined_21 / combined_21
    combined_23 = start + real(2)
    combined_24 = combined_22 + start_slope / combined_23 / combined_23
    combined_25 = start + real(1)
    combined_26 = combined_24 + start_slope / combined_25 / combined_25
    combined_27 = combined_26 + start_slope / start / start
    scaled = real(math.pi) * fraction
    cos_scaled = vmath.cos(scaled)
    sin_scaled = vmath.sin(scaled)
    chosen = vmath.where(
        is_below,
        real(-math.pi * math.pi) * cos_scaled * cos_scaled / sin_scaled / sin_scaled,
        real(0),
    )
    chosen_slope = vmath.where(
        fraction == real(0),
        real(0),
        combined_27 - (vmath.where(is_below, real(-math.pi * math.pi), real(0)) + chosen),
    )
    return grad * vmath.where(is_below, chosen_slope, combined_27)


@elementwise
def entr_scalar(x: float) -> float:
    real = type(x)
    chosen = vmath.where((x == real(0)) & vmath.invert(x != x), real(0), x * vmath.log(x))
    return vmath.where(x < real(0), real(-math.inf), -chosen)


@elementwise
def entr_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return -grad * (real(1) + vmath.log(x))


@elementwise
def erfcx_scalar(x: float) -> float:
    real = type(x)
    is_below = x < real(0)
    below = vmath.where(is_below, x, real(0))
    size = vmath.where(is_below, -x, x)
    q = real(1) - real(8) / (size + real(4))
    fit = real(4.827704112741432e-10) * q + real(7.856076819159532e-10)
    total = fit * q + real(-6.272412701927759e-09)
    shifted = total * q + real(-8.178691991062384e-09)
    combined = shifted * q + real(5.341721463372293e-08)
    combined_2 = combined * q + real(3.5559562140052115e-08)
    combined_3 = combined_2 * q + real(-4.109010327406522e-07)
    combined_4 = combined_3 * q + real(1.4902980276613844e-07)
    combined_5 = combined_4 * q + real(2.8536197868466286e-06)
    combined_6 = combined_5 * q + real(-5.612570177224829e-06)
    combined_7 = combined_6 * q + real(-1.2199058971039975e-05)
    combined_8 = combined_7 * q + real(7.531155892581035e-05)
    combined_9 = combined_8 * q + real(-9.962850206092407e-05)
    combined_10 = combined_9 * q + real(-0.00037888685709194423)
    combined_11 = combined_10 * q + real(0.0025159850162743474)
    combined_12 = combined_11 * q + real(-0.00809886698996213)
    combined_13 = combined_12 * q + real(0.0185837577659216)
    combined_14 = combined_13 * q + real(-0.033165182910251834)
    combined_15 = combined_14 * q + real(0.04686641749932586)
    combined_16 = combined_15 * q + real(-0.05051953301792647)
    combined_17 = combined_16 * q + real(0.0340485271273431)
    combined_18 = combined_17 * q + real(0.007689826051305081)
    combined_19 = combined_18 * q + real(-0.06981055842028125)
    combined_20 = combined_19 * q + real(0.6164975593127763)
    positive = combined_20 / (size + real(0.5))
    return vmath.where(is_below, real(2) * vmath.exp(below * below) - positive, positive)


@elementwise
def erfcx_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    is_below = x < real(0)
    below = vmath.where(is_below, x, real(0))
    size_slope = vmath.where(is_below, real(-1), real(1))
    size = vmath.where(is_below, -x, x)
    total = size + real(4)
    q_slope = real(8) * size_slope / total / total
    fit_slope = real(4.827704112741432e-10) * q_slope
    q = real(1) - real(8) / total
    fit = real(4.827704112741432e-10) * q + real(7.856076819159532e-10)
    shifted = fit_slope * q + q_slope * fit
    combined = fit * q + real(-6.272412701927759e-09)
    combined_2 = shifted * q + q_slope * combined
    combined_3 = combined * q + real(-8.178691991062384e-09)
    combined_4 = combined_2 * q + q_slope * combined_3
    combined_5 = combined_3 * q + real(5.341721463372293e-08)
    combined_6 = combined_4 * q + q_slope * combined_5
    combined_7 = combined_5 * q + real(3.5559562140052115e-08)
    combined_8 = combined_6 * q + q_slope * combined_7
    combined_9 = combined_7 * q + real(-4.109010327406522e-07)
    combined_10 = combined_8 * q + q_slope * combined_9
    combined_11 = combined_9 * q + real(1.4902980276613844e-07)
    combined_12 = combined_10 * q + q_slope * combined_11
    combined_13 = combined_11 * q + real(2.8536197868466286e-06)
    combined_14 = combined_12 * q + q_slope * combined_13
    combined_15 = combined_13 * q + real(-5.612570177224829e-06)
    combined_16 = combined_14 * q + q_slope * combined_15
    combined_17 = combined_15 * q + real(-1.2199058971039975e-05)
    combined_18 = combined_16 * q + q_slope * combined_17
    combined_19 = combined_17 * q + real(7.531155892581035e-05)
    combined_20 = combined_18 * q + q_slope * combined_19
    combined_21 = combined_19 * q + real(-9.962850206092407e-05)
    combined_22 = combined_20 * q + q_slope * combined_21
    combined_23 = combined_21 * q + real(-0.00037888685709194423)
    combined_24 = combined_22 * q + q_slope * combined_23
    combined_25 = combined_23 * q + real(0.0025159850162743474)
    combined_26 = combined_24 * q + q_slope * combined_25
    combined_27 = combined_25 * q + real(-0.00809886698996213)
    combined_28 = combined_26 * q + q_slope * combined_27
    combined_29 = combined_27 * q + real(0.0185837577659216)
    combined_30 = combined_28 * q + q_slope * combined_29
    combined_31 = combined_29 * q + real(-0.033165182910251834)
    combined_32 = combined_30 * q + q_slope * combined_31
    combined_33 = combined_31 * q + real(0.04686641749932586)
    combined_34 = combined_32 * q + q_slope * combined_33
    combined_35 = combined_33 * q + real(-0.05051953301792647)
    combined_36 = combined_34 * q + q_slope * combined_35
    combined_37 = combined_35 * q + real(0.0340485271273431)
    combined_38 = combined_36 * q + q_slope * combined_37
    combined_39 = combined_37 * q + real(0.007689826051305081)
    combined_40 = combined_38 * q + q_slope * combined_39
    combined_41 = combined_39 * q + real(-0.06981055842028125)
    combined_42 = combined_40 * q + q_slope * combined_41
    combined_43 = size + real(0.5)
    combined_44 = combined_41 * q + real(0.6164975593127763)
    positive = combined_44 / combined_43
    positive_slope = combined_42 / combined_43 - size_slope * positive / combined_43
    difference_slope = (
        real(4) * vmath.where(is_below, below, real(0)) * vmath.exp(below * below) - positive_slope
    )
    return grad * vmath.where(is_below, difference_slope, positive_slope)


@elementwise
def erfinv_scalar(x: float) -> float:
    real = type(x)
    magnitude = abs(x)
    difference = real(1) - magnitude
    is_below = magnitude < real(0.5)
    logarithm = vmath.where(
        is_below, vmath.log1p(-magnitude * magnitude), vmath.log(difference * (real(1) + magnitude))
    )
    middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
    root = vmath.sqrt(vmath.sqrt(middle * middle - logarithm / real(0.147)) - middle)
    y = vmath.where(magnitude < real(0.05), magnitude * real(math.sqrt(math.pi) / 2), root)
    product = y * y
    weighted = (magnitude - vmath.erf(y)) * vmath.exp(product)
    is_below_2 = y < real(0)
    below = vmath.where(is_below_2, y, real(0))
    size = vmath.where(is_below_2, -y, y)
    q = real(1) - real(8) / (size + real(4))
    fit = (
        (
            (real(4.827704112741432e-10) * q + real(7.856076819159532e-10)) * q
            + real(-6.272412701927759e-09)
        )
        * q
        + real(-8.178691991062384e-09)
    ) * q + real(5.341721463372293e-08)
    total = (
        ((fit * q + real(3.5559562140052115e-08)) * q + real(-4.109010327406522e-07)) * q
        + real(1.4902980276613844e-07)
    ) * q + real(2.8536197868466286e-06)
    shifted = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    combined = (
        ((shifted * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    combined_2 = (
        ((combined * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((combined_2 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    scaled = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_difference = vmath.log(difference)
    weighted_2 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted, (vmath.log(scaled) - product - log_difference) * scaled
    )
    combined_3 = y + weighted_2
    weighted_3 = combined_3 * combined_3
    weighted_4 = (magnitude - vmath.erf(combined_3)) * vmath.exp(weighted_3)
    is_below_3 = combined_3 < real(0)
    chosen = vmath.where(is_below_3, combined_3, real(0))
    selected = vmath.where(is_below_3, -combined_3, combined_3)
    margin = real(1) - real(8) / (selected + real(4))
    combined_4 = (
        (
            (real(4.827704112741432e-10) * margin + real(7.856076819159532e-10)) * margin
            + real(-6.272412701927759e-09)
        )
        * margin
        + real(-8.178691991062384e-09)
    ) * margin + real(5.341721463372293e-08)
    combined_5 = (
        (
            (combined_4 * margin + real(3.5559562140052115e-08)) * margin
            + real(-4.109010327406522e-07)
        )
        * margin
        + real(1.4902980276613844e-07)
    ) * margin + real(2.8536197868466286e-06)
    combined_6 = (
        (
            (combined_5 * margin + real(-5.612570177224829e-06)) * margin
            + real(-1.2199058971039975e-05)
        )
        * margin
        + real(7.531155892581035e-05)
    ) * margin + real(-9.962850206092407e-05)
    combined_7 = (
        (
            (combined_6 * margin + real(-0.00037888685709194423)) * margin
            + real(0.0025159850162743474)
        )
        * margin
        + real(-0.00809886698996213)
    ) * margin + real(0.0185837577659216)
    combined_8 = (
        ((combined_7 * margin + real(-0.033165182910251834)) * margin + real(0.04686641749932586))
        * margin
        + real(-0.05051953301792647)
    ) * margin + real(0.0340485271273431)
    ratio = (
        ((combined_8 * margin + real(0.007689826051305081)) * margin + real(-0.06981055842028125))
        * margin
        + real(0.6164975593127763)
    ) / (selected + real(0.5))
    masked = vmath.where(is_below_3, real(2) * vmath.exp(chosen * chosen) - ratio, ratio)
    weighted_5 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_4, (vmath.log(masked) - weighted_3 - log_difference) * masked
    )
    combined_9 = combined_3 + weighted_5
    weighted_6 = combined_9 * combined_9
    weighted_7 = (magnitude - vmath.erf(combined_9)) * vmath.exp(weighted_6)
    is_below_4 = combined_9 < real(0)
    masked_2 = vmath.where(is_below_4, combined_9, real(0))
    masked_3 = vmath.where(is_below_4, -combined_9, combined_9)
    gap = real(1) - real(8) / (masked_3 + real(4))
    combined_10 = (
        (
            (real(4.827704112741432e-10) * gap + real(7.856076819159532e-10)) * gap
            + real(-6.272412701927759e-09)
        )
        * gap
        + real(-8.178691991062384e-09)
    ) * gap + real(5.341721463372293e-08)
    combined_11 = (
        ((combined_10 * gap + real(3.5559562140052115e-08)) * gap + real(-4.109010327406522e-07))
        * gap
        + real(1.4902980276613844e-07)
    ) * gap + real(2.8536197868466286e-06)
    combined_12 = (
        ((combined_11 * gap + real(-5.612570177224829e-06)) * gap + real(-1.2199058971039975e-05))
        * gap
        + real(7.531155892581035e-05)
    ) * gap + real(-9.962850206092407e-05)
    combined_13 = (
        ((combined_12 * gap + real(-0.00037888685709194423)) * gap + real(0.0025159850162743474))
        * gap
        + real(-0.00809886698996213)
    ) * gap + real(0.0185837577659216)
    combined_14 = (
        ((combined_13 * gap + real(-0.033165182910251834)) * gap + real(0.04686641749932586)) * gap
        + real(-0.05051953301792647)
    ) * gap + real(0.0340485271273431)
    quotient = (
        ((combined_14 * gap + real(0.007689826051305081)) * gap + real(-0.06981055842028125)) * gap
        + real(0.6164975593127763)
    ) / (masked_3 + real(0.5))
    masked_4 = vmath.where(
        is_below_4, real(2) * vmath.exp(masked_2 * masked_2) - quotient, quotient
    )
    weighted_8 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_7, (vmath.log(masked_4) - weighted_6 - log_difference) * masked_4
    )
    return vmath.copysign(
        vmath.where(difference == real(0), real(math.inf), combined_9 + weighted_8), x
    )


@elementwise
def erfinv_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return grad * real(math.sqrt(math.pi) / 2) * vmath.exp(out * out)


@elementwise
def i0_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    root = vmath.exp(size / real(2))
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + (real(1) + (real(1) + t * real(1 / 1156)) * (t * real(1 / 1089))) * (
        t * real(1 / 1024)
    )
    product = (real(1) + (real(1) + near * (t * real(1 / 961))) * (t * real(1 / 900))) * (
        t * real(1 / 841)
    )
    total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 784))) * (t * real(1 / 729))
    scaled = (real(1) + (real(1) + total * (t * real(1 / 676))) * (t * real(0.0016))) * (
        t * real(1 / 576)
    )
    shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 529))) * (t * real(1 / 484))
    weighted = (real(1) + (real(1) + shifted * (t * real(1 / 441))) * (t * real(0.0025))) * (
        t * real(1 / 361)
    )
    combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 324))) * (
        t * real(1 / 289)
    )
    weighted_2 = (real(1) + (real(1) + combined * (t * real(1 / 256))) * (t * real(1 / 225))) * (
        t * real(1 / 196)
    )
    combined_2 = real(1) + (real(1) + (real(1) + weighted_2) * (t * real(1 / 169))) * (
        t * real(1 / 144)
    )
    weighted_3 = (real(1) + (real(1) + combined_2 * (t * real(1 / 121))) * (t * real(0.01))) * (
        t * real(1 / 81)
    )
    combined_3 = real(1) + (real(1) + (real(1) + weighted_3) * (t * real(1 / 64))) * (
        t * real(1 / 49)
    )
    weighted_4 = (real(1) + (real(1) + combined_3 * (t * real(1 / 36))) * (t * real(0.04))) * (
        t * real(0.0625)
    )
    weighted_5 = (
        real(1) + (real(1) + (real(1) + weighted_4) * (t * real(1 / 9))) * (t * real(0.25))
    ) * t
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))) * (
        r * real(9.50625)
    )
    weighted_6 = (real(1) + (real(1) + far * (r * real(1369 / 152))) * (r * real(1225 / 144))) * (
        r * real(1089 / 136)
    )
    combined_4 = real(1) + (real(1) + (real(1) + weighted_6) * (r * real(961 / 128))) * (
        r * real(841 / 120)
    )
    weighted_7 = (
        real(1) + (real(1) + combined_4 * (r * real(729 / 112))) * (r * real(625 / 104))
    ) * (r * real(529 / 96))
    combined_5 = real(1) + (real(1) + (real(1) + weighted_7) * (r * real(441 / 88))) * (
        r * real(4.5125)
    )
    weighted_8 = (
        real(1) + (real(1) + combined_5 * (r * real(289 / 72))) * (r * real(3.515625))
    ) * (r * real(169 / 56))
    combined_6 = real(1) + (real(1) + (real(1) + weighted_8) * (r * real(121 / 48))) * (
        r * real(2.025)
    )
    weighted_9 = (real(1) + (real(1) + combined_6 * (r * real(1.53125))) * (r * real(25 / 24))) * (
        r * real(0.5625)
    )
    ratio = (
        (real(1) + (real(1) + weighted_9) * (r * real(0.125)))
        * (real(1) / vmath.sqrt(large))
        / real(math.sqrt(2 * math.pi))
    )
    chosen = vmath.where(is_below, (real(1) + weighted_5) * vmath.exp(-abs(small)), ratio)
    return vmath.where(abs(root) == real(math.inf), real(math.inf), chosen * root * root)


@elementwise
def i0_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    size = abs(x)
    root = vmath.exp(size / real(2))
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + (real(1) + (real(1) + t * real(1 / 1190)) * (t * real(1 / 1122))) * (
        t * real(1 / 1056)
    )
    product = (real(1) + (real(1) + near * (t * real(1 / 992))) * (t * real(1 / 930))) * (
        t * real(1 / 870)
    )
    total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 812))) * (t * real(1 / 756))
    scaled = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 552))) * (t * real(1 / 506))
    weighted = (real(1) + (real(1) + shifted * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    weighted_2 = (real(1) + (real(1) + combined * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    combined_2 = real(1) + (real(1) + (real(1) + weighted_2) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    weighted_3 = (real(1) + (real(1) + combined_2 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    combined_3 = real(1) + (real(1) + (real(1) + weighted_3) * (t * real(1 / 72))) * (
        t * real(1 / 56)
    )
    weighted_4 = (real(1) + (real(1) + combined_3 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    combined_4 = real(1) + (real(1) + (real(1) + weighted_4) * (t * real(1 / 12))) * (
        t * real(1 / 6)
    )
    ratio = (real(1) + combined_4 * (t * real(0.5))) * small / real(2)
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    weighted_5 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    combined_5 = real(1) + (real(1) + (real(1) + weighted_5) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    weighted_6 = (
        real(1) + (real(1) + combined_5 * (r * real(725 / 112))) * (r * real(621 / 104))
    ) * (r * real(5.46875))
    combined_6 = real(1) + (real(1) + (real(1) + weighted_6) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    weighted_7 = (
        real(1) + (real(1) + combined_6 * (r * real(285 / 72))) * (r * real(3.453125))
    ) * (r * real(165 / 56))
    combined_7 = real(1) + (real(1) + (real(1) + weighted_7) * (r * real(2.4375))) * (
        r * real(1.925)
    )
    weighted_8 = (real(1) + (real(1) + combined_7 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    weighted_9 = (
        difference
        * (real(1) + (real(1) + weighted_8) * (r * real(-0.375)))
        * (real(1) / vmath.sqrt(large))
    )
    selected = vmath.where(
        is_below, ratio * vmath.exp(-abs(small)), weighted_9 / real(math.sqrt(2 * math.pi))
    )
    masked = vmath.where(
        abs(root) == real(math.inf), vmath.copysign(real(math.inf), x), selected * root * root
    )
    return grad * masked


@elementwise
def i0e_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1156)
    total = real(1) + near * (t * real(1 / 1089))
    shifted = real(1) + total * (t * real(1 / 1024))
    combined = real(1) + shifted * (t * real(1 / 961))
    combined_2 = real(1) + combined * (t * real(1 / 900))
    combined_3 = real(1) + combined_2 * (t * real(1 / 841))
    combined_4 = real(1) + combined_3 * (t * real(1 / 784))
    combined_5 = real(1) + combined_4 * (t * real(1 / 729))
    combined_6 = real(1) + combined_5 * (t * real(1 / 676))
    combined_7 = real(1) + combined_6 * (t * real(0.0016))
    combined_8 = real(1) + combined_7 * (t * real(1 / 576))
    combined_9 = real(1) + combined_8 * (t * real(1 / 529))
    combined_10 = real(1) + combined_9 * (t * real(1 / 484))
    combined_11 = real(1) + combined_10 * (t * real(1 / 441))
    combined_12 = real(1) + combined_11 * (t * real(0.0025))
    combined_13 = real(1) + combined_12 * (t * real(1 / 361))
    combined_14 = real(1) + combined_13 * (t * real(1 / 324))
    combined_15 = real(1) + combined_14 * (t * real(1 / 289))
    combined_16 = real(1) + combined_15 * (t * real(1 / 256))
    combined_17 = real(1) + combined_16 * (t * real(1 / 225))
    combined_18 = real(1) + combined_17 * (t * real(1 / 196))
    combined_19 = real(1) + combined_18 * (t * real(1 / 169))
    combined_20 = real(1) + combined_19 * (t * real(1 / 144))
    combined_21 = real(1) + combined_20 * (t * real(1 / 121))
    combined_22 = real(1) + combined_21 * (t * real(0.01))
    combined_23 = real(1) + combined_22 * (t * real(1 / 81))
    combined_24 = real(1) + combined_23 * (t * real(1 / 64))
    combined_25 = real(1) + combined_24 * (t * real(1 / 49))
    combined_26 = real(1) + combined_25 * (t * real(1 / 36))
    combined_27 = real(1) + combined_26 * (t * real(0.04))
    combined_28 = real(1) + combined_27 * (t * real(0.0625))
    combined_29 = real(1) + combined_28 * (t * real(1 / 9))
    combined_30 = real(1) + combined_29 * (t * real(0.25))
    combined_31 = real(1) + combined_30 * t
    product = combined_31 * vmath.exp(-abs(small))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1849 / 176)
    combined_32 = real(1) + far * (r * real(1681 / 168))
    combined_33 = real(1) + combined_32 * (r * real(9.50625))
    combined_34 = real(1) + combined_33 * (r * real(1369 / 152))
    combined_35 = real(1) + combined_34 * (r * real(1225 / 144))
    combined_36 = real(1) + combined_35 * (r * real(1089 / 136))
    combined_37 = real(1) + combined_36 * (r * real(961 / 128))
    combined_38 = real(1) + combined_37 * (r * real(841 / 120))
    combined_39 = real(1) + combined_38 * (r * real(729 / 112))
    combined_40 = real(1) + combined_39 * (r * real(625 / 104))
    combined_41 = real(1) + combined_40 * (r * real(529 / 96))
    combined_42 = real(1) + combined_41 * (r * real(441 / 88))
    combined_43 = real(1) + combined_42 * (r * real(4.5125))
    combined_44 = real(1) + combined_43 * (r * real(289 / 72))
    combined_45 = real(1) + combined_44 * (r * real(3.515625))
    combined_46 = real(1) + combined_45 * (r * real(169 / 56))
    combined_47 = real(1) + combined_46 * (r * real(121 / 48))
    combined_48 = real(1) + combined_47 * (r * real(2.025))
    combined_49 = real(1) + combined_48 * (r * real(1.53125))
    combined_50 = real(1) + combined_49 * (r * real(25 / 24))
    combined_51 = real(1) + combined_50 * (r * real(0.5625))
    combined_52 = real(1) + combined_51 * (r * real(0.125))
    return vmath.where(
        is_below,
        product,
        combined_52 * (real(1) / vmath.sqrt(large)) / real(math.sqrt(2 * math.pi)),
    )


@elementwise
def i0e_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t_slope = vmath.where(is_below, small, real(0)) / real(2)
    near_slope = t_slope / real(1156)
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1156)
    total = near_slope * t / real(1089) + t_slope * near / real(1089)
    shifted = real(1) + near * (t * real(1 / 1089))
    combined = total * t / real(1024) + t_slope * shifted / real(1024)
    combined_2 = real(1) + shifted * (t * real(1 / 1024))
    combined_3 = combined * t / real(961) + t_slope * combined_2 / real(961)
    combined_4 = real(1) + combined_2 * (t * real(1 / 961))
    combined_5 = combined_3 * t / real(900) + t_slope * combined_4 / real(900)
    combined_6 = real(1) + combined_4 * (t * real(1 / 900))
    combined_7 = combined_5 * t / real(841) + t_slope * combined_6 / real(841)
    combined_8 = real(1) + combined_6 * (t * real(1 / 841))
    combined_9 = combined_7 * t / real(784) + t_slope * combined_8 / real(784)
    combined_10 = real(1) + combined_8 * (t * real(1 / 784))
    combined_11 = combined_9 * t / real(729) + t_slope * combined_10 / real(729)
    combined_12 = real(1) + combined_10 * (t * real(1 / 729))
    combined_13 = combined_11 * t / real(676) + t_slope * combined_12 / real(676)
    combined_14 = real(1) + combined_12 * (t * real(1 / 676))
    combined_15 = combined_13 * t / real(625) + t_slope * combined_14 / real(625)
    combined_16 = real(1) + combined_14 * (t * real(0.0016))
    combined_17 = combined_15 * t / real(576) + t_slope * combined_16 / real(576)
    combined_18 = real(1) + combined_16 * (t * real(1 / 576))
    combined_19 = combined_17 * t / real(529) + t_slope * combined_18 / real(529)
    combined_20 = real(1) + combined_18 * (t * real(1 / 529))
    combined_21 = combined_19 * t / real(484) + t_slope * combined_20 / real(484)
    combined_22 = real(1) + combined_20 * (t * real(1 / 484))
    combined_23 = combined_21 * t / real(441) + t_slope * combined_22 / real(441)
    combined_24 = real(1) + combined_22 * (t * real(1 / 441))
    combined_25 = combined_23 * t / real(400) + t_slope * combined_24 / real(400)
    combined_26 = real(1) + combined_24 * (t * real(0.0025))
    combined_27 = combined_25 * t / real(361) + t_slope * combined_26 / real(361)
    combined_28 = real(1) + combined_26 * (t * real(1 / 361))
    combined_29 = combined_27 * t / real(324) + t_slope * combined_28 / real(324)
    combined_30 = real(1) + combined_28 * (t * real(1 / 324))
    combined_31 = combined_29 * t / real(289) + t_slope * combined_30 / real(289)
    combined_32 = real(1) + combined_30 * (t * real(1 / 289))
    combined_33 = combined_31 * t / real(256) + t_slope * combined_32 / real(256)
    combined_34 = real(1) + combined_32 * (t * real(1 / 256))
    combined_35 = combined_33 * t / real(225) + t_slope * combined_34 / real(225)
    combined_36 = real(1) + combined_34 * (t * real(1 / 225))
    combined_37 = combined_35 * t / real(196) + t_slope * combined_36 / real(196)
    combined_38 = real(1) + combined_36 * (t * real(1 / 196))
    combined_39 = combined_37 * t / real(169) + t_slope * combined_38 / real(169)
    combined_40 = real(1) + combined_38 * (t * real(1 / 169))
    combined_41 = combined_39 * t / real(144) + t_slope * combined_40 / real(144)
    combined_42 = real(1) + combined_40 * (t * real(1 / 144))
    combined_43 = combined_41 * t / real(121) + t_slope * combined_42 / real(121)
    combined_44 = real(1) + combined_42 * (t * real(1 / 121))
    combined_45 = combined_43 * t / real(100) + t_slope * combined_44 / real(100)
    combined_46 = real(1) + combined_44 * (t * real(0.01))
    combined_47 = combined_45 * t / real(81) + t_slope * combined_46 / real(81)
    combined_48 = real(1) + combined_46 * (t * real(1 / 81))
    combined_49 = combined_47 * t / real(64) + t_slope * combined_48 / real(64)
    combined_50 = real(1) + combined_48 * (t * real(1 / 64))
    combined_51 = combined_49 * t / real(49) + t_slope * combined_50 / real(49)
    combined_52 = real(1) + combined_50 * (t * real(1 / 49))
    combined_53 = combined_51 * t / real(36) + t_slope * combined_52 / real(36)
    combined_54 = real(1) + combined_52 * (t * real(1 / 36))
    combined_55 = combined_53 * t / real(25) + t_slope * combined_54 / real(25)
    combined_56 = real(1) + combined_54 * (t * real(0.04))
    combined_57 = combined_55 * t / real(16) + t_slope * combined_56 / real(16)
    combined_58 = real(1) + combined_56 * (t * real(0.0625))
    combined_59 = combined_57 * t / real(9) + t_slope * combined_58 / real(9)
    combined_60 = real(1) + combined_58 * (t * real(1 / 9))
    combined_61 = combined_59 * t / real(4) + t_slope * combined_60 / real(4)
    combined_62 = real(1) + combined_60 * (t * real(0.25))
    combined_63 = combined_61 * t + t_slope * combined_62
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(small > real(0), real(1), real(0))
    combined_64 = real(1) + combined_62 * t
    product = -(chosen - vmath.where(small < real(0), real(1), real(0))) * exp_term * combined_64
    selected = vmath.where(is_below, product, real(0))
    masked = vmath.where(x > real(0), real(1), real(0))
    size_slope = masked - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1849 / 176)
    masked_2 = vmath.where(
        is_below, real(0), real(-1681) * size_slope * r / large * far / real(168)
    )
    far_slope = (
        vmath.where(is_below, real(0), real(-105.1193520021645) * size_slope * r / large * r)
        + masked_2
    )
    combined_65 = real(1) + far * (r * real(1681 / 168))
    masked_3 = vmath.where(is_below, real(0), real(-9.50625) * size_slope * r / large * combined_65)
    combined_66 = real(9.50625) * far_slope * r + masked_3
    combined_67 = real(1) + combined_65 * (r * real(9.50625))
    masked_4 = vmath.where(
        is_below, real(0), real(-1369) * size_slope * r / large * combined_67 / real(152)
    )
    combined_68 = real(1369) * combined_66 * r / real(152) + masked_4
    combined_69 = real(1) + combined_67 * (r * real(1369 / 152))
    masked_5 = vmath.where(
        is_below, real(0), real(-1225) * size_slope * r / large * combined_69 / real(144)
    )
    combined_70 = real(1225) * combined_68 * r / real(144) + masked_5
    combined_71 = real(1) + combined_69 * (r * real(1225 / 144))
    masked_6 = vmath.where(
        is_below, real(0), real(-1089) * size_slope * r / large * combined_71 / real(136)
    )
    combined_72 = real(1089) * combined_70 * r / real(136) + masked_6
    combined_73 = real(1) + combined_71 * (r * real(1089 / 136))
    masked_7 = vmath.where(
        is_below, real(0), real(-7.5078125) * size_slope * r / large * combined_73
    )
    combined_74 = real(7.5078125) * combined_72 * r + masked_7
    combined_75 = real(1) + combined_73 * (r * real(961 / 128))
    masked_8 = vmath.where(
        is_below, real(0), real(-841) * size_slope * r / large * combined_75 / real(120)
    )
    combined_76 = real(841) * combined_74 * r / real(120) + masked_8
    combined_77 = real(1) + combined_75 * (r * real(841 / 120))
    masked_9 = vmath.where(
        is_below, real(0), real(-729) * size_slope * r / large * combined_77 / real(112)
    )
    combined_78 = real(729) * combined_76 * r / real(112) + masked_9
    combined_79 = real(1) + combined_77 * (r * real(729 / 112))
    masked_10 = vmath.where(
        is_below, real(0), real(-625) * size_slope * r / large * combined_79 / real(104)
    )
    combined_80 = real(625) * combined_78 * r / real(104) + masked_10
    combined_81 = real(1) + combined_79 * (r * real(625 / 104))
    masked_11 = vmath.where(
        is_below, real(0), real(-529) * size_slope * r / large * combined_81 / real(96)
    )
    combined_82 = real(529) * combined_80 * r / real(96) + masked_11
    combined_83 = real(1) + combined_81 * (r * real(529 / 96))
    masked_12 = vmath.where(
        is_below, real(0), real(-441) * size_slope * r / large * combined_83 / real(88)
    )
    combined_84 = real(441) * combined_82 * r / real(88) + masked_12
    combined_85 = real(1) + combined_83 * (r * real(441 / 88))
    masked_13 = vmath.where(is_below, real(0), real(-4.5125) * size_slope * r / large * combined_85)
    combined_86 = real(4.5125) * combined_84 * r + masked_13
    combined_87 = real(1) + combined_85 * (r * real(4.5125))
    masked_14 = vmath.where(
        is_below, real(0), real(-289) * size_slope * r / large * combined_87 / real(72)
    )
    combined_88 = real(289) * combined_86 * r / real(72) + masked_14
    combined_89 = real(1) + combined_87 * (r * real(289 / 72))
    masked_15 = vmath.where(
        is_below, real(0), real(-3.515625) * size_slope * r / large * combined_89
    )
    combined_90 = real(3.515625) * combined_88 * r + masked_15
    combined_91 = real(1) + combined_89 * (r * real(3.515625))
    masked_16 = vmath.where(
        is_below, real(0), real(-169) * size_slope * r / large * combined_91 / real(56)
    )
    combined_92 = real(169) * combined_90 * r / real(56) + masked_16
    combined_93 = real(1) + combined_91 * (r * real(169 / 56))
    masked_17 = vmath.where(
        is_below, real(0), real(-121) * size_slope * r / large * combined_93 / real(48)
    )
    combined_94 = real(121) * combined_92 * r / real(48) + masked_17
    combined_95 = real(1) + combined_93 * (r * real(121 / 48))
    masked_18 = vmath.where(is_below, real(0), real(-2.025) * size_slope * r / large * combined_95)
    combined_96 = real(2.025) * combined_94 * r + masked_18
    combined_97 = real(1) + combined_95 * (r * real(2.025))
    masked_19 = vmath.where(
        is_below, real(0), real(-1.53125) * size_slope * r / large * combined_97
    )
    combined_98 = real(1.53125) * combined_96 * r + masked_19
    combined_99 = real(1) + combined_97 * (r * real(1.53125))
    masked_20 = vmath.where(
        is_below, real(0), real(-25) * size_slope * r / large * combined_99 / real(24)
    )
    combined_100 = real(25) * combined_98 * r / real(24) + masked_20
    combined_101 = real(1) + combined_99 * (r * real(25 / 24))
    masked_21 = vmath.where(
        is_below, real(0), real(-0.5625) * size_slope * r / large * combined_101
    )
    combined_102 = real(0.5625) * combined_100 * r + masked_21
    negated = -size_slope
    combined_103 = real(1) + combined_101 * (r * real(0.5625))
    masked_22 = vmath.where(is_below, real(0), negated * r / large * combined_103 / real(8))
    combined_104 = combined_102 * r / real(8) + masked_22
    inverse_root = real(1) / vmath.sqrt(large)
    combined_105 = real(1) + combined_103 * (r * real(0.125))
    masked_23 = vmath.where(
        is_below,
        real(0),
        negated * inverse_root * inverse_root * inverse_root * combined_105 / real(2),
    )
    chosen_slope = vmath.where(
        is_below,
        combined_63 * exp_term + selected,
        (combined_104 * inverse_root + masked_23) / real(math.sqrt(2 * math.pi)),
    )
    return grad * chosen_slope


@elementwise
def i1_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    root = vmath.exp(size / real(2))
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + (real(1) + (real(1) + t * real(1 / 1190)) * (t * real(1 / 1122))) * (
        t * real(1 / 1056)
    )
    product = (real(1) + (real(1) + near * (t * real(1 / 992))) * (t * real(1 / 930))) * (
        t * real(1 / 870)
    )
    total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 812))) * (t * real(1 / 756))
    scaled = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 552))) * (t * real(1 / 506))
    weighted = (real(1) + (real(1) + shifted * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    weighted_2 = (real(1) + (real(1) + combined * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    combined_2 = real(1) + (real(1) + (real(1) + weighted_2) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    weighted_3 = (real(1) + (real(1) + combined_2 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    combined_3 = real(1) + (real(1) + (real(1) + weighted_3) * (t * real(1 / 72))) * (
        t * real(1 / 56)
    )
    weighted_4 = (real(1) + (real(1) + combined_3 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    combined_4 = real(1) + (real(1) + (real(1) + weighted_4) * (t * real(1 / 12))) * (
        t * real(1 / 6)
    )
    ratio = (real(1) + combined_4 * (t * real(0.5))) * small / real(2)
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    weighted_5 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    combined_5 = real(1) + (real(1) + (real(1) + weighted_5) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    weighted_6 = (
        real(1) + (real(1) + combined_5 * (r * real(725 / 112))) * (r * real(621 / 104))
    ) * (r * real(5.46875))
    combined_6 = real(1) + (real(1) + (real(1) + weighted_6) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    weighted_7 = (
        real(1) + (real(1) + combined_6 * (r * real(285 / 72))) * (r * real(3.453125))
    ) * (r * real(165 / 56))
    combined_7 = real(1) + (real(1) + (real(1) + weighted_7) * (r * real(2.4375))) * (
        r * real(1.925)
    )
    weighted_8 = (real(1) + (real(1) + combined_7 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    weighted_9 = (
        difference
        * (real(1) + (real(1) + weighted_8) * (r * real(-0.375)))
        * (real(1) / vmath.sqrt(large))
    )
    selected = vmath.where(
        is_below, ratio * vmath.exp(-abs(small)), weighted_9 / real(math.sqrt(2 * math.pi))
    )
    return vmath.where(
        abs(root) == real(math.inf), vmath.copysign(real(math.inf), x), selected * root * root
    )


@elementwise
def i1_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    size = abs(x)
    tiny = size < real(1e-05)
    root = vmath.exp(size / real(2))
    is_equal = abs(root) == real(math.inf)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + (real(1) + (real(1) + t * real(1 / 1190)) * (t * real(1 / 1122))) * (
        t * real(1 / 1056)
    )
    product = (real(1) + (real(1) + near * (t * real(1 / 992))) * (t * real(1 / 930))) * (
        t * real(1 / 870)
    )
    total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 812))) * (t * real(1 / 756))
    scaled = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 552))) * (t * real(1 / 506))
    weighted = (real(1) + (real(1) + shifted * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    weighted_2 = (real(1) + (real(1) + combined * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    combined_2 = real(1) + (real(1) + (real(1) + weighted_2) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    weighted_3 = (real(1) + (real(1) + combined_2 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    combined_3 = real(1) + (real(1) + (real(1) + weighted_3) * (t * real(1 / 72))) * (
        t * real(1 / 56)
    )
    weighted_4 = (real(1) + (real(1) + combined_3 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    combined_4 = real(1) + (real(1) + (real(1) + weighted_4) * (t * real(1 / 12))) * (
        t * real(1 / 6)
    )
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    weighted_5 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    combined_5 = real(1) + (real(1) + (real(1) + weighted_5) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    weighted_6 = (
        real(1) + (real(1) + combined_5 * (r * real(725 / 112))) * (r * real(621 / 104))
    ) * (r * real(5.46875))
    combined_6 = real(1) + (real(1) + (real(1) + weighted_6) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    weighted_7 = (
        real(1) + (real(1) + combined_6 * (r * real(285 / 72))) * (r * real(3.453125))
    ) * (r * real(165 / 56))
    combined_7 = real(1) + (real(1) + (real(1) + weighted_7) * (r * real(2.4375))) * (
        r * real(1.925)
    )
    weighted_8 = (real(1) + (real(1) + combined_7 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    inverse_root = real(1) / vmath.sqrt(large)
    ratio = (
        difference
        * (real(1) + (real(1) + weighted_8) * (r * real(-0.375)))
        * inverse_root
        / real(math.sqrt(2 * math.pi))
    )
    selected = vmath.where(
        is_below, (real(1) + combined_4 * (t * real(0.5))) * small / real(2) * exp_term, ratio
    )
    masked = vmath.where(is_equal, vmath.copysign(real(math.inf), x), selected * root * root)
    masked_2 = vmath.where(
        tiny, real(0.5) + x * x / real(16), masked / vmath.where(tiny, real(1), x)
    )
    combined_8 = real(1) + (real(1) + (real(1) + t * real(1 / 1156)) * (t * real(1 / 1089))) * (
        t * real(1 / 1024)
    )
    weighted_9 = (real(1) + (real(1) + combined_8 * (t * real(1 / 961))) * (t * real(1 / 900))) * (
        t * real(1 / 841)
    )
    combined_9 = real(1) + (real(1) + (real(1) + weighted_9) * (t * real(1 / 784))) * (
        t * real(1 / 729)
    )
    weighted_10 = (real(1) + (real(1) + combined_9 * (t * real(1 / 676))) * (t * real(0.0016))) * (
        t * real(1 / 576)
    )
    combined_10 = real(1) + (real(1) + (real(1) + weighted_10) * (t * real(1 / 529))) * (
        t * real(1 / 484)
    )
    weighted_11 = (real(1) + (real(1) + combined_10 * (t * real(1 / 441))) * (t * real(0.0025))) * (
        t * real(1 / 361)
    )
    combined_11 = real(1) + (real(1) + (real(1) + weighted_11) * (t * real(1 / 324))) * (
        t * real(1 / 289)
    )
    weighted_12 = (
        real(1) + (real(1) + combined_11 * (t * real(1 / 256))) * (t * real(1 / 225))
    ) * (t * real(1 / 196))
    combined_12 = real(1) + (real(1) + (real(1) + weighted_12) * (t * real(1 / 169))) * (
        t * real(1 / 144)
    )
    weighted_13 = (real(1) + (real(1) + combined_12 * (t * real(1 / 121))) * (t * real(0.01))) * (
        t * real(1 / 81)
    )
    combined_13 = real(1) + (real(1) + (real(1) + weighted_13) * (t * real(1 / 64))) * (
        t * real(1 / 49)
    )
    weighted_14 = (real(1) + (real(1) + combined_13 * (t * real(1 / 36))) * (t * real(0.04))) * (
        t * real(0.0625)
    )
    weighted_15 = (
        real(1) + (real(1) + (real(1) + weighted_14) * (t * real(1 / 9))) * (t * real(0.25))
    ) * t
    combined_14 = real(1) + (
        real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))
    ) * (r * real(9.50625))
    weighted_16 = (
        real(1) + (real(1) + combined_14 * (r * real(1369 / 152))) * (r * real(1225 / 144))
    ) * (r * real(1089 / 136))
    combined_15 = real(1) + (real(1) + (real(1) + weighted_16) * (r * real(961 / 128))) * (
        r * real(841 / 120)
    )
    weighted_17 = (
        real(1) + (real(1) + combined_15 * (r * real(729 / 112))) * (r * real(625 / 104))
    ) * (r * real(529 / 96))
    combined_16 = real(1) + (real(1) + (real(1) + weighted_17) * (r * real(441 / 88))) * (
        r * real(4.5125)
    )
    weighted_18 = (
        real(1) + (real(1) + combined_16 * (r * real(289 / 72))) * (r * real(3.515625))
    ) * (r * real(169 / 56))
    combined_17 = real(1) + (real(1) + (real(1) + weighted_18) * (r * real(121 / 48))) * (
        r * real(2.025)
    )
    weighted_19 = (
        real(1) + (real(1) + combined_17 * (r * real(1.53125))) * (r * real(25 / 24))
    ) * (r * real(0.5625))
    quotient = (
        (real(1) + (real(1) + weighted_19) * (r * real(0.125)))
        * inverse_root
        / real(math.sqrt(2 * math.pi))
    )
    masked_3 = vmath.where(
        is_equal,
        real(math.inf),
        vmath.where(is_below, (real(1) + weighted_15) * exp_term, quotient) * root * root,
    )
    return grad * vmath.where(abs(masked_2) == real(math.inf), real(math.inf), masked_3 - masked_2)


@elementwise
def i1e_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1190)
    total = real(1) + near * (t * real(1 / 1122))
    shifted = real(1) + total * (t * real(1 / 1056))
    combined = real(1) + shifted * (t * real(1 / 992))
    combined_2 = real(1) + combined * (t * real(1 / 930))
    combined_3 = real(1) + combined_2 * (t * real(1 / 870))
    combined_4 = real(1) + combined_3 * (t * real(1 / 812))
    combined_5 = real(1) + combined_4 * (t * real(1 / 756))
    combined_6 = real(1) + combined_5 * (t * real(1 / 702))
    combined_7 = real(1) + combined_6 * (t * real(1 / 650))
    combined_8 = real(1) + combined_7 * (t * real(1 / 600))
    combined_9 = real(1) + combined_8 * (t * real(1 / 552))
    combined_10 = real(1) + combined_9 * (t * real(1 / 506))
    combined_11 = real(1) + combined_10 * (t * real(1 / 462))
    combined_12 = real(1) + combined_11 * (t * real(1 / 420))
    combined_13 = real(1) + combined_12 * (t * real(1 / 380))
    combined_14 = real(1) + combined_13 * (t * real(1 / 342))
    combined_15 = real(1) + combined_14 * (t * real(1 / 306))
    combined_16 = real(1) + combined_15 * (t * real(1 / 272))
    combined_17 = real(1) + combined_16 * (t * real(1 / 240))
    combined_18 = real(1) + combined_17 * (t * real(1 / 210))
    combined_19 = real(1) + combined_18 * (t * real(1 / 182))
    combined_20 = real(1) + combined_19 * (t * real(1 / 156))
    combined_21 = real(1) + combined_20 * (t * real(1 / 132))
    combined_22 = real(1) + combined_21 * (t * real(1 / 110))
    combined_23 = real(1) + combined_22 * (t * real(1 / 90))
    combined_24 = real(1) + combined_23 * (t * real(1 / 72))
    combined_25 = real(1) + combined_24 * (t * real(1 / 56))
    combined_26 = real(1) + combined_25 * (t * real(1 / 42))
    combined_27 = real(1) + combined_26 * (t * real(1 / 30))
    combined_28 = real(1) + combined_27 * (t * real(0.05))
    combined_29 = real(1) + combined_28 * (t * real(1 / 12))
    combined_30 = real(1) + combined_29 * (t * real(1 / 6))
    combined_31 = real(1) + combined_30 * (t * real(0.5))
    scaled = combined_31 * small / real(2) * vmath.exp(-abs(small))
    chosen = vmath.where(x > real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1845 / 176)
    combined_32 = real(1) + far * (r * real(1677 / 168))
    combined_33 = real(1) + combined_32 * (r * real(9.48125))
    combined_34 = real(1) + combined_33 * (r * real(1365 / 152))
    combined_35 = real(1) + combined_34 * (r * real(1221 / 144))
    combined_36 = real(1) + combined_35 * (r * real(1085 / 136))
    combined_37 = real(1) + combined_36 * (r * real(957 / 128))
    combined_38 = real(1) + combined_37 * (r * real(6.975))
    combined_39 = real(1) + combined_38 * (r * real(725 / 112))
    combined_40 = real(1) + combined_39 * (r * real(621 / 104))
    combined_41 = real(1) + combined_40 * (r * real(5.46875))
    combined_42 = real(1) + combined_41 * (r * real(437 / 88))
    combined_43 = real(1) + combined_42 * (r * real(4.4625))
    combined_44 = real(1) + combined_43 * (r * real(285 / 72))
    combined_45 = real(1) + combined_44 * (r * real(3.453125))
    combined_46 = real(1) + combined_45 * (r * real(165 / 56))
    combined_47 = real(1) + combined_46 * (r * real(2.4375))
    combined_48 = real(1) + combined_47 * (r * real(1.925))
    combined_49 = real(1) + combined_48 * (r * real(1.40625))
    combined_50 = real(1) + combined_49 * (r * real(0.875))
    combined_51 = real(1) + combined_50 * (r * real(0.3125))
    combined_52 = real(1) + combined_51 * (r * real(-0.375))
    product = (chosen - vmath.where(x < real(0), real(1), real(0))) * combined_52
    return vmath.where(
        is_below, scaled, product * (real(1) / vmath.sqrt(large)) / real(math.sqrt(2 * math.pi))
    )


@elementwise
def i1e_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t_slope = vmath.where(is_below, small, real(0)) / real(2)
    near_slope = t_slope / real(1190)
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1190)
    total = near_slope * t / real(1122) + t_slope * near / real(1122)
    shifted = real(1) + near * (t * real(1 / 1122))
    combined = total * t / real(1056) + t_slope * shifted / real(1056)
    combined_2 = real(1) + shifted * (t * real(1 / 1056))
    combined_3 = combined * t / real(992) + t_slope * combined_2 / real(992)
    combined_4 = real(1) + combined_2 * (t * real(1 / 992))
    combined_5 = combined_3 * t / real(930) + t_slope * combined_4 / real(930)
    combined_6 = real(1) + combined_4 * (t * real(1 / 930))
    combined_7 = combined_5 * t / real(870) + t_slope * combined_6 / real(870)
    combined_8 = real(1) + combined_6 * (t * real(1 / 870))
    combined_9 = combined_7 * t / real(812) + t_slope * combined_8 / real(812)
    combined_10 = real(1) + combined_8 * (t * real(1 / 812))
    combined_11 = combined_9 * t / real(756) + t_slope * combined_10 / real(756)
    combined_12 = real(1) + combined_10 * (t * real(1 / 756))
    combined_13 = combined_11 * t / real(702) + t_slope * combined_12 / real(702)
    combined_14 = real(1) + combined_12 * (t * real(1 / 702))
    combined_15 = combined_13 * t / real(650) + t_slope * combined_14 / real(650)
    combined_16 = real(1) + combined_14 * (t * real(1 / 650))
    combined_17 = combined_15 * t / real(600) + t_slope * combined_16 / real(600)
    combined_18 = real(1) + combined_16 * (t * real(1 / 600))
    combined_19 = combined_17 * t / real(552) + t_slope * combined_18 / real(552)
    combined_20 = real(1) + combined_18 * (t * real(1 / 552))
    combined_21 = combined_19 * t / real(506) + t_slope * combined_20 / real(506)
    combined_22 = real(1) + combined_20 * (t * real(1 / 506))
    combined_23 = combined_21 * t / real(462) + t_slope * combined_22 / real(462)
    combined_24 = real(1) + combined_22 * (t * real(1 / 462))
    combined_25 = combined_23 * t / real(420) + t_slope * combined_24 / real(420)
    combined_26 = real(1) + combined_24 * (t * real(1 / 420))
    combined_27 = combined_25 * t / real(380) + t_slope * combined_26 / real(380)
    combined_28 = real(1) + combined_26 * (t * real(1 / 380))
    combined_29 = combined_27 * t / real(342) + t_slope * combined_28 / real(342)
    combined_30 = real(1) + combined_28 * (t * real(1 / 342))
    combined_31 = combined_29 * t / real(306) + t_slope * combined_30 / real(306)
    combined_32 = real(1) + combined_30 * (t * real(1 / 306))
    combined_33 = combined_31 * t / real(272) + t_slope * combined_32 / real(272)
    combined_34 = real(1) + combined_32 * (t * real(1 / 272))
    combined_35 = combined_33 * t / real(240) + t_slope * combined_34 / real(240)
    combined_36 = real(1) + combined_34 * (t * real(1 / 240))
    combined_37 = combined_35 * t / real(210) + t_slope * combined_36 / real(210)
    combined_38 = real(1) + combined_36 * (t * real(1 / 210))
    combined_39 = combined_37 * t / real(182) + t_slope * combined_38 / real(182)
    combined_40 = real(1) + combined_38 * (t * real(1 / 182))
    combined_41 = combined_39 * t / real(156) + t_slope * combined_40 / real(156)
    combined_42 = real(1) + combined_40 * (t * real(1 / 156))
    combined_43 = combined_41 * t / real(132) + t_slope * combined_42 / real(132)
    combined_44 = real(1) + combined_42 * (t * real(1 / 132))
    combined_45 = combined_43 * t / real(110) + t_slope * combined_44 / real(110)
    combined_46 = real(1) + combined_44 * (t * real(1 / 110))
    combined_47 = combined_45 * t / real(90) + t_slope * combined_46 / real(90)
    combined_48 = real(1) + combined_46 * (t * real(1 / 90))
    combined_49 = combined_47 * t / real(72) + t_slope * combined_48 / real(72)
    combined_50 = real(1) + combined_48 * (t * real(1 / 72))
    combined_51 = combined_49 * t / real(56) + t_slope * combined_50 / real(56)
    combined_52 = real(1) + combined_50 * (t * real(1 / 56))
    combined_53 = combined_51 * t / real(42) + t_slope * combined_52 / real(42)
    combined_54 = real(1) + combined_52 * (t * real(1 / 42))
    combined_55 = combined_53 * t / real(30) + t_slope * combined_54 / real(30)
    combined_56 = real(1) + combined_54 * (t * real(1 / 30))
    combined_57 = combined_55 * t / real(20) + t_slope * combined_56 / real(20)
    combined_58 = real(1) + combined_56 * (t * real(0.05))
    combined_59 = combined_57 * t / real(12) + t_slope * combined_58 / real(12)
    combined_60 = real(1) + combined_58 * (t * real(1 / 12))
    combined_61 = combined_59 * t / real(6) + t_slope * combined_60 / real(6)
    combined_62 = real(1) + combined_60 * (t * real(1 / 6))
    combined_63 = combined_61 * t / real(2) + t_slope * combined_62 / real(2)
    combined_64 = real(1) + combined_62 * (t * real(0.5))
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(small > real(0), real(1), real(0))
    product = -(chosen - vmath.where(small < real(0), real(1), real(0))) * exp_term * combined_64
    selected = vmath.where(is_below, product * small / real(2), real(0))
    product_slope = (
        combined_63 * small + vmath.where(is_below, combined_64, real(0))
    ) * exp_term / real(2) + selected
    masked = vmath.where(x > real(0), real(1), real(0))
    size_slope = masked - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1845 / 176)
    masked_2 = vmath.where(is_below, real(0), real(-559) * size_slope * r / large * far / real(56))
    far_slope = (
        vmath.where(is_below, real(0), real(-104.64234983766234) * size_slope * r / large * r)
        + masked_2
    )
    combined_65 = real(1) + far * (r * real(1677 / 168))
    masked_3 = vmath.where(is_below, real(0), real(-9.48125) * size_slope * r / large * combined_65)
    combined_66 = real(9.48125) * far_slope * r + masked_3
    combined_67 = real(1) + combined_65 * (r * real(9.48125))
    masked_4 = vmath.where(
        is_below, real(0), real(-1365) * size_slope * r / large * combined_67 / real(152)
    )
    combined_68 = real(1365) * combined_66 * r / real(152) + masked_4
    combined_69 = real(1) + combined_67 * (r * real(1365 / 152))
    masked_5 = vmath.where(
        is_below, real(0), real(-407) * size_slope * r / large * combined_69 / real(48)
    )
    combined_70 = real(407) * combined_68 * r / real(48) + masked_5
    combined_71 = real(1) + combined_69 * (r * real(1221 / 144))
    masked_6 = vmath.where(
        is_below, real(0), real(-1085) * size_slope * r / large * combined_71 / real(136)
    )
    combined_72 = real(1085) * combined_70 * r / real(136) + masked_6
    combined_73 = real(1) + combined_71 * (r * real(1085 / 136))
    masked_7 = vmath.where(
        is_below, real(0), real(-7.4765625) * size_slope * r / large * combined_73
    )
    combined_74 = real(7.4765625) * combined_72 * r + masked_7
    combined_75 = real(1) + combined_73 * (r * real(957 / 128))
    masked_8 = vmath.where(is_below, real(0), real(-6.975) * size_slope * r / large * combined_75)
    combined_76 = real(6.975) * combined_74 * r + masked_8
    combined_77 = real(1) + combined_75 * (r * real(6.975))
    masked_9 = vmath.where(
        is_below, real(0), real(-725) * size_slope * r / large * combined_77 / real(112)
    )
    combined_78 = real(725) * combined_76 * r / real(112) + masked_9
    combined_79 = real(1) + combined_77 * (r * real(725 / 112))
    masked_10 = vmath.where(
        is_below, real(0), real(-621) * size_slope * r / large * combined_79 / real(104)
    )
    combined_80 = real(621) * combined_78 * r / real(104) + masked_10
    combined_81 = real(1) + combined_79 * (r * real(621 / 104))
    masked_11 = vmath.where(
        is_below, real(0), real(-5.46875) * size_slope * r / large * combined_81
    )
    combined_82 = real(5.46875) * combined_80 * r + masked_11
    combined_83 = real(1) + combined_81 * (r * real(5.46875))
    masked_12 = vmath.where(
        is_below, real(0), real(-437) * size_slope * r / large * combined_83 / real(88)
    )
    combined_84 = real(437) * combined_82 * r / real(88) + masked_12
    combined_85 = real(1) + combined_83 * (r * real(437 / 88))
    masked_13 = vmath.where(is_below, real(0), real(-4.4625) * size_slope * r / large * combined_85)
    combined_86 = real(4.4625) * combined_84 * r + masked_13
    combined_87 = real(1) + combined_85 * (r * real(4.4625))
    masked_14 = vmath.where(
        is_below, real(0), real(-95) * size_slope * r / large * combined_87 / real(24)
    )
    combined_88 = real(95) * combined_86 * r / real(24) + masked_14
    combined_89 = real(1) + combined_87 * (r * real(285 / 72))
    masked_15 = vmath.where(
        is_below, real(0), real(-3.453125) * size_slope * r / large * combined_89
    )
    combined_90 = real(3.453125) * combined_88 * r + masked_15
    combined_91 = real(1) + combined_89 * (r * real(3.453125))
    masked_16 = vmath.where(
        is_below, real(0), real(-165) * size_slope * r / large * combined_91 / real(56)
    )
    combined_92 = real(165) * combined_90 * r / real(56) + masked_16
    combined_93 = real(1) + combined_91 * (r * real(165 / 56))
    masked_17 = vmath.where(is_below, real(0), real(-2.4375) * size_slope * r / large * combined_93)
    combined_94 = real(2.4375) * combined_92 * r + masked_17
    combined_95 = real(1) + combined_93 * (r * real(2.4375))
    masked_18 = vmath.where(is_below, real(0), real(-1.925) * size_slope * r / large * combined_95)
    combined_96 = real(1.925) * combined_94 * r + masked_18
    combined_97 = real(1) + combined_95 * (r * real(1.925))
    masked_19 = vmath.where(
        is_below, real(0), real(-1.40625) * size_slope * r / large * combined_97
    )
    combined_98 = real(1.40625) * combined_96 * r + masked_19
    combined_99 = real(1) + combined_97 * (r * real(1.40625))
    masked_20 = vmath.where(is_below, real(0), real(-0.875) * size_slope * r / large * combined_99)
    combined_100 = real(0.875) * combined_98 * r + masked_20
    combined_101 = real(1) + combined_99 * (r * real(0.875))
    masked_21 = vmath.where(
        is_below, real(0), real(-0.3125) * size_slope * r / large * combined_101
    )
    combined_102 = real(0.3125) * combined_100 * r + masked_21
    combined_103 = real(1) + combined_101 * (r * real(0.3125))
    masked_22 = vmath.where(is_below, real(0), real(0.375) * size_slope * r / large * combined_103)
    combined_104 = real(-0.375) * combined_102 * r + masked_22
    inverse_root = real(1) / vmath.sqrt(large)
    combined_105 = real(1) + combined_103 * (r * real(-0.375))
    masked_23 = vmath.where(
        is_below,
        real(0),
        -size_slope
        * inverse_root
        * inverse_root
        * inverse_root
        * size_slope
        * combined_105
        / real(2),
    )
    return grad * vmath.where(
        is_below,
        product_slope,
        (combined_104 * size_slope * inverse_root + masked_23) / real(math.sqrt(2 * math.pi)),
    )


@elementwise
def lgamma_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    log_size = vmath.log(size)
    difference = (
        real(math.log(math.pi))
        - log_size
        - vmath.log(abs(vmath.sin(real(math.pi) * (x - vmath.rint(x)))))
    )
    minimum_size = vmath.minimum(size, real(8))
    steps = vmath.floor(minimum_size + real(0.5))
    t = minimum_size - steps
    fit = real(2.7475390051909663e-07) * t + real(-5.811277768921246e-07)
    total = fit * t + real(9.242852225162277e-07)
    shifted = total * t + real(-1.9743106888421067e-06)
    combined = shifted * t + real(4.3828545383846665e-06)
    combined_2 = combined * t + real(-9.45628851510172e-06)
    combined_3 = combined_2 * t + real(2.050601970174762e-05)
    combined_4 = combined_3 * t + real(-4.4923727564247656e-05)
    combined_5 = combined_4 * t + real(9.945761692157133e-05)
    combined_6 = combined_5 * t + real(-0.00022315497746292723)
    combined_7 = combined_6 * t + real(0.0005096695196526673)
    combined_8 = combined_7 * t + real(-0.0011927539009983087)
    combined_9 = combined_8 * t + real(0.002890510330865901)
    combined_10 = combined_9 * t + real(-0.007385551028935545)
    combined_11 = combined_10 * t + real(0.02058080842778338)
    combined_12 = combined_11 * t + real(-0.06735230105319563)
    combined_13 = combined_12 * t + real(0.3224670334241132)
    combined_14 = combined_13 * t + real(0.42278433509846713)
    product = vmath.where(steps > real(2), t + real(2), real(1))
    chosen = vmath.where(steps > real(3), product * (t + real(3)), product)
    selected = vmath.where(steps > real(4), chosen * (t + real(4)), chosen)
    masked = vmath.where(steps > real(5), selected * (t + real(5)), selected)
    masked_2 = vmath.where(steps > real(6), masked * (t + real(6)), masked)
    masked_3 = vmath.where(steps > real(7), masked_2 * (t + real(7)), masked_2)
    masked_4 = vmath.where(steps > real(1), vmath.log(masked_3), -vmath.log1p(t))
    near = t * combined_14 + masked_4 - vmath.where(steps == real(0), log_size, real(0))
    r = real(1) / (size * size)
    series = real(1 / 156) * r + real(-0.0019175269175269176)
    combined_15 = series * r + real(0.0008417508417508417)
    combined_16 = combined_15 * r + real(-0.0005952380952380953)
    combined_17 = combined_16 * r + real(0.0007936507936507937)
    combined_18 = combined_17 * r + real(-0.002777777777777778)
    combined_19 = combined_18 * r + real(0.08333333333333333)
    far = (
        (size - real(0.5)) * (log_size - real(1))
        + real((math.log(2 * math.pi) - 1) / 2)
        + combined_19 / size
    )
    positive = vmath.where(size < real(8), near, far)
    reflected = difference - positive
    return vmath.where(
        size == real(math.inf), real(math.inf), vmath.where(x < real(0), reflected, positive)
    )


@elementwise
def lgamma_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    is_below = x < real(0)
    fraction = vmath.where(is_below, x - vmath.rint(x), real(0.25))
    start = vmath.where(is_below, real(1) - x, x)
    z = start + real(10)
    r = real(1) / (z * z)
    series = (
        ((real(1 / 12) * r + real(-0.021092796092796094)) * r + real(0.007575757575757576)) * r
        + real(-0.004166666666666667)
    ) * r + real(0.003968253968253968)
    product = ((series * r + real(-0.008333333333333333)) * r + real(0.08333333333333333)) * r
    total = vmath.log(z) - real(0.5) / z - product - real(1) / (start + real(9))
    difference = total - real(1) / (start + real(8)) - real(1) / (start + real(7))
    margin = difference - real(1) / (start + real(6)) - real(1) / (start + real(5))
    gap = margin - real(1) / (start + real(4)) - real(1) / (start + real(3))
    excess = gap - real(1) / (start + real(2)) - real(1) / (start + real(1)) - real(1) / start
    scaled = real(math.pi) * fraction
    chosen = vmath.where(
        fraction == real(0),
        real(math.nan),
        excess - real(math.pi) * vmath.cos(scaled) / vmath.sin(scaled),
    )
    return grad * vmath.where(is_below, chosen, excess)


@elementwise
def log_ndtr_scalar(x: float) -> float:
    real = type(x)
    t = x * real(math.sqrt(0.5))
    is_below = t < real(0)
    low = vmath.where(is_below, t, real(0))
    negated = -low
    is_below_2 = negated < real(0)
    below = vmath.where(is_below_2, negated, real(0))
    size = vmath.where(is_below_2, low, negated)
    q = real(1) - real(8) / (size + real(4))
    fit = (
        (
            (real(4.827704112741432e-10) * q + real(7.856076819159532e-10)) * q
            + real(-6.272412701927759e-09)
        )
        * q
        + real(-8.178691991062384e-09)
    ) * q + real(5.341721463372293e-08)
    total = (
        ((fit * q + real(3.5559562140052115e-08)) * q + real(-4.109010327406522e-07)) * q
        + real(1.4902980276613844e-07)
    ) * q + real(2.8536197868466286e-06)
    shifted = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    combined = (
        ((shifted * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    combined_2 = (
        ((combined * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((combined_2 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    product = real(0.5) * vmath.where(
        is_below_2, real(2) * vmath.exp(below * below) - positive, positive
    )
    high = vmath.where(is_below, real(0), t)
    return vmath.where(
        is_below, vmath.log(product) - low * low, vmath.log1p(real(-0.5) * vmath.erfc(high))
    )


@elementwise
def log_ndtr_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    t = x * real(math.sqrt(0.5))
    is_below = t < real(0)
    low = vmath.where(is_below, t, real(0))
    negated = -low
    is_below_2 = negated < real(0)
    below = vmath.where(is_below_2, negated, real(0))
    product = real(4) * vmath.where(
        is_below_2, vmath.where(is_below, real(-math.sqrt(0.5)) * below, real(0)), real(0)
    )
    exp_term = vmath.exp(below * below)
    low_slope = vmath.where(is_below, real(math.sqrt(0.5)), real(0))
    size_slope = vmath.where(
        is_below_2, low_slope, vmath.where(is_below, real(-math.sqrt(0.5)), real(0))
    )
    size = vmath.where(is_below_2, low, negated)
    total = size + real(4)
    q = real(1) - real(8) / total
    q_slope = real(8) * size_slope / total / total
    fit = real(4.827704112741432e-10) * q + real(7.856076819159532e-10)
    scaled = (real(3.862163290193145e-09) * size_slope / total / total * q + q_slope * fit) * q
    shifted = fit * q + real(-6.272412701927759e-09)
    combined = shifted * q + real(-8.178691991062384e-09)
    combined_2 = combined * q + real(5.341721463372293e-08)
    product_slope = (
        (scaled + q_slope * shifted) * q + q_slope * combined
    ) * q + q_slope * combined_2
    combined_3 = combined_2 * q + real(3.5559562140052115e-08)
    combined_4 = combined_3 * q + real(-4.109010327406522e-07)
    weighted = ((product_slope * q + q_slope * combined_3) * q + q_slope * combined_4) * q
    combined_5 = combined_4 * q + real(1.4902980276613844e-07)
    combined_6 = combined_5 * q + real(2.8536197868466286e-06)
    combined_7 = combined_6 * q + real(-5.612570177224829e-06)
    combined_8 = (
        (weighted + q_slope * combined_5) * q + q_slope * combined_6
    ) * q + q_slope * combined_7
    combined_9 = combined_7 * q + real(-1.2199058971039975e-05)
    combined_10 = combined_9 * q + real(7.531155892581035e-05)
    weighted_2 = ((combined_8 * q + q_slope * combined_9) * q + q_slope * combined_10) * q
    combined_11 = combined_10 * q + real(-9.962850206092407e-05)
    combined_12 = combined_11 * q + real(-0.00037888685709194423)
    combined_13 = combined_12 * q + real(0.0025159850162743474)
    combined_14 = (
        (weighted_2 + q_slope * combined_11) * q + q_slope * combined_12
    ) * q + q_slope * combined_13
    combined_15 = combined_13 * q + real(-0.00809886698996213)
    combined_16 = combined_15 * q + real(0.0185837577659216)
    weighted_3 = ((combined_14 * q + q_slope * combined_15) * q + q_slope * combined_16) * q
    combined_17 = combined_16 * q + real(-0.033165182910251834)
    combined_18 = combined_17 * q + real(0.04686641749932586)
    combined_19 = combined_18 * q + real(-0.05051953301792647)
    combined_20 = (
        (weighted_3 + q_slope * combined_17) * q + q_slope * combined_18
    ) * q + q_slope * combined_19
    combined_21 = combined_19 * q + real(0.0340485271273431)
    combined_22 = combined_21 * q + real(0.007689826051305081)
    weighted_4 = ((combined_20 * q + q_slope * combined_21) * q + q_slope * combined_22) * q
    combined_23 = combined_22 * q + real(-0.06981055842028125)
    combined_24 = size + real(0.5)
    combined_25 = combined_23 * q + real(0.6164975593127763)
    ratio = size_slope * combined_25 / combined_24 / combined_24
    positive_slope = (weighted_4 + q_slope * combined_23) / combined_24 - ratio
    chosen_slope = vmath.where(is_below_2, product * exp_term - positive_slope, positive_slope)
    positive = combined_25 / combined_24
    quotient = chosen_slope / vmath.where(is_below_2, real(2) * exp_term - positive, positive)
    difference_slope = quotient - real(2) * vmath.where(
        is_below, real(math.sqrt(0.5)) * low, real(0)
    )
    high = vmath.where(is_below, real(0), t)
    fraction = (
        real(-(-2 * math.sqrt(0.5) / math.sqrt(math.pi)))
        * vmath.exp(-high * high)
        / (real(1) - vmath.erfc(high) / real(2))
    )
    return grad * vmath.where(
        is_below, difference_slope, vmath.where(is_below, real(0), fraction / real(2))
    )


@elementwise
def ndtr_scalar(x: float) -> float:
    real = type(x)
    return real(0.5) * vmath.erfc(x * real(-math.sqrt(0.5)))


@elementwise
def ndtr_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return (
        real(2 * math.sqrt(0.5) / math.sqrt(math.pi))
        * grad
        * vmath.exp(real(-math.sqrt(0.5) * math.sqrt(0.5)) * x * x)
        / real(2)
    )


@elementwise
def ndtri_scalar(x: float) -> float:
    real = type(x)
    product = real(2) * vmath.minimum(x, real(1) - x)
    magnitude = abs(real(2) * x - real(1))
    is_below = magnitude < real(0.5)
    logarithm = vmath.where(
        is_below, vmath.log1p(-magnitude * magnitude), vmath.log(product * (real(1) + magnitude))
    )
    middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
    root = vmath.sqrt(vmath.sqrt(middle * middle - logarithm / real(0.147)) - middle)
    y = vmath.where(magnitude < real(0.05), magnitude * real(math.sqrt(math.pi) / 2), root)
    scaled = y * y
    weighted = (magnitude - vmath.erf(y)) * vmath.exp(scaled)
    is_below_2 = y < real(0)
    below = vmath.where(is_below_2, y, real(0))
    size = vmath.where(is_below_2, -y, y)
    q = real(1) - real(8) / (size + real(4))
    fit = (
        (
            (real(4.827704112741432e-10) * q + real(7.856076819159532e-10)) * q
            + real(-6.272412701927759e-09)
        )
        * q
        + real(-8.178691991062384e-09)
    ) * q + real(5.341721463372293e-08)
    total = (
        ((fit * q + real(3.5559562140052115e-08)) * q + real(-4.109010327406522e-07)) * q
        + real(1.4902980276613844e-07)
    ) * q + real(2.8536197868466286e-06)
    shifted = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    combined = (
        ((shifted * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    combined_2 = (
        ((combined * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((combined_2 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    chosen = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_product = vmath.log(product)
    weighted_2 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted, (vmath.log(chosen) - scaled - log_product) * chosen
    )
    combined_3 = y + weighted_2
    weighted_3 = combined_3 * combined_3
    weighted_4 = (magnitude - vmath.erf(combined_3)) * vmath.exp(weighted_3)
    is_below_3 = combined_3 < real(0)
    selected = vmath.where(is_below_3, combined_3, real(0))
    masked = vmath.where(is_below_3, -combined_3, combined_3)
    difference = real(1) - real(8) / (masked + real(4))
    combined_4 = (
        (
            (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10)) * difference
            + real(-6.272412701927759e-09)
        )
        * difference
        + real(-8.178691991062384e-09)
    ) * difference + real(5.341721463372293e-08)
    combined_5 = (
        (
            (combined_4 * difference + real(3.5559562140052115e-08)) * difference
            + real(-4.109010327406522e-07)
        )
        * difference
        + real(1.4902980276613844e-07)
    ) * difference + real(2.8536197868466286e-06)
    combined_6 = (
        (
            (combined_5 * difference + real(-5.612570177224829e-06)) * difference
            + real(-1.2199058971039975e-05)
        )
        * difference
        + real(7.531155892581035e-05)
    ) * difference + real(-9.962850206092407e-05)
    combined_7 = (
        (
            (combined_6 * difference + real(-0.00037888685709194423)) * difference
            + real(0.0025159850162743474)
        )
        * difference
        + real(-0.00809886698996213)
    ) * difference + real(0.0185837577659216)
    combined_8 = (
        (
            (combined_7 * difference + real(-0.033165182910251834)) * difference
            + real(0.04686641749932586)
        )
        * difference
        + real(-0.05051953301792647)
    ) * difference + real(0.0340485271273431)
    ratio = (
        (
            (combined_8 * difference + real(0.007689826051305081)) * difference
            + real(-0.06981055842028125)
        )
        * difference
        + real(0.6164975593127763)
    ) / (masked + real(0.5))
    masked_2 = vmath.where(is_below_3, real(2) * vmath.exp(selected * selected) - ratio, ratio)
    weighted_5 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_4, (vmath.log(masked_2) - weighted_3 - log_product) * masked_2
    )
    combined_9 = combined_3 + weighted_5
    weighted_6 = combined_9 * combined_9
    weighted_7 = (magnitude - vmath.erf(combined_9)) * vmath.exp(weighted_6)
    is_below_4 = combined_9 < real(0)
    masked_3 = vmath.where(is_below_4, combined_9, real(0))
    masked_4 = vmath.where(is_below_4, -combined_9, combined_9)
    margin = real(1) - real(8) / (masked_4 + real(4))
    combined_10 = (
        (
            (real(4.827704112741432e-10) * margin + real(7.856076819159532e-10)) * margin
            + real(-6.272412701927759e-09)
        )
        * margin
        + real(-8.178691991062384e-09)
    ) * margin + real(5.341721463372293e-08)
    combined_11 = (
        (
            (combined_10 * margin + real(3.5559562140052115e-08)) * margin
            + real(-4.109010327406522e-07)
        )
        * margin
        + real(1.4902980276613844e-07)
    ) * margin + real(2.8536197868466286e-06)
    combined_12 = (
        (
            (combined_11 * margin + real(-5.612570177224829e-06)) * margin
            + real(-1.2199058971039975e-05)
        )
        * margin
        + real(7.531155892581035e-05)
    ) * margin + real(-9.962850206092407e-05)
    combined_13 = (
        (
            (combined_12 * margin + real(-0.00037888685709194423)) * margin
            + real(0.0025159850162743474)
        )
        * margin
        + real(-0.00809886698996213)
    ) * margin + real(0.0185837577659216)
    combined_14 = (
        ((combined_13 * margin + real(-0.033165182910251834)) * margin + real(0.04686641749932586))
        * margin
        + real(-0.05051953301792647)
    ) * margin + real(0.0340485271273431)
    quotient = (
        ((combined_14 * margin + real(0.007689826051305081)) * margin + real(-0.06981055842028125))
        * margin
        + real(0.6164975593127763)
    ) / (masked_4 + real(0.5))
    masked_5 = vmath.where(
        is_below_4, real(2) * vmath.exp(masked_3 * masked_3) - quotient, quotient
    )
    weighted_8 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, weighted_7, (vmath.log(masked_5) - weighted_6 - log_product) * masked_5
    )
    return vmath.copysign(
        real(math.sqrt(2))
        * vmath.where(product == real(0), real(math.inf), combined_9 + weighted_8),
        x - real(0.5),
    )


@elementwise
def ndtri_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return grad * real(math.sqrt(2 * math.pi)) * vmath.exp(real(0.5) * out * out)


@elementwise
def xlog1py_scalar(x: float, y: float) -> float:
    real = type(x)
    return vmath.where((x == real(0)) & vmath.invert(y != y), real(0), x * vmath.log1p(y))


@pointwise
def xlog1py__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        is_equal = x[i] == real(0)
        chosen = vmath.where(is_equal & (y[i] <= real(-1)), real(0), grad[i] * vmath.log1p(y[i]))
        ratio = grad[i] * x[i] / vmath.where(is_equal & (y[i] == real(-1)), real(1), real(1) + y[i])
        x_grad[i] = chosen
        y_grad[i] = ratio


class SpecialKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _erf_root(self, share: Array, tail: Array) -> Array:
        return _erf_root_scalar(share, tail)

    def digamma(self, x: Array) -> Array:
        return digamma_scalar(x)

    def digamma__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [digamma_scalar_backward(grad, x)]

    def entr(self, x: Array) -> Array:
        return entr_scalar(x)

    def entr__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [entr_scalar_backward(grad, x)]

    def erfcx(self, x: Array) -> Array:
        return erfcx_scalar(x)

    def erfcx__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [erfcx_scalar_backward(grad, x)]

    def erfinv(self, x: Array) -> Array:
        return erfinv_scalar(x)

    def erfinv__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [erfinv_scalar_backward(grad, out)]

    def i0(self, x: Array) -> Array:
        return i0_scalar(x)

    def i0__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [i0_scalar_backward(grad, x)]

    def i0e(self, x: Array) -> Array:
        return i0e_scalar(x)

    def i0e__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [i0e_scalar_backward(grad, x)]

    def i1(self, x: Array) -> Array:
        return i1_scalar(x)

    def i1__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [i1_scalar_backward(grad, x)]

    def i1e(self, x: Array) -> Array:
        return i1e_scalar(x)

    def i1e__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [i1e_scalar_backward(grad, x)]

    def lgamma(self, x: Array) -> Array:
        return lgamma_scalar(x)

    def lgamma__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [lgamma_scalar_backward(grad, x)]

    def log_ndtr(self, x: Array) -> Array:
        return log_ndtr_scalar(x)

    def log_ndtr__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [log_ndtr_scalar_backward(grad, x)]

    def ndtr(self, x: Array) -> Array:
        return ndtr_scalar(x)

    def ndtr__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [ndtr_scalar_backward(grad, x)]

    def ndtri(self, x: Array) -> Array:
        return ndtri_scalar(x)

    def ndtri__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [ndtri_scalar_backward(grad, out)]

    def xlog1py(self, x: Array, y: Array) -> Array:
        return xlog1py_scalar(x, y)

    def xlog1py__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return xlog1py__row_backward.gradients(grad.shape, wanted, grad, x, y)
