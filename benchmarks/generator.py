"""How long opgen's commands take, as whole processes, on this tree and on a much larger one.

    python -m benchmarks.generator [--factor 10] [--repeats 3]

The larger tree has renamed copies of every spec, in categories of their own. Making it takes minutes.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tomlkit

from opgen.commands.init import init_tree
from opgen.spec.op import Op
from opgen.tree import Tree
from opgen.workers import core_count

NEW_SPEC = "examples/specs/squareplus.toml"
# Python may keep bytecode, as it does for an installed package.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


def run(root: Path, *arguments: str | Path, allowed: tuple[int, ...] = (0,)) -> float:
    """The seconds that a command takes."""
    command = [sys.executable, "-m", "opgen", *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in allowed or "Traceback" in done.stderr:
        sys.exit(f"opgen {arguments[0]} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return seconds


def renamed(op: Op, suffix: str) -> str:
    """The op's spec under another name. Its formulas still call the original ops."""
    spec = tomlkit.parse(op.source.text)
    signatures = [op.spec.signature] if isinstance(op.spec.signature, str) else op.spec.signature
    spec["signature"] = [re.sub(r"\w+", rf"\g<0>{suffix}", text, count=1) for text in signatures]
    spec["category"] = op.category + suffix
    if op.is_primitive:  # only the original has a spelling on each backend
        spec["forward"] = f"{op.name}({', '.join(op.signature.by_name)})"
    spec.pop("onnx", None)
    return tomlkit.dumps(spec)


def grow(root: Path, factor: int) -> None:
    """Kernels that were written by hand are stubs in the copies, so `check` has findings there."""
    ops = Tree(root).ops()
    with tempfile.TemporaryDirectory() as drafts:
        for copy in range(1, factor):
            for op in ops:
                text = renamed(op, f"_copy{copy}")
                Path(drafts, f"{op.name}.toml").write_text(text, encoding="utf-8")
            run(root, "new-op", *sorted(Path(drafts).iterdir()))


def add_and_remove(root: Path) -> float:
    seconds = run(root, "new-op", NEW_SPEC)
    run(root, "remove-op", Path(NEW_SPEC).stem)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--factor", type=int, default=10, help="how many times as many ops")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    options = parser.parse_args()
    if min(options.factor, options.repeats) < 1:
        parser.error("--factor and --repeats must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        full, large = Path(folder, "full"), Path(folder, "large")
        init_tree(full)
        shutil.copytree(full, large)
        grow(large, options.factor)
        commands: dict[str, Callable[[Path], float]] = {
            "--help": lambda root: run(root, "--help"),
            "new-op": add_and_remove,
            "check": lambda root: run(root, "check", allowed=(0,) if root == full else (0, 1)),
        }
        print(f"Python {platform.python_version()}, {platform.machine()}, {core_count()} cores\n")
        sizes = [f"{len(Tree(root).names())} ops" for root in (full, large)]
        print(f"| command | {sizes[0]} | {sizes[1]} | ratio |\n|---|---|---|---|")
        for name, command in commands.items():
            # The trees take turns, and the first round only warms up.
            rounds = [(command(full), command(large)) for _ in range(options.repeats + 1)]
            small, big = map(statistics.median, zip(*rounds[1:], strict=True))
            print(
                f"| `opgen {name}` | {small:.2f} s | {big:.2f} s | {big / small:.1f} |", flush=True
            )


if __name__ == "__main__":
    main()
