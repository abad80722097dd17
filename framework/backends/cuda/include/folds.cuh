// One pass of a reduction or a scan. runtime/folds.py writes `Steps`, and plans the passes.
#pragma once
#include "access.cuh"

struct Runs {
    Index items;   // runs in all
    Index count;   // elements along the axis
    Index length;  // elements in a run; the axis may end before its last run does
    Index stride;  // from one of them to the next
    Index lanes;   // threads that share a run
};

// The arrays of the walk: a run's place among the totals, in the input, and along the axis.
enum { TOTAL, DATA, START };

struct Run {
    Offsets<3> at;
    Index length;  // 0 for a thread past the last run
    int lane;
    bool exists;

    template <int RANK> Run(const Runs& runs, const Walk<RANK, 3>& walk) {
        Index item = thread_index() >> (__ffs(int(runs.lanes)) - 1);
        lane = threadIdx.x & (runs.lanes - 1);
        exists = item < runs.items;
        at = walk.at(exists ? item : 0);
        length = exists ? op::minimum(runs.length, runs.count - at[START]) : 0;
    }
};

// Only the first pass maps: the others read totals.
template <bool FIRST, class Steps, class T> typename Steps::Total entered(const Steps& steps, T x) {
    if constexpr (FIRST) return steps.map(Computed<T>(x));
    else return typename Steps::Total(x);
}

template <bool LAST, class Out, class Steps> Out left(const Steps& steps, typename Steps::Total x) {
    if constexpr (LAST) return convert<Out>(steps.finish(steps.start(x)));
    else return convert<Out>(x);
}

// Loads are issued this many at a time, so that their latencies overlap.
constexpr int COLUMN_LOADS = 8;
constexpr int ROW_LOADS = 4;

template <class Steps, bool FIRST, bool LAST, class Out, class T, int RANK>
__global__ void fold_columns(Out* out, const T* x, Steps steps, Runs runs, Walk<RANK, 3> walk) {
    Run run(runs, walk);
    if (!run.exists) return;
    if (run.length == 0) {
        if constexpr (LAST) out[run.at[TOTAL]] = convert<Out>(steps.finish(steps.init.value()));
        return;
    }
    x += run.at[DATA];
    auto total = entered<FIRST>(steps, x[0]);
    for (int place = 1, length = run.length; place < length; place += COLUMN_LOADS) {
        T values[COLUMN_LOADS];
#pragma unroll
        for (int i = 0; i < COLUMN_LOADS; i++)
            if (place + i < length) values[i] = x[(place + i) * runs.stride];
#pragma unroll
        for (int i = 0; i < COLUMN_LOADS; i++)
            if (place + i < length) total = steps.combine(total, entered<FIRST>(steps, values[i]));
    }
    out[run.at[TOTAL]] = left<LAST, Out>(steps, total);
}

template <class Steps, bool FIRST, bool LAST, class Out, class T, int RANK, int WIDTH, Access ACCESS>
__global__ void fold_rows(Out* out, const T* x, Steps steps, Runs runs, Walk<RANK, 3> walk) {
    Run run(runs, walk);
    x += run.at[DATA];
    typename Steps::Total total{};
    int lanes = runs.lanes, length = run.length, longest = runs.length, stride = lanes * WIDTH;
    // Every lane of the warp goes round equally often, as the exchanges need.
    for (int start = 0; start < longest; start += ROW_LOADS * stride) {
        Pack<T, WIDTH> packs[ROW_LOADS];
#pragma unroll
        for (int i = 0; i < ROW_LOADS; i++) {
            int place = start + i * stride + run.lane * WIDTH;
            packs[i] = load<WIDTH, ACCESS>(x + place, length - place);
        }
#pragma unroll
        for (int i = 0; i < ROW_LOADS; i++) {
            if (start + i * stride >= longest) break;
            int place = start + i * stride + run.lane * WIDTH, valid = length - place;
            auto value = entered<FIRST>(steps, packs[i][0]);
#pragma unroll
            for (int j = 1; j < WIDTH; j++)
                if (j < valid) value = steps.combine(value, entered<FIRST>(steps, packs[i][j]));
            // Neighbours pair up, then pairs of them, and so on. Only lane 0 ends up with the total.
#pragma unroll
            for (int gap = 1; gap < WARP; gap *= 2) {
                auto next = from_lane(value, threadIdx.x + gap);
                if (gap < lanes && gap * WIDTH < valid) value = steps.combine(value, next);
            }
            if (valid > 0) total = place ? steps.combine(total, value) : value;
        }
    }
    if (run.exists && run.lane == 0) out[run.at[TOTAL]] = left<LAST, Out>(steps, total);
}

