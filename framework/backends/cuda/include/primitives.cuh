// The scalar primitives, as templates/backends/cuda/backend.toml spells them.
#pragma once
#include "numbers.cuh"

namespace op {

using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::copysign, ::cos, ::cosh;
using ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::hypot, ::log, ::log10, ::log1p, ::log2;
using ::ceil, ::floor, ::fmod, ::rint, ::sin, ::sinh, ::sqrt, ::tan, ::tanh, ::trunc;

inline double inf() { return bit_cast<double>(0x7ff0000000000000); }
inline double nan() { return bit_cast<double>(0x7ff8000000000000); }

template <class T> T where(bool condition, T x, T y) { return condition ? x : y; }
template <class T> T maximum(T x, T y) { return x > y || x != x ? x : y; }
template <class T> T minimum(T x, T y) { return x < y || x != x ? x : y; }

// Up to 2 ulps out. Unlike `/` it has no branch, and a divisor that a row shares is inverted once.
inline double quotient(double x, double y) { return x / y; }
inline float quotient(float x, float y) {
    float result;
    asm("div.full.f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));
    return result;
}

// On bool, the operators would give an int.
template <class T> T bit_and(T x, T y) { return x & y; }
template <class T> T bit_or(T x, T y) { return x | y; }
template <class T> T bit_xor(T x, T y) { return x ^ y; }
inline bool bit_not(bool x) { return !x; }
template <class T> Whole<T> bit_not(Whole<T> x) { return Whole<T>(~x.value); }

// A count that is negative, or the width or more, shifts every bit out.
template <class T> Whole<T> left_shift(Whole<T> x, Whole<T> y) {
    return Whole<T>(uint64(y.value) < 8 * sizeof(T) ? uint64(x.value) << y.value : 0);
}
template <class T> Whole<T> right_shift(Whole<T> x, Whole<T> y) {
    if (uint64(y.value) < 8 * sizeof(T)) return Whole<T>(x.value >> y.value);
    return Whole<T>(x < Whole<T>(0) ? -1 : 0);
}

template <class T> T abs(T x) { return fabs(x); }
template <class T> Whole<T> abs(Whole<T> x) { return x < Whole<T>(0) ? -x : x; }
template <class T> Whole<T> ceil(Whole<T> x) { return x; }
template <class T> Whole<T> floor(Whole<T> x) { return x; }
template <class T> Whole<T> trunc(Whole<T> x) { return x; }

// An integer divided by 0 gives 0, and the lowest one divided by -1 wraps round.
template <class T> Whole<T> truncated_quotient(Whole<T> x, Whole<T> y) {
    if (Whole<T>::is_signed && y == Whole<T>(-1)) return -x;
    return y.value ? Whole<T>(x.value / y.value) : y;
}
template <class T> Whole<T> fmod(Whole<T> x, Whole<T> y) {
    return y.value ? x - truncated_quotient(x, y) * y : y;
}
template <class T> bool signs_differ(T rest, T y) {
    return rest != T(0) && (rest < T(0)) != (y < T(0));
}

template <class T> T remainder(T x, T y) {
    T rest = op::fmod(x, y);
    if (signs_differ(rest, y)) rest = rest + y;
    if constexpr (is_float<T>) return copysign(rest, y);
    else return rest;
}

template <class T> Whole<T> floor_divide(Whole<T> x, Whole<T> y) {
    return truncated_quotient(x, y) - Whole<T>(signs_differ(op::fmod(x, y), y));
}
// `floor(x / y)` would make 1 // 0.1 ten.
template <class T> T floor_divide(T x, T y) {
    if (y == 0) return x / y;
    T rest = fmod(x, y);
    T quotient = (x - rest) / y - T(signs_differ(rest, y));
    T whole = floor(quotient);
    return copysign(quotient - whole > T(0.5) ? whole + 1 : whole, x / y);
}

// The commonest powers are as fast as products.
template <class T> T pow(T x, T y) {
    if (y == 2) return x * x;
    if (y == 3) return x * x * x;
    return ::pow(x, y);
}
// A negative power is rounded towards zero.
template <class T> Whole<T> pow(Whole<T> x, Whole<T> y) {
    Whole<T> zero(0), product(1);
    if (y < zero) return op::abs(x) != product ? zero : y.value & 1 ? x : product;
    for (T bits = y.value; bits; bits >>= 1, x = x * x)
        if (bits & 1) product = product * x;
    return product;
}

}  // namespace op
