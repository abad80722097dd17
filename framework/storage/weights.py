"""Plain weights files: the same that `safetensors.torch` reads and writes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from framework.api import operands
from framework.api.reading import held_by
from framework.api.tensor import Tensor
from framework.storage import fields, files, shards
from framework.storage.files import PathLike
from framework.trait.dtypes import Array
from framework.trait.registry import BackendLike, get_backend


class HasState(Protocol):
    def state_dict(self) -> Mapping[str, Any]: ...


def save_weights(weights: HasState | Mapping[str, Tensor[Any] | Array], path: PathLike) -> None:
    """Write a model's `state_dict`, or any named tensors or arrays, as a safetensors file.

    The file is replaced in one step, and its folder is made if need be. A model's tied weight is
    stored once, as `safetensors.torch.save_model` does, and `load_weights` gives all of its names.
    """
    model = None
    if hasattr(weights, "state_dict"):
        model, weights = weights, weights.state_dict()
    if not isinstance(weights, Mapping):
        raise TypeError(
            f"save_weights: expected a model or a dict of tensors, got {type(weights).__name__}"
        )
    arrays = {}
    for name, value in weights.items():
        if not isinstance(name, str) or name == "__metadata__":
            raise ValueError(f"save_weights: {name!r} cannot be the name of a tensor")
        if not isinstance(value, Tensor | np.ndarray):
            raise TypeError(
                f"save_weights: {name!r} is {type(value).__name__}, not a tensor; "
                "fw.train.save_checkpoint stores other state"
            )
        arrays[name] = on_host(value)
    header: dict[str, Any] = {"kind": "weights"}
    if model is not None:
        if tied := _ties(model, arrays):
            header["tied"] = tied
            arrays = {name: array for name, array in arrays.items() if name not in tied}
        files.refuse_to_spoil(path, arrays)
    files.write(path, arrays, header)


def _ties(model: Any, arrays: Mapping[str, Array]) -> dict[str, str]:
    """The first name of a tied tensor, by each later one. Mere copies share memory too."""
    if not hasattr(model, "named_buffers"):
        return {}
    firsts: dict[int, str] = {}
    tied = {}
    for members in (model.named_parameters, model.named_buffers):
        for name, member in members(remove_duplicate=False):
            if name in arrays and (first := firsts.setdefault(id(member), name)) != name:
                if np.array_equal(arrays[name], arrays[first], equal_nan=True):
                    tied[name] = first  # unless a subclass's `state_dict` changed one of them
    return tied


def load_weights(
    path: PathLike, backend: BackendLike | None = None, *, keep_bfloat16: bool = False
) -> dict[str, Tensor[Any]]:
    """The tensors of a safetensors file by name, as for `model.load_state_dict`.

    Each keeps its dtype, except that bfloat16 becomes float32, and that int64 becomes int32 on a
    backend with nothing wider.

    Args:
        path: A file, or the `model.safetensors.index.json` of several.
        keep_bfloat16: Whether that dtype stays too.
    """
    is_index = Path(path).name.endswith(".index.json")
    read = partial(_read, backend=backend, keep_bfloat16=keep_bfloat16)
    tensors = shards.read(path, read) if is_index else read(path)
    return dict(sorted(tensors.items()))


def _read(
    path: PathLike, backend: BackendLike | None, keep_bfloat16: bool
) -> dict[str, Tensor[Any]]:
    arrays, header = files.read(path)
    if header.get("kind") == "checkpoint":
        raise ValueError(
            f"{path} is a checkpoint; read it with fw.train.load_checkpoint(path, model=model)"
        )
    for name, array in arrays.items():
        if array.dtype.name == "bfloat16" and not keep_bfloat16:
            arrays[name] = array.astype(np.float32)
    tensors = {name: adopt(f"{path}: {name!r}", array, backend) for name, array in arrays.items()}
    for name, first in fields.mapping(f"{path}: 'tied'", header.get("tied", {})).items():
        if not isinstance(first, str) or first not in arrays or name in arrays:
            raise ValueError(f"{path} is damaged: {name[:200]!r} is tied to no other tensor in it")
        tensors[name] = tensors[first].clone()
    return tensors


def on_host(value: Tensor[Any] | Array) -> Array:
    """The values, to read only. Data that is on the host already is not copied."""
    return value.backend.to_host(value.primitive) if isinstance(value, Tensor) else value


def adopt(label: str, array: Array, backend: BackendLike | None) -> Tensor[Any]:
    """A tensor that takes over an array which nobody else holds. Errors start with `label`."""
    target = get_backend(backend)
    return operands.wrap(target, target.from_host(held_by(label, array, target)))
