"""Loop programs that invite a wrong schedule or gradient, over the arguments of random_loops.py."""

# The axes of the result, and the body.
TRICKY = {
    "running_product": (
        "NM",
        """
for j in range(M):
    product = 1.0
    for i in range(N):
        product *= x[i, j]
        out[i, j] = product
""",
    ),
    "product_in_place": (
        "M",
        """
for j in range(M):
    out[j] = w[j]
for i, j in ndindex(N, M):
    out[j] *= x[i, j] if i != 1 else x[i, j] * 0.0 + y[i]
""",
    ),
    "prefix_sums": (
        "NM",
        """
for i, j in ndindex(N, M):
    out[i, j] = x[i, j]
for i in range(N):
    for j in range(1, M):
        out[i, j] += sin(out[i, j - 1])
""",
    ),
    "looks_parallel": (
        "NM",
        """
for i, j in ndindex(N, M):
    out[i, j] = tanh(x[i, j] + out[N - 1 - i, M - 1 - j])
""",
    ),
    "reads_ahead": (
        "NM",
        """
for i, j in ndindex(N, M):
    out[i, j] = x[i, j]
for i in range(N - 1):
    for j in range(1, M):
        out[i, j] = sin(out[i + 1, j - 1]) * out[i, j]
""",
    ),
    "wavefront": (
        "NM",
        """
for i in range(1, N):
    for j in range(M - 1):
        out[i, j] = tanh(out[i - 1, j + 1] + x[i, j])
""",
    ),
    "sum_read_inside": (
        "N",
        """
for i in range(N):
    total = 0.0
    for j in range(M):
        total += x[i, j] * cos(total)
    out[i] = total
""",
    ),
    "last_store_wins": (
        "M",
        """
for i in range(N):
    out[idx[i]] = y[i] * x[i, idx[i]]
""",
    ),
    "scatter_reads_back": (
        "M",
        """
for i in range(N):
    out[idx[i]] += tanh(out[idx[N - 1 - i]] + x[i, idx[i]])
""",
    ),
    "overlapping_windows": (
        "M",
        """
for i, j, p in ndindex(N, M - 1, 2):
    out[j + p] += x[i, j] * w[j + 1 - p]
""",
    ),
    "stale_scratch": (
        "NM",
        """
row = zeros(M)
for i in range(N):
    for j in range(M):
        if x[i, j] > 0.137:
            row[j] = x[i, j] * y[i]
    for j in range(M):
        out[i, j] = square(row[j])
""",
    ),
    "stale_scalar": (
        "NM",
        """
held = 0.5
for i, j in ndindex(N, M):
    if x[i, j] > 0.137:
        held = x[i, j] * w[j]
    out[i, j] = sin(held)
""",
    ),
    "swapped_rows": (
        "M",
        """
row = zeros(M)
spare = zeros(M)
for i in range(N):
    for j in range(M):
        spare[j] = tanh(x[i, j] + row[j] * row[(j + 1) % M] + 0.5 * spare[j])
    row, spare = spare, row
for j in range(M):
    out[j] = row[j]
""",
    ),
    "tied_maximum": (
        "N",
        """
for i in range(N):
    out[i] = max(x[i, j] for j in range(M)) * min(y[i], y[N - 1 - i], 0.5)
""",
    ),
    "chosen_index": (
        "N",
        """
best = zeros(N, dtype=Int)
for i, j in ndindex(N, M):
    if x[i, j] > x[i, best[i]] + 0.137:
        best[i] = j
for i in range(N):
    out[i] = x[i, best[i]] * w[best[i]]
""",
    ),
    "compaction": (
        "N",
        """
filled = 0
for i in range(N):
    if mask[i]:
        out[filled] = y[i] * sum(x[i, j] for j in range(M))
        filled += 1
""",
    ),
    "interpolation": (
        "NM",
        """
for i, j in ndindex(N, M):
    place = (M - 1) * sigmoid(x[i, j] + 0.137)
    low = int(place)
    out[i, j] = w[low] + (place - low) * (w[min(low + 1, M - 1)] - w[low])
""",
    ),
    "ragged_break": (
        "M",
        """
for j in range(M):
    h = w[j]
    for i in reversed(range(count[j])):
        h = sin(h * x[i, j] + 0.3)
        if h < -0.219:
            break
    out[j] = h
""",
    ),
    "untaken_branch": (
        "",
        """
for i, j in ndindex(N, M):
    out[()] += sqrt(x[i, j]) / x[i, j] if x[i, j] > 0.137 else x[i, j] ** 2
""",
    ),
    "swapped_cells": (
        "NM",
        """
for i, j in ndindex(N, M):
    out[i, j] = x[i, j]
for i, j in ndindex(N, M):
    out[i, j], out[i, idx[i]] = sin(out[i, idx[i]]), out[i, j] * w[j]
""",
    ),
}
