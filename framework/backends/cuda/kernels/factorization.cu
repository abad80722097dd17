// Factorizations of stacks of matrices in float64 and C order, in place, with a block for each.
#include "access.cuh"

constexpr int MOST_THREADS = 512;

struct Matrix {
    double* data;
    Index rows, columns;

    Matrix(double* stack, Index rows, Index columns)
        : data(stack + blockIdx.x * rows * columns), rows(rows), columns(columns) {}
    double& operator()(Index row, Index column) const { return data[row * columns + column]; }
};

// The block shares out a range, and waits until all of it is done.
template <class Visit> void each(Index start, Index stop, Visit visit) {
    for (Index i = start + threadIdx.x; i < stop; i += blockDim.x) visit(i);
    __syncthreads();
}

// Likewise for the part of a matrix from a row and a column on.
template <class Visit> void each(const Matrix& x, Index top, Index left, Visit visit) {
    Index width = x.columns - left;
    each(0, (x.rows - top) * width, [&](Index i) { visit(top + i / width, left + i % width); });
}

// An element that every thread reads before any may write to it.
inline double shared_value(const double& element) {
    double value = element;
    __syncthreads();
    return value;
}

template <class T> void swap(T& x, T& y) {
    T kept = x;
    x = y, y = kept;
}

// The first largest magnitude in `width` columns from the diagonal's `k`th place down.
inline void find_pivot(const Matrix& a, Index k, Index width, Index& row, Index& column) {
    __shared__ Index found[MOST_THREADS];
    auto size = [&](Index i) { return fabs(a(k + i / width, k + i % width)); };
    Index best = 0, count = (a.rows - k) * width;
    for (Index i = threadIdx.x; i < count; i += blockDim.x)
        if (size(i) > size(best)) best = i;
    found[threadIdx.x] = best;
    __syncthreads();
    for (int half = blockDim.x / 2; half; half /= 2)
        each(0, half, [&](Index i) {
            Index own = found[i], other = found[i + half];
            if (size(other) > size(own) || (size(other) == size(own) && other < own)) found[i] = other;
        });
    row = k + found[0] / width, column = k + found[0] % width;
    __syncthreads();
}

// Gaussian elimination of `a`, with the same done to the rows of `b`. With `order`, columns are
// exchanged too, and noted there. It gives the sign that the exchanges put on the determinant.
inline double eliminate(const Matrix& a, const Matrix& b, Index* order) {
    double sign = 1;
    for (Index k = 0, n = a.rows; k < n; k++) {
        Index row, column;
        find_pivot(a, k, order ? n - k : 1, row, column);
        if (row != k) {
            sign = -sign;
            each(k, n, [&](Index j) { swap(a(k, j), a(row, j)); });
            each(0, b.columns, [&](Index j) { swap(b(k, j), b(row, j)); });
        }
        if (column != k) {
            sign = -sign;
            if (threadIdx.x == 0) swap(order[k], order[column]);
            each(0, n, [&](Index i) { swap(a(i, k), a(i, column)); });
        }
        double pivot = shared_value(a(k, k));
        if (pivot == 0) continue;
        // An infinite pivot clears even an infinity below it, as in OpenBLAS.
        each(k + 1, n, [&](Index i) { a(i, k) = fabs(pivot) == op::inf() ? 0 : a(i, k) / pivot; });
        each(a, k + 1, k + 1, [&](Index i, Index j) { a(i, j) -= a(i, k) * a(k, j); });
        each(b, k + 1, 0, [&](Index i, Index j) { b(i, j) -= a(i, k) * b(k, j); });
    }
    return sign;
}

// The product of the pivots but for the one at `skipped`, which overflows only if its value does.
inline double pivot_product(const Matrix& a, Index skipped) {
    double product = 1;
    int exponent = 0, shift;
    for (Index k = 0; k < a.rows; k++)
        if (k != skipped) product = frexp(product * a(k, k), &shift), exponent += shift;
    return ldexp(product, exponent);
}

inline bool all_finite(const Matrix& x) {
    __shared__ bool finite;
    each(0, 1, [&](Index) { finite = true; });
    each(x, 0, 0, [&](Index i, Index j) { if (!(fabs(x(i, j)) < op::inf())) finite = false; });
    bool found = finite;
    __syncthreads();
    return found;
}

