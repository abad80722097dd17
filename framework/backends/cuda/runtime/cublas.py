"""Matrix products by cuBLASLt, for which CuPy has no bindings. The constants are those of cublasLt.h."""

from __future__ import annotations

import ctypes
import weakref
from ctypes import byref, c_int, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

from cuda.pathfinder import load_nvidia_dynamic_lib

from framework.backends.cuda.runtime.device import LibraryError, Matrices, Plan, Product
from framework.backends.strided.layout import VECTOR_BYTES
from framework.trait.dtypes import DType

DATA_TYPES = {"float32": 0, "float64": 1, "float16": 2, "bfloat16": 14}
_COMPUTE_32F, _COMPUTE_64F = 68, 70  # neither allows TF32
_TRANSA, _TRANSB, _EPILOGUE, _BIAS_POINTER, _EPILOGUE_BIAS = 3, 4, 7, 8, 4
_BATCH_COUNT, _BATCH_OFFSET = 5, 6
_MAX_WORKSPACE, _REDUCTION_SCHEMES, _ALIGNMENTS = 1, 3, (5, 6, 7, 8)
_IN_COMPUTE_TYPE = 2  # the other ways to add up partial products round them first
_INVALID_VALUE, _NOT_SUPPORTED = 7, 15
_WORKSPACE = 32 << 20


class _Choice(ctypes.Structure):
    _fields_ = (("algorithm", c_uint64 * 8), ("workspace", c_size_t), ("rest", c_int * 6))


def _check(status: int) -> None:
    if status:
        raise LibraryError(f"cuda: cuBLASLt failed with status {status}")


class _Description:
    """One of the library's opaque objects. It passes as its pointer."""

    def __init__(self, library: Any, kind: str, *arguments: Any) -> None:
        self._as_parameter_ = pointer = c_void_p()
        _check(library[f"cublasLt{kind}Create"](byref(pointer), *arguments))
        weakref.finalize(self, library[f"cublasLt{kind}Destroy"], pointer)
        self._setter = library[f"cublasLt{kind}SetAttribute"]

    def set(self, attribute: int, value: Any) -> None:
        _check(self._setter(self, attribute, byref(value), c_size_t(ctypes.sizeof(value))))


class Cublas:
    """It belongs to the GPU that is current when it is made."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(load_nvidia_dynamic_lib("cublasLt").abs_path)
        self._library.cublasLtMatmul.argtypes = [*[c_void_p] * 14, c_size_t, c_void_p]
        self._handle = c_void_p()
        _check(self._library.cublasLtCreate(byref(self._handle)))

    def plan(self, product: Product) -> Plan | None:
        # The library goes by columns, so it is asked for the transpose: that of b times that of a.
        dtype, count, rows, columns, depth, a, b, has_bias = product
        is_wide = dtype.itemsize == 8
        types = (_COMPUTE_64F, 1) if is_wide else (_COMPUTE_32F, 0)
        operation = _Description(self._library, "MatmulDesc", *types)
        operation.set(_TRANSA, c_int(b.by_columns))
        operation.set(_TRANSB, c_int(a.by_columns))
        if has_bias:
            operation.set(_EPILOGUE, c_int(_EPILOGUE_BIAS))
        result = Matrices(False, columns, rows * columns, 0)
        first = self._layout(dtype, count, b, columns, depth)
        second = self._layout(dtype, count, a, depth, rows)
        last = self._layout(dtype, count, result, columns, rows)
        choice = self._choice(operation, [first, second, last, last], [b, a, result, result])
        if choice is None:
            return None
        number = ctypes.c_double if is_wide else ctypes.c_float
        one, zero, algorithm = byref(number(1)), byref(number(0)), byref(choice)
        multiply, handle, size = self._library.cublasLtMatmul, self._handle, choice.workspace

        def start(stream: int, space: int, a: int, b: int, out: int, bias: int = 0) -> None:
            if has_bias:
                operation.set(_BIAS_POINTER, c_void_p(bias))
            operands = (one, b, first, a, second, zero, out, last, out, last)
            _check(multiply(handle, operation, *operands, algorithm, space, size, stream))

        return Plan(size, start)

    def _layout(self, dtype: DType, count: int, x: Matrices, *shape: int) -> _Description:
        sizes = map(c_int64, (*(shape[::-1] if x.by_columns else shape), x.pitch))
        layout = _Description(self._library, "MatrixLayout", DATA_TYPES[dtype.name], *sizes)
        if count > 1:
            layout.set(_BATCH_COUNT, c_int(count))
            layout.set(_BATCH_OFFSET, c_int64(x.stride))
        return layout

    def _choice(
        self, operation: _Description, layouts: list[_Description], operands: list[Matrices]
    ) -> _Choice | None:
        """By the library's rules and not by timing, so that every run makes the same one."""
        wishes = _Description(self._library, "MatmulPreference")
        wishes.set(_MAX_WORKSPACE, c_uint64(_WORKSPACE))
        wishes.set(_REDUCTION_SCHEMES, c_int(_IN_COMPUTE_TYPE))
        for attribute, x in zip(_ALIGNMENTS, operands, strict=True):
            wishes.set(attribute, c_int(x.phase & -x.phase or VECTOR_BYTES))
        choice, found = _Choice(), c_int()
        status = self._library.cublasLtMatmulAlgoGetHeuristic(
            self._handle, operation, *layouts, wishes, 1, byref(choice), byref(found)
        )
        if status not in (_INVALID_VALUE, _NOT_SUPPORTED):
            _check(status)
        return choice if found.value else None
