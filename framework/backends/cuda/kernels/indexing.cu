#include "access.cuh"

// The walk goes over the index's shape. Its arrays are x, less its indexed axis, and the index.
template <class T, class I, int RANK>
__global__ void gather(T* out, const T* x, const I* index, Index count, Walk<RANK, 2> walk,
                       Index size, Index stride) {
    Index item = thread_index();
    if (item >= count) return;
    auto at = walk.at(item);
    out[item] = x[at[0] + clamped(index[at[1]], size) * stride];
}

enum Fold { SUM, PROD, AMAX, AMIN };

template <Fold FOLD, class T> T folded(T x, T y) {
    if constexpr (FOLD == SUM) return x + y;
    else if constexpr (FOLD == PROD) return x * y;
    else if constexpr (FOLD == AMAX) return op::maximum(x, y);
    else return op::minimum(x, y);
}

// T has 4 or 8 bytes.
template <Fold FOLD, class T> void fold_into(T* target, T value) {
    using Bits = Either<sizeof(T) == 8, uint64, uint32>;
    Bits* bits = reinterpret_cast<Bits*>(target);
    if constexpr (FOLD == SUM && !is_float<T>) {
        atomicAdd(bits, Bits(value));
    } else {
        // The hardware's sum of float32 flushes denormals, so tiny values go the long way.
        if constexpr (FOLD == SUM) {
            if (value == 0) return;
            if (sizeof(T) == 8 || !(fabs(value) < T(1e-30))) return void(atomicAdd(target, value));
        }
        Bits seen = *bits, expected;
        do {
            expected = seen;
            auto result = folded<FOLD>(Computed<T>(bit_cast<T>(expected)), Computed<T>(value));
            seen = atomicCAS(bits, expected, bit_cast<Bits>(result));
        } while (seen != expected);
    }
}

// As `gather`, with `src` as a third array.
template <class T, class I, int RANK, Fold FOLD>
__global__ void scatter(T* out, const I* index, const T* src, Index count, Walk<RANK, 3> walk,
                        Index size, Index stride) {
    Index item = thread_index();
    if (item >= count) return;
    auto at = walk.at(item);
    fold_into<FOLD>(out + at[0] + clamped(index[at[1]], size) * stride, src[at[2]]);
}

// `out` is (outer, size, inner) and `source` (outer, entries, inner). `sorted` has the positions in
// order, and `order` the entry that each came from. The first of equal ones adds up all of them.
template <class T>
__global__ void add_slices(T* out, const T* source, const Index* sorted, const Index* order,
                           Index count, Index entries, Index size, Index inner) {
    Index item = thread_index();
    if (item >= count) return;
    Index column = item % inner, first = item / inner % entries, outer = item / inner / entries;
    Index position = sorted[first];
    if (first > 0 && sorted[first - 1] == position) return;
    Index end = first + 1;
    if (end < entries && sorted[end] == position)
        for (Index high = entries; end < high;) {
            Index middle = (end + high) / 2;
            if (sorted[middle] == position) end = middle + 1;
            else high = middle;
        }
    T* target = out + (outer * size + position) * inner + column;
    source += outer * entries * inner + column;
    Computed<T> total(*target);
#pragma unroll 8
    for (Index entry = first; entry < end; entry++)
        total = total + Computed<T>(source[order[entry] * inner]);
    *target = convert<T>(total);
}

// `counts` is the running sum of a mask.
__global__ void true_positions(Index* out, const Index* counts, Index count) {
    Index item = thread_index();
    if (item < count && counts[item] > (item ? counts[item - 1] : 0)) out[counts[item] - 1] = item;
}
