"""A model that uses an op which you have just added: it learns to tell two spirals apart.

    opgen new-op examples/specs/squareplus.toml
    python -m examples.new_op

The spec gives no gradient and no kernel, yet the op trains on every backend. With `-m`, Python
imports this tree's `framework` rather than an installed one.
"""

from __future__ import annotations

import sys

import numpy as np

import framework as fw
from framework import nn
from framework.data import DataLoader, TensorDataset
from framework.train import Trainer, accuracy


class SpiralNet(nn.Module):
    def __init__(self, width: int = 64) -> None:
        self.hidden = [nn.Linear(2, width), nn.Linear(width, width)]
        self.scores = nn.Linear(width, 2)

    def forward(self, x: fw.Tensor) -> fw.Tensor:
        for layer in self.hidden:
            x = layer(x).squareplus(b=0.1)  # the new op
        scores: fw.Tensor = self.scores(x)
        return scores


def spirals(count: int, seed: int) -> TensorDataset:
    """Points on two arms that wind once around each other."""
    random = np.random.default_rng(seed)
    arm, radius = random.integers(2, size=count), random.uniform(0.5, 3, count)
    angle = 2.5 * radius + np.pi * arm + random.normal(0, 0.15, count)
    points = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
    return TensorDataset(points.astype(np.float32), arm)


def main() -> None:
    if not hasattr(fw, "squareplus"):
        sys.exit(
            "There is no op squareplus yet. Run: opgen new-op examples/specs/squareplus.toml\n"
            "and then: python -m examples.new_op"
        )
    fw.manual_seed(0)
    model = SpiralNet()
    optimizer = fw.optim.Adam(model.parameters(), lr=0.01)
    trainer = Trainer(model, optimizer, fw.cross_entropy, metrics={"accuracy": accuracy})
    trainer.fit(DataLoader(spirals(2000, seed=0), 50, shuffle=True), epochs=8)
    found = trainer.evaluate(DataLoader(spirals(500, seed=1), 500))
    print(f"accuracy on 500 new points: {found['accuracy']:.1%}")


if __name__ == "__main__":
    main()
