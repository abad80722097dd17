"""The wgpu kernels for the vision ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend


@loop_kernel(slots=3)
def _kept_boxes__loop(
    sample: Place, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var clashes = keep_int(2, Integer(0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            if load_out(sample * N + j) {
                let boxes_value = load_boxes((sample * N + i) * Integer(4) + Integer(2));
                let boxes_value_2 = load_boxes((sample * N + j) * Integer(4) + Integer(2));
                let boxes_value_3 = load_boxes((sample * N + i) * Integer(4));
                let boxes_value_4 = load_boxes((sample * N + j) * Integer(4));
                let result = maximum<Real>(minimum<Real>(boxes_value, boxes_value_2) - maximum<Real>(boxes_value_3, boxes_value_4), Real(0.0));
                let boxes_value_5 = load_boxes((sample * N + i) * Integer(4) + Integer(3));
                let boxes_value_6 = load_boxes((sample * N + j) * Integer(4) + Integer(3));
                let boxes_value_7 = load_boxes((sample * N + i) * Integer(4) + Integer(1));
                let boxes_value_8 = load_boxes((sample * N + j) * Integer(4) + Integer(1));
                let result_2 = maximum<Real>(minimum<Real>(boxes_value_5, boxes_value_6) - maximum<Real>(boxes_value_7, boxes_value_8), Real(0.0));
                let shared_2 = result * result_2;
                let result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7);
                let result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8);
                let union_2 = result_3 + result_4 - shared_2;
                if bitwise_and<bool>(ne<Real>(union_2, Real(0.0)), gt<Real>(div<Real>(shared_2, union_2), iou_threshold)) {
                    clashes = keep_int(2, clashes + (Integer(1)));
                }
            }
        }
        store_out(sample * N + i, eq<Integer>(clashes, Integer(0)));
    }
    """


