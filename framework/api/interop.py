"""Tensors from and to Python values, NumPy arrays, DLPack and pickle.

Data is copied in both directions, so that no array a user holds shares memory with a tensor.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from framework.api import check, dlpack, operands
from framework.api.kinds import KindT
from framework.api.reading import read_array
from framework.trait.dtypes import Array, DTypeLike, code_of
from framework.trait.registry import BackendLike, get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

_DLPACK_CPU = (1, 0)


def tensor(
    data: Any, dtype: DTypeLike | None = None, backend: BackendLike | None = None
) -> Tensor[Any]:
    """An untracked tensor with a copy of `data`: nested lists, a scalar, an array or a tensor.

    Python floats give float32 and ints int64; an array or a tensor keeps its dtype, and a tensor
    its backend. On a backend with no int64, ints and int64 arrays give int32, which they must fit.
    """
    if backend is None and hasattr(data, "primitive"):
        backend = data.backend.base
    target = get_backend(backend)
    return operands.wrap(target, target.from_host(read_array(data, dtype, target)))


def from_dlpack(source: Any, backend: BackendLike | None = None) -> Tensor[Any]:
    """A tensor with a copy of any object that supports DLPack."""
    if not hasattr(source, "__dlpack__"):
        is_capsule = type(source).__name__ == "PyCapsule"
        remedy = "pass the array that it was made from" if is_capsule else "use fw.tensor(...)"
        raise TypeError(f"from_dlpack: {check.type_name(source)} has no __dlpack__; {remedy}")
    return tensor(dlpack.imported(source), backend=backend)


def _host_view(x: Tensor[Any]) -> Array:
    return x.backend.to_host(x.primitive)


def to_numpy(x: Tensor[Any]) -> Array:
    """A copy of the values as a NumPy array."""
    return np.array(_host_view(x), order="C")


def to_array(x: Tensor[Any], dtype: Any = None, copy: bool | None = None) -> Array:
    if copy is not False:
        return np.array(_host_view(x), dtype, order="C")
    view = np.asarray(_host_view(x), dtype, copy=False).view()
    view.flags.writeable = False
    return view


def array_function(
    x: Tensor[Any], function: Any, types: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """NumPy's functions get arrays. Given a tensor, `np.sum` would call its `sum(axis=...)`."""

    def as_array(value: Any) -> Any:
        if not isinstance(value, type(x)):
            return value
        array = to_numpy(value)
        array.flags.writeable = False  # so that `out=x` fails, rather than filling a copy
        return array

    # NumPy converts the tensors in lists itself, once it is past its dispatch.
    undispatched = getattr(function, "__wrapped__", function)
    return undispatched(*map(as_array, args), **{k: as_array(v) for k, v in kwargs.items()})


def tolist(x: Tensor[Any]) -> Any:
    """The values as nested Python lists, or as a number for a 0-d tensor."""
    return _host_view(x).tolist()


def item(x: Tensor[Any]) -> Any:
    """The only element, as a Python number."""
    return _only_element("item", x)


def _only_element(op: str, x: Tensor[Any]) -> Any:
    if x.numel() != 1:
        raise ValueError(f"{op}: a tensor of shape {x.shape} is not one number")
    return _host_view(x).item()


def to_float(x: Tensor[Any]) -> float:
    return float(_only_element("float", x))


def to_int(x: Tensor[Any]) -> int:
    return int(_only_element("int", x))


def to_index(x: Tensor[Any]) -> int:
    if code_of(x.dtype) not in "iu" or x.shape:
        raise TypeError(f"only a 0-d Int tensor is an index, not {x.dtype} of shape {x.shape}")
    return int(item(x))


def to_bool(x: Tensor[Any]) -> bool:
    if x.numel() != 1:
        raise ValueError(f"a tensor of shape {x.shape} has no truth value; use .any() or .all()")
    return bool(item(x))


def to_dlpack(x: Tensor[Any], *, copy: bool | None = None, **options: Any) -> Any:
    if copy is False:
        raise BufferError("a tensor never shares its memory, so DLPack needs a copy")
    return dlpack.exported(to_numpy(x), **options)


def dlpack_device(x: Tensor[Any]) -> tuple[int, int]:
    return _DLPACK_CPU


def _is_leaf(op: str, x: Tensor[Any]) -> bool:
    recorder = x.backend.recorder
    if recorder is not None and not recorder.is_leaf(x):
        raise ValueError(f"{op}: a graph of gradients cannot be copied; call .detach() first")
    return recorder is not None


def reduce_for_pickle(x: Tensor[Any]) -> tuple[Any, ...]:
    return unpickle, (to_numpy(x), x.backend.base.name, _is_leaf("pickle", x))


def unpickle(array: Array, backend: str, tracked: bool) -> Tensor[Any]:
    """Stored pickles name this function and its arguments, so neither may change."""
    x = tensor(array, backend=backend)
    return x.require_grad() if tracked else x


def deep_copy(x: Tensor[KindT], memo: dict[int, Any]) -> Tensor[KindT]:
    values: Tensor[Any] = x.detach().clone()
    copied: Tensor[Any] = values.require_grad() if _is_leaf("deepcopy", x) else values
    return copied
