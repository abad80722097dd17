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
    auto weighted = (share - op::erf(y)) * op::exp(product);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto scaled = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_tail = op::log(tail);
    auto weighted_2 = Real(0.8862269254527579) * op::where(is_below, weighted, (op::log(scaled) - product - log_tail) * scaled);
    auto combined_3 = y + weighted_2;
    auto weighted_3 = combined_3 * combined_3;
    auto weighted_4 = (share - op::erf(combined_3)) * op::exp(weighted_3);
    auto is_below_3 = combined_3 < Real(0.0);
    auto chosen = op::where(is_below_3, combined_3, Real(0.0));
    auto selected = op::where(is_below_3, -combined_3, combined_3);
    auto difference = Real(1.0) - Real(8.0) / (selected + Real(4.0));
    auto combined_4 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    auto combined_5 = (((combined_4 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    auto combined_6 = (((combined_5 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    auto combined_7 = (((combined_6 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    auto combined_8 = (((combined_7 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    auto ratio = (((combined_8 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763)) / (selected + Real(0.5));
    auto masked = op::where(is_below_3, Real(2.0) * op::exp(chosen * chosen) - ratio, ratio);
    auto weighted_5 = Real(0.8862269254527579) * op::where(is_below, weighted_4, (op::log(masked) - weighted_3 - log_tail) * masked);
    auto combined_9 = combined_3 + weighted_5;
    auto weighted_6 = combined_9 * combined_9;
    auto weighted_7 = (share - op::erf(combined_9)) * op::exp(weighted_6);
    auto is_below_4 = combined_9 < Real(0.0);
    auto masked_2 = op::where(is_below_4, combined_9, Real(0.0));
    auto masked_3 = op::where(is_below_4, -combined_9, combined_9);
    auto margin = Real(1.0) - Real(8.0) / (masked_3 + Real(4.0));
    auto combined_10 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    auto combined_11 = (((combined_10 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    auto combined_12 = (((combined_11 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    auto combined_13 = (((combined_12 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    auto combined_14 = (((combined_13 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    auto quotient = (((combined_14 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763)) / (masked_3 + Real(0.5));
    auto masked_4 = op::where(is_below_4, Real(2.0) * op::exp(masked_2 * masked_2) - quotient, quotient);
    auto weighted_8 = Real(0.8862269254527579) * op::where(is_below, weighted_7, (op::log(masked_4) - weighted_6 - log_tail) * masked_4);
    auto combined_15 = combined_9 + weighted_8;
    return op::where(tail == Real(0.0), Real(op::inf()), combined_15);"""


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
    auto shifted = total * r + Real(-0.004166666666666667);
    auto combined = shifted * r + Real(0.003968253968253968);
    auto combined_2 = combined * r + Real(-0.008333333333333333);
    auto combined_3 = combined_2 * r + Real(0.08333333333333333);
    auto difference = op::log(z) - Real(0.5) / z - combined_3 * r;
    auto margin = difference - Real(1.0) / (start + Real(9.0));
    auto gap = margin - Real(1.0) / (start + Real(8.0));
    auto excess = gap - Real(1.0) / (start + Real(7.0));
    auto excess_2 = excess - Real(1.0) / (start + Real(6.0));
    auto excess_3 = excess_2 - Real(1.0) / (start + Real(5.0));
    auto excess_4 = excess_3 - Real(1.0) / (start + Real(4.0));
    auto excess_5 = excess_4 - Real(1.0) / (start + Real(3.0));
    auto excess_6 = excess_5 - Real(1.0) / (start + Real(2.0));
    auto excess_7 = excess_6 - Real(1.0) / (start + Real(1.0));
    auto excess_8 = excess_7 - Real(1.0) / start;
    auto product = Real(3.141592653589793) * fraction;
    auto chosen = op::where(fraction == Real(0.0), Real(op::nan()), excess_8 - Real(3.141592653589793) * op::cos(product) / op::sin(product));
    return op::where(is_below, chosen, excess_8);"""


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
    auto shifted = series * r + Real(0.007575757575757576);
    auto combined = total * r + r_slope * shifted;
    auto combined_2 = shifted * r + Real(-0.004166666666666667);
    auto combined_3 = combined * r + r_slope * combined_2;
    auto combined_4 = combined_2 * r + Real(0.003968253968253968);
    auto combined_5 = combined_3 * r + r_slope * combined_4;
    auto combined_6 = combined_4 * r + Real(-0.008333333333333333);
    auto combined_7 = combined_5 * r + r_slope * combined_6;
    auto combined_8 = combined_6 * r + Real(0.08333333333333333);
    auto total_slope = log_slope + op::quotient(op::quotient(log_slope, z), Real(2.0)) - (combined_7 * r + r_slope * combined_8);
    auto combined_9 = start + Real(9.0);
    auto combined_10 = total_slope + op::quotient(op::quotient(start_slope, combined_9), combined_9);
    auto combined_11 = start + Real(8.0);
    auto combined_12 = combined_10 + op::quotient(op::quotient(start_slope, combined_11), combined_11);
    auto combined_13 = start + Real(7.0);
    auto combined_14 = combined_12 + op::quotient(op::quotient(start_slope, combined_13), combined_13);
    auto combined_15 = start + Real(6.0);
    auto combined_16 = combined_14 + op::quotient(op::quotient(start_slope, combined_15), combined_15);
    auto combined_17 = start + Real(5.0);
    auto combined_18 = combined_16 + op::quotient(op::quotient(start_slope, combined_17), combined_17);
    auto combined_19 = start + Real(4.0);
    auto combined_20 = combined_18 + op::quotient(op::quotient(start_slope, combined_19), combined_19);
    auto combined_21 = start + Real(3.0);
    auto combined_22 = combined_20 + op::quotient(op::quotient(start_slope, combined_21), combined_21);
    auto combined_23 = start + Real(2.0);
    auto combined_24 = combined_22 + op::quotient(op::quotient(start_slope, combined_23), combined_23);
    auto combined_25 = start + Real(1.0);
    auto combined_26 = combined_24 + op::quotient(op::quotient(start_slope, combined_25), combined_25);
    auto combined_27 = combined_26 + op::quotient(op::quotient(start_slope, start), start);
    auto scaled = Real(3.141592653589793) * fraction;
    auto cos_scaled = op::cos(scaled);
    auto sin_scaled = op::sin(scaled);
    auto chosen = op::where(is_below, op::quotient(op::quotient(Real(-9.869604401089358) * cos_scaled * cos_scaled, sin_scaled), sin_scaled), Real(0.0));
    auto chosen_slope = op::where(fraction == Real(0.0), Real(0.0), combined_27 - (op::where(is_below, Real(-9.869604401089358), Real(0.0)) + chosen));
    return grad * op::where(is_below, chosen_slope, combined_27);"""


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
    auto shifted = total * q + Real(-8.178691991062384e-09);
    auto combined = shifted * q + Real(5.341721463372293e-08);
    auto combined_2 = combined * q + Real(3.5559562140052115e-08);
    auto combined_3 = combined_2 * q + Real(-4.109010327406522e-07);
    auto combined_4 = combined_3 * q + Real(1.4902980276613844e-07);
    auto combined_5 = combined_4 * q + Real(2.8536197868466286e-06);
    auto combined_6 = combined_5 * q + Real(-5.612570177224829e-06);
    auto combined_7 = combined_6 * q + Real(-1.2199058971039975e-05);
    auto combined_8 = combined_7 * q + Real(7.531155892581035e-05);
    auto combined_9 = combined_8 * q + Real(-9.962850206092407e-05);
    auto combined_10 = combined_9 * q + Real(-0.00037888685709194423);
    auto combined_11 = combined_10 * q + Real(0.0025159850162743474);
    auto combined_12 = combined_11 * q + Real(-0.00809886698996213);
    auto combined_13 = combined_12 * q + Real(0.0185837577659216);
    auto combined_14 = combined_13 * q + Real(-0.033165182910251834);
    auto combined_15 = combined_14 * q + Real(0.04686641749932586);
    auto combined_16 = combined_15 * q + Real(-0.05051953301792647);
    auto combined_17 = combined_16 * q + Real(0.0340485271273431);
    auto combined_18 = combined_17 * q + Real(0.007689826051305081);
    auto combined_19 = combined_18 * q + Real(-0.06981055842028125);
    auto combined_20 = combined_19 * q + Real(0.6164975593127763);
    auto positive = combined_20 / (size + Real(0.5));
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
    auto shifted = fit_slope * q + q_slope * fit;
    auto combined = fit * q + Real(-6.272412701927759e-09);
    auto combined_2 = shifted * q + q_slope * combined;
    auto combined_3 = combined * q + Real(-8.178691991062384e-09);
    auto combined_4 = combined_2 * q + q_slope * combined_3;
    auto combined_5 = combined_3 * q + Real(5.341721463372293e-08);
    auto combined_6 = combined_4 * q + q_slope * combined_5;
    auto combined_7 = combined_5 * q + Real(3.5559562140052115e-08);
    auto combined_8 = combined_6 * q + q_slope * combined_7;
    auto combined_9 = combined_7 * q + Real(-4.109010327406522e-07);
    auto combined_10 = combined_8 * q + q_slope * combined_9;
    auto combined_11 = combined_9 * q + Real(1.4902980276613844e-07);
    auto combined_12 = combined_10 * q + q_slope * combined_11;
    auto combined_13 = combined_11 * q + Real(2.8536197868466286e-06);
    auto combined_14 = combined_12 * q + q_slope * combined_13;
    auto combined_15 = combined_13 * q + Real(-5.612570177224829e-06);
    auto combined_16 = combined_14 * q + q_slope * combined_15;
    auto combined_17 = combined_15 * q + Real(-1.2199058971039975e-05);
    auto combined_18 = combined_16 * q + q_slope * combined_17;
    auto combined_19 = combined_17 * q + Real(7.531155892581035e-05);
    auto combined_20 = combined_18 * q + q_slope * combined_19;
    auto combined_21 = combined_19 * q + Real(-9.962850206092407e-05);
    auto combined_22 = combined_20 * q + q_slope * combined_21;
    auto combined_23 = combined_21 * q + Real(-0.00037888685709194423);
    auto combined_24 = combined_22 * q + q_slope * combined_23;
    auto combined_25 = combined_23 * q + Real(0.0025159850162743474);
    auto combined_26 = combined_24 * q + q_slope * combined_25;
    auto combined_27 = combined_25 * q + Real(-0.00809886698996213);
    auto combined_28 = combined_26 * q + q_slope * combined_27;
    auto combined_29 = combined_27 * q + Real(0.0185837577659216);
    auto combined_30 = combined_28 * q + q_slope * combined_29;
    auto combined_31 = combined_29 * q + Real(-0.033165182910251834);
    auto combined_32 = combined_30 * q + q_slope * combined_31;
    auto combined_33 = combined_31 * q + Real(0.04686641749932586);
    auto combined_34 = combined_32 * q + q_slope * combined_33;
    auto combined_35 = combined_33 * q + Real(-0.05051953301792647);
    auto combined_36 = combined_34 * q + q_slope * combined_35;
    auto combined_37 = combined_35 * q + Real(0.0340485271273431);
    auto combined_38 = combined_36 * q + q_slope * combined_37;
    auto combined_39 = combined_37 * q + Real(0.007689826051305081);
    auto combined_40 = combined_38 * q + q_slope * combined_39;
    auto combined_41 = combined_39 * q + Real(-0.06981055842028125);
    auto combined_42 = combined_40 * q + q_slope * combined_41;
    auto combined_43 = size + Real(0.5);
    auto combined_44 = combined_41 * q + Real(0.6164975593127763);
    auto positive = op::quotient(combined_44, combined_43);
    auto positive_slope = op::quotient(combined_42, combined_43) - op::quotient(size_slope * positive, combined_43);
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
    auto weighted = (magnitude - op::erf(y)) * op::exp(product);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto scaled = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_difference = op::log(difference);
    auto weighted_2 = Real(0.8862269254527579) * op::where(is_below, weighted, (op::log(scaled) - product - log_difference) * scaled);
    auto combined_3 = y + weighted_2;
    auto weighted_3 = combined_3 * combined_3;
    auto weighted_4 = (magnitude - op::erf(combined_3)) * op::exp(weighted_3);
    auto is_below_3 = combined_3 < Real(0.0);
    auto chosen = op::where(is_below_3, combined_3, Real(0.0));
    auto selected = op::where(is_below_3, -combined_3, combined_3);
    auto margin = Real(1.0) - Real(8.0) / (selected + Real(4.0));
    auto combined_4 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    auto combined_5 = (((combined_4 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    auto combined_6 = (((combined_5 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    auto combined_7 = (((combined_6 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    auto combined_8 = (((combined_7 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    auto ratio = (((combined_8 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763)) / (selected + Real(0.5));
    auto masked = op::where(is_below_3, Real(2.0) * op::exp(chosen * chosen) - ratio, ratio);
    auto weighted_5 = Real(0.8862269254527579) * op::where(is_below, weighted_4, (op::log(masked) - weighted_3 - log_difference) * masked);
    auto combined_9 = combined_3 + weighted_5;
    auto weighted_6 = combined_9 * combined_9;
    auto weighted_7 = (magnitude - op::erf(combined_9)) * op::exp(weighted_6);
    auto is_below_4 = combined_9 < Real(0.0);
    auto masked_2 = op::where(is_below_4, combined_9, Real(0.0));
    auto masked_3 = op::where(is_below_4, -combined_9, combined_9);
    auto gap = Real(1.0) - Real(8.0) / (masked_3 + Real(4.0));
    auto combined_10 = (((Real(4.827704112741432e-10) * gap + Real(7.856076819159532e-10)) * gap + Real(-6.272412701927759e-09)) * gap + Real(-8.178691991062384e-09)) * gap + Real(5.341721463372293e-08);
    auto combined_11 = (((combined_10 * gap + Real(3.5559562140052115e-08)) * gap + Real(-4.109010327406522e-07)) * gap + Real(1.4902980276613844e-07)) * gap + Real(2.8536197868466286e-06);
    auto combined_12 = (((combined_11 * gap + Real(-5.612570177224829e-06)) * gap + Real(-1.2199058971039975e-05)) * gap + Real(7.531155892581035e-05)) * gap + Real(-9.962850206092407e-05);
    auto combined_13 = (((combined_12 * gap + Real(-0.00037888685709194423)) * gap + Real(0.0025159850162743474)) * gap + Real(-0.00809886698996213)) * gap + Real(0.0185837577659216);
    auto combined_14 = (((combined_13 * gap + Real(-0.033165182910251834)) * gap + Real(0.04686641749932586)) * gap + Real(-0.05051953301792647)) * gap + Real(0.0340485271273431);
    auto quotient = (((combined_14 * gap + Real(0.007689826051305081)) * gap + Real(-0.06981055842028125)) * gap + Real(0.6164975593127763)) / (masked_3 + Real(0.5));
    auto masked_4 = op::where(is_below_4, Real(2.0) * op::exp(masked_2 * masked_2) - quotient, quotient);
    auto weighted_8 = Real(0.8862269254527579) * op::where(is_below, weighted_7, (op::log(masked_4) - weighted_6 - log_difference) * masked_4);
    return op::copysign(op::where(difference == Real(0.0), Real(op::inf()), combined_9 + weighted_8), x);"""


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
    auto scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    auto shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    auto weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    auto combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    auto weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    auto combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    auto weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    auto combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    auto weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    auto weighted_5 = (Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    auto weighted_6 = (Real(1.0) + (Real(1.0) + far * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    auto combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    auto weighted_7 = (Real(1.0) + (Real(1.0) + combined_4 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    auto combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    auto weighted_8 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    auto combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    auto weighted_9 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    auto ratio = (Real(1.0) + (Real(1.0) + weighted_9) * (r * Real(0.125))) * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002);
    auto chosen = op::where(is_below, (Real(1.0) + weighted_5) * op::exp(-op::abs(small)), ratio);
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
    auto scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto ratio = op::quotient((Real(1.0) + combined_4 * (t * Real(0.5))) * small, Real(2.0));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    auto weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto weighted_9 = difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * op::quotient(Real(1.0), op::sqrt(large));
    auto selected = op::where(is_below, ratio * op::exp(-op::abs(small)), op::quotient(weighted_9, Real(2.5066282746310002)));
    auto masked = op::where(op::abs(root) == Real(op::inf()), op::copysign(Real(op::inf()), x), selected * root * root);
    return grad * masked;"""


@elementwise("Real", x="Real")
def i0e_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + t * Real(0.0008650519031141869);
    auto total = Real(1.0) + near * (t * Real(0.0009182736455463728));
    auto shifted = Real(1.0) + total * (t * Real(0.0009765625));
    auto combined = Real(1.0) + shifted * (t * Real(0.001040582726326743));
    auto combined_2 = Real(1.0) + combined * (t * Real(0.0011111111111111111));
    auto combined_3 = Real(1.0) + combined_2 * (t * Real(0.0011890606420927466));
    auto combined_4 = Real(1.0) + combined_3 * (t * Real(0.0012755102040816326));
    auto combined_5 = Real(1.0) + combined_4 * (t * Real(0.0013717421124828531));
    auto combined_6 = Real(1.0) + combined_5 * (t * Real(0.0014792899408284023));
    auto combined_7 = Real(1.0) + combined_6 * (t * Real(0.0016));
    auto combined_8 = Real(1.0) + combined_7 * (t * Real(0.001736111111111111));
    auto combined_9 = Real(1.0) + combined_8 * (t * Real(0.001890359168241966));
    auto combined_10 = Real(1.0) + combined_9 * (t * Real(0.002066115702479339));
    auto combined_11 = Real(1.0) + combined_10 * (t * Real(0.0022675736961451248));
    auto combined_12 = Real(1.0) + combined_11 * (t * Real(0.0025));
    auto combined_13 = Real(1.0) + combined_12 * (t * Real(0.002770083102493075));
    auto combined_14 = Real(1.0) + combined_13 * (t * Real(0.0030864197530864196));
    auto combined_15 = Real(1.0) + combined_14 * (t * Real(0.0034602076124567475));
    auto combined_16 = Real(1.0) + combined_15 * (t * Real(0.00390625));
    auto combined_17 = Real(1.0) + combined_16 * (t * Real(0.0044444444444444444));
    auto combined_18 = Real(1.0) + combined_17 * (t * Real(0.00510204081632653));
    auto combined_19 = Real(1.0) + combined_18 * (t * Real(0.005917159763313609));
    auto combined_20 = Real(1.0) + combined_19 * (t * Real(0.006944444444444444));
    auto combined_21 = Real(1.0) + combined_20 * (t * Real(0.008264462809917356));
    auto combined_22 = Real(1.0) + combined_21 * (t * Real(0.01));
    auto combined_23 = Real(1.0) + combined_22 * (t * Real(0.012345679012345678));
    auto combined_24 = Real(1.0) + combined_23 * (t * Real(0.015625));
    auto combined_25 = Real(1.0) + combined_24 * (t * Real(0.02040816326530612));
    auto combined_26 = Real(1.0) + combined_25 * (t * Real(0.027777777777777776));
    auto combined_27 = Real(1.0) + combined_26 * (t * Real(0.04));
    auto combined_28 = Real(1.0) + combined_27 * (t * Real(0.0625));
    auto combined_29 = Real(1.0) + combined_28 * (t * Real(0.1111111111111111));
    auto combined_30 = Real(1.0) + combined_29 * (t * Real(0.25));
    auto combined_31 = Real(1.0) + combined_30 * t;
    auto product = combined_31 * op::exp(-op::abs(small));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + r * Real(10.505681818181818);
    auto combined_32 = Real(1.0) + far * (r * Real(10.005952380952381));
    auto combined_33 = Real(1.0) + combined_32 * (r * Real(9.50625));
    auto combined_34 = Real(1.0) + combined_33 * (r * Real(9.006578947368421));
    auto combined_35 = Real(1.0) + combined_34 * (r * Real(8.506944444444445));
    auto combined_36 = Real(1.0) + combined_35 * (r * Real(8.007352941176471));
    auto combined_37 = Real(1.0) + combined_36 * (r * Real(7.5078125));
    auto combined_38 = Real(1.0) + combined_37 * (r * Real(7.008333333333334));
    auto combined_39 = Real(1.0) + combined_38 * (r * Real(6.508928571428571));
    auto combined_40 = Real(1.0) + combined_39 * (r * Real(6.009615384615385));
    auto combined_41 = Real(1.0) + combined_40 * (r * Real(5.510416666666667));
    auto combined_42 = Real(1.0) + combined_41 * (r * Real(5.011363636363637));
    auto combined_43 = Real(1.0) + combined_42 * (r * Real(4.5125));
    auto combined_44 = Real(1.0) + combined_43 * (r * Real(4.013888888888889));
    auto combined_45 = Real(1.0) + combined_44 * (r * Real(3.515625));
    auto combined_46 = Real(1.0) + combined_45 * (r * Real(3.017857142857143));
    auto combined_47 = Real(1.0) + combined_46 * (r * Real(2.5208333333333335));
    auto combined_48 = Real(1.0) + combined_47 * (r * Real(2.025));
    auto combined_49 = Real(1.0) + combined_48 * (r * Real(1.53125));
    auto combined_50 = Real(1.0) + combined_49 * (r * Real(1.0416666666666667));
    auto combined_51 = Real(1.0) + combined_50 * (r * Real(0.5625));
    auto combined_52 = Real(1.0) + combined_51 * (r * Real(0.125));
    return op::where(is_below, product, combined_52 * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002));"""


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
    auto shifted = Real(1.0) + near * (t * Real(0.0009182736455463728));
    auto combined = op::quotient(total * t, Real(1024.0)) + op::quotient(t_slope * shifted, Real(1024.0));
    auto combined_2 = Real(1.0) + shifted * (t * Real(0.0009765625));
    auto combined_3 = op::quotient(combined * t, Real(961.0)) + op::quotient(t_slope * combined_2, Real(961.0));
    auto combined_4 = Real(1.0) + combined_2 * (t * Real(0.001040582726326743));
    auto combined_5 = op::quotient(combined_3 * t, Real(900.0)) + op::quotient(t_slope * combined_4, Real(900.0));
    auto combined_6 = Real(1.0) + combined_4 * (t * Real(0.0011111111111111111));
    auto combined_7 = op::quotient(combined_5 * t, Real(841.0)) + op::quotient(t_slope * combined_6, Real(841.0));
    auto combined_8 = Real(1.0) + combined_6 * (t * Real(0.0011890606420927466));
    auto combined_9 = op::quotient(combined_7 * t, Real(784.0)) + op::quotient(t_slope * combined_8, Real(784.0));
    auto combined_10 = Real(1.0) + combined_8 * (t * Real(0.0012755102040816326));
    auto combined_11 = op::quotient(combined_9 * t, Real(729.0)) + op::quotient(t_slope * combined_10, Real(729.0));
    auto combined_12 = Real(1.0) + combined_10 * (t * Real(0.0013717421124828531));
    auto combined_13 = op::quotient(combined_11 * t, Real(676.0)) + op::quotient(t_slope * combined_12, Real(676.0));
    auto combined_14 = Real(1.0) + combined_12 * (t * Real(0.0014792899408284023));
    auto combined_15 = op::quotient(combined_13 * t, Real(625.0)) + op::quotient(t_slope * combined_14, Real(625.0));
    auto combined_16 = Real(1.0) + combined_14 * (t * Real(0.0016));
    auto combined_17 = op::quotient(combined_15 * t, Real(576.0)) + op::quotient(t_slope * combined_16, Real(576.0));
    auto combined_18 = Real(1.0) + combined_16 * (t * Real(0.001736111111111111));
    auto combined_19 = op::quotient(combined_17 * t, Real(529.0)) + op::quotient(t_slope * combined_18, Real(529.0));
    auto combined_20 = Real(1.0) + combined_18 * (t * Real(0.001890359168241966));
    auto combined_21 = op::quotient(combined_19 * t, Real(484.0)) + op::quotient(t_slope * combined_20, Real(484.0));
    auto combined_22 = Real(1.0) + combined_20 * (t * Real(0.002066115702479339));
    auto combined_23 = op::quotient(combined_21 * t, Real(441.0)) + op::quotient(t_slope * combined_22, Real(441.0));
    auto combined_24 = Real(1.0) + combined_22 * (t * Real(0.0022675736961451248));
    auto combined_25 = op::quotient(combined_23 * t, Real(400.0)) + op::quotient(t_slope * combined_24, Real(400.0));
    auto combined_26 = Real(1.0) + combined_24 * (t * Real(0.0025));
    auto combined_27 = op::quotient(combined_25 * t, Real(361.0)) + op::quotient(t_slope * combined_26, Real(361.0));
    auto combined_28 = Real(1.0) + combined_26 * (t * Real(0.002770083102493075));
    auto combined_29 = op::quotient(combined_27 * t, Real(324.0)) + op::quotient(t_slope * combined_28, Real(324.0));
    auto combined_30 = Real(1.0) + combined_28 * (t * Real(0.0030864197530864196));
    auto combined_31 = op::quotient(combined_29 * t, Real(289.0)) + op::quotient(t_slope * combined_30, Real(289.0));
    auto combined_32 = Real(1.0) + combined_30 * (t * Real(0.0034602076124567475));
    auto combined_33 = op::quotient(combined_31 * t, Real(256.0)) + op::quotient(t_slope * combined_32, Real(256.0));
    auto combined_34 = Real(1.0) + combined_32 * (t * Real(0.00390625));
    auto combined_35 = op::quotient(combined_33 * t, Real(225.0)) + op::quotient(t_slope * combined_34, Real(225.0));
    auto combined_36 = Real(1.0) + combined_34 * (t * Real(0.0044444444444444444));
    auto combined_37 = op::quotient(combined_35 * t, Real(196.0)) + op::quotient(t_slope * combined_36, Real(196.0));
    auto combined_38 = Real(1.0) + combined_36 * (t * Real(0.00510204081632653));
    auto combined_39 = op::quotient(combined_37 * t, Real(169.0)) + op::quotient(t_slope * combined_38, Real(169.0));
    auto combined_40 = Real(1.0) + combined_38 * (t * Real(0.005917159763313609));
    auto combined_41 = op::quotient(combined_39 * t, Real(144.0)) + op::quotient(t_slope * combined_40, Real(144.0));
    auto combined_42 = Real(1.0) + combined_40 * (t * Real(0.006944444444444444));
    auto combined_43 = op::quotient(combined_41 * t, Real(121.0)) + op::quotient(t_slope * combined_42, Real(121.0));
    auto combined_44 = Real(1.0) + combined_42 * (t * Real(0.008264462809917356));
    auto combined_45 = op::quotient(combined_43 * t, Real(100.0)) + op::quotient(t_slope * combined_44, Real(100.0));
    auto combined_46 = Real(1.0) + combined_44 * (t * Real(0.01));
    auto combined_47 = op::quotient(combined_45 * t, Real(81.0)) + op::quotient(t_slope * combined_46, Real(81.0));
    auto combined_48 = Real(1.0) + combined_46 * (t * Real(0.012345679012345678));
    auto combined_49 = op::quotient(combined_47 * t, Real(64.0)) + op::quotient(t_slope * combined_48, Real(64.0));
    auto combined_50 = Real(1.0) + combined_48 * (t * Real(0.015625));
    auto combined_51 = op::quotient(combined_49 * t, Real(49.0)) + op::quotient(t_slope * combined_50, Real(49.0));
    auto combined_52 = Real(1.0) + combined_50 * (t * Real(0.02040816326530612));
    auto combined_53 = op::quotient(combined_51 * t, Real(36.0)) + op::quotient(t_slope * combined_52, Real(36.0));
    auto combined_54 = Real(1.0) + combined_52 * (t * Real(0.027777777777777776));
    auto combined_55 = op::quotient(combined_53 * t, Real(25.0)) + op::quotient(t_slope * combined_54, Real(25.0));
    auto combined_56 = Real(1.0) + combined_54 * (t * Real(0.04));
    auto combined_57 = op::quotient(combined_55 * t, Real(16.0)) + op::quotient(t_slope * combined_56, Real(16.0));
    auto combined_58 = Real(1.0) + combined_56 * (t * Real(0.0625));
    auto combined_59 = op::quotient(combined_57 * t, Real(9.0)) + op::quotient(t_slope * combined_58, Real(9.0));
    auto combined_60 = Real(1.0) + combined_58 * (t * Real(0.1111111111111111));
    auto combined_61 = op::quotient(combined_59 * t, Real(4.0)) + op::quotient(t_slope * combined_60, Real(4.0));
    auto combined_62 = Real(1.0) + combined_60 * (t * Real(0.25));
    auto combined_63 = combined_61 * t + t_slope * combined_62;
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(small > Real(0.0), Real(1.0), Real(0.0));
    auto combined_64 = Real(1.0) + combined_62 * t;
    auto product = -(chosen - op::where(small < Real(0.0), Real(1.0), Real(0.0))) * exp_term * combined_64;
    auto selected = op::where(is_below, product, Real(0.0));
    auto masked = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto size_slope = masked - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + r * Real(10.505681818181818);
    auto masked_2 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1681.0) * size_slope * r, large) * far, Real(168.0)));
    auto far_slope = op::where(is_below, Real(0.0), op::quotient(Real(-105.1193520021645) * size_slope * r, large) * r) + masked_2;
    auto combined_65 = Real(1.0) + far * (r * Real(10.005952380952381));
    auto masked_3 = op::where(is_below, Real(0.0), op::quotient(Real(-9.50625) * size_slope * r, large) * combined_65);
    auto combined_66 = Real(9.50625) * far_slope * r + masked_3;
    auto combined_67 = Real(1.0) + combined_65 * (r * Real(9.50625));
    auto masked_4 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1369.0) * size_slope * r, large) * combined_67, Real(152.0)));
    auto combined_68 = op::quotient(Real(1369.0) * combined_66 * r, Real(152.0)) + masked_4;
    auto combined_69 = Real(1.0) + combined_67 * (r * Real(9.006578947368421));
    auto masked_5 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1225.0) * size_slope * r, large) * combined_69, Real(144.0)));
    auto combined_70 = op::quotient(Real(1225.0) * combined_68 * r, Real(144.0)) + masked_5;
    auto combined_71 = Real(1.0) + combined_69 * (r * Real(8.506944444444445));
    auto masked_6 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1089.0) * size_slope * r, large) * combined_71, Real(136.0)));
    auto combined_72 = op::quotient(Real(1089.0) * combined_70 * r, Real(136.0)) + masked_6;
    auto combined_73 = Real(1.0) + combined_71 * (r * Real(8.007352941176471));
    auto masked_7 = op::where(is_below, Real(0.0), op::quotient(Real(-7.5078125) * size_slope * r, large) * combined_73);
    auto combined_74 = Real(7.5078125) * combined_72 * r + masked_7;
    auto combined_75 = Real(1.0) + combined_73 * (r * Real(7.5078125));
    auto masked_8 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-841.0) * size_slope * r, large) * combined_75, Real(120.0)));
    auto combined_76 = op::quotient(Real(841.0) * combined_74 * r, Real(120.0)) + masked_8;
    auto combined_77 = Real(1.0) + combined_75 * (r * Real(7.008333333333334));
    auto masked_9 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-729.0) * size_slope * r, large) * combined_77, Real(112.0)));
    auto combined_78 = op::quotient(Real(729.0) * combined_76 * r, Real(112.0)) + masked_9;
    auto combined_79 = Real(1.0) + combined_77 * (r * Real(6.508928571428571));
    auto masked_10 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-625.0) * size_slope * r, large) * combined_79, Real(104.0)));
    auto combined_80 = op::quotient(Real(625.0) * combined_78 * r, Real(104.0)) + masked_10;
    auto combined_81 = Real(1.0) + combined_79 * (r * Real(6.009615384615385));
    auto masked_11 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-529.0) * size_slope * r, large) * combined_81, Real(96.0)));
    auto combined_82 = op::quotient(Real(529.0) * combined_80 * r, Real(96.0)) + masked_11;
    auto combined_83 = Real(1.0) + combined_81 * (r * Real(5.510416666666667));
    auto masked_12 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-441.0) * size_slope * r, large) * combined_83, Real(88.0)));
    auto combined_84 = op::quotient(Real(441.0) * combined_82 * r, Real(88.0)) + masked_12;
    auto combined_85 = Real(1.0) + combined_83 * (r * Real(5.011363636363637));
    auto masked_13 = op::where(is_below, Real(0.0), op::quotient(Real(-4.5125) * size_slope * r, large) * combined_85);
    auto combined_86 = Real(4.5125) * combined_84 * r + masked_13;
    auto combined_87 = Real(1.0) + combined_85 * (r * Real(4.5125));
    auto masked_14 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-289.0) * size_slope * r, large) * combined_87, Real(72.0)));
    auto combined_88 = op::quotient(Real(289.0) * combined_86 * r, Real(72.0)) + masked_14;
    auto combined_89 = Real(1.0) + combined_87 * (r * Real(4.013888888888889));
    auto masked_15 = op::where(is_below, Real(0.0), op::quotient(Real(-3.515625) * size_slope * r, large) * combined_89);
    auto combined_90 = Real(3.515625) * combined_88 * r + masked_15;
    auto combined_91 = Real(1.0) + combined_89 * (r * Real(3.515625));
    auto masked_16 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-169.0) * size_slope * r, large) * combined_91, Real(56.0)));
    auto combined_92 = op::quotient(Real(169.0) * combined_90 * r, Real(56.0)) + masked_16;
    auto combined_93 = Real(1.0) + combined_91 * (r * Real(3.017857142857143));
    auto masked_17 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-121.0) * size_slope * r, large) * combined_93, Real(48.0)));
    auto combined_94 = op::quotient(Real(121.0) * combined_92 * r, Real(48.0)) + masked_17;
    auto combined_95 = Real(1.0) + combined_93 * (r * Real(2.5208333333333335));
    auto masked_18 = op::where(is_below, Real(0.0), op::quotient(Real(-2.025) * size_slope * r, large) * combined_95);
    auto combined_96 = Real(2.025) * combined_94 * r + masked_18;
    auto combined_97 = Real(1.0) + combined_95 * (r * Real(2.025));
    auto masked_19 = op::where(is_below, Real(0.0), op::quotient(Real(-1.53125) * size_slope * r, large) * combined_97);
    auto combined_98 = Real(1.53125) * combined_96 * r + masked_19;
    auto combined_99 = Real(1.0) + combined_97 * (r * Real(1.53125));
    auto masked_20 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-25.0) * size_slope * r, large) * combined_99, Real(24.0)));
    auto combined_100 = op::quotient(Real(25.0) * combined_98 * r, Real(24.0)) + masked_20;
    auto combined_101 = Real(1.0) + combined_99 * (r * Real(1.0416666666666667));
    auto masked_21 = op::where(is_below, Real(0.0), op::quotient(Real(-0.5625) * size_slope * r, large) * combined_101);
    auto combined_102 = Real(0.5625) * combined_100 * r + masked_21;
    auto negated = -size_slope;
    auto combined_103 = Real(1.0) + combined_101 * (r * Real(0.5625));
    auto masked_22 = op::where(is_below, Real(0.0), op::quotient(op::quotient(negated * r, large) * combined_103, Real(8.0)));
    auto combined_104 = op::quotient(combined_102 * r, Real(8.0)) + masked_22;
    auto inverse_root = op::quotient(Real(1.0), op::sqrt(large));
    auto combined_105 = Real(1.0) + combined_103 * (r * Real(0.125));
    auto masked_23 = op::where(is_below, Real(0.0), op::quotient(negated * inverse_root * inverse_root * inverse_root * combined_105, Real(2.0)));
    auto chosen_slope = op::where(is_below, combined_63 * exp_term + selected, op::quotient(combined_104 * inverse_root + masked_23, Real(2.5066282746310002)));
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
    auto scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto ratio = (Real(1.0) + combined_4 * (t * Real(0.5))) * small / Real(2.0);
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    auto weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto weighted_9 = difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * (Real(1.0) / op::sqrt(large));
    auto selected = op::where(is_below, ratio * op::exp(-op::abs(small)), weighted_9 / Real(2.5066282746310002));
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
    auto scaled = (Real(1.0) + (Real(1.0) + total * (t * Real(0.0014245014245014246))) * (t * Real(0.0015384615384615385))) * (t * Real(0.0016666666666666668));
    auto shifted = Real(1.0) + (Real(1.0) + (Real(1.0) + scaled) * (t * Real(0.0018115942028985507))) * (t * Real(0.001976284584980237));
    auto weighted = (Real(1.0) + (Real(1.0) + shifted * (t * Real(0.0021645021645021645))) * (t * Real(0.002380952380952381))) * (t * Real(0.002631578947368421));
    auto combined = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted) * (t * Real(0.0029239766081871343))) * (t * Real(0.0032679738562091504));
    auto weighted_2 = (Real(1.0) + (Real(1.0) + combined * (t * Real(0.003676470588235294))) * (t * Real(0.004166666666666667))) * (t * Real(0.004761904761904762));
    auto combined_2 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_2) * (t * Real(0.005494505494505495))) * (t * Real(0.00641025641025641));
    auto weighted_3 = (Real(1.0) + (Real(1.0) + combined_2 * (t * Real(0.007575757575757576))) * (t * Real(0.00909090909090909))) * (t * Real(0.011111111111111112));
    auto combined_3 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_3) * (t * Real(0.013888888888888888))) * (t * Real(0.017857142857142856));
    auto weighted_4 = (Real(1.0) + (Real(1.0) + combined_3 * (t * Real(0.023809523809523808))) * (t * Real(0.03333333333333333))) * (t * Real(0.05));
    auto combined_4 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_4) * (t * Real(0.08333333333333333))) * (t * Real(0.16666666666666666));
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto difference = chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.482954545454545)) * (r * Real(9.982142857142858))) * (r * Real(9.48125));
    auto weighted_5 = (Real(1.0) + (Real(1.0) + far * (r * Real(8.980263157894736))) * (r * Real(8.479166666666666))) * (r * Real(7.977941176470588));
    auto combined_5 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_5) * (r * Real(7.4765625))) * (r * Real(6.975));
    auto weighted_6 = (Real(1.0) + (Real(1.0) + combined_5 * (r * Real(6.473214285714286))) * (r * Real(5.971153846153846))) * (r * Real(5.46875));
    auto combined_6 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_6) * (r * Real(4.965909090909091))) * (r * Real(4.4625));
    auto weighted_7 = (Real(1.0) + (Real(1.0) + combined_6 * (r * Real(3.9583333333333335))) * (r * Real(3.453125))) * (r * Real(2.9464285714285716));
    auto combined_7 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_7) * (r * Real(2.4375))) * (r * Real(1.925));
    auto weighted_8 = (Real(1.0) + (Real(1.0) + combined_7 * (r * Real(1.40625))) * (r * Real(0.875))) * (r * Real(0.3125));
    auto inverse_root = Real(1.0) / op::sqrt(large);
    auto ratio = difference * (Real(1.0) + (Real(1.0) + weighted_8) * (r * Real(-0.375))) * inverse_root / Real(2.5066282746310002);
    auto selected = op::where(is_below, (Real(1.0) + combined_4 * (t * Real(0.5))) * small / Real(2.0) * exp_term, ratio);
    auto masked = op::where(is_equal, op::copysign(Real(op::inf()), x), selected * root * root);
    auto masked_2 = op::where(tiny, Real(0.5) + x * x / Real(16.0), masked / op::where(tiny, Real(1.0), x));
    auto combined_8 = Real(1.0) + (Real(1.0) + (Real(1.0) + t * Real(0.0008650519031141869)) * (t * Real(0.0009182736455463728))) * (t * Real(0.0009765625));
    auto weighted_9 = (Real(1.0) + (Real(1.0) + combined_8 * (t * Real(0.001040582726326743))) * (t * Real(0.0011111111111111111))) * (t * Real(0.0011890606420927466));
    auto combined_9 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_9) * (t * Real(0.0012755102040816326))) * (t * Real(0.0013717421124828531));
    auto weighted_10 = (Real(1.0) + (Real(1.0) + combined_9 * (t * Real(0.0014792899408284023))) * (t * Real(0.0016))) * (t * Real(0.001736111111111111));
    auto combined_10 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_10) * (t * Real(0.001890359168241966))) * (t * Real(0.002066115702479339));
    auto weighted_11 = (Real(1.0) + (Real(1.0) + combined_10 * (t * Real(0.0022675736961451248))) * (t * Real(0.0025))) * (t * Real(0.002770083102493075));
    auto combined_11 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_11) * (t * Real(0.0030864197530864196))) * (t * Real(0.0034602076124567475));
    auto weighted_12 = (Real(1.0) + (Real(1.0) + combined_11 * (t * Real(0.00390625))) * (t * Real(0.0044444444444444444))) * (t * Real(0.00510204081632653));
    auto combined_12 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_12) * (t * Real(0.005917159763313609))) * (t * Real(0.006944444444444444));
    auto weighted_13 = (Real(1.0) + (Real(1.0) + combined_12 * (t * Real(0.008264462809917356))) * (t * Real(0.01))) * (t * Real(0.012345679012345678));
    auto combined_13 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_13) * (t * Real(0.015625))) * (t * Real(0.02040816326530612));
    auto weighted_14 = (Real(1.0) + (Real(1.0) + combined_13 * (t * Real(0.027777777777777776))) * (t * Real(0.04))) * (t * Real(0.0625));
    auto weighted_15 = (Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_14) * (t * Real(0.1111111111111111))) * (t * Real(0.25))) * t;
    auto combined_14 = Real(1.0) + (Real(1.0) + (Real(1.0) + r * Real(10.505681818181818)) * (r * Real(10.005952380952381))) * (r * Real(9.50625));
    auto weighted_16 = (Real(1.0) + (Real(1.0) + combined_14 * (r * Real(9.006578947368421))) * (r * Real(8.506944444444445))) * (r * Real(8.007352941176471));
    auto combined_15 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_16) * (r * Real(7.5078125))) * (r * Real(7.008333333333334));
    auto weighted_17 = (Real(1.0) + (Real(1.0) + combined_15 * (r * Real(6.508928571428571))) * (r * Real(6.009615384615385))) * (r * Real(5.510416666666667));
    auto combined_16 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_17) * (r * Real(5.011363636363637))) * (r * Real(4.5125));
    auto weighted_18 = (Real(1.0) + (Real(1.0) + combined_16 * (r * Real(4.013888888888889))) * (r * Real(3.515625))) * (r * Real(3.017857142857143));
    auto combined_17 = Real(1.0) + (Real(1.0) + (Real(1.0) + weighted_18) * (r * Real(2.5208333333333335))) * (r * Real(2.025));
    auto weighted_19 = (Real(1.0) + (Real(1.0) + combined_17 * (r * Real(1.53125))) * (r * Real(1.0416666666666667))) * (r * Real(0.5625));
    auto quotient = op::quotient((Real(1.0) + (Real(1.0) + weighted_19) * (r * Real(0.125))) * inverse_root, Real(2.5066282746310002));
    auto masked_3 = op::where(is_equal, Real(op::inf()), op::where(is_below, (Real(1.0) + weighted_15) * exp_term, quotient) * root * root);
    return grad * op::where(op::abs(masked_2) == Real(op::inf()), Real(op::inf()), masked_3 - masked_2);"""


@elementwise("Real", x="Real")
def i1e_scalar() -> str:
    return """
    auto size = op::abs(x);
    auto is_below = size < Real(18.0);
    auto small = op::where(is_below, x, Real(0.0));
    auto t = small * small / Real(4.0);
    auto near = Real(1.0) + t * Real(0.0008403361344537816);
    auto total = Real(1.0) + near * (t * Real(0.00089126559714795));
    auto shifted = Real(1.0) + total * (t * Real(0.000946969696969697));
    auto combined = Real(1.0) + shifted * (t * Real(0.0010080645161290322));
    auto combined_2 = Real(1.0) + combined * (t * Real(0.001075268817204301));
    auto combined_3 = Real(1.0) + combined_2 * (t * Real(0.0011494252873563218));
    auto combined_4 = Real(1.0) + combined_3 * (t * Real(0.0012315270935960591));
    auto combined_5 = Real(1.0) + combined_4 * (t * Real(0.0013227513227513227));
    auto combined_6 = Real(1.0) + combined_5 * (t * Real(0.0014245014245014246));
    auto combined_7 = Real(1.0) + combined_6 * (t * Real(0.0015384615384615385));
    auto combined_8 = Real(1.0) + combined_7 * (t * Real(0.0016666666666666668));
    auto combined_9 = Real(1.0) + combined_8 * (t * Real(0.0018115942028985507));
    auto combined_10 = Real(1.0) + combined_9 * (t * Real(0.001976284584980237));
    auto combined_11 = Real(1.0) + combined_10 * (t * Real(0.0021645021645021645));
    auto combined_12 = Real(1.0) + combined_11 * (t * Real(0.002380952380952381));
    auto combined_13 = Real(1.0) + combined_12 * (t * Real(0.002631578947368421));
    auto combined_14 = Real(1.0) + combined_13 * (t * Real(0.0029239766081871343));
    auto combined_15 = Real(1.0) + combined_14 * (t * Real(0.0032679738562091504));
    auto combined_16 = Real(1.0) + combined_15 * (t * Real(0.003676470588235294));
    auto combined_17 = Real(1.0) + combined_16 * (t * Real(0.004166666666666667));
    auto combined_18 = Real(1.0) + combined_17 * (t * Real(0.004761904761904762));
    auto combined_19 = Real(1.0) + combined_18 * (t * Real(0.005494505494505495));
    auto combined_20 = Real(1.0) + combined_19 * (t * Real(0.00641025641025641));
    auto combined_21 = Real(1.0) + combined_20 * (t * Real(0.007575757575757576));
    auto combined_22 = Real(1.0) + combined_21 * (t * Real(0.00909090909090909));
    auto combined_23 = Real(1.0) + combined_22 * (t * Real(0.011111111111111112));
    auto combined_24 = Real(1.0) + combined_23 * (t * Real(0.013888888888888888));
    auto combined_25 = Real(1.0) + combined_24 * (t * Real(0.017857142857142856));
    auto combined_26 = Real(1.0) + combined_25 * (t * Real(0.023809523809523808));
    auto combined_27 = Real(1.0) + combined_26 * (t * Real(0.03333333333333333));
    auto combined_28 = Real(1.0) + combined_27 * (t * Real(0.05));
    auto combined_29 = Real(1.0) + combined_28 * (t * Real(0.08333333333333333));
    auto combined_30 = Real(1.0) + combined_29 * (t * Real(0.16666666666666666));
    auto combined_31 = Real(1.0) + combined_30 * (t * Real(0.5));
    auto scaled = combined_31 * small / Real(2.0) * op::exp(-op::abs(small));
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = Real(1.0) / large;
    auto far = Real(1.0) + r * Real(10.482954545454545);
    auto combined_32 = Real(1.0) + far * (r * Real(9.982142857142858));
    auto combined_33 = Real(1.0) + combined_32 * (r * Real(9.48125));
    auto combined_34 = Real(1.0) + combined_33 * (r * Real(8.980263157894736));
    auto combined_35 = Real(1.0) + combined_34 * (r * Real(8.479166666666666));
    auto combined_36 = Real(1.0) + combined_35 * (r * Real(7.977941176470588));
    auto combined_37 = Real(1.0) + combined_36 * (r * Real(7.4765625));
    auto combined_38 = Real(1.0) + combined_37 * (r * Real(6.975));
    auto combined_39 = Real(1.0) + combined_38 * (r * Real(6.473214285714286));
    auto combined_40 = Real(1.0) + combined_39 * (r * Real(5.971153846153846));
    auto combined_41 = Real(1.0) + combined_40 * (r * Real(5.46875));
    auto combined_42 = Real(1.0) + combined_41 * (r * Real(4.965909090909091));
    auto combined_43 = Real(1.0) + combined_42 * (r * Real(4.4625));
    auto combined_44 = Real(1.0) + combined_43 * (r * Real(3.9583333333333335));
    auto combined_45 = Real(1.0) + combined_44 * (r * Real(3.453125));
    auto combined_46 = Real(1.0) + combined_45 * (r * Real(2.9464285714285716));
    auto combined_47 = Real(1.0) + combined_46 * (r * Real(2.4375));
    auto combined_48 = Real(1.0) + combined_47 * (r * Real(1.925));
    auto combined_49 = Real(1.0) + combined_48 * (r * Real(1.40625));
    auto combined_50 = Real(1.0) + combined_49 * (r * Real(0.875));
    auto combined_51 = Real(1.0) + combined_50 * (r * Real(0.3125));
    auto combined_52 = Real(1.0) + combined_51 * (r * Real(-0.375));
    auto product = (chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0))) * combined_52;
    return op::where(is_below, scaled, product * (Real(1.0) / op::sqrt(large)) / Real(2.5066282746310002));"""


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
    auto shifted = Real(1.0) + near * (t * Real(0.00089126559714795));
    auto combined = op::quotient(total * t, Real(1056.0)) + op::quotient(t_slope * shifted, Real(1056.0));
    auto combined_2 = Real(1.0) + shifted * (t * Real(0.000946969696969697));
    auto combined_3 = op::quotient(combined * t, Real(992.0)) + op::quotient(t_slope * combined_2, Real(992.0));
    auto combined_4 = Real(1.0) + combined_2 * (t * Real(0.0010080645161290322));
    auto combined_5 = op::quotient(combined_3 * t, Real(930.0)) + op::quotient(t_slope * combined_4, Real(930.0));
    auto combined_6 = Real(1.0) + combined_4 * (t * Real(0.001075268817204301));
    auto combined_7 = op::quotient(combined_5 * t, Real(870.0)) + op::quotient(t_slope * combined_6, Real(870.0));
    auto combined_8 = Real(1.0) + combined_6 * (t * Real(0.0011494252873563218));
    auto combined_9 = op::quotient(combined_7 * t, Real(812.0)) + op::quotient(t_slope * combined_8, Real(812.0));
    auto combined_10 = Real(1.0) + combined_8 * (t * Real(0.0012315270935960591));
    auto combined_11 = op::quotient(combined_9 * t, Real(756.0)) + op::quotient(t_slope * combined_10, Real(756.0));
    auto combined_12 = Real(1.0) + combined_10 * (t * Real(0.0013227513227513227));
    auto combined_13 = op::quotient(combined_11 * t, Real(702.0)) + op::quotient(t_slope * combined_12, Real(702.0));
    auto combined_14 = Real(1.0) + combined_12 * (t * Real(0.0014245014245014246));
    auto combined_15 = op::quotient(combined_13 * t, Real(650.0)) + op::quotient(t_slope * combined_14, Real(650.0));
    auto combined_16 = Real(1.0) + combined_14 * (t * Real(0.0015384615384615385));
    auto combined_17 = op::quotient(combined_15 * t, Real(600.0)) + op::quotient(t_slope * combined_16, Real(600.0));
    auto combined_18 = Real(1.0) + combined_16 * (t * Real(0.0016666666666666668));
    auto combined_19 = op::quotient(combined_17 * t, Real(552.0)) + op::quotient(t_slope * combined_18, Real(552.0));
    auto combined_20 = Real(1.0) + combined_18 * (t * Real(0.0018115942028985507));
    auto combined_21 = op::quotient(combined_19 * t, Real(506.0)) + op::quotient(t_slope * combined_20, Real(506.0));
    auto combined_22 = Real(1.0) + combined_20 * (t * Real(0.001976284584980237));
    auto combined_23 = op::quotient(combined_21 * t, Real(462.0)) + op::quotient(t_slope * combined_22, Real(462.0));
    auto combined_24 = Real(1.0) + combined_22 * (t * Real(0.0021645021645021645));
    auto combined_25 = op::quotient(combined_23 * t, Real(420.0)) + op::quotient(t_slope * combined_24, Real(420.0));
    auto combined_26 = Real(1.0) + combined_24 * (t * Real(0.002380952380952381));
    auto combined_27 = op::quotient(combined_25 * t, Real(380.0)) + op::quotient(t_slope * combined_26, Real(380.0));
    auto combined_28 = Real(1.0) + combined_26 * (t * Real(0.002631578947368421));
    auto combined_29 = op::quotient(combined_27 * t, Real(342.0)) + op::quotient(t_slope * combined_28, Real(342.0));
    auto combined_30 = Real(1.0) + combined_28 * (t * Real(0.0029239766081871343));
    auto combined_31 = op::quotient(combined_29 * t, Real(306.0)) + op::quotient(t_slope * combined_30, Real(306.0));
    auto combined_32 = Real(1.0) + combined_30 * (t * Real(0.0032679738562091504));
    auto combined_33 = op::quotient(combined_31 * t, Real(272.0)) + op::quotient(t_slope * combined_32, Real(272.0));
    auto combined_34 = Real(1.0) + combined_32 * (t * Real(0.003676470588235294));
    auto combined_35 = op::quotient(combined_33 * t, Real(240.0)) + op::quotient(t_slope * combined_34, Real(240.0));
    auto combined_36 = Real(1.0) + combined_34 * (t * Real(0.004166666666666667));
    auto combined_37 = op::quotient(combined_35 * t, Real(210.0)) + op::quotient(t_slope * combined_36, Real(210.0));
    auto combined_38 = Real(1.0) + combined_36 * (t * Real(0.004761904761904762));
    auto combined_39 = op::quotient(combined_37 * t, Real(182.0)) + op::quotient(t_slope * combined_38, Real(182.0));
    auto combined_40 = Real(1.0) + combined_38 * (t * Real(0.005494505494505495));
    auto combined_41 = op::quotient(combined_39 * t, Real(156.0)) + op::quotient(t_slope * combined_40, Real(156.0));
    auto combined_42 = Real(1.0) + combined_40 * (t * Real(0.00641025641025641));
    auto combined_43 = op::quotient(combined_41 * t, Real(132.0)) + op::quotient(t_slope * combined_42, Real(132.0));
    auto combined_44 = Real(1.0) + combined_42 * (t * Real(0.007575757575757576));
    auto combined_45 = op::quotient(combined_43 * t, Real(110.0)) + op::quotient(t_slope * combined_44, Real(110.0));
    auto combined_46 = Real(1.0) + combined_44 * (t * Real(0.00909090909090909));
    auto combined_47 = op::quotient(combined_45 * t, Real(90.0)) + op::quotient(t_slope * combined_46, Real(90.0));
    auto combined_48 = Real(1.0) + combined_46 * (t * Real(0.011111111111111112));
    auto combined_49 = op::quotient(combined_47 * t, Real(72.0)) + op::quotient(t_slope * combined_48, Real(72.0));
    auto combined_50 = Real(1.0) + combined_48 * (t * Real(0.013888888888888888));
    auto combined_51 = op::quotient(combined_49 * t, Real(56.0)) + op::quotient(t_slope * combined_50, Real(56.0));
    auto combined_52 = Real(1.0) + combined_50 * (t * Real(0.017857142857142856));
    auto combined_53 = op::quotient(combined_51 * t, Real(42.0)) + op::quotient(t_slope * combined_52, Real(42.0));
    auto combined_54 = Real(1.0) + combined_52 * (t * Real(0.023809523809523808));
    auto combined_55 = op::quotient(combined_53 * t, Real(30.0)) + op::quotient(t_slope * combined_54, Real(30.0));
    auto combined_56 = Real(1.0) + combined_54 * (t * Real(0.03333333333333333));
    auto combined_57 = op::quotient(combined_55 * t, Real(20.0)) + op::quotient(t_slope * combined_56, Real(20.0));
    auto combined_58 = Real(1.0) + combined_56 * (t * Real(0.05));
    auto combined_59 = op::quotient(combined_57 * t, Real(12.0)) + op::quotient(t_slope * combined_58, Real(12.0));
    auto combined_60 = Real(1.0) + combined_58 * (t * Real(0.08333333333333333));
    auto combined_61 = op::quotient(combined_59 * t, Real(6.0)) + op::quotient(t_slope * combined_60, Real(6.0));
    auto combined_62 = Real(1.0) + combined_60 * (t * Real(0.16666666666666666));
    auto combined_63 = op::quotient(combined_61 * t, Real(2.0)) + op::quotient(t_slope * combined_62, Real(2.0));
    auto combined_64 = Real(1.0) + combined_62 * (t * Real(0.5));
    auto exp_term = op::exp(-op::abs(small));
    auto chosen = op::where(small > Real(0.0), Real(1.0), Real(0.0));
    auto product = -(chosen - op::where(small < Real(0.0), Real(1.0), Real(0.0))) * exp_term * combined_64;
    auto selected = op::where(is_below, op::quotient(product * small, Real(2.0)), Real(0.0));
    auto product_slope = op::quotient((combined_63 * small + op::where(is_below, combined_64, Real(0.0))) * exp_term, Real(2.0)) + selected;
    auto masked = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    auto size_slope = masked - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    auto large = op::where(is_below, Real(18.0), size);
    auto r = op::quotient(Real(1.0), large);
    auto far = Real(1.0) + r * Real(10.482954545454545);
    auto masked_2 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-559.0) * size_slope * r, large) * far, Real(56.0)));
    auto far_slope = op::where(is_below, Real(0.0), op::quotient(Real(-104.64234983766234) * size_slope * r, large) * r) + masked_2;
    auto combined_65 = Real(1.0) + far * (r * Real(9.982142857142858));
    auto masked_3 = op::where(is_below, Real(0.0), op::quotient(Real(-9.48125) * size_slope * r, large) * combined_65);
    auto combined_66 = Real(9.48125) * far_slope * r + masked_3;
    auto combined_67 = Real(1.0) + combined_65 * (r * Real(9.48125));
    auto masked_4 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1365.0) * size_slope * r, large) * combined_67, Real(152.0)));
    auto combined_68 = op::quotient(Real(1365.0) * combined_66 * r, Real(152.0)) + masked_4;
    auto combined_69 = Real(1.0) + combined_67 * (r * Real(8.980263157894736));
    auto masked_5 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-407.0) * size_slope * r, large) * combined_69, Real(48.0)));
    auto combined_70 = op::quotient(Real(407.0) * combined_68 * r, Real(48.0)) + masked_5;
    auto combined_71 = Real(1.0) + combined_69 * (r * Real(8.479166666666666));
    auto masked_6 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-1085.0) * size_slope * r, large) * combined_71, Real(136.0)));
    auto combined_72 = op::quotient(Real(1085.0) * combined_70 * r, Real(136.0)) + masked_6;
    auto combined_73 = Real(1.0) + combined_71 * (r * Real(7.977941176470588));
    auto masked_7 = op::where(is_below, Real(0.0), op::quotient(Real(-7.4765625) * size_slope * r, large) * combined_73);
    auto combined_74 = Real(7.4765625) * combined_72 * r + masked_7;
    auto combined_75 = Real(1.0) + combined_73 * (r * Real(7.4765625));
    auto masked_8 = op::where(is_below, Real(0.0), op::quotient(Real(-6.975) * size_slope * r, large) * combined_75);
    auto combined_76 = Real(6.975) * combined_74 * r + masked_8;
    auto combined_77 = Real(1.0) + combined_75 * (r * Real(6.975));
    auto masked_9 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-725.0) * size_slope * r, large) * combined_77, Real(112.0)));
    auto combined_78 = op::quotient(Real(725.0) * combined_76 * r, Real(112.0)) + masked_9;
    auto combined_79 = Real(1.0) + combined_77 * (r * Real(6.473214285714286));
    auto masked_10 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-621.0) * size_slope * r, large) * combined_79, Real(104.0)));
    auto combined_80 = op::quotient(Real(621.0) * combined_78 * r, Real(104.0)) + masked_10;
    auto combined_81 = Real(1.0) + combined_79 * (r * Real(5.971153846153846));
    auto masked_11 = op::where(is_below, Real(0.0), op::quotient(Real(-5.46875) * size_slope * r, large) * combined_81);
    auto combined_82 = Real(5.46875) * combined_80 * r + masked_11;
    auto combined_83 = Real(1.0) + combined_81 * (r * Real(5.46875));
    auto masked_12 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-437.0) * size_slope * r, large) * combined_83, Real(88.0)));
    auto combined_84 = op::quotient(Real(437.0) * combined_82 * r, Real(88.0)) + masked_12;
    auto combined_85 = Real(1.0) + combined_83 * (r * Real(4.965909090909091));
    auto masked_13 = op::where(is_below, Real(0.0), op::quotient(Real(-4.4625) * size_slope * r, large) * combined_85);
    auto combined_86 = Real(4.4625) * combined_84 * r + masked_13;
    auto combined_87 = Real(1.0) + combined_85 * (r * Real(4.4625));
    auto masked_14 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-95.0) * size_slope * r, large) * combined_87, Real(24.0)));
    auto combined_88 = op::quotient(Real(95.0) * combined_86 * r, Real(24.0)) + masked_14;
    auto combined_89 = Real(1.0) + combined_87 * (r * Real(3.9583333333333335));
    auto masked_15 = op::where(is_below, Real(0.0), op::quotient(Real(-3.453125) * size_slope * r, large) * combined_89);
    auto combined_90 = Real(3.453125) * combined_88 * r + masked_15;
    auto combined_91 = Real(1.0) + combined_89 * (r * Real(3.453125));
    auto masked_16 = op::where(is_below, Real(0.0), op::quotient(op::quotient(Real(-165.0) * size_slope * r, large) * combined_91, Real(56.0)));
    auto combined_92 = op::quotient(Real(165.0) * combined_90 * r, Real(56.0)) + masked_16;
    auto combined_93 = Real(1.0) + combined_91 * (r * Real(2.9464285714285716));
    auto masked_17 = op::where(is_below, Real(0.0), op::quotient(Real(-2.4375) * size_slope * r, large) * combined_93);
    auto combined_94 = Real(2.4375) * combined_92 * r + masked_17;
    auto combined_95 = Real(1.0) + combined_93 * (r * Real(2.4375));
    auto masked_18 = op::where(is_below, Real(0.0), op::quotient(Real(-1.925) * size_slope * r, large) * combined_95);
    auto combined_96 = Real(1.925) * combined_94 * r + masked_18;
    auto combined_97 = Real(1.0) + combined_95 * (r * Real(1.925));
    auto masked_19 = op::where(is_below, Real(0.0), op::quotient(Real(-1.40625) * size_slope * r, large) * combined_97);
    auto combined_98 = Real(1.40625) * combined_96 * r + masked_19;
    auto combined_99 = Real(1.0) + combined_97 * (r * Real(1.40625));
    auto masked_20 = op::where(is_below, Real(0.0), op::quotient(Real(-0.875) * size_slope * r, large) * combined_99);
    auto combined_100 = Real(0.875) * combined_98 * r + masked_20;
    auto combined_101 = Real(1.0) + combined_99 * (r * Real(0.875));
    auto masked_21 = op::where(is_below, Real(0.0), op::quotient(Real(-0.3125) * size_slope * r, large) * combined_101);
    auto combined_102 = Real(0.3125) * combined_100 * r + masked_21;
    auto combined_103 = Real(1.0) + combined_101 * (r * Real(0.3125));
    auto masked_22 = op::where(is_below, Real(0.0), op::quotient(Real(0.375) * size_slope * r, large) * combined_103);
    auto combined_104 = Real(-0.375) * combined_102 * r + masked_22;
    auto inverse_root = op::quotient(Real(1.0), op::sqrt(large));
    auto combined_105 = Real(1.0) + combined_103 * (r * Real(-0.375));
    auto masked_23 = op::where(is_below, Real(0.0), op::quotient(-size_slope * inverse_root * inverse_root * inverse_root * size_slope * combined_105, Real(2.0)));
    return grad * op::where(is_below, product_slope, op::quotient(combined_104 * size_slope * inverse_root + masked_23, Real(2.5066282746310002)));"""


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
    auto shifted = total * t + Real(-1.9743106888421067e-06);
    auto combined = shifted * t + Real(4.3828545383846665e-06);
    auto combined_2 = combined * t + Real(-9.45628851510172e-06);
    auto combined_3 = combined_2 * t + Real(2.050601970174762e-05);
    auto combined_4 = combined_3 * t + Real(-4.4923727564247656e-05);
    auto combined_5 = combined_4 * t + Real(9.945761692157133e-05);
    auto combined_6 = combined_5 * t + Real(-0.00022315497746292723);
    auto combined_7 = combined_6 * t + Real(0.0005096695196526673);
    auto combined_8 = combined_7 * t + Real(-0.0011927539009983087);
    auto combined_9 = combined_8 * t + Real(0.002890510330865901);
    auto combined_10 = combined_9 * t + Real(-0.007385551028935545);
    auto combined_11 = combined_10 * t + Real(0.02058080842778338);
    auto combined_12 = combined_11 * t + Real(-0.06735230105319563);
    auto combined_13 = combined_12 * t + Real(0.3224670334241132);
    auto combined_14 = combined_13 * t + Real(0.42278433509846713);
    auto product = op::where(steps > Real(2.0), t + Real(2.0), Real(1.0));
    auto chosen = op::where(steps > Real(3.0), product * (t + Real(3.0)), product);
    auto selected = op::where(steps > Real(4.0), chosen * (t + Real(4.0)), chosen);
    auto masked = op::where(steps > Real(5.0), selected * (t + Real(5.0)), selected);
    auto masked_2 = op::where(steps > Real(6.0), masked * (t + Real(6.0)), masked);
    auto masked_3 = op::where(steps > Real(7.0), masked_2 * (t + Real(7.0)), masked_2);
    auto masked_4 = op::where(steps > Real(1.0), op::log(masked_3), -op::log1p(t));
    auto near = t * combined_14 + masked_4 - op::where(steps == Real(0.0), log_size, Real(0.0));
    auto r = Real(1.0) / (size * size);
    auto series = Real(0.00641025641025641) * r + Real(-0.0019175269175269176);
    auto combined_15 = series * r + Real(0.0008417508417508417);
    auto combined_16 = combined_15 * r + Real(-0.0005952380952380953);
    auto combined_17 = combined_16 * r + Real(0.0007936507936507937);
    auto combined_18 = combined_17 * r + Real(-0.002777777777777778);
    auto combined_19 = combined_18 * r + Real(0.08333333333333333);
    auto far = (size - Real(0.5)) * (log_size - Real(1.0)) + Real(0.41893853320467267) + combined_19 / size;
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
    auto margin = difference - op::quotient(Real(1.0), start + Real(6.0)) - op::quotient(Real(1.0), start + Real(5.0));
    auto gap = margin - op::quotient(Real(1.0), start + Real(4.0)) - op::quotient(Real(1.0), start + Real(3.0));
    auto excess = gap - op::quotient(Real(1.0), start + Real(2.0)) - op::quotient(Real(1.0), start + Real(1.0)) - op::quotient(Real(1.0), start);
    auto scaled = Real(3.141592653589793) * fraction;
    auto chosen = op::where(fraction == Real(0.0), Real(op::nan()), excess - op::quotient(Real(3.141592653589793) * op::cos(scaled), op::sin(scaled)));
    return grad * op::where(is_below, chosen, excess);"""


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
    auto shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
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
    auto scaled = (op::quotient(op::quotient(Real(3.862163290193145e-09) * size_slope, total), total) * q + q_slope * fit) * q;
    auto shifted = fit * q + Real(-6.272412701927759e-09);
    auto combined = shifted * q + Real(-8.178691991062384e-09);
    auto combined_2 = combined * q + Real(5.341721463372293e-08);
    auto product_slope = ((scaled + q_slope * shifted) * q + q_slope * combined) * q + q_slope * combined_2;
    auto combined_3 = combined_2 * q + Real(3.5559562140052115e-08);
    auto combined_4 = combined_3 * q + Real(-4.109010327406522e-07);
    auto weighted = ((product_slope * q + q_slope * combined_3) * q + q_slope * combined_4) * q;
    auto combined_5 = combined_4 * q + Real(1.4902980276613844e-07);
    auto combined_6 = combined_5 * q + Real(2.8536197868466286e-06);
    auto combined_7 = combined_6 * q + Real(-5.612570177224829e-06);
    auto combined_8 = ((weighted + q_slope * combined_5) * q + q_slope * combined_6) * q + q_slope * combined_7;
    auto combined_9 = combined_7 * q + Real(-1.2199058971039975e-05);
    auto combined_10 = combined_9 * q + Real(7.531155892581035e-05);
    auto weighted_2 = ((combined_8 * q + q_slope * combined_9) * q + q_slope * combined_10) * q;
    auto combined_11 = combined_10 * q + Real(-9.962850206092407e-05);
    auto combined_12 = combined_11 * q + Real(-0.00037888685709194423);
    auto combined_13 = combined_12 * q + Real(0.0025159850162743474);
    auto combined_14 = ((weighted_2 + q_slope * combined_11) * q + q_slope * combined_12) * q + q_slope * combined_13;
    auto combined_15 = combined_13 * q + Real(-0.00809886698996213);
    auto combined_16 = combined_15 * q + Real(0.0185837577659216);
    auto weighted_3 = ((combined_14 * q + q_slope * combined_15) * q + q_slope * combined_16) * q;
    auto combined_17 = combined_16 * q + Real(-0.033165182910251834);
    auto combined_18 = combined_17 * q + Real(0.04686641749932586);
    auto combined_19 = combined_18 * q + Real(-0.05051953301792647);
    auto combined_20 = ((weighted_3 + q_slope * combined_17) * q + q_slope * combined_18) * q + q_slope * combined_19;
    auto combined_21 = combined_19 * q + Real(0.0340485271273431);
    auto combined_22 = combined_21 * q + Real(0.007689826051305081);
    auto weighted_4 = ((combined_20 * q + q_slope * combined_21) * q + q_slope * combined_22) * q;
    auto combined_23 = combined_22 * q + Real(-0.06981055842028125);
    auto combined_24 = size + Real(0.5);
    auto combined_25 = combined_23 * q + Real(0.6164975593127763);
    auto ratio = op::quotient(op::quotient(size_slope * combined_25, combined_24), combined_24);
    auto positive_slope = op::quotient(weighted_4 + q_slope * combined_23, combined_24) - ratio;
    auto chosen_slope = op::where(is_below_2, product * exp_term - positive_slope, positive_slope);
    auto positive = op::quotient(combined_25, combined_24);
    auto quotient = op::quotient(chosen_slope, op::where(is_below_2, Real(2.0) * exp_term - positive, positive));
    auto difference_slope = quotient - Real(2.0) * op::where(is_below, Real(0.7071067811865476) * low, Real(0.0));
    auto high = op::where(is_below, Real(0.0), t);
    auto fraction = op::quotient(Real(0.7978845608028655) * op::exp(-high * high), Real(1.0) - op::quotient(op::erfc(high), Real(2.0)));
    return grad * op::where(is_below, difference_slope, op::where(is_below, Real(0.0), op::quotient(fraction, Real(2.0))));"""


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
    auto scaled = y * y;
    auto weighted = (magnitude - op::erf(y)) * op::exp(scaled);
    auto is_below_2 = y < Real(0.0);
    auto below = op::where(is_below_2, y, Real(0.0));
    auto size = op::where(is_below_2, -y, y);
    auto q = Real(1.0) - Real(8.0) / (size + Real(4.0));
    auto fit = (((Real(4.827704112741432e-10) * q + Real(7.856076819159532e-10)) * q + Real(-6.272412701927759e-09)) * q + Real(-8.178691991062384e-09)) * q + Real(5.341721463372293e-08);
    auto total = (((fit * q + Real(3.5559562140052115e-08)) * q + Real(-4.109010327406522e-07)) * q + Real(1.4902980276613844e-07)) * q + Real(2.8536197868466286e-06);
    auto shifted = (((total * q + Real(-5.612570177224829e-06)) * q + Real(-1.2199058971039975e-05)) * q + Real(7.531155892581035e-05)) * q + Real(-9.962850206092407e-05);
    auto combined = (((shifted * q + Real(-0.00037888685709194423)) * q + Real(0.0025159850162743474)) * q + Real(-0.00809886698996213)) * q + Real(0.0185837577659216);
    auto combined_2 = (((combined * q + Real(-0.033165182910251834)) * q + Real(0.04686641749932586)) * q + Real(-0.05051953301792647)) * q + Real(0.0340485271273431);
    auto positive = (((combined_2 * q + Real(0.007689826051305081)) * q + Real(-0.06981055842028125)) * q + Real(0.6164975593127763)) / (size + Real(0.5));
    auto chosen = op::where(is_below_2, Real(2.0) * op::exp(below * below) - positive, positive);
    auto log_product = op::log(product);
    auto weighted_2 = Real(0.8862269254527579) * op::where(is_below, weighted, (op::log(chosen) - scaled - log_product) * chosen);
    auto combined_3 = y + weighted_2;
    auto weighted_3 = combined_3 * combined_3;
    auto weighted_4 = (magnitude - op::erf(combined_3)) * op::exp(weighted_3);
    auto is_below_3 = combined_3 < Real(0.0);
    auto selected = op::where(is_below_3, combined_3, Real(0.0));
    auto masked = op::where(is_below_3, -combined_3, combined_3);
    auto difference = Real(1.0) - Real(8.0) / (masked + Real(4.0));
    auto combined_4 = (((Real(4.827704112741432e-10) * difference + Real(7.856076819159532e-10)) * difference + Real(-6.272412701927759e-09)) * difference + Real(-8.178691991062384e-09)) * difference + Real(5.341721463372293e-08);
    auto combined_5 = (((combined_4 * difference + Real(3.5559562140052115e-08)) * difference + Real(-4.109010327406522e-07)) * difference + Real(1.4902980276613844e-07)) * difference + Real(2.8536197868466286e-06);
    auto combined_6 = (((combined_5 * difference + Real(-5.612570177224829e-06)) * difference + Real(-1.2199058971039975e-05)) * difference + Real(7.531155892581035e-05)) * difference + Real(-9.962850206092407e-05);
    auto combined_7 = (((combined_6 * difference + Real(-0.00037888685709194423)) * difference + Real(0.0025159850162743474)) * difference + Real(-0.00809886698996213)) * difference + Real(0.0185837577659216);
    auto combined_8 = (((combined_7 * difference + Real(-0.033165182910251834)) * difference + Real(0.04686641749932586)) * difference + Real(-0.05051953301792647)) * difference + Real(0.0340485271273431);
    auto ratio = (((combined_8 * difference + Real(0.007689826051305081)) * difference + Real(-0.06981055842028125)) * difference + Real(0.6164975593127763)) / (masked + Real(0.5));
    auto masked_2 = op::where(is_below_3, Real(2.0) * op::exp(selected * selected) - ratio, ratio);
    auto weighted_5 = Real(0.8862269254527579) * op::where(is_below, weighted_4, (op::log(masked_2) - weighted_3 - log_product) * masked_2);
    auto combined_9 = combined_3 + weighted_5;
    auto weighted_6 = combined_9 * combined_9;
    auto weighted_7 = (magnitude - op::erf(combined_9)) * op::exp(weighted_6);
    auto is_below_4 = combined_9 < Real(0.0);
    auto masked_3 = op::where(is_below_4, combined_9, Real(0.0));
    auto masked_4 = op::where(is_below_4, -combined_9, combined_9);
    auto margin = Real(1.0) - Real(8.0) / (masked_4 + Real(4.0));
    auto combined_10 = (((Real(4.827704112741432e-10) * margin + Real(7.856076819159532e-10)) * margin + Real(-6.272412701927759e-09)) * margin + Real(-8.178691991062384e-09)) * margin + Real(5.341721463372293e-08);
    auto combined_11 = (((combined_10 * margin + Real(3.5559562140052115e-08)) * margin + Real(-4.109010327406522e-07)) * margin + Real(1.4902980276613844e-07)) * margin + Real(2.8536197868466286e-06);
    auto combined_12 = (((combined_11 * margin + Real(-5.612570177224829e-06)) * margin + Real(-1.2199058971039975e-05)) * margin + Real(7.531155892581035e-05)) * margin + Real(-9.962850206092407e-05);
    auto combined_13 = (((combined_12 * margin + Real(-0.00037888685709194423)) * margin + Real(0.0025159850162743474)) * margin + Real(-0.00809886698996213)) * margin + Real(0.0185837577659216);
    auto combined_14 = (((combined_13 * margin + Real(-0.033165182910251834)) * margin + Real(0.04686641749932586)) * margin + Real(-0.05051953301792647)) * margin + Real(0.0340485271273431);
    auto quotient = (((combined_14 * margin + Real(0.007689826051305081)) * margin + Real(-0.06981055842028125)) * margin + Real(0.6164975593127763)) / (masked_4 + Real(0.5));
    auto masked_5 = op::where(is_below_4, Real(2.0) * op::exp(masked_3 * masked_3) - quotient, quotient);
    auto weighted_8 = Real(0.8862269254527579) * op::where(is_below, weighted_7, (op::log(masked_5) - weighted_6 - log_product) * masked_5);
    return op::copysign(Real(1.4142135623730951) * op::where(product == Real(0.0), Real(op::inf()), combined_9 + weighted_8), x - Real(0.5));"""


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
