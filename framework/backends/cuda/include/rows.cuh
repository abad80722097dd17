// For kernels that go over a contiguous row several times. A row that fits stays in registers.
#pragma once
#include "access.cuh"

// The THREADS threads that share a row, each with SLOTS packs of WIDTH elements at a time.
// Unless RESIDENT, that is only a tile of the row, and each sweep loads the tiles again.
template <int THREADS, int WIDTH_, int SLOTS_, bool RESIDENT_> struct Team {
    static constexpr int WIDTH = WIDTH_, SLOTS = SLOTS_, BLOCK = THREADS < 128 ? 128 : THREADS;
    static constexpr bool RESIDENT = RESIDENT_, TURNED = false;
    using Place = Either<RESIDENT, int, Index>;

    Index row, start;
    Place length;  // 0 past the last row: such threads still take part in every exchange
    int lane;

    Team(Index rows, Index columns)
        : row(thread_index() / THREADS), start(row * columns), length(row < rows ? columns : 0),
          lane(threadIdx.x % THREADS) {}

    template <class Visit> void each_slot(Place tile, Visit visit) const {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            Place place = tile + (slot * THREADS + lane) * WIDTH;
            if (place < length) visit(slot, place);
        }
    }

    // Calls `visit(slot, place)` for each pack of this thread, with `rows` loaded.
    template <class Visit, class... Rows> void sweep(Visit visit, Rows&... rows) const {
        if constexpr (RESIDENT) each_slot(0, visit);
        else
            for (Place tile = 0; tile < length; tile += SLOTS * THREADS * WIDTH) {
                (rows.fetch(*this, tile), ...);
                each_slot(tile, visit);
            }
    }

    // Calls `visit(element of each row...)`.
    template <class Visit, class... Rows> void read(Visit visit, Rows&... rows) const {
        sweep([&](int slot, Place place) {
#pragma unroll
            for (int i = 0; i < WIDTH; i++) visit(rows.at(slot, i, place)...);
        }, rows...);
    }

    // Stores `result(element of each row...)` in this team's row of `out`.
    template <class T, class Result, class... Rows>
    void write(T* out, Result result, Rows&... rows) const {
        sweep([&](int slot, Place place) {
            Pack<T, WIDTH> pack;
#pragma unroll
            for (int i = 0; i < WIDTH; i++) pack[i] = T(result(rows.at(slot, i, place)...));
            store<Wide>(out + start + place, pack);
        }, rows...);
    }

    // Every thread of the team gets the result. `combine` must commute.
    template <class T, class Combine> T reduce(T x, Combine combine) const {
        x = across_lanes<THREADS>(x, combine);
        if constexpr (THREADS > WARP) {
            constexpr int WARPS = THREADS / WARP;
            __shared__ T partials[BLOCK / WARP];
            __syncthreads();
            if (threadIdx.x % WARP == 0) partials[threadIdx.x / WARP] = x;
            __syncthreads();
            x = across_lanes<WARPS>(partials[threadIdx.x / THREADS * WARPS + lane % WARPS], combine);
        }
        return x;
    }

    template <class T> T sum(T x) const { return reduce(x, [](T a, T b) { return a + b; }); }
    // The same answer for all the threads that go through `reduce` together, which may be several teams.
    bool any(bool x) const {
        if constexpr (THREADS > WARP) return __syncthreads_or(x);
        else return __any_sync(ALL_LANES, x);
    }
    // NaN is passed over.
    template <class T> T max(T x) const { return reduce(x, [](T a, T b) { return fmax(a, b); }); }
};

// A team's view of one row. If `data` is null, every element is `absent`.
template <class T, class Team, bool OPTIONAL = false> struct Row {
    const T* data;
    Computed<T> absent;
    Pack<T, Team::WIDTH> held[Team::SLOTS];

    Row(const Team& team, const T* data, Computed<T> absent = 0) : data(data), absent(absent) {
        if constexpr (Team::RESIDENT) fetch(team, 0);
    }
    void fetch(const Team& team, typename Team::Place tile) {
        if (OPTIONAL && !data) return;
        team.each_slot(tile, [&](int slot, auto place) {
            held[slot] = load<Team::WIDTH, Wide>(data + place);
        });
    }
    Computed<T> at(int slot, int i, Index) {
        return OPTIONAL && !data ? absent : Computed<T>(held[slot][i]);
    }
};

// In place of a row: each element's position in it.
struct Columns {
    template <class Team> void fetch(const Team&, Index) {}
    Index at(int, int i, Index place) { return place + i; }
};
