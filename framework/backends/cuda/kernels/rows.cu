#include "rows.cuh"

template <class T, class Team, bool LOG>
__global__ void __launch_bounds__(Team::BLOCK) softmax(T* out, const T* data, Index rows, Index columns) {
    using Real = Computed<T>;
    Team team(rows, columns);
    Row<T, Team> x(team, data + team.start);
    Real peak = -op::inf(), total = 0;
    team.read([&](Real value) { peak = fmax(peak, value); }, x);
    peak = team.max(peak);
    team.read([&](Real value) { total += exp(value - peak); }, x);
    total = team.sum(total);
    Real scale = LOG ? log(total) : 1 / total;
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
    else team.read([&](Real dy, Real y) { total += dy * y; }, slope, result);
    total = team.sum(total);
    auto gradient = [&](Real dy, Real y) { return LOG ? dy - exp(y) * total : y * (dy - total); };
    team.write(out, gradient, slope, result);
}

// What brings a row to mean 0 and variance 1. The mean is kept in two parts: the second is what
// rounding took from the first, which matters where the mean is large beside the spread.
template <class Real> struct Moments {
    Real mean = 0, residue = 0, scale;

    template <class Team, class Row> Moments(const Team& team, Row& x, Index columns, double eps) {
        Real count = columns, squares = 0;
        team.read([&](Real value) { mean += value; }, x);
        mean = team.sum(mean) / count;
        team.read([&](Real value) { residue += value - mean; }, x);
        residue = team.sum(residue) / count;
        team.read([&](Real value) { squares += centred(value) * centred(value); }, x);
        scale = 1 / sqrt(team.sum(squares) / count + Real(eps));
    }
    Real centred(Real value) const { return value - mean - residue; }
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
