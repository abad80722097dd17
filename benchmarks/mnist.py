"""The MNIST example from start to end, on two threads, with an empty kernel cache and a full one."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.pairs import THREADS, processor

ROOT = Path(__file__).parents[1]


def run(folder: Path, seed: int, options: list[str]) -> tuple[float, float]:
    """The seconds that the whole command takes, and its accuracy on the held-out digits."""
    out = folder / str(seed)
    threads = dict.fromkeys(("FRAMEWORK_NUM_THREADS", "OMP_NUM_THREADS"), str(THREADS))
    variables = os.environ | threads | {"FRAMEWORK_CACHE_DIR": str(folder / "kernels")}
    command = [sys.executable, "-m", "examples.mnist", f"--out={out}", f"--seed={seed}", *options]
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, env=variables, stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - start
    return seconds, json.loads((out / "history.json").read_text())[-1]["val_accuracy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the example.")
    parser.add_argument("--seeds", type=int, default=3)
    arguments, options = parser.parse_known_args()
    print(f"{processor()}, {THREADS} threads\n")
    print("| seed | kernel cache | seconds | held-out accuracy |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(arguments.seeds):
            seconds, accuracy = run(Path(folder), seed, options)
            cache = "full" if seed else "empty"
            print(f"| {seed} | {cache} | {seconds:.1f} | {accuracy:.1%} |", flush=True)


if __name__ == "__main__":
    main()
