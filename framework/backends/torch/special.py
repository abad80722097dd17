"""The torch kernels for the special ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class SpecialKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _erf_root(self, share: TorchTensor, tail: TorchTensor) -> TorchTensor:
        real = type_of(share)
        is_below = share < real(0.5)
        logarithm = torch.where(
            is_below, torch.log1p(-share * share), torch.log(tail * (real(1) + share))
        )
        middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
        root = torch.sqrt(torch.sqrt(middle * middle - logarithm / real(0.147)) - middle)
        y = torch.where(share < real(0.05), share * real(math.sqrt(math.pi) / 2), root)
        product = y * y
        product_2 = (share - torch.erf(y)) * torch.exp(product)
        is_below_2 = y < real(0)
        below = torch.where(is_below_2, y, real(0))
        size = torch.where(is_below_2, -y, y)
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
        scaled = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_tail = torch.log(tail)
        product_3 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_2, (torch.log(scaled) - product - log_tail) * scaled
        )
        total_5 = y + product_3
        product_4 = total_5 * total_5
        product_5 = (share - torch.erf(total_5)) * torch.exp(product_4)
        is_below_3 = total_5 < real(0)
        chosen = torch.where(is_below_3, total_5, real(0))
        selected = torch.where(is_below_3, -total_5, total_5)
        difference = real(1) - real(8) / (selected + real(4))
        total_6 = (
            (
                (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10))
                * difference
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
        selected_2 = torch.where(is_below_3, real(2) * torch.exp(chosen * chosen) - ratio, ratio)
        product_6 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_5, (torch.log(selected_2) - product_4 - log_tail) * selected_2
        )
        total_11 = total_5 + product_6
        product_7 = total_11 * total_11
        product_8 = (share - torch.erf(total_11)) * torch.exp(product_7)
        is_below_4 = total_11 < real(0)
        selected_3 = torch.where(is_below_4, total_11, real(0))
        selected_4 = torch.where(is_below_4, -total_11, total_11)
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
        selected_5 = torch.where(
            is_below_4, real(2) * torch.exp(selected_3 * selected_3) - quotient, quotient
        )
        product_9 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_8, (torch.log(selected_5) - product_7 - log_tail) * selected_5
        )
        total_17 = total_11 + product_9
        return torch.where(tail == real(0), real(math.inf), total_17)

    @elementwise
    def digamma(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        is_below = x < real(0)
        fraction = torch.where(is_below, x - torch.round(x), real(0.25))
        start = torch.where(is_below, real(1) - x, x)
        z = start + real(10)
        r = real(1) / (z * z)
        series = real(1 / 12) * r + real(-0.021092796092796094)
        total = series * r + real(0.007575757575757576)
        total_2 = total * r + real(-0.004166666666666667)
        total_3 = total_2 * r + real(0.003968253968253968)
        total_4 = total_3 * r + real(-0.008333333333333333)
        total_5 = total_4 * r + real(0.08333333333333333)
        difference = torch.log(z) - real(0.5) / z - total_5 * r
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
        chosen = torch.where(
            fraction == real(0),
            real(math.nan),
            difference_11 - real(math.pi) * torch.cos(product) / torch.sin(product),
        )
        return torch.where(is_below, chosen, difference_11)

    @elementwise
    def entr(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        chosen = torch.where((x == real(0)) & torch.bitwise_not(x != x), real(0), x * torch.log(x))
        return torch.where(x < real(0), real(-math.inf), -chosen)

    @elementwise
    def erfcx(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        is_below = x < real(0)
        below = torch.where(is_below, x, real(0))
        size = torch.where(is_below, -x, x)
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
        return torch.where(is_below, real(2) * torch.exp(below * below) - positive, positive)

    @elementwise
    def erfinv(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        magnitude = torch.abs(x)
        difference = real(1) - magnitude
        is_below = magnitude < real(0.5)
        logarithm = torch.where(
            is_below,
            torch.log1p(-magnitude * magnitude),
            torch.log(difference * (real(1) + magnitude)),
        )
        middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
        root = torch.sqrt(torch.sqrt(middle * middle - logarithm / real(0.147)) - middle)
        y = torch.where(magnitude < real(0.05), magnitude * real(math.sqrt(math.pi) / 2), root)
        product = y * y
        product_2 = (magnitude - torch.erf(y)) * torch.exp(product)
        is_below_2 = y < real(0)
        below = torch.where(is_below_2, y, real(0))
        size = torch.where(is_below_2, -y, y)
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
        scaled = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_difference = torch.log(difference)
        product_3 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_2, (torch.log(scaled) - product - log_difference) * scaled
        )
        total_5 = y + product_3
        product_4 = total_5 * total_5
        product_5 = (magnitude - torch.erf(total_5)) * torch.exp(product_4)
        is_below_3 = total_5 < real(0)
        chosen = torch.where(is_below_3, total_5, real(0))
        selected = torch.where(is_below_3, -total_5, total_5)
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
        selected_2 = torch.where(is_below_3, real(2) * torch.exp(chosen * chosen) - ratio, ratio)
        product_6 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_5, (torch.log(selected_2) - product_4 - log_difference) * selected_2
        )
        total_11 = total_5 + product_6
        product_7 = total_11 * total_11
        product_8 = (magnitude - torch.erf(total_11)) * torch.exp(product_7)
        is_below_4 = total_11 < real(0)
        selected_3 = torch.where(is_below_4, total_11, real(0))
        selected_4 = torch.where(is_below_4, -total_11, total_11)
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
        selected_5 = torch.where(
            is_below_4, real(2) * torch.exp(selected_3 * selected_3) - quotient, quotient
        )
        product_9 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_8, (torch.log(selected_5) - product_7 - log_difference) * selected_5
        )
        return torch.copysign(
            torch.where(difference == real(0), real(math.inf), total_11 + product_9), x
        )

    @elementwise
    def i0(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        size = torch.abs(x)
        root = torch.exp(size / real(2))
        is_below = size < real(18)
        small = torch.where(is_below, x, real(0))
        t = small * small / real(4)
        near = real(1) + (real(1) + (real(1) + t * real(1 / 1156)) * (t * real(1 / 1089))) * (
            t * real(1 / 1024)
        )
        product = (real(1) + (real(1) + near * (t * real(1 / 961))) * (t * real(1 / 900))) * (
            t * real(1 / 841)
        )
        total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 784))) * (
            t * real(1 / 729)
        )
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
        total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 64))) * (
            t * real(1 / 49)
        )
        product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 36))) * (t * real(0.04))) * (
            t * real(0.0625)
        )
        product_7 = (
            real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 9))) * (t * real(0.25))
        ) * t
        large = torch.where(is_below, real(18), size)
        r = real(1) / large
        far = real(1) + (real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))) * (
            r * real(9.50625)
        )
        product_8 = (
            real(1) + (real(1) + far * (r * real(1369 / 152))) * (r * real(1225 / 144))
        ) * (r * real(1089 / 136))
        total_6 = real(1) + (real(1) + (real(1) + product_8) * (r * real(961 / 128))) * (
            r * real(841 / 120)
        )
        product_9 = (
            real(1) + (real(1) + total_6 * (r * real(729 / 112))) * (r * real(625 / 104))
        ) * (r * real(529 / 96))
        total_7 = real(1) + (real(1) + (real(1) + product_9) * (r * real(441 / 88))) * (
            r * real(4.5125)
        )
        product_10 = (
            real(1) + (real(1) + total_7 * (r * real(289 / 72))) * (r * real(3.515625))
        ) * (r * real(169 / 56))
        total_8 = real(1) + (real(1) + (real(1) + product_10) * (r * real(121 / 48))) * (
            r * real(2.025)
        )
        product_11 = (real(1) + (real(1) + total_8 * (r * real(1.53125))) * (r * real(25 / 24))) * (
            r * real(0.5625)
        )
        ratio = (
            (real(1) + (real(1) + product_11) * (r * real(0.125)))
            * (real(1) / torch.sqrt(large))
            / real(math.sqrt(2 * math.pi))
        )
        chosen = torch.where(is_below, (real(1) + product_7) * torch.exp(-torch.abs(small)), ratio)
        return torch.where(torch.abs(root) == real(math.inf), real(math.inf), chosen * root * root)

    @elementwise
    def i0e(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        size = torch.abs(x)
        is_below = size < real(18)
        small = torch.where(is_below, x, real(0))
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
        product = total_33 * torch.exp(-torch.abs(small))
        large = torch.where(is_below, real(18), size)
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
        return torch.where(
            is_below,
            product,
            total_54 * (real(1) / torch.sqrt(large)) / real(math.sqrt(2 * math.pi)),
        )

    @elementwise
    def i1(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        size = torch.abs(x)
        root = torch.exp(size / real(2))
        is_below = size < real(18)
        small = torch.where(is_below, x, real(0))
        t = small * small / real(4)
        near = real(1) + (real(1) + (real(1) + t * real(1 / 1190)) * (t * real(1 / 1122))) * (
            t * real(1 / 1056)
        )
        product = (real(1) + (real(1) + near * (t * real(1 / 992))) * (t * real(1 / 930))) * (
            t * real(1 / 870)
        )
        total = real(1) + (real(1) + (real(1) + product) * (t * real(1 / 812))) * (
            t * real(1 / 756)
        )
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
        total_5 = real(1) + (real(1) + (real(1) + product_5) * (t * real(1 / 72))) * (
            t * real(1 / 56)
        )
        product_6 = (real(1) + (real(1) + total_5 * (t * real(1 / 42))) * (t * real(1 / 30))) * (
            t * real(0.05)
        )
        total_6 = real(1) + (real(1) + (real(1) + product_6) * (t * real(1 / 12))) * (
            t * real(1 / 6)
        )
        ratio = (real(1) + total_6 * (t * real(0.5))) * small / real(2)
        chosen = torch.where(x > real(0), real(1), real(0))
        difference = chosen - torch.where(x < real(0), real(1), real(0))
        large = torch.where(is_below, real(18), size)
        r = real(1) / large
        far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
            r * real(9.48125)
        )
        product_7 = (
            real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))
        ) * (r * real(1085 / 136))
        total_7 = real(1) + (real(1) + (real(1) + product_7) * (r * real(957 / 128))) * (
            r * real(6.975)
        )
        product_8 = (
            real(1) + (real(1) + total_7 * (r * real(725 / 112))) * (r * real(621 / 104))
        ) * (r * real(5.46875))
        total_8 = real(1) + (real(1) + (real(1) + product_8) * (r * real(437 / 88))) * (
            r * real(4.4625)
        )
        product_9 = (
            real(1) + (real(1) + total_8 * (r * real(285 / 72))) * (r * real(3.453125))
        ) * (r * real(165 / 56))
        total_9 = real(1) + (real(1) + (real(1) + product_9) * (r * real(2.4375))) * (
            r * real(1.925)
        )
        product_10 = (real(1) + (real(1) + total_9 * (r * real(1.40625))) * (r * real(0.875))) * (
            r * real(0.3125)
        )
        product_11 = (
            difference
            * (real(1) + (real(1) + product_10) * (r * real(-0.375)))
            * (real(1) / torch.sqrt(large))
        )
        selected = torch.where(
            is_below,
            ratio * torch.exp(-torch.abs(small)),
            product_11 / real(math.sqrt(2 * math.pi)),
        )
        return torch.where(
            torch.abs(root) == real(math.inf),
            torch.copysign(real(math.inf), x),
            selected * root * root,
        )

    @elementwise
    def i1e(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        size = torch.abs(x)
        is_below = size < real(18)
        small = torch.where(is_below, x, real(0))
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
        product_2 = total_33 * small / real(2) * torch.exp(-torch.abs(small))
        chosen = torch.where(x > real(0), real(1), real(0))
        large = torch.where(is_below, real(18), size)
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
        product = (chosen - torch.where(x < real(0), real(1), real(0))) * total_54
        return torch.where(
            is_below,
            product_2,
            product * (real(1) / torch.sqrt(large)) / real(math.sqrt(2 * math.pi)),
        )

    @elementwise
    def lgamma(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        size = torch.abs(x)
        log_size = torch.log(size)
        difference = (
            real(math.log(math.pi))
            - log_size
            - torch.log(torch.abs(torch.sin(real(math.pi) * (x - torch.round(x)))))
        )
        minimum_size = torch.minimum(size, real(8))
        steps = torch.floor(minimum_size + real(0.5))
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
        product = torch.where(steps > real(2), t + real(2), real(1))
        chosen = torch.where(steps > real(3), product * (t + real(3)), product)
        selected = torch.where(steps > real(4), chosen * (t + real(4)), chosen)
        selected_2 = torch.where(steps > real(5), selected * (t + real(5)), selected)
        selected_3 = torch.where(steps > real(6), selected_2 * (t + real(6)), selected_2)
        selected_4 = torch.where(steps > real(7), selected_3 * (t + real(7)), selected_3)
        selected_5 = torch.where(steps > real(1), torch.log(selected_4), -torch.log1p(t))
        near = t * total_16 + selected_5 - torch.where(steps == real(0), log_size, real(0))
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
        positive = torch.where(size < real(8), near, far)
        reflected = difference - positive
        return torch.where(
            size == real(math.inf), real(math.inf), torch.where(x < real(0), reflected, positive)
        )

    @elementwise
    def log_ndtr(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        t = x * real(math.sqrt(0.5))
        is_below = t < real(0)
        low = torch.where(is_below, t, real(0))
        negated = -low
        is_below_2 = negated < real(0)
        below = torch.where(is_below_2, negated, real(0))
        size = torch.where(is_below_2, low, negated)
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
        product = real(0.5) * torch.where(
            is_below_2, real(2) * torch.exp(below * below) - positive, positive
        )
        high = torch.where(is_below, real(0), t)
        return torch.where(
            is_below, torch.log(product) - low * low, torch.log1p(real(-0.5) * torch.erfc(high))
        )

    @elementwise
    def ndtr(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return real(0.5) * torch.erfc(x * real(-math.sqrt(0.5)))

    @elementwise
    def ndtri(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        product = real(2) * torch.minimum(x, real(1) - x)
        magnitude = torch.abs(real(2) * x - real(1))
        is_below = magnitude < real(0.5)
        logarithm = torch.where(
            is_below,
            torch.log1p(-magnitude * magnitude),
            torch.log(product * (real(1) + magnitude)),
        )
        middle = real(2 / (math.pi * 0.147)) + logarithm / real(2)
        root = torch.sqrt(torch.sqrt(middle * middle - logarithm / real(0.147)) - middle)
        y = torch.where(magnitude < real(0.05), magnitude * real(math.sqrt(math.pi) / 2), root)
        product_2 = y * y
        product_3 = (magnitude - torch.erf(y)) * torch.exp(product_2)
        is_below_2 = y < real(0)
        below = torch.where(is_below_2, y, real(0))
        size = torch.where(is_below_2, -y, y)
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
        scaled = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_product = torch.log(product)
        product_4 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_3, (torch.log(scaled) - product_2 - log_product) * scaled
        )
        total_5 = y + product_4
        product_5 = total_5 * total_5
        product_6 = (magnitude - torch.erf(total_5)) * torch.exp(product_5)
        is_below_3 = total_5 < real(0)
        chosen = torch.where(is_below_3, total_5, real(0))
        selected = torch.where(is_below_3, -total_5, total_5)
        difference = real(1) - real(8) / (selected + real(4))
        total_6 = (
            (
                (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10))
                * difference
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
        selected_2 = torch.where(is_below_3, real(2) * torch.exp(chosen * chosen) - ratio, ratio)
        product_7 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_6, (torch.log(selected_2) - product_5 - log_product) * selected_2
        )
        total_11 = total_5 + product_7
        product_8 = total_11 * total_11
        product_9 = (magnitude - torch.erf(total_11)) * torch.exp(product_8)
        is_below_4 = total_11 < real(0)
        selected_3 = torch.where(is_below_4, total_11, real(0))
        selected_4 = torch.where(is_below_4, -total_11, total_11)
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
        selected_5 = torch.where(
            is_below_4, real(2) * torch.exp(selected_3 * selected_3) - quotient, quotient
        )
        product_10 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, product_9, (torch.log(selected_5) - product_8 - log_product) * selected_5
        )
        return torch.copysign(
            real(math.sqrt(2))
            * torch.where(product == real(0), real(math.inf), total_11 + product_10),
            x - real(0.5),
        )

    @elementwise
    def xlog1py(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.where((x == real(0)) & torch.bitwise_not(y != y), real(0), x * torch.log1p(y))