// `rhs` becomes the solutions, or NaN for a singular matrix.
__global__ void __launch_bounds__(MOST_THREADS)
solve(double* lhs, double* rhs, double* determinants, bool* singular, Index n, Index m) {
    Matrix a(lhs, n, n), b(rhs, n, m);
    double sign = eliminate(a, b, nullptr);
    bool failed = false;
    for (Index k = 0; k < n; k++) failed |= a(k, k) == 0;
    if (threadIdx.x == 0) {
        singular[blockIdx.x] = failed;
        determinants[blockIdx.x] = failed ? 0 : sign * pivot_product(a, -1);
    }
    if (failed) return each(b, 0, 0, [&](Index i, Index j) { b(i, j) = op::nan(); });
    for (Index k = n - 1; k >= 0 && m; k--) {
        each(0, m, [&](Index j) { b(k, j) /= a(k, k); });
        each(0, k * m, [&](Index i) { b(i / m, i % m) -= a(i / m, k) * b(k, i % m); });
    }
}

// `out` has each inverse, transposed, times its determinant. Where a finite matrix made that fail,
// it is worked out again with the product of the other pivots in place of a division by each.
// Complete pivoting leaves a zero pivot only in a row of zeros.
__global__ void __launch_bounds__(MOST_THREADS)
cofactors(double* out, double* x, double* scratch, Index* orders, Index n) {
    Matrix result(out, n, n), a(x, n, n), b(scratch, n, n);
    if (all_finite(result) || !all_finite(a)) return;
    Index* order = orders + blockIdx.x * n;
    each(0, n, [&](Index i) { order[i] = i; });
    each(b, 0, 0, [&](Index i, Index j) { b(i, j) = i == j; });
    double sign = eliminate(a, b, order);
    for (Index k = n - 1; k >= 0; k--) {
        double others = sign * pivot_product(a, k), pivot = a(k, k);
        each(0, n, [&](Index j) {
            double total = 0;
            for (Index i = k + 1; i < n && pivot != 0; i++) total += a(k, i) / pivot * b(i, j);
            result(j, order[k]) = b(k, j) = b(k, j) * others - total;
        });
    }
}

// Only the lower triangle is read.
__global__ void __launch_bounds__(MOST_THREADS) cholesky(double* x, bool* failures, Index n) {
    Matrix a(x, n, n);
    bool failed = false;
    for (Index k = 0; k < n && !failed; k++) {
        double square = shared_value(a(k, k)), root = sqrt(square);
        failed = !(square > 0);
        each(k, n, [&](Index i) { a(i, k) = i == k ? root : a(i, k) / root; });
        each(a, k + 1, k + 1, [&](Index i, Index j) { if (j <= i) a(i, j) -= a(i, k) * a(j, k); });
    }
    each(a, 0, 0, [&](Index i, Index j) { if (failed || j > i) a(i, j) = failed ? op::nan() : 0; });
    if (threadIdx.x == 0) failures[blockIdx.x] = failed;
}

// Reflects `x` from column `left` on. The vector is 1 at row `k`, and below that column `k` of `v`.
inline void reflect(const Matrix& x, Index left, const Matrix& v, Index k, double tau) {
    each(left, tau == 0 ? 0 : x.columns, [&](Index j) {
        double overlap = x(k, j);
        for (Index i = k + 1; i < x.rows; i++) overlap += v(i, k) * x(i, j);
        x(k, j) -= overlap *= tau;
        for (Index i = k + 1; i < x.rows; i++) x(i, j) -= overlap * v(i, k);
    });
}

// Householder's method with LAPACK's signs. `x` becomes r, with zeros below, and q has `width` columns.
__global__ void __launch_bounds__(MOST_THREADS)
qr(double* x, double* factors, double* scratch, Index m, Index n, Index width) {
    Index steps = op::minimum(m, n);
    Matrix a(x, m, n), q(factors, m, width), taus(scratch, 1, steps);
    for (Index k = 0; k < steps; k++) {
        double largest = 0, squares = 0;
        for (Index i = k + 1; i < m; i++) largest = op::maximum(largest, fabs(a(i, k)));
        for (Index i = k + 1; i < m && largest != 0; i++) squares += op::pow(a(i, k) / largest, 2.0);
        double head = shared_value(a(k, k));
        double diagonal = -copysign(hypot(head, largest * sqrt(squares)), head);
        double tau = largest == 0 ? 0 : (diagonal - head) / diagonal;
        if (threadIdx.x == 0) taus(0, k) = tau;
        if (largest != 0) each(k, m, [&](Index i) { a(i, k) = i == k ? diagonal : a(i, k) / (head - diagonal); });
        reflect(a, k + 1, a, k, tau);
    }
    each(q, 0, 0, [&](Index i, Index j) { q(i, j) = i == j; });
    for (Index k = steps - 1; k >= 0; k--) reflect(q, k, a, k, taus(0, k));
    each(a, 0, 0, [&](Index i, Index j) { if (i > j) a(i, j) = 0; });
}
