"""Mixed precision, and the loss scaling that float16 needs."""

import threading

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.data import DataLoader, TensorDataset
from framework.optim import LBFGS, SGD, AdamW, LossScaler, Muon
from framework.train import Trainer

NARROW = ["bfloat16", "float16"]


@pytest.mark.parametrize("dtype", NARROW)
def test_products_are_narrow_and_sums_and_gradients_are_not(backend, dtype):
    x, w = fw.randn(1, 2, 4, 4), fw.randn(2, 2, 4, 4).require_grad()
    with fw.autocast(dtype):
        products = [
            x @ w,
            fw.linear(x, weight=w[0, 0], bias=w[0, 0, 0]),
            fw.conv2d(x, w),
            fw.einsum("abij,cbjk->acik", x, w),
            fw.scaled_dot_product_attention(x, w[:1], w[1:]),
        ]
        for y in products:
            assert y.dtype == y.relu().dtype == dtype
            assert y.sum().dtype == y.softmax(-1).dtype == fw.mse_loss(y, y).dtype == "float32"
            assert y.sum().backward(retain_graph=True)[w].dtype == "float32"
        assert (x.cast("float64") @ w.cast("float64")).dtype == "float64"
        assert (x.int() @ x.int()).dtype == "int64"
        with fw.autocast(None):
            assert (x @ w).dtype == "float32"
    assert (x @ w).dtype == "float32"


def test_other_ops_keep_the_digits_of_the_products_within_them(backend):
    def run():
        a = (fw.eye(3) * 3 + fw.arange(9).float().reshape(3, 3) / 7).require_grad()
        results = [fw.inv(a), fw.cdist(a, a.T), fw.det(a)]
        return [(y.tolist(), y.sum().backward()[a].tolist()) for y in results]

    assert fw.autocast("bfloat16")(run)() == run()


def test_a_checkpointed_function_runs_again_as_it_first_did(backend):
    w = fw.randn(4, 4).require_grad()
    with fw.autocast("bfloat16"):
        losses = [fw.checkpoint(lambda: (w @ w).sin()).sum(), (w @ w).sin().sum()]
    assert losses[0].backward()[w].tolist() == losses[1].backward()[w].tolist()


def test_it_is_for_one_thread_and_for_narrow_dtypes():
    found = []
    thread = threading.Thread(target=lambda: found.append((fw.ones(2) @ fw.ones(2)).dtype))
    with fw.autocast("float16"):
        thread.start()
        thread.join()
    assert found == ["float32"]
    with pytest.raises(TypeError, match="float16, bfloat16 or None"), fw.autocast("float32"):
        pass


def test_scaling_keeps_gradients_that_float16_would_lose(backend):
    w = fw.ones(4).require_grad()

    @fw.autocast("float16")
    def loss():
        return (w @ fw.ones(4)).float() * 2.0**-30

    assert loss().backward()[w].tolist() == [0] * 4
    assert LossScaler().backward(loss())[w].tolist() == [2.0**-30] * 4


def test_scaling_keeps_them_for_a_float16_parameter(backend):
    w = nn.Parameter(fw.ones(4, dtype="float16"))
    grads = LossScaler().backward(w.float().sum() * 2.0**-30)
    assert grads[w].tolist() == [2.0**-30] * 4
    SGD([w], lr=2.0**29).step(grads)
    assert (w.dtype, w.tolist()) == ("float16", [0.5] * 4)


def test_the_scale_falls_at_an_overflow_and_grows_back(backend):
    w, scaler = fw.ones(1, dtype="float16").require_grad(), LossScaler(2.0**17, growth_interval=2)
    steps = [(scaler.update(scaler.backward(w.sum())), scaler.scale) for _ in range(4)]
    assert steps == [(False, 2**16), (False, 2**15), (True, 2**15), (True, 2**16)]
    with pytest.raises(FloatingPointError, match="even with no scaling"):
        for _ in range(20):
            scaler.update(scaler.backward(w.sum() * np.nan))


def regression(**options):
    fw.manual_seed(0)
    # How soon it converges depends on the data, and a GPU would draw other numbers.
    x, model = fw.randn(32, 4, backend="numpy").to_backend(fw.get_backend()), nn.Linear(4, 1)
    loader = DataLoader(TensorDataset(x, 10 * x.sum(1, True)), 8)
    return Trainer(model, SGD(model, 0.05), fw.mse_loss, verbose=False, **options), loader


def test_the_trainer_leaves_out_steps_that_overflow_and_resumes_its_scale(backend, tmp_path):
    whole, loader = regression(autocast="float16")
    history = whole.fit(loader, 20)
    assert 60 < whole.step < 80 and history[-1]["loss"] < 0.01
    for epochs in (1, 20):
        parted, loader = regression(autocast="float16")
        parted.fit(loader, epochs, checkpoint=tmp_path / "run.safetensors", resume=True)
    assert parted.history == history


def test_the_trainer_still_stops_at_a_loss_that_is_not_finite(backend):
    trainer, loader = regression(autocast="float16")
    nn.init.constant_(trainer.model.weight, np.nan)
    with pytest.raises(FloatingPointError, match="the loss is nan"):
        trainer.fit(loader, 1)


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.places = nn.Embedding(32, 64), nn.Embedding(16, 64)
        layer = nn.TransformerEncoderLayer(64, 4, 128, 0.0, batch_first=True, norm_first=True)
        self.layers, self.head = nn.TransformerEncoder(layer, 2), nn.Linear(64, 32)

    def forward(self, words):
        mask = fw.ones(16, 16, dtype=fw.Bool).triu(1)
        hidden = self.layers(self.words(words) + self.places.weight, mask)
        return self.head(hidden).transpose(1, 2)


@pytest.mark.slow
def test_200_steps_of_a_transformer_end_at_the_loss_of_float32():
    # Each word follows from the last, give or take one.
    words = np.random.default_rng(0).integers(0, 3, (20 * 10 * 32, 17))
    words[:, 0] = np.arange(len(words)) % 32
    for place in range(1, 17):
        words[:, place] = (words[:, place] + 5 * words[:, place - 1]) % 32

    def loss(dtype):
        fw.manual_seed(0)
        model, loader = Transformer(), DataLoader(TensorDataset(words[:, :-1], words[:, 1:]), 32)
        trainer = Trainer(
            model, AdamW(model, 3e-3), fw.cross_entropy, autocast=dtype, verbose=False
        )
        trainer.fit(loader, 1)
        return trainer.evaluate(loader)["loss"]

    true = loss(None)
    assert true < 1.2  # from 3.5, and 1.1 is the least
    for dtype in NARROW:
        assert 0 < abs(loss(dtype) / true - 1) < 0.02


@pytest.mark.parametrize("kind", [Muon, LBFGS])
def test_an_optimizers_own_products_keep_their_digits(kind):
    def stepped(dtype):
        w, seen = nn.Parameter(fw.arange(6).float().reshape(2, 3) / 7), set()

        def loss():
            seen.add((w @ w.T).dtype.name)
            return (w**4 + w).sum()

        with fw.autocast(dtype):
            kind([w], 0.1).step(loss if kind is LBFGS else loss().backward())
        assert seen == {dtype or "float32"}
        return w.tolist()

    assert stepped("bfloat16") == stepped(None)


def test_bilinear_does_not_overflow_in_the_product_of_its_inputs():
    layer, x = nn.Bilinear(1, 1, 1, bias=False), fw.tensor([512.0])
    nn.init.constant_(layer.weight, 2.0**-10)
    with fw.autocast("float16"):
        assert layer(x, x).item() == 256
