"""The schedules that change how a loop op's arrays lie, or which loop neighbours take."""

import re

import pytest

from tests import seeds
from tests.generator.samples import skip_without
from tests.generator.test_loops_agree import compare

BODIES = {
    "last_axis(x: Float[..., T], g: Float[..., T]) -> Float[..., T]": """
h = 0.0
for t in range(T):
    h = g[t] * h / 2 + sin(x[t])
    out[t] = h
""",
    "last_state(x: Float[..., T, D], g: Float[..., T, K]) -> Float[..., K, D]": """
for d in range(D):
    for t in range(T):
        known = sum(g[t, k] * out[k, d] for k in range(K))
        for k in range(K):
            out[k, d] += g[t, k] * sin(x[t, d] - known) / 8
""",
    "window(x: Float[..., T, D], g: Float[..., T, D]) -> Float[..., T, D]": """
for t in range(T):
    score = zeros(3)
    for j in range(3):
        if t >= j:
            score[j] = sin(sum(x[t, d] * g[t - j, d] for d in range(D)))
    for j in range(3):
        if t >= j:
            for d in range(D):
                out[t, d] += score[j] * g[t - j, d]
""",
    "matrix_state(x: Float[..., T, D], g: Float[..., T, K]) -> Float[..., T]": """
memory = zeros(K, D)
scale = 0.0
for t in range(T):
    for k, d in ndindex(K, D):
        memory[k, d] = memory[k, d] * cos(scale) / 2 + g[t, k] * x[t, d]
    scale = sum(memory[k, d] * g[t, k] for k, d in ndindex(K, D)) / (K * D)
    out[t] = scale
""",
    "per_channel(x: Float[..., D], g: Float[D, K]) -> Float[..., D]": """
for d in range(D):
    h = x[d]
    for k in range(K):
        h = sin(h * g[d, k])
    out[d] = h
""",
    "row_total(x: Float[N, D], g: Float[N]) -> Float[N]": """
for n in range(N):
    top = max(x[n, d] for d in range(D)).detach()
    out[n] = g[n] * (top + log(sum(exp(x[n, d] - top) for d in range(D))))
""",
}
SPECS = [
    f'signature = "{signature}"\ndoc = "A probe."\ncategory = "probes"\nfamily = "loops"\nforward = """{body}"""\n'
    for signature, body in BODIES.items()
]
# Over a megabyte, with lanes that fill no whole vector, and points enough for a GPU to have no teams.
LARGE = {
    "last_axis": [(301, 501), (301, 501)],
    "last_state": [(150, 100, 13), (150, 100, 5)],
    "window": [(3, 100_003, 11), (3, 100_003, 11)],
    "matrix_state": [(5, 70, 37), (5, 70, 19)],
    "per_channel": [(3001, 45), (45, 3)],
    "row_total": [(3001, 45), (3001,)],
}
AGAINST_NUMPY = """
import ast, sys
import numpy as np
import framework as fw

def outcome(backend):
    random = np.random.default_rng(0)
    inputs = [fw.tensor(random.uniform(-1, 1, x), backend=backend).require_grad() for x in shapes]
    result = getattr(fw, name)(*inputs)
    grads = result.sin().sum().backward()
    return [x.detach().numpy() for x in (result, *(grads[x] for x in inputs))]

for name, shapes in ast.literal_eval(sys.argv[2]):
    for got, true in zip(outcome(sys.argv[1]), outcome("numpy")):
        np.testing.assert_allclose(got, true, rtol=0, atol=1e-9, err_msg=name)
"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tree(grow):
    return grow(*SPECS, seed=seeds.whole)


@pytest.mark.parametrize(
    ("backend", "sign", "name"),
    [
        ("numba", "transposed=", "last_axis"),
        ("numba", "own_out", "last_state"),
        ("numba", r"for lane in range\(D\)", "window"),
        ("numba", "weights=", "per_channel"),
        ("numba", r"exp\(x\[\(sample \* N \+ n\) \* D", "row_total"),
        ("cuda", "in_teams=True", "window"),
        ("cuda", r"memory\w*\[d \* K \+ k\]", "matrix_state"),
    ],
)
def test_each_takes_its_schedule(tree, backend, sign, name):
    kernels = tree.read(f"framework/backends/{backend}/probes.py").split("@loop_kernel")
    (forward,) = [x for x in kernels if f"def {name}__loop(" in x]
    assert re.search(sign, forward)


def test_a_detached_maximum_has_no_ties_to_find(tree):
    kernels = tree.read("framework/backends/numba/probes.py").split("@loop_kernel")
    (backward,) = [x for x in kernels if "def row_total__loop_backward(" in x]
    assert backward.count("x_grad[") == 1


@pytest.mark.parametrize("backend", ["numpy", "cuda"])
def test_they_agree_with_serial_python(tree, backend):
    skip_without(backend)
    compare(tree, backend, LARGE)


@pytest.mark.parametrize("backend", ["numba", "cuda"])
def test_large_calls_agree_with_numpy(tree, backend):
    skip_without(backend)
    result = tree.python("-c", AGAINST_NUMPY, backend, list(LARGE.items()))
    assert result.status == 0, result.output


def test_teams_of_every_size_agree_with_numpy(tree):
    skip_without("cuda")
    calls = [("row_total", [(rows, 600), (rows,)]) for rows in (7, 300, 700, 1500, 3001, 5000)]
    result = tree.python("-c", AGAINST_NUMPY, "cuda", calls)
    assert result.status == 0, result.output
