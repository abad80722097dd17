// The kernel that applies a function of one row. A team of threads takes a run of rows, one by one.
#pragma once
#include "cluster.cuh"
#include "rows.cuh"

// An element: the `lane`th of the pack at `place` in the row, which is this thread's `slot`th.
struct Element {
    int slot, lane;
    Index place;
};

// A team for rows that lie side by side in memory. A block has ROWS teams, whose threads alternate, so
// that a warp reads neighbours. The row is always in registers, and fills all slots but the last.
template <int THREADS, int ROWS, int SLOTS_> struct TurnedTeam {
    static constexpr int WIDTH = 1, SLOTS = SLOTS_, BLOCK = THREADS * ROWS;
    static constexpr bool RESIDENT = true, TURNED = true;

    Index row, start = 0;
    int length = 0, lane;

    TurnedTeam(Index, Index) : row(Index(blockIdx.x) * ROWS + threadIdx.x % ROWS), lane(threadIdx.x / ROWS) {}

    template <class Visit> void each_slot(int, Visit visit) const {
        if (!length) return;
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++)
            if (int place = slot * THREADS + lane; slot < SLOTS - 1 || place < length) visit(slot, place);
    }
    template <class Visit, class Rows> void sweep(Visit visit, Rows&) const { each_slot(0, visit); }

    template <class T, class Combine> T reduce(T x, Combine combine) const {
        if constexpr (THREADS == 1) return x;
#pragma unroll
        for (int gap = ROWS; gap < WARP; gap *= 2) x = combine(x, from_lane(x, threadIdx.x ^ gap));
        constexpr int APART = ROWS < WARP ? WARP : ROWS;
        __shared__ T partials[BLOCK];
        __syncthreads();
        partials[threadIdx.x] = x;
        __syncthreads();
        x = partials[threadIdx.x % ROWS];
#pragma unroll
        for (int other = APART; other < BLOCK; other += APART) x = combine(x, partials[other + threadIdx.x % ROWS]);
        return x;
    }
    template <class T> T sum(T x) const { return reduce(x, [](T a, T b) { return a + b; }); }
};

// Each array's step from one turn of a run to the next, and from one element of a row to the next.
template <int ARRAYS> struct RowSteps {
    Offsets<ARRAYS> per_turn, per_column;
};

// What an operand does unless it says otherwise: `start` a row, `expect` the next, `fetch` a tile
// for a pass over this one, `finish` it, and `close` the run.
struct Idle {
    template <class Team, class Steps> void start(const Team&, Index, const Steps&) {}
    template <class Team, class Steps> void expect(const Team&, const Steps&) {}
    template <class Team> void fetch(const Team&, Index) {}
    template <class Team> void finish(const Team&) {}
    template <class Team> void close(const Team&) {}
};

// Where an array's row is, for each turn of a run.
template <class T, int ARRAY> struct Cursor : Idle {
    T *first, *data;
    int along;
    template <class Steps> void move(Index turn, const Steps& steps) {
        data = first + turn * steps.per_turn[ARRAY];
        along = steps.per_column[ARRAY];
    }
    template <class Team, class Place> T* element(Place place) const {
        if constexpr (Team::TURNED) return data + place * along;
        else return data + place;
    }
};

// One number, as a function takes it: itself, or with IS_ROW a row of it.
template <class Real, bool IS_ROW> struct Uniform {
    Real value;
    Real operator[](Element) const { return value; }
    auto given() const {
        if constexpr (IS_ROW) return *this;
        else return value;
    }
};

// The kinds of operand. `open` gives what a team keeps of one during its run.

template <class T, bool IS_ROW> struct Number : Plain<T> {
    struct Opened : Idle, Uniform<Computed<T>, IS_ROW> {};
    template <class Team, class Places> auto open(const Places&) const {
        Opened opened;
        opened.value = this->value();
        return opened;
    }
};

template <class T, bool IS_ROW> struct Bits {
    Word bits;
    template <class Team, class Places> auto open(const Places&) const {
        typename Number<T, IS_ROW>::Opened opened;
        opened.value = Computed<T>(bit_cast<T>(bits));
        return opened;
    }
};

template <class Opened, int ARRAY, class T, class Places> Opened opened_at(T* data, const Places& places) {
    Opened opened{};
    opened.first = data + places[ARRAY];
    return opened;
}

// An input with one value in each row.
template <class T, int ARRAY, bool IS_ROW> struct Repeated {
    const T* data;
    struct Opened : Cursor<const T, ARRAY>, Uniform<Computed<T>, IS_ROW> {
        template <class Team, class Steps> void start(const Team& team, Index turn, const Steps& steps) {
            this->move(turn, steps);
            if (team.length) this->value = Computed<T>(*this->data);
        }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened, ARRAY>(data, places);
    }
};

