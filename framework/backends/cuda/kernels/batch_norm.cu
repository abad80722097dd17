// Batch normalisation of (outer, channels, inner), where `inner` is 1 if the channels are LAST.
// Sums are in double, of differences from each channel's first element, so that one pass is accurate.
#include "rows.cuh"

struct Planes {
    Index outer, channels, inner;
    Index lanes, runs;  // the threads that share a row of a channel, and those that share the rows
};

// A thread's part. It moves WIDTH elements at a time, which belong to OWN channels.
template <int WIDTH, bool LAST> struct Share {
    static constexpr int OWN = LAST ? WIDTH : 1;
    Planes p;
    Index run, channel, lane;

    Share(Planes p) : p(p) {
        Index columns = p.channels / OWN * p.lanes, column = thread_index() % columns;
        run = thread_index() / columns, channel = column / p.lanes * OWN, lane = column % p.lanes;
    }
    template <class Visit> void each(Visit visit) const {
        for (Index at = lane * WIDTH; at < p.inner; at += p.lanes * WIDTH)
#pragma unroll 4
            for (Index row = run; row < p.outer; row += p.runs) visit((row * p.channels + channel) * p.inner + at);
    }
    template <class T> double pivot(const T* x, int own) const {
        float first = x[(channel + own) * p.inner];
        return isfinite(first) ? first : 0;
    }
};

// `sums` is (runs, kinds, channels, lanes). The kinds are the differences and their squares; and with
// slopes, those and their products with the differences.
template <class T, int WIDTH, bool LAST, bool SLOPES>
__global__ void channel_sums(double* __restrict__ sums, const T* __restrict__ x, const T* __restrict__ slopes, Planes p) {
    Share<WIDTH, LAST> share(p);
    if (share.run >= p.runs) return;
    constexpr int OWN = share.OWN, KINDS = SLOPES ? 4 : 2;
    double pivots[OWN], totals[OWN][4] = {};
#pragma unroll
    for (int own = 0; own < OWN; own++) pivots[own] = share.pivot(x, own);
    share.each([&](Index at) {
        auto values = load<WIDTH, Wide>(x + at), given = SLOPES ? load<WIDTH, Wide>(slopes + at) : values;
#pragma unroll
        for (int i = 0; i < WIDTH; i++) {
            double *total = totals[i % OWN], difference = float(values[i]) - pivots[i % OWN], slope = float(given[i]);
            total[0] += difference, total[1] = fma(difference, difference, total[1]);
            if (SLOPES) total[2] += slope, total[3] = fma(slope, difference, total[3]);
        }
    });
#pragma unroll
    for (int kind = 0; kind < KINDS; kind++)
#pragma unroll
        for (int own = 0; own < OWN; own++)
            sums[((share.run * KINDS + kind) * p.channels + share.channel + own) * p.lanes + share.lane] = totals[own][kind];
}

// A block for each kind of each channel adds up what the runs and the lanes left.
template <int THREADS> __global__ void channel_totals(double* totals, const double* sums, Index count, Planes p) {
    Team<THREADS, 1, 1, true> team(count, 1);
    double total = 0;
#pragma unroll 4
    for (Index part = team.lane; part < p.runs * p.lanes; part += THREADS)
        total += sums[(part / p.lanes * count + team.row) * p.lanes + part % p.lanes];
    total = team.sum(total);
    if (team.lane == 0) totals[team.row] = total;
}

// What a channel's sums say. Each element is then taken as `x * scale - centre`, where `scale` is a
// power of two that keeps what follows within the range of a float.
struct Moments {
    double count, shift, mean, variance, inverse, rest;  // `rest` is what `centre` lacks of the mean
    float scale = 1, centre;

    Moments(const double* sums, const Planes& p, double pivot, double eps) : count(p.outer * p.inner) {
        shift = sums[0] / count, mean = pivot + shift;
        variance = op::maximum(sums[p.channels] / count - shift * shift, 0.0);
        inverse = rsqrt(variance + eps);
        if (inverse < 0x1p-30 || (inverse > 0x1p30 && fabs(mean) * inverse < 0x1p100))
            scale = ldexpf(1, min(max(ilogb(inverse), -120), 120));
        centre = mean * scale, rest = mean - double(centre) / scale;
    }
};

