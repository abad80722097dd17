"""Datasets: anything with a length that gives a sample for an index."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, Protocol

import numpy as np

from framework.api.interop import tensor
from framework.api.tensor import Tensor
from framework.trait.dtypes import Array, code_of
from framework.trait.seeding import generator, get_rng_state


class Dataset(Protocol):
    """A list will do. A sample is a tensor, an array or a number, or a tuple or dict of them."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Any: ...


class TensorDataset(Dataset):
    """Tensors or arrays whose first axes are equally long. A sample is a row of each.

    Arrays are not copied, so a memory map stays on disk. A loader takes a whole batch at once.
    """

    def __init__(self, *tensors: Any) -> None:
        self.tensors = tuple(map(_column, tensors))
        shapes = [column.shape for column in self.tensors]
        if len({shape[:1] for shape in shapes}) != 1 or not shapes[0]:
            raise ValueError(f"TensorDataset: needs equally long first axes, got shapes {shapes}")

    def __len__(self) -> int:
        return len(self.tensors[0])

    def __getitem__(self, index: int | Array) -> tuple[Any, ...]:
        return tuple(column[index] for column in self.tensors)


def _column(data: Any) -> Tensor[Any] | Array:
    if isinstance(data, Tensor):
        return data.detach()
    if isinstance(data, np.ndarray):
        return data
    if isinstance(data, list | tuple) and data and isinstance(data[0], str):
        return np.array(data, object)
    return tensor(data, backend="numpy").numpy()


class Subset(Dataset):
    """The samples of a dataset at some indices."""

    # From a `random_split` with no seed: the random state, and whether chance alone had set that.
    _drawn_from: dict[str, Any] | None = None
    _is_by_chance = False

    def __init__(self, dataset: Dataset, indices: Sequence[int] | Array | Tensor[Any]) -> None:
        chosen, size = np.asarray(indices), len(dataset)
        if chosen.ndim != 1 or (chosen.size and code_of(chosen.dtype) not in "iu"):
            raise TypeError(f"Subset: expected a list of ints, got {chosen.dtype} {chosen.shape}")
        for index in chosen[(chosen < -size) | (chosen >= size)][:1]:
            raise IndexError(f"Subset: index {index} is out of range for {size} samples")
        self.dataset, self.indices = dataset, chosen.astype(np.int64)

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Any:
        return self.dataset[int(self.indices[index])]


def random_split(
    dataset: Dataset, lengths: Sequence[int] | Sequence[float], seed: int | None = None
) -> list[Subset]:
    """Subsets that share no sample, given their sizes, or fractions that add up to 1.

    Args:
        seed: Fixes the split. Without one, `fw.manual_seed` does.
    """
    size = len(dataset)
    sizes = [int(length) for length in lengths]
    are_fractions = any(isinstance(length, float | np.floating) for length in lengths)
    if are_fractions and math.isclose(sum(lengths), 1, rel_tol=1e-6):
        sizes = [math.floor(size * fraction) for fraction in lengths]
        for spare in range(size - sum(sizes)):
            sizes[spare % len(sizes)] += 1
    elif sizes != list(lengths):
        raise ValueError(f"random_split: fractions must add up to 1; got {lengths}")
    if sum(sizes) != size or min(lengths, default=0) < 0:
        raise ValueError(
            f"random_split: the lengths must add up to {size}, or as fractions to 1; got {lengths}"
        )
    state = get_rng_state()
    order = (generator() if seed is None else np.random.default_rng(seed)).permutation(size)
    subsets = [Subset(dataset, order[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))]
    if seed is None:
        for subset in subsets:
            subset._drawn_from, subset._is_by_chance = state, is_unseeded()
    return subsets


def is_unseeded() -> bool:
    """Whether another process would draw other numbers. NumPy's own seeds have 128 bits."""
    seeds: Any = generator().bit_generator.seed_seq
    return isinstance(seeds.entropy, int) and seeds.entropy.bit_length() > 96


def rows_at(dataset: Dataset, indices: Array) -> tuple[Any, ...] | None:
    """A batch in one step, or None if each sample must be asked for, as in a subclass."""
    lookup: object = type(dataset).__getitem__
    if isinstance(dataset, Subset) and lookup is Subset.__getitem__:
        return rows_at(dataset.dataset, dataset.indices[indices])
    if isinstance(dataset, TensorDataset) and lookup is TensorDataset.__getitem__:
        return dataset[indices]
    return None
