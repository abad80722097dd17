"""Layers that reshape, pad or resize their input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.nn import arguments
from framework.nn.arguments import Sizes
from framework.nn.counterparts import unfold
from framework.nn.module import Module
from framework.trait.windows import WINDOW_LIMIT


class Identity(Module):
    """Returns its input. It takes any arguments, so that it can stand in for any layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def forward(self, x: Any) -> Any:
        return x


@dataclass(eq=False, repr=False)
class Flatten(Module):
    """Joins the axes from `start_dim` to `end_dim`: by default, all but the batch."""

    start_dim: int = 1
    end_dim: int = -1

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return F.flatten(x, self.start_dim, self.end_dim)


@dataclass(eq=False, repr=False)
class Unflatten(Module):
    """Splits `dim` into axes of the sizes `unflattened_size`."""

    dim: int
    unflattened_size: Sequence[int]

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return F.unflatten(x, self.dim, self.unflattened_size)


@dataclass(eq=False, repr=False)
class Unfold(Module):
    """The patches of ([batch,] channels, height, width), as ([batch,] patch, place)."""

    kernel_size: Sizes
    dilation: Sizes = 1
    padding: Sizes = 0
    stride: Sizes = 1

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return unfold(x, self.kernel_size, self.dilation, self.padding, self.stride)


@dataclass(eq=False, repr=False)
class Fold(Module):
    """Images of `output_size` from such patches, which are added where they overlap."""

    output_size: Sizes
    kernel_size: Sizes
    dilation: Sizes = 1
    padding: Sizes = 0
    stride: Sizes = 1

    def forward(self, x: Tensor) -> Tensor:
        windows = self.kernel_size, self.dilation, self.padding, self.stride
        return F.fold(x, self.output_size, *windows)


@dataclass(eq=False, repr=False)
class Upsample(Module):
    """Resizes the spatial axes of (batch, channels, ...), as `interpolate` does."""

    size: Sizes | None = None
    scale_factor: float | Sequence[float] | None = None
    mode: Literal[
        "nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic", "area"
    ] = "nearest"
    align_corners: bool | None = None
    recompute_scale_factor: bool | None = None

    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(
            x,
            self.size,
            self.scale_factor,
            self.mode,
            self.align_corners,
            self.recompute_scale_factor,
        )


@dataclass(eq=False, repr=False)
class PixelShuffle(Module):
    """Trades channels for a height and a width that are `upscale_factor` times as large."""

    upscale_factor: int

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return F.pixel_shuffle(x, self.upscale_factor)


@dataclass(eq=False, repr=False)
class PixelUnshuffle(Module):
    """The inverse of `PixelShuffle`."""

    downscale_factor: int

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return F.pixel_unshuffle(x, self.downscale_factor)


class _Pad(Module):
    """`padding` is one width for all sides, or before and after each axis, from the last."""

    _rank: ClassVar[int]
    _mode: ClassVar[Literal["constant", "reflect", "replicate"]]

    def __init__(self, padding: Sizes) -> None:
        # A negative width crops.
        self.padding = arguments.sizes(self, "padding", padding, 2 * self._rank, -WINDOW_LIMIT)

    def forward(self, x: Tensor[Any]) -> Tensor[Any]:
        return F.pad(x, self.padding, self._mode)


class ZeroPad1d(_Pad):
    """Extends the input along the last axis with zeros."""

    _rank, _mode = 1, "constant"


class ZeroPad2d(_Pad):
    """Extends the input along the last two axes with zeros."""

    _rank, _mode = 2, "constant"


class ZeroPad3d(_Pad):
    """Extends the input along the last three axes with zeros."""

    _rank, _mode = 3, "constant"


class ReflectionPad1d(_Pad):
    """Extends the input along the last axis with its mirror image."""

    _rank, _mode = 1, "reflect"


class ReflectionPad2d(_Pad):
    """Extends the input along the last two axes with its mirror image."""

    _rank, _mode = 2, "reflect"


class ReflectionPad3d(_Pad):
    """Extends the input along the last three axes with its mirror image."""

    _rank, _mode = 3, "reflect"


class ReplicationPad1d(_Pad):
    """Extends the input along the last axis with copies of its edge."""

    _rank, _mode = 1, "replicate"


class ReplicationPad2d(_Pad):
    """Extends the input along the last two axes with copies of its edge."""

    _rank, _mode = 2, "replicate"


class ReplicationPad3d(_Pad):
    """Extends the input along the last three axes with copies of its edge."""

    _rank, _mode = 3, "replicate"
