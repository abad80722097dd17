// float16 only as storage. CUDA's own header would take longer to compile than any kernel here.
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
