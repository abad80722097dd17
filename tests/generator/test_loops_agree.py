"""Seeded random loop programs give what serial Python does, or are refused by line."""

import re
from pathlib import Path

import pytest

from tests import seeds
from tests.generator.random_loops import fixed_spec, loops_spec
from tests.generator.samples import name_in, skip_without
from tests.generator.tricky_loops import TRICKY

PROGRAM = Path(__file__).parent / "against_serial.py"
TRICKS = [fixed_spec(name) for name in TRICKY]
QUICK = [*TRICKS[::2], *map(loops_spec, range(15))]
# Every backend runs the first, which branches on a place of its grid. lavapipe has got that wrong.
SLOW = [loops_spec(200), *TRICKS[1::2], *map(loops_spec, range(15, 25))]


def add_accepted(tree, specs):
    """The names of the ops that were added. The others were refused at a line of their body."""
    left, refusals = {name_in(spec): spec for spec in specs}, []
    while True:
        paths = [tree.spec(spec, f"{name}.toml") for name, spec in left.items()]
        result = tree.opgen("new-op", *paths)
        if result.status == 0:
            return list(left)
        named = dict(re.findall(r"(\w+)\.toml:(\d+)", result.output))
        assert result.status == 2 and named, result.output
        for name, line in named.items():
            assert int(line) > left.pop(name).partition("forward =")[0].count("\n") + 1, (
                result.output
            )
        refusals.append(result.output)
        assert len(left) >= 0.9 * len(specs), "\n".join(refusals)


def compare(tree, backend, ops):
    result = tree.python(PROGRAM, backend, *ops)
    assert result.status == 0, result.output


@pytest.fixture(scope="module")
def usual(grow):
    tree = grow()
    return tree, add_accepted(tree, QUICK)


@pytest.fixture(scope="module")
def whole(grow):
    tree = grow(seed=seeds.whole)
    return tree, add_accepted(tree, SLOW)


def test_on_numpy(usual):
    tree, ops = usual
    compare(tree, "numpy", ops)


def test_on_numba(usual):
    tree, ops = usual
    compare(tree, "numba", [*ops[:2], ops[-2]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "step"),
    [
        ("numpy", 1),
        ("numba", 5),
        ("torch", 3),
        ("wgpu", 8),
        ("wgpu:pauses", 5),
        ("cuda", 4),
        ("cuda:runs", 3),
        ("cuda:tight", 3),
    ],
)
def test_on_each_backend(whole, backend, step):
    skip_without(backend.partition(":")[0])
    tree, ops = whole
    compare(tree, backend, ops[::step])


@pytest.mark.slow
def test_the_generated_code_is_clean(whole):
    tree, _ = whole
    result = tree.python("-m", "ruff", "check", "framework")
    assert result.status == 0, result.output
