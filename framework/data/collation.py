"""From samples to a batch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.tensor import Tensor
from framework.trait.dtypes import code_of
from framework.trait.registry import BackendLike


def default_collate(samples: Sequence[Any], backend: BackendLike | None = None) -> Any:
    """Tensors, arrays and numbers stacked along a new first axis, inside any tuples and dicts.

    Anything else, such as strings, comes as a list.
    """
    if not len(samples):
        raise ValueError("default_collate: a batch needs at least one sample")
    first = samples[0]
    if isinstance(first, Mapping):
        _same("keys", [sorted(map(str, sample)) for sample in samples])
        return {key: default_collate([each[key] for each in samples], backend) for key in first}
    if isinstance(first, tuple | list):
        _same("lengths", [len(sample) for sample in samples])
        fields = [default_collate(field, backend) for field in zip(*samples, strict=True)]
        return getattr(first, "_make", tuple)(fields)
    if isinstance(first, Tensor | np.ndarray):
        _same("shapes", [np.shape(s) if not isinstance(s, Tensor) else s.shape for s in samples])
        return on_backend(F.stack(samples) if isinstance(first, Tensor) else samples, backend)
    # A bfloat16 is no `np.number`.
    is_float = isinstance(first, np.generic) and code_of(first.dtype) == "f"
    if is_float or isinstance(first, int | float | np.number | np.bool):
        return tensor(list(samples), backend=backend)
    return list(samples)


def on_backend(column: Any, backend: BackendLike | None) -> Any:
    """A tensor stays where it is unless a backend is given; arrays go to the default one."""
    if isinstance(column, Tensor):
        return column if backend is None else column.to_backend(backend)
    if code_of(np.asarray(column[0]).dtype) in "OSU":
        return np.asarray(column).tolist()
    return tensor(column, backend=backend)


def _same(what: str, found: Sequence[object]) -> None:
    for other in found:
        if other != found[0]:
            raise ValueError(
                f"samples in one batch have the {what} {found[0]} and {other}; "
                "give the loader a collate_fn that pads or joins them"
            )
