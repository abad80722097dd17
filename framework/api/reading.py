"""Reading what a user gives `fw.tensor` into a NumPy array, with no int silently changed."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from framework.api import check, dlpack
from framework.trait.casting import to_int
from framework.trait.dtypes import (
    DTYPES,
    Array,
    DType,
    DTypeLike,
    code_of,
    highest,
    lowest,
    promoted,
)
from framework.trait.kinds import KIND_OF_CODE, Bool, Float, Int, Kind

if TYPE_CHECKING:
    from framework.trait.backend import Backend

_NESTING = (list, tuple, range, deque)
_PYTHON_KINDS: dict[type, type[Kind]] = {float: Float, int: Int, bool: Bool}  # the widest first


def as_array(data: Any) -> Array:
    """As `np.asarray`, which another library's bfloat16 refuses."""
    is_foreign = str(getattr(data, "dtype", "")).endswith(".bfloat16")
    return dlpack.imported(data) if is_foreign else np.asarray(data)


def read_array(data: Any, dtype: DTypeLike | None, backend: Backend[Any]) -> Array:
    """A new array in C order, of a dtype that `backend` has."""
    try:
        array = as_array(data)
    except ValueError as error:
        raise ValueError(f"tensor: the data is not rectangular: {error}") from None
    nested = isinstance(data, _NESTING) or type(data) in _PYTHON_KINDS
    found = set(_element_types([data])) if nested else {_numeric_dtype(data, array)}
    own = _common_dtype(found) if dtype is None else dtype
    narrowed = dtype is None and _stands_for_int(own, backend)
    chosen = check.dtype("tensor", Int if narrowed else own, backend)
    wanted = DTYPES[chosen.name]  # NumPy has equal dtypes that are other objects, such as longlong
    if (nested or narrowed) and code_of(wanted) in "iu" and array.size:
        # NumPy reads a list with ints on both sides of 2**63 as floats, so read it again.
        array = np.array(data, object) if code_of(array.dtype) == "f" else array
        _check_range(array, wanted)
    if code_of(wanted) in "iu" and code_of(array.dtype) == "f":
        array = to_int(array, wanted)
    try:
        with np.errstate(all="ignore"):
            return np.array(array, wanted, order="C").view(wanted)
    except OverflowError:
        raise OverflowError(f"tensor: an int is out of range for {wanted}") from None


def _stands_for_int(dtype: DTypeLike, backend: Backend[Any]) -> bool:
    """NumPy and other backends give int64 unasked, so one that lacks it takes its own Int."""
    return isinstance(dtype, np.dtype) and dtype == "int64" and dtype not in backend.dtypes


def held_by(op: str, array: Array, backend: Backend[Any]) -> Array:
    """`array` as `backend` can take it, with no copy if that is as it is."""
    if _stands_for_int(array.dtype, backend):
        return read_array(array, None, backend)
    check.dtype(op, array.dtype, backend)
    return array


def _element_types(items: Any) -> Iterator[Any]:
    """The kind of each Python number in nested lists, and the dtype of everything else."""
    types = set(map(type, items))
    yield from (_PYTHON_KINDS[each] for each in types if each in _PYTHON_KINDS)
    for item in () if types <= _PYTHON_KINDS.keys() else items:
        if isinstance(item, _NESTING):
            yield from _element_types(item)
        elif type(item) not in _PYTHON_KINDS:
            yield _numeric_dtype(item, item if isinstance(item, np.generic) else np.asarray(item))


def _numeric_dtype(item: Any, array: Array | np.generic) -> DType:
    if code_of(array.dtype) not in KIND_OF_CODE:
        got = f"an array of {array.dtype}" if isinstance(item, np.ndarray) else type(item).__name__
        raise TypeError(f"tensor: expected real numbers, or lists or arrays of them, got {got}")
    if isinstance(item, int) and array.dtype == np.intp:  # an IntEnum, say
        return DTYPES["int64"]  # NumPy's default has 32 bits in WebAssembly
    return array.dtype


def _common_dtype(found: set[Any]) -> DTypeLike:
    """The widest kind. As in an op, Python numbers take the dtype of any arrays of that kind."""
    dtypes = [each for each in found if isinstance(each, np.dtype)]
    for kind in _PYTHON_KINDS.values():
        if alike := [each for each in dtypes if code_of(each) in kind.codes]:
            return promoted(*alike)
        if kind in found:
            return kind
    return Float


def _check_range(values: Array, dtype: DType) -> None:
    # A fraction is cut off, so all that is short of the next whole number fits.
    below, above = lowest(dtype) - 1, highest(dtype) + 1
    suspects = values.flat if values.dtype == object else (int(values.min()), int(values.max()))
    for value in suspects:
        if not below < (value.item() if hasattr(value, "item") else value) < above:
            raise OverflowError(f"tensor: {value} is out of range for {dtype}")
