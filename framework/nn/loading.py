"""Filling a model's tensors from a state dict: all of them, or none."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from framework.api.interop import tensor
from framework.api.reading import as_array
from framework.api.tensor import Tensor
from framework.nn.parameter import assign, is_parameter
from framework.trait.dtypes import Array, code_of

_COUNT = "num_batches_tracked"


class IncompatibleKeys(NamedTuple):
    """What `load_state_dict(..., strict=False)` passed over."""

    missing_keys: list[str]
    unexpected_keys: list[str]


def load(
    targets: Mapping[str, Tensor[Any]], state: Mapping[str, Any], strict: bool
) -> IncompatibleKeys:
    """Assign each of `targets` its entry of `state`, once every entry is known to fit."""
    if not isinstance(state, Mapping):
        raise TypeError(
            f"load_state_dict: expected a mapping of names to tensors, not {type(state).__name__}"
        )
    # Files hold a tied weight under just one of its names.
    given = {id(target) for name, target in targets.items() if name in state}
    # Many files leave out a normalisation's count of batches. As in PyTorch, it then stays.
    given |= {
        id(target)
        for name, target in targets.items()
        if _is_count(name, target) and f"{name.removesuffix(_COUNT)}running_mean" in state
    }
    keys = IncompatibleKeys(
        [name for name, target in targets.items() if id(target) not in given],
        [name for name in state if name not in targets],
    )
    faults = []
    if strict:
        faults += [f"{name}: missing" for name in keys.missing_keys]
        faults += [f"{name}: unexpected" for name in keys.unexpected_keys]

    staged: dict[int, tuple[str, Tensor[Any]]] = {}
    for name, target in targets.items():
        if name not in state:
            continue
        try:
            values = _fitted(
                _count(state[name]) if _is_count(name, target) else state[name], target
            )
        except (TypeError, ValueError, OverflowError) as error:
            faults.append(f"{name}: {error}")
            continue
        first, earlier = staged.setdefault(id(target), (name, values))
        if first != name and not np.array_equal(earlier, values, equal_nan=True):
            faults.append(f"{name}: is tied to {first}, but their values differ")
    if faults:
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise ValueError(f"load_state_dict: the state does not fit, so nothing was loaded:{lines}")

    for name, values in staged.values():
        assign(targets[name], values)
    return keys


def _is_count(name: str, target: Tensor[Any]) -> bool:
    return name.rpartition(".")[2] == _COUNT and target.shape == () and code_of(target.dtype) == "i"


def _count(entry: Any) -> Any:
    """Converters give it an axis, or the Float dtype of the rest."""
    found = as_array(entry)
    if found.shape not in ((), (1,)) or code_of(found.dtype) not in "iuf":
        return entry
    return np.asarray(int(np.nan_to_num(found).item()))


def _fitted(entry: Any, target: Tensor[Any]) -> Tensor[Any]:
    """An entry on the backend of its target, and in its dtype."""
    found = entry.detach() if isinstance(entry, Tensor) else as_array(entry)
    if code_of(found.dtype).replace("u", "i") != code_of(target.dtype).replace("u", "i"):
        raise TypeError(f"holds {found.dtype}, but the model has {target.dtype}")
    if found.shape != target.shape:
        raise ValueError(f"has shape {found.shape}, but the model has {target.shape}")
    # bfloat16 is as wide as float16, and reaches further.
    may_not_fit = found.dtype != target.dtype and found.dtype.itemsize >= target.dtype.itemsize
    if may_not_fit and is_parameter(target):
        _check_range(np.asarray(found), target)
    if isinstance(found, Tensor) and found.backend is target.backend.base:
        return found.cast(target.dtype)
    return tensor(found, target.dtype, target.backend.base)


def _check_range(values: Array, target: Tensor[Any]) -> None:
    largest = np.max(np.abs(values), initial=0, where=np.isfinite(values))
    with np.errstate(over="ignore"):
        if np.isinf(largest.astype(target.dtype)):
            raise OverflowError(
                f"reaches {float(largest):g}, which is too large for {target.dtype}"
            )
