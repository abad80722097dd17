// How threads find, load and exchange elements.
#pragma once
#include "primitives.cuh"

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

inline Index thread_index() { return Index(blockIdx.x) * blockDim.x + threadIdx.x; }

// Whatever an index holds, no kernel leaves the axis.
template <class I> Index clamped(I entry, Index size) {
    return op::minimum(op::maximum(Index(entry), Index(0)), size - 1);
}

template <int ARRAYS> struct Offsets {
    Index of[ARRAYS];
    Index operator[](int array) const { return of[array]; }
};

// The places that several arrays have for each position, counted in C order, of one shape.
template <int RANK, int ARRAYS> struct Walk {
    Index sizes[RANK];
    Index strides[RANK][ARRAYS];

    Offsets<ARRAYS> at(uint64 position) const {
        Offsets<ARRAYS> offsets{};
#pragma unroll
        for (int axis = RANK - 1; axis >= 0; axis--) {
            uint64 outer = axis ? position / uint64(sizes[axis]) : 0;
            Index along = position - outer * sizes[axis];
#pragma unroll
            for (int array = 0; array < ARRAYS; array++)
                offsets.of[array] += along * strides[axis][array];
            position = outer;
        }
        return offsets;
    }
};

template <class T, int WIDTH> struct alignas(sizeof(T) * WIDTH) Pack {
    T items[WIDTH];
    T& operator[](int i) { return items[i]; }
};

// `Wide` promises neighbours at an aligned address, which one instruction can move.
enum Access { Wide, Stepped };

// The first `valid` of WIDTH elements that lie `step` apart. The others read as zero.
template <int WIDTH, Access ACCESS, class T>
Pack<T, WIDTH> load(const T* first, Index valid = WIDTH, Index step = 1) {
    if (ACCESS == Wide && valid >= WIDTH) return *reinterpret_cast<const Pack<T, WIDTH>*>(first);
    Pack<T, WIDTH> pack{};
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        if (i < valid) pack[i] = first[ACCESS == Wide ? i : i * step];
    return pack;
}

template <Access ACCESS, class T, int WIDTH>
void store(T* first, Pack<T, WIDTH> pack, Index valid = WIDTH, Index step = 1) {
    if (ACCESS == Wide && valid >= WIDTH) {
        // The compiler would split a pack's store, to share code with the loop below.
        using Bytes = Either<sizeof(pack) == 16, uint4, Either<sizeof(pack) == 8, uint2, decltype(pack)>>;
        *reinterpret_cast<Bytes*>(first) = bit_cast<Bytes>(pack);
        return;
    }
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        if (i < valid) first[ACCESS == Wide ? i : i * step] = pack[i];
}

// The value that another lane of the warp has. All of its lanes must call this together.
template <class T> T from_lane(T x, int lane) {
    Either<sizeof(T) == 8, uint64, uint32> bits = 0;
    memcpy(&bits, &x, sizeof(T));
    return bit_cast<T>(__shfl_sync(ALL_LANES, bits, lane & (WARP - 1)));
}

// Each group of LANES neighbours, or the whole warp if that is fewer, combines its values.
template <int LANES, class T, class Combine> T across_lanes(T x, Combine combine) {
#pragma unroll
    for (int gap = 1; gap < LANES && gap < WARP; gap *= 2) x = combine(x, from_lane(x, threadIdx.x ^ gap));
    return x;
}
