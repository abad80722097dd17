"""Formatting generated code with ruff, under the tree's own settings."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from opgen.errors import OpgenError

_BREAK = "\n__opgen_next_piece__\n"


def format_pieces(root: Path, pieces: Sequence[str]) -> list[str]:
    """All the pieces go through one process, as starting it costs more than formatting does."""
    if not pieces:
        return []
    command = [find_ruff_bin(), "format", "--no-cache", "--stdin-filename", "generated.py"]
    command += ["--config", "format.line-ending = 'lf'"]
    text = _BREAK.join(pieces).encode()
    done = subprocess.run(command, input=text, capture_output=True, cwd=root, check=False)
    if done.returncode:
        raise OpgenError(f"ruff cannot format the generated code: {done.stderr.decode().strip()}")
    return [piece.strip("\n") + "\n" for piece in done.stdout.decode().split(_BREAK)]
