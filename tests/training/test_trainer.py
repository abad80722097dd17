"""The training loop, and the memory that training takes."""

import copy
import gc
import itertools
import math
import sys

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.data import DataLoader
from framework.optim import SGD, clip_grad_norm
from framework.train import Trainer, accuracy, load_checkpoint
from tests.training import toy


def test_it_is_the_loop_that_one_would_write():
    model = toy.noisy_model()
    trainer, by_hand = toy.trainer(model, max_grad_norm=0.5), toy.trainer(copy.deepcopy(model))
    fw.manual_seed(1)
    history = trainer.fit(toy.loader(seed=3), 2)
    fw.manual_seed(1)
    loader = toy.loader(seed=3)
    for epoch in history:
        total = 0
        for x, y in loader:
            loss = fw.cross_entropy(by_hand.model(x), y)
            grads = loss.backward().select(by_hand.model.parameters())
            by_hand.optimizer.step(clip_grad_norm(grads, 0.5))
            by_hand.schedule.step()
            total += loss.item() * len(x)
        assert epoch["loss"] == pytest.approx(total / 45)
    assert toy.bits(model) == toy.bits(by_hand.model)
    assert [(epoch["epoch"], epoch["step"]) for epoch in history] == [(1, 6), (2, 12)]


def test_accumulated_batches_act_as_one_large_one():
    small = toy.plain_model()
    large = copy.deepcopy(small)
    for model, size, accumulate in ((small, 8, 4), (large, 32, 1)):
        trainer = Trainer(model, SGD(model, 0.5), fw.cross_entropy, accumulate=accumulate)
        trainer.fit(toy.loader(batch_size=size, seed=0), 2)
    np.testing.assert_allclose(small[0].weight, large[0].weight, rtol=1e-5, atol=1e-6)


def test_evaluation_weighs_each_sample_alike_and_changes_nothing():
    model = toy.noisy_model()
    model[1].eval()
    before, seen = toy.bits(model), []
    metrics = {"accuracy": accuracy, "graph": lambda out, _: seen.append(out.requires_grad) or 0}
    found = toy.trainer(model, metrics=metrics).evaluate(toy.loader(batch_size=40))
    assert toy.bits(model) == before and seen == [False, False]
    assert model[3].training and not model[1].training
    x, y = toy.samples().tensors
    output = model.eval()(fw.tensor(x))
    assert found["accuracy"] == pytest.approx(np.mean(output.numpy().argmax(1) == y))
    assert found["loss"] == pytest.approx(fw.cross_entropy(output, fw.tensor(y)).item())


def test_a_layer_in_eval_mode_stays_so_while_the_rest_trains():
    model = toy.noisy_model()
    model[1].eval()
    toy.trainer(model).fit(toy.loader(), 2, validation=toy.loader())
    assert not model[1].running_mean.any()
    toy.trainer(model.eval()).fit(toy.loader(), 1)
    assert model[1].running_mean.all() and not model.training


@pytest.mark.parametrize("accumulate", [1, 4])
def test_a_run_resumes_from_wherever_it_stopped(tmp_path, accumulate):
    def run(seed, path, batches=math.inf):
        class Interrupted(Trainer):
            seen = itertools.count()

            def forward(self, batch):
                if next(self.seen) == batches:
                    raise KeyboardInterrupt
                return super().forward(batch)

        fw.manual_seed(seed)
        trainer = toy.trainer(toy.noisy_model(), Interrupted, accumulate=accumulate)
        options = {"checkpoint": path, "checkpoint_every": 1, "resume": True}
        history = trainer.fit(toy.loader(), 2, validation=DataLoader(toy.samples(), 45), **options)
        return toy.bits(trainer.model), history

    expected = run(0, tmp_path / "alone")
    for batches in range(4, 14):  # an epoch is six batches, then one of validation
        with pytest.raises(KeyboardInterrupt):
            run(0, tmp_path / str(batches), batches)
        assert run(1, tmp_path / str(batches)) == expected
    assert run(1, tmp_path / "alone") == expected


def test_a_good_checkpoint_is_not_overwritten(tmp_path):
    path, trainer, loader = tmp_path / "run", toy.trainer(toy.plain_model()), toy.loader()
    trainer.fit(loader, 1, checkpoint=path)
    trainer.fit(loader, 2, checkpoint=path)
    saved = path.read_bytes()
    with pytest.raises(FileExistsError, match="holds an earlier run"):
        toy.trainer(toy.plain_model()).fit(loader, 1, checkpoint=path)
    loader.dataset.tensors[0][:] = np.nan
    with pytest.raises(FloatingPointError, match="the loss is nan at step 13"):
        trainer.fit(loader, 3, checkpoint=path, checkpoint_every=1)
    assert path.read_bytes() == saved
    load_checkpoint(path, model=(model := toy.plain_model()))
    assert toy.bits(model) == toy.bits(trainer.model)


