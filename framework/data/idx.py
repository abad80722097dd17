"""IDX, the format of the MNIST files."""

from __future__ import annotations

import gzip
import math
import os
import zlib
from pathlib import Path

import numpy as np

from framework.trait.dtypes import Array

_GZIP = b"\x1f\x8b"
# The file starts with two zero bytes and one of these, then its rank and each size.
_DTYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_idx(path: str | os.PathLike[str]) -> Array:
    """The array in an IDX file, gzipped or not, whatever its name ends in."""
    data = Path(path).read_bytes()
    if data.startswith(_GZIP):
        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"{path} is cut short or damaged: {error}") from None
    if len(data) < 4 or data[:2] != b"\0\0" or data[2] not in _DTYPES:
        raise ValueError(f"{path} is not an IDX file: it starts with {data[:8]!r}")
    dtype, start = np.dtype(_DTYPES[data[2]]), 4 + 4 * data[3]
    if len(data) < start:
        raise ValueError(f"{path} is cut short inside its header")
    shape = tuple(np.frombuffer(data[4:start], ">u4").tolist())
    needed = math.prod(shape) * dtype.itemsize
    if len(data) - start != needed:
        raise ValueError(
            f"{path} is cut short or damaged: shape {shape} takes {needed} bytes, "
            f"but it has {len(data) - start}"
        )
    return np.frombuffer(data, dtype, offset=start).astype(dtype.name).reshape(shape)
