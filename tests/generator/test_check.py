import json
import re
import shutil

import pytest

from opgen.check.findings import Finding
from opgen.check.survey import Survey
from opgen.check.surveyor import Cell, Row
from opgen.output.matrix import as_text, for_github
from opgen.tree import Tree
from tests import seeds
from tests.generator.edits import (
    API,
    NUMBA,
    NUMPY,
    RULES,
    TRAIT,
    append,
    change,
    definition,
    delete,
    set_body,
    write,
)
from tests.generator.samples import probe
from tests.scratch import EXAMPLES, ROOT

PROBE = probe("probe", "x * scale", "scale * x", takes="x: Float, scale: float = 2.0")
BY_HAND = probe(
    "by_hand", None, "x", 'family = "custom"', 'grad.x = "grad"', takes="x: Float, dim: Dim = -1"
)
WHOLE = probe("whole", "x + x", "2 * x", 'family = "composite"')
# It needs mul only for its gradient.
DERIVED = probe("derived", "cos(x) + exp(x)", "np.cos(x) + np.exp(x)", category="others")
ONNX_SITES = {"onnx", "onnx_docs"}
SPEC, TESTS = "specs/probes/probe.toml", "tests/ops/probes/test_probe.py"
KERNELS, FAST = NUMPY.format("probes"), NUMBA.format("probes")


@pytest.fixture(scope="module")
def original(grow):
    return grow(PROBE, WHOLE, DERIVED, seed=seeds.small)


@pytest.fixture
def tree(original, tmp_path):
    """The probes and a few ops beside them: a tree that is quick to check again and again."""
    return original.copy(tmp_path / "tree")


def check(tree, *options):
    result = tree.opgen("check", "--json", *options)
    report = json.loads(result.output)
    assert result.status == (0 if report["ok"] else 1)
    return report


def found(report):
    return [(each["kind"], each["path"]) for each in report["findings"]]


def states(report, op):
    (sites,) = (each["sites"] for each in report["ops"] if each["name"] == op)
    return {site: cell["state"] for site, cell in sites.items()}


def line_at(tree, finding):
    return tree.read(finding["path"]).splitlines()[finding["line"] - 1]


def mend(tree, report):
    """Run the command that the findings name, and see that it was enough."""
    remedies = {re.findall(r"`opgen ([^`]+)`", each["remedy"])[-1] for each in report["findings"]}
    for command in remedies:
        tree.ok(*command.split())
    assert check(tree)["findings"] == []


def test_a_sound_tree_passes_and_is_not_touched(tree):
    before = tree.snapshot()
    report = check(tree, "--strict")
    assert (report["version"], report["ok"], report["findings"]) == (1, True, [])
    assert len(report["ops"]) == len(list(tree.root.glob("specs/*/*.toml")))
    sites = set(report["sites"]) - ONNX_SITES
    assert states(report, "probe") == dict.fromkeys(sites, "generated")
    assert {states(report, "whole")[site] for site in ("autodiff", "numpy")} == {"fallback"}
    assert "trait" not in states(report, "whole")
    assert tree.snapshot() == before


def test_a_custom_op_from_stub_to_done(tree):
    spec = "specs/probes/by_hand.toml"
    tree.opgen("new-op", tree.spec(BY_HAND))
    report = check(tree)
    assert found(report) == [("stub", FAST), ("stub", KERNELS)]
    assert "def by_hand(" in line_at(tree, report["findings"][0])

    set_body(tree, KERNELS, "by_hand", "return x.copy()")
    append(tree, spec, 'pending.numba = "no loop yet"\n')
    tree.opgen("sync")
    report = check(tree)
    assert [states(report, "by_hand")[site] for site in ("numba", "numpy")] == ["pending", "edited"]
    assert report["ok"] and "no loop yet" in report["findings"][0]["message"]
    assert not check(tree, "--strict")["ok"]

    set_body(tree, FAST, "by_hand", "return x.copy()")
    report = check(tree)
    assert not report["ok"] and found(report) == [("stale-pending", spec)]
    assert line_at(tree, report["findings"][0]).startswith("pending.numba")


