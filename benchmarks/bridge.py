"""New ops called from PyTorch through `fw.to_torch`, forward and backward, against PyTorch's best.

The ops, sizes and PyTorch forms are those of `compiled` and `loops`. A first table has what the
bridge adds to a small call.
"""

from __future__ import annotations

import argparse
import itertools
import multiprocessing
import os
import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from benchmarks import compiled, loops
from benchmarks.compiled import ALLOCATOR, LENGTHS, Work, _joined, _noise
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
from benchmarks.unseen import COMPOSITES, generate_tree
from benchmarks.unseen_loops import LOOPS

Case = compiled.Case | loops.Case

TARGETS = {"row composites": 0.9, "loops": 0.4}
SMALL, MOST_MICROSECONDS = 1000, 25
_BACKENDS = {"cpu": "numba", "cuda": "cuda"}


def ours(case: Case) -> Work:
    sys.path.insert(0, case.tree)
    import framework as fw

    def convert(array: Any, tracks: bool = True) -> Any:
        return torch.tensor(array, device=case.device, requires_grad=tracks)

    torch.set_num_threads(THREADS)
    op = fw.to_torch(getattr(fw, case.op.name))
    if isinstance(case, loops.Case):
        arguments, tracked = case.arguments(convert)
    else:
        arguments = tracked = [*map(convert, case.arrays())]
    given = convert(_noise(tuple(_joined(op(*arguments)).shape), 9), False)

    def work() -> list[Any]:
        result = _joined(op(*arguments))
        return [result, *torch.autograd.grad(result, tracked, given)]

    return work


def theirs(case: Case) -> Work:
    if isinstance(case, loops.Case):
        return loops.theirs(case)
    return compiled._faster_on_the_cpu(case)


def _checked(case: Case) -> Case:
    """Compare our results with PyTorch's. An op of loops comes back with its fastest form."""
    work = ours(case)

    def on_the_host() -> list[Any]:
        return [x.reshape(-1)[-65536:].cpu() for x in work()]

    if isinstance(case, loops.Case):
        return loops._fastest(case, on_the_host)[0]
    compiled._check(case, on_the_host, compiled.theirs(case, compiled=False))
    return case


def _on_the_cpu(cases: Sequence[Case]) -> Iterator[list[Timing]]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        chosen = pool.map(_checked, cases)
    with Pair(ours, theirs) as pair:
        yield from ([pair.time(case)] for case in chosen)


def _compile(case: Case) -> None:
    """Into both libraries' caches on disk."""
    ours(case)()
    if isinstance(case, compiled.Case):
        compiled.theirs(case, compiled=True)
    else:
        for form in case.forms():
            loops.theirs(form)()


def _on_the_gpu(cases: Sequence[Case]) -> Iterator[list[Timing]]:
    """Also without waking the thread of PyTorch's engine, which a model does only once a step."""
    from benchmarks.gpu import compare

    with multiprocessing.get_context("spawn").Pool(min(len(cases), 12)) as pool:
        pool.map(_compile, cases, chunksize=1)
    for case in map(_checked, cases):
        if isinstance(case, loops.Case):
            forms = [loops.theirs(case)]
        else:
            forms = [compiled.theirs(case, mode) for mode in (False, True)]
        own = ours(case)
        timing, best = min(((compare(own, x), x) for x in forms), key=lambda each: each[0].theirs)
        with torch.autograd.set_multithreading_enabled(False):
            alone = compare(own, best, rounds=3)
        yield [timing, alone]
        torch.cuda.empty_cache()


def _small_calls(name: str, device: str) -> Iterator[tuple[str, Work, Work]]:
    """Each way to call an op, through the bridge and with our own tensors."""
    import framework as fw

    own, values = getattr(fw, name), _noise((SMALL,), 0)
    bridged, rest = fw.to_torch(own), [(SMALL,)] * (name == "rms_norm")
    x, y = torch.tensor(values, device=device), fw.tensor(values, backend=_BACKENDS[device])
    x_leaf, y_leaf = x.clone().requires_grad_(), y.require_grad()
    yield "untracked", lambda: bridged(x, *rest), lambda: own(y, *rest)
    yield "tracked", lambda: bridged(x_leaf, *rest), lambda: own(y_leaf, *rest)
    yield (
        "with backward",
        lambda: torch.autograd.grad(bridged(x_leaf, *rest), x_leaf, x),
        lambda: own(y_leaf, *rest).backward(y)[y_leaf],
    )


