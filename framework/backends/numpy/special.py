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
        product_2 = (share - special.erf(y)) * np.exp(product)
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
        total_2 = (
            ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
            + 7.531155892581035e-05
        ) * q + -9.962850206092407e-05
        total_3 = (
            ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
            + -0.00809886698996213
        ) * q + 0.0185837577659216
        total_4 = (
            ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q
            + -0.05051953301792647
        ) * q + 0.0340485271273431
        positive = (
            ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
            + 0.6164975593127763
        ) / (size + 0.5)
        scaled = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_tail = np.log(tail)
        product_3 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, product_2, (np.log(scaled) - product - log_tail) * scaled)
        )
        total_5 = y + product_3
        product_4 = total_5 * total_5
        product_5 = (share - special.erf(total_5)) * np.exp(product_4)
        is_below_3 = total_5 < 0
        chosen = np.where(is_below_3, total_5, 0)
        selected = np.where(is_below_3, -total_5, total_5)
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
        selected_2 = np.where(is_below_3, 2 * np.exp(chosen * chosen) - ratio, ratio)
        product_6 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_5, (np.log(selected_2) - product_4 - log_tail) * selected_2
            )
        )
        total_11 = total_5 + product_6
        product_7 = total_11 * total_11
        product_8 = (share - special.erf(total_11)) * np.exp(product_7)
        is_below_4 = total_11 < 0
        selected_3 = np.where(is_below_4, total_11, 0)
        selected_4 = np.where(is_below_4, -total_11, total_11)
        difference_2 = 1 - 8 / (selected_4 + 4)
        total_12 = (
            (
                (4.827704112741432e-10 * difference_2 + 7.856076819159532e-10) * difference_2
                + -6.272412701927759e-09
            )
            * difference_2
            + -8.178691991062384e-09
        ) * difference_2 + 5.341721463372293e-08
        total_13 = (
            (
                (total_12 * difference_2 + 3.5559562140052115e-08) * difference_2
                + -4.109010327406522e-07
            )
            * difference_2
            + 1.4902980276613844e-07
        ) * difference_2 + 2.8536197868466286e-06
        total_14 = (
            (
                (total_13 * difference_2 + -5.612570177224829e-06) * difference_2
                + -1.2199058971039975e-05
            )
            * difference_2
            + 7.531155892581035e-05
        ) * difference_2 + -9.962850206092407e-05
        total_15 = (
            (
                (total_14 * difference_2 + -0.00037888685709194423) * difference_2
                + 0.0025159850162743474
            )
            * difference_2
            + -0.00809886698996213
        ) * difference_2 + 0.0185837577659216
        total_16 = (
            ((total_15 * difference_2 + -0.033165182910251834) * difference_2 + 0.04686641749932586)
            * difference_2
            + -0.05051953301792647
        ) * difference_2 + 0.0340485271273431
        quotient = (
            ((total_16 * difference_2 + 0.007689826051305081) * difference_2 + -0.06981055842028125)
            * difference_2
            + 0.6164975593127763
        ) / (selected_4 + 0.5)
        selected_5 = np.where(is_below_4, 2 * np.exp(selected_3 * selected_3) - quotient, quotient)
        product_9 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_8, (np.log(selected_5) - product_7 - log_tail) * selected_5
            )
        )
        total_17 = total_11 + product_9
        return np.where(tail == 0, math.inf, total_17)

    @elementwise
    def digamma(self, x: Array) -> Values:
        is_below = x < 0
        fraction = np.where(is_below, x - np.rint(x), 0.25)
        start = np.where(is_below, 1 - x, x)
        z = start + 10
        r = 1 / (z * z)
        series = 1 / 12 * r + -0.021092796092796094
        total = series * r + 0.007575757575757576
        total_2 = total * r + -0.004166666666666667
        total_3 = total_2 * r + 0.003968253968253968
        total_4 = total_3 * r + -0.008333333333333333
        total_5 = total_4 * r + 0.08333333333333333
        difference = np.log(z) - 0.5 / z - total_5 * r
        difference_2 = difference - 1 / (start + 9)
        difference_3 = difference_2 - 1 / (start + 8)
        difference_4 = difference_3 - 1 / (start + 7)
        difference_5 = difference_4 - 1 / (start + 6)
        difference_6 = difference_5 - 1 / (start + 5)
        difference_7 = difference_6 - 1 / (start + 4)
        difference_8 = difference_7 - 1 / (start + 3)
        difference_9 = difference_8 - 1 / (start + 2)
        difference_10 = difference_9 - 1 / (start + 1)
        difference_11 = difference_10 - 1 / start
        product = math.pi * fraction
        chosen = np.where(
            fraction == 0, math.nan, difference_11 - math.pi * np.cos(product) / np.sin(product)
        )
        return np.where(is_below, chosen, difference_11)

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
        total_2 = total * q + -8.178691991062384e-09
        total_3 = total_2 * q + 5.341721463372293e-08
        total_4 = total_3 * q + 3.5559562140052115e-08
        total_5 = total_4 * q + -4.109010327406522e-07
        total_6 = total_5 * q + 1.4902980276613844e-07
        total_7 = total_6 * q + 2.8536197868466286e-06
        total_8 = total_7 * q + -5.612570177224829e-06
        total_9 = total_8 * q + -1.2199058971039975e-05
        total_10 = total_9 * q + 7.531155892581035e-05
        total_11 = total_10 * q + -9.962850206092407e-05
        total_12 = total_11 * q + -0.00037888685709194423
        total_13 = total_12 * q + 0.0025159850162743474
        total_14 = total_13 * q + -0.00809886698996213
        total_15 = total_14 * q + 0.0185837577659216
        total_16 = total_15 * q + -0.033165182910251834
        total_17 = total_16 * q + 0.04686641749932586
        total_18 = total_17 * q + -0.05051953301792647
        total_19 = total_18 * q + 0.0340485271273431
        total_20 = total_19 * q + 0.007689826051305081
        total_21 = total_20 * q + -0.06981055842028125
        total_22 = total_21 * q + 0.6164975593127763
        positive = total_22 / (size + 0.5)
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
        product_2 = (magnitude - special.erf(y)) * np.exp(product)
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
        total_2 = (
            ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
            + 7.531155892581035e-05
        ) * q + -9.962850206092407e-05
        total_3 = (
            ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
            + -0.00809886698996213
        ) * q + 0.0185837577659216
        total_4 = (
            ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q
            + -0.05051953301792647
        ) * q + 0.0340485271273431
        positive = (
            ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
            + 0.6164975593127763
        ) / (size + 0.5)
        scaled = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_difference = np.log(difference)
        product_3 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, product_2, (np.log(scaled) - product - log_difference) * scaled)
        )
        total_5 = y + product_3
        product_4 = total_5 * total_5
        product_5 = (magnitude - special.erf(total_5)) * np.exp(product_4)
        is_below_3 = total_5 < 0
        chosen = np.where(is_below_3, total_5, 0)
        selected = np.where(is_below_3, -total_5, total_5)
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
            (
                (total_6 * difference_2 + 3.5559562140052115e-08) * difference_2
                + -4.109010327406522e-07
            )
            * difference_2
            + 1.4902980276613844e-07
        ) * difference_2 + 2.8536197868466286e-06
        total_8 = (
            (
                (total_7 * difference_2 + -5.612570177224829e-06) * difference_2
                + -1.2199058971039975e-05
            )
            * difference_2
            + 7.531155892581035e-05
        ) * difference_2 + -9.962850206092407e-05
        total_9 = (
            (
                (total_8 * difference_2 + -0.00037888685709194423) * difference_2
                + 0.0025159850162743474
            )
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
        selected_2 = np.where(is_below_3, 2 * np.exp(chosen * chosen) - ratio, ratio)
        product_6 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_5, (np.log(selected_2) - product_4 - log_difference) * selected_2
            )
        )
        total_11 = total_5 + product_6
        product_7 = total_11 * total_11
        product_8 = (magnitude - special.erf(total_11)) * np.exp(product_7)
        is_below_4 = total_11 < 0
        selected_3 = np.where(is_below_4, total_11, 0)
        selected_4 = np.where(is_below_4, -total_11, total_11)
        difference_3 = 1 - 8 / (selected_4 + 4)
        total_12 = (
            (
                (4.827704112741432e-10 * difference_3 + 7.856076819159532e-10) * difference_3
                + -6.272412701927759e-09
            )
            * difference_3
            + -8.178691991062384e-09
        ) * difference_3 + 5.341721463372293e-08
        total_13 = (
            (
                (total_12 * difference_3 + 3.5559562140052115e-08) * difference_3
                + -4.109010327406522e-07
            )
            * difference_3
            + 1.4902980276613844e-07
        ) * difference_3 + 2.8536197868466286e-06
        total_14 = (
            (
                (total_13 * difference_3 + -5.612570177224829e-06) * difference_3
                + -1.2199058971039975e-05
            )
            * difference_3
            + 7.531155892581035e-05
        ) * difference_3 + -9.962850206092407e-05
        total_15 = (
            (
                (total_14 * difference_3 + -0.00037888685709194423) * difference_3
                + 0.0025159850162743474
            )
            * difference_3
            + -0.00809886698996213
        ) * difference_3 + 0.0185837577659216
        total_16 = (
            ((total_15 * difference_3 + -0.033165182910251834) * difference_3 + 0.04686641749932586)
            * difference_3
            + -0.05051953301792647
        ) * difference_3 + 0.0340485271273431
        quotient = (
            ((total_16 * difference_3 + 0.007689826051305081) * difference_3 + -0.06981055842028125)
            * difference_3
            + 0.6164975593127763
        ) / (selected_4 + 0.5)
        selected_5 = np.where(is_below_4, 2 * np.exp(selected_3 * selected_3) - quotient, quotient)
        product_9 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_8, (np.log(selected_5) - product_7 - log_difference) * selected_5
            )
        )
        return np.copysign(np.where(difference == 0, math.inf, total_11 + product_9), x)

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
        product_2 = (1 + (1 + total * (t * (1 / 676))) * (t * 0.0016)) * (t * (1 / 576))
        total_2 = 1 + (1 + (1 + product_2) * (t * (1 / 529))) * (t * (1 / 484))
        product_3 = (1 + (1 + total_2 * (t * (1 / 441))) * (t * 0.0025)) * (t * (1 / 361))
        total_3 = 1 + (1 + (1 + product_3) * (t * (1 / 324))) * (t * (1 / 289))
        product_4 = (1 + (1 + total_3 * (t * (1 / 256))) * (t * (1 / 225))) * (t * (1 / 196))
        total_4 = 1 + (1 + (1 + product_4) * (t * (1 / 169))) * (t * (1 / 144))
        product_5 = (1 + (1 + total_4 * (t * (1 / 121))) * (t * 0.01)) * (t * (1 / 81))
        total_5 = 1 + (1 + (1 + product_5) * (t * (1 / 64))) * (t * (1 / 49))
        product_6 = (1 + (1 + total_5 * (t * (1 / 36))) * (t * 0.04)) * (t * 0.0625)
        product_7 = (1 + (1 + (1 + product_6) * (t * (1 / 9))) * (t * 0.25)) * t
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + (1 + (1 + r * (1849 / 176)) * (r * (1681 / 168))) * (r * 9.50625)
        product_8 = (1 + (1 + far * (r * (1369 / 152))) * (r * (1225 / 144))) * (r * (1089 / 136))
        total_6 = 1 + (1 + (1 + product_8) * (r * (961 / 128))) * (r * (841 / 120))
        product_9 = (1 + (1 + total_6 * (r * (729 / 112))) * (r * (625 / 104))) * (r * (529 / 96))
        total_7 = 1 + (1 + (1 + product_9) * (r * (441 / 88))) * (r * 4.5125)
        product_10 = (1 + (1 + total_7 * (r * (289 / 72))) * (r * 3.515625)) * (r * (169 / 56))
        total_8 = 1 + (1 + (1 + product_10) * (r * (121 / 48))) * (r * 2.025)
        product_11 = (1 + (1 + total_8 * (r * 1.53125)) * (r * (25 / 24))) * (r * 0.5625)
        ratio = (1 + (1 + product_11) * (r * 0.125)) * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi)
        chosen = np.where(is_below, (1 + product_7) * np.exp(-np.abs(small)), ratio)
        return np.where(np.abs(root) == math.inf, math.inf, chosen * root * root)

    @elementwise
    def i0e(self, x: Array) -> Values:
        size = np.abs(x)
        is_below = size < 18
        small = np.where(is_below, x, 0)
        t = small * small / 4
        near = 1 + t * (1 / 1156)
        total = 1 + near * (t * (1 / 1089))
        total_2 = 1 + total * (t * (1 / 1024))
        total_3 = 1 + total_2 * (t * (1 / 961))
        total_4 = 1 + total_3 * (t * (1 / 900))
        total_5 = 1 + total_4 * (t * (1 / 841))
        total_6 = 1 + total_5 * (t * (1 / 784))
        total_7 = 1 + total_6 * (t * (1 / 729))
        total_8 = 1 + total_7 * (t * (1 / 676))
        total_9 = 1 + total_8 * (t * 0.0016)
        total_10 = 1 + total_9 * (t * (1 / 576))
        total_11 = 1 + total_10 * (t * (1 / 529))
        total_12 = 1 + total_11 * (t * (1 / 484))
        total_13 = 1 + total_12 * (t * (1 / 441))
        total_14 = 1 + total_13 * (t * 0.0025)
        total_15 = 1 + total_14 * (t * (1 / 361))
        total_16 = 1 + total_15 * (t * (1 / 324))
        total_17 = 1 + total_16 * (t * (1 / 289))
        total_18 = 1 + total_17 * (t * (1 / 256))
        total_19 = 1 + total_18 * (t * (1 / 225))
        total_20 = 1 + total_19 * (t * (1 / 196))
        total_21 = 1 + total_20 * (t * (1 / 169))
        total_22 = 1 + total_21 * (t * (1 / 144))
        total_23 = 1 + total_22 * (t * (1 / 121))
        total_24 = 1 + total_23 * (t * 0.01)
        total_25 = 1 + total_24 * (t * (1 / 81))
        total_26 = 1 + total_25 * (t * (1 / 64))
        total_27 = 1 + total_26 * (t * (1 / 49))
        total_28 = 1 + total_27 * (t * (1 / 36))
        total_29 = 1 + total_28 * (t * 0.04)
        total_30 = 1 + total_29 * (t * 0.0625)
        total_31 = 1 + total_30 * (t * (1 / 9))
        total_32 = 1 + total_31 * (t * 0.25)
        total_33 = 1 + total_32 * t
        product = total_33 * np.exp(-np.abs(small))
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + r * (1849 / 176)
        total_34 = 1 + far * (r * (1681 / 168))
        total_35 = 1 + total_34 * (r * 9.50625)
        total_36 = 1 + total_35 * (r * (1369 / 152))
        total_37 = 1 + total_36 * (r * (1225 / 144))
        total_38 = 1 + total_37 * (r * (1089 / 136))
        total_39 = 1 + total_38 * (r * (961 / 128))
        total_40 = 1 + total_39 * (r * (841 / 120))
        total_41 = 1 + total_40 * (r * (729 / 112))
        total_42 = 1 + total_41 * (r * (625 / 104))
        total_43 = 1 + total_42 * (r * (529 / 96))
        total_44 = 1 + total_43 * (r * (441 / 88))
        total_45 = 1 + total_44 * (r * 4.5125)
        total_46 = 1 + total_45 * (r * (289 / 72))
        total_47 = 1 + total_46 * (r * 3.515625)
        total_48 = 1 + total_47 * (r * (169 / 56))
        total_49 = 1 + total_48 * (r * (121 / 48))
        total_50 = 1 + total_49 * (r * 2.025)
        total_51 = 1 + total_50 * (r * 1.53125)
        total_52 = 1 + total_51 * (r * (25 / 24))
        total_53 = 1 + total_52 * (r * 0.5625)
        total_54 = 1 + total_53 * (r * 0.125)
        return np.where(is_below, product, total_54 * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi))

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
        product_2 = (1 + (1 + total * (t * (1 / 702))) * (t * (1 / 650))) * (t * (1 / 600))
        total_2 = 1 + (1 + (1 + product_2) * (t * (1 / 552))) * (t * (1 / 506))
        product_3 = (1 + (1 + total_2 * (t * (1 / 462))) * (t * (1 / 420))) * (t * (1 / 380))
        total_3 = 1 + (1 + (1 + product_3) * (t * (1 / 342))) * (t * (1 / 306))
        product_4 = (1 + (1 + total_3 * (t * (1 / 272))) * (t * (1 / 240))) * (t * (1 / 210))
        total_4 = 1 + (1 + (1 + product_4) * (t * (1 / 182))) * (t * (1 / 156))
        product_5 = (1 + (1 + total_4 * (t * (1 / 132))) * (t * (1 / 110))) * (t * (1 / 90))
        total_5 = 1 + (1 + (1 + product_5) * (t * (1 / 72))) * (t * (1 / 56))
        product_6 = (1 + (1 + total_5 * (t * (1 / 42))) * (t * (1 / 30))) * (t * 0.05)
        total_6 = 1 + (1 + (1 + product_6) * (t * (1 / 12))) * (t * (1 / 6))
        ratio = (1 + total_6 * (t * 0.5)) * small / 2
        chosen = np.where(x > 0, np.asarray(1, x.dtype), 0)
        difference = chosen - np.where(x < 0, np.asarray(1, x.dtype), 0)
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + (1 + (1 + r * (1845 / 176)) * (r * (1677 / 168))) * (r * 9.48125)
        product_7 = (1 + (1 + far * (r * (1365 / 152))) * (r * (1221 / 144))) * (r * (1085 / 136))
        total_7 = 1 + (1 + (1 + product_7) * (r * (957 / 128))) * (r * 6.975)
        product_8 = (1 + (1 + total_7 * (r * (725 / 112))) * (r * (621 / 104))) * (r * 5.46875)
        total_8 = 1 + (1 + (1 + product_8) * (r * (437 / 88))) * (r * 4.4625)
        product_9 = (1 + (1 + total_8 * (r * (285 / 72))) * (r * 3.453125)) * (r * (165 / 56))
        total_9 = 1 + (1 + (1 + product_9) * (r * 2.4375)) * (r * 1.925)
        product_10 = (1 + (1 + total_9 * (r * 1.40625)) * (r * 0.875)) * (r * 0.3125)
        product_11 = difference * (1 + (1 + product_10) * (r * -0.375)) * (1 / np.sqrt(large))
        selected = np.where(
            is_below, ratio * np.exp(-np.abs(small)), product_11 / math.sqrt(2 * math.pi)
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
        total_2 = 1 + total * (t * (1 / 1056))
        total_3 = 1 + total_2 * (t * (1 / 992))
        total_4 = 1 + total_3 * (t * (1 / 930))
        total_5 = 1 + total_4 * (t * (1 / 870))
        total_6 = 1 + total_5 * (t * (1 / 812))
        total_7 = 1 + total_6 * (t * (1 / 756))
        total_8 = 1 + total_7 * (t * (1 / 702))
        total_9 = 1 + total_8 * (t * (1 / 650))
        total_10 = 1 + total_9 * (t * (1 / 600))
        total_11 = 1 + total_10 * (t * (1 / 552))
        total_12 = 1 + total_11 * (t * (1 / 506))
        total_13 = 1 + total_12 * (t * (1 / 462))
        total_14 = 1 + total_13 * (t * (1 / 420))
        total_15 = 1 + total_14 * (t * (1 / 380))
        total_16 = 1 + total_15 * (t * (1 / 342))
        total_17 = 1 + total_16 * (t * (1 / 306))
        total_18 = 1 + total_17 * (t * (1 / 272))
        total_19 = 1 + total_18 * (t * (1 / 240))
        total_20 = 1 + total_19 * (t * (1 / 210))
        total_21 = 1 + total_20 * (t * (1 / 182))
        total_22 = 1 + total_21 * (t * (1 / 156))
        total_23 = 1 + total_22 * (t * (1 / 132))
        total_24 = 1 + total_23 * (t * (1 / 110))
        total_25 = 1 + total_24 * (t * (1 / 90))
        total_26 = 1 + total_25 * (t * (1 / 72))
        total_27 = 1 + total_26 * (t * (1 / 56))
        total_28 = 1 + total_27 * (t * (1 / 42))
        total_29 = 1 + total_28 * (t * (1 / 30))
        total_30 = 1 + total_29 * (t * 0.05)
        total_31 = 1 + total_30 * (t * (1 / 12))
        total_32 = 1 + total_31 * (t * (1 / 6))
        total_33 = 1 + total_32 * (t * 0.5)
        product_2 = total_33 * small / 2 * np.exp(-np.abs(small))
        chosen = np.where(x > 0, np.asarray(1, x.dtype), 0)
        large = np.where(is_below, 18, size)
        r = 1 / large
        far = 1 + r * (1845 / 176)
        total_34 = 1 + far * (r * (1677 / 168))
        total_35 = 1 + total_34 * (r * 9.48125)
        total_36 = 1 + total_35 * (r * (1365 / 152))
        total_37 = 1 + total_36 * (r * (1221 / 144))
        total_38 = 1 + total_37 * (r * (1085 / 136))
        total_39 = 1 + total_38 * (r * (957 / 128))
        total_40 = 1 + total_39 * (r * 6.975)
        total_41 = 1 + total_40 * (r * (725 / 112))
        total_42 = 1 + total_41 * (r * (621 / 104))
        total_43 = 1 + total_42 * (r * 5.46875)
        total_44 = 1 + total_43 * (r * (437 / 88))
        total_45 = 1 + total_44 * (r * 4.4625)
        total_46 = 1 + total_45 * (r * (285 / 72))
        total_47 = 1 + total_46 * (r * 3.453125)
        total_48 = 1 + total_47 * (r * (165 / 56))
        total_49 = 1 + total_48 * (r * 2.4375)
        total_50 = 1 + total_49 * (r * 1.925)
        total_51 = 1 + total_50 * (r * 1.40625)
        total_52 = 1 + total_51 * (r * 0.875)
        total_53 = 1 + total_52 * (r * 0.3125)
        total_54 = 1 + total_53 * (r * -0.375)
        product = (chosen - np.where(x < 0, np.asarray(1, x.dtype), 0)) * total_54
        return np.where(
            is_below, product_2, product * (1 / np.sqrt(large)) / math.sqrt(2 * math.pi)
        )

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
        total_2 = total * t + -1.9743106888421067e-06
        total_3 = total_2 * t + 4.3828545383846665e-06
        total_4 = total_3 * t + -9.45628851510172e-06
        total_5 = total_4 * t + 2.050601970174762e-05
        total_6 = total_5 * t + -4.4923727564247656e-05
        total_7 = total_6 * t + 9.945761692157133e-05
        total_8 = total_7 * t + -0.00022315497746292723
        total_9 = total_8 * t + 0.0005096695196526673
        total_10 = total_9 * t + -0.0011927539009983087
        total_11 = total_10 * t + 0.002890510330865901
        total_12 = total_11 * t + -0.007385551028935545
        total_13 = total_12 * t + 0.02058080842778338
        total_14 = total_13 * t + -0.06735230105319563
        total_15 = total_14 * t + 0.3224670334241132
        total_16 = total_15 * t + 0.42278433509846713
        product = np.where(steps > 2, t + 2, 1)
        chosen = np.where(steps > 3, product * (t + 3), product)
        selected = np.where(steps > 4, chosen * (t + 4), chosen)
        selected_2 = np.where(steps > 5, selected * (t + 5), selected)
        selected_3 = np.where(steps > 6, selected_2 * (t + 6), selected_2)
        selected_4 = np.where(steps > 7, selected_3 * (t + 7), selected_3)
        selected_5 = np.where(steps > 1, np.log(selected_4), -np.log1p(t))
        near = t * total_16 + selected_5 - np.where(steps == 0, log_size, 0)
        r = 1 / (size * size)
        series = 1 / 156 * r + -0.0019175269175269176
        total_17 = series * r + 0.0008417508417508417
        total_18 = total_17 * r + -0.0005952380952380953
        total_19 = total_18 * r + 0.0007936507936507937
        total_20 = total_19 * r + -0.002777777777777778
        total_21 = total_20 * r + 0.08333333333333333
        far = (size - 0.5) * (log_size - 1) + (math.log(2 * math.pi) - 1) / 2 + total_21 / size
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
        total_2 = (
            ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
            + 7.531155892581035e-05
        ) * q + -9.962850206092407e-05
        total_3 = (
            ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
            + -0.00809886698996213
        ) * q + 0.0185837577659216
        total_4 = (
            ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q
            + -0.05051953301792647
        ) * q + 0.0340485271273431
        positive = (
            ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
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
        product_2 = y * y
        product_3 = (magnitude - special.erf(y)) * np.exp(product_2)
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
        total_2 = (
            ((total * q + -5.612570177224829e-06) * q + -1.2199058971039975e-05) * q
            + 7.531155892581035e-05
        ) * q + -9.962850206092407e-05
        total_3 = (
            ((total_2 * q + -0.00037888685709194423) * q + 0.0025159850162743474) * q
            + -0.00809886698996213
        ) * q + 0.0185837577659216
        total_4 = (
            ((total_3 * q + -0.033165182910251834) * q + 0.04686641749932586) * q
            + -0.05051953301792647
        ) * q + 0.0340485271273431
        positive = (
            ((total_4 * q + 0.007689826051305081) * q + -0.06981055842028125) * q
            + 0.6164975593127763
        ) / (size + 0.5)
        scaled = np.where(is_below_2, 2 * np.exp(below * below) - positive, positive)
        log_product = np.log(product)
        product_4 = (
            math.sqrt(math.pi)
            / 2
            * np.where(is_below, product_3, (np.log(scaled) - product_2 - log_product) * scaled)
        )
        total_5 = y + product_4
        product_5 = total_5 * total_5
        product_6 = (magnitude - special.erf(total_5)) * np.exp(product_5)
        is_below_3 = total_5 < 0
        chosen = np.where(is_below_3, total_5, 0)
        selected = np.where(is_below_3, -total_5, total_5)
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
        selected_2 = np.where(is_below_3, 2 * np.exp(chosen * chosen) - ratio, ratio)
        product_7 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_6, (np.log(selected_2) - product_5 - log_product) * selected_2
            )
        )
        total_11 = total_5 + product_7
        product_8 = total_11 * total_11
        product_9 = (magnitude - special.erf(total_11)) * np.exp(product_8)
        is_below_4 = total_11 < 0
        selected_3 = np.where(is_below_4, total_11, 0)
        selected_4 = np.where(is_below_4, -total_11, total_11)
        difference_2 = 1 - 8 / (selected_4 + 4)
        total_12 = (
            (
                (4.827704112741432e-10 * difference_2 + 7.856076819159532e-10) * difference_2
                + -6.272412701927759e-09
            )
            * difference_2
            + -8.178691991062384e-09
        ) * difference_2 + 5.341721463372293e-08
        total_13 = (
            (
                (total_12 * difference_2 + 3.5559562140052115e-08) * difference_2
                + -4.109010327406522e-07
            )
            * difference_2
            + 1.4902980276613844e-07
        ) * difference_2 + 2.8536197868466286e-06
        total_14 = (
            (
                (total_13 * difference_2 + -5.612570177224829e-06) * difference_2
                + -1.2199058971039975e-05
            )
            * difference_2
            + 7.531155892581035e-05
        ) * difference_2 + -9.962850206092407e-05
        total_15 = (
            (
                (total_14 * difference_2 + -0.00037888685709194423) * difference_2
                + 0.0025159850162743474
            )
            * difference_2
            + -0.00809886698996213
        ) * difference_2 + 0.0185837577659216
        total_16 = (
            ((total_15 * difference_2 + -0.033165182910251834) * difference_2 + 0.04686641749932586)
            * difference_2
            + -0.05051953301792647
        ) * difference_2 + 0.0340485271273431
        quotient = (
            ((total_16 * difference_2 + 0.007689826051305081) * difference_2 + -0.06981055842028125)
            * difference_2
            + 0.6164975593127763
        ) / (selected_4 + 0.5)
        selected_5 = np.where(is_below_4, 2 * np.exp(selected_3 * selected_3) - quotient, quotient)
        product_10 = (
            math.sqrt(math.pi)
            / 2
            * np.where(
                is_below, product_9, (np.log(selected_5) - product_8 - log_product) * selected_5
            )
        )
        return np.copysign(
            math.sqrt(2) * np.where(product == 0, math.inf, total_11 + product_10), x - 0.5
        )

    @elementwise
    def xlog1py(self, x: Array, y: Array) -> Values:
        return np.where((x == 0) & np.invert(y != y), 0, x * np.log1p(y))
