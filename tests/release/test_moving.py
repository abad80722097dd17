"""The ops that a tree added move into a package, whichever release made the tree."""

import io
import subprocess
import tarfile

import pytest

from tests import seeds
from tests.generator import edits
from tests.generator.samples import CUBE, probe
from tests.scratch import ROOT, Package, Scratch

FIRST_RELEASE = "a19fc51"
KERNELS = "framework/backends/numpy/probes.py"
# The catalogue has since gained a `cdist`.
CUSTOM = probe(
    "cdist", None, "3 * x", 'family = "custom"', 'grad.x = "cdist(grad)"', 'shared.numba = "numpy"'
)
CUSTOM += "".join(f'on_host.{name} = "a probe"\n' for name in ("cuda", "torch", "wgpu"))
HELPERS = (
    "FACTOR = 3\n\n\ndef _scaled(x: Array) -> Array:\n    return np.asarray(x * FACTOR)\n\n\nclass "
)
RULE = "return record(x.value.cube(), (x, lambda grad: grad * 3 * x.value * x.value))  # By hand."


def own_opgen(tree, *arguments):
    result = tree.python("-B", "-m", "opgen", *arguments)
    assert result.status == 0, result.output


def edit_by_hand(tree, custom):
    own_opgen(
        tree,
        "new-op",
        tree.spec(CUBE, "a.toml"),
        tree.spec(CUSTOM.replace("cdist", custom), "b.toml"),
    )
    edits.set_body(tree, KERNELS, custom, "return _scaled(x)")
    tree.edit(KERNELS, "class ", HELPERS)
    tree.edit(KERNELS, "from framework", "import numpy as np\n\nfrom framework")
    edits.set_body(tree, edits.RULES.format("activation"), "cube", RULE)
    tree.edit("framework/optim/__init__.py", '"""', '"""Changed. ')


def move(tree, folder, custom, *changed):
    before = tree.snapshot()
    said = tree.ok("new-package", folder, "--from", tree.root)
    assert tree.snapshot() == before
    others = said.partition("came along:\n")[2].partition("Made the package")[0]
    # The helpers keep their file when the op is taken out.
    assert others.split() == [
        *(*changed, f"{KERNELS}:", "added", "framework/optim/__init__.py:", "changed"),
    ]
    package = Package(folder.with_name("copy"), seeds.files_in(folder))
    assert "own.cube(x.value)" in package.read("moved/rules/activation.py")
    assert "# By hand." in package.read("moved/rules/activation.py")
    package.ok("check", "--strict")
    package.ok("verify", "cube", custom, "--backend=numpy")


@pytest.mark.slow
def test_from_a_tree_of_the_first_release(tmp_path):
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history of the first release")
    tree = Scratch(tmp_path / "old", {"opgen.lock": b""})
    tarfile.open(fileobj=io.BytesIO(archive.stdout)).extractall(tree.root, filter="data")
    edit_by_hand(tree, "cdist")
    for command in (["sync"], ["new-op", tree.spec(probe("another"))], ["check"]):
        refusal = tree.refused(*command)
        assert "opgen new-package" in refusal and "python -m opgen" in refusal
    move(tree, tmp_path / "moved", "cdist", "framework/backends/numpy/backend.py:", "changed")


@pytest.mark.slow
def test_from_a_tree_of_this_release(tmp_path):
    tree = Scratch(tmp_path / "tree", {"opgen.lock": b""})
    (tree.root / "opgen.lock").unlink()
    tree.ok("init", tree.root)
    edit_by_hand(tree, "triple")
    move(tree, tmp_path / "moved", "triple")
