"""A composite works on float16 in float32, and rounds its result and gradients once."""

import numpy as np
import pytest

import framework as fw
from tests.numerics.exact import run


def labels():
    return fw.tensor(np.arange(40) % 5)


def definite(x):
    return x + 9 * np.eye(x.shape[-1])


IMAGE, ROWS = (2, 4, 7, 9), (40, 5)
# Inputs are a shape, or a shape and what to make of normal numbers.
CASES = {
    "glu": (fw.glu, (9, 8)),
    "prelu": (fw.prelu, IMAGE, (4,)),
    "linear": (
        lambda x: fw.linear(
            x, *[fw.full(s, 0.3, dtype="float16").cast(x.dtype) for s in ((1, 5), (1,))]
        ),
        ROWS,
    ),
    "cosine_similarity": (fw.cosine_similarity, ROWS, (1, 5)),
    "normalize": (fw.normalize, ROWS),
    "cross": (fw.cross, (20, 3), (1, 3)),
    "outer": (fw.outer, (20,), (30,)),
    "einsum_of_three": (lambda *x: fw.einsum("ij,jk,kl->il", *x), (5, 6), (6, 7), (7, 4)),
    "einsum_with_a_sum": (lambda *x: fw.einsum("ij,jk->k", *x), (5, 6), (6, 7)),
    "diff": (lambda x: fw.diff(x, 3), ROWS),
    "var": (lambda x: x.var(0), ROWS),
    "std": (lambda x: x.std(0), ROWS),
    "vector_norm": (lambda x: fw.vector_norm(x, 3, 0), ROWS),
    "rms_norm": (lambda x, w: fw.rms_norm(x, (5,), w), ROWS, (5,)),
    "group_norm": (lambda x, w, b: fw.group_norm(x, 2, w, b), IMAGE, (4,), (4,)),
    "batch_norm": (lambda *x: fw.batch_norm(*x)[0], IMAGE, (4,), ((4,), np.exp), (4,), (4,)),
    "local_response_norm": (lambda x: fw.local_response_norm(x, 3, 0.5), IMAGE),
    "avg_pool2d": (lambda x: fw.avg_pool2d(x, 3, 1), IMAGE),
    "adaptive_avg_pool2d": (lambda x: fw.adaptive_avg_pool2d(x, (3, 4)), IMAGE),
    "adaptive_max_pool2d": (lambda x: fw.adaptive_max_pool2d(x, (5, 7)), IMAGE),
    "interpolate": (lambda x: fw.interpolate(x, (10, 5), mode="bicubic"), IMAGE),
    "grid_sample": (fw.grid_sample, IMAGE, ((2, 5, 5, 2), np.tanh)),
    "affine_grid": (lambda x: fw.affine_grid(x, IMAGE), (2, 2, 3)),
    "inv": (fw.inv, ((6, 6), definite)),
    "solve": (fw.solve, ((6, 6), definite), (3, 6, 2)),
    "cholesky": (fw.cholesky, ((6, 6), definite)),
    "qr": (lambda x: fw.qr(x)[0], (7, 5)),
    "attention": (
        lambda *x: fw.scaled_dot_product_attention(*x, enable_gqa=True),
        (6, 4, 5),
        (2, 7, 5),
        (2, 7, 3),
    ),
    "mse_loss": (
        lambda x, y, w: fw.mse_loss(x, y, weight=w),
        ROWS,
        (1, 5),
        (ROWS, lambda w: abs(w) * 1000),
    ),
    "l1_loss": (
        lambda x, y, w: fw.l1_loss(x, y, weight=w),
        ROWS,
        ROWS,
        (ROWS, lambda w: abs(w) * 1000),
    ),
    "kl_div": (fw.kl_div, ROWS, (ROWS, np.exp)),
    "bce_with_logits": (
        lambda x, y, w, p: fw.binary_cross_entropy_with_logits(x, y, w, pos_weight=p),
        ROWS,
        ROWS,
        ROWS,
        (5,),
    ),
    "cross_entropy": (
        lambda x, w: fw.cross_entropy(x, labels(), w, label_smoothing=0.1),
        ROWS,
        ((5,), np.exp),
    ),
    "nll_loss": (lambda x, w: fw.nll_loss(x, labels(), w), ROWS, ((5,), lambda w: abs(w) * 9000)),
}


@pytest.mark.parametrize("name", CASES)
def test_float16_is_float32_rounded_once(backend, name):
    function, *forms = CASES[name]
    random = np.random.default_rng(0)
    forms = [form if callable(form[-1]) else (form, np.positive) for form in forms]
    inputs = [make(random.normal(size=shape)).astype("float16") for shape, make in forms]
    halves, singles = run(function, *inputs, dtype="float16"), run(function, *inputs)
    for got, expected in zip(halves, singles, strict=True):
        assert got.dtype == np.float16
        np.testing.assert_array_equal(got, expected.astype("float16"))
