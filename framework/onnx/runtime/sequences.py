"""Sequences of tensors, which are tuples, and optional values, which may be None."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from framework.onnx.runtime.arguments import AnyTensor

Tensors: TypeAlias = tuple[AnyTensor, ...]


def sequence_of(*tensors: AnyTensor) -> Tensors:
    return tensors


def _place(position: int, length: int, last: int) -> int:
    if not -length <= position <= last:
        raise IndexError(f"position {position} is out of range for a sequence of {length}")
    return position + length if position < 0 else position


def sequence_insert(sequence: Tensors, x: AnyTensor, position: int | None = None) -> Tensors:
    place = len(sequence) if position is None else _place(position, len(sequence), len(sequence))
    return (*sequence[:place], x, *sequence[place:])


def sequence_erase(sequence: Tensors, position: int = -1) -> Tensors:
    place = _place(position, len(sequence), len(sequence) - 1)
    return sequence[:place] + sequence[place + 1 :]


def sequence_length(sequence: Tensors) -> int:
    return len(sequence)


def split_to_sequence(
    x: AnyTensor, split: int | Sequence[int] | None = None, axis: int = 0, keepdims: int = 1
) -> Tensors:
    if split is not None:
        return x.split(split, axis)
    return tuple(part.unsqueeze(axis) if keepdims else part for part in x.unbind(axis))


def is_present(value: Any) -> bool:
    return value is not None


def optional_of(value: Any = None) -> Any:
    return value


def element_of(value: Any) -> Any:
    if value is None:
        raise ValueError("the optional value is empty")
    return value
