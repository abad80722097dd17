// A scattered sum as a sparse matrix: its terms are noted, sorted by place, and gathered for each channel.
#pragma once
#include "access.cuh"

// A point runs once with each of these for its source. The first gives the terms' weights. The others
// show which terms stay 0 where a product would be NaN, such as those that a mask hides.
enum { OF_ONE, OF_ZERO, OF_NAN, OF_INFINITY };
constexpr int OFFSET_BITS = 29;

template <class T> struct alignas(2 * sizeof(T)) Term {
    T weight;
    uint32 source;  // its offset in the first channel, and above that a bit for each of those others

    static uint32 bit(int probe) { return 1u << (OFFSET_BITS - 1 + probe); }
    uint32 offset() const { return source % (1u << OFFSET_BITS); }
    T of(T x) const {
        T term = weight * x;
        if (term == term) return term;
        int probe = x == 0 ? OF_ZERO : x != x ? OF_NAN : isinf(x) ? OF_INFINITY : OF_ONE;
        return probe != OF_ONE && (source & bit(probe)) ? T(0) : term;
    }
};

struct Progress {
    uint32 source, noted;
};

template <class T> struct Probe {
    uint64 probe;
    Progress* progress;
    template <class I> T operator[](I at) const {
        progress->source = at.value;
        return T(probe == OF_ONE ? 1 : probe == OF_ZERO ? 0 : probe == OF_NAN ? op::nan() : op::inf());
    }
};

// Each point has `room` for its terms. `span` is the size of the sum's axes from the channels on, and `inner` after them.
template <class T> struct Notes {
    uint32* keys;
    Term<T>* terms;
    Index room, span, inner, places;
};

template <class T> struct Noted : Notes<T> {
    int probe;
    Progress* progress;
    uint32* fault;  // the next word is for the most terms that a point had no room for

    Noted(Notes<T> notes, uint64 point, int probe, Progress* progress, uint32* fault)
        : Notes<T>(notes), probe(probe), progress(progress), fault(fault) {
        this->keys += point * notes.room, this->terms += point * notes.room, *progress = {};
        if (probe == OF_ONE)
            for (Index at = 0; at < notes.room; at++) this->keys[at] = notes.places;  // these sort last
    }
    template <class I> void add(I at, T x) const {
        uint32 own = progress->noted++;
        if (own >= this->room) {
            if (probe == OF_ONE && own >= __ldcg(fault + 1)) atomicMax(fault + 1, own + 1);
        } else if (probe == OF_ONE) {
            this->keys[own] = at.value / this->span * this->inner + at.value % this->inner;
            this->terms[own] = {x, progress->source};
        } else if (x == 0) {
            this->terms[own].source |= Term<T>::bit(probe);
        }
    }
};

// A stable radix sort. Each warp of a block of 256 takes a tile, and `counts` is (digits, tiles).
constexpr int DIGITS = 256, ROUNDS = 16, TILE_WARPS = 8;

template <class Key>
__global__ void count_digits(uint32* counts, const Key* keys, Index count, Index tiles, Index shift) {
    __shared__ uint32 all[TILE_WARPS][DIGITS];
    uint32 *own = all[threadIdx.x / WARP], lane = threadIdx.x % WARP;
    Index tile = thread_index() / WARP, first = tile * ROUNDS * WARP + lane;
    if (tile >= tiles) return;
    for (int digit = lane; digit < DIGITS; digit += WARP) own[digit] = 0;
    __syncwarp();
#pragma unroll
    for (int round = 0; round < ROUNDS; round++)
        if (Index at = first + round * WARP; at < count) atomicAdd(own + (__ldg(keys + at) >> shift) % DIGITS, 1);
    __syncwarp();
    for (int digit = lane; digit < DIGITS; digit += WARP) counts[digit * tiles + tile] = own[digit];
}

