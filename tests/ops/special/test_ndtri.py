"""Tests of ndtri, from specs/special/ndtri.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x):
    return scipy.special.ndtri(x)


def seam_1(x):
    return 2 * F.minimum(x, 1 - x)


def seam_2(x):
    return (2 * x - 1).abs() - 0.05


def seam_3(x):
    return (2 * x - 1).abs() - 0.5


def seam_4(x):
    magnitude = (2 * x - 1).abs()
    log_term = (2 * F.minimum(x, 1 - x) * (1 + magnitude)).log()
    logarithm = F.where(magnitude < 0.5, (-magnitude * magnitude).log1p(), log_term)
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    return F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)


def seam_5(x):
    magnitude = (2 * x - 1).abs()
    is_below = magnitude < 0.5
    product = 2 * F.minimum(x, 1 - x)
    logarithm = F.where(
        is_below, (-magnitude * magnitude).log1p(), (product * (1 + magnitude)).log()
    )
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    y = F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
    product_2 = y * y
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
    product_3 = (scaled.log() - product_2 - product.log()) * scaled
    product_4 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, (magnitude - y.erf()) * product_2.exp(), product_3)
    )
    return y + product_4


def seam_6(x):
    magnitude = (2 * x - 1).abs()
    is_below = magnitude < 0.5
    product = 2 * F.minimum(x, 1 - x)
    logarithm = F.where(
        is_below, (-magnitude * magnitude).log1p(), (product * (1 + magnitude)).log()
    )
    middle = 2 / (math.pi * 0.147) + logarithm / 2
    root = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    y = F.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
    product_2 = y * y
    product_3 = (magnitude - y.erf()) * product_2.exp()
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
    log_product = product.log()
    product_4 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, product_3, (scaled.log() - product_2 - log_product) * scaled)
    )
    total_5 = y + product_4
    product_5 = total_5 * total_5
    product_6 = (magnitude - total_5.erf()) * product_5.exp()
    is_below_3 = total_5 < 0
    chosen = F.where(is_below_3, total_5, 0)
    selected = F.where(is_below_3, -total_5, total_5)
    difference = 1 - 8 / (selected + 4)
    total_6 = (
        (
            (4.827704112741432e-10 * difference + 7.856076819159532e-10) * difference
            + -6.272412701927759e-09
        )
        * difference
        + -8.178691991062384e-09
    ) * difference + 5.341721463372293e-08
    total_7 = (
        ((total_6 * difference + 3.5559562140052115e-08) * difference + -4.109010327406522e-07)
        * difference
        + 1.4902980276613844e-07
    ) * difference + 2.8536197868466286e-06
    total_8 = (
        ((total_7 * difference + -5.612570177224829e-06) * difference + -1.2199058971039975e-05)
        * difference
        + 7.531155892581035e-05
    ) * difference + -9.962850206092407e-05
    total_9 = (
        ((total_8 * difference + -0.00037888685709194423) * difference + 0.0025159850162743474)
        * difference
        + -0.00809886698996213
    ) * difference + 0.0185837577659216
    total_10 = (
        ((total_9 * difference + -0.033165182910251834) * difference + 0.04686641749932586)
        * difference
        + -0.05051953301792647
    ) * difference + 0.0340485271273431
    ratio = (
        ((total_10 * difference + 0.007689826051305081) * difference + -0.06981055842028125)
        * difference
        + 0.6164975593127763
    ) / (selected + 0.5)
    selected_2 = F.where(is_below_3, 2 * (chosen * chosen).exp() - ratio, ratio)
    product_7 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, product_6, (selected_2.log() - product_5 - log_product) * selected_2)
    )
    return total_5 + product_7


def seam_7(x):
    return x - (1 - x)


OP = testing.Op(
    fw.ndtri,
    family="elementwise",
    inputs={"x": testing.Input("Float", domain=(0.0, 1.0))},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1, seam_2, seam_3, seam_4, seam_5, seam_6, seam_7],
    examples=[
        testing.Example({"x": [0.5, 0.975, 0.0]}, expect=[0.0, 1.959963985, -math.inf], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ndtri(case):
    case.check()
