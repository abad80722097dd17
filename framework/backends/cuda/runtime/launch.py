"""Starting kernels. Every parameter is made of 8-byte fields: a pointer, `Index`, `Word` or `double`."""

from __future__ import annotations

import ctypes
import functools
import itertools
import struct
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.compiler import Kernel
from framework.trait.dtypes import DType

# An int is an `Index` or a `Word`, a float a `double`, and a tuple a struct of ints.
Fixed: TypeAlias = int | float | tuple[int, ...]

THREADS = 256
FULL_LOAD = 1 << 17  # threads that keep a GPU busy
WORD_MASK = 2**64 - 1
_FOLDER = Path(__file__).parents[1] / "kernels"
# The driver reads a launch's arguments with the GIL released, and threads share launches.
_lock = threading.Lock()


@functools.cache
def source_file(name: str) -> str:
    """The text of a file in kernels/."""
    return (_FOLDER / name).read_text(encoding="utf-8")


def instance(source: str, name: str, *arguments: DType | int | str) -> Kernel:
    """A kernel from its template. Each dtype has its NumPy name in include/numbers.cuh."""
    return Kernel(source, name, tuple(map(_in_cuda, arguments)))


def _in_cuda(argument: DType | int | str) -> str:
    if isinstance(argument, np.dtype):
        return argument.name
    return str(argument).lower() if isinstance(argument, bool) else str(argument)


def _packed(value: Fixed) -> bytes:
    if isinstance(value, float):
        return struct.pack("d", value)
    items = value if isinstance(value, tuple) else (value,)
    return struct.pack(f"{len(items)}Q", *[int(item) & WORD_MASK for item in items])


class Launch:
    """A kernel with its grid and its last arguments. Calling it with the first ones starts it.

    `varying` has the `struct` codes of each of those: "Q" for an address, "d" for a double.
    """

    __slots__ = ("_fill", "_start", "_table")

    def __init__(
        self,
        kernel: Kernel,
        threads: int,
        varying: Sequence[str],
        *fixed: Fixed,
        block: int = THREADS,
    ) -> None:
        parts = [*(bytes(8 * len(codes)) for codes in varying), *map(_packed, fixed)]
        buffer = ctypes.create_string_buffer(b"".join(parts))
        places = itertools.accumulate(map(len, parts[:-1]), initial=ctypes.addressof(buffer))
        self._table = (ctypes.c_uint64 * len(parts))(*places)
        self._fill = functools.partial(struct.Struct("".join(varying)).pack_into, buffer, 0)
        blocks, table = -(-threads // block), ctypes.addressof(self._table)
        self._start = device.current.launcher(kernel, blocks, block, table) if blocks else _nothing

    def __call__(self, *values: float) -> None:
        with _lock:
            self._fill(*values)
            self._start()


def _nothing() -> None:
    pass


def run(
    kernel: Kernel, threads: int, *arguments: DeviceArray | Fixed, block: int = THREADS
) -> None:
    """Start at least `threads` threads. A `Launch` that is kept saves a few microseconds a call."""
    fixed = [x.address if isinstance(x, DeviceArray) else x for x in arguments]
    Launch(kernel, threads, "", *fixed, block=block)()
