"""Reading a model's file, with its external data."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError, Message

from framework.onnx.errors import ModelError

# Fields that are never read, and so may hold anything.
_REMARKS = ("doc_string", "metadata_props", "producer_name", "producer_version", "training_info")


def read(source: Any) -> onnx.ModelProto:
    """A model from its path, its bytes or itself."""
    path = None
    if isinstance(source, onnx.ModelProto):
        model = _complete(source)
    elif isinstance(source, bytes):
        model = _parse(source)
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        model = _parse(path.read_bytes())
    else:
        raise TypeError(f"expected a path, bytes or a ModelProto, not {type(source).__name__}")
    for part in list(_parts(model)):
        if path and isinstance(part, onnx.TensorProto) and part.data_location == part.EXTERNAL:
            _read_external(part, path)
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


def _parts(message: Message) -> Iterator[Message]:
    """A message and all those inside it."""
    yield message
    for field in message.DESCRIPTOR.fields:
        if field.type not in (field.TYPE_MESSAGE, field.TYPE_STRING) or field.name in _REMARKS:
            continue
        value = getattr(message, field.name)
        if isinstance(value, Message | str | bytes):
            value = [value] if message.HasField(field.name) else []
        for item in value:
            if isinstance(item, bytes):  # which is how protobuf hands over a broken string
                raise ModelError(f"the model is damaged: the name {item[:60]!r} is not UTF-8")
            if isinstance(item, Message):
                yield from _parts(item)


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
