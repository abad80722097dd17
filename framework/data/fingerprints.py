"""Telling whether another process has the same samples, without reading all of them.

A dataset's own `__getitem__` is never called, as it may draw random numbers or be slow.
"""

from __future__ import annotations

import reprlib
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from framework.api.tensor import Tensor
from framework.data.datasets import Dataset, Subset, TensorDataset
from framework.storage import fields
from framework.trait.dtypes import code_of

_ROWS = 16  # of each column or list
_DEEPEST = 8  # datasets inside datasets, and containers inside a sample
_TOLERANCE = 1e-4  # another machine may round differently as it prepares the data


def sources(dataset: object, depth: int = 0) -> Iterator[object]:
    """A dataset, and those of ours that it wraps or joins."""
    yield dataset
    if isinstance(dataset, Subset):
        yield from sources(dataset.dataset, depth)
    elif depth < _DEEPEST:
        for value in getattr(dataset, "__dict__", {}).values():
            for item in value[:_ROWS] if isinstance(value, list | tuple) else [value]:
                if isinstance(item, Subset | TensorDataset):
                    yield from sources(item, depth + 1)


def take(dataset: Dataset) -> dict[str, Any]:
    """A checksum of which samples it has, and sums over a few of them."""
    indices, drawn_from = 0, None
    sums: list[list[float]] = []
    for source in sources(dataset):
        if isinstance(source, Subset):
            indices = zlib.crc32(np.asarray(source.indices, "<i8").tobytes(), indices)
            drawn_from = drawn_from or source._drawn_from
        elif isinstance(source, TensorDataset):
            sums += [each for column in source.tensors for each in _of_rows(column)]
        elif type(source) in (list, tuple) or isinstance(source, np.ndarray | Tensor):
            sums += _of_rows(source)
    return {"indices": indices, "sums": sums, "drawn_from": drawn_from}


def _of_rows(rows: Any) -> list[list[float]]:
    places = np.linspace(0, len(rows) - 1, min(len(rows), _ROWS)).astype(int).tolist()
    return [each for place in places for each in _of_sample(rows[place], 0)]


def _of_sample(sample: Any, depth: int) -> Iterator[list[float]]:
    """For each array, a sum that depends on the order, and how far that may be off."""
    if isinstance(sample, Mapping | tuple | list) and depth < _DEEPEST:
        items = (
            [sample[key] for key in sorted(sample, key=str)]
            if isinstance(sample, Mapping)
            else sample
        )
        for item in items[:_ROWS]:
            yield from _of_sample(item, depth + 1)
    elif isinstance(sample, Tensor | np.ndarray | np.generic | int | float):
        # Not text, which is often a path, and so changes when the data is moved.
        if code_of((values := np.asarray(sample)).dtype) in "biuf":
            bounded = np.nan_to_num(values.astype(np.float64).ravel()).clip(-1e30, 1e30)
            terms = bounded * np.linspace(1, 2, values.size)
            slack = _TOLERANCE * np.abs(terms).sum() if code_of(values.dtype) == "f" else 0.25
            yield [float(terms.sum()), float(slack)]


def difference(own: Mapping[str, Any], other: Any) -> str | None:
    """What is not the same, and what to do about it."""
    other = fields.mapping("the data's fingerprint", other, *own)
    if own["indices"] != other["indices"]:
        advice = "another split of the data; give random_split a seed"
        if isinstance(state := other["drawn_from"], dict) and state != own["drawn_from"]:
            advice += f", or for that split call fw.set_rng_state({_shown(state)}) just before it"
        return advice
    sums = [
        [fields.number("a sum of the data", x) for x in fields.sequence("the data's sums", pair, 2)]
        for pair in fields.sequence("the data's sums", other["sums"])
    ]
    pairs = zip(own["sums"], sums, strict=False)
    if len(sums) != len(own["sums"]) or any(abs(a - b) > p + q for (a, p), (b, q) in pairs):
        return "other samples; seed whatever makes or splits the data, as with fw.manual_seed"
    return None


def _shown(state: dict[str, Any]) -> str:
    short = reprlib.Repr()  # a whole random state, but not all of a damaged one
    short.maxlong, short.maxdict, short.maxlevel = 50, 8, 2
    return short.repr(state)
