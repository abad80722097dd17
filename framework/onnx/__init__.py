"""Importing ONNX models: `load` and `convert` them, and teach them operators with `processor`."""

from __future__ import annotations

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

from framework.onnx import runtime
from framework.onnx.errors import ModelError, UnsupportedError
from framework.onnx.node import Node
from framework.onnx.program import Value, call, constant, fw
from framework.onnx.registry import processor
from framework.onnx.runtime.model import ImportedModel, Input
from framework.trait.registry import BackendLike

if TYPE_CHECKING:
    import os

    from onnx import ModelProto

    from framework.onnx.standard import Backend

    ModelLike = str | os.PathLike[str] | bytes | ModelProto

__all__ = [
    "Backend",
    "ImportedModel",
    "Input",
    "ModelError",
    "Node",
    "UnsupportedError",
    "Value",
    "call",
    "constant",
    "convert",
    "fw",
    "load",
    "processor",
    "runtime",
]


def require_onnx() -> None:
    """Converted models import this package too, so onnx is imported only when it is needed."""
    if importlib.util.find_spec("onnx") is None:
        raise ModuleNotFoundError(
            "reading ONNX models needs the onnx package: pip install onnx", name="onnx"
        )


def load(model: ModelLike, backend: BackendLike | None = None) -> ImportedModel:
    """The Module for a model's path, bytes or `ModelProto`.

    Raises:
        UnsupportedError: It needs operators or types that are missing. The message has them all.
        ModelError: It is not a valid model.
    """
    require_onnx()
    from framework.onnx import loading, translation

    return loading.LoadedModel(translation.translate(model, release=True), backend)


def convert(model: ModelLike, folder: str | os.PathLike[str], *, force: bool = False) -> Path:
    """Write `model.py` and `model.safetensors`, which need no onnx. Gives the path of the first.

    Args:
        force: Replace those files where they exist and differ.
    """
    require_onnx()
    from framework.onnx import converting, translation

    return converting.write(translation.translate(model, release=False), Path(folder), force)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name != "Backend":
            raise AttributeError(f"module 'framework.onnx' has no attribute {name!r}")
        require_onnx()
        from framework.onnx.standard import Backend

        return Backend
