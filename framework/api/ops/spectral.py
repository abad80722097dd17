"""The spectral ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal, NamedTuple

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float
from framework.trait.registry import BackendLike, get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _bin_counts(n: int, dtype: DTypeLike, *, backend: BackendLike | None = None) -> Tensor[Float]:
    """How many of the `n` frequencies of a real signal each of the first `n // 2 + 1` stands for."""
    backend = get_backend(backend)
    n = check.integer("bin_counts", "n", n)
    dtype = check.dtype("bin_counts", dtype, backend, Float)
    check.holds("bin_counts", n > 0, "n > 0", n=n)
    bins = F.arange(n // 2 + 1, backend=backend)
    return ((bins > 0) & (2 * bins < n)).cast(dtype) + 1


def _irfft(real: Tensor[Float], imaginary: Tensor[Float], n: int) -> Tensor[Float]:
    """`n` times the real signal that has this Fourier transform along the last axis.

    One that is not finite is NaN throughout, since each library spreads an infinity in its own
    way.
    """
    real, imaginary = align("irfft", Float, real, imaginary)
    n = check.integer("irfft", "n", n)
    check_sizes(
        "irfft",
        "real[..., n // 2 + 1], imaginary[..., n // 2 + 1]",
        real.shape,
        imaginary.shape,
        n=n,
    )
    check.holds("irfft", n > 0, "n > 0", n=n)
    check.holds("irfft", n >= 0, "n >= 0", n=n)
    return real.wrap(real.backend._irfft(real.primitive, imaginary.primitive, n))


def _rfft(x: Tensor[Float]) -> tuple[Tensor[Float], Tensor[Float]]:
    """The real and the imaginary parts of the Fourier transform along the last axis.

    That of a signal which is not finite is NaN throughout, since each library spreads an infinity
    in its own way.
    """
    check.kind("rfft", x, Float)
    check_sizes("rfft", "x[..., N]", x.shape)
    N = x.shape[-1]
    check.holds("rfft", N > 0, "N > 0", N=N)
    return x.wrap_all(x.backend._rfft(x.primitive))


@composite_op
def blackman_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Float]:
    """`0.42 - 0.5 * cos(t) + 0.08 * cos(2 * t)`, as `t` goes once round the circle.

    A `periodic` window stops one step short of its end, so that copies of it join up.

    Args:
        window_length: Needs `window_length >= 0`.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.blackman_window(4), [0.0, 0.34, 1.0, 0.34])
    """
    backend = get_backend(backend)
    window_length = check.integer("blackman_window", "window_length", window_length)
    periodic = check.flag("blackman_window", "periodic", periodic)
    dtype = check.dtype("blackman_window", (Float) if dtype is None else dtype, backend, Float)
    check.holds(
        "blackman_window", window_length >= 0, "window_length >= 0", window_length=window_length
    )
    check.holds(
        "blackman_window",
        valid_shape("blackman_window", (window_length,)),
        "valid_shape((window_length,))",
        window_length=window_length,
    )
    # In terms of the Hann window nothing cancels, so the ends are exactly 0.
    hann = F.hann_window(window_length, periodic, dtype=working_dtype(dtype), backend=backend)
    return (hann * (0.36 + 0.64 * hann)).cast(dtype)


@composite_op
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Float]:
    """`alpha - beta * cos(t)`, as `t` goes once round the circle.

    A `periodic` window stops one step short of its end, so that copies of it join up.

    Args:
        window_length: Needs `window_length >= 0`.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.hamming_window(4), [0.08, 0.54, 1.0, 0.54])
    """
    backend = get_backend(backend)
    window_length = check.integer("hamming_window", "window_length", window_length)
    periodic = check.flag("hamming_window", "periodic", periodic)
    alpha = check.number("hamming_window", "alpha", alpha)
    beta = check.number("hamming_window", "beta", beta)
    dtype = check.dtype("hamming_window", (Float) if dtype is None else dtype, backend, Float)
    check.holds(
        "hamming_window", window_length >= 0, "window_length >= 0", window_length=window_length
    )
    check.holds(
        "hamming_window",
        valid_shape("hamming_window", (window_length,)),
        "valid_shape((window_length,))",
        window_length=window_length,
    )
    if window_length < 2:
        return F.ones((window_length,), dtype=dtype, backend=backend)
    period = window_length if periodic else window_length - 1
    places = F.arange(window_length, dtype=working_dtype(dtype), backend=backend)
    # From the nearer end, and by the sine of half the angle, so that nothing cancels there.
    rise = (F.minimum(places, period - places) * (math.pi / period)).sin().square()
    return (alpha - beta + 2 * beta * rise).cast(dtype)


@composite_op
def hann_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DTypeLike | None = None,
    backend: BackendLike | None = None,
) -> Tensor[Float]:
    """One period of a raised cosine, from 0 up to 1 and back.

    A `periodic` window stops one step short of its end, so that copies of it join up.

    Args:
        window_length: Needs `window_length >= 0`.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> fw.testing.assert_close(fw.hann_window(4), [0.0, 0.5, 1.0, 0.5])
    """
    backend = get_backend(backend)
    window_length = check.integer("hann_window", "window_length", window_length)
    periodic = check.flag("hann_window", "periodic", periodic)
    dtype = check.dtype("hann_window", (Float) if dtype is None else dtype, backend, Float)
    check.holds(
        "hann_window", window_length >= 0, "window_length >= 0", window_length=window_length
    )
    check.holds(
        "hann_window",
        valid_shape("hann_window", (window_length,)),
        "valid_shape((window_length,))",
        window_length=window_length,
    )
    return F.hamming_window(window_length, periodic, 0.5, 0.5, dtype=dtype, backend=backend)


@autocast_wide
@composite_op
def irfft(
    real: Tensor[Float],
    imaginary: Tensor[Float],
    n: int | None = None,
    dim: int = -1,
    norm: Literal["backward", "forward", "ortho"] | None = None,
) -> Tensor[Float]:
    """The signal of `n` points that has this `rfft`. By default `n` is even: twice the last
    frequency.

    Args:
        real: A tensor of kind Float.
        imaginary: A tensor of kind Float.
        dim: An axis.
        norm: "backward", "forward", "ortho" or None.

    Needs:
        real.ndim > 0 and real.shape == imaginary.shape

    Example:
        >>> import framework as fw
        >>> real = fw.tensor([1.0, 0.0, -1.0])
        >>> imaginary = fw.tensor([0.0, -1.0, 0.0])
        >>> fw.testing.assert_close(fw.irfft(real, imaginary), [0.0, 1.0, 0.0, 0.0])
    """
    real, imaginary = align("irfft", Float, real, imaginary, lift=False)
    if n is not None:
        n = check.integer("irfft", "n", n)
    dim = check.dim("irfft", dim, real.ndim)
    check.choice("irfft", "norm", norm, "backward", "forward", "ortho", None)
    if not (real.ndim > 0 and real.shape == imaginary.shape):
        raise ValueError(
            f"irfft: needs two parts of one shape with an axis, got {real.shape} and {imaginary.shape}"
        )
    if stored := widening.narrow_dtype(real):
        real = widening.widen(real)
        imaginary = widening.widen(imaginary)
    size = 2 * (real.shape[dim] - 1) if n is None else n
    if size < 1:
        raise ValueError(f"irfft: needs at least one point, got {size}")
    extra = size // 2 + 1 - real.shape[dim]
    cosines, sines = [
        part.movedim(dim, -1).pad((0, extra)) if extra else part.movedim(dim, -1)
        for part in (real, imaginary)
    ]
    scale = 1.0 if norm == "forward" else 1 / math.sqrt(size) if norm == "ortho" else 1 / size
    return widening.narrow((F._irfft(cosines, sines, size) * scale).movedim(-1, dim), stored)


@autocast_wide
@composite_op
def istft(
    real: Tensor[Float],
    imaginary: Tensor[Float],
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor[Float] | None = None,
    center: bool = True,
    normalized: bool = False,
    length: int | None = None,
) -> Tensor[Float]:
    """The signal whose `stft` is nearest to this one, cut or padded to `length`.

    Only the first `n_fft // 2 + 1` frequencies are read. The windows must leave no point with no
    weight.

    Args:
        real: A tensor of kind Float.
        imaginary: A tensor of kind Float.
        window: A tensor of kind Float, or None.
        length: Needs `length is None or length > 0`.

    Needs:
        real.ndim in (2, 3) and real.shape == imaginary.shape

    Example:
        >>> import framework as fw
        >>> real = fw.tensor([[3.0, 6.0], [-1.0, -2.0]])
        >>> imaginary = fw.tensor([[0.0, 0.0], [0.0, 0.0]])
        >>> fw.testing.assert_close(fw.istft(real, imaginary, 2, hop_length=1, center=False), [1.0, 2.0, 4.0])
    """
    real, imaginary, window = align(
        "istft", Float, real, imaginary, window, optional=(2,), lift=False
    )
    n_fft = check.integer("istft", "n_fft", n_fft)
    if hop_length is not None:
        hop_length = check.integer("istft", "hop_length", hop_length)
    if win_length is not None:
        win_length = check.integer("istft", "win_length", win_length)
    center = check.flag("istft", "center", center)
    normalized = check.flag("istft", "normalized", normalized)
    if length is not None:
        length = check.integer("istft", "length", length)
    if not (real.ndim in (2, 3) and real.shape == imaginary.shape):
        raise ValueError(
            f"istft: expected two parts of ([batch,] frequency, frame), got shapes {real.shape} and {imaginary.shape}"
        )
    check.holds(
        "istft", length is None or length > 0, "length is None or length > 0", length=length
    )
    if stored := widening.narrow_dtype(real):
        real = widening.widen(real)
        imaginary = widening.widen(imaginary)
        window = widening.widen(window)
    hop, width = (
        n_fft // 4 if hop_length is None else hop_length,
        n_fft if win_length is None else win_length,
    )
    if not (hop > 0 and 0 < width <= n_fft) or (window is not None and window.shape != (width,)):
        raise ValueError(
            f"istft: needs a hop above 0 and a window of win_length, from 1 to n_fft = {n_fft}; got {hop} and {width}"
        )
    before = (n_fft - width) // 2
    weights = (
        F.ones(width, dtype=real.dtype, backend=real.backend) if window is None else window
    ).pad((before, n_fft - width - before))
    if real.shape[-2] not in (n_fft // 2 + 1, n_fft) or not real.shape[-1]:
        raise ValueError(
            f"istft: needs {n_fft // 2 + 1} or {n_fft} frequencies, and a frame, got shape {real.shape}"
        )
    frames = F.irfft(
        real, imaginary, n_fft, -2, "ortho" if normalized else None
    ) * weights.unsqueeze(1)
    total, start = n_fft + hop * (real.shape[-1] - 1), n_fft // 2 * center
    size = min(total - 2 * start if length is None else length, total - start)
    signal = (
        frames.fold((1, total), (1, n_fft), stride=(1, hop)).flatten(-3).narrow(-1, start, size)
    )
    cover = (
        weights.square()
        .unsqueeze(1)
        .expand(frames.shape[-2:])
        .fold((1, total), (1, n_fft), stride=(1, hop))
        .flatten()
        .narrow(0, start, size)
    )
    if holds_anywhere(cover < 1e-11):
        raise ValueError("istft: the windows leave a point with no weight; take a shorter hop")
    return widening.narrow(
        (signal / cover).pad((0, 0 if length is None else length - size)), stored
    )


class RfftResult(NamedTuple):
    real: Tensor[Float]
    imaginary: Tensor[Float]


@autocast_wide
@composite_op
def rfft(
    x: Tensor[Float],
    n: int | None = None,
    dim: int = -1,
    norm: Literal["backward", "forward", "ortho"] | None = None,
) -> RfftResult:
    """The real and the imaginary parts of the Fourier transform along `dim`, at the `n // 2 + 1`
    lowest frequencies.

    `x` is cut, or padded with zeros, to `n` points. `"forward"` divides by `n`, and `"ortho"` by
    its root.

    Args:
        x: A tensor of kind Float. Needs `x.ndim > 0`.
        dim: An axis.
        norm: "backward", "forward", "ortho" or None.

    Returns:
        The named tuple `(real, imaginary)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0, 0.0, 0.0])
        >>> fw.testing.assert_close(fw.rfft(x), [[1.0, 0.0, -1.0], [0.0, -1.0, 0.0]])
    """
    check.kind("rfft", x, Float)
    if n is not None:
        n = check.integer("rfft", "n", n)
    dim = check.dim("rfft", dim, x.ndim)
    check.choice("rfft", "norm", norm, "backward", "forward", "ortho", None)
    if x.ndim <= 0:
        raise ValueError("rfft: a 0-d tensor has no axis to transform")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    size = x.shape[dim] if n is None else n
    if size < 1:
        raise ValueError(f"rfft: needs at least one point, got {size}")
    lines = x.movedim(dim, -1)
    real, imaginary = F._rfft(
        lines if size == x.shape[dim] else lines.pad((0, size - x.shape[dim]))
    )
    if norm in ("forward", "ortho"):
        scale = 1 / size if norm == "forward" else 1 / math.sqrt(size)
        real, imaginary = real * scale, imaginary * scale
    return widening.narrow(RfftResult(real.movedim(-1, dim), imaginary.movedim(-1, dim)), stored)


class StftResult(NamedTuple):
    real: Tensor[Float]
    imaginary: Tensor[Float]


@autocast_wide
@composite_op
def stft(
    x: Tensor[Float],
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor[Float] | None = None,
    center: bool = True,
    pad_mode: Literal["constant", "reflect", "replicate", "circular"] = "reflect",
    normalized: bool = False,
    onesided: bool = True,
) -> StftResult:
    """The `rfft` of each window of ([batch,] time), as real and imaginary parts of ([batch,]
    frequency, frame).

    Frames start every `hop_length` points, by default `n_fft // 4`. With `center`, the signal is
    padded so that they are centred there. Unless `onesided`, the negative frequencies follow.

    Args:
        x: A tensor of kind Float. Needs `x.ndim in (1, 2)`.
        window: A tensor of kind Float, or None.
        pad_mode: "constant", "reflect", "replicate" or "circular".

    Returns:
        The named tuple `(real, imaginary)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 4.0])
        >>> fw.testing.assert_close(fw.stft(x, 2, hop_length=1, center=False), [[[3.0, 6.0], [-1.0, -2.0]], [[0.0, 0.0], [0.0, 0.0]]])
    """
    x, window = align("stft", Float, x, window, optional=(1,), lift=False)
    n_fft = check.integer("stft", "n_fft", n_fft)
    if hop_length is not None:
        hop_length = check.integer("stft", "hop_length", hop_length)
    if win_length is not None:
        win_length = check.integer("stft", "win_length", win_length)
    center = check.flag("stft", "center", center)
    check.choice("stft", "pad_mode", pad_mode, "constant", "reflect", "replicate", "circular")
    normalized = check.flag("stft", "normalized", normalized)
    onesided = check.flag("stft", "onesided", onesided)
    if x.ndim not in (1, 2):
        raise ValueError(f"stft: expected ([batch,] time), got shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        window = widening.widen(window)
    hop, width = (
        n_fft // 4 if hop_length is None else hop_length,
        n_fft if win_length is None else win_length,
    )
    if not (hop > 0 and 0 < width <= n_fft) or (window is not None and window.shape != (width,)):
        raise ValueError(
            f"stft: needs a hop above 0 and a window of win_length, from 1 to n_fft = {n_fft}; got {hop} and {width}"
        )
    before = (n_fft - width) // 2
    weights = (F.ones(width, dtype=x.dtype, backend=x.backend) if window is None else window).pad(
        (before, n_fft - width - before)
    )
    signal = x.unsqueeze(-2).pad((n_fft // 2, n_fft // 2), pad_mode).squeeze(-2) if center else x
    if signal.shape[-1] < n_fft:
        raise ValueError(f"stft: n_fft = {n_fft} is longer than the signal, of shape {x.shape}")
    real, imaginary = (signal.unfold(-1, n_fft, hop) * weights).rfft(
        norm="ortho" if normalized else None
    )
    if not onesided:
        real = F.cat([real, real.narrow(-1, 1, (n_fft - 1) // 2).flip(-1)], -1)
        imaginary = F.cat([imaginary, -imaginary.narrow(-1, 1, (n_fft - 1) // 2).flip(-1)], -1)
    return widening.narrow(StftResult(real.mT, imaginary.mT), stored)
