"""The dtypes. They are NumPy's own objects, so `x.dtype == "float32"` holds on every backend."""

from __future__ import annotations

import importlib
import importlib.util
import math
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from framework.trait.kinds import KIND_OF_CODE, Kind

DType: TypeAlias = np.dtype[Any]
DTypeLike: TypeAlias = DType | str | type[np.generic] | type[Kind]
Array: TypeAlias = NDArray[Any]
Scalar: TypeAlias = bool | int | float
Shape: TypeAlias = tuple[int, ...]


class Format(NamedTuple):
    """What a dtype is."""

    code: str  # as NumPy's `kind`, which is "V" for every dtype of another library
    onnx: int  # its TensorProto.DataType
    safetensors: str
    digits: int = 0  # of a Float, in bits
    exponent_bits: int = 0
    working: str = ""  # what it is computed in, if it is only for storage
    library: str = "numpy"
    dlpack: int | None = None  # its DLDataTypeCode, if NumPy cannot export it


FORMATS = {
    "float16": Format("f", 10, "F16", 11, 5, "float32"),
    "bfloat16": Format("f", 16, "BF16", 8, 8, "float32", "ml_dtypes", dlpack=4),
    "float32": Format("f", 1, "F32", 24, 8),
    "float64": Format("f", 11, "F64", 53, 11),
    "int8": Format("i", 3, "I8"),
    "int16": Format("i", 5, "I16"),
    "int32": Format("i", 6, "I32"),
    "int64": Format("i", 7, "I64"),
    "uint8": Format("u", 2, "U8"),
    "uint16": Format("u", 4, "U16"),
    "uint32": Format("u", 12, "U32"),
    "uint64": Format("u", 13, "U64"),
    "bool": Format("b", 9, "BOOL"),
}
_FITS_EVERY_FLOAT = 65504.0


@cache
def _named(name: str) -> DType:
    dtype: DType = np.dtype(getattr(importlib.import_module(FORMATS[name].library), name))
    return dtype


class _ByName(Mapping[str, DType]):
    """A dtype's library is imported when it is first asked for: ml_dtypes takes half a second."""

    def __init__(self) -> None:
        self._names = [x for x in FORMATS if importlib.util.find_spec(FORMATS[x].library)]

    __getitem__ = staticmethod(_named)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


DTYPES = _ByName()


class DTypeSet(Set[DType]):
    """Dtypes that are given by name, so that asking about one imports no other's library."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = dict.fromkeys(map(str, names))

    def __contains__(self, dtype: object) -> bool:
        return isinstance(dtype, np.dtype) and _label(dtype) in self.names

    def __iter__(self) -> Iterator[DType]:
        return map(_named, self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"{{{', '.join(self.names)}}}"


_label = cache(str)  # unlike its `name`, this tells the byte order


class HasDType(Protocol):
    @property
    def dtype(self) -> DType: ...


class FloatLimits(NamedTuple):
    """As `numpy.finfo`, which need not know another library's dtype."""

    eps: float
    tiny: float  # the smallest normal number
    max: float


@cache
def code_of(dtype: DType) -> str:
    """Use this, and not `dtype.kind`: "f", "i", "u" or "b" for each of ours."""
    return FORMATS[dtype.name].code if dtype.name in FORMATS else dtype.kind


@cache
def float_limits(dtype: DType) -> FloatLimits:
    form = FORMATS[dtype.name]
    eps, top = 2.0 ** (1 - form.digits), 2 ** (form.exponent_bits - 1) - 1
    return FloatLimits(eps, 2.0 ** (1 - top), (2 - eps) * 2.0**top)


@cache
def _limits(dtype: DType) -> tuple[Any, Any]:
    if code_of(dtype) == "f":
        largest = float_limits(dtype).max
        return -largest, largest
    if code_of(dtype) == "b":
        return False, True
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)


def lowest(of: DType | HasDType) -> Any:
    """The most negative finite value of a dtype, or of a tensor's, as a Python number."""
    return _limits(of if isinstance(of, np.dtype) else of.dtype)[0]


def highest(of: DType | HasDType) -> Any:
    """The largest finite value of a dtype, or of a tensor's, as a Python number."""
    return _limits(of if isinstance(of, np.dtype) else of.dtype)[1]


def holds_value(dtype: DType, value: Scalar) -> bool:
    """Whether a number can be stored in `dtype` without wrapping round."""
    return code_of(dtype) in "fb" or bool(lowest(dtype) <= value <= highest(dtype))


def kind_of(dtype: DType) -> type[Kind]:
    return KIND_OF_CODE[code_of(dtype)]


def scalar_array(value: Scalar, dtype: DType) -> Array:
    """A 0-d array. A float too large for `dtype` becomes infinite, without NumPy's warning."""
    if -_FITS_EVERY_FLOAT <= value <= _FITS_EVERY_FLOAT or not math.isfinite(value):
        return np.array(value, dtype)
    with np.errstate(over="ignore"):
        return np.array(value, dtype)


@cache
def is_narrow(dtype: DType) -> bool:
    """Whether it is only for storage, and so is computed in a wider dtype."""
    return dtype.name in FORMATS and bool(FORMATS[dtype.name].working)


def working_dtype(dtype: DType) -> DType:
    """The dtype for intermediate values. In a narrow one, sums soon overflow or lose their terms."""
    return _working(dtype) if is_narrow(dtype) else dtype


@cache
def _working(dtype: DType) -> DType:
    return DTYPES[FORMATS[dtype.name].working]


def promoted(*dtypes: DType) -> DType:
    """As NumPy promotes them. Narrow dtypes that differ meet in their working one."""
    return dtypes[0] if len(set(dtypes)) == 1 else np.result_type(*map(working_dtype, dtypes))


def epsilon(dtype: DType) -> float:
    """The gap between 1 and the next number of a Float dtype."""
    return float_limits(dtype).eps
