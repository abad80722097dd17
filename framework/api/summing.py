"""What Python's `sum` of several tensors becomes in generated code."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from framework.api.kinds import NumericT

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def add_up(terms: Iterable[Tensor[NumericT]]) -> Tensor[NumericT]:
    """The sum of one or more tensors, as a tensor of its own."""
    total = None
    for term in terms:
        total = term.clone() if total is None else total + term
    if total is None:
        raise ValueError("cannot add up no tensors")
    return total