// In a scan, `before` has the scanned totals of the runs, which lie `inner` apart along the axis.

template <class Steps, bool FIRST, bool, class Out, class T, int RANK>
__global__ void scan_columns(Out* out, const T* x, const typename Steps::Total* before,
                             Steps steps, Runs runs, Walk<RANK, 3> walk, Index inner) {
    Run run(runs, walk);
    x += run.at[DATA], out += run.at[DATA];
    bool started = run.exists && run.at[START] > 0;
    typename Steps::Total total{};
    if (started) total = before[run.at[TOTAL] - inner];
    for (Index place = 0; place < run.length; place += COLUMN_LOADS) {
        T values[COLUMN_LOADS];
#pragma unroll
        for (int i = 0; i < COLUMN_LOADS; i++)
            if (place + i < run.length) values[i] = x[(place + i) * runs.stride];
#pragma unroll
        for (int i = 0; i < COLUMN_LOADS; i++) {
            if (place + i >= run.length) break;
            auto value = entered<FIRST>(steps, values[i]);
            total = started ? steps.combine(total, value) : value;
            started = true;
            out[(place + i) * runs.stride] = convert<Out>(total);
        }
    }
}

template <class Steps, bool FIRST, bool, class Out, class T, int RANK, int WIDTH, Access ACCESS>
__global__ void scan_rows(Out* out, const T* x, const typename Steps::Total* before,
                          Steps steps, Runs runs, Walk<RANK, 3> walk, Index inner) {
    using Total = typename Steps::Total;
    Run run(runs, walk);
    x += run.at[DATA], out += run.at[DATA];
    bool started = run.exists && run.at[START] > 0;
    Total carry{};
    if (started) carry = before[run.at[TOTAL] - inner];
    int lanes = runs.lanes;
    for (Index start = 0; start < runs.length; start += lanes * WIDTH) {
        Index place = start + run.lane * WIDTH, valid = run.length - place;
        auto pack = load<WIDTH, ACCESS>(x + place, valid);
        // What lies past the end spoils only the values after it, which are not stored.
        Total values[WIDTH];
#pragma unroll
        for (int i = 0; i < WIDTH; i++) {
            values[i] = entered<FIRST>(steps, pack[i]);
            if (i) values[i] = steps.combine(values[i - 1], values[i]);
        }
        Total total = values[WIDTH - 1];
        for (int gap = 1; gap < lanes; gap *= 2) {
            Total earlier = from_lane(total, threadIdx.x - gap);
            if (run.lane >= gap) total = steps.combine(earlier, total);
        }
        if (started) total = steps.combine(carry, total);
        Total prefix = from_lane(total, threadIdx.x - 1);
        if (run.lane == 0) prefix = carry;
        Pack<Out, WIDTH> results;
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            results[i] = convert<Out>(started || run.lane ? steps.combine(prefix, values[i]) : values[i]);
        store<sizeof(Out) == sizeof(T) ? ACCESS : Stepped>(out + place, results, valid);
        carry = from_lane(total, threadIdx.x | (lanes - 1));
        started = true;
    }
}
