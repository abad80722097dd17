"""Reductions, norms, losses, products and convolutions against PyTorch's own kernels, in float32.

Both libraries run the very text of each case. "Both" is the forward pass and then the gradient of
every Float input, from a given gradient of the result, with each gradient stored in full.
"""

from __future__ import annotations

import argparse
import statistics
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import THREADS, Pair, against, milliseconds, print_head, print_row, processor

Shapes = dict[str, tuple[int, ...]]


class Case(NamedTuple):
    code: str
    shapes: Shapes  # `labels` is Int, and counts up to the last axis of the first input
    target: float | None = None
    backward: bool = False


def _conv(batch: int, inputs: int, side: int, outputs: int, taps: int, stride: int) -> Case:
    shapes: Shapes = {"x": (batch, inputs, side, side), "w": (outputs, inputs, taps, taps)}
    return Case(f"F.conv2d(x, w, stride={stride}, padding={taps // 2})", shapes, 1.5)


_MATRIX: Shapes = {"x": (4096, 1024)}
_HEADS: Shapes = dict.fromkeys("qkv", (8, 8, 256, 64))
_IMAGES: Shapes = {"x": (16, 64, 56, 56)}
# Input channels, side, output channels, kernel side and stride of each of its convolutions.
_RESNET = [(3, 224, 64, 7, 2), (64, 56, 64, 3, 1)] + [
    layer
    for width, side in ((64, 56), (128, 28), (256, 14))
    for layer in (
        (width, side, 2 * width, 3, 2),
        (width, side, 2 * width, 1, 2),
        (2 * width, side // 2, 2 * width, 3, 1),
    )
]
CASES = {
    "sum": Case("x.sum()", _MATRIX, 1),
    "sum of rows": Case("x.sum(1)", _MATRIX, 1),
    "sum of columns": Case("x.sum(0)", _MATRIX, 1),
    "amax of rows": Case("x.amax(1)", _MATRIX, 1),
    "amax of columns": Case("x.amax(0)", _MATRIX, 1),
    "cumsum of rows": Case("x.cumsum(1)", _MATRIX, 1),
    "cumsum of columns": Case("x.cumsum(0)", _MATRIX, 1),
    "softmax": Case("x.softmax(1)", _MATRIX, 1),
    "layer_norm": Case(
        "F.layer_norm(x, (1024,), w, b)", {**_MATRIX, "w": (1024,), "b": (1024,)}, 1
    ),
    "cross_entropy": Case("F.cross_entropy(x, labels)", {**_MATRIX, "labels": (4096,)}, 1),
    "log_softmax": Case("x.log_softmax(1)", _MATRIX),
    "softmax of columns": Case("x.softmax(0)", _MATRIX),
    "gelu": Case("F.gelu(x)", _MATRIX),
    "dropout": Case("F.dropout(x, 0.1)", _MATRIX),
    "add a row": Case("x + b", {**_MATRIX, "b": (1024,)}),
    "add a transpose": Case("x + y.T", {**_MATRIX, "y": (1024, 4096)}),
    "linear": Case("F.linear(x, w, b)", {"x": (2048, 256), "w": (1024, 256), "b": (1024,)}),
    "matmul 1024": Case("x @ y", {"x": (1024, 1024), "y": (1024, 1024)}),
    "matrix by vector": Case("F.linear(x, w)", {"x": (1, 1024), "w": (4096, 1024)}),
    "embedding": Case("F.embedding(labels, w)", {"w": (8192, 256), "labels": (32, 128)}),
    "attention": Case("F.scaled_dot_product_attention(q, k, v)", _HEADS),
    "causal attention": Case("F.scaled_dot_product_attention(q, k, v, is_causal=True)", _HEADS),
    "batch_norm": Case(
        "first(F.batch_norm(x, None, None, w, b, True))", {**_IMAGES, "w": (64,), "b": (64,)}
    ),
    "max_pool2d": Case("F.max_pool2d(x, 3, 2, 1)", _IMAGES),
    "avg_pool2d": Case("F.avg_pool2d(x, 2)", _IMAGES),
    "conv2d 32x16x28x28 to 32": _conv(32, 16, 28, 32, 3, 1),
}
CONVOLUTIONS = {
    f"ResNet-18's convolutions, batch {batch}": [_conv(batch, *layer) for layer in _RESNET]
    for batch in (16, 1)
}


def _work(case: Case, names: dict[str, Any], tensor: Any, gradients: Any) -> Callable[[], object]:
    random, first = np.random.default_rng(0), next(iter(case.shapes.values()))
    inputs = {
        name: tensor(random.integers(min(first), size=shape), False)
        if name == "labels"
        else tensor(random.standard_normal(shape, np.float32), case.backward)
        for name, shape in case.shapes.items()
    }
    forward: Callable[[], Any] = eval(f"lambda: {case.code}", {**names, **inputs})
    if not case.backward:
        return forward
    slope = tensor(np.asarray(random.standard_normal(tuple(forward().shape), np.float32)), False)
    leaves = [x for name, x in inputs.items() if name != "labels"]
    return lambda: gradients(forward(), leaves, slope)


def _ours(case: Case) -> Callable[[], object]:
    import framework as fw
    from framework.backends.numba.runtime.elementwise import contiguous

    def tensor(array: Any, tracked: bool) -> Any:
        x = fw.tensor(array, backend="numba")
        return x.require_grad() if tracked else x

    def gradients(out: Any, leaves: list[Any], slope: Any) -> list[Any]:
        found = out.backward(slope)
        return [contiguous(found[x].primitive) for x in leaves]

    return _work(case, {"F": fw, "first": lambda results: results[0]}, tensor, gradients)


def _theirs(case: Case) -> Callable[[], object]:
    import torch

    def tensor(array: Any, tracked: bool) -> Any:
        return torch.tensor(array, requires_grad=tracked)

    def gradients(out: Any, leaves: list[Any], slope: Any) -> list[Any]:
        return [grad.contiguous() for grad in torch.autograd.grad(out, leaves, slope)]

    torch.set_num_threads(THREADS)
    return _work(case, {"F": torch.nn.functional, "first": lambda x: x}, tensor, gradients)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names have any of these")
    words = parser.parse_args(arguments).words or [""]
    print(f"Our time over PyTorch's; {THREADS} threads of {processor()}.")
    print_head("op", "both: ours, PyTorch, ms", "both", "forward alone")
    with Pair(_ours, _theirs) as pair:
        for name, cases in ({name: [case] for name, case in CASES.items()} | CONVOLUTIONS).items():
            if any(word in name for word in words):
                both = [pair.time(case._replace(backward=True)) for case in cases]
                columns = [[each.ratio for each in x] for x in (both, map(pair.time, cases))]
                target = cases[0].target
                if len(cases) == 1:
                    print_row(
                        name, milliseconds(both[0]), *(against(x[0], target) for x in columns)
                    )
                    continue
                for title, join in (("geometric mean", statistics.geometric_mean), ("worst", max)):
                    print_row(f"{name}: {title}", "", *(against(join(x), target) for x in columns))


if __name__ == "__main__":
    main()
