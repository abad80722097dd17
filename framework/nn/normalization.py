"""Layers that standardise their input, then scale and shift it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

from framework.api import autocasting, check
from framework.api import functional as F
from framework.api.kinds import Float, Int
from framework.api.tensor import Tensor
from framework.nn import arguments, init
from framework.nn.arguments import Sizes, blank
from framework.nn.module import Module
from framework.nn.parameter import assign
from framework.trait.dtypes import DTypeLike, Shape, is_narrow, working_dtype
from framework.trait.registry import BackendLike


class _Affine(Module):
    """A `weight` that starts at 1 and a `bias` that starts at 0, where the layer has them."""

    def __init__(
        self,
        shape: Shape,
        weight: bool,
        bias: bool,
        dtype: DTypeLike | None,
        backend: BackendLike | None,
    ) -> None:
        self.weight = init.ones_(blank(self, shape, dtype, backend)) if weight else None
        self.bias = init.zeros_(blank(self, shape, dtype, backend)) if weight and bias else None

    def reset_parameters(self) -> None:
        if self.weight is not None:
            init.ones_(self.weight)
        if self.bias is not None:
            init.zeros_(self.bias)


def _trailing_shape(layer: Module, shape: Sizes) -> Shape:
    rank = len(shape) if isinstance(shape, Sequence) else 1
    return arguments.sizes(layer, "normalized_shape", shape, max(rank, 1))


class LayerNorm(_Affine):
    """Standardises over the last axes, which have the shape `normalized_shape`."""

    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.normalized_shape = _trailing_shape(self, normalized_shape)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        super().__init__(self.normalized_shape, elementwise_affine, bias, dtype, backend)

    def forward(self, x: Tensor) -> Tensor:
        return F.layer_norm(x, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Affine):
    """Divides by the root mean square over the last axes. `eps` defaults to the dtype's."""

    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float | None = None,
        elementwise_affine: bool = True,
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.normalized_shape = _trailing_shape(self, normalized_shape)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        super().__init__(self.normalized_shape, elementwise_affine, False, dtype, backend)

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Affine):
    """Standardises each sample of (batch, channels, ...) over each group of its channels."""

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        *,
        bias: bool = True,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.num_groups = arguments.size(self, "num_groups", num_groups)
        self.num_channels = arguments.size(self, "num_channels", num_channels)
        arguments.divides(self, "num_groups", num_groups, num_channels=num_channels)
        self.eps = eps
        self.affine = affine
        super().__init__((num_channels,), affine, bias, dtype, backend)

    def forward(self, x: Tensor) -> Tensor:
        return F.group_norm(x, self.num_groups, self.weight, self.bias, self.eps)


class _RunningNorm(_Affine):
    """A layer that may keep running statistics of each channel, to use in eval mode."""

    _ranks: ClassVar[tuple[int, ...]]
    # In float16 a variance overflows at a deviation of 256, and small updates round to nothing.
    _wide_buffers = ("running_mean", "running_var")
    running_mean: Tensor | None
    running_var: Tensor | None
    num_batches_tracked: Tensor[Int] | None

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        *,
        bias: bool = True,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.num_features = arguments.size(self, "num_features", num_features)
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        super().__init__((num_features,), affine, bias, dtype, backend)
        mean = F.zeros(num_features, dtype=dtype, backend=backend)
        mean = mean.cast(working_dtype(mean.dtype))
        for name, start in (
            ("running_mean", mean),
            ("running_var", F.ones_like(mean)),
            ("num_batches_tracked", F.zeros((), dtype=Int, backend=backend)),
        ):
            self.register_buffer(name, start if track_running_stats else None)

    def reset_running_stats(self) -> None:
        for name, start in (("running_mean", 0), ("running_var", 1), ("num_batches_tracked", 0)):
            if (buffer := getattr(self, name)) is not None:
                init.constant_(buffer, start)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        super().reset_parameters()

    def _check(self, x: Tensor, channel_axis: int) -> None:
        name = type(self).__name__
        check.kind(name, x, Float)
        if x.ndim not in self._ranks or x.shape[channel_axis] != self.num_features:
            raise ValueError(
                f"{name}: expected {' or '.join(map(str, self._ranks))} axes with "
                f"{self.num_features} channels, got shape {x.shape}"
            )

    def _from_running(self, x: Tensor) -> Tensor:
        mean, var = self.running_mean, self.running_var
        return self._narrowed(
            F.batch_norm(x, mean, var, self.weight, self.bias, eps=self.eps)[0], x
        )

    def _narrowed(self, output: Tensor, x: Tensor) -> Tensor:
        """The float32 statistics of a narrow layer must not widen its output."""
        return output.cast(x.dtype) if self._stays_narrow(x) else output

    def _stays_narrow(self, x: Tensor) -> bool:
        is_alike = self.weight is None or self.weight.dtype == x.dtype
        return is_narrow(x.dtype) and bool(is_alike or autocasting.current.get())


