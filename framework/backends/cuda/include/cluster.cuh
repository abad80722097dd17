// Blocks that run side by side and write to each other's shared memory, from compute capability 9.0.
#pragma once
#include "access.cuh"

// Each warp sends its own value to every block, where a counter of the bytes that arrived ends the
// wait. The cluster's own barrier would also wait for all earlier stores to global memory.
template <int BLOCKS, int THREADS> struct Cluster {
    static constexpr int WARPS = THREADS / WARP, SENDERS = BLOCKS * WARPS;
    // Exchanges take the two in turn, as a block may be one exchange ahead of another.
    struct Mailbox {
        Word counter, values[SENDERS];
    };
    uint32 exchanges = 0;

    static Mailbox* mailboxes() {
        __shared__ Mailbox both[2];
        return both;
    }
    static uint32 address(const Word* word) { return __cvta_generic_to_shared(word); }
    static uint32 address(const Word* word, int block) {
        uint32 theirs;
        asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(theirs) : "r"(address(word)), "r"(block));
        return theirs;
    }

    Cluster() {
        if (threadIdx.x < 2)
            asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.mbarrier_init.release.cluster;"
                         :: "r"(address(&mailboxes()[threadIdx.x].counter)) : "memory");
        asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
    }

    // From each thread's own `x`, the same result for all. `combine` must commute.
    template <class Team, class T, class Combine> T reduce(const Team&, T x, Combine combine) {
        // No block may be written to before it has started.
        if (exchanges == 0) asm volatile("barrier.cluster.wait;" ::: "memory");
        Mailbox& box = mailboxes()[exchanges % 2];
        uint32 counter = address(&box.counter), phase = exchanges++ / 2 % 2, is_full = 0;
        int lane = threadIdx.x % WARP, sender = blockIdx.x % BLOCKS * WARPS + threadIdx.x / WARP;
        Word bits = 0;
        x = across_lanes<WARP>(x, combine);
        memcpy(&bits, &x, sizeof(T));
        if (threadIdx.x == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                         :: "r"(counter), "n"(SENDERS * 8) : "memory");
        if (lane < BLOCKS)
            asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];"
                         :: "r"(address(box.values + sender, lane)), "l"(bits), "r"(address(&box.counter, lane))
                         : "memory");
        while (!is_full)
            asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                         : "=r"(is_full) : "r"(counter), "r"(phase) : "memory");
        const Word* values = box.values + lane % WARPS;
        x = bit_cast<T>(values[0]);
#pragma unroll
        for (int block = 1; block < BLOCKS; block++) x = combine(x, bit_cast<T>(values[block * WARPS]));
        return across_lanes<WARPS>(x, combine);
    }
};

template <int THREADS> struct Cluster<1, THREADS> {
    template <class Team, class T, class Combine> T reduce(const Team& team, T x, Combine combine) {
        return team.reduce(x, combine);
    }
};
