"""All that a run needs to go on, in one safetensors file."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np

from framework.distributed.world import World
from framework.storage import files, trees
from framework.storage.files import PathLike
from framework.trait.dtypes import Array
from framework.trait.seeding import get_rng_state, set_rng_state


def save_checkpoint(path: PathLike, /, *, world: World | None = None, **parts: Any) -> None:
    """Write the random state and the named parts, replacing the file in one step.

    Args:
        world: All of its ranks make this call. Rank 0 writes its parts, and each rank's random
            state.
        parts: Objects with a `state_dict`, such as `model=`, `optimizer=`, `schedule=` and
            `loader=`; and plain values and tensors, such as `epoch=3`.
    """
    world = world or World()
    random = world.gather(get_rng_state())

    def write() -> None:
        arrays: dict[str, Array] = {}
        header: dict[str, Any] = {
            "kind": "checkpoint",
            "random": random,
            "states": {},
            "values": {},
        }
        for name, part in parts.items():
            if hasattr(part, "state_dict"):
                header["states"][name] = trees.encode(part.state_dict(), name, arrays)
            else:
                header["values"][name] = trees.encode(part, name, arrays)
        files.write(path, arrays, header)

    world.on_first(write)


def load_checkpoint(
    path: PathLike, /, *, world: World | None = None, restore_random: bool = True, **parts: Any
) -> dict[str, Any]:
    """Restore the named parts and the random state, and return the plain values that were saved.

    If anything does not fit, the error names it, and every part is left as it was.

    Args:
        world: All of its ranks make this call. Only rank 0 needs to have the file.
        parts: Objects with a `load_state_dict`, by the names that they were saved under. Leave out
            any that you do not need. A part that is None is passed over.
    """
    world = world or World()
    parts = {name: part for name, part in parts.items() if part is not None}
    for name, part in parts.items():
        if not hasattr(part, "load_state_dict"):
            raise TypeError(
                f"load_checkpoint: {name} is {type(part).__name__}, which has no load_state_dict; "
                "plain values are in the dict that this returns"
            )
    arrays, header = world.on_first(lambda: files.read(path))
    if header.get("kind") != "checkpoint":
        raise ValueError(
            f"{path} is no checkpoint; for weights, use model.load_state_dict(fw.load_weights(path))"
        )
    try:
        values = {name: trees.decode(value, arrays) for name, value in header["values"].items()}
        with ExitStack() as undo:
            for name, part in parts.items():
                before = copy.deepcopy(part.state_dict())  # which copies no tensor's data
                undo.callback(part.load_state_dict, before)
                _load_part(name, part, header["states"], arrays)
            if restore_random:
                _restore_random(header["random"], world.rank)
            undo.pop_all()
    except KeyError as error:
        raise ValueError(f"{path}: the key {error} is missing") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return values


def _load_part(name: str, part: Any, states: Mapping[str, Any], arrays: dict[str, Array]) -> None:
    if name not in states:
        raise ValueError(f"there is no {name!r} in it, only {', '.join(states) or 'plain values'}")
    try:
        part.load_state_dict(trees.decode(states[name], arrays))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _restore_random(states: list[dict[str, Any]], rank: int) -> None:
    if rank < len(states):
        set_rng_state(states[rank])
    else:  # a rank that the saved run did not have gets a stream of its own
        bits: Any = np.random.PCG64(0)
        bits.state = states[0]
        set_rng_state(bits.jumped(rank).state)
