"""A real sentence encoder against ONNX Runtime."""

import numpy as np
import pytest

import framework as fw
from tests.onnx.models import assert_agrees, session, source
from tests.onnx.node_cases import converted

pytestmark = pytest.mark.download


@pytest.fixture(scope="module")
def path():
    from huggingface_hub import hf_hub_download

    return hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")


@pytest.mark.parametrize("make", [fw.onnx.load, converted])
def test_it_agrees_at_two_batch_sizes(path, make):
    module, peer = make(path, "numba"), session(path)
    for batch, length in ((1, 9), (3, 20)):
        tokens = np.random.default_rng(batch).integers(1000, 30000, (batch, length))
        mask = (np.arange(length) < length - 4 * np.arange(batch)[:, None]).astype("int64")
        assert_agrees(module, peer, (tokens, mask, np.zeros_like(tokens)), tolerance=1e-4)


def test_its_layers_become_single_ops_and_no_size_is_read_from_a_tensor(path):
    code = source(path)
    calls = ("fw.linear(", "fw.layer_norm(", "fw.gelu(", "masked_attention(", "tolist", ".item(")
    assert [code.count(call) for call in calls] == [36, 13, 6, 6, 0, 0]
