"""One safetensors file: named arrays, and a header that says what they are."""

from __future__ import annotations

import json
import os
import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np

from framework.trait.dtypes import DTYPES, FORMATS, Array, code_of

PathLike: TypeAlias = str | os.PathLike[str]

# Of weights and checkpoints. It goes up when an earlier release would misread a file.
FORMAT_VERSION = 1
_HEADER_KEY = "framework"
_NAME_OF_CODE = {form.safetensors: name for name, form in FORMATS.items()}


def write(path: PathLike, arrays: Mapping[str, Array], header: Mapping[str, Any]) -> None:
    """Replace the file in one step, so that a crash leaves either the old one or the new."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    for name, array in arrays.items():
        if array.dtype.name not in DTYPES:  # safetensors would write some that `read` refuses
            raise TypeError(f"cannot save {name!r}: framework has no dtype {array.dtype}")
    # safetensors reads the memory of a strided array as if it were contiguous.
    dense = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    # Hugging Face's libraries refuse a file that has metadata but no `format`.
    metadata = {"format": "pt", _HEADER_KEY: json.dumps({"version": FORMAT_VERSION, **header})}
    target = Path(path).resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder; give the name of a file")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        partial.touch(exist_ok=False)
        # safetensors makes files that only their owner can read.
        mode = (target if target.exists() else partial).stat().st_mode
        save_file(dense, partial, metadata)
        with partial.open("rb+") as file:
            _order_metadata(file)
            os.fsync(file.fileno())
        partial.chmod(mode)
        partial.replace(target)
    except SafetensorError as error:
        raise OSError(f"could not write {path}: {error}") from None
    finally:
        partial.unlink(missing_ok=True)


def _order_metadata(file: BinaryIO) -> None:
    """safetensors writes its keys in an order that changes, but equal weights give equal files."""
    size = int.from_bytes(file.read(8), "little")
    index = json.loads(file.read(size))
    index["__metadata__"] = dict(sorted(index["__metadata__"].items()))
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":")).encode()
    assert len(text) <= size, "no JSON for the same values is shorter"
    file.seek(8)
    file.write(text.ljust(size))
    file.flush()


def not_finite(arrays: Mapping[str, Array]) -> list[str]:
    """The names of those that hold a NaN or an infinity."""
    return [
        name for name, x in arrays.items() if code_of(x.dtype) == "f" and not np.isfinite(x).all()
    ]


def refuse_to_spoil(path: PathLike, arrays: Mapping[str, Array]) -> None:
    """Raise if a model's state has diverged since the file that it would replace was written.

    Some tensors, such as masks, are never finite. Those are not finite in that file either.
    """
    if not (suspects := not_finite(arrays)):
        return
    try:
        with _opened(path) as file:
            held = set(file.keys()).intersection(suspects)
            before = not_finite({name: _array(path, file, name) for name in held})
    except (OSError, ValueError, TypeError):  # there is nothing good to lose
        return
    for name in suspects:
        if name not in before:
            raise FloatingPointError(
                f"{name!r} holds a NaN or an infinity, so {path} was not replaced; "
                "to keep this state as well, name another file"
            )


@contextmanager
def _opened(path: PathLike) -> Iterator[Any]:
    from safetensors import SafetensorError, safe_open

    Path(path).open("rb").close()  # Python's errors name the file, and those of safetensors do not
    try:
        with safe_open(path, framework="np") as file:
            yield file
    except SafetensorError as error:
        raise ValueError(f"{path} is cut short, or is not a safetensors file: {error}") from None


def read_header(path: PathLike) -> dict[str, Any]:
    with _opened(path) as file:
        return _header(path, file.metadata() or {})


def read(path: PathLike) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays, and the header, which is empty for a file from another library."""
    with _opened(path) as file:
        header = _header(path, file.metadata() or {})
        return {name: _array(path, file, name) for name in file.keys()}, header


def _array(path: PathLike, file: Any, name: str) -> Array:
    code = file.get_slice(name).get_dtype()
    if code not in _NAME_OF_CODE:
        raise ValueError(f"{path}: {name!r} has the dtype {code}, which framework lacks")
    dtype = DTYPES[_NAME_OF_CODE[code]]  # NumPy must have heard of it before safetensors asks
    return np.asarray(file.get_tensor(name), dtype)


def _header(path: PathLike, metadata: Mapping[str, str]) -> dict[str, Any]:
    text = metadata.get(_HEADER_KEY, "")
    if not text.lstrip().startswith(("{", "[")):
        return {}  # others use this key too, for a plain name such as "pt"
    header = parse_json(f"{path}: its metadata", text)
    if not isinstance(header, dict):
        return {}
    if not isinstance(version := header.get("version"), int):
        if header.get("kind") in ("weights", "checkpoint"):
            raise ValueError(f"{path} is damaged: its format version is {reprlib.repr(version)}")
        return {}
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {reprlib.repr(version)}, "
            f"but this release reads up to {FORMAT_VERSION}; upgrade opgen"
        )
    return header


def parse_json(what: str, text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError(f"{what} is damaged: its JSON is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"{what} is damaged, or is not JSON: {error}") from None
