"""Matrix products: cuBLASLt reads Float operands where they lie, and a plain kernel does the rest."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from framework.backends.cuda.kernels.rows import as_rows
from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import copy, cropped, filled, padded
from framework.backends.cuda.runtime.device import Matrices, Product
from framework.backends.cuda.runtime.launch import Launch, instance, source_file
from framework.backends.strided.layout import Layout, axes_of, dense, merged, planned, walk
from framework.trait.dtypes import Shape, code_of, is_narrow

_BLAS_LIMIT = 2**31
# With rows that are not multiples of 16 bytes, as of 50,257 logits, a 16-bit product is six times slower.
_ALIGNED, _LEAST_PADDED_SIDE, _LEAST_PADDED = 8, 256, 1 << 31


class _Plan(NamedTuple):
    out: Layout
    multiply: Callable[..., None] | None = None  # None if there is nothing to add up
    # For each operand that has to be copied first, the shape to copy it in.
    copies: tuple[Shape | None, Shape | None] | None = None
    pads: bool = False


def _matrices(x: Layout, batch: Shape, transposed: bool) -> Matrices | None:
    """None unless cuBLAS can read them."""
    *outer, down, across = x.strides_for((*batch, 0, 0))
    stack, (rows, columns) = merged(axes_of(batch, outer)), x.shape[-2:]
    stride = stack[0][1][0] if stack else 0
    if x.phase is None or len(stack) > 1 or stride < 0:
        return None
    if (across == 1 or columns == 1) and (down >= columns or rows == 1):
        return Matrices(transposed, max(down, columns), stride, x.phase)
    if (down == 1 or rows == 1) and (across >= rows or columns == 1):
        return Matrices(not transposed, max(across, rows), stride, x.phase)
    return None


def _copy_shape(x: Layout, batch: Shape) -> Shape:
    """One matrix serves a whole batch; a stack that is repeated in part is written out."""
    return x.shape if math.prod(x.shape[:-2]) == 1 else (*batch, *x.shape[-2:])


def _plain(product: Product) -> Launch:
    dtype, count, rows, columns, depth, a, b, _ = product
    (a_down, a_across), (b_down, b_across) = (
        (1, x.pitch) if x.by_columns else (x.pitch, 1) for x in (a, b)
    )
    axes = axes_of((count, rows, columns), (a.stride, a_down, 0), (b.stride, 0, b_across))
    rank, places = walk(axes, 2)
    size = count * rows * columns
    kernel = instance(source_file("matmul.cu"), "multiply", dtype, rank)
    return Launch(kernel, size, "QQQ", size, places, depth, a_across, b_down)


@planned
def _plan(
    a: Layout, b: Layout, transpose_a: bool, transpose_b: bool, has_bias: bool = False
) -> _Plan:
    rows, depth = a.shape[:-3:-1] if transpose_a else a.shape[-2:]
    columns = b.shape[-2 if transpose_b else -1]
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    out = dense(a.dtype, (*batch, rows, columns))
    if out.size == 0 or depth == 0:
        return _Plan(out)
    left, right = _matrices(a, batch, transpose_a), _matrices(b, batch, transpose_b)
    if left is None or right is None:
        copies = None if left else _copy_shape(a, batch), None if right else _copy_shape(b, batch)
        return _Plan(out, copies=copies)
    is_large = (
        min(rows, columns, depth) >= _LEAST_PADDED_SIDE and rows * columns * depth >= _LEAST_PADDED
    )
    if is_large and is_narrow(a.dtype) and (columns | left.pitch | right.pitch) % _ALIGNED:
        return _Plan(out, pads=True)
    product = Product(a.dtype, math.prod(batch), rows, columns, depth, left, right, has_bias)
    sizes = (product.batch, rows, columns, depth, left.pitch, right.pitch)
    for_blas = code_of(a.dtype) == "f" and max(sizes) < _BLAS_LIMIT
    routine = device.current.routine(product) if for_blas else None
    return _Plan(out, routine if routine or has_bias else _plain(product))


def matmul(a: DeviceArray, b: DeviceArray, transpose_a: bool, transpose_b: bool) -> DeviceArray:
    layout, multiply, copies, pads = _plan(a.layout, b.layout, transpose_a, transpose_b)
    if copies:
        return matmul(_copied(a, copies[0]), _copied(b, copies[1]), transpose_a, transpose_b)
    if pads:
        return cropped(matmul(_aligned(a), _aligned(b), transpose_a, transpose_b), layout.shape)
    if multiply is None:
        return filled(layout.shape, 0, layout.dtype)
    out = allocate(layout)
    multiply(a.word, b.word, out.word)
    return out


def _aligned(x: DeviceArray) -> DeviceArray:
    """With zeros that make both sizes of its matrices fit the tensor cores' loads."""
    shape = (*x.shape[:-2], *[-(-size // _ALIGNED) * _ALIGNED for size in x.shape[-2:]])
    is_fit = shape == x.shape and max(x.layout.strides[-2:]) % _ALIGNED == 0
    return x if is_fit else padded(x, dense(x.dtype, shape))


def with_bias(x: DeviceArray, weight: DeviceArray, bias: DeviceArray) -> DeviceArray | None:
    """`x @ weight.T + bias` for two matrices and a row, if one kernel can do it."""
    layout, multiply, _, _ = _plan(x.layout, weight.layout, False, True, True)
    if multiply is None or bias.shape != layout.shape[1:]:
        return None
    out, bias = allocate(layout), as_rows(bias)
    multiply(x.word, weight.word, out.word, bias.word)
    return out


def _copied(x: DeviceArray, shape: Shape | None) -> DeviceArray:
    if shape is None:
        return x
    x = views.expand(x, shape)
    if x.layout.strides[-2] != 1:
        return copy(x)
    # Transposed matrices stay so, which lets the copy read along their columns.
    swapped = (*range(x.ndim - 2), x.ndim - 1, x.ndim - 2)
    return views.permute(copy(views.permute(x, swapped)), swapped)
