"""Loop ops that are not in the catalogue, each with the ways that PyTorch's users would write it.

The bodies are plain, and get no tuning. The PyTorch forms get what a careful user would give them.
"""

from __future__ import annotations

import functools
import importlib
import json
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from benchmarks.compiled import _noise

Function = Callable[..., Any]
# Stands for a cell outside a table. With inf, the gradient of a soft minimum would be NaN.
_FAR = 1e9


class Way(NamedTuple):
    """A PyTorch form of an op.

    A loop over time would take minutes to compile, so such a form takes its `step` as the first
    argument, and only that is compiled. `compiled_on` is empty where there is nothing to fuse.
    """

    name: str
    function: Function
    step: Function | None = None
    compiled_on: tuple[str, ...] = ("cpu", "cuda")

    def built(self, compiled: bool) -> Function:
        inner: Function = self.step or self.function
        if compiled:
            inner = torch.compile(inner, dynamic=False)
        return functools.partial(self.function, inner) if self.step else inner


class Loops(NamedTuple):
    signature: str
    body: str  # empty for an op of the catalogue
    arguments: Callable[..., list[Any]]  # from the sizes: arrays, and attributes as they are
    sizes: Mapping[str, tuple[int, ...]]  # by device
    ways: list[Way]
    in_jax: Function | None = None  # takes the module `jax` first
    call: Function | None = None  # ours, if it is more than the op; takes `framework` first
    untracked: tuple[int, ...] = ()  # the positions of Float arguments that get no gradient

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def spec(self) -> str:
        keys = {"signature": self.signature, "doc": "An op to time.", "family": "loops"}
        keys["forward"] = textwrap.dedent(self.body).strip()
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def _uniform(seed: int, low: float, high: float, *shape: int) -> Any:
    return low + (_noise(shape, seed) + 4) * ((high - low) / 8)


def _signed(*shapes: tuple[int, ...]) -> list[Any]:
    return [_uniform(seed, -1, 1, *shape) for seed, shape in enumerate(shapes)]


def _over_time(step: Function, state: Any, *sequences: Any) -> Any:
    """Stacks each step's output. Indexing by time would cost a whole gradient for each step."""
    outputs = []
    for items in zip(*(x.unbind(1) for x in sequences), strict=True):
        state, output = step(state, *items)
        outputs.append(output)
    return torch.stack(outputs, 1)


def _jax_over_time(jax: Any, step: Function, state: Any, *sequences: Any) -> Any:
    by_time = [x.swapaxes(0, 1) for x in sequences]
    return jax.lax.scan(lambda h, items: step(h, *items), state, by_time)[1].swapaxes(0, 1)


def _doubling(a: Any, x: Any) -> Any:
    """A linear recurrence along axis 1, in log2(T) steps."""
    reach = 1
    while reach < x.shape[1]:
        x = torch.cat([x[:, :reach], torch.addcmul(x[:, reach:], a[:, reach:], x[:, :-reach])], 1)
        a = torch.cat([a[:, :reach], a[:, reach:] * a[:, :-reach]], 1)
        reach *= 2
    return x


def _linear_loop(a: Any, x: Any) -> Any:
    return _over_time(
        lambda h, a, x: (torch.addcmul(x, a, h),) * 2, x.new_zeros(x[:, 0].shape), a, x
    )


def _linear_in_jax(jax: Any, a: Any, x: Any) -> Any:
    start = jax.numpy.zeros_like(x[:, 0])
    return _jax_over_time(jax, lambda h, a, x: (a * h + x,) * 2, start, a, x)


LINEAR_RECURRENCE = Loops(
    "linear_recurrence(a: Float[..., T, D], x: Float[..., T, D]) -> Float[..., T, D]",
    """
    for d in range(D):
        h = 0.0
        for t in range(T):
            h = a[t, d] * h + x[t, d]
            out[t, d] = h
    """,
    lambda *shape: [_uniform(1, 0.8, 1, *shape), *_signed(shape)],
    {"cpu": (8, 512, 256), "cuda": (16, 2048, 1024)},
    [Way("loop", _linear_loop, compiled_on=()), Way("log steps", _doubling)],
    _linear_in_jax,
)


