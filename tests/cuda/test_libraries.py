"""What goes to cuBLASLt, cuDNN and cuFFT, against the numpy backend."""

import numpy as np
import pytest

import framework as fw
from framework.api import functional as F
from framework.backends.cuda.kernels import attention, convolution
from framework.testing import assert_close
from tests.cuda.agreeing import agree

FLOATS = ["bfloat16", "float16", "float32"]
CONVOLUTIONS = {
    "plain": (lambda x, w: fw.conv2d(x, w, padding=1), (5, 16, 20, 21), (24, 16, 3, 3)),
    "first": (lambda x, w: fw.conv2d(x, w, None, 2, 3), (4, 3, 33, 32), (16, 3, 7, 7)),
    "pointwise": (lambda x, w: fw.conv2d(x, w, stride=2), (4, 16, 8, 8), (8, 16, 1, 1)),
    "grouped": (lambda x, w: fw.conv2d(x, w, None, 1, 2, 2, 8), (3, 8, 9, 9), (8, 1, 3, 3)),
    "wide groups": (
        lambda x, w: fw.conv2d(x, w, padding=1, groups=2),
        (3, 16, 9, 9),
        (16, 8, 3, 3),
    ),
    "unaligned": (lambda x, w: fw.conv2d(x, w), (3, 4, 6, 8), (6, 4, 3, 2)),
    "line": (lambda x, w: fw.conv1d(x, w, stride=3), (3, 8, 50), (16, 8, 4)),
    "volume": (lambda x, w: fw.conv3d(x, w, padding=1), (2, 8, 5, 6, 7), (8, 8, 3, 3, 3)),
    "transposed": (
        lambda x, w: fw.conv_transpose2d(x, w, None, 2, 1, 1),
        (3, 8, 7, 6),
        (8, 16, 3, 3),
    ),
}


pytestmark = pytest.mark.usefixtures("gpu")


@pytest.fixture
def by_cudnn(gpu, monkeypatch):
    """The kernels that the composites' bodies need are gone."""
    pytest.importorskip("cudnn")
    monkeypatch.setattr(convolution, "_FEWEST_TERMS", 0)
    for name in ("_patches", "_fold_patches", "softmax"):
        monkeypatch.setattr(type(gpu), name, None)


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolutions_in_bfloat16(name, by_cudnn):
    agree(*CONVOLUTIONS[name], dtype="bfloat16")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolutions_of_which_cudnn_takes_a_part(name, dtype, monkeypatch):
    monkeypatch.setattr(convolution, "_FEWEST_TERMS", 0)
    agree(*CONVOLUTIONS[name], dtype=dtype)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", CONVOLUTIONS)
@pytest.mark.parametrize("special", [np.nan, np.inf, -np.inf])
def test_a_special_value_in_an_image_reaches_its_own_windows(name, dtype, special, monkeypatch):
    monkeypatch.setattr(convolution, "_FEWEST_TERMS", 0)
    function, shape, filters = CONVOLUTIONS[name]
    x, found = np.ones(shape), []
    x[(1, 1, *[2] * (x.ndim - 2))] = special
    for backend in ("cuda", "numpy"):
        image, weight = (
            fw.tensor(each, dtype, backend).require_grad() for each in (x, np.ones(filters))
        )
        y = function(image, weight)
        slope = np.ones(y.shape)
        slope[(1, 1, *[2] * (x.ndim - 2))] = special
        grads = y.backward(fw.tensor(slope, dtype, backend))
        assert not grads[weight].isfinite().all().item()  # which a loss scaler looks for
        found.append((y.numpy(), grads[image].numpy()))
    assert_close(*found)


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_convolution_with_uneven_padding_and_a_bias(dtype, monkeypatch):
    monkeypatch.setattr(convolution, "_FEWEST_TERMS", 0)
    agree(lambda x, w, b: fw.conv2d(x, w, b), (3, 8, 9, 11), (16, 8, 2, 4), (16,), dtype=dtype)
    shapes = (3, 8, 9, 10), (16, 8, 2, 4), (16,)
    agree(lambda x, w, b: fw.conv2d(x, w, b, padding="same"), *shapes, dtype=dtype)


