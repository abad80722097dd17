"""Ops that are not in the catalogue, for benchmarks to add to a scratch tree. They get no tuning.

Each body is at once a spec's `forward` and PyTorch code over the functions of `torch`.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol


class Unseen(NamedTuple):
    name: str
    # Each with its shape: "all" of the data, a "row" of it, one for each "channel", or a "scalar".
    inputs: dict[str, str]
    body: str
    family: str = "elementwise"
    results: int = 1

    @property
    def spec(self) -> str:
        result = "Float" if self.results == 1 else f"tuple[{', '.join(['Float'] * self.results)}]"
        signature = f"{self.name}({', '.join(f'{x}: Float' for x in self.inputs)}) -> {result}"
        keys = {"signature": signature, "doc": "An op to time.", "family": self.family}
        return "".join(
            f"{k} = {json.dumps(v)}\n" for k, v in {**keys, "forward": self.body}.items()
        )

    @property
    def source(self) -> str:
        *lines, last = self.body.split("\n")
        return f"def {self.name}({', '.join(self.inputs)}):\n    " + "\n    ".join(
            [*lines, f"return {last}"]
        )


X, XY, XW = {"x": "all"}, {"x": "all", "y": "all"}, {"x": "all", "w": "row"}

FORMULAS = [
    Unseen("squareplus", X, "(x + sqrt(x * x + 4)) / 2"),
    Unseen("serf", X, "x * erf(log1p(exp(x)))"),
    Unseen("plain_mish", X, "x * tanh(log1p(exp(x)))"),
    Unseen("tanh_gelu", X, "0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))"),
    Unseen("log_cosh", X, "abs(x) + log1p(exp(-2 * abs(x))) - 0.6931471806"),
    Unseen("gated", XY, "sigmoid(x) * tanh(y)"),
    Unseen("smooth_min", XY, "minimum(x, y) - square(relu(1 - abs(x - y))) / 4"),
    Unseen("huber", XY, "where(abs(x - y) < 1, 0.5 * square(x - y), abs(x - y) - 0.5)"),
    Unseen("snake", {"x": "all", "a": "channel"}, "x + square(sin(a * x)) / a"),
    Unseen("dynamic_tanh", {**XW, "b": "row", "a": "scalar"}, "tanh(a * x) * w + b"),
]


def _rows(name: str, inputs: dict[str, str], *lines: str, results: int = 1) -> Unseen:
    return Unseen(name, inputs, "\n".join(lines), "composite", results)


COMPOSITES = [
    _rows(
        "add_rms_norm",
        {**XY, "w": "row"},
        "total = x + y",
        "total * rsqrt(total.square().mean(-1, keepdim=True) + 1e-6) * w, total",
        results=2,
    ),
    _rows(
        "affine_norm",
        {**XW, "b": "row"},
        "centred = x - x.mean(-1, keepdim=True)",
        "centred * rsqrt(centred.square().mean(-1, keepdim=True) + 1e-5) * w + b",
    ),
    _rows(
        "gated_rms_norm",
        {**XY, "w": "row"},
        "gated = x * y * sigmoid(y)",
        "gated * rsqrt(gated.square().mean(-1, keepdim=True) + 1e-6) * w",
    ),
    _rows("unit_length", X, "x / sqrt(x.square().sum(-1, keepdim=True) + 1e-12)"),
    _rows(
        "capped_softmax",
        X,
        "capped = 5 * tanh(x / 5)",
        "powers = exp(capped - capped.amax(-1, keepdim=True).detach())",
        "powers / powers.sum(-1, keepdim=True)",
    ),
    _rows(
        "softmax_one",
        X,
        "peak = relu(x.amax(-1, keepdim=True)).detach()",
        "powers = exp(x - peak)",
        "powers / (exp(-peak) + powers.sum(-1, keepdim=True))",
    ),
    _rows(
        "logit_divergence",
        XY,
        "p, q = x.log_softmax(-1), y.log_softmax(-1)",
        "(exp(p) * (p - q)).sum(-1)",
    ),
    _rows("cosine", XY, "(x * y).sum(-1) * rsqrt((x * x).sum(-1) * (y * y).sum(-1) + 1e-8)"),
]
# Over the axis before the last, as for the channels of images.
CHANNEL_NORMS = [
    _rows(
        "channel_norm",
        {"x": "all", "w": "channel", "b": "channel"},
        "centred = x - x.mean(1, keepdim=True)",
        "centred * rsqrt(centred.square().mean(1, keepdim=True) + 1e-6) * w + b",
    ),
    _rows("pixel_norm", X, "x * rsqrt(x.square().mean(1, keepdim=True) + 1e-8)"),
]


class Specified(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def spec(self) -> str: ...


def generate_tree(folder: Path, ops: Iterable[Specified]) -> Path:
    specs = []
    for op in ops:
        specs.append(folder / f"{op.name}.toml")
        specs[-1].write_text(op.spec)
    tree, opgen = folder / "tree", [sys.executable, "-m", "opgen"]
    subprocess.run([*opgen, "init", tree], check=True, capture_output=True)
    subprocess.run([*opgen, "new-op", *specs, "--root", tree], check=True, capture_output=True)
    return tree
