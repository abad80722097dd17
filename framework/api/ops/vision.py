"""The vision ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check, widening
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import along
from framework.api.kinds import KindT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.api.resampling import cubic_weights, resampling_taps, resized_axes
from framework.api.sizes import valid_shape
from framework.api.windows import per_axis, spatial_shape
from framework.trait.kinds import Bool, Float, Int, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _confine(
    place: Tensor[Float],
    length: int,
    padding_mode: Literal["zeros", "border", "reflection"],
    align_corners: bool = False,
) -> Tensor[Float]:
    """Places along an axis, brought inside it by clamping or reflection. `zeros` leaves them."""
    check.kind("confine", place, Float)
    length = check.integer("confine", "length", length)
    check.choice("confine", "padding_mode", padding_mode, "zeros", "border", "reflection")
    align_corners = check.flag("confine", "align_corners", align_corners)
    check.holds("confine", length > 0, "length > 0", length=length)
    if stored := widening.narrow_dtype(place):
        place = widening.widen(place)
    if padding_mode == "zeros":
        return widening.narrow(place.clone(), stored)
    low, span = (0.0, length - 1) if align_corners else (-0.5, length)
    if padding_mode == "reflection" and span > 0:
        phase = F.fmod((place - low).abs(), 2 * span)
        place = F.where(phase > span, 2 * span - phase, phase) + low
    # Unlike with `clamp`, a place on the edge gets no gradient.
    return widening.narrow(
        F.where(place <= 0, 0.0, F.where(place >= length - 1, length - 1, place)), stored
    )


def _kept_boxes(boxes: Tensor[Float], iou_threshold: float) -> Tensor[Bool]:
    """Whether each box overlaps no earlier kept one by more than `iou_threshold` of their union."""
    check.kind("kept_boxes", boxes, Float)
    check_sizes("kept_boxes", "boxes[N, 4]", boxes.shape)
    iou_threshold = check.number("kept_boxes", "iou_threshold", iou_threshold)
    return boxes.wrap(boxes.backend._kept_boxes(boxes.primitive, iou_threshold))


def _pool_regions(
    x: Tensor[Float],
    boxes: Tensor[Float],
    rows: int,
    columns: int,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
) -> Tensor[Float]:
    """The mean of bilinear samples in each bin of each box."""
    x, boxes = align("pool_regions", Float, x, boxes)
    check.untracked("pool_regions", "boxes", boxes)
    check_sizes("pool_regions", "x[N, C, H, W], boxes[K, 5]", x.shape, boxes.shape)
    N = x.shape[-4]
    H = x.shape[-2]
    W = x.shape[-1]
    K = boxes.shape[-2]
    rows = check.integer("pool_regions", "rows", rows)
    columns = check.integer("pool_regions", "columns", columns)
    spatial_scale = check.number("pool_regions", "spatial_scale", spatial_scale)
    sampling_ratio = check.integer("pool_regions", "sampling_ratio", sampling_ratio)
    aligned = check.flag("pool_regions", "aligned", aligned)
    check.holds(
        "pool_regions",
        rows > 0 and columns > 0,
        "rows > 0 and columns > 0",
        rows=rows,
        columns=columns,
    )
    if not (H > 0 and W > 0 and (N > 0 or K == 0)):
        raise ValueError(f"pool_regions: cannot sample the empty axes of shape {x.shape}")
    check.holds("pool_regions", rows >= 0, "rows >= 0", rows=rows)
    check.holds("pool_regions", columns >= 0, "columns >= 0", columns=columns)
    return x.wrap(
        x.backend._pool_regions(
            x.primitive, boxes.primitive, rows, columns, spatial_scale, sampling_ratio, aligned
        )
    )


def _resample(
    x: Tensor[Float],
    dim: int,
    size: int,
    step: float,
    mode: Literal["nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic", "area"],
    align_corners: bool = False,
    antialias: bool = False,
) -> Tensor[Float]:
    """One axis resized to `size` elements, which lie `step` old elements apart."""
    check.kind("resample", x, Float)
    dim = check.dim("resample", dim, x.ndim)
    size = check.integer("resample", "size", size)
    step = check.number("resample", "step", step)
    check.choice(
        "resample",
        "mode",
        mode,
        "nearest",
        "nearest-exact",
        "linear",
        "bilinear",
        "trilinear",
        "bicubic",
        "area",
    )
    align_corners = check.flag("resample", "align_corners", align_corners)
    antialias = check.flag("resample", "antialias", antialias)
    check.holds(
        "resample",
        x.ndim > 0 and x.shape[dim] > 0 and size > 0 and 0 < step < math.inf,
        "x.ndim > 0 and x.shape[dim] > 0 and size > 0 and 0 < step < inf",
        x=x,
        dim=dim,
        size=size,
        step=step,
    )
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    places, weights = resampling_taps(x, dim, size, step, mode, align_corners, antialias)
    taken = F._index_select(x, dim, places.int().flatten())
    if mode in ("nearest", "nearest-exact"):
        return widening.narrow(taken, stored)
    taps = taken.reshape(*x.shape[:dim], *places.shape, *x.shape[dim + 1 :])
    weights = weights.reshape(places.shape + (1,) * (x.ndim - dim - 1))
    # An infinity or NaN must not pass through a tap of no weight.
    return widening.narrow(F._times(taps, weights).sum(dim), stored)


@composite_op
def affine_grid(
    theta: Tensor[Float], size: Sequence[int], align_corners: bool | None = None
) -> Tensor[Float]:
    """The grid for `grid_sample` that applies a batch of affine maps.

    `size` is the result's (batch, channels, [depth,] height, width), and `theta` is (batch, 2, 3)
    or (batch, 3, 4). -1 and 1 are the outer edges of the corner elements, or their centres with
    `align_corners`.

    Args:
        theta: A tensor of kind Float.
        size: Needs `len(size) in (4, 5) and min(size[1:]) > 0`.

    Needs:
        theta.shape == (size[0], len(size) - 2, len(size) - 1)

    Example:
        >>> import framework as fw
        >>> theta = fw.tensor([[[1.0, 0.0, 0.0], [0.0, 1.0, 3.0]]])
        >>> fw.testing.assert_close(fw.affine_grid(theta, (1, 1, 1, 2)), [[[[-0.5, 3.0], [0.5, 3.0]]]])
    """
    check.kind("affine_grid", theta, Float)
    size = check.integers("affine_grid", "size", size)
    if align_corners is not None:
        align_corners = check.flag("affine_grid", "align_corners", align_corners)
    if not (len(size) in (4, 5) and min(size[1:]) > 0):
        raise ValueError(
            f"affine_grid: size must be (batch, channels, 2 or 3 more axes), none empty but the batch, got {size}"
        )
    if theta.shape != (size[0], len(size) - 2, len(size) - 1):
        raise ValueError(
            f"affine_grid: theta needs shape {(size[0], len(size) - 2, len(size) - 1)} for size {size}, got {theta.shape}"
        )
    check.holds(
        "affine_grid",
        valid_shape("affine_grid", (size[0], *size[2:], len(size))),
        "valid_shape((size[0], *size[2:], len(size)))",
        size=size,
    )
    if stored := widening.narrow_dtype(theta):
        theta = widening.widen(theta)
    sides = size[2:]
    # The coordinates, the width's first, and a 1 for the shift.
    columns: list[Tensor[Float]] = [F.ones(sides, dtype=theta.dtype, backend=theta.backend)]
    for axis, length in enumerate(sides):
        span = max(length - 1, 1) if align_corners else length
        centres = (
            F.arange(length, dtype=theta.dtype, backend=theta.backend) * 2 - (length - 1)
        ) / span
        columns.insert(0, along(centres, axis, sides))
    points = F.stack(columns, -1).reshape(math.prod(sides), len(columns))
    return widening.narrow((points @ theta.mT).reshape(size[0], *sides, len(sides)), stored)


@composite_op
def grid_sample(
    x: Tensor[Float],
    grid: Tensor[Float],
    mode: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
    padding_mode: Literal["zeros", "border", "reflection"] = "zeros",
    align_corners: bool | None = None,
) -> Tensor[Float]:
    """The values of (batch, channels, [depth,] height, width) at the points of `grid`.

    `grid` is (batch, *size, 2 or 3), with the coordinate along the width first. -1 and 1 are the
    outer edges of the corner elements, or their centres with `align_corners`. `padding_mode` says
    what lies beyond them.

    Args:
        x: A tensor of kind Float. Needs `0 not in x.shape[2:]`.
        grid: A tensor of kind Float.
        mode: "bilinear", "nearest" or "bicubic".
        padding_mode: "zeros", "border" or "reflection".

    Needs:
        x.ndim == grid.ndim and x.ndim in (4, 5) and grid.shape[0] == x.shape[0] and
            grid.shape[-1] == x.ndim - 2
        mode != "bicubic" or x.ndim == 4

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[0.0, 2.0], [4.0, 6.0]]]])
        >>> grid = fw.tensor([[[[0.0, 0.0], [1.0, -1.0]]]])
        >>> fw.testing.assert_close(fw.grid_sample(x, grid, align_corners=True), [[[[3.0, 2.0]]]])
    """
    x, grid = align("grid_sample", Float, x, grid, lift=False)
    check.choice("grid_sample", "mode", mode, "bilinear", "nearest", "bicubic")
    check.choice("grid_sample", "padding_mode", padding_mode, "zeros", "border", "reflection")
    if align_corners is not None:
        align_corners = check.flag("grid_sample", "align_corners", align_corners)
    if not (
        x.ndim == grid.ndim
        and x.ndim in (4, 5)
        and grid.shape[0] == x.shape[0]
        and grid.shape[-1] == x.ndim - 2
    ):
        raise ValueError(
            f"grid_sample: needs (batch, channels, 2 or 3 more axes) and a grid of (batch, as many axes, as many coordinates), got {x.shape} and {grid.shape}"
        )
    if 0 in x.shape[2:]:
        raise ValueError(f"grid_sample: cannot sample the empty axes of shape {x.shape}")
    if not (mode != "bicubic" or x.ndim == 4):
        raise ValueError(f"grid_sample: mode {mode!r} needs 4 axes, got shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        grid = widening.widen(grid)
    batch, channels, points = x.shape[0], x.shape[1], math.prod(grid.shape[1:-1])
    coordinates = grid.reshape(batch, 1, points, x.ndim - 2)
    # whole periods go first, which is exact
    if padding_mode == "reflection":
        coordinates = coordinates - 4 * (coordinates.detach() / 4).round()
    # These are (batch, taps, points), and each axis multiplies the taps.
    index = F.zeros((batch, 1, points), dtype=Int, backend=x.backend)
    weight = F.ones((batch, 1, points), dtype=grid.dtype, backend=x.backend)
    present = F.ones((batch, 1, points), dtype=Bool, backend=x.backend)
    for axis, length in enumerate(x.shape[2:]):
        unit = coordinates.narrow(3, x.ndim - 3 - axis, 1).squeeze(3) + 1
        place = unit * ((length - 1) / 2) if align_corners else unit * (length / 2) - 0.5
        if mode == "bicubic":
            below = place.detach().floor()
            near = F.cat([below + offset for offset in (-1, 0, 1, 2)], 1)
            near = F._confine(near, length, padding_mode, bool(align_corners))
            shares = F.cat(cubic_weights(place - below), 1)
        else:
            place = F._confine(place, length, padding_mode, bool(align_corners))
            if mode == "nearest":
                near, shares = place.detach().round(), place.ones_like()
            else:
                below = place.detach().floor()
                near, shares = (
                    F.cat([below, below + 1], 1),
                    F.cat([below + 1 - place, place - below], 1),
                )
        inside = (near >= 0) & (near <= length - 1)
        index = (
            index.unsqueeze(2) * length + F.where(inside, near, 0.0).int().unsqueeze(1)
        ).flatten(1, 2)
        weight = (weight.unsqueeze(2) * shares.unsqueeze(1)).flatten(1, 2)
        present = (present.unsqueeze(2) & inside.unsqueeze(1)).flatten(1, 2)
    planes = x.flatten(2)
    taken = F.gather(planes, 2, index.flatten(1).unsqueeze(1).expand(-1, channels, -1))
    taps = F.where(present.unsqueeze(1), taken.reshape(batch, channels, *index.shape[1:]), 0.0)
    y = (taps * weight.unsqueeze(1)).sum(2)
    return widening.narrow(y.reshape(batch, channels, *grid.shape[1:-1]), stored)


@composite_op
def interpolate(
    x: Tensor[Float],
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: Literal[
        "nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic", "area"
    ] = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor[Float]:
    """(batch, channels, *spatial) with its one to three spatial axes resized.

    Give `size` or `scale_factor`. `align_corners` maps the centres of the corner elements to each
    other, and not their outer edges. `recompute_scale_factor` samples by the ratio of the sizes,
    and not by the factor. `antialias` widens the bilinear or bicubic filter when shrinking.

    Args:
        x: A tensor of kind Float. Needs `3 <= x.ndim <= 5`.
        mode: "nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic" or "area".

    Needs:
        not antialias or mode in ("bilinear", "bicubic")
        size is None or not recompute_scale_factor

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[0.0, 4.0]]])
        >>> fw.testing.assert_close(fw.interpolate(x, size=4, mode="linear"), [[[0.0, 1.0, 3.0, 4.0]]])
    """
    check.kind("interpolate", x, Float)
    if size is not None:
        size = check.one_of("interpolate", "size", size, check.integer, check.integers)
    if scale_factor is not None:
        scale_factor = check.one_of(
            "interpolate", "scale_factor", scale_factor, check.number, check.numbers
        )
    check.choice(
        "interpolate",
        "mode",
        mode,
        "nearest",
        "nearest-exact",
        "linear",
        "bilinear",
        "trilinear",
        "bicubic",
        "area",
    )
    if align_corners is not None:
        align_corners = check.flag("interpolate", "align_corners", align_corners)
    if recompute_scale_factor is not None:
        recompute_scale_factor = check.flag(
            "interpolate", "recompute_scale_factor", recompute_scale_factor
        )
    antialias = check.flag("interpolate", "antialias", antialias)
    if not 3 <= x.ndim <= 5:
        raise ValueError(
            f"interpolate: expected batch, channels and 1 to 3 more axes, got shape {x.shape}"
        )
    if not (not antialias or mode in ("bilinear", "bicubic")):
        raise ValueError(f"interpolate: antialias is for bilinear and bicubic, not {mode!r}")
    if not (size is None or not recompute_scale_factor):
        raise ValueError("interpolate: recompute_scale_factor needs a scale_factor, not a size")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    rank = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}.get(mode)
    if rank is None and align_corners is not None:
        raise ValueError(f"interpolate: mode {mode!r} takes no align_corners")
    if rank is not None and rank != x.ndim - 2:
        raise ValueError(f"interpolate: mode {mode!r} needs {rank + 2} axes, got shape {x.shape}")
    axes = resized_axes(
        "interpolate",
        spatial_shape("interpolate", x, x.ndim - 2),
        size,
        scale_factor,
        not recompute_scale_factor,
    )
    y = x
    # The last axis is the slowest to pick from, so it goes while the tensor is smallest.
    grows = math.prod([new for new, _ in axes]) > math.prod(x.shape[2:])
    for dim in range(x.ndim - 1, 1, -1) if grows else range(2, x.ndim):
        new, step = axes[dim - 2]
        if mode == "nearest" and new == 2 * x.shape[dim]:
            step = 0.5
        # As in PyTorch, only these modes still sample by a factor that leaves the size as it was.
        shifts = step != 1 and mode in ("bicubic", "nearest-exact") and not antialias
        if new != x.shape[dim] or shifts:
            y = F._resample(y, dim, new, step, mode, bool(align_corners), antialias)
    return widening.narrow(y.clone(), stored)


@composite_op
def nms(boxes: Tensor[Float], scores: Tensor[Float], iou_threshold: float) -> Tensor[Int]:
    """Non-maximum suppression: the positions of the boxes that are kept, by falling score.

    A box is dropped if its intersection with a kept box of higher score is more than
    `iou_threshold` of their union. Of equal scores, the first counts as the higher.

    Args:
        boxes: A row of (left, top, right, bottom) for each box. A tensor of kind Float and shape
            `[N, 4]`.
        scores: A tensor of kind Float and shape `[N]`.

    Example:
        >>> import framework as fw
        >>> boxes = fw.tensor([[0.0, 0.0, 4.0, 4.0], [0.0, 0.0, 4.0, 3.0], [5.0, 5.0, 6.0, 6.0]])
        >>> scores = fw.tensor([0.5, 0.75, 1.0])
        >>> fw.testing.assert_close(fw.nms(boxes, scores, 0.5), [2, 1])
    """
    boxes, scores = align("nms", Float, boxes, scores, lift=False)
    check_sizes("nms", "boxes[N, 4], scores[N]", boxes.shape, scores.shape)
    iou_threshold = check.number("nms", "iou_threshold", iou_threshold)
    order = scores.argsort(0, True)
    return F.masked_select(
        order, F._kept_boxes(F._index_select(boxes.detach(), 0, order), iou_threshold)
    )


@composite_op
def pixel_shuffle(x: Tensor[KindT], upscale_factor: int) -> Tensor[KindT]:
    """(..., channels * r * r, height, width) as (..., channels, height * r, width * r).

    Args:
        x: A tensor of kind Float, Int or Bool.
        upscale_factor: Needs `upscale_factor > 0`.

    Needs:
        x.ndim >= 3 and x.shape[-3] % upscale_factor**2 == 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0]], [[2.0]], [[3.0]], [[4.0]]])
        >>> fw.testing.assert_close(fw.pixel_shuffle(x, 2), [[[1.0, 2.0], [3.0, 4.0]]])
    """
    check.kind("pixel_shuffle", x, Kind)
    upscale_factor = check.integer("pixel_shuffle", "upscale_factor", upscale_factor)
    if not upscale_factor > 0:
        raise ValueError(f"pixel_shuffle: upscale_factor must be positive, got {upscale_factor}")
    if not (x.ndim >= 3 and x.shape[-3] % upscale_factor**2 == 0):
        raise ValueError(
            f"pixel_shuffle: needs (..., channels, height, width) with a multiple of {upscale_factor**2} channels, got shape {x.shape}"
        )
    r, leading, (channels, height, width) = upscale_factor, x.shape[:-3], x.shape[-3:]
    cells = x.reshape(math.prod(leading) * channels // (r * r), r, r, height, width)
    return cells.permute(0, 3, 1, 4, 2).reshape(
        *leading, channels // (r * r), height * r, width * r
    )


@composite_op
def pixel_unshuffle(x: Tensor[KindT], downscale_factor: int) -> Tensor[KindT]:
    """(..., channels, height * r, width * r) as (..., channels * r * r, height, width).

    Args:
        x: A tensor of kind Float, Int or Bool.
        downscale_factor: Needs `downscale_factor > 0`.

    Needs:
        x.ndim >= 3 and x.shape[-2] % downscale_factor == x.shape[-1] % downscale_factor == 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 2.0], [3.0, 4.0]]])
        >>> fw.testing.assert_close(fw.pixel_unshuffle(x, 2), [[[1.0]], [[2.0]], [[3.0]], [[4.0]]])
    """
    check.kind("pixel_unshuffle", x, Kind)
    downscale_factor = check.integer("pixel_unshuffle", "downscale_factor", downscale_factor)
    if not downscale_factor > 0:
        raise ValueError(
            f"pixel_unshuffle: downscale_factor must be positive, got {downscale_factor}"
        )
    if not (x.ndim >= 3 and x.shape[-2] % downscale_factor == x.shape[-1] % downscale_factor == 0):
        raise ValueError(
            f"pixel_unshuffle: needs (..., channels, height, width) with sides that {downscale_factor} divides, got shape {x.shape}"
        )
    r, leading, (channels, height, width) = downscale_factor, x.shape[:-3], x.shape[-3:]
    cells = x.reshape(math.prod(leading) * channels, height // r, r, width // r, r)
    return cells.permute(0, 2, 4, 1, 3).reshape(*leading, channels * r * r, height // r, width // r)


@composite_op
def roi_align(
    x: Tensor[Float],
    boxes: Tensor[Float],
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor[Float]:
    """Each box of an image, divided into `output_size` bins that hold the mean of bilinear samples.

    The result is (boxes, channels, *output_size). A sample more than a pixel outside the image is
    0.

    Args:
        x: A tensor of kind Float and shape `[N, C, H, W]`.
        boxes: A row of (image, left, top, right, bottom) for each box. A tensor of kind Float and
            shape `[K, 5]`. It gets no gradient.
        spatial_scale: What takes the boxes' coordinates to pixels of `x`.
        sampling_ratio: The samples along each side of a bin. If it is not positive, one for each
            pixel, rounded up.
        aligned: Whether a pixel's centre is at 0.5. Otherwise it is at 0, and a box is at least a
            pixel wide and high.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[0.0, 2.0], [4.0, 6.0]]]])
        >>> boxes = fw.tensor([[0.0, 0.0, 0.0, 1.0, 1.0]])
        >>> fw.testing.assert_close(fw.roi_align(x, boxes, 1), [[[[3.0]]]])
    """
    x, boxes = align("roi_align", Float, x, boxes, lift=False)
    check.untracked("roi_align", "boxes", boxes)
    check_sizes("roi_align", "x[N, C, H, W], boxes[K, 5]", x.shape, boxes.shape)
    output_size = check.one_of(
        "roi_align", "output_size", output_size, check.integer, check.integers
    )
    spatial_scale = check.number("roi_align", "spatial_scale", spatial_scale)
    sampling_ratio = check.integer("roi_align", "sampling_ratio", sampling_ratio)
    aligned = check.flag("roi_align", "aligned", aligned)
    rows, columns = per_axis("roi_align", "output_size", output_size, 2, 1)
    return F._pool_regions(x, boxes, rows, columns, spatial_scale, sampling_ratio, aligned)