def test_a_float32_convolution_is_not_rounded_to_tf32(by_cudnn):
    x, weight = fw.full((32, 64, 28, 28), 1 + 2**-20), fw.eye(64).reshape(64, 64, 1, 1)
    assert fw.conv2d(x, fw.pad(weight, (1, 1, 1, 1))).amin().item() == 1 + 2**-20


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_a_nan_spoils_only_its_own_windows(dtype, by_cudnn):
    x = np.ones((32, 64, 28, 28), np.float32)
    x[3, 5, 10, 10] = np.nan
    y = fw.conv2d(fw.tensor(x).cast(dtype), fw.ones(64, 64, 3, 3, dtype=dtype), padding=1)
    assert y.isnan().sum().item() == 64 * 9


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("rows", "columns"), [(256, 256), (600, 515), (300, 777)])
@pytest.mark.parametrize("heads", [3, 6])
def test_attention(heads, rows, columns, is_causal, dtype, by_cudnn, monkeypatch):
    monkeypatch.setattr(attention, "_FEWEST_SCORES", 0)
    monkeypatch.setattr(attention, "_MOST_SCORES", 0)  # so the longer ones go in tiles

    def attend(query, pairs):
        key, value = pairs.transpose(1, 2).chunk(2, 1)
        return fw.scaled_dot_product_attention(
            query, key, value, is_causal=is_causal, enable_gqa=True
        )

    agree(attend, (2, heads, rows, 64), (2, columns, 6, 64), dtype=dtype)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_long_attention_takes_memory_in_proportion_to_its_length(dtype, gpu):
    pool, peaks = pytest.importorskip("cupy").get_default_memory_pool(), []
    for length in (4096, 16384):
        x = fw.randn(1, 8, length, 64, dtype=dtype).require_grad()
        gpu.release_memory()
        before = pool.total_bytes()
        fw.scaled_dot_product_attention(x, x, x).sum().backward()
        peaks.append(pool.total_bytes() - before)
    assert peaks[1] <= 4 * peaks[0] and peaks[1] < 8 * 16384**2 // 2


@pytest.mark.parametrize("dtype", [*FLOATS, "float64"])
@pytest.mark.parametrize("sizes", [(300, 64, 128), (7, 33, 5), (1, 8, 8), (64, 20_000, 8)])
def test_a_linear_layer(sizes, dtype):
    rows, depth, columns = sizes
    agree(fw.linear, (rows, depth), (columns, depth), (columns,), dtype=dtype)
    shapes = (rows, depth + 1), (columns, depth + 1), (columns + 1,)
    agree(lambda x, w, b: fw.linear(x[:, 1:], w[:, 1:], b[1:]), *shapes, dtype=dtype)


@pytest.mark.parametrize("sizes", [(1024, 512, 4099), (1025, 4101, 512)])
def test_a_large_product_with_unaligned_rows(sizes):
    rows, depth, columns = sizes
    agree(fw.linear, (rows, depth), (columns, depth), (columns,), dtype="bfloat16")


def test_more_products_than_a_grid_has_layers():
    agree(lambda a, b: a @ b, (70_000, 3, 4), (70_000, 4, 2))


@pytest.mark.parametrize("length", [1, 2, 7, 15, 400, 1009, 4097, 19_683, 65_536])
def test_a_fourier_transform_keeps_its_rows_apart(length):
    x = np.random.default_rng(0).normal(size=(6, length)) * [[1], [1e20], [1], [np.nan], [1], [0]]
    x, expected = fw.tensor(x, "float32"), np.fft.rfft(x[::2])
    real, imaginary = F._rfft(x)
    limit = 1e-5 * np.abs(expected).max()
    assert_close((real[::2], imaginary[::2]), (expected.real, expected.imag), rtol=0, atol=limit)
    assert_close(F._irfft(real, imaginary, length)[::2] / length, x[::2], rtol=0, atol=1e-4)
