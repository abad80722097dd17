"""The numpy kernels for the vision ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def _kept_boxes__loop(
    lanes: Lanes, sample: Place, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> None:
    for i in lanes.along(0, N):
        clashes = lanes.cell(0)
        for j in lanes.across(0, i):
            for _ in lanes.where(out[sample * N + j]):
                boxes_value = boxes[(sample * N + i) * 4 + 2]
                boxes_value_2 = boxes[(sample * N + j) * 4 + 2]
                boxes_value_3 = boxes[(sample * N + i) * 4]
                boxes_value_4 = boxes[(sample * N + j) * 4]
                result = np.maximum(
                    np.minimum(boxes_value, boxes_value_2)
                    - np.maximum(boxes_value_3, boxes_value_4),
                    0.0,
                )
                boxes_value_5 = boxes[(sample * N + i) * 4 + 3]
                boxes_value_6 = boxes[(sample * N + j) * 4 + 3]
                boxes_value_7 = boxes[(sample * N + i) * 4 + 1]
                boxes_value_8 = boxes[(sample * N + j) * 4 + 1]
                result_2 = np.maximum(
                    np.minimum(boxes_value_5, boxes_value_6)
                    - np.maximum(boxes_value_7, boxes_value_8),
                    0.0,
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                for _ in lanes.where((union != 0) & (shared / union > iou_threshold)):
                    clashes.combine("add", 1)
        out[sample * N + i] = clashes.value == 0


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ]
)
def _pool_regions__loop(
    lanes: Lanes,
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
) -> None:
    chosen = np.where(aligned, np.asarray(0.5, lanes.real), 0.0)
    result = boxes[(sample * K + k) * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[(sample * K + k) * 5 + 2] * spatial_scale - chosen
    image = special.to_int(boxes[(sample * K + k) * 5], lanes.integer)
    result_3 = boxes[(sample * K + k) * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = np.where(aligned, extent, np.maximum(extent, 1.0)) / np.asarray(columns, lanes.real)
    result_5 = boxes[(sample * K + k) * 5 + 4] * spatial_scale - chosen
    extent_2 = result_5 - result_2
    result_6 = np.where(aligned, extent_2, np.maximum(extent_2, 1.0)) / np.asarray(rows, lanes.real)
    is_above = sampling_ratio > 0
    result_7 = np.where(
        is_above,
        sampling_ratio,
        np.minimum(special.to_int(np.ceil(result_6), lanes.integer), 4 * H + 64),
    )
    result_8 = np.where(
        is_above,
        sampling_ratio,
        np.minimum(special.to_int(np.ceil(result_4), lanes.integer), 4 * W + 64),
    )
    total = lanes.cell(np.asarray(0.0, lanes.real))
    for p in lanes.across(0, result_7):
        for q in lanes.across(0, result_8):
            at_row = (
                result_2
                + (
                    np.asarray(i, lanes.real)
                    + (np.asarray(p, lanes.real) + 0.5) / np.asarray(result_7, lanes.real)
                )
                * result_6
            )
            at_column = (
                result
                + (
                    np.asarray(j, lanes.real)
                    + (np.asarray(q, lanes.real) + 0.5) / np.asarray(result_8, lanes.real)
                )
                * result_4
            )
            result_9 = lanes.cell(np.asarray(0, lanes.real))
            both = (-1 <= at_row) & (at_row <= np.asarray(H, lanes.real))
            for _ in lanes.where(
                np.invert(both & ((-1 <= at_column) & (at_column <= np.asarray(W, lanes.real))))
            ):
                result_9.set(np.asarray(0.0, lanes.real))
            for _ in lanes.otherwise():
                inner_row = np.minimum(np.maximum(at_row, 0.0), np.asarray(H, lanes.real) - 1.0)
                inner_column = np.minimum(
                    np.maximum(at_column, 0.0), np.asarray(W, lanes.real) - 1.0
                )
                top = special.to_int(inner_row, lanes.integer)
                left = special.to_int(inner_column, lanes.integer)
                bottom = np.minimum(top + 1, H - 1)
                right = np.minimum(left + 1, W - 1)
                down = inner_row - np.asarray(top, lanes.real)
                across = inner_column - np.asarray(left, lanes.real)
                lanes.require((image >= 0) & (image < N), 1)
                lanes.require((top >= 0) & (top < H), 1)
                lanes.require((left >= 0) & (left < W), 1)
                lanes.require((right >= 0) & (right < W), 2)
                product_slope = 1 - across
                upper = (
                    product_slope * x[(((sample * N + image) * C + c) * H + top) * W + left]
                    + across * x[(((sample * N + image) * C + c) * H + top) * W + right]
                )
                lanes.require((bottom >= 0) & (bottom < H), 3)
                lower = (
                    product_slope * x[(((sample * N + image) * C + c) * H + bottom) * W + left]
                    + across * x[(((sample * N + image) * C + c) * H + bottom) * W + right]
                )
                result_10 = (1 - down) * upper + down * lower
                result_9.set(result_10)
            total.combine("add", result_9.value)
    out[(((sample * K + k) * C + c) * rows + i) * columns + j] = total.value / np.asarray(
        np.maximum(result_7 * result_8, 1), lanes.real
    )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ]
)
def _pool_regions__loop_backward(
    lanes: Lanes,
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
) -> None:
    chosen = np.where(aligned, np.asarray(0.5, lanes.real), 0.0)
    result = boxes[(sample * K + k) * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[(sample * K + k) * 5 + 2] * spatial_scale - chosen
    image = special.to_int(boxes[(sample * K + k) * 5], lanes.integer)
    result_3 = boxes[(sample * K + k) * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = np.where(aligned, extent, np.maximum(extent, 1.0)) / np.asarray(columns, lanes.real)
    result_5 = boxes[(sample * K + k) * 5 + 4] * spatial_scale - chosen
    extent_2 = result_5 - result_2
    result_6 = np.where(aligned, extent_2, np.maximum(extent_2, 1.0)) / np.asarray(rows, lanes.real)
    is_above = sampling_ratio > 0
    result_7 = np.where(
        is_above,
        sampling_ratio,
        np.minimum(special.to_int(np.ceil(result_6), lanes.integer), 4 * H + 64),
    )
    result_8 = np.where(
        is_above,
        sampling_ratio,
        np.minimum(special.to_int(np.ceil(result_4), lanes.integer), 4 * W + 64),
    )
    grad_out_value = grad_out[(((sample * K + k) * C + c) * rows + i) * columns + j]
    ratio = grad_out_value / np.asarray(np.maximum(result_7 * result_8, 1), lanes.real)
    d_total = np.where((grad_out_value == 0) & (ratio != ratio), 0, ratio)
    for p in lanes.across(0, result_7):
        for q in lanes.across(0, result_8):
            at_row = (
                result_2
                + (
                    np.asarray(i, lanes.real)
                    + (np.asarray(p, lanes.real) + 0.5) / np.asarray(result_7, lanes.real)
                )
                * result_6
            )
            at_column = (
                result
                + (
                    np.asarray(j, lanes.real)
                    + (np.asarray(q, lanes.real) + 0.5) / np.asarray(result_8, lanes.real)
                )
                * result_4
            )
            both = (-1 <= at_row) & (at_row <= np.asarray(H, lanes.real))
            for _ in lanes.where(
                np.invert(
                    np.invert(both & ((-1 <= at_column) & (at_column <= np.asarray(W, lanes.real))))
                )
            ):
                inner_row = np.minimum(np.maximum(at_row, 0.0), np.asarray(H, lanes.real) - 1.0)
                inner_column = np.minimum(
                    np.maximum(at_column, 0.0), np.asarray(W, lanes.real) - 1.0
                )
                top = special.to_int(inner_row, lanes.integer)
                left = special.to_int(inner_column, lanes.integer)
                bottom = np.minimum(top + 1, H - 1)
                right = np.minimum(left + 1, W - 1)
                down = inner_row - np.asarray(top, lanes.real)
                across = inner_column - np.asarray(left, lanes.real)
                lanes.require((image >= 0) & (image < N), 1)
                lanes.require((top >= 0) & (top < H), 1)
                lanes.require((left >= 0) & (left < W), 1)
                lanes.require((right >= 0) & (right < W), 2)
                lanes.require((bottom >= 0) & (bottom < H), 3)
                d_upper = d_total * (1 - down)
                d_lower = d_total * down
                product_slope = 1 - across
                d_x_value = d_lower * product_slope
                d_x_value_2 = d_lower * across
                x_grad.combine(
                    "add", (((sample * N + image) * C + c) * H + bottom) * W + right, d_x_value_2
                )
                x_grad.combine(
                    "add", (((sample * N + image) * C + c) * H + bottom) * W + left, d_x_value
                )
                d_x_value_3 = d_upper * product_slope
                d_x_value_4 = d_upper * across
                x_grad.combine(
                    "add", (((sample * N + image) * C + c) * H + top) * W + right, d_x_value_4
                )
                x_grad.combine(
                    "add", (((sample * N + image) * C + c) * H + top) * W + left, d_x_value_3
                )


class VisionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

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