def _selective_step(a: Any, h: Any, x: Any, delta: Any, b: Any, c: Any) -> Any:
    h = (delta[..., None] * a).exp() * h + (delta * x)[..., None] * b[:, None]
    return h, (h * c[:, None]).sum(-1)


def _selective_loop(step: Function, x: Any, delta: Any, a: Any, b: Any, c: Any) -> Any:
    # A first state that is tracked, as the later ones are, saves compiling the step twice.
    start = x.new_zeros((len(x), *a.shape), requires_grad=True)
    return _over_time(functools.partial(step, a), start, x, delta, b, c)


def _selective_doubling(x: Any, delta: Any, a: Any, b: Any, c: Any) -> Any:
    states = _doubling((delta[..., None] * a).exp(), (delta * x)[..., None] * b[:, :, None])
    return (states * c[:, :, None]).sum(-1)


def _selective_in_jax(jax: Any, x: Any, delta: Any, a: Any, b: Any, c: Any) -> Any:
    def step(h: Any, x: Any, delta: Any, b: Any, c: Any) -> Any:
        h = jax.numpy.exp(delta[..., None] * a) * h + (delta * x)[..., None] * b[:, None]
        return h, (h * c[:, None]).sum(-1)

    return _jax_over_time(jax, step, jax.numpy.zeros((len(x), *a.shape)), x, delta, b, c)


def _selective_arguments(batch: int, steps: int, width: int, states: int) -> list[Any]:
    x, b, c = _signed((batch, steps, width), (batch, steps, states), (batch, steps, states))
    return [x, _uniform(3, 0.001, 0.1, *x.shape), _uniform(4, -2, -0.5, width, states), b, c]


SELECTIVE_SCAN = Loops(
    "selective_scan(x: Float[N, T, D], delta: Float[N, T, D], a: Float[D, S], b: Float[N, T, S], c: Float[N, T, S]) -> Float[N, T, D]",
    """
    for n, d in ndindex(N, D):
        h = zeros(S)
        for t in range(T):
            step = delta[n, t, d]
            for s in range(S):
                h[s] = exp(step * a[d, s]) * h[s] + step * x[n, t, d] * b[n, t, s]
            out[n, t, d] = sum(h[s] * c[n, t, s] for s in range(S))
    """,
    _selective_arguments,
    {"cpu": (2, 256, 256, 16), "cuda": (8, 512, 1024, 16)},
    [Way("loop", _selective_loop, _selective_step), Way("log steps", _selective_doubling)],
    _selective_in_jax,
)


def _gated_step(weight: Any, h: Any, gate: Any, candidate: Any) -> Any:
    return torch.lerp(candidate, h, torch.addcmul(gate, weight, h).sigmoid())


def _gated_loop(step: Function, x: Any, gate: Any, weight: Any) -> Any:
    start = x.new_zeros(x[:, 0].shape, requires_grad=True)
    return _over_time(lambda *items: (step(weight, *items),) * 2, start, gate, x.tanh())


def _gated_in_jax(jax: Any, x: Any, gate: Any, weight: Any) -> Any:
    def step(h: Any, gate: Any, candidate: Any) -> Any:
        return (candidate + jax.nn.sigmoid(gate + weight * h) * (h - candidate),) * 2

    return _jax_over_time(jax, step, jax.numpy.zeros_like(x[:, 0]), gate, jax.numpy.tanh(x))


GATED_RECURRENCE = Loops(
    "gated_recurrence(x: Float[N, T, D], gate: Float[N, T, D], weight: Float[D]) -> Float[N, T, D]",
    """
    for n, d in ndindex(N, D):
        h = 0.0
        for t in range(T):
            kept = sigmoid(gate[n, t, d] + weight[d] * h)
            h = kept * h + (1 - kept) * tanh(x[n, t, d])
            out[n, t, d] = h
    """,
    lambda *shape: _signed(shape, shape, shape[2:]),
    {"cpu": (16, 256, 256), "cuda": (32, 512, 1024)},
    [Way("loop", _gated_loop, _gated_step)],
    _gated_in_jax,
)


