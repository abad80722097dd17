"""New loop ops, forward and backward, against the fastest of their PyTorch forms, eager or compiled.

The gradient of the result is given. Every form's result and gradients are compared with ours before
any is timed. The scans are also timed against JAX's `jit`, if JAX is installed.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import importlib.util
import multiprocessing
import os
import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast
from unittest import mock

import numpy as np
import torch

from benchmarks import compiled
from benchmarks.compiled import ALLOCATOR, Work, _noise
from benchmarks.pairs import (
    THREADS,
    Pair,
    Timing,
    against,
    print_head,
    print_row,
    processor,
)
from benchmarks.unseen import generate_tree
from benchmarks.unseen_loops import CATALOGUE, LOOPS, Loops

TARGETS = {"cpu": 0.3, "cuda": 0.25}
WORST = 1.2
OPS = {op.name: op for op in [*LOOPS, *CATALOGUE]}


class Case(NamedTuple):
    name: str
    device: str
    tree: str
    way: int = 0
    compiled: bool = False

    @property
    def op(self) -> Loops:
        return OPS[self.name]

    @property
    def form(self) -> str:
        return self.op.ways[self.way].name + ", compiled" * self.compiled

    @property
    def has_jax(self) -> bool:
        return self.op.in_jax is not None and importlib.util.find_spec("jax") is not None

    def forms(self) -> Iterator[Case]:
        for index, way in enumerate(self.op.ways):
            for mode in (False, True) if self.device in way.compiled_on else (False,):
                yield self._replace(way=index, compiled=mode)

    def arguments(self, convert: Callable[[Any, bool], Any]) -> tuple[list[Any], list[Any]]:
        """All the arguments, and the tracked ones. `convert` is told which an array is."""
        arguments, tracked = self.op.arguments(*self.op.sizes[self.device]), []
        for index, x in enumerate(arguments):
            if isinstance(x, np.ndarray):
                tracks = x.dtype.kind == "f" and index not in self.op.untracked
                arguments[index] = convert(x, tracks)
                tracked += [arguments[index]] * tracks
        return arguments, tracked


class Row(NamedTuple):
    fastest: Case
    timing: Timing
    jax: Timing | None


def ours(case: Case) -> Work:
    sys.path.insert(0, case.tree)
    import framework as fw

    backend = "cuda" if case.device == "cuda" else None

    def convert(array: Any, tracks: bool) -> Any:
        x = fw.tensor(array, backend=backend)
        return x.require_grad() if tracks else x

    arguments, tracked = case.arguments(convert)
    op = functools.partial(case.op.call, fw) if case.op.call else getattr(fw, case.name)
    given = convert(_noise(op(*arguments).shape, 9), False)

    def work() -> list[Any]:
        result = op(*arguments)
        grads = result.backward(given)
        return [result, *(grads[x] for x in tracked)]

    return work


def theirs(case: Case) -> Work:
    torch.set_num_threads(THREADS)
    op = case.op.ways[case.way].built(case.compiled)
    arguments, tracked = case.arguments(
        lambda x, tracks: torch.tensor(x, device=case.device, requires_grad=tracks)
    )
    given = torch.tensor(_noise(tuple(op(*arguments).shape), 9), device=case.device)

    def work() -> list[Any]:
        result = op(*arguments)
        return [result, *torch.autograd.grad(result, tracked, given)]

    return work


def in_jax(case: Case) -> Work:
    os.environ["JAX_PLATFORMS"] = case.device
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the others need the GPU's memory too
    jax = importlib.import_module("jax")
    assert case.op.in_jax
    op = functools.partial(case.op.in_jax, jax)
    arguments, _ = case.arguments(lambda x, _: jax.numpy.asarray(x))
    given = jax.numpy.asarray(_noise(jax.eval_shape(op, *arguments).shape, 9))

    def both_passes(given: Any, *arguments: Any) -> list[Any]:
        result, backward = jax.vjp(op, *arguments)
        return [result, *backward(given)]

    jitted = jax.jit(both_passes)
    return lambda: list(jax.block_until_ready(jitted(given, *arguments)))


def _check(case: Case, own: Work, peer: Work) -> None:
    compiled._check(cast(compiled.Case, case), own, peer)  # it reads only the op's name


def _checked_jax(case: Case, own: Work) -> Work:
    work = in_jax(case)
    _check(case, own, lambda: [torch.tensor(np.asarray(x)) for x in work()])
    return work


def _seconds(case: Case, work: Work, calls: int = 1) -> float:
    """The best of a few rounds, after one that may compile."""
    if case.device == "cuda":
        from benchmarks.gpu import _seconds as on_the_gpu

        return min(on_the_gpu(work, calls) for _ in range(3))
    return min(timeit.repeat(work, number=calls, repeat=4)) / calls


def _fastest(case: Case, own: Work) -> tuple[Case, Work]:
    timed = []
    for form in case.forms():
        work = theirs(form)
        _check(form, own, work)
        timed.append((_seconds(form, work), form, work))
    return min(timed, key=lambda each: each[0])[1:]


def _chosen(case: Case) -> Case:
    own = ours(case)
    if case.has_jax:
        _checked_jax(case, own)
    return _fastest(case, own)[0]


def _run_once(prepare: Callable[[Case], Work], case: Case) -> None:
    prepare(case)()


def _compile_all(cases: list[Case]) -> None:
    """Fills both libraries' caches on disk, on all cores."""
    jobs = [(theirs, form) for case in cases for form in case.forms() if form.compiled]
    with multiprocessing.get_context("spawn").Pool(min(os.cpu_count() or 1, 12)) as pool:
        pool.starmap(_run_once, [*jobs, *((ours, case) for case in cases)], chunksize=1)


