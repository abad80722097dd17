"""Sizes and layouts that pick each form of the tuned kernels, against the numpy backend."""

from unittest import mock

import numpy as np
import pytest

import framework as fw
from framework.api import functional as F
from framework.backends.cuda.runtime import device, loop_sorting
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.folds import Step, fold, scan
from framework.testing import assert_close
from tests.cuda.agreeing import agree, outcome

pytestmark = pytest.mark.usefixtures("gpu")

# Each is a view: unaligned, transposed, stepped backwards, or repeated.
VIEWS = {
    "whole": lambda x: x,
    "offset": lambda x: x[1:, 1:],
    "inner": lambda x: x[:, 4:-4],
    "transposed": lambda x: x.T,
    "backwards": lambda x: x.flip(0, 1)[::2],
    "repeated": lambda x: x[:1].expand(5, -1),
}


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32", "float64"])
@pytest.mark.parametrize("view", VIEWS)
def test_views(view, dtype):
    view = VIEWS[view]
    agree(lambda x, y: view(x) * view(y) + view(x)[0], (40, 48), (40, 48), dtype=dtype)
    agree(lambda x, y: view(x) @ view(y).T, (40, 48), (40, 48), dtype=dtype)
    for dim in (0, 1, None):
        agree(lambda x, dim=dim: view(x).sum(dim), (300, 4200), dtype=dtype)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32", "float64"])
@pytest.mark.parametrize("length", [3, 64, 250, 768, 2048, 8191, 16384, 16392, 50257])
def test_rows(length, dtype):
    agree(lambda x: x.softmax(-1), (5, length), dtype=dtype)
    agree(lambda x: x[1:].log_softmax(-1), (5, length), dtype=dtype)
    labels = [0, length - 1, -100, 1, 2]
    agree(
        lambda x: fw.cross_entropy(x, fw.tensor(labels, backend=x.backend.base)),
        (5, length),
        dtype=dtype,
    )
    shapes = (5, length), (length,), (length,)
    agree(lambda x, w, b: fw.layer_norm(x, (length,), w, b), *shapes, dtype=dtype)


@pytest.mark.parametrize("rows", [33, 4100, 17000])
def test_layer_norms_gradients_over_many_rows(rows):
    agree(lambda x, w, b: fw.layer_norm(x, (3, 4), w, b), (rows, 3, 4), (3, 4), (3, 4))


def test_layer_norm_keeps_a_small_spread_beside_a_large_mean():
    x = (np.random.default_rng(0).normal(size=(3, 1000)) + 1e5).astype(np.float32)
    assert_close(
        fw.layer_norm(fw.tensor(x), (1000,)),
        fw.layer_norm(fw.tensor(x, "float64", "numpy"), (1000,)),
    )


@pytest.mark.parametrize(
    "shapes",
    [
        ((2, 3, 8, 5), (2, 3, 5, 7)),
        ((2, 1, 8, 5), (3, 5, 7)),
        ((8, 5), (4, 5, 1)),
        ((4, 1, 5), (4, 5, 1)),
        ((3, 6, 1), (3, 1, 6)),
    ],
)
def test_stacked_products(shapes):
    agree(lambda a, b: a @ b, *shapes)
    agree(lambda a, b: (b.mT @ a.mT).flip(0), *shapes)


@pytest.mark.parametrize(
    ("shape", "dim"),
    [((5_000_003,), 0), ((3, 9001), 1), ((700, 20), 1), ((9001, 3), 0), ((4100, 4100), 1)],
)
def test_folds_keep_the_order_of_a_combine_that_does_not_commute(shape, dim):
    latest = Step(Elementwise("latest", "return b ? b : a;", "Integer", a="Integer", b="Integer"))
    random = np.random.default_rng(0)
    array = random.integers(1, 99, shape, np.int32) * (random.random(shape) < 3 / shape[dim])
    places = np.maximum.accumulate(np.indices(shape)[dim] * (array != 0), dim)
    expected, x = np.take_along_axis(array, places, dim), fw.tensor(array)
    assert_close(x.wrap(scan([x.primitive], dim, latest)), expected)
    assert_close(x.wrap(fold([x.primitive], dim, False, latest)), expected.take(-1, dim))


def test_a_long_sum_loses_little():
    assert_close(fw.full((2**26,), 0.1).sum(), np.float32(0.1) * 2**26, rtol=1e-6)


@pytest.mark.parametrize("length", [128, 129, 1000, 70001])
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_is_stable(length, descending):
    array = np.random.default_rng(0).choice([-1, -0.0, 0, 2, np.inf, np.nan], (3, length))
    got, expected = (
        fw.tensor(array, backend=name).argsort(descending=descending) for name in ("cuda", "numpy")
    )
    assert_close(got, expected)