def _diagonal_step(cost: Any, last: Any, earlier: Any) -> Any:
    """A diagonal has an entry for each row, after one for the row above the table."""
    best = -torch.stack([earlier[:, :-1], last[:, :-1], last[:, 1:]]).neg().logsumexp(0)
    return functional.pad(cost + best, (1, 0), value=_FAR)


def _by_diagonals(step: Function, cost: Any) -> Any:
    batch, rows, columns = cost.shape
    count = rows + columns - 1
    # Rows that are read one element shorter each start one place later: columns are diagonals.
    skewed = functional.pad(cost, (0, rows), value=_FAR).flatten(1)[:, : rows * count]
    first, *rest = skewed.view(batch, rows, count).permute(2, 0, 1).contiguous().unbind()
    last = functional.pad(first, (1, 0), value=_FAR)
    earlier = torch.full_like(last, _FAR, requires_grad=True)
    for diagonal in rest:
        earlier, last = last, step(diagonal, last, earlier)
    return last[:, -1]


SOFT_DTW = Loops(
    "soft_dtw(cost: Float[..., N, M], gamma: float = 1.0) -> Float[...]",
    """
    def softer(a, b):
        return -gamma * logaddexp(-a / gamma, -b / gamma)

    best = zeros(N, M)
    for i, j in ndindex(N, M):
        if i > 0 and j > 0:
            before = softer(best[i - 1, j - 1], softer(best[i - 1, j], best[i, j - 1]))
        elif i > 0:
            before = best[i - 1, j]
        else:
            before = best[i, j - 1] if j > 0 else 0.0
        best[i, j] = cost[i, j] + before
    out[()] = best[N - 1, M - 1]
    """,
    lambda *shape: [_uniform(0, 0, 2, *shape)],
    {"cpu": (32, 96, 96), "cuda": (256, 256, 256)},
    [Way("diagonals", _by_diagonals, _diagonal_step)],
)


def _crf_step(alpha: Any, scores: Any, transitions: Any) -> Any:
    return (alpha[..., None] + transitions).logsumexp(1) + scores


def _crf_loop(step: Function, scores: Any, transitions: Any) -> Any:
    alpha, *rest = scores.unbind(1)
    alpha = alpha.contiguous()
    for each in rest:
        alpha = step(alpha, each, transitions)
    return alpha.logsumexp(1)


def _crf_product_step(alpha: Any, scores: Any, factors: Any) -> Any:
    peak = alpha.detach().amax(1, keepdim=True)
    return ((alpha - peak).exp() @ factors).log() + peak + scores


def _crf_products(scores: Any, transitions: Any) -> Any:
    return _crf_loop(_crf_product_step, scores, transitions.exp())


def _crf_in_jax(jax: Any, scores: Any, transitions: Any) -> Any:
    def step(alpha: Any, each: Any) -> Any:
        return jax.nn.logsumexp(alpha[..., None] + transitions, 1) + each, None

    alpha, _ = jax.lax.scan(step, scores[:, 0], scores[:, 1:].swapaxes(0, 1))
    return jax.nn.logsumexp(alpha, 1)


CRF_PARTITION = Loops(
    "crf_partition(scores: Float[N, T, K], transitions: Float[K, K]) -> Float[N]",
    """
    for n in range(N):
        alpha = zeros(T, K)
        for j in range(K):
            alpha[0, j] = scores[n, 0, j]
        for t in range(1, T):
            for j in range(K):
                peak = max(alpha[t - 1, i] + transitions[i, j] for i in range(K))
                total = sum(exp(alpha[t - 1, i] + transitions[i, j] - peak) for i in range(K))
                alpha[t, j] = scores[n, t, j] + peak + log(total)
        top = max(alpha[T - 1, j] for j in range(K))
        out[n] = top + log(sum(exp(alpha[T - 1, j] - top) for j in range(K)))
    """,
    lambda batch, steps, tags: _signed((batch, steps, tags), (tags, tags)),
    {"cpu": (32, 128, 16), "cuda": (256, 256, 32)},
    [Way("loop", _crf_loop, _crf_step), Way("matrix products", _crf_products, compiled_on=())],
    _crf_in_jax,
)


