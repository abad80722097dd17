"""Softmax and layer normalisation, each in one launch. They give None for rows that do not suit."""

from __future__ import annotations

import math
from collections.abc import Mapping

from framework.backends.wgpu.kernels.sums import total
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import contiguous, convert
from framework.backends.wgpu.runtime.shader import Argument, Shader, source_file
from framework.backends.wgpu.runtime.teams import LANES, LONGEST_ROW, SOURCE, team_for
from framework.trait.dtypes import DType, working_dtype


def suits(x: WgpuArray, columns: int) -> bool:
    return x.size > 0 and columns <= LONGEST_ROW


def row_shader(name: str, **constants: DType | bool) -> Shader:
    return Shader(
        SOURCE + source_file("rows.wgsl") + source_file(name), LANES, LANES=LANES, **constants
    )


def run_rows(
    shader: Shader, x: WgpuArray, columns: int, writes: Mapping[str, WgpuArray], **others: Argument
) -> None:
    team, rows = team_for(columns), x.size // columns
    groups = -(-rows * team // LANES)
    shader.run_groups(groups, writes, x=x, rows=rows, columns=columns, team=team, **others)


def along(name: str, log: bool, dim: int, x: WgpuArray, **others: WgpuArray) -> WgpuArray | None:
    """Run softmax.wgsl or softmax_backward.wgsl along an axis."""
    if not x.ndim or not suits(x, x.shape[dim]):
        return None
    last = x.ndim - 1
    x, others = (
        views.move_axis(x, dim, last),
        {key: views.move_axis(array, dim, last) for key, array in others.items()},
    )
    out = empty(x.shape, x.dtype)
    run_rows(row_shader(name, LOG=log), x, x.shape[last], {"out": out}, **others)
    return views.move_axis(out, last, dim)


def _optional(stand_in: WgpuArray, **arrays: WgpuArray | None) -> dict[str, Argument]:
    """A shader needs all its buffers, so another stands in for one that is missing."""
    found: dict[str, Argument] = {}
    for name, array in arrays.items():
        found |= {name: array or stand_in, f"has_{name}": array is not None}
    return found


def layer_norm(
    x: WgpuArray, rank: int, weight: WgpuArray | None, bias: WgpuArray | None, eps: float
) -> WgpuArray | None:
    columns = math.prod(x.shape[-rank:])
    if not suits(x, columns):
        return None
    x, out = contiguous(x), empty(x.shape, x.dtype)
    affine = _optional(x, weight=weight, bias=bias)
    run_rows(row_shader("layer_norm.wgsl"), x, columns, {"out": out}, eps=float(eps), **affine)
    return out


def layer_norm_backward(
    slope: WgpuArray, x: WgpuArray, rank: int, eps: float, weight: WgpuArray | None
) -> tuple[WgpuArray, WgpuArray, WgpuArray] | None:
    columns = math.prod(x.shape[-rank:])
    if not suits(x, columns):
        return None
    slope, x, rows = contiguous(slope), contiguous(x), (x.size // columns, *x.shape[-rank:])
    out, shares = empty(x.shape, x.dtype), empty(rows, working_dtype(x.dtype))
    run_rows(
        row_shader("layer_norm_backward.wgsl"),
        x,
        columns,
        {"out": out, "shares": shares},
        slope=slope,
        eps=float(eps),
        **_optional(x, weight=weight),
    )
    return out, convert(total(shares), x.dtype), total(views.reshape(slope, rows))