@pytest.mark.parametrize("key, state", [("shared", "shared"), ("on_host", "on host")])
def test_a_borrowed_kernel(tree, key, state):
    append(tree, SPEC, f'{key}.numba = "numpy"\n')
    tree.opgen("sync")
    report = check(tree, "--strict")
    assert report["ok"] and states(report, "probe")["numba"] == state


def test_a_new_primitive_is_sent_to_be_spelled(tree):
    added = tree.ok("new-op", tree.spec(probe("basic", None, "x", 'grad.x = "grad"')))
    remedies = [each["remedy"] for each in check(tree)["findings"]]
    assert "templates/backends/numpy/backend.toml" in remedies[-1]
    assert all(remedy in added for remedy in remedies)


def test_layout_and_line_ends_are_no_edit_and_a_comment_is(tree):
    change(tree, KERNELS, "probe", "x * scale", "(x\n  *scale)")
    for path in (KERNELS, TESTS, SPEC, "opgen.lock", "docs/ops.md", "framework/__init__.py"):
        (tree.root / path).write_bytes(tree.read(path).replace("\n", "\r\n").encode("utf-8-sig"))
    change(tree, FAST, "probe", "scale)\n", "scale)  # mine\n")
    report = check(tree)
    assert report["findings"] == []
    assert [site for site, s in states(report, "probe").items() if s != "generated"] == ["numba"]


def test_a_changed_spec_or_template_leaves_pieces_out_of_date(tree):
    tree.edit(SPEC, "x * scale", "x / scale")
    report = check(tree)
    assert {kind for kind, _ in found(report)} == {"out-of-date"}
    assert {each["site"] for each in report["findings"]} == {"api", "autodiff", "numba", "numpy"}
    mend(tree, report)
    tree.edit("templates/docs.md.jinja", "{{ op.family }}", "*{{ op.family }}*")
    assert set(found(check(tree))) == {("out-of-date", "docs/ops.md")}


def assert_behind_until_accepted(tree, *paths):
    """It fails --strict before a sync and after one, and the remedy is one command."""
    assert not check(tree, "--strict")["ok"]
    for _ in range(2):
        assert "sync --keep-edits" in tree.ok("sync")
    report = check(tree, "--strict")
    assert not report["ok"] and found(report) == [("out-of-date", path) for path in paths]
    assert check(tree)["ok"]
    before = [tree.read(path) for path in paths]
    mend(tree, report)
    assert [tree.read(path) for path in paths] == before


@pytest.mark.parametrize("loses_lock", [False, True])
def test_an_edited_piece_whose_formula_moved_on_fails_until_it_is_accepted(tree, loses_lock):
    change(tree, KERNELS, "probe", "x * scale", "x * scale  # mine")
    tree.edit(SPEC, "x * scale", "x / scale")
    if loses_lock:
        tree.ok("sync")
        (tree.root / "opgen.lock").unlink()
        tree.ok("sync")
        report = check(tree, "--strict")
        assert not report["ok"] and found(report) == [("out-of-date", KERNELS)]
    else:
        assert_behind_until_accepted(tree, KERNELS)


def test_so_does_a_method_that_overrides_the_piece(tree):
    path = NUMPY.format("backend")
    append(tree, path, "\n    def probe(self, x, scale):\n        return x * scale\n")
    tree.edit(SPEC, "x * scale", "x / scale")
    assert_behind_until_accepted(tree, path)


FUSED = probe("fused", "whole(x) * 2", "4 * x", 'family = "composite"', 'kernels = ["numpy"]')


@pytest.fixture(scope="module")
def with_kernels(grow):
    tree = grow(BY_HAND + 'shared.numba = "numpy"\n', WHOLE, FUSED, seed=seeds.small)
    for op in ("by_hand", "fused"):
        set_body(tree, KERNELS, op, "return x.copy()")
    return tree