# On the CPU, PyTorch 2.13 compiles the gradient of these windows wrongly, and may corrupt the heap.
_UNFOLDS = ("cuda",)


def _windows(x: Any, height: int, width: int) -> Any:
    return x.unfold(2, height, 1).unfold(3, width, 1)


def _shifts(x: Any, height: int, width: int) -> list[Any]:
    rows, columns = range(x.shape[2] - height + 1), range(x.shape[3] - width + 1)
    return [x[:, :, i : i + height, j : j + width] for i in rows for j in columns]


def _dilation_unfolded(x: Any, weight: Any) -> Any:
    return (_windows(x, *weight.shape[1:]) + weight[:, None, None]).amax((-2, -1))


def _dilation_shifted(x: Any, weight: Any) -> Any:
    shifts = _shifts(x, x.shape[2] - weight.shape[1] + 1, x.shape[3] - weight.shape[2] + 1)
    taps = weight.flatten(1)[:, None, None].unbind(-1)
    return torch.stack([shift + tap for shift, tap in zip(shifts, taps, strict=True)]).amax(0)


DILATION = Loops(
    "dilation2d(x: Float[N, C, H, W], weight: Float[C, P, Q]) -> Float[N, C, H - P + 1, W - Q + 1]",
    """
    for n, c, i, j in ndindex(out.shape):
        out[n, c, i, j] = max(x[n, c, i + p, j + q] + weight[c, p, q] for p, q in ndindex(P, Q))
    """,
    lambda *shape: _signed(shape, (shape[1], 3, 3)),
    {"cpu": (8, 32, 64, 64), "cuda": (32, 64, 128, 128)},
    [Way("unfold", _dilation_unfolded, compiled_on=_UNFOLDS), Way("shifts", _dilation_shifted)],
)


def _correlation_unfolded(x: Any, y: Any) -> Any:
    return (x[:, :, None, None] * _windows(y, *x.shape[2:])).sum(1)


def _correlation_shifted(x: Any, y: Any) -> Any:
    scores = torch.stack([(x * shift).sum(1) for shift in _shifts(y, *x.shape[2:])], 1)
    return scores.unflatten(1, (y.shape[2] - x.shape[2] + 1, -1))


CORRELATION = Loops(
    "correlation(x: Float[N, C, H, W], y: Float[N, C, U, V]) -> Float[N, U - H + 1, V - W + 1, H, W]",
    """
    for n, p, q, i, j in ndindex(out.shape):
        out[n, p, q, i, j] = sum(x[n, c, i, j] * y[n, c, i + p, j + q] for c in range(C))
    """,
    lambda n, c, h, w: _signed((n, c, h, w), (n, c, h + 4, w + 4)),
    {"cpu": (4, 64, 48, 64), "cuda": (16, 128, 96, 128)},
    [
        Way("unfold", _correlation_unfolded, compiled_on=_UNFOLDS),
        Way("shifts", _correlation_shifted),
    ],
)


def _index_add(x: Any, segment: Any, segments: int) -> Any:
    return x.new_zeros(segments, x.shape[1]).index_add_(0, segment, x)


def _segment_arguments(rows: int, width: int, segments: int) -> list[Any]:
    return [
        *_signed((rows, width)),
        np.random.default_rng(0).integers(segments, size=rows),
        segments,
    ]


SEGMENT_SUM = Loops(
    "segment_sum(x: Float[N, D], segment: Int[N], segments: int) -> Float[segments, D]",
    """
    for n, d in ndindex(N, D):
        out[segment[n], d] += x[n, d]
    """,
    _segment_arguments,
    {"cpu": (100_000, 64, 5000), "cuda": (1_000_000, 128, 50_000)},
    [Way("index_add", _index_add)],
)


