"""Faults that other frameworks shipped, each made to a finished op of its own.

No mutated op is used by another, or by the harness, so one run of `check` and one of `verify` judge
them all, and what each reports can only come from its one mutation.
"""

import json
import re

import pytest

from tests.generator.edits import (
    NUMBA,
    NUMPY,
    RULES,
    TRAIT,
    append,
    change,
    delete,
    set_body,
    write,
)
from tests.scratch import Scratch

pytestmark = pytest.mark.xdist_group("mutations")

UNARY = """
signature = "{name}(x: Float, floor: float = 0.5) -> Float"
doc = "A subject for a mutation."
category = "mutants"
forward = "maximum(x, floor) * 3"
[test]
reference = "3 * np.maximum(x, floor)"
attrs = [{{}}, {{ floor = -1.0 }}]
"""
BINARY = """
signature = "{name}(x: Float, y: Float) -> Float"
doc = "A subject for a mutation."
category = "mutants"
forward = "x * y"
[test]
reference = "np.multiply(x, y)"
"""
FOLD = """
signature = "{name}(x: Float, dim: Dims = None, keepdim: bool = False) -> Float"
doc = "A subject for a mutation."
category = "mutants"
family = "reduction"
forward = {{ init = "0", combine = "lhs + rhs" }}
grad.x = "grad"
test.reference = "np.sum(x, axis=dim, keepdims=keepdim)"
"""
KERNELS, FAST, GRADIENTS = (path.format("mutants") for path in (NUMPY, NUMBA, RULES))
RIGHT = "np.asarray(3 * np.maximum(x, floor))"


def kernel(body):
    """On numba, where a fault cannot spoil what the other backend is compared with."""
    return lambda tree, op: set_body(tree, FAST, op, f"import numpy as np\n{body}")


def rule(gradients, result="F.{op}(x.value, y.value)"):
    body = f"from framework.api import functional as F\nreturn record({result}, {gradients})"
    return lambda tree, op: set_body(tree, GRADIENTS, op, body.format(op=op))


def path_of_tests(op):
    return f"tests/ops/mutants/test_{op}.py"


def drop_docs_row(tree, op):
    write(tree, "docs/ops.md", re.sub(rf"\| \[`{op}`.*\n", "", tree.read("docs/ops.md")))


def break_combine(tree, op):
    tree.edit(f"specs/mutants/{op}.toml", "lhs + rhs", "lhs + rhs / 2")
    assert tree.opgen("sync").status == 0


