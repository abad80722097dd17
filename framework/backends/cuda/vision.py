"""The cuda kernels for the vision ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend


@loop_kernel()
def _kept_boxes__loop(
    sample: Place, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> str:
    return """
    for (Integer i = Integer(0); i < N; ++i) {
        Integer clashes = Integer(0);
        clashes = team.split(clashes);
        if (!team.share(Integer(0), i, [&](Integer j) {
            if (out[sample * N + j]) {
                Real boxes_value = boxes[(sample * N + i) * Integer(4) + Integer(2)];
                Real boxes_value_2 = boxes[(sample * N + j) * Integer(4) + Integer(2)];
                Real boxes_value_3 = boxes[(sample * N + i) * Integer(4)];
                Real boxes_value_4 = boxes[(sample * N + j) * Integer(4)];
                Real result = op::maximum(op::minimum(boxes_value, boxes_value_2) - op::maximum(boxes_value_3, boxes_value_4), Real(0.0));
                Real boxes_value_5 = boxes[(sample * N + i) * Integer(4) + Integer(3)];
                Real boxes_value_6 = boxes[(sample * N + j) * Integer(4) + Integer(3)];
                Real boxes_value_7 = boxes[(sample * N + i) * Integer(4) + Integer(1)];
                Real boxes_value_8 = boxes[(sample * N + j) * Integer(4) + Integer(1)];
                Real result_2 = op::maximum(op::minimum(boxes_value_5, boxes_value_6) - op::maximum(boxes_value_7, boxes_value_8), Real(0.0));
                Real shared = result * result_2;
                Real result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7);
                Real result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8);
                Real union_2 = result_3 + result_4 - shared;
                if (op::bit_and(union_2 != Real(0.0), shared / union_2 > iou_threshold)) {
                    clashes += Integer(1);
                }
            }
            return true;
        })) return false;
        clashes = team.add(clashes);
        team.alone([&] { out.set(sample * N + i, clashes == Integer(0)); });
    }
    """


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ]
)
def _pool_regions__loop(
    sample: Place,
    k: Place,
    c: Place,
    i: Place,
    j: Place,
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
) -> str:
    return """
    Real chosen = op::where(aligned, Real(0.5), Real(0.0));
    Real result = boxes[(sample * K + k) * Integer(5) + Integer(1)] * spatial_scale - chosen;
    Real result_2 = boxes[(sample * K + k) * Integer(5) + Integer(2)] * spatial_scale - chosen;
    Integer image = Integer(boxes[(sample * K + k) * Integer(5)]);
    Real result_3 = boxes[(sample * K + k) * Integer(5) + Integer(3)] * spatial_scale - chosen;
    Real extent = result_3 - result;
    Real result_4 = op::where(aligned, extent, op::maximum(extent, Real(1.0))) / Real(columns);
    Real result_5 = boxes[(sample * K + k) * Integer(5) + Integer(4)] * spatial_scale - chosen;
    Real extent_2 = result_5 - result_2;
    Real result_6 = op::where(aligned, extent_2, op::maximum(extent_2, Real(1.0))) / Real(rows);
    bool is_above = sampling_ratio > Integer(0);
    Integer result_7 = op::where(is_above, sampling_ratio, op::minimum(Integer(op::ceil(result_6)), Integer(4) * H + Integer(64)));
    Integer result_8 = op::where(is_above, sampling_ratio, op::minimum(Integer(op::ceil(result_4)), Integer(4) * W + Integer(64)));
    Real total = Real(0.0);
    total = team.split(total);
    if (!team.share(Integer(0), result_7, [&](Integer p) {
        for (Integer q = Integer(0); q < result_8; ++q) {
            Real at_row = result_2 + (Real(i) + (Real(p) + Real(0.5)) / Real(result_7)) * result_6;
            Real at_column = result + (Real(j) + (Real(q) + Real(0.5)) / Real(result_8)) * result_4;
            Real result_9 = Real(0.0);
            bool both = op::bit_and(Real(-1.0) <= at_row, at_row <= Real(H));
            if (op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column <= Real(W))))) {
                result_9 = Real(0.0);
            } else {
                Real inner_row = op::minimum(op::maximum(at_row, Real(0.0)), Real(H) - Real(1.0));
                Real inner_column = op::minimum(op::maximum(at_column, Real(0.0)), Real(W) - Real(1.0));
                Integer top = Integer(inner_row);
                Integer left = Integer(inner_column);
                Integer bottom = op::minimum(top + Integer(1), H - Integer(1));
                Integer right = op::minimum(left + Integer(1), W - Integer(1));
                Real down = inner_row - Real(top);
                Real across = inner_column - Real(left);
                if (!(op::bit_and(image >= Integer(0), image < N))) return team.fail(1);
                if (!(op::bit_and(top >= Integer(0), top < H))) return team.fail(1);
                if (!(op::bit_and(left >= Integer(0), left < W))) return team.fail(1);
                if (!(op::bit_and(right >= Integer(0), right < W))) return team.fail(2);
                Real product_slope = Real(1.0) - across;
                Real upper = product_slope * x[(((sample * N + image) * C + c) * H + top) * W + left] + across * x[(((sample * N + image) * C + c) * H + top) * W + right];
                if (!(op::bit_and(bottom >= Integer(0), bottom < H))) return team.fail(3);
                Real lower = product_slope * x[(((sample * N + image) * C + c) * H + bottom) * W + left] + across * x[(((sample * N + image) * C + c) * H + bottom) * W + right];
                Real result_10 = (Real(1.0) - down) * upper + down * lower;
                result_9 = result_10;
            }
            total += result_9;
        }
        return true;
    })) return false;
    total = team.add(total);
    team.alone([&] { out.set((((sample * K + k) * C + c) * rows + i) * columns + j, total / Real(op::maximum(result_7 * result_8, Integer(1)))); });
    """


@loop_kernel(
    sums={"x_grad": (1, 3, 4, 5)},
    channels={"x_grad": (2, -3, "grad_out", -3)},
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ],
    repeats_checks=True,
)
def _pool_regions__loop_backward(
    sample: Place,
    k: Place,
    c: Place,
    i: Place,
    j: Place,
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
) -> str:
    return """
    Real chosen = op::where(aligned, Real(0.5), Real(0.0));
    Real result = boxes[(sample * K + k) * Integer(5) + Integer(1)] * spatial_scale - chosen;
    Real result_2 = boxes[(sample * K + k) * Integer(5) + Integer(2)] * spatial_scale - chosen;
    Integer image = Integer(boxes[(sample * K + k) * Integer(5)]);
    Real result_3 = boxes[(sample * K + k) * Integer(5) + Integer(3)] * spatial_scale - chosen;
    Real extent = result_3 - result;
    Real result_4 = op::where(aligned, extent, op::maximum(extent, Real(1.0))) / Real(columns);
    Real result_5 = boxes[(sample * K + k) * Integer(5) + Integer(4)] * spatial_scale - chosen;
    Real extent_2 = result_5 - result_2;
    Real result_6 = op::where(aligned, extent_2, op::maximum(extent_2, Real(1.0))) / Real(rows);
    bool is_above = sampling_ratio > Integer(0);
    Integer result_7 = op::where(is_above, sampling_ratio, op::minimum(Integer(op::ceil(result_6)), Integer(4) * H + Integer(64)));
    Integer result_8 = op::where(is_above, sampling_ratio, op::minimum(Integer(op::ceil(result_4)), Integer(4) * W + Integer(64)));
    Real grad_out_value = grad_out[(((sample * K + k) * C + c) * rows + i) * columns + j];
    Real ratio = grad_out_value / Real(op::maximum(result_7 * result_8, Integer(1)));
    Real d_total = op::where(op::bit_and(grad_out_value == Real(0.0), ratio != ratio), Real(0.0), ratio);
    if (!team.share(Integer(0), result_7, [&](Integer p) {
        for (Integer q = Integer(0); q < result_8; ++q) {
            Real at_row = result_2 + (Real(i) + (Real(p) + Real(0.5)) / Real(result_7)) * result_6;
            Real at_column = result + (Real(j) + (Real(q) + Real(0.5)) / Real(result_8)) * result_4;
            bool both = op::bit_and(Real(-1.0) <= at_row, at_row <= Real(H));
            if (op::bit_not(op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column <= Real(W)))))) {
                Real inner_row = op::minimum(op::maximum(at_row, Real(0.0)), Real(H) - Real(1.0));
                Real inner_column = op::minimum(op::maximum(at_column, Real(0.0)), Real(W) - Real(1.0));
                Integer top = Integer(inner_row);
                Integer left = Integer(inner_column);
                Integer bottom = op::minimum(top + Integer(1), H - Integer(1));
                Integer right = op::minimum(left + Integer(1), W - Integer(1));
                Real down = inner_row - Real(top);
                Real across = inner_column - Real(left);
                if (!(op::bit_and(image >= Integer(0), image < N))) return team.fail(1);
                if (!(op::bit_and(top >= Integer(0), top < H))) return team.fail(1);
                if (!(op::bit_and(left >= Integer(0), left < W))) return team.fail(1);
                if (!(op::bit_and(right >= Integer(0), right < W))) return team.fail(2);
                if (!(op::bit_and(bottom >= Integer(0), bottom < H))) return team.fail(3);
                Real d_upper = d_total * (Real(1.0) - down);
                Real d_lower = d_total * down;
                Real product_slope = Real(1.0) - across;
                Real d_x_value = d_lower * product_slope;
                Real d_x_value_2 = d_lower * across;
                x_grad.add((((sample * N + image) * C + c) * H + bottom) * W + right, d_x_value_2);
                x_grad.add((((sample * N + image) * C + c) * H + bottom) * W + left, d_x_value);
                Real d_x_value_3 = d_upper * product_slope;
                Real d_x_value_4 = d_upper * across;
                x_grad.add((((sample * N + image) * C + c) * H + top) * W + right, d_x_value_4);
                x_grad.add((((sample * N + image) * C + c) * H + top) * W + left, d_x_value_3);
            }
        }
        return true;
    })) return false;
    """


class VisionKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: DeviceArray, iou_threshold: float) -> DeviceArray:
        work = Loops("kept_boxes", [boxes])
        vmap_shape = boxes.shape[:-2]
        samples = math.prod(vmap_shape)
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, samples, N, 4)
        out = work.zeros(bool, samples, N)
        _kept_boxes__loop.run(
            work, (samples,), iou_threshold, N, boxes, out, width=max(max(0, 0), N)
        )
        return work.result(out, *vmap_shape, N)

    def _pool_regions(
        self,
        x: DeviceArray,
        boxes: DeviceArray,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> DeviceArray:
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
            width=32,
        )
        return work.result(out, *vmap_shape, K, C, rows, columns)

    def _pool_regions__backward(
        self,
        wanted: Wanted,
        grad_out: DeviceArray,
        x: DeviceArray,
        boxes: DeviceArray,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Gradients[DeviceArray]:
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
            width=32,
        )
        return work.gradients(x_grad)