// An input that all rows share, for a TurnedTeam, which has no registers to spare for it or its addresses.
template <class T, int ARRAY> struct Cached {
    const T* data;
    struct Opened : Idle {
        const T* first;
        Computed<T> operator[](Element at) { return Computed<T>(first[int(at.place)]); }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened, ARRAY>(data, places);
    }
};

// With HOLDS a row is loaded once and stays in registers. Otherwise each pass that reads it loads it.
template <class T, int ARRAY, bool HOLDS> struct Loaded {
    const T* data;
    template <class Team> struct Opened : Cursor<const T, ARRAY> {
        Pack<T, Team::WIDTH> held[Team::SLOTS];
        void fill(const Team& team, Index tile) {
            team.each_slot(tile, [&](int slot, auto place) { held[slot] = load<Team::WIDTH, Wide>(this->template element<Team>(place)); });
        }
        template <class Steps> void start(const Team& team, Index turn, const Steps& steps) {
            this->move(turn, steps);
            if constexpr (HOLDS) fill(team, 0);
        }
        template <class Steps> void expect(const Team& team, const Steps& steps) {
            if constexpr (HOLDS)
                team.each_slot(0, [&](int, auto place) {
                    asm volatile("prefetch.global.L2 [%0];" :: "l"(this->template element<Team>(place) + steps.per_turn[ARRAY]));
                });
        }
        void fetch(const Team& team, Index tile) {
            if constexpr (!HOLDS) fill(team, tile);
        }
        Computed<T> operator[](Element at) { return Computed<T>(held[at.slot][at.lane]); }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened<Team>, ARRAY>(data, places);
    }
};

template <class T, int ARRAY> struct Written : Cursor<T, ARRAY> {
    Index turn;
    template <class Team, class Steps> void start(const Team&, Index next, const Steps& steps) {
        this->move(turn = next, steps);
    }
};

template <class T, int ARRAY> struct Stored {
    T* data;
    template <class Team> struct Opened : Written<T, ARRAY> {
        Pack<T, Team::WIDTH> pack;
        template <class U> void set(Element at, U x) {
            pack[at.lane] = convert<T>(x);
            if (at.lane == Team::WIDTH - 1) store<Wide>(this->template element<Team>(at.place), pack);
        }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened<Team>, ARRAY>(data, places);
    }
};

// An output that is summed over the rows of the run: in registers if a row fits, else in memory.
template <class T, int ARRAY> struct Added {
    T* data;
    template <class Team> struct Opened : Written<T, ARRAY> {
        Pack<T, Team::WIDTH> sums[Team::SLOTS];
        void set(Element at, T x) {
            auto& pack = sums[at.slot];
            if (!Team::RESIDENT && at.lane == 0)
                pack = this->turn ? load<Team::WIDTH, Wide>(this->first + at.place) : Pack<T, Team::WIDTH>{};
            pack[at.lane] += x;
            if (!Team::RESIDENT && at.lane == Team::WIDTH - 1) store<Wide>(this->first + at.place, pack);
        }
        void close(const Team& team) {
            if constexpr (Team::RESIDENT)
                team.each_slot(0, [&](int slot, auto place) { store<Wide>(this->first + place, sums[slot]); });
        }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened<Team>, ARRAY>(data, places);
    }
};

// An output with one value in each row. With SUMS, that is the sum of the row's elements.
template <class T, int ARRAY, bool SUMS> struct Single {
    T* data;
    struct Opened : Written<T, ARRAY> {
        Computed<T> value;
        void set(Computed<T> x) { value = x; }
        void set(Element, Computed<T> x) { value += x; }
        template <class Team> void finish(const Team& team) {
            if constexpr (SUMS) value = team.sum(value);
            if (team.length && team.lane == 0) *this->data = convert<T>(value);
            value = 0;
        }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places& places) const {
        return opened_at<Opened, ARRAY>(data, places);
    }
};

// What one pass hands to a later one: in registers if a row fits, else in the team's own row of `data`.
template <class T> struct Kept {
    T* data;
    template <class Team> struct Opened : Idle {
        T *first, *data;
        Pack<T, Team::WIDTH> held[Team::SLOTS];
        template <class Steps> void start(const Team& team, Index, const Steps&) { data = first + team.start; }
        void fetch(const Team& team, Index tile) {
            if constexpr (!Team::RESIDENT)
                team.each_slot(tile, [&](int slot, auto place) { held[slot] = load<Team::WIDTH, Wide>(data + place); });
        }
        void set(Element at, T x) {
            held[at.slot][at.lane] = x;
            if (!Team::RESIDENT && at.lane == Team::WIDTH - 1) store<Wide>(data + at.place, held[at.slot]);
        }
        T operator[](Element at) { return held[at.slot][at.lane]; }
        Opened& given() { return *this; }
    };
    template <class Team, class Places> auto open(const Places&) const {
        Opened<Team> opened{};
        opened.first = data;
        return opened;
    }
};

