"""A training step of GPT-2 small and of ResNet-18 on cuda, against PyTorch on the same card.

Both libraries start from the same weights, and their first losses are compared. Neither uses TF32.
"""

from __future__ import annotations

import argparse
import contextlib
import gc
import importlib
import multiprocessing
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import torch
from torch.nn import functional

import framework as fw
from benchmarks.gpu import compare
from benchmarks.pairs import against, print_head, print_row
from examples import gpt2, resnet
from framework.backends.cuda.runtime import device

TARGETS = {"bfloat16": 1.0, "float32": 1.1}
# "tuned" has the optimizer's fused kernel, and images with the channels last and `cudnn.benchmark`.
MODES = ("eager", "tuned", "compiled")
HEADS, HEAD_WIDTH, LENGTHS = 12, 64, (2048, 4096, 8192)
Step = Callable[[], Any]


class TorchGPT2(torch.nn.Module):  # type: ignore[misc]
    """With the names of the parameters in examples/gpt2.py."""

    def __init__(self, config: gpt2.Config) -> None:
        super().__init__()
        nn, width, self.heads = torch.nn, config.n_embd, config.n_head

        def pair(first: str, inner: int, outer: int) -> Any:
            return nn.ModuleDict(
                {first: nn.Linear(width, inner), "c_proj": nn.Linear(outer, width)}
            )

        def block() -> Any:
            layers = {
                "attn": pair("c_attn", 3 * width, width),
                "mlp": pair("c_fc", 4 * width, 4 * width),
            }
            return nn.ModuleDict(layers | {name: nn.LayerNorm(width) for name in ("ln_1", "ln_2")})

        self.wte = nn.Embedding(config.vocab_size, width)
        self.wpe = nn.Embedding(config.n_positions, width)
        self.h: Any = nn.ModuleList(block() for _ in range(config.n_layer))
        self.ln_f = nn.LayerNorm(width)

    def forward(self, tokens: Any) -> Any:
        x = self.wte(tokens) + self.wpe.weight[: tokens.shape[1]]
        for block in self.h:
            parts = block.attn.c_attn(block.ln_1(x)).chunk(3, 2)
            q, k, v = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in parts)
            heads = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
            x = x + block.attn.c_proj(heads.transpose(1, 2).reshape(x.shape))
            x = x + block.mlp.c_proj(
                functional.gelu(block.mlp.c_fc(block.ln_2(x)), approximate="tanh")
            )
        return functional.linear(self.ln_f(x), self.wte.weight)


class Model(NamedTuple):
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    batch: Callable[[Any], tuple[Any, Any]]  # from a random generator
    optimizer: str
    options: dict[str, float]


MODELS = {
    "GPT-2 small": Model(
        lambda: gpt2.GPT2(gpt2.Config()),
        lambda: TorchGPT2(gpt2.Config()),
        lambda random: (random.integers(50257, size=(8, 1024)), random.integers(50257, size=8192)),
        "AdamW",
        {"lr": 1e-4},
    ),
    "ResNet-18": Model(
        resnet.ResNet18,
        lambda: importlib.import_module("torchvision.models").resnet18(),
        lambda random: (
            random.random((128, 3, 224, 224), "float32"),
            random.integers(1000, size=128),
        ),
        "SGD",
        {"lr": 0.01, "momentum": 0.9},
    ),
}


def our_step(model: Model, dtype: str) -> tuple[Step, dict[str, Any]]:
    """With the weights that it starts from."""
    net = model.ours()
    optimizer = getattr(fw.optim, model.optimizer)(net.parameters(), **model.options)
    x, labels = map(fw.tensor, model.batch(np.random.default_rng(0)))

    def step() -> Any:
        with fw.autocast(None if dtype == "float32" else dtype):
            loss = fw.cross_entropy(net(x).flatten(0, -2), labels)
        optimizer.step(loss.backward())
        return loss.detach()

    return step, {name: torch.tensor(x.numpy()) for name, x in net.state_dict().items()}


