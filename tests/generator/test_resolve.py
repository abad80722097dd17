"""`resolve`, on real git repositories."""

import os
import re
import subprocess
from functools import partial

import pytest

from tests.generator import edits
from tests.generator.samples import BLUR, CUBE, FILTERS, NUMPY, add, probe, write_kernel
from tests.scratch import Package, Scratch

pytestmark = pytest.mark.slow

CUBIC = CUBE.replace("cube", "cubic")
BOX = BLUR.replace("blur", "box")


def git(tree, *args, fails=False):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "true",
    }
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args]
    done = subprocess.run(command, cwd=tree.root, env=environment, capture_output=True, text=True)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout


def commit(tree, branch, start, change):
    git(tree, "checkout", "-q", "-B", branch, *([start] if start else []))
    change()
    git(tree, "add", "-A")
    git(tree, "commit", "-qm", branch, "--allow-empty")


def begin(tree, *settings):
    if not (tree.root / ".git").exists():
        git(tree, "init", "-q", "-b", "base")
    for setting in settings:
        git(tree, "config", *setting.split("="))
    commit(tree, "base", None, lambda: None)


def collide(tree, ours, theirs, how="merge", settings=()):
    """Make each change on a branch of its own, and bring them into conflict."""
    begin(tree, *settings)
    commit(tree, "theirs", "base", theirs)
    commit(tree, "ours", "base", ours)
    git(tree, *how.split(), "theirs", fails=True)


def adding(tree, *names):
    return lambda: add(tree, *(CUBE.replace("cube", name) for name in names))


def with_ops(tree, root, *names):
    """What the tree would be if one branch had added these."""
    adding(copy := tree.copy(root), *names)()
    return copy.snapshot()


