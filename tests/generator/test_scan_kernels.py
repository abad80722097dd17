"""A scan's gradient is one kernel on numba, where it is elementwise ops round running sums."""

import pytest

SPEC = """
signature = "{name}(x: Float, w: Float, dim: Dim) -> Float"
doc = "A probe."
category = "probes"
family = "scan"
forward.map = "sin(x) * w"
forward.combine = "lhs + rhs"
test.reference = "np.cumsum(np.sin(x) * w, dim)"
"""
# Ways to write the gradient of x. That of w is derived.
GRADIENTS = {
    "derived": "",
    "from_the_front": "cos(x) * w * (grad.sum(dim, keepdim=True) - grad.cumsum(dim) + grad)",
    "flipped_late": "(grad.flip(dim).cumsum(dim) * cos(x.flip(dim))).flip(dim) * w",
    "half_flipped": "cos(x) * w * (grad.flip(dim) + 0 * x).cumsum(dim).flip(dim)",
}
COMPARE = """
import sys
import numpy as np
import framework as fw

random, numba = np.random.default_rng(0), fw.get_backend("numba")
arrays = random.normal(size=(5, 3, 70)), random.normal(size=(5, 1, 70)), random.normal(size=(5, 3, 70))
for op in sys.argv[1:]:
    kernel, answers = getattr(numba, op + "__backward"), []
    setattr(type(numba), op + "__backward", lambda _, *given: answers.append(kernel(*given)) or answers[-1])
    for dim in (2, 0):
        found = []
        for backend in ("numba", "numpy"):
            x, w, grad = (fw.tensor(each, backend=backend).require_grad() for each in arrays)
            slopes = getattr(fw, op)(x, w, dim).backward(grad.detach())
            found.append([slopes[x].numpy(), slopes[w].numpy()])
        for ours, true in zip(*found):
            np.testing.assert_allclose(ours, true, atol=1e-12)
    assert [each is None for each in answers] == [False, True], op
"""


@pytest.fixture(scope="module")
def grown(grow):
    given = {name: f'grad.x = "{code}"\n' * bool(code) for name, code in GRADIENTS.items()}
    return grow(*(SPEC.format(name=name) + line for name, line in given.items()))


def test_the_kernel_takes_the_last_axis_and_agrees_with_the_rule(grown):
    result = grown.python("-c", COMPARE, "derived", "from_the_front", "flipped_late")
    assert result.status == 0, result.output


def test_show_says_why_there_is_none(grown):
    assert "backward: 2 passes over each row" in grown.ok("show", "derived")
    assert "`flip` only on both sides of a `cumsum`" in grown.ok("show", "half_flipped")
