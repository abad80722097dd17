"""Programs for tests to start, alone or under mpiexec: `-m tests.training.runs NAME FOLDER`."""

import json
import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.data import DataLoader
from framework.optim import SGD
from framework.train import Trainer, load_checkpoint, save_checkpoint
from tests.training import toy

world = fw.distributed.init()


def report(path, model, history):
    fw.save_weights(model, f"{path}-{world.rank}.safetensors")
    Path(f"{path}-{world.rank}.json").write_text(json.dumps(history))


def noisy(folder, seed, die_at=None):
    """A run that resumes if it can, and whose last rank is killed in step `die_at`."""

    class Mortal(Trainer):
        def forward(self, batch):
            if die_at and self.step + 1 == int(die_at) and world.rank == world.size - 1:
                os.kill(os.getpid(), signal.SIGKILL)
            return super().forward(batch)

    fw.manual_seed(int(seed))
    trainer = toy.trainer(toy.noisy_model(), Mortal, max_grad_norm=1.0, verbose=True)
    options = {"checkpoint": folder / "checkpoint", "checkpoint_every": 2, "resume": True}
    history = trainer.fit(toy.loader(), 4, validation=DataLoader(toy.samples(), 16), **options)
    report(folder / "noisy", trainer.model, history)


def joined(folder):
    """Last batches that split unevenly, and that leave a rank with nothing."""
    for count, accumulate in ((43, 1), (41, 1), (41, 4)):
        fw.manual_seed(world.rank)  # so the first weights and the order differ until broadcast
        model = toy.plain_model()
        optimizer = SGD(model, lr=0.2, momentum=0.9)  # unlike Adam, it shows a wrong scale
        trainer = Trainer(model, optimizer, fw.cross_entropy, accumulate=accumulate, verbose=False)
        history = trainer.fit(toy.loader(count), 3, validation=DataLoader(toy.samples(17), 8))
        report(folder / f"joined-{count}-{accumulate}", model, history)


def collectives(folder):
    both, one, neither = (nn.Parameter(fw.ones(2, dtype=d)) for d in ("float16", "float64", None))
    loss = (both * 30000.0 * world.rank).sum() + (one.sum() if world.rank else 0)
    mean = world.average(loss.backward(), [both, one, neither], weight=(1, 3)[world.rank])
    assert (mean[both].dtype, mean[both].tolist()) == ("float16", [np.float16(22500)] * 2)
    assert mean[one].tolist() == [0.75, 0.75] and neither not in mean

    fw.manual_seed(0)
    world.separate_randomness()
    assert len(set(world.gather(fw.rand(()).item()))) == 2

    # Only rank 0 has the file, as on machines that share no disk.
    path = folder / f"checkpoint-{world.rank}"
    world.on_first(lambda: save_checkpoint(path, epoch=7))
    assert load_checkpoint(path, world=world) == {"epoch": 7}
    assert len(set(world.gather(fw.rand(()).item()))) == 2
    with pytest.raises(FileNotFoundError, match="absent"):
        load_checkpoint(folder / "absent", world=world)

    with pytest.raises(RuntimeError, match="tensors of other shapes"):
        world.broadcast(nn.Linear(2, 2 + world.rank))
    (folder / f"passed-{world.rank}").touch()


def desert(folder, how):
    if world.rank == 1:
        if how == "raise":
            raise ZeroDivisionError("the first cause")
        sys.exit(0)
    toy.trainer(toy.plain_model()).fit(toy.loader(), 1)


if __name__ == "__main__":
    name, folder, *rest = sys.argv[1:]
    globals()[name](Path(folder), *rest)
