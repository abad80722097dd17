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
    product_2 = (share - vmath.erf(y)) * vmath.exp(product)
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
    total_2 = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    total_3 = (
        ((total_2 * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    total_4 = (
        ((total_3 * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((total_4 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    scaled = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_tail = vmath.log(tail)
    product_3 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_2, (vmath.log(scaled) - product - log_tail) * scaled
    )
    total_5 = y + product_3
    product_4 = total_5 * total_5
    product_5 = (share - vmath.erf(total_5)) * vmath.exp(product_4)
    is_below_3 = total_5 < real(0)
    chosen = vmath.where(is_below_3, total_5, real(0))
    selected = vmath.where(is_below_3, -total_5, total_5)
    difference = real(1) - real(8) / (selected + real(4))
    total_6 = (
        (
            (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10)) * difference
            + real(-6.272412701927759e-09)
        )
        * difference
        + real(-8.178691991062384e-09)
    ) * difference + real(5.341721463372293e-08)
    total_7 = (
        (
            (total_6 * difference + real(3.5559562140052115e-08)) * difference
            + real(-4.109010327406522e-07)
        )
        * difference
        + real(1.4902980276613844e-07)
    ) * difference + real(2.8536197868466286e-06)
    total_8 = (
        (
            (total_7 * difference + real(-5.612570177224829e-06)) * difference
            + real(-1.2199058971039975e-05)
        )
        * difference
        + real(7.531155892581035e-05)
    ) * difference + real(-9.962850206092407e-05)
    total_9 = (
        (
            (total_8 * difference + real(-0.00037888685709194423)) * difference
            + real(0.0025159850162743474)
        )
        * difference
        + real(-0.00809886698996213)
    ) * difference + real(0.0185837577659216)
    total_10 = (
        (
            (total_9 * difference + real(-0.033165182910251834)) * difference
            + real(0.04686641749932586)
        )
        * difference
        + real(-0.05051953301792647)
    ) * difference + real(0.0340485271273431)
    ratio = (
        (
            (total_10 * difference + real(0.007689826051305081)) * difference
            + real(-0.06981055842028125)
        )
        * difference
        + real(0.6164975593127763)
    ) / (selected + real(0.5))
    selected_2 = vmath.where(is_below_3, real(2) * vmath.exp(chosen * chosen) - ratio, ratio)
    product_6 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_5, (vmath.log(selected_2) - product_4 - log_tail) * selected_2
    )
    total_11 = total_5 + product_6
    product_7 = total_11 * total_11
    product_8 = (share - vmath.erf(total_11)) * vmath.exp(product_7)
    is_below_4 = total_11 < real(0)
    selected_3 = vmath.where(is_below_4, total_11, real(0))
    selected_4 = vmath.where(is_below_4, -total_11, total_11)
    difference_2 = real(1) - real(8) / (selected_4 + real(4))
    total_12 = (
        (
            (real(4.827704112741432e-10) * difference_2 + real(7.856076819159532e-10))
            * difference_2
            + real(-6.272412701927759e-09)
        )
        * difference_2
        + real(-8.178691991062384e-09)
    ) * difference_2 + real(5.341721463372293e-08)
    total_13 = (
        (
            (total_12 * difference_2 + real(3.5559562140052115e-08)) * difference_2
            + real(-4.109010327406522e-07)
        )
        * difference_2
        + real(1.4902980276613844e-07)
    ) * difference_2 + real(2.8536197868466286e-06)
    total_14 = (
        (
            (total_13 * difference_2 + real(-5.612570177224829e-06)) * difference_2
            + real(-1.2199058971039975e-05)
        )
        * difference_2
        + real(7.531155892581035e-05)
    ) * difference_2 + real(-9.962850206092407e-05)
    total_15 = (
        (
            (total_14 * difference_2 + real(-0.00037888685709194423)) * difference_2
            + real(0.0025159850162743474)
        )
        * difference_2
        + real(-0.00809886698996213)
    ) * difference_2 + real(0.0185837577659216)
    total_16 = (
        (
            (total_15 * difference_2 + real(-0.033165182910251834)) * difference_2
            + real(0.04686641749932586)
        )
        * difference_2
        + real(-0.05051953301792647)
    ) * difference_2 + real(0.0340485271273431)
    quotient = (
        (
            (total_16 * difference_2 + real(0.007689826051305081)) * difference_2
            + real(-0.06981055842028125)
        )
        * difference_2
        + real(0.6164975593127763)
    ) / (selected_4 + real(0.5))
    selected_5 = vmath.where(
        is_below_4, real(2) * vmath.exp(selected_3 * selected_3) - quotient, quotient
    )
    product_9 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_8, (vmath.log(selected_5) - product_7 - log_tail) * selected_5
    )
    total_17 = total_11 + product_9
    return vmath.where(tail == real(0), real(math.inf), total_17)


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
    total_2 = total * r + real(-0.004166666666666667)
    total_3 = total_2 * r + real(0.003968253968253968)
    total_4 = total_3 * r + real(-0.008333333333333333)
    total_5 = total_4 * r + real(0.08333333333333333)
    difference = vmath.log(z) - real(0.5) / z - total_5 * r
    difference_2 = difference - real(1) / (start + real(9))
    difference_3 = difference_2 - real(1) / (start + real(8))
    difference_4 = difference_3 - real(1) / (start + real(7))
    difference_5 = difference_4 - real(1) / (start + real(6))
    difference_6 = difference_5 - real(1) / (start + real(5))
    difference_7 = difference_6 - real(1) / (start + real(4))
    difference_8 = difference_7 - real(1) / (start + real(3))
    difference_9 = difference_8 - real(1) / (start + real(2))
    difference_10 = difference_9 - real(1) / (start + real(1))
    difference_11 = difference_10 - real(1) / start
    product = real(math.pi) * fraction
    chosen = vmath.where(
        fraction == real(0),
        real(math.nan),
        difference_11 - real(math.pi) * vmath.cos(product) / vmath.sin(product),
    )
    return vmath.where(is_below, chosen, difference_11)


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
    total_2 = series * r + real(0.007575757575757576)
    total_3 = total * r + r_slope * total_2
    total_4 = total_2 * r + real(-0.004166666666666667)
    total_5 = total_3 * r + r_slope * total_4
    total_6 = total_4 * r + real(0.003968253968253968)
    total_7 = total_5 * r + r_slope * total_6
    total_8 = total_6 * r + real(-0.008333333333333333)
    total_9 = total_7 * r + r_slope * total_8
    total_10 = total_8 * r + real(0.08333333333333333)
    total_slope = log_slope + log_slope / z / real(2) - (total_9 * r + r_slope * total_10)
    total_11 = start + real(9)
    total_12 = total_slope + start_slope / total_11 / total_11
    total_13 = start + real(8)
    total_14 = total_12 + start_slope / total_13 / total_13
    total_15 = start + real(7)
    total_16 = total_14 + start_slope / total_15 / total_15
    total_17 = start + real(6)
    total_18 = total_16 + start_slope / total_17 / total_17
    total_19 = start + real(5)
    total_20 = total_18 + start_slope / total_19 / total_19
    total_21 = start + real(4)
    total_22 = total_20 + start_slope / total_21 / total_21
    total_23 = start + real(3)
    total_24 = total_22 + start_slope / total_23 / total_23
    total_25 = start + real(2)
    total_26 = total_24 + start_slope / total_25 / total_25
    total_27 = start + real(1)
    total_28 = total_26 + start_slope / total_27 / total_27
    total_29 = total_28 + start_slope / start / start
    product_2 = real(math.pi) * fraction
    cos_term = vmath.cos(product_2)
    sin_term = vmath.sin(product_2)
    chosen = vmath.where(
        is_below, real(-math.pi * math.pi) * cos_term * cos_term / sin_term / sin_term, real(0)
    )
    chosen_slope = vmath.where(
        fraction == real(0),
        real(0),
        total_29 - (vmath.where(is_below, real(-math.pi * math.pi), real(0)) + chosen),
    )
    return grad * vmath.where(is_below, chosen_slope, total_29)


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
    total_2 = total * q + real(-8.178691991062384e-09)
    total_3 = total_2 * q + real(5.341721463372293e-08)
    total_4 = total_3 * q + real(3.5559562140052115e-08)
    total_5 = total_4 * q + real(-4.109010327406522e-07)
    total_6 = total_5 * q + real(1.4902980276613844e-07)
    total_7 = total_6 * q + real(2.8536197868466286e-06)
    total_8 = total_7 * q + real(-5.612570177224829e-06)
    total_9 = total_8 * q + real(-1.2199058971039975e-05)
    total_10 = total_9 * q + real(7.531155892581035e-05)
    total_11 = total_10 * q + real(-9.962850206092407e-05)
    total_12 = total_11 * q + real(-0.00037888685709194423)
    total_13 = total_12 * q + real(0.0025159850162743474)
    total_14 = total_13 * q + real(-0.00809886698996213)
    total_15 = total_14 * q + real(0.0185837577659216)
    total_16 = total_15 * q + real(-0.033165182910251834)
    total_17 = total_16 * q + real(0.04686641749932586)
    total_18 = total_17 * q + real(-0.05051953301792647)
    total_19 = total_18 * q + real(0.0340485271273431)
    total_20 = total_19 * q + real(0.007689826051305081)
    total_21 = total_20 * q + real(-0.06981055842028125)
    total_22 = total_21 * q + real(0.6164975593127763)
    positive = total_22 / (size + real(0.5))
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
    total_2 = fit_slope * q + q_slope * fit
    total_3 = fit * q + real(-6.272412701927759e-09)
    total_4 = total_2 * q + q_slope * total_3
    total_5 = total_3 * q + real(-8.178691991062384e-09)
    total_6 = total_4 * q + q_slope * total_5
    total_7 = total_5 * q + real(5.341721463372293e-08)
    total_8 = total_6 * q + q_slope * total_7
    total_9 = total_7 * q + real(3.5559562140052115e-08)
    total_10 = total_8 * q + q_slope * total_9
    total_11 = total_9 * q + real(-4.109010327406522e-07)
    total_12 = total_10 * q + q_slope * total_11
    total_13 = total_11 * q + real(1.4902980276613844e-07)
    total_14 = total_12 * q + q_slope * total_13
    total_15 = total_13 * q + real(2.8536197868466286e-06)
    total_16 = total_14 * q + q_slope * total_15
    total_17 = total_15 * q + real(-5.612570177224829e-06)
    total_18 = total_16 * q + q_slope * total_17
    total_19 = total_17 * q + real(-1.2199058971039975e-05)
    total_20 = total_18 * q + q_slope * total_19
    total_21 = total_19 * q + real(7.531155892581035e-05)
    total_22 = total_20 * q + q_slope * total_21
    total_23 = total_21 * q + real(-9.962850206092407e-05)
    total_24 = total_22 * q + q_slope * total_23
    total_25 = total_23 * q + real(-0.00037888685709194423)
    total_26 = total_24 * q + q_slope * total_25
    total_27 = total_25 * q + real(0.0025159850162743474)
    total_28 = total_26 * q + q_slope * total_27
    total_29 = total_27 * q + real(-0.00809886698996213)
    total_30 = total_28 * q + q_slope * total_29
    total_31 = total_29 * q + real(0.0185837577659216)
    total_32 = total_30 * q + q_slope * total_31
    total_33 = total_31 * q + real(-0.033165182910251834)
    total_34 = total_32 * q + q_slope * total_33
    total_35 = total_33 * q + real(0.04686641749932586)
    total_36 = total_34 * q + q_slope * total_35
    total_37 = total_35 * q + real(-0.05051953301792647)
    total_38 = total_36 * q + q_slope * total_37
    total_39 = total_37 * q + real(0.0340485271273431)
    total_40 = total_38 * q + q_slope * total_39
    total_41 = total_39 * q + real(0.007689826051305081)
    total_42 = total_40 * q + q_slope * total_41
    total_43 = total_41 * q + real(-0.06981055842028125)
    total_44 = total_42 * q + q_slope * total_43
    total_45 = size + real(0.5)
    total_46 = total_43 * q + real(0.6164975593127763)
    positive = total_46 / total_45
    positive_slope = total_44 / total_45 - size_slope * positive / total_45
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
    product_2 = (magnitude - vmath.erf(y)) * vmath.exp(product)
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
    total_2 = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    total_3 = (
        ((total_2 * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    total_4 = (
        ((total_3 * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((total_4 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    scaled = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_difference = vmath.log(difference)
    product_3 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_2, (vmath.log(scaled) - product - log_difference) * scaled
    )
    total_5 = y + product_3
    product_4 = total_5 * total_5
    product_5 = (magnitude - vmath.erf(total_5)) * vmath.exp(product_4)
    is_below_3 = total_5 < real(0)
    chosen = vmath.where(is_below_3, total_5, real(0))
    selected = vmath.where(is_below_3, -total_5, total_5)
    difference_2 = real(1) - real(8) / (selected + real(4))
    total_6 = (
        (
            (real(4.827704112741432e-10) * difference_2 + real(7.856076819159532e-10))
            * difference_2
            + real(-6.272412701927759e-09)
        )
        * difference_2
        + real(-8.178691991062384e-09)
    ) * difference_2 + real(5.341721463372293e-08)
    total_7 = (
        (
            (total_6 * difference_2 + real(3.5559562140052115e-08)) * difference_2
            + real(-4.109010327406522e-07)
        )
        * difference_2
        + real(1.4902980276613844e-07)
    ) * difference_2 + real(2.8536197868466286e-06)
    total_8 = (
        (
            (total_7 * difference_2 + real(-5.612570177224829e-06)) * difference_2
            + real(-1.2199058971039975e-05)
        )
        * difference_2
        + real(7.531155892581035e-05)
    ) * difference_2 + real(-9.962850206092407e-05)
    total_9 = (
        (
            (total_8 * difference_2 + real(-0.00037888685709194423)) * difference_2
            + real(0.0025159850162743474)
        )
        * difference_2
        + real(-0.00809886698996213)
    ) * difference_2 + real(0.0185837577659216)
    total_10 = (
        (
            (total_9 * difference_2 + real(-0.033165182910251834)) * difference_2
            + real(0.04686641749932586)
        )
        * difference_2
        + real(-0.05051953301792647)
    ) * difference_2 + real(0.0340485271273431)
    ratio = (
        (
            (total_10 * difference_2 + real(0.007689826051305081)) * difference_2
            + real(-0.06981055842028125)
        )
        * difference_2
        + real(0.6164975593127763)
    ) / (selected + real(0.5))
    selected_2 = vmath.where(is_below_3, real(2) * vmath.exp(chosen * chosen) - ratio, ratio)
    product_6 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_5, (vmath.log(selected_2) - product_4 - log_difference) * selected_2
    )
    total_11 = total_5 + product_6
    product_7 = total_11 * total_11
    product_8 = (magnitude - vmath.erf(total_11)) * vmath.exp(product_7)
    is_below_4 = total_11 < real(0)
    selected_3 = vmath.where(is_below_4, total_11, real(0))
    selected_4 = vmath.where(is_below_4, -total_11, total_11)
    difference_3 = real(1) - real(8) / (selected_4 + real(4))
    total_12 = (
        (
            (real(4.827704112741432e-10) * difference_3 + real(7.856076819159532e-10))
            * difference_3
            + real(-6.272412701927759e-09)
        )
        * difference_3
        + real(-8.178691991062384e-09)
    ) * difference_3 + real(5.341721463372293e-08)
    total_13 = (
        (
            (total_12 * difference_3 + real(3.5559562140052115e-08)) * difference_3
            + real(-4.109010327406522e-07)
        )
        * difference_3
        + real(1.4902980276613844e-07)
    ) * difference_3 + real(2.8536197868466286e-06)
    total_14 = (
        (
            (total_13 * difference_3 + real(-5.612570177224829e-06)) * difference_3
            + real(-1.2199058971039975e-05)
        )
        * difference_3
        + real(7.531155892581035e-05)
    ) * difference_3 + real(-9.962850206092407e-05)
    total_15 = (
        (
            (total_14 * difference_3 + real(-0.00037888685709194423)) * difference_3
            + real(0.0025159850162743474)
        )
        * difference_3
        + real(-0.00809886698996213)
    ) * difference_3 + real(0.0185837577659216)
    total_16 = (
        (
            (total_15 * difference_3 + real(-0.033165182910251834)) * difference_3
            + real(0.04686641749932586)
        )
        * difference_3
        + real(-0.05051953301792647)
    ) * difference_3 + real(0.0340485271273431)
    quotient = (
        (
            (total_16 * difference_3 + real(0.007689826051305081)) * difference_3
            + real(-0.06981055842028125)
        )
        * difference_3
        + real(0.6164975593127763)
    ) / (selected_4 + real(0.5))
    selected_5 = vmath.where(
        is_below_4, real(2) * vmath.exp(selected_3 * selected_3) - quotient, quotient
    )
    product_9 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_8, (vmath.log(selected_5) - product_7 - log_difference) * selected_5
    )
    return vmath.copysign(
        vmath.where(difference == real(0), real(math.inf), total_11 + product_9), x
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
    product_2 = (real(1) + (real(1) + total * (t * real(1 / 676))) * (t * real(0.0016))) * (
        t * real(1 / 576)
    )
    total_2 = real(1) + (real(1) + (real(1) + product_2) * (t * real(1 / 529))) * (
        t * real(1 / 484)
    )
    product_3 = (real(1) + (real(1) + total_2 * (t * real(1 / 441))) * (t * real(0.0025))) * (
        t * real(1 / 361)
    )
    total_3 = real(1) + (real(1) + (real(1) + product_3) * (t * real(1 / 324))) * (
        t * real(1 / 289)
    )
    product_4 = (real(1) + (real(1) + total_3 * (t * real(1 / 256))) * (t * real(1 / 225))) * (
        t * real(1 / 196)
    )
    total_4 = real(1) + (real(1) + (real(1) + product_4) * (t * real(1 / 169))) * (
        t * real(1 / 144)
    )
    product_5 = (real(1) + (real(1) + total_4 * (t * real(1 / 121))) * (t * real(0.01))) * (
        t * real(1 / 81)
    )
    total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 64))) * (t * real(1 / 49))
    product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 36))) * (t * real(0.04))) * (
        t * real(0.0625)
    )
    product_7 = (
        real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 9))) * (t * real(0.25))
    ) * t
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))) * (
        r * real(9.50625)
    )
    product_8 = (real(1) + (real(1) + far * (r * real(1369 / 152))) * (r * real(1225 / 144))) * (
        r * real(1089 / 136)
    )
    total_6 = real(1) + (real(1) + (real(1) + product_8) * (r * real(961 / 128))) * (
        r * real(841 / 120)
    )
    product_9 = (real(1) + (real(1) + total_6 * (r * real(729 / 112))) * (r * real(625 / 104))) * (
        r * real(529 / 96)
    )
    total_7 = real(1) + (real(1) + (real(1) + product_9) * (r * real(441 / 88))) * (
        r * real(4.5125)
    )
    product_10 = (real(1) + (real(1) + total_7 * (r * real(289 / 72))) * (r * real(3.515625))) * (
        r * real(169 / 56)
    )
    total_8 = real(1) + (real(1) + (real(1) + product_10) * (r * real(121 / 48))) * (
        r * real(2.025)
    )
    product_11 = (real(1) + (real(1) + total_8 * (r * real(1.53125))) * (r * real(25 / 24))) * (
        r * real(0.5625)
    )
    ratio = (
        (real(1) + (real(1) + product_11) * (r * real(0.125)))
        * (real(1) / vmath.sqrt(large))
        / real(math.sqrt(2 * math.pi))
    )
    chosen = vmath.where(is_below, (real(1) + product_7) * vmath.exp(-abs(small)), ratio)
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
    product_2 = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    total_2 = real(1) + (real(1) + (real(1) + product_2) * (t * real(1 / 552))) * (
        t * real(1 / 506)
    )
    product_3 = (real(1) + (real(1) + total_2 * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    total_3 = real(1) + (real(1) + (real(1) + product_3) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    product_4 = (real(1) + (real(1) + total_3 * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    total_4 = real(1) + (real(1) + (real(1) + product_4) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    product_5 = (real(1) + (real(1) + total_4 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 72))) * (t * real(1 / 56))
    product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    total_6 = real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 12))) * (t * real(1 / 6))
    ratio = (real(1) + total_6 * (t * real(0.5))) * small / real(2)
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    product_7 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    total_7 = real(1) + (real(1) + (real(1) + product_7) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    product_8 = (real(1) + (real(1) + total_7 * (r * real(725 / 112))) * (r * real(621 / 104))) * (
        r * real(5.46875)
    )
    total_8 = real(1) + (real(1) + (real(1) + product_8) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    product_9 = (real(1) + (real(1) + total_8 * (r * real(285 / 72))) * (r * real(3.453125))) * (
        r * real(165 / 56)
    )
    total_9 = real(1) + (real(1) + (real(1) + product_9) * (r * real(2.4375))) * (r * real(1.925))
    product_10 = (real(1) + (real(1) + total_9 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    product_11 = (
        difference
        * (real(1) + (real(1) + product_10) * (r * real(-0.375)))
        * (real(1) / vmath.sqrt(large))
    )
    selected = vmath.where(
        is_below, ratio * vmath.exp(-abs(small)), product_11 / real(math.sqrt(2 * math.pi))
    )
    selected_2 = vmath.where(
        abs(root) == real(math.inf), vmath.copysign(real(math.inf), x), selected * root * root
    )
    return grad * selected_2


@elementwise
def i0e_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1156)
    total = real(1) + near * (t * real(1 / 1089))
    total_2 = real(1) + total * (t * real(1 / 1024))
    total_3 = real(1) + total_2 * (t * real(1 / 961))
    total_4 = real(1) + total_3 * (t * real(1 / 900))
    total_5 = real(1) + total_4 * (t * real(1 / 841))
    total_6 = real(1) + total_5 * (t * real(1 / 784))
    total_7 = real(1) + total_6 * (t * real(1 / 729))
    total_8 = real(1) + total_7 * (t * real(1 / 676))
    total_9 = real(1) + total_8 * (t * real(0.0016))
    total_10 = real(1) + total_9 * (t * real(1 / 576))
    total_11 = real(1) + total_10 * (t * real(1 / 529))
    total_12 = real(1) + total_11 * (t * real(1 / 484))
    total_13 = real(1) + total_12 * (t * real(1 / 441))
    total_14 = real(1) + total_13 * (t * real(0.0025))
    total_15 = real(1) + total_14 * (t * real(1 / 361))
    total_16 = real(1) + total_15 * (t * real(1 / 324))
    total_17 = real(1) + total_16 * (t * real(1 / 289))
    total_18 = real(1) + total_17 * (t * real(1 / 256))
    total_19 = real(1) + total_18 * (t * real(1 / 225))
    total_20 = real(1) + total_19 * (t * real(1 / 196))
    total_21 = real(1) + total_20 * (t * real(1 / 169))
    total_22 = real(1) + total_21 * (t * real(1 / 144))
    total_23 = real(1) + total_22 * (t * real(1 / 121))
    total_24 = real(1) + total_23 * (t * real(0.01))
    total_25 = real(1) + total_24 * (t * real(1 / 81))
    total_26 = real(1) + total_25 * (t * real(1 / 64))
    total_27 = real(1) + total_26 * (t * real(1 / 49))
    total_28 = real(1) + total_27 * (t * real(1 / 36))
    total_29 = real(1) + total_28 * (t * real(0.04))
    total_30 = real(1) + total_29 * (t * real(0.0625))
    total_31 = real(1) + total_30 * (t * real(1 / 9))
    total_32 = real(1) + total_31 * (t * real(0.25))
    total_33 = real(1) + total_32 * t
    product = total_33 * vmath.exp(-abs(small))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1849 / 176)
    total_34 = real(1) + far * (r * real(1681 / 168))
    total_35 = real(1) + total_34 * (r * real(9.50625))
    total_36 = real(1) + total_35 * (r * real(1369 / 152))
    total_37 = real(1) + total_36 * (r * real(1225 / 144))
    total_38 = real(1) + total_37 * (r * real(1089 / 136))
    total_39 = real(1) + total_38 * (r * real(961 / 128))
    total_40 = real(1) + total_39 * (r * real(841 / 120))
    total_41 = real(1) + total_40 * (r * real(729 / 112))
    total_42 = real(1) + total_41 * (r * real(625 / 104))
    total_43 = real(1) + total_42 * (r * real(529 / 96))
    total_44 = real(1) + total_43 * (r * real(441 / 88))
    total_45 = real(1) + total_44 * (r * real(4.5125))
    total_46 = real(1) + total_45 * (r * real(289 / 72))
    total_47 = real(1) + total_46 * (r * real(3.515625))
    total_48 = real(1) + total_47 * (r * real(169 / 56))
    total_49 = real(1) + total_48 * (r * real(121 / 48))
    total_50 = real(1) + total_49 * (r * real(2.025))
    total_51 = real(1) + total_50 * (r * real(1.53125))
    total_52 = real(1) + total_51 * (r * real(25 / 24))
    total_53 = real(1) + total_52 * (r * real(0.5625))
    total_54 = real(1) + total_53 * (r * real(0.125))
    return vmath.where(
        is_below, product, total_54 * (real(1) / vmath.sqrt(large)) / real(math.sqrt(2 * math.pi))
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
    total_2 = real(1) + near * (t * real(1 / 1089))
    total_3 = total * t / real(1024) + t_slope * total_2 / real(1024)
    total_4 = real(1) + total_2 * (t * real(1 / 1024))
    total_5 = total_3 * t / real(961) + t_slope * total_4 / real(961)
    total_6 = real(1) + total_4 * (t * real(1 / 961))
    total_7 = total_5 * t / real(900) + t_slope * total_6 / real(900)
    total_8 = real(1) + total_6 * (t * real(1 / 900))
    total_9 = total_7 * t / real(841) + t_slope * total_8 / real(841)
    total_10 = real(1) + total_8 * (t * real(1 / 841))
    total_11 = total_9 * t / real(784) + t_slope * total_10 / real(784)
    total_12 = real(1) + total_10 * (t * real(1 / 784))
    total_13 = total_11 * t / real(729) + t_slope * total_12 / real(729)
    total_14 = real(1) + total_12 * (t * real(1 / 729))
    total_15 = total_13 * t / real(676) + t_slope * total_14 / real(676)
    total_16 = real(1) + total_14 * (t * real(1 / 676))
    total_17 = total_15 * t / real(625) + t_slope * total_16 / real(625)
    total_18 = real(1) + total_16 * (t * real(0.0016))
    total_19 = total_17 * t / real(576) + t_slope * total_18 / real(576)
    total_20 = real(1) + total_18 * (t * real(1 / 576))
    total_21 = total_19 * t / real(529) + t_slope * total_20 / real(529)
    total_22 = real(1) + total_20 * (t * real(1 / 529))
    total_23 = total_21 * t / real(484) + t_slope * total_22 / real(484)
    total_24 = real(1) + total_22 * (t * real(1 / 484))
    total_25 = total_23 * t / real(441) + t_slope * total_24 / real(441)
    total_26 = real(1) + total_24 * (t * real(1 / 441))
    total_27 = total_25 * t / real(400) + t_slope * total_26 / real(400)
    total_28 = real(1) + total_26 * (t * real(0.0025))
    total_29 = total_27 * t / real(361) + t_slope * total_28 / real(361)
    total_30 = real(1) + total_28 * (t * real(1 / 361))
    total_31 = total_29 * t / real(324) + t_slope * total_30 / real(324)
    total_32 = real(1) + total_30 * (t * real(1 / 324))
    total_33 = total_31 * t / real(289) + t_slope * total_32 / real(289)
    total_34 = real(1) + total_32 * (t * real(1 / 289))
    total_35 = total_33 * t / real(256) + t_slope * total_34 / real(256)
    total_36 = real(1) + total_34 * (t * real(1 / 256))
    total_37 = total_35 * t / real(225) + t_slope * total_36 / real(225)
    total_38 = real(1) + total_36 * (t * real(1 / 225))
    total_39 = total_37 * t / real(196) + t_slope * total_38 / real(196)
    total_40 = real(1) + total_38 * (t * real(1 / 196))
    total_41 = total_39 * t / real(169) + t_slope * total_40 / real(169)
    total_42 = real(1) + total_40 * (t * real(1 / 169))
    total_43 = total_41 * t / real(144) + t_slope * total_42 / real(144)
    total_44 = real(1) + total_42 * (t * real(1 / 144))
    total_45 = total_43 * t / real(121) + t_slope * total_44 / real(121)
    total_46 = real(1) + total_44 * (t * real(1 / 121))
    total_47 = total_45 * t / real(100) + t_slope * total_46 / real(100)
    total_48 = real(1) + total_46 * (t * real(0.01))
    total_49 = total_47 * t / real(81) + t_slope * total_48 / real(81)
    total_50 = real(1) + total_48 * (t * real(1 / 81))
    total_51 = total_49 * t / real(64) + t_slope * total_50 / real(64)
    total_52 = real(1) + total_50 * (t * real(1 / 64))
    total_53 = total_51 * t / real(49) + t_slope * total_52 / real(49)
    total_54 = real(1) + total_52 * (t * real(1 / 49))
    total_55 = total_53 * t / real(36) + t_slope * total_54 / real(36)
    total_56 = real(1) + total_54 * (t * real(1 / 36))
    total_57 = total_55 * t / real(25) + t_slope * total_56 / real(25)
    total_58 = real(1) + total_56 * (t * real(0.04))
    total_59 = total_57 * t / real(16) + t_slope * total_58 / real(16)
    total_60 = real(1) + total_58 * (t * real(0.0625))
    total_61 = total_59 * t / real(9) + t_slope * total_60 / real(9)
    total_62 = real(1) + total_60 * (t * real(1 / 9))
    total_63 = total_61 * t / real(4) + t_slope * total_62 / real(4)
    total_64 = real(1) + total_62 * (t * real(0.25))
    total_65 = total_63 * t + t_slope * total_64
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(small > real(0), real(1), real(0))
    total_66 = real(1) + total_64 * t
    product = -(chosen - vmath.where(small < real(0), real(1), real(0))) * exp_term * total_66
    selected = vmath.where(is_below, product, real(0))
    selected_2 = vmath.where(x > real(0), real(1), real(0))
    size_slope = selected_2 - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1849 / 176)
    selected_3 = vmath.where(
        is_below, real(0), real(-1681) * size_slope * r / large * far / real(168)
    )
    far_slope = (
        vmath.where(is_below, real(0), real(-105.1193520021645) * size_slope * r / large * r)
        + selected_3
    )
    total_67 = real(1) + far * (r * real(1681 / 168))
    selected_4 = vmath.where(is_below, real(0), real(-9.50625) * size_slope * r / large * total_67)
    total_68 = real(9.50625) * far_slope * r + selected_4
    total_69 = real(1) + total_67 * (r * real(9.50625))
    selected_5 = vmath.where(
        is_below, real(0), real(-1369) * size_slope * r / large * total_69 / real(152)
    )
    total_70 = real(1369) * total_68 * r / real(152) + selected_5
    total_71 = real(1) + total_69 * (r * real(1369 / 152))
    selected_6 = vmath.where(
        is_below, real(0), real(-1225) * size_slope * r / large * total_71 / real(144)
    )
    total_72 = real(1225) * total_70 * r / real(144) + selected_6
    total_73 = real(1) + total_71 * (r * real(1225 / 144))
    selected_7 = vmath.where(
        is_below, real(0), real(-1089) * size_slope * r / large * total_73 / real(136)
    )
    total_74 = real(1089) * total_72 * r / real(136) + selected_7
    total_75 = real(1) + total_73 * (r * real(1089 / 136))
    selected_8 = vmath.where(
        is_below, real(0), real(-7.5078125) * size_slope * r / large * total_75
    )
    total_76 = real(7.5078125) * total_74 * r + selected_8
    total_77 = real(1) + total_75 * (r * real(961 / 128))
    selected_9 = vmath.where(
        is_below, real(0), real(-841) * size_slope * r / large * total_77 / real(120)
    )
    total_78 = real(841) * total_76 * r / real(120) + selected_9
    total_79 = real(1) + total_77 * (r * real(841 / 120))
    selected_10 = vmath.where(
        is_below, real(0), real(-729) * size_slope * r / large * total_79 / real(112)
    )
    total_80 = real(729) * total_78 * r / real(112) + selected_10
    total_81 = real(1) + total_79 * (r * real(729 / 112))
    selected_11 = vmath.where(
        is_below, real(0), real(-625) * size_slope * r / large * total_81 / real(104)
    )
    total_82 = real(625) * total_80 * r / real(104) + selected_11
    total_83 = real(1) + total_81 * (r * real(625 / 104))
    selected_12 = vmath.where(
        is_below, real(0), real(-529) * size_slope * r / large * total_83 / real(96)
    )
    total_84 = real(529) * total_82 * r / real(96) + selected_12
    total_85 = real(1) + total_83 * (r * real(529 / 96))
    selected_13 = vmath.where(
        is_below, real(0), real(-441) * size_slope * r / large * total_85 / real(88)
    )
    total_86 = real(441) * total_84 * r / real(88) + selected_13
    total_87 = real(1) + total_85 * (r * real(441 / 88))
    selected_14 = vmath.where(is_below, real(0), real(-4.5125) * size_slope * r / large * total_87)
    total_88 = real(4.5125) * total_86 * r + selected_14
    total_89 = real(1) + total_87 * (r * real(4.5125))
    selected_15 = vmath.where(
        is_below, real(0), real(-289) * size_slope * r / large * total_89 / real(72)
    )
    total_90 = real(289) * total_88 * r / real(72) + selected_15
    total_91 = real(1) + total_89 * (r * real(289 / 72))
    selected_16 = vmath.where(
        is_below, real(0), real(-3.515625) * size_slope * r / large * total_91
    )
    total_92 = real(3.515625) * total_90 * r + selected_16
    total_93 = real(1) + total_91 * (r * real(3.515625))
    selected_17 = vmath.where(
        is_below, real(0), real(-169) * size_slope * r / large * total_93 / real(56)
    )
    total_94 = real(169) * total_92 * r / real(56) + selected_17
    total_95 = real(1) + total_93 * (r * real(169 / 56))
    selected_18 = vmath.where(
        is_below, real(0), real(-121) * size_slope * r / large * total_95 / real(48)
    )
    total_96 = real(121) * total_94 * r / real(48) + selected_18
    total_97 = real(1) + total_95 * (r * real(121 / 48))
    selected_19 = vmath.where(is_below, real(0), real(-2.025) * size_slope * r / large * total_97)
    total_98 = real(2.025) * total_96 * r + selected_19
    total_99 = real(1) + total_97 * (r * real(2.025))
    selected_20 = vmath.where(is_below, real(0), real(-1.53125) * size_slope * r / large * total_99)
    total_100 = real(1.53125) * total_98 * r + selected_20
    total_101 = real(1) + total_99 * (r * real(1.53125))
    selected_21 = vmath.where(
        is_below, real(0), real(-25) * size_slope * r / large * total_101 / real(24)
    )
    total_102 = real(25) * total_100 * r / real(24) + selected_21
    total_103 = real(1) + total_101 * (r * real(25 / 24))
    selected_22 = vmath.where(is_below, real(0), real(-0.5625) * size_slope * r / large * total_103)
    total_104 = real(0.5625) * total_102 * r + selected_22
    negated = -size_slope
    total_105 = real(1) + total_103 * (r * real(0.5625))
    selected_23 = vmath.where(is_below, real(0), negated * r / large * total_105 / real(8))
    total_106 = total_104 * r / real(8) + selected_23
    inverse_root = real(1) / vmath.sqrt(large)
    total_107 = real(1) + total_105 * (r * real(0.125))
    selected_24 = vmath.where(
        is_below,
        real(0),
        negated * inverse_root * inverse_root * inverse_root * total_107 / real(2),
    )
    chosen_slope = vmath.where(
        is_below,
        total_65 * exp_term + selected,
        (total_106 * inverse_root + selected_24) / real(math.sqrt(2 * math.pi)),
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
    product_2 = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    total_2 = real(1) + (real(1) + (real(1) + product_2) * (t * real(1 / 552))) * (
        t * real(1 / 506)
    )
    product_3 = (real(1) + (real(1) + total_2 * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    total_3 = real(1) + (real(1) + (real(1) + product_3) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    product_4 = (real(1) + (real(1) + total_3 * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    total_4 = real(1) + (real(1) + (real(1) + product_4) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    product_5 = (real(1) + (real(1) + total_4 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 72))) * (t * real(1 / 56))
    product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    total_6 = real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 12))) * (t * real(1 / 6))
    ratio = (real(1) + total_6 * (t * real(0.5))) * small / real(2)
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    product_7 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    total_7 = real(1) + (real(1) + (real(1) + product_7) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    product_8 = (real(1) + (real(1) + total_7 * (r * real(725 / 112))) * (r * real(621 / 104))) * (
        r * real(5.46875)
    )
    total_8 = real(1) + (real(1) + (real(1) + product_8) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    product_9 = (real(1) + (real(1) + total_8 * (r * real(285 / 72))) * (r * real(3.453125))) * (
        r * real(165 / 56)
    )
    total_9 = real(1) + (real(1) + (real(1) + product_9) * (r * real(2.4375))) * (r * real(1.925))
    product_10 = (real(1) + (real(1) + total_9 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    product_11 = (
        difference
        * (real(1) + (real(1) + product_10) * (r * real(-0.375)))
        * (real(1) / vmath.sqrt(large))
    )
    selected = vmath.where(
        is_below, ratio * vmath.exp(-abs(small)), product_11 / real(math.sqrt(2 * math.pi))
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
    product_2 = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
        t * real(1 / 600)
    )
    total_2 = real(1) + (real(1) + (real(1) + product_2) * (t * real(1 / 552))) * (
        t * real(1 / 506)
    )
    product_3 = (real(1) + (real(1) + total_2 * (t * real(1 / 462))) * (t * real(1 / 420))) * (
        t * real(1 / 380)
    )
    total_3 = real(1) + (real(1) + (real(1) + product_3) * (t * real(1 / 342))) * (
        t * real(1 / 306)
    )
    product_4 = (real(1) + (real(1) + total_3 * (t * real(1 / 272))) * (t * real(1 / 240))) * (
        t * real(1 / 210)
    )
    total_4 = real(1) + (real(1) + (real(1) + product_4) * (t * real(1 / 182))) * (
        t * real(1 / 156)
    )
    product_5 = (real(1) + (real(1) + total_4 * (t * real(1 / 132))) * (t * real(1 / 110))) * (
        t * real(1 / 90)
    )
    total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 72))) * (t * real(1 / 56))
    product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
        t * real(0.05)
    )
    total_6 = real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 12))) * (t * real(1 / 6))
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(x > real(0), real(1), real(0))
    difference = chosen - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
        r * real(9.48125)
    )
    product_7 = (real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))) * (
        r * real(1085 / 136)
    )
    total_7 = real(1) + (real(1) + (real(1) + product_7) * (r * real(957 / 128))) * (
        r * real(6.975)
    )
    product_8 = (real(1) + (real(1) + total_7 * (r * real(725 / 112))) * (r * real(621 / 104))) * (
        r * real(5.46875)
    )
    total_8 = real(1) + (real(1) + (real(1) + product_8) * (r * real(437 / 88))) * (
        r * real(4.4625)
    )
    product_9 = (real(1) + (real(1) + total_8 * (r * real(285 / 72))) * (r * real(3.453125))) * (
        r * real(165 / 56)
    )
    total_9 = real(1) + (real(1) + (real(1) + product_9) * (r * real(2.4375))) * (r * real(1.925))
    product_10 = (real(1) + (real(1) + total_9 * (r * real(1.40625))) * (r * real(0.875))) * (
        r * real(0.3125)
    )
    inverse_root = real(1) / vmath.sqrt(large)
    ratio = (
        difference
        * (real(1) + (real(1) + product_10) * (r * real(-0.375)))
        * inverse_root
        / real(math.sqrt(2 * math.pi))
    )
    selected = vmath.where(
        is_below, (real(1) + total_6 * (t * real(0.5))) * small / real(2) * exp_term, ratio
    )
    selected_2 = vmath.where(is_equal, vmath.copysign(real(math.inf), x), selected * root * root)
    selected_3 = vmath.where(
        tiny, real(0.5) + x * x / real(16), selected_2 / vmath.where(tiny, real(1), x)
    )
    total_10 = real(1) + (real(1) + (real(1) + t * real(1 / 1156)) * (t * real(1 / 1089))) * (
        t * real(1 / 1024)
    )
    product_11 = (real(1) + (real(1) + total_10 * (t * real(1 / 961))) * (t * real(1 / 900))) * (
        t * real(1 / 841)
    )
    total_11 = real(1) + (real(1) + (real(1) + product_11) * (t * real(1 / 784))) * (
        t * real(1 / 729)
    )
    product_12 = (real(1) + (real(1) + total_11 * (t * real(1 / 676))) * (t * real(0.0016))) * (
        t * real(1 / 576)
    )
    total_12 = real(1) + (real(1) + (real(1) + product_12) * (t * real(1 / 529))) * (
        t * real(1 / 484)
    )
    product_13 = (real(1) + (real(1) + total_12 * (t * real(1 / 441))) * (t * real(0.0025))) * (
        t * real(1 / 361)
    )
    total_13 = real(1) + (real(1) + (real(1) + product_13) * (t * real(1 / 324))) * (
        t * real(1 / 289)
    )
    product_14 = (real(1) + (real(1) + total_13 * (t * real(1 / 256))) * (t * real(1 / 225))) * (
        t * real(1 / 196)
    )
    total_14 = real(1) + (real(1) + (real(1) + product_14) * (t * real(1 / 169))) * (
        t * real(1 / 144)
    )
    product_15 = (real(1) + (real(1) + total_14 * (t * real(1 / 121))) * (t * real(0.01))) * (
        t * real(1 / 81)
    )
    total_15 = real(1) + (real(1) + (real(1) + product_15) * (t * real(1 / 64))) * (
        t * real(1 / 49)
    )
    product_16 = (real(1) + (real(1) + total_15 * (t * real(1 / 36))) * (t * real(0.04))) * (
        t * real(0.0625)
    )
    product_17 = (
        real(1) + (real(1) + (real(1) + product_16) * (t * real(1 / 9))) * (t * real(0.25))
    ) * t
    total_16 = real(1) + (real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))) * (
        r * real(9.50625)
    )
    product_18 = (
        real(1) + (real(1) + total_16 * (r * real(1369 / 152))) * (r * real(1225 / 144))
    ) * (r * real(1089 / 136))
    total_17 = real(1) + (real(1) + (real(1) + product_18) * (r * real(961 / 128))) * (
        r * real(841 / 120)
    )
    product_19 = (
        real(1) + (real(1) + total_17 * (r * real(729 / 112))) * (r * real(625 / 104))
    ) * (r * real(529 / 96))
    total_18 = real(1) + (real(1) + (real(1) + product_19) * (r * real(441 / 88))) * (
        r * real(4.5125)
    )
    product_20 = (real(1) + (real(1) + total_18 * (r * real(289 / 72))) * (r * real(3.515625))) * (
        r * real(169 / 56)
    )
    total_19 = real(1) + (real(1) + (real(1) + product_20) * (r * real(121 / 48))) * (
        r * real(2.025)
    )
    product_21 = (real(1) + (real(1) + total_19 * (r * real(1.53125))) * (r * real(25 / 24))) * (
        r * real(0.5625)
    )
    quotient = (
        (real(1) + (real(1) + product_21) * (r * real(0.125)))
        * inverse_root
        / real(math.sqrt(2 * math.pi))
    )
    selected_4 = vmath.where(
        is_equal,
        real(math.inf),
        vmath.where(is_below, (real(1) + product_17) * exp_term, quotient) * root * root,
    )
    return grad * vmath.where(
        abs(selected_3) == real(math.inf), real(math.inf), selected_4 - selected_3
    )


