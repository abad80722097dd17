// The dtypes that are only for storage. CUDA's own headers would take longer to compile than any kernel here.
#pragma once

struct float16 {
    unsigned short bits;

    float16() = default;
    explicit float16(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
    explicit float16(double x) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x)); }
    template <class T> explicit float16(T x) : float16(float(x)) {}

    operator float() const {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
};

// The upper half of a float32. Before Ampere there is no instruction that rounds to it.
struct bfloat16 {
    unsigned short bits;

    bfloat16() = default;
    explicit bfloat16(float x) {
#if __CUDA_ARCH__ >= 800
        asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
#else
        unsigned all = __float_as_uint(x);
        bits = x == x ? (all + 0x7fff + (all >> 16 & 1)) >> 16 : 0x7fff;
#endif
    }
    explicit bfloat16(double x) : bfloat16(rounded_to_odd(x)) {}
    template <class T> explicit bfloat16(T x) : bfloat16(double(x)) {}

    operator float() const { return __uint_as_float(unsigned(bits) << 16); }

    // What is cut off shows in the last bit, so that a second rounding gives what one alone would.
    static float rounded_to_odd(double x) {
        float cut = __double2float_rz(x);
        return __uint_as_float(__float_as_uint(cut) | (cut != x));
    }
};

template <class T> constexpr bool is_narrow = false;
template <> constexpr bool is_narrow<float16> = true;
template <> constexpr bool is_narrow<bfloat16> = true;