// T is the type of the images, and W that of what has an element for each channel.
template <class T, class W, int WIDTH, bool LAST>
__global__ void standardise(T* __restrict__ out, W* means, W* variances, const T* __restrict__ x, const W* weights,
                            const W* biases, const double* sums, double eps, Planes p) {
    Share<WIDTH, LAST> share(p);
    if (share.run >= p.runs) return;
    constexpr int OWN = share.OWN;
    float scales[OWN], centres[OWN], gains[OWN], shifts[OWN];
#pragma unroll
    for (int own = 0; own < OWN; own++) {
        Index channel = share.channel + own;
        Moments m(sums + channel, p, share.pivot(x, own), eps);
        double gain = m.inverse * (weights ? float(weights[channel]) : 1.0f);
        scales[own] = m.scale, centres[own] = m.centre, gains[own] = gain / m.scale;
        shifts[own] = (biases ? float(biases[channel]) : 0.0f) - (isfinite(gain) ? m.rest * gain : 0);
        if (share.run == 0 && share.lane == 0) means[channel] = W(m.mean), variances[channel] = W(m.variance);
    }
    share.each([&](Index at) {
        auto values = load<WIDTH, Wide>(x + at);
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            values[i] = T(fmaf(fmaf(values[i], scales[i % OWN], -centres[i % OWN]), gains[i % OWN], shifts[i % OWN]));
        store<Wide>(out + at, values);
    });
}

template <class T, class W, int WIDTH, bool LAST>
__global__ void standardise_backward(T* __restrict__ out, W* weight_slopes, W* bias_slopes, const T* __restrict__ x,
                                     const T* __restrict__ slopes, const W* weights, const W* mean_slopes,
                                     const W* variance_slopes, const double* sums, double eps, Planes p) {
    Share<WIDTH, LAST> share(p);
    if (share.run >= p.runs) return;
    constexpr int OWN = share.OWN;
    float scales[OWN], centres[OWN], gains[OWN], spreads[OWN], shifts[OWN];
#pragma unroll
    for (int own = 0; own < OWN; own++) {
        Index channel = share.channel + own;
        Moments m(sums + channel, p, share.pivot(x, own), eps);
        double total = sums[2 * p.channels + channel], gain = m.inverse * (weights ? float(weights[channel]) : 1.0f);
        double overlap = isfinite(total) ? sums[3 * p.channels + channel] - m.shift * total : 0;
        // An infinite slope takes its sign from its side of the mean, which the sums did not know.
        for (Index row = 0; !isfinite(total) && overlap == overlap && row < p.outer; row++)
            for (Index i = 0, at = (row * p.channels + channel) * p.inner; i < p.inner; i++)
                overlap += float(slopes[at + i]) * (float(x[at + i]) - m.mean);
        overlap *= m.inverse;
        double spread = ((variance_slopes ? 2.0 * float(variance_slopes[channel]) : 0) - gain * m.inverse * overlap) / m.count;
        scales[own] = m.scale, centres[own] = m.centre, gains[own] = gain, spreads[own] = spread / m.scale;
        shifts[own] = ((mean_slopes ? float(mean_slopes[channel]) : 0) - gain * total) / m.count - (isfinite(spread) ? m.rest * spread : 0);
        if (share.run == 0 && share.lane == 0) weight_slopes[channel] = W(overlap), bias_slopes[channel] = W(total);
    }
    share.each([&](Index at) {
        auto values = load<WIDTH, Wide>(x + at), given = load<WIDTH, Wide>(slopes + at);
#pragma unroll
        for (int i = 0; i < WIDTH; i++) {
            float centred = fmaf(values[i], scales[i % OWN], -centres[i % OWN]);
            values[i] = T(fmaf(given[i], gains[i % OWN], fmaf(centred, spreads[i % OWN], shifts[i % OWN])));
        }
        store<Wide>(out + at, values);
    });
}
