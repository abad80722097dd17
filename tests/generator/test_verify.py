import re

import pytest

from tests.generator.edits import NUMBA, NUMPY, append, delete, set_body, write
from tests.scratch import Scratch

pytestmark = pytest.mark.xdist_group("verify")

SPEC = """
signature = "{name}(x: Float) -> Float"
doc = "An op to verify."
category = "probes"
forward = "{forward}"
test.reference = "{reference}"
{more}
"""
SOFTPLUS = {"forward": "log1p(exp(x))", "reference": "np.logaddexp(x, 0)"}
LENT = 'shared.numba = "numpy"'
OPS = {
    "sound": {},
    "off_by_one": {},
    "crashes": {},
    "after_crash": {},
    "no_file": {},
    "empty_file": {},
    "no_cases": {},
    "bad_import": {},
    "own_test_fails": {},
    "wrong_in_half": {},
    "still_pending": {"more": 'pending.numba = "later"'},
    "done_pending": {"more": 'pending.numba = "later"'},
    "naive": SOFTPLUS,
    "naive_gradient": {"forward": "1 / (1 + exp(-x))", "reference": "scipy.special.expit(x)"},
    "careful": {
        **SOFTPLUS,
        "forward": "maximum(x, 0) + log1p(exp(-abs(x)))",
        "more": f'{LENT}\ngrad.x = "grad * sigmoid(x)"',
    },
    "truly_large": {"forward": "exp(x)", "reference": "np.exp(x)"},
    "has_a_pole": {"forward": "log(x * x)", "reference": "2 * np.log(np.abs(x))"},
}
BOTH = ("--backend", "numba", "--backend", "numpy")
FAST, PLAIN = NUMBA.format("probes"), NUMPY.format("probes")


def path_of(op):
    return f"tests/ops/probes/test_{op}.py"


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    tree = Scratch(tmp_path_factory.mktemp("verify") / "a tree")
    usual = {"forward": "x + x", "reference": "2 * x", "more": LENT}
    specs = [tree.spec(SPEC.format(name=op, **usual | OPS[op]), f"{op}.toml") for op in OPS]
    added = tree.opgen("new-op", *specs)
    assert added.status == 0, added.output
    doubled = 'get_backend("numpy").sound(x)'
    set_body(tree, FAST, "off_by_one", "return get_backend('numpy').sound(x + 0.5)[...]")
    set_body(tree, FAST, "crashes", "import os\nos._exit(7)")
    set_body(tree, FAST, "done_pending", f"return {doubled}")
    set_body(tree, FAST, "wrong_in_half", f"return {doubled} if x.itemsize > 2 else x.copy()")
    (tree.root / path_of("no_file")).unlink()
    write(tree, path_of("empty_file"), "")
    tree.edit(path_of("no_cases"), "OP.cases()", "[]")
    append(tree, path_of("bad_import"), "import no_such_module\n")
    append(tree, path_of("own_test_fails"), "def test_mine():\n    assert 1 + 1 == 3\n")
    return tree


@pytest.fixture(scope="module")
def report(probes):
    result = probes.opgen("verify", *OPS, *BOTH)
    assert result.status == 1
    return result.output


def row(report, op):
    return re.split(r"  +", re.search(rf"(?m)^{op}  .*", report)[0])[1:]


def notes(report, start):
    return "\n".join(note for note in report.split("\n\n") if note.startswith(start))


def test_the_table(report):
    assert row(report, "op") == ["numba", "numpy"]
    assert row(report, "sound") == row(report, "wrong_in_half") == ["ok", "ok"]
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


def test_overflow_is_a_warning(report):
    assert re.findall(r"(?m)^warning: (\w+): (.*) overflows", report) == [
        ("naive", "the formula"),
        ("naive", "the gradient of x"),
        ("naive_gradient", "the gradient of x"),
    ]
    assert "at x=100.0 it is inf, and the true value is 100." in report
    for op in ("naive", "careful", "truly_large", "has_a_pole"):
        assert row(report, op) == ["ok", "ok"]


def test_all_dtypes(probes):
    result = probes.opgen("verify", "wrong_in_half", "--all-dtypes")
    assert result.status == 1 and "float16" in result.output
    assert "rerun:    FRAMEWORK_TEST_DTYPES=all pytest " in result.output


def test_a_backend_that_cannot_run_is_named(probes, tmp_path, monkeypatch):
    tree = Scratch(tmp_path / "tree", probes.root)
    append(tree, NUMBA.format("backend"), "import absent_library\n")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    result = tree.opgen("verify", "sound", "sound")
    assert result.status == 0 and result.output.endswith("1 op, 0 failed.\n")
    assert row(result.output, "sound") == ["not run", "ok"]
    assert "numba does not run here" in result.output and "absent_library" in result.output

    delete(tree, PLAIN, "naive")
    result = tree.opgen("verify", "sound")
    assert result.status == 1 and "cannot run" in result.output and "naive" in result.output


def test_backends_can_be_chosen(probes, monkeypatch):
    result = probes.opgen("verify", "off_by_one", "--backend", "numpy")
    assert result.status == 0 and row(result.output, "op") == ["numpy"]
    monkeypatch.setenv("FRAMEWORK_TEST_BACKENDS", "nmupy")
    result = probes.opgen("verify", "sound")
    assert result.status == 2 and "no backend 'nmupy'; choose from numba, numpy" in result.output


def test_an_unknown_op_is_bad_input(probes):
    result = probes.opgen("verify", "suond")
    assert result.status == 2 and "Did you mean 'sound'?" in result.output
