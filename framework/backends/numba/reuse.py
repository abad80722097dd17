"""Writing a result over a donated array."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from framework.backends.numba.runtime.pool import Block
from framework.trait.fusing import Fuser
from framework.trait.tracing import Call, traceable


def _holders(tensor: Any) -> tuple[int, int]:
    """References to a tensor's array and to its base, each read afresh so that none is borrowed."""
    return sys.getrefcount(tensor.primitive), sys.getrefcount(tensor.primitive.base)


_ALONE = _holders(SimpleNamespace(primitive=np.empty(1)[:]))


def is_sole_holder(tensor: Any) -> bool:
    """Every view, buffer export and other tensor holds the array that owns the memory."""
    own, of_base = _holders(tensor)
    array, base = tensor.primitive, tensor.primitive.base
    if own != _ALONE[0] or not (array.flags.c_contiguous and array.flags.writeable):
        return False
    if array.flags.owndata or type(base) is Block:
        return True
    is_ours = type(base) is np.ndarray and (base.flags.owndata or type(base.base) is Block)
    return is_ours and of_base == _ALONE[1]


@functools.cache
def _tracer(method: Callable[..., Any], fuser: type[Fuser[Any]]) -> Callable[..., Any] | None:
    return traceable(method, fuser())


def run(method: Callable[..., Any], fuser: type[Fuser[Any]], arguments: tuple[Any, ...]) -> Any:
    """Run a kernel in place if it is one call of a scalar function, and so reads each input once."""
    trace = _tracer(method, fuser)
    try:
        call = trace(*arguments) if trace else None
    except Exception:  # a hand-written body; or a bad attribute, which will raise again
        call = None
    return call.function.over_a_claim(*call.operands) if type(call) is Call else method(*arguments)
