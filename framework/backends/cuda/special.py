"""The cuda kernels for the special ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", share="Real", tail="Real")
def _erf_root_scalar() -> str:
    return """
    auto is_below = share < Real(0.5);
    auto logarithm = op::where(is_below, op::log1p(-share * share), op::log(tail * (Real(1.0) + share)));
    auto middle = Real(4.330746750799873) + logarithm / Real(2.0);
    auto root = op::sqrt(op::sqrt(middle * middle - logarithm / Real(0.147)) - middle);
    auto y = op::where(share < Real(0.05), share * Real(0.8862269254527579), root);
    auto product = y * y;
    auto product_2 = (share - op::erf(y)) * op::exp(product);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto scaled = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_tail = op::log(tail);
    auto product_3 = Real(0.8862269254527579) * op::where(is_below, product_2, (op::log(scaled) - product - log_tail) * scaled);
    auto total_5 = y + product_3;
    auto product_4 = total_5 * total_5;
    auto product_5 = (share - op::erf(total_5)) * op::exp(product_4);
    auto is_below_3 = total_5 < Real(0.0);
    auto chosen = op::where(is_below_3, total_5, Real(0.0));
    auto selected = op::where(is_below_3, -total_5, total_5);
    auto difference = Real(1.0) - Real(8.0) / (selected + Real(4.0));
    auto total_6 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    auto total_7 = (((total_6 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    auto total_8 = (((total_7 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    auto total_9 = (((total_8 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    auto total_10 = (((total_9 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    auto ratio = (((total_10 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763)) / (selected + Real(0.5));
    auto selected_2 = op::where(is_below_3, Real(2.0) * op::exp(chosen * chosen) - ratio, ratio);
    auto product_6 = Real(0.8862269254527579) * op::where(is_below, product_5, (op::log(selected_2) - product_4 - log_tail) * selected_2);
    auto total_11 = total_5 + product_6;
    auto product_7 = total_11 * total_11;
    auto product_8 = (share - op::erf(total_11)) * op::exp(product_7);
    auto is_below_4 = total_11 < Real(0.0);
    auto selected_3 = op::where(is_below_4, total_11, Real(0.0));
    auto selected_4 = op::where(is_below_4, -total_11, total_11);
    auto difference_2 = Real(1.0) - Real(8.0) / (selected_4 + Real(4.0));
    auto total_12 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    auto total_13 = (((total_12 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    auto total_14 = (((total_13 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    auto total_15 = (((total_14 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    auto total_16 = (((total_15 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    auto quotient = (((total_16 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763)) / (selected_4 + Real(0.5));
    auto selected_5 = op::where(is_below_4, Real(2.0) * op::exp(selected_3 * selected_3) - quotient, quotient);
    auto product_9 = Real(0.8862269254527579) * op::where(is_below, product_8, (op::log(selected_5) - product_7 - log_tail) * selected_5);
    auto total_17 = total_11 + product_9;
    return op::where(tail == Real(0.0), Real(op::inf()), total_17);"""


@elementwise("Real", x="Real")
def digamma_scalar() -> str:
    return """
    auto is_below = x < Real(0.0);
    auto fraction = op::where(is_below, x - op::rint(x), Real(0.25));
    auto start = op::where(is_below, Real(1.0) - x, x);
    auto z = start + Real(10.0);
    auto r = Real(1.0) / (z * z);
    auto series = Real(0.08333333333333333) * r + Real(-0.021092796092796094);
    auto total = series * r + Real(0.007575757575757576);
    auto total_2 = total * r + Real(-0.004166666666666667);
    auto total_3 = total_2 * r + Real(0.003968253968253968);
    auto total_4 = total_3 * r + Real(-0.008333333333333333);
    auto total_5 = total_4 * r + Real(0.08333333333333333);
    auto difference = op::log(z) - Real(0.5) / z - total_5 * r;
    auto difference_2 = difference - Real(1.0) / (start + Real(9.0));
    auto difference_3 = difference_2 - Real(1.0) / (start + Real(8.0));
    auto difference_4 = difference_3 - Real(1.0) / (start + Real(7.0));
    auto difference_5 = difference_4 - Real(1.0) / (start + Real(6.0));
    auto difference_6 = difference_5 - Real(1.0) / (start + Real(5.0));
    auto difference_7 = difference_6 - Real(1.0) / (start + Real(4.0));
    auto difference_8 = difference_7 - Real(1.0) / (start + Real(3.0));
    auto difference_9 = difference_8 - Real(1.0) / (start + Real(2.0));
    auto difference_10 = difference_9 - Real(1.0) / (start + Real(1.0));
    auto difference_11 = difference_10 - Real(1.0) / start;
    auto product = Real(3.141592653589793) * fraction;
    auto chosen = op::where(fraction == Real(0.0), Real(op::nan()), difference_11 - Real(3.141592653589793) * op::cos(product) / op::sin(product));
    return op::where(is_below, chosen, difference_11);"""


@elementwise("Real", grad="Real", x="Real")
def digamma_scalar_backward() -> str:
    return """
    auto is_below = x < Real(0.0);
    auto fraction = op::where(is_below, x - op::rint(x), Real(0.25));
    auto start_slope = op::where(is_below, Real(-1.0), Real(1.0));
    auto start = op::where(is_below, Real(1.0) - x, x);
    auto z = start + Real(10.0);
    auto log_slope = op::quotient(start_slope, z);
    auto product = z * z;
    auto r = op::quotient(Real(1.0), product);
    auto r_slope = op::quotient(Real(-2.0) * start_slope * z * r, product);
    auto series_slope = op::quotient(r_slope, Real(12.0));
    auto series = Real(0.08333333333333333) * r + Real(-0.021092796092796094);
    auto total = series_slope * r + r_slope * series;
    auto total_2 = series * r + Real(0.007575757575757576);
    auto total_3 = total * r + r_slope * total_2;
    auto total_4 = total_2 * r + Real(-0.004166666666666667);
    auto total_5 = total_3 * r + r_slope * total_4;
    auto total_6 = total_4 * r + Real(0.003968253968253968);
    auto total_7 = total_5 * r + r_slope * total_6;
    auto total_8 = total_6 * r + Real(-0.008333333333333333);
    auto total_9 = total_7 * r + r_slope * total_8;
    auto total_10 = total_8 * r + Real(0.08333333333333333);
    auto total_slope = log_slope + op::quotient(op::quotient(log_slope, z), Real(2.0)) - (total_9 * r + r_slope * total_10);
    auto total_11 = start + Real(9.0);
    auto total_12 = total_slope + op::quotient(op::quotient(start_slope, total_11), total_11);
    auto total_13 = start + Real(8.0);
    auto total_14 = total_12 + op::quotient(op::quotient(start_slope, total_13), total_13);
    auto total_15 = start + Real(7.0);
    auto total_16 = total_14 + op::quotient(op::quotient(start_slope, total_15), total_15);
    auto total_17 = start + Real(6.0);
    auto total_18 = total_16 + op::quotient(op::quotient(start_slope, total_17), total_17);
    auto total_19 = start + Real(5.0);
    auto total_20 = total_18 + op::quotient(op::quotient(start_slope, total_19), total_19);
    auto total_21 = start + Real(4.0);
    auto total_22 = total_20 + op::quotient(op::quotient(start_slope, total_21), total_21);
    auto total_23 = start + Real(3.0);
    auto total_24 = total_22 + op::quotient(op::quotient(start_slope, total_23), total_23);
    auto total_25 = start + Real(2.0);
    auto total_26 = total_24 + op::quotient(op::quotient(start_slope, total_25), total_25);
    auto total_27 = start + Real(1.0);
    auto total_28 = total_26 + op::quotient(op::quotient(start_slope, total_27), total_27);
    auto total_29 = total_28 + op::quotient(op::quotient(start_slope, start), start);
    auto product_2 = Real(3.141592653589793) * fraction;
    auto cos_term = op::cos(product_2);
    auto sin_term = op::sin(product_2);
    auto chosen = op::where(is_below, op::quotient(op::quotient(Real(-9.869604401089358) * cos_term * cos_term, sin_term), sin_term), Real(0.0));
    auto chosen_slope = op::where(fraction == Real(0.0), Real(0.0), total_29 - (op::where(is_below, Real(-9.869604401089358), Real(0.0)) + chosen));
    return grad * op::where(is_below, chosen_slope, total_29);"""


@elementwise("Real", x="Real")
def entr_scalar() -> str:
    return """
    auto chosen = op::where(op::bit_and(x == Real(0.0), op::bit_not(x != x)), Real(0.0), x * op::log(x));
    return op::where(x < Real(0.0), Real(-op::inf()), -chosen);"""


@elementwise("Real", grad="Real", x="Real")
def entr_scalar_backward() -> str:
    return """
    return -grad * (Real(1.0) + op::log(x));"""


@elementwise("Real", x="Real")
def erfcx_scalar() -> str:
    return """
    auto is_below = x < Real(0.0);
    auto below = op::where(is_below, x, Real(0.0));
    auto size = op::where(is_below, -x, x);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    auto total = fit * q + Real(-6.272412701927759e-09);
    auto total_2 = total * q + Real(-8.178691991062384e-09);
    auto total_3 = total_2 * q + Real(5.341721463372293e-08);
    auto total_4 = total_3 * q + Real(3.5559562140052115e-08);
    auto total_5 = total_4 * q + Real(-4.109010327406522e-07);
    auto total_6 = total_5 * q + Real(1.4902980276613844e-07);
    auto total_7 = total_6 * q + Real(2.8536197868466286e-06);
    auto total_8 = total_7 * q + Real(-5.612570177224829e-06);
    auto total_9 = total_8 * q + Real(-1.2199058971039975e-05);
    auto total_10 = total_9 * q + Real(7.531155892581035e-05);
    auto total_11 = total_10 * q + Real(-9.962850206092407e-05);
    auto total_12 = total_11 * q + Real(-0.00037888685709194423);
    auto total_13 = total_12 * q + Real(0.0025159850162743474);
    auto total_14 = total_13 * q + Real(-0.00809886698996213);
    auto total_15 = total_14 * q + Real(0.0185837577659216);
    auto total_16 = total_15 * q + Real(-0.033165182910251834);
    auto total_17 = total_16 * q + Real(0.04686641749932586);
    auto total_18 = total_17 * q + Real(-0.05051953301792647);
    auto total_19 = total_18 * q + Real(0.0340485271273431);
    auto total_20 = total_19 * q + Real(0.007689826051305081);
    auto total_21 = total_20 * q + Real(-0.06981055842028125);
    auto total_22 = total_21 * q + Real(0.6164975593127763);
    auto positive = total_22 / (size + Real(0.5));
    return op::where(is_below, Real(2.0) * op::exp(below * below) - positive, positive);"""


@elementwise("Real", grad="Real", x="Real")
def erfcx_scalar_backward() -> str:
    return """
    auto is_below = x < Real(0.0);
    auto below = op::where(is_below, x, Real(0.0));
    auto size_slope = op::where(is_below, Real(-1.0), Real(1.0));
    auto size = op::where(is_below, -x, x);
    auto total = size + Real(4.0);
    auto q_slope = op::quotient(op::quotient(Real(8.0) * size_slope, total), total);
    auto fit_slope = Real(4.827704112741432e-10) * q_slope;
    auto q = Real(1.0) - op::quotient(Real(8.0), total);
    auto fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    auto total_2 = fit_slope * q + q_slope * fit;
    auto total_3 = fit * q + Real(-6.272412701927759e-09);
    auto total_4 = total_2 * q + q_slope * total_3;
    auto total_5 = total_3 * q + Real(-8.178691991062384e-09);
    auto total_6 = total_4 * q + q_slope * total_5;
    auto total_7 = total_5 * q + Real(5.341721463372293e-08);
    auto total_8 = total_6 * q + q_slope * total_7;
    auto total_9 = total_7 * q + Real(3.5559562140052115e-08);
    auto total_10 = total_8 * q + q_slope * total_9;
    auto total_11 = total_9 * q + Real(-4.109010327406522e-07);
    auto total_12 = total_10 * q + q_slope * total_11;
    auto total_13 = total_11 * q + Real(1.4902980276613844e-07);
    auto total_14 = total_12 * q + q_slope * total_13;
    auto total_15 = total_13 * q + Real(2.8536197868466286e-06);
    auto total_16 = total_14 * q + q_slope * total_15;
    auto total_17 = total_15 * q + Real(-5.612570177224829e-06);
    auto total_18 = total_16 * q + q_slope * total_17;
    auto total_19 = total_17 * q + Real(-1.2199058971039975e-05);
    auto total_20 = total_18 * q + q_slope * total_19;
    auto total_21 = total_19 * q + Real(7.531155892581035e-05);
    auto total_22 = total_20 * q + q_slope * total_21;
    auto total_23 = total_21 * q + Real(-9.962850206092407e-05);
    auto total_24 = total_22 * q + q_slope * total_23;
    auto total_25 = total_23 * q + Real(-0.00037888685709194423);
    auto total_26 = total_24 * q + q_slope * total_25;
    auto total_27 = total_25 * q + Real(0.0025159850162743474);
    auto total_28 = total_26 * q + q_slope * total_27;
    auto total_29 = total_27 * q + Real(-0.00809886698996213);
    auto total_30 = total_28 * q + q_slope * total_29;
    auto total_31 = total_29 * q + Real(0.0185837577659216);
    auto total_32 = total_30 * q + q_slope * total_31;
    auto total_33 = total_31 * q + Real(-0.033165182910251834);
    auto total_34 = total_32 * q + q_slope * total_33;
    auto total_35 = total_33 * q + Real(0.04686641749932586);
    auto total_36 = total_34 * q + q_slope * total_35;
    auto total_37 = total_35 * q + Real(-0.05051953301792647);
    auto total_38 = total_36 * q + q_slope * total_37;
    auto total_39 = total_37 * q + Real(0.0340485271273431);
    auto total_40 = total_38 * q + q_slope * total_39;
    auto total_41 = total_39 * q + Real(0.007689826051305081);
    auto total_42 = total_40 * q + q_slope * total_41;
    auto total_43 = total_41 * q + Real(-0.06981055842028125);
    auto total_44 = total_42 * q + q_slope * total_43;
    auto total_45 = size + Real(0.5);
    auto total_46 = total_43 * q + Real(0.6164975593127763);
    auto positive = op::quotient(total_46, total_45);
    auto positive_slope = op::quotient(total_44, total_45) - op::quotient(size_slope * positive, total_45);
    auto difference_slope = Real(4.0) * op::where(is_below, below, Real(0.0)) * op::exp(below * below) - positive_slope;
    return grad * op::where(is_below, difference_slope, positive_slope);"""


@elementwise("Real", x="Real")
def erfinv_scalar() -> str:
    return """
    auto magnitude = op::abs(x);
    auto difference = Real(1.0) - magnitude;
    auto is_below = magnitude < Real(0.5);
    auto logarithm = op::where(is_below, op::log1p(-magnitude * magnitude), op::log(difference * (Real(1.0) + magnitude)));
    auto middle = Real(4.330746750799873) + logarithm / Real(2.0);
    auto root = op::sqrt(op::sqrt(middle * middle - logarithm / Real(0.147)) - middle);
    auto y = op::where(magnitude < Real(0.05), magnitude * Real(0.8862269254527579), root);
    auto product = y * y;
    auto product_2 = (magnitude - op::erf(y)) * op::exp(product);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto scaled = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_difference = op::log(difference);
    auto product_3 = Real(0.8862269254527579) * op::where(is_below, product_2, (op::log(scaled) - product - log_difference) * scaled);
    auto total_5 = y + product_3;
    auto product_4 = total_5 * total_5;
    auto product_5 = (magnitude - op::erf(total_5)) * op::exp(product_4);
    auto is_below_3 = total_5 < Real(0.0);
    auto chosen = op::where(is_below_3, total_5, Real(0.0));
    auto selected = op::where(is_below_3, -total_5, total_5);
    auto difference_2 = Real(1.0) - Real(8.0) / (selected + Real(4.0));
    auto total_6 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    auto total_7 = (((total_6 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    auto total_8 = (((total_7 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    auto total_9 = (((total_8 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    auto total_10 = (((total_9 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    auto ratio = (((total_10 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763)) / (selected + Real(0.5));
    auto selected_2 = op::where(is_below_3, Real(2.0) * op::exp(chosen * chosen) - ratio, ratio);
    auto product_6 = Real(0.8862269254527579) * op::where(is_below, product_5, (op::log(selected_2) - product_4 - log_difference) * selected_2);
    auto total_11 = total_5 + product_6;
    auto product_7 = total_11 * total_11;
    auto product_8 = (magnitude - op::erf(total_11)) * op::exp(product_7);
    auto is_below_4 = total_11 < Real(0.0);
    auto selected_3 = op::where(is_below_4, total_11, Real(0.0));
    auto selected_4 = op::where(is_below_4, -total_11, total_11);
    auto difference_3 = Real(1.0) - Real(8.0) / (selected_4 + Real(4.0));
    auto total_12 = (((Real(4.827704112741432e-10) * difference_3 + Real(7.856076819159532e-10)) * difference_3 + Real(-6.272412701927759e-09)) * difference_3 + Real(-8.178691991062384e-09)) * difference_3 + Real(5.341721463372293e-08);
    auto total_13 = (((total_12 * difference_3 + Real(3.5559562140052115e-08)) * difference_3 + Real(-4.109010327406522e-07)) * difference_3 + Real(1.4902980276613844e-07)) * difference_3 + Real(2.8536197868466286e-06);
    auto total_14 = (((total_13 * difference_3 + Real(-5.612570177224829e-06)) * difference_3 + Real(-1.2199058971039975e-05)) * difference_3 + Real(7.531155892581035e-05)) * difference_3 + Real(-9.962850206092407e-05);
    auto total_15 = (((total_14 * difference_3 + Real(-0.00037888685709194423)) * difference_3 + Real(0.0025159850162743474)) * difference_3 + Real(-0.00809886698996213)) * difference_3 + Real(0.0185837577659216);
    auto total_16 = (((total_15 * difference_3 + Real(-0.033165182910251834)) * difference_3 + Real(0.04686641749932586)) * difference_3 + Real(-0.05051953301792647)) * difference_3 + Real(0.0340485271273431);
    auto quotient = (((total_16 * difference_3 + Real(0.007689826051305081)) * difference_3 + Real(-0.06981055842028125)) * difference_3 + Real(0.6164975593127763)) / (selected_4 + Real(0.5));
    auto selected_5 = op::where(is_below_4, Real(2.0) * op::exp(selected_3 * selected_3) - quotient, quotient);
    auto product_9 = Real(0.8862269254527579) * op::where(is_below, product_8, (op::log(selected_5) - product_7 - log_difference) * selected_5);
    return op::copysign(op::where(difference == Real(0.0), Real(op::inf()), total_11 + product_9), x);"""


@elementwise("Real", grad="Real", out="Real")
def erfinv_scalar_backward() -> str:
    return """
    return grad * Real(0.8862269254527579) * op::exp(out * out);"""


@elementwise("Real", x="Real")
def i0_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto root = op::exp(size / Real(2.0));
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * (t * Real(0.0009182736455463728))) * (t * Real(0.0009765625));
    auto product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.001040582726326743))) * (t * Real(0.0011111111111111111))) * (t * Real(0.0011890606420927466));
    auto total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012755102040816326))) * (t * Real(0.0013717421124828531));
    auto product_2 = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    auto total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    auto product_3 = (Real(1.0) + (Real(1.0) + total_2 * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    auto total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    auto product_4 = (Real(1.0) + (Real(1.0) + total_3 * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    auto total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    auto product_5 = (Real(1.0) + (Real(1.0) + total_4 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    auto total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    auto product_6 = (Real(1.0) + (Real(1.0) + total_5 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    auto product_7 = (Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    auto product_8 = (Real(1.0) + (Real(1.0) + far * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    auto total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    auto product_9 = (Real(1.0) + (Real(1.0) + total_6 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    auto total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    auto product_10 = (Real(1.0) + (Real(1.0) + total_7 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    auto total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_10) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    auto product_11 = (Real(1.0) + (Real(1.0) + total_8 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    auto ratio = (Real(1.0) + (Real(1.0) + product_11) * (r * Real(0.125))) * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002);
    auto chosen = op::where(is_below, (Real(1.0) + product_7) * op::exp(-op::abs(small)), ratio);
    return op::where(op::abs(root) == Real(op::inf()), Real(op::inf()), chosen * root * root);"""


@elementwise("Real", grad="Real", x="Real")
def i0_scalar_backward() -> str:
    return """
    auto size = op::abs(x);
    auto root = op::exp(size / Real(2.0));
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = op::quotient(small * small, Real(4.0));
    auto near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    auto product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    auto total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    auto product_2 = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto product_3 = (Real(1.0) + (Real(1.0) + total_2 * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto product_4 = (Real(1.0) + (Real(1.0) + total_3 * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto product_5 = (Real(1.0) + (Real(1.0) + total_4 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto product_6 = (Real(1.0) + (Real(1.0) + total_5 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto ratio = op::quotient((Real(1.0) + total_6 * (t * Real(0.5))) * small, Real(2.0));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto product_7 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto product_8 = (Real(1.0) + (Real(1.0) + total_7 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto product_9 = (Real(1.0) + (Real(1.0) + total_8 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * (r * Real(2.4375))) * (r * Real(1.925));
    auto product_10 = (Real(1.0) + (Real(1.0) + total_9 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto product_11 = difference * (Real(1.0) + (Real(1.0) + product_10) * (r * Real(-0.375))) * op::quotient(Real(1.0), op::sqrt(large));
    auto selected = op::where(is_below, ratio * op::exp(-op::abs(small)), op::quotient(product_11, Real(2.5066282746310002)));
    auto selected_2 = op::where(op::abs(root) == Real(op::inf()), op::copysign(Real(op::inf()), x), selected * root * root);
    return grad * selected_2;"""


@elementwise("Real", x="Real")
def i0e_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + t * Real(0.0008650519031141869);
    auto total = Real(1.0) + near * (t * Real(0.0009182736455463728));
    auto total_2 = Real(1.0) + total * (t * Real(0.0009765625));
    auto total_3 = Real(1.0) + total_2 * (t * Real(0.001040582726326743));
    auto total_4 = Real(1.0) + total_3 * (t * Real(0.0011111111111111111));
    auto total_5 = Real(1.0) + total_4 * (t * Real(0.0011890606420927466));
    auto total_6 = Real(1.0) + total_5 * (t * Real(0.0012755102040816326));
    auto total_7 = Real(1.0) + total_6 * (t * Real(0.0013717421124828531));
    auto total_8 = Real(1.0) + total_7 * (t * Real(0.0014792899408284023));
    auto total_9 = Real(1.0) + total_8 * (t * Real(0.0016));
    auto total_10 = Real(1.0) + total_9 * (t * Real(0.001736111111111111));
    auto total_11 = Real(1.0) + total_10 * (t * Real(0.001890359168241966));
    auto total_12 = Real(1.0) + total_11 * (t * Real(0.002066115702479339));
    auto total_13 = Real(1.0) + total_12 * (t * Real(0.0022675736961451248));
    auto total_14 = Real(1.0) + total_13 * (t * Real(0.0025));
    auto total_15 = Real(1.0) + total_14 * (t * Real(0.002770083102493075));
    auto total_16 = Real(1.0) + total_15 * (t * Real(0.0030864197530864196));
    auto total_17 = Real(1.0) + total_16 * (t * Real(0.0034602076124567475));
    auto total_18 = Real(1.0) + total_17 * (t * Real(0.00390625));
    auto total_19 = Real(1.0) + total_18 * (t * Real(0.0044444444444444444));
    auto total_20 = Real(1.0) + total_19 * (t * Real(0.00510204081632653));
    auto total_21 = Real(1.0) + total_20 * (t * Real(0.005917159763313609));
    auto total_22 = Real(1.0) + total_21 * (t * Real(0.006944444444444444));
    auto total_23 = Real(1.0) + total_22 * (t * Real(0.008264462809917356));
    auto total_24 = Real(1.0) + total_23 * (t * Real(0.01));
    auto total_25 = Real(1.0) + total_24 * (t * Real(0.012345679012345678));
    auto total_26 = Real(1.0) + total_25 * (t * Real(0.015625));
    auto total_27 = Real(1.0) + total_26 * (t * Real(0.02040816326530612));
    auto total_28 = Real(1.0) + total_27 * (t * Real(0.027777777777777776));
    auto total_29 = Real(1.0) + total_28 * (t * Real(0.04));
    auto total_30 = Real(1.0) + total_29 * (t * Real(0.0625));
    auto total_31 = Real(1.0) + total_30 * (t * Real(0.1111111111111111));
    auto total_32 = Real(1.0) + total_31 * (t * Real(0.25));
    auto total_33 = Real(1.0) + total_32 * t;
    auto product = total_33 * op::exp(-op::abs(small));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + r * Real(10.505681818181818);
    auto total_34 = Real(1.0) + far * (r * Real(10.005952380952381));
    auto total_35 = Real(1.0) + total_34 * (r * Real(9.50625));
    auto total_36 = Real(1.0) + total_35 * (r * Real(9.006578947368421));
    auto total_37 = Real(1.0) + total_36 * (r * Real(8.506944444444445));
    auto total_38 = Real(1.0) + total_37 * (r * Real(8.007352941176471));
    auto total_39 = Real(1.0) + total_38 * (r * Real(7.5078125));
    auto total_40 = Real(1.0) + total_39 * (r * Real(7.008333333333334));
    auto total_41 = Real(1.0) + total_40 * (r * Real(6.508928571428571));
    auto total_42 = Real(1.0) + total_41 * (r * Real(6.009615384615385));
    auto total_43 = Real(1.0) + total_42 * (r * Real(5.510416666666667));
    auto total_44 = Real(1.0) + total_43 * (r * Real(5.011363636363637));
    auto total_45 = Real(1.0) + total_44 * (r * Real(4.5125));
    auto total_46 = Real(1.0) + total_45 * (r * Real(4.013888888888889));
    auto total_47 = Real(1.0) + total_46 * (r * Real(3.515625));
    auto total_48 = Real(1.0) + total_47 * (r * Real(3.017857142857143));
    auto total_49 = Real(1.0) + total_48 * (r * Real(2.5208333333333335));
    auto total_50 = Real(1.0) + total_49 * (r * Real(2.025));
    auto total_51 = Real(1.0) + total_50 * (r * Real(1.53125));
    auto total_52 = Real(1.0) + total_51 * (r * Real(1.0416666666666667));
    auto total_53 = Real(1.0) + total_52 * (r * Real(0.5625));
    auto total_54 = Real(1.0) + total_53 * (r * Real(0.125));
    return op::where(is_below, product, total_54 * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002));"""


@elementwise("Real", grad="Real", x="Real")
def i0e_scalar_backward() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t_slope = op::quotient(op::where(is_below, small, Real(0.0)), Real(2.0));
    auto near_slope = op::quotient(t_slope, Real(1156.0));
    auto t = op::quotient(small * small, Real(4.0));
    auto near = Real(1.0) + t * Real(0.0008650519031141869);
    auto total = op::quotient(near_slope * t, Real(1089.0)) + op::quotient(t_slope * near, Real(1089.0));
    auto total_2 = Real(1.0) + near * (t * Real(0.0009182736455463728));
    auto total_3 = op::quotient(total * t, Real(1024.0)) + op::quotient(t_slope * total_2, Real(1024.0));
    auto total_4 = Real(1.0) + total_2 * (t * Real(0.0009765625));
    auto total_5 = op::quotient(total_3 * t, Real(961.0)) + op::quotient(t_slope * total_4, Real(961.0));
    auto total_6 = Real(1.0) + total_4 * (t * Real(0.001040582726326743));
    auto total_7 = op::quotient(total_5 * t, Real(900.0)) + op::quotient(t_slope * total_6, Real(900.0));
    auto total_8 = Real(1.0) + total_6 * (t * Real(0.0011111111111111111));
    auto total_9 = op::quotient(total_7 * t, Real(841.0)) + op::quotient(t_slope * total_8, Real(841.0));
    auto total_10 = Real(1.0) + total_8 * (t * Real(0.0011890606420927466));
    auto total_11 = op::quotient(total_9 * t, Real(784.0)) + op::quotient(t_slope * total_10, Real(784.0));
    auto total_12 = Real(1.0) + total_10 * (t * Real(0.0012755102040816326));
    auto total_13 = op::quotient(total_11 * t, Real(729.0)) + op::quotient(t_slope * total_12, Real(729.0));
    auto total_14 = Real(1.0) + total_12 * (t * Real(0.0013717421124828531));
    auto total_15 = op::quotient(total_13 * t, Real(676.0)) + op::quotient(t_slope * total_14, Real(676.0));
    auto total_16 = Real(1.0) + total_14 * (t * Real(0.0014792899408284023));
    auto total_17 = op::quotient(total_15 * t, Real(625.0)) + op::quotient(t_slope * total_16, Real(625.0));
    auto total_18 = Real(1.0) + total_16 * (t * Real(0.0016));
    auto total_19 = op::quotient(total_17 * t, Real(576.0)) + op::quotient(t_slope * total_18, Real(576.0));
    auto total_20 = Real(1.0) + total_18 * (t * Real(0.001736111111111111));
    auto total_21 = op::quotient(total_19 * t, Real(529.0)) + op::quotient(t_slope * total_20, Real(529.0));
    auto total_22 = Real(1.0) + total_20 * (t * Real(0.001890359168241966));
    auto total_23 = op::quotient(total_21 * t, Real(484.0)) + op::quotient(t_slope * total_22, Real(484.0));
    auto total_24 = Real(1.0) + total_22 * (t * Real(0.002066115702479339));
    auto total_25 = op::quotient(total_23 * t, Real(441.0)) + op::quotient(t_slope * total_24, Real(441.0));
    auto total_26 = Real(1.0) + total_24 * (t * Real(0.0022675736961451248));
    auto total_27 = op::quotient(total_25 * t, Real(400.0)) + op::quotient(t_slope * total_26, Real(400.0));
    auto total_28 = Real(1.0) + total_26 * (t * Real(0.0025));
    auto total_29 = op::quotient(total_27 * t, Real(361.0)) + op::quotient(t_slope * total_28, Real(361.0));
    auto total_30 = Real(1.0) + total_28 * (t * Real(0.002770083102493075));
    auto total_31 = op::quotient(total_29 * t, Real(324.0)) + op::quotient(t_slope * total_30, Real(324.0));
    auto total_32 = Real(1.0) + total_30 * (t * Real(0.0030864197530864196));
    auto total_33 = op::quotient(total_31 * t, Real(289.0)) + op::quotient(t_slope * total_32, Real(289.0));
    auto total_34 = Real(1.0) + total_32 * (t * Real(0.0034602076124567475));
    auto total_35 = op::quotient(total_33 * t, Real(256.0)) + op::quotient(t_slope * total_34, Real(256.0));
    auto total_36 = Real(1.0) + total_34 * (t * Real(0.00390625));
    auto total_37 = op::quotient(total_35 * t, Real(225.0)) + op::quotient(t_slope * total_36, Real(225.0));
    auto total_38 = Real(1.0) + total_36 * (t * Real(0.0044444444444444444));
    auto total_39 = op::quotient(total_37 * t, Real(196.0)) + op::quotient(t_slope * total_38, Real(196.0));
    auto total_40 = Real(1.0) + total_38 * (t * Real(0.00510204081632653));
    auto total_41 = op::quotient(total_39 * t, Real(169.0)) + op::quotient(t_slope * total_40, Real(169.0));
    auto total_42 = Real(1.0) + total_40 * (t * Real(0.005917159763313609));
    auto total_43 = op::quotient(total_41 * t, Real(144.0)) + op::quotient(t_slope * total_42, Real(144.0));
    auto total_44 = Real(1.0) + total_42 * (t * Real(0.006944444444444444));
    auto total_45 = op::quotient(total_43 * t, Real(121.0)) + op::quotient(t_slope * total_44, Real(121.0));
    auto total_46 = Real(1.0) + total_44 * (t * Real(0.008264462809917356));
    auto total_47 = op::quotient(total_45 * t, Real(100.0)) + op::quotient(t_slope * total_46, Real(100.0));
    auto total_48 = Real(1.0) + total_46 * (t * Real(0.01));
    auto total_49 = op::quotient(total_47 * t, Real(81.0)) + op::quotient(t_slope * total_48, Real(81.0));
    auto total_50 = Real(1.0) + total_48 * (t * Real(0.012345679012345678));
    auto total_51 = op::quotient(total_49 * t, Real(64.0)) + op::quotient(t_slope * total_50, Real(64.0));
    auto total_52 = Real(1.0) + total_50 * (t * Real(0.015625));
    auto total_53 = op::quotient(total_51 * t, Real(49.0)) + op::quotient(t_slope * total_52, Real(49.0));
    auto total_54 = Real(1.0) + total_52 * (t * Real(0.02040816326530612));
    auto total_55 = op::quotient(total_53 * t, Real(36.0)) + op::quotient(t_slope * total_54, Real(36.0));
    auto total_56 = Real(1.0) + total_54 * (t * Real(0.027777777777777776));
    auto total_57 = op::quotient(total_55 * t, Real(25.0)) + op::quotient(t_slope * total_56, Real(25.0));
    auto total_58 = Real(1.0) + total_56 * (t * Real(0.04));
    auto total_59 = op::quotient(total_57 * t, Real(16.0)) + op::quotient(t_slope * total_58, Real(16.0));
    auto total_60 = Real(1.0) + total_58 * (t * Real(0.0625));
    auto total_61 = op::quotient(total_59 * t, Real(9.0)) + op::quotient(t_slope * total_60, Real(9.0));
    auto total_62 = Real(1.0) + total_60 * (t * Real(0.1111111111111111));
    auto total_63 = op::quotient(total_61 * t, Real(4.0)) + op::quotient(t_slope * total_62, Real(4.0));
    auto total_64 = Real(1.0) + total_62 * (t * Real(0.25));
    auto total_65 = total_63 * t + t_slope * total_64;
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(small > Real(0.0), Real(1.0), Real(0.0));
    auto total_66 = Real(1.0) + total_64 * t;
    auto product = -(chosen - op::where(small < Real(0.0), Real(1.0), Real(0.0))) * exp_term * total_66;
    auto selected = op::where(is_below, product, Real(0.0));
    auto selected_2 = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto size_slope = selected_2 - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + r * Real(10.505681818181818);
    auto selected_3 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1681.0) * size_slope * r, large) * far, Real(168.0)));
    auto far_slope = op::where(is_below, Real(0.0), op::quotient(Real(-105.1193520021645) * size_slope * r, large) * r) + selected_3;
    auto total_67 = Real(1.0) + far * (r * Real(10.005952380952381));
    auto selected_4 = op::where(is_below, Real(0.0), op::quotient(Real(-9.50625) * size_slope * r, large) * total_67);
    auto total_68 = Real(9.50625) * far_slope * r + selected_4;
    auto total_69 = Real(1.0) + total_67 * (r * Real(9.50625));
    auto selected_5 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1369.0) * size_slope * r, large) * total_69, Real(152.0)));
    auto total_70 = op::quotient(Real(1369.0) * total_68 * r, Real(152.0)) + selected_5;
    auto total_71 = Real(1.0) + total_69 * (r * Real(9.006578947368421));
    auto selected_6 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1225.0) * size_slope * r, large) * total_71, Real(144.0)));
    auto total_72 = op::quotient(Real(1225.0) * total_70 * r, Real(144.0)) + selected_6;
    auto total_73 = Real(1.0) + total_71 * (r * Real(8.506944444444445));
    auto selected_7 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1089.0) * size_slope * r, large) * total_73, Real(136.0)));
    auto total_74 = op::quotient(Real(1089.0) * total_72 * r, Real(136.0)) + selected_7;
    auto total_75 = Real(1.0) + total_73 * (r * Real(8.007352941176471));
    auto selected_8 = op::where(is_below, Real(0.0), op::quotient(Real(-7.5078125) * size_slope * r, large) * total_75);
    auto total_76 = Real(7.5078125) * total_74 * r + selected_8;
    auto total_77 = Real(1.0) + total_75 * (r * Real(7.5078125));
    auto selected_9 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-841.0) * size_slope * r, large) * total_77, Real(120.0)));
    auto total_78 = op::quotient(Real(841.0) * total_76 * r, Real(120.0)) + selected_9;
    auto total_79 = Real(1.0) + total_77 * (r * Real(7.008333333333334));
    auto selected_10 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-729.0) * size_slope * r, large) * total_79, Real(112.0)));
    auto total_80 = op::quotient(Real(729.0) * total_78 * r, Real(112.0)) + selected_10;
    auto total_81 = Real(1.0) + total_79 * (r * Real(6.508928571428571));
    auto selected_11 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-625.0) * size_slope * r, large) * total_81, Real(104.0)));
    auto total_82 = op::quotient(Real(625.0) * total_80 * r, Real(104.0)) + selected_11;
    auto total_83 = Real(1.0) + total_81 * (r * Real(6.009615384615385));
    auto selected_12 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-529.0) * size_slope * r, large) * total_83, Real(96.0)));
    auto total_84 = op::quotient(Real(529.0) * total_82 * r, Real(96.0)) + selected_12;
    auto total_85 = Real(1.0) + total_83 * (r * Real(5.510416666666667));
    auto selected_13 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-441.0) * size_slope * r, large) * total_85, Real(88.0)));
    auto total_86 = op::quotient(Real(441.0) * total_84 * r, Real(88.0)) + selected_13;
    auto total_87 = Real(1.0) + total_85 * (r * Real(5.011363636363637));
    auto selected_14 = op::where(is_below, Real(0.0), op::quotient(Real(-4.5125) * size_slope * r, large) * total_87);
    auto total_88 = Real(4.5125) * total_86 * r + selected_14;
    auto total_89 = Real(1.0) + total_87 * (r * Real(4.5125));
    auto selected_15 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-289.0) * size_slope * r, large) * total_89, Real(72.0)));
    auto total_90 = op::quotient(Real(289.0) * total_88 * r, Real(72.0)) + selected_15;
    auto total_91 = Real(1.0) + total_89 * (r * Real(4.013888888888889));
    auto selected_16 = op::where(is_below, Real(0.0), op::quotient(Real(-3.515625) * size_slope * r, large) * total_91);
    auto total_92 = Real(3.515625) * total_90 * r + selected_16;
    auto total_93 = Real(1.0) + total_91 * (r * Real(3.515625));
    auto selected_17 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-169.0) * size_slope * r, large) * total_93, Real(56.0)));
    auto total_94 = op::quotient(Real(169.0) * total_92 * r, Real(56.0)) + selected_17;
    auto total_95 = Real(1.0) + total_93 * (r * Real(3.017857142857143));
    auto selected_18 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-121.0) * size_slope * r, large) * total_95, Real(48.0)));
    auto total_96 = op::quotient(Real(121.0) * total_94 * r, Real(48.0)) + selected_18;
    auto total_97 = Real(1.0) + total_95 * (r * Real(2.5208333333333335));
    auto selected_19 = op::where(is_below, Real(0.0), op::quotient(Real(-2.025) * size_slope * r, large) * total_97);
    auto total_98 = Real(2.025) * total_96 * r + selected_19;
    auto total_99 = Real(1.0) + total_97 * (r * Real(2.025));
    auto selected_20 = op::where(is_below, Real(0.0), op::quotient(Real(-1.53125) * size_slope * r, large) * total_99);
    auto total_100 = Real(1.53125) * total_98 * r + selected_20;
    auto total_101 = Real(1.0) + total_99 * (r * Real(1.53125));
    auto selected_21 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-25.0) * size_slope * r, large) * total_101, Real(24.0)));
    auto total_102 = op::quotient(Real(25.0) * total_100 * r, Real(24.0)) + selected_21;
    auto total_103 = Real(1.0) + total_101 * (r * Real(1.0416666666666667));
    auto selected_22 = op::where(is_below, Real(0.0), op::quotient(Real(-0.5625) * size_slope * r, large) * total_103);
    auto total_104 = Real(0.5625) * total_102 * r + selected_22;
    auto negated = -size_slope;
    auto total_105 = Real(1.0) + total_103 * (r * Real(0.5625));
    auto selected_23 = op::where(is_below, Real(0.0), op::quotient(op::quotient(negated * r, large) * total_105, Real(8.0)));
    auto total_106 = op::quotient(total_104 * r, Real(8.0)) + selected_23;
    auto inverse_root = op::quotient(Real(1.0), op::sqrt(large));
    auto total_107 = Real(1.0) + total_105 * (r * Real(0.125));
    auto selected_24 = op::where(is_below, Real(0.0), op::quotient(negated * inverse_root * inverse_root * inverse_root * total_107, Real(2.0)));
    auto chosen_slope = op::where(is_below, total_65 * exp_term + selected, op::quotient(total_106 * inverse_root + selected_24, Real(2.5066282746310002)));
    return grad * chosen_slope;"""


@elementwise("Real", x="Real")
def i1_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto root = op::exp(size / Real(2.0));
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    auto product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    auto total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    auto product_2 = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto product_3 = (Real(1.0) + (Real(1.0) + total_2 * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto product_4 = (Real(1.0) + (Real(1.0) + total_3 * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto product_5 = (Real(1.0) + (Real(1.0) + total_4 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto product_6 = (Real(1.0) + (Real(1.0) + total_5 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto ratio = (Real(1.0) + total_6 * (t * Real(0.5))) * small / Real(2.0);
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto product_7 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto product_8 = (Real(1.0) + (Real(1.0) + total_7 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto product_9 = (Real(1.0) + (Real(1.0) + total_8 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * (r * Real(2.4375))) * (r * Real(1.925));
    auto product_10 = (Real(1.0) + (Real(1.0) + total_9 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto product_11 = difference * (Real(1.0) + (Real(1.0) + product_10) * (r * Real(-0.375))) * (Real(1.0) / op::sqrt(large));
    auto selected = op::where(is_below, ratio * op::exp(-op::abs(small)), product_11 / Real(2.5066282746310002));
    return op::where(op::abs(root) == Real(op::inf()), op::copysign(Real(op::inf()), x), selected * root * root);"""


@elementwise("Real", grad="Real", x="Real")
def i1_scalar_backward() -> str:
    return """
    auto size = op::abs(x);
    auto tiny = size < Real(1e-05);
    auto root = op::exp(size / Real(2.0));
    auto is_equal = op::abs(root) == Real(op::inf());
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008403361344537816)) * (t * Real(0.00089126559714795))) * (t * Real(0.000946969696969697));
    auto product = (Real(1.0) + (Real(1.0) + near * (t * Real(0.0010080645161290322))) * (t * Real(0.001075268817204301))) * (t * Real(0.0011494252873563218));
    auto total = Real(1.0) + (Real(1.0) + (Real(1.0) + product) * (t * Real(0.0012315270935960591))) * (t * Real(0.0013227513227513227));
    auto product_2 = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto total_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_2) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto product_3 = (Real(1.0) + (Real(1.0) + total_2 * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto total_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_3) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto product_4 = (Real(1.0) + (Real(1.0) + total_3 * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto total_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_4) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto product_5 = (Real(1.0) + (Real(1.0) + total_4 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto total_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_5) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto product_6 = (Real(1.0) + (Real(1.0) + total_5 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto total_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_6) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto product_7 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto total_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_7) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto product_8 = (Real(1.0) + (Real(1.0) + total_7 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto total_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_8) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto product_9 = (Real(1.0) + (Real(1.0) + total_8 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto total_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_9) * (r * Real(2.4375))) * (r * Real(1.925));
    auto product_10 = (Real(1.0) + (Real(1.0) + total_9 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto inverse_root = Real(1.0) / op::sqrt(large);
    auto ratio = difference * (Real(1.0) + (Real(1.0) + product_10) * (r * Real(-0.375))) * inverse_root / Real(2.5066282746310002);
    auto selected = op::where(is_below, (Real(1.0) + total_6 * (t * Real(0.5))) * small / Real(2.0) * exp_term, ratio);
    auto selected_2 = op::where(is_equal, op::copysign(Real(op::inf()), x), selected * root * root);
    auto selected_3 = op::where(tiny, Real(0.5) + x * x / Real(16.0), selected_2 / op::where(tiny, Real(1.0), x));
    auto total_10 = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * (t * Real(0.0009182736455463728))) * (t * Real(0.0009765625));
    auto product_11 = (Real(1.0) + (Real(1.0) + total_10 * (t * Real(0.001040582726326743))) * (t * Real(0.0011111111111111111))) * (t * Real(0.0011890606420927466));
    auto total_11 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_11) * (t * Real(0.0012755102040816326))) * (t * Real(0.0013717421124828531));
    auto product_12 = (Real(1.0) + (Real(1.0) + total_11 * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    auto total_12 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_12) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    auto product_13 = (Real(1.0) + (Real(1.0) + total_12 * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    auto total_13 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_13) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    auto product_14 = (Real(1.0) + (Real(1.0) + total_13 * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    auto total_14 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_14) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    auto product_15 = (Real(1.0) + (Real(1.0) + total_14 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    auto total_15 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_15) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    auto product_16 = (Real(1.0) + (Real(1.0) + total_15 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    auto product_17 = (Real(1.0) + (Real(1.0) + (Real(1.0) + product_16) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    auto total_16 = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    auto product_18 = (Real(1.0) + (Real(1.0) + total_16 * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    auto total_17 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_18) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    auto product_19 = (Real(1.0) + (Real(1.0) + total_17 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    auto total_18 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_19) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    auto product_20 = (Real(1.0) + (Real(1.0) + total_18 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    auto total_19 = Real(1.0) + (Real(1.0) + (Real(1.0) + product_20) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    auto product_21 = (Real(1.0) + (Real(1.0) + total_19 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    auto quotient = op::quotient((Real(1.0) + (Real(1.0) + product_21) * (r * Real(0.125))) * inverse_root, Real(2.5066282746310002));
    auto selected_4 = op::where(is_equal, Real(op::inf()), op::where(is_below, (Real(1.0) + product_17) * exp_term, quotient) * root * root);
    return grad * op::where(op::abs(selected_3) == Real(op::inf()), Real(op::inf()), selected_4 - selected_3);"""


@elementwise("Real", x="Real")
def i1e_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + t * Real(0.0008403361344537816);
    auto total = Real(1.0) + near * (t * Real(0.00089126559714795));
    auto total_2 = Real(1.0) + total * (t * Real(0.000946969696969697));
    auto total_3 = Real(1.0) + total_2 * (t * Real(0.0010080645161290322));
    auto total_4 = Real(1.0) + total_3 * (t * Real(0.001075268817204301));
    auto total_5 = Real(1.0) + total_4 * (t * Real(0.0011494252873563218));
    auto total_6 = Real(1.0) + total_5 * (t * Real(0.0012315270935960591));
    auto total_7 = Real(1.0) + total_6 * (t * Real(0.0013227513227513227));
    auto total_8 = Real(1.0) + total_7 * (t * Real(0.0014245014245014246));
    auto total_9 = Real(1.0) + total_8 * (t * Real(0.0015384615384615385));
    auto total_10 = Real(1.0) + total_9 * (t * Real(0.0016666666666666668));
    auto total_11 = Real(1.0) + total_10 * (t * Real(0.0018115942028985507));
    auto total_12 = Real(1.0) + total_11 * (t * Real(0.001976284584980237));
    auto total_13 = Real(1.0) + total_12 * (t * Real(0.0021645021645021645));
    auto total_14 = Real(1.0) + total_13 * (t * Real(0.002380952380952381));
    auto total_15 = Real(1.0) + total_14 * (t * Real(0.002631578947368421));
    auto total_16 = Real(1.0) + total_15 * (t * Real(0.0029239766081871343));
    auto total_17 = Real(1.0) + total_16 * (t * Real(0.0032679738562091504));
    auto total_18 = Real(1.0) + total_17 * (t * Real(0.003676470588235294));
    auto total_19 = Real(1.0) + total_18 * (t * Real(0.004166666666666667));
    auto total_20 = Real(1.0) + total_19 * (t * Real(0.004761904761904762));
    auto total_21 = Real(1.0) + total_20 * (t * Real(0.005494505494505495));
    auto total_22 = Real(1.0) + total_21 * (t * Real(0.00641025641025641));
    auto total_23 = Real(1.0) + total_22 * (t * Real(0.007575757575757576));
    auto total_24 = Real(1.0) + total_23 * (t * Real(0.00909090909090909));
    auto total_25 = Real(1.0) + total_24 * (t * Real(0.011111111111111112));
    auto total_26 = Real(1.0) + total_25 * (t * Real(0.013888888888888888));
    auto total_27 = Real(1.0) + total_26 * (t * Real(0.017857142857142856));
    auto total_28 = Real(1.0) + total_27 * (t * Real(0.023809523809523808));
    auto total_29 = Real(1.0) + total_28 * (t * Real(0.03333333333333333));
    auto total_30 = Real(1.0) + total_29 * (t * Real(0.05));
    auto total_31 = Real(1.0) + total_30 * (t * Real(0.08333333333333333));
    auto total_32 = Real(1.0) + total_31 * (t * Real(0.16666666666666666));
    auto total_33 = Real(1.0) + total_32 * (t * Real(0.5));
    auto product_2 = total_33 * small / Real(2.0) * op::exp(-op::abs(small));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + r * Real(10.482954545454545);
    auto total_34 = Real(1.0) + far * (r * Real(9.982142857142858));
    auto total_35 = Real(1.0) + total_34 * (r * Real(9.48125));
    auto total_36 = Real(1.0) + total_35 * (r * Real(8.980263157894736));
    auto total_37 = Real(1.0) + total_36 * (r * Real(8.479166666666666));
    auto total_38 = Real(1.0) + total_37 * (r * Real(7.977941176470588));
    auto total_39 = Real(1.0) + total_38 * (r * Real(7.4765625));
    auto total_40 = Real(1.0) + total_39 * (r * Real(6.975));
    auto total_41 = Real(1.0) + total_40 * (r * Real(6.473214285714286));
    auto total_42 = Real(1.0) + total_41 * (r * Real(5.971153846153846));
    auto total_43 = Real(1.0) + total_42 * (r * Real(5.46875));
    auto total_44 = Real(1.0) + total_43 * (r * Real(4.965909090909091));
    auto total_45 = Real(1.0) + total_44 * (r * Real(4.4625));
    auto total_46 = Real(1.0) + total_45 * (r * Real(3.9583333333333335));
    auto total_47 = Real(1.0) + total_46 * (r * Real(3.453125));
    auto total_48 = Real(1.0) + total_47 * (r * Real(2.9464285714285716));
    auto total_49 = Real(1.0) + total_48 * (r * Real(2.4375));
    auto total_50 = Real(1.0) + total_49 * (r * Real(1.925));
    auto total_51 = Real(1.0) + total_50 * (r * Real(1.40625));
    auto total_52 = Real(1.0) + total_51 * (r * Real(0.875));
    auto total_53 = Real(1.0) + total_52 * (r * Real(0.3125));
    auto total_54 = Real(1.0) + total_53 * (r * Real(-0.375));
    auto product = (chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0))) * total_54;
    return op::where(is_below, product_2, product * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002));"""


@elementwise("Real", grad="Real", x="Real")
def i1e_scalar_backward() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t_slope = op::quotient(op::where(is_below, small, Real(0.0)), Real(2.0));
    auto near_slope = op::quotient(t_slope, Real(1190.0));
    auto t = op::quotient(small * small, Real(4.0));
    auto near = Real(1.0) + t * Real(0.0008403361344537816);
    auto total = op::quotient(near_slope * t, Real(1122.0)) + op::quotient(t_slope * near, Real(1122.0));
    auto total_2 = Real(1.0) + near * (t * Real(0.00089126559714795));
    auto total_3 = op::quotient(total * t, Real(1056.0)) + op::quotient(t_slope * total_2, Real(1056.0));
    auto total_4 = Real(1.0) + total_2 * (t * Real(0.000946969696969697));
    auto total_5 = op::quotient(total_3 * t, Real(992.0)) + op::quotient(t_slope * total_4, Real(992.0));
    auto total_6 = Real(1.0) + total_4 * (t * Real(0.0010080645161290322));
    auto total_7 = op::quotient(total_5 * t, Real(930.0)) + op::quotient(t_slope * total_6, Real(930.0));
    auto total_8 = Real(1.0) + total_6 * (t * Real(0.001075268817204301));
    auto total_9 = op::quotient(total_7 * t, Real(870.0)) + op::quotient(t_slope * total_8, Real(870.0));
    auto total_10 = Real(1.0) + total_8 * (t * Real(0.0011494252873563218));
    auto total_11 = op::quotient(total_9 * t, Real(812.0)) + op::quotient(t_slope * total_10, Real(812.0));
    auto total_12 = Real(1.0) + total_10 * (t * Real(0.0012315270935960591));
    auto total_13 = op::quotient(total_11 * t, Real(756.0)) + op::quotient(t_slope * total_12, Real(756.0));
    auto total_14 = Real(1.0) + total_12 * (t * Real(0.0013227513227513227));
    auto total_15 = op::quotient(total_13 * t, Real(702.0)) + op::quotient(t_slope * total_14, Real(702.0));
    auto total_16 = Real(1.0) + total_14 * (t * Real(0.0014245014245014246));
    auto total_17 = op::quotient(total_15 * t, Real(650.0)) + op::quotient(t_slope * total_16, Real(650.0));
    auto total_18 = Real(1.0) + total_16 * (t * Real(0.0015384615384615385));
    auto total_19 = op::quotient(total_17 * t, Real(600.0)) + op::quotient(t_slope * total_18, Real(600.0));
    auto total_20 = Real(1.0) + total_18 * (t * Real(0.0016666666666666668));
    auto total_21 = op::quotient(total_19 * t, Real(552.0)) + op::quotient(t_slope * total_20, Real(552.0));
    auto total_22 = Real(1.0) + total_20 * (t * Real(0.0018115942028985507));
    auto total_23 = op::quotient(total_21 * t, Real(506.0)) + op::quotient(t_slope * total_22, Real(506.0));
    auto total_24 = Real(1.0) + total_22 * (t * Real(0.001976284584980237));
    auto total_25 = op::quotient(total_23 * t, Real(462.0)) + op::quotient(t_slope * total_24, Real(462.0));
    auto total_26 = Real(1.0) + total_24 * (t * Real(0.0021645021645021645));
    auto total_27 = op::quotient(total_25 * t, Real(420.0)) + op::quotient(t_slope * total_26, Real(420.0));
    auto total_28 = Real(1.0) + total_26 * (t * Real(0.002380952380952381));
    auto total_29 = op::quotient(total_27 * t, Real(380.0)) + op::quotient(t_slope * total_28, Real(380.0));
    auto total_30 = Real(1.0) + total_28 * (t * Real(0.002631578947368421));
    auto total_31 = op::quotient(total_29 * t, Real(342.0)) + op::quotient(t_slope * total_30, Real(342.0));
    auto total_32 = Real(1.0) + total_30 * (t * Real(0.0029239766081871343));
    auto total_33 = op::quotient(total_31 * t, Real(306.0)) + op::quotient(t_slope * total_32, Real(306.0));
    auto total_34 = Real(1.0) + total_32 * (t * Real(0.0032679738562091504));
    auto total_35 = op::quotient(total_33 * t, Real(272.0)) + op::quotient(t_slope * total_34, Real(272.0));
    auto total_36 = Real(1.0) + total_34 * (t * Real(0.003676470588235294));
    auto total_37 = op::quotient(total_35 * t, Real(240.0)) + op::quotient(t_slope * total_36, Real(240.0));
    auto total_38 = Real(1.0) + total_36 * (t * Real(0.004166666666666667));
    auto total_39 = op::quotient(total_37 * t, Real(210.0)) + op::quotient(t_slope * total_38, Real(210.0));
    auto total_40 = Real(1.0) + total_38 * (t * Real(0.004761904761904762));
    auto total_41 = op::quotient(total_39 * t, Real(182.0)) + op::quotient(t_slope * total_40, Real(182.0));
    auto total_42 = Real(1.0) + total_40 * (t * Real(0.005494505494505495));
    auto total_43 = op::quotient(total_41 * t, Real(156.0)) + op::quotient(t_slope * total_42, Real(156.0));
    auto total_44 = Real(1.0) + total_42 * (t * Real(0.00641025641025641));
    auto total_45 = op::quotient(total_43 * t, Real(132.0)) + op::quotient(t_slope * total_44, Real(132.0));
    auto total_46 = Real(1.0) + total_44 * (t * Real(0.007575757575757576));
    auto total_47 = op::quotient(total_45 * t, Real(110.0)) + op::quotient(t_slope * total_46, Real(110.0));
    auto total_48 = Real(1.0) + total_46 * (t * Real(0.00909090909090909));
    auto total_49 = op::quotient(total_47 * t, Real(90.0)) + op::quotient(t_slope * total_48, Real(90.0));
    auto total_50 = Real(1.0) + total_48 * (t * Real(0.011111111111111112));
    auto total_51 = op::quotient(total_49 * t, Real(72.0)) + op::quotient(t_slope * total_50, Real(72.0));
    auto total_52 = Real(1.0) + total_50 * (t * Real(0.013888888888888888));
    auto total_53 = op::quotient(total_51 * t, Real(56.0)) + op::quotient(t_slope * total_52, Real(56.0));
    auto total_54 = Real(1.0) + total_52 * (t * Real(0.017857142857142856));
    auto total_55 = op::quotient(total_53 * t, Real(42.0)) + op::quotient(t_slope * total_54, Real(42.0));
    auto total_56 = Real(1.0) + total_54 * (t * Real(0.023809523809523808));
    auto total_57 = op::quotient(total_55 * t, Real(30.0)) + op::quotient(t_slope * total_56, Real(30.0));
    auto total_58 = Real(1.0) + total_56 * (t * Real(0.03333333333333333));
    auto total_59 = op::quotient(total_57 * t, Real(20.0)) + op::quotient(t_slope * total_58, Real(20.0));
    auto total_60 = Real(1.0) + total_58 * (t * Real(0.05));
    auto total_61 = op::quotient(total_59 * t, Real(12.0)) + op::quotient(t_slope * total_60, Real(12.0));
    auto total_62 = Real(1.0) + total_60 * (t * Real(0.08333333333333333));
    auto total_63 = op::quotient(total_61 * t, Real(6.0)) + op::quotient(t_slope * total_62, Real(6.0));
    auto total_64 = Real(1.0) + total_62 * (t * Real(0.16666666666666666));
    auto total_65 = op::quotient(total_63 * t, Real(2.0)) + op::quotient(t_slope * total_64, Real(2.0));
    auto total_66 = Real(1.0) + total_64 * (t * Real(0.5));
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(small > Real(0.0), Real(1.0), Real(0.0));
    auto product = -(chosen - op::where(small < Real(0.0), Real(1.0), Real(0.0))) * exp_term * total_66;
    auto selected = op::where(is_below, op::quotient(product * small, Real(2.0)), Real(0.0));
    auto product_slope = op::quotient((total_65 * small + op::where(is_below, total_66, Real(0.0))) * exp_term, Real(2.0)) + selected;
    auto selected_2 = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto size_slope = selected_2 - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + r * Real(10.482954545454545);
    auto selected_3 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-559.0) * size_slope * r, large) * far, Real(56.0)));
    auto far_slope = op::where(is_below, Real(0.0), op::quotient(Real(-104.64234983766234) * size_slope * r, large) * r) + selected_3;
    auto total_67 = Real(1.0) + far * (r * Real(9.982142857142858));
    auto selected_4 = op::where(is_below, Real(0.0), op::quotient(Real(-9.48125) * size_slope * r, large) * total_67);
    auto total_68 = Real(9.48125) * far_slope * r + selected_4;
    auto total_69 = Real(1.0) + total_67 * (r * Real(9.48125));
    auto selected_5 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1365.0) * size_slope * r, large) * total_69, Real(152.0)));
    auto total_70 = op::quotient(Real(1365.0) * total_68 * r, Real(152.0)) + selected_5;
    auto total_71 = Real(1.0) + total_69 * (r * Real(8.980263157894736));
    auto selected_6 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-407.0) * size_slope * r, large) * total_71, Real(48.0)));
    auto total_72 = op::quotient(Real(407.0) * total_70 * r, Real(48.0)) + selected_6;
    auto total_73 = Real(1.0) + total_71 * (r * Real(8.479166666666666));
    auto selected_7 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1085.0) * size_slope * r, large) * total_73, Real(136.0)));
    auto total_74 = op::quotient(Real(1085.0) * total_72 * r, Real(136.0)) + selected_7;
    auto total_75 = Real(1.0) + total_73 * (r * Real(7.977941176470588));
    auto selected_8 = op::where(is_below, Real(0.0), op::quotient(Real(-7.4765625) * size_slope * r, large) * total_75);
    auto total_76 = Real(7.4765625) * total_74 * r + selected_8;
    auto total_77 = Real(1.0) + total_75 * (r * Real(7.4765625));
    auto selected_9 = op::where(is_below, Real(0.0), op::quotient(Real(-6.975) * size_slope * r, large) * total_77);
    auto total_78 = Real(6.975) * total_76 * r + selected_9;
    auto total_79 = Real(1.0) + total_77 * (r * Real(6.975));
    auto selected_10 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-725.0) * size_slope * r, large) * total_79, Real(112.0)));
    auto total_80 = op::quotient(Real(725.0) * total_78 * r, Real(112.0)) + selected_10;
    auto total_81 = Real(1.0) + total_79 * (r * Real(6.473214285714286));
    auto selected_11 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-621.0) * size_slope * r, large) * total_81, Real(104.0)));
    auto total_82 = op::quotient(Real(621.0) * total_80 * r, Real(104.0)) + selected_11;
    auto total_83 = Real(1.0) + total_81 * (r * Real(5.971153846153846));
    auto selected_12 = op::where(is_below, Real(0.0), op::quotient(Real(-5.46875) * size_slope * r, large) * total_83);
    auto total_84 = Real(5.46875) * total_82 * r + selected_12;
    auto total_85 = Real(1.0) + total_83 * (r * Real(5.46875));
    auto selected_13 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-437.0) * size_slope * r, large) * total_85, Real(88.0)));
    auto total_86 = op::quotient(Real(437.0) * total_84 * r, Real(88.0)) + selected_13;
    auto total_87 = Real(1.0) + total_85 * (r * Real(4.965909090909091));
    auto selected_14 = op::where(is_below, Real(0.0), op::quotient(Real(-4.4625) * size_slope * r, large) * total_87);
    auto total_88 = Real(4.4625) * total_86 * r + selected_14;
    auto total_89 = Real(1.0) + total_87 * (r * Real(4.4625));
    auto selected_15 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-95.0) * size_slope * r, large) * total_89, Real(24.0)));
    auto total_90 = op::quotient(Real(95.0) * total_88 * r, Real(24.0)) + selected_15;
    auto total_91 = Real(1.0) + total_89 * (r * Real(3.9583333333333335));
    auto selected_16 = op::where(is_below, Real(0.0), op::quotient(Real(-3.453125) * size_slope * r, large) * total_91);
    auto total_92 = Real(3.453125) * total_90 * r + selected_16;
    auto total_93 = Real(1.0) + total_91 * (r * Real(3.453125));
    auto selected_17 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-165.0) * size_slope * r, large) * total_93, Real(56.0)));
    auto total_94 = op::quotient(Real(165.0) * total_92 * r, Real(56.0)) + selected_17;
    auto total_95 = Real(1.0) + total_93 * (r * Real(2.9464285714285716));
    auto selected_18 = op::where(is_below, Real(0.0), op::quotient(Real(-2.4375) * size_slope * r, large) * total_95);
    auto total_96 = Real(2.4375) * total_94 * r + selected_18;
    auto total_97 = Real(1.0) + total_95 * (r * Real(2.4375));
    auto selected_19 = op::where(is_below, Real(0.0), op::quotient(Real(-1.925) * size_slope * r, large) * total_97);
    auto total_98 = Real(1.925) * total_96 * r + selected_19;
    auto total_99 = Real(1.0) + total_97 * (r * Real(1.925));
    auto selected_20 = op::where(is_below, Real(0.0), op::quotient(Real(-1.40625) * size_slope * r, large) * total_99);
    auto total_100 = Real(1.40625) * total_98 * r + selected_20;
    auto total_101 = Real(1.0) + total_99 * (r * Real(1.40625));
    auto selected_21 = op::where(is_below, Real(0.0), op::quotient(Real(-0.875) * size_slope * r, large) * total_101);
    auto total_102 = Real(0.875) * total_100 * r + selected_21;
    auto total_103 = Real(1.0) + total_101 * (r * Real(0.875));
    auto selected_22 = op::where(is_below, Real(0.0), op::quotient(Real(-0.3125) * size_slope * r, large) * total_103);
    auto total_104 = Real(0.3125) * total_102 * r + selected_22;
    auto total_105 = Real(1.0) + total_103 * (r * Real(0.3125));
    auto selected_23 = op::where(is_below, Real(0.0), op::quotient(Real(0.375) * size_slope * r, large) * total_105);
    auto total_106 = Real(-0.375) * total_104 * r + selected_23;
    auto inverse_root = op::quotient(Real(1.0), op::sqrt(large));
    auto total_107 = Real(1.0) + total_105 * (r * Real(-0.375));
    auto selected_24 = op::where(is_below, Real(0.0), op::quotient(-size_slope * inverse_root * inverse_root * inverse_root * size_slope * total_107, Real(2.0)));
    return grad * op::where(is_below, product_slope, op::quotient(total_106 * size_slope * inverse_root + selected_24, Real(2.5066282746310002)));"""


@elementwise("Real", x="Real")
def lgamma_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto log_size = op::log(size);
    auto difference = Real(1.1447298858494002) - log_size - op::log(op::abs(op::sin(Real(3.141592653589793) * (x - op::rint(x)))));
    auto minimum_size = op::minimum(size, Real(8.0));
    auto steps = op::floor(minimum_size + Real(0.5));
    auto t = minimum_size - steps;
    auto fit = Real(2.7475390051909663e-07) * t + Real(-5.811277768921246e-07);
    auto total = fit * t + Real(9.242852225162277e-07);
    auto total_2 = total * t + Real(-1.9743106888421067e-06);
    auto total_3 = total_2 * t + Real(4.3828545383846665e-06);
    auto total_4 = total_3 * t + Real(-9.45628851510172e-06);
    auto total_5 = total_4 * t + Real(2.050601970174762e-05);
    auto total_6 = total_5 * t + Real(-4.4923727564247656e-05);
    auto total_7 = total_6 * t + Real(9.945761692157133e-05);
    auto total_8 = total_7 * t + Real(-0.00022315497746292723);
    auto total_9 = total_8 * t + Real(0.0005096695196526673);
    auto total_10 = total_9 * t + Real(-0.0011927539009983087);
    auto total_11 = total_10 * t + Real(0.002890510330865901);
    auto total_12 = total_11 * t + Real(-0.007385551028935545);
    auto total_13 = total_12 * t + Real(0.02058080842778338);
    auto total_14 = total_13 * t + Real(-0.06735230105319563);
    auto total_15 = total_14 * t + Real(0.3224670334241132);
    auto total_16 = total_15 * t + Real(0.42278433509846713);
    auto product = op::where(steps > Real(2.0), t + Real(2.0), Real(1.0));
    auto chosen = op::where(steps > Real(3.0), product * (t + Real(3.0)), product);
    auto selected = op::where(steps > Real(4.0), chosen * (t + Real(4.0)), chosen);
    auto selected_2 = op::where(steps > Real(5.0), selected * (t + Real(5.0)), selected);
    auto selected_3 = op::where(steps > Real(6.0), selected_2 * (t + Real(6.0)), selected_2);
    auto selected_4 = op::where(steps > Real(7.0), selected_3 * (t + Real(7.0)), selected_3);
    auto selected_5 = op::where(steps > Real(1.0), op::log(selected_4), -op::log1p(t));
    auto near = t * total_16 + selected_5 - op::where(steps == Real(0.0), log_size, Real(0.0));
    auto r = Real(1.0) / (size * size);
    auto series = Real(0.00641025641025641) * r + Real(-0.0019175269175269176);
    auto total_17 = series * r + Real(0.0008417508417508417);
    auto total_18 = total_17 * r + Real(-0.0005952380952380953);
    auto total_19 = total_18 * r + Real(0.0007936507936507937);
    auto total_20 = total_19 * r + Real(-0.002777777777777778);
    auto total_21 = total_20 * r + Real(0.08333333333333333);
    auto far = (size - Real(0.5)) * (log_size - Real(1.0)) + Real(0.41893853320467267) + total_21 / size;
    auto positive = op::where(size < Real(8.0), near, far);
    auto reflected = difference - positive;
    return op::where(size == Real(op::inf()), Real(op::inf()), op::where(x < Real(0.0), reflected, positive));"""


@elementwise("Real", grad="Real", x="Real")
def lgamma_scalar_backward() -> str:
    return """
    auto is_below = x < Real(0.0);
    auto fraction = op::where(is_below, x - op::rint(x), Real(0.25));
    auto start = op::where(is_below, Real(1.0) - x, x);
    auto z = start + Real(10.0);
    auto r = op::quotient(Real(1.0), z * z);
    auto series = (((Real(0.08333333333333333) * r + Real(-0.021092796092796094)) * r + Real(0.007575757575757576)) * r + Real(-0.004166666666666667)) * r + Real(0.003968253968253968);
    auto product = ((series * r + Real(-0.008333333333333333)) * r + Real(0.08333333333333333)) * r;
    auto total = op::log(z) - op::quotient(Real(0.5), z) - product - op::quotient(Real(1.0), start + Real(9.0));
    auto difference = total - op::quotient(Real(1.0), start + Real(8.0)) - op::quotient(Real(1.0), start + Real(7.0));
    auto difference_2 = difference - op::quotient(Real(1.0), start + Real(6.0)) - op::quotient(Real(1.0), start + Real(5.0));
    auto difference_3 = difference_2 - op::quotient(Real(1.0), start + Real(4.0)) - op::quotient(Real(1.0), start + Real(3.0));
    auto difference_4 = difference_3 - op::quotient(Real(1.0), start + Real(2.0)) - op::quotient(Real(1.0), start + Real(1.0)) - op::quotient(Real(1.0), start);
    auto product_2 = Real(3.141592653589793) * fraction;
    auto chosen = op::where(fraction == Real(0.0), Real(op::nan()), difference_4 - op::quotient(Real(3.141592653589793) * op::cos(product_2), op::sin(product_2)));
    return grad * op::where(is_below, chosen, difference_4);"""


@elementwise("Real", x="Real")
def log_ndtr_scalar() -> str:
    return """
    auto t = x * Real(0.7071067811865476);
    auto is_below = t < Real(0.0);
    auto low = op::where(is_below, t, Real(0.0));
    auto negated = -low;
    auto is_below_2 = negated < Real(0.0);
    auto below = op::where(is_below_2, negated, Real(0.0));
    auto size = op::where(is_below_2, low, negated);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto product = Real(0.5) * op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto high = op::where(is_below, Real(0.0), t);
    return op::where(is_below, op::log(product) - low * low, op::log1p(Real(-0.5) * op::erfc(high)));"""


@elementwise("Real", grad="Real", x="Real")
def log_ndtr_scalar_backward() -> str:
    return """
    auto t = x * Real(0.7071067811865476);
    auto is_below = t < Real(0.0);
    auto low = op::where(is_below, t, Real(0.0));
    auto negated = -low;
    auto is_below_2 = negated < Real(0.0);
    auto below = op::where(is_below_2, negated, Real(0.0));
    auto product = Real(4.0) * op::where(is_below_2, op::where(is_below, Real(-0.7071067811865476) * below, Real(0.0)), Real(0.0));
    auto exp_term = op::exp(below * below);
    auto low_slope = op::where(is_below, Real(0.7071067811865476), Real(0.0));
    auto size_slope = op::where(is_below_2, low_slope, op::where(is_below, Real(-0.7071067811865476), Real(0.0)));
    auto size = op::where(is_below_2, low, negated);
    auto total = size + Real(4.0);
    auto q = Real(1.0) - op::quotient(Real(8.0), total);
    auto q_slope = op::quotient(op::quotient(Real(8.0) * size_slope, total), total);
    auto fit = Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10);
    auto product_2 = (op::quotient(op::quotient(Real(3.862163290193145e-09) * size_slope, total), total) * q + q_slope * fit) * q;
    auto total_2 = fit * q + Real(-6.272412701927759e-09);
    auto total_3 = total_2 * q + Real(-8.178691991062384e-09);
    auto total_4 = total_3 * q + Real(5.341721463372293e-08);
    auto product_slope = ((product_2 + q_slope * total_2) * q + q_slope * total_3) * q + q_slope * total_4;
    auto total_5 = total_4 * q + Real(3.5559562140052115e-08);
    auto total_6 = total_5 * q + Real(-4.109010327406522e-07);
    auto product_3 = ((product_slope * q + q_slope * total_5) * q + q_slope * total_6) * q;
    auto total_7 = total_6 * q + Real(1.4902980276613844e-07);
    auto total_8 = total_7 * q + Real(2.8536197868466286e-06);
    auto total_9 = total_8 * q + Real(-5.612570177224829e-06);
    auto total_10 = ((product_3 + q_slope * total_7) * q + q_slope * total_8) * q + q_slope * total_9;
    auto total_11 = total_9 * q + Real(-1.2199058971039975e-05);
    auto total_12 = total_11 * q + Real(7.531155892581035e-05);
    auto product_4 = ((total_10 * q + q_slope * total_11) * q + q_slope * total_12) * q;
    auto total_13 = total_12 * q + Real(-9.962850206092407e-05);
    auto total_14 = total_13 * q + Real(-0.00037888685709194423);
    auto total_15 = total_14 * q + Real(0.0025159850162743474);
    auto total_16 = ((product_4 + q_slope * total_13) * q + q_slope * total_14) * q + q_slope * total_15;
    auto total_17 = total_15 * q + Real(-0.00809886698996213);
    auto total_18 = total_17 * q + Real(0.0185837577659216);
    auto product_5 = ((total_16 * q + q_slope * total_17) * q + q_slope * total_18) * q;
    auto total_19 = total_18 * q + Real(-0.033165182910251834);
    auto total_20 = total_19 * q + Real(0.04686641749932586);
    auto total_21 = total_20 * q + Real(-0.05051953301792647);
    auto total_22 = ((product_5 + q_slope * total_19) * q + q_slope * total_20) * q + q_slope * total_21;
    auto total_23 = total_21 * q + Real(0.0340485271273431);
    auto total_24 = total_23 * q + Real(0.007689826051305081);
    auto product_6 = ((total_22 * q + q_slope * total_23) * q + q_slope * total_24) * q;
    auto total_25 = total_24 * q + Real(-0.06981055842028125);
    auto total_26 = size + Real(0.5);
    auto total_27 = total_25 * q + Real(0.6164975593127763);
    auto ratio = op::quotient(op::quotient(size_slope * total_27, total_26), total_26);
    auto positive_slope = op::quotient(product_6 + q_slope * total_25, total_26) - ratio;
    auto chosen_slope = op::where(is_below_2, product * exp_term - positive_slope, positive_slope);
    auto positive = op::quotient(total_27, total_26);
    auto quotient = op::quotient(chosen_slope, op::where(is_below_2, Real(2.0) * exp_term - positive, positive));
    auto difference_slope = quotient - Real(2.0) * op::where(is_below, Real(0.7071067811865476) * low, Real(0.0));
    auto high = op::where(is_below, Real(0.0), t);
    auto quotient_2 = op::quotient(Real(0.7978845608028655) * op::exp(-high * high), Real(1.0) - op::quotient(op::erfc(high), Real(2.0)));
    return grad * op::where(is_below, difference_slope, op::where(is_below, Real(0.0), op::quotient(quotient_2, Real(2.0))));"""


@elementwise("Real", x="Real")
def ndtr_scalar() -> str:
    return """
    return Real(0.5) * op::erfc(x * Real(-0.7071067811865476));"""


@elementwise("Real", grad="Real", x="Real")
def ndtr_scalar_backward() -> str:
    return """
    return op::quotient(Real(0.7978845608028655) * grad * op::exp(Real(-0.5000000000000001) * x * x), Real(2.0));"""


@elementwise("Real", x="Real")
def ndtri_scalar() -> str:
    return """
    auto product = Real(2.0) * op::minimum(x, Real(1.0) - x);
    auto magnitude = op::abs(Real(2.0) * x - Real(1.0));
    auto is_below = magnitude < Real(0.5);
    auto logarithm = op::where(is_below, op::log1p(-magnitude * magnitude), op::log(product * (Real(1.0) + magnitude)));
    auto middle = Real(4.330746750799873) + logarithm / Real(2.0);
    auto root = op::sqrt(op::sqrt(middle * middle - logarithm / Real(0.147)) - middle);
    auto y = op::where(magnitude < Real(0.05), magnitude * Real(0.8862269254527579), root);
    auto product_2 = y * y;
    auto product_3 = (magnitude - op::erf(y)) * op::exp(product_2);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto total_2 = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto total_3 = (((total_2 * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto total_4 = (((total_3 * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((total_4 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto scaled = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_product = op::log(product);
    auto product_4 = Real(0.8862269254527579) * op::where(is_below, product_3, (op::log(scaled) - product_2 - log_product) * scaled);
    auto total_5 = y + product_4;
    auto product_5 = total_5 * total_5;
    auto product_6 = (magnitude - op::erf(total_5)) * op::exp(product_5);
    auto is_below_3 = total_5 < Real(0.0);
    auto chosen = op::where(is_below_3, total_5, Real(0.0));
    auto selected = op::where(is_below_3, -total_5, total_5);
    auto difference = Real(1.0) - Real(8.0) / (selected + Real(4.0));
    auto total_6 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    auto total_7 = (((total_6 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    auto total_8 = (((total_7 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    auto total_9 = (((total_8 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    auto total_10 = (((total_9 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    auto ratio = (((total_10 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763)) / (selected + Real(0.5));
    auto selected_2 = op::where(is_below_3, Real(2.0) * op::exp(chosen * chosen) - ratio, ratio);
    auto product_7 = Real(0.8862269254527579) * op::where(is_below, product_6, (op::log(selected_2) - product_5 - log_product) * selected_2);
    auto total_11 = total_5 + product_7;
    auto product_8 = total_11 * total_11;
    auto product_9 = (magnitude - op::erf(total_11)) * op::exp(product_8);
    auto is_below_4 = total_11 < Real(0.0);
    auto selected_3 = op::where(is_below_4, total_11, Real(0.0));
    auto selected_4 = op::where(is_below_4, -total_11, total_11);
    auto difference_2 = Real(1.0) - Real(8.0) / (selected_4 + Real(4.0));
    auto total_12 = (((Real(4.827704112741432e-10) * difference_2 + Real(7.856076819159532e-10)) * difference_2 + Real(-6.272412701927759e-09)) * difference_2 + Real(-8.178691991062384e-09)) * difference_2 + Real(5.341721463372293e-08);
    auto total_13 = (((total_12 * difference_2 + Real(3.5559562140052115e-08)) * difference_2 + Real(-4.109010327406522e-07)) * difference_2 + Real(1.4902980276613844e-07)) * difference_2 + Real(2.8536197868466286e-06);
    auto total_14 = (((total_13 * difference_2 + Real(-5.612570177224829e-06)) * difference_2 + Real(-1.2199058971039975e-05)) * difference_2 + Real(7.531155892581035e-05)) * difference_2 + Real(-9.962850206092407e-05);
    auto total_15 = (((total_14 * difference_2 + Real(-0.00037888685709194423)) * difference_2 + Real(0.0025159850162743474)) * difference_2 + Real(-0.00809886698996213)) * difference_2 + Real(0.0185837577659216);
    auto total_16 = (((total_15 * difference_2 + Real(-0.033165182910251834)) * difference_2 + Real(0.04686641749932586)) * difference_2 + Real(-0.05051953301792647)) * difference_2 + Real(0.0340485271273431);
    auto quotient = (((total_16 * difference_2 + Real(0.007689826051305081)) * difference_2 + Real(-0.06981055842028125)) * difference_2 + Real(0.6164975593127763)) / (selected_4 + Real(0.5));
    auto selected_5 = op::where(is_below_4, Real(2.0) * op::exp(selected_3 * selected_3) - quotient, quotient);
    auto product_10 = Real(0.8862269254527579) * op::where(is_below, product_9, (op::log(selected_5) - product_8 - log_product) * selected_5);
    return op::copysign(Real(1.4142135623730951) * op::where(product == Real(0.0), Real(op::inf()), total_11 + product_10), x - Real(0.5));"""


@elementwise("Real", grad="Real", out="Real")
def ndtri_scalar_backward() -> str:
    return """
    return grad * Real(2.5066282746310002) * op::exp(Real(0.5) * out * out);"""


@elementwise("Real", x="Real", y="Real")
def xlog1py_scalar() -> str:
    return """
    return op::where(op::bit_and(x == Real(0.0), op::bit_not(y != y)), Real(0.0), x * op::log1p(y));"""


@pointwise
def xlog1py__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto is_equal = x[i] == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, y[i] <= Real(-1.0)), Real(0.0), grad[i] * op::log1p(y[i]));
        auto ratio = op::quotient(grad[i] * x[i], op::where(op::bit_and(is_equal, y[i] == Real(-1.0)), Real(1.0), Real(1.0) + y[i]));
        x_grad.set(i, chosen);
        y_grad.set(i, ratio);
    });
    """


class SpecialKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _erf_root(self, share: DeviceArray, tail: DeviceArray) -> DeviceArray:
        return _erf_root_scalar(share, tail)

    def digamma(self, x: DeviceArray) -> DeviceArray:
        return digamma_scalar(x)

    def digamma__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [digamma_scalar_backward(grad, x)]

    def entr(self, x: DeviceArray) -> DeviceArray:
        return entr_scalar(x)

    def entr__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [entr_scalar_backward(grad, x)]

    def erfcx(self, x: DeviceArray) -> DeviceArray:
        return erfcx_scalar(x)

    def erfcx__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [erfcx_scalar_backward(grad, x)]

    def erfinv(self, x: DeviceArray) -> DeviceArray:
        return erfinv_scalar(x)

    def erfinv__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [erfinv_scalar_backward(grad, out)]

    def i0(self, x: DeviceArray) -> DeviceArray:
        return i0_scalar(x)

    def i0__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [i0_scalar_backward(grad, x)]

    def i0e(self, x: DeviceArray) -> DeviceArray:
        return i0e_scalar(x)

    def i0e__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [i0e_scalar_backward(grad, x)]

    def i1(self, x: DeviceArray) -> DeviceArray:
        return i1_scalar(x)

    def i1__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [i1_scalar_backward(grad, x)]

    def i1e(self, x: DeviceArray) -> DeviceArray:
        return i1e_scalar(x)

    def i1e__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [i1e_scalar_backward(grad, x)]

    def lgamma(self, x: DeviceArray) -> DeviceArray:
        return lgamma_scalar(x)

    def lgamma__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [lgamma_scalar_backward(grad, x)]

    def log_ndtr(self, x: DeviceArray) -> DeviceArray:
        return log_ndtr_scalar(x)

    def log_ndtr__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [log_ndtr_scalar_backward(grad, x)]

    def ndtr(self, x: DeviceArray) -> DeviceArray:
        return ndtr_scalar(x)

    def ndtr__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [ndtr_scalar_backward(grad, x)]

    def ndtri(self, x: DeviceArray) -> DeviceArray:
        return ndtri_scalar(x)

    def ndtri__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [ndtri_scalar_backward(grad, out)]

    def xlog1py(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return xlog1py_scalar(x, y)

    def xlog1py__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return xlog1py__row_backward.gradients(grad.shape, wanted, grad, x, y)
