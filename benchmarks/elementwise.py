"""The catalogue's elementwise ops against PyTorch's own kernels, forward alone, in float32."""

from __future__ import annotations

import re
import statistics
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import THREADS, Pair, print_head, print_row, processor

LARGE, SMALL = 4 << 20, 1000
SINGLE = [
    "x + y",
    "x * y",
    "x * 2.0",
    "x.relu()",
    "x.exp()",
    "x.log()",
    "x.tanh()",
    "x.erf()",
    "x.sin()",
]
SHOWN = ("x + y", "x.exp()", "F.mish(x)")  # in the docs' tables


class Case(NamedTuple):
    code: str
    size: int
    tracked: bool


def _work(case: Case, make: Callable[[Any], Any]) -> Any:
    random = np.random.default_rng(0)
    low = 0.01 if "log()" in case.code else -4
    x, y = (make(random.uniform(low, 4, case.size).astype(np.float32)) for _ in range(2))
    return eval(f"lambda: {case.code}", {"x": x, "y": y})


def _ours(case: Case) -> Any:
    import framework as fw

    def make(array: Any) -> Any:
        x = fw.tensor(array, backend="numba")
        return x.require_grad() if case.tracked else x

    return _work(case, make)


def _theirs(case: Case) -> Any:
    import torch

    torch.set_num_threads(THREADS)
    return _work(case, lambda array: torch.tensor(array, requires_grad=case.tracked))


def inputs_of(formula: str) -> list[str]:
    return sorted(set(re.findall(r"\b[xy]\b", formula)))


def main() -> None:
    print(f"Our time over PyTorch's; {THREADS} threads of {processor()}.")
    print_head("op", "4M elements", "1,000", "1,000, tracked")
    settings, rows = ((LARGE, False), (SMALL, False), (SMALL, True)), []
    with Pair(_ours, _theirs) as pair:
        for code in SINGLE:
            rows.append([pair.time(Case(code, *each)).ratio for each in settings])
            print_row(
                f"`{code}`", *(f"{ratio:.2f}" for ratio in rows[-1]), detail=code not in SHOWN
            )
    means = map(statistics.geometric_mean, zip(*rows, strict=True))
    print_row(f"{len(rows)} ops, geometric mean", *(f"{mean:.2f}" for mean in means))
    print_row("the worst", *(f"{max(column):.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
