"""A small problem with all that makes a run hard to repeat: dropout, statistics and shuffling."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import framework as fw
from framework import nn
from framework.data import DataLoader, TensorDataset
from framework.optim import AdamW, lr_scheduler
from framework.train import Trainer, accuracy

ROOT = Path(__file__).parents[2]


def samples(count=45):
    x = np.random.default_rng(0).standard_normal((count, 4), np.float32)
    return TensorDataset(x, x[:, :3].argmax(1))


def loader(count=45, batch_size=8, **options):
    return DataLoader(samples(count), batch_size, shuffle=True, **options)


def plain_model():
    return nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 3))


def noisy_model():
    hidden = nn.Linear(4, 8, bias=False), nn.BatchNorm1d(8), nn.Tanh(), nn.Dropout(0.25)
    return nn.Sequential(*hidden, nn.Linear(8, 3))


def trainer(model, kind=Trainer, **options):
    optimizer = AdamW(model, lr=0.05)
    schedule = lr_scheduler.WarmupCosineLR(optimizer, 2, 30)
    options = {"metrics": {"accuracy": accuracy}, "verbose": False, "schedule": schedule} | options
    return kind(model, optimizer, fw.cross_entropy, **options)


def bits(state):
    """Equal only if every bit is. It takes a model, or a nested state."""
    state = state.state_dict() if hasattr(state, "state_dict") else state
    if isinstance(state, dict):
        return {key: bits(value) for key, value in state.items()}
    return (state.dtype, state.numpy().tobytes()) if isinstance(state, fw.Tensor) else state


def run(*arguments, ranks=1, backend="numpy", cwd=ROOT):
    """Run Python on this tree. The time limit turns a hang into a failure."""
    # The dev extra puts mpiexec beside Python.
    mpiexec = shutil.which("mpiexec", path=Path(sys.executable).parent) or "mpiexec"
    launcher = [mpiexec, "-host", "localhost", "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, sys.executable, *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(ROOT), "FRAMEWORK_BACKEND": backend}
    # Other ranks and other tests share the cores, and BLAS threads spin while they wait for one.
    variables |= {"OMP_NUM_THREADS": "1", "FRAMEWORK_NUM_THREADS": "1"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=cwd, env=variables, **options) as process:
        try:
            output = process.communicate(timeout=500)[0]
        except subprocess.TimeoutExpired:
            process.terminate()  # which mpiexec passes on to its ranks
            raise
    return subprocess.CompletedProcess(command, process.returncode, output)
