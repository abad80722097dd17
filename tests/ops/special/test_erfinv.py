"""Tests of erfinv, from specs/special/erfinv.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x):
    return scipy.special.erfinv(x)


def seam_1(x):
    return 1 - x.abs()


def seam_2(x):
    return x.abs() - 0.05


def seam_3(x):
    return x.abs() - 0.5


def seam_4(x):
    magnitude = x.abs()
    log_term = ((1 - magnitude) * (1 + magnitude)).log()
    logarithm = F.where(magnitude < 0.5, (-magnitude * magnitude).log1p(), log_term)
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    return F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)


def seam_5(x):
    magnitude = x.abs()
    is_below = magnitude < 0.5
    difference = 1 - magnitude
    logarithm = F.where(
        is_below, (-magnitude * magnitude).log1p(), (difference * (1 + magnitude)).log()
    )
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    y = F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
    product = y * y
    is_below_2 = y < 0
    below = F.where(is_below_2, y, 0)
    size = F.where(is_below_2, -y, y)
    q = 1 - 8 / (size + 4)
    fit = (
        ((4.827704112741432e-10 * q + 7.856076819159532e-10) * q + -6.272412701927759e-09) * q
        + -8.178691991062384e-09
    ) * q + 5.341721463372293e-08
    total = (
        ((fit * q + 3.5559562140052115e-08) * q + -4.109010327406522e-07) * q
        + 1.4902980276613844e-07
    ) * q + 2.8536197868466286e-06
    total_2 = (
        ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
        + 7.531155892581035e-05
    ) * q + -9.962850206092407e-05
    total_3 = (
        ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
        + -0.00809886698996213
    ) * q + 0.0185837577659216
    total_4 = (
        ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q + -0.05051953301792647
    ) * q + 0.0340485271273431
    positive = (
        ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q + 0.6164975593127763
    ) / (size + 0.5)
    scaled = F.where(is_below_2, 2 * (below * below).exp() - positive, positive)
    product_2 = (scaled.log() - product - difference.log()) * scaled
    product_3 = (
        math.sqrt(math.pi) / 2 * F.where(is_below, (magnitude - y.erf()) * product.exp(), product_2)
    )
    return y + product_3


def seam_6(x):
    magnitude = x.abs()
    is_below = magnitude < 0.5
    difference = 1 - magnitude
    logarithm = F.where(
        is_below, (-magnitude * magnitude).log1p(), (difference * (1 + magnitude)).log()
    )
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    y = F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
    product = y * y
    product_2 = (magnitude - y.erf()) * product.exp()
    is_below_2 = y < 0
    below = F.where(is_below_2, y, 0)
    size = F.where(is_below_2, -y, y)
    q = 1 - 8 / (size + 4)
    fit = (
        ((4.827704112741432e-10 * q + 7.856076819159532e-10) * q + -6.272412701927759e-09) * q
        + -8.178691991062384e-09
    ) * q + 5.341721463372293e-08
    total = (
        ((fit * q + 3.5559562140052115e-08) * q + -4.109010327406522e-07) * q
        + 1.4902980276613844e-07
    ) * q + 2.8536197868466286e-06
    total_2 = (
        ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
        + 7.531155892581035e-05
    ) * q + -9.962850206092407e-05
    total_3 = (
        ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
        + -0.00809886698996213
    ) * q + 0.0185837577659216
    total_4 = (
        ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q + -0.05051953301792647
    ) * q + 0.0340485271273431
    positive = (
        ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q + 0.6164975593127763
    ) / (size + 0.5)
    scaled = F.where(is_below_2, 2 * (below * below).exp() - positive, positive)
    log_difference = difference.log()
    product_3 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, product_2, (scaled.log() - product - log_difference) * scaled)
    )
    total_5 = y + product_3
    product_4 = total_5 * total_5
    product_5 = (magnitude - total_5.erf()) * product_4.exp()
    is_below_3 = total_5 < 0
    chosen = F.where(is_below_3, total_5, 0)
    selected = F.where(is_below_3, -total_5, total_5)
    difference_2 = 1 - 8 / (selected + 4)
    total_6 = (
        (
            (4.827704112741432e-10 * difference_2 + 7.856076819159532e-10) * difference_2
            + -6.272412701927759e-09
        )
        * difference_2
        + -8.178691991062384e-09
    ) * difference_2 + 5.341721463372293e-08
    total_7 = (
        ((total_6 * difference_2 + 3.5559562140052115e-08) * difference_2 + -4.109010327406522e-07)
        * difference_2
        + 1.4902980276613844e-07
    ) * difference_2 + 2.8536197868466286e-06
    total_8 = (
        ((total_7 * difference_2 + -5.612570177224829e-06) * difference_2 + -1.2199058971039975e-05)
        * difference_2
        + 7.531155892581035e-05
    ) * difference_2 + -9.962850206092407e-05
    total_9 = (
        ((total_8 * difference_2 + -0.00037888685709194423) * difference_2 + 0.0025159850162743474)
        * difference_2
        + -0.00809886698996213
    ) * difference_2 + 0.0185837577659216
    total_10 = (
        ((total_9 * difference_2 + -0.033165182910251834) * difference_2 + 0.04686641749932586)
        * difference_2
        + -0.05051953301792647
    ) * difference_2 + 0.0340485271273431
    ratio = (
        ((total_10 * difference_2 + 0.007689826051305081) * difference_2 + -0.06981055842028125)
        * difference_2
        + 0.6164975593127763
    ) / (selected + 0.5)
    selected_2 = F.where(is_below_3, 2 * (chosen * chosen).exp() - ratio, ratio)
    product_6 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, product_5, (selected_2.log() - product_4 - log_difference) * selected_2)
    )
    return total_5 + product_6


OP = testing.Op(
    fw.erfinv,
    family="elementwise",
    inputs={"x": testing.Input("Float", domain=(-1.0, 1.0))},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1, seam_2, seam_3, seam_4, seam_5, seam_6],
    examples=[
        testing.Example({"x": [0.0, 0.5, 1.0]}, expect=[0.0, 0.476936276, math.inf], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_erfinv(case):
    case.check()
