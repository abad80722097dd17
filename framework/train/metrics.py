"""Metrics: functions from a batch's output and target to one number, a mean over its samples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from framework.api.kinds import Float, Int
from framework.api.tensor import Tensor


def accuracy(output: Tensor[Float], target: Tensor[Int]) -> Tensor[Float]:
    """How often the target's class has the highest score. Classes are on axis 1, as in the losses."""
    if output.ndim < 2 or target.shape != output.shape[:1] + output.shape[2:]:
        raise ValueError(
            f"accuracy: needs scores (N, C, ...) and labels (N, ...), "
            f"got {output.shape} and {target.shape}"
        )
    return (output.argmax(1) == target).float().mean()


class Tally:
    """Means over samples, from the means of batches that may differ in size."""

    def __init__(self, parts: Iterable[Mapping[str, Any]] = ()) -> None:
        """Starts from the sum of what other tallies' `totals` gave."""
        self._samples = 0
        self._sums: dict[str, float] = {}
        for part in parts:
            self._include(part["sums"], part["samples"])

    def add(self, means: Mapping[str, float], samples: int) -> None:
        if samples:
            self._include({name: mean * samples for name, mean in means.items()}, samples)

    def _include(self, sums: Mapping[str, float], samples: int) -> None:
        self._samples += samples
        for name, value in sums.items():
            self._sums[name] = self._sums.get(name, 0.0) + value

    def totals(self) -> dict[str, Any]:
        return {"samples": self._samples, "sums": dict(self._sums)}

    def means(self) -> dict[str, float]:
        return {name: value / self._samples for name, value in self._sums.items()}
