// What a kernel of a `loops` op works with: its arrays, and the team of threads that has a point.
#pragma once
#include "loop_sorting.cuh"

template <class T> struct Read {
    const T* data;
    template <class I> Computed<T> operator[](I at) const {
        // Through the read-only path, a load need not wait for the stores in front of it.
        if constexpr (is_same<T, bool>) return __ldg(reinterpret_cast<const uint8*>(data) + uint64(at.value));
        else return Computed<T>(__ldg(data + uint64(at.value)));
    }
};

// Element `i` is at `i / RUN * stride + i % RUN`, so that neighbouring threads' scratch spaces interleave.
template <class T, int RUN = 0> struct Held {
    T* data;
    uint64 stride;
    template <class I> T& place(I at) const {
        if constexpr (RUN == 0) return data[uint64(at.value)];
        else return data[uint64(at.value) / RUN * stride + uint64(at.value) % RUN];
    }
    template <class I> Computed<T> operator[](I at) const { return Computed<T>(place(at)); }
    template <class I> void set(I at, Computed<T> x) const { place(at) = convert<T>(x); }
    template <class I> void add(I at, Computed<T> x) const { set(at, (*this)[at] + x); }
};

// An array that is never read. A term is sent to memory, and the thread need not wait for the sum.
template <class T, int RUN = 0> struct Sent : Held<T, RUN> {
    template <class I> void add(I at, Computed<T> x) const {
        T* place = &this->place(at);
        if constexpr (!is_float<T>) Held<T, RUN>::add(at, x);
        else if (!(fabs(x) < T(0x1p-100))) atomicAdd(place, x);  // which takes subnormals for 0
        else if (x != 0) __stcg(place, __ldcg(place) + x);
    }
};

// An array that is not wanted, for which the compiler then drops the work.
struct Dropped {
    template <class... Arguments> void set(Arguments...) const {}
    template <class... Arguments> void add(Arguments...) const {}
};

// A sum that any thread may add to. Integers add up to the same in any order, so a kernel runs twice:
// `Measured` finds the largest exponent that each element gets, and `Counted` adds the terms as
// multiples of a unit 30 bits below that. A double has a second word for 31 more.
template <class T> struct Fixed {
    static constexpr bool IS_WIDE = sizeof(T) == 8;
    static constexpr int WORDS = 1 + (IS_WIDE && is_float<T>), BIAS = IS_WIDE ? 1023 : 127;
    static constexpr uint32 NOT_FINITE = 2 * BIAS + 1;
    static T power(int n) {
        if constexpr (IS_WIDE) return bit_cast<T>(uint64(n + BIAS) << 52);
        else return bit_cast<T>(uint32(n + BIAS) << 23);
    }
    static uint32 exponent(T x) {
        if constexpr (IS_WIDE) return max(uint32(bit_cast<uint64>(x) >> 52) & 0x7ff, 1u);
        else return max(bit_cast<uint32>(x) >> 23 & 0xff, 1u);
    }
};

// Where it is BUSY, most terms find that an earlier one was as large.
template <class T, bool BUSY> struct Measured {
    uint32* exponents;
    template <class I> void add(I at, Computed<T> x) const {
        if constexpr (is_float<T>) {
            uint32 own = Fixed<T>::exponent(x);
            uint32* most = exponents + at.value;
            if (x != 0 && (!BUSY || own > __ldca(most))) atomicMax(most, own);
        }
    }
};

// `words` is the block's own copy of a small array, which spreads the contention. Where it
// is CROWDED, the threads of a warp that have one element add up their terms first.
template <class T, bool CROWDED> struct Counted {
    const uint32* exponents;
    uint64* words;
    static void count(uint64* word, int term) {
#if __CUDA_ARCH__ >= 800
        int is_alike = 0;
        uint32 present = CROWDED ? __activemask() : 0;
        if constexpr (CROWDED) __match_all_sync(present, uint64(word), &is_alike);
        if (is_alike) {
            int64 total = int64(__reduce_add_sync(present, term >> 16)) * 65536 + __reduce_add_sync(present, term & 0xffff);
            if (threadIdx.x % WARP == __ffs(present) - 1) atomicAdd(word, uint64(total));
            return;
        }
#endif
        atomicAdd(word, uint64(int64(term)));
    }
    template <class I> void add(I at, Computed<T> x) const {
        uint64* word = words + at.value * Fixed<T>::WORDS;
        if constexpr (!is_float<T>) atomicAdd(word, uint64(x.value));
        else if (x != 0) {
            int largest = __ldg(exponents + at.value);
            if (largest == Fixed<T>::NOT_FINITE) {  // the word then notes the signs of the infinities
                if (!isfinite(x)) atomicOr(word, uint64(!(x < 0)) | uint64(!(x > 0)) << 1);
                return;
            }
            // In two steps, as one power of two may not fit.
            int shift = 29 + Fixed<T>::BIAS - largest;
            T units = x * Fixed<T>::power(shift >> 1) * Fixed<T>::power(shift - (shift >> 1)), whole = rint(units);
            count(word, int(whole));
            if constexpr (Fixed<T>::WORDS > 1) count(word + 1, int(rint(ldexp(units - whole, 31))));
        }
    }
};

