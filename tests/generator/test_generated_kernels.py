"""How the commands treat the kernels that are compiled from a composite's body or from a gradient."""

import json
import re
from pathlib import Path

import pytest

from tests.generator import edits
from tests.generator.samples import add, probe

ADD_RMS_NORM = (Path(__file__).parent / "specs" / "add_rms_norm.toml").read_text(encoding="utf-8")
COMPOSITE = 'family = "composite"'
API, RULES, NUMBA = (path.format("probes") for path in (edits.API, edits.RULES, edits.NUMBA))
CENTRED = probe("centred", "x - 2 * x.mean(-1, keepdim=True)", "x", COMPOSITE)
USERS = [
    probe("outer_one", "sin(centred(x))", "x", COMPOSITE),
    probe("outer_two", "outer_one(x) * x", "x", COMPOSITE),
]
STATISTICS = probe(
    "with_statistics",
    "mean = x.mean(-1, keepdim=True)\nx * mean, sqrt(square(x).sum(-1)), mean.detach()",
    "x",
    COMPOSITE,
).replace("-> Float", "-> tuple[Float, Float, Float]")
UNUSED_RESULTS = """
import framework as fw
x = fw.tensor([[0.0, 0.0], [1.0, 3.0]], backend="numba").require_grad()
assert hasattr(x.backend.base, "with_statistics__backward")
scaled, norm, mean = fw.with_statistics(x)
assert norm.requires_grad and not mean.requires_grad
assert scaled.sum().backward()[x].tolist() == [[0, 0], [4, 4]]
"""
# `other` gives only a size, and may have any shape.
SIZED = {
    "counted": "x * x.sum(1, True) / reduced_count(other.shape, 1)",
    "widened": "x * x.sum(1, True) / (x.mean(1, True) * other).shape[1]",
    "numbered": "3 * x * x.sum(1, True) / (x.mean(1, True) * other).numel()",
}
OTHER_SIZES = """
import sys
import framework as fw
x, op = fw.ones(3, 40, backend="numba"), getattr(fw, sys.argv[1])
assert hasattr(x.backend, sys.argv[1] + "__forward")
for size in (40, 8, 1):
    fw.testing.assert_close(op(x, fw.ones(3, size, backend="numba")), x * 40 / size)
"""
# With `dim=(0, 2)` no kernel applies, and the sizes that one would take are not the body's.
RESHAPED = {
    "like_mean": "mean = x.mean(dim, True)\nx * mean * w.reshape(mean.shape)",
    "by_rank": "mean = x.mean(dim)\n"
    "x * x.mean(dim, True) * w.reshape(x.shape[1 : 1 + mean.ndim]).unsqueeze(-1)",
}
OTHER_AXES = """
import sys
import framework as fw
x, w = fw.ones(2, 3, 4, backend="numba"), fw.tensor([1.0, 2.0, 3.0], backend="numba")
fw.testing.assert_close(getattr(fw, sys.argv[1])(x, w, (0, 2)), x * w[:, None])
"""
CHAINED = """
import framework as fw
x, w = fw.ones(8, 3, backend="numba"), fw.ones(3, backend="numba")
for other in (w, x):
    fw.testing.assert_close(fw.chained(x, other), 2 * x)
"""


def findings(tree, *options):
    return json.loads(tree.opgen("check", "--json", *options).output)["findings"]


@pytest.fixture(scope="module")
def grown(grow):
    return grow(
        ADD_RMS_NORM,
        CENTRED,
        *USERS,
        STATISTICS,
        *(probe(op, x, "x", COMPOSITE, takes="x: Float, other: Float") for op, x in SIZED.items()),
        *(
            probe(op, x, "x", COMPOSITE, takes="x: Float, w: Float, dim: Dims = -1")
            for op, x in RESHAPED.items()
        ),
        probe(
            "chained",
            "x * x.mean(-1, True) * (x + w)[:, 0][..., 5]",
            "x",
            COMPOSITE,
            takes="x: Float, w: Float",
        ),
        probe("wave", "sin(x) * x"),
        probe("cubic_norm", "x**3 / (1 + (x**2).sum(-1, keepdim=True))", "x", COMPOSITE),
        probe(
            "partly",
            "y = x.flip(0) if turned else x\ny - y.amax(-1, keepdim=True)",
            "x",
            COMPOSITE,
            takes="x: Float, turned: bool = False",
        ),
        probe(
            "by_dim",
            "x * w - (x * x).mean(dim, keepdim=True)",
            "x * w - (x * x).mean(dim, keepdims=True)",
            COMPOSITE,
            takes="x: Float, w: Float, dim: Dim = 0",
        ),
    )