@pytest.mark.parametrize(
    "op, old, new",
    [
        ("by_hand", "doc =", 'requires = ["x.ndim > 1"]\ndoc ='),
        ("by_hand", "Float", "Numeric"),
        ("fused", "* 2", "* 3"),
        ("whole", "x + x", "x * x"),
    ],
)
def test_a_hand_written_kernel_falls_behind_what_concerns_it(with_kernels, tmp_path, op, old, new):
    tree, spec = with_kernels.copy(tmp_path / "tree"), f"specs/probes/{op}.toml"
    write(tree, spec, tree.read(spec).replace(old, new))
    tree.ok("sync", "--force")  # which neither discards such a kernel nor accepts it
    assert_behind_until_accepted(tree, KERNELS)


def test_and_not_behind_what_does_not(with_kernels, tmp_path):
    tree, spec = with_kernels.copy(tmp_path / "tree"), "specs/probes/by_hand.toml"
    for old, new in (("A probe", "An op"), ('"x"', '"+x"'), ('"grad"', '"-grad"'), ("-1", "0")):
        tree.edit(spec, old, new)
    tree.edit("specs/probes/fused.toml", "* 2", "*2  # twice")
    tree.ok("sync")
    assert check(tree, "--strict")["findings"] == []


def test_a_lock_that_has_no_digest_of_a_spec_gains_one(with_kernels, tmp_path):
    tree = with_kernels.copy(tmp_path / "tree")
    whole = tree.read("opgen.lock")
    write(tree, "opgen.lock", re.sub(r".* ~spec .*\n", "", whole))
    assert check(tree, "--strict")["findings"] == []
    tree.ok("sync")
    assert tree.read("opgen.lock") == whole and " ~spec " in whole


def test_a_half_written_rule_falls_behind_the_gradient_that_its_spec_gives(tree):
    keys = ('family = "custom"', 'grad.x = "grad"', 'on_host.numba = "no loop"')
    tree.ok("new-op", tree.spec(probe("half", None, "x", *keys, takes="x: Float, y: Float")))
    set_body(tree, KERNELS, "half", "return x + y")
    set_body(tree, RULES.format("probes"), "y_grad", "return grad")
    tree.edit("specs/probes/half.toml", '"grad"', '"grad * 2"')
    assert_behind_until_accepted(tree, RULES.format("probes"))


def test_an_import_that_is_gone_or_leads_nowhere(tree):
    tree.edit(API.format("probes"), "from framework.api import check\n", "")
    append(tree, NUMPY.format("runtime/kernel"), "from framework.trait.dtypes import gone\n")
    write(tree, FAST, tree.read(FAST) + "\nraise ImportError\n")
    report = check(tree)
    assert set(found(report)) == {
        ("unresolved", path)
        for path in (API.format("probes"), NUMPY.format("runtime/kernel"), FAST)
    }
    assert states(report, "probe")["api"] == "broken"


def test_drifted_signatures(tree):
    change(tree, API.format("probes"), "probe", "scale: float = 2.0", "scale: float = 3.0")
    change(tree, TRAIT.format("probes"), "probe", "scale: float", "scale: int")
    change(tree, RULES.format("probes"), "probe", "scale: float", "*, scale: float")
    change(tree, FAST, "probe", "scale: float", "scale: float, more: int")
    tree.edit("framework/api/tensor.py", "probe = F.probe", "probe = probes.probe")
    tree.edit("framework/api/tensor.py", "\nclass ", "from framework.api.ops import probes\nclass ")
    # Neither of these can matter to a caller.
    change(tree, KERNELS, "probe", "x: Array, scale: float", "x: np.ndarray, scale")
    findings = check(tree)["findings"]
    assert {each["kind"] for each in findings} == {"signature"}
    assert {each["site"] for each in findings} == {"api", "method", "trait", "autodiff", "numba"}
    (api,) = (each["message"] for each in findings if each["site"] == "api")
    assert "=3.0" in api and "=2.0" in api