# The op, the mutation, and the finding's kind and site.
FOR_CHECK = {
    "kernel_deleted": (lambda tree, op: delete(tree, KERNELS, op), "missing", "numpy"),
    "compiled_kernel_deleted": (lambda tree, op: delete(tree, FAST, op), "missing", "numba"),
    "kernel_is_pass": (lambda tree, op: set_body(tree, KERNELS, op, "pass"), "stub", "numpy"),
    "kernel_raises": (kernel("raise RuntimeError('later')"), "stub", "numba"),
    "argument_renamed": (
        lambda tree, op: change(tree, KERNELS, op, "floor", "least"),
        "signature",
        "numpy",
    ),
    "rule_deleted": (lambda tree, op: delete(tree, GRADIENTS, op), "missing", "autodiff"),
    "file_deleted": (
        lambda tree, op: (tree.root / path_of_tests(op)).unlink(),
        "missing",
        "tests",
    ),
    "file_emptied": (
        lambda tree, op: tree.edit(path_of_tests(op), "case.check()", "pass"),
        "stub",
        "tests",
    ),
    "row_deleted": (drop_docs_row, "missing", "docs"),
    "no_spec": (
        lambda tree, op: append(
            tree, TRAIT.format("mutants"), f"\n    def {op}(self, x: P) -> P:\n        return x\n"
        ),
        "no-spec",
        "trait",
    ),
}
# The op, its spec, the mutation, the backends that must fail, and words of the report.
BOTH = ["numba", "numpy"]
FOR_VERIFY = {
    "not_associative": (FOLD, break_combine, BOTH, "expected"),
    "sign_flipped": (
        BINARY,
        rule("(x, lambda grad: -grad * y.value), (y, lambda grad: grad * x.value)"),
        ["numpy"],
        "differs from finite differences",
    ),
    "ignores_grad": (
        BINARY,
        rule("(x, lambda grad: y.value + 0 * grad), (y, lambda grad: grad * x.value)"),
        ["numpy"],
        "differs from finite differences",
    ),
    "wrong_if_untracked": (
        BINARY,
        rule(
            "(x, lambda grad: grad * y.value if y.node else grad), (y, lambda grad: grad * x.value)"
        ),
        BOTH,
        "with x tracked, the gradient differs",
    ),
    "detached": (BINARY, rule(""), BOTH, "detached"),
    "no_broadcast": (
        BINARY,
        kernel("return np.asarray(x * np.resize(y, x.shape))"),
        ["numba"],
        "expected",
    ),
    "last_axis_only": (
        FOLD,
        kernel(
            "last = tuple(range(x.ndim - len(dim), x.ndim))\n"
            "return np.asarray(x.sum(last, keepdims=keepdim))"
        ),
        ["numba"],
        "expected",
    ),
    "ignores_strides": (
        UNARY,
        kernel(f"x = x.ravel('K').reshape(x.shape)\nreturn {RIGHT}"),
        ["numba"],
        "differs for strided inputs",
    ),
    "loses_nan": (UNARY, kernel("return np.asarray(3 * np.fmax(x, floor))"), ["numba"], "x=nan"),
    "fails_if_empty": (UNARY, kernel(f"x.min()\nreturn {RIGHT}"), ["numba"], "shape (0, 3)"),
    "gives_float64": (
        UNARY,
        kernel(f"return {RIGHT}.astype(np.float64)"),
        ["numba"],
        "has dtype float64, expected float32",
    ),
    "writes_input": (
        UNARY,
        kernel(f"out = {RIGHT}\nif x.flags.writeable:\n    x[...] = 0\nreturn out"),
        ["numba"],
        "wrote into an input",
    ),
    "wrong_if_threaded": (
        UNARY,
        kernel(
            "from framework.backends.numba.runtime.threads import THREADED_SIZE\n"
            f"out = {RIGHT}\nif x.size > THREADED_SIZE:\n    out.flat[-1] += 1\nreturn out"
        ),
        ["numba"],
        "-large]",
    ),
    "ignores_attribute": (
        UNARY,
        kernel("return np.asarray(3 * np.maximum(x, 0.5))"),
        ["numba"],
        "floor=-1.0",
    ),
}
# Left as they were generated, or rewritten correctly by the same means as the mutants.
CONTROLS = {
    "sound_kernel": (UNARY, kernel(f"return {RIGHT}")),
    "sound_rule": (
        BINARY,
        rule("(x, lambda grad: grad * y.value), (y, lambda grad: grad * x.value)"),
    ),
    "sound_fold": (FOLD, lambda tree, op: None),
}


def mutated(folder, plans):
    tree = Scratch(folder / "tree")
    specs = [
        tree.spec(text.format(name=op), f"{op}.toml") for op, (text, *_) in plans.items() if text
    ]
    added = tree.opgen("new-op", *specs)
    assert added.status == 0, added.output
    for op, (_, mutate, *_) in plans.items():
        mutate(tree, op)
    return tree


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    plans = {op: (op != "no_spec" and UNARY, plan[0]) for op, plan in FOR_CHECK.items()}
    result = mutated(tmp_path_factory.mktemp("check"), plans | CONTROLS).opgen("check", "--json")
    assert result.status == 1
    return json.loads(result.output)["findings"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    plans = FOR_VERIFY | CONTROLS
    result = mutated(tmp_path_factory.mktemp("verify"), plans).opgen("verify", *plans)
    assert result.status == 1
    return result.output


def cells(report, op):
    rows = [line.split() for line in report.partition("\n\n")[0].splitlines()]
    return dict(zip(rows[0], next(row for row in rows if row[0] == op), strict=True))


@pytest.mark.parametrize("op", FOR_CHECK)
def test_check_catches(findings, op):
    assert [(f["kind"], f["site"]) for f in findings if f["op"] == op] == [FOR_CHECK[op][1:]]


def test_check_blames_nothing_else(findings):
    assert {finding["op"] for finding in findings} == set(FOR_CHECK)


@pytest.mark.parametrize("op", FOR_VERIFY)
def test_verify_catches(report, op):
    _, _, backends, words = FOR_VERIFY[op]
    assert [name for name in BOTH if cells(report, op)[name] == "FAILED"] == backends
    notes = [note for note in report.split("\n\n") if note.startswith(f"FAILED {op} ")]
    assert words in "".join(notes)


@pytest.mark.parametrize("op", CONTROLS)
def test_verify_passes_what_is_sound(report, op):
    assert [cells(report, op)[name] for name in BOTH] == ["ok", "ok"]
