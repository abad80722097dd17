"""DLPack through NumPy, which takes a dtype that it does not know as unsigned ints."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_int32, c_uint8, c_uint32, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np

from framework.trait.dtypes import DTYPES, FORMATS, Array, DType

_UNSIGNED = 1


class _Tensor(ctypes.Structure):
    """The start of a DLTensor, and so of a DLManagedTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("version", c_uint32 * 2),
        ("manager", c_void_p * 2),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


def _tensor_in(capsule: Any) -> Any:
    name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    opener = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)
    address = opener(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
    if name == b"dltensor_versioned":
        return _Versioned.from_address(address).tensor
    return _Tensor.from_address(address)


def exported(array: Array, **options: Any) -> Any:
    if (code := FORMATS[array.dtype.name].dlpack) is None:
        return array.__dlpack__(**options)
    capsule = array.view(f"u{array.itemsize}").__dlpack__(**options)
    _tensor_in(capsule).code = code
    return capsule


class _Relabelled:
    def __init__(self, source: Any) -> None:
        self._source = source
        self.dtype: DType | None = None

    def __dlpack__(self, **options: Any) -> Any:
        capsule = self._source.__dlpack__(**options)
        tensor = _tensor_in(capsule)
        for name, form in FORMATS.items():
            if (form.dlpack, form.digits + form.exponent_bits) == (tensor.code, tensor.bits):
                self.dtype, tensor.code = DTYPES[name], _UNSIGNED
        return capsule


def imported(source: Any) -> Array:
    """On the host, where it may share the memory of `source`."""
    if isinstance(source, np.ndarray):
        return source
    relabelled = _Relabelled(source)
    try:
        array = np.from_dlpack(relabelled, device="cpu")
    except TypeError:  # before DLPack 1.0, a producer cannot be asked to copy to the host
        array = np.from_dlpack(relabelled)
    return array if relabelled.dtype is None else array.view(relabelled.dtype)
