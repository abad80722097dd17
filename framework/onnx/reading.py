"""Reading a model's file, with its external data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError, Message

from framework.onnx.errors import ModelError

_HOLDERS = (
    *(onnx.GraphProto, onnx.FunctionProto, onnx.NodeProto, onnx.AttributeProto),
    *(onnx.TensorProto, onnx.SparseTensorProto),
)


def read(source: Any) -> onnx.ModelProto:
    """A model from its path, its bytes or itself."""
    if isinstance(source, onnx.ModelProto):
        return _complete(source)
    if isinstance(source, bytes):
        return _parse(source)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"expected a path, bytes or a ModelProto, not {type(source).__name__}")
    path = Path(source)
    model = _parse(path.read_bytes())
    for tensor in _tensors(model):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            _read_external(tensor, path)
    return model


def _parse(data: bytes) -> onnx.ModelProto:
    if data.startswith(b"version https://git-lfs"):
        raise ModelError("this is a Git LFS pointer, not the model; run `git lfs pull`")
    try:
        return _complete(onnx.ModelProto.FromString(data))
    except DecodeError:
        raise ModelError("this is not an ONNX model, or it is truncated") from None


def _complete(model: onnx.ModelProto) -> onnx.ModelProto:
    # A file that is cut between two fields still parses.
    for part, present in (("graph outputs", model.graph.output), ("opset", model.opset_import)):
        if not present:
            raise ModelError(f"this is not an ONNX model, or it is truncated: it has no {part}")
    return model


def _tensors(message: Message) -> Iterator[onnx.TensorProto]:
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type is not None:
            parts: Iterable[Message] = [value] if isinstance(value, Message) else value
            for part in parts:
                if isinstance(part, _HOLDERS):
                    yield from _tensors(part)


def _read_external(tensor: onnx.TensorProto, model_path: Path) -> None:
    entries = {entry.key: entry.value for entry in tensor.external_data}
    location = entries.get("location", "")
    subject = f"the data of {tensor.name!r}, in {location!r},"
    try:
        path = (model_path.parent / location).resolve()
        # A download cache keeps the model and its data as links into one other folder.
        if not any(
            map(path.is_relative_to, (model_path.parent.resolve(), model_path.resolve().parent))
        ):
            raise ValueError("it is outside the model's folder")
        if not path.is_file():
            raise ValueError("there is no such file")
        size = path.stat().st_size
        offset = int(entries.get("offset", 0))
        length = int(entries.get("length", size - offset))
        if min(offset, length) < 0 or offset + length > size:
            raise ValueError(f"it is {length} bytes from offset {offset}, but the file has {size}")
        with path.open("rb") as file:
            file.seek(offset)
            tensor.raw_data = file.read(length)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise ModelError(f"{subject} cannot be read: {error}") from None
    tensor.data_location = onnx.TensorProto.DEFAULT
    del tensor.external_data[:]
