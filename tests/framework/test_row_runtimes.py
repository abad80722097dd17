"""Each way in which a backend lays a generated kernel over arrays, against numpy in float64."""

import numpy as np
import pytest

import framework as fw

TOLERANCES = {"float16": 4e-3, "float32": 2e-5, "float64": 1e-12}


def outcome(function, arrays, view, tracked, dtype, backend):
    leaves = [fw.tensor(x, dtype=dtype, backend=backend) for x in arrays]
    leaves = [x.require_grad() if i in tracked else x for i, x in enumerate(leaves)]
    result = function(view(leaves[0]), *leaves[1:])
    given = np.random.default_rng(1).normal(size=result.shape).astype(np.float16)
    grads = result.backward(fw.tensor(given, dtype=dtype, backend=backend))
    return [x.detach().numpy() for x in (result, *(grads[leaves[i]] for i in tracked))]


def agrees(backend, function, shapes, dtype="float32", view=lambda x: x, tracked=None):
    if np.dtype(dtype) not in fw.get_backend(backend).dtypes:
        pytest.skip(f"{backend} has no {dtype}")
    random = np.random.default_rng(0)
    arrays = [random.uniform(0.5, 2, shape).astype(np.float16) for shape in shapes]
    tracked = range(len(arrays)) if tracked is None else tracked
    found = outcome(function, arrays, view, tracked, dtype, backend)
    for got, true in zip(
        found, outcome(function, arrays, view, tracked, "float64", "numpy"), strict=True
    ):
        assert (got.shape, got.dtype) == (true.shape, dtype)
        np.testing.assert_allclose(
            got, true, rtol=0, atol=TOLERANCES[dtype] * max(np.abs(true).max(), 1)
        )


def rms_norm(x, weight):
    return fw.rms_norm(x, weight.shape, weight)


@pytest.mark.parametrize(
    "shape",
    [
        (5,),
        (7, 1),
        (3001, 3),
        (3, 50, 128),
        (2100, 129),
        (70, 1000),
        (600, 4096),
        (9, 20_000),
        (3, 70_001),
    ],
    ids=str,
)
def test_rows_of_any_length_sum_a_weights_gradient(any_backend, shape):
    agrees(any_backend, rms_norm, [shape, shape[-1:]])


@pytest.mark.parametrize("dtype", ["float16", "float64"])
@pytest.mark.parametrize("shape", [(33, 40), (20, 12_000)], ids=str)
def test_other_dtypes(any_backend, shape, dtype):
    agrees(any_backend, rms_norm, [shape, shape[-1:]], dtype)
    agrees(any_backend, fw.lerp, [shape, shape[-1:], (shape[0], 1)], dtype)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.mT,
        lambda x: x[:, ::2],
        lambda x: x[..., 1:],
        lambda x: x.flip(0),
        lambda x: x[..., :1].expand(6, 36, 36),
        lambda x: x[:1].expand(6, 36, 36),
    ],
    ids=["transposed", "stepped", "unaligned", "flipped", "repeated in a row", "repeated rows"],
)
def test_any_layout(any_backend, view):
    agrees(any_backend, lambda x: x.var(-1) + x.amax(-1), [(6, 36, 36)], view=view)
    agrees(any_backend, lambda x, y: fw.lerp(x, y, 0.25), [(6, 36, 36), ()], view=view)


@pytest.mark.parametrize(
    ("shape", "dim"),
    [
        ((39, 70), 0),
        ((3, 33, 7, 7), 1),
        ((2, 300, 41, 5), 1),
        ((2, 2000, 19), 1),
        ((5000, 12), 0),
        ((3, 5, 6, 40), (1, 2)),
        ((4, 3, 9, 11), (2, 3)),
        ((4, 3, 9), (0, 2)),
    ],
    ids=str,
)
def test_rows_along_other_axes(any_backend, shape, dim):
    agrees(any_backend, lambda x: fw.normalize(x, dim=dim) + x.var(dim, keepdim=True), [shape])


@pytest.mark.parametrize("other", [(40, 1), (3, 1, 50), (1, 40, 50), (3, 40, 1), ()], ids=str)
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_broadcasting_along_another_axis(any_backend, other, dtype):
    agrees(any_backend, lambda x, y: fw.vecdot(x, y, dim=1), [(3, 40, 50), other], dtype)
    agrees(any_backend, lambda x, y: fw.softmin(x, 1) * y, [(3, 40, 50), other], dtype)


@pytest.mark.parametrize("whole", [(3, 4, 5), (24, 50, 132), (2, 3, 30_001)], ids=str)
@pytest.mark.parametrize("kept", ["000", "001", "010", "100", "011", "101", "110", "111"])
def test_a_broadcast_input_gets_the_sum_of_its_gradients(any_backend, whole, kept):
    part = tuple(size if flag == "1" else 1 for size, flag in zip(whole, kept, strict=True))
    agrees(any_backend, fw.lerp, [whole, whole[-1:], part])


@pytest.mark.parametrize("tracked", [[0], [2], [1, 2]], ids=str)
def test_only_some_inputs_are_tracked(any_backend, tracked):
    agrees(any_backend, fw.lerp, [(40, 900), (900,), ()], tracked=tracked)


@pytest.mark.parametrize("weight", [(), (300, 1)], ids=str)
def test_a_large_call_with_one_value_for_each_row(any_backend, weight):
    agrees(any_backend, fw.lerp, [(300, 1001), (1,), weight])


def test_an_empty_result_gives_a_broadcast_input_zeros(any_backend):
    x, y = fw.ones(0, 3).require_grad(), fw.ones(3).require_grad()
    grads = fw.atan2(x, y).sum().backward()
    assert grads[x].shape == (0, 3)
    assert grads[y].tolist() == [0, 0, 0]
