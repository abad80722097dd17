"""Writing a result over a donated array."""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

import numpy as np

from framework.backends.numba.runtime.pool import Block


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
