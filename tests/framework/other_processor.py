"""The vector kernels against numpy's, for a fresh process: Numba chooses its processor once."""

from unittest import mock

import numpy as np

import framework as fw
from framework.backends.numba.runtime import vectors

LAYERS = [
    (fw.linear, [(91, 333), (270, 333), (270,)]),
    (lambda x, w: fw.conv2d(x, w, padding=1), [(3, 21, 19, 17), (37, 21, 3, 3)]),
    (lambda x, w: x.layer_norm((71,), w).softmax(1), [(9, 71), (71,)]),
    (lambda x, y: x.T.tanh() * y, [(131, 133), (133, 131)]),
]


def check(registers):
    mock.patch.object(vectors, "REGISTERS", registers).start()
    for layer, shapes in LAYERS:
        arrays = [np.random.default_rng(0).standard_normal(shape, np.float32) for shape in shapes]
        got = layer(*[fw.tensor(x, backend="numba") for x in arrays]).numpy()
        exact = layer(*[fw.tensor(x, "float64", backend="numpy") for x in arrays]).numpy()
        np.testing.assert_allclose(got, exact, rtol=0, atol=1e-5 * abs(exact).max())
    print(vectors.VECTOR_BYTES)
