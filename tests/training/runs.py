"""Programs for tests to start, alone or under mpiexec: `-m tests.training.runs NAME FOLDER`."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.data import DataLoader, random_split
from framework.distributed import World, channel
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
    weighted = nn.CrossEntropyLoss(fw.tensor([0.2, 5.0, 1.0]), ignore_index=2)
    for count, accumulate in ((43, 1), (41, 1), (41, 4), (40, 1)):
        fw.manual_seed(world.rank)  # so the first weights and the order differ until broadcast
        model = toy.plain_model()
        optimizer = SGD(model, lr=0.2, momentum=0.9)  # unlike Adam, it shows a wrong scale
        loss = weighted if count == 40 else fw.cross_entropy
        trainer = Trainer(model, optimizer, loss, accumulate=accumulate, verbose=False)
        history = trainer.fit(toy.loader(count), 3, validation=DataLoader(toy.samples(17), 8))
        report(folder / f"joined-{count}-{accumulate}", model, history)


def collectives(folder):
    mock.patch.object(channel, "_MOST_BYTES", 16).start()  # so gradients travel in several pieces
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

    other_data()
    statistics()
    divergence(folder / "diverged")

    with pytest.raises(RuntimeError, match="tensors of other shapes"):
        world.broadcast(nn.Linear(2, 2 + world.rank))
    (folder / f"passed-{world.rank}").touch()


def other_data():
    fw.manual_seed(world.rank)
    with pytest.raises(ValueError, match="rank 1 has another split"):
        toy.trainer(toy.plain_model()).fit(DataLoader(random_split(toy.samples(), [40, 5])[0]), 1)
    with pytest.raises(ValueError, match="rank 1 has other samples"):
        world.shard(DataLoader(fw.randn(8, 2)))


def statistics():
    norm, x = nn.BatchNorm1d(1, momentum=1.0), fw.tensor([[0.0], [2.0]]) + 4 * world.rank
    world.average(norm(x).sum().backward(), norm, weight=(1, 3)[world.rank])
    assert (norm.running_mean.item(), norm.num_batches_tracked.item()) == (4, 1)


def divergence(path):
    """One rank's fault is raised on all, which stay in step."""
    faults = {"a gradient holds": lambda x: (x * 0).sqrt(), "the loss is inf": lambda x: np.inf}
    for message, fault in faults.items():
        trainer = toy.trainer(toy.plain_model())
        trainer.fit(toy.loader(), 1, checkpoint=path)
        saved = path.read_bytes()
        if world.rank:
            trainer.loss = lambda x, y, f=fault: fw.cross_entropy(x, y) + f(x.sum())
        with pytest.raises(FloatingPointError, match=f"{message}.* at step 7"):
            trainer.fit(toy.loader(), 2, checkpoint=path, checkpoint_every=1)
        assert world.gather(path.read_bytes()) == [saved] * 2
        world.on_first(path.unlink)


def desert(folder, how, where):
    from mpi4py import MPI

    second = World(MPI.COMM_WORLD)
    if world.rank == 1:
        if how == "raise":
            raise ZeroDivisionError("the first cause")
        sys.exit("the first cause" if how == "fail" else 0)
    if where == "own":
        MPI.COMM_WORLD.allreduce(1)
    chosen = {"first": world, "second": second}[where]
    toy.trainer(toy.plain_model(), world=chosen).fit(toy.loader(), 1)


def outlast(folder):
    """Rank 0 has work left when the other has finished, after an exit that was caught."""
    with pytest.raises(SystemExit):
        sys.exit(2)
    if world.rank == 0:
        time.sleep(1)
        (folder / "finished").touch()


if __name__ == "__main__":
    name, folder, *rest = sys.argv[1:]
    globals()[name](Path(folder), *rest)
