"""Axes and sizes as models give them, and tensors made from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.kinds import Int
from framework.api.tensor import Tensor
from framework.trait.dtypes import DTYPES, Array, DType, code_of, working_dtype

AnyTensor: TypeAlias = Tensor[Any]
# What `tolist()` gives. Exporters write a vector of one for a scalar, and the other way round.
Plain: TypeAlias = Sequence[float] | float


def numbers(value: Plain | None) -> list[Any]:
    """The elements in order; none for an omitted input."""
    if isinstance(value, Sequence):
        return list(value)
    return [] if value is None else [value]


def ints(value: Plain | None) -> list[int]:
    return [int(each) for each in numbers(value)]


def axis_of(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise IndexError(f"axis {axis} is out of range for {rank} axes")
    return axis % rank


def axes_of(axes: Plain | None, rank: int) -> list[int]:
    """Distinct axes counted from the front; all of them if none are given."""
    found = [axis_of(axis, rank) for axis in ints(axes)]
    if len(set(found)) < len(found):
        raise ValueError(f"axes {ints(axes)} name an axis twice")
    return found or list(range(rank))


def expect_count(name: str, values: Sequence[float], count: int) -> None:
    if len(values) != count:
        raise ValueError(f"{name} needs {count} values, got {list(values)}")


def table(values: Array | Sequence[float], like: AnyTensor) -> AnyTensor:
    """Host values on the backend of `like`. Floats take its dtype, and ints can index."""
    array = np.asarray(values)
    dtype = like.dtype if code_of(array.dtype) == "f" else None
    return tensor(array, dtype=dtype, backend=like.backend.base)


def positions(count: int, like: AnyTensor) -> AnyTensor:
    return F.arange(count, backend=like.backend.base)


def along(vector: AnyTensor, axis: int, rank: int) -> AnyTensor:
    """A vector laid along `axis`, so that it broadcasts over the axes after it."""
    return vector.reshape(vector.numel(), *[1] * (rank - axis - 1))


def portable(dtype: Any) -> Any:
    """`Int` for the name "int64", in which ONNX counts and indexes: a backend may have only int32."""
    return Int if isinstance(dtype, str) and dtype == "int64" else dtype


def widest_float(like: AnyTensor) -> DType:
    return DTYPES["float64" if DTYPES["float64"] in like.backend.base.dtypes else "float32"]


def widened(x: AnyTensor) -> AnyTensor:
    """`x` in a Float dtype that is fit for intermediate values."""
    return x.cast(working_dtype(x.dtype) if code_of(x.dtype) == "f" else widest_float(x))
