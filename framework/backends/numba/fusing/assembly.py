"""The LLVM text of the loops: one for a program, and one that combines values for a fold."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from framework.backends.numba.fusing.machine import ENTRY
from framework.backends.numba.fusing.scalars import ScalarCode, scalar_code
from framework.backends.numba.runtime.elementwise import Elementwise
from framework.backends.numba.runtime.native import WIDE_VECTORS
from framework.trait.dtypes import DTYPES, DType, code_of, is_narrow, working_dtype
from framework.trait.fusing import Input, Program

# A program's loop takes a multiple of this many elements. With no remainder to see to, its body
# is compiled once and not three times.
LANES = 64
_SHORT_PROGRAM = 80
_SINGLE = DTYPES["float32"]
_FLOAT_TYPES = {"float16": "half", "float32": "float", "float64": "double"}
_WORD = f"i{8 * np.dtype(np.intp).itemsize}"
# Tells the vectoriser that no iteration reads what another writes.
_INDEPENDENT = "!llvm.access.group !0"

# Both loops have this frame: `rows` times `columns` runs of the body. Neither may be 0.
_FRAME = """
define void @{entry}({word} %count, ptr %table) #0 {{
start:
  %result = alloca i64
  %error = alloca ptr
{before}
  br label %each_row
each_row:
  %row = phi {word} [0, %start], [%next_row, %row_done]
  br label %each_column
each_column:
  %column = phi {word} [0, %each_row], [%next_column, %each_column]
{body}
  %next_column = add nuw nsw {word} %column, 1
  %more_columns = icmp ult {word} %next_column, {columns}
  br i1 %more_columns, label %each_column, label %row_done, !llvm.loop !1
row_done:
  %next_row = add nuw nsw {word} %row, {row_step}
  %more_rows = icmp ult {word} %next_row, %count
  br i1 %more_rows, label %each_row, label %done
