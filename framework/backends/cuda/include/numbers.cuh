// Each dtype under its NumPy name, and the types that formulas are computed in.
#pragma once
#include "narrow.cuh"

using float32 = float;
using float64 = double;
using int8 = signed char;
using int16 = short;
using int32 = int;
using int64 = long long;
using uint8 = unsigned char;
using uint16 = unsigned short;
using uint32 = unsigned int;
using uint64 = unsigned long long;

// Every size, stride and position has 64 bits. The compiler divides in 32 when the values fit.
using Index = int64;
using Word = uint64;

template <bool CONDITION, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };
template <bool CONDITION, class A, class B> using Either = typename Choice<CONDITION, A, B>::Type;

template <class A, class B> constexpr bool is_same = false;
template <class A> constexpr bool is_same<A, A> = true;
template <class T>
constexpr bool is_float = is_narrow<T> || is_same<T, float32> || is_same<T, float64>;

template <class To, class From> To bit_cast(From x) {
    static_assert(sizeof(To) <= sizeof(From));
    To result;
    memcpy(&result, &x, sizeof(To));
    return result;
}

// Past the range of T a float gives the nearest end, and NaN gives 0.
template <class T, class U> T truncated(U x) {
    constexpr bool is_signed = T(-1) < T(0);
    constexpr uint64 half = 1ull << (8 * sizeof(T) - 1);
    constexpr T lowest = is_signed ? T(half) : T(0), highest = T(~lowest);
    constexpr U limit = U(half) * (is_signed ? 1 : 2);
    return x >= limit ? highest : x > U(lowest) ? T(x) : x == x ? lowest : T(0);
}

// An integer that wraps round and keeps its width, where C++ would widen it or assume no overflow.
template <class T> struct Whole {
    using Bits = Either<sizeof(T) == 8, uint64, uint32>;
    static constexpr bool is_signed = T(-1) < T(0);
    T value;

    Whole() = default;
    template <class U> explicit Whole(Whole<U> x) : value(T(x.value)) {}
    template <class U> explicit Whole(U x) {
        if constexpr (!is_float<U>) value = T(x);
        else value = truncated<T>(Either<is_same<U, float64>, double, float>(x));
    }
    explicit operator bool() const { return value != 0; }
    explicit operator float() const { return float(value); }
    explicit operator double() const { return double(value); }

    Whole operator-() const { return Whole(Bits(0) - Bits(value)); }
    Whole operator+(Whole y) const { return Whole(Bits(value) + Bits(y.value)); }
    Whole operator-(Whole y) const { return Whole(Bits(value) - Bits(y.value)); }
    Whole operator*(Whole y) const { return Whole(Bits(value) * Bits(y.value)); }
    Whole operator&(Whole y) const { return Whole(value & y.value); }
    Whole operator|(Whole y) const { return Whole(value | y.value); }
    Whole operator^(Whole y) const { return Whole(value ^ y.value); }
    void operator+=(Whole y) { *this = *this + y; }
    void operator++() { value++; }
    void operator--() { value--; }
    bool operator==(Whole y) const { return value == y.value; }
    bool operator!=(Whole y) const { return value != y.value; }
    bool operator<(Whole y) const { return value < y.value; }
    bool operator<=(Whole y) const { return value <= y.value; }
    bool operator>(Whole y) const { return value > y.value; }
    bool operator>=(Whole y) const { return value >= y.value; }
};

template <class T>
using Computed =
    Either<is_narrow<T>, float, Either<is_float<T> || is_same<T, bool>, T, Whole<T>>>;

// A value as the dtype T stores it.
template <class T, class U> T convert(U x) {
    if constexpr (is_float<T> || is_same<T, bool>) return T(x);
    else return Whole<T>(x).value;
}

// A Python number as a launch passes it.
template <class T> struct Plain {
    Either<is_float<T>, double, Word> passed;
    Computed<T> value() const { return Computed<T>(passed); }
};
