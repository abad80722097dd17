"""Each sample's gradients of a small CNN, by `vmap(grad(...))`, against `torch.func`."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.pairs import THREADS, Pair, against, processor
from benchmarks.training import _convolutional

BATCHES = (16, 64, 256)


def _work(lib: Any, transforms: Any, call: Any, batch: int) -> Callable[[], object]:
    random, model = np.random.default_rng(0), lib.nn.Sequential(*_convolutional(lib.nn))
    images = lib.tensor(random.random((batch, 1, 1, 28, 28), np.float32))
    labels, state = lib.tensor(random.integers(10, size=(batch, 1))), model.state_dict()

    def loss(state: Any, x: Any, label: Any) -> Any:
        return lib.nn.functional.cross_entropy(call(model, state, (x,)), label)

    each = transforms.vmap(transforms.grad(loss), (None, 0, 0))
    return lambda: each(state, images, labels)


def ours(batch: int) -> Callable[[], object]:
    fw = importlib.import_module("framework")
    return _work(fw, fw, fw.nn.functional_call, batch)


def theirs(batch: int) -> Callable[[], object]:
    torch = importlib.import_module("torch")
    torch.set_num_threads(THREADS)
    return _work(torch, torch.func, torch.func.functional_call, batch)


def main() -> None:
    print(f"{THREADS} threads of {processor()}.\n")
    print("| each sample's gradients | ours, ms | PyTorch, ms | ratio |\n|---|---|---|---|")
    with Pair(ours, theirs) as pair:
        for batch in BATCHES:
            found = pair.time(batch)
            times = f"{found.ours * 1e3:.1f} | {found.theirs * 1e3:.1f}"
            print(f"| batch of {batch} | {times} | {against(found.ratio, 1)} |")


if __name__ == "__main__":
    main()
