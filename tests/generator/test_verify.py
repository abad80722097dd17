import re

import pytest

from tests.generator.edits import NUMBA, NUMPY, append, delete, set_body, write
from tests.generator.reports import ON_BOTH, notes, row
from tests.generator.samples import probe

pytestmark = pytest.mark.slow

LENT = 'shared.numba = "numpy"'
DOUBLE = "x + x", "2 * x"
# What `probe` takes. The op that crashes comes late, as those after it need a second process.
OPS = {
    **dict.fromkeys(["sound", "off_by_one"], (*DOUBLE, LENT)),
    "wrong_in_int8": (*DOUBLE, LENT),
    **dict.fromkeys(["no_file", "empty_file", "no_cases", "bad_import"], (*DOUBLE, LENT)),
    "own_test_fails": (*DOUBLE, LENT),
    **dict.fromkeys(["still_pending", "done_pending"], (*DOUBLE, 'pending.numba = "later"')),
    **dict.fromkeys(["crashes", "after_crash"], (*DOUBLE, LENT)),
}
CORNERS = "relu(x - 1.5) + log1p(exp(-abs(x - 1.5)))", "np.logaddexp(x - 1.5, 0)"
FORMULAS = {
    "seamed": CORNERS,
    "seam_mended": (*CORNERS, 'grad.x = "grad * sigmoid(x - 1.5)"'),
}
FAST, PLAIN = NUMBA.format("probes"), NUMPY.format("probes")


def path_of(op):
    return f"tests/ops/probes/test_{op}.py"


@pytest.fixture(scope="module")
def probes(grow):
    specs = {op: probe(op, *keys) for op, keys in (OPS | FORMULAS).items()}
    specs["wrong_in_int8"] = specs["wrong_in_int8"].replace("Float", "Numeric")
    tree = grow(*specs.values())
    doubled = 'get_backend("numpy").sound(x)'
    set_body(tree, FAST, "off_by_one", "return get_backend('numpy').sound(x + 0.5)[...]")
    set_body(tree, FAST, "crashes", "import os\nos._exit(7)")
    set_body(tree, FAST, "done_pending", f"return {doubled}")
    set_body(
        tree,
        FAST,
        "wrong_in_int8",
        "return get_backend('numpy').wrong_in_int8(x) if x.itemsize > 1 else x.copy()",
    )
    (tree.root / path_of("no_file")).unlink()
    write(tree, path_of("empty_file"), "")
    tree.edit(path_of("no_cases"), "OP.cases()", "[]")
    append(tree, path_of("bad_import"), "import no_such_module\n")
    append(tree, path_of("own_test_fails"), "def test_mine():\n    assert 1 + 1 == 3\n")
    return tree


@pytest.fixture(scope="module")
def report(probes):
    result = probes.opgen("verify", *OPS, *ON_BOTH)
    assert result.status == 1
    return result.output


@pytest.fixture(scope="module")
def formulas(probes):
    return probes.opgen("verify", *FORMULAS, "--backend", "numpy").output


def test_the_table(report):
    assert row(report, "op") == ["numba", "numpy"]
    assert row(report, "sound") == row(report, "wrong_in_int8") == ["ok", "ok"]
    assert row(report, "off_by_one") == ["FAILED", "ok"]
    assert row(report, "still_pending") == ["pending", "ok"]
    assert report.endswith(f"{len(OPS)} ops, 8 failed.\n")


def test_a_failure_shows_one_element(report):
    note = notes(report, "FAILED off_by_one on numba")
    x, got, expected = (
        float(re.search(rf"{label}(\S+)\n", note)[1])
        for label in ("input: +x=", "got: +", "expected: +")
    )
    assert (got, expected) == pytest.approx((2 * x + 1, 2 * x), abs=1e-4)


def test_a_crash_fails_its_op_alone(report):
    assert "died with status 7" in notes(report, "FAILED crashes on numba")
    assert row(report, "after_crash") == ["ok", "ok"]


@pytest.mark.parametrize(
    "op, words",
    [
        ("no_file", "test_no_file.py is missing"),
        ("empty_file", "test_empty_file.py is a stub"),
        ("no_cases", "test_no_cases.py ran no test"),
        ("bad_import", "No module named 'no_such_module'"),
        ("own_test_fails", "test_own_test_fails.py:"),
    ],
)
def test_a_fault_of_the_test_file_fails_everywhere(report, op, words):
    assert row(report, op) == ["FAILED", "FAILED"]
    assert words in notes(report, f"FAILED {op}")


def test_a_pending_kernel_that_works_fails(report):
    assert "Take `pending.numba` out" in notes(report, "FAILED done_pending on numba")


def test_a_derived_gradient_that_is_wrong_at_a_seam_fails_with_advice(formulas):
    note = notes(formulas, "FAILED seamed")
    assert "give the spec a `grad.x`" in note and "x=1.5" in note
    assert row(formulas, "seam_mended") == ["ok"]


def test_all_dtypes(probes):
    result = probes.opgen("verify", "wrong_in_int8", "--all-dtypes", "--backend", "numba")
    assert result.status == 1 and "int8" in result.output
    assert "rerun:    FRAMEWORK_TEST_DTYPES=all pytest " in result.output


def test_a_backend_that_cannot_run_is_named(probes, tmp_path, monkeypatch):
    tree = probes.copy(tmp_path / "tree")
    append(tree, NUMBA.format("backend"), "import absent_library\n")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    result = tree.opgen("verify", "sound", "sound")
    assert result.status == 0 and result.output.endswith("1 op, 0 failed.\n")
    assert row(result.output, "sound") == ["not run", "ok"]
    assert "numba does not run here" in result.output and "absent_library" in result.output

    delete(tree, PLAIN, "seamed")
    monkeypatch.delenv("PYTEST_ADDOPTS")
    result = tree.opgen("verify", "seamed")
    assert result.status == 1 and "seamed has no kernel on the numpy backend" in result.output


def test_backends_can_be_chosen(probes, formulas, monkeypatch):
    assert row(formulas, "op") == ["numpy"]
    monkeypatch.setenv("FRAMEWORK_TEST_BACKENDS", "nmupy")
    result = probes.opgen("verify", "sound")
    assert result.status == 2 and "no backend 'nmupy'; choose from numba, numpy" in result.output


def test_an_unknown_op_is_bad_input(probes):
    result = probes.opgen("verify", "suond")
    assert result.status == 2 and "Did you mean 'sound'?" in result.output
