"""Installing, and a new user's first steps.

By default there is one environment: the wheel, on this Python, at the lower bounds, and read-only.
With `INSTALL_PYTHONS="python3.11 python3.15"`, each of those Pythons gets three more with the newest
dependencies: from the wheel, from the sdist and from a git URL.
"""

import os
import re
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from opgen.bundle import BUNDLE_FOLDER, tree_files
from tests.release.installation import (
    PYPROJECT,
    ROOT,
    Installation,
    copy_tree,
    git_url_of_the_tree,
    pins,
    run,
    uv,
)

pytestmark = pytest.mark.slow

PYTHONS = os.environ.get("INSTALL_PYTHONS", "").split()
EXTRAS = PYPROJECT["project"]["optional-dependencies"]
BUNDLE = f"opgen/{BUNDLE_FOLDER}/"
JUNK = (
    *("framework/__pycache__/tensor.pyc", "framework/.mypy_cache/cache.db", "docs/.DS_Store"),
    *("opgen/tree.py.orig", "specs/draft.toml~", "notes.txt", ".env", "runs/model.safetensors"),
)
# Named so that it is new to every tree.
NEW_OP = ("_first_op", "--forward", "x * exp(-x * x)", "--reference", "x / np.exp(x * x)")
# One op for each kind of loop that the numba backend has, and for SciPy's part in the numpy backend.
OPS = ("cumsum", "erf", "matmul", "softmax")


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the tree, littered as a real one is."""
    folder = copy_tree(tmp_path_factory.mktemp("checkout"))
    for name in JUNK:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("junk")
    return folder


@pytest.fixture(scope="module")
def built(checkout, tmp_path_factory):
    """The sdist and the wheel, both straight from the checkout, by the oldest build tools allowed."""
    folder = tmp_path_factory.mktemp("dist")
    oldest = pins(PYPROJECT["build-system"]["requires"], folder / "pins.txt")
    options = ["--python", sys.executable, "--build-constraints", oldest, "--out-dir", folder]
    uv("build", "--sdist", "--wheel", *options, cwd=checkout)
    return {"sdist": next(folder.glob("*.tar.gz")), "wheel": next(folder.glob("*.whl"))}


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    return git_url_of_the_tree(tmp_path_factory.mktemp("repository"))


def installed(folder, python, source, read_only, **options):
    user = Installation(folder, python, source, **options)
    if read_only:
        user.make_read_only()
        for place in (user.home, *user.venv.glob("lib/*/site-packages/framework/__init__.py")):
            with pytest.raises(AssertionError, match="Permission denied"):
                user.run("cp", "pins.txt", place, cwd=folder)
    user.run("opgen", "init", user.tree, cwd=folder)
    return user


@pytest.fixture(scope="module")
def lowest(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lowest")
    return installed(folder, sys.executable, built["wheel"], read_only=True, lowest=True)


def first_steps(user):
    program = shutil.copy(Path(__file__).with_name("user_program.py"), user.folder)
    output = user.run("python", program, "checkpoint.safetensors", cwd=user.folder)
    *_, module, backend, loss_left = output.splitlines()
    assert Path(module).is_relative_to(user.venv)
    assert backend == "numba"
    assert float(loss_left) < 0.2

    assert re.search(r"_first_op +ok +ok\n", verified(user))

    # Without its seals, `check` renders every piece with this Python and ruff, and compares.
    lock = user.tree / "opgen.lock"
    lock.write_text(re.sub(r"(?m)^~seal .*\n", "", lock.read_text()))
    assert "_first_op" in user.run("opgen", "check", "--strict")


def verified(user):
    return user.run("opgen", "new-op", *NEW_OP, "--verify", FRAMEWORK_TEST_BACKENDS="numba,numpy")


def promises_are_kept(user):
    tests = ["tests/release/test_surface.py", "tests/release/test_stored.py"]
    user.run("pytest", "-m", "not slow", *tests)


def test_the_wheel_has_both_packages_and_the_tree_and_nothing_else(built):
    tree = {path.as_posix(): (ROOT / path).read_bytes() for path in tree_files(ROOT)}
    packages = {name: tree[name] for name in tree if name.startswith(("framework/", "opgen/"))}
    shipped = contents(built["wheel"])
    metadata = {name.split("/", 1)[1]: shipped.pop(name) for name in [*shipped] if "-info/" in name}

    expected = packages | {BUNDLE + name: content for name, content in tree.items()}
    assert shipped.keys() == expected.keys()
    assert [name for name in shipped if shipped[name] != expected[name]] == []
    assert {"framework/py.typed", "opgen/py.typed"} <= shipped.keys()
    assert metadata["licenses/LICENSE"] == tree["LICENSE"]
    assert b"License-Expression: MIT" in metadata["METADATA"]


def test_the_sdist_is_the_tree(built):
    with tarfile.open(built["sdist"]) as archive:
        names = {name.split("/", 1)[1] for name in archive.getnames()}
    assert names == {"PKG-INFO", *(path.as_posix() for path in tree_files(ROOT))}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_tree_has_all_that_git_tracks():
    tracked = {Path(name) for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")}
    left_out = {path for path in tracked if (ROOT / path).is_file()} - set(tree_files(ROOT))
    assert not left_out, "opgen/bundle.py must name these, or the wheel will lack them"


def test_init_makes_a_writable_tree_that_builds_the_same_wheel(lowest, built, tmp_path):
    folder = tmp_path / "tree"
    lowest.run("opgen", "init", folder)
    paths = [*folder.rglob("*")]
    assert {path.relative_to(folder) for path in paths if path.is_file()} == set(tree_files(ROOT))
    assert [path for path in paths if not path.stat().st_mode & 0o200] == []
    assert (folder / ".ci/run").stat().st_mode & 0o100

    uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, cwd=folder)
    again, first = contents(next(tmp_path.glob("*.whl"))), contents(built["wheel"])
    assert again.keys() == first.keys()
    assert [name for name in first if again[name] != first[name] and "-info/" not in name] == []


def test_first_steps_at_the_lower_bounds_and_read_only(lowest):
    first_steps(lowest)


def test_a_slice_of_the_suite_passes_at_the_lower_bounds(lowest):
    promises_are_kept(lowest)
    files = [next(lowest.tree.glob(f"tests/ops/*/test_{op}.py")) for op in OPS]
    lowest.run("pytest", "-k", "float32 and (examples or large)", *files)
    lowest.run("pytest", "tests/training/test_weights.py", FRAMEWORK_TEST_BACKENDS="numpy")


def test_a_users_mypy_sees_the_types(lowest, tmp_path):
    (tmp_path / "typed.py").write_text(
        "import framework as fw\n"
        "from opgen.cli import main\n"
        "reveal_type(fw.randn(2).exp() > 0)\n"
        "reveal_type(main)\n"
        "fw.randn(2).argmax().exp()\n"
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", lowest.python]
    with pytest.raises(AssertionError) as failure:
        run(*mypy, "typed.py", cwd=tmp_path, env={})
    tensor, function, mistake = re.findall(r"(?m)^\S+:\d+: .*", str(failure.value))
    assert re.search(r'Revealed type is ".*Tensor\[.*Bool\]"', tensor)
    assert 'Revealed type is "def ()' in function
    assert mistake.startswith("typed.py:5: error: Invalid self argument")


@pytest.mark.parametrize("extra", EXTRAS)
def test_each_extra_resolves_at_its_lower_bounds(extra, tmp_path):
    wanted = tmp_path / "wanted.txt"
    wanted.write_text("\n".join([*PYPROJECT["project"]["dependencies"], *EXTRAS[extra]]))
    # For the oldest Python, as not every extra has wheels for the newest.
    oldest = PYPROJECT["project"]["requires-python"].removeprefix(">=")
    target = ["--python-version", oldest, "--python-platform", "x86_64-manylinux_2_34"]
    constraints = ["--constraint", pins(EXTRAS[extra], tmp_path / "pins.txt")]
    uv("pip", "compile", "--only-binary=:all:", *target, *constraints, wanted, cwd=tmp_path)


if PYTHONS:

    @pytest.mark.parametrize("route", ["wheel", "sdist", "git"])
    @pytest.mark.parametrize("python", PYTHONS)
    def test_first_steps_with_the_newest_dependencies(python, route, built, git_url, tmp_path):
        source = (built | {"git": git_url})[route]
        user = installed(tmp_path, python, source, read_only=route == "wheel", pip=route == "git")
        first_steps(user)
        if route == "wheel":
            promises_are_kept(user)