def _microseconds(*works: Callable[[], object]) -> list[float]:
    """The best of many short rounds, in turns. A GPU keeps ahead of calls this small."""
    rounds = [[timeit.timeit(work, number=20) / 20e-6 for work in works] for _ in range(500)]
    return [*map(min, zip(*rounds, strict=True))]


def report_small(device: str) -> None:
    print_head(f"{SMALL:,} elements", "bridged, µs", "our own, µs", "more, µs")
    for name in ("gelu", "rms_norm"):
        for way, *works in _small_calls(name, device):
            bridged, own = _microseconds(*works)
            # The backward pass is mostly PyTorch's engine, and so has no target.
            more = against(bridged - own, None if way == "with backward" else MOST_MICROSECONDS)
            print_row(f"`{name}`, {way}", f"{bridged:.1f}", f"{own:.1f}", more)


def report(device: str, groups: dict[str, list[Case]]) -> None:
    cases = [case for group in groups.values() for case in group]
    timed = (_on_the_cpu if device == "cpu" else _on_the_gpu)(cases)
    more = ["with backward on the calling thread"] * (device == "cuda")
    print_head("op", "bridged, ms", "PyTorch, ms", "ratio", *more)
    for title, group in groups.items():
        ratios, names = list[tuple[float, ...]](), [case.op.name for case in group]
        for name, shapes in itertools.groupby(group, lambda case: case.op.name):
            timings, *others = columns = [*zip(*[next(timed) for _ in shapes], strict=True)]
            ratios += zip(*[[x.ratio for x in column] for column in columns], strict=True)
            cells = (", ".join(f"{x.ratio:.2f}" for x in each) for each in others)
            print_op(name, timings, *cells, detail=True)
        if ratios:
            mean, *means = map(statistics.geometric_mean, zip(*ratios, strict=True))
            label = f"{'GPU' if device == 'cuda' else 'CPU'} {title} from PyTorch, geometric mean"
            print_row(label, "", "", against(mean, TARGETS[title]), *(f"{x:.2f}" for x in means))
            worst, name = max(zip(ratios, names, strict=True))
            print_row(f"the worst, `{name}`", "", "", *(f"{x:.2f}" for x in worst))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the ops to time; default: all")
    parser.add_argument("--device", choices=_BACKENDS, default="cpu")
    parser.add_argument("--tree", type=Path, help="one from `unseen.generate_tree`, to reuse")
    parser.add_argument("--small", action="store_true", help="time only the small calls")
    given = parser.parse_args()
    device = given.device
    known = [op.name for op in COMPOSITES] + [op.name for op in LOOPS if device in op.sizes]
    if unknown := [name for name in given.names if name not in known]:
        parser.error(f"no {', '.join(unknown)} on {device}; choose from {', '.join(known)}")
    # Both sides are PyTorch programs here, and get the same allocator.
    os.environ.update(ALLOCATOR, FRAMEWORK_NUM_THREADS=str(THREADS))
    on_gpu = device == "cuda"
    print(f"{torch.cuda.get_device_name() if on_gpu else f'{THREADS} threads of {processor()}'}.")
    if given.small:
        return report_small(device)
    rows = [op for op in COMPOSITES if op.name in (given.names or known)]
    nests = [op for op in LOOPS if op.name in (given.names or known)]
    with tempfile.TemporaryDirectory() as folder:
        tree = str((given.tree or generate_tree(Path(folder), [*rows, *nests])).resolve())
        sys.path.insert(0, tree)
        report_small(device)
        groups: dict[str, list[Case]] = {
            "row composites": [compiled.Case(op, n, device, tree) for op in rows for n in LENGTHS],
            "loops": [loops.Case(op.name, device, tree) for op in nests],
        }
        report(device, groups)


if __name__ == "__main__":
    main()