template <class T>
__global__ void settle_sums(T* sums, const uint32* exponents, const int64* words, Index count, Index copies) {
    Index at = thread_index();
    if (at >= count) return;
    constexpr int WORDS = Fixed<T>::WORDS;
    int64 high = 0, low = 0, signs = 0;
    for (Index copy = 0; copy < copies; copy++) {
        const int64* word = words + (copy * count + at) * WORDS;
        high += word[0], signs |= word[0], low += WORDS > 1 ? word[WORDS - 1] : 0;
    }
    if constexpr (!is_float<T>) sums[at] += high;
    else if (exponents[at] == Fixed<T>::NOT_FINITE) sums[at] += T(signs == 1 ? op::inf() : signs == 2 ? -op::inf() : op::nan());
    else sums[at] += ldexp(T(high) + ldexp(T(low), -31), int(exponents[at]) - 29 - Fixed<T>::BIAS);
}

template <class T> __global__ void add_totals(T* sums, const T* totals, Index count) {
    if (Index at = thread_index(); at < count) sums[at] += totals[at];
}

// SIZE threads that run one point's body alike, but for the loops that they share out. Those that
// are APART have no need to wait for each other.
template <int SIZE, bool APART> struct PointTeam {
    uint32* fault;

    int member() const { return threadIdx.x % SIZE; }
    uint32 lanes() const { return SIZE >= WARP ? ALL_LANES : ((1u << SIZE % WARP) - 1) << (threadIdx.x % WARP - member()); }
    bool fail(uint32 number) const {
        atomicMax(fault, number);
        return false;
    }
    // Whether it holds for all, once each can see what the others stored.
    bool meet(bool holds = true) const {
        if constexpr (APART) return holds;
        if constexpr (SIZE > WARP) return __syncthreads_and(holds);
        if constexpr (SIZE > 1) __syncwarp(lanes());
        return SIZE > 1 ? __all_sync(lanes(), holds) : holds;
    }
    template <class Store> void alone(Store store) const {
        meet();
        if (member() == 0) store();
        meet();
    }
    template <class I, class Turn> bool share(I start, I stop, Turn turn) const {
        bool holds = meet();
        // All count alike, so that a compiler which knows the bounds can unroll it.
        for (I first = start; holds && first < stop; first = first + I(SIZE))
            if (I at = first + I(member()); at < stop) holds = turn(at);
        return meet(holds);
    }
    // A total that the members add to starts in one of them.
    template <class T> T split(T x) const { return member() ? T(0) : x; }
    template <class T, class Combine> T reduce(T x, Combine combine) const {
#pragma unroll
        for (int gap = 1; gap < SIZE && gap < WARP; gap *= 2) {
            Either<sizeof(T) == 8, uint64, uint32> bits = 0;
            memcpy(&bits, &x, sizeof(T));
            x = combine(x, bit_cast<T>(__shfl_xor_sync(lanes(), bits, gap)));
        }
        if constexpr (SIZE > WARP) {
            __shared__ T partials[SIZE / WARP];
            __syncthreads();
            if (threadIdx.x % WARP == 0) partials[threadIdx.x / WARP] = x;
            __syncthreads();
            x = across_lanes<SIZE / WARP>(partials[threadIdx.x % (SIZE / WARP)], combine);
        }
        return x;
    }
    template <class T> T add(T x) const { return reduce(x, [](T a, T b) { return a + b; }); }
    template <class T> T max(T x) const { return reduce(x, [](T a, T b) { return op::maximum(a, b); }); }
    template <class T> T min(T x) const { return reduce(x, [](T a, T b) { return op::minimum(a, b); }); }
};
