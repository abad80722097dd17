"""What keeps the training loop from spoiling its weights, or replacing a file that it should not."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from framework.api.tensor import Tensor
from framework.nn.module import Module
from framework.optim.optimizer import UNROUNDED, Optimizer
from framework.storage import files, trees
from framework.storage.files import PathLike
from framework.storage.weights import on_host


def not_finite(model: Module, optimizer: Optimizer) -> list[str]:
    """The names of their tensors that hold a NaN or an infinity."""
    tensors = model.state_dict()
    for place, state in optimizer.state_dict()["state"].items():
        held = {name: x for name, x in state.items() if isinstance(x, Tensor) and name != UNROUNDED}
        tensors |= {f"the {name} of parameter {place}": x for name, x in held.items()}
    return [name for name, x in tensors.items() if files.not_finite({name: on_host(x)})]


class OwnFiles:
    """Knows a run's checkpoints by the trainer's state in them, whose losses no other run has."""

    def __init__(self) -> None:
        self._states: dict[Path | None, str] = {}

    def remember(self, state: Mapping[str, Any], path: PathLike | None = None) -> None:
        """The state that was written to `path`; with none, the one that was last loaded."""
        key = None if path is None else Path(path).resolve()
        self._states[key] = _text(state)

    def refuse_others(self, path: PathLike, state: Mapping[str, Any]) -> None:
        """Raise unless the file is absent, or has a remembered state or the present one."""
        if not Path(path).exists():
            return
        try:
            found = json.dumps(files.read_header(path)["states"]["trainer"])
        except (ValueError, KeyError, TypeError):
            raise FileExistsError(
                f"{path} is not a Trainer's checkpoint; delete it, or name another file"
            ) from None
        if found not in (*self._states.values(), _text(state)):
            raise FileExistsError(
                f"{path} holds an earlier run; resume it, delete it, or name another file"
            )


def _text(state: Mapping[str, Any]) -> str:
    return json.dumps(trees.encode(state, "trainer", {}))
