"""Seeded random formulas and row composites give by their kernels what their bodies and rules do."""

from pathlib import Path

import pytest

from tests import seeds
from tests.generator.random_rows import (
    FIXED,
    MOVED,
    composite_spec,
    fixed_spec,
    formula_spec,
    moved_spec,
)
from tests.generator.samples import name_in, skip_without

PROGRAM = (Path(__file__).parent / "against_bodies.py").read_text(encoding="utf-8")
THOROUGH = [composite_spec(3), composite_spec(8), formula_spec(0)]
OTHERS = [*map(composite_spec, (2, 5, 11)), formula_spec(1), *map(fixed_spec, FIXED)]
OTHERS += map(moved_spec, MOVED)


def compare(tree, backend, specs, *flags):
    result = tree.python("-c", PROGRAM, backend, *map(name_in, specs), *flags)
    assert result.status == 0, result.output


def test_a_formula_and_a_composite(grow):
    specs = [composite_spec(7), formula_spec(3)]
    compare(grow(*specs), "numba", specs)


@pytest.fixture(scope="module")
def grown(grow):
    return grow(*THOROUGH, *OTHERS, seed=seeds.whole)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba", "cuda", "torch", "wgpu"])
@pytest.mark.parametrize("is_thorough", [True, False], ids=["thorough", "many"])
def test_values_and_derivatives(grown, backend, is_thorough):
    skip_without(backend)
    compare(grown, backend, *((THOROUGH, "--thorough") if is_thorough else (OTHERS,)))


@pytest.mark.slow
def test_under_fusion(grown):
    compare(grown, "fusion:numba", [composite_spec(3), formula_spec(0)])


@pytest.mark.slow
def test_the_generated_code_is_clean(grown):
    result = grown.python("-m", "ruff", "check", "framework")
    assert result.status == 0, result.output
    grown.ok("check", "--strict")
