// Arrays whose elements follow from their positions: progressions, and random numbers.
#include "access.cuh"

// `Wide` is float64, or uint64, whose arithmetic modulo 2**64 is exact for every Int dtype.
template <class T, class Wide> __global__ void progression(T* out, Index count, Wide start, Wide step) {
    Index item = thread_index();
    if (item < count) out[item] = convert<T>(Wide(item) * step + start);
}

// 128 random bits for each key and counter: Philox4x32-10, of Salmon, Moraes, Dror and Shaw.
struct Bits {
    uint32 words[4];

    Bits(Word key, Word counter) : words{uint32(counter), uint32(counter >> 32), 0, 0} {
        uint32 low = key, high = key >> 32;
#pragma unroll
        for (int round = 0; round < 10; round++, low += 0x9E3779B9, high += 0xBB67AE85) {
            uint64 first = uint64(words[0]) * 0xD2511F53, second = uint64(words[2]) * 0xCD9E8D57;
            words[0] = uint32(second >> 32) ^ words[1] ^ low;
            words[1] = uint32(second);
            words[2] = uint32(first >> 32) ^ words[3] ^ high;
            words[3] = uint32(first);
        }
    }
    uint64 pair(int i) const { return uint64(words[2 * i]) << 32 | words[2 * i + 1]; }

    // In [0, 1), with only as many bits as T has: rounding a finer draw could give 1.
    template <class T> Computed<T> fraction(int i) const {
        if constexpr (is_same<T, float64>) return (pair(i) >> 11) * 0x1p-53;
        else if constexpr (is_same<T, float32>) return (words[i] >> 8) * 0x1p-24f;
        else if constexpr (is_same<T, bfloat16>) return (words[i] >> 24) * 0x1p-8f;
        else return (words[i] >> 21) * 0x1p-11f;
    }
};

template <class T, int WIDTH, bool NORMAL> __global__ void draw(T* out, Word key, Index count) {
    Index first = thread_index() * WIDTH;
    if (first >= count) return;
    Bits bits(key, thread_index());
    Pack<T, WIDTH> pack;
#pragma unroll
    for (int i = 0; i < WIDTH; i += 2) {
        if constexpr (NORMAL) {  // the method of Box and Muller
            using Real = Computed<T>;
            Real radius = sqrt(-2 * log(1 - bits.fraction<Real>(i)));
            Real angle = 2 * bits.fraction<Real>(i + 1);
            pack[i] = T(radius * cospi(angle)), pack[i + 1] = T(radius * sinpi(angle));
        } else {
            pack[i] = T(bits.fraction<T>(i)), pack[i + 1] = T(bits.fraction<T>(i + 1));
        }
    }
    store<Wide>(out + first, pack, count - first);
}

// `span` times a fraction of 128 bits, which leaves no bias that could be seen. 0 stands for 2**64.
template <class T> __global__ void draw_whole(T* out, Word key, Word low, Word span, Index count) {
    Index item = thread_index();
    if (item >= count) return;
    Bits bits(key, item);
    uint64 middle = bits.pair(0) * span, carry = middle + __umul64hi(bits.pair(1), span) < middle;
    uint64 drawn = low + (span ? __umul64hi(bits.pair(0), span) + carry : bits.pair(0));
    out[item] = is_float<T> ? convert<T>(int64(drawn)) : convert<T>(drawn);
}

// Each is true if 32 random bits, as a number, are below `threshold`.
__global__ void draw_flags(bool* out, Word key, Word threshold, Index count) {
    Index first = thread_index() * 4;
    if (first >= count) return;
    Bits bits(key, thread_index());
    Pack<bool, 4> pack;
#pragma unroll
    for (int i = 0; i < 4; i++) pack[i] = bits.words[i] < threshold;
    store<Wide>(out + first, pack, count - first);
}
