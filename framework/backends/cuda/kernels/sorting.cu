// A stable merge sort in which each thread works out where its own element goes.
#include "access.cuh"

// NaN is greater than any number.
template <class T> bool precedes(T first, T second, bool descending) {
    Computed<T> x(descending ? second : first), y(descending ? first : second);
    return x < y || (y != y && x == x);
}

// Sorts each run of `width` elements of each row, by counting.
template <class T>
__global__ void sort_runs(T* values, Index* order, const T* x, Index count, Index length,
                          Index width, Index descending) {
    Index item = thread_index();
    if (item >= count) return;
    Index place = item % length;
    int own = place % width, size = op::minimum(width, length - (place - own)), rank = 0;
    const T* run = x + item - own;
    T value = run[own];
    for (int other = 0; other < size; other++)
        rank += other < own ? !precedes(value, run[other], descending)
                            : precedes(run[other], value, descending);
    values[item - own + rank] = value;
    order[item - own + rank] = place;
}

// Merges each pair of sorted runs, by bisecting the other run.
template <class T>
__global__ void merge_runs(T* values, Index* order, const T* x, const Index* from, Index count,
                           Index length, Index width, Index descending) {
    Index item = thread_index();
    if (item >= count) return;
    Index place = item % length, pair = place & -(2 * width), own = place & (width - 1);
    bool is_second = place & width;
    Index start = is_second ? pair : pair + width, row = item - place;
    Index low = 0, high = op::minimum(width, length - start);
    T value = x[item];
    while (low < high) {
        Index middle = (low + high) / 2;
        T other = x[row + start + middle];
        if (is_second ? !precedes(value, other, descending) : precedes(other, value, descending))
            low = middle + 1;
        else high = middle;
    }
    values[row + pair + own + low] = value;
    order[row + pair + own + low] = from[item];
}
