"""The numpy kernels for the special ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SpecialKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _erf_root(self, share: Array, tail: Array) -> Values:
        is_below = share < 0.5
        logarithm = np.where(is_below, np.log1p(-share * share), np.log(tail * (1 + share)))
        middle = 2 / (math.pi * 0.147) + logarithm / 2
        root = np.sqrt(np.sqrt(middle * middle - logarithm / 0.147) - middle)
        y = np.where(share < 0.05, share * (math.sqrt(math.pi) / 2), root)
        product = y * y
        weighted = (share - special.erf(y)) * np.exp(product)
        is_below_2 = y < 0
        below = np.where(is_below_2, y, 0)
        size = np.where(is_below_2, -y, y)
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
        scaled = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_tail = np.log(tail)
        weighted_2 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, weighted, (np.log(scaled) - product - log_tail) * scaled)
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (share - special.erf(combined_3)) * np.exp(weighted_3)
        is_below_3 = combined_3 < 0
        chosen = np.where(is_below_3, combined_3, 0)
        selected = np.where(is_below_3, -combined_3, combined_3)
        difference = 1 - 8 / (selected + 4)
        combined_4 = (
            (
                (4.827704112741432e-10 * difference + 7.856076819159532e-10) * difference
                + -6.272412701927759e-09
            )
            * difference
            + -8.178691991062384e-09
        ) * difference + 5.341721463372293e-08
        combined_5 = (
            (
                (combined_4 * difference + 3.5559562140052115e-08) * difference
                + -4.109010327406522e-07
            )
            * difference
            + 1.4902980276613844e-07
        ) * difference + 2.8536197868466286e-06
        combined_6 = (
            (
                (combined_5 * difference + -5.612570177224829e-06) * difference
                + -1.2199058971039975e-05
            )
            * difference
            + 7.531155892581035e-05
        ) * difference + -9.962850206092407e-05
        combined_7 = (
            (
                (combined_6 * difference + -0.00037888685709194423) * difference
                + 0.0025159850162743474
            )
            * difference
            + -0.00809886698996213
        ) * difference + 0.0185837577659216
        combined_8 = (
            ((combined_7 * difference + -0.033165182910251834) * difference + 0.04686641749932586)
            * difference
            + -0.05051953301792647
        ) * difference + 0.0340485271273431
        ratio = (
            ((combined_8 * difference + 0.007689826051305081) * difference + -0.06981055842028125)
            * difference
            + 0.6164975593127763
        ) / (selected + 0.5)
        masked = np.where(is_below_3, 2 * np.exp(chosen * chosen) - ratio, ratio)
        weighted_5 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, weighted_4, (np.log(masked) - weighted_3 - log_tail) * masked)
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (share - special.erf(combined_9)) * np.exp(weighted_6)
        is_below_4 = combined_9 < 0
        masked_2 = np.where(is_below_4, combined_9, 0)
        masked_3 = np.where(is_below_4, -combined_9, combined_9)
        margin = 1 - 8 / (masked_3 + 4)
        combined_10 = (
            (
                (4.827704112741432e-10 * margin + 7.856076819159532e-10) * margin
                + -6.272412701927759e-09
            )
            * margin
            + -8.178691991062384e-09
        ) * margin + 5.341721463372293e-08
        combined_11 = (
            ((combined_10 * margin + 3.5559562140052115e-08) * margin + -4.109010327406522e-07)
            * margin
            + 1.4902980276613844e-07
        ) * margin + 2.8536197868466286e-06
        combined_12 = (
            ((combined_11 * margin + -5.612570177224829e-06) * margin + -1.2199058971039975e-05)
            * margin
            + 7.531155892581035e-05
        ) * margin + -9.962850206092407e-05
        combined_13 = (
            ((combined_12 * margin + -0.00037888685709194423) * margin + 0.0025159850162743474)
            * margin
            + -0.00809886698996213
        ) * margin + 0.0185837577659216
        combined_14 = (
            ((combined_13 * margin + -0.033165182910251834) * margin + 0.04686641749932586) * margin
            + -0.05051953301792647
        ) * margin + 0.0340485271273431
        quotient = (
            ((combined_14 * margin + 0.007689826051305081) * margin + -0.06981055842028125) * margin
            + 0.6164975593127763
        ) / (masked_3 + 0.5)
        masked_4 = np.where(is_below_4, 2 * np.exp(masked_2 * masked_2) - quotient, quotient)
        weighted_8 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, weighted_7, (np.log(masked_4) - weighted_6 - log_tail) * masked_4)
        )
        combined_15 = combined_9 + weighted_8
        return np.where(tail == 0, math.inf, combined_15)

    @elementwise
    def digamma(self, x: Array) -> Values:
        is_below = x < 0
        fraction = np.where(is_below, x - np.rint(x), 0.25)
        start = np.where(is_below, 1 - x, x)
        z = start + 10
        r = 1 / (z * z)
        series = 1 / 12 * r + -0.021092796092796094
        total = series * r + 0.007575757575757576
        shifted = total * r + -0.004166666666666667
        combined = shifted * r + 0.003968253968253968
        combined_2 = combined * r + -0.008333333333333333
        combined_3 = combined_2 * r + 0.08333333333333333
        difference = np.log(z) - 0.5 / z - combined_3 * r
        margin = difference - 1 / (start + 9)
        gap = margin - 1 / (start + 8)
        excess = gap - 1 / (start + 7)
        excess_2 = excess - 1 / (start + 6)
        excess_3 = excess_2 - 1 / (start + 5)
        excess_4 = excess_3 - 1 / (start + 4)
        excess_5 = excess_4 - 1 / (start + 3)
        excess_6 = excess_5 - 1 / (start + 2)
        excess_7 = excess_6 - 1 / (start + 1)
        excess_8 = excess_7 - 1 / start
        product = math.pi * fraction
        chosen = np.where(
            fraction == 0, math.nan, excess_8 - math.pi * np.cos(product) / np.sin(product)
        )
        return np.where(is_below, chosen, excess_8)

    @elementwise
    def entr(self, x: Array) -> Values:
        chosen = np.where((x == 0) & np.invert(x != x), 0, x * np.log(x))
        return np.where(x < 0, -math.inf, -chosen)

    @elementwise
    def erfcx(self, x: Array) -> Values:
        is_below = x < 0
        below = np.where(is_below, x, 0)
        size = np.where(is_below, -x, x)
        q = 1 - 8 / (size + 4)
        fit = 4.827704112741432e-10 * q + 7.856076819159532e-10
        total = fit * q + -6.272412701927759e-09
        shifted = total * q + -8.178691991062384e-09
        combined = shifted * q + 5.341721463372293e-08
        combined_2 = combined * q + 3.5559562140052115e-08
        combined_3 = combined_2 * q + -4.109010327406522e-07
        combined_4 = combined_3 * q + 1.4902980276613844e-07
        combined_5 = combined_4 * q + 2.8536197868466286e-06
        combined_6 = combined_5 * q + -5.612570177224829e-06
        combined_7 = combined_6 * q + -1.2199058971039975e-05
        combined_8 = combined_7 * q + 7.531155892581035e-05
        combined_9 = combined_8 * q + -9.962850206092407e-05
        combined_10 = combined_9 * q + -0.00037888685709194423
        combined_11 = combined_10 * q + 0.0025159850162743474
        combined_12 = combined_11 * q + -0.00809886698996213
        combined_13 = combined_12 * q + 0.0185837577659216
        combined_14 = combined_13 * q + -0.033165182910251834
        combined_15 = combined_14 * q + 0.04686641749932586
        combined_16 = combined_15 * q + -0.05051953301792647
        combined_17 = combined_16 * q + 0.0340485271273431
        combined_18 = combined_17 * q + 0.007689826051305081
        combined_19 = combined_18 * q + -0.06981055842028125
        combined_20 = combined_19 * q + 0.6164975593127763
        positive = combined_20 / (size + 0.5)
        return np.where(is_below, 2 * np.exp(below * below) - positive, positive)

    @elementwise
    def erfinv(self, x: Array) -> Values:
        magnitude = np.abs(x)
        difference = 1 - magnitude
        is_below = magnitude < 0.5
        logarithm = np.where(
            is_below, np.log1p(-magnitude * magnitude), np.log(difference * (1 + magnitude))
        )
        middle = 2 / (math.pi * 0.147) + logarithm / 2
        root = np.sqrt(np.sqrt(middle * middle - logarithm / 0.147) - middle)
        y = np.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
        product = y * y
        weighted = (magnitude - special.erf(y)) * np.exp(product)
        is_below_2 = y < 0
        below = np.where(is_below_2, y, 0)
        size = np.where(is_below_2, -y, y)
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
        scaled = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_difference = np.log(difference)
        weighted_2 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, weighted, (np.log(scaled) - product - log_difference) * scaled)
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (magnitude - special.erf(combined_3)) * np.exp(weighted_3)
        is_below_3 = combined_3 < 0
        chosen = np.where(is_below_3, combined_3, 0)
        selected = np.where(is_below_3, -combined_3, combined_3)
        margin = 1 - 8 / (selected + 4)
        combined_4 = (
            (
                (4.827704112741432e-10 * margin + 7.856076819159532e-10) * margin
                + -6.272412701927759e-09
            )
            * margin
            + -8.178691991062384e-09
        ) * margin + 5.341721463372293e-08
        combined_5 = (
            ((combined_4 * margin + 3.5559562140052115e-08) * margin + -4.109010327406522e-07)
            * margin
            + 1.4902980276613844e-07
        ) * margin + 2.8536197868466286e-06
        combined_6 = (
            ((combined_5 * margin + -5.612570177224829e-06) * margin + -1.2199058971039975e-05)
            * margin
            + 7.531155892581035e-05
        ) * margin + -9.962850206092407e-05
        combined_7 = (
            ((combined_6 * margin + -0.00037888685709194423) * margin + 0.0025159850162743474)
            * margin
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
        masked = np.where(is_below_3, 2 * np.exp(chosen * chosen) - ratio, ratio)
        weighted_5 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, weighted_4, (np.log(masked) - weighted_3 - log_difference) * masked
            )
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (magnitude - special.erf(combined_9)) * np.exp(weighted_6)
        is_below_4 = combined_9 < 0
        masked_2 = np.where(is_below_4, combined_9, 0)
        masked_3 = np.where(is_below_4, -combined_9, combined_9)
        gap = 1 - 8 / (masked_3 + 4)
        combined_10 = (
            ((4.827704112741432e-10 * gap + 7.856076819159532e-10) * gap + -6.272412701927759e-09)
            * gap
            + -8.178691991062384e-09
        ) * gap + 5.341721463372293e-08
        combined_11 = (
            ((combined_10 * gap + 3.5559562140052115e-08) * gap + -4.109010327406522e-07) * gap
            + 1.4902980276613844e-07
        ) * gap + 2.8536197868466286e-06
        combined_12 = (
            ((combined_11 * gap + -5.612570177224829e-06) * gap + -1.2199058971039975e-05) * gap
            + 7.531155892581035e-05
        ) * gap + -9.962850206092407e-05
        combined_13 = (
            ((combined_12 * gap + -0.00037888685709194423) * gap + 0.0025159850162743474) * gap
            + -0.00809886698996213
        ) * gap + 0.0185837577659216
        combined_14 = (
            ((combined_13 * gap + -0.033165182910251834) * gap + 0.04686641749932586) * gap
            + -0.05051953301792647
        ) * gap + 0.0340485271273431
        quotient = (
            ((combined_14 * gap + 0.007689826051305081) * gap + -0.06981055842028125) * gap
            + 0.6164975593127763
        ) / (masked_3 + 0.5)
        masked_4 = np.where(is_below_4, 2 * np.exp(masked_2 * masked_2) - quotient, quotient)
        weighted_8 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, weighted_7, (np.log(masked_4) - weighted_6 - log_difference) * masked_4
            )
        )
        return np.copysign(np.where(difference == 0, math.inf, combined_9 + weighted_8), x)

    @elementwise
    def i0(self, x: Array) -> Values:
        size = np.abs(x)
        root = np.exp(size / 2)
        is_below = size < 18
        small = np.where(is_below, x, 0)
        t = small * small / 4
        near = 1 + (1 + (1 + t * (1 / 1156)) * (t * (1 / 1089))) * (t * (1 / 1024))
        product = (1 + (1 + near * (t * (1 / 961))) * (t * (1 / 900))) * (t * (1 / 841))
        total = 1 + (1 + (1 + product) * (t * (1 / 784))) * (t * (1 / 729))
        scaled = (1 + (1 + total * (t * (1 / 676))) * (t * 0.0016)) * (t * (1 / 576))
        shifted = 1 + (1 + (1 + scaled) * (t * (1 / 529))) * (t * (1 / 484))
        weighted = (1 + (1 + shifted * (t * (1 / 441))) * (t * 0.0025)) * (t * (1 / 361))
        combined = 1 + (1 + (1 + weighted) * (t * (1 / 324))) * (t * (1 / 289))
        weighted_2 = (1 + (1 + combined * (t * (1 / 256))) * (t * (1 / 225))) * (t * (1 / 196))
        combined_2 = 1 + (1 + (1 + weighted_2) * (t * (1 / 169))) * (t * (1 / 144))
        weighted_3 = (1 + (1 + combined_2 * (t * (1 / 121))) * (t * 0.01)) * (t * (1 / 81))
        combined_3 = 1 + (1 + (1 + weighted_3) * (t * (1 / 64))) * (t * (1 / 49))
        weighted_4 = (1 + (1 + combined_3 * (t * (1 / 36))) * (t * 0.04)) * (t * 0.0625)
        weighted_5 = (1 + (1 + (1 + weighted_4) * (t * (1 / 9))) * (t * 0.25)) * t
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + (1 + (1 + r * (1849 / 176)) * (r * (1681 / 168))) * (r * 9.50625)
        weighted_6 = (1 + (1 + far * (r * (1369 / 152))) * (r * (1225 / 144))) * (r * (1089 / 136))
        combined_4 = 1 + (1 + (1 + weighted_6) * (r * (961 / 128))) * (r * (841 / 120))
        weighted_7 = (1 + (1 + combined_4 * (r * (729 / 112))) * (r * (625 / 104))) * (
            r * (529 / 96)
        )
        combined_5 = 1 + (1 + (1 + weighted_7) * (r * (441 / 88))) * (r * 4.5125)
        weighted_8 = (1 + (1 + combined_5 * (r * (289 / 72))) * (r * 3.515625)) * (r * (169 / 56))
        combined_6 = 1 + (1 + (1 + weighted_8) * (r * (121 / 48))) * (r * 2.025)
        weighted_9 = (1 + (1 + combined_6 * (r * 1.53125)) * (r * (25 / 24))) * (r * 0.5625)
        ratio = (1 + (1 + weighted_9) * (r * 0.125)) * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi)
        chosen = np.where(is_below, (1 + weighted_5) * np.exp(-np.abs(small)), ratio)
        return np.where(np.abs(root) == math.inf, math.inf, chosen * root * root)

    @elementwise
    def i0e(self, x: Array) -> Values:
        size = np.abs(x)
        is_below = size < 18
        small = np.where(is_below, x, 0)
        t = small * small / 4
        near = 1 + t * (1 / 1156)
        total = 1 + near * (t * (1 / 1089))
        shifted = 1 + total * (t * (1 / 1024))
        combined = 1 + shifted * (t * (1 / 961))
        combined_2 = 1 + combined * (t * (1 / 900))
        combined_3 = 1 + combined_2 * (t * (1 / 841))
        combined_4 = 1 + combined_3 * (t * (1 / 784))
        combined_5 = 1 + combined_4 * (t * (1 / 729))
        combined_6 = 1 + combined_5 * (t * (1 / 676))
        combined_7 = 1 + combined_6 * (t * 0.0016)
        combined_8 = 1 + combined_7 * (t * (1 / 576))
        combined_9 = 1 + combined_8 * (t * (1 / 529))
        combined_10 = 1 + combined_9 * (t * (1 / 484))
        combined_11 = 1 + combined_10 * (t * (1 / 441))
        combined_12 = 1 + combined_11 * (t * 0.0025)
        combined_13 = 1 + combined_12 * (t * (1 / 361))
        combined_14 = 1 + combined_13 * (t * (1 / 324))
        combined_15 = 1 + combined_14 * (t * (1 / 289))
        combined_16 = 1 + combined_15 * (t * (1 / 256))
        combined_17 = 1 + combined_16 * (t * (1 / 225))
        combined_18 = 1 + combined_17 * (t * (1 / 196))
        combined_19 = 1 + combined_18 * (t * (1 / 169))
        combined_20 = 1 + combined_19 * (t * (1 / 144))
        combined_21 = 1 + combined_20 * (t * (1 / 121))
        combined_22 = 1 + combined_21 * (t * 0.01)
        combined_23 = 1 + combined_22 * (t * (1 / 81))
        combined_24 = 1 + combined_23 * (t * (1 / 64))
        combined_25 = 1 + combined_24 * (t * (1 / 49))
        combined_26 = 1 + combined_25 * (t * (1 / 36))
        combined_27 = 1 + combined_26 * (t * 0.04)
        combined_28 = 1 + combined_27 * (t * 0.0625)
        combined_29 = 1 + combined_28 * (t * (1 / 9))
        combined_30 = 1 + combined_29 * (t * 0.25)
        combined_31 = 1 + combined_30 * t
        product = combined_31 * np.exp(-np.abs(small))
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + r * (1849 / 176)
        combined_32 = 1 + far * (r * (1681 / 168))
        combined_33 = 1 + combined_32 * (r * 9.50625)
        combined_34 = 1 + combined_33 * (r * (1369 / 152))
        combined_35 = 1 + combined_34 * (r * (1225 / 144))
        combined_36 = 1 + combined_35 * (r * (1089 / 136))
        combined_37 = 1 + combined_36 * (r * (961 / 128))
        combined_38 = 1 + combined_37 * (r * (841 / 120))
        combined_39 = 1 + combined_38 * (r * (729 / 112))
        combined_40 = 1 + combined_39 * (r * (625 / 104))
        combined_41 = 1 + combined_40 * (r * (529 / 96))
        combined_42 = 1 + combined_41 * (r * (441 / 88))
        combined_43 = 1 + combined_42 * (r * 4.5125)
        combined_44 = 1 + combined_43 * (r * (289 / 72))
        combined_45 = 1 + combined_44 * (r * 3.515625)
        combined_46 = 1 + combined_45 * (r * (169 / 56))
        combined_47 = 1 + combined_46 * (r * (121 / 48))
        combined_48 = 1 + combined_47 * (r * 2.025)
        combined_49 = 1 + combined_48 * (r * 1.53125)
        combined_50 = 1 + combined_49 * (r * (25 / 24))
        combined_51 = 1 + combined_50 * (r * 0.5625)
        combined_52 = 1 + combined_51 * (r * 0.125)
        return np.where(
            is_below, product, combined_52 * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi)
        )

    @elementwise
    def i1(self, x: Array) -> Values:
        size = np.abs(x)
        root = np.exp(size / 2)
        is_below = size < 18
        small = np.where(is_below, x, 0)
        t = small * small / 4
        near = 1 + (1 + (1 + t * (1 / 1190)) * (t * (1 / 1122))) * (t * (1 / 1056))
        product = (1 + (1 + near * (t * (1 / 992))) * (t * (1 / 930))) * (t * (1 / 870))
        total = 1 + (1 + (1 + product) * (t * (1 / 812))) * (t * (1 / 756))
        scaled = (1 + (1 + total * (t * (1 / 702))) * (t * (1 / 650))) * (t * (1 / 600))
        shifted = 1 + (1 + (1 + scaled) * (t * (1 / 552))) * (t * (1 / 506))
        weighted = (1 + (1 + shifted * (t * (1 / 462))) * (t * (1 / 420))) * (t * (1 / 380))
        combined = 1 + (1 + (1 + weighted) * (t * (1 / 342))) * (t * (1 / 306))
        weighted_2 = (1 + (1 + combined * (t * (1 / 272))) * (t * (1 / 240))) * (t * (1 / 210))
        combined_2 = 1 + (1 + (1 + weighted_2) * (t * (1 / 182))) * (t * (1 / 156))
        weighted_3 = (1 + (1 + combined_2 * (t * (1 / 132))) * (t * (1 / 110))) * (t * (1 / 90))
        combined_3 = 1 + (1 + (1 + weighted_3) * (t * (1 / 72))) * (t * (1 / 56))
        weighted_4 = (1 + (1 + combined_3 * (t * (1 / 42))) * (t * (1 / 30))) * (t * 0.05)
        combined_4 = 1 + (1 + (1 + weighted_4) * (t * (1 / 12))) * (t * (1 / 6))
        ratio = (1 + combined_4 * (t * 0.5)) * small / 2
        chosen = np.where(x > 0, np.asarray(1, x.dtype), 0)
        difference = chosen - np.where(x < 0, np.asarray(1, x.dtype), 0)
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + (1 + (1 + r * (1845 / 176)) * (r * (1677 / 168))) * (r * 9.48125)
        weighted_5 = (1 + (1 + far * (r * (1365 / 152))) * (r * (1221 / 144))) * (r * (1085 / 136))
        combined_5 = 1 + (1 + (1 + weighted_5) * (r * (957 / 128))) * (r * 6.975)
        weighted_6 = (1 + (1 + combined_5 * (r * (725 / 112))) * (r * (621 / 104))) * (r * 5.46875)
        combined_6 = 1 + (1 + (1 + weighted_6) * (r * (437 / 88))) * (r * 4.4625)
        weighted_7 = (1 + (1 + combined_6 * (r * (285 / 72))) * (r * 3.453125)) * (r * (165 / 56))
        combined_7 = 1 + (1 + (1 + weighted_7) * (r * 2.4375)) * (r * 1.925)
        weighted_8 = (1 + (1 + combined_7 * (r * 1.40625)) * (r * 0.875)) * (r * 0.3125)
        weighted_9 = difference * (1 + (1 + weighted_8) * (r * -0.375)) * (1 / np.sqrt(large))
        selected = np.where(
            is_below, ratio * np.exp(-np.abs(small)), weighted_9 / math.sqrt(2 * math.pi)
        )
        return np.where(np.abs(root) == math.inf, np.copysign(math.inf, x), selected * root * root)

    @elementwise
    def i1e(self, x: Array) -> Values:
        size = np.abs(x)
        is_below = size < 18
        small = np.where(is_below, x, 0)
        t = small * small / 4
        near = 1 + t * (1 / 1190)
        total = 1 + near * (t * (1 / 1122))
        shifted = 1 + total * (t * (1 / 1056))
        combined = 1 + shifted * (t * (1 / 992))
        combined_2 = 1 + combined * (t * (1 / 930))
        combined_3 = 1 + combined_2 * (t * (1 / 870))
        combined_4 = 1 + combined_3 * (t * (1 / 812))
        combined_5 = 1 + combined_4 * (t * (1 / 756))
        combined_6 = 1 + combined_5 * (t * (1 / 702))
        combined_7 = 1 + combined_6 * (t * (1 / 650))
        combined_8 = 1 + combined_7 * (t * (1 / 600))
        combined_9 = 1 + combined_8 * (t * (1 / 552))
        combined_10 = 1 + combined_9 * (t * (1 / 506))
        combined_11 = 1 + combined_10 * (t * (1 / 462))
        combined_12 = 1 + combined_11 * (t * (1 / 420))
        combined_13 = 1 + combined_12 * (t * (1 / 380))
        combined_14 = 1 + combined_13 * (t * (1 / 342))
        combined_15 = 1 + combined_14 * (t * (1 / 306))
        combined_16 = 1 + combined_15 * (t * (1 / 272))
        combined_17 = 1 + combined_16 * (t * (1 / 240))
        combined_18 = 1 + combined_17 * (t * (1 / 210))
        combined_19 = 1 + combined_18 * (t * (1 / 182))
        combined_20 = 1 + combined_19 * (t * (1 / 156))
        combined_21 = 1 + combined_20 * (t * (1 / 132))
        combined_22 = 1 + combined_21 * (t * (1 / 110))
        combined_23 = 1 + combined_22 * (t * (1 / 90))
        combined_24 = 1 + combined_23 * (t * (1 / 72))
        combined_25 = 1 + combined_24 * (t * (1 / 56))
        combined_26 = 1 + combined_25 * (t * (1 / 42))
        combined_27 = 1 + combined_26 * (t * (1 / 30))
        combined_28 = 1 + combined_27 * (t * 0.05)
        combined_29 = 1 + combined_28 * (t * (1 / 12))
        combined_30 = 1 + combined_29 * (t * (1 / 6))
        combined_31 = 1 + combined_30 * (t * 0.5)
        scaled = combined_31 * small / 2 * np.exp(-np.abs(small))
        chosen = np.where(x > 0, np.asarray(1, x.dtype), 0)
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + r * (1845 / 176)
        combined_32 = 1 + far * (r * (1677 / 168))
        combined_33 = 1 + combined_32 * (r * 9.48125)
        combined_34 = 1 + combined_33 * (r * (1365 / 152))
        combined_35 = 1 + combined_34 * (r * (1221 / 144))
        combined_36 = 1 + combined_35 * (r * (1085 / 136))
        combined_37 = 1 + combined_36 * (r * (957 / 128))
        combined_38 = 1 + combined_37 * (r * 6.975)
        combined_39 = 1 + combined_38 * (r * (725 / 112))
        combined_40 = 1 + combined_39 * (r * (621 / 104))
        combined_41 = 1 + combined_40 * (r * 5.46875)
        combined_42 = 1 + combined_41 * (r * (437 / 88))
        combined_43 = 1 + combined_42 * (r * 4.4625)
        combined_44 = 1 + combined_43 * (r * (285 / 72))
        combined_45 = 1 + combined_44 * (r * 3.453125)
        combined_46 = 1 + combined_45 * (r * (165 / 56))
        combined_47 = 1 + combined_46 * (r * 2.4375)
        combined_48 = 1 + combined_47 * (r * 1.925)
        combined_49 = 1 + combined_48 * (r * 1.40625)
        combined_50 = 1 + combined_49 * (r * 0.875)
        combined_51 = 1 + combined_50 * (r * 0.3125)
        combined_52 = 1 + combined_51 * (r * -0.375)
        product = (chosen - np.where(x < 0, np.asarray(1, x.dtype), 0)) * combined_52
        return np.where(is_below, scaled, product * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi))

    @elementwise
    def lgamma(self, x: Array) -> Values:
        size = np.abs(x)
        log_size = np.log(size)
        difference = (
            math.log(math.pi) - log_size - np.log(np.abs(np.sin(math.pi * (x - np.rint(x)))))
        )
        minimum_size = np.minimum(size, 8)
        steps = np.floor(minimum_size + 0.5)
        t = minimum_size - steps
        fit = 2.7475390051909663e-07 * t + -5.811277768921246e-07
        total = fit * t + 9.242852225162277e-07
        shifted = total * t + -1.9743106888421067e-06
        combined = shifted * t + 4.3828545383846665e-06
        combined_2 = combined * t + -9.45628851510172e-06
        combined_3 = combined_2 * t + 2.050601970174762e-05
        combined_4 = combined_3 * t + -4.4923727564247656e-05
        combined_5 = combined_4 * t + 9.945761692157133e-05
        combined_6 = combined_5 * t + -0.00022315497746292723
        combined_7 = combined_6 * t + 0.0005096695196526673
        combined_8 = combined_7 * t + -0.0011927539009983087
        combined_9 = combined_8 * t + 0.002890510330865901
        combined_10 = combined_9 * t + -0.007385551028935545
        combined_11 = combined_10 * t + 0.02058080842778338
        combined_12 = combined_11 * t + -0.06735230105319563
        combined_13 = combined_12 * t + 0.3224670334241132
        combined_14 = combined_13 * t + 0.42278433509846713
        product = np.where(steps > 2, t + 2, 1)
        chosen = np.where(steps > 3, product * (t + 3), product)
        selected = np.where(steps > 4, chosen * (t + 4), chosen)
        masked = np.where(steps > 5, selected * (t + 5), selected)
        masked_2 = np.where(steps > 6, masked * (t + 6), masked)
        masked_3 = np.where(steps > 7, masked_2 * (t + 7), masked_2)
        masked_4 = np.where(steps > 1, np.log(masked_3), -np.log1p(t))
        near = t * combined_14 + masked_4 - np.where(steps == 0, log_size, 0)
        r = 1 / (size * size)
        series = 1 / 156 * r + -0.0019175269175269176
        combined_15 = series * r + 0.0008417508417508417
        combined_16 = combined_15 * r + -0.0005952380952380953
        combined_17 = combined_16 * r + 0.0007936507936507937
        combined_18 = combined_17 * r + -0.002777777777777778
        combined_19 = combined_18 * r + 0.08333333333333333
        far = (size - 0.5) * (log_size - 1) + (math.log(2 * math.pi) - 1) / 2 + combined_19 / size
        positive = np.where(size < 8, near, far)
        reflected = difference - positive
        return np.where(size == math.inf, math.inf, np.where(x < 0, reflected, positive))

    @elementwise
    def log_ndtr(self, x: Array) -> Values:
        t = x * math.sqrt(0.5)
        is_below = t < 0
        low = np.where(is_below, t, 0)
        negated = -low
        is_below_2 = negated < 0
        below = np.where(is_below_2, negated, 0)
        size = np.where(is_below_2, low, negated)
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
        product = 0.5 * np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        high = np.where(is_below, 0, t)
        return np.where(is_below, np.log(product) - low * low, np.log1p(-0.5 * special.erfc(high)))

    @elementwise
    def ndtr(self, x: Array) -> Values:
        return 0.5 * special.erfc(x * -math.sqrt(0.5))

    @elementwise
    def ndtri(self, x: Array) -> Values:
        product = 2 * np.minimum(x, 1 - x)
        magnitude = np.abs(2 * x - 1)
        is_below = magnitude < 0.5
        logarithm = np.where(
            is_below, np.log1p(-magnitude * magnitude), np.log(product * (1 + magnitude))
        )
        middle = 2 / (math.pi * 0.147) + logarithm / 2
        root = np.sqrt(np.sqrt(middle * middle - logarithm / 0.147) - middle)
        y = np.where(magnitude < 0.05, magnitude * (math.sqrt(math.pi) / 2), root)
        scaled = y * y
        weighted = (magnitude - special.erf(y)) * np.exp(scaled)
        is_below_2 = y < 0
        below = np.where(is_below_2, y, 0)
        size = np.where(is_below_2, -y, y)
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
        chosen = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_product = np.log(product)
        weighted_2 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, weighted, (np.log(chosen) - scaled - log_product) * chosen)
        )
        combined_3 = y + weighted_2
        weighted_3 = combined_3 * combined_3
        weighted_4 = (magnitude - special.erf(combined_3)) * np.exp(weighted_3)
        is_below_3 = combined_3 < 0
        selected = np.where(is_below_3, combined_3, 0)
        masked = np.where(is_below_3, -combined_3, combined_3)
        difference = 1 - 8 / (masked + 4)
        combined_4 = (
            (
                (4.827704112741432e-10 * difference + 7.856076819159532e-10) * difference
                + -6.272412701927759e-09
            )
            * difference
            + -8.178691991062384e-09
        ) * difference + 5.341721463372293e-08
        combined_5 = (
            (
                (combined_4 * difference + 3.5559562140052115e-08) * difference
                + -4.109010327406522e-07
            )
            * difference
            + 1.4902980276613844e-07
        ) * difference + 2.8536197868466286e-06
        combined_6 = (
            (
                (combined_5 * difference + -5.612570177224829e-06) * difference
                + -1.2199058971039975e-05
            )
            * difference
            + 7.531155892581035e-05
        ) * difference + -9.962850206092407e-05
        combined_7 = (
            (
                (combined_6 * difference + -0.00037888685709194423) * difference
                + 0.0025159850162743474
            )
            * difference
            + -0.00809886698996213
        ) * difference + 0.0185837577659216
        combined_8 = (
            ((combined_7 * difference + -0.033165182910251834) * difference + 0.04686641749932586)
            * difference
            + -0.05051953301792647
        ) * difference + 0.0340485271273431
        ratio = (
            ((combined_8 * difference + 0.007689826051305081) * difference + -0.06981055842028125)
            * difference
            + 0.6164975593127763
        ) / (masked + 0.5)
        masked_2 = np.where(is_below_3, 2 * np.exp(selected * selected) - ratio, ratio)
        weighted_5 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, weighted_4, (np.log(masked_2) - weighted_3 - log_product) * masked_2
            )
        )
        combined_9 = combined_3 + weighted_5
        weighted_6 = combined_9 * combined_9
        weighted_7 = (magnitude - special.erf(combined_9)) * np.exp(weighted_6)
        is_below_4 = combined_9 < 0
        masked_3 = np.where(is_below_4, combined_9, 0)
        masked_4 = np.where(is_below_4, -combined_9, combined_9)
        margin = 1 - 8 / (masked_4 + 4)
        combined_10 = (
            (
                (4.827704112741432e-10 * margin + 7.856076819159532e-10) * margin
                + -6.272412701927759e-09
            )
            * margin
            + -8.178691991062384e-09
        ) * margin + 5.341721463372293e-08
        combined_11 = (
            ((combined_10 * margin + 3.5559562140052115e-08) * margin + -4.109010327406522e-07)
            * margin
            + 1.4902980276613844e-07
        ) * margin + 2.8536197868466286e-06
        combined_12 = (
            ((combined_11 * margin + -5.612570177224829e-06) * margin + -1.2199058971039975e-05)
            * margin
            + 7.531155892581035e-05
        ) * margin + -9.962850206092407e-05
        combined_13 = (
            ((combined_12 * margin + -0.00037888685709194423) * margin + 0.0025159850162743474)
            * margin
            + -0.00809886698996213
        ) * margin + 0.0185837577659216
        combined_14 = (
            ((combined_13 * margin + -0.033165182910251834) * margin + 0.04686641749932586) * margin
            + -0.05051953301792647
        ) * margin + 0.0340485271273431
        quotient = (
            ((combined_14 * margin + 0.007689826051305081) * margin + -0.06981055842028125) * margin
            + 0.6164975593127763
        ) / (masked_4 + 0.5)
        masked_5 = np.where(is_below_4, 2 * np.exp(masked_3 * masked_3) - quotient, quotient)
        weighted_8 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, weighted_7, (np.log(masked_5) - weighted_6 - log_product) * masked_5
            )
        )
        return np.copysign(
            math.sqrt(2) * np.where(product == 0, math.inf, combined_9 + weighted_8), x - 0.5
        )

    @elementwise
    def xlog1py(self, x: Array, y: Array) -> Values:
        return np.where((x == 0) & np.invert(y != y), 0, x * np.log1p(y))
