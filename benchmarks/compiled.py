"""New ops, forward and backward, against the faster of eager PyTorch and `torch.compile`.

Every input is tracked, and the gradient of the result is given. Where an op has two results, both
sides add them, outside what is compiled. Each of our results and gradients is compared with
PyTorch's before it is timed.
"""

from __future__ import annotations

import argparse
import functools
import itertools
import math
import multiprocessing
import operator
import os
import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import (
    THREADS,
    Pair,
    Timing,
    against,
    print_head,
    print_op,
    print_row,
    processor,
)
from benchmarks.unseen import CHANNEL_NORMS, COMPOSITES, FORMULAS, Unseen, generate_tree

ELEMENTS = {"cpu": 4 << 20, "cuda": 64 << 20}
TARGETS = {"cpu": 0.7, "cuda": 0.8}
LENGTHS = (128, 2048, 32768)
PIXELS = (14 * 14, 32 * 32, 56 * 56)
# Without these PyTorch maps fresh pages for each temporary, which would flatter us.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "1000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}
Work = Callable[[], list[Any]]


class Case(NamedTuple):
    op: Unseen
    columns: int
    device: str
    tree: str

    def shape(self, extent: str) -> tuple[int, ...]:
        channels = min(256, ELEMENTS[self.device] // self.columns)
        whole = (ELEMENTS[self.device] // self.columns // channels, channels, self.columns)
        return {"all": whole, "row": whole[2:], "channel": (channels, 1), "scalar": ()}[extent]

    def arrays(self) -> Iterator[Any]:
        """Parameters stay clear of 0."""
        for seed, extent in enumerate(self.op.inputs.values()):
            values = _noise(self.shape(extent), seed)
            yield values if extent == "all" else np.asarray(1 + values / 8)


@functools.lru_cache(4)
def _noise(shape: tuple[int, ...], seed: int) -> Any:
    block = np.random.default_rng(seed).uniform(-4, 4, 1_000_003).astype(np.float32)
    return np.resize(block, shape)


def _joined(results: Any) -> Any:
    return functools.reduce(operator.add, results) if isinstance(results, tuple) else results


def ours(case: Case, dtype: str = "float32") -> Work:
    sys.path.insert(0, case.tree)
    import framework as fw

    backend = "cuda" if case.device == "cuda" else None
    inputs = [fw.tensor(x, backend=backend).cast(dtype).require_grad() for x in case.arrays()]
    op = getattr(fw, case.op.name)
    given = fw.tensor(_noise(_joined(op(*inputs)).shape, 9), backend=backend).cast(dtype)

    def work() -> list[Any]:
        result = _joined(op(*inputs))
        grads = result.backward(given)
        return [result, *(grads[x] for x in inputs)]

    return work


def theirs(case: Case, compiled: bool) -> Work:
    import torch

    torch.set_num_threads(THREADS)
    torch.compiler.reset()
    names = dict(vars(torch))
    exec(case.op.source, names)
    op = torch.compile(names[case.op.name], dynamic=False) if compiled else names[case.op.name]
    inputs = [torch.tensor(x, device=case.device, requires_grad=True) for x in case.arrays()]
    given = torch.tensor(_noise(tuple(_joined(op(*inputs)).shape), 9), device=case.device)

    def work() -> list[Any]:
        result = _joined(op(*inputs))
        return [result, *torch.autograd.grad(result, inputs, given)]

    work()
    return work


def _faster_on_the_cpu(case: Case) -> Work:
    modes = [theirs(case, compiled) for compiled in (False, True)]
    return min(modes, key=lambda work: min(timeit.repeat(work, number=2, repeat=5)))


def _check(case: Case, own: Work, eager: Work) -> None:
    for got, expected in zip(own(), eager(), strict=True):
        expected = expected.detach().reshape(-1)[-65536:].cpu().numpy()
        got = got.detach().reshape(-1)[-65536:].numpy()
        limit = 2e-3 * np.abs(expected).max()
        np.testing.assert_allclose(got, expected, rtol=0, atol=limit, err_msg=case.op.name)


def _checked(case: Case) -> None:
    _check(case, ours(case), theirs(case, compiled=False))


def _on_the_cpu(cases: list[Case]) -> Iterator[tuple[Timing, list[str]]]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.map(_checked, cases)
    with Pair(ours, _faster_on_the_cpu, their_environment=ALLOCATOR) as pair:
        for case in cases:
            yield pair.time(case), []


def _compile_only(case: Case) -> None:
    theirs(case, compiled=True)


def _least_bytes(case: Case, outputs: list[Any]) -> int:
    """Each input and result read or written once forward, and with its gradient once backward."""
    inputs, result = sum(math.prod(x.shape) for x in outputs[1:]), math.prod(outputs[0].shape)
    joining = 3 * (case.op.results - 1)
    size: int = outputs[0].dtype.itemsize
    return size * (3 * inputs + (2 * case.op.results + joining) * result)


def _on_the_gpu(cases: list[Case]) -> Iterator[tuple[Timing, list[str]]]:
    with multiprocessing.get_context("spawn").Pool(min(os.cpu_count() or 1, 12)) as pool:
        pool.map(_compile_only, cases, chunksize=1)  # into PyTorch's cache on disk
    import torch

    from benchmarks.gpu import compare

    # On a busy host, waking the thread of its engine takes longer than the kernels.
    torch.autograd.set_multithreading_enabled(False)
    source, target = torch.empty(2, ELEMENTS["cuda"], device="cuda")
    copying = functools.partial(target.copy_, source)
    bandwidth = 8 * source.numel() / compare(copying, copying).theirs
    print(f"{torch.cuda.get_device_name()}, where a copy moves {bandwidth / 1e12:.2f} TB/s.")
    for case in cases:
        own, modes = ours(case), [theirs(case, compiled) for compiled in (False, True)]
        _check(case, own, modes[0])
        timing = min((compare(own, mode) for mode in modes), key=lambda each: each.theirs)
        narrow = ours(case, "bfloat16")
        times = [(own, timing.ours), (narrow, compare(narrow, copying, rounds=3).ours)]
        yield timing, [f"{_least_bytes(case, work()) / t / bandwidth:.0%}" for work, t in times]


def report(device: str, tree: Path, only: list[str]) -> None:
    sys.path.insert(0, str(tree))
    groups = {
        "formulas": [Case(op, 1024, device, str(tree)) for op in FORMULAS],
        "row composites": [Case(op, n, device, str(tree)) for op in COMPOSITES for n in LENGTHS],
        "norms over channels": [
            Case(op, n, device, str(tree)) for op in CHANNEL_NORMS for n in PIXELS
        ],
    }
    groups = {k: [x for x in v if x.op.name in (only or [x.op.name])] for k, v in groups.items()}
    cases = [case for group in groups.values() for case in group]
    if device == "cpu":
        print(f"{THREADS} threads of {processor()}.")
    timed = (_on_the_cpu if device == "cpu" else _on_the_gpu)(cases)
    more = ["of a copy's bandwidth", "the same in bfloat16"] * (device == "cuda")
    timed = itertools.chain([next(timed)], timed)  # a GPU says what it is before its first timing
    print_head("op", "ours, ms", "PyTorch, ms", "ratio", *more)
    for title, group in groups.items():
        ratios = []
        for name, shapes in itertools.groupby(group, lambda case: case.op.name):
            timings, shares = zip(*[next(timed) for _ in shapes], strict=True)
            ratios += [timing.ratio for timing in timings]
            print_op(name, timings, *map(", ".join, zip(*shares, strict=True)))
        place = "GPU" if device == "cuda" else "CPU"
        if not ratios:
            continue
        for name, figure, target in [
            ("geometric mean", statistics.geometric_mean(ratios), TARGETS[device]),
            ("the worst", max(ratios), 1.2),
        ]:
            print_row(
                f"{place} {title}, {name}", "", "", against(figure, target), *[""] * len(more)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the ops to time; default: all")
    parser.add_argument("--device", choices=ELEMENTS, default="cpu")
    parser.add_argument("--tree", type=Path, help="one from `unseen.generate_tree`, to reuse")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tree = given.tree or generate_tree(Path(folder), [*FORMULAS, *COMPOSITES, *CHANNEL_NORMS])
        report(given.device, tree.resolve(), given.names)


if __name__ == "__main__":
    main()