def test_an_embeddings_gradient_is_right_and_repeatable():
    tokens = np.random.default_rng(0).zipf(1.5, 5000) % 300
    agree(lambda w: fw.embedding(fw.tensor(tokens, backend=w.backend.base), w), (300, 33))
    weight, slope = fw.randn(300, 33).require_grad(), fw.randn(5000, 33)
    first, second = (fw.embedding(fw.tensor(tokens), weight).backward(slope)[weight] for _ in "ab")
    assert first.tolist() == second.tolist()


@pytest.mark.parametrize("dim", [0, 1, 2])
def test_scattered_sums_are_added_in_order(dim):
    random = np.random.default_rng(0)
    arrays = np.zeros((9, 300, 7), np.float32), random.integers(3, size=(8, 300, 5))
    arrays += (random.normal(size=(8, 300, 5)).astype(np.float32),)
    found = []
    for name in ("cuda", "numpy"):
        x, index, src = (fw.tensor(array, backend=name) for array in arrays)
        found.append(x.scatter_add(dim, index, src).tolist())
    assert found[0] == found[1]


@pytest.mark.parametrize("size", [17, 70])
def test_factorizations_of_matrices_larger_than_a_warp(size):
    def regular(x):
        return x @ x.mT / size + fw.eye(size, dtype=x.dtype, backend=x.backend.base)

    shape = (3, size, size)
    agree(lambda x: fw.det(regular(x).flip(-1)), shape, dtype="float64")
    agree(lambda x: fw.cholesky(regular(x)), shape, dtype="float64")
    agree(lambda x, b: fw.solve(regular(x).flip(-1), b), shape, (3, size, 2), dtype="float64")
    agree(lambda x: fw.cat(list(fw.qr(x)), -2), (3, 2 * size, size), dtype="float64")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_fusion_gives_the_same_bits_in_one_kernel(dtype, monkeypatch):
    def chain(x, y):
        kept = (x * 2.5 + y).tanh()
        return kept, fw.where(kept > 0, (x * 9).int() % 3, 7)

    arrays = [
        np.random.default_rng(0).normal(size=shape).astype(dtype) for shape in ((300, 301), 301)
    ]
    expected = [x.tolist() for x in chain(*map(fw.tensor, arrays))]
    fused = [fw.tensor(array, backend=fw.Fusion("cuda")) for array in arrays]
    allocated, real = [], device.current.allocate
    monkeypatch.setattr(
        device.current, "allocate", lambda size: allocated.append(size) or real(size)
    )
    assert [x.tolist() for x in chain(*fused)] == expected
    assert len(allocated) == 2


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
@pytest.mark.parametrize("is_last", [False, True])
@pytest.mark.parametrize(
    "shape", [(9, 8, 30, 30), (3, 7, 21, 21), (2, 4, 300, 300), (700, 6, 3, 3)]
)
def test_images_in_either_order(shape, is_last, dtype):
    def image(x):
        return x.permute(0, 3, 1, 2) if is_last else x

    stored, row = (shape[0], *shape[2:], shape[1]) if is_last else shape, shape[1:2]
    agree(lambda x, w, b: F._batch_norm(image(x), 1e-5, w, b)[0], stored, row, row, dtype=dtype)
    agree(lambda x: fw.max_pool2d(image(x), 3, 2, 1), stored, dtype=dtype)
    agree(lambda x: fw.max_pool2d(image(x), 2, 1, 1, 2, ceil_mode=True), stored, dtype=dtype)


@pytest.mark.parametrize(("size", "offset"), [(1e-30, 0), (1e30, 0), (1, 1e5), (1e37, 1e38)])
def test_batch_norm_at_any_magnitude(size, offset):
    x = (np.random.default_rng(0).normal(size=(50, 4, 20)) * size + offset).astype(np.float32)
    found = [
        outcome(lambda x: fw.batch_norm(x, None, None, training=True, eps=0.0)[0], [x], *place)
        for place in [("float32", "cuda"), ("float64", "numpy")]
    ]
    for got, expected in zip(*found, strict=True):
        assert_close(got, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("side", [0.01, 2.9, 8.6])
@pytest.mark.parametrize("samples", [-1, 2])
def test_a_scatter_by_sorting(side, samples, dtype, monkeypatch):
    """The smallest boxes put thousands of terms on one pixel."""
    monkeypatch.setattr(
        loop_sorting, "_FEWEST_POINTS", 0
    )  # no other test has a plan for these sizes
    settled = mock.create_autospec(
        loop_sorting.Sorted.settle, side_effect=loop_sorting.Sorted.settle
    )
    monkeypatch.setattr(loop_sorting.Sorted, "settle", settled)
    random = np.random.default_rng(0)
    corners = random.uniform(-1, 2 * side, (300, 2))
    boxes = np.hstack([random.integers(2, size=(300, 1)), corners, corners + side]).astype(
        "float32"
    )

    def pooled(x):
        return fw.roi_align(x, fw.tensor(boxes, x.dtype, x.backend.base), 3, 1.0, samples, True)

    agree(pooled, (2, 19, 20, 21), dtype=dtype)
    assert settled.call_count == 2
