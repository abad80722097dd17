"""Adam training steps against PyTorch's, in float32: their time, and the memory that they add.

Both libraries build each model from the same code. Measuring memory needs Linux and glibc.
"""

from __future__ import annotations

import argparse
import ctypes
import gc
import multiprocessing
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import THREADS, Pair, Timing, against, milliseconds, processor

_VOCABULARY, _WIDTH = 1000, 256
_MEMORY_STEPS, _START_RUNS = 6, 7
_FIRST_RESULT = "import {0}; print(({0}.ones(1000) * 2).exp().sum().item())"


def _mlp(nn: Any) -> list[Any]:
    return [nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 10)]


def _convolutional(nn: Any) -> list[Any]:
    return [
        *(nn.Conv2d(1, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(16, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(32 * 7 * 7, 10)),
    ]


def _transformer(nn: Any, dropout: float = 0.0) -> list[Any]:
    layers = [
        nn.TransformerEncoderLayer(_WIDTH, 4, 4 * _WIDTH, dropout, "gelu", batch_first=True)
        for _ in range(4)
    ]
    head = nn.Flatten(0, 1), nn.Linear(_WIDTH, _VOCABULARY)
    return [nn.Embedding(_VOCABULARY, _WIDTH), *layers, *head]


def _dropping_transformer(nn: Any) -> list[Any]:
    return _transformer(nn, 0.1)


class Case(NamedTuple):
    layers: Callable[[Any], list[Any]]
    shape: tuple[int, ...]
    target: float
    tokens: bool = False

    def batch(self) -> tuple[Any, Any]:
        random = np.random.default_rng(0)
        if self.tokens:
            x, y = random.integers(_VOCABULARY, size=(2, *self.shape))
            return x, y.ravel()
        return random.random(self.shape, np.float32), random.integers(10, size=self.shape[0])


CASES = {
    "MLP 784-256-10, batch 128": Case(_mlp, (128, 784), 0.8),
    "two convolutions on MNIST, batch 128": Case(_convolutional, (128, 1, 28, 28), 1),
    "4-layer, 256-wide transformer, 16x128 tokens": Case(_transformer, (16, 128), 1, True),
    "the same with dropout 0.1": Case(_dropping_transformer, (16, 128), 1, True),
}
# So low that the loss never nears 0, where both libraries would slow down on subnormal numbers.
_RATE = 1e-6


def _ours(case: Case) -> Callable[[], object]:
    import framework as fw

    fw.set_default_backend("numba")
    model, (x, y) = fw.nn.Sequential(*case.layers(fw.nn)), map(fw.tensor, case.batch())
    optimizer = fw.optim.Adam(model.parameters(), _RATE)
    return lambda: optimizer.step(fw.cross_entropy(model(x), y).backward())


def _theirs(case: Case) -> Callable[[], object]:
    import torch

    torch.set_num_threads(THREADS)
    model, (x, y) = torch.nn.Sequential(*case.layers(torch.nn)), map(torch.tensor, case.batch())
    optimizer = torch.optim.Adam(model.parameters(), _RATE)

    def step() -> None:
        torch.nn.functional.cross_entropy(model(x), y).backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def _resident(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _added_memory(prepare: Callable[[Case], Callable[[], object]], case: Case) -> float:
    """In MB, over a process that has the model, and has loaded the code by training another."""
    prepare(case)()
    step = prepare(case)
    gc.collect()
    if prepare is _ours:
        sys.modules["framework"].get_backend().release_memory()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _resident("VmRSS")
    for _ in range(_MEMORY_STEPS):
        step()
    return _resident("VmHWM") - before


def _memory(case: Case) -> list[float]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as worker:
        return [worker.apply(_added_memory, (side, case)) for side in (_ours, _theirs)]


def _start() -> Timing:
    def seconds(library: str) -> float:
        begun = time.perf_counter()
        command = [sys.executable, "-c", _FIRST_RESULT.format(library)]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - begun

    return Timing.of([(seconds("framework"), seconds("torch")) for _ in range(_START_RUNS + 1)][1:])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names have any of these")
    words = parser.parse_args(arguments).words or [""]
    cases = {name: case for name, case in CASES.items() if any(word in name for word in words)}
    print(f"Ours over PyTorch's; {THREADS} threads of {processor()}.\n")
    print("| work | ours, PyTorch, ms | time | ours, PyTorch, MB | memory |\n|---|---|---|---|---|")
    with Pair(_ours, _theirs) as pair:
        for name, case in cases.items():
            timing, (ours, theirs) = pair.time(case), _memory(case)
            speed = f"{milliseconds(timing)} | {against(timing.ratio, case.target)}"
            memory = f"{ours:.1f}, {theirs:.1f} | {against(ours / theirs, 1)}"
            print(f"| {name} | {speed} | {memory} |", flush=True)
    if any(word in (name := "process start to first result") for word in words):
        timing = _start()
        print(f"| {name} | {milliseconds(timing)} | {against(timing.ratio, 0.6)} | | |")


if __name__ == "__main__":
    main()
