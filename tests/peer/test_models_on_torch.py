"""Whole models run on the torch backend with only its name changed."""

import json
from dataclasses import asdict

import numpy as np
import pytest

import framework as fw
from examples import gpt2, mnist
from framework.testing import assert_close
from tests.onnx import models

pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.peer


@pytest.fixture(autouse=True)
def default_backend_is_kept():
    before = fw.get_backend()
    yield
    fw.set_default_backend(before)


def test_mnist_learns(tmp_path):
    mnist.main(["--backend", "torch", "--epochs", "1", "--out", str(tmp_path)])
    assert fw.get_backend().name == "torch"
    assert json.loads((tmp_path / "history.json").read_text())[-1]["val_accuracy"] > 0.85


def test_gpt2_writes_what_it_does_on_numpy(tmp_path, capsys):
    config = gpt2.Config(vocab_size=99, n_positions=24, n_embd=8, n_layer=2, n_head=2)
    (tmp_path / "config.json").write_text(json.dumps(asdict(config)))
    arguments = ["Hello", "--random-weights", "--folder", str(tmp_path), "--tokens", "9"]
    for backend in ("numpy", "torch"):
        gpt2.main([*arguments, "--seed", "0", "--backend", backend])
    expected, got = capsys.readouterr().out.splitlines()
    assert got == expected and len(got.split()) == 9


def test_an_onnx_model_agrees_with_onnx_runtime():
    proto = models.model(
        """net (float[N, 3, 8, 8] x) => (float[N, 5] y) {
            convolved = Conv<pads = [1, 1, 1, 1]>(x, filters)
            active = Relu(convolved)
            pooled = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(active)
            flat = Flatten(pooled)
            normal = LayerNormalization(flat, gain)
            scores = Gemm<transB = 1>(normal, weight)
            y = Softmax(scores)
        }""",
        filters=models.floats(4, 3, 3, 3),
        gain=models.floats(64),
        weight=models.floats(5, 64),
    )
    x = models.floats(2, 3, 8, 8)
    (y,) = fw.onnx.load(proto, backend="torch")(x)
    assert y.backend.name == "torch"
    assert_close(y, np.asarray(models.session(proto).run(None, {"x": x})[0]))
