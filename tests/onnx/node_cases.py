"""ONNX's own node tests. As a script, it reports on those of some operators, or on all.

python -m tests.onnx.node_cases [OPERATOR...] [-k TEXT] [--backend NAME] [--convert] [-v]
"""

import argparse
import functools
import os
import pickle
import runpy
import tempfile
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

import framework as fw
from framework.onnx.node import NAME_OF_CODE

CACHE = Path(__file__).parents[2] / ".pytest_cache" / f"node-cases-{onnx.__version__}.pickle"


@dataclass
class Case:
    name: str
    model: onnx.ModelProto
    data_sets: list
    rtol: float
    atol: float

    @property
    def operators(self):
        return {node.op_type for node in self.model.graph.node}

    @property
    def is_plain(self):
        """Whether it has only standard operators, and tensors of our dtypes as inputs and outputs."""
        graph = self.model.graph
        types = [each.type.tensor_type.elem_type for each in (*graph.input, *graph.output)]
        return all(not node.domain for node in graph.node) and set(types) <= set(NAME_OF_CODE)


@functools.cache
def cases():
    """Every case by name. Building them takes ten seconds, so they are kept on disk."""
    if not CACHE.exists():
        from onnx.backend.test.loader import load_model_tests

        with warnings.catch_warnings(action="ignore"):
            built = load_model_tests(kind="node")
        rows = [(each.name, each.model, each.data_sets, each.rtol, each.atol) for each in built]
        CACHE.parent.mkdir(exist_ok=True)
        draft = CACHE.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(rows))
        draft.replace(CACHE)
    return {row[0]: Case(*row) for row in pickle.loads(CACHE.read_bytes())}


def converted(model, backend):
    with tempfile.TemporaryDirectory() as folder:
        return runpy.run_path(fw.onnx.convert(model, folder))["Model"](backend)


def _array(data):
    return numpy_helper.to_array(data) if isinstance(data, onnx.TensorProto) else np.asarray(data)


def check(case, backend="numpy", make=fw.onnx.load):
    """Raises UnsupportedError for a case that is refused, and AssertionError for a wrong answer."""
    model = make(case.model, backend)
    for inputs, outputs in case.data_sets:
        results = model(*map(_array, inputs))
        for result, expected in zip(results, map(_array, outputs), strict=True):
            assert_same(result.numpy(), expected, case.rtol, case.atol)


def assert_same(result, expected, rtol, atol):
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape), (
        f"got {result.dtype}{result.shape}, expected {expected.dtype}{expected.shape}"
    )
    if expected.dtype.name == "bfloat16":  # as ONNX's own runner compares it
        result, expected, rtol = np.float32(result), np.float32(expected), max(rtol, 2**-6)
    if not np.array_equal(result, expected):  # most are, and NumPy's assertions are slow
        assert expected.dtype.kind == "f", f"got {result}, expected {expected}"
        np.testing.assert_allclose(result, expected, rtol, atol)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operators", nargs="*", help="only the cases that use one of these")
    parser.add_argument("-k", default="", help="only the cases with this in their name")
    parser.add_argument("--backend", default="numpy")
    parser.add_argument("--convert", action="store_true", help="run the converted source")
    parser.add_argument("-v", action="store_true", help="show tracebacks")
    options = parser.parse_args()
    counts = Counter()
    for case in cases().values():
        wanted = not options.operators or case.operators & set(options.operators)
        if not (case.is_plain and wanted and options.k in case.name):
            continue
        try:
            check(case, options.backend, converted if options.convert else fw.onnx.load)
            counts["passed"] += 1
        except Exception as error:
            outcome = "refused" if isinstance(error, fw.onnx.UnsupportedError) else "WRONG"
            counts[outcome] += 1
            lines = str(error).strip().splitlines()[2 if outcome == "refused" else 0 :]
            print(outcome, case.name, " ".join(" ".join(lines).split())[:240])
            if options.v and outcome == "WRONG":
                traceback.print_exc()
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


if __name__ == "__main__":
    main()
