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
        weighted = (share - torch.erf(y)) * torch.exp(product)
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
        scaled = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_tail = torch.log(tail)
        weighted_2 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted, (torch.log(scaled) - product - log_tail) * scaled
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (share - torch.erf(combined_3)) * torch.exp(weighted_3)
        is_below_3 = combined_3 < real(0)
        chosen = torch.where(is_below_3, combined_3, real(0))
        selected = torch.where(is_below_3, -combined_3, combined_3)
        difference = real(1) - real(8) / (selected + real(4))
        combined_4 = (
            (
                (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10))
                * difference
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
        masked = torch.where(is_below_3, real(2) * torch.exp(chosen * chosen) - ratio, ratio)
        weighted_5 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_4, (torch.log(masked) - weighted_3 - log_tail) * masked
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (share - torch.erf(combined_9)) * torch.exp(weighted_6)
        is_below_4 = combined_9 < real(0)
        masked_2 = torch.where(is_below_4, combined_9, real(0))
        masked_3 = torch.where(is_below_4, -combined_9, combined_9)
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
            (
                (combined_13 * margin + real(-0.033165182910251834)) * margin
                + real(0.04686641749932586)
            )
            * margin
            + real(-0.05051953301792647)
        ) * margin + real(0.0340485271273431)
        quotient = (
            (
                (combined_14 * margin + real(0.007689826051305081)) * margin
                + real(-0.06981055842028125)
            )
            * margin
            + real(0.6164975593127763)
        ) / (masked_3 + real(0.5))
        masked_4 = torch.where(
            is_below_4, real(2) * torch.exp(masked_2 * masked_2) - quotient, quotient
        )
        weighted_8 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_7, (torch.log(masked_4) - weighted_6 - log_tail) * masked_4
        )
        combined_15 = combined_9 + weighted_8
        return torch.where(tail == real(0), real(math.inf), combined_15)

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
        shifted = total * r + real(-0.004166666666666667)
        combined = shifted * r + real(0.003968253968253968)
        combined_2 = combined * r + real(-0.008333333333333333)
        combined_3 = combined_2 * r + real(0.08333333333333333)
        difference = torch.log(z) - real(0.5) / z - combined_3 * r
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
        chosen = torch.where(
            fraction == real(0),
            real(math.nan),
            excess_8 - real(math.pi) * torch.cos(product) / torch.sin(product),
        )
        return torch.where(is_below, chosen, excess_8)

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
        weighted = (magnitude - torch.erf(y)) * torch.exp(product)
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
        scaled = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_difference = torch.log(difference)
        weighted_2 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted, (torch.log(scaled) - product - log_difference) * scaled
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (magnitude - torch.erf(combined_3)) * torch.exp(weighted_3)
        is_below_3 = combined_3 < real(0)
        chosen = torch.where(is_below_3, combined_3, real(0))
        selected = torch.where(is_below_3, -combined_3, combined_3)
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
            (
                (combined_7 * margin + real(-0.033165182910251834)) * margin
                + real(0.04686641749932586)
            )
            * margin
            + real(-0.05051953301792647)
        ) * margin + real(0.0340485271273431)
        ratio = (
            (
                (combined_8 * margin + real(0.007689826051305081)) * margin
                + real(-0.06981055842028125)
            )
            * margin
            + real(0.6164975593127763)
        ) / (selected + real(0.5))
        masked = torch.where(is_below_3, real(2) * torch.exp(chosen * chosen) - ratio, ratio)
        weighted_5 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_4, (torch.log(masked) - weighted_3 - log_difference) * masked
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (magnitude - torch.erf(combined_9)) * torch.exp(weighted_6)
        is_below_4 = combined_9 < real(0)
        masked_2 = torch.where(is_below_4, combined_9, real(0))
        masked_3 = torch.where(is_below_4, -combined_9, combined_9)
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
            (
                (combined_10 * gap + real(3.5559562140052115e-08)) * gap
                + real(-4.109010327406522e-07)
            )
            * gap
            + real(1.4902980276613844e-07)
        ) * gap + real(2.8536197868466286e-06)
        combined_12 = (
            (
                (combined_11 * gap + real(-5.612570177224829e-06)) * gap
                + real(-1.2199058971039975e-05)
            )
            * gap
            + real(7.531155892581035e-05)
        ) * gap + real(-9.962850206092407e-05)
        combined_13 = (
            (
                (combined_12 * gap + real(-0.00037888685709194423)) * gap
                + real(0.0025159850162743474)
            )
            * gap
            + real(-0.00809886698996213)
        ) * gap + real(0.0185837577659216)
        combined_14 = (
            ((combined_13 * gap + real(-0.033165182910251834)) * gap + real(0.04686641749932586))
            * gap
            + real(-0.05051953301792647)
        ) * gap + real(0.0340485271273431)
        quotient = (
            ((combined_14 * gap + real(0.007689826051305081)) * gap + real(-0.06981055842028125))
            * gap
            + real(0.6164975593127763)
        ) / (masked_3 + real(0.5))
        masked_4 = torch.where(
            is_below_4, real(2) * torch.exp(masked_2 * masked_2) - quotient, quotient
        )
        weighted_8 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_7, (torch.log(masked_4) - weighted_6 - log_difference) * masked_4
        )
        return torch.copysign(
            torch.where(difference == real(0), real(math.inf), combined_9 + weighted_8), x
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
        scaled = (real(1) + (real(1) + total * (t * real(1 / 676))) * (t * real(0.0016))) * (
            t * real(1 / 576)
        )
        shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 529))) * (
            t * real(1 / 484)
        )
        weighted = (real(1) + (real(1) + shifted * (t * real(1 / 441))) * (t * real(0.0025))) * (
            t * real(1 / 361)
        )
        combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 324))) * (
            t * real(1 / 289)
        )
        weighted_2 = (
            real(1) + (real(1) + combined * (t * real(1 / 256))) * (t * real(1 / 225))
        ) * (t * real(1 / 196))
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
        large = torch.where(is_below, real(18), size)
        r = real(1) / large
        far = real(1) + (real(1) + (real(1) + r * real(1849 / 176)) * (r * real(1681 / 168))) * (
            r * real(9.50625)
        )
        weighted_6 = (
            real(1) + (real(1) + far * (r * real(1369 / 152))) * (r * real(1225 / 144))
        ) * (r * real(1089 / 136))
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
        weighted_9 = (
            real(1) + (real(1) + combined_6 * (r * real(1.53125))) * (r * real(25 / 24))
        ) * (r * real(0.5625))
        ratio = (
            (real(1) + (real(1) + weighted_9) * (r * real(0.125)))
            * (real(1) / torch.sqrt(large))
            / real(math.sqrt(2 * math.pi))
        )
        chosen = torch.where(is_below, (real(1) + weighted_5) * torch.exp(-torch.abs(small)), ratio)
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
        product = combined_31 * torch.exp(-torch.abs(small))
        large = torch.where(is_below, real(18), size)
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
        return torch.where(
            is_below,
            product,
            combined_52 * (real(1) / torch.sqrt(large)) / real(math.sqrt(2 * math.pi)),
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
        scaled = (real(1) + (real(1) + total * (t * real(1 / 702))) * (t * real(1 / 650))) * (
            t * real(1 / 600)
        )
        shifted = real(1) + (real(1) + (real(1) + scaled) * (t * real(1 / 552))) * (
            t * real(1 / 506)
        )
        weighted = (real(1) + (real(1) + shifted * (t * real(1 / 462))) * (t * real(1 / 420))) * (
            t * real(1 / 380)
        )
        combined = real(1) + (real(1) + (real(1) + weighted) * (t * real(1 / 342))) * (
            t * real(1 / 306)
        )
        weighted_2 = (
            real(1) + (real(1) + combined * (t * real(1 / 272))) * (t * real(1 / 240))
        ) * (t * real(1 / 210))
        combined_2 = real(1) + (real(1) + (real(1) + weighted_2) * (t * real(1 / 182))) * (
            t * real(1 / 156)
        )
        weighted_3 = (
            real(1) + (real(1) + combined_2 * (t * real(1 / 132))) * (t * real(1 / 110))
        ) * (t * real(1 / 90))
        combined_3 = real(1) + (real(1) + (real(1) + weighted_3) * (t * real(1 / 72))) * (
            t * real(1 / 56)
        )
        weighted_4 = (
            real(1) + (real(1) + combined_3 * (t * real(1 / 42))) * (t * real(1 / 30))
        ) * (t * real(0.05))
        combined_4 = real(1) + (real(1) + (real(1) + weighted_4) * (t * real(1 / 12))) * (
            t * real(1 / 6)
        )
        ratio = (real(1) + combined_4 * (t * real(0.5))) * small / real(2)
        chosen = torch.where(x > real(0), real(1), real(0))
        difference = chosen - torch.where(x < real(0), real(1), real(0))
        large = torch.where(is_below, real(18), size)
        r = real(1) / large
        far = real(1) + (real(1) + (real(1) + r * real(1845 / 176)) * (r * real(1677 / 168))) * (
            r * real(9.48125)
        )
        weighted_5 = (
            real(1) + (real(1) + far * (r * real(1365 / 152))) * (r * real(1221 / 144))
        ) * (r * real(1085 / 136))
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
        weighted_8 = (
            real(1) + (real(1) + combined_7 * (r * real(1.40625))) * (r * real(0.875))
        ) * (r * real(0.3125))
        weighted_9 = (
            difference
            * (real(1) + (real(1) + weighted_8) * (r * real(-0.375)))
            * (real(1) / torch.sqrt(large))
        )
        selected = torch.where(
            is_below,
            ratio * torch.exp(-torch.abs(small)),
            weighted_9 / real(math.sqrt(2 * math.pi)),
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
        scaled = combined_31 * small / real(2) * torch.exp(-torch.abs(small))
        chosen = torch.where(x > real(0), real(1), real(0))
        large = torch.where(is_below, real(18), size)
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
        product = (chosen - torch.where(x < real(0), real(1), real(0))) * combined_52
        return torch.where(
            is_below, scaled, product * (real(1) / torch.sqrt(large)) / real(math.sqrt(2 * math.pi))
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
        product = torch.where(steps > real(2), t + real(2), real(1))
        chosen = torch.where(steps > real(3), product * (t + real(3)), product)
        selected = torch.where(steps > real(4), chosen * (t + real(4)), chosen)
        masked = torch.where(steps > real(5), selected * (t + real(5)), selected)
        masked_2 = torch.where(steps > real(6), masked * (t + real(6)), masked)
        masked_3 = torch.where(steps > real(7), masked_2 * (t + real(7)), masked_2)
        masked_4 = torch.where(steps > real(1), torch.log(masked_3), -torch.log1p(t))
        near = t * combined_14 + masked_4 - torch.where(steps == real(0), log_size, real(0))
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
        scaled = y * y
        weighted = (magnitude - torch.erf(y)) * torch.exp(scaled)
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
        chosen = torch.where(is_below_2, real(2) * torch.exp(below * below) - positive, positive)
        log_product = torch.log(product)
        weighted_2 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted, (torch.log(chosen) - scaled - log_product) * chosen
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (magnitude - torch.erf(combined_3)) * torch.exp(weighted_3)
        is_below_3 = combined_3 < real(0)
        selected = torch.where(is_below_3, combined_3, real(0))
        masked = torch.where(is_below_3, -combined_3, combined_3)
        difference = real(1) - real(8) / (masked + real(4))
        combined_4 = (
            (
                (real(4.827704112741432e-10) * difference + real(7.856076819159532e-10))
                * difference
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
        masked_2 = torch.where(is_below_3, real(2) * torch.exp(selected * selected) - ratio, ratio)
        weighted_5 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_4, (torch.log(masked_2) - weighted_3 - log_product) * masked_2
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (magnitude - torch.erf(combined_9)) * torch.exp(weighted_6)
        is_below_4 = combined_9 < real(0)
        masked_3 = torch.where(is_below_4, combined_9, real(0))
        masked_4 = torch.where(is_below_4, -combined_9, combined_9)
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
            (
                (combined_13 * margin + real(-0.033165182910251834)) * margin
                + real(0.04686641749932586)
            )
            * margin
            + real(-0.05051953301792647)
        ) * margin + real(0.0340485271273431)
        quotient = (
            (
                (combined_14 * margin + real(0.007689826051305081)) * margin
                + real(-0.06981055842028125)
            )
            * margin
            + real(0.6164975593127763)
        ) / (masked_4 + real(0.5))
        masked_5 = torch.where(
            is_below_4, real(2) * torch.exp(masked_3 * masked_3) - quotient, quotient
        )
        weighted_8 = real(math.sqrt(math.pi) / 2) * torch.where(
            is_below, weighted_7, (torch.log(masked_5) - weighted_6 - log_product) * masked_5
        )
        return torch.copysign(
            real(math.sqrt(2))
            * torch.where(product == real(0), real(math.inf), combined_9 + weighted_8),
            x - real(0.5),
        )

    @elementwise
    def xlog1py(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.where((x == real(0)) & torch.bitwise_not(y != y), real(0), x * torch.log1p(y))
