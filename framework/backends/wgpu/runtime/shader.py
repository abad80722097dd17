"""Starting a hand-written shader. docs/gpu-kernels.md has an example."""

from __future__ import annotations

import functools
import re
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from framework.backends.wgpu.runtime import device
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.copies import contiguous, in_memory
from framework.backends.wgpu.runtime.launch import THREADS, Interface, Launch, check_count, compiled
from framework.backends.wgpu.runtime.library import COMPUTED, STORED, loaded, stored
from framework.trait.dtypes import DTYPES, DType, scalar_array

_FOLDER = Path(__file__).parents[1] / "kernels"
_TUPLE_GRAIN = 8  # tuples are padded to this, so that most ranks share a shader


class Strided(NamedTuple):
    """An input that is not copied into C order. Pass its `offset` and `layout.strides` too."""

    array: WgpuArray


Argument: TypeAlias = WgpuArray | Strided | int | float | tuple[int, ...] | np.generic


@functools.cache
def source_file(name: str) -> str:
    """The text of a file in kernels/."""
    return (_FOLDER / name).read_text(encoding="utf-8")


class Shader:
    """WGSL with no bindings and no entry point: both are made from the arguments of `run`.

    Each constant replaces its name in the source: a dtype by the type that it is computed in (f32,
    i32, i64 or bool), and a number, a bool or a string by itself. The source may call what is in
    include/, such as `is_nan(x)`, `exp<f32>(x)` and `maximum<T>(x, y)`. Making one costs nothing:
    pipelines are kept by their source and types.
    """

    def __init__(self, source: str, block: int = THREADS, **constants: DType | float | str) -> None:
        self._form = source, block, tuple((name, _spelled(x)) for name, x in constants.items())

    def run(self, threads: int, writes: Mapping[str, WgpuArray], /, **arguments: Argument) -> None:
        """Call `fn thread(index: i32)` for each index below `threads`.

        `writes` are new arrays in C order. In the shader, an argument called `x` is:

        - for an array, its elements in C order: `load_x(i)`, and `store_x(i, value)` if it is
          written, use the computed type. `x[i]` is the same, but an f16 for float16 and a u32 for bool;
        - for an int, a bool or a float, `params.x`, an i32 or an f32; for a NumPy number, its own type;
        - for a tuple of ints, the function `x(i)`, which gives 0 just past the end.
        """
        self._start(threads, False, writes, arguments)

    def run_groups(
        self, groups: int, writes: Mapping[str, WgpuArray], /, **arguments: Argument
    ) -> None:
        """Call `fn cooperate(group: i32, lane: i32)` on `block` lanes, which may use barriers."""
        self._start(groups, True, writes, arguments)

    def _start(
        self, count: int, grouped: bool, writes: Mapping[str, WgpuArray], given: Mapping[str, Any]
    ) -> None:
        if not count:
            return
        arrays, fields, packed = dict(writes), [], bytearray(8)
        if not all(x.layout.is_contiguous and not x.word for x in writes.values()):
            raise ValueError("a shader writes only to whole arrays in C order, as `empty` gives")
        for name, value in given.items():
            if type(value) is WgpuArray:
                arrays[name] = contiguous(value)
            elif type(value) is Strided:
                arrays[name] = in_memory(value.array)
            else:
                kind, contents = _field(value)
                packed += bytes(-len(packed) % min(len(contents), 16)) + contents
                fields.append((name, kind))
        dtypes = tuple([(name, x.dtype) for name, x in arrays.items()])
        pipeline = _pipeline(*self._form, grouped, len(writes), dtypes, tuple(fields))
        launch = Launch(pipeline, count, 1 if grouped else self._form[1])
        launch(list(arrays.values()), bytes(packed[8:]))


def _spelled(constant: DType | float | str) -> str:
    if isinstance(constant, np.dtype):
        return COMPUTED[constant.name]
    return str(constant).lower() if isinstance(constant, bool) else str(constant)


def _field(value: Any) -> tuple[str, bytes]:
    """A parameter's type and contents."""
    if isinstance(value, tuple):
        check_count(max(map(abs, value), default=0))
        length = (len(value) // _TUPLE_GRAIN + 1) * _TUPLE_GRAIN
        contents = struct.pack(f"<{len(value)}i", *value).ljust(4 * length, b"\0")
        return f"array<vec4<i32>, {length // 4}>", contents
    if isinstance(value, float):
        return "f32", scalar_array(value, DTYPES["float32"]).tobytes()
    if isinstance(value, np.generic):
        return f"{value.dtype.kind}{8 * value.itemsize}", value.tobytes()
    check_count(abs(value))
    return "i32", struct.pack("<i", value)


@functools.lru_cache(4096)
def _pipeline(
    source: str,
    block: int,
    constants: tuple[tuple[str, str], ...],
    grouped: bool,
    writes: int,
    arrays: tuple[tuple[str, DType], ...],
    fields: tuple[tuple[str, str], ...],
) -> device.Pipeline:
    words = dict(constants)
    parts = [re.sub(r"\w+", lambda word: words.get(word[0], word[0]), source)]
    for place, (name, dtype) in enumerate(arrays):
        item, kind = f"{name}[at_]", COMPUTED[dtype.name]
        parts.append(f"fn load_{name}(at_: i32) -> {kind} {{ return {loaded(item, dtype)}; }}")
        if place < writes:
            store = f"{item} = {stored('value_', dtype)};"
            parts.append(f"fn store_{name}(at_: i32, value_: {kind}) {{ {store} }}")
    parts += [
        f"fn {name}(at_: i32) -> i32 {{ return params.{name}[at_ >> 2u][at_ & 3]; }}"
        for name, kind in fields
        if kind.startswith("array")
    ]
    bound = tuple((name, STORED[dtype.name]) for name, dtype in arrays)
    interface = Interface(bound[:writes], bound[writes:], fields)
    return compiled("\n".join(parts), interface, block, grouped)