@elementwise
def i1e_scalar(x: float) -> float:
    real = type(x)
    size = abs(x)
    is_below = size < real(18)
    small = vmath.where(is_below, x, real(0))
    t = small * small / real(4)
    near = real(1) + t * real(1 / 1190)
    total = real(1) + near * (t * real(1 / 1122))
    total_2 = real(1) + total * (t * real(1 / 1056))
    total_3 = real(1) + total_2 * (t * real(1 / 992))
    total_4 = real(1) + total_3 * (t * real(1 / 930))
    total_5 = real(1) + total_4 * (t * real(1 / 870))
    total_6 = real(1) + total_5 * (t * real(1 / 812))
    total_7 = real(1) + total_6 * (t * real(1 / 756))
    total_8 = real(1) + total_7 * (t * real(1 / 702))
    total_9 = real(1) + total_8 * (t * real(1 / 650))
    total_10 = real(1) + total_9 * (t * real(1 / 600))
    total_11 = real(1) + total_10 * (t * real(1 / 552))
    total_12 = real(1) + total_11 * (t * real(1 / 506))
    total_13 = real(1) + total_12 * (t * real(1 / 462))
    total_14 = real(1) + total_13 * (t * real(1 / 420))
    total_15 = real(1) + total_14 * (t * real(1 / 380))
    total_16 = real(1) + total_15 * (t * real(1 / 342))
    total_17 = real(1) + total_16 * (t * real(1 / 306))
    total_18 = real(1) + total_17 * (t * real(1 / 272))
    total_19 = real(1) + total_18 * (t * real(1 / 240))
    total_20 = real(1) + total_19 * (t * real(1 / 210))
    total_21 = real(1) + total_20 * (t * real(1 / 182))
    total_22 = real(1) + total_21 * (t * real(1 / 156))
    total_23 = real(1) + total_22 * (t * real(1 / 132))
    total_24 = real(1) + total_23 * (t * real(1 / 110))
    total_25 = real(1) + total_24 * (t * real(1 / 90))
    total_26 = real(1) + total_25 * (t * real(1 / 72))
    total_27 = real(1) + total_26 * (t * real(1 / 56))
    total_28 = real(1) + total_27 * (t * real(1 / 42))
    total_29 = real(1) + total_28 * (t * real(1 / 30))
    total_30 = real(1) + total_29 * (t * real(0.05))
    total_31 = real(1) + total_30 * (t * real(1 / 12))
    total_32 = real(1) + total_31 * (t * real(1 / 6))
    total_33 = real(1) + total_32 * (t * real(0.5))
    product_2 = total_33 * small / real(2) * vmath.exp(-abs(small))
    chosen = vmath.where(x > real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1845 / 176)
    total_34 = real(1) + far * (r * real(1677 / 168))
    total_35 = real(1) + total_34 * (r * real(9.48125))
    total_36 = real(1) + total_35 * (r * real(1365 / 152))
    total_37 = real(1) + total_36 * (r * real(1221 / 144))
    total_38 = real(1) + total_37 * (r * real(1085 / 136))
    total_39 = real(1) + total_38 * (r * real(957 / 128))
    total_40 = real(1) + total_39 * (r * real(6.975))
    total_41 = real(1) + total_40 * (r * real(725 / 112))
    total_42 = real(1) + total_41 * (r * real(621 / 104))
    total_43 = real(1) + total_42 * (r * real(5.46875))
    total_44 = real(1) + total_43 * (r * real(437 / 88))
    total_45 = real(1) + total_44 * (r * real(4.4625))
    total_46 = real(1) + total_45 * (r * real(285 / 72))
    total_47 = real(1) + total_46 * (r * real(3.453125))
    total_48 = real(1) + total_47 * (r * real(165 / 56))
    total_49 = real(1) + total_48 * (r * real(2.4375))
    total_50 = real(1) + total_49 * (r * real(1.925))
    total_51 = real(1) + total_50 * (r * real(1.40625))
    total_52 = real(1) + total_51 * (r * real(0.875))
    total_53 = real(1) + total_52 * (r * real(0.3125))
    total_54 = real(1) + total_53 * (r * real(-0.375))
    product = (chosen - vmath.where(x < real(0), real(1), real(0))) * total_54
    return vmath.where(
        is_below, product_2, product * (real(1) / vmath.sqrt(large)) / real(math.sqrt(2 * math.pi))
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
    total_2 = real(1) + near * (t * real(1 / 1122))
    total_3 = total * t / real(1056) + t_slope * total_2 / real(1056)
    total_4 = real(1) + total_2 * (t * real(1 / 1056))
    total_5 = total_3 * t / real(992) + t_slope * total_4 / real(992)
    total_6 = real(1) + total_4 * (t * real(1 / 992))
    total_7 = total_5 * t / real(930) + t_slope * total_6 / real(930)
    total_8 = real(1) + total_6 * (t * real(1 / 930))
    total_9 = total_7 * t / real(870) + t_slope * total_8 / real(870)
    total_10 = real(1) + total_8 * (t * real(1 / 870))
    total_11 = total_9 * t / real(812) + t_slope * total_10 / real(812)
    total_12 = real(1) + total_10 * (t * real(1 / 812))
    total_13 = total_11 * t / real(756) + t_slope * total_12 / real(756)
    total_14 = real(1) + total_12 * (t * real(1 / 756))
    total_15 = total_13 * t / real(702) + t_slope * total_14 / real(702)
    total_16 = real(1) + total_14 * (t * real(1 / 702))
    total_17 = total_15 * t / real(650) + t_slope * total_16 / real(650)
    total_18 = real(1) + total_16 * (t * real(1 / 650))
    total_19 = total_17 * t / real(600) + t_slope * total_18 / real(600)
    total_20 = real(1) + total_18 * (t * real(1 / 600))
    total_21 = total_19 * t / real(552) + t_slope * total_20 / real(552)
    total_22 = real(1) + total_20 * (t * real(1 / 552))
    total_23 = total_21 * t / real(506) + t_slope * total_22 / real(506)
    total_24 = real(1) + total_22 * (t * real(1 / 506))
    total_25 = total_23 * t / real(462) + t_slope * total_24 / real(462)
    total_26 = real(1) + total_24 * (t * real(1 / 462))
    total_27 = total_25 * t / real(420) + t_slope * total_26 / real(420)
    total_28 = real(1) + total_26 * (t * real(1 / 420))
    total_29 = total_27 * t / real(380) + t_slope * total_28 / real(380)
    total_30 = real(1) + total_28 * (t * real(1 / 380))
    total_31 = total_29 * t / real(342) + t_slope * total_30 / real(342)
    total_32 = real(1) + total_30 * (t * real(1 / 342))
    total_33 = total_31 * t / real(306) + t_slope * total_32 / real(306)
    total_34 = real(1) + total_32 * (t * real(1 / 306))
    total_35 = total_33 * t / real(272) + t_slope * total_34 / real(272)
    total_36 = real(1) + total_34 * (t * real(1 / 272))
    total_37 = total_35 * t / real(240) + t_slope * total_36 / real(240)
    total_38 = real(1) + total_36 * (t * real(1 / 240))
    total_39 = total_37 * t / real(210) + t_slope * total_38 / real(210)
    total_40 = real(1) + total_38 * (t * real(1 / 210))
    total_41 = total_39 * t / real(182) + t_slope * total_40 / real(182)
    total_42 = real(1) + total_40 * (t * real(1 / 182))
    total_43 = total_41 * t / real(156) + t_slope * total_42 / real(156)
    total_44 = real(1) + total_42 * (t * real(1 / 156))
    total_45 = total_43 * t / real(132) + t_slope * total_44 / real(132)
    total_46 = real(1) + total_44 * (t * real(1 / 132))
    total_47 = total_45 * t / real(110) + t_slope * total_46 / real(110)
    total_48 = real(1) + total_46 * (t * real(1 / 110))
    total_49 = total_47 * t / real(90) + t_slope * total_48 / real(90)
    total_50 = real(1) + total_48 * (t * real(1 / 90))
    total_51 = total_49 * t / real(72) + t_slope * total_50 / real(72)
    total_52 = real(1) + total_50 * (t * real(1 / 72))
    total_53 = total_51 * t / real(56) + t_slope * total_52 / real(56)
    total_54 = real(1) + total_52 * (t * real(1 / 56))
    total_55 = total_53 * t / real(42) + t_slope * total_54 / real(42)
    total_56 = real(1) + total_54 * (t * real(1 / 42))
    total_57 = total_55 * t / real(30) + t_slope * total_56 / real(30)
    total_58 = real(1) + total_56 * (t * real(1 / 30))
    total_59 = total_57 * t / real(20) + t_slope * total_58 / real(20)
    total_60 = real(1) + total_58 * (t * real(0.05))
    total_61 = total_59 * t / real(12) + t_slope * total_60 / real(12)
    total_62 = real(1) + total_60 * (t * real(1 / 12))
    total_63 = total_61 * t / real(6) + t_slope * total_62 / real(6)
    total_64 = real(1) + total_62 * (t * real(1 / 6))
    total_65 = total_63 * t / real(2) + t_slope * total_64 / real(2)
    total_66 = real(1) + total_64 * (t * real(0.5))
    exp_term = vmath.exp(-abs(small))
    chosen = vmath.where(small > real(0), real(1), real(0))
    product = -(chosen - vmath.where(small < real(0), real(1), real(0))) * exp_term * total_66
    selected = vmath.where(is_below, product * small / real(2), real(0))
    product_slope = (total_65 * small + vmath.where(is_below, total_66, real(0))) * exp_term / real(
        2
    ) + selected
    selected_2 = vmath.where(x > real(0), real(1), real(0))
    size_slope = selected_2 - vmath.where(x < real(0), real(1), real(0))
    large = vmath.where(is_below, real(18), size)
    r = real(1) / large
    far = real(1) + r * real(1845 / 176)
    selected_3 = vmath.where(
        is_below, real(0), real(-559) * size_slope * r / large * far / real(56)
    )
    far_slope = (
        vmath.where(is_below, real(0), real(-104.64234983766234) * size_slope * r / large * r)
        + selected_3
    )
    total_67 = real(1) + far * (r * real(1677 / 168))
    selected_4 = vmath.where(is_below, real(0), real(-9.48125) * size_slope * r / large * total_67)
    total_68 = real(9.48125) * far_slope * r + selected_4
    total_69 = real(1) + total_67 * (r * real(9.48125))
    selected_5 = vmath.where(
        is_below, real(0), real(-1365) * size_slope * r / large * total_69 / real(152)
    )
    total_70 = real(1365) * total_68 * r / real(152) + selected_5
    total_71 = real(1) + total_69 * (r * real(1365 / 152))
    selected_6 = vmath.where(
        is_below, real(0), real(-407) * size_slope * r / large * total_71 / real(48)
    )
    total_72 = real(407) * total_70 * r / real(48) + selected_6
    total_73 = real(1) + total_71 * (r * real(1221 / 144))
    selected_7 = vmath.where(
        is_below, real(0), real(-1085) * size_slope * r / large * total_73 / real(136)
    )
    total_74 = real(1085) * total_72 * r / real(136) + selected_7
    total_75 = real(1) + total_73 * (r * real(1085 / 136))
    selected_8 = vmath.where(
        is_below, real(0), real(-7.4765625) * size_slope * r / large * total_75
    )
    total_76 = real(7.4765625) * total_74 * r + selected_8
    total_77 = real(1) + total_75 * (r * real(957 / 128))
    selected_9 = vmath.where(is_below, real(0), real(-6.975) * size_slope * r / large * total_77)
    total_78 = real(6.975) * total_76 * r + selected_9
    total_79 = real(1) + total_77 * (r * real(6.975))
    selected_10 = vmath.where(
        is_below, real(0), real(-725) * size_slope * r / large * total_79 / real(112)
    )
    total_80 = real(725) * total_78 * r / real(112) + selected_10
    total_81 = real(1) + total_79 * (r * real(725 / 112))
    selected_11 = vmath.where(
        is_below, real(0), real(-621) * size_slope * r / large * total_81 / real(104)
    )
    total_82 = real(621) * total_80 * r / real(104) + selected_11
    total_83 = real(1) + total_81 * (r * real(621 / 104))
    selected_12 = vmath.where(is_below, real(0), real(-5.46875) * size_slope * r / large * total_83)
    total_84 = real(5.46875) * total_82 * r + selected_12
    total_85 = real(1) + total_83 * (r * real(5.46875))
    selected_13 = vmath.where(
        is_below, real(0), real(-437) * size_slope * r / large * total_85 / real(88)
    )
    total_86 = real(437) * total_84 * r / real(88) + selected_13
    total_87 = real(1) + total_85 * (r * real(437 / 88))
    selected_14 = vmath.where(is_below, real(0), real(-4.4625) * size_slope * r / large * total_87)
    total_88 = real(4.4625) * total_86 * r + selected_14
    total_89 = real(1) + total_87 * (r * real(4.4625))
    selected_15 = vmath.where(
        is_below, real(0), real(-95) * size_slope * r / large * total_89 / real(24)
    )
    total_90 = real(95) * total_88 * r / real(24) + selected_15
    total_91 = real(1) + total_89 * (r * real(285 / 72))
    selected_16 = vmath.where(
        is_below, real(0), real(-3.453125) * size_slope * r / large * total_91
    )
    total_92 = real(3.453125) * total_90 * r + selected_16
    total_93 = real(1) + total_91 * (r * real(3.453125))
    selected_17 = vmath.where(
        is_below, real(0), real(-165) * size_slope * r / large * total_93 / real(56)
    )
    total_94 = real(165) * total_92 * r / real(56) + selected_17
    total_95 = real(1) + total_93 * (r * real(165 / 56))
    selected_18 = vmath.where(is_below, real(0), real(-2.4375) * size_slope * r / large * total_95)
    total_96 = real(2.4375) * total_94 * r + selected_18
    total_97 = real(1) + total_95 * (r * real(2.4375))
    selected_19 = vmath.where(is_below, real(0), real(-1.925) * size_slope * r / large * total_97)
    total_98 = real(1.925) * total_96 * r + selected_19
    total_99 = real(1) + total_97 * (r * real(1.925))
    selected_20 = vmath.where(is_below, real(0), real(-1.40625) * size_slope * r / large * total_99)
    total_100 = real(1.40625) * total_98 * r + selected_20
    total_101 = real(1) + total_99 * (r * real(1.40625))
    selected_21 = vmath.where(is_below, real(0), real(-0.875) * size_slope * r / large * total_101)
    total_102 = real(0.875) * total_100 * r + selected_21
    total_103 = real(1) + total_101 * (r * real(0.875))
    selected_22 = vmath.where(is_below, real(0), real(-0.3125) * size_slope * r / large * total_103)
    total_104 = real(0.3125) * total_102 * r + selected_22
    total_105 = real(1) + total_103 * (r * real(0.3125))
    selected_23 = vmath.where(is_below, real(0), real(0.375) * size_slope * r / large * total_105)
    total_106 = real(-0.375) * total_104 * r + selected_23
    inverse_root = real(1) / vmath.sqrt(large)
    total_107 = real(1) + total_105 * (r * real(-0.375))
    selected_24 = vmath.where(
        is_below,
        real(0),
        -size_slope * inverse_root * inverse_root * inverse_root * size_slope * total_107 / real(2),
    )
    return grad * vmath.where(
        is_below,
        product_slope,
        (total_106 * size_slope * inverse_root + selected_24) / real(math.sqrt(2 * math.pi)),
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
    total_2 = total * t + real(-1.9743106888421067e-06)
    total_3 = total_2 * t + real(4.3828545383846665e-06)
    total_4 = total_3 * t + real(-9.45628851510172e-06)
    total_5 = total_4 * t + real(2.050601970174762e-05)
    total_6 = total_5 * t + real(-4.4923727564247656e-05)
    total_7 = total_6 * t + real(9.945761692157133e-05)
    total_8 = total_7 * t + real(-0.00022315497746292723)
    total_9 = total_8 * t + real(0.0005096695196526673)
    total_10 = total_9 * t + real(-0.0011927539009983087)
    total_11 = total_10 * t + real(0.002890510330865901)
    total_12 = total_11 * t + real(-0.007385551028935545)
    total_13 = total_12 * t + real(0.02058080842778338)
    total_14 = total_13 * t + real(-0.06735230105319563)
    total_15 = total_14 * t + real(0.3224670334241132)
    total_16 = total_15 * t + real(0.42278433509846713)
    product = vmath.where(steps > real(2), t + real(2), real(1))
    chosen = vmath.where(steps > real(3), product * (t + real(3)), product)
    selected = vmath.where(steps > real(4), chosen * (t + real(4)), chosen)
    selected_2 = vmath.where(steps > real(5), selected * (t + real(5)), selected)
    selected_3 = vmath.where(steps > real(6), selected_2 * (t + real(6)), selected_2)
    selected_4 = vmath.where(steps > real(7), selected_3 * (t + real(7)), selected_3)
    selected_5 = vmath.where(steps > real(1), vmath.log(selected_4), -vmath.log1p(t))
    near = t * total_16 + selected_5 - vmath.where(steps == real(0), log_size, real(0))
    r = real(1) / (size * size)
    series = real(1 / 156) * r + real(-0.0019175269175269176)
    total_17 = series * r + real(0.0008417508417508417)
    total_18 = total_17 * r + real(-0.0005952380952380953)
    total_19 = total_18 * r + real(0.0007936507936507937)
    total_20 = total_19 * r + real(-0.002777777777777778)
    total_21 = total_20 * r + real(0.08333333333333333)
    far = (
        (size - real(0.5)) * (log_size - real(1))
        + real((math.log(2 * math.pi) - 1) / 2)
        + total_21 / size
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
    difference_2 = difference - real(1) / (start + real(6)) - real(1) / (start + real(5))
    difference_3 = difference_2 - real(1) / (start + real(4)) - real(1) / (start + real(3))
    difference_4 = (
        difference_3 - real(1) / (start + real(2)) - real(1) / (start + real(1)) - real(1) / start
    )
    product_2 = real(math.pi) * fraction
    chosen = vmath.where(
        fraction == real(0),
        real(math.nan),
        difference_4 - real(math.pi) * vmath.cos(product_2) / vmath.sin(product_2),
    )
    return grad * vmath.where(is_below, chosen, difference_4)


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
    total_2 = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    total_3 = (
        ((total_2 * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    total_4 = (
        ((total_3 * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((total_4 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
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
    product_2 = (real(3.862163290193145e-09) * size_slope / total / total * q + q_slope * fit) * q
    total_2 = fit * q + real(-6.272412701927759e-09)
    total_3 = total_2 * q + real(-8.178691991062384e-09)
    total_4 = total_3 * q + real(5.341721463372293e-08)
    product_slope = (
        (product_2 + q_slope * total_2) * q + q_slope * total_3
    ) * q + q_slope * total_4
    total_5 = total_4 * q + real(3.5559562140052115e-08)
    total_6 = total_5 * q + real(-4.109010327406522e-07)
    product_3 = ((product_slope * q + q_slope * total_5) * q + q_slope * total_6) * q
    total_7 = total_6 * q + real(1.4902980276613844e-07)
    total_8 = total_7 * q + real(2.8536197868466286e-06)
    total_9 = total_8 * q + real(-5.612570177224829e-06)
    total_10 = ((product_3 + q_slope * total_7) * q + q_slope * total_8) * q + q_slope * total_9
    total_11 = total_9 * q + real(-1.2199058971039975e-05)
    total_12 = total_11 * q + real(7.531155892581035e-05)
    product_4 = ((total_10 * q + q_slope * total_11) * q + q_slope * total_12) * q
    total_13 = total_12 * q + real(-9.962850206092407e-05)
    total_14 = total_13 * q + real(-0.00037888685709194423)
    total_15 = total_14 * q + real(0.0025159850162743474)
    total_16 = ((product_4 + q_slope * total_13) * q + q_slope * total_14) * q + q_slope * total_15
    total_17 = total_15 * q + real(-0.00809886698996213)
    total_18 = total_17 * q + real(0.0185837577659216)
    product_5 = ((total_16 * q + q_slope * total_17) * q + q_slope * total_18) * q
    total_19 = total_18 * q + real(-0.033165182910251834)
    total_20 = total_19 * q + real(0.04686641749932586)
    total_21 = total_20 * q + real(-0.05051953301792647)
    total_22 = ((product_5 + q_slope * total_19) * q + q_slope * total_20) * q + q_slope * total_21
    total_23 = total_21 * q + real(0.0340485271273431)
    total_24 = total_23 * q + real(0.007689826051305081)
    product_6 = ((total_22 * q + q_slope * total_23) * q + q_slope * total_24) * q
    total_25 = total_24 * q + real(-0.06981055842028125)
    total_26 = size + real(0.5)
    total_27 = total_25 * q + real(0.6164975593127763)
    ratio = size_slope * total_27 / total_26 / total_26
    positive_slope = (product_6 + q_slope * total_25) / total_26 - ratio
    chosen_slope = vmath.where(is_below_2, product * exp_term - positive_slope, positive_slope)
    positive = total_27 / total_26
    quotient = chosen_slope / vmath.where(is_below_2, real(2) * exp_term - positive, positive)
    difference_slope = quotient - real(2) * vmath.where(
        is_below, real(math.sqrt(0.5)) * low, real(0)
    )
    high = vmath.where(is_below, real(0), t)
    quotient_2 = (
        real(-(-2 * math.sqrt(0.5) / math.sqrt(math.pi)))
        * vmath.exp(-high * high)
        / (real(1) - vmath.erfc(high) / real(2))
    )
    return grad * vmath.where(
        is_below, difference_slope, vmath.where(is_below, real(0), quotient_2 / real(2))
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
    product_2 = y * y
    product_3 = (magnitude - vmath.erf(y)) * vmath.exp(product_2)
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
    total_2 = (
        ((total * q + real(-5.612570177224829e-06)) * q + real(-1.2199058971039975e-05)) * q
        + real(7.531155892581035e-05)
    ) * q + real(-9.962850206092407e-05)
    total_3 = (
        ((total_2 * q + real(-0.00037888685709194423)) * q + real(0.0025159850162743474)) * q
        + real(-0.00809886698996213)
    ) * q + real(0.0185837577659216)
    total_4 = (
        ((total_3 * q + real(-0.033165182910251834)) * q + real(0.04686641749932586)) * q
        + real(-0.05051953301792647)
    ) * q + real(0.0340485271273431)
    positive = (
        ((total_4 * q + real(0.007689826051305081)) * q + real(-0.06981055842028125)) * q
        + real(0.6164975593127763)
    ) / (size + real(0.5))
    scaled = vmath.where(is_below_2, real(2) * vmath.exp(below * below) - positive, positive)
    log_product = vmath.log(product)
    product_4 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_3, (vmath.log(scaled) - product_2 - log_product) * scaled
    )
    total_5 = y + product_4
    product_5 = total_5 * total_5
    product_6 = (magnitude - vmath.erf(total_5)) * vmath.exp(product_5)
    is_below_3 = total_5 < real(0)
    chosen = vmath.where(is_below_3, total_5, real(0))
    selected = vmath.where(is_below_3, -total_5, total_5)
    difference = real(1) - real(8) / (selected + real(4))
    total_6 = (
        (
            (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10)) * difference
            + real(-6.272412701927759e-09)
        )
        * difference
        + real(-8.178691991062384e-09)
    ) * difference + real(5.341721463372293e-08)
    total_7 = (
        (
            (total_6 * difference + real(3.5559562140052115e-08)) * difference
            + real(-4.109010327406522e-07)
        )
        * difference
        + real(1.4902980276613844e-07)
    ) * difference + real(2.8536197868466286e-06)
    total_8 = (
        (
            (total_7 * difference + real(-5.612570177224829e-06)) * difference
            + real(-1.2199058971039975e-05)
        )
        * difference
        + real(7.531155892581035e-05)
    ) * difference + real(-9.962850206092407e-05)
    total_9 = (
        (
            (total_8 * difference + real(-0.00037888685709194423)) * difference
            + real(0.0025159850162743474)
        )
        * difference
        + real(-0.00809886698996213)
    ) * difference + real(0.0185837577659216)
    total_10 = (
        (
            (total_9 * difference + real(-0.033165182910251834)) * difference
            + real(0.04686641749932586)
        )
        * difference
        + real(-0.05051953301792647)
    ) * difference + real(0.0340485271273431)
    ratio = (
        (
            (total_10 * difference + real(0.007689826051305081)) * difference
            + real(-0.06981055842028125)
        )
        * difference
        + real(0.6164975593127763)
    ) / (selected + real(0.5))
    selected_2 = vmath.where(is_below_3, real(2) * vmath.exp(chosen * chosen) - ratio, ratio)
    product_7 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_6, (vmath.log(selected_2) - product_5 - log_product) * selected_2
    )
    total_11 = total_5 + product_7
    product_8 = total_11 * total_11
    product_9 = (magnitude - vmath.erf(total_11)) * vmath.exp(product_8)
    is_below_4 = total_11 < real(0)
    selected_3 = vmath.where(is_below_4, total_11, real(0))
    selected_4 = vmath.where(is_below_4, -total_11, total_11)
    difference_2 = real(1) - real(8) / (selected_4 + real(4))
    total_12 = (
        (
            (real(4.827704112741432e-10) * difference_2 + real(7.856076819159532e-10))
            * difference_2
            + real(-6.272412701927759e-09)
        )
        * difference_2
        + real(-8.178691991062384e-09)
    ) * difference_2 + real(5.341721463372293e-08)
    total_13 = (
        (
            (total_12 * difference_2 + real(3.5559562140052115e-08)) * difference_2
            + real(-4.109010327406522e-07)
        )
        * difference_2
        + real(1.4902980276613844e-07)
    ) * difference_2 + real(2.8536197868466286e-06)
    total_14 = (
        (
            (total_13 * difference_2 + real(-5.612570177224829e-06)) * difference_2
            + real(-1.2199058971039975e-05)
        )
        * difference_2
        + real(7.531155892581035e-05)
    ) * difference_2 + real(-9.962850206092407e-05)
    total_15 = (
        (
            (total_14 * difference_2 + real(-0.00037888685709194423)) * difference_2
            + real(0.0025159850162743474)
        )
        * difference_2
        + real(-0.00809886698996213)
    ) * difference_2 + real(0.0185837577659216)
    total_16 = (
        (
            (total_15 * difference_2 + real(-0.033165182910251834)) * difference_2
            + real(0.04686641749932586)
        )
        * difference_2
        + real(-0.05051953301792647)
    ) * difference_2 + real(0.0340485271273431)
    quotient = (
        (
            (total_16 * difference_2 + real(0.007689826051305081)) * difference_2
            + real(-0.06981055842028125)
        )
        * difference_2
        + real(0.6164975593127763)
    ) / (selected_4 + real(0.5))
    selected_5 = vmath.where(
        is_below_4, real(2) * vmath.exp(selected_3 * selected_3) - quotient, quotient
    )
    product_10 = real(math.sqrt(math.pi) / 2) * vmath.where(
        is_below, product_9, (vmath.log(selected_5) - product_8 - log_product) * selected_5
    )
    return vmath.copysign(
        real(math.sqrt(2)) * vmath.where(product == real(0), real(math.inf), total_11 + product_10),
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