def test_a_hand_written_kernel_must_follow_its_spec(tree):
    tree.opgen("new-op", tree.spec(BY_HAND + 'shared.numba = "numpy"\n'))
    set_body(tree, KERNELS, "by_hand", "return x.copy()")
    tree.edit("specs/probes/by_hand.toml", "Dim = -1", "Dims = None")
    tree.opgen("sync")
    assert found(check(tree)) == [("signature", KERNELS)]


def test_sync_mends_what_is_missing(tree):
    delete(tree, KERNELS, "probe")
    (tree.root / RULES.format("probes")).unlink()
    tree.edit("framework/__init__.py", '    "probe",\n', "")
    tree.edit("framework/api/tensor.py", "    whole = F.whole\n", "")
    report = check(tree)
    assert sorted((each["kind"], each["site"]) for each in report["findings"]) == [
        ("missing", site) for site in ("autodiff", "export", "method", "numpy")
    ]
    mend(tree, report)


def test_a_kernel_without_its_scalar_function_is_missing(tree):
    delete(tree, FAST, "probe_scalar")
    report = check(tree)
    assert states(report, "probe")["numba"] == "missing"
    assert "probe_scalar" in report["findings"][0]["message"]
    mend(tree, report)


def test_code_with_no_spec(tree):
    method = "\n    def {}(self, x):\n        return x\n"
    places = [KERNELS, RULES.format("probes"), TRAIT.format("probes")]
    for path in places:
        append(tree, path, method.format("stray"))
    append(tree, API.format("probes"), "\n\ndef stray(x):\n    return x\n")
    append(tree, "framework/api/tensor.py", "    stray = F.stray\n")
    append(
        tree, "framework/api/functional.py", "from framework.api.ops.probes import stray as stray\n"
    )
    tree.edit("framework/__init__.py", '    "probe",\n', '    "probe",\n    "stray",\n')
    append(tree, "docs/ops.md", "| `stray` | probes | custom | Nothing. |\n")
    write(tree, "tests/ops/gone/test_stray.py", "")
    # Helpers are no ops.
    append(tree, KERNELS, method.format("_helper") + "\n\ndef as_scalar(x):\n    return x\n")
    append(tree, API.format("probes"), "\n\ndef _helper(x):\n    return x\n")
    findings = check(tree)["findings"]
    assert {(each["kind"], each["op"]) for each in findings} == {("no-spec", "stray")}
    assert len(findings) == 9
    assert all("stray" in line_at(tree, each) for each in findings if each["site"] != "tests")


def test_a_deleted_spec_is_reported_at_each_piece(tree):
    (tree.root / SPEC).unlink()
    report = check(tree)
    assert {each["site"] for each in report["findings"]} >= set(report["sites"]) - ONNX_SITES
    assert {kind for kind, _ in found(report)} == {"no-spec", "lock"}
    assert "`opgen remove-op probe`" in report["findings"][0]["remedy"]
    tree.ok("remove-op", "probe")
    assert check(tree)["findings"] == []


def test_duplicates_and_misplaced_pieces(tree):
    method = "\n    def probe(self, x: Array, scale: float) -> Values:\n        return x\n"
    append(tree, KERNELS, method)
    append(tree, NUMPY.format("activation"), method)
    append(tree, "docs/ops.md", re.search(r"\| \[`whole`.*\n", tree.read("docs/ops.md"))[0])
    shutil.copy(EXAMPLES / "rms.toml", tree.root / "specs")
    report = check(tree)
    assert found(report) == [
        ("duplicate", "docs/ops.md"),
        ("misplaced", NUMPY.format("activation")),
        ("duplicate", KERNELS),
        ("misplaced", "specs/rms.toml"),
    ]
    assert report["findings"][2]["line"] == definition(tree, KERNELS, "probe").lineno


