"""What the generator knows of an op, kept on the trait's method for it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

Family: TypeAlias = Literal["elementwise", "reduction", "scan", "composite", "loops", "custom"]
Batching: TypeAlias = Literal["broadcast", "leading", "none"]
Method = TypeVar("Method", bound=Callable[..., Any])


class OpRecord(NamedTuple):
    family: Family
    results: int | None  # None if the call decides how many
    # Under `vmap`: whether its inputs broadcast, or each may have one more axis in front.
    batching: Batching
    axes: tuple[int, ...]  # the positions of the arguments that name axes
    shared: Mapping[int, int]  # the rank of each input that only the kernel takes with that axis


def op_record(
    family: Family,
    results: int | None = 1,
    batching: Batching = "none",
    axes: tuple[int, ...] = (),
    shared: Mapping[int, int] = {},
) -> Callable[[Method], Method]:
    def attach(method: Method) -> Method:
        vars(method)["record"] = OpRecord(family, results, batching, axes, shared)
        return method

    return attach


def trait_method(backend: object, op: str) -> Any:
    """The trait's own method for an op of this backend, which has the `record`; None for any other name."""
    methods = (vars(each).get(op) for each in type(backend).__mro__)
    return next((x for x in methods if hasattr(x, "record")), None)


def record_of(backend: object, op: str) -> OpRecord | None:
    return getattr(trait_method(backend, op), "record", None)
