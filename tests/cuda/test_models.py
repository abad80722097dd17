"""Whole models give on the GPU what they give on the host, with only the backend's name changed."""

import numpy as np
import pytest

import framework as fw
from examples import gpt2
from framework.testing import assert_close


@pytest.fixture(params=["cuda", "fusion:cuda", "torch:cuda"])
def name(request, gpu):
    if request.param.startswith("torch") and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return request.param


def test_gpt2(name):
    config = gpt2.Config(n_layer=2)
    tokens = np.random.default_rng(0).integers(config.vocab_size, size=(2, 9))
    found, weights = [], None
    for backend in ("numpy", name):
        fw.set_default_backend(backend)
        model = gpt2.GPT2(config)
        weights = weights or model.state_dict()
        model.load_state_dict(weights)
        logits = model(fw.tensor(tokens[:, :-1]))
        loss = fw.cross_entropy(logits.flatten(0, 1), fw.tensor(tokens[:, 1:]).flatten())
        slope = loss.backward()[model.wpe.weight]
        caches = model.new_caches()
        model(fw.tensor(tokens[:, :-1]), caches)
        following = model(fw.tensor(tokens[:, -1:]), caches)
        assert following.backend.base is fw.get_backend(backend)
        found.append((logits.numpy(), slope.numpy(), following.numpy()))
    assert_close(found[1], found[0], rtol=1e-4, atol=1e-4)


def test_an_onnx_model(name):
    parser = pytest.importorskip("onnx.parser")
    proto = parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 18]>
        net (float[N, 3, 12, 12] x, float[8, 3, 3, 3] w, float[8] b, float[10, 8] v)
            => (float[N, 10] chances, int64[N, 3] best) <int64[1] k = {3}> {
            features = Conv <pads = [1, 1, 1, 1]> (x, w, b)
            active = Relu(features)
            pooled = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (active)
            means = GlobalAveragePool(pooled)
            flat = Flatten(means)
            normal = LayerNormalization(flat, b)
            logits = Gemm <transB = 1> (normal, v)
            chances = Softmax(logits)
            top, best = TopK(chances, k)
        }
    """)
    random = np.random.default_rng(0)
    shapes = (4, 3, 12, 12), (8, 3, 3, 3), (8,), (10, 8)
    inputs = [random.normal(size=shape).astype(np.float32) for shape in shapes]
    got, expected = (tuple(fw.onnx.load(proto, backend=each)(*inputs)) for each in (name, "numpy"))
    assert got[0].backend.base is fw.get_backend(name)
    assert_close(got, expected)
