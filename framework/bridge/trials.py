"""What a call's results are like, found by running it on made-up data.

An op is only a function, and nothing else can say what shapes it gives.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple

import torch

from framework.bridge.calls import Call, Flags, parsed
from framework.bridge.hosts import CPU
from framework.bridge.running import Outline, Run
from framework.trait.dtypes import Shape


class Form(NamedTuple):
    shape: Shape
    dtype: Any
    device: Any


class Findings(NamedTuple):
    shapes: list[list[int | None]]  # None for a size that depends on the data
    dtypes: list[Any]
    outline: Outline
    is_random: bool


class _Trial(Run):
    __slots__ = ()

    def _new_seed(self) -> int:
        return 0  # PyTorch's stream must not move


def example_of(size: Any) -> int:
    """The value that a symbolic size had when it was traced. One from data gets a made-up value."""
    if isinstance(size, int):
        return size
    hint: int | None = size.node.hint
    return 37 + zlib.crc32(str(size).encode()) % 64 if hint is None else hint


def findings(
    call: Call, tensors: Sequence[Any], wanted: Flags, value_of: Callable[[Any], int] = example_of
) -> Findings:
    """`value_of` says what each size is to be."""
    forms = tuple([Form(tuple(map(value_of, x.shape)), x.dtype, x.device) for x in tensors])
    return _findings(call.op, call.text(), tuple(map(value_of, call.sizes)), forms, wanted)


@lru_cache(4096)
def _findings(
    op: Callable[..., Any], text: str, sizes: Shape, forms: tuple[Form, ...], wanted: Flags
) -> Findings:
    # A new thread is outside whatever tracing, transforms and autocast this one is in.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_from_trials, parsed(op, text, sizes), forms, wanted).result()


def _from_trials(call: Call, forms: Sequence[Form], wanted: Flags) -> Findings:
    found, errors = list[Findings](), []
    for fill in (_varied, _level):
        try:
            found.append(_from_trial(call, [*_made_up(forms, fill)], wanted))
        except (ValueError, IndexError, ArithmeticError) as error:  # it may be for the values
            errors.append(error)
    if not found:
        errors[0].add_note(f"{call.name} was run on made-up data, to find its results' shapes.")
        raise errors[0]
    first, last = found[0], found[-1]
    if [*map(len, first.shapes)] != [*map(len, last.shapes)]:
        raise ValueError(f"{call.name}: its results' number or ranks depend on the data")
    shapes = [
        [a if a == b else None for a, b in zip(*pair, strict=True)]
        for pair in zip(first.shapes, last.shapes, strict=True)
    ]
    return first._replace(shapes=shapes, is_random=first.is_random or last.is_random)


def _from_trial(call: Call, tensors: list[Any], wanted: Flags) -> Findings:
    run = _Trial(call, tensors, wanted)
    shapes, dtypes = [list(x.shape) for x in run.results], [x.dtype for x in run.results]
    return Findings(shapes, dtypes, run.outline, run.seed is not None)


def _made_up(forms: Sequence[Form], fill: Callable[[Any], Any]) -> Iterator[Any]:
    for shape, dtype, place in forms:
        is_real = place.type != "meta" and (place.type != "cuda" or torch.cuda.is_available())
        yield fill(torch.empty(shape, dtype=dtype, device=place if is_real else CPU))


def _varied(x: Any) -> Any:
    """Valid as indices, probabilities and positive definite matrices."""
    if not x.is_floating_point():
        return x.fill_(x.dtype is torch.bool)
    is_square = x.ndim > 1 and x.shape[-1] == x.shape[-2] > 0
    most = 1 / (2 * x.shape[-1]) if is_square else 1
    x.uniform_(most / 16, most, generator=torch.Generator(x.device).manual_seed(0))
    if is_square:
        x.diagonal(0, -2, -1).fill_(1)
    return x


def _level(x: Any) -> Any:
    """Valid as divisors and counts, and unlike `_varied` in all that a result's size may rest on."""
    return x.fill_(not x.is_floating_point() and x.dtype is not torch.bool)
