"""Pools. Each class gives the op for its number of spatial axes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.nn.arguments import Sizes
from framework.nn.module import Module


@dataclass(eq=False, repr=False)
class _MaxPool(Module):
    _op: ClassVar[staticmethod[..., Any]]

    kernel_size: Sizes
    stride: Sizes | None = None
    padding: Sizes = 0
    dilation: Sizes = 1
    return_indices: bool = False
    ceil_mode: bool = False

    def forward(self, x: Tensor[Any]) -> Any:
        return self._op(
            x,
            self.kernel_size,
            self.stride,
            self.padding,
            self.dilation,
            self.ceil_mode,
            return_indices=self.return_indices,
        )


class MaxPool1d(_MaxPool):
    """The largest element of each window over ([batch,] channels, length)."""

    _op = staticmethod(F.max_pool1d)


class MaxPool2d(_MaxPool):
    """The largest element of each window over ([batch,] channels, height, width)."""

    _op = staticmethod(F.max_pool2d)


class MaxPool3d(_MaxPool):
    """The largest element of each window over ([batch,] channels, depth, height, width)."""

    _op = staticmethod(F.max_pool3d)


@dataclass(eq=False, repr=False)
class _AvgPool(Module):
    kernel_size: Sizes
    stride: Sizes | None = None
    padding: Sizes = 0
    ceil_mode: bool = False
    count_include_pad: bool = True


class AvgPool1d(_AvgPool):
    """The mean of each window over ([batch,] channels, length)."""

    def forward(self, x: Tensor) -> Tensor:
        return F.avg_pool1d(
            x, self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad
        )


@dataclass(eq=False, repr=False)
class _DividingPool(_AvgPool):
    _op: ClassVar[staticmethod[..., Tensor]]

    divisor_override: int | None = None

    def forward(self, x: Tensor) -> Tensor:
        return self._op(
            x,
            self.kernel_size,
            self.stride,
            self.padding,
            self.ceil_mode,
            self.count_include_pad,
            self.divisor_override,
        )


class AvgPool2d(_DividingPool):
    """The mean of each window over ([batch,] channels, height, width)."""

    _op = staticmethod(F.avg_pool2d)


class AvgPool3d(_DividingPool):
    """The mean of each window over ([batch,] channels, depth, height, width)."""

    _op = staticmethod(F.avg_pool3d)


@dataclass(eq=False, repr=False)
class _AdaptivePool(Module):
    _op: ClassVar[staticmethod[..., Tensor]]

    output_size: int | Sequence[int | None]

    def forward(self, x: Tensor) -> Tensor:
        return self._op(x, self.output_size)


@dataclass(eq=False, repr=False)
class _AdaptiveMaxPool(Module):
    _op: ClassVar[staticmethod[..., Any]]

    output_size: int | Sequence[int | None]
    return_indices: bool = False

    def forward(self, x: Tensor) -> Any:
        return self._op(x, self.output_size, return_indices=self.return_indices)


class AdaptiveAvgPool1d(_AdaptivePool):
    """Means that give the last axis `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_avg_pool1d)


class AdaptiveAvgPool2d(_AdaptivePool):
    """Means that give the last two axes `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_avg_pool2d)


class AdaptiveAvgPool3d(_AdaptivePool):
    """Means that give the last three axes `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_avg_pool3d)


class AdaptiveMaxPool1d(_AdaptiveMaxPool):
    """Maxima that give the last axis `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_max_pool1d)


class AdaptiveMaxPool2d(_AdaptiveMaxPool):
    """Maxima that give the last two axes `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_max_pool2d)


class AdaptiveMaxPool3d(_AdaptiveMaxPool):
    """Maxima that give the last three axes `output_size`, in which None keeps a size."""

    _op = staticmethod(F.adaptive_max_pool3d)
