"""A spec's own Python functions, in a tree and in a package."""

import pytest

from tests.generator.samples import probe
from tests.scratch import Package

HALVES = '''\
"""Splits an axis in two."""

from framework import Tensor


def half_of(op: str, size: int) -> int:
    if size % 2:
        raise ValueError(f"{op}: {size} is odd")
    return size // 2


def swapped(x: Tensor, half: int) -> Tensor:
    return x.roll(half, -1)


def bare(x):
    return x
'''
FOR_TYPES = """from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from framework import Tensor"""
BODY = "(x * swapped(x, half_of(x.shape[-1]))).sum(-1)"
PROGRAM = """
import framework as fw, pytest
from {} import paired
for backend in ("numpy", "numba"):
    x = fw.tensor([1.0, 2.0, 3.0, 5.0], backend=backend).require_grad()
    assert paired(x).item() == 26 and paired(x).backward()[x].tolist() == [6, 10, 2, 4]
with pytest.raises(ValueError, match="paired: 3 is odd"):
    paired(fw.ones(3))
"""


def paired(*helpers):
    named = ", ".join(f'"{each}"' for each in helpers or ("halves.half_of", "halves.swapped"))
    return probe("paired", BODY, "x", 'family = "composite"', f"helpers = [{named}]")


@pytest.fixture(params=["tree", "package"])
def place(request, tmp_path):
    if request.param == "package":
        return Package(tmp_path / "myops"), "myops", "myops/halves.py"
    return request.getfixturevalue("tree"), "framework", "framework/api/halves.py"


def test_a_module_beside_the_spec_comes_along(place):
    tree, module, path = place
    tree.spec(HALVES, "halves.py")
    if module == "framework":
        assert "not ready when helpers load" in tree.refused("new-op", tree.spec(paired()))
        tree.spec(HALVES.replace("from framework import Tensor", FOR_TYPES), "halves.py")
    tree.ok("new-op", tree.spec(paired()))
    assert "def swapped" in tree.read(path)
    result = tree.python("-c", PROGRAM.format(module))
    assert result.status == 0, result.output
    assert tree.ok("sync", "--dry-run").startswith("Nothing to change.")


def test_a_stored_module_is_replaced_only_on_request(tmp_path):
    package = Package(tmp_path / "myops")
    package.spec(HALVES, "halves.py")
    package.ok("new-op", package.spec(paired()))
    package.spec(HALVES.replace("is odd", "has no half"), "halves.py")
    assert "myops/halves.py differs" in package.refused("new-op", package.spec(paired()))
    package.ok("new-op", package.spec(paired()), "--update")
    assert "has no half" in package.read("myops/halves.py")


@pytest.mark.parametrize(
    ("helpers", "words"),
    [
        (["swapped"], 'is not like "module.function"'),
        (["os.path.join"], "neither the framework nor this package"),
        (["absent.swapped"], "there is no myops/absent.py"),
        (["halves.swaped"], "no function swaped"),
        (["halves.bare"], "needs a return annotation"),
        (["halves.exp"], "exp means something else"),
        (["halves.swapped"], "half_of"),
    ],
)
def test_a_helper_that_cannot_be_called_is_named(tmp_path, helpers, words):
    package = Package(tmp_path / "myops")
    package.spec(HALVES, "halves.py")
    assert words in package.refused("new-op", package.spec(paired(*helpers)))


def test_no_kernel_calls_one(tmp_path):
    package = Package(tmp_path / "myops")
    package.spec(HALVES, "halves.py")
    spec = probe("rolled", "x * swapped(x, 1)", "x", 'helpers = ["halves.swapped"]')
    assert "the helper swapped" in package.refused("new-op", package.spec(spec))
