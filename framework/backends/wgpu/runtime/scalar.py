"""Functions of scalars, in WGSL with a few placeholders for types."""

from __future__ import annotations

import functools
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from framework.backends.wgpu.runtime import device
from framework.backends.wgpu.runtime.array import WgpuArray, number
from framework.backends.wgpu.runtime.library import COMPUTED
from framework.trait.dtypes import DTYPES, DType, scalar_array, working_dtype

_TYPE = re.compile(r"\b(Real|Integer|Number)\b(?:\(([^()]*)\))?")
_WORDS = {"true": 1, "false": 0}


def bits_of(value: Any, dtype: DType) -> int:
    """A Python number as `dtype` holds it. An integer wraps round, and a float may overflow."""
    if dtype.kind == "f":
        return int.from_bytes(scalar_array(float(value), dtype).tobytes(), "little")
    return int(bool(value)) if dtype.kind == "b" else int(value) % 256**dtype.itemsize


def from_bits(low: str, high: str, dtype: DType) -> str:
    """The computed value of an element whose bits are in two u32s."""
    return {
        "float16": f"unpack2x16float({low}).x",
        "int64": f"joined<i64>({low}, {high})",
        "bool": f"({low} != 0u)",
    }.get(dtype.name, f"bitcast<{COMPUTED[dtype.name]}>({low})")


def _literal(text: str, dtype: DType) -> str:
    """The compiler must not see a constant: it refuses inf and NaN, and takes `x * 0` for 0."""
    value = (
        _WORDS[text] if text in _WORDS else int(text) if text.lstrip("-").isdigit() else float(text)
    )
    high, low = divmod(bits_of(value, dtype), 2**32)
    return from_bits(f"({low:#x}u + params.zero)", f"{high:#x}u", dtype)


def with_types(code: str, types: dict[str, DType]) -> str:
    """WGSL in which each placeholder, and each constant of one, is filled in."""

    def filled(found: re.Match[str]) -> str:
        dtype = working_dtype(types[found[1]])
        return COMPUTED[dtype.name] if found[2] is None else _literal(found[2], dtype)

    return _TYPE.sub(filled, code)


def as_array(value: Any, dtype: DType) -> WgpuArray:
    """A Python number, for a parameter whose type stands for `dtype`."""
    zero = _zero(dtype)
    return WgpuArray(zero.layout, bits_of(value, zero.dtype), None)


@functools.cache
def _zero(dtype: DType) -> WgpuArray:
    return number(np.zeros((), working_dtype(dtype)))


class ScalarFunction:
    """A function whose types are `Real`, `Integer`, `Number` and `bool`.

    Each stands for the dtype of the first array that is given for a parameter of that type, or
    else for a default one. `Real(0.5)` is a constant, and may also be `Real(inf)` or `Real(nan)`.
    """

    def __init__(self, name: str, body: str, result: str, /, **parameters: str) -> None:
        self.name, self.inputs, self.output = name, list(parameters.values()), result
        declared = ", ".join(f"{each}: {kind}" for each, kind in parameters.items())
        lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        self._after_name = f"({declared}) -> {result} {{\n{lines}\n}}"

    def types_for(self, dtypes: Sequence[DType | None]) -> dict[str, DType]:
        """What each type stands for, as it is stored. A Python number's dtype is given as None."""
        types = dict.fromkeys(("Real", "Number"), DTYPES["float32"])
        types |= {"Integer": device.current().whole, "bool": DTYPES["bool"]}
        for name, dtype in reversed(list(zip(self.inputs, dtypes, strict=True))):
            if dtype is not None:
                types[name] = dtype
        return types

    def instance(self, name: str, types: dict[str, DType]) -> str:
        """Its definition under another name, for these types."""
        return f"fn {name}{with_types(self._after_name, types)}"
