"""The gradients of the special ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class SpecialRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _erf_root(self, share: Tracked, tail: Tracked) -> Tracked:
        return untracked(F._erf_root(share.value, tail.value))

    @widens_gradient
    def digamma(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            is_below = value < 0
            fraction = F.where(is_below, value - value.round(), 0.25)
            start_slope = F.where(is_below, scalar_like(grad, -1), 1)
            start = F.where(is_below, 1 - value, value)
            z = start + 10
            log_slope = start_slope / z
            product = z * z
            r = 1 / product
            r_slope = -2 * start_slope * z * r / product
            series_slope = r_slope / 12
            series = 1 / 12 * r + -0.021092796092796094
            total = series_slope * r + r_slope * series
            shifted = series * r + 0.007575757575757576
            combined = total * r + r_slope * shifted
            combined_2 = shifted * r + -0.004166666666666667
            combined_3 = combined * r + r_slope * combined_2
            combined_4 = combined_2 * r + 0.003968253968253968
            combined_5 = combined_3 * r + r_slope * combined_4
            combined_6 = combined_4 * r + -0.008333333333333333
            combined_7 = combined_5 * r + r_slope * combined_6
            combined_8 = combined_6 * r + 0.08333333333333333
            total_slope = log_slope + log_slope / z / 2 - (combined_7 * r + r_slope * combined_8)
            combined_9 = start + 9
            combined_10 = total_slope + start_slope / combined_9 / combined_9
            combined_11 = start + 8
            combined_12 = combined_10 + start_slope / combined_11 / combined_11
            combined_13 = start + 7
            combined_14 = combined_12 + start_slope / combined_13 / combined_13
            combined_15 = start + 6
            combined_16 = combined_14 + start_slope / combined_15 / combined_15
            combined_17 = start + 5
            combined_18 = combined_16 + start_slope / combined_17 / combined_17
            combined_19 = start + 4
            combined_20 = combined_18 + start_slope / combined_19 / combined_19
            combined_21 = start + 3
            combined_22 = combined_20 + start_slope / combined_21 / combined_21
            combined_23 = start + 2
            combined_24 = combined_22 + start_slope / combined_23 / combined_23
            combined_25 = start + 1
            combined_26 = combined_24 + start_slope / combined_25 / combined_25
            combined_27 = combined_26 + start_slope / start / start
            scaled = math.pi * fraction
            cos_scaled = scaled.cos()
            sin_scaled = scaled.sin()
            chosen = F.where(
                is_below, -math.pi * math.pi * cos_scaled * cos_scaled / sin_scaled / sin_scaled, 0
            )
            chosen_slope = F.where(
                fraction == 0,
                0,
                combined_27
                - (F.where(is_below, scalar_like(grad, -math.pi * math.pi), 0) + chosen),
            )
            return grad * F.where(is_below, chosen_slope, combined_27)

        return record(value.digamma(), (x, x_grad), kernel=("digamma", value))

    @widens_gradient
    def entr(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.entr(), (x, lambda grad: -grad * (1 + value.log())), kernel=("entr", value)
        )

    @widens_gradient
    def erfcx(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            is_below = value < 0
            below = F.where(is_below, value, 0)
            size_slope = F.where(is_below, scalar_like(grad, -1), 1)
            size = F.where(is_below, -value, value)
            total = size + 4
            q_slope = 8 * size_slope / total / total
            fit_slope = 4.827704112741432e-10 * q_slope
            q = 1 - 8 / total
            fit = 4.827704112741432e-10 * q + 7.856076819159532e-10
            shifted = fit_slope * q + q_slope * fit
            combined = fit * q + -6.272412701927759e-09
            combined_2 = shifted * q + q_slope * combined
            combined_3 = combined * q + -8.178691991062384e-09
            combined_4 = combined_2 * q + q_slope * combined_3
            combined_5 = combined_3 * q + 5.341721463372293e-08
            combined_6 = combined_4 * q + q_slope * combined_5
            combined_7 = combined_5 * q + 3.5559562140052115e-08
            combined_8 = combined_6 * q + q_slope * combined_7
            combined_9 = combined_7 * q + -4.109010327406522e-07
            combined_10 = combined_8 * q + q_slope * combined_9
            combined_11 = combined_9 * q + 1.4902980276613844e-07
            combined_12 = combined_10 * q + q_slope * combined_11
            combined_13 = combined_11 * q + 2.8536197868466286e-06
            combined_14 = combined_12 * q + q_slope * combined_13
            combined_15 = combined_13 * q + -5.612570177224829e-06
            combined_16 = combined_14 * q + q_slope * combined_15
            combined_17 = combined_15 * q + -1.2199058971039975e-05
            combined_18 = combined_16 * q + q_slope * combined_17
            combined_19 = combined_17 * q + 7.531155892581035e-05
            combined_20 = combined_18 * q + q_slope * combined_19
            combined_21 = combined_19 * q + -9.962850206092407e-05
            combined_22 = combined_20 * q + q_slope * combined_21
            combined_23 = combined_21 * q + -0.00037888685709194423
            combined_24 = combined_22 * q + q_slope * combined_23
            combined_25 = combined_23 * q + 0.0025159850162743474
            combined_26 = combined_24 * q + q_slope * combined_25
            combined_27 = combined_25 * q + -0.00809886698996213
            combined_28 = combined_26 * q + q_slope * combined_27
            combined_29 = combined_27 * q + 0.0185837577659216
            combined_30 = combined_28 * q + q_slope * combined_29
            combined_31 = combined_29 * q + -0.033165182910251834
            combined_32 = combined_30 * q + q_slope * combined_31
            combined_33 = combined_31 * q + 0.04686641749932586
            combined_34 = combined_32 * q + q_slope * combined_33
            combined_35 = combined_33 * q + -0.05051953301792647
            combined_36 = combined_34 * q + q_slope * combined_35
            combined_37 = combined_35 * q + 0.0340485271273431
            combined_38 = combined_36 * q + q_slope * combined_37
            combined_39 = combined_37 * q + 0.007689826051305081
            combined_40 = combined_38 * q + q_slope * combined_39
            combined_41 = combined_39 * q + -0.06981055842028125
            combined_42 = combined_40 * q + q_slope * combined_41
            combined_43 = size + 0.5
            combined_44 = combined_41 * q + 0.6164975593127763
            positive = combined_44 / combined_43
            positive_slope = combined_42 / combined_43 - size_slope * positive / combined_43
            difference_slope = (
                4 * F.where(is_below, below, 0) * (below * below).exp() - positive_slope
            )
            return grad * F.where(is_below, difference_slope, positive_slope)

        return record(value.erfcx(), (x, x_grad), kernel=("erfcx", value))

    @widens_gradient
    def erfinv(self, x: Tracked) -> Tracked:
        out = x.value.erfinv()
        return record(
            out,
            (x, lambda grad: grad * (math.sqrt(math.pi) / 2) * (out * out).exp()),
            kernel=("erfinv", out),
        )

    @widens_gradient
    def i0(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.i0(), (x, lambda grad: grad * value.i1()), kernel=("i0", value))

    @widens_gradient
    def i0e(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            size = value.abs()
            is_below = size < 18
            small = F.where(is_below, value, 0)
            t_slope = F.where(is_below, small, 0) / 2
            near_slope = t_slope / 1156
            t = small * small / 4
            near = 1 + t * (1 / 1156)
            total = near_slope * t / 1089 + t_slope * near / 1089
            shifted = 1 + near * (t * (1 / 1089))
            combined = total * t / 1024 + t_slope * shifted / 1024
            combined_2 = 1 + shifted * (t * (1 / 1024))
            combined_3 = combined * t / 961 + t_slope * combined_2 / 961
            combined_4 = 1 + combined_2 * (t * (1 / 961))
            combined_5 = combined_3 * t / 900 + t_slope * combined_4 / 900
            combined_6 = 1 + combined_4 * (t * (1 / 900))
            combined_7 = combined_5 * t / 841 + t_slope * combined_6 / 841
            combined_8 = 1 + combined_6 * (t * (1 / 841))
            combined_9 = combined_7 * t / 784 + t_slope * combined_8 / 784
            combined_10 = 1 + combined_8 * (t * (1 / 784))
            combined_11 = combined_9 * t / 729 + t_slope * combined_10 / 729
            combined_12 = 1 + combined_10 * (t * (1 / 729))
            combined_13 = combined_11 * t / 676 + t_slope * combined_12 / 676
            combined_14 = 1 + combined_12 * (t * (1 / 676))
            combined_15 = combined_13 * t / 625 + t_slope * combined_14 / 625
            combined_16 = 1 + combined_14 * (t * 0.0016)
            combined_17 = combined_15 * t / 576 + t_slope * combined_16 / 576
            combined_18 = 1 + combined_16 * (t * (1 / 576))
            combined_19 = combined_17 * t / 529 + t_slope * combined_18 / 529
            combined_20 = 1 + combined_18 * (t * (1 / 529))
            combined_21 = combined_19 * t / 484 + t_slope * combined_20 / 484
            combined_22 = 1 + combined_20 * (t * (1 / 484))
            combined_23 = combined_21 * t / 441 + t_slope * combined_22 / 441
            combined_24 = 1 + combined_22 * (t * (1 / 441))
            combined_25 = combined_23 * t / 400 + t_slope * combined_24 / 400
            combined_26 = 1 + combined_24 * (t * 0.0025)
            combined_27 = combined_25 * t / 361 + t_slope * combined_26 / 361
            combined_28 = 1 + combined_26 * (t * (1 / 361))
            combined_29 = combined_27 * t / 324 + t_slope * combined_28 / 324
            combined_30 = 1 + combined_28 * (t * (1 / 324))
            combined_31 = combined_29 * t / 289 + t_slope * combined_30 / 289
            combined_32 = 1 + combined_30 * (t * (1 / 289))
            combined_33 = combined_31 * t / 256 + t_slope * combined_32 / 256
            combined_34 = 1 + combined_32 * (t * (1 / 256))
            combined_35 = combined_33 * t / 225 + t_slope * combined_34 / 225
            combined_36 = 1 + combined_34 * (t * (1 / 225))
            combined_37 = combined_35 * t / 196 + t_slope * combined_36 / 196
            combined_38 = 1 + combined_36 * (t * (1 / 196))
            combined_39 = combined_37 * t / 169 + t_slope * combined_38 / 169
            combined_40 = 1 + combined_38 * (t * (1 / 169))
            combined_41 = combined_39 * t / 144 + t_slope * combined_40 / 144
            combined_42 = 1 + combined_40 * (t * (1 / 144))
            combined_43 = combined_41 * t / 121 + t_slope * combined_42 / 121
            combined_44 = 1 + combined_42 * (t * (1 / 121))
            combined_45 = combined_43 * t / 100 + t_slope * combined_44 / 100
            combined_46 = 1 + combined_44 * (t * 0.01)
            combined_47 = combined_45 * t / 81 + t_slope * combined_46 / 81
            combined_48 = 1 + combined_46 * (t * (1 / 81))
            combined_49 = combined_47 * t / 64 + t_slope * combined_48 / 64
            combined_50 = 1 + combined_48 * (t * (1 / 64))
            combined_51 = combined_49 * t / 49 + t_slope * combined_50 / 49
            combined_52 = 1 + combined_50 * (t * (1 / 49))
            combined_53 = combined_51 * t / 36 + t_slope * combined_52 / 36
            combined_54 = 1 + combined_52 * (t * (1 / 36))
            combined_55 = combined_53 * t / 25 + t_slope * combined_54 / 25
            combined_56 = 1 + combined_54 * (t * 0.04)
            combined_57 = combined_55 * t / 16 + t_slope * combined_56 / 16
            combined_58 = 1 + combined_56 * (t * 0.0625)
            combined_59 = combined_57 * t / 9 + t_slope * combined_58 / 9
            combined_60 = 1 + combined_58 * (t * (1 / 9))
            combined_61 = combined_59 * t / 4 + t_slope * combined_60 / 4
            combined_62 = 1 + combined_60 * (t * 0.25)
            combined_63 = combined_61 * t + t_slope * combined_62
            exp_term = (-small.abs()).exp()
            combined_64 = 1 + combined_62 * t
            chosen = F.where(is_below, -small.sign() * exp_term * combined_64, 0)
            size_slope = value.sign()
            large = F.where(is_below, 18, size)
            r = 1 / large
            far = 1 + r * (1849 / 176)
            selected = F.where(is_below, 0, -1681 * size_slope * r / large * far / 168)
            far_slope = (
                F.where(is_below, 0, -105.1193520021645 * size_slope * r / large * r) + selected
            )
            combined_65 = 1 + far * (r * (1681 / 168))
            masked = F.where(is_below, 0, -9.50625 * size_slope * r / large * combined_65)
            combined_66 = 9.50625 * far_slope * r + masked
            combined_67 = 1 + combined_65 * (r * 9.50625)
            masked_2 = F.where(is_below, 0, -1369 * size_slope * r / large * combined_67 / 152)
            combined_68 = 1369 * combined_66 * r / 152 + masked_2
            combined_69 = 1 + combined_67 * (r * (1369 / 152))
            masked_3 = F.where(is_below, 0, -1225 * size_slope * r / large * combined_69 / 144)
            combined_70 = 1225 * combined_68 * r / 144 + masked_3
            combined_71 = 1 + combined_69 * (r * (1225 / 144))
            masked_4 = F.where(is_below, 0, -1089 * size_slope * r / large * combined_71 / 136)
            combined_72 = 1089 * combined_70 * r / 136 + masked_4
            combined_73 = 1 + combined_71 * (r * (1089 / 136))
            masked_5 = F.where(is_below, 0, -7.5078125 * size_slope * r / large * combined_73)
            combined_74 = 7.5078125 * combined_72 * r + masked_5
            combined_75 = 1 + combined_73 * (r * (961 / 128))
            masked_6 = F.where(is_below, 0, -841 * size_slope * r / large * combined_75 / 120)
            combined_76 = 841 * combined_74 * r / 120 + masked_6
            combined_77 = 1 + combined_75 * (r * (841 / 120))
            masked_7 = F.where(is_below, 0, -729 * size_slope * r / large * combined_77 / 112)
            combined_78 = 729 * combined_76 * r / 112 + masked_7
            combined_79 = 1 + combined_77 * (r * (729 / 112))
            masked_8 = F.where(is_below, 0, -625 * size_slope * r / large * combined_79 / 104)
            combined_80 = 625 * combined_78 * r / 104 + masked_8
            combined_81 = 1 + combined_79 * (r * (625 / 104))
            masked_9 = F.where(is_below, 0, -529 * size_slope * r / large * combined_81 / 96)
            combined_82 = 529 * combined_80 * r / 96 + masked_9
            combined_83 = 1 + combined_81 * (r * (529 / 96))
            masked_10 = F.where(is_below, 0, -441 * size_slope * r / large * combined_83 / 88)
            combined_84 = 441 * combined_82 * r / 88 + masked_10
            combined_85 = 1 + combined_83 * (r * (441 / 88))
            masked_11 = F.where(is_below, 0, -4.5125 * size_slope * r / large * combined_85)
            combined_86 = 4.5125 * combined_84 * r + masked_11
            combined_87 = 1 + combined_85 * (r * 4.5125)
            masked_12 = F.where(is_below, 0, -289 * size_slope * r / large * combined_87 / 72)
            combined_88 = 289 * combined_86 * r / 72 + masked_12
            combined_89 = 1 + combined_87 * (r * (289 / 72))
            masked_13 = F.where(is_below, 0, -3.515625 * size_slope * r / large * combined_89)
            combined_90 = 3.515625 * combined_88 * r + masked_13
            combined_91 = 1 + combined_89 * (r * 3.515625)
            masked_14 = F.where(is_below, 0, -169 * size_slope * r / large * combined_91 / 56)
            combined_92 = 169 * combined_90 * r / 56 + masked_14
            combined_93 = 1 + combined_91 * (r * (169 / 56))
            masked_15 = F.where(is_below, 0, -121 * size_slope * r / large * combined_93 / 48)
            combined_94 = 121 * combined_92 * r / 48 + masked_15
            combined_95 = 1 + combined_93 * (r * (121 / 48))
            masked_16 = F.where(is_below, 0, -2.025 * size_slope * r / large * combined_95)
            combined_96 = 2.025 * combined_94 * r + masked_16
            combined_97 = 1 + combined_95 * (r * 2.025)
            masked_17 = F.where(is_below, 0, -1.53125 * size_slope * r / large * combined_97)
            combined_98 = 1.53125 * combined_96 * r + masked_17
            combined_99 = 1 + combined_97 * (r * 1.53125)
            masked_18 = F.where(is_below, 0, -25 * size_slope * r / large * combined_99 / 24)
            combined_100 = 25 * combined_98 * r / 24 + masked_18
            combined_101 = 1 + combined_99 * (r * (25 / 24))
            masked_19 = F.where(is_below, 0, -0.5625 * size_slope * r / large * combined_101)
            combined_102 = 0.5625 * combined_100 * r + masked_19
            negated = -size_slope
            combined_103 = 1 + combined_101 * (r * 0.5625)
            masked_20 = F.where(is_below, 0, negated * r / large * combined_103 / 8)
            combined_104 = combined_102 * r / 8 + masked_20
            inverse_root = large.rsqrt()
            combined_105 = 1 + combined_103 * (r * 0.125)
            masked_21 = F.where(
                is_below, 0, negated * inverse_root * inverse_root * inverse_root * combined_105 / 2
            )
            chosen_slope = F.where(
                is_below,
                combined_63 * exp_term + chosen,
                (combined_104 * inverse_root + masked_21) / math.sqrt(2 * math.pi),
            )
            return grad * chosen_slope

        return record(value.i0e(), (x, x_grad), kernel=("i0e", value))

    @widens_gradient
    def i1(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            tiny = value.abs() < 1e-05
            ratio = F.where(tiny, 0.5 + value * value / 16, value.i1() / F.where(tiny, 1, value))
            return grad * F.where(ratio.isinf(), math.inf, value.i0() - ratio)

        return record(value.i1(), (x, x_grad), kernel=("i1", value))

    @widens_gradient
    def i1e(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            size = value.abs()
            is_below = size < 18
            small = F.where(is_below, value, 0)
            t_slope = F.where(is_below, small, 0) / 2
            near_slope = t_slope / 1190
            t = small * small / 4
            near = 1 + t * (1 / 1190)
            total = near_slope * t / 1122 + t_slope * near / 1122
            shifted = 1 + near * (t * (1 / 1122))
            combined = total * t / 1056 + t_slope * shifted / 1056
            combined_2 = 1 + shifted * (t * (1 / 1056))
            combined_3 = combined * t / 992 + t_slope * combined_2 / 992
            combined_4 = 1 + combined_2 * (t * (1 / 992))
            combined_5 = combined_3 * t / 930 + t_slope * combined_4 / 930
            combined_6 = 1 + combined_4 * (t * (1 / 930))
            combined_7 = combined_5 * t / 870 + t_slope * combined_6 / 870
            combined_8 = 1 + combined_6 * (t * (1 / 870))
            combined_9 = combined_7 * t / 812 + t_slope * combined_8 / 812
            combined_10 = 1 + combined_8 * (t * (1 / 812))
            combined_11 = combined_9 * t / 756 + t_slope * combined_10 / 756
            combined_12 = 1 + combined_10 * (t * (1 / 756))
            combined_13 = combined_11 * t / 702 + t_slope * combined_12 / 702
            combined_14 = 1 + combined_12 * (t * (1 / 702))
            combined_15 = combined_13 * t / 650 + t_slope * combined_14 / 650
            combined_16 = 1 + combined_14 * (t * (1 / 650))
            combined_17 = combined_15 * t / 600 + t_slope * combined_16 / 600
            combined_18 = 1 + combined_16 * (t * (1 / 600))
            combined_19 = combined_17 * t / 552 + t_slope * combined_18 / 552
            combined_20 = 1 + combined_18 * (t * (1 / 552))
            combined_21 = combined_19 * t / 506 + t_slope * combined_20 / 506
            combined_22 = 1 + combined_20 * (t * (1 / 506))
            combined_23 = combined_21 * t / 462 + t_slope * combined_22 / 462
            combined_24 = 1 + combined_22 * (t * (1 / 462))
            combined_25 = combined_23 * t / 420 + t_slope * combined_24 / 420
            combined_26 = 1 + combined_24 * (t * (1 / 420))
            combined_27 = combined_25 * t / 380 + t_slope * combined_26 / 380
            combined_28 = 1 + combined_26 * (t * (1 / 380))
            combined_29 = combined_27 * t / 342 + t_slope * combined_28 / 342
            combined_30 = 1 + combined_28 * (t * (1 / 342))
            combined_31 = combined_29 * t / 306 + t_slope * combined_30 / 306
            combined_32 = 1 + combined_30 * (t * (1 / 306))
            combined_33 = combined_31 * t / 272 + t_slope * combined_32 / 272
            combined_34 = 1 + combined_32 * (t * (1 / 272))
            combined_35 = combined_33 * t / 240 + t_slope * combined_34 / 240
            combined_36 = 1 + combined_34 * (t * (1 / 240))
            combined_37 = combined_35 * t / 210 + t_slope * combined_36 / 210
            combined_38 = 1 + combined_36 * (t * (1 / 210))
            combined_39 = combined_37 * t / 182 + t_slope * combined_38 / 182
            combined_40 = 1 + combined_38 * (t * (1 / 182))
            combined_41 = combined_39 * t / 156 + t_slope * combined_40 / 156
            combined_42 = 1 + combined_40 * (t * (1 / 156))
            combined_43 = combined_41 * t / 132 + t_slope * combined_42 / 132
            combined_44 = 1 + combined_42 * (t * (1 / 132))
            combined_45 = combined_43 * t / 110 + t_slope * combined_44 / 110
            combined_46 = 1 + combined_44 * (t * (1 / 110))
            combined_47 = combined_45 * t / 90 + t_slope * combined_46 / 90
            combined_48 = 1 + combined_46 * (t * (1 / 90))
            combined_49 = combined_47 * t / 72 + t_slope * combined_48 / 72
            combined_50 = 1 + combined_48 * (t * (1 / 72))
            combined_51 = combined_49 * t / 56 + t_slope * combined_50 / 56
            combined_52 = 1 + combined_50 * (t * (1 / 56))
            combined_53 = combined_51 * t / 42 + t_slope * combined_52 / 42
            combined_54 = 1 + combined_52 * (t * (1 / 42))
            combined_55 = combined_53 * t / 30 + t_slope * combined_54 / 30
            combined_56 = 1 + combined_54 * (t * (1 / 30))
            combined_57 = combined_55 * t / 20 + t_slope * combined_56 / 20
            combined_58 = 1 + combined_56 * (t * 0.05)
            combined_59 = combined_57 * t / 12 + t_slope * combined_58 / 12
            combined_60 = 1 + combined_58 * (t * (1 / 12))
            combined_61 = combined_59 * t / 6 + t_slope * combined_60 / 6
            combined_62 = 1 + combined_60 * (t * (1 / 6))
            combined_63 = combined_61 * t / 2 + t_slope * combined_62 / 2
            combined_64 = 1 + combined_62 * (t * 0.5)
            exp_term = (-small.abs()).exp()
            chosen = F.where(is_below, -small.sign() * exp_term * combined_64 * small / 2, 0)
            product_slope = (
                combined_63 * small + F.where(is_below, combined_64, 0)
            ) * exp_term / 2 + chosen
            size_slope = value.sign()
            large = F.where(is_below, 18, size)
            r = 1 / large
            far = 1 + r * (1845 / 176)
            selected = F.where(is_below, 0, -559 * size_slope * r / large * far / 56)
            far_slope = (
                F.where(is_below, 0, -104.64234983766234 * size_slope * r / large * r) + selected
            )
            combined_65 = 1 + far * (r * (1677 / 168))
            masked = F.where(is_below, 0, -9.48125 * size_slope * r / large * combined_65)
            combined_66 = 9.48125 * far_slope * r + masked
            combined_67 = 1 + combined_65 * (r * 9.48125)
            masked_2 = F.where(is_below, 0, -1365 * size_slope * r / large * combined_67 / 152)
            combined_68 = 1365 * combined_66 * r / 152 + masked_2
            combined_69 = 1 + combined_67 * (r * (1365 / 152))
            masked_3 = F.where(is_below, 0, -407 * size_slope * r / large * combined_69 / 48)
            combined_70 = 407 * combined_68 * r / 48 + masked_3
            combined_71 = 1 + combined_69 * (r * (1221 / 144))
            masked_4 = F.where(is_below, 0, -1085 * size_slope * r / large * combined_71 / 136)
            combined_72 = 1085 * combined_70 * r / 136 + masked_4
            combined_73 = 1 + combined_71 * (r * (1085 / 136))
            masked_5 = F.where(is_below, 0, -7.4765625 * size_slope * r / large * combined_73)
            combined_74 = 7.4765625 * combined_72 * r + masked_5
            combined_75 = 1 + combined_73 * (r * (957 / 128))
            masked_6 = F.where(is_below, 0, -6.975 * size_slope * r / large * combined_75)
            combined_76 = 6.975 * combined_74 * r + masked_6
            combined_77 = 1 + combined_75 * (r * 6.975)
            masked_7 = F.where(is_below, 0, -725 * size_slope * r / large * combined_77 / 112)
            combined_78 = 725 * combined_76 * r / 112 + masked_7
            combined_79 = 1 + combined_77 * (r * (725 / 112))
            masked_8 = F.where(is_below, 0, -621 * size_slope * r / large * combined_79 / 104)
            combined_80 = 621 * combined_78 * r / 104 + masked_8
            combined_81 = 1 + combined_79 * (r * (621 / 104))
            masked_9 = F.where(is_below, 0, -5.46875 * size_slope * r / large * combined_81)
            combined_82 = 5.46875 * combined_80 * r + masked_9
            combined_83 = 1 + combined_81 * (r * 5.46875)
            masked_10 = F.where(is_below, 0, -437 * size_slope * r / large * combined_83 / 88)
            combined_84 = 437 * combined_82 * r / 88 + masked_10
            combined_85 = 1 + combined_83 * (r * (437 / 88))
            masked_11 = F.where(is_below, 0, -4.4625 * size_slope * r / large * combined_85)
            combined_86 = 4.4625 * combined_84 * r + masked_11
            combined_87 = 1 + combined_85 * (r * 4.4625)
            masked_12 = F.where(is_below, 0, -95 * size_slope * r / large * combined_87 / 24)
            combined_88 = 95 * combined_86 * r / 24 + masked_12
            combined_89 = 1 + combined_87 * (r * (285 / 72))
            masked_13 = F.where(is_below, 0, -3.453125 * size_slope * r / large * combined_89)
            combined_90 = 3.453125 * combined_88 * r + masked_13
            combined_91 = 1 + combined_89 * (r * 3.453125)
            masked_14 = F.where(is_below, 0, -165 * size_slope * r / large * combined_91 / 56)
            combined_92 = 165 * combined_90 * r / 56 + masked_14
            combined_93 = 1 + combined_91 * (r * (165 / 56))
            masked_15 = F.where(is_below, 0, -2.4375 * size_slope * r / large * combined_93)
            combined_94 = 2.4375 * combined_92 * r + masked_15
            combined_95 = 1 + combined_93 * (r * 2.4375)
            masked_16 = F.where(is_below, 0, -1.925 * size_slope * r / large * combined_95)
            combined_96 = 1.925 * combined_94 * r + masked_16
            combined_97 = 1 + combined_95 * (r * 1.925)
            masked_17 = F.where(is_below, 0, -1.40625 * size_slope * r / large * combined_97)
            combined_98 = 1.40625 * combined_96 * r + masked_17
            combined_99 = 1 + combined_97 * (r * 1.40625)
            masked_18 = F.where(is_below, 0, -0.875 * size_slope * r / large * combined_99)
            combined_100 = 0.875 * combined_98 * r + masked_18
            combined_101 = 1 + combined_99 * (r * 0.875)
            masked_19 = F.where(is_below, 0, -0.3125 * size_slope * r / large * combined_101)
            combined_102 = 0.3125 * combined_100 * r + masked_19
            combined_103 = 1 + combined_101 * (r * 0.3125)
            masked_20 = F.where(is_below, 0, 0.375 * size_slope * r / large * combined_103)
            combined_104 = -0.375 * combined_102 * r + masked_20
            inverse_root = large.rsqrt()
            combined_105 = 1 + combined_103 * (r * -0.375)
            masked_21 = F.where(
                is_below,
                0,
                -size_slope
                * inverse_root
                * inverse_root
                * inverse_root
                * size_slope
                * combined_105
                / 2,
            )
            return grad * F.where(
                is_below,
                product_slope,
                (combined_104 * size_slope * inverse_root + masked_21) / math.sqrt(2 * math.pi),
            )

        return record(value.i1e(), (x, x_grad), kernel=("i1e", value))

    @widens_gradient
    def lgamma(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.lgamma(), (x, lambda grad: grad * value.digamma()), kernel=("lgamma", value)
        )

    @widens_gradient
    def log_ndtr(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            t = value * math.sqrt(0.5)
            is_below = t < 0
            low = F.where(is_below, t, 0)
            negated = -low
            is_below_2 = negated < 0
            below = F.where(is_below_2, negated, 0)
            product = 4 * F.where(is_below_2, F.where(is_below, -math.sqrt(0.5) * below, 0), 0)
            low_slope = F.where(is_below, scalar_like(grad, math.sqrt(0.5)), 0)
            size_slope = F.where(
                is_below_2, low_slope, F.where(is_below, scalar_like(grad, -math.sqrt(0.5)), 0)
            )
            size = F.where(is_below_2, low, negated)
            total = size + 4
            q = 1 - 8 / total
            q_slope = 8 * size_slope / total / total
            fit = 4.827704112741432e-10 * q + 7.856076819159532e-10
            scaled = (3.862163290193145e-09 * size_slope / total / total * q + q_slope * fit) * q
            shifted = fit * q + -6.272412701927759e-09
            combined = shifted * q + -8.178691991062384e-09
            combined_2 = combined * q + 5.341721463372293e-08
            product_slope = (
                (scaled + q_slope * shifted) * q + q_slope * combined
            ) * q + q_slope * combined_2
            combined_3 = combined_2 * q + 3.5559562140052115e-08
            combined_4 = combined_3 * q + -4.109010327406522e-07
            weighted = ((product_slope * q + q_slope * combined_3) * q + q_slope * combined_4) * q
            combined_5 = combined_4 * q + 1.4902980276613844e-07
            combined_6 = combined_5 * q + 2.8536197868466286e-06
            combined_7 = combined_6 * q + -5.612570177224829e-06
            combined_8 = (
                (weighted + q_slope * combined_5) * q + q_slope * combined_6
            ) * q + q_slope * combined_7
            combined_9 = combined_7 * q + -1.2199058971039975e-05
            combined_10 = combined_9 * q + 7.531155892581035e-05
            weighted_2 = ((combined_8 * q + q_slope * combined_9) * q + q_slope * combined_10) * q
            combined_11 = combined_10 * q + -9.962850206092407e-05
            combined_12 = combined_11 * q + -0.00037888685709194423
            combined_13 = combined_12 * q + 0.0025159850162743474
            combined_14 = (
                (weighted_2 + q_slope * combined_11) * q + q_slope * combined_12
            ) * q + q_slope * combined_13
            combined_15 = combined_13 * q + -0.00809886698996213
            combined_16 = combined_15 * q + 0.0185837577659216
            weighted_3 = ((combined_14 * q + q_slope * combined_15) * q + q_slope * combined_16) * q
            combined_17 = combined_16 * q + -0.033165182910251834
            combined_18 = combined_17 * q + 0.04686641749932586
            combined_19 = combined_18 * q + -0.05051953301792647
            combined_20 = (
                (weighted_3 + q_slope * combined_17) * q + q_slope * combined_18
            ) * q + q_slope * combined_19
            combined_21 = combined_19 * q + 0.0340485271273431
            combined_22 = combined_21 * q + 0.007689826051305081
            weighted_4 = ((combined_20 * q + q_slope * combined_21) * q + q_slope * combined_22) * q
            combined_23 = combined_22 * q + -0.06981055842028125
            combined_24 = size + 0.5
            ratio = size_slope * (combined_23 * q + 0.6164975593127763) / combined_24 / combined_24
            positive_slope = (weighted_4 + q_slope * combined_23) / combined_24 - ratio
            chosen_slope = F.where(
                is_below_2, product * (below * below).exp() - positive_slope, positive_slope
            )
            difference_slope = chosen_slope / negated.erfcx() - 2 * F.where(
                is_below, math.sqrt(0.5) * low, 0
            )
            high = F.where(is_below, 0, t)
            quotient = (
                -(-2 * math.sqrt(0.5) / math.sqrt(math.pi))
                * (-high * high).exp()
                / (1 - high.erfc() / 2)
            )
            return grad * F.where(is_below, difference_slope, F.where(is_below, 0, quotient / 2))

        return record(value.log_ndtr(), (x, x_grad), kernel=("log_ndtr", value))

    @widens_gradient
    def ndtr(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                2
                * math.sqrt(0.5)
                / math.sqrt(math.pi)
                * grad
                * (-math.sqrt(0.5) * math.sqrt(0.5) * value * value).exp()
                / 2
            )

        return record(value.ndtr(), (x, x_grad), kernel=("ndtr", value))

    @widens_gradient
    def ndtri(self, x: Tracked) -> Tracked:
        out = x.value.ndtri()
        return record(
            out,
            (x, lambda grad: grad * math.sqrt(2 * math.pi) * (0.5 * out * out).exp()),
            kernel=("ndtri", out),
        )

    @widens_gradient
    def xlog1py(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return grad * x_value / F.where((x_value == 0) & (y_value == -1), 1, 1 + y_value)

        return record(
            F.xlog1py(x_value, y_value),
            (x, lambda grad: F.where((x_value == 0) & (y_value <= -1), 0, grad * y_value.log1p())),
            (y, y_grad),
            kernel=("xlog1py", x_value, y_value),
        )