def their_step(model: Model, dtype: str, mode: str, weights: dict[str, Any] | None) -> Step:
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = is_tuned = mode != "eager"
    with torch.device("cuda"):
        net = model.theirs()
        x, labels = map(torch.tensor, model.batch(np.random.default_rng(0)))
    if weights:
        net.load_state_dict(weights)
    if is_tuned and x.ndim == 4:
        net, x = (each.to(memory_format=torch.channels_last) for each in (net, x))
    fused = {"fused": True} if is_tuned else {}
    optimizer = getattr(torch.optim, model.optimizer)(net.parameters(), **model.options, **fused)

    def forward(x: Any, labels: Any) -> Any:
        with torch.autocast("cuda", torch.bfloat16, enabled=dtype != "float32"):
            return functional.cross_entropy(net(x).flatten(0, -2), labels)

    torch.compiler.reset()
    loss_of = torch.compile(forward, dynamic=False) if mode == "compiled" else forward

    def step() -> Any:
        loss = loss_of(x, labels)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.detach()

    return step


def our_peak(work: Step) -> int:
    """The most bytes that are in use during the work."""
    pool, real = importlib.import_module("cupy").get_default_memory_pool(), device.current.allocate
    used = [0]

    def allocate(size: int) -> Any:
        memory = real(size)
        used.append(pool.used_bytes())
        return memory

    with mock.patch.object(device.current, "allocate", allocate):
        work()
    return max(used)


def their_peak(work: Step) -> int:
    torch.cuda.reset_peak_memory_stats()
    work()
    return int(torch.cuda.max_memory_allocated())


@contextlib.contextmanager
def _tidily() -> Iterator[None]:
    yield
    gc.collect()
    torch.cuda.empty_cache()
    fw.get_backend().release_memory()


def _compile(name: str, dtype: str) -> None:
    """Into PyTorch's cache on disk."""
    their_step(MODELS[name], dtype, "compiled", None)()


def _cells(model: Model, dtype: str, modes: list[str]) -> Iterator[str]:
    own, weights = our_step(model, dtype)
    first = own().item()
    for mode in modes:
        with _tidily():
            peer = their_step(model, dtype, mode, weights)
            np.testing.assert_allclose(
                first, peer().item(), rtol=1e-4 if dtype == "float32" else 1e-2
            )
            timing = compare(own, peer, rounds=3)
            if mode == "eager":
                peaks = our_peak(own), their_peak(peer)
                yield ", ".join(f"{x / 2**30:.2f}" for x in peaks)
                yield against(peaks[0] / peaks[1], 1.0)
                yield f"{timing.ours * 1e3:.1f}, {timing.theirs * 1e3:.1f}"
            yield against(timing.ratio, TARGETS[dtype] if mode == "eager" else None)
            del peer


def report_steps(modes: list[str]) -> None:
    cases = [(name, dtype) for name in MODELS for dtype in TARGETS]
    if "compiled" in modes:
        with multiprocessing.get_context("spawn").Pool(len(cases)) as pool:
            pool.starmap(_compile, cases)
    columns = ["peak GiB: ours, eager", "memory", "ms: ours, eager", *(f"to {x}" for x in modes)]
    print_head("a training step", *columns)
    for name, dtype in cases:
        with _tidily():
            print_row(f"{name}, {dtype}", *_cells(MODELS[name], dtype, modes))


def _attention_cells(dtype: str, length: int) -> tuple[str, str]:
    values = np.random.default_rng(0).standard_normal((4, 1, HEADS, length, HEAD_WIDTH), "float32")
    q, k, v, slope = (fw.tensor(x).cast(dtype).require_grad() for x in values)
    a, b, c, given = (
        torch.tensor(x).to("cuda", getattr(torch, dtype)).requires_grad_() for x in values
    )

    def own() -> Any:
        return fw.scaled_dot_product_attention(q, k, v, is_causal=True).backward(slope.detach())

    def peer() -> Any:
        result = functional.scaled_dot_product_attention(a, b, c, is_causal=True)
        return torch.autograd.grad(result, (a, b, c), given)

    return f"{our_peak(own) / 2**20:.0f}", f"{compare(own, peer, rounds=3).ratio:.2f}"


def report_attention() -> None:
    lengths = ", ".join(f"{x:,}" for x in LENGTHS)
    print_head(f"causal attention over {lengths} tokens", "our peak, MiB", "time to eager")
    for dtype in TARGETS:
        cells = zip(*[_attention_cells(dtype, length) for length in LENGTHS], strict=True)
        print_row(f"{HEADS} heads of {HEAD_WIDTH}, {dtype}", *map(", ".join, cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--eager", action="store_true", help="leave out PyTorch's other modes")
    modes = list(MODES[:1] if parser.parse_args().eager else MODES)
    fw.set_default_backend("cuda")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}.")
    report_steps(modes)
    report_attention()


if __name__ == "__main__":
    main()