done:
  ret void
}}
{declarations}
attributes #0 = {{ nounwind {wide} }}
!0 = distinct !{{}}
!1 = distinct !{{!1, !2, !3, !4}}
!2 = !{{!"llvm.loop.parallel_accesses", !0}}
!3 = !{{!"llvm.loop.interleave.count", i32 {interleave}}}
!4 = !{{!"llvm.loop.unroll.disable"}}
"""


class Source(NamedTuple):
    text: str
    libraries: list[bytes]


class _Register(NamedTuple):
    """A narrow Float is held as a float32, and a bool as a byte."""

    name: str
    dtype: DType

    def __str__(self) -> str:
        return f"{_type(working_dtype(self.dtype))} {self.name}"


def _type(dtype: DType) -> str:
    return _FLOAT_TYPES.get(dtype.name, f"i{8 * dtype.itemsize}")


class _Writer:
    """Lines go before the loop until `enter_loop`."""

    def __init__(self) -> None:
        self._before: list[str] = []
        self._body: list[str] = []
        self._lines = self._before
        self._called: dict[str, ScalarCode] = {}

    def enter_loop(self) -> None:
        self._lines = self._body

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self._before) + len(self._body)}"
        self._lines.append(f"  {name} = {instruction}")
        return name

    def table_entry(self, slot: int, kind: str = "ptr") -> str:
        place = self.emit(f"getelementptr {_WORD}, ptr %table, {_WORD} {slot}")
        return self.emit(f"load {kind}, ptr {place}")

    def _element(self, array: str, index: str, dtype: DType) -> str:
        return self.emit(f"getelementptr inbounds {_type(dtype)}, ptr {array}, {_WORD} {index}")

    def load(self, array: str, index: str, dtype: DType) -> _Register:
        place = self._element(array, index, dtype)
        name = self.emit(f"load {_type(dtype)}, ptr {place}, align 1, {_INDEPENDENT}")
        return _Register(self._widened(name, dtype) if is_narrow(dtype) else name, dtype)

    def _widened(self, name: str, dtype: DType) -> str:
        if dtype == "float16":
            return self.emit(f"fpext half {name} to float")
        upper = self.emit(f"shl i32 {self.emit(f'zext i16 {name} to i32')}, 16")
        return self.emit(f"bitcast i32 {upper} to float")

    def _narrowed(self, value: _Register, dtype: DType) -> str:
        """For a bfloat16 LLVM would call a library, so its bits are rounded here, ties to even."""
        if dtype == "float16":
            return self.emit(f"fptrunc {value} to half")
        bits = self.emit(f"bitcast {value} to i32")
        odd = self.emit(f"and i32 {self.emit(f'lshr i32 {bits}, 16')}, 1")
        nudged = self.emit(f"add i32 {self.emit(f'add i32 {bits}, {odd}')}, {0x7FFF}")
        upper = self.emit(f"trunc i32 {self.emit(f'lshr i32 {nudged}, 16')} to i16")
        is_nan = self.emit(f"fcmp uno {value}, 0.0")
        return self.emit(f"select i1 {is_nan}, i16 {0x7FC0}, i16 {upper}")

    def store(self, value: _Register, array: str, index: str, dtype: DType) -> None:
        stored = f"{_type(dtype)} {self._narrowed(value, dtype)}" if is_narrow(dtype) else value
        place = self._element(array, index, dtype)
        self._lines.append(f"  store {stored}, ptr {place}, align 1, {_INDEPENDENT}")

    def call(self, code: ScalarCode, operands: list[_Register]) -> _Register:
        self._called[code.name] = code
        pairs = zip(operands, code.parameters, strict=True)
        arguments = ", ".join([str(self.convert(*pair)) for pair in pairs])
        self.emit(f"call i32 @{code.name}(ptr %result, ptr %error, {arguments})")
        return _Register(self.emit(f"load {_type(code.result)}, ptr %result"), code.result)

    def convert(self, value: _Register, dtype: DType) -> _Register:
        """As `cast`."""
        source, kind = working_dtype(value.dtype), _type(dtype)
        if dtype in (value.dtype, source):
            name = value.name
        elif is_narrow(dtype):
            name = self._widened(self._narrowed(self.convert(value, _SINGLE), dtype), dtype)
        elif "b" in (code_of(source), code_of(dtype)):
            test = f"fcmp une {value}, 0.0" if code_of(source) == "f" else f"icmp ne {value}, 0"
            widen = "uitofp" if code_of(dtype) == "f" else "zext"
            name = self.emit(f"{widen} i1 {self.emit(test)} to {kind}")
        elif code_of(source) == "f" and code_of(dtype) != "f":
            name = self._truncate(value, dtype)
        elif code_of(dtype) == "f" and code_of(source) != "f":
            name = self.emit(
                f"{'sitofp' if code_of(source) == 'i' else 'uitofp'} {value} to {kind}"
            )
        elif dtype.itemsize < source.itemsize:
            name = self.emit(f"{'fptrunc' if code_of(dtype) == 'f' else 'trunc'} {value} to {kind}")
        elif dtype.itemsize > source.itemsize:
            widen = {"f": "fpext", "i": "sext", "u": "zext"}[code_of(source)]
            name = self.emit(f"{widen} {value} to {kind}")
        else:
            name = value.name
        return _Register(name, dtype)

    def _truncate(self, value: _Register, dtype: DType) -> str:
        """As `vmath.to_int`. LLVM's own saturating conversion does not vectorise on x86."""
        kind, limits = _type(dtype), np.iinfo(dtype)
        whole = self.emit(f"{'fptosi' if code_of(dtype) == 'i' else 'fptoui'} {value} to {kind}")
        ends = [("oge", limits.max + 1, limits.max), ("ole", limits.min, limits.min), ("uno", 0, 0)]
        for relation, bound, result in ends:
            holds = self.emit(f"fcmp {relation} {value}, {bound}.0")
            whole = self.emit(f"select i1 {holds}, {kind} {result}, {kind} {whole}")
        return whole

    def finish(self, columns: int | str, row_step: int, interleave: int) -> Source:
        declarations = [
            f"declare i32 @{code.name}(ptr, ptr, {', '.join(map(_type, code.parameters))})"
            for code in self._called.values()
        ]
        text = _FRAME.format(
            entry=ENTRY,
            word=_WORD,
            wide=" ".join(WIDE_VECTORS),
            before="\n".join(self._before),
            body="\n".join(self._body),
            declarations="\n".join(declarations),
            columns=columns,
            row_step=row_step,
            interleave=interleave,
        )
        return Source(text, [code.bitcode for code in self._called.values()])


