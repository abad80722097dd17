"""The cuda backend against PyTorch on the same card, in float32 without TF32.

Both run in one process, in turns, through their public functions. Each time is that of many calls
and one wait at the end, so it is the GPU's for large work, and Python's for small.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

import framework as fw
from benchmarks.elementwise import SHOWN, SINGLE, inputs_of
from benchmarks.pairs import Timing, against, print_head, print_row
from framework import nn, optim

LARGE, SMALL = 64 << 20, 1000
ROUNDS, _ROUND_SECONDS = 7, 0.02
CHEAP = ["x + y", "x * y", "x * 2.0", "x.relu()", "x.abs()", "-x"]
ACTIVATIONS = ["F.gelu(x)", "F.silu(x)", "F.mish(x)", "x.sigmoid()"]
ROWS = [
    ("x.sum()", (LARGE,)),
    *((f"x.sum({dim})", shape) for shape in [(8192, 8192), (131072, 512)] for dim in (0, 1)),
    *(
        ("x.softmax(-1)", shape)
        for shape in [(524288, 128), (65536, 1024), (8192, 8192), (1024, 50257)]
    ),
    *(
        ("F.layer_norm(x, x.shape[-1:], w, w)", shape)
        for shape in [(131072, 512), (65536, 768), (16384, 4096)]
    ),
    *((f"x.cumsum({dim})", (8192, 8192)) for dim in (0, 1)),
]
LAYERS, WIDTH, HEADS, VOCABULARY = 6, 512, 8, 8192
BATCHES = [(32, 256), (32, 128), (8, 128)]
Work = Callable[[], object]


def _seconds(work: Work, calls: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def compare(ours: Work, theirs: Work, rounds: int = ROUNDS) -> Timing:
    for work in (ours, theirs):
        _seconds(work, 3)  # compiles, and fills the pools
    calls = max(5, int(_ROUND_SECONDS / _seconds(theirs, 5)))
    return Timing.of([(_seconds(ours, calls), _seconds(theirs, calls)) for _ in range(rounds)])


class Operands:
    """The same random `x` and `y`, and a row `w`, in both libraries."""

    def __init__(self, shape: tuple[int, ...], low: float = -4) -> None:
        shapes = {"x": shape, "y": shape, "w": shape[-1:] if len(shape) > 1 else (2,)}
        made = {
            name: torch.empty(each, device="cuda").uniform_(low, 4) for name, each in shapes.items()
        }
        self.theirs = {**vars(torch), **made, "F": torch.nn.functional}
        self.ours = {name: fw.tensor(x.cpu().numpy()) for name, x in made.items()} | {"F": fw}

    def time(self, code: str) -> Timing:
        ours, theirs = (eval(f"lambda: {code}", names) for names in (self.ours, self.theirs))
        got, expected = (
            ours().reshape(-1)[-4096:].numpy(),
            theirs().reshape(-1)[-4096:].cpu().numpy(),
        )
        np.testing.assert_allclose(got, expected, rtol=1e-2, atol=1e-2, err_msg=code)
        return compare(ours, theirs)


def _head(title: str, *more: str, unit: str = "µs") -> None:
    print_head(title, f"ours, {unit}", f"PyTorch, {unit}", "ratio", *more)


def _cells(timing: Timing, target: float | None = None, scale: float = 1e6) -> list[str]:
    times = (f"{seconds * scale:.1f}" for seconds in (timing.ours, timing.theirs))
    return [*times, against(timing.ratio, target)]


def elementwise() -> None:
    large, positive, small = Operands((LARGE,)), Operands((LARGE,), 0.01), Operands((SMALL,), 0.01)
    target = torch.empty_like(large.theirs["x"])
    copying = partial(target.copy_, large.theirs["x"])
    bandwidth = 8 * LARGE / compare(copying, copying).theirs
    print(f"\nA copy on the device reads and writes {bandwidth / 1e12:.2f} TB/s.")
    _head("64M elements", "of copy bandwidth", "1k elements: ours, µs", "1k ratio")
    ratios, small_ratios = [], []
    for code in dict.fromkeys([*CHEAP, *SINGLE, *ACTIVATIONS]):
        timing, tiny = (positive if "log" in code else large).time(code), small.time(code)
        moved = 4 * LARGE * (len(inputs_of(code)) + 1)
        share = f"{moved / timing.ours / bandwidth:.0%}"
        cells = [*_cells(timing), share, f"{tiny.ours * 1e6:.1f}", f"{tiny.ratio:.2f}"]
        print_row(f"`{code}`", *cells, detail=code not in SHOWN)
        ratios.append(timing.ratio)
        small_ratios.append(tiny.ratio)
    worst = against(max(ratios), 1.1), against(max(small_ratios), 1.5)
    print_row(f"{len(ratios)} GPU single ops, the worst", "", "", worst[0], "", "", worst[1])


def rows() -> None:
    _head("op and shape")
    for code, shape in ROWS:
        timing = Operands(shape).time(code)
        print_row(f"`{code}` on {shape}", *_cells(timing, None if "cumsum" in code else 1.2))


def _model(layers: Any) -> Any:
    """A causal language model of either library's layers."""
    block = layers.TransformerEncoderLayer(
        WIDTH, HEADS, 4 * WIDTH, 0.1, "gelu", batch_first=True, norm_first=True
    )
    stack = layers.TransformerEncoder(block, LAYERS, layers.LayerNorm(WIDTH), False)
    return layers.ModuleList(
        [layers.Embedding(VOCABULARY, WIDTH), stack, layers.Linear(WIDTH, VOCABULARY)]
    )


def _loss(model: Any, functions: Any, tokens: Any, targets: Any, mask: Any) -> Any:
    embed, stack, head = model
    logits = head(stack(embed(tokens), mask=mask, is_causal=True))
    return functions.cross_entropy(logits.reshape(-1, VOCABULARY), targets.reshape(-1))


def our_step(tokens: Any, targets: Any) -> Work:
    model = _model(nn)
    optimizer = optim.AdamW(model.parameters())
    batch = fw.tensor(tokens), fw.tensor(targets)
    return lambda: optimizer.step(_loss(model, fw, *batch, None).backward())


def their_step(tokens: Any, targets: Any) -> Work:
    model = _model(torch.nn).cuda()
    optimizer = torch.optim.AdamW(model.parameters())
    batch = torch.tensor(tokens).cuda(), torch.tensor(targets).cuda()
    mask = torch.nn.Transformer.generate_square_subsequent_mask(tokens.shape[1], device="cuda")

    def step() -> None:
        optimizer.zero_grad()
        _loss(model, torch.nn.functional, *batch, mask).backward()
        optimizer.step()

    return step


def training() -> None:
    _head(f"a step of AdamW on {LAYERS} layers of width {WIDTH}", unit="ms")
    for shape in BATCHES:
        batch = np.random.default_rng(0).integers(VOCABULARY, size=(2, *shape))
        timing = compare(our_step(*batch), their_step(*batch))
        print_row(f"{shape[0]} sequences of {shape[1]} tokens", *_cells(timing, 1.3, 1e3))


PARTS = {part.__name__: part for part in (elementwise, rows, training)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    chosen = parser.parse_args().only
    fw.set_default_backend("cuda")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for name in chosen:
        PARTS[name]()


if __name__ == "__main__":
    main()