@pytest.fixture
def copy(grown, tmp_path):
    return grown.copy(tmp_path / "copy")


def test_add_rms_norm_is_finished_with_one_kernel_each_way(grown):
    code = grown.read(edits.NUMBA.format("normalization"))
    assert re.findall(r"def (add_rms_norm\w*)", code) == [
        *("add_rms_norm__row", "add_rms_norm__row_backward"),
        *("add_rms_norm__forward", "add_rms_norm__backward"),
    ]
    assert findings(grown, "--strict") == []


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        (
            "add_rms_norm",
            "Generated kernels of its body, on numba:\n"
            "  forward: 2 passes over each row\n"
            "  backward: 2 passes over each row; saves x, residual, weight\n",
        ),
        ("wave", "Generated kernel of its gradient, on numba:\n  backward: 1 pass; saves x\n"),
        ("by_dim", "  rows: row_axes(dim, x.ndim)\n"),
        ("partly", "  if not turned\n    forward: 2 passes"),
        ("partly", "  if turned\n    none: specs/probes/partly.toml:4: forward: "),
    ],
)
def test_show_says_which_kernels_there_are(grown, op, expected):
    assert expected in grown.ok("show", op)


def test_the_gradient_of_a_whole_power_is_a_product(grown):
    text = grown.read(NUMBA)
    kernel = text[text.index("def cubic_norm__row_backward") :].partition("\n\n\n")[0]
    assert "x_grad[i] =" in kernel and "pow" not in kernel


def test_a_detached_result_is_not_tracked_and_an_unused_one_spoils_no_gradient(grown):
    result = grown.python("-c", UNUSED_RESULTS)
    assert result.status == 0, result.output


@pytest.mark.parametrize("op", SIZED)
def test_an_input_that_gives_only_a_size_is_not_taken_to_fit_the_others(grown, op):
    result = grown.python("-c", OTHER_SIZES, op)
    assert result.status == 0, result.output


@pytest.mark.parametrize("op", RESHAPED)
def test_an_input_is_reshaped_by_the_sizes_that_the_body_finds(grown, op):
    result = grown.python("-c", OTHER_AXES, op)
    assert result.status == 0, result.output


def test_a_second_index_is_not_taken_of_inputs_that_the_first_left_whole(grown):
    result = grown.python("-c", CHAINED)
    assert result.status == 0, result.output


def body(method, text):
    return lambda tree, op: edits.set_body(tree, NUMBA, op + method, text)


def change(method, old, new):
    return lambda tree, op: edits.change(tree, NUMBA, op + method, old, new)


def lose(ending):
    def edit(tree, op):
        edits.change(
            tree, NUMBA, op + ending.removesuffix("_backward").rstrip("_"), ":\n", ":  # a\n"
        )
        edits.delete(tree, NUMBA, op + ending)

    return edit


def lose_method(tree, op):
    edits.change(tree, NUMBA, op + "__forward", "return", "# Edited.\n        return")
    edits.delete(tree, NUMBA, op + "__backward")


ROWS, FORMULA = ("x - x.mean(-1, keepdim=True) * x", "x", COMPOSITE), ("sin(x) * x",)
BY_NUMPY = 'from framework import get_backend\nreturn [get_backend("numpy").cos(x)]'
# Each an op, an edit of it, and the kind of finding.
FAULTS = {
    "forward_none": (ROWS, body("__forward", "return None"), "stub"),
    "backward_none": (ROWS, body("__backward", "return [None]"), "stub"),
    "backward_raises": (FORMULA, body("__backward", "raise ValueError(x)"), "stub"),
    "empty_row": (ROWS, body("__row_backward", "pass"), "stub"),
    "unknown_name": (FORMULA, body("__backward", "return [nowhere(grad)]"), "unresolved"),
    "unknown_method": (ROWS, body("__backward", "return self.nowhere(x)"), "unresolved"),
    "lost_row": (ROWS, lose("__row_backward"), "missing"),
    "lost_method": (ROWS, lose_method, "missing"),
    "forward_signature": (ROWS, change("__forward", "self, ", "self, more, "), "signature"),
    "backward_signature": (FORMULA, change("__backward", "self, ", "self, more, "), "signature"),
    "borrowed": (FORMULA, body("__backward", BY_NUMPY), "undeclared"),
    "honest_formula": (FORMULA, body("__backward", "return [self.mul(grad, x)]"), None),
    "honest_rows": (ROWS, change("__backward", "return", "# Checked.\n        return"), None),
}


@pytest.fixture(scope="module")
def faults(grow):
    tree = grow(*(probe(op, *spec) for op, (spec, _, _) in FAULTS.items()))
    for op, (_, edit, _) in FAULTS.items():
        edit(tree, op)
    return findings(tree, "--strict")


