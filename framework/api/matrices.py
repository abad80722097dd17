"""Wording for errors about one matrix in a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from framework.trait.kinds import Bool

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def name_matrix(flags: Tensor[Bool]) -> str:
    """The first matrix that is flagged, given one flag for each."""
    if not flags.ndim:
        return "the matrix"
    return f"the matrix at {np.argwhere(flags.numpy())[0].tolist()}"