// `ends` is the running sum of those counts.
template <class T>
__global__ void move_by_digit(uint32* new_keys, Term<T>* new_terms, const uint32* keys, const Term<T>* terms,
                              const uint32* ends, Index count, Index tiles, Index shift) {
    __shared__ uint32 all[TILE_WARPS][DIGITS];
    uint32 *next = all[threadIdx.x / WARP], lane = threadIdx.x % WARP, key[ROUNDS];
    Index tile = thread_index() / WARP, first = tile * ROUNDS * WARP + lane;
    if (tile >= tiles) return;
    for (int digit = lane; digit < DIGITS; digit += WARP) next[digit] = digit || tile ? ends[digit * tiles + tile - 1] : 0;
    Term<T> term[ROUNDS];
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) {
        Index at = min(first + round * WARP, count - 1);
        key[round] = keys[at], term[round] = terms[at];
    }
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) {
        bool is_there = first + round * WARP < count;
        uint32 digit = (key[round] >> shift) % DIGITS;
        __syncwarp();
        uint32 alike = __match_any_sync(ALL_LANES, is_there ? digit : DIGITS), before = __popc(alike & ((1u << lane) - 1));
        uint32 to = next[digit] + before;
        __syncwarp();
        if (is_there && before == 0) next[digit] += __popc(alike);
        if (is_there) new_keys[to] = key[round], new_terms[to] = term[round];
    }
}

template <class Key> __global__ void find_starts(uint32* starts, const Key* keys, Index count, Index places) {
    Index place = thread_index(), low = 0, high = count;
    if (place > places) return;
    while (low < high) {
        Index middle = (low + high) / 2;
        if (keys[middle] < place) low = middle + 1;
        else high = middle;
    }
    starts[place] = low;
}

// A thread adds up the terms of one place for RUN channels, which lie `groups` apart. So that a crowded place
// holds up nobody, a launch OF_CHUNKS first adds up each chunk of terms that all have one place.
constexpr int CHUNK = 256, RUN = 8;

template <class T, bool CHANNELS_LAST, bool OF_CHUNKS>
__global__ void add_terms(T* sums, T* partials, const T* source, const uint32* keys, const Term<T>* terms, const uint32* starts,
                          Index items, Index places, Index channels, Index groups, Index span, Index inner, Index stride) {
    Index thread = thread_index();
    if (thread >= items * groups) return;
    Index item = CHANNELS_LAST ? thread / groups : thread % items, group = CHANNELS_LAST ? thread % groups : thread / items;
    uint32 at = OF_CHUNKS ? item * CHUNK : starts[item], stop = OF_CHUNKS ? at + CHUNK : starts[item + 1];
    if (OF_CHUNKS ? keys[at] != keys[stop - 1] || keys[at] == places : at == stop) return;
    uint32 channel[RUN], steps[RUN];
    T totals[RUN] = {};
#pragma unroll
    for (int i = 0; i < RUN; i++) channel[i] = min(group + i * groups, channels - 1), steps[i] = channel[i] * stride;
    while (at < stop) {
        if (!OF_CHUNKS && at % CHUNK == 0 && stop - at >= CHUNK) {
#pragma unroll
            for (int i = 0; i < RUN; i++) totals[i] += partials[at / CHUNK * channels + channel[i]];
            at += CHUNK;
            continue;
        }
        Term<T> term = terms[at++];
        T loaded[RUN];
#pragma unroll
        for (int i = 0; i < RUN; i++) loaded[i] = __ldg(source + (term.offset() + steps[i]));
#pragma unroll
        for (int i = 0; i < RUN; i++) totals[i] += term.of(loaded[i]);
    }
    T* out = OF_CHUNKS ? partials + item * channels : sums + item / inner * span + item % inner;
    if (!OF_CHUNKS)
#pragma unroll
        for (int i = 0; i < RUN; i++) totals[i] += out[channel[i] * inner];
#pragma unroll
    for (int i = 0; i < RUN; i++)
        if (group + i * groups < channels) out[channel[i] * (OF_CHUNKS ? 1 : inner)] = totals[i];
}