def _update(buffer: Tensor, values: Tensor) -> None:
    """An input of a wider dtype must not widen the buffer."""
    assign(buffer, values if values.dtype == buffer.dtype else values.cast(buffer.dtype))


class _BatchNorm(_RunningNorm):
    def forward(self, x: Tensor) -> Tensor:
        self._check(x, 1)
        mean, var, count = self.running_mean, self.running_var, self.num_batches_tracked
        if mean is None or var is None or (self.training and not self.track_running_stats):
            return self._from_batch(x)[0]
        if not self.training:
            return self._from_running(x)
        assert count is not None
        batches = count + 1
        output, batch_mean, batch_var = self._from_batch(x)
        share = batches.cast(mean.dtype).reciprocal() if self.momentum is None else self.momentum
        _update(mean, mean.lerp(batch_mean, share))
        _update(var, var.lerp(batch_var, share))
        assign(count, batches)
        return output

    def _from_batch(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """With the batch's mean and unbiased variance, which are never narrow."""
        wide, samples = working_dtype(x.dtype), math.prod((x.shape[0], *x.shape[2:]))
        weight, bias = self.weight, self.bias
        if self._stays_narrow(x) and weight is not None and samples > 1:
            # `F.batch_norm` would keep a float32 copy of `x` for the backward pass.
            bias = None if bias is None else bias.cast(wide)
            output, mean, var = F._batch_norm(x, self.eps, weight.cast(wide), bias)
            return output, mean.detach(), var.detach() * (samples / (samples - 1))
        output, mean, var = F.batch_norm(x.cast(wide), None, None, weight, bias, True, eps=self.eps)
        return self._narrowed(output, x), mean, var


class BatchNorm1d(_BatchNorm):
    """Standardises each channel of (batch, channels[, length]) over the batch.

    `momentum=None` makes the running statistics the plain mean over all batches.
    """

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """As `BatchNorm1d`, for (batch, channels, height, width)."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """As `BatchNorm1d`, for (batch, channels, depth, height, width)."""

    _ranks = (5,)


class _InstanceNorm(_RunningNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        *,
        bias: bool = True,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        super().__init__(
            num_features,
            eps,
            momentum,
            affine,
            track_running_stats,
            bias=bias,
            dtype=dtype,
            backend=backend,
        )

    def forward(self, x: Tensor) -> Tensor:
        unbatched_rank = self._ranks[0]
        self._check(x, -unbatched_rank)
        if x.ndim == unbatched_rank:
            return self._of_batch(x.unsqueeze(0)).squeeze(0)
        return self._of_batch(x)

    def _of_batch(self, x: Tensor) -> Tensor:
        mean, var = self.running_mean, self.running_var
        tracks = self.track_running_stats
        if tracks and not self.training:
            return self._from_running(x)
        if math.prod(x.shape[2:]) < 2:
            raise ValueError(
                f"{type(self).__name__}: needs more than one value per channel, got shape {x.shape}"
            )
        if tracks and mean is not None and var is not None and self.momentum:
            planes = x.detach().cast(working_dtype(x.dtype)).flatten(2)
            _update(mean, mean.lerp(planes.mean((0, 2)), self.momentum))
            _update(var, var.lerp(planes.var(2).mean(0), self.momentum))
        return F.group_norm(x, self.num_features, self.weight, self.bias, self.eps)


class InstanceNorm1d(_InstanceNorm):
    """Standardises each channel of each sample of ([batch,] channels, length) by itself."""

    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """As `InstanceNorm1d`, for ([batch,] channels, height, width)."""

    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """As `InstanceNorm1d`, for ([batch,] channels, depth, height, width)."""

    _ranks = (4, 5)
