"""MiniLM, loaded from its ONNX file, against ONNX Runtime with all of its optimisations."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pairs import THREADS, Pair, against, processor

MODEL = "Xenova/all-MiniLM-L6-v2"
SIZES = ("8x128", "1x128", "1x16")


class Case(NamedTuple):
    path: str
    batch: int
    length: int

    def inputs(self) -> dict[str, Any]:
        tokens = np.random.default_rng(0).integers(1000, 30000, (self.batch, self.length))
        ones, zeros = np.ones_like(tokens), np.zeros_like(tokens)
        return {"input_ids": tokens, "attention_mask": ones, "token_type_ids": zeros}


def _ours(case: Case) -> Callable[[], object]:
    import framework as fw

    model, inputs = fw.onnx.load(case.path, backend="numba"), case.inputs()
    return lambda: model(inputs)[0].numpy()


def _theirs(case: Case) -> Callable[[], object]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(case.path, options, ["CPUExecutionProvider"])
    inputs = case.inputs()
    return lambda: session.run(None, inputs)


def main() -> None:
    from huggingface_hub import hf_hub_download

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, metavar="BATCHxTOKENS")
    sizes = parser.parse_args().sizes
    path = hf_hub_download(MODEL, "onnx/model.onnx")
    print(f"{MODEL}: our time over ONNX Runtime's; {THREADS} threads of {processor()}.\n")
    print("| batch x tokens | ours, ms | ONNX Runtime, ms | over ONNX Runtime |\n|---|---|---|---|")
    with Pair(_ours, _theirs) as pair:
        for size in sizes:
            ours, theirs, ratio = astuple(pair.time(Case(path, *map(int, size.split("x")))))
            cell = against(ratio, 1.5 if size == SIZES[0] else None)
            print(f"| MiniLM {size} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} | {cell} |", flush=True)


if __name__ == "__main__":
    main()
