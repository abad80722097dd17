"""The numba kernels for the vision ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def _kept_boxes__loop(
    real: Real, sample: Place, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> int:
    for i in range(N):
        clashes = 0
        for j in range(i):
            if out[sample * N + j] != 0:
                boxes_value = boxes[(sample * N + i) * 4 + 2]
                boxes_value_2 = boxes[(sample * N + j) * 4 + 2]
                boxes_value_3 = boxes[(sample * N + i) * 4]
                boxes_value_4 = boxes[(sample * N + j) * 4]
                result = vmath.maximum(
                    vmath.minimum(boxes_value, boxes_value_2)
                    - vmath.maximum(boxes_value_3, boxes_value_4),
                    real(0.0),
                )
                boxes_value_5 = boxes[(sample * N + i) * 4 + 3]
                boxes_value_6 = boxes[(sample * N + j) * 4 + 3]
                boxes_value_7 = boxes[(sample * N + i) * 4 + 1]
                boxes_value_8 = boxes[(sample * N + j) * 4 + 1]
                result_2 = vmath.maximum(
                    vmath.minimum(boxes_value_5, boxes_value_6)
                    - vmath.maximum(boxes_value_7, boxes_value_8),
                    real(0.0),
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                if (union != real(0)) & (shared / union > iou_threshold):
                    clashes += 1
        out[sample * N + i] = clashes == 0
    return 0


@loop_kernel(
    lanes=4,
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ],
)
def _pool_regions__loop(
    real: Real,
    sample: Place,
    k: Place,
    c: Place,
    i: Place,
    first_j: Place,
    lanes: Lanes,
    rows: int,
    columns: int,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
    N: int,
    C: int,
    H: int,
    W: int,
    K: int,
    x: Read[float],
    boxes: Read[float],
    out: Write[float],
) -> int:
    total = lane_row(real)
    chosen = vmath.where(aligned, real(0.5), real(0.0))
    result = boxes[(sample * K + k) * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[(sample * K + k) * 5 + 2] * spatial_scale - chosen
    image = vmath.to_int(boxes[(sample * K + k) * 5], vmath.int64)
    result_3 = boxes[(sample * K + k) * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = vmath.where(aligned, extent, vmath.maximum(extent, real(1.0))) / real(columns)
    result_5 = boxes[(sample * K + k) * 5 + 4] * spatial_scale - chosen
    extent_2 = result_5 - result_2
    result_6 = vmath.where(aligned, extent_2, vmath.maximum(extent_2, real(1.0))) / real(rows)
    is_above = sampling_ratio > 0
    result_7 = vmath.where(
        is_above,
        sampling_ratio,
        vmath.minimum(vmath.to_int(vmath.ceil(result_6), vmath.int64), 4 * H + 64),
    )
    result_8 = vmath.where(
        is_above,
        sampling_ratio,
        vmath.minimum(vmath.to_int(vmath.ceil(result_4), vmath.int64), 4 * W + 64),
    )
    for lane in range(lanes):
        lanes_are_apart()
        total[lane] = real(0.0)
    for p in range(result_7):
        for q in range(result_8):
            at_row = result_2 + (real(i) + (real(p) + real(0.5)) / real(result_7)) * result_6
            both = (real(-1) <= at_row) & (at_row <= real(H))
            at_column_row = lane_row(real)
            for lane in range(lanes):
                lanes_are_apart()
                j = first_j + lane
                at_column = result + (real(j) + (real(q) + real(0.5)) / real(result_8)) * result_4
                at_column_row[lane] = at_column
            for lane in range(lanes):
                result_9 = real(0)
                at_column = at_column_row[lane]
                if vmath.invert(both & ((real(-1) <= at_column) & (at_column <= real(W)))):
                    result_9 = real(0.0)
                else:
                    inner_row = vmath.minimum(vmath.maximum(at_row, real(0.0)), real(H) - real(1.0))
                    inner_column = vmath.minimum(
                        vmath.maximum(at_column, real(0.0)), real(W) - real(1.0)
                    )
                    top = vmath.to_int(inner_row, vmath.int64)
                    left = vmath.to_int(inner_column, vmath.int64)
                    bottom = vmath.minimum(top + 1, H - 1)
                    right = vmath.minimum(left + 1, W - 1)
                    down = inner_row - real(top)
                    across = inner_column - real(left)
                    if not ((image >= 0) & (image < N)):
                        return 1
                    if not ((top >= 0) & (top < H)):
                        return 1
                    if not ((left >= 0) & (left < W)):
                        return 1
                    if not ((right >= 0) & (right < W)):
                        return 2
                    product_slope = real(1) - across
                    upper = (
                        product_slope * x[(((sample * N + image) * C + c) * H + top) * W + left]
                        + across * x[(((sample * N + image) * C + c) * H + top) * W + right]
                    )
                    if not ((bottom >= 0) & (bottom < H)):
                        return 3
                    lower = (
                        product_slope * x[(((sample * N + image) * C + c) * H + bottom) * W + left]
                        + across * x[(((sample * N + image) * C + c) * H + bottom) * W + right]
                    )
                    result_10 = (real(1) - down) * upper + down * lower
                    result_9 = result_10
                total[lane] += result_9
    for lane in range(lanes):
        lanes_are_apart()
        j = first_j + lane
        out[(((sample * K + k) * C + c) * rows + i) * columns + j] = total[lane] / real(
            vmath.maximum(result_7 * result_8, 1)
        )
    return 0


@loop_kernel(
    lanes=4,
    sums={"x_grad": (1, 3, 4)},
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ],
)
def _pool_regions__loop_backward(
    real: Real,
    sample: Place,
    k: Place,
    c: Place,
    i: Place,
    first_j: Place,
    lanes: Lanes,
    rows: int,
    columns: int,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
    N: int,
    C: int,
    H: int,
    W: int,
    K: int,
    grad_out: Read[float],
    boxes: Read[float],
    x_grad: Write[float],
) -> int:
    chosen = vmath.where(aligned, real(0.5), real(0.0))
    result = boxes[(sample * K + k) * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[(sample * K + k) * 5 + 2] * spatial_scale - chosen
    image = vmath.to_int(boxes[(sample * K + k) * 5], vmath.int64)
    result_3 = boxes[(sample * K + k) * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = vmath.where(aligned, extent, vmath.maximum(extent, real(1.0))) / real(columns)
    result_5 = boxes[(sample * K + k) * 5 + 4] * spatial_scale - chosen
    extent_2 = result_5 - result_2
    result_6 = vmath.where(aligned, extent_2, vmath.maximum(extent_2, real(1.0))) / real(rows)
    is_above = sampling_ratio > 0
    result_7 = vmath.where(
        is_above,
        sampling_ratio,
        vmath.minimum(vmath.to_int(vmath.ceil(result_6), vmath.int64), 4 * H + 64),
    )
    result_8 = vmath.where(
        is_above,
        sampling_ratio,
        vmath.minimum(vmath.to_int(vmath.ceil(result_4), vmath.int64), 4 * W + 64),
    )
    d_total_row = lane_row(real)
    for lane in range(lanes):
        lanes_are_apart()
        j = first_j + lane
        grad_out_value = grad_out[(((sample * K + k) * C + c) * rows + i) * columns + j]
        ratio = grad_out_value / real(vmath.maximum(result_7 * result_8, 1))
        d_total = vmath.where((grad_out_value == real(0)) & (ratio != ratio), real(0), ratio)
        d_total_row[lane] = d_total
    for p in range(result_7):
        for q in range(result_8):
            at_row = result_2 + (real(i) + (real(p) + real(0.5)) / real(result_7)) * result_6
            both = (real(-1) <= at_row) & (at_row <= real(H))
            at_column_row = lane_row(real)
            for lane in range(lanes):
                lanes_are_apart()
                j = first_j + lane
                at_column = result + (real(j) + (real(q) + real(0.5)) / real(result_8)) * result_4
                at_column_row[lane] = at_column
            for lane in range(lanes):
                d_total = d_total_row[lane]
                at_column = at_column_row[lane]
                if vmath.invert(
                    vmath.invert(both & ((real(-1) <= at_column) & (at_column <= real(W))))
                ):
                    inner_row = vmath.minimum(vmath.maximum(at_row, real(0.0)), real(H) - real(1.0))
                    inner_column = vmath.minimum(
                        vmath.maximum(at_column, real(0.0)), real(W) - real(1.0)
                    )
                    top = vmath.to_int(inner_row, vmath.int64)
                    left = vmath.to_int(inner_column, vmath.int64)
                    bottom = vmath.minimum(top + 1, H - 1)
                    right = vmath.minimum(left + 1, W - 1)
                    down = inner_row - real(top)
                    across = inner_column - real(left)
                    if not ((image >= 0) & (image < N)):
                        return 1
                    if not ((top >= 0) & (top < H)):
                        return 1
                    if not ((left >= 0) & (left < W)):
                        return 1
                    if not ((right >= 0) & (right < W)):
                        return 2
                    if not ((bottom >= 0) & (bottom < H)):
                        return 3
                    d_upper = d_total * (real(1) - down)
                    d_lower = d_total * down
                    product_slope = real(1) - across
                    d_x_value = d_lower * product_slope
                    d_x_value_2 = d_lower * across
                    x_grad[(((sample * N + image) * C + c) * H + bottom) * W + right] += d_x_value_2
                    x_grad[(((sample * N + image) * C + c) * H + bottom) * W + left] += d_x_value
                    d_x_value_3 = d_upper * product_slope
                    d_x_value_4 = d_upper * across
                    x_grad[(((sample * N + image) * C + c) * H + top) * W + right] += d_x_value_4
                    x_grad[(((sample * N + image) * C + c) * H + top) * W + left] += d_x_value_3
    return 0


class VisionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: Array, iou_threshold: float) -> Array:
        work = Loops("kept_boxes", [boxes])
        vmap_shape = boxes.shape[:-2]
        samples = math.prod(vmap_shape)
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, samples, N, 4)
        out = work.zeros(bool, samples, N)
        _kept_boxes__loop.run(work, (samples,), iou_threshold, N, boxes, out)
        return work.result(out, *vmap_shape, N)

    def _pool_regions(
        self,
        x: Array,
        boxes: Array,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Array:
        work = Loops(
            "pool_regions", [x, boxes], rows=rows, columns=columns, sampling_ratio=sampling_ratio
        )
        vmap_shape = x.shape[:-4]
        samples = math.prod(vmap_shape)
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = boxes.shape[-2]
        x = work.read(x, float, samples, N, C, H, W)
        boxes = work.read(boxes, float, samples, K, 5)
        out = work.empty(float, samples, K, C, rows, columns)
        _pool_regions__loop.run(
            work,
            (samples, K, C, rows, columns),
            rows,
            columns,
            spatial_scale,
            sampling_ratio,
            aligned,
            N,
            C,
            H,
            W,
            K,
            x,
            boxes,
            out,
        )
        return work.result(out, *vmap_shape, K, C, rows, columns)

    def _pool_regions__backward(
        self,
        wanted: Wanted,
        grad_out: Array,
        x: Array,
        boxes: Array,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Gradients[Array]:
        work = Loops(
            "pool_regions",
            [grad_out, x, boxes],
            rows=rows,
            columns=columns,
            sampling_ratio=sampling_ratio,
        )
        vmap_shape = x.shape[:-4]
        samples = math.prod(vmap_shape)
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = boxes.shape[-2]
        grad_out = work.read(grad_out, float, samples, K, C, rows, columns)
        boxes = work.read(boxes, float, samples, K, 5)
        x_grad = work.gradient(wanted[0])
        _pool_regions__loop_backward.run(
            work,
            (samples, K, C, rows, columns),
            rows,
            columns,
            spatial_scale,
            sampling_ratio,
            aligned,
            N,
            C,
            H,
            W,
            K,
            grad_out,
            boxes,
            x_grad,
        )
        return work.gradients(x_grad)
