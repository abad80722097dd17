"""Chains of elementwise ops under Fusion, against eager PyTorch and `torch.compile`, in float32.

Both libraries run the very text of each chain. A step computes the result, and only then the
gradient of every input, from a given gradient of the result. `torch.compile` needs a C++ compiler.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import THREADS, Pair, against, print_head, print_row, processor

COLUMNS = 1024
# x, y and z are matrices; w and b are rows that broadcast against them.
CHAINS = {
    "tanh_gelu": "0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))",
    "biased_mish": "(h := x + b) * tanh(log1p(exp(h)))",
    "gated": "(h := x * w + b) * sigmoid(h) * y + z",
    "lstm_cell": "sigmoid(z + 1) * tanh(sigmoid(x + 1) * y + sigmoid(-x) * tanh(z))",
    "polynomial": "((((((((x * 0.1 + 0.2) * x - 0.3) * x + 0.4) * x - 0.5) * x + 0.6) * x - 0.7) * x + 0.8) * x - 0.9) * x + 1",
    "adam_step": "z - 0.01 * (0.9 * x + 0.1 * y) / (sqrt(0.999 * x * x + 0.001 * y * y + 1e-6) + 1e-8)",
    "box_muller": "sqrt(-2 * log(sigmoid(x))) * cos(6.283185307 * y)",
    "huber_loss": "where((d := abs(x - y)) < 1, 0.5 * d * d, d - 0.5).mean()",
    "focal_loss": "(square(1 - (p := sigmoid(x * y))) * -log(p + 1e-6) * 0.25).sum()",
    "log_density": "(-0.5 * square((x - y) * exp(-z)) - z - 0.9189385332).sum(1)",
}


class Case(NamedTuple):
    chain: str
    rows: int
    compiled: bool = False


def _function(chain: str, names: dict[str, Any]) -> Any:
    return eval(f"lambda {', '.join(_inputs(chain))}: ({chain})", dict(names))


def _inputs(chain: str) -> list[str]:
    return sorted(set(re.findall(r"\b[xyzwb]\b", chain)))


def _arrays(case: Case) -> list[Any]:
    """The inputs, then the gradient of the result."""
    random = np.random.default_rng(0)
    matrix = (case.rows, COLUMNS)
    shapes = [matrix if name in "xyz" else (COLUMNS,) for name in _inputs(case.chain)]
    reduced = (case.rows,) if case.chain.endswith("sum(1)") else ()
    last = reduced if re.search(r"\.(sum|mean)\(", case.chain) else matrix
    return [random.uniform(-2, 2, shape).astype(np.float32) for shape in (*shapes, last)]


def _our_halves(case: Case) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    import framework as fw

    backend, function = fw.Fusion("numba"), _function(case.chain, vars(fw))
    *values, slope = (fw.tensor(array, backend=backend) for array in _arrays(case))
    inputs = [x.require_grad() for x in values]

    def forward() -> Any:
        out = function(*inputs)
        backend.compute(out)
        return out

    def backward(out: Any) -> None:
        gradients = out.backward(slope)
        backend.compute(*[gradients[x] for x in inputs])

    return forward, backward


def _ours(case: Case) -> Callable[[], object]:
    forward, backward = _our_halves(case)
    return lambda: backward(forward())


def _theirs(case: Case) -> Callable[[], object]:
    import torch

    torch.set_num_threads(THREADS)
    function = _function(case.chain, vars(torch))
    function = torch.compile(function) if case.compiled else function
    *inputs, slope = (torch.tensor(array) for array in _arrays(case))
    inputs = [x.requires_grad_() for x in inputs]
    return lambda: torch.autograd.grad(function(*inputs), inputs, slope)


def _first_call(case: Case) -> tuple[float, float]:
    forward, backward = _our_halves(case)
    start = time.perf_counter()
    out = forward()
    middle = time.perf_counter()
    backward(out)
    return middle - start, time.perf_counter() - middle


def _first_calls(cases: list[Case]) -> list[tuple[float, ...]]:
    """With an empty cache, but for the drivers that all chains share."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FRAMEWORK_CACHE_DIR"] = folder
        _first_call(cases[0]._replace(chain="(x / b).mean()"))
        # Negating x makes a chain that is new, of ops that have all been met.
        again = [
            case._replace(chain=re.sub(r"\bx\b", "(-x)", case.chain, count=1)) for case in cases
        ]
        with_new_ops = [_first_call(case) for case in cases]
        return [(*_first_call(case), *cold) for case, cold in zip(again, with_new_ops, strict=True)]


def _steps_table(cases: dict[str, Case]) -> None:
    print_head("chain", "ours, ms", "eager, ms", "over eager", "compiled, ms", "over compiled")
    ratios = []
    with Pair(_ours, _theirs) as pair:
        for name, case in cases.items():
            eager, compiled = pair.time(case), pair.time(case._replace(compiled=True))
            ratios.append((eager.ratio, compiled.ratio))
            cells = [eager.ours * 1e3, eager.theirs * 1e3, eager.ratio]
            cells += [compiled.theirs * 1e3, compiled.ratio]
            print_row(name, *(f"{cell:.2f}" for cell in cells), detail=True)
    first, second = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print_row("chains, geometric mean", "", "", against(first, 0.35), "", against(second, 1))
    first, second = map(max, zip(*ratios, strict=True))
    print_row("the worst", "", "", f"{first:.2f}", "", f"{second:.2f}")


def _report_first_calls(cases: dict[str, Case]) -> None:
    with multiprocessing.get_context("spawn").Pool(1) as worker:
        rows = worker.apply(_first_calls, (list(cases.values()),))
    forward, backward, new_forward, new_backward = map(max, zip(*rows, strict=True))
    print(
        f"\nThe longest first call takes {forward:.2f} s forward and {backward:.2f} s backward; "
        f"{new_forward:.2f} s and {new_backward:.2f} s if no chain has had its ops before."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chains", nargs="*", help=f"default: {', '.join(CHAINS)}")
    parser.add_argument("--rows", type=int, default=4096, help=f"of {COLUMNS} elements each")
    options = parser.parse_args()
    if unknown := set(options.chains) - set(CHAINS):
        parser.error(f"there is no chain {min(unknown)!r}")
    cases = {name: Case(CHAINS[name], options.rows) for name in options.chains or CHAINS}
    print(f"Our time over PyTorch's, forward and backward; {THREADS} threads of {processor()}.")
    _steps_table(cases)
    _report_first_calls(cases)


if __name__ == "__main__":
    main()
