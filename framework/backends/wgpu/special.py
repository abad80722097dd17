"""The wgpu kernels for the special ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", share="Real", tail="Real")
def _erf_root_scalar() -> str:
    return """
    let is_below = lt<Real>(share, Real(0.5));
    let logarithm = select(log<Real>(tail * (Real(1.0) + share)), log1p<Real>(neg<Real>(share) * share), is_below);
    let middle = Real(4.330746750799873) + div<Real>(logarithm, Real(2.0));
    let root = sqrt<Real>(sqrt<Real>(middle * middle - div<Real>(logarithm, Real(0.147))) - middle);
    let y = select(root, share * Real(0.8862269254527579), lt<Real>(share, Real(0.05)));
    let product = y * y;
    let weighted = (share - erf<Real>(y)) * exp<Real>(product);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let scaled = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_tail = log<Real>(tail);
    let weighted_2 = Real(0.8862269254527579) * select((log<Real>(scaled) - product - log_tail) * scaled, weighted, is_below);
    let combined_3 = y + weighted_2;
    let weighted_3 = combined_3 * combined_3;
    let weighted_4 = (share - erf<Real>(combined_3)) * exp<Real>(weighted_3);
    let is_below_3 = lt<Real>(combined_3, Real(0.0));
    let chosen = select(Real(0.0), combined_3, is_below_3);
    let selected = select(combined_3, neg<Real>(combined_3), is_below_3);
    let difference = Real(1.0) - div<Real>(Real(8.0), selected + Real(4.0));
    let combined_4 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    let combined_5 = (((combined_4 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    let combined_6 = (((combined_5 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    let combined_7 = (((combined_6 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    let combined_8 = (((combined_7 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    let ratio = div<Real>(((combined_8 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763), selected + Real(0.5));
    let masked = select(ratio, Real(2.0) * exp<Real>(chosen * chosen) - ratio, is_below_3);
    let weighted_5 = Real(0.8862269254527579) * select((log<Real>(masked) - weighted_3 - log_tail) * masked, weighted_4, is_below);
    let combined_9 = combined_3 + weighted_5;
    let weighted_6 = combined_9 * combined_9;
    let weighted_7 = (share - erf<Real>(combined_9)) * exp<Real>(weighted_6);
    let is_below_4 = lt<Real>(combined_9, Real(0.0));
    let masked_2 = select(Real(0.0), combined_9, is_below_4);
    let masked_3 = select(combined_9, neg<Real>(combined_9), is_below_4);
    let margin = Real(1.0) - div<Real>(Real(8.0), masked_3 + Real(4.0));
    let combined_10 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    let combined_11 = (((combined_10 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    let combined_12 = (((combined_11 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    let combined_13 = (((combined_12 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    let combined_14 = (((combined_13 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    let quotient = div<Real>(((combined_14 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763), masked_3 + Real(0.5));
    let masked_4 = select(quotient, Real(2.0) * exp<Real>(masked_2 * masked_2) - quotient, is_below_4);
    let weighted_8 = Real(0.8862269254527579) * select((log<Real>(masked_4) - weighted_6 - log_tail) * masked_4, weighted_7, is_below);
    let combined_15 = combined_9 + weighted_8;
    return select(combined_15, Real(inf), eq<Real>(tail, Real(0.0)));"""


@elementwise("Real", x="Real")
def digamma_scalar() -> str:
    return """
    let is_below = lt<Real>(x, Real(0.0));
    let fraction = select(Real(0.25), x - rint<Real>(x), is_below);
    let start = select(x, Real(1.0) - x, is_below);
    let z = start + Real(10.0);
    let r = div<Real>(Real(1.0), z * z);
    let series = Real(0.08333333333333333) * r + Real(-0.021092796092796094);
    let total = series * r + Real(0.007575757575757576);
    let shifted = total * r + Real(-0.004166666666666667);
    let combined = shifted * r + Real(0.003968253968253968);
    let combined_2 = combined * r + Real(-0.008333333333333333);
    let combined_3 = combined_2 * r + Real(0.08333333333333333);
    let difference = log<Real>(z) - div<Real>(Real(0.5), z) - combined_3 * r;
    let margin = difference - div<Real>(Real(1.0), start + Real(9.0));
    let gap = margin - div<Real>(Real(1.0), start + Real(8.0));
    let excess = gap - div<Real>(Real(1.0), start + Real(7.0));
    let excess_2 = excess - div<Real>(Real(1.0), start + Real(6.0));
    let excess_3 = excess_2 - div<Real>(Real(1.0), start + Real(5.0));
    let excess_4 = excess_3 - div<Real>(Real(1.0), start + Real(4.0));
    let excess_5 = excess_4 - div<Real>(Real(1.0), start + Real(3.0));
    let excess_6 = excess_5 - div<Real>(Real(1.0), start + Real(2.0));
    let excess_7 = excess_6 - div<Real>(Real(1.0), start + Real(1.0));
    let excess_8 = excess_7 - div<Real>(Real(1.0), start);
    let product = Real(3.141592653589793) * fraction;
    let chosen = select(excess_8 - div<Real>(Real(3.141592653589793) * cos<Real>(product), sin<Real>(product)), Real(nan), eq<Real>(fraction, Real(0.0)));
    return select(excess_8, chosen, is_below);"""


@elementwise("Real", grad="Real", x="Real")
def digamma_scalar_backward() -> str:
    return """
    let is_below = lt<Real>(x, Real(0.0));
    let fraction = select(Real(0.25), x - rint<Real>(x), is_below);
    let start_slope = select(Real(1.0), Real(-1.0), is_below);
    let start = select(x, Real(1.0) - x, is_below);
    let z = start + Real(10.0);
    let log_slope = div<Real>(start_slope, z);
    let product = z * z;
    let r = div<Real>(Real(1.0), product);
    let r_slope = div<Real>(Real(-2.0) * start_slope * z * r, product);
    let series_slope = div<Real>(r_slope, Real(12.0));
    let series = Real(0.08333333333333333) * r + Real(-0.021092796092796094);
    let total = series_slope * r + r_slope * series;
    let shifted = series * r + Real(0.007575757575757576);
    let combined = total * r + r_slope * shifted;
    let combined_2 = shifted * r + Real(-0.004166666666666667);
    let combined_3 = combined * r + r_slope * combined_2;
    let combined_4 = combined_2 * r + Real(0.003968253968253968);
    let combined_5 = combined_3 * r + r_slope * combined_4;
    let combined_6 = combined_4 * r + Real(-0.008333333333333333);
    let combined_7 = combined_5 * r + r_slope * combined_6;
    let combined_8 = combined_6 * r + Real(0.08333333333333333);
    let total_slope = log_slope + div<Real>(div<Real>(log_slope, z), Real(2.0)) - (combined_7 * r + r_slope * combined_8);
    let combined_9 = start + Real(9.0);
    let combined_10 = total_slope + div<Real>(div<Real>(start_slope, combined_9), combined_9);
    let combined_11 = start + Real(8.0);
    let combined_12 = combined_10 + div<Real>(div<Real>(start_slope, combined_11), combined_11);
    let combined_13 = start + Real(7.0);
    let combined_14 = combined_12 + div<Real>(div<Real>(start_slope, combined_13), combined_13);
    let combined_15 = start + Real(6.0);
    let combined_16 = combined_14 + div<Real>(div<Real>(start_slope, combined_15), combined_15);
    let combined_17 = start + Real(5.0);
    let combined_18 = combined_16 + div<Real>(div<Real>(start_slope, combined_17), combined_17);
    let combined_19 = start + Real(4.0);
    let combined_20 = combined_18 + div<Real>(div<Real>(start_slope, combined_19), combined_19);
    let combined_21 = start + Real(3.0);
    let combined_22 = combined_20 + div<Real>(div<Real>(start_slope, combined_21), combined_21);
    let combined_23 = start + Real(2.0);
    let combined_24 = combined_22 + div<Real>(div<Real>(start_slope, combined_23), combined_23);
    let combined_25 = start + Real(1.0);
    let combined_26 = combined_24 + div<Real>(div<Real>(start_slope, combined_25), combined_25);
    let combined_27 = combined_26 + div<Real>(div<Real>(start_slope, start), start);
    let scaled = Real(3.141592653589793) * fraction;
    let cos_scaled = cos<Real>(scaled);
    let sin_scaled = sin<Real>(scaled);
    let chosen = select(Real(0.0), div<Real>(div<Real>(Real(-9.869604401089358) * cos_scaled * cos_scaled, sin_scaled), sin_scaled), is_below);
    let chosen_slope = select(combined_27 - (select(Real(0.0), Real(-9.869604401089358), is_below) + chosen), Real(0.0), eq<Real>(fraction, Real(0.0)));
    return grad * select(combined_27, chosen_slope, is_below);"""


@elementwise("Real", x="Real")
def entr_scalar() -> str:
    return """
    let chosen = select(x * log<Real>(x), Real(0.0), bitwise_and<bool>(eq<Real>(x, Real(0.0)), bitwise_not<bool>(ne<Real>(x, x))));
    return select(neg<Real>(chosen), Real(-inf), lt<Real>(x, Real(0.0)));"""


@elementwise("Real", grad="Real", x="Real")
def entr_scalar_backward() -> str:
    return """
    return neg<Real>(grad) * (Real(1.0) + log<Real>(x));"""


@elementwise("Real", x="Real")
def erfcx_scalar() -> str:
    return """
    let is_below = lt<Real>(x, Real(0.0));
    let below = select(Real(0.0), x, is_below);
    let size = select(x, neg<Real>(x), is_below);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    let total = fit * q + Real(-6.272412701927759e-09);
    let shifted = total * q + Real(-8.178691991062384e-09);
    let combined = shifted * q + Real(5.341721463372293e-08);
    let combined_2 = combined * q + Real(3.5559562140052115e-08);
    let combined_3 = combined_2 * q + Real(-4.109010327406522e-07);
    let combined_4 = combined_3 * q + Real(1.4902980276613844e-07);
    let combined_5 = combined_4 * q + Real(2.8536197868466286e-06);
    let combined_6 = combined_5 * q + Real(-5.612570177224829e-06);
    let combined_7 = combined_6 * q + Real(-1.2199058971039975e-05);
    let combined_8 = combined_7 * q + Real(7.531155892581035e-05);
    let combined_9 = combined_8 * q + Real(-9.962850206092407e-05);
    let combined_10 = combined_9 * q + Real(-0.00037888685709194423);
    let combined_11 = combined_10 * q + Real(0.0025159850162743474);
    let combined_12 = combined_11 * q + Real(-0.00809886698996213);
    let combined_13 = combined_12 * q + Real(0.0185837577659216);
    let combined_14 = combined_13 * q + Real(-0.033165182910251834);
    let combined_15 = combined_14 * q + Real(0.04686641749932586);
    let combined_16 = combined_15 * q + Real(-0.05051953301792647);
    let combined_17 = combined_16 * q + Real(0.0340485271273431);
    let combined_18 = combined_17 * q + Real(0.007689826051305081);
    let combined_19 = combined_18 * q + Real(-0.06981055842028125);
    let combined_20 = combined_19 * q + Real(0.6164975593127763);
    let positive = div<Real>(combined_20, size + Real(0.5));
    return select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below);"""


@elementwise("Real", grad="Real", x="Real")
def erfcx_scalar_backward() -> str:
    return """
    let is_below = lt<Real>(x, Real(0.0));
    let below = select(Real(0.0), x, is_below);
    let size_slope = select(Real(1.0), Real(-1.0), is_below);
    let size = select(x, neg<Real>(x), is_below);
    let total = size + Real(4.0);
    let q_slope = div<Real>(div<Real>(Real(8.0) * size_slope, total), total);
    let fit_slope = Real(4.827704112741432e-10) * q_slope;
    let q = Real(1.0) - div<Real>(Real(8.0), total);
    let fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    let shifted = fit_slope * q + q_slope * fit;
    let combined = fit * q + Real(-6.272412701927759e-09);
    let combined_2 = shifted * q + q_slope * combined;
    let combined_3 = combined * q + Real(-8.178691991062384e-09);
    let combined_4 = combined_2 * q + q_slope * combined_3;
    let combined_5 = combined_3 * q + Real(5.341721463372293e-08);
    let combined_6 = combined_4 * q + q_slope * combined_5;
    let combined_7 = combined_5 * q + Real(3.5559562140052115e-08);
    let combined_8 = combined_6 * q + q_slope * combined_7;
    let combined_9 = combined_7 * q + Real(-4.109010327406522e-07);
    let combined_10 = combined_8 * q + q_slope * combined_9;
    let combined_11 = combined_9 * q + Real(1.4902980276613844e-07);
    let combined_12 = combined_10 * q + q_slope * combined_11;
    let combined_13 = combined_11 * q + Real(2.8536197868466286e-06);
    let combined_14 = combined_12 * q + q_slope * combined_13;
    let combined_15 = combined_13 * q + Real(-5.612570177224829e-06);
    let combined_16 = combined_14 * q + q_slope * combined_15;
    let combined_17 = combined_15 * q + Real(-1.2199058971039975e-05);
    let combined_18 = combined_16 * q + q_slope * combined_17;
    let combined_19 = combined_17 * q + Real(7.531155892581035e-05);
    let combined_20 = combined_18 * q + q_slope * combined_19;
    let combined_21 = combined_19 * q + Real(-9.962850206092407e-05);
    let combined_22 = combined_20 * q + q_slope * combined_21;
    let combined_23 = combined_21 * q + Real(-0.00037888685709194423);
    let combined_24 = combined_22 * q + q_slope * combined_23;
    let combined_25 = combined_23 * q + Real(0.0025159850162743474);
    let combined_26 = combined_24 * q + q_slope * combined_25;
    let combined_27 = combined_25 * q + Real(-0.00809886698996213);
    let combined_28 = combined_26 * q + q_slope * combined_27;
    let combined_29 = combined_27 * q + Real(0.0185837577659216);
    let combined_30 = combined_28 * q + q_slope * combined_29;
    let combined_31 = combined_29 * q + Real(-0.033165182910251834);
    let combined_32 = combined_30 * q + q_slope * combined_31;
    let combined_33 = combined_31 * q + Real(0.04686641749932586);
    let combined_34 = combined_32 * q + q_slope * combined_33;
    let combined_35 = combined_33 * q + Real(-0.05051953301792647);
    let combined_36 = combined_34 * q + q_slope * combined_35;
    let combined_37 = combined_35 * q + Real(0.0340485271273431);
    let combined_38 = combined_36 * q + q_slope * combined_37;
    let combined_39 = combined_37 * q + Real(0.007689826051305081);
    let combined_40 = combined_38 * q + q_slope * combined_39;
    let combined_41 = combined_39 * q + Real(-0.06981055842028125);
    let combined_42 = combined_40 * q + q_slope * combined_41;
    let combined_43 = size + Real(0.5);
    let combined_44 = combined_41 * q + Real(0.6164975593127763);
    let positive = div<Real>(combined_44, combined_43);
    let positive_slope = div<Real>(combined_42, combined_43) - div<Real>(size_slope * positive, combined_43);
    let difference_slope = Real(4.0) * select(Real(0.0), below, is_below) * exp<Real>(below * below) - positive_slope;
    return grad * select(positive_slope, difference_slope, is_below);"""


@elementwise("Real", x="Real")
def erfinv_scalar() -> str:
    return """
    let magnitude = abs<Real>(x);
    let difference = Real(1.0) - magnitude;
    let is_below = lt<Real>(magnitude, Real(0.5));
    let logarithm = select(log<Real>(difference * (Real(1.0) + magnitude)), log1p<Real>(neg<Real>(magnitude) * magnitude), is_below);
    let middle = Real(4.330746750799873) + div<Real>(logarithm, Real(2.0));
    let root = sqrt<Real>(sqrt<Real>(middle * middle - div<Real>(logarithm, Real(0.147))) - middle);
    let y = select(root, magnitude * Real(0.8862269254527579), lt<Real>(magnitude, Real(0.05)));
    let product = y * y;
    let weighted = (magnitude - erf<Real>(y)) * exp<Real>(product);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let scaled = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_difference = log<Real>(difference);
    let weighted_2 = Real(0.8862269254527579) * select((log<Real>(scaled) - product - log_difference) * scaled, weighted, is_below);
    let combined_3 = y + weighted_2;
    let weighted_3 = combined_3 * combined_3;
    let weighted_4 = (magnitude - erf<Real>(combined_3)) * exp<Real>(weighted_3);
    let is_below_3 = lt<Real>(combined_3, Real(0.0));
    let chosen = select(Real(0.0), combined_3, is_below_3);
    let selected = select(combined_3, neg<Real>(combined_3), is_below_3);
    let margin = Real(1.0) - div<Real>(Real(8.0), selected + Real(4.0));
    let combined_4 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    let combined_5 = (((combined_4 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    let combined_6 = (((combined_5 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    let combined_7 = (((combined_6 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    let combined_8 = (((combined_7 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    let ratio = div<Real>(((combined_8 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763), selected + Real(0.5));
    let masked = select(ratio, Real(2.0) * exp<Real>(chosen * chosen) - ratio, is_below_3);
    let weighted_5 = Real(0.8862269254527579) * select((log<Real>(masked) - weighted_3 - log_difference) * masked, weighted_4, is_below);
    let combined_9 = combined_3 + weighted_5;
    let weighted_6 = combined_9 * combined_9;
    let weighted_7 = (magnitude - erf<Real>(combined_9)) * exp<Real>(weighted_6);
    let is_below_4 = lt<Real>(combined_9, Real(0.0));
    let masked_2 = select(Real(0.0), combined_9, is_below_4);
    let masked_3 = select(combined_9, neg<Real>(combined_9), is_below_4);
    let gap = Real(1.0) - div<Real>(Real(8.0), masked_3 + Real(4.0));
    let combined_10 = (((Real(4.827704112741432e-10) * gap + Real(7.856076819159532e-10)) * gap + Real(-6.272412701927759e-09)) * gap + Real(-8.178691991062384e-09)) * gap + Real(5.341721463372293e-08);
    let combined_11 = (((combined_10 * gap + Real(3.5559562140052115e-08)) * gap + Real(-4.109010327406522e-07)) * gap + Real(1.4902980276613844e-07)) * gap + Real(2.8536197868466286e-06);
    let combined_12 = (((combined_11 * gap + Real(-5.612570177224829e-06)) * gap + Real(-1.2199058971039975e-05)) * gap + Real(7.531155892581035e-05)) * gap + Real(-9.962850206092407e-05);
    let combined_13 = (((combined_12 * gap + Real(-0.00037888685709194423)) * gap + Real(0.0025159850162743474)) * gap + Real(-0.00809886698996213)) * gap + Real(0.0185837577659216);
    let combined_14 = (((combined_13 * gap + Real(-0.033165182910251834)) * gap + Real(0.04686641749932586)) * gap + Real(-0.05051953301792647)) * gap + Real(0.0340485271273431);
    let quotient = div<Real>(((combined_14 * gap + Real(0.007689826051305081)) * gap + Real(-0.06981055842028125)) * gap + Real(0.6164975593127763), masked_3 + Real(0.5));
    let masked_4 = select(quotient, Real(2.0) * exp<Real>(masked_2 * masked_2) - quotient, is_below_4);
    let weighted_8 = Real(0.8862269254527579) * select((log<Real>(masked_4) - weighted_6 - log_difference) * masked_4, weighted_7, is_below);
    return copysign<Real>(select(combined_9 + weighted_8, Real(inf), eq<Real>(difference, Real(0.0))), x);"""


@elementwise("Real", grad="Real", out="Real")
def erfinv_scalar_backward() -> str:
    return """
    return grad * Real(0.8862269254527579) * exp<Real>(out * out);"""


@elementwise("Real", x="Real")
def i0_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * (t * Real(0.0009182736455463728))) * (t * Real(0.0009765625));
    let product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.001040582726326743))) * (t * Real(0.0011111111111111111))) * (t * Real(0.0011890606420927466));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012755102040816326))) * (t * Real(0.0013717421124828531));
    let scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    let shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    let weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    let combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    let weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    let combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    let weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    let combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    let weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    let weighted_5 = (Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    let weighted_6 = (Real(1.0) + (Real(1.0) + far * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    let combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    let weighted_7 = (Real(1.0) + (Real(1.0) + combined_4 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    let combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    let weighted_8 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    let combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    let weighted_9 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    let ratio = div<Real>((Real(1.0) + (Real(1.0) + weighted_9) * (r * Real(0.125))) * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002));
    let chosen = select(ratio, (Real(1.0) + weighted_5) * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    return select(chosen * root * root, Real(inf), eq<Real>(abs<Real>(root), Real(inf)));"""


@elementwise("Real", grad="Real", x="Real")
def i0_scalar_backward() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    let scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    let shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    let weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    let combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    let weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    let combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    let weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    let combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    let weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    let combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    let ratio = div<Real>((Real(1.0) + combined_4 * (t * Real(0.5))) * small, Real(2.0));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    let weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    let combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    let weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    let combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    let weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    let combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    let weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    let weighted_9 = difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * div<Real>(Real(1.0), sqrt<Real>(large));
    let selected = select(div<Real>(weighted_9, Real(2.5066282746310002)), ratio * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    let masked = select(selected * root * root, copysign<Real>(Real(inf), x), eq<Real>(abs<Real>(root), Real(inf)));
    return grad * masked;"""


@elementwise("Real", x="Real")
def i0e_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008650519031141869);
    let total = Real(1.0) + near * (t * Real(0.0009182736455463728));
    let shifted = Real(1.0) + total * (t * Real(0.0009765625));
    let combined = Real(1.0) + shifted * (t * Real(0.001040582726326743));
    let combined_2 = Real(1.0) + combined * (t * Real(0.0011111111111111111));
    let combined_3 = Real(1.0) + combined_2 * (t * Real(0.0011890606420927466));
    let combined_4 = Real(1.0) + combined_3 * (t * Real(0.0012755102040816326));
    let combined_5 = Real(1.0) + combined_4 * (t * Real(0.0013717421124828531));
    let combined_6 = Real(1.0) + combined_5 * (t * Real(0.0014792899408284023));
    let combined_7 = Real(1.0) + combined_6 * (t * Real(0.0016));
    let combined_8 = Real(1.0) + combined_7 * (t * Real(0.001736111111111111));
    let combined_9 = Real(1.0) + combined_8 * (t * Real(0.001890359168241966));
    let combined_10 = Real(1.0) + combined_9 * (t * Real(0.002066115702479339));
    let combined_11 = Real(1.0) + combined_10 * (t * Real(0.0022675736961451248));
    let combined_12 = Real(1.0) + combined_11 * (t * Real(0.0025));
    let combined_13 = Real(1.0) + combined_12 * (t * Real(0.002770083102493075));
    let combined_14 = Real(1.0) + combined_13 * (t * Real(0.0030864197530864196));
    let combined_15 = Real(1.0) + combined_14 * (t * Real(0.0034602076124567475));
    let combined_16 = Real(1.0) + combined_15 * (t * Real(0.00390625));
    let combined_17 = Real(1.0) + combined_16 * (t * Real(0.0044444444444444444));
    let combined_18 = Real(1.0) + combined_17 * (t * Real(0.00510204081632653));
    let combined_19 = Real(1.0) + combined_18 * (t * Real(0.005917159763313609));
    let combined_20 = Real(1.0) + combined_19 * (t * Real(0.006944444444444444));
    let combined_21 = Real(1.0) + combined_20 * (t * Real(0.008264462809917356));
    let combined_22 = Real(1.0) + combined_21 * (t * Real(0.01));
    let combined_23 = Real(1.0) + combined_22 * (t * Real(0.012345679012345678));
    let combined_24 = Real(1.0) + combined_23 * (t * Real(0.015625));
    let combined_25 = Real(1.0) + combined_24 * (t * Real(0.02040816326530612));
    let combined_26 = Real(1.0) + combined_25 * (t * Real(0.027777777777777776));
    let combined_27 = Real(1.0) + combined_26 * (t * Real(0.04));
    let combined_28 = Real(1.0) + combined_27 * (t * Real(0.0625));
    let combined_29 = Real(1.0) + combined_28 * (t * Real(0.1111111111111111));
    let combined_30 = Real(1.0) + combined_29 * (t * Real(0.25));
    let combined_31 = Real(1.0) + combined_30 * t;
    let product = combined_31 * exp<Real>(neg<Real>(abs<Real>(small)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.505681818181818);
    let combined_32 = Real(1.0) + far * (r * Real(10.005952380952381));
    let combined_33 = Real(1.0) + combined_32 * (r * Real(9.50625));
    let combined_34 = Real(1.0) + combined_33 * (r * Real(9.006578947368421));
    let combined_35 = Real(1.0) + combined_34 * (r * Real(8.506944444444445));
    let combined_36 = Real(1.0) + combined_35 * (r * Real(8.007352941176471));
    let combined_37 = Real(1.0) + combined_36 * (r * Real(7.5078125));
    let combined_38 = Real(1.0) + combined_37 * (r * Real(7.008333333333334));
    let combined_39 = Real(1.0) + combined_38 * (r * Real(6.508928571428571));
    let combined_40 = Real(1.0) + combined_39 * (r * Real(6.009615384615385));
    let combined_41 = Real(1.0) + combined_40 * (r * Real(5.510416666666667));
    let combined_42 = Real(1.0) + combined_41 * (r * Real(5.011363636363637));
    let combined_43 = Real(1.0) + combined_42 * (r * Real(4.5125));
    let combined_44 = Real(1.0) + combined_43 * (r * Real(4.013888888888889));
    let combined_45 = Real(1.0) + combined_44 * (r * Real(3.515625));
    let combined_46 = Real(1.0) + combined_45 * (r * Real(3.017857142857143));
    let combined_47 = Real(1.0) + combined_46 * (r * Real(2.5208333333333335));
    let combined_48 = Real(1.0) + combined_47 * (r * Real(2.025));
    let combined_49 = Real(1.0) + combined_48 * (r * Real(1.53125));
    let combined_50 = Real(1.0) + combined_49 * (r * Real(1.0416666666666667));
    let combined_51 = Real(1.0) + combined_50 * (r * Real(0.5625));
    let combined_52 = Real(1.0) + combined_51 * (r * Real(0.125));
    return select(div<Real>(combined_52 * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002)), product, is_below);"""


@elementwise("Real", grad="Real", x="Real")
def i0e_scalar_backward() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t_slope = div<Real>(select(Real(0.0), small, is_below), Real(2.0));
    let near_slope = div<Real>(t_slope, Real(1156.0));
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008650519031141869);
    let total = div<Real>(near_slope * t, Real(1089.0)) + div<Real>(t_slope * near, Real(1089.0));
    let shifted = Real(1.0) + near * (t * Real(0.0009182736455463728));
    let combined = div<Real>(total * t, Real(1024.0)) + div<Real>(t_slope * shifted, Real(1024.0));
    let combined_2 = Real(1.0) + shifted * (t * Real(0.0009765625));
    let combined_3 = div<Real>(combined * t, Real(961.0)) + div<Real>(t_slope * combined_2, Real(961.0));
    let combined_4 = Real(1.0) + combined_2 * (t * Real(0.001040582726326743));
    let combined_5 = div<Real>(combined_3 * t, Real(900.0)) + div<Real>(t_slope * combined_4, Real(900.0));
    let combined_6 = Real(1.0) + combined_4 * (t * Real(0.0011111111111111111));
    let combined_7 = div<Real>(combined_5 * t, Real(841.0)) + div<Real>(t_slope * combined_6, Real(841.0));
    let combined_8 = Real(1.0) + combined_6 * (t * Real(0.0011890606420927466));
    let combined_9 = div<Real>(combined_7 * t, Real(784.0)) + div<Real>(t_slope * combined_8, Real(784.0));
    let combined_10 = Real(1.0) + combined_8 * (t * Real(0.0012755102040816326));
    let combined_11 = div<Real>(combined_9 * t, Real(729.0)) + div<Real>(t_slope * combined_10, Real(729.0));
    let combined_12 = Real(1.0) + combined_10 * (t * Real(0.0013717421124828531));
    let combined_13 = div<Real>(combined_11 * t, Real(676.0)) + div<Real>(t_slope * combined_12, Real(676.0));
    let combined_14 = Real(1.0) + combined_12 * (t * Real(0.0014792899408284023));
    let combined_15 = div<Real>(combined_13 * t, Real(625.0)) + div<Real>(t_slope * combined_14, Real(625.0));
    let combined_16 = Real(1.0) + combined_14 * (t * Real(0.0016));
    let combined_17 = div<Real>(combined_15 * t, Real(576.0)) + div<Real>(t_slope * combined_16, Real(576.0));
    let combined_18 = Real(1.0) + combined_16 * (t * Real(0.001736111111111111));
    let combined_19 = div<Real>(combined_17 * t, Real(529.0)) + div<Real>(t_slope * combined_18, Real(529.0));
    let combined_20 = Real(1.0) + combined_18 * (t * Real(0.001890359168241966));
    let combined_21 = div<Real>(combined_19 * t, Real(484.0)) + div<Real>(t_slope * combined_20, Real(484.0));
    let combined_22 = Real(1.0) + combined_20 * (t * Real(0.002066115702479339));
    let combined_23 = div<Real>(combined_21 * t, Real(441.0)) + div<Real>(t_slope * combined_22, Real(441.0));
    let combined_24 = Real(1.0) + combined_22 * (t * Real(0.0022675736961451248));
    let combined_25 = div<Real>(combined_23 * t, Real(400.0)) + div<Real>(t_slope * combined_24, Real(400.0));
    let combined_26 = Real(1.0) + combined_24 * (t * Real(0.0025));
    let combined_27 = div<Real>(combined_25 * t, Real(361.0)) + div<Real>(t_slope * combined_26, Real(361.0));
    let combined_28 = Real(1.0) + combined_26 * (t * Real(0.002770083102493075));
    let combined_29 = div<Real>(combined_27 * t, Real(324.0)) + div<Real>(t_slope * combined_28, Real(324.0));
    let combined_30 = Real(1.0) + combined_28 * (t * Real(0.0030864197530864196));
    let combined_31 = div<Real>(combined_29 * t, Real(289.0)) + div<Real>(t_slope * combined_30, Real(289.0));
    let combined_32 = Real(1.0) + combined_30 * (t * Real(0.0034602076124567475));
    let combined_33 = div<Real>(combined_31 * t, Real(256.0)) + div<Real>(t_slope * combined_32, Real(256.0));
    let combined_34 = Real(1.0) + combined_32 * (t * Real(0.00390625));
    let combined_35 = div<Real>(combined_33 * t, Real(225.0)) + div<Real>(t_slope * combined_34, Real(225.0));
    let combined_36 = Real(1.0) + combined_34 * (t * Real(0.0044444444444444444));
    let combined_37 = div<Real>(combined_35 * t, Real(196.0)) + div<Real>(t_slope * combined_36, Real(196.0));
    let combined_38 = Real(1.0) + combined_36 * (t * Real(0.00510204081632653));
    let combined_39 = div<Real>(combined_37 * t, Real(169.0)) + div<Real>(t_slope * combined_38, Real(169.0));
    let combined_40 = Real(1.0) + combined_38 * (t * Real(0.005917159763313609));
    let combined_41 = div<Real>(combined_39 * t, Real(144.0)) + div<Real>(t_slope * combined_40, Real(144.0));
    let combined_42 = Real(1.0) + combined_40 * (t * Real(0.006944444444444444));
    let combined_43 = div<Real>(combined_41 * t, Real(121.0)) + div<Real>(t_slope * combined_42, Real(121.0));
    let combined_44 = Real(1.0) + combined_42 * (t * Real(0.008264462809917356));
    let combined_45 = div<Real>(combined_43 * t, Real(100.0)) + div<Real>(t_slope * combined_44, Real(100.0));
    let combined_46 = Real(1.0) + combined_44 * (t * Real(0.01));
    let combined_47 = div<Real>(combined_45 * t, Real(81.0)) + div<Real>(t_slope * combined_46, Real(81.0));
    let combined_48 = Real(1.0) + combined_46 * (t * Real(0.012345679012345678));
    let combined_49 = div<Real>(combined_47 * t, Real(64.0)) + div<Real>(t_slope * combined_48, Real(64.0));
    let combined_50 = Real(1.0) + combined_48 * (t * Real(0.015625));
    let combined_51 = div<Real>(combined_49 * t, Real(49.0)) + div<Real>(t_slope * combined_50, Real(49.0));
    let combined_52 = Real(1.0) + combined_50 * (t * Real(0.02040816326530612));
    let combined_53 = div<Real>(combined_51 * t, Real(36.0)) + div<Real>(t_slope * combined_52, Real(36.0));
    let combined_54 = Real(1.0) + combined_52 * (t * Real(0.027777777777777776));
    let combined_55 = div<Real>(combined_53 * t, Real(25.0)) + div<Real>(t_slope * combined_54, Real(25.0));
    let combined_56 = Real(1.0) + combined_54 * (t * Real(0.04));
    let combined_57 = div<Real>(combined_55 * t, Real(16.0)) + div<Real>(t_slope * combined_56, Real(16.0));
    let combined_58 = Real(1.0) + combined_56 * (t * Real(0.0625));
    let combined_59 = div<Real>(combined_57 * t, Real(9.0)) + div<Real>(t_slope * combined_58, Real(9.0));
    let combined_60 = Real(1.0) + combined_58 * (t * Real(0.1111111111111111));
    let combined_61 = div<Real>(combined_59 * t, Real(4.0)) + div<Real>(t_slope * combined_60, Real(4.0));
    let combined_62 = Real(1.0) + combined_60 * (t * Real(0.25));
    let combined_63 = combined_61 * t + t_slope * combined_62;
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(small, Real(0.0)));
    let combined_64 = Real(1.0) + combined_62 * t;
    let product = neg<Real>(chosen - select(Real(0.0), Real(1.0), lt<Real>(small, Real(0.0)))) * exp_term * combined_64;
    let selected = select(Real(0.0), product, is_below);
    let masked = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let size_slope = masked - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.505681818181818);
    let masked_2 = select(div<Real>(div<Real>(Real(-1681.0) * size_slope * r, large) * far, Real(168.0)), Real(0.0), is_below);
    let far_slope = select(div<Real>(Real(-105.1193520021645) * size_slope * r, large) * r, Real(0.0), is_below) + masked_2;
    let combined_65 = Real(1.0) + far * (r * Real(10.005952380952381));
    let masked_3 = select(div<Real>(Real(-9.50625) * size_slope * r, large) * combined_65, Real(0.0), is_below);
    let combined_66 = Real(9.50625) * far_slope * r + masked_3;
    let combined_67 = Real(1.0) + combined_65 * (r * Real(9.50625));
    let masked_4 = select(div<Real>(div<Real>(Real(-1369.0) * size_slope * r, large) * combined_67, Real(152.0)), Real(0.0), is_below);
    let combined_68 = div<Real>(Real(1369.0) * combined_66 * r, Real(152.0)) + masked_4;
    let combined_69 = Real(1.0) + combined_67 * (r * Real(9.006578947368421));
    let masked_5 = select(div<Real>(div<Real>(Real(-1225.0) * size_slope * r, large) * combined_69, Real(144.0)), Real(0.0), is_below);
    let combined_70 = div<Real>(Real(1225.0) * combined_68 * r, Real(144.0)) + masked_5;
    let combined_71 = Real(1.0) + combined_69 * (r * Real(8.506944444444445));
    let masked_6 = select(div<Real>(div<Real>(Real(-1089.0) * size_slope * r, large) * combined_71, Real(136.0)), Real(0.0), is_below);
    let combined_72 = div<Real>(Real(1089.0) * combined_70 * r, Real(136.0)) + masked_6;
    let combined_73 = Real(1.0) + combined_71 * (r * Real(8.007352941176471));
    let masked_7 = select(div<Real>(Real(-7.5078125) * size_slope * r, large) * combined_73, Real(0.0), is_below);
    let combined_74 = Real(7.5078125) * combined_72 * r + masked_7;
    let combined_75 = Real(1.0) + combined_73 * (r * Real(7.5078125));
    let masked_8 = select(div<Real>(div<Real>(Real(-841.0) * size_slope * r, large) * combined_75, Real(120.0)), Real(0.0), is_below);
    let combined_76 = div<Real>(Real(841.0) * combined_74 * r, Real(120.0)) + masked_8;
    let combined_77 = Real(1.0) + combined_75 * (r * Real(7.008333333333334));
    let masked_9 = select(div<Real>(div<Real>(Real(-729.0) * size_slope * r, large) * combined_77, Real(112.0)), Real(0.0), is_below);
    let combined_78 = div<Real>(Real(729.0) * combined_76 * r, Real(112.0)) + masked_9;
    let combined_79 = Real(1.0) + combined_77 * (r * Real(6.508928571428571));
    let masked_10 = select(div<Real>(div<Real>(Real(-625.0) * size_slope * r, large) * combined_79, Real(104.0)), Real(0.0), is_below);
    let combined_80 = div<Real>(Real(625.0) * combined_78 * r, Real(104.0)) + masked_10;
    let combined_81 = Real(1.0) + combined_79 * (r * Real(6.009615384615385));
    let masked_11 = select(div<Real>(div<Real>(Real(-529.0) * size_slope * r, large) * combined_81, Real(96.0)), Real(0.0), is_below);
    let combined_82 = div<Real>(Real(529.0) * combined_80 * r, Real(96.0)) + masked_11;
    let combined_83 = Real(1.0) + combined_81 * (r * Real(5.510416666666667));
    let masked_12 = select(div<Real>(div<Real>(Real(-441.0) * size_slope * r, large) * combined_83, Real(88.0)), Real(0.0), is_below);
    let combined_84 = div<Real>(Real(441.0) * combined_82 * r, Real(88.0)) + masked_12;
    let combined_85 = Real(1.0) + combined_83 * (r * Real(5.011363636363637));
    let masked_13 = select(div<Real>(Real(-4.5125) * size_slope * r, large) * combined_85, Real(0.0), is_below);
    let combined_86 = Real(4.5125) * combined_84 * r + masked_13;
    let combined_87 = Real(1.0) + combined_85 * (r * Real(4.5125));
    let masked_14 = select(div<Real>(div<Real>(Real(-289.0) * size_slope * r, large) * combined_87, Real(72.0)), Real(0.0), is_below);
    let combined_88 = div<Real>(Real(289.0) * combined_86 * r, Real(72.0)) + masked_14;
    let combined_89 = Real(1.0) + combined_87 * (r * Real(4.013888888888889));
    let masked_15 = select(div<Real>(Real(-3.515625) * size_slope * r, large) * combined_89, Real(0.0), is_below);
    let combined_90 = Real(3.515625) * combined_88 * r + masked_15;
    let combined_91 = Real(1.0) + combined_89 * (r * Real(3.515625));
    let masked_16 = select(div<Real>(div<Real>(Real(-169.0) * size_slope * r, large) * combined_91, Real(56.0)), Real(0.0), is_below);
    let combined_92 = div<Real>(Real(169.0) * combined_90 * r, Real(56.0)) + masked_16;
    let combined_93 = Real(1.0) + combined_91 * (r * Real(3.017857142857143));
    let masked_17 = select(div<Real>(div<Real>(Real(-121.0) * size_slope * r, large) * combined_93, Real(48.0)), Real(0.0), is_below);
    let combined_94 = div<Real>(Real(121.0) * combined_92 * r, Real(48.0)) + masked_17;
    let combined_95 = Real(1.0) + combined_93 * (r * Real(2.5208333333333335));
    let masked_18 = select(div<Real>(Real(-2.025) * size_slope * r, large) * combined_95, Real(0.0), is_below);
    let combined_96 = Real(2.025) * combined_94 * r + masked_18;
    let combined_97 = Real(1.0) + combined_95 * (r * Real(2.025));
    let masked_19 = select(div<Real>(Real(-1.53125) * size_slope * r, large) * combined_97, Real(0.0), is_below);
    let combined_98 = Real(1.53125) * combined_96 * r + masked_19;
    let combined_99 = Real(1.0) + combined_97 * (r * Real(1.53125));
    let masked_20 = select(div<Real>(div<Real>(Real(-25.0) * size_slope * r, large) * combined_99, Real(24.0)), Real(0.0), is_below);
    let combined_100 = div<Real>(Real(25.0) * combined_98 * r, Real(24.0)) + masked_20;
    let combined_101 = Real(1.0) + combined_99 * (r * Real(1.0416666666666667));
    let masked_21 = select(div<Real>(Real(-0.5625) * size_slope * r, large) * combined_101, Real(0.0), is_below);
    let combined_102 = Real(0.5625) * combined_100 * r + masked_21;
    let negated = neg<Real>(size_slope);
    let combined_103 = Real(1.0) + combined_101 * (r * Real(0.5625));
    let masked_22 = select(div<Real>(div<Real>(negated * r, large) * combined_103, Real(8.0)), Real(0.0), is_below);
    let combined_104 = div<Real>(combined_102 * r, Real(8.0)) + masked_22;
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let combined_105 = Real(1.0) + combined_103 * (r * Real(0.125));
    let masked_23 = select(div<Real>(negated * inverse_root * inverse_root * inverse_root * combined_105, Real(2.0)), Real(0.0), is_below);
    let chosen_slope = select(div<Real>(combined_104 * inverse_root + masked_23, Real(2.5066282746310002)), combined_63 * exp_term + selected, is_below);
    return grad * chosen_slope;"""


@elementwise("Real", x="Real")
def i1_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    let scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    let shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    let weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    let combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    let weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    let combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    let weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    let combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    let weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    let combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    let ratio = div<Real>((Real(1.0) + combined_4 * (t * Real(0.5))) * small, Real(2.0));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    let weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    let combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    let weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    let combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    let weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    let combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    let weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    let weighted_9 = difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * div<Real>(Real(1.0), sqrt<Real>(large));
    let selected = select(div<Real>(weighted_9, Real(2.5066282746310002)), ratio * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    return select(selected * root * root, copysign<Real>(Real(inf), x), eq<Real>(abs<Real>(root), Real(inf)));"""


@elementwise("Real", grad="Real", x="Real")
def i1_scalar_backward() -> str:
    return """
    let size = abs<Real>(x);
    let tiny = lt<Real>(size, Real(1e-05));
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_equal = eq<Real>(abs<Real>(root), Real(inf));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    let scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    let shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    let weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    let combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    let weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    let combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    let weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    let combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    let weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    let combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    let weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    let combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    let weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    let combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    let weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    let combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    let weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let ratio = div<Real>(difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * inverse_root, Real(2.5066282746310002));
    let selected = select(ratio, div<Real>((Real(1.0) + combined_4 * (t * Real(0.5))) * small, Real(2.0)) * exp_term, is_below);
    let masked = select(selected * root * root, copysign<Real>(Real(inf), x), is_equal);
    let masked_2 = select(div<Real>(masked, select(x, Real(1.0), tiny)), Real(0.5) + div<Real>(x * x, Real(16.0)), tiny);
    let combined_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * (t * Real(0.0009182736455463728))) * (t * Real(0.0009765625));
    let weighted_9 = (Real(1.0) + (Real(1.0) + combined_8 * (t * Real(0.001040582726326743))) * (t * Real(0.0011111111111111111))) * (t * Real(0.0011890606420927466));
    let combined_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_9) * (t * Real(0.0012755102040816326))) * (t * Real(0.0013717421124828531));
    let weighted_10 = (Real(1.0) + (Real(1.0) + combined_9 * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    let combined_10 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_10) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    let weighted_11 = (Real(1.0) + (Real(1.0) + combined_10 * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    let combined_11 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_11) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    let weighted_12 = (Real(1.0) + (Real(1.0) + combined_11 * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    let combined_12 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_12) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    let weighted_13 = (Real(1.0) + (Real(1.0) + combined_12 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    let combined_13 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_13) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    let weighted_14 = (Real(1.0) + (Real(1.0) + combined_13 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    let weighted_15 = (Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_14) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    let combined_14 = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    let weighted_16 = (Real(1.0) + (Real(1.0) + combined_14 * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    let combined_15 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_16) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    let weighted_17 = (Real(1.0) + (Real(1.0) + combined_15 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    let combined_16 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_17) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    let weighted_18 = (Real(1.0) + (Real(1.0) + combined_16 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    let combined_17 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_18) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    let weighted_19 = (Real(1.0) + (Real(1.0) + combined_17 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    let quotient = div<Real>((Real(1.0) + (Real(1.0) + weighted_19) * (r * Real(0.125))) * inverse_root, Real(2.5066282746310002));
    let masked_3 = select(select(quotient, (Real(1.0) + weighted_15) * exp_term, is_below) * root * root, Real(inf), is_equal);
    return grad * select(masked_3 - masked_2, Real(inf), eq<Real>(abs<Real>(masked_2), Real(inf)));"""


@elementwise("Real", x="Real")
def i1e_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008403361344537816);
    let total = Real(1.0) + near * (t * Real(0.00089126559714795));
    let shifted = Real(1.0) + total * (t * Real(0.000946969696969697));
    let combined = Real(1.0) + shifted * (t * Real(0.0010080645161290322));
    let combined_2 = Real(1.0) + combined * (t * Real(0.001075268817204301));
    let combined_3 = Real(1.0) + combined_2 * (t * Real(0.0011494252873563218));
    let combined_4 = Real(1.0) + combined_3 * (t * Real(0.0012315270935960591));
    let combined_5 = Real(1.0) + combined_4 * (t * Real(0.0013227513227513227));
    let combined_6 = Real(1.0) + combined_5 * (t * Real(0.0014245014245014246));
    let combined_7 = Real(1.0) + combined_6 * (t * Real(0.0015384615384615385));
    let combined_8 = Real(1.0) + combined_7 * (t * Real(0.0016666666666666668));
    let combined_9 = Real(1.0) + combined_8 * (t * Real(0.0018115942028985507));
    let combined_10 = Real(1.0) + combined_9 * (t * Real(0.001976284584980237));
    let combined_11 = Real(1.0) + combined_10 * (t * Real(0.0021645021645021645));
    let combined_12 = Real(1.0) + combined_11 * (t * Real(0.002380952380952381));
    let combined_13 = Real(1.0) + combined_12 * (t * Real(0.002631578947368421));
    let combined_14 = Real(1.0) + combined_13 * (t * Real(0.0029239766081871343));
    let combined_15 = Real(1.0) + combined_14 * (t * Real(0.0032679738562091504));
    let combined_16 = Real(1.0) + combined_15 * (t * Real(0.003676470588235294));
    let combined_17 = Real(1.0) + combined_16 * (t * Real(0.004166666666666667));
    let combined_18 = Real(1.0) + combined_17 * (t * Real(0.004761904761904762));
    let combined_19 = Real(1.0) + combined_18 * (t * Real(0.005494505494505495));
    let combined_20 = Real(1.0) + combined_19 * (t * Real(0.00641025641025641));
    let combined_21 = Real(1.0) + combined_20 * (t * Real(0.007575757575757576));
    let combined_22 = Real(1.0) + combined_21 * (t * Real(0.00909090909090909));
    let combined_23 = Real(1.0) + combined_22 * (t * Real(0.011111111111111112));
    let combined_24 = Real(1.0) + combined_23 * (t * Real(0.013888888888888888));
    let combined_25 = Real(1.0) + combined_24 * (t * Real(0.017857142857142856));
    let combined_26 = Real(1.0) + combined_25 * (t * Real(0.023809523809523808));
    let combined_27 = Real(1.0) + combined_26 * (t * Real(0.03333333333333333));
    let combined_28 = Real(1.0) + combined_27 * (t * Real(0.05));
    let combined_29 = Real(1.0) + combined_28 * (t * Real(0.08333333333333333));
    let combined_30 = Real(1.0) + combined_29 * (t * Real(0.16666666666666666));
    let combined_31 = Real(1.0) + combined_30 * (t * Real(0.5));
    let scaled = div<Real>(combined_31 * small, Real(2.0)) * exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.482954545454545);
    let combined_32 = Real(1.0) + far * (r * Real(9.982142857142858));
    let combined_33 = Real(1.0) + combined_32 * (r * Real(9.48125));
    let combined_34 = Real(1.0) + combined_33 * (r * Real(8.980263157894736));
    let combined_35 = Real(1.0) + combined_34 * (r * Real(8.479166666666666));
    let combined_36 = Real(1.0) + combined_35 * (r * Real(7.977941176470588));
    let combined_37 = Real(1.0) + combined_36 * (r * Real(7.4765625));
    let combined_38 = Real(1.0) + combined_37 * (r * Real(6.975));
    let combined_39 = Real(1.0) + combined_38 * (r * Real(6.473214285714286));
    let combined_40 = Real(1.0) + combined_39 * (r * Real(5.971153846153846));
    let combined_41 = Real(1.0) + combined_40 * (r * Real(5.46875));
    let combined_42 = Real(1.0) + combined_41 * (r * Real(4.965909090909091));
    let combined_43 = Real(1.0) + combined_42 * (r * Real(4.4625));
    let combined_44 = Real(1.0) + combined_43 * (r * Real(3.9583333333333335));
    let combined_45 = Real(1.0) + combined_44 * (r * Real(3.453125));
    let combined_46 = Real(1.0) + combined_45 * (r * Real(2.9464285714285716));
    let combined_47 = Real(1.0) + combined_46 * (r * Real(2.4375));
    let combined_48 = Real(1.0) + combined_47 * (r * Real(1.925));
    let combined_49 = Real(1.0) + combined_48 * (r * Real(1.40625));
    let combined_50 = Real(1.0) + combined_49 * (r * Real(0.875));
    let combined_51 = Real(1.0) + combined_50 * (r * Real(0.3125));
    let combined_52 = Real(1.0) + combined_51 * (r * Real(-0.375));
    let product = (chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)))) * combined_52;
    return select(div<Real>(product * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002)), scaled, is_below);"""


@elementwise("Real", grad="Real", x="Real")
def i1e_scalar_backward() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t_slope = div<Real>(select(Real(0.0), small, is_below), Real(2.0));
    let near_slope = div<Real>(t_slope, Real(1190.0));
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008403361344537816);
    let total = div<Real>(near_slope * t, Real(1122.0)) + div<Real>(t_slope * near, Real(1122.0));
    let shifted = Real(1.0) + near * (t * Real(0.00089126559714795));
    let combined = div<Real>(total * t, Real(1056.0)) + div<Real>(t_slope * shifted, Real(1056.0));
    let combined_2 = Real(1.0) + shifted * (t * Real(0.000946969696969697));
    let combined_3 = div<Real>(combined * t, Real(992.0)) + div<Real>(t_slope * combined_2, Real(992.0));
    let combined_4 = Real(1.0) + combined_2 * (t * Real(0.0010080645161290322));
    let combined_5 = div<Real>(combined_3 * t, Real(930.0)) + div<Real>(t_slope * combined_4, Real(930.0));
    let combined_6 = Real(1.0) + combined_4 * (t * Real(0.001075268817204301));
    let combined_7 = div<Real>(combined_5 * t, Real(870.0)) + div<Real>(t_slope * combined_6, Real(870.0));
    let combined_8 = Real(1.0) + combined_6 * (t * Real(0.0011494252873563218));
    let combined_9 = div<Real>(combined_7 * t, Real(812.0)) + div<Real>(t_slope * combined_8, Real(812.0));
    let combined_10 = Real(1.0) + combined_8 * (t * Real(0.0012315270935960591));
    let combined_11 = div<Real>(combined_9 * t, Real(756.0)) + div<Real>(t_slope * combined_10, Real(756.0));
    let combined_12 = Real(1.0) + combined_10 * (t * Real(0.0013227513227513227));
    let combined_13 = div<Real>(combined_11 * t, Real(702.0)) + div<Real>(t_slope * combined_12, Real(702.0));
    let combined_14 = Real(1.0) + combined_12 * (t * Real(0.0014245014245014246));
    let combined_15 = div<Real>(combined_13 * t, Real(650.0)) + div<Real>(t_slope * combined_14, Real(650.0));
    let combined_16 = Real(1.0) + combined_14 * (t * Real(0.0015384615384615385));
    let combined_17 = div<Real>(combined_15 * t, Real(600.0)) + div<Real>(t_slope * combined_16, Real(600.0));
    let combined_18 = Real(1.0) + combined_16 * (t * Real(0.0016666666666666668));
    let combined_19 = div<Real>(combined_17 * t, Real(552.0)) + div<Real>(t_slope * combined_18, Real(552.0));
    let combined_20 = Real(1.0) + combined_18 * (t * Real(0.0018115942028985507));
    let combined_21 = div<Real>(combined_19 * t, Real(506.0)) + div<Real>(t_slope * combined_20, Real(506.0));
    let combined_22 = Real(1.0) + combined_20 * (t * Real(0.001976284584980237));
    let combined_23 = div<Real>(combined_21 * t, Real(462.0)) + div<Real>(t_slope * combined_22, Real(462.0));
    let combined_24 = Real(1.0) + combined_22 * (t * Real(0.0021645021645021645));
    let combined_25 = div<Real>(combined_23 * t, Real(420.0)) + div<Real>(t_slope * combined_24, Real(420.0));
    let combined_26 = Real(1.0) + combined_24 * (t * Real(0.002380952380952381));
    let combined_27 = div<Real>(combined_25 * t, Real(380.0)) + div<Real>(t_slope * combined_26, Real(380.0));
    let combined_28 = Real(1.0) + combined_26 * (t * Real(0.002631578947368421));
    let combined_29 = div<Real>(combined_27 * t, Real(342.0)) + div<Real>(t_slope * combined_28, Real(342.0));
    let combined_30 = Real(1.0) + combined_28 * (t * Real(0.0029239766081871343));
    let combined_31 = div<Real>(combined_29 * t, Real(306.0)) + div<Real>(t_slope * combined_30, Real(306.0));
    let combined_32 = Real(1.0) + combined_30 * (t * Real(0.0032679738562091504));
    let combined_33 = div<Real>(combined_31 * t, Real(272.0)) + div<Real>(t_slope * combined_32, Real(272.0));
    let combined_34 = Real(1.0) + combined_32 * (t * Real(0.003676470588235294));
    let combined_35 = div<Real>(combined_33 * t, Real(240.0)) + div<Real>(t_slope * combined_34, Real(240.0));
    let combined_36 = Real(1.0) + combined_34 * (t * Real(0.004166666666666667));
    let combined_37 = div<Real>(combined_35 * t, Real(210.0)) + div<Real>(t_slope * combined_36, Real(210.0));
    let combined_38 = Real(1.0) + combined_36 * (t * Real(0.004761904761904762));
    let combined_39 = div<Real>(combined_37 * t, Real(182.0)) + div<Real>(t_slope * combined_38, Real(182.0));
    let combined_40 = Real(1.0) + combined_38 * (t * Real(0.005494505494505495));
    let combined_41 = div<Real>(combined_39 * t, Real(156.0)) + div<Real>(t_slope * combined_40, Real(156.0));
    let combined_42 = Real(1.0) + combined_40 * (t * Real(0.00641025641025641));
    let combined_43 = div<Real>(combined_41 * t, Real(132.0)) + div<Real>(t_slope * combined_42, Real(132.0));
    let combined_44 = Real(1.0) + combined_42 * (t * Real(0.007575757575757576));
    let combined_45 = div<Real>(combined_43 * t, Real(110.0)) + div<Real>(t_slope * combined_44, Real(110.0));
    let combined_46 = Real(1.0) + combined_44 * (t * Real(0.00909090909090909));
    let combined_47 = div<Real>(combined_45 * t, Real(90.0)) + div<Real>(t_slope * combined_46, Real(90.0));
    let combined_48 = Real(1.0) + combined_46 * (t * Real(0.011111111111111112));
    let combined_49 = div<Real>(combined_47 * t, Real(72.0)) + div<Real>(t_slope * combined_48, Real(72.0));
    let combined_50 = Real(1.0) + combined_48 * (t * Real(0.013888888888888888));
    let combined_51 = div<Real>(combined_49 * t, Real(56.0)) + div<Real>(t_slope * combined_50, Real(56.0));
    let combined_52 = Real(1.0) + combined_50 * (t * Real(0.017857142857142856));
    let combined_53 = div<Real>(combined_51 * t, Real(42.0)) + div<Real>(t_slope * combined_52, Real(42.0));
    let combined_54 = Real(1.0) + combined_52 * (t * Real(0.023809523809523808));
    let combined_55 = div<Real>(combined_53 * t, Real(30.0)) + div<Real>(t_slope * combined_54, Real(30.0));
    let combined_56 = Real(1.0) + combined_54 * (t * Real(0.03333333333333333));
    let combined_57 = div<Real>(combined_55 * t, Real(20.0)) + div<Real>(t_slope * combined_56, Real(20.0));
    let combined_58 = Real(1.0) + combined_56 * (t * Real(0.05));
    let combined_59 = div<Real>(combined_57 * t, Real(12.0)) + div<Real>(t_slope * combined_58, Real(12.0));
    let combined_60 = Real(1.0) + combined_58 * (t * Real(0.08333333333333333));
    let combined_61 = div<Real>(combined_59 * t, Real(6.0)) + div<Real>(t_slope * combined_60, Real(6.0));
    let combined_62 = Real(1.0) + combined_60 * (t * Real(0.16666666666666666));
    let combined_63 = div<Real>(combined_61 * t, Real(2.0)) + div<Real>(t_slope * combined_62, Real(2.0));
    let combined_64 = Real(1.0) + combined_62 * (t * Real(0.5));
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(small, Real(0.0)));
    let product = neg<Real>(chosen - select(Real(0.0), Real(1.0), lt<Real>(small, Real(0.0)))) * exp_term * combined_64;
    let selected = select(Real(0.0), div<Real>(product * small, Real(2.0)), is_below);
    let product_slope = div<Real>((combined_63 * small + select(Real(0.0), combined_64, is_below)) * exp_term, Real(2.0)) + selected;
    let masked = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let size_slope = masked - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.482954545454545);
    let masked_2 = select(div<Real>(div<Real>(Real(-559.0) * size_slope * r, large) * far, Real(56.0)), Real(0.0), is_below);
    let far_slope = select(div<Real>(Real(-104.64234983766234) * size_slope * r, large) * r, Real(0.0), is_below) + masked_2;
    let combined_65 = Real(1.0) + far * (r * Real(9.982142857142858));
    let masked_3 = select(div<Real>(Real(-9.48125) * size_slope * r, large) * combined_65, Real(0.0), is_below);
    let combined_66 = Real(9.48125) * far_slope * r + masked_3;
    let combined_67 = Real(1.0) + combined_65 * (r * Real(9.48125));
    let masked_4 = select(div<Real>(div<Real>(Real(-1365.0) * size_slope * r, large) * combined_67, Real(152.0)), Real(0.0), is_below);
    let combined_68 = div<Real>(Real(1365.0) * combined_66 * r, Real(152.0)) + masked_4;
    let combined_69 = Real(1.0) + combined_67 * (r * Real(8.980263157894736));
    let masked_5 = select(div<Real>(div<Real>(Real(-407.0) * size_slope * r, large) * combined_69, Real(48.0)), Real(0.0), is_below);
    let combined_70 = div<Real>(Real(407.0) * combined_68 * r, Real(48.0)) + masked_5;
    let combined_71 = Real(1.0) + combined_69 * (r * Real(8.479166666666666));
    let masked_6 = select(div<Real>(div<Real>(Real(-1085.0) * size_slope * r, large) * combined_71, Real(136.0)), Real(0.0), is_below);
    let combined_72 = div<Real>(Real(1085.0) * combined_70 * r, Real(136.0)) + masked_6;
    let combined_73 = Real(1.0) + combined_71 * (r * Real(7.977941176470588));
    let masked_7 = select(div<Real>(Real(-7.4765625) * size_slope * r, large) * combined_73, Real(0.0), is_below);
    let combined_74 = Real(7.4765625) * combined_72 * r + masked_7;
    let combined_75 = Real(1.0) + combined_73 * (r * Real(7.4765625));
    let masked_8 = select(div<Real>(Real(-6.975) * size_slope * r, large) * combined_75, Real(0.0), is_below);
    let combined_76 = Real(6.975) * combined_74 * r + masked_8;
    let combined_77 = Real(1.0) + combined_75 * (r * Real(6.975));
    let masked_9 = select(div<Real>(div<Real>(Real(-725.0) * size_slope * r, large) * combined_77, Real(112.0)), Real(0.0), is_below);
    let combined_78 = div<Real>(Real(725.0) * combined_76 * r, Real(112.0)) + masked_9;
    let combined_79 = Real(1.0) + combined_77 * (r * Real(6.473214285714286));
    let masked_10 = select(div<Real>(div<Real>(Real(-621.0) * size_slope * r, large) * combined_79, Real(104.0)), Real(0.0), is_below);
    let combined_80 = div<Real>(Real(621.0) * combined_78 * r, Real(104.0)) + masked_10;
    let combined_81 = Real(1.0) + combined_79 * (r * Real(5.971153846153846));
    let masked_11 = select(div<Real>(Real(-5.46875) * size_slope * r, large) * combined_81, Real(0.0), is_below);
    let combined_82 = Real(5.46875) * combined_80 * r + masked_11;
    let combined_83 = Real(1.0) + combined_81 * (r * Real(5.46875));
    let masked_12 = select(div<Real>(div<Real>(Real(-437.0) * size_slope * r, large) * combined_83, Real(88.0)), Real(0.0), is_below);
    let combined_84 = div<Real>(Real(437.0) * combined_82 * r, Real(88.0)) + masked_12;
    let combined_85 = Real(1.0) + combined_83 * (r * Real(4.965909090909091));
    let masked_13 = select(div<Real>(Real(-4.4625) * size_slope * r, large) * combined_85, Real(0.0), is_below);
    let combined_86 = Real(4.4625) * combined_84 * r + masked_13;
    let combined_87 = Real(1.0) + combined_85 * (r * Real(4.4625));
    let masked_14 = select(div<Real>(div<Real>(Real(-95.0) * size_slope * r, large) * combined_87, Real(24.0)), Real(0.0), is_below);
    let combined_88 = div<Real>(Real(95.0) * combined_86 * r, Real(24.0)) + masked_14;
    let combined_89 = Real(1.0) + combined_87 * (r * Real(3.9583333333333335));
    let masked_15 = select(div<Real>(Real(-3.453125) * size_slope * r, large) * combined_89, Real(0.0), is_below);
    let combined_90 = Real(3.453125) * combined_88 * r + masked_15;
    let combined_91 = Real(1.0) + combined_89 * (r * Real(3.453125));
    let masked_16 = select(div<Real>(div<Real>(Real(-165.0) * size_slope * r, large) * combined_91, Real(56.0)), Real(0.0), is_below);
    let combined_92 = div<Real>(Real(165.0) * combined_90 * r, Real(56.0)) + masked_16;
    let combined_93 = Real(1.0) + combined_91 * (r * Real(2.9464285714285716));
    let masked_17 = select(div<Real>(Real(-2.4375) * size_slope * r, large) * combined_93, Real(0.0), is_below);
    let combined_94 = Real(2.4375) * combined_92 * r + masked_17;
    let combined_95 = Real(1.0) + combined_93 * (r * Real(2.4375));
    let masked_18 = select(div<Real>(Real(-1.925) * size_slope * r, large) * combined_95, Real(0.0), is_below);
    let combined_96 = Real(1.925) * combined_94 * r + masked_18;
    let combined_97 = Real(1.0) + combined_95 * (r * Real(1.925));
    let masked_19 = select(div<Real>(Real(-1.40625) * size_slope * r, large) * combined_97, Real(0.0), is_below);
    let combined_98 = Real(1.40625) * combined_96 * r + masked_19;
    let combined_99 = Real(1.0) + combined_97 * (r * Real(1.40625));
    let masked_20 = select(div<Real>(Real(-0.875) * size_slope * r, large) * combined_99, Real(0.0), is_below);
    let combined_100 = Real(0.875) * combined_98 * r + masked_20;
    let combined_101 = Real(1.0) + combined_99 * (r * Real(0.875));
    let masked_21 = select(div<Real>(Real(-0.3125) * size_slope * r, large) * combined_101, Real(0.0), is_below);
    let combined_102 = Real(0.3125) * combined_100 * r + masked_21;
    let combined_103 = Real(1.0) + combined_101 * (r * Real(0.3125));
    let masked_22 = select(div<Real>(Real(0.375) * size_slope * r, large) * combined_103, Real(0.0), is_below);
    let combined_104 = Real(-0.375) * combined_102 * r + masked_22;
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let combined_105 = Real(1.0) + combined_103 * (r * Real(-0.375));
    let masked_23 = select(div<Real>(neg<Real>(size_slope) * inverse_root * inverse_root * inverse_root * size_slope * combined_105, Real(2.0)), Real(0.0), is_below);
    return grad * select(div<Real>(combined_104 * size_slope * inverse_root + masked_23, Real(2.5066282746310002)), product_slope, is_below);"""


@elementwise("Real", x="Real")
def lgamma_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let log_size = log<Real>(size);
    let difference = Real(1.1447298858494002) - log_size - log<Real>(abs<Real>(sin<Real>(Real(3.141592653589793) * (x - rint<Real>(x)))));
    let minimum_size = minimum<Real>(size, Real(8.0));
    let steps = floor<Real>(minimum_size + Real(0.5));
    let t = minimum_size - steps;
    let fit = Real(2.7475390051909663e-07) * t + Real(-5.811277768921246e-07);
    let total = fit * t + Real(9.242852225162277e-07);
    let shifted = total * t + Real(-1.9743106888421067e-06);
    let combined = shifted * t + Real(4.3828545383846665e-06);
    let combined_2 = combined * t + Real(-9.45628851510172e-06);
    let combined_3 = combined_2 * t + Real(2.050601970174762e-05);
    let combined_4 = combined_3 * t + Real(-4.4923727564247656e-05);
    let combined_5 = combined_4 * t + Real(9.945761692157133e-05);
    let combined_6 = combined_5 * t + Real(-0.00022315497746292723);
    let combined_7 = combined_6 * t + Real(0.0005096695196526673);
    let combined_8 = combined_7 * t + Real(-0.0011927539009983087);
    let combined_9 = combined_8 * t + Real(0.002890510330865901);
    let combined_10 = combined_9 * t + Real(-0.007385551028935545);
    let combined_11 = combined_10 * t + Real(0.02058080842778338);
    let combined_12 = combined_11 * t + Real(-0.06735230105319563);
    let combined_13 = combined_12 * t + Real(0.3224670334241132);
    let combined_14 = combined_13 * t + Real(0.42278433509846713);
    let product = select(Real(1.0), t + Real(2.0), gt<Real>(steps, Real(2.0)));
    let chosen = select(product, product * (t + Real(3.0)), gt<Real>(steps, Real(3.0)));
    let selected = select(chosen, chosen * (t + Real(4.0)), gt<Real>(steps, Real(4.0)));
    let masked = select(selected, selected * (t + Real(5.0)), gt<Real>(steps, Real(5.0)));
    let masked_2 = select(masked, masked * (t + Real(6.0)), gt<Real>(steps, Real(6.0)));
    let masked_3 = select(masked_2, masked_2 * (t + Real(7.0)), gt<Real>(steps, Real(7.0)));
    let masked_4 = select(neg<Real>(log1p<Real>(t)), log<Real>(masked_3), gt<Real>(steps, Real(1.0)));
    let near = t * combined_14 + masked_4 - select(Real(0.0), log_size, eq<Real>(steps, Real(0.0)));
    let r = div<Real>(Real(1.0), size * size);
    let series = Real(0.00641025641025641) * r + Real(-0.0019175269175269176);
    let combined_15 = series * r + Real(0.0008417508417508417);
    let combined_16 = combined_15 * r + Real(-0.0005952380952380953);
    let combined_17 = combined_16 * r + Real(0.0007936507936507937);
    let combined_18 = combined_17 * r + Real(-0.002777777777777778);
    let combined_19 = combined_18 * r + Real(0.08333333333333333);
    let far = (size - Real(0.5)) * (log_size - Real(1.0)) + Real(0.41893853320467267) + div<Real>(combined_19, size);
    let positive = select(far, near, lt<Real>(size, Real(8.0)));
    let reflected = difference - positive;
    return select(select(positive, reflected, lt<Real>(x, Real(0.0))), Real(inf), eq<Real>(size, Real(inf)));"""


@elementwise("Real", grad="Real", x="Real")
def lgamma_scalar_backward() -> str:
    return """
    let is_below = lt<Real>(x, Real(0.0));
    let fraction = select(Real(0.25), x - rint<Real>(x), is_below);
    let start = select(x, Real(1.0) - x, is_below);
    let z = start + Real(10.0);
    let r = div<Real>(Real(1.0), z * z);
    let series = (((Real(0.08333333333333333) * r + Real(-0.021092796092796094)) * r + Real(0.007575757575757576)) * r + Real(-0.004166666666666667)) * r + Real(0.003968253968253968);
    let product = ((series * r + Real(-0.008333333333333333)) * r + Real(0.08333333333333333)) * r;
    let total = log<Real>(z) - div<Real>(Real(0.5), z) - product - div<Real>(Real(1.0), start + Real(9.0));
    let difference = total - div<Real>(Real(1.0), start + Real(8.0)) - div<Real>(Real(1.0), start + Real(7.0));
    let margin = difference - div<Real>(Real(1.0), start + Real(6.0)) - div<Real>(Real(1.0), start + Real(5.0));
    let gap = margin - div<Real>(Real(1.0), start + Real(4.0)) - div<Real>(Real(1.0), start + Real(3.0));
    let excess = gap - div<Real>(Real(1.0), start + Real(2.0)) - div<Real>(Real(1.0), start + Real(1.0)) - div<Real>(Real(1.0), start);
    let scaled = Real(3.141592653589793) * fraction;
    let chosen = select(excess - div<Real>(Real(3.141592653589793) * cos<Real>(scaled), sin<Real>(scaled)), Real(nan), eq<Real>(fraction, Real(0.0)));
    return grad * select(excess, chosen, is_below);"""


@elementwise("Real", x="Real")
def log_ndtr_scalar() -> str:
    return """
    let t = x * Real(0.7071067811865476);
    let is_below = lt<Real>(t, Real(0.0));
    let low = select(Real(0.0), t, is_below);
    let negated = neg<Real>(low);
    let is_below_2 = lt<Real>(negated, Real(0.0));
    let below = select(Real(0.0), negated, is_below_2);
    let size = select(negated, low, is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let product = Real(0.5) * select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let high = select(t, Real(0.0), is_below);
    return select(log1p<Real>(Real(-0.5) * erfc<Real>(high)), log<Real>(product) - low * low, is_below);"""


@elementwise("Real", grad="Real", x="Real")
def log_ndtr_scalar_backward() -> str:
    return """
    let t = x * Real(0.7071067811865476);
    let is_below = lt<Real>(t, Real(0.0));
    let low = select(Real(0.0), t, is_below);
    let negated = neg<Real>(low);
    let is_below_2 = lt<Real>(negated, Real(0.0));
    let below = select(Real(0.0), negated, is_below_2);
    let product = Real(4.0) * select(Real(0.0), select(Real(0.0), Real(-0.7071067811865476) * below, is_below), is_below_2);
    let exp_term = exp<Real>(below * below);
    let low_slope = select(Real(0.0), Real(0.7071067811865476), is_below);
    let size_slope = select(select(Real(0.0), Real(-0.7071067811865476), is_below), low_slope, is_below_2);
    let size = select(negated, low, is_below_2);
    let total = size + Real(4.0);
    let q = Real(1.0) - div<Real>(Real(8.0), total);
    let q_slope = div<Real>(div<Real>(Real(8.0) * size_slope, total), total);
    let fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    let scaled = (div<Real>(div<Real>(Real(3.862163290193145e-09) * size_slope, total), total) * q + q_slope * fit) * q;
    let shifted = fit * q + Real(-6.272412701927759e-09);
    let combined = shifted * q + Real(-8.178691991062384e-09);
    let combined_2 = combined * q + Real(5.341721463372293e-08);
    let product_slope = ((scaled + q_slope * shifted) * q + q_slope * combined) * q + q_slope * combined_2;
    let combined_3 = combined_2 * q + Real(3.5559562140052115e-08);
    let combined_4 = combined_3 * q + Real(-4.109010327406522e-07);
    let weighted = ((product_slope * q + q_slope * combined_3) * q + q_slope * combined_4) * q;
    let combined_5 = combined_4 * q + Real(1.4902980276613844e-07);
    let combined_6 = combined_5 * q + Real(2.8536197868466286e-06);
    let combined_7 = combined_6 * q + Real(-5.612570177224829e-06);
    let combined_8 = ((weighted + q_slope * combined_5) * q + q_slope * combined_6) * q + q_slope * combined_7;
    let combined_9 = combined_7 * q + Real(-1.2199058971039975e-05);
    let combined_10 = combined_9 * q + Real(7.531155892581035e-05);
    let weighted_2 = ((combined_8 * q + q_slope * combined_9) * q + q_slope * combined_10) * q;
    let combined_11 = combined_10 * q + Real(-9.962850206092407e-05);
    let combined_12 = combined_11 * q + Real(-0.00037888685709194423);
    let combined_13 = combined_12 * q + Real(0.0025159850162743474);
    let combined_14 = ((weighted_2 + q_slope * combined_11) * q + q_slope * combined_12) * q + q_slope * combined_13;
    let combined_15 = combined_13 * q + Real(-0.00809886698996213);
    let combined_16 = combined_15 * q + Real(0.0185837577659216);
    let weighted_3 = ((combined_14 * q + q_slope * combined_15) * q + q_slope * combined_16) * q;
    let combined_17 = combined_16 * q + Real(-0.033165182910251834);
    let combined_18 = combined_17 * q + Real(0.04686641749932586);
    let combined_19 = combined_18 * q + Real(-0.05051953301792647);
    let combined_20 = ((weighted_3 + q_slope * combined_17) * q + q_slope * combined_18) * q + q_slope * combined_19;
    let combined_21 = combined_19 * q + Real(0.0340485271273431);
    let combined_22 = combined_21 * q + Real(0.007689826051305081);
    let weighted_4 = ((combined_20 * q + q_slope * combined_21) * q + q_slope * combined_22) * q;
    let combined_23 = combined_22 * q + Real(-0.06981055842028125);
    let combined_24 = size + Real(0.5);
    let combined_25 = combined_23 * q + Real(0.6164975593127763);
    let ratio = div<Real>(div<Real>(size_slope * combined_25, combined_24), combined_24);
    let positive_slope = div<Real>(weighted_4 + q_slope * combined_23, combined_24) - ratio;
    let chosen_slope = select(positive_slope, product * exp_term - positive_slope, is_below_2);
    let positive = div<Real>(combined_25, combined_24);
    let quotient = div<Real>(chosen_slope, select(positive, Real(2.0) * exp_term - positive, is_below_2));
    let difference_slope = quotient - Real(2.0) * select(Real(0.0), Real(0.7071067811865476) * low, is_below);
    let high = select(t, Real(0.0), is_below);
    let fraction = div<Real>(Real(0.7978845608028655) * exp<Real>(neg<Real>(high) * high), Real(1.0) - div<Real>(erfc<Real>(high), Real(2.0)));
    return grad * select(select(div<Real>(fraction, Real(2.0)), Real(0.0), is_below), difference_slope, is_below);"""


@elementwise("Real", x="Real")
def ndtr_scalar() -> str:
    return """
    return Real(0.5) * erfc<Real>(x * Real(-0.7071067811865476));"""


@elementwise("Real", grad="Real", x="Real")
def ndtr_scalar_backward() -> str:
    return """
    return div<Real>(Real(0.7978845608028655) * grad * exp<Real>(Real(-0.5000000000000001) * x * x), Real(2.0));"""


@elementwise("Real", x="Real")
def ndtri_scalar() -> str:
    return """
    let product = Real(2.0) * minimum<Real>(x, Real(1.0) - x);
    let magnitude = abs<Real>(Real(2.0) * x - Real(1.0));
    let is_below = lt<Real>(magnitude, Real(0.5));
    let logarithm = select(log<Real>(product * (Real(1.0) + magnitude)), log1p<Real>(neg<Real>(magnitude) * magnitude), is_below);
    let middle = Real(4.330746750799873) + div<Real>(logarithm, Real(2.0));
    let root = sqrt<Real>(sqrt<Real>(middle * middle - div<Real>(logarithm, Real(0.147))) - middle);
    let y = select(root, magnitude * Real(0.8862269254527579), lt<Real>(magnitude, Real(0.05)));
    let scaled = y * y;
    let weighted = (magnitude - erf<Real>(y)) * exp<Real>(scaled);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let chosen = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_product = log<Real>(product);
    let weighted_2 = Real(0.8862269254527579) * select((log<Real>(chosen) - scaled - log_product) * chosen, weighted, is_below);
    let combined_3 = y + weighted_2;
    let weighted_3 = combined_3 * combined_3;
    let weighted_4 = (magnitude - erf<Real>(combined_3)) * exp<Real>(weighted_3);
    let is_below_3 = lt<Real>(combined_3, Real(0.0));
    let selected = select(Real(0.0), combined_3, is_below_3);
    let masked = select(combined_3, neg<Real>(combined_3), is_below_3);
    let difference = Real(1.0) - div<Real>(Real(8.0), masked + Real(4.0));
    let combined_4 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    let combined_5 = (((combined_4 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    let combined_6 = (((combined_5 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    let combined_7 = (((combined_6 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    let combined_8 = (((combined_7 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    let ratio = div<Real>(((combined_8 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763), masked + Real(0.5));
    let masked_2 = select(ratio, Real(2.0) * exp<Real>(selected * selected) - ratio, is_below_3);
    let weighted_5 = Real(0.8862269254527579) * select((log<Real>(masked_2) - weighted_3 - log_product) * masked_2, weighted_4, is_below);
    let combined_9 = combined_3 + weighted_5;
    let weighted_6 = combined_9 * combined_9;
    let weighted_7 = (magnitude - erf<Real>(combined_9)) * exp<Real>(weighted_6);
    let is_below_4 = lt<Real>(combined_9, Real(0.0));
    let masked_3 = select(Real(0.0), combined_9, is_below_4);
    let masked_4 = select(combined_9, neg<Real>(combined_9), is_below_4);
    let margin = Real(1.0) - div<Real>(Real(8.0), masked_4 + Real(4.0));
    let combined_10 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    let combined_11 = (((combined_10 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    let combined_12 = (((combined_11 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    let combined_13 = (((combined_12 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    let combined_14 = (((combined_13 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    let quotient = div<Real>(((combined_14 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763), masked_4 + Real(0.5));
    let masked_5 = select(quotient, Real(2.0) * exp<Real>(masked_3 * masked_3) - quotient, is_below_4);
    let weighted_8 = Real(0.8862269254527579) * select((log<Real>(masked_5) - weighted_6 - log_product) * masked_5, weighted_7, is_below);
    return copysign<Real>(Real(1.4142135623730951) * select(combined_9 + weighted_8, Real(inf), eq<Real>(product, Real(0.0))), x - Real(0.5));"""


@elementwise("Real", grad="Real", out="Real")
def ndtri_scalar_backward() -> str:
    return """
    return grad * Real(2.5066282746310002) * exp<Real>(Real(0.5) * out * out);"""


@elementwise("Real", x="Real", y="Real")
def xlog1py_scalar() -> str:
    return """
    return select(x * log1p<Real>(y), Real(0.0), bitwise_and<bool>(eq<Real>(x, Real(0.0)), bitwise_not<bool>(ne<Real>(y, y))));"""


@pointwise
def xlog1py__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let is_equal = eq<Real>(load_x(i), Real(0.0));
        let chosen = select(load_grad(i) * log1p<Real>(load_y(i)), Real(0.0), bitwise_and<bool>(is_equal, le<Real>(load_y(i), Real(-1.0))));
        let ratio = div<Real>(fenced(load_grad(i) * load_x(i)), select(Real(1.0) + load_y(i), Real(1.0), bitwise_and<bool>(is_equal, eq<Real>(load_y(i), Real(-1.0)))));
        store_x_grad(i, chosen);
        store_y_grad(i, ratio);
    }
    """


class SpecialKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _erf_root(self, share: WgpuArray, tail: WgpuArray) -> WgpuArray:
        return _erf_root_scalar(share, tail)

    def digamma(self, x: WgpuArray) -> WgpuArray:
        return digamma_scalar(x)

    def digamma__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [digamma_scalar_backward(grad, x)]

    def entr(self, x: WgpuArray) -> WgpuArray:
        return entr_scalar(x)

    def entr__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [entr_scalar_backward(grad, x)]

    def erfcx(self, x: WgpuArray) -> WgpuArray:
        return erfcx_scalar(x)

    def erfcx__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [erfcx_scalar_backward(grad, x)]

    def erfinv(self, x: WgpuArray) -> WgpuArray:
        return erfinv_scalar(x)

    def erfinv__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [erfinv_scalar_backward(grad, out)]

    def i0(self, x: WgpuArray) -> WgpuArray:
        return i0_scalar(x)

    def i0__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [i0_scalar_backward(grad, x)]

    def i0e(self, x: WgpuArray) -> WgpuArray:
        return i0e_scalar(x)

    def i0e__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [i0e_scalar_backward(grad, x)]

    def i1(self, x: WgpuArray) -> WgpuArray:
        return i1_scalar(x)

    def i1__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [i1_scalar_backward(grad, x)]

    def i1e(self, x: WgpuArray) -> WgpuArray:
        return i1e_scalar(x)

    def i1e__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [i1e_scalar_backward(grad, x)]

    def lgamma(self, x: WgpuArray) -> WgpuArray:
        return lgamma_scalar(x)

    def lgamma__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [lgamma_scalar_backward(grad, x)]

    def log_ndtr(self, x: WgpuArray) -> WgpuArray:
        return log_ndtr_scalar(x)

    def log_ndtr__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [log_ndtr_scalar_backward(grad, x)]

    def ndtr(self, x: WgpuArray) -> WgpuArray:
        return ndtr_scalar(x)

    def ndtr__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [ndtr_scalar_backward(grad, x)]

    def ndtri(self, x: WgpuArray) -> WgpuArray:
        return ndtri_scalar(x)

    def ndtri__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [ndtri_scalar_backward(grad, out)]

    def xlog1py(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return xlog1py_scalar(x, y)

    def xlog1py__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return xlog1py__row_backward.gradients(grad.shape, wanted, grad, x, y)
