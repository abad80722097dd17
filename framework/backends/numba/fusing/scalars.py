"""A scalar function as LLVM code, which Numba makes once for each set of dtypes."""

from __future__ import annotations

import functools
import hashlib
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding

from framework.backends.numba.fusing.machine import context_key
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.cache import DISK
from framework.backends.numba.runtime.elementwise import Elementwise
from framework.backends.numba.runtime.fingerprint import fingerprint
from framework.trait.dtypes import DType, working_dtype


class ScalarCode(NamedTuple):
    """It is called as `i32 name(ptr result, ptr error, parameters...)`, with a bool as a byte."""

    name: str  # changes with the dtypes, and with any code that the function reaches
    bitcode: bytes  # empty if it cannot be used outside the process that made it
    parameters: tuple[DType, ...]
    result: DType
    stored: DType


@functools.cache
def scalar_code(function: Elementwise, dtypes: tuple[DType | None, ...]) -> ScalarCode:
    """`dtypes` has None for each Python number."""
    examples = [0 if dtype is None else np.empty((), dtype) for dtype in dtypes]
    parameters, stored = function.dtypes_for(*examples)
    result = working_dtype(stored)
    source: Any = function.scalar
    key = f"{fingerprint(source.py_func)}{parameters}{result}{context_key()}"
    name = f"scalar.{hashlib.sha256(key.encode()).hexdigest()[:24]}"
    bitcode = DISK.read(name)
    if bitcode is None:
        bitcode = _compile(source.py_func, name, parameters, result)
        DISK.write(name, bitcode)
    return ScalarCode(name, bitcode, tuple(parameters), result, stored)


def _compile(function: Any, name: str, parameters: list[DType], result: DType) -> bytes:
    signature = numba.from_dtype(result)(*map(numba.from_dtype, parameters))
    dispatcher = jit.inline(function)
    dispatcher.compile(signature)
    (compiled,) = dispatcher.overloads.values()
    if compiled.library.has_dynamic_globals:
        return b""
    module = binding.parse_assembly(compiled.library.get_llvm_str(), binding.create_context())
    for each in module.functions:
        if each.name == compiled.fndesc.llvm_func_name:
            each.name = name
        # Numba's names are unique only within a process. Those of vmath are the same in all.
        elif not each.is_declaration and not each.name.startswith("vmath."):
            each.linkage = "internal"
    bitcode: bytes = module.as_bitcode()
    return bitcode
