"""What the constructors of layers share: checks of their arguments, and their blank parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.api.windows import per_axis
from framework.nn.parameter import Parameter
from framework.trait.dtypes import DTypeLike, Shape
from framework.trait.registry import BackendLike, get_backend

Sizes: TypeAlias = int | Sequence[int]


def size(layer: object, name: str, value: int, least: int = 1) -> int:
    """A count of features, channels or layers."""
    owner = type(layer).__name__
    count = check.integer(owner, name, value)
    if count < least:
        raise ValueError(f"{owner}: {name} must be at least {least}, got {count}")
    return count


def sizes(layer: object, name: str, value: Sizes, rank: int, least: int = 1) -> Shape:
    """One int for each of `rank` axes, which may be given once for all."""
    owner = type(layer).__name__
    given = check.one_of(owner, name, value, check.integer, check.integers)
    return per_axis(owner, name, given, rank, least)


def probability(layer: object, name: str, value: float) -> float:
    owner = type(layer).__name__
    chance = check.number(owner, name, value)
    if not 0 <= chance <= 1:
        raise ValueError(f"{owner}: {name} must be between 0 and 1, got {chance}")
    return chance


def divides(layer: object, name: str, divisor: int, **counts: int) -> None:
    for counted, count in counts.items():
        if count % divisor:
            raise ValueError(
                f"{type(layer).__name__}: {name} = {divisor} must divide {counted} = {count}"
            )


def blank(
    layer: object, shape: Shape, dtype: DTypeLike | None, backend: BackendLike | None
) -> Tensor:
    """A parameter for `reset_parameters` to fill, which until then takes no memory."""
    if dtype is not None:
        check.dtype(type(layer).__name__, dtype, get_backend(backend), Float)
    return Parameter(F.zeros((), dtype=dtype, backend=backend).expand(shape))
