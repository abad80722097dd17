"""The numpy kernels for the pooling ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in x[n, c, top, left]"),
        (IndexError, "an index is out of range in x[n, c, top, right]"),
        (IndexError, "an index is out of range in x[n, c, bottom, left]"),
    ]
)
def _pool_regions__loop(
    lanes: Lanes,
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
    x: Read[float],
    boxes: Read[float],
    out: Write[float],
) -> None:
    chosen = np.where(aligned, np.asarray(0.5, lanes.real), 0.0)
    result = boxes[k * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[k * 5 + 2] * spatial_scale - chosen
    image = special.to_int(boxes[k * 5], lanes.integer)
    result_3 = boxes[k * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = np.where(aligned, extent, np.maximum(extent, 1.0)) / np.asarray(columns, lanes.real)
    result_5 = boxes[k * 5 + 4] * spatial_scale - chosen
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
                    product_slope * x[((image * C + c) * H + top) * W + left]
                    + across * x[((image * C + c) * H + top) * W + right]
                )
                lanes.require((bottom >= 0) & (bottom < H), 3)
                lower = (
                    product_slope * x[((image * C + c) * H + bottom) * W + left]
                    + across * x[((image * C + c) * H + bottom) * W + right]
                )
                result_10 = (1 - down) * upper + down * lower
                result_9.set(result_10)
            total.combine("add", result_9.value)
    out[((k * C + c) * rows + i) * columns + j] = total.value / np.asarray(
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
    grad_out: Read[float],
    boxes: Read[float],
    x_grad: Write[float],
) -> None:
    chosen = np.where(aligned, np.asarray(0.5, lanes.real), 0.0)
    result = boxes[k * 5 + 1] * spatial_scale - chosen
    result_2 = boxes[k * 5 + 2] * spatial_scale - chosen
    image = special.to_int(boxes[k * 5], lanes.integer)
    result_3 = boxes[k * 5 + 3] * spatial_scale - chosen
    extent = result_3 - result
    result_4 = np.where(aligned, extent, np.maximum(extent, 1.0)) / np.asarray(columns, lanes.real)
    result_5 = boxes[k * 5 + 4] * spatial_scale - chosen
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
    grad_out_value = grad_out[((k * C + c) * rows + i) * columns + j]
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
                x_grad.combine("add", ((image * C + c) * H + bottom) * W + right, d_x_value_2)
                x_grad.combine("add", ((image * C + c) * H + bottom) * W + left, d_x_value)
                d_x_value_3 = d_upper * product_slope
                d_x_value_4 = d_upper * across
                x_grad.combine("add", ((image * C + c) * H + top) * W + right, d_x_value_4)
                x_grad.combine("add", ((image * C + c) * H + top) * W + left, d_x_value_3)


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    x: Read[float],
    indices: Read[int],
    out: Write[float],
) -> None:
    for i in lanes.along(0, L):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= 0) & (indices_value < size), 1)
        out[batch * size + indices_value] = x[batch * L + i]


@loop_kernel()
def _unpool__loop_backward_part1(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    size: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> None:
    d_out[place * size + place_2] = grad_out[place * size + place_2]


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_backward_part2(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    indices: Read[int],
    x_grad: Write[float],
    d_out: Update[float],
) -> None:
    for i in lanes.along(0, L, descending=True):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= 0) & (indices_value < size), 1)
        d_out_value = d_out[batch * size + indices_value]
        d_out[batch * size + indices_value] = np.asarray(0, lanes.real)
        x_grad[batch * L + i] = d_out_value


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_second_part1(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    grad_x_grad: Read[float],
    indices: Read[int],
    d_d_out: Write[float],
) -> None:
    for i in lanes.along(0, L):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= 0) & (indices_value < size), 1)
        d_d_out[batch * size + indices_value] = np.asarray(0, lanes.real)
        d_d_out.combine("add", batch * size + indices_value, grad_x_grad[batch * L + i])


@loop_kernel()
def _unpool__loop_second_part2(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    size: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> None:
    d_grad_out[place * size + place_2] = d_d_out[place * size + place_2]


class PoolingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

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
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = boxes.shape[-2]
        x = work.read(x, float, N, C, H, W)
        boxes = work.read(boxes, float, K, 5)
        out = work.empty(float, K, C, rows, columns)
        _pool_regions__loop.run(
            work,
            (K, C, rows, columns),
            rows,
            columns,
            spatial_scale,
            sampling_ratio,
            aligned,
            N,
            C,
            H,
            W,
            x,
            boxes,
            out,
        )
        return work.result(out, K, C, rows, columns)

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
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = boxes.shape[-2]
        grad_out = work.read(grad_out, float, K, C, rows, columns)
        boxes = work.read(boxes, float, K, 5)
        x_grad = work.gradient(wanted[0])
        _pool_regions__loop_backward.run(
            work,
            (K, C, rows, columns),
            rows,
            columns,
            spatial_scale,
            sampling_ratio,
            aligned,
            N,
            C,
            H,
            W,
            grad_out,
            boxes,
            x_grad,
        )
        return work.gradients(x_grad)

    def _unpool(self, x: Array, indices: Array, size: int) -> Array:
        work = Loops("unpool", [x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        x = work.read(x, float, items, L)
        indices = work.read(indices, int, items, L)
        out = work.zeros(float, items, size)
        _unpool__loop.run(work, (items,), size, L, x, indices, out)
        return work.result(out, *batch_shape, size)

    def _unpool__backward(
        self, wanted: Wanted, grad_out: Array, x: Array, indices: Array, size: int
    ) -> Gradients[Array]:
        work = Loops("unpool", [grad_out, x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        grad_out = work.read(grad_out, float, items, size)
        indices = work.read(indices, int, items, L)
        x_grad = work.gradient(wanted[0], zeroed=False)
        d_out = work.empty(float, items, size)
        _unpool__loop_backward_part1.run(work, (items, size), size, grad_out, d_out)
        _unpool__loop_backward_part2.run(work, (items,), size, L, indices, x_grad, d_out)
        return work.gradients(x_grad)

    def _unpool__second(
        self,
        wanted: Wanted,
        grad_x_grad: Array | None,
        grad_out: Array,
        x: Array,
        indices: Array,
        size: int,
    ) -> Gradients[Array]:
        work = Loops("unpool", [grad_x_grad, grad_out, x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        grad_x_grad = work.read(grad_x_grad, float, items, L)
        indices = work.read(indices, int, items, L)
        d_grad_out = work.gradient(wanted[0], zeroed=False)
        d_x = work.gradient(wanted[1])
        d_d_out = work.zeros(float, items, size)
        _unpool__loop_second_part1.run(work, (items,), size, L, grad_x_grad, indices, d_d_out)
        _unpool__loop_second_part2.run(work, (items, size), size, d_grad_out, d_d_out)
        return work.gradients(d_grad_out, d_x)
