"""Fourier transforms by cuFFT. CuPy's plans would take CuPy's memory and stream. The constants are those of cufft.h."""

from __future__ import annotations

import ctypes
import weakref
from ctypes import byref, c_int, c_longlong, c_size_t, c_void_p

from cuda.pathfinder import load_nvidia_dynamic_lib

from framework.backends.cuda.runtime.device import LibraryError, Plan, Transform

_KINDS = {4: ("C2C", 0x29), 8: ("Z2Z", 0x69)}  # by the size of a number


def _check(status: int) -> None:
    if status:
        raise LibraryError(f"cuda: cuFFT failed with status {status}")


class Cufft:
    def __init__(self) -> None:
        load_nvidia_dynamic_lib("nvJitLink")
        self._library = ctypes.CDLL(load_nvidia_dynamic_lib("cufft").abs_path)

    def plan(self, transform: Transform) -> Plan:
        dtype, rows, length, is_inverse = transform
        library, (name, kind) = self._library, _KINDS[dtype.itemsize]
        plan, size = c_int(), c_size_t()

        def start(stream: int, space: int, address: int) -> None:
            _check(library.cufftSetStream(plan, c_void_p(stream)))
            if space:
                _check(library.cufftSetWorkArea(plan, c_void_p(space)))
            data = c_void_p(address)
            _check(library[f"cufftExec{name}"](plan, data, data, 1 if is_inverse else -1))

        _check(library.cufftCreate(byref(plan)))
        weakref.finalize(start, library.cufftDestroy, plan).atexit = False
        _check(library.cufftSetAutoAllocation(plan, 0))
        packed = None, c_longlong(1), c_longlong(0)
        sizes = 1, byref(c_longlong(length)), *packed, *packed
        _check(library.cufftMakePlanMany64(plan, *sizes, kind, c_longlong(rows), byref(size)))
        return Plan(size.value, start)
