"""Which scattered sums a GPU may take by sorting, and that they then give what serial Python does."""

import re

import pytest

from tests import seeds
from tests.generator.random_loops import spec_of
from tests.generator.samples import skip_without
from tests.generator.test_loops_agree import compare

# What each point adds. `j` is the channel.
SORTED = {
    "plain": "out[idx[i], j] += x[i, j]",
    "weighted": "out[idx[i], j] += x[i, j] * sin(y[i]) / (2 + k)",
    "masked": "out[idx[i], j] += x[i, j] * y[i] if mask[i] else 0.0",
    "skipped": "if mask[i]:\n        out[idx[i], j] -= x[i, j]",
    "spared": "out[idx[i], j] += where((x[i, j] == 0) & isnan(y[i]), 0.0, x[i, j] * y[i])",
    "window": "for p in range(3):\n        out[(idx[i] + p) % M, j] += x[i, j] * (y[i] + p)",
    "ragged": "for p in range(idx[i] % 3):\n        out[idx[i] // (p + 1), j] += x[i, j] * y[i]",
    "channels_first": "out[j, idx[i]] += x[i, j] * y[i]",
}
OTHERS = {
    "shifted": "out[idx[i], j] += x[i, j] + y[i]",
    "squared": "out[idx[i], j] += x[i, j] * x[i, j]",
    "inverted": "out[idx[i], j] += y[i] / (2 + x[i, j])",
    "two_sources": "out[idx[i], j] += x[i, j] * w[j]",
    "rectified": "out[idx[i], j] += x[i, j] if x[i, j] > 0.137 else 0.0",
    "steered": "if w[j] > 0.137:\n        out[idx[i], j] += x[i, j]",
    "rotated": "out[(idx[i] + j) % M, j] += x[i, j]",
    "by_place": "out[idx[i], j] += x[i, j] * j",
    "summed": "t = 0.0\n    for p in range(i):\n        t += x[p, j]\n    out[idx[i], j] += t",
}
SPECS = {
    name: spec_of(f"scatter_{name}", f"for i, j in ndindex(N, M):\n    {body}", {"out": "MM"})
    for name, body in (SORTED | OTHERS).items()
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tree(grow):
    return grow(*SPECS.values(), seed=seeds.whole)


def test_only_multiples_of_one_element_are_sorted(tree):
    text = (tree.root / "framework/backends/cuda/probes.py").read_text("utf-8")
    found = re.findall(r'channels=\{"out"[^@]*?def scatter_(\w+?)__loop', text)
    assert set(found) == set(SORTED)


@pytest.mark.parametrize("backend", ["numpy", "cuda", "cuda:sorted"])
def test_they_agree_with_serial_python(tree, backend):
    skip_without(backend.partition(":")[0])
    compare(tree, backend, [f"scatter_{name}" for name in SORTED])
