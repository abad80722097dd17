"""The wgpu backend on an NVIDIA card, against CUDA on the same card, in float32 without TF32.

Each time is that of many calls of the public function and one wait at the end.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

import framework as fw
from benchmarks.elementwise import SHOWN, SINGLE, inputs_of
from benchmarks.pairs import Timing, against, print_head, print_row
from framework.backends.wgpu.runtime import device

SIZE, SIDE = 32 << 20, 4096
ROUNDS, _ROUND_SECONDS = 5, 0.1
GENERATED = [*SINGLE, "x / y", "x.sigmoid()", "F.gelu(x)", "F.silu(x)", "F.mish(x)", "x.pow(y)"]
OTHERS = ["x + x[0]", "x.sum()", "x.sum(0)", "x.sum(1)", "x.cumsum(1)", "x.softmax(1)"]
Work = Callable[[], object]


def _seconds(work: Work, wait: Work, calls: int) -> float:
    wait()
    start = time.perf_counter()
    for _ in range(calls):
        work()
    wait()
    return (time.perf_counter() - start) / calls


def compare(ours: Work, theirs: Work) -> Timing:
    sides = [(ours, fw.get_backend().synchronize), (theirs, torch.cuda.synchronize)]
    for side in sides:
        _seconds(*side, 3)  # compiles, and fills the pools
    calls = max(5, int(_ROUND_SECONDS / _seconds(*sides[0], 64)))
    rounds = [[_seconds(*side, calls) for side in sides] for _ in range(ROUNDS)]
    return Timing.of(rounds)


class Operands:
    """The same random positive `x` and `y` in both libraries."""

    def __init__(self, *shape: int) -> None:
        made = {name: torch.empty(shape, device="cuda").uniform_(0.01, 4) for name in "xy"}
        self.theirs = {**made, "F": torch.nn.functional}
        self.ours = {name: fw.tensor(x.cpu().numpy()) for name, x in made.items()} | {"F": fw}

    def work(self, code: str) -> tuple[Work, Work]:
        """Both libraries' calls, once they are seen to agree."""
        ours, theirs = (eval(f"lambda: {code}", names) for names in (self.ours, self.theirs))
        got, expected = ours().reshape(-1)[::997].numpy(), theirs().reshape(-1)[::997].cpu().numpy()
        np.testing.assert_allclose(got, expected, rtol=1e-4, atol=1e-5, err_msg=code)
        return ours, theirs


def elementwise() -> None:
    operands = Operands(SIZE)
    source = operands.theirs["x"]
    copying = partial(torch.empty_like(source).copy_, source)
    print_head("32M elements on wgpu", "ours, µs", "a CUDA copy, µs", "of copy bandwidth")
    shares = []
    for code in GENERATED:
        timing = compare(operands.work(code)[0], copying)
        shares.append((len(inputs_of(code)) + 1) / 2 / timing.ratio)
        times = (f"{seconds * 1e6:.0f}" for seconds in (timing.ours, timing.theirs))
        print_row(f"`{code}`", *times, f"{shares[-1]:.0%}", detail=code not in SHOWN)
    print_row(
        "wgpu, the worst: time over that at copy bandwidth", "", "", against(1 / min(shares), 1.43)
    )


def _against_torch(label: str, timing: Timing, target: float | None = None) -> None:
    times = (f"{seconds * 1e6:.0f}" for seconds in (timing.ours, timing.theirs))
    print_row(label, *times, against(timing.ratio, target))


def others() -> None:
    print_head("op and shape on wgpu", "ours, µs", "PyTorch on CUDA, µs", "ratio")
    product = compare(*Operands(SIDE, SIDE).work("x @ y"))
    _against_torch(f"`x @ y` on ({SIDE}, {SIDE}), wgpu against cuBLAS", product, 4)
    shape = SIZE // SIDE, SIDE
    operands = Operands(*shape)
    for code in OTHERS:
        _against_torch(f"`{code}` on {shape}", compare(*operands.work(code)))
    _against_torch("`x + y` on (1000,)", compare(*Operands(1000).work("x + y")))


PARTS = {part.__name__: part for part in (elementwise, others)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    chosen = parser.parse_args().only
    fw.set_default_backend("wgpu")
    print(f"{device.current().description}; PyTorch {torch.__version__}")
    for name in chosen:
        PARTS[name]()


if __name__ == "__main__":
    main()
