"""Holding the cuda backend to the numpy one, at sizes that the ops' own tests do not reach."""

import numpy as np

import framework as fw
from framework.testing import assert_close
from framework.trait.dtypes import DTYPES

# Of the largest element. The narrow ones are four roundings.
TOLERANCES = {"bfloat16": 3.2e-2, "float16": 4e-3, "float32": 1e-5, "float64": 1e-10}


def outcome(function, arrays, dtype, backend):
    """The result and the gradients, in float64."""
    inputs = [fw.tensor(array, dtype, backend).require_grad() for array in arrays]
    result = function(*inputs)
    slope = np.random.default_rng(1).normal(size=result.shape).astype(arrays[0].dtype)
    grads = result.backward(fw.tensor(slope, result.dtype, backend))
    return [x.numpy().astype(float) for x in (result, *[grads[x] for x in inputs])]


def agree(function, *shapes, dtype="float32"):
    """The results and the gradients are those on the host, where float32 is run in float64; and the same on a second run."""
    random, relative = np.random.default_rng(0), TOLERANCES[dtype]
    arrays = [random.normal(size=shape).astype(DTYPES[dtype]) for shape in shapes]
    first, second = (outcome(function, arrays, dtype, "cuda") for _ in "ab")
    truth = outcome(function, arrays, dtype.replace("32", "64"), "numpy")
    for got, again, expected in zip(first, second, truth, strict=True):
        assert_close(got, expected, rtol=relative, atol=relative * np.abs(expected).max())
        assert got.tobytes() == again.tobytes()
