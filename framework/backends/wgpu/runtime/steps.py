"""A reduction's or a scan's `map`, `combine` and `finish` as WGSL, for one dtype."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.strided.layout import planned
from framework.backends.wgpu.runtime import library
from framework.backends.wgpu.runtime.elementwise import Elementwise
from framework.backends.wgpu.runtime.scalar import bits_of, from_bits
from framework.trait.dtypes import DTYPES, DType, Scalar, working_dtype

# A partial sum of floats is kept with its rounding error, in the room of a float64.
_PAIR = DTYPES["float64"]
COMPUTED = library.COMPUTED | {_PAIR.name: "vec2<f32>"}
STORED = library.STORED | {_PAIR.name: "vec2<f32>"}

addition = Elementwise("addition", "return x + y;", "Number", x="Number", y="Number")


class Step:
    """A scalar function with the plain numbers that follow its tensor arguments."""

    __slots__ = ("form", "function", "numbers")

    def __init__(self, function: Elementwise, *numbers: Any) -> None:
        self.function, self.numbers = function, numbers
        # A 0-d array among them only carries a dtype.
        self.form: tuple[Any, ...] = (
            function,
            *[x.dtype if isinstance(x, np.ndarray) else None for x in numbers],
        )


class Call(NamedTuple):
    """A step in WGSL: its function's definition, and the code that calls it."""

    definition: str
    code: str


class Program(NamedTuple):
    """`map` reads `x`, `combine` reads `total` and `next`, and `finish` reads `total`."""

    map: Call
    combine: Call
    finish: Call
    numbers: tuple[DType, ...]  # those of the steps in turn, and last the `init`
    init: str  # its code, if there is one
    total: DType  # of partial results
    result: DType
    given: DType  # what the input is read as


@planned
def program_of(dtype: DType, map: Any, combine: Any, finish: Any, has_init: bool) -> Program:
    """`map`, `combine` and `finish` are the forms of steps. `dtype` is that of the input."""
    numbers: list[DType] = []

    def call(name: str, form: Any, dtype: DType, *values: str) -> tuple[Call, DType]:
        if form is None:
            return Call("", values[0]), dtype
        function, *carried = form
        types = function.types_for([dtype] * len(values) + carried)
        for kind in function.inputs[len(values) :]:
            numbers.append(working_dtype(types[kind]))
            values += (_number(len(numbers) - 1, numbers[-1]),)
        code = f"{name}({', '.join(values)})"
        return Call(function.instance(name, types), code), types[function.output]

    mapping, mapped = call("mapping", map, dtype, "x")
    combining, _ = call("combining", combine, mapped, "total", "next")
    finishing, result = call("finishing", finish, mapped, "total")
    total = working_dtype(mapped)
    init = _number(len(numbers), total) if has_init else ""
    numbers.append(total)
    if total.kind == "f" and combine[0] is addition:
        mapping = mapping._replace(code=f"vec2({mapping.code}, 0.0)")
        combining = Call("", "add_pairs(total, next)")
        finishing = finishing._replace(code=finishing.code.replace("total", "total.x"))
        init, total = init and f"vec2({init}, 0.0)", _PAIR
    return Program(mapping, combining, finishing, tuple(numbers), init, total, result, dtype)


def _number(place: int, dtype: DType) -> str:
    return from_bits(f"params.number{place}.x", f"params.number{place}.y", dtype)


def packed_numbers(program: Program, steps: Sequence[Step | None], init: Scalar | None) -> bytes:
    given = [*[x for step in steps if step for x in step.numbers], init or 0]
    bits = [bits_of(x, dtype) for x, dtype in zip(given, program.numbers, strict=True)]
    return struct.pack(f"<{len(bits)}Q", *bits)
