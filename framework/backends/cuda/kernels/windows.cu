// Sliding windows, with the geometry of framework/trait/windows.py.
#include "access.cuh"

template <int RANK> struct Windows {
    Index shape[RANK], size[RANK], kernel[RANK], stride[RANK], padding[RANK], dilation[RANK];
    Index area, count, taps;  // the products of the first three

    // Given the kernel's sizes, strides and dilations, the compiler unrolls the taps and need not divide.
    template <int... KNOWN> void assume() {
        if constexpr (sizeof...(KNOWN) > 0) {
            constexpr int known[] = {KNOWN...};
            taps = 1;
#pragma unroll
            for (int axis = 0; axis < RANK; axis++)
                taps *= kernel[axis] = known[axis], stride[axis] = known[RANK + axis], dilation[axis] = known[2 * RANK + axis];
        }
    }
};

template <int RANK> struct Point {
    Index along[RANK];

    Point(Index position, const Index (&sizes)[RANK]) {
#pragma unroll
        for (int axis = RANK - 1; axis > 0; axis--) {
            along[axis] = position % sizes[axis];
            position /= sizes[axis];
        }
        along[0] = position;
    }
    void advance(const Index (&sizes)[RANK]) {
#pragma unroll
        for (int axis = RANK - 1; axis >= 0; axis--) {
            if (++along[axis] < sizes[axis]) return;
            along[axis] = 0;
        }
    }
};

// Where in a plane a tap of a window reads, or -1 for padding.
template <int RANK>
Index place_of(const Windows<RANK>& w, const Point<RANK>& window, const Point<RANK>& tap) {
    Index place = 0;
#pragma unroll
    for (int axis = 0; axis < RANK; axis++) {
        Index along = window.along[axis] * w.stride[axis] + tap.along[axis] * w.dilation[axis] - w.padding[axis];
        if (along < 0 || along >= w.shape[axis]) return -1;
        place = place * w.shape[axis] + along;
    }
    return place;
}

// The window whose tap reads a place, or -1 if there is none.
template <int RANK>
Index window_of(const Windows<RANK>& w, const Point<RANK>& place, const Point<RANK>& tap) {
    Index window = 0;
#pragma unroll
    for (int axis = 0; axis < RANK; axis++) {
        Index reach = place.along[axis] + w.padding[axis] - tap.along[axis] * w.dilation[axis];
        if (reach < 0) return -1;
        Index along = w.stride[axis] == 1 ? reach : reach / w.stride[axis];
        if (along * w.stride[axis] != reach || along >= w.size[axis]) return -1;
        window = window * w.size[axis] + along;
    }
    return window;
}

// From (batch, channels, area) to (channels, taps, batch, count).
template <class T, int RANK, int... KNOWN>
__global__ void patches(T* out, const T* x, Index batch, Index channels, Windows<RANK> w) {
    w.template assume<KNOWN...>();
    Index item = thread_index(), columns = batch * w.count;
    if (item >= channels * columns) return;
    Index channel = item / columns, column = item % columns;
    Point<RANK> window(column % w.count, w.size), tap(0, w.kernel);
    x += (column / w.count * channels + channel) * w.area;
    out += channel * w.taps * columns + column;
#pragma unroll (sizeof...(KNOWN) ? 64 : 1)
    for (Index turn = 0; turn < w.taps; turn++, tap.advance(w.kernel)) {
        Index place = place_of(w, window, tap);
        out[turn * columns] = place < 0 ? T(0) : x[place];
    }
}