def _on_the_cpu(cases: list[Case]) -> Iterator[Row]:
    with (
        mock.patch.dict(os.environ, ALLOCATOR),
        multiprocessing.get_context("spawn").Pool(1) as pool,
    ):
        chosen = pool.map(_chosen, cases)
    with Pair(ours, theirs, ALLOCATOR) as pair, Pair(ours, in_jax, ALLOCATOR) as with_jax:
        for case in chosen:
            yield Row(case, pair.time(case), with_jax.time(case) if case.has_jax else None)


def _on_the_gpu(cases: list[Case]) -> Iterator[Row]:
    torch.autograd.set_multithreading_enabled(False)  # as in `compiled`
    for case in cases:
        own = ours(case)
        from benchmarks.gpu import compare  # after `ours`, so that it imports the tree's framework

        fastest, work = _fastest(case, own)
        jax = compare(own, _checked_jax(case, own)) if case.has_jax else None
        yield Row(fastest, compare(own, work), jax)
        torch.cuda.empty_cache()


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.2f}"


def report_ours(cases: list[Case]) -> None:
    print_head("op", "ours, ms")
    for case in cases:
        print_row(f"`{case.name}`", _milliseconds(_seconds(case, ours(case), calls=5)))


def report(device: str, cases: list[Case]) -> None:
    _compile_all(cases)
    on_gpu = device == "cuda"
    print(f"{torch.cuda.get_device_name() if on_gpu else f'{THREADS} threads of {processor()}'}.")
    print_head("op", "PyTorch's fastest", "ours, ms", "PyTorch, ms", "ratio", "JAX, ms", "to JAX")
    ratios = []
    for case, timing, jax in (_on_the_gpu if on_gpu else _on_the_cpu)(cases):
        is_new = case.op in LOOPS
        ratios += [timing.ratio] * is_new
        print_row(
            f"`{case.name}`",
            case.form,
            _milliseconds(timing.ours),
            _milliseconds(timing.theirs),
            against(timing.ratio, None if is_new else WORST),
            *((_milliseconds(jax.theirs), f"{jax.ratio:.2f}") if jax else ("", "")),
        )
    if not ratios:
        return
    for name, figure, target in [
        ("geometric mean", statistics.geometric_mean(ratios), TARGETS[device]),
        ("the worst", max(ratios), WORST),
    ]:
        title = f"{'GPU' if on_gpu else 'CPU'} loops, {name}"
        print_row(title, "", "", "", against(figure, target), "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the ops to time; default: all")
    parser.add_argument("--device", choices=TARGETS, default="cpu")
    parser.add_argument("--tree", type=Path, help="one from `unseen.generate_tree`, to reuse")
    parser.add_argument("--ours", action="store_true", help="time only our side, unchecked")
    given = parser.parse_args()
    known = [name for name, op in OPS.items() if given.device in op.sizes]
    if unknown := [name for name in given.names if name not in known]:
        parser.error(f"no {', '.join(unknown)} on {given.device}; choose from {', '.join(known)}")
    names = given.names or known
    os.environ["FRAMEWORK_NUM_THREADS"] = str(THREADS)
    with tempfile.TemporaryDirectory() as folder:
        new = [op for op in LOOPS if op.name in names]
        tree = given.tree or (generate_tree(Path(folder), new) if new else Path.cwd())
        cases = [Case(name, given.device, str(tree.resolve())) for name in names]
        if given.ours:
            report_ours(cases)
        else:
            report(given.device, cases)


if __name__ == "__main__":
    main()
