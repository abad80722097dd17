"""Specs that the backend has never seen reach it finished."""

import pytest

from tests.scratch import EXAMPLES, ROOT, Scratch

# Names that WGSL reserves, constants that it refuses, and every change of kind.
AWKWARD = """
signature = "awkward(target: Float, params: Int, loop: Bool, f32: float = 0.5, mod: int = 3) -> Float"
doc = "Whatever a shader would trip over."
category = "activation"
forward = '''
filter = where(loop, target * 1e300, -inf)
let = (params * 1000003 % mod).float() + (target > 0).float() * f32
where(target.bool() & (params < 2), maximum(filter, let), where(params == 5, nan, let))
'''

[test]
reference = '''
rest = params * 1000003 % mod + (target > 0) * f32
huge = np.where(loop, target * 1e300, -np.inf)
np.where((target != 0) & (params < 2), np.maximum(huge, rest), np.where(params == 5, np.nan, rest))
'''
"""
# Straight-through gradients, whose terms a driver would cancel, and with them a NaN.
ROUNDED = """
signature = "rounded(x: Float) -> Float"
doc = "Rounds, with a slope of 1."
forward = "x + (round(x) - x).detach()"
test.reference = "np.round(x) + 0 * x"
"""
SPIKE = """
signature = "{name}(x: Float[N]) -> Float[N]"
doc = "A step with the slope of a sigmoid."
family = "loops"
forward = '''
for i in range(N):
    hard, soft = float(x[i] >= 0), sigmoid(x[i])
    {last}
'''
test.reference = "np.heaviside(x, 1)"
test.domain.x = [-4, 4]
"""
SPIKES = {
    "spike_beside": "out[i] = hard + (soft - soft.detach())",
    "spike_apart": "gap = hard - soft; out[i] = soft + gap.detach()",
}
NEVER_PAUSING = """
import framework as fw
from framework.backends.wgpu.runtime import loops
loops._TURNS = 10**9
fw.set_default_backend("wgpu")
for steps in (100, 70_000):
    fw.ctc_loss(fw.zeros(steps, 1, 2), fw.tensor([[1]]), fw.tensor([steps]), fw.tensor([1]))
    print(steps)
"""
# A reduction and a scan whose order matters, on integers and on flags among others.
SAMPLES = ["count_above", "fill_forward", "last_nonzero", "seen_negative", "weighted_sum"]


def test_new_formulas_pass_their_tests(python, tmp_path):
    tree = Scratch(tmp_path / "tree", whole=True)
    tree.forget(
        {path.name for path in ROOT.glob("templates/backends/*")} - {"numpy", "numba", "wgpu"}
    )
    specs = [EXAMPLES / f"{name}.toml" for name in ("cumnorm", "rms", "smooth_min")]
    specs += [ROOT / f"tests/generator/specs/{name}.toml" for name in SAMPLES]
    specs = [path for path in specs if not any(tree.root.glob(f"specs/*/{path.name}"))]
    written = {"awkward": AWKWARD, "rounded": ROUNDED}
    written |= {name: SPIKE.format(name=name, last=last) for name, last in SPIKES.items()}
    specs += [tree.spec(text, f"{name}.toml") for name, text in written.items()]
    tree.ok("new-op", *specs)
    tests = [next(tree.root.glob(f"tests/ops/*/test_{path.stem}.py")) for path in specs]
    chosen = "wgpu and (reference or special_values or bad_values or large)"
    done = python(
        "-m", "pytest", "-q", "-k", chosen, *tests, cwd=tree.root, FRAMEWORK_TEST_BACKENDS="wgpu"
    )
    assert done.returncode == 0, done.stdout


def test_loops_that_the_driver_ends_early_raise(gpu, python):
    if "llvmpipe" not in gpu.description:
        pytest.skip("only lavapipe ends long loops")
    done = python("-c", NEVER_PAUSING)
    assert done.stdout.split() == ["100"] and "too soon" in done.stderr, done.stderr