@pytest.mark.parametrize("terminal", [False, True])
def test_a_terminal_gets_a_bar_and_a_log_only_lines(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
    monkeypatch.setenv("TERM", "xterm")
    metrics = {"[/odd]": accuracy}
    toy.trainer(toy.plain_model(), metrics=metrics, verbose=True).fit(toy.loader(), 2)
    shown = capsys.readouterr().out
    assert "epoch 2/2  loss " in shown and ("━" in shown) == terminal
    assert terminal or [line.count("[/odd]") for line in shown.splitlines()] == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.fit(list(toy.loader()), 1), "must be a fw.data.DataLoader"),
        (lambda t: t.fit(toy.loader(5, drop_last=True), 1), "5 samples give no batch of 8"),
        (lambda t: t.fit(toy.loader(), 1, validation=toy.samples()), "got TensorDataset"),
        (lambda t: t.fit(toy.loader(), 1, resume=True), "need a checkpoint file"),
        (lambda t: t.fit(DataLoader([{"x": 1.0}]), 1), "override Trainer.forward"),
        (lambda t: toy.trainer(t.model, metrics={"loss": accuracy}), "rename that metric"),
        (lambda t: toy.trainer(t.model, metrics={"m": lambda x, _: x}).fit(toy.loader(), 1), "m g"),
        (lambda t: toy.trainer(t.model, metrics={"val_loss": accuracy}), "rename that metric"),
        (lambda t: toy.trainer(t.model, metrics=[accuracy]), "a dict of functions by name"),
        (lambda t: toy.trainer(t.model, schedule=3), "schedule needs a step method"),
        (lambda t: Trainer(t.model, t.loss, t.optimizer), "must be an Optimizer, got function"),
        (lambda t: Trainer(t.model, t.optimizer, nn.MSELoss), "a function or a layer, got <class"),
        (lambda t: accuracy(fw.ones(4, 3), fw.ones(4, 1).int()), r"got \(4, 3\) and \(4, 1\)"),
    ],
)
def test_misuse_names_its_cause_before_any_step(call, message):
    trainer = toy.trainer(toy.plain_model())
    before = toy.bits(trainer.model)
    with pytest.raises((TypeError, ValueError), match=message):
        call(trainer)
    assert toy.bits(trainer.model) == before


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.slow
def test_memory_is_flat_over_2000_steps_with_no_collector(backend, no_collector):
    """Both counts are of the whole process, and the bounds are far below one object a step."""
    model = nn.Sequential(nn.Dropout(0.25), nn.Linear(4, 3))
    optimizer, loader = fw.optim.Adam(model), toy.loader(40)
    schedule = fw.optim.lr_scheduler.CosineAnnealingLR(optimizer, 3000)

    def train(steps):
        for _ in range(steps // len(loader)):
            for x, y in loader:
                optimizer.step(fw.cross_entropy(model(x), y).backward())
                schedule.step()

    train(200)  # compiles, and fills the cache of constants
    gc.collect()
    objects, blocks = len(gc.get_objects()), sys.getallocatedblocks()
    train(2000)
    assert len(gc.get_objects()) - objects < 100
    # This finds no garbage, so it only empties Python's free lists, as it did before the count.
    assert gc.collect() == 0
    assert sys.getallocatedblocks() - blocks < 500


def test_no_kind_of_step_leaves_a_cycle(no_collector):
    model, loader = toy.noisy_model(), toy.loader()
    trainer = toy.trainer(model, accumulate=2, max_grad_norm=1.0)
    x = fw.randn(8, 4)

    def work():
        trainer.fit(loader, len(trainer.history) + 1, validation=loader)
        model(x).sum().backward(retain_graph=True)
        fw.checkpoint(model, x).sum().backward()
        fw.checkpoint(model, x), model(x)  # graphs that are dropped unused

    work()
    gc.collect()
    work()
    assert gc.collect() == 0


def test_lbfgs_is_refused_before_any_step():
    model = toy.plain_model()
    with pytest.raises(TypeError, match="Trainer: LBFGS computes the loss itself"):
        Trainer(model, fw.optim.LBFGS(model), fw.cross_entropy)
