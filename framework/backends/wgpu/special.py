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
    let product_2 = (share - erf<Real>(y)) * exp<Real>(product);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let scaled = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_tail = log<Real>(tail);
    let product_3 = Real(0.8862269254527579) * select((log<Real>(scaled) - product - log_tail) * scaled, product_2, is_below);
    let total_5 = y + product_3;
    let product_4 = total_5 * total_5;
    let product_5 = (share - erf<Real>(total_5)) * exp<Real>(product_4);
    let is_below_3 = lt<Real>(total_5, Real(0.0));
    let chosen = select(Real(0.0), total_5, is_below_3);
    let selected = select(total_5, neg<Real>(total_5), is_below_3);
    let difference = Real(1.0) - div<Real>(Real(8.0), selected + Real(4.0));
    let total_6 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    let total_7 = (((total_6 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    let total_8 = (((total_7 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    let total_9 = (((total_8 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    let total_10 = (((total_9 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    let ratio = div<Real>(((total_10 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763), selected + Real(0.5));
    let selected_2 = select(ratio, Real(2.0) * exp<Real>(chosen * chosen) - ratio, is_below_3);
    let product_6 = Real(0.8862269254527579) * select((log<Real>(selected_2) - product_4 - log_tail) * selected_2, product_5, is_below);
    let total_11 = total_5 + product_6;
    let product_7 = total_11 * total_11;
    let product_8 = (share - erf<Real>(total_11)) * exp<Real>(product_7);
    let is_below_4 = lt<Real>(total_11, Real(0.0));
    let selected_3 = select(Real(0.0), total_11, is_below_4);
    let selected_4 = select(total_11, neg<Real>(total_11), is_below_4);
    let difference_2 = Real(1.0) - div<Real>(Real(8.0), selected_4 + Real(4.0));
    let total_12 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    let total_13 = (((total_12 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    let total_14 = (((total_13 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    let total_15 = (((total_14 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    let total_16 = (((total_15 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    let quotient = div<Real>(((total_16 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763), selected_4 + Real(0.5));
    let selected_5 = select(quotient, Real(2.0) * exp<Real>(selected_3 * selected_3) - quotient, is_below_4);
    let product_9 = Real(0.8862269254527579) * select((log<Real>(selected_5) - product_7 - log_tail) * selected_5, product_8, is_below);
    let total_17 = total_11 + product_9;
    return select(total_17, Real(inf), eq<Real>(tail, Real(0.0)));"""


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
    let total_2 = total * r + Real(-0.004166666666666667);
    let total_3 = total_2 * r + Real(0.003968253968253968);
    let total_4 = total_3 * r + Real(-0.008333333333333333);
    let total_5 = total_4 * r + Real(0.08333333333333333);
    let difference = log<Real>(z) - div<Real>(Real(0.5), z) - total_5 * r;
    let difference_2 = difference - div<Real>(Real(1.0), start + Real(9.0));
    let difference_3 = difference_2 - div<Real>(Real(1.0), start + Real(8.0));
    let difference_4 = difference_3 - div<Real>(Real(1.0), start + Real(7.0));
    let difference_5 = difference_4 - div<Real>(Real(1.0), start + Real(6.0));
    let difference_6 = difference_5 - div<Real>(Real(1.0), start + Real(5.0));
    let difference_7 = difference_6 - div<Real>(Real(1.0), start + Real(4.0));
    let difference_8 = difference_7 - div<Real>(Real(1.0), start + Real(3.0));
    let difference_9 = difference_8 - div<Real>(Real(1.0), start + Real(2.0));
    let difference_10 = difference_9 - div<Real>(Real(1.0), start + Real(1.0));
    let difference_11 = difference_10 - div<Real>(Real(1.0), start);
    let product = Real(3.141592653589793) * fraction;
    let chosen = select(difference_11 - div<Real>(Real(3.141592653589793) * cos<Real>(product), sin<Real>(product)), Real(nan), eq<Real>(fraction, Real(0.0)));
    return select(difference_11, chosen, is_below);"""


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
    let r_slope = div<Real>(fenced(fenced(Real(-2.0) * start_slope) * z) * r, product);
    let series_slope = div<Real>(r_slope, Real(12.0));
    let series = Real(0.08333333333333333) * r + Real(-0.021092796092796094);
    let total = series_slope * r + r_slope * series;
    let total_2 = series * r + Real(0.007575757575757576);
    let total_3 = total * r + r_slope * total_2;
    let total_4 = total_2 * r + Real(-0.004166666666666667);
    let total_5 = total_3 * r + r_slope * total_4;
    let total_6 = total_4 * r + Real(0.003968253968253968);
    let total_7 = total_5 * r + r_slope * total_6;
    let total_8 = total_6 * r + Real(-0.008333333333333333);
    let total_9 = total_7 * r + r_slope * total_8;
    let total_10 = total_8 * r + Real(0.08333333333333333);
    let total_slope = log_slope + div<Real>(div<Real>(log_slope, z), Real(2.0)) - (total_9 * r + r_slope * total_10);
    let total_11 = start + Real(9.0);
    let total_12 = total_slope + div<Real>(div<Real>(start_slope, total_11), total_11);
    let total_13 = start + Real(8.0);
    let total_14 = total_12 + div<Real>(div<Real>(start_slope, total_13), total_13);
    let total_15 = start + Real(7.0);
    let total_16 = total_14 + div<Real>(div<Real>(start_slope, total_15), total_15);
    let total_17 = start + Real(6.0);
    let total_18 = total_16 + div<Real>(div<Real>(start_slope, total_17), total_17);
    let total_19 = start + Real(5.0);
    let total_20 = total_18 + div<Real>(div<Real>(start_slope, total_19), total_19);
    let total_21 = start + Real(4.0);
    let total_22 = total_20 + div<Real>(div<Real>(start_slope, total_21), total_21);
    let total_23 = start + Real(3.0);
    let total_24 = total_22 + div<Real>(div<Real>(start_slope, total_23), total_23);
    let total_25 = start + Real(2.0);
    let total_26 = total_24 + div<Real>(div<Real>(start_slope, total_25), total_25);
    let total_27 = start + Real(1.0);
    let total_28 = total_26 + div<Real>(div<Real>(start_slope, total_27), total_27);
    let total_29 = total_28 + div<Real>(div<Real>(start_slope, start), start);
    let product_2 = Real(3.141592653589793) * fraction;
    let cos_term = cos<Real>(product_2);
    let sin_term = sin<Real>(product_2);
    let chosen = select(Real(0.0), div<Real>(div<Real>(fenced(Real(-9.869604401089358) * cos_term) * cos_term, sin_term), sin_term), is_below);
    let chosen_slope = select(total_29 - (select(Real(0.0), Real(-9.869604401089358), is_below) + chosen), Real(0.0), eq<Real>(fraction, Real(0.0)));
    return grad * select(total_29, chosen_slope, is_below);"""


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
    let total_2 = total * q + Real(-8.178691991062384e-09);
    let total_3 = total_2 * q + Real(5.341721463372293e-08);
    let total_4 = total_3 * q + Real(3.5559562140052115e-08);
    let total_5 = total_4 * q + Real(-4.109010327406522e-07);
    let total_6 = total_5 * q + Real(1.4902980276613844e-07);
    let total_7 = total_6 * q + Real(2.8536197868466286e-06);
    let total_8 = total_7 * q + Real(-5.612570177224829e-06);
    let total_9 = total_8 * q + Real(-1.2199058971039975e-05);
    let total_10 = total_9 * q + Real(7.531155892581035e-05);
    let total_11 = total_10 * q + Real(-9.962850206092407e-05);
    let total_12 = total_11 * q + Real(-0.00037888685709194423);
    let total_13 = total_12 * q + Real(0.0025159850162743474);
    let total_14 = total_13 * q + Real(-0.00809886698996213);
    let total_15 = total_14 * q + Real(0.0185837577659216);
    let total_16 = total_15 * q + Real(-0.033165182910251834);
    let total_17 = total_16 * q + Real(0.04686641749932586);
    let total_18 = total_17 * q + Real(-0.05051953301792647);
    let total_19 = total_18 * q + Real(0.0340485271273431);
    let total_20 = total_19 * q + Real(0.007689826051305081);
    let total_21 = total_20 * q + Real(-0.06981055842028125);
    let total_22 = total_21 * q + Real(0.6164975593127763);
    let positive = div<Real>(total_22, size + Real(0.5));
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
    let total_2 = fenced(fit_slope) * q + q_slope * fit;
    let total_3 = fit * q + Real(-6.272412701927759e-09);
    let total_4 = total_2 * q + q_slope * total_3;
    let total_5 = total_3 * q + Real(-8.178691991062384e-09);
    let total_6 = total_4 * q + q_slope * total_5;
    let total_7 = total_5 * q + Real(5.341721463372293e-08);
    let total_8 = total_6 * q + q_slope * total_7;
    let total_9 = total_7 * q + Real(3.5559562140052115e-08);
    let total_10 = total_8 * q + q_slope * total_9;
    let total_11 = total_9 * q + Real(-4.109010327406522e-07);
    let total_12 = total_10 * q + q_slope * total_11;
    let total_13 = total_11 * q + Real(1.4902980276613844e-07);
    let total_14 = total_12 * q + q_slope * total_13;
    let total_15 = total_13 * q + Real(2.8536197868466286e-06);
    let total_16 = total_14 * q + q_slope * total_15;
    let total_17 = total_15 * q + Real(-5.612570177224829e-06);
    let total_18 = total_16 * q + q_slope * total_17;
    let total_19 = total_17 * q + Real(-1.2199058971039975e-05);
    let total_20 = total_18 * q + q_slope * total_19;
    let total_21 = total_19 * q + Real(7.531155892581035e-05);
    let total_22 = total_20 * q + q_slope * total_21;
    let total_23 = total_21 * q + Real(-9.962850206092407e-05);
    let total_24 = total_22 * q + q_slope * total_23;
    let total_25 = total_23 * q + Real(-0.00037888685709194423);
    let total_26 = total_24 * q + q_slope * total_25;
    let total_27 = total_25 * q + Real(0.0025159850162743474);
    let total_28 = total_26 * q + q_slope * total_27;
    let total_29 = total_27 * q + Real(-0.00809886698996213);
    let total_30 = total_28 * q + q_slope * total_29;
    let total_31 = total_29 * q + Real(0.0185837577659216);
    let total_32 = total_30 * q + q_slope * total_31;
    let total_33 = total_31 * q + Real(-0.033165182910251834);
    let total_34 = total_32 * q + q_slope * total_33;
    let total_35 = total_33 * q + Real(0.04686641749932586);
    let total_36 = total_34 * q + q_slope * total_35;
    let total_37 = total_35 * q + Real(-0.05051953301792647);
    let total_38 = total_36 * q + q_slope * total_37;
    let total_39 = total_37 * q + Real(0.0340485271273431);
    let total_40 = total_38 * q + q_slope * total_39;
    let total_41 = total_39 * q + Real(0.007689826051305081);
    let total_42 = total_40 * q + q_slope * total_41;
    let total_43 = total_41 * q + Real(-0.06981055842028125);
    let total_44 = total_42 * q + q_slope * total_43;
    let total_45 = size + Real(0.5);
    let total_46 = total_43 * q + Real(0.6164975593127763);
    let positive = div<Real>(total_46, total_45);
    let positive_slope = div<Real>(total_44, total_45) - div<Real>(size_slope * positive, total_45);
    let difference_slope = fenced(Real(4.0) * select(Real(0.0), below, is_below)) * exp<Real>(below * below) - positive_slope;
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
    let product_2 = (magnitude - erf<Real>(y)) * exp<Real>(product);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let scaled = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_difference = log<Real>(difference);
    let product_3 = Real(0.8862269254527579) * select((log<Real>(scaled) - product - log_difference) * scaled, product_2, is_below);
    let total_5 = y + product_3;
    let product_4 = total_5 * total_5;
    let product_5 = (magnitude - erf<Real>(total_5)) * exp<Real>(product_4);
    let is_below_3 = lt<Real>(total_5, Real(0.0));
    let chosen = select(Real(0.0), total_5, is_below_3);
    let selected = select(total_5, neg<Real>(total_5), is_below_3);
    let difference_2 = Real(1.0) - div<Real>(Real(8.0), selected + Real(4.0));
    let total_6 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    let total_7 = (((total_6 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    let total_8 = (((total_7 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    let total_9 = (((total_8 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    let total_10 = (((total_9 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    let ratio = div<Real>(((total_10 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763), selected + Real(0.5));
    let selected_2 = select(ratio, Real(2.0) * exp<Real>(chosen * chosen) - ratio, is_below_3);
    let product_6 = Real(0.8862269254527579) * select((log<Real>(selected_2) - product_4 - log_difference) * selected_2, product_5, is_below);
    let total_11 = total_5 + product_6;
    let product_7 = total_11 * total_11;
    let product_8 = (magnitude - erf<Real>(total_11)) * exp<Real>(product_7);
    let is_below_4 = lt<Real>(total_11, Real(0.0));
    let selected_3 = select(Real(0.0), total_11, is_below_4);
    let selected_4 = select(total_11, neg<Real>(total_11), is_below_4);
    let difference_3 = Real(1.0) - div<Real>(Real(8.0), selected_4 + Real(4.0));
    let total_12 = (((Real(4.827704112741432e-10) * difference_3 + Real(7.856076819159532e-10)) * difference_3 + Real(-6.272412701927759e-09)) * difference_3 + Real(-8.178691991062384e-09)) * difference_3 + Real(5.341721463372293e-08);
    let total_13 = (((total_12 * difference_3 + Real(3.5559562140052115e-08)) * difference_3 + Real(-4.109010327406522e-07)) * difference_3 + Real(1.4902980276613844e-07)) * difference_3 + Real(2.8536197868466286e-06);
    let total_14 = (((total_13 * difference_3 + Real(-5.612570177224829e-06)) * difference_3 + Real(-1.2199058971039975e-05)) * difference_3 + Real(7.531155892581035e-05)) * difference_3 + Real(-9.962850206092407e-05);
    let total_15 = (((total_14 * difference_3 + Real(-0.00037888685709194423)) * difference_3 + Real(0.0025159850162743474)) * difference_3 + Real(-0.00809886698996213)) * difference_3 + Real(0.0185837577659216);
    let total_16 = (((total_15 * difference_3 + Real(-0.033165182910251834)) * difference_3 + Real(0.04686641749932586)) * difference_3 + Real(-0.05051953301792647)) * difference_3 + Real(0.0340485271273431);
    let quotient = div<Real>(((total_16 * difference_3 + Real(0.007689826051305081)) * difference_3 + Real(-0.06981055842028125)) * difference_3 + Real(0.6164975593127763), selected_4 + Real(0.5));
    let selected_5 = select(quotient, Real(2.0) * exp<Real>(selected_3 * selected_3) - quotient, is_below_4);
    let product_9 = Real(0.8862269254527579) * select((log<Real>(selected_5) - product_7 - log_difference) * selected_5, product_8, is_below);
    return copysign<Real>(select(total_11 + product_9, Real(inf), eq<Real>(difference, Real(0.0))), x);"""


@elementwise("Real", grad="Real", out="Real")
def erfinv_scalar_backward() -> str:
    return """
    return fenced(grad * Real(0.8862269254527579)) * exp<Real>(out * out);"""


@elementwise("Real", x="Real")
def i0_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * fenced(t * Real(0.0009182736455463728))) * fenced(t * Real(0.0009765625));
    let product = (Real(1.0) + (Real(1.0) + near * fenced(t * Real(0.001040582726326743))) * fenced(t * Real(0.0011111111111111111))) * fenced(t * Real(0.0011890606420927466));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * fenced(t * Real(0.0012755102040816326))) * fenced(t * Real(0.0013717421124828531));
    let product_2 = (Real(1.0) + (Real(1.0) + total * fenced(t * Real(0.0014792899408284023))) * fenced(t * Real(0.0016))) * fenced(t * Real(0.001736111111111111));
    let total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * fenced(t * Real(0.001890359168241966))) * fenced(t * Real(0.002066115702479339));
    let product_3 = (Real(1.0) + (Real(1.0) + total_2 * fenced(t * Real(0.0022675736961451248))) * fenced(t * Real(0.0025))) * fenced(t * Real(0.002770083102493075));
    let total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * fenced(t * Real(0.0030864197530864196))) * fenced(t * Real(0.0034602076124567475));
    let product_4 = (Real(1.0) + (Real(1.0) + total_3 * fenced(t * Real(0.00390625))) * fenced(t * Real(0.0044444444444444444))) * fenced(t * Real(0.00510204081632653));
    let total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * fenced(t * Real(0.005917159763313609))) * fenced(t * Real(0.006944444444444444));
    let product_5 = (Real(1.0) + (Real(1.0) + total_4 * fenced(t * Real(0.008264462809917356))) * fenced(t * Real(0.01))) * fenced(t * Real(0.012345679012345678));
    let total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * fenced(t * Real(0.015625))) * fenced(t * Real(0.02040816326530612));
    let product_6 = (Real(1.0) + (Real(1.0) + total_5 * fenced(t * Real(0.027777777777777776))) * fenced(t * Real(0.04))) * fenced(t * Real(0.0625));
    let product_7 = (Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * fenced(t * Real(0.1111111111111111))) * fenced(t * Real(0.25))) * t;
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * fenced(r * Real(10.005952380952381))) * fenced(r * Real(9.50625));
    let product_8 = (Real(1.0) + (Real(1.0) + far * fenced(r * Real(9.006578947368421))) * fenced(r * Real(8.506944444444445))) * fenced(r * Real(8.007352941176471));
    let total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * fenced(r * Real(7.5078125))) * fenced(r * Real(7.008333333333334));
    let product_9 = (Real(1.0) + (Real(1.0) + total_6 * fenced(r * Real(6.508928571428571))) * fenced(r * Real(6.009615384615385))) * fenced(r * Real(5.510416666666667));
    let total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * fenced(r * Real(5.011363636363637))) * fenced(r * Real(4.5125));
    let product_10 = (Real(1.0) + (Real(1.0) + total_7 * fenced(r * Real(4.013888888888889))) * fenced(r * Real(3.515625))) * fenced(r * Real(3.017857142857143));
    let total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_10) * fenced(r * Real(2.5208333333333335))) * fenced(r * Real(2.025));
    let product_11 = (Real(1.0) + (Real(1.0) + total_8 * fenced(r * Real(1.53125))) * fenced(r * Real(1.0416666666666667))) * fenced(r * Real(0.5625));
    let ratio = div<Real>((Real(1.0) + (Real(1.0) + product_11) * fenced(r * Real(0.125))) * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002));
    let chosen = select(ratio, (Real(1.0) + product_7) * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    return select(fenced(chosen * root) * root, Real(inf), eq<Real>(abs<Real>(root), Real(inf)));"""


@elementwise("Real", grad="Real", x="Real")
def i0_scalar_backward() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * fenced(t * Real(0.00089126559714795))) * fenced(t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * fenced(t * Real(0.0010080645161290322))) * fenced(t * Real(0.001075268817204301))) * fenced(t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * fenced(t * Real(0.0012315270935960591))) * fenced(t * Real(0.0013227513227513227));
    let product_2 = (Real(1.0) + (Real(1.0) + total * fenced(t * Real(0.0014245014245014246))) * fenced(t * Real(0.0015384615384615385))) * fenced(t * Real(0.0016666666666666668));
    let total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * fenced(t * Real(0.0018115942028985507))) * fenced(t * Real(0.001976284584980237));
    let product_3 = (Real(1.0) + (Real(1.0) + total_2 * fenced(t * Real(0.0021645021645021645))) * fenced(t * Real(0.002380952380952381))) * fenced(t * Real(0.002631578947368421));
    let total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * fenced(t * Real(0.0029239766081871343))) * fenced(t * Real(0.0032679738562091504));
    let product_4 = (Real(1.0) + (Real(1.0) + total_3 * fenced(t * Real(0.003676470588235294))) * fenced(t * Real(0.004166666666666667))) * fenced(t * Real(0.004761904761904762));
    let total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * fenced(t * Real(0.005494505494505495))) * fenced(t * Real(0.00641025641025641));
    let product_5 = (Real(1.0) + (Real(1.0) + total_4 * fenced(t * Real(0.007575757575757576))) * fenced(t * Real(0.00909090909090909))) * fenced(t * Real(0.011111111111111112));
    let total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * fenced(t * Real(0.013888888888888888))) * fenced(t * Real(0.017857142857142856));
    let product_6 = (Real(1.0) + (Real(1.0) + total_5 * fenced(t * Real(0.023809523809523808))) * fenced(t * Real(0.03333333333333333))) * fenced(t * Real(0.05));
    let total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * fenced(t * Real(0.08333333333333333))) * fenced(t * Real(0.16666666666666666));
    let ratio = div<Real>((Real(1.0) + total_6 * fenced(t * Real(0.5))) * small, Real(2.0));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * fenced(r * Real(9.982142857142858))) * fenced(r * Real(9.48125));
    let product_7 = (Real(1.0) + (Real(1.0) + far * fenced(r * Real(8.980263157894736))) * fenced(r * Real(8.479166666666666))) * fenced(r * Real(7.977941176470588));
    let total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * fenced(r * Real(7.4765625))) * fenced(r * Real(6.975));
    let product_8 = (Real(1.0) + (Real(1.0) + total_7 * fenced(r * Real(6.473214285714286))) * fenced(r * Real(5.971153846153846))) * fenced(r * Real(5.46875));
    let total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * fenced(r * Real(4.965909090909091))) * fenced(r * Real(4.4625));
    let product_9 = (Real(1.0) + (Real(1.0) + total_8 * fenced(r * Real(3.9583333333333335))) * fenced(r * Real(3.453125))) * fenced(r * Real(2.9464285714285716));
    let total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * fenced(r * Real(2.4375))) * fenced(r * Real(1.925));
    let product_10 = (Real(1.0) + (Real(1.0) + total_9 * fenced(r * Real(1.40625))) * fenced(r * Real(0.875))) * fenced(r * Real(0.3125));
    let product_11 = fenced(difference * (Real(1.0) + (Real(1.0) + product_10) * fenced(r * Real(-0.375)))) * div<Real>(Real(1.0), sqrt<Real>(large));
    let selected = select(div<Real>(product_11, Real(2.5066282746310002)), ratio * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    let selected_2 = select(fenced(selected * root) * root, copysign<Real>(Real(inf), x), eq<Real>(abs<Real>(root), Real(inf)));
    return grad * selected_2;"""


@elementwise("Real", x="Real")
def i0e_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008650519031141869);
    let total = Real(1.0) + near * fenced(t * Real(0.0009182736455463728));
    let total_2 = Real(1.0) + total * fenced(t * Real(0.0009765625));
    let total_3 = Real(1.0) + total_2 * fenced(t * Real(0.001040582726326743));
    let total_4 = Real(1.0) + total_3 * fenced(t * Real(0.0011111111111111111));
    let total_5 = Real(1.0) + total_4 * fenced(t * Real(0.0011890606420927466));
    let total_6 = Real(1.0) + total_5 * fenced(t * Real(0.0012755102040816326));
    let total_7 = Real(1.0) + total_6 * fenced(t * Real(0.0013717421124828531));
    let total_8 = Real(1.0) + total_7 * fenced(t * Real(0.0014792899408284023));
    let total_9 = Real(1.0) + total_8 * fenced(t * Real(0.0016));
    let total_10 = Real(1.0) + total_9 * fenced(t * Real(0.001736111111111111));
    let total_11 = Real(1.0) + total_10 * fenced(t * Real(0.001890359168241966));
    let total_12 = Real(1.0) + total_11 * fenced(t * Real(0.002066115702479339));
    let total_13 = Real(1.0) + total_12 * fenced(t * Real(0.0022675736961451248));
    let total_14 = Real(1.0) + total_13 * fenced(t * Real(0.0025));
    let total_15 = Real(1.0) + total_14 * fenced(t * Real(0.002770083102493075));
    let total_16 = Real(1.0) + total_15 * fenced(t * Real(0.0030864197530864196));
    let total_17 = Real(1.0) + total_16 * fenced(t * Real(0.0034602076124567475));
    let total_18 = Real(1.0) + total_17 * fenced(t * Real(0.00390625));
    let total_19 = Real(1.0) + total_18 * fenced(t * Real(0.0044444444444444444));
    let total_20 = Real(1.0) + total_19 * fenced(t * Real(0.00510204081632653));
    let total_21 = Real(1.0) + total_20 * fenced(t * Real(0.005917159763313609));
    let total_22 = Real(1.0) + total_21 * fenced(t * Real(0.006944444444444444));
    let total_23 = Real(1.0) + total_22 * fenced(t * Real(0.008264462809917356));
    let total_24 = Real(1.0) + total_23 * fenced(t * Real(0.01));
    let total_25 = Real(1.0) + total_24 * fenced(t * Real(0.012345679012345678));
    let total_26 = Real(1.0) + total_25 * fenced(t * Real(0.015625));
    let total_27 = Real(1.0) + total_26 * fenced(t * Real(0.02040816326530612));
    let total_28 = Real(1.0) + total_27 * fenced(t * Real(0.027777777777777776));
    let total_29 = Real(1.0) + total_28 * fenced(t * Real(0.04));
    let total_30 = Real(1.0) + total_29 * fenced(t * Real(0.0625));
    let total_31 = Real(1.0) + total_30 * fenced(t * Real(0.1111111111111111));
    let total_32 = Real(1.0) + total_31 * fenced(t * Real(0.25));
    let total_33 = Real(1.0) + total_32 * t;
    let product = total_33 * exp<Real>(neg<Real>(abs<Real>(small)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.505681818181818);
    let total_34 = Real(1.0) + far * fenced(r * Real(10.005952380952381));
    let total_35 = Real(1.0) + total_34 * fenced(r * Real(9.50625));
    let total_36 = Real(1.0) + total_35 * fenced(r * Real(9.006578947368421));
    let total_37 = Real(1.0) + total_36 * fenced(r * Real(8.506944444444445));
    let total_38 = Real(1.0) + total_37 * fenced(r * Real(8.007352941176471));
    let total_39 = Real(1.0) + total_38 * fenced(r * Real(7.5078125));
    let total_40 = Real(1.0) + total_39 * fenced(r * Real(7.008333333333334));
    let total_41 = Real(1.0) + total_40 * fenced(r * Real(6.508928571428571));
    let total_42 = Real(1.0) + total_41 * fenced(r * Real(6.009615384615385));
    let total_43 = Real(1.0) + total_42 * fenced(r * Real(5.510416666666667));
    let total_44 = Real(1.0) + total_43 * fenced(r * Real(5.011363636363637));
    let total_45 = Real(1.0) + total_44 * fenced(r * Real(4.5125));
    let total_46 = Real(1.0) + total_45 * fenced(r * Real(4.013888888888889));
    let total_47 = Real(1.0) + total_46 * fenced(r * Real(3.515625));
    let total_48 = Real(1.0) + total_47 * fenced(r * Real(3.017857142857143));
    let total_49 = Real(1.0) + total_48 * fenced(r * Real(2.5208333333333335));
    let total_50 = Real(1.0) + total_49 * fenced(r * Real(2.025));
    let total_51 = Real(1.0) + total_50 * fenced(r * Real(1.53125));
    let total_52 = Real(1.0) + total_51 * fenced(r * Real(1.0416666666666667));
    let total_53 = Real(1.0) + total_52 * fenced(r * Real(0.5625));
    let total_54 = Real(1.0) + total_53 * fenced(r * Real(0.125));
    return select(div<Real>(total_54 * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002)), product, is_below);"""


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
    let total_2 = Real(1.0) + near * fenced(t * Real(0.0009182736455463728));
    let total_3 = div<Real>(total * t, Real(1024.0)) + div<Real>(t_slope * total_2, Real(1024.0));
    let total_4 = Real(1.0) + total_2 * fenced(t * Real(0.0009765625));
    let total_5 = div<Real>(total_3 * t, Real(961.0)) + div<Real>(t_slope * total_4, Real(961.0));
    let total_6 = Real(1.0) + total_4 * fenced(t * Real(0.001040582726326743));
    let total_7 = div<Real>(total_5 * t, Real(900.0)) + div<Real>(t_slope * total_6, Real(900.0));
    let total_8 = Real(1.0) + total_6 * fenced(t * Real(0.0011111111111111111));
    let total_9 = div<Real>(total_7 * t, Real(841.0)) + div<Real>(t_slope * total_8, Real(841.0));
    let total_10 = Real(1.0) + total_8 * fenced(t * Real(0.0011890606420927466));
    let total_11 = div<Real>(total_9 * t, Real(784.0)) + div<Real>(t_slope * total_10, Real(784.0));
    let total_12 = Real(1.0) + total_10 * fenced(t * Real(0.0012755102040816326));
    let total_13 = div<Real>(total_11 * t, Real(729.0)) + div<Real>(t_slope * total_12, Real(729.0));
    let total_14 = Real(1.0) + total_12 * fenced(t * Real(0.0013717421124828531));
    let total_15 = div<Real>(total_13 * t, Real(676.0)) + div<Real>(t_slope * total_14, Real(676.0));
    let total_16 = Real(1.0) + total_14 * fenced(t * Real(0.0014792899408284023));
    let total_17 = div<Real>(total_15 * t, Real(625.0)) + div<Real>(t_slope * total_16, Real(625.0));
    let total_18 = Real(1.0) + total_16 * fenced(t * Real(0.0016));
    let total_19 = div<Real>(total_17 * t, Real(576.0)) + div<Real>(t_slope * total_18, Real(576.0));
    let total_20 = Real(1.0) + total_18 * fenced(t * Real(0.001736111111111111));
    let total_21 = div<Real>(total_19 * t, Real(529.0)) + div<Real>(t_slope * total_20, Real(529.0));
    let total_22 = Real(1.0) + total_20 * fenced(t * Real(0.001890359168241966));
    let total_23 = div<Real>(total_21 * t, Real(484.0)) + div<Real>(t_slope * total_22, Real(484.0));
    let total_24 = Real(1.0) + total_22 * fenced(t * Real(0.002066115702479339));
    let total_25 = div<Real>(total_23 * t, Real(441.0)) + div<Real>(t_slope * total_24, Real(441.0));
    let total_26 = Real(1.0) + total_24 * fenced(t * Real(0.0022675736961451248));
    let total_27 = div<Real>(total_25 * t, Real(400.0)) + div<Real>(t_slope * total_26, Real(400.0));
    let total_28 = Real(1.0) + total_26 * fenced(t * Real(0.0025));
    let total_29 = div<Real>(total_27 * t, Real(361.0)) + div<Real>(t_slope * total_28, Real(361.0));
    let total_30 = Real(1.0) + total_28 * fenced(t * Real(0.002770083102493075));
    let total_31 = div<Real>(total_29 * t, Real(324.0)) + div<Real>(t_slope * total_30, Real(324.0));
    let total_32 = Real(1.0) + total_30 * fenced(t * Real(0.0030864197530864196));
    let total_33 = div<Real>(total_31 * t, Real(289.0)) + div<Real>(t_slope * total_32, Real(289.0));
    let total_34 = Real(1.0) + total_32 * fenced(t * Real(0.0034602076124567475));
    let total_35 = div<Real>(total_33 * t, Real(256.0)) + div<Real>(t_slope * total_34, Real(256.0));
    let total_36 = Real(1.0) + total_34 * fenced(t * Real(0.00390625));
    let total_37 = div<Real>(total_35 * t, Real(225.0)) + div<Real>(t_slope * total_36, Real(225.0));
    let total_38 = Real(1.0) + total_36 * fenced(t * Real(0.0044444444444444444));
    let total_39 = div<Real>(total_37 * t, Real(196.0)) + div<Real>(t_slope * total_38, Real(196.0));
    let total_40 = Real(1.0) + total_38 * fenced(t * Real(0.00510204081632653));
    let total_41 = div<Real>(total_39 * t, Real(169.0)) + div<Real>(t_slope * total_40, Real(169.0));
    let total_42 = Real(1.0) + total_40 * fenced(t * Real(0.005917159763313609));
    let total_43 = div<Real>(total_41 * t, Real(144.0)) + div<Real>(t_slope * total_42, Real(144.0));
    let total_44 = Real(1.0) + total_42 * fenced(t * Real(0.006944444444444444));
    let total_45 = div<Real>(total_43 * t, Real(121.0)) + div<Real>(t_slope * total_44, Real(121.0));
    let total_46 = Real(1.0) + total_44 * fenced(t * Real(0.008264462809917356));
    let total_47 = div<Real>(total_45 * t, Real(100.0)) + div<Real>(t_slope * total_46, Real(100.0));
    let total_48 = Real(1.0) + total_46 * fenced(t * Real(0.01));
    let total_49 = div<Real>(total_47 * t, Real(81.0)) + div<Real>(t_slope * total_48, Real(81.0));
    let total_50 = Real(1.0) + total_48 * fenced(t * Real(0.012345679012345678));
    let total_51 = div<Real>(total_49 * t, Real(64.0)) + div<Real>(t_slope * total_50, Real(64.0));
    let total_52 = Real(1.0) + total_50 * fenced(t * Real(0.015625));
    let total_53 = div<Real>(total_51 * t, Real(49.0)) + div<Real>(t_slope * total_52, Real(49.0));
    let total_54 = Real(1.0) + total_52 * fenced(t * Real(0.02040816326530612));
    let total_55 = div<Real>(total_53 * t, Real(36.0)) + div<Real>(t_slope * total_54, Real(36.0));
    let total_56 = Real(1.0) + total_54 * fenced(t * Real(0.027777777777777776));
    let total_57 = div<Real>(total_55 * t, Real(25.0)) + div<Real>(t_slope * total_56, Real(25.0));
    let total_58 = Real(1.0) + total_56 * fenced(t * Real(0.04));
    let total_59 = div<Real>(total_57 * t, Real(16.0)) + div<Real>(t_slope * total_58, Real(16.0));
    let total_60 = Real(1.0) + total_58 * fenced(t * Real(0.0625));
    let total_61 = div<Real>(total_59 * t, Real(9.0)) + div<Real>(t_slope * total_60, Real(9.0));
    let total_62 = Real(1.0) + total_60 * fenced(t * Real(0.1111111111111111));
    let total_63 = div<Real>(total_61 * t, Real(4.0)) + div<Real>(t_slope * total_62, Real(4.0));
    let total_64 = Real(1.0) + total_62 * fenced(t * Real(0.25));
    let total_65 = total_63 * t + t_slope * total_64;
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(small, Real(0.0)));
    let total_66 = Real(1.0) + total_64 * t;
    let product = fenced(neg<Real>(chosen - select(Real(0.0), Real(1.0), lt<Real>(small, Real(0.0)))) * exp_term) * total_66;
    let selected = select(Real(0.0), product, is_below);
    let selected_2 = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let size_slope = selected_2 - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.505681818181818);
    let selected_3 = select(div<Real>(div<Real>(fenced(Real(-1681.0) * size_slope) * r, large) * far, Real(168.0)), Real(0.0), is_below);
    let far_slope = select(div<Real>(fenced(Real(-105.1193520021645) * size_slope) * r, large) * r, Real(0.0), is_below) + selected_3;
    let total_67 = Real(1.0) + far * fenced(r * Real(10.005952380952381));
    let selected_4 = select(div<Real>(fenced(Real(-9.50625) * size_slope) * r, large) * total_67, Real(0.0), is_below);
    let total_68 = fenced(Real(9.50625) * far_slope) * r + selected_4;
    let total_69 = Real(1.0) + total_67 * fenced(r * Real(9.50625));
    let selected_5 = select(div<Real>(div<Real>(fenced(Real(-1369.0) * size_slope) * r, large) * total_69, Real(152.0)), Real(0.0), is_below);
    let total_70 = div<Real>(fenced(Real(1369.0) * total_68) * r, Real(152.0)) + selected_5;
    let total_71 = Real(1.0) + total_69 * fenced(r * Real(9.006578947368421));
    let selected_6 = select(div<Real>(div<Real>(fenced(Real(-1225.0) * size_slope) * r, large) * total_71, Real(144.0)), Real(0.0), is_below);
    let total_72 = div<Real>(fenced(Real(1225.0) * total_70) * r, Real(144.0)) + selected_6;
    let total_73 = Real(1.0) + total_71 * fenced(r * Real(8.506944444444445));
    let selected_7 = select(div<Real>(div<Real>(fenced(Real(-1089.0) * size_slope) * r, large) * total_73, Real(136.0)), Real(0.0), is_below);
    let total_74 = div<Real>(fenced(Real(1089.0) * total_72) * r, Real(136.0)) + selected_7;
    let total_75 = Real(1.0) + total_73 * fenced(r * Real(8.007352941176471));
    let selected_8 = select(div<Real>(fenced(Real(-7.5078125) * size_slope) * r, large) * total_75, Real(0.0), is_below);
    let total_76 = fenced(Real(7.5078125) * total_74) * r + selected_8;
    let total_77 = Real(1.0) + total_75 * fenced(r * Real(7.5078125));
    let selected_9 = select(div<Real>(div<Real>(fenced(Real(-841.0) * size_slope) * r, large) * total_77, Real(120.0)), Real(0.0), is_below);
    let total_78 = div<Real>(fenced(Real(841.0) * total_76) * r, Real(120.0)) + selected_9;
    let total_79 = Real(1.0) + total_77 * fenced(r * Real(7.008333333333334));
    let selected_10 = select(div<Real>(div<Real>(fenced(Real(-729.0) * size_slope) * r, large) * total_79, Real(112.0)), Real(0.0), is_below);
    let total_80 = div<Real>(fenced(Real(729.0) * total_78) * r, Real(112.0)) + selected_10;
    let total_81 = Real(1.0) + total_79 * fenced(r * Real(6.508928571428571));
    let selected_11 = select(div<Real>(div<Real>(fenced(Real(-625.0) * size_slope) * r, large) * total_81, Real(104.0)), Real(0.0), is_below);
    let total_82 = div<Real>(fenced(Real(625.0) * total_80) * r, Real(104.0)) + selected_11;
    let total_83 = Real(1.0) + total_81 * fenced(r * Real(6.009615384615385));
    let selected_12 = select(div<Real>(div<Real>(fenced(Real(-529.0) * size_slope) * r, large) * total_83, Real(96.0)), Real(0.0), is_below);
    let total_84 = div<Real>(fenced(Real(529.0) * total_82) * r, Real(96.0)) + selected_12;
    let total_85 = Real(1.0) + total_83 * fenced(r * Real(5.510416666666667));
    let selected_13 = select(div<Real>(div<Real>(fenced(Real(-441.0) * size_slope) * r, large) * total_85, Real(88.0)), Real(0.0), is_below);
    let total_86 = div<Real>(fenced(Real(441.0) * total_84) * r, Real(88.0)) + selected_13;
    let total_87 = Real(1.0) + total_85 * fenced(r * Real(5.011363636363637));
    let selected_14 = select(div<Real>(fenced(Real(-4.5125) * size_slope) * r, large) * total_87, Real(0.0), is_below);
    let total_88 = fenced(Real(4.5125) * total_86) * r + selected_14;
    let total_89 = Real(1.0) + total_87 * fenced(r * Real(4.5125));
    let selected_15 = select(div<Real>(div<Real>(fenced(Real(-289.0) * size_slope) * r, large) * total_89, Real(72.0)), Real(0.0), is_below);
    let total_90 = div<Real>(fenced(Real(289.0) * total_88) * r, Real(72.0)) + selected_15;
    let total_91 = Real(1.0) + total_89 * fenced(r * Real(4.013888888888889));
    let selected_16 = select(div<Real>(fenced(Real(-3.515625) * size_slope) * r, large) * total_91, Real(0.0), is_below);
    let total_92 = fenced(Real(3.515625) * total_90) * r + selected_16;
    let total_93 = Real(1.0) + total_91 * fenced(r * Real(3.515625));
    let selected_17 = select(div<Real>(div<Real>(fenced(Real(-169.0) * size_slope) * r, large) * total_93, Real(56.0)), Real(0.0), is_below);
    let total_94 = div<Real>(fenced(Real(169.0) * total_92) * r, Real(56.0)) + selected_17;
    let total_95 = Real(1.0) + total_93 * fenced(r * Real(3.017857142857143));
    let selected_18 = select(div<Real>(div<Real>(fenced(Real(-121.0) * size_slope) * r, large) * total_95, Real(48.0)), Real(0.0), is_below);
    let total_96 = div<Real>(fenced(Real(121.0) * total_94) * r, Real(48.0)) + selected_18;
    let total_97 = Real(1.0) + total_95 * fenced(r * Real(2.5208333333333335));
    let selected_19 = select(div<Real>(fenced(Real(-2.025) * size_slope) * r, large) * total_97, Real(0.0), is_below);
    let total_98 = fenced(Real(2.025) * total_96) * r + selected_19;
    let total_99 = Real(1.0) + total_97 * fenced(r * Real(2.025));
    let selected_20 = select(div<Real>(fenced(Real(-1.53125) * size_slope) * r, large) * total_99, Real(0.0), is_below);
    let total_100 = fenced(Real(1.53125) * total_98) * r + selected_20;
    let total_101 = Real(1.0) + total_99 * fenced(r * Real(1.53125));
    let selected_21 = select(div<Real>(div<Real>(fenced(Real(-25.0) * size_slope) * r, large) * total_101, Real(24.0)), Real(0.0), is_below);
    let total_102 = div<Real>(fenced(Real(25.0) * total_100) * r, Real(24.0)) + selected_21;
    let total_103 = Real(1.0) + total_101 * fenced(r * Real(1.0416666666666667));
    let selected_22 = select(div<Real>(fenced(Real(-0.5625) * size_slope) * r, large) * total_103, Real(0.0), is_below);
    let total_104 = fenced(Real(0.5625) * total_102) * r + selected_22;
    let negated = neg<Real>(size_slope);
    let total_105 = Real(1.0) + total_103 * fenced(r * Real(0.5625));
    let selected_23 = select(div<Real>(div<Real>(negated * r, large) * total_105, Real(8.0)), Real(0.0), is_below);
    let total_106 = div<Real>(total_104 * r, Real(8.0)) + selected_23;
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let total_107 = Real(1.0) + total_105 * fenced(r * Real(0.125));
    let selected_24 = select(div<Real>(fenced(fenced(fenced(negated * inverse_root) * inverse_root) * inverse_root) * total_107, Real(2.0)), Real(0.0), is_below);
    let chosen_slope = select(div<Real>(total_106 * inverse_root + selected_24, Real(2.5066282746310002)), total_65 * exp_term + selected, is_below);
    return grad * chosen_slope;"""


@elementwise("Real", x="Real")
def i1_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let root = exp<Real>(div<Real>(size, Real(2.0)));
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * fenced(t * Real(0.00089126559714795))) * fenced(t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * fenced(t * Real(0.0010080645161290322))) * fenced(t * Real(0.001075268817204301))) * fenced(t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * fenced(t * Real(0.0012315270935960591))) * fenced(t * Real(0.0013227513227513227));
    let product_2 = (Real(1.0) + (Real(1.0) + total * fenced(t * Real(0.0014245014245014246))) * fenced(t * Real(0.0015384615384615385))) * fenced(t * Real(0.0016666666666666668));
    let total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * fenced(t * Real(0.0018115942028985507))) * fenced(t * Real(0.001976284584980237));
    let product_3 = (Real(1.0) + (Real(1.0) + total_2 * fenced(t * Real(0.0021645021645021645))) * fenced(t * Real(0.002380952380952381))) * fenced(t * Real(0.002631578947368421));
    let total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * fenced(t * Real(0.0029239766081871343))) * fenced(t * Real(0.0032679738562091504));
    let product_4 = (Real(1.0) + (Real(1.0) + total_3 * fenced(t * Real(0.003676470588235294))) * fenced(t * Real(0.004166666666666667))) * fenced(t * Real(0.004761904761904762));
    let total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * fenced(t * Real(0.005494505494505495))) * fenced(t * Real(0.00641025641025641));
    let product_5 = (Real(1.0) + (Real(1.0) + total_4 * fenced(t * Real(0.007575757575757576))) * fenced(t * Real(0.00909090909090909))) * fenced(t * Real(0.011111111111111112));
    let total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * fenced(t * Real(0.013888888888888888))) * fenced(t * Real(0.017857142857142856));
    let product_6 = (Real(1.0) + (Real(1.0) + total_5 * fenced(t * Real(0.023809523809523808))) * fenced(t * Real(0.03333333333333333))) * fenced(t * Real(0.05));
    let total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * fenced(t * Real(0.08333333333333333))) * fenced(t * Real(0.16666666666666666));
    let ratio = div<Real>((Real(1.0) + total_6 * fenced(t * Real(0.5))) * small, Real(2.0));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * fenced(r * Real(9.982142857142858))) * fenced(r * Real(9.48125));
    let product_7 = (Real(1.0) + (Real(1.0) + far * fenced(r * Real(8.980263157894736))) * fenced(r * Real(8.479166666666666))) * fenced(r * Real(7.977941176470588));
    let total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * fenced(r * Real(7.4765625))) * fenced(r * Real(6.975));
    let product_8 = (Real(1.0) + (Real(1.0) + total_7 * fenced(r * Real(6.473214285714286))) * fenced(r * Real(5.971153846153846))) * fenced(r * Real(5.46875));
    let total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * fenced(r * Real(4.965909090909091))) * fenced(r * Real(4.4625));
    let product_9 = (Real(1.0) + (Real(1.0) + total_8 * fenced(r * Real(3.9583333333333335))) * fenced(r * Real(3.453125))) * fenced(r * Real(2.9464285714285716));
    let total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * fenced(r * Real(2.4375))) * fenced(r * Real(1.925));
    let product_10 = (Real(1.0) + (Real(1.0) + total_9 * fenced(r * Real(1.40625))) * fenced(r * Real(0.875))) * fenced(r * Real(0.3125));
    let product_11 = fenced(difference * (Real(1.0) + (Real(1.0) + product_10) * fenced(r * Real(-0.375)))) * div<Real>(Real(1.0), sqrt<Real>(large));
    let selected = select(div<Real>(product_11, Real(2.5066282746310002)), ratio * exp<Real>(neg<Real>(abs<Real>(small))), is_below);
    return select(fenced(selected * root) * root, copysign<Real>(Real(inf), x), eq<Real>(abs<Real>(root), Real(inf)));"""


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
    let near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * fenced(t * Real(0.00089126559714795))) * fenced(t * Real(0.000946969696969697));
    let product = (Real(1.0) + (Real(1.0) + near * fenced(t * Real(0.0010080645161290322))) * fenced(t * Real(0.001075268817204301))) * fenced(t * Real(0.0011494252873563218));
    let total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * fenced(t * Real(0.0012315270935960591))) * fenced(t * Real(0.0013227513227513227));
    let product_2 = (Real(1.0) + (Real(1.0) + total * fenced(t * Real(0.0014245014245014246))) * fenced(t * Real(0.0015384615384615385))) * fenced(t * Real(0.0016666666666666668));
    let total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * fenced(t * Real(0.0018115942028985507))) * fenced(t * Real(0.001976284584980237));
    let product_3 = (Real(1.0) + (Real(1.0) + total_2 * fenced(t * Real(0.0021645021645021645))) * fenced(t * Real(0.002380952380952381))) * fenced(t * Real(0.002631578947368421));
    let total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * fenced(t * Real(0.0029239766081871343))) * fenced(t * Real(0.0032679738562091504));
    let product_4 = (Real(1.0) + (Real(1.0) + total_3 * fenced(t * Real(0.003676470588235294))) * fenced(t * Real(0.004166666666666667))) * fenced(t * Real(0.004761904761904762));
    let total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * fenced(t * Real(0.005494505494505495))) * fenced(t * Real(0.00641025641025641));
    let product_5 = (Real(1.0) + (Real(1.0) + total_4 * fenced(t * Real(0.007575757575757576))) * fenced(t * Real(0.00909090909090909))) * fenced(t * Real(0.011111111111111112));
    let total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * fenced(t * Real(0.013888888888888888))) * fenced(t * Real(0.017857142857142856));
    let product_6 = (Real(1.0) + (Real(1.0) + total_5 * fenced(t * Real(0.023809523809523808))) * fenced(t * Real(0.03333333333333333))) * fenced(t * Real(0.05));
    let total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * fenced(t * Real(0.08333333333333333))) * fenced(t * Real(0.16666666666666666));
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let difference = chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * fenced(r * Real(9.982142857142858))) * fenced(r * Real(9.48125));
    let product_7 = (Real(1.0) + (Real(1.0) + far * fenced(r * Real(8.980263157894736))) * fenced(r * Real(8.479166666666666))) * fenced(r * Real(7.977941176470588));
    let total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * fenced(r * Real(7.4765625))) * fenced(r * Real(6.975));
    let product_8 = (Real(1.0) + (Real(1.0) + total_7 * fenced(r * Real(6.473214285714286))) * fenced(r * Real(5.971153846153846))) * fenced(r * Real(5.46875));
    let total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * fenced(r * Real(4.965909090909091))) * fenced(r * Real(4.4625));
    let product_9 = (Real(1.0) + (Real(1.0) + total_8 * fenced(r * Real(3.9583333333333335))) * fenced(r * Real(3.453125))) * fenced(r * Real(2.9464285714285716));
    let total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * fenced(r * Real(2.4375))) * fenced(r * Real(1.925));
    let product_10 = (Real(1.0) + (Real(1.0) + total_9 * fenced(r * Real(1.40625))) * fenced(r * Real(0.875))) * fenced(r * Real(0.3125));
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let ratio = div<Real>(fenced(difference * (Real(1.0) + (Real(1.0) + product_10) * fenced(r * Real(-0.375)))) * inverse_root, Real(2.5066282746310002));
    let selected = select(ratio, div<Real>((Real(1.0) + total_6 * fenced(t * Real(0.5))) * small, Real(2.0)) * exp_term, is_below);
    let selected_2 = select(fenced(selected * root) * root, copysign<Real>(Real(inf), x), is_equal);
    let selected_3 = select(div<Real>(selected_2, select(x, Real(1.0), tiny)), Real(0.5) + div<Real>(x * x, Real(16.0)), tiny);
    let total_10 = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * fenced(t * Real(0.0009182736455463728))) * fenced(t * Real(0.0009765625));
    let product_11 = (Real(1.0) + (Real(1.0) + total_10 * fenced(t * Real(0.001040582726326743))) * fenced(t * Real(0.0011111111111111111))) * fenced(t * Real(0.0011890606420927466));
    let total_11 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_11) * fenced(t * Real(0.0012755102040816326))) * fenced(t * Real(0.0013717421124828531));
    let product_12 = (Real(1.0) + (Real(1.0) + total_11 * fenced(t * Real(0.0014792899408284023))) * fenced(t * Real(0.0016))) * fenced(t * Real(0.001736111111111111));
    let total_12 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_12) * fenced(t * Real(0.001890359168241966))) * fenced(t * Real(0.002066115702479339));
    let product_13 = (Real(1.0) + (Real(1.0) + total_12 * fenced(t * Real(0.0022675736961451248))) * fenced(t * Real(0.0025))) * fenced(t * Real(0.002770083102493075));
    let total_13 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_13) * fenced(t * Real(0.0030864197530864196))) * fenced(t * Real(0.0034602076124567475));
    let product_14 = (Real(1.0) + (Real(1.0) + total_13 * fenced(t * Real(0.00390625))) * fenced(t * Real(0.0044444444444444444))) * fenced(t * Real(0.00510204081632653));
    let total_14 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_14) * fenced(t * Real(0.005917159763313609))) * fenced(t * Real(0.006944444444444444));
    let product_15 = (Real(1.0) + (Real(1.0) + total_14 * fenced(t * Real(0.008264462809917356))) * fenced(t * Real(0.01))) * fenced(t * Real(0.012345679012345678));
    let total_15 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_15) * fenced(t * Real(0.015625))) * fenced(t * Real(0.02040816326530612));
    let product_16 = (Real(1.0) + (Real(1.0) + total_15 * fenced(t * Real(0.027777777777777776))) * fenced(t * Real(0.04))) * fenced(t * Real(0.0625));
    let product_17 = (Real(1.0) + (Real(1.0) + (Real(1.0) + product_16) * fenced(t * Real(0.1111111111111111))) * fenced(t * Real(0.25))) * t;
    let total_16 = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * fenced(r * Real(10.005952380952381))) * fenced(r * Real(9.50625));
    let product_18 = (Real(1.0) + (Real(1.0) + total_16 * fenced(r * Real(9.006578947368421))) * fenced(r * Real(8.506944444444445))) * fenced(r * Real(8.007352941176471));
    let total_17 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_18) * fenced(r * Real(7.5078125))) * fenced(r * Real(7.008333333333334));
    let product_19 = (Real(1.0) + (Real(1.0) + total_17 * fenced(r * Real(6.508928571428571))) * fenced(r * Real(6.009615384615385))) * fenced(r * Real(5.510416666666667));
    let total_18 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_19) * fenced(r * Real(5.011363636363637))) * fenced(r * Real(4.5125));
    let product_20 = (Real(1.0) + (Real(1.0) + total_18 * fenced(r * Real(4.013888888888889))) * fenced(r * Real(3.515625))) * fenced(r * Real(3.017857142857143));
    let total_19 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_20) * fenced(r * Real(2.5208333333333335))) * fenced(r * Real(2.025));
    let product_21 = (Real(1.0) + (Real(1.0) + total_19 * fenced(r * Real(1.53125))) * fenced(r * Real(1.0416666666666667))) * fenced(r * Real(0.5625));
    let quotient = div<Real>((Real(1.0) + (Real(1.0) + product_21) * fenced(r * Real(0.125))) * inverse_root, Real(2.5066282746310002));
    let selected_4 = select(fenced(select(quotient, (Real(1.0) + product_17) * exp_term, is_below) * root) * root, Real(inf), is_equal);
    return grad * select(selected_4 - selected_3, Real(inf), eq<Real>(abs<Real>(selected_3), Real(inf)));"""


@elementwise("Real", x="Real")
def i1e_scalar() -> str:
    return """
    let size = abs<Real>(x);
    let is_below = lt<Real>(size, Real(18.0));
    let small = select(Real(0.0), x, is_below);
    let t = div<Real>(small * small, Real(4.0));
    let near = Real(1.0) + t * Real(0.0008403361344537816);
    let total = Real(1.0) + near * fenced(t * Real(0.00089126559714795));
    let total_2 = Real(1.0) + total * fenced(t * Real(0.000946969696969697));
    let total_3 = Real(1.0) + total_2 * fenced(t * Real(0.0010080645161290322));
    let total_4 = Real(1.0) + total_3 * fenced(t * Real(0.001075268817204301));
    let total_5 = Real(1.0) + total_4 * fenced(t * Real(0.0011494252873563218));
    let total_6 = Real(1.0) + total_5 * fenced(t * Real(0.0012315270935960591));
    let total_7 = Real(1.0) + total_6 * fenced(t * Real(0.0013227513227513227));
    let total_8 = Real(1.0) + total_7 * fenced(t * Real(0.0014245014245014246));
    let total_9 = Real(1.0) + total_8 * fenced(t * Real(0.0015384615384615385));
    let total_10 = Real(1.0) + total_9 * fenced(t * Real(0.0016666666666666668));
    let total_11 = Real(1.0) + total_10 * fenced(t * Real(0.0018115942028985507));
    let total_12 = Real(1.0) + total_11 * fenced(t * Real(0.001976284584980237));
    let total_13 = Real(1.0) + total_12 * fenced(t * Real(0.0021645021645021645));
    let total_14 = Real(1.0) + total_13 * fenced(t * Real(0.002380952380952381));
    let total_15 = Real(1.0) + total_14 * fenced(t * Real(0.002631578947368421));
    let total_16 = Real(1.0) + total_15 * fenced(t * Real(0.0029239766081871343));
    let total_17 = Real(1.0) + total_16 * fenced(t * Real(0.0032679738562091504));
    let total_18 = Real(1.0) + total_17 * fenced(t * Real(0.003676470588235294));
    let total_19 = Real(1.0) + total_18 * fenced(t * Real(0.004166666666666667));
    let total_20 = Real(1.0) + total_19 * fenced(t * Real(0.004761904761904762));
    let total_21 = Real(1.0) + total_20 * fenced(t * Real(0.005494505494505495));
    let total_22 = Real(1.0) + total_21 * fenced(t * Real(0.00641025641025641));
    let total_23 = Real(1.0) + total_22 * fenced(t * Real(0.007575757575757576));
    let total_24 = Real(1.0) + total_23 * fenced(t * Real(0.00909090909090909));
    let total_25 = Real(1.0) + total_24 * fenced(t * Real(0.011111111111111112));
    let total_26 = Real(1.0) + total_25 * fenced(t * Real(0.013888888888888888));
    let total_27 = Real(1.0) + total_26 * fenced(t * Real(0.017857142857142856));
    let total_28 = Real(1.0) + total_27 * fenced(t * Real(0.023809523809523808));
    let total_29 = Real(1.0) + total_28 * fenced(t * Real(0.03333333333333333));
    let total_30 = Real(1.0) + total_29 * fenced(t * Real(0.05));
    let total_31 = Real(1.0) + total_30 * fenced(t * Real(0.08333333333333333));
    let total_32 = Real(1.0) + total_31 * fenced(t * Real(0.16666666666666666));
    let total_33 = Real(1.0) + total_32 * fenced(t * Real(0.5));
    let product_2 = div<Real>(total_33 * small, Real(2.0)) * exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.482954545454545);
    let total_34 = Real(1.0) + far * fenced(r * Real(9.982142857142858));
    let total_35 = Real(1.0) + total_34 * fenced(r * Real(9.48125));
    let total_36 = Real(1.0) + total_35 * fenced(r * Real(8.980263157894736));
    let total_37 = Real(1.0) + total_36 * fenced(r * Real(8.479166666666666));
    let total_38 = Real(1.0) + total_37 * fenced(r * Real(7.977941176470588));
    let total_39 = Real(1.0) + total_38 * fenced(r * Real(7.4765625));
    let total_40 = Real(1.0) + total_39 * fenced(r * Real(6.975));
    let total_41 = Real(1.0) + total_40 * fenced(r * Real(6.473214285714286));
    let total_42 = Real(1.0) + total_41 * fenced(r * Real(5.971153846153846));
    let total_43 = Real(1.0) + total_42 * fenced(r * Real(5.46875));
    let total_44 = Real(1.0) + total_43 * fenced(r * Real(4.965909090909091));
    let total_45 = Real(1.0) + total_44 * fenced(r * Real(4.4625));
    let total_46 = Real(1.0) + total_45 * fenced(r * Real(3.9583333333333335));
    let total_47 = Real(1.0) + total_46 * fenced(r * Real(3.453125));
    let total_48 = Real(1.0) + total_47 * fenced(r * Real(2.9464285714285716));
    let total_49 = Real(1.0) + total_48 * fenced(r * Real(2.4375));
    let total_50 = Real(1.0) + total_49 * fenced(r * Real(1.925));
    let total_51 = Real(1.0) + total_50 * fenced(r * Real(1.40625));
    let total_52 = Real(1.0) + total_51 * fenced(r * Real(0.875));
    let total_53 = Real(1.0) + total_52 * fenced(r * Real(0.3125));
    let total_54 = Real(1.0) + total_53 * fenced(r * Real(-0.375));
    let product = (chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)))) * total_54;
    return select(div<Real>(fenced(product) * div<Real>(Real(1.0), sqrt<Real>(large)), Real(2.5066282746310002)), product_2, is_below);"""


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
    let total_2 = Real(1.0) + near * fenced(t * Real(0.00089126559714795));
    let total_3 = div<Real>(total * t, Real(1056.0)) + div<Real>(t_slope * total_2, Real(1056.0));
    let total_4 = Real(1.0) + total_2 * fenced(t * Real(0.000946969696969697));
    let total_5 = div<Real>(total_3 * t, Real(992.0)) + div<Real>(t_slope * total_4, Real(992.0));
    let total_6 = Real(1.0) + total_4 * fenced(t * Real(0.0010080645161290322));
    let total_7 = div<Real>(total_5 * t, Real(930.0)) + div<Real>(t_slope * total_6, Real(930.0));
    let total_8 = Real(1.0) + total_6 * fenced(t * Real(0.001075268817204301));
    let total_9 = div<Real>(total_7 * t, Real(870.0)) + div<Real>(t_slope * total_8, Real(870.0));
    let total_10 = Real(1.0) + total_8 * fenced(t * Real(0.0011494252873563218));
    let total_11 = div<Real>(total_9 * t, Real(812.0)) + div<Real>(t_slope * total_10, Real(812.0));
    let total_12 = Real(1.0) + total_10 * fenced(t * Real(0.0012315270935960591));
    let total_13 = div<Real>(total_11 * t, Real(756.0)) + div<Real>(t_slope * total_12, Real(756.0));
    let total_14 = Real(1.0) + total_12 * fenced(t * Real(0.0013227513227513227));
    let total_15 = div<Real>(total_13 * t, Real(702.0)) + div<Real>(t_slope * total_14, Real(702.0));
    let total_16 = Real(1.0) + total_14 * fenced(t * Real(0.0014245014245014246));
    let total_17 = div<Real>(total_15 * t, Real(650.0)) + div<Real>(t_slope * total_16, Real(650.0));
    let total_18 = Real(1.0) + total_16 * fenced(t * Real(0.0015384615384615385));
    let total_19 = div<Real>(total_17 * t, Real(600.0)) + div<Real>(t_slope * total_18, Real(600.0));
    let total_20 = Real(1.0) + total_18 * fenced(t * Real(0.0016666666666666668));
    let total_21 = div<Real>(total_19 * t, Real(552.0)) + div<Real>(t_slope * total_20, Real(552.0));
    let total_22 = Real(1.0) + total_20 * fenced(t * Real(0.0018115942028985507));
    let total_23 = div<Real>(total_21 * t, Real(506.0)) + div<Real>(t_slope * total_22, Real(506.0));
    let total_24 = Real(1.0) + total_22 * fenced(t * Real(0.001976284584980237));
    let total_25 = div<Real>(total_23 * t, Real(462.0)) + div<Real>(t_slope * total_24, Real(462.0));
    let total_26 = Real(1.0) + total_24 * fenced(t * Real(0.0021645021645021645));
    let total_27 = div<Real>(total_25 * t, Real(420.0)) + div<Real>(t_slope * total_26, Real(420.0));
    let total_28 = Real(1.0) + total_26 * fenced(t * Real(0.002380952380952381));
    let total_29 = div<Real>(total_27 * t, Real(380.0)) + div<Real>(t_slope * total_28, Real(380.0));
    let total_30 = Real(1.0) + total_28 * fenced(t * Real(0.002631578947368421));
    let total_31 = div<Real>(total_29 * t, Real(342.0)) + div<Real>(t_slope * total_30, Real(342.0));
    let total_32 = Real(1.0) + total_30 * fenced(t * Real(0.0029239766081871343));
    let total_33 = div<Real>(total_31 * t, Real(306.0)) + div<Real>(t_slope * total_32, Real(306.0));
    let total_34 = Real(1.0) + total_32 * fenced(t * Real(0.0032679738562091504));
    let total_35 = div<Real>(total_33 * t, Real(272.0)) + div<Real>(t_slope * total_34, Real(272.0));
    let total_36 = Real(1.0) + total_34 * fenced(t * Real(0.003676470588235294));
    let total_37 = div<Real>(total_35 * t, Real(240.0)) + div<Real>(t_slope * total_36, Real(240.0));
    let total_38 = Real(1.0) + total_36 * fenced(t * Real(0.004166666666666667));
    let total_39 = div<Real>(total_37 * t, Real(210.0)) + div<Real>(t_slope * total_38, Real(210.0));
    let total_40 = Real(1.0) + total_38 * fenced(t * Real(0.004761904761904762));
    let total_41 = div<Real>(total_39 * t, Real(182.0)) + div<Real>(t_slope * total_40, Real(182.0));
    let total_42 = Real(1.0) + total_40 * fenced(t * Real(0.005494505494505495));
    let total_43 = div<Real>(total_41 * t, Real(156.0)) + div<Real>(t_slope * total_42, Real(156.0));
    let total_44 = Real(1.0) + total_42 * fenced(t * Real(0.00641025641025641));
    let total_45 = div<Real>(total_43 * t, Real(132.0)) + div<Real>(t_slope * total_44, Real(132.0));
    let total_46 = Real(1.0) + total_44 * fenced(t * Real(0.007575757575757576));
    let total_47 = div<Real>(total_45 * t, Real(110.0)) + div<Real>(t_slope * total_46, Real(110.0));
    let total_48 = Real(1.0) + total_46 * fenced(t * Real(0.00909090909090909));
    let total_49 = div<Real>(total_47 * t, Real(90.0)) + div<Real>(t_slope * total_48, Real(90.0));
    let total_50 = Real(1.0) + total_48 * fenced(t * Real(0.011111111111111112));
    let total_51 = div<Real>(total_49 * t, Real(72.0)) + div<Real>(t_slope * total_50, Real(72.0));
    let total_52 = Real(1.0) + total_50 * fenced(t * Real(0.013888888888888888));
    let total_53 = div<Real>(total_51 * t, Real(56.0)) + div<Real>(t_slope * total_52, Real(56.0));
    let total_54 = Real(1.0) + total_52 * fenced(t * Real(0.017857142857142856));
    let total_55 = div<Real>(total_53 * t, Real(42.0)) + div<Real>(t_slope * total_54, Real(42.0));
    let total_56 = Real(1.0) + total_54 * fenced(t * Real(0.023809523809523808));
    let total_57 = div<Real>(total_55 * t, Real(30.0)) + div<Real>(t_slope * total_56, Real(30.0));
    let total_58 = Real(1.0) + total_56 * fenced(t * Real(0.03333333333333333));
    let total_59 = div<Real>(total_57 * t, Real(20.0)) + div<Real>(t_slope * total_58, Real(20.0));
    let total_60 = Real(1.0) + total_58 * fenced(t * Real(0.05));
    let total_61 = div<Real>(total_59 * t, Real(12.0)) + div<Real>(t_slope * total_60, Real(12.0));
    let total_62 = Real(1.0) + total_60 * fenced(t * Real(0.08333333333333333));
    let total_63 = div<Real>(total_61 * t, Real(6.0)) + div<Real>(t_slope * total_62, Real(6.0));
    let total_64 = Real(1.0) + total_62 * fenced(t * Real(0.16666666666666666));
    let total_65 = div<Real>(total_63 * t, Real(2.0)) + div<Real>(t_slope * total_64, Real(2.0));
    let total_66 = Real(1.0) + total_64 * fenced(t * Real(0.5));
    let exp_term = exp<Real>(neg<Real>(abs<Real>(small)));
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(small, Real(0.0)));
    let product = fenced(neg<Real>(chosen - select(Real(0.0), Real(1.0), lt<Real>(small, Real(0.0)))) * exp_term) * total_66;
    let selected = select(Real(0.0), div<Real>(fenced(product) * small, Real(2.0)), is_below);
    let product_slope = div<Real>((total_65 * small + select(Real(0.0), total_66, is_below)) * exp_term, Real(2.0)) + selected;
    let selected_2 = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    let size_slope = selected_2 - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));
    let large = select(size, Real(18.0), is_below);
    let r = div<Real>(Real(1.0), large);
    let far = Real(1.0) + r * Real(10.482954545454545);
    let selected_3 = select(div<Real>(div<Real>(fenced(Real(-559.0) * size_slope) * r, large) * far, Real(56.0)), Real(0.0), is_below);
    let far_slope = select(div<Real>(fenced(Real(-104.64234983766234) * size_slope) * r, large) * r, Real(0.0), is_below) + selected_3;
    let total_67 = Real(1.0) + far * fenced(r * Real(9.982142857142858));
    let selected_4 = select(div<Real>(fenced(Real(-9.48125) * size_slope) * r, large) * total_67, Real(0.0), is_below);
    let total_68 = fenced(Real(9.48125) * far_slope) * r + selected_4;
    let total_69 = Real(1.0) + total_67 * fenced(r * Real(9.48125));
    let selected_5 = select(div<Real>(div<Real>(fenced(Real(-1365.0) * size_slope) * r, large) * total_69, Real(152.0)), Real(0.0), is_below);
    let total_70 = div<Real>(fenced(Real(1365.0) * total_68) * r, Real(152.0)) + selected_5;
    let total_71 = Real(1.0) + total_69 * fenced(r * Real(8.980263157894736));
    let selected_6 = select(div<Real>(div<Real>(fenced(Real(-407.0) * size_slope) * r, large) * total_71, Real(48.0)), Real(0.0), is_below);
    let total_72 = div<Real>(fenced(Real(407.0) * total_70) * r, Real(48.0)) + selected_6;
    let total_73 = Real(1.0) + total_71 * fenced(r * Real(8.479166666666666));
    let selected_7 = select(div<Real>(div<Real>(fenced(Real(-1085.0) * size_slope) * r, large) * total_73, Real(136.0)), Real(0.0), is_below);
    let total_74 = div<Real>(fenced(Real(1085.0) * total_72) * r, Real(136.0)) + selected_7;
    let total_75 = Real(1.0) + total_73 * fenced(r * Real(7.977941176470588));
    let selected_8 = select(div<Real>(fenced(Real(-7.4765625) * size_slope) * r, large) * total_75, Real(0.0), is_below);
    let total_76 = fenced(Real(7.4765625) * total_74) * r + selected_8;
    let total_77 = Real(1.0) + total_75 * fenced(r * Real(7.4765625));
    let selected_9 = select(div<Real>(fenced(Real(-6.975) * size_slope) * r, large) * total_77, Real(0.0), is_below);
    let total_78 = fenced(Real(6.975) * total_76) * r + selected_9;
    let total_79 = Real(1.0) + total_77 * fenced(r * Real(6.975));
    let selected_10 = select(div<Real>(div<Real>(fenced(Real(-725.0) * size_slope) * r, large) * total_79, Real(112.0)), Real(0.0), is_below);
    let total_80 = div<Real>(fenced(Real(725.0) * total_78) * r, Real(112.0)) + selected_10;
    let total_81 = Real(1.0) + total_79 * fenced(r * Real(6.473214285714286));
    let selected_11 = select(div<Real>(div<Real>(fenced(Real(-621.0) * size_slope) * r, large) * total_81, Real(104.0)), Real(0.0), is_below);
    let total_82 = div<Real>(fenced(Real(621.0) * total_80) * r, Real(104.0)) + selected_11;
    let total_83 = Real(1.0) + total_81 * fenced(r * Real(5.971153846153846));
    let selected_12 = select(div<Real>(fenced(Real(-5.46875) * size_slope) * r, large) * total_83, Real(0.0), is_below);
    let total_84 = fenced(Real(5.46875) * total_82) * r + selected_12;
    let total_85 = Real(1.0) + total_83 * fenced(r * Real(5.46875));
    let selected_13 = select(div<Real>(div<Real>(fenced(Real(-437.0) * size_slope) * r, large) * total_85, Real(88.0)), Real(0.0), is_below);
    let total_86 = div<Real>(fenced(Real(437.0) * total_84) * r, Real(88.0)) + selected_13;
    let total_87 = Real(1.0) + total_85 * fenced(r * Real(4.965909090909091));
    let selected_14 = select(div<Real>(fenced(Real(-4.4625) * size_slope) * r, large) * total_87, Real(0.0), is_below);
    let total_88 = fenced(Real(4.4625) * total_86) * r + selected_14;
    let total_89 = Real(1.0) + total_87 * fenced(r * Real(4.4625));
    let selected_15 = select(div<Real>(div<Real>(fenced(Real(-95.0) * size_slope) * r, large) * total_89, Real(24.0)), Real(0.0), is_below);
    let total_90 = div<Real>(fenced(Real(95.0) * total_88) * r, Real(24.0)) + selected_15;
    let total_91 = Real(1.0) + total_89 * fenced(r * Real(3.9583333333333335));
    let selected_16 = select(div<Real>(fenced(Real(-3.453125) * size_slope) * r, large) * total_91, Real(0.0), is_below);
    let total_92 = fenced(Real(3.453125) * total_90) * r + selected_16;
    let total_93 = Real(1.0) + total_91 * fenced(r * Real(3.453125));
    let selected_17 = select(div<Real>(div<Real>(fenced(Real(-165.0) * size_slope) * r, large) * total_93, Real(56.0)), Real(0.0), is_below);
    let total_94 = div<Real>(fenced(Real(165.0) * total_92) * r, Real(56.0)) + selected_17;
    let total_95 = Real(1.0) + total_93 * fenced(r * Real(2.9464285714285716));
    let selected_18 = select(div<Real>(fenced(Real(-2.4375) * size_slope) * r, large) * total_95, Real(0.0), is_below);
    let total_96 = fenced(Real(2.4375) * total_94) * r + selected_18;
    let total_97 = Real(1.0) + total_95 * fenced(r * Real(2.4375));
    let selected_19 = select(div<Real>(fenced(Real(-1.925) * size_slope) * r, large) * total_97, Real(0.0), is_below);
    let total_98 = fenced(Real(1.925) * total_96) * r + selected_19;
    let total_99 = Real(1.0) + total_97 * fenced(r * Real(1.925));
    let selected_20 = select(div<Real>(fenced(Real(-1.40625) * size_slope) * r, large) * total_99, Real(0.0), is_below);
    let total_100 = fenced(Real(1.40625) * total_98) * r + selected_20;
    let total_101 = Real(1.0) + total_99 * fenced(r * Real(1.40625));
    let selected_21 = select(div<Real>(fenced(Real(-0.875) * size_slope) * r, large) * total_101, Real(0.0), is_below);
    let total_102 = fenced(Real(0.875) * total_100) * r + selected_21;
    let total_103 = Real(1.0) + total_101 * fenced(r * Real(0.875));
    let selected_22 = select(div<Real>(fenced(Real(-0.3125) * size_slope) * r, large) * total_103, Real(0.0), is_below);
    let total_104 = fenced(Real(0.3125) * total_102) * r + selected_22;
    let total_105 = Real(1.0) + total_103 * fenced(r * Real(0.3125));
    let selected_23 = select(div<Real>(fenced(Real(0.375) * size_slope) * r, large) * total_105, Real(0.0), is_below);
    let total_106 = fenced(Real(-0.375) * total_104) * r + selected_23;
    let inverse_root = div<Real>(Real(1.0), sqrt<Real>(large));
    let total_107 = Real(1.0) + total_105 * fenced(r * Real(-0.375));
    let selected_24 = select(div<Real>(fenced(fenced(fenced(fenced(neg<Real>(size_slope) * inverse_root) * inverse_root) * inverse_root) * size_slope) * total_107, Real(2.0)), Real(0.0), is_below);
    return grad * select(div<Real>(fenced(total_106 * size_slope) * inverse_root + selected_24, Real(2.5066282746310002)), product_slope, is_below);"""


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
    let total_2 = total * t + Real(-1.9743106888421067e-06);
    let total_3 = total_2 * t + Real(4.3828545383846665e-06);
    let total_4 = total_3 * t + Real(-9.45628851510172e-06);
    let total_5 = total_4 * t + Real(2.050601970174762e-05);
    let total_6 = total_5 * t + Real(-4.4923727564247656e-05);
    let total_7 = total_6 * t + Real(9.945761692157133e-05);
    let total_8 = total_7 * t + Real(-0.00022315497746292723);
    let total_9 = total_8 * t + Real(0.0005096695196526673);
    let total_10 = total_9 * t + Real(-0.0011927539009983087);
    let total_11 = total_10 * t + Real(0.002890510330865901);
    let total_12 = total_11 * t + Real(-0.007385551028935545);
    let total_13 = total_12 * t + Real(0.02058080842778338);
    let total_14 = total_13 * t + Real(-0.06735230105319563);
    let total_15 = total_14 * t + Real(0.3224670334241132);
    let total_16 = total_15 * t + Real(0.42278433509846713);
    let product = select(Real(1.0), t + Real(2.0), gt<Real>(steps, Real(2.0)));
    let chosen = select(product, product * (t + Real(3.0)), gt<Real>(steps, Real(3.0)));
    let selected = select(chosen, chosen * (t + Real(4.0)), gt<Real>(steps, Real(4.0)));
    let selected_2 = select(selected, selected * (t + Real(5.0)), gt<Real>(steps, Real(5.0)));
    let selected_3 = select(selected_2, selected_2 * (t + Real(6.0)), gt<Real>(steps, Real(6.0)));
    let selected_4 = select(selected_3, selected_3 * (t + Real(7.0)), gt<Real>(steps, Real(7.0)));
    let selected_5 = select(neg<Real>(log1p<Real>(t)), log<Real>(selected_4), gt<Real>(steps, Real(1.0)));
    let near = t * total_16 + selected_5 - select(Real(0.0), log_size, eq<Real>(steps, Real(0.0)));
    let r = div<Real>(Real(1.0), size * size);
    let series = Real(0.00641025641025641) * r + Real(-0.0019175269175269176);
    let total_17 = series * r + Real(0.0008417508417508417);
    let total_18 = total_17 * r + Real(-0.0005952380952380953);
    let total_19 = total_18 * r + Real(0.0007936507936507937);
    let total_20 = total_19 * r + Real(-0.002777777777777778);
    let total_21 = total_20 * r + Real(0.08333333333333333);
    let far = (size - Real(0.5)) * (log_size - Real(1.0)) + Real(0.41893853320467267) + div<Real>(total_21, size);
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
    let difference_2 = difference - div<Real>(Real(1.0), start + Real(6.0)) - div<Real>(Real(1.0), start + Real(5.0));
    let difference_3 = difference_2 - div<Real>(Real(1.0), start + Real(4.0)) - div<Real>(Real(1.0), start + Real(3.0));
    let difference_4 = difference_3 - div<Real>(Real(1.0), start + Real(2.0)) - div<Real>(Real(1.0), start + Real(1.0)) - div<Real>(Real(1.0), start);
    let product_2 = Real(3.141592653589793) * fraction;
    let chosen = select(difference_4 - div<Real>(Real(3.141592653589793) * cos<Real>(product_2), sin<Real>(product_2)), Real(nan), eq<Real>(fraction, Real(0.0)));
    return grad * select(difference_4, chosen, is_below);"""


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
    let total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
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
    let product_2 = (div<Real>(div<Real>(Real(3.862163290193145e-09) * size_slope, total), total) * q + q_slope * fit) * q;
    let total_2 = fit * q + Real(-6.272412701927759e-09);
    let total_3 = total_2 * q + Real(-8.178691991062384e-09);
    let total_4 = total_3 * q + Real(5.341721463372293e-08);
    let product_slope = ((product_2 + q_slope * total_2) * q + q_slope * total_3) * q + q_slope * total_4;
    let total_5 = total_4 * q + Real(3.5559562140052115e-08);
    let total_6 = total_5 * q + Real(-4.109010327406522e-07);
    let product_3 = ((product_slope * q + q_slope * total_5) * q + q_slope * total_6) * q;
    let total_7 = total_6 * q + Real(1.4902980276613844e-07);
    let total_8 = total_7 * q + Real(2.8536197868466286e-06);
    let total_9 = total_8 * q + Real(-5.612570177224829e-06);
    let total_10 = ((product_3 + q_slope * total_7) * q + q_slope * total_8) * q + q_slope * total_9;
    let total_11 = total_9 * q + Real(-1.2199058971039975e-05);
    let total_12 = total_11 * q + Real(7.531155892581035e-05);
    let product_4 = ((total_10 * q + q_slope * total_11) * q + q_slope * total_12) * q;
    let total_13 = total_12 * q + Real(-9.962850206092407e-05);
    let total_14 = total_13 * q + Real(-0.00037888685709194423);
    let total_15 = total_14 * q + Real(0.0025159850162743474);
    let total_16 = ((product_4 + q_slope * total_13) * q + q_slope * total_14) * q + q_slope * total_15;
    let total_17 = total_15 * q + Real(-0.00809886698996213);
    let total_18 = total_17 * q + Real(0.0185837577659216);
    let product_5 = ((total_16 * q + q_slope * total_17) * q + q_slope * total_18) * q;
    let total_19 = total_18 * q + Real(-0.033165182910251834);
    let total_20 = total_19 * q + Real(0.04686641749932586);
    let total_21 = total_20 * q + Real(-0.05051953301792647);
    let total_22 = ((product_5 + q_slope * total_19) * q + q_slope * total_20) * q + q_slope * total_21;
    let total_23 = total_21 * q + Real(0.0340485271273431);
    let total_24 = total_23 * q + Real(0.007689826051305081);
    let product_6 = ((total_22 * q + q_slope * total_23) * q + q_slope * total_24) * q;
    let total_25 = total_24 * q + Real(-0.06981055842028125);
    let total_26 = size + Real(0.5);
    let total_27 = total_25 * q + Real(0.6164975593127763);
    let ratio = div<Real>(div<Real>(size_slope * total_27, total_26), total_26);
    let positive_slope = div<Real>(product_6 + q_slope * total_25, total_26) - ratio;
    let chosen_slope = select(positive_slope, fenced(product) * exp_term - positive_slope, is_below_2);
    let positive = div<Real>(total_27, total_26);
    let quotient = div<Real>(chosen_slope, select(positive, Real(2.0) * exp_term - positive, is_below_2));
    let difference_slope = quotient - Real(2.0) * select(Real(0.0), Real(0.7071067811865476) * low, is_below);
    let high = select(t, Real(0.0), is_below);
    let quotient_2 = div<Real>(Real(0.7978845608028655) * exp<Real>(neg<Real>(high) * high), Real(1.0) - div<Real>(erfc<Real>(high), Real(2.0)));
    return grad * select(select(div<Real>(quotient_2, Real(2.0)), Real(0.0), is_below), difference_slope, is_below);"""


@elementwise("Real", x="Real")
def ndtr_scalar() -> str:
    return """
    return Real(0.5) * erfc<Real>(x * Real(-0.7071067811865476));"""


@elementwise("Real", grad="Real", x="Real")
def ndtr_scalar_backward() -> str:
    return """
    return div<Real>(fenced(Real(0.7978845608028655) * grad) * exp<Real>(fenced(Real(-0.5000000000000001) * x) * x), Real(2.0));"""


@elementwise("Real", x="Real")
def ndtri_scalar() -> str:
    return """
    let product = Real(2.0) * minimum<Real>(x, Real(1.0) - x);
    let magnitude = abs<Real>(Real(2.0) * x - Real(1.0));
    let is_below = lt<Real>(magnitude, Real(0.5));
    let logarithm = select(log<Real>(fenced(product) * (Real(1.0) + magnitude)), log1p<Real>(neg<Real>(magnitude) * magnitude), is_below);
    let middle = Real(4.330746750799873) + div<Real>(logarithm, Real(2.0));
    let root = sqrt<Real>(sqrt<Real>(middle * middle - div<Real>(logarithm, Real(0.147))) - middle);
    let y = select(root, magnitude * Real(0.8862269254527579), lt<Real>(magnitude, Real(0.05)));
    let product_2 = y * y;
    let product_3 = (magnitude - erf<Real>(y)) * exp<Real>(product_2);
    let is_below_2 = lt<Real>(y, Real(0.0));
    let below = select(Real(0.0), y, is_below_2);
    let size = select(y, neg<Real>(y), is_below_2);
    let q = Real(1.0) - div<Real>(Real(8.0), size + Real(4.0));
    let fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    let total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    let total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    let total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    let total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    let positive = div<Real>(((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763), size + Real(0.5));
    let scaled = select(positive, Real(2.0) * exp<Real>(below * below) - positive, is_below_2);
    let log_product = log<Real>(product);
    let product_4 = Real(0.8862269254527579) * select((log<Real>(scaled) - product_2 - log_product) * scaled, product_3, is_below);
    let total_5 = y + product_4;
    let product_5 = total_5 * total_5;
    let product_6 = (magnitude - erf<Real>(total_5)) * exp<Real>(product_5);
    let is_below_3 = lt<Real>(total_5, Real(0.0));
    let chosen = select(Real(0.0), total_5, is_below_3);
    let selected = select(total_5, neg<Real>(total_5), is_below_3);
    let difference = Real(1.0) - div<Real>(Real(8.0), selected + Real(4.0));
    let total_6 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    let total_7 = (((total_6 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    let total_8 = (((total_7 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    let total_9 = (((total_8 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    let total_10 = (((total_9 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    let ratio = div<Real>(((total_10 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763), selected + Real(0.5));
    let selected_2 = select(ratio, Real(2.0) * exp<Real>(chosen * chosen) - ratio, is_below_3);
    let product_7 = Real(0.8862269254527579) * select((log<Real>(selected_2) - product_5 - log_product) * selected_2, product_6, is_below);
    let total_11 = total_5 + product_7;
    let product_8 = total_11 * total_11;
    let product_9 = (magnitude - erf<Real>(total_11)) * exp<Real>(product_8);
    let is_below_4 = lt<Real>(total_11, Real(0.0));
    let selected_3 = select(Real(0.0), total_11, is_below_4);
    let selected_4 = select(total_11, neg<Real>(total_11), is_below_4);
    let difference_2 = Real(1.0) - div<Real>(Real(8.0), selected_4 + Real(4.0));
    let total_12 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    let total_13 = (((total_12 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    let total_14 = (((total_13 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    let total_15 = (((total_14 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    let total_16 = (((total_15 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    let quotient = div<Real>(((total_16 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763), selected_4 + Real(0.5));
    let selected_5 = select(quotient, Real(2.0) * exp<Real>(selected_3 * selected_3) - quotient, is_below_4);
    let product_10 = Real(0.8862269254527579) * select((log<Real>(selected_5) - product_8 - log_product) * selected_5, product_9, is_below);
    return copysign<Real>(Real(1.4142135623730951) * select(total_11 + product_10, Real(inf), eq<Real>(product, Real(0.0))), x - Real(0.5));"""


@elementwise("Real", grad="Real", out="Real")
def ndtri_scalar_backward() -> str:
    return """
    return fenced(grad * Real(2.5066282746310002)) * exp<Real>(fenced(Real(0.5) * out) * out);"""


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
