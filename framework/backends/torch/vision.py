"""The torch kernels for the vision ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


@loop_kernel()
def _kept_boxes__loop(
    lanes: Lanes, sample: Place, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> None:
    for i in lanes.along(lanes.integer(0), N):
        clashes = lanes.cell(lanes.integer(0))
        for j in lanes.across(lanes.integer(0), i):
            for _ in lanes.where(out[sample * N + j]):
                boxes_value = boxes[(sample * N + i) * lanes.integer(4) + lanes.integer(2)]
                boxes_value_2 = boxes[(sample * N + j) * lanes.integer(4) + lanes.integer(2)]
                boxes_value_3 = boxes[(sample * N + i) * lanes.integer(4)]
                boxes_value_4 = boxes[(sample * N + j) * lanes.integer(4)]
                result = torch.maximum(
                    torch.minimum(boxes_value, boxes_value_2)
                    - torch.maximum(boxes_value_3, boxes_value_4),
                    lanes.real(0.0),
                )
                boxes_value_5 = boxes[(sample * N + i) * lanes.integer(4) + lanes.integer(3)]
                boxes_value_6 = boxes[(sample * N + j) * lanes.integer(4) + lanes.integer(3)]
                boxes_value_7 = boxes[(sample * N + i) * lanes.integer(4) + lanes.integer(1)]
                boxes_value_8 = boxes[(sample * N + j) * lanes.integer(4) + lanes.integer(1)]
                result_2 = torch.maximum(
                    torch.minimum(boxes_value_5, boxes_value_6)
                    - torch.maximum(boxes_value_7, boxes_value_8),
                    lanes.real(0.0),
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                for _ in lanes.where((union != lanes.real(0)) & (shared / union > iou_threshold)):
                    clashes.combine("add", lanes.integer(1))
        out[sample * N + i] = clashes.value == lanes.integer(0)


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
    chosen = torch.where(aligned, lanes.real(0.5), lanes.real(0.0))
    result = boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(1)] * spatial_scale - chosen
    result_2 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(2)] * spatial_scale - chosen
    )
    image = lanes.integer(boxes[(sample * K + k) * lanes.integer(5)])
    result_3 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(3)] * spatial_scale - chosen
    )
    extent = result_3 - result
    result_4 = torch.where(aligned, extent, torch.maximum(extent, lanes.real(1.0))) / lanes.real(
        columns
    )
    result_5 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(4)] * spatial_scale - chosen
    )
    extent_2 = result_5 - result_2
    result_6 = torch.where(
        aligned, extent_2, torch.maximum(extent_2, lanes.real(1.0))
    ) / lanes.real(rows)
    is_above = sampling_ratio > lanes.integer(0)
    result_7 = torch.where(
        is_above,
        sampling_ratio,
        torch.minimum(
            lanes.integer(torch.ceil(result_6)), lanes.integer(4) * H + lanes.integer(64)
        ),
    )
    result_8 = torch.where(
        is_above,
        sampling_ratio,
        torch.minimum(
            lanes.integer(torch.ceil(result_4)), lanes.integer(4) * W + lanes.integer(64)
        ),
    )
    total = lanes.cell(lanes.real(0.0))
    for p in lanes.across(lanes.integer(0), result_7):
        for q in lanes.across(lanes.integer(0), result_8):
            at_row = (
                result_2
                + (lanes.real(i) + (lanes.real(p) + lanes.real(0.5)) / lanes.real(result_7))
                * result_6
            )
            at_column = (
                result
                + (lanes.real(j) + (lanes.real(q) + lanes.real(0.5)) / lanes.real(result_8))
                * result_4
            )
            result_9 = lanes.cell(lanes.real(0))
            both = (lanes.real(-1) <= at_row) & (at_row <= lanes.real(H))
            for _ in lanes.where(
                torch.bitwise_not(
                    both & ((lanes.real(-1) <= at_column) & (at_column <= lanes.real(W)))
                )
            ):
                result_9.set(lanes.real(0.0))
            for _ in lanes.otherwise():
                inner_row = torch.minimum(
                    torch.maximum(at_row, lanes.real(0.0)), lanes.real(H) - lanes.real(1.0)
                )
                inner_column = torch.minimum(
                    torch.maximum(at_column, lanes.real(0.0)), lanes.real(W) - lanes.real(1.0)
                )
                top = lanes.integer(inner_row)
                left = lanes.integer(inner_column)
                bottom = torch.minimum(top + lanes.integer(1), H - lanes.integer(1))
                right = torch.minimum(left + lanes.integer(1), W - lanes.integer(1))
                down = inner_row - lanes.real(top)
                across = inner_column - lanes.real(left)
                lanes.require((image >= lanes.integer(0)) & (image < N), 1)
                lanes.require((top >= lanes.integer(0)) & (top < H), 1)
                lanes.require((left >= lanes.integer(0)) & (left < W), 1)
                lanes.require((right >= lanes.integer(0)) & (right < W), 2)
                product_slope = lanes.real(1) - across
                upper = (
                    product_slope * x[(((sample * N + image) * C + c) * H + top) * W + left]
                    + across * x[(((sample * N + image) * C + c) * H + top) * W + right]
                )
                lanes.require((bottom >= lanes.integer(0)) & (bottom < H), 3)
                lower = (
                    product_slope * x[(((sample * N + image) * C + c) * H + bottom) * W + left]
                    + across * x[(((sample * N + image) * C + c) * H + bottom) * W + right]
                )
                result_10 = (lanes.real(1) - down) * upper + down * lower
                result_9.set(result_10)
            total.combine("add", result_9.value)
    out[(((sample * K + k) * C + c) * rows + i) * columns + j] = total.value / lanes.real(
        torch.maximum(result_7 * result_8, lanes.integer(1))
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
    chosen = torch.where(aligned, lanes.real(0.5), lanes.real(0.0))
    result = boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(1)] * spatial_scale - chosen
    result_2 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(2)] * spatial_scale - chosen
    )
    image = lanes.integer(boxes[(sample * K + k) * lanes.integer(5)])
    result_3 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(3)] * spatial_scale - chosen
    )
    extent = result_3 - result
    result_4 = torch.where(aligned, extent, torch.maximum(extent, lanes.real(1.0))) / lanes.real(
        columns
    )
    result_5 = (
        boxes[(sample * K + k) * lanes.integer(5) + lanes.integer(4)] * spatial_scale - chosen
    )
    extent_2 = result_5 - result_2
    result_6 = torch.where(
        aligned, extent_2, torch.maximum(extent_2, lanes.real(1.0))
    ) / lanes.real(rows)
    is_above = sampling_ratio > lanes.integer(0)
    result_7 = torch.where(
        is_above,
        sampling_ratio,
        torch.minimum(
            lanes.integer(torch.ceil(result_6)), lanes.integer(4) * H + lanes.integer(64)
        ),
    )
    result_8 = torch.where(
        is_above,
        sampling_ratio,
        torch.minimum(
            lanes.integer(torch.ceil(result_4)), lanes.integer(4) * W + lanes.integer(64)
        ),
    )
    grad_out_value = grad_out[(((sample * K + k) * C + c) * rows + i) * columns + j]
    ratio = grad_out_value / lanes.real(torch.maximum(result_7 * result_8, lanes.integer(1)))
    d_total = torch.where(
        (grad_out_value == lanes.real(0)) & (ratio != ratio), lanes.real(0), ratio
    )
    for p in lanes.across(lanes.integer(0), result_7):
        for q in lanes.across(lanes.integer(0), result_8):
            at_row = (
                result_2
                + (lanes.real(i) + (lanes.real(p) + lanes.real(0.5)) / lanes.real(result_7))
                * result_6
            )
            at_column = (
                result
                + (lanes.real(j) + (lanes.real(q) + lanes.real(0.5)) / lanes.real(result_8))
                * result_4
            )
            both = (lanes.real(-1) <= at_row) & (at_row <= lanes.real(H))
            for _ in lanes.where(
                torch.bitwise_not(
                    torch.bitwise_not(
                        both & ((lanes.real(-1) <= at_column) & (at_column <= lanes.real(W)))
                    )
                )
            ):
                inner_row = torch.minimum(
                    torch.maximum(at_row, lanes.real(0.0)), lanes.real(H) - lanes.real(1.0)
                )
                inner_column = torch.minimum(
                    torch.maximum(at_column, lanes.real(0.0)), lanes.real(W) - lanes.real(1.0)
                )
                top = lanes.integer(inner_row)
                left = lanes.integer(inner_column)
                bottom = torch.minimum(top + lanes.integer(1), H - lanes.integer(1))
                right = torch.minimum(left + lanes.integer(1), W - lanes.integer(1))
                down = inner_row - lanes.real(top)
                across = inner_column - lanes.real(left)
                lanes.require((image >= lanes.integer(0)) & (image < N), 1)
                lanes.require((top >= lanes.integer(0)) & (top < H), 1)
                lanes.require((left >= lanes.integer(0)) & (left < W), 1)
                lanes.require((right >= lanes.integer(0)) & (right < W), 2)
                lanes.require((bottom >= lanes.integer(0)) & (bottom < H), 3)
                d_upper = d_total * (lanes.real(1) - down)
                d_lower = d_total * down
                product_slope = lanes.real(1) - across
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


class VisionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: TorchTensor, iou_threshold: float) -> TorchTensor:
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
        x: TorchTensor,
        boxes: TorchTensor,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> TorchTensor:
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
        grad_out: TorchTensor,
        x: TorchTensor,
        boxes: TorchTensor,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Gradients[TorchTensor]:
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
