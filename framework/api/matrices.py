"""Wording for errors about one matrix in a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from framework.api.index_checks import every_entry
from framework.trait.kinds import Bool

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def name_matrix(flags: Tensor[Bool]) -> str:
    """The first matrix that is flagged, given one flag for each."""
    if not (entries := every_entry(flags)).ndim:
        return "the matrix"
    return f"the matrix at {np.argwhere(entries)[0].tolist()}"