@loop_kernel(
    slots=16,
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ],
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
    let chosen = keep_float(1, select(Real(0.0), Real(0.5), aligned));
    let result = keep_float(2, load_boxes((sample * K + k) * Integer(5) + Integer(1)) * spatial_scale - chosen);
    let result_2 = keep_float(3, load_boxes((sample * K + k) * Integer(5) + Integer(2)) * spatial_scale - chosen);
    let image = keep_int(4, cast<Real, Integer>(load_boxes((sample * K + k) * Integer(5))));
    let result_3 = keep_float(5, load_boxes((sample * K + k) * Integer(5) + Integer(3)) * spatial_scale - chosen);
    let extent = keep_float(6, result_3 - fenced(result));
    let result_4 = keep_float(7, div<Real>(select(maximum<Real>(extent, Real(1.0)), extent, aligned), cast<Integer, Real>(columns)));
    let result_5 = keep_float(8, load_boxes((sample * K + k) * Integer(5) + Integer(4)) * spatial_scale - chosen);
    let extent_2 = keep_float(9, result_5 - fenced(result_2));
    let result_6 = keep_float(10, div<Real>(select(maximum<Real>(extent_2, Real(1.0)), extent_2, aligned), cast<Integer, Real>(rows)));
    let is_above = keep_bool(11, gt<Integer>(sampling_ratio, Integer(0)));
    let result_7 = keep_int(12, select(minimum<Integer>(cast<Real, Integer>(ceil<Real>(result_6)), Integer(4) * H + Integer(64)), sampling_ratio, is_above));
    let result_8 = keep_int(13, select(minimum<Integer>(cast<Real, Integer>(ceil<Real>(result_4)), Integer(4) * W + Integer(64)), sampling_ratio, is_above));
    var total = keep_float(14, Real(0.0));
    for (var p = keep_int(15, Integer(0)); p < result_7; p = keep_int(15, p + 1)) {
        if pauses(15) { return PAUSED; }
        for (var q = keep_int(16, Integer(0)); q < result_8; q = keep_int(16, q + 1)) {
            if pauses(16) { return PAUSED; }
            let at_row = result_2 + (cast<Integer, Real>(i) + div<Real>(cast<Integer, Real>(p) + Real(0.5), cast<Integer, Real>(result_7))) * result_6;
            let at_column = result + (cast<Integer, Real>(j) + div<Real>(cast<Integer, Real>(q) + Real(0.5), cast<Integer, Real>(result_8))) * result_4;
            var result_9 = Real(0.0);
            let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), le<Real>(at_row, cast<Integer, Real>(H)));
            if bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), le<Real>(at_column, cast<Integer, Real>(W))))) {
                result_9 = Real(0.0);
            } else {
                let inner_row = minimum<Real>(maximum<Real>(at_row, Real(0.0)), cast<Integer, Real>(H) - Real(1.0));
                let inner_column = minimum<Real>(maximum<Real>(at_column, Real(0.0)), cast<Integer, Real>(W) - Real(1.0));
                let top = cast<Real, Integer>(inner_row);
                let left = cast<Real, Integer>(inner_column);
                let bottom = minimum<Integer>(top + Integer(1), H - Integer(1));
                let right = minimum<Integer>(left + Integer(1), W - Integer(1));
                let down = inner_row - cast<Integer, Real>(top);
                let across = inner_column - cast<Integer, Real>(left);
                if fails(bitwise_and<bool>(ge<Integer>(image, Integer(0)), lt<Integer>(image, N))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(top, Integer(0)), lt<Integer>(top, H))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(left, Integer(0)), lt<Integer>(left, W))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(right, Integer(0)), lt<Integer>(right, W))) { return 2u; }
                let product_slope = Real(1.0) - across;
                let upper = product_slope * load_x((((sample * N + image) * C + c) * H + top) * W + left) + across * load_x((((sample * N + image) * C + c) * H + top) * W + right);
                if fails(bitwise_and<bool>(ge<Integer>(bottom, Integer(0)), lt<Integer>(bottom, H))) { return 3u; }
                let lower = product_slope * load_x((((sample * N + image) * C + c) * H + bottom) * W + left) + across * load_x((((sample * N + image) * C + c) * H + bottom) * W + right);
                let result_10 = (Real(1.0) - down) * upper + down * lower;
                result_9 = result_10;
            }
            total = keep_float(14, total + (result_9));
        }
    }
    store_out((((sample * K + k) * C + c) * rows + i) * columns + j, div<Real>(total, cast<Integer, Real>(maximum<Integer>(result_7 * result_8, Integer(1)))));
    """


@loop_kernel(
    slots=18,
    sums={"x_grad": (1, 3, 4)},
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ],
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
    let chosen = keep_float(1, select(Real(0.0), Real(0.5), aligned));
    let result = keep_float(2, load_boxes((sample * K + k) * Integer(5) + Integer(1)) * spatial_scale - chosen);
    let result_2 = keep_float(3, load_boxes((sample * K + k) * Integer(5) + Integer(2)) * spatial_scale - chosen);
    let image = keep_int(4, cast<Real, Integer>(load_boxes((sample * K + k) * Integer(5))));
    let result_3 = keep_float(5, load_boxes((sample * K + k) * Integer(5) + Integer(3)) * spatial_scale - chosen);
    let extent = keep_float(6, result_3 - fenced(result));
    let result_4 = keep_float(7, div<Real>(select(maximum<Real>(extent, Real(1.0)), extent, aligned), cast<Integer, Real>(columns)));
    let result_5 = keep_float(8, load_boxes((sample * K + k) * Integer(5) + Integer(4)) * spatial_scale - chosen);
    let extent_2 = keep_float(9, result_5 - fenced(result_2));
    let result_6 = keep_float(10, div<Real>(select(maximum<Real>(extent_2, Real(1.0)), extent_2, aligned), cast<Integer, Real>(rows)));
    let is_above = keep_bool(11, gt<Integer>(sampling_ratio, Integer(0)));
    let result_7 = keep_int(12, select(minimum<Integer>(cast<Real, Integer>(ceil<Real>(result_6)), Integer(4) * H + Integer(64)), sampling_ratio, is_above));
    let result_8 = keep_int(13, select(minimum<Integer>(cast<Real, Integer>(ceil<Real>(result_4)), Integer(4) * W + Integer(64)), sampling_ratio, is_above));
    let grad_out_value = keep_float(14, load_grad_out((((sample * K + k) * C + c) * rows + i) * columns + j));
    let ratio = keep_float(15, div<Real>(grad_out_value, cast<Integer, Real>(maximum<Integer>(result_7 * result_8, Integer(1)))));
    let d_total = keep_float(16, select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(ratio, ratio))));
    for (var p = keep_int(17, Integer(0)); p < result_7; p = keep_int(17, p + 1)) {
        if pauses(17) { return PAUSED; }
        for (var q = keep_int(18, Integer(0)); q < result_8; q = keep_int(18, q + 1)) {
            if pauses(18) { return PAUSED; }
            let at_row = result_2 + (cast<Integer, Real>(i) + div<Real>(cast<Integer, Real>(p) + Real(0.5), cast<Integer, Real>(result_7))) * result_6;
            let at_column = result + (cast<Integer, Real>(j) + div<Real>(cast<Integer, Real>(q) + Real(0.5), cast<Integer, Real>(result_8))) * result_4;
            let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), le<Real>(at_row, cast<Integer, Real>(H)));
            if bitwise_not<bool>(bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), le<Real>(at_column, cast<Integer, Real>(W)))))) {
                let inner_row = minimum<Real>(maximum<Real>(at_row, Real(0.0)), cast<Integer, Real>(H) - Real(1.0));
                let inner_column = minimum<Real>(maximum<Real>(at_column, Real(0.0)), cast<Integer, Real>(W) - Real(1.0));
                let top = cast<Real, Integer>(inner_row);
                let left = cast<Real, Integer>(inner_column);
                let bottom = minimum<Integer>(top + Integer(1), H - Integer(1));
                let right = minimum<Integer>(left + Integer(1), W - Integer(1));
                let down = inner_row - cast<Integer, Real>(top);
                let across = inner_column - cast<Integer, Real>(left);
                if fails(bitwise_and<bool>(ge<Integer>(image, Integer(0)), lt<Integer>(image, N))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(top, Integer(0)), lt<Integer>(top, H))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(left, Integer(0)), lt<Integer>(left, W))) { return 1u; }
                if fails(bitwise_and<bool>(ge<Integer>(right, Integer(0)), lt<Integer>(right, W))) { return 2u; }
                if fails(bitwise_and<bool>(ge<Integer>(bottom, Integer(0)), lt<Integer>(bottom, H))) { return 3u; }
                let d_upper = d_total * (Real(1.0) - down);
                let d_lower = d_total * down;
                let product_slope = Real(1.0) - across;
                let d_x_value = d_lower * product_slope;
                let d_x_value_2 = d_lower * across;
                add_x_grad((((sample * N + image) * C + c) * H + bottom) * W + right, d_x_value_2);
                add_x_grad((((sample * N + image) * C + c) * H + bottom) * W + left, d_x_value);
                let d_x_value_3 = d_upper * product_slope;
                let d_x_value_4 = d_upper * across;
                add_x_grad((((sample * N + image) * C + c) * H + top) * W + right, d_x_value_4);
                add_x_grad((((sample * N + image) * C + c) * H + top) * W + left, d_x_value_3);
            }
        }
    }
    """


class VisionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: WgpuArray, iou_threshold: float) -> WgpuArray:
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
        x: WgpuArray,
        boxes: WgpuArray,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> WgpuArray:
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
        grad_out: WgpuArray,
        x: WgpuArray,
        boxes: WgpuArray,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Gradients[WgpuArray]:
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
