from typing import NamedTuple

import numpy as np
import pytest

import framework as fw
from framework.backends.numba.fusing import fuser
from framework.trait.fusing import Apply


class Kernel(NamedTuple):
    steps: int
    stores: int
    folds: int


@pytest.fixture
def fused():
    """A Fusion that fuses even the smallest tensors."""
    return fw.Fusion("numba", min_size=2)


@pytest.fixture
def make(fused):
    """A tensor of seeded random values on that backend."""
    random = np.random.default_rng(0)

    def make(*shape, dtype="float32"):
        return fw.tensor(random.uniform(-2, 2, shape or (6, 50)).astype(dtype), backend=fused)

    return make


@pytest.fixture
def programs():
    """The program of each kernel that runs, once `kernels` is in use."""
    return []


@pytest.fixture
def kernels(monkeypatch, programs):
    """The fused kernels that run during the test."""
    ran, run = [], fuser.NumbaFuser.run

    def noting(self, program, arguments, shape, folds):
        steps = sum(isinstance(value, Apply) for value in program.values)
        ran.append(Kernel(steps, len(program.outputs) - len(folds), len(folds)))
        programs.append(program)
        return run(self, program, arguments, shape, folds)

    monkeypatch.setattr(fuser.NumbaFuser, "run", noting)
    return ran
