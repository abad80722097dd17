"""Fourier transforms, windows and mel filters. Complex numbers are pairs of real tensors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from framework.api import functional as F
from framework.api.interop import tensor
from framework.onnx.runtime.arguments import AnyTensor, axis_of, widest_float
from framework.trait.registry import BackendLike


def _fft(real: AnyTensor, imaginary: AnyTensor, length: int) -> tuple[AnyTensor, AnyTensor]:
    """The transform of the last axis, from those of its two parts, whose halves mirror each other."""
    cosines, sines = F.rfft(F.stack([real, imaginary]), length)
    mirrored = slice(1, (length + 1) // 2)
    cosines = F.cat([cosines, cosines[..., mirrored].flip(-1)], -1)
    sines = F.cat([sines, -sines[..., mirrored].flip(-1)], -1)
    return cosines[0] - sines[1], sines[0] + cosines[1]


def dft(
    x: AnyTensor,
    dft_length: int | None = None,
    axis: int = -2,
    inverse: int = 0,
    onesided: int = 0,
) -> AnyTensor:
    """The last axis of `x` holds a real part, and perhaps an imaginary one."""
    dim = axis_of(axis, x.ndim)
    if dim == x.ndim - 1 or x.shape[-1] not in (1, 2):
        raise ValueError(
            f"cannot transform axis {dim} of shape {x.shape}, which must end in 1 or 2"
        )
    natural = 2 * (x.shape[dim] - 1) if inverse and onesided else x.shape[dim]
    length = natural if dft_length is None else dft_length
    if length < 1:
        raise ValueError(f"the transform's length must be positive, got {length}")
    parts = F.pad(x.cast(widest_float(x)), (0, 2 - x.shape[-1])).movedim(dim, -1)
    real, imaginary = parts.unbind(-2)
    found: Sequence[AnyTensor]
    if inverse and onesided:
        found = [F.irfft(real, imaginary, length)]
    elif inverse:  # swapping the parts before and after turns the transform into its inverse
        found = _fft(imaginary / length, real / length, length)[::-1]
    elif onesided and x.shape[-1] == 1:
        found = F.rfft(real, length)
    else:
        kept = length // 2 + 1 if onesided else length
        found = [part[..., :kept] for part in _fft(real, imaginary, length)]
    return F.stack(found, -2).movedim(-1, dim).cast(x.dtype)


def stft(
    signal: AnyTensor,
    frame_step: int,
    window: AnyTensor | None = None,
    frame_length: int | None = None,
    onesided: int = 1,
) -> AnyTensor:
    if signal.ndim == 2:
        # PyTorch exports a real signal without its last axis.
        signal = signal.unsqueeze(2)
    natural = signal.shape[1] if window is None else len(window)
    length = natural if frame_length is None else frame_length
    frames = signal.unfold(1, length, frame_step)
    return dft((frames if window is None else frames * window).mT, onesided=onesided)


def mel_weight_matrix(
    num_mel_bins: int,
    dft_length: int,
    sample_rate: int,
    lower_edge_hertz: float,
    upper_edge_hertz: float,
    dtype: str = "float32",
    backend: BackendLike | None = None,
) -> AnyTensor:
    """Triangular filters as (frequency bins, mel bins): a table made from five numbers."""
    low, high = np.log1p(np.array([lower_edge_hertz, upper_edge_hertz]) / 700)
    hertz = 700 * np.expm1(np.linspace(low, high, num_mel_bins + 2, endpoint=False))
    corners = (dft_length + 1) * hertz // sample_rate
    left, centre, right = corners[:-2], corners[1:-1], corners[2:]
    bins = np.arange(dft_length // 2 + 1)[:, None]
    rising = 1 - (centre - bins) / np.maximum(centre - left, 1)
    falling = 1 - (bins - centre) / np.maximum(right - centre, 1)
    return tensor(np.maximum(np.minimum(rising, falling), 0).astype(dtype), backend=backend)
