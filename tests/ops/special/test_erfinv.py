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
    shifted = (
        ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
        + 7.531155892581035e-05
    ) * q + -9.962850206092407e-05
    combined = (
        ((shifted * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
        + -0.00809886698996213
    ) * q + 0.0185837577659216
    combined_2 = (
        ((combined * q + -0.033165182910251834) * q + 0.04686641749932586) * q
        + -0.05051953301792647
    ) * q + 0.0340485271273431
    positive = (
        ((combined_2 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
        + 0.6164975593127763
    ) / (size + 0.5)
    scaled = F.where(is_below_2, 2 * (below * below).exp() - positive, positive)
    weighted = (scaled.log() - product - difference.log()) * scaled
    weighted_2 = (
        math.sqrt(math.pi) / 2 * F.where(is_below, (magnitude - y.erf()) * product.exp(), weighted)
    )
    return y + weighted_2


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
    weighted = (magnitude - y.erf()) * product.exp()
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
    shifted = (
        ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
        + 7.531155892581035e-05
    ) * q + -9.962850206092407e-05
    combined = (
        ((shifted * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
        + -0.00809886698996213
    ) * q + 0.0185837577659216
    combined_2 = (
        ((combined * q + -0.033165182910251834) * q + 0.04686641749932586) * q
        + -0.05051953301792647
    ) * q + 0.0340485271273431
    positive = (
        ((combined_2 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
        + 0.6164975593127763
    ) / (size + 0.5)
    scaled = F.where(is_below_2, 2 * (below * below).exp() - positive, positive)
    log_difference = difference.log()
    weighted_2 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, weighted, (scaled.log() - product - log_difference) * scaled)
    )
    combined_3 = y + weighted_2
    weighted_3 = combined_3 * combined_3
    weighted_4 = (magnitude - combined_3.erf()) * weighted_3.exp()
    is_below_3 = combined_3 < 0
    chosen = F.where(is_below_3, combined_3, 0)
    selected = F.where(is_below_3, -combined_3, combined_3)
    margin = 1 - 8 / (selected + 4)
    combined_4 = (
        ((4.827704112741432e-10 * margin + 7.856076819159532e-10) * margin + -6.272412701927759e-09)
        * margin
        + -8.178691991062384e-09
    ) * margin + 5.341721463372293e-08
    combined_5 = (
        ((combined_4 * margin + 3.5559562140052115e-08) * margin + -4.109010327406522e-07) * margin
        + 1.4902980276613844e-07
    ) * margin + 2.8536197868466286e-06
    combined_6 = (
        ((combined_5 * margin + -5.612570177224829e-06) * margin + -1.2199058971039975e-05) * margin
        + 7.531155892581035e-05
    ) * margin + -9.962850206092407e-05
    combined_7 = (
        ((combined_6 * margin + -0.00037888685709194423) * margin + 0.0025159850162743474) * margin
        + -0.00809886698996213
    ) * margin + 0.0185837577659216
    combined_8 = (
        ((combined_7 * margin + -0.033165182910251834) * margin + 0.04686641749932586) * margin
        + -0.05051953301792647
    ) * margin + 0.0340485271273431
    ratio = (
        ((combined_8 * margin + 0.007689826051305081) * margin + -0.06981055842028125) * margin
        + 0.6164975593127763
    ) / (selected + 0.5)
    masked = F.where(is_below_3, 2 * (chosen * chosen).exp() - ratio, ratio)
    weighted_5 = (
        math.sqrt(math.pi)
        / 2
        * F.where(is_below, weighted_4, (masked.log() - weighted_3 - log_difference) * masked)
    )
    return combined_3 + weighted_5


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
