"""What the generator knows of an op, kept on the trait's method for it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

Family: TypeAlias = Literal["elementwise", "reduction", "scan", "composite", "loops", "custom"]
Method = TypeVar("Method", bound=Callable[..., Any])


class OpRecord(NamedTuple):
    family: Family
    results: int | None  # None if the call decides how many


RECORDS: dict[str, OpRecord] = {}


def op_record(family: Family, results: int | None = 1) -> Callable[[Method], Method]:
    """Enter a method of the trait in `RECORDS`, under its name."""

    def enter(method: Method) -> Method:
        RECORDS[method.__name__] = OpRecord(family, results)
        return method

    return enter