@pytest.mark.parametrize("how", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("category", ["activation", "powers"])
def test_the_result_is_as_if_one_branch_had_added_both(small, tmp_path, how, category):
    named = {name: CUBE.replace("cube", name) for name in ("aaa", "aab", "cube", "cubed", "cubic")}
    named["cubed"] = named["cubed"].replace("x * x * x", "exp(x) * pi")
    a, b, c, d, e = (text.replace("activation", category) for text in named.values())
    expected = small.copy(tmp_path / "expected")
    add(expected, a, b, c, d, e)
    collide(small, lambda: add(small, b, c, e), lambda: add(small, a, d), how)
    assert "opgen resolve" in small.refused("sync")
    small.ok("resolve")
    assert small.snapshot() == expected.snapshot()
    git(small, how, "--continue")
    assert git(small, "status", "--porcelain") == ""


def test_two_new_categories_and_a_lock_in_conflict(small, tmp_path):
    (small.root / ".gitattributes").unlink()
    first, second = CUBE.replace("activation", "power"), CUBIC.replace("activation", "powers")
    expected = small.copy(tmp_path / "expected")
    add(expected, first, second)
    collide(small, lambda: add(small, second), lambda: add(small, first))
    small.ok("resolve")
    assert small.snapshot() == expected.snapshot()


def test_in_a_package(tmp_path):
    package = Package(tmp_path / "myops")
    expected = with_ops(package, tmp_path / "expected", "cube", "cubic")
    collide(package, adding(package, "cubic"), adding(package, "cube"))
    package.ok("resolve")
    assert package.snapshot() == expected


def test_two_branches_that_add_onnx_operators(small, tmp_path):
    first, second = (
        f'{text}\n[onnx]\nop = "{operator}"\ndomain = "com.example"\n'
        for text, operator in ((CUBE, "Cube"), (CUBIC, "Cubic"))
    )
    expected = small.copy(tmp_path / "expected")
    add(expected, first, second)
    collide(small, lambda: add(small, second), lambda: add(small, first))
    small.ok("resolve")
    assert small.snapshot() == expected.snapshot()


def add_by_hand(tree, text, op, module):
    add(tree, text)
    write_kernel(tree, FILTERS, op, module)


def test_the_kernels_helpers_and_imports_of_both_are_kept(small):
    collide(
        small,
        lambda: add_by_hand(small, BOX, "box", "math"),
        lambda: add_by_hand(small, BLUR, "blur", "cmath"),
    )
    small.ok("resolve")
    text = small.read(FILTERS)
    assert "\n\nimport cmath\nimport math\n\nfrom" in text
    assert text.index("# blur, by hand") < text.index("# box, by hand")
    assert all(f"# Helps {op}.\ndef _{op}_step" in text for op in ("blur", "box"))
    assert "Nothing to change" in small.ok("sync")


def test_one_branch_empties_a_category_that_the_other_adds_to(small, tmp_path):
    expected = small.copy(tmp_path / "expected")
    add(expected, CUBE.replace("activation", "filters"))
    add(small, BLUR)
    collide(
        small,
        lambda: small.ok("remove-op", "blur"),
        lambda: add(small, CUBE.replace("activation", "filters")),
    )
    small.ok("resolve")
    assert small.snapshot() == expected.snapshot()


def test_a_definition_that_both_changed_is_named_and_marked(small):
    add(small, BLUR)

    def change(number, text):
        edits.set_body(small, FILTERS, "blur", f"return x * {number}")
        add(small, text)

    collide(small, lambda: change(2, BOX), lambda: change(3, BOX.replace("box", "boxy")))
    for _ in range(2):
        result = small.opgen("resolve")
        assert result.status == 1 and "both branches changed blur" in result.output
    text = small.read(FILTERS)
    assert text.count("<<<<<<<") == 1 and "x * 2" in text and "x * 3" in text
    assert text.index(">>>>>>>") < text.index("def box(") < text.index("def boxy(")
    small.edit(FILTERS, text[text.index("<<<<<<<") : text.index("=======") + 8], "")
    small.edit(FILTERS, ">>>>>>> theirs\n", "")
    small.ok("resolve")
    assert "x * 3" in small.read(FILTERS) and git(small, "ls-files", "--unmerged") == ""


def test_two_edits_of_a_statement_with_no_name_collide(small):
    edits.append(small, NUMPY, "\n\nnp.seterr(over=None)\n")
    ours, theirs = (partial(small.edit, NUMPY, "over=None", f"over={n}") for n in (1, 2))
    collide(small, ours, theirs)
    result = small.opgen("resolve")
    assert result.status == 1 and "both branches changed np.seterr" in result.output


def test_generated_code_follows_a_spec_that_git_merged(small, tmp_path):
    add(small, CUBE)
    expected = small.copy(tmp_path / "expected")
    doc, forward = ["--doc", "Cubed."], ["--forward", "x * x * x * 1.5"]

    def change(tree, flags, name):
        tree.ok("new-op", "cube", "--update", *flags)
        add(tree, CUBE.replace("cube", name))

    change(expected, doc, "aaa")
    change(expected, forward, "aab")
    collide(small, lambda: change(small, doc, "aaa"), lambda: change(small, forward, "aab"))
    small.ok("resolve")
    assert small.snapshot() == expected.snapshot()


def test_a_spec_in_conflict_is_left_to_its_authors(small):
    collide(
        small, lambda: add(small, CUBE), lambda: add(small, CUBE.replace("x * x * x", "x * 4.5"))
    )
    result = small.opgen("resolve")
    assert result.status == 1 and "specs/activation/cube.toml:4" in result.output
    git(small, "checkout", "--theirs", "specs")
    small.ok("resolve")
    assert "4.5" in small.read(NUMPY) and git(small, "ls-files", "--unmerged") == ""


EDITS = {
    "typed": lambda text: text + "# mine\n",
    "deleted": lambda text: text.replace("# A note.\n", ""),
    "deleted in a conflict": lambda text: re.sub(r".*def cubic\(.*\n", "", text),
    "repeated": lambda text: text + "# A note.\n",
    "moved": lambda text: "# A note.\n" + text.replace("# A note.\n", ""),
    "half settled": lambda text: re.sub(r"(?m)^[<>]{7} .*\n", "", text),
}


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_an_edit_during_the_merge_is_not_lost(small, style):
    edits.append(small, NUMPY, "\n\n# A note.\n")
    ours, theirs = adding(small, "cube"), adding(small, "cubic")
    collide(small, ours, theirs, settings=[f"merge.conflictStyle={style}"])
    left = small.read(NUMPY)
    for name, edit in EDITS.items():
        edits.write(small, NUMPY, edit(left))
        result = small.opgen("resolve")
        assert result.status == 1 and f"{NUMPY}:" in result.output, name
        assert "--force" in result.output and small.read(NUMPY) == edit(left) != left, name
    small.ok("resolve", "--force")
    assert "def cube(" in small.read(NUMPY) and "def cubic(" in small.read(NUMPY)


@pytest.mark.parametrize(
    ("how", "setting", "attribute"),
    [
        ("merge", "merge.conflictStyle=diff3", "conflict-marker-size=32"),
        ("rebase", "merge.conflictStyle=zdiff3", "conflict-marker-size=4"),
        ("merge -s recursive", "rerere.enabled=true", "text"),
        ("merge --squash", "diff.algorithm=patience", "text"),
        ("merge", "merge.conflictStyle=merge", "-merge"),  # git leaves ours, with no marker
    ],
)
def test_the_settings_of_git_change_nothing(small, tmp_path, how, setting, attribute):
    edits.append(small, ".gitattributes", f"*.py {attribute}\n*.md {attribute}\n")
    expected = with_ops(small, tmp_path / "expected", "cube", "cubic")
    collide(small, adding(small, "cube"), adding(small, "cubic"), how, [setting])
    small.ok("resolve")
    assert small.snapshot() == expected and git(small, "ls-files", "--unmerged") == ""


def test_a_conflict_shown_again_in_another_style_is_no_edit(small, tmp_path):
    expected = with_ops(small, tmp_path / "expected", "cube", "cubic")
    collide(small, adding(small, "cube"), adding(small, "cubic"))
    git(small, "checkout", "--conflict=diff3", NUMPY, "docs/ops.md")
    small.ok("resolve")
    assert small.snapshot() == expected


def test_a_worktree_of_a_repository_that_has_the_tree_in_a_folder_with_autocrlf(small, tmp_path):
    expected = with_ops(small, tmp_path / "expected", "cube", "cubic")
    repository = Scratch(tmp_path / "repository", {"README": b""})
    small.copy(repository.root / "inner")
    begin(repository, "core.autocrlf=true")
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    small.root = tmp_path / "linked/inner"
    for branch, name in (("theirs", "cubic"), ("ours", "cube")):
        commit(small, branch, "base", adding(small, name))
    git(small, "merge", "theirs", fails=True)
    small.ok("resolve")
    found = small.snapshot()
    assert b"\r\n" in found[NUMPY] and git(small, "ls-files", "--unmerged") == ""
    assert {k: v and v.replace(b"\r\n", b"\n") for k, v in found.items()} == expected


def test_a_picked_commit_brings_only_its_own_op(small, tmp_path):
    expected = with_ops(small, tmp_path / "expected", "cube", "cubic")
    begin(small)
    commit(small, "theirs", "base", adding(small, "cubed"))
    commit(small, "theirs", None, adding(small, "cubic"))
    commit(small, "ours", "base", adding(small, "cube"))
    git(small, "cherry-pick", "theirs", fails=True)
    small.ok("resolve")
    assert small.snapshot() == expected


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_criss_cross_merge(small, tmp_path, style):
    expected = with_ops(small, tmp_path / "expected", "cube_b", "cube_c", "cube_d")
    begin(small, f"merge.conflictStyle={style}")
    commit(small, "a", "base", adding(small, "cube_a"))
    commit(small, "b", "base", adding(small, "cube_b"))
    for branch, start, other, name in (
        ("theirs", "b", "a", "cube_c"),
        ("ours", "a", "b", "cube_d"),
    ):
        git(small, "checkout", "-q", "-b", branch, start)
        git(small, "merge", other, fails=True)
        small.ok("resolve")
        git(small, "commit", "-qm", "merged")
        commit(small, branch, None, adding(small, name))
    commit(small, "ours", None, lambda: small.ok("remove-op", "cube_a"))
    git(small, "merge", "theirs", fails=True)
    assert "<<<<<<<<<" in git(small, "show", f":1:{NUMPY}")
    small.ok("resolve")
    assert small.snapshot() == expected


def both(*changes):
    return lambda: [change() for change in changes]


def test_a_comment_above_a_piece_that_the_other_branch_regenerated_stays(small):
    add(small, CUBE)
    start = re.search(r"(    @.*\n)*    def cube\(", small.read(NUMPY))[0]
    update = partial(small.ok, "new-op", "cube", "--update", "--forward", "x * 4.5")
    comment = partial(small.edit, NUMPY, start, f"    # mine\n{start}")
    collide(small, both(update, adding(small, "cubed")), both(comment, adding(small, "cubic")))
    small.ok("resolve")
    assert f"    # mine\n{start}" in small.read(NUMPY) and "4.5" in small.read(NUMPY)


def test_an_edit_of_a_piece_that_moved_outlasts_a_conflict_in_its_old_file(small):
    add(small, probe("twice"), CUBE.replace("x * x * x", "twice(x)"))
    new_home = edits.NUMPY.format("arithmetic")
    move = partial(small.ok, "new-op", "cube", "--update", "--category", "arithmetic")
    edit = partial(edits.set_body, small, new_home, "cube", "return x**3  # mine")
    callee = partial(small.ok, "new-op", "twice", "--update", "--forward", "x * 4.5")
    collide(small, both(move, edit), callee)
    small.ok("resolve")
    assert "# mine" in small.read(new_home) and "def cube" not in small.read(NUMPY)


def test_helpers_that_one_branch_reordered_or_imported_anew_stay_so(small):
    first, second = "\n\n_A = 1\n", "\n\n_B = sqrt(tau)\n"
    edits.append(small, NUMPY, first + second)
    small.edit(NUMPY, "annotations\n", "annotations\n\nfrom math import sqrt, tau\n")
    reorder = partial(small.edit, NUMPY, first + second, second + first.replace("1", "_B"))
    rebind = partial(
        small.edit,
        NUMPY,
        "from math import sqrt, tau",
        "from cmath import sqrt\nfrom math import tau",
    )
    widen = partial(small.edit, NUMPY, "import sqrt, tau", "import e, sqrt, tau")
    collide(
        small, both(widen, adding(small, "cube")), both(reorder, rebind, adding(small, "cubic"))
    )
    small.ok("resolve")
    text = small.read(NUMPY)
    assert text.index("_B =") < text.index("_A = _B")
    assert "from cmath import sqrt\nfrom math import e, tau\n" in text


@pytest.mark.parametrize(
    ("path", "text", "named"),
    [
        (NUMPY, "\n\ndef relu():\n    return 100\n", "relu"),
        ("docs/ops.md", "\n| word | means |\n|---|---|\n| `relu` | 100 |\n", "the text around"),
    ],
)
def test_two_edits_of_what_only_has_the_name_of_an_op_collide(small, path, text, named):
    edits.append(small, path, text)
    ours, theirs = (partial(small.edit, path, text, text.replace("100", n)) for n in ("101", "102"))
    collide(small, ours, theirs)
    result = small.opgen("resolve")
    assert result.status == 1 and f"both branches changed {named}" in result.output
    assert "101" in small.read(path) and "102" in small.read(path)


def test_crlf_files_stay_crlf(small):
    path = small.root / NUMPY
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    collide(small, lambda: add(small, CUBE), lambda: add(small, CUBIC))
    small.ok("resolve")
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


def test_outside_a_repository_it_says_so(small, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(small.root.parent))
    assert "git" in small.refused("resolve")
