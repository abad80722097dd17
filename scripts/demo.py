"""`make demo`: add an op to a scratch tree, show what that changed, test it and call it."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

SPEC = "examples/specs/squareplus.toml"
CALL = """\
import framework as fw
x = fw.tensor([-1.5, 0.0, 1.5]).require_grad()
y = x.squareplus()
print(y)
print(y.sum().backward()[x])"""


def step(title: str, folder: Path, *args: str) -> None:
    print(f"\n=== {title}\n", flush=True)
    subprocess.run([sys.executable, *args], cwd=folder, check=True)


def main() -> None:
    root = Path(__file__).parents[1]
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        step("opgen init: a scratch tree", root, "-m", "opgen", "init", str(tree))
        print(f"\n=== The spec, {SPEC}\n\n{(tree / SPEC).read_text(encoding='utf-8')}", end="")
        new_op = ("-m", "opgen", "new-op", SPEC)
        step("opgen new-op --dry-run: what it will change", tree, *new_op, "--dry-run")
        step("opgen new-op --verify: add the op and test it", tree, *new_op, "--verify")
        step(f"Call it\n\n{CALL}", tree, "-c", CALL)


if __name__ == "__main__":
    main()
