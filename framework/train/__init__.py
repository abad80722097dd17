"""Checkpoints, and a small training loop that nobody has to use."""

from framework.train.checkpoints import load_checkpoint, save_checkpoint
from framework.train.metrics import accuracy
from framework.train.trainer import Trainer

__all__ = ["Trainer", "accuracy", "load_checkpoint", "save_checkpoint"]