// The transpose of `patches`. Each thread adds up one place, so the sums are repeatable.
template <class T, int RANK, int... KNOWN>
__global__ void fold_patches(T* out, const T* patches, Index batch, Index channels, Windows<RANK> w) {
    w.template assume<KNOWN...>();
    Index item = thread_index(), columns = batch * w.count;
    if (item >= batch * channels * w.area) return;
    Index plane = item / w.area;
    Point<RANK> place(item % w.area, w.shape), tap(0, w.kernel);
    patches += plane % channels * w.taps * columns + plane / channels * w.count;
    Computed<T> total(0);
#pragma unroll (sizeof...(KNOWN) ? 64 : 1)
    for (Index turn = 0; turn < w.taps; turn++, tap.advance(w.kernel)) {
        Index window = window_of(w, place, tap);
        if (window >= 0) total = total + Computed<T>(patches[turn * columns + window]);
    }
    out[item] = convert<T>(total);
}

// The pools take (planes, area, inner): `inner` is the channels if they are last, and else 1. A thread has WIDTH of them, which is then more than 1.
// The first of equal elements wins, or the last NaN. Every window holds some element.
template <class T, int RANK, int WIDTH, int... KNOWN>
__global__ void max_pool(T* values, Index* places, const T* x, Index planes, Index inner, Windows<RANK> w) {
    if (WIDTH == 1) inner = 1;
    w.template assume<KNOWN...>();
    Index item = thread_index() * WIDTH, outer = item / inner;
    if (outer >= planes * w.count) return;
    Point<RANK> window(outer % w.count, w.size), tap(0, w.kernel);
    x += outer / w.count * w.area * inner + item % inner;
    Pack<Index, WIDTH> best;
    Pack<T, WIDTH> peaks;
    bool is_first = true;
#pragma unroll (sizeof...(KNOWN) ? 64 : 1)
    for (Index turn = 0; turn < w.taps; turn++, tap.advance(w.kernel)) {
        Index place = place_of(w, window, tap);
        if (place < 0) continue;
        auto found = load<WIDTH, Wide>(x + place * inner);
#pragma unroll
        for (int i = 0; i < WIDTH; i++) {
            Computed<T> value(found[i]);
            if (is_first || value > Computed<T>(peaks[i]) || value != value) best[i] = place, peaks[i] = found[i];
        }
        is_first = false;
    }
    store<Wide>(values + item, peaks);
    store<Wide>(places + item, best);
}

// Each element looks at the windows that span it, so the sums are repeatable.
template <class T, int RANK, int WIDTH, int... KNOWN>
__global__ void max_pool_backward(T* out, const T* slopes, const Index* places, Index planes, Index inner, Windows<RANK> w) {
    if (WIDTH == 1) inner = 1;
    w.template assume<KNOWN...>();
    Index item = thread_index() * WIDTH, outer = item / inner, own = outer % w.area;
    if (outer >= planes * w.area) return;
    Point<RANK> place(own, w.shape), step(0, w.shape);
    Index first = 0, counts[RANK], count = 1;
#pragma unroll
    for (int axis = 0; axis < RANK; axis++) {
        Index at = place.along[axis] + w.padding[axis], before = at - (w.kernel[axis] - 1) * w.dilation[axis];
        Index low = before > 0 ? (before - 1) / w.stride[axis] + 1 : 0;
        counts[axis] = max(min(at / w.stride[axis] + 1, w.size[axis]) - low, 0ll);
        first = first * w.size[axis] + low, count *= counts[axis];
    }
    first = (outer / w.area * w.count + first) * inner + item % inner;
    Computed<T> totals[WIDTH] = {};
    for (; count > 0; count--, step.advance(counts)) {
        Index window = 0;
#pragma unroll
        for (int axis = 0; axis < RANK; axis++) window = window * w.size[axis] + step.along[axis];
        auto chosen = load<WIDTH, Wide>(places + first + window * inner);
        auto given = load<WIDTH, Wide>(slopes + first + window * inner);
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            if (chosen[i] == own) totals[i] += Computed<T>(given[i]);
    }
    Pack<T, WIDTH> sums;
#pragma unroll
    for (int i = 0; i < WIDTH; i++) sums[i] = T(totals[i]);
    store<Wide>(out + item, sums);
}