@pytest.mark.parametrize("op", FAULTS)
def test_check_judges_their_methods(faults, op):
    assert [each["kind"] for each in faults if each["op"] == op] == [*filter(None, FAULTS[op][2:])]


@pytest.mark.parametrize(
    ("op", "path", "old", "new"),
    [("centred", API, "2 *", "3 *"), ("wave", RULES, "grad *", "2 * grad *")],
)
def test_an_edit_that_the_kernels_lack_is_reported_until_accepted(copy, op, path, old, new):
    lock, honest = copy.read("opgen.lock"), copy.read(path)
    edits.change(copy, path, op, old, new)
    (finding,) = findings(copy)
    assert (finding["kind"], finding["severity"], finding["op"]) == ("bypassed", "warning", op)
    copy.ok("sync")
    assert copy.opgen("check", "--strict").status == 1
    copy.ok("sync", "--keep-edits", op)
    assert findings(copy, "--strict") == []
    edits.change(copy, path, op, new, f"5 * {new}")
    assert f"`opgen sync --keep-edits {op}`" in copy.opgen("check").output
    edits.write(copy, path, honest)
    copy.ok("sync")
    assert copy.read("opgen.lock") == lock


def test_edits_that_cannot_set_backends_apart_are_not_reported(copy):
    edits.change(copy, API, "centred", "A probe.", "Another text.")
    edits.change(copy, API, "centred", "    as_rows = ", "    # A comment.\n    as_rows = ")
    edits.set_body(copy, API, "outer_two", "return x * 3")
    edits.change(copy, RULES, "wave", "grad *", "2 * grad *")
    edits.set_body(copy, NUMBA, "wave__backward", "return [self.mul(grad, x)]")
    assert findings(copy, "--strict") == []


def test_a_new_spec_reaches_the_kernels_that_inline_it(copy):
    add(copy, CENTRED.replace("2 *", "7 *"), flags=["--update"])
    assert "real(2)" not in copy.read(NUMBA).partition("def outer_two__row")[2].partition("@")[0]
    assert "real(7)" in copy.read(NUMBA).partition("def outer_two__row")[2].partition("@")[0]
    assert copy.ok("sync", "--dry-run") == "Nothing to change.\n"


def test_kernels_come_and_go_with_the_spec(copy):
    before = copy.snapshot()
    add(copy, CENTRED.replace("x - 2", "x.flip(0) - 2"), flags=["--update"])
    assert not re.search("centred|outer_", copy.read(NUMBA))
    assert findings(copy, "--strict") == []
    add(copy, CENTRED, flags=["--update"])
    assert copy.snapshot() == before


def test_they_move_with_their_edits_and_are_removed(copy):
    edits.change(copy, NUMBA, "outer_two__backward", "return", "# Mine.\n        return")
    add(copy, USERS[1].replace('"probes"', '"elsewhere"'), flags=["--update"])
    moved = copy.read(edits.NUMBA.format("elsewhere"))
    assert "# Mine." in moved and "def outer_two__row_backward" in moved
    assert "outer_two" not in copy.read(NUMBA)
    assert findings(copy, "--strict") == []
    edits.append(copy, NUMBA, "\n\ndef _mine(backend):\n    return backend.outer_two__forward\n")
    assert "outer_two is used at" in copy.refused("remove-op", "outer_two", "--force")
    edits.delete(copy, NUMBA, "_mine")
    copy.ok("remove-op", "outer_two", "--force")
    left = [path for path, content in copy.snapshot().items() if b"outer_two" in (content or b"")]
    assert set(left) <= {"tests/generator/test_generated_kernels.py"}


COUNTING = """
import collections, runpy
import framework as fw
backend, seen = fw.get_backend("numba"), collections.defaultdict(set)
for way in ("forward", "backward"):
    def counted(shape, *rest, way=way, method=getattr(backend, f"by_dim__{way}")):
        seen[way].add(shape)
        return method(shape, *rest)
    setattr(backend, f"by_dim__{way}", counted)
for case in runpy.run_path("tests/ops/probes/test_by_dim.py")["OP"].cases():
    if str(case := case.values[0]) in ("numba-float32-gradients", "numba-float32-large"):
        case.check()
for shapes in seen.values():
    assert any(shape[-1] == 70 for shape in shapes), shapes
    assert any(shape[-1] > 10_000 for shape in shapes), shapes
    assert any(shape[0] > 10_000 for shape in shapes if shape[1:]), shapes
assert len(seen) == 2
"""


@pytest.mark.slow
def test_an_op_s_own_tests_reach_its_kernels_with_long_rows_and_with_many(grown):
    result = grown.python("-c", COUNTING)
    assert result.status == 0, result.output
