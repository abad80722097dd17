"""What a loss or a metric is a mean over, so that batches and ranks can be joined without error."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from framework.api import functional as F
from framework.api.kinds import Int
from framework.api.tensor import Tensor
from framework.autodiff.levels import no_grad
from framework.nn.loss import CrossEntropyLoss, NLLLoss
from framework.storage.weights import on_host
from framework.train.metrics import IGNORED, accuracy
from framework.trait.dtypes import epsilon, is_narrow
from framework.trait.seeding import get_rng_state, set_rng_state

Measure = Callable[[Any, Any], Any]

_OVER_LABELS = (F.cross_entropy, F.nll_loss, accuracy)
_TRIALS = 3  # how many batches an unknown function is tried on


class Mean:
    """A loss or a metric that gives its value for a batch with that value's weight."""

    def __init__(self, name: str, function: Measure) -> None:
        self.name, self.function = name, function
        self._trials = _TRIALS
        self._may_be_a_sum = True

    def __call__(self, output: Any, target: Any, samples: int) -> tuple[Any, float, bool]:
        """The value, its weight, and whether that is only assumed."""
        value = self.function(output, target)
        if is_pair := isinstance(value, tuple) and len(value) == 2:
            value, weight = value[0], float(value[1])
            if not 0 <= weight < math.inf:
                raise ValueError(f"Trainer: {self.name} gave the weight {weight}")
        if isinstance(value, Tensor) and value.numel() != 1:
            raise ValueError(
                f"Trainer: {self.name} gave shape {value.shape}, not the mean of the batch"
            )
        if is_pair:
            return value, weight, False
        options = label_options(self.function)
        return value, _weight(output, target, samples, options or {}), options is None

    def refuse_a_sum(self, output: Any, target: Any, value: Any) -> None:
        """Once: a mean is the same for a batch that has every sample twice."""
        if self._may_be_a_sum and _have_rows(output, target):
            self._may_be_a_sum = False
            twice = self._try([(F.cat([x.detach()] * 2) for x in (output, target))])
            if twice and (once := float(value)) and math.isclose(twice[0], 2 * once, rel_tol=0.01):
                raise self._refusal("is a sum over the batch")

    def refuse_all_but_a_mean(self, output: Any, target: Any, value: Any) -> None:
        """On the first few batches: the means of two parts give that of the whole."""
        if not (self._trials and _have_rows(output, target) and len(target) > 1):
            return
        self._trials -= 1
        if not (whole := float(value)):
            return
        cuts = slice(len(target) // 2), slice(len(target) // 2, None)
        parts = [(output.detach()[cut], target.detach()[cut]) for cut in cuts]
        weights = [_weight(scores, labels, len(labels), {}) for scores, labels in parts]
        if all(weights) and (means := self._try(parts)):
            joined = np.average(means, weights=weights)
            tolerance = 10 * epsilon(output.dtype) if is_narrow(output.dtype) else 1e-3
            if abs(joined - whole) > tolerance * max(map(abs, means)) + 1e-6:
                found = f"is {whole:.4g} for a batch, but {joined:.4g} on average for its halves"
                raise self._refusal(found)

    def _try(self, batches: list[Any]) -> list[float]:
        """The function's values; none if they are random, or if it needs the real batch."""
        random = get_rng_state()
        try:
            with no_grad():
                values = [float(self.function(*batch)) for batch in batches]
        except Exception:
            values = []
        if get_rng_state() != random:
            set_rng_state(random)
            return []
        return values if all(map(math.isfinite, values)) else []

    def _refusal(self, found: str) -> ValueError:
        return ValueError(
            f"Trainer: {self.name} {found}, so its batches cannot be averaged by their samples. "
            "Return a mean over the samples, or a pair: the mean, and what it was divided by"
        )


def label_options(function: Measure) -> dict[str, Any] | None:
    """The options of one of our means over labels, or None for any other function."""
    options: dict[str, Any] = {}
    if type(function) in (CrossEntropyLoss, NLLLoss):
        options = vars(function)
    else:
        if isinstance(function, functools.partial) and not function.args:
            options = function.keywords
            function = function.func
        if not any(function is known for known in _OVER_LABELS):
            return None
    return options if options.get("reduction", "mean") == "mean" else None


def _weight(output: Any, target: Any, samples: int, options: Mapping[str, Any]) -> float:
    """The total weight of the labels, where the output has scores for them; else the samples."""
    both = isinstance(output, Tensor) and isinstance(target, Tensor)
    if not (both and target.kind is Int and output.numel() > target.numel()):
        return samples
    labels = on_host(target)
    counted = labels[labels != options.get("ignore_index", IGNORED)]
    if (classes := options.get("weight")) is None:
        return int(counted.size)
    return float(on_host(classes)[counted].sum(dtype=np.float64))


def _have_rows(output: Any, target: Any) -> bool:
    both = isinstance(output, Tensor) and isinstance(target, Tensor)
    return both and output.shape[:1] == target.shape[:1] != ()