// An output that is not wanted, for which the compiler then drops the work.
struct Nowhere : Idle {
    Word unused;
    template <class... Arguments> void set(Arguments...) {}
    Nowhere& given() { return *this; }
    template <class Team, class Places> auto open(const Places&) const { return *this; }
};

// What a function knows as `row`. BLOCKS teams share it, each with a tile, if they are a cluster.
template <class Team, int BLOCKS, class Fetch> struct Passes {
    const Team& team;
    Fetch fetcher;
    Cluster<BLOCKS, Team::BLOCK> cluster;

    void fetch(const Team&, Index tile) { fetcher(tile); }
    template <class Visit> void each(Visit visit) {
        if constexpr (Team::RESIDENT) fetcher(0);
        team.sweep([&](int slot, auto place) {
#pragma unroll
            for (int lane = 0; lane < Team::WIDTH; lane++) visit(Element{slot, lane, place});
        }, *this);
    }
    template <class T, class Combine> T reduce(T x, Combine combine) {
        return cluster.reduce(team, x, combine);
    }
    template <class T> T sum(T x) { return reduce(x, [](T a, T b) { return a + b; }); }
    template <class T> T max(T x) { return reduce(x, [](T a, T b) { return op::maximum(a, b); }); }
    template <class T> T min(T x) { return reduce(x, [](T a, T b) { return op::minimum(a, b); }); }
};

// The teams count through the outer axes, then `runs`, then `tiles`. Of the `rows` along the innermost
// batch axis, a run takes every `runs`th, so that neighbouring teams read neighbouring rows.
struct Grid {
    Index teams, rows, runs, turns, columns, tile, tiles;
};

template <class Function, int BLOCKS, bool RUNS, class Team, class Steps, class... Opened>
void take_run(Team& team, const Grid& grid, Index run, Index length, const Steps& steps, Opened... opened) {
    auto fetch = [&](Index tile) { (opened.fetch(team, tile), ...); };
    Passes<Team, BLOCKS, decltype(fetch)> passes{team, fetch};
    // Teams that are past the end take part too, as a block's threads wait for each other.
    for (Index turn = 0; turn < (RUNS ? grid.turns : 1); turn++) {
        team.length = run + turn * grid.runs < grid.rows ? length : 0;
        (opened.start(team, turn, steps), ...);
        if (RUNS && run + (turn + 1) * grid.runs < grid.rows) (opened.expect(team, steps), ...);
        Function::on(passes, opened.given()...);
        (opened.finish(team), ...);
    }
    team.length = length;
    (opened.close(team), ...);
}

template <class Function, class Team, int BLOCKS, bool RUNS, class Steps, class Walk, class... Operands>
void find_run(const Grid& grid, const Steps& steps, const Walk& walk, const Operands&... operands) {
    Team team(grid.teams, grid.tile);
    bool is_live = team.row < grid.teams;
    uint64 index = is_live ? team.row : 0, band = index / uint64(grid.tiles);
    Index before = (index - band * grid.tiles) * grid.tile;
    Index length = is_live ? op::minimum(grid.tile, grid.columns - before) : 0;
    auto places = walk.at(index);
    take_run<Function, BLOCKS, RUNS>(team, grid, band % uint64(grid.runs), length, steps, operands.template open<Team>(places)...);
}

// Without RUNS a team has one row, and needs fewer registers.
template <class Function, class Team, bool RUNS, int RANK, int ARRAYS, class... Operands>
__global__ void __launch_bounds__(Team::BLOCK)
over_rows(Operands... operands, Grid grid, RowSteps<ARRAYS> steps, Walk<RANK, ARRAYS> walk) {
    find_run<Function, Team, 1, RUNS>(grid, steps, walk, operands...);
}

#if __CUDA_ARCH__ >= 900
template <int BLOCKS, class Function, class Team, bool RUNS, int RANK, int ARRAYS, class... Operands>
__global__ void __launch_bounds__(Team::BLOCK) __cluster_dims__(BLOCKS)
over_shared_rows(Operands... operands, Grid grid, RowSteps<ARRAYS> steps, Walk<RANK, ARRAYS> walk) {
    find_run<Function, Team, BLOCKS, RUNS>(grid, steps, walk, operands...);
}
#endif