def program_loop(program: Program, stored: list[DType]) -> Source:
    """`loop(count, table)`. The table has the address of each input, then of each output."""
    writer = _Writer()
    inputs = {at: value for at, value in enumerate(program.values) if isinstance(value, Input)}
    addresses = [writer.table_entry(slot) for slot in range(len(inputs) + len(stored))]
    sources = dict(zip(inputs, addresses, strict=False))
    registers = {
        at: writer.load(sources[at], "0", value.dtype)
        for at, value in inputs.items()
        if value.form != "array"
    }
    numbers = {at for at, value in inputs.items() if value.form == "number"}
    writer.enter_loop()
    index = writer.emit(f"add nuw nsw {_WORD} %row, %column")
    for at, value in enumerate(program.values):
        if isinstance(value, Input):
            if value.form == "array":
                registers[at] = writer.load(sources[at], index, value.dtype)
            continue
        operands = [registers[each] for each in value.operands]
        result = operands[0]
        if value.function is not None:
            dtypes = [None if each in numbers else registers[each].dtype for each in value.operands]
            result = writer.call(scalar_code(value.function, tuple(dtypes)), operands)
        registers[at] = writer.convert(result, value.dtype)
    for at, address, dtype in zip(program.outputs, addresses[len(inputs) :], stored, strict=True):
        writer.store(registers[at], address, index, dtype)
    # A polynomial is one long chain of dependent steps; other vectors fill the gaps. Each adds
    # to the time that compiling takes.
    interleave = 4 if len(program.values) <= _SHORT_PROGRAM else 2
    return writer.finish(columns=LANES, row_step=LANES, interleave=interleave)


def combining_loop(function: Elementwise, dtype: DType, numbers: int, spacing: int) -> Source:
    """`loop(rows, table)`: `out[row, i] = function(left[row, j], right[row, j], *numbers)`.

    `j` is `spacing * i`. The table has the length of a row of `out`; the addresses of `out`, `left`
    and `right`; the elements from one row to the next in each; and the numbers' addresses.
    With a spacing of 2, `right` is taken to start one element after `left`.
    """
    writer = _Writer()
    code = scalar_code(function, (dtype, dtype, *[None] * numbers))
    columns = writer.table_entry(0, _WORD)
    out, left, right = (writer.table_entry(slot) for slot in (1, 2, 3))
    strides = [writer.table_entry(slot, _WORD) for slot in (4, 5, 6)]
    given = [
        writer.load(writer.table_entry(slot), "0", kind)
        for slot, kind in enumerate(code.parameters[2:], start=7)
    ]
    writer.enter_loop()

    def index(stride: str, step: int) -> str:
        row = writer.emit(f"mul nsw {_WORD} %row, {stride}")
        column = writer.emit(f"mul nsw {_WORD} %column, {step}")
        return writer.emit(f"add nsw {_WORD} {row}, {column}")

    first = index(strides[1], spacing)
    if spacing == 2:  # seeing that the two are neighbours, LLVM loads whole vectors
        right, second = left, writer.emit(f"add nsw {_WORD} {first}, 1")
    else:
        second = index(strides[2], spacing)
    pair = [writer.load(left, first, dtype), writer.load(right, second, dtype)]
    total = writer.convert(writer.call(code, pair + given), dtype)
    writer.store(total, out, index(strides[0], 1), dtype)
    return writer.finish(columns=columns, row_step=1, interleave=1)
