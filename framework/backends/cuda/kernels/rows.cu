#include "rows.cuh"

// 0 where either is 0, even if the other is infinite or NaN.
template <class Real> Real times(Real x, Real y) { return x == 0 || y == 0 ? 0 : x * y; }

// A row's largest element, and the sum of the exponentials of its elements less that one.
template <class Real> struct Powers {
    Real peak = -op::inf(), total = 0;

    template <class Team, class Row> Powers(const Team& team, Row& x) {
        if constexpr (Team::RESIDENT) {
            team.read([&](Real value) { peak = fmax(peak, value); }, x);
            peak = team.max(peak);
            team.read([&](Real value) { total += exp(value - peak); }, x);
        } else {  // each sweep loads the row again, so a thread rescales its sum as its own peak rises
            Real own = -op::inf();
            team.read([&](Real value) {
                if (value > own) total *= exp(own - value), own = value;
                if (value != Real(-op::inf())) total += exp(value - own);
            }, x);
            peak = team.max(own);
            total *= exp(own - peak);
        }
        total = team.sum(total);
    }
};

template <class T, class Team, bool LOG>
__global__ void __launch_bounds__(Team::BLOCK) softmax(T* out, const T* data, Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start);
    Powers<Real> powers(team, x);
    Real peak = powers.peak, scale = LOG ? log(powers.total) : 1 / powers.total;
    team.write(out, [&](Real value) { return LOG ? value - peak - scale : exp(value - peak) * scale; }, x);
}

template <class T, class Team, bool LOG>
__global__ void __launch_bounds__(Team::BLOCK)
softmax_backward(T* out, const T* slopes, const T* results, Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> slope(team, slopes + team.start), result(team, results + team.start);
    Real total = 0;
    if constexpr (LOG) team.read([&](Real dy) { total += dy; }, slope);
    else team.read([&](Real dy, Real y) { total += times(dy, y); }, slope, result);
    total = team.sum(total);
    auto gradient = [&](Real dy, Real y) { return LOG ? dy - times(exp(y), total) : times(y, dy - total); };
    team.write(out, gradient, slope, result);
}

// What brings a row to mean 0 and variance 1. The mean is kept in two parts: the second is what
// rounding took from the first, which matters where the mean is large beside the spread.
// All are those of the row times `unit`: a power of two, and 1 unless squares were out of range.
template <class Real> struct Moments {
    Real unit = 1, mean, residue, scale;

    template <class Team, class Row> Moments(const Team& team, Row& x, Index columns, double eps) {
        Real square = variance(team, x, columns) + Real(eps);
        if (team.any(team.length && !(square > Real(0x1p-80) && square < Real(0x1p80)))) {
            Real peak = sqrt(Real(eps));
            team.read([&](Real value) { peak = fmax(peak, fabs(value)); }, x);
            constexpr int LIMIT = sizeof(Real) == 8 ? 1000 : 120;
            unit = ldexp(Real(1), -max(-LIMIT, min(LIMIT, ilogb(team.max(peak)))));
            square = variance(team, x, columns);
            // In a row of equal values only `eps` is left, and it must not vanish.
            if (square == 0 && unit < 1) mean = (mean + residue) / unit, residue = 0, unit = 1;
            square += unit * Real(eps) * unit;
        }
        scale = 1 / sqrt(square);
    }
    template <class Team, class Row> Real variance(const Team& team, Row& x, Real count) {
        Real total = 0, rest = 0, squares = 0;
        team.read([&](Real value) { total += value * unit; }, x);
        mean = team.sum(total) / count;
        team.read([&](Real value) { rest += fma(value, unit, -mean); }, x);
        residue = team.sum(rest) / count;
        team.read([&](Real value) { squares += centred(value) * centred(value); }, x);
        return team.sum(squares) / count;
    }
    Real centred(Real value) const { return fma(value, unit, -mean) - residue; }
    Real standard(Real value) const { return centred(value) * scale; }
};

template <class T, class Team>
__global__ void __launch_bounds__(Team::BLOCK)
layer_norm(T* out, const T* data, const T* weights, const T* biases, double eps, Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start);
    Moments<Real> moments(team, x, columns, eps);
    Row<T, Team, true> weight(team, weights, 1), bias(team, biases, 0);
    team.write(out, [&](Real value, Real w, Real b) { return moments.standard(value) * w + b; }, x, weight, bias);
}

// Also notes each row's moments, for `affine_slopes`.
template <class T, class Team>
__global__ void __launch_bounds__(Team::BLOCK)
layer_norm_backward(T* out, Moments<Computed<T>>* noted, const T* slopes, const T* data,
                    const T* weights, double eps, Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start), slope(team, slopes + team.start);
    Moments<Real> moments(team, x, columns, eps);
    if (team.lane == 0 && team.length) noted[team.row] = moments;
    Row<T, Team, true> weight(team, weights, 1);
    Real drift = 0, overlap = 0;
    auto add = [&](Real dy, Real w, Real value) {
        drift += dy * w;
        overlap += dy * w * moments.standard(value);
    };
    team.read(add, slope, weight, x);
    drift = team.sum(drift) / columns, overlap = team.sum(overlap) / columns;
    auto gradient = [&](Real dy, Real w, Real value) {
        return moments.scale * moments.unit * (dy * w - drift - moments.standard(value) * overlap);
    };
    team.write(out, gradient, slope, weight, x);
}

// What each run of rows adds to the gradients of the weight and the bias, as (runs, 2, columns).
template <class T>
__global__ void affine_slopes(Computed<T>* out, const Moments<Computed<T>>* moments, const T* slopes,
                              const T* x, Index rows, Index columns, Index length) {
    Index run = thread_index() / columns, column = thread_index() % columns;
    Index start = run * length, stop = op::minimum(start + length, rows);
    if (start >= rows) return;
    Computed<T> weight = 0, bias = 0;
#pragma unroll 8
    for (Index row = start; row < stop; row++) {
        Computed<T> slope = slopes[row * columns + column];
        weight += slope * moments[row].standard(x[row * columns + column]);
        bias += slope;
    }
    out[2 * run * columns + column] = weight;
    out[(2 * run + 1) * columns + column] = bias;
}

// A row that is ignored loses nothing. Labels are clamped, as every index is.
template <class T, class Team>
__global__ void __launch_bounds__(Team::BLOCK)
cross_entropy(Computed<T>* losses, const T* data, const Index* labels, Index ignored, Index rows,
              Index columns) {
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start);
    Powers<Computed<T>> powers(team, x);
    if (team.lane || !team.length) return;
    Index label = labels[team.row];
    Computed<T> logit = data[team.start + clamped(label, columns)];
    losses[team.row] = label == ignored ? 0 : log(powers.total) - (logit - powers.peak);
}

// `shares` has the gradient of each row's loss.
template <class T, class Team>
__global__ void __launch_bounds__(Team::BLOCK)
cross_entropy_backward(T* out, const T* data, const Index* labels, const Computed<T>* shares,
                       Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start);
    Powers<Real> powers(team, x);
    if (!team.length) return;
    Index label = clamped(labels[team.row], columns);
    Real share = shares[team.row], scale = share / powers.total;
    auto gradient = [&](Real value, Index column) {
        // A row with no share may hold anything.
        return share == 0 ? 0 : exp(value - powers.peak) * scale - (column == label ? share : 0);
    };
    Columns places;
    team.write(out, gradient, x, places);
}