def _grid_sample(x: Any, flow: Any) -> Any:
    height, width = x.shape[2:]
    rows = torch.arange(height, device=x.device)[:, None] + flow[:, 0]
    columns = torch.arange(width, device=x.device) + flow[:, 1]
    grid = torch.stack([columns * (2 / (width - 1)) - 1, rows * (2 / (height - 1)) - 1], -1)
    return functional.grid_sample(x, grid, align_corners=True)


def _warp_arguments(batch: int, channels: int, *size: int) -> list[Any]:
    # The gradient jumps at whole pixels, where rounding could put the two libraries on either side.
    flow = np.floor(_uniform(1, -2, 2, batch, 2, *size)) + _uniform(2, 0.05, 0.95, batch, 2, *size)
    return [*_signed((batch, channels, *size)), flow]


WARP = Loops(
    "flow_warp(x: Float[N, C, H, W], flow: Float[N, 2, H, W]) -> Float[N, C, H, W]",
    """
    def pixel(n, c, i, j):
        return x[n, c, i, j] if 0 <= i < H and 0 <= j < W else 0.0

    for n, c, i, j in ndindex(N, C, H, W):
        row, column = i + flow[n, 0, i, j], j + flow[n, 1, i, j]
        top, left = int(floor(row)), int(floor(column))
        down, across = row - top, column - left
        upper = (1 - across) * pixel(n, c, top, left) + across * pixel(n, c, top, left + 1)
        lower = (1 - across) * pixel(n, c, top + 1, left) + across * pixel(n, c, top + 1, left + 1)
        out[n, c, i, j] = (1 - down) * upper + down * lower
    """,
    _warp_arguments,
    {"cpu": (4, 32, 96, 128), "cuda": (16, 64, 192, 256)},
    [Way("grid_sample", _grid_sample)],
)

LOOPS = [
    LINEAR_RECURRENCE,
    SELECTIVE_SCAN,
    GATED_RECURRENCE,
    SOFT_DTW,
    CRF_PARTITION,
    DILATION,
    CORRELATION,
    SEGMENT_SUM,
    WARP,
]


def _ctc_arguments(steps: int, batch: int, classes: int, labels: int) -> list[Any]:
    targets = np.random.default_rng(0).integers(1, classes, (batch, labels))
    return [
        *_signed((steps, batch, classes)),
        targets,
        np.full(batch, steps),
        np.full(batch, labels),
    ]


def _ctc_kernel(x: Any, targets: Any, *lengths: Any) -> Any:
    """PyTorch wants the lengths on the host, and would wait for a copy of those on the device."""
    batch, labels = targets.shape
    return functional.ctc_loss(x.log_softmax(-1), targets, [len(x)] * batch, [labels] * batch)


def _roi_arguments(batch: int, channels: int, side: int, count: int) -> list[Any]:
    image = np.random.default_rng(0).integers(batch, size=(count, 1)).astype(np.float32)
    corner = _uniform(1, 0, side * 0.7, count, 2)
    boxes = np.hstack([image, corner, corner + _uniform(2, side * 0.05, side * 0.28, count, 2)])
    return [*_signed((batch, channels, side, side)), boxes, 7, 1.0, 2, True]


def _roi_kernel(*arguments: Any) -> Any:
    return importlib.import_module("torchvision.ops").roi_align(*arguments)


# Ops of the catalogue, against kernels that were written for them.
CATALOGUE = [
    Loops(
        "ctc_loss",
        "",
        _ctc_arguments,
        {"cuda": (400, 64, 128, 80)},
        [Way("PyTorch's kernel", _ctc_kernel, compiled_on=())],
        # PyTorch's gradient is right only through a log_softmax, so both sides have one.
        call=lambda fw, x, *rest: fw.ctc_loss(x.log_softmax(-1), *rest),
    ),
    Loops(
        "roi_align",
        "",
        _roi_arguments,
        {"cuda": (4, 256, 100, 2048)},
        [Way("torchvision's kernel", _roi_kernel, compiled_on=())],
        untracked=(1,),
    ),
]
