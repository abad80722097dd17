"""`opgen rename-op` in a tree."""

import pytest

from tests.generator import edits
from tests.generator.samples import CUBE, NUMPY, TWICE_CUBE, add

USER = "framework/api/cubic.py"
USES = """from framework.api import functional as F


def both(x, items):
    first = F.cube(x)
    return first, items.cube()
"""


@pytest.fixture
def tree(small):
    add(
        small,
        CUBE.replace('"x ** 3"', '"np.power(x, 3)"'),
        TWICE_CUBE + 'test.reference = "2 * x ** 3"\n',
    )
    return small


def test_there_and_back_changes_nothing(tree):
    edits.set_body(tree, NUMPY, "cube", "# By hand.\nreturn x * x * x")
    edits.set_body(
        tree,
        edits.RULES.format("arithmetic"),
        "twice_cube",
        "return record(2 * x.value.cube(), (x, lambda grad: grad))",
    )
    before = tree.snapshot()
    tree.ok("rename-op", "cube", "power")
    assert "# By hand." in tree.read(NUMPY).partition("def power(")[2]
    assert "x.value.power()" in tree.read(edits.RULES.format("arithmetic"))
    assert not any(
        b"cube" in (text or b"").replace(b"twice_cube", b"") for text in tree.snapshot().values()
    )
    tree.ok("check", "--strict")
    tree.ok("rename-op", "power", "cube")
    assert tree.snapshot() == before  # with the reference's np.power


def test_other_code_follows_where_it_surely_means_the_op(tree):
    edits.write(tree, USER, USES)
    assert f"may be no tensor's: {USER}:6" in tree.ok("rename-op", "cube", "power")
    assert tree.read(USER) == USES.replace("F.cube", "F.power")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("cube", "relu", "already"),
        ("cube", "class", "signature"),
        ("cube", "a b", "no name"),
        ("cube", "backward", "is taken"),
        ("exp", "exponential", "It stays"),
        ("cubes", "power", "Did you mean"),
    ],
)
def test_a_refusal_changes_nothing(tree, old, new, words):
    assert words in tree.refused("rename-op", old, new)


def test_an_op_that_is_out_of_date_is_synced_first(tree):
    tree.edit("specs/activation/cube.toml", "x * x * x", "x * x * x * 1.5")
    assert "opgen sync" in tree.refused("rename-op", "cube", "power")
