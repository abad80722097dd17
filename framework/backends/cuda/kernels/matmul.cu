#include "access.cuh"

// One thread for each element of the result.
template <class T, int RANK>
__global__ void multiply(const T* a, const T* b, T* out, Index count, Walk<RANK, 2> walk,
                         Index depth, Index a_step, Index b_step) {
    Index item = thread_index();
    if (item >= count) return;
    auto at = walk.at(item);
    Computed<T> total(0);
    for (Index k = 0; k < depth; k++)
        total = total + Computed<T>(a[at[0] + k * a_step]) * Computed<T>(b[at[1] + k * b_step]);
    out[item] = convert<T>(total);
}
