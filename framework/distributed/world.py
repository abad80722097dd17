"""What the ranks of a data-parallel run do together."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import numpy as np

from framework.api import check
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.gradients import Gradients
from framework.data import fingerprints
from framework.data.loader import DataLoader
from framework.distributed.channel import Channel
from framework.nn.module import Module
from framework.nn.normalization import _RunningNorm
from framework.nn.parameter import assign
from framework.storage.weights import on_host
from framework.trait.dtypes import DTYPES, promoted
from framework.trait.seeding import generator, manual_seed

T = TypeVar("T")


class World:
    """The processes of an mpi4py communicator, or this one alone. `init()` gives the usual one.

    Every rank must call the same methods in the same order. If one does not, or has exited, the
    others raise a `RuntimeError`. One that fails ends the job.
    """

    def __init__(self, communicator: Any = None) -> None:
        alone = communicator is None or communicator.Get_size() == 1
        self._channel = None if alone else Channel(communicator)
        self.rank = self._channel.rank if self._channel else 0
        self.size = self._channel.size if self._channel else 1

    def __repr__(self) -> str:
        return f"<World: rank {self.rank} of {self.size}>"

    def on_first(self, function: Callable[[], T]) -> T:
        """Call `function` on rank 0 alone. Every rank gets its result, or raises its error."""
        if self._channel is None:
            return function()
        try:
            outcome: tuple[Any, Exception | None] = (function() if self.rank == 0 else None), None
        except Exception as error:
            self._channel.broadcast("on_first", (None, error))
            raise
        result, failure = self._channel.broadcast("on_first", outcome)
        if failure is not None:
            raise failure
        return cast(T, result)

    def gather(self, value: T) -> list[T]:
        """Each rank's plain value or array, in the order of the ranks."""
        return self._channel.gather("gather", value) if self._channel else [value]

    def broadcast(self, tensors: Module | Iterable[Tensor[Any]]) -> None:
        """Give a model's parameters and buffers, or any such tensors, the values of rank 0's."""
        if self._channel is None:
            return
        if isinstance(tensors, Module):
            tensors = [*tensors.parameters(), *tensors.buffers()]
        targets = list(tensors)
        self._channel.meet("broadcast", _layout(targets))
        for target in targets:
            values = self._channel.broadcast("broadcast", None if self.rank else on_host(target))
            if self.rank:
                assign(target, tensor(values, backend=target.backend))

    def separate_randomness(self) -> None:
        """Reseed each rank differently, from rank 0's generator, so that their dropout differs."""
        if self._channel is not None:
            manual_seed(self.on_first(lambda: int(generator().integers(2**62))) + self.rank)

    def shard(self, loader: DataLoader) -> DataLoader:
        """A loader of this rank's share of each batch, in rank 0's order. Alone, it is `loader`."""
        if self._channel is None:
            return loader
        sizes = len(loader.dataset), loader.batch_size, loader.drop_last
        (first_sizes, first), *others = self.gather((sizes, fingerprints.take(loader.dataset)))
        for rank, (sizes, data) in enumerate(others, 1):
            if sizes != first_sizes:
                raise RuntimeError(
                    f"shard: the samples, batch_size and drop_last are {first_sizes} on rank 0, "
                    f"but {sizes} on rank {rank}"
                )
            if difference := fingerprints.difference(data, first | {"drawn_from": None}):
                raise ValueError(
                    f"shard: ranks must have one dataset, but rank {rank} has {difference}"
                )
        sharded = loader._share(self.rank, self.size)
        place = self.on_first(lambda: (loader.shuffle, loader.seed, loader.epoch, loader.position))
        sharded.shuffle, sharded.seed, sharded.epoch, sharded.position = place
        return sharded

    def average(
        self, grads: Gradients, parameters: Module | Iterable[Tensor[Float]], weight: float = 1.0
    ) -> Gradients:
        """The weighted mean of the ranks' gradients of these parameters, sent as one buffer.

        A parameter that only some ranks used counts as zeros on the others. Given a model, this
        also gives every rank the mean of its normalisation layers' running statistics.

        Args:
            weight: What this rank's loss was divided by: usually `loader.weight` samples.
        """
        weight = check.number("average", "weight", weight)
        check.holds("average", 0 <= weight < np.inf, "a finite weight >= 0", weight=weight)
        listed = parameters.parameters() if isinstance(parameters, Module) else parameters
        tracked = [parameter for parameter in dict.fromkeys(listed) if parameter.requires_grad]
        if self._channel is None:
            return grads.select(tracked)

        # Each gradient times the weight, then whether each was used, then the weight.
        ends = np.cumsum([0, *(parameter.numel() for parameter in tracked)]).tolist()
        dtype = promoted(DTYPES["float32"], *{parameter.dtype for parameter in tracked})
        packed = np.zeros(ends[-1] + len(tracked) + 1, dtype)
        packed[-1] = weight
        for place, parameter in enumerate(tracked):
            if weight and parameter in grads:
                part = packed[ends[place] : ends[place + 1]].reshape(parameter.shape)
                np.multiply(on_host(grads[parameter]), weight, out=part, dtype=dtype)
                packed[ends[-1] + place] = 1
        total = self._channel.sum("average", packed)
        if total[-1] == 0:
            raise ValueError("average: the weight is 0 on every rank")
        if isinstance(parameters, Module):
            self._join_statistics(parameters, weight)
        means = total[: ends[-1]] / total[-1]
        return Gradients.from_dict(
            {
                p: tensor(means[ends[at] : ends[at + 1]].reshape(p.shape), p.dtype, p.backend)
                for at, p in enumerate(tracked)
                if total[ends[-1] + at]
            }
        )

    def _join_statistics(self, model: Module, weight: float) -> None:
        """Each rank has updated them from its own share of the batch."""
        if self._channel is None:
            return
        layers = [m for m in model.modules() if isinstance(m, _RunningNorm) and m.training]
        if not (buffers := [buffer for layer in layers for buffer in layer.buffers()]):
            return
        own = np.concatenate([*(on_host(each).ravel() for each in buffers), [1.0]], dtype=float)
        total = self._channel.sum("statistics", own * weight if weight else np.zeros_like(own))
        ends = np.cumsum([buffer.numel() for buffer in buffers])
        for buffer, mean in zip(buffers, np.split(total / total[-1], ends)[:-1], strict=True):
            values = (mean if buffer.kind is Float else mean.round()).astype(buffer.dtype)
            assign(buffer, tensor(values.reshape(buffer.shape), backend=buffer.backend))


def _layout(tensors: list[Tensor[Any]]) -> list[tuple[object, ...]]:
    return [(each.shape, each.dtype.name) for each in tensors]
