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
            total_2 = series * r + 0.007575757575757576
            total_3 = total * r + r_slope * total_2
            total_4 = total_2 * r + -0.004166666666666667
            total_5 = total_3 * r + r_slope * total_4
            total_6 = total_4 * r + 0.003968253968253968
            total_7 = total_5 * r + r_slope * total_6
            total_8 = total_6 * r + -0.008333333333333333
            total_9 = total_7 * r + r_slope * total_8
            total_10 = total_8 * r + 0.08333333333333333
            total_slope = log_slope + log_slope / z / 2 - (total_9 * r + r_slope * total_10)
            total_11 = start + 9
            total_12 = total_slope + start_slope / total_11 / total_11
            total_13 = start + 8
            total_14 = total_12 + start_slope / total_13 / total_13
            total_15 = start + 7
            total_16 = total_14 + start_slope / total_15 / total_15
            total_17 = start + 6
            total_18 = total_16 + start_slope / total_17 / total_17
            total_19 = start + 5
            total_20 = total_18 + start_slope / total_19 / total_19
            total_21 = start + 4
            total_22 = total_20 + start_slope / total_21 / total_21
            total_23 = start + 3
            total_24 = total_22 + start_slope / total_23 / total_23
            total_25 = start + 2
            total_26 = total_24 + start_slope / total_25 / total_25
            total_27 = start + 1
            total_28 = total_26 + start_slope / total_27 / total_27
            total_29 = total_28 + start_slope / start / start
            product_2 = math.pi * fraction
            cos_term = product_2.cos()
            sin_term = product_2.sin()
            chosen = F.where(
                is_below, -math.pi * math.pi * cos_term * cos_term / sin_term / sin_term, 0
            )
            chosen_slope = F.where(
                fraction == 0,
                0,
                total_29 - (F.where(is_below, scalar_like(grad, -math.pi * math.pi), 0) + chosen),
            )
            return grad * F.where(is_below, chosen_slope, total_29)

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
            total_2 = fit_slope * q + q_slope * fit
            total_3 = fit * q + -6.272412701927759e-09
            total_4 = total_2 * q + q_slope * total_3
            total_5 = total_3 * q + -8.178691991062384e-09
            total_6 = total_4 * q + q_slope * total_5
            total_7 = total_5 * q + 5.341721463372293e-08
            total_8 = total_6 * q + q_slope * total_7
            total_9 = total_7 * q + 3.5559562140052115e-08
            total_10 = total_8 * q + q_slope * total_9
            total_11 = total_9 * q + -4.109010327406522e-07
            total_12 = total_10 * q + q_slope * total_11
            total_13 = total_11 * q + 1.4902980276613844e-07
            total_14 = total_12 * q + q_slope * total_13
            total_15 = total_13 * q + 2.8536197868466286e-06
            total_16 = total_14 * q + q_slope * total_15
            total_17 = total_15 * q + -5.612570177224829e-06
            total_18 = total_16 * q + q_slope * total_17
            total_19 = total_17 * q + -1.2199058971039975e-05
            total_20 = total_18 * q + q_slope * total_19
            total_21 = total_19 * q + 7.531155892581035e-05
            total_22 = total_20 * q + q_slope * total_21
            total_23 = total_21 * q + -9.962850206092407e-05
            total_24 = total_22 * q + q_slope * total_23
            total_25 = total_23 * q + -0.00037888685709194423
            total_26 = total_24 * q + q_slope * total_25
            total_27 = total_25 * q + 0.0025159850162743474
            total_28 = total_26 * q + q_slope * total_27
            total_29 = total_27 * q + -0.00809886698996213
            total_30 = total_28 * q + q_slope * total_29
            total_31 = total_29 * q + 0.0185837577659216
            total_32 = total_30 * q + q_slope * total_31
            total_33 = total_31 * q + -0.033165182910251834
            total_34 = total_32 * q + q_slope * total_33
            total_35 = total_33 * q + 0.04686641749932586
            total_36 = total_34 * q + q_slope * total_35
            total_37 = total_35 * q + -0.05051953301792647
            total_38 = total_36 * q + q_slope * total_37
            total_39 = total_37 * q + 0.0340485271273431
            total_40 = total_38 * q + q_slope * total_39
            total_41 = total_39 * q + 0.007689826051305081
            total_42 = total_40 * q + q_slope * total_41
            total_43 = total_41 * q + -0.06981055842028125
            total_44 = total_42 * q + q_slope * total_43
            total_45 = size + 0.5
            total_46 = total_43 * q + 0.6164975593127763
            positive = total_46 / total_45
            positive_slope = total_44 / total_45 - size_slope * positive / total_45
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
            total_2 = 1 + near * (t * (1 / 1089))
            total_3 = total * t / 1024 + t_slope * total_2 / 1024
            total_4 = 1 + total_2 * (t * (1 / 1024))
            total_5 = total_3 * t / 961 + t_slope * total_4 / 961
            total_6 = 1 + total_4 * (t * (1 / 961))
            total_7 = total_5 * t / 900 + t_slope * total_6 / 900
            total_8 = 1 + total_6 * (t * (1 / 900))
            total_9 = total_7 * t / 841 + t_slope * total_8 / 841
            total_10 = 1 + total_8 * (t * (1 / 841))
            total_11 = total_9 * t / 784 + t_slope * total_10 / 784
            total_12 = 1 + total_10 * (t * (1 / 784))
            total_13 = total_11 * t / 729 + t_slope * total_12 / 729
            total_14 = 1 + total_12 * (t * (1 / 729))
            total_15 = total_13 * t / 676 + t_slope * total_14 / 676
            total_16 = 1 + total_14 * (t * (1 / 676))
            total_17 = total_15 * t / 625 + t_slope * total_16 / 625
            total_18 = 1 + total_16 * (t * 0.0016)
            total_19 = total_17 * t / 576 + t_slope * total_18 / 576
            total_20 = 1 + total_18 * (t * (1 / 576))
            total_21 = total_19 * t / 529 + t_slope * total_20 / 529
            total_22 = 1 + total_20 * (t * (1 / 529))
            total_23 = total_21 * t / 484 + t_slope * total_22 / 484
            total_24 = 1 + total_22 * (t * (1 / 484))
            total_25 = total_23 * t / 441 + t_slope * total_24 / 441
            total_26 = 1 + total_24 * (t * (1 / 441))
            total_27 = total_25 * t / 400 + t_slope * total_26 / 400
            total_28 = 1 + total_26 * (t * 0.0025)
            total_29 = total_27 * t / 361 + t_slope * total_28 / 361
            total_30 = 1 + total_28 * (t * (1 / 361))
            total_31 = total_29 * t / 324 + t_slope * total_30 / 324
            total_32 = 1 + total_30 * (t * (1 / 324))
            total_33 = total_31 * t / 289 + t_slope * total_32 / 289
            total_34 = 1 + total_32 * (t * (1 / 289))
            total_35 = total_33 * t / 256 + t_slope * total_34 / 256
            total_36 = 1 + total_34 * (t * (1 / 256))
            total_37 = total_35 * t / 225 + t_slope * total_36 / 225
            total_38 = 1 + total_36 * (t * (1 / 225))
            total_39 = total_37 * t / 196 + t_slope * total_38 / 196
            total_40 = 1 + total_38 * (t * (1 / 196))
            total_41 = total_39 * t / 169 + t_slope * total_40 / 169
            total_42 = 1 + total_40 * (t * (1 / 169))
            total_43 = total_41 * t / 144 + t_slope * total_42 / 144
            total_44 = 1 + total_42 * (t * (1 / 144))
            total_45 = total_43 * t / 121 + t_slope * total_44 / 121
            total_46 = 1 + total_44 * (t * (1 / 121))
            total_47 = total_45 * t / 100 + t_slope * total_46 / 100
            total_48 = 1 + total_46 * (t * 0.01)
            total_49 = total_47 * t / 81 + t_slope * total_48 / 81
            total_50 = 1 + total_48 * (t * (1 / 81))
            total_51 = total_49 * t / 64 + t_slope * total_50 / 64
            total_52 = 1 + total_50 * (t * (1 / 64))
            total_53 = total_51 * t / 49 + t_slope * total_52 / 49
            total_54 = 1 + total_52 * (t * (1 / 49))
            total_55 = total_53 * t / 36 + t_slope * total_54 / 36
            total_56 = 1 + total_54 * (t * (1 / 36))
            total_57 = total_55 * t / 25 + t_slope * total_56 / 25
            total_58 = 1 + total_56 * (t * 0.04)
            total_59 = total_57 * t / 16 + t_slope * total_58 / 16
            total_60 = 1 + total_58 * (t * 0.0625)
            total_61 = total_59 * t / 9 + t_slope * total_60 / 9
            total_62 = 1 + total_60 * (t * (1 / 9))
            total_63 = total_61 * t / 4 + t_slope * total_62 / 4
            total_64 = 1 + total_62 * (t * 0.25)
            total_65 = total_63 * t + t_slope * total_64
            exp_term = (-small.abs()).exp()
            total_66 = 1 + total_64 * t
            chosen = F.where(is_below, -small.sign() * exp_term * total_66, 0)
            size_slope = value.sign()
            large = F.where(is_below, 18, size)
            r = 1 / large
            far = 1 + r * (1849 / 176)
            selected = F.where(is_below, 0, -1681 * size_slope * r / large * far / 168)
            far_slope = (
                F.where(is_below, 0, -105.1193520021645 * size_slope * r / large * r) + selected
            )
            total_67 = 1 + far * (r * (1681 / 168))
            selected_2 = F.where(is_below, 0, -9.50625 * size_slope * r / large * total_67)
            total_68 = 9.50625 * far_slope * r + selected_2
            total_69 = 1 + total_67 * (r * 9.50625)
            selected_3 = F.where(is_below, 0, -1369 * size_slope * r / large * total_69 / 152)
            total_70 = 1369 * total_68 * r / 152 + selected_3
            total_71 = 1 + total_69 * (r * (1369 / 152))
            selected_4 = F.where(is_below, 0, -1225 * size_slope * r / large * total_71 / 144)
            total_72 = 1225 * total_70 * r / 144 + selected_4
            total_73 = 1 + total_71 * (r * (1225 / 144))
            selected_5 = F.where(is_below, 0, -1089 * size_slope * r / large * total_73 / 136)
            total_74 = 1089 * total_72 * r / 136 + selected_5
            total_75 = 1 + total_73 * (r * (1089 / 136))
            selected_6 = F.where(is_below, 0, -7.5078125 * size_slope * r / large * total_75)
            total_76 = 7.5078125 * total_74 * r + selected_6
            total_77 = 1 + total_75 * (r * (961 / 128))
            selected_7 = F.where(is_below, 0, -841 * size_slope * r / large * total_77 / 120)
            total_78 = 841 * total_76 * r / 120 + selected_7
            total_79 = 1 + total_77 * (r * (841 / 120))
            selected_8 = F.where(is_below, 0, -729 * size_slope * r / large * total_79 / 112)
            total_80 = 729 * total_78 * r / 112 + selected_8
            total_81 = 1 + total_79 * (r * (729 / 112))
            selected_9 = F.where(is_below, 0, -625 * size_slope * r / large * total_81 / 104)
            total_82 = 625 * total_80 * r / 104 + selected_9
            total_83 = 1 + total_81 * (r * (625 / 104))
            selected_10 = F.where(is_below, 0, -529 * size_slope * r / large * total_83 / 96)
            total_84 = 529 * total_82 * r / 96 + selected_10
            total_85 = 1 + total_83 * (r * (529 / 96))
            selected_11 = F.where(is_below, 0, -441 * size_slope * r / large * total_85 / 88)
            total_86 = 441 * total_84 * r / 88 + selected_11
            total_87 = 1 + total_85 * (r * (441 / 88))
            selected_12 = F.where(is_below, 0, -4.5125 * size_slope * r / large * total_87)
            total_88 = 4.5125 * total_86 * r + selected_12
            total_89 = 1 + total_87 * (r * 4.5125)
            selected_13 = F.where(is_below, 0, -289 * size_slope * r / large * total_89 / 72)
            total_90 = 289 * total_88 * r / 72 + selected_13
            total_91 = 1 + total_89 * (r * (289 / 72))
            selected_14 = F.where(is_below, 0, -3.515625 * size_slope * r / large * total_91)
            total_92 = 3.515625 * total_90 * r + selected_14
            total_93 = 1 + total_91 * (r * 3.515625)
            selected_15 = F.where(is_below, 0, -169 * size_slope * r / large * total_93 / 56)
            total_94 = 169 * total_92 * r / 56 + selected_15
            total_95 = 1 + total_93 * (r * (169 / 56))
            selected_16 = F.where(is_below, 0, -121 * size_slope * r / large * total_95 / 48)
            total_96 = 121 * total_94 * r / 48 + selected_16
            total_97 = 1 + total_95 * (r * (121 / 48))
            selected_17 = F.where(is_below, 0, -2.025 * size_slope * r / large * total_97)
            total_98 = 2.025 * total_96 * r + selected_17
            total_99 = 1 + total_97 * (r * 2.025)
            selected_18 = F.where(is_below, 0, -1.53125 * size_slope * r / large * total_99)
            total_100 = 1.53125 * total_98 * r + selected_18
            total_101 = 1 + total_99 * (r * 1.53125)
            selected_19 = F.where(is_below, 0, -25 * size_slope * r / large * total_101 / 24)
            total_102 = 25 * total_100 * r / 24 + selected_19
            total_103 = 1 + total_101 * (r * (25 / 24))
            selected_20 = F.where(is_below, 0, -0.5625 * size_slope * r / large * total_103)
            total_104 = 0.5625 * total_102 * r + selected_20
            negated = -size_slope
            total_105 = 1 + total_103 * (r * 0.5625)
            selected_21 = F.where(is_below, 0, negated * r / large * total_105 / 8)
            total_106 = total_104 * r / 8 + selected_21
            inverse_root = large.rsqrt()
            total_107 = 1 + total_105 * (r * 0.125)
            selected_22 = F.where(
                is_below, 0, negated * inverse_root * inverse_root * inverse_root * total_107 / 2
            )
            chosen_slope = F.where(
                is_below,
                total_65 * exp_term + chosen,
                (total_106 * inverse_root + selected_22) / math.sqrt(2 * math.pi),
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
            total_2 = 1 + near * (t * (1 / 1122))
            total_3 = total * t / 1056 + t_slope * total_2 / 1056
            total_4 = 1 + total_2 * (t * (1 / 1056))
            total_5 = total_3 * t / 992 + t_slope * total_4 / 992
            total_6 = 1 + total_4 * (t * (1 / 992))
            total_7 = total_5 * t / 930 + t_slope * total_6 / 930
            total_8 = 1 + total_6 * (t * (1 / 930))
            total_9 = total_7 * t / 870 + t_slope * total_8 / 870
            total_10 = 1 + total_8 * (t * (1 / 870))
            total_11 = total_9 * t / 812 + t_slope * total_10 / 812
            total_12 = 1 + total_10 * (t * (1 / 812))
            total_13 = total_11 * t / 756 + t_slope * total_12 / 756
            total_14 = 1 + total_12 * (t * (1 / 756))
            total_15 = total_13 * t / 702 + t_slope * total_14 / 702
            total_16 = 1 + total_14 * (t * (1 / 702))
            total_17 = total_15 * t / 650 + t_slope * total_16 / 650
            total_18 = 1 + total_16 * (t * (1 / 650))
            total_19 = total_17 * t / 600 + t_slope * total_18 / 600
            total_20 = 1 + total_18 * (t * (1 / 600))
            total_21 = total_19 * t / 552 + t_slope * total_20 / 552
            total_22 = 1 + total_20 * (t * (1 / 552))
            total_23 = total_21 * t / 506 + t_slope * total_22 / 506
            total_24 = 1 + total_22 * (t * (1 / 506))
            total_25 = total_23 * t / 462 + t_slope * total_24 / 462
            total_26 = 1 + total_24 * (t * (1 / 462))
            total_27 = total_25 * t / 420 + t_slope * total_26 / 420
            total_28 = 1 + total_26 * (t * (1 / 420))
            total_29 = total_27 * t / 380 + t_slope * total_28 / 380
            total_30 = 1 + total_28 * (t * (1 / 380))
            total_31 = total_29 * t / 342 + t_slope * total_30 / 342
            total_32 = 1 + total_30 * (t * (1 / 342))
            total_33 = total_31 * t / 306 + t_slope * total_32 / 306
            total_34 = 1 + total_32 * (t * (1 / 306))
            total_35 = total_33 * t / 272 + t_slope * total_34 / 272
            total_36 = 1 + total_34 * (t * (1 / 272))
            total_37 = total_35 * t / 240 + t_slope * total_36 / 240
            total_38 = 1 + total_36 * (t * (1 / 240))
            total_39 = total_37 * t / 210 + t_slope * total_38 / 210
            total_40 = 1 + total_38 * (t * (1 / 210))
            total_41 = total_39 * t / 182 + t_slope * total_40 / 182
            total_42 = 1 + total_40 * (t * (1 / 182))
            total_43 = total_41 * t / 156 + t_slope * total_42 / 156
            total_44 = 1 + total_42 * (t * (1 / 156))
            total_45 = total_43 * t / 132 + t_slope * total_44 / 132
            total_46 = 1 + total_44 * (t * (1 / 132))
            total_47 = total_45 * t / 110 + t_slope * total_46 / 110
            total_48 = 1 + total_46 * (t * (1 / 110))
            total_49 = total_47 * t / 90 + t_slope * total_48 / 90
            total_50 = 1 + total_48 * (t * (1 / 90))
            total_51 = total_49 * t / 72 + t_slope * total_50 / 72
            total_52 = 1 + total_50 * (t * (1 / 72))
            total_53 = total_51 * t / 56 + t_slope * total_52 / 56
            total_54 = 1 + total_52 * (t * (1 / 56))
            total_55 = total_53 * t / 42 + t_slope * total_54 / 42
            total_56 = 1 + total_54 * (t * (1 / 42))
            total_57 = total_55 * t / 30 + t_slope * total_56 / 30
            total_58 = 1 + total_56 * (t * (1 / 30))
            total_59 = total_57 * t / 20 + t_slope * total_58 / 20
            total_60 = 1 + total_58 * (t * 0.05)
            total_61 = total_59 * t / 12 + t_slope * total_60 / 12
            total_62 = 1 + total_60 * (t * (1 / 12))
            total_63 = total_61 * t / 6 + t_slope * total_62 / 6
            total_64 = 1 + total_62 * (t * (1 / 6))
            total_65 = total_63 * t / 2 + t_slope * total_64 / 2
            total_66 = 1 + total_64 * (t * 0.5)
            exp_term = (-small.abs()).exp()
            chosen = F.where(is_below, -small.sign() * exp_term * total_66 * small / 2, 0)
            product_slope = (
                total_65 * small + F.where(is_below, total_66, 0)
            ) * exp_term / 2 + chosen
            size_slope = value.sign()
            large = F.where(is_below, 18, size)
            r = 1 / large
            far = 1 + r * (1845 / 176)
            selected = F.where(is_below, 0, -559 * size_slope * r / large * far / 56)
            far_slope = (
                F.where(is_below, 0, -104.64234983766234 * size_slope * r / large * r) + selected
            )
            total_67 = 1 + far * (r * (1677 / 168))
            selected_2 = F.where(is_below, 0, -9.48125 * size_slope * r / large * total_67)
            total_68 = 9.48125 * far_slope * r + selected_2
            total_69 = 1 + total_67 * (r * 9.48125)
            selected_3 = F.where(is_below, 0, -1365 * size_slope * r / large * total_69 / 152)
            total_70 = 1365 * total_68 * r / 152 + selected_3
            total_71 = 1 + total_69 * (r * (1365 / 152))
            selected_4 = F.where(is_below, 0, -407 * size_slope * r / large * total_71 / 48)
            total_72 = 407 * total_70 * r / 48 + selected_4
            total_73 = 1 + total_71 * (r * (1221 / 144))
            selected_5 = F.where(is_below, 0, -1085 * size_slope * r / large * total_73 / 136)
            total_74 = 1085 * total_72 * r / 136 + selected_5
            total_75 = 1 + total_73 * (r * (1085 / 136))
            selected_6 = F.where(is_below, 0, -7.4765625 * size_slope * r / large * total_75)
            total_76 = 7.4765625 * total_74 * r + selected_6
            total_77 = 1 + total_75 * (r * (957 / 128))
            selected_7 = F.where(is_below, 0, -6.975 * size_slope * r / large * total_77)
            total_78 = 6.975 * total_76 * r + selected_7
            total_79 = 1 + total_77 * (r * 6.975)
            selected_8 = F.where(is_below, 0, -725 * size_slope * r / large * total_79 / 112)
            total_80 = 725 * total_78 * r / 112 + selected_8
            total_81 = 1 + total_79 * (r * (725 / 112))
            selected_9 = F.where(is_below, 0, -621 * size_slope * r / large * total_81 / 104)
            total_82 = 621 * total_80 * r / 104 + selected_9
            total_83 = 1 + total_81 * (r * (621 / 104))
            selected_10 = F.where(is_below, 0, -5.46875 * size_slope * r / large * total_83)
            total_84 = 5.46875 * total_82 * r + selected_10
            total_85 = 1 + total_83 * (r * 5.46875)
            selected_11 = F.where(is_below, 0, -437 * size_slope * r / large * total_85 / 88)
            total_86 = 437 * total_84 * r / 88 + selected_11
            total_87 = 1 + total_85 * (r * (437 / 88))
            selected_12 = F.where(is_below, 0, -4.4625 * size_slope * r / large * total_87)
            total_88 = 4.4625 * total_86 * r + selected_12
            total_89 = 1 + total_87 * (r * 4.4625)
            selected_13 = F.where(is_below, 0, -95 * size_slope * r / large * total_89 / 24)
            total_90 = 95 * total_88 * r / 24 + selected_13
            total_91 = 1 + total_89 * (r * (285 / 72))
            selected_14 = F.where(is_below, 0, -3.453125 * size_slope * r / large * total_91)
            total_92 = 3.453125 * total_90 * r + selected_14
            total_93 = 1 + total_91 * (r * 3.453125)
            selected_15 = F.where(is_below, 0, -165 * size_slope * r / large * total_93 / 56)
            total_94 = 165 * total_92 * r / 56 + selected_15
            total_95 = 1 + total_93 * (r * (165 / 56))
            selected_16 = F.where(is_below, 0, -2.4375 * size_slope * r / large * total_95)
            total_96 = 2.4375 * total_94 * r + selected_16
            total_97 = 1 + total_95 * (r * 2.4375)
            selected_17 = F.where(is_below, 0, -1.925 * size_slope * r / large * total_97)
            total_98 = 1.925 * total_96 * r + selected_17
            total_99 = 1 + total_97 * (r * 1.925)
            selected_18 = F.where(is_below, 0, -1.40625 * size_slope * r / large * total_99)
            total_100 = 1.40625 * total_98 * r + selected_18
            total_101 = 1 + total_99 * (r * 1.40625)
            selected_19 = F.where(is_below, 0, -0.875 * size_slope * r / large * total_101)
            total_102 = 0.875 * total_100 * r + selected_19
            total_103 = 1 + total_101 * (r * 0.875)
            selected_20 = F.where(is_below, 0, -0.3125 * size_slope * r / large * total_103)
            total_104 = 0.3125 * total_102 * r + selected_20
            total_105 = 1 + total_103 * (r * 0.3125)
            selected_21 = F.where(is_below, 0, 0.375 * size_slope * r / large * total_105)
            total_106 = -0.375 * total_104 * r + selected_21
            inverse_root = large.rsqrt()
            total_107 = 1 + total_105 * (r * -0.375)
            selected_22 = F.where(
                is_below,
                0,
                -size_slope
                * inverse_root
                * inverse_root
                * inverse_root
                * size_slope
                * total_107
                / 2,
            )
            return grad * F.where(
                is_below,
                product_slope,
                (total_106 * size_slope * inverse_root + selected_22) / math.sqrt(2 * math.pi),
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
            product_2 = (3.862163290193145e-09 * size_slope / total / total * q + q_slope * fit) * q
            total_2 = fit * q + -6.272412701927759e-09
            total_3 = total_2 * q + -8.178691991062384e-09
            total_4 = total_3 * q + 5.341721463372293e-08
            product_slope = (
                (product_2 + q_slope * total_2) * q + q_slope * total_3
            ) * q + q_slope * total_4
            total_5 = total_4 * q + 3.5559562140052115e-08
            total_6 = total_5 * q + -4.109010327406522e-07
            product_3 = ((product_slope * q + q_slope * total_5) * q + q_slope * total_6) * q
            total_7 = total_6 * q + 1.4902980276613844e-07
            total_8 = total_7 * q + 2.8536197868466286e-06
            total_9 = total_8 * q + -5.612570177224829e-06
            total_10 = (
                (product_3 + q_slope * total_7) * q + q_slope * total_8
            ) * q + q_slope * total_9
            total_11 = total_9 * q + -1.2199058971039975e-05
            total_12 = total_11 * q + 7.531155892581035e-05
            product_4 = ((total_10 * q + q_slope * total_11) * q + q_slope * total_12) * q
            total_13 = total_12 * q + -9.962850206092407e-05
            total_14 = total_13 * q + -0.00037888685709194423
            total_15 = total_14 * q + 0.0025159850162743474
            total_16 = (
                (product_4 + q_slope * total_13) * q + q_slope * total_14
            ) * q + q_slope * total_15
            total_17 = total_15 * q + -0.00809886698996213
            total_18 = total_17 * q + 0.0185837577659216
            product_5 = ((total_16 * q + q_slope * total_17) * q + q_slope * total_18) * q
            total_19 = total_18 * q + -0.033165182910251834
            total_20 = total_19 * q + 0.04686641749932586
            total_21 = total_20 * q + -0.05051953301792647
            total_22 = (
                (product_5 + q_slope * total_19) * q + q_slope * total_20
            ) * q + q_slope * total_21
            total_23 = total_21 * q + 0.0340485271273431
            total_24 = total_23 * q + 0.007689826051305081
            product_6 = ((total_22 * q + q_slope * total_23) * q + q_slope * total_24) * q
            total_25 = total_24 * q + -0.06981055842028125
            total_26 = size + 0.5
            ratio = size_slope * (total_25 * q + 0.6164975593127763) / total_26 / total_26
            positive_slope = (product_6 + q_slope * total_25) / total_26 - ratio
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
