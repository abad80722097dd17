"""A small Mamba in PyTorch, which learns to repeat each token a few steps late: `python train.py`."""

from __future__ import annotations

import argparse

import mamba_ops
import torch
from torch import nn

import framework as fw

selective_scan = fw.to_torch(mamba_ops.selective_scan)
gated_norm = fw.to_torch(mamba_ops.gated_norm)
TOKENS, WIDTH, STATES, DELAY = 8, 32, 8, 2


class Mamba(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(TOKENS, WIDTH)
        self.project = nn.Linear(WIDTH, 3 * WIDTH + 2 * STATES)
        self.log_decay = nn.Parameter(torch.arange(1.0, STATES + 1).div(4).log().repeat(WIDTH, 1))
        self.weight = nn.Parameter(torch.ones(WIDTH))
        self.read = nn.Linear(WIDTH, TOKENS)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        parts = self.project(self.embed(tokens))
        x, delta, gate, b, c = parts.split([WIDTH, WIDTH, WIDTH, STATES, STATES], -1)
        y = selective_scan(x, nn.functional.softplus(delta), -self.log_decay.exp(), b, c)
        return self.read(gated_norm(y, gate, self.weight))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--compile", action="store_true")
    options = parser.parse_args()
    torch.manual_seed(0)
    model = Mamba().to(options.device)
    run = torch.compile(model, fullgraph=True) if options.compile else model
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for step in range(options.steps):
        tokens = torch.randint(TOKENS, (32, 24), device=options.device)
        logits = run(tokens)[:, DELAY:]
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, :-DELAY].flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 50 == 0 or step == options.steps - 1:
            print(f"step {step}: loss {loss.item():.3f}")


if __name__ == "__main__":
    main()