def test_a_lock_out_of_step(tree):
    text = re.sub(r"(?m)^probe api .*\n", "", tree.read("opgen.lock"))
    text = re.sub(r"(?m)^probe docs .*", "probe docs 0123456789ab", text)
    write(tree, "opgen.lock", text + "whole trait 0123456789ab\nzzz api 0123456789ab\n")
    report = check(tree)
    assert found(report) == [("lock", "opgen.lock")] * 4
    assert line_at(tree, report["findings"][1]) == "probe docs 0123456789ab"
    mend(tree, report)
    tree.edit("opgen.lock", "\nprobe api", "\nprobe api 0123456789ab\nprobe api")
    report = check(tree)
    assert found(report) == [("lock", "opgen.lock")]
    mend(tree, report)
    (tree.root / "opgen.lock").unlink()
    report = check(tree)
    assert found(report) == [("lock", "opgen.lock")]
    mend(tree, report)


def test_each_unreadable_file_is_one_finding_and_hides_no_other(tree):
    tree.edit("specs/probes/whole.toml", "x + x", "x + sofplus(x)")
    append(tree, NUMPY.format("activation"), "    def (\n")
    (tree.root / TESTS).write_bytes(b"# \xe9\n")
    append(tree, "opgen.lock", "<<<<<<< ours\n")
    delete(tree, KERNELS, "probe")
    report = check(tree)
    assert found(report) == [
        ("unreadable", NUMPY.format("activation")),
        ("missing", KERNELS),
        ("unreadable", "opgen.lock"),
        ("unreadable", "specs/probes/whole.toml"),
        ("unreadable", TESTS),
    ]
    assert [line_at(tree, report["findings"][i]).strip() for i in (0, 2, 3)] == [
        "def (",
        "<<<<<<< ours",
        "forward = '''x + sofplus(x)'''",
    ]
    assert states(report, "whole") == {}


@pytest.mark.parametrize(
    "path, text",
    [
        ("specs/arithmetic/mul.toml", "signature = "),  # which many ops use
        ("specs/zzz/probe.toml", PROBE),
        ("templates/language.toml", "[["),
        ("templates/trait.py.jinja", "{% if %}"),
    ],
)
def test_a_fault_that_many_ops_meet_is_reported_once(tree, path, text):
    write(tree, path, text)
    (finding,) = check(tree)["findings"]
    assert finding["kind"] == "unreadable" and path in finding["path"] + finding["message"]


def test_the_formats_agree(tree):
    delete(tree, KERNELS, "probe")
    text, github = tree.opgen("check"), tree.opgen("check", "--format", "github")
    assert text.status == github.status == 1
    assert re.search(r"(?m)^  probe( +ok)+ +missing( +ok)* +- +ok +ok$", text.output)
    assert (
        f"{KERNELS}:1: error: probe: the numpy piece is missing. Run `opgen sync`." in text.output
    )
    assert github.output.startswith(f"::error file={KERNELS},line=1,title=")
    assert re.search(r"\| probe \| probes( \| ok)+ \| \*\*missing\*\* \|", github.output)
    assert tree.opgen("check", "--json", "--format", "github").status == 2


def test_text_stays_text_on_github():
    finding = Finding("a,b:c%.py", 3, "stub", "100%\r\n::notice::two", "Mend it.")
    lines = for_github(Survey(["api"], [Row("a|b\n::notice::<i>", "c")], [finding])).splitlines()
    assert [line for line in lines if line.startswith("::")] == [
        "::error file=a%2Cb%3Ac%25.py,line=3,title=opgen check%3A stub"
        "::100%25%0D%0A::notice::two Mend it."
    ]
    assert "| a,b:c%.py:3 | error | stub | 100% ::notice::two Mend it. |" in lines
    assert r"| a\|b ::notice::\<i\> | c | ? |" in lines


def test_a_terminal_gets_a_line_only_for_ops_that_stand_out():
    rows = [Row(f"op{n}", "misc", {"api": Cell("generated", "a.py", n)}) for n in range(240)]
    rows[7].cells["api"] = Cell("edited", "a.py", 7)
    lines = as_text(Tree(ROOT), Survey(["api"], rows), every_op=False).splitlines()
    assert [line.split() for line in lines[:5]] == [
        ["op", "api"],
        ["misc"],
        ["op7", "edited"],
        ["(239", "more)", "ok"],
        [],
    ]
