"""Checks of a loops op against its own body, run as serial Python."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from framework.testing import noise
from framework.testing import trials as t
from framework.testing.serial import REFUSALS, Run, Settings
from framework.testing.serial_outcome import ending_soon, is_from_a_kernel, outcome
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Standing, Trial
from framework.testing.verdict import Truth, judge, noise_of
from framework.trait.dtypes import Array, code_of, highest, lowest

_BAD_FLOATS = (math.nan, math.inf, -math.inf)
# The last is a valid index to a kernel that drops its upper half.
_BAD_INTS = (-1, 1_000_003, 2**32)


def _truth(subject: Subject, trial: Trial, exact: Run) -> Truth:
    settings = subject.serial_settings(trial)

    def run(near: Trial, settings: Settings = settings) -> list[Array]:
        found = outcome(subject.op, near.arguments, settings)
        if isinstance(found, Exception):
            raise RefusedError(str(found))
        return found.results

    def slack() -> list[Array]:
        rough = partial(run, trial, replace(settings, rounding=noise.rounded))
        found = noise_of(subject, trial, rough, exact.results)
        return [np.where(np.isfinite(x), x, 0) for x in found]

    return Truth(exact.results, run, slack)


def _against_serial(subject: Subject, trial: Trial) -> int | None:
    """How many values were compared; None if the op and the body raised the same."""
    __tracebackhide__ = True
    try:
        got = subject.result(trial)
    except RefusedError as refusal:
        # A kernel's error is a refusal only where the body raises it too.
        assert refusal.__cause__ is not None
        return None if is_from_a_kernel(subject.op, refusal.__cause__) else 0
    found = subject.serial(trial)
    if isinstance(found, REFUSALS):
        subject.fail(trial, f"the serial run raises {found!r}, and the op does not")
    if isinstance(found, Exception):
        return 0
    return judge(subject, trial, got, _truth(subject, trial, found), "differs from the serial run")


def check_serial(subject: Subject) -> int:
    """Over the usual trials, the smallest first. Empty inputs alone would prove nothing."""
    offered = {*t.trials(subject.op, subject.dtype), *(trial for trial, _ in subject.accepted())}
    compared = 0
    for trial in sorted(offered, key=lambda each: (sum(x.size for x in each.flat()), str(each))):
        count = _against_serial(subject, trial) or 0
        compared += count if all(x.size for x in trial.flat()) else 0
    return compared


def _bad_values(subject: Subject, usual: Trial, x: Array) -> list[float]:
    if code_of(x.dtype) in "fb":
        return list(_BAD_FLOATS) if code_of(x.dtype) == "f" else []
    held = subject.tensor(x).dtype
    # An index that is one too large is the likeliest to slip through.
    sizes = {size for array in (*usual.flat(), *subject.result(usual)) for size in array.shape}
    values = sorted({*_BAD_INTS, *sizes, max(sizes, default=0) + 1})
    return [value for value in values if lowest(held) <= value <= highest(held)]


def _spoiled(subject: Subject, usual: Trial) -> Iterator[Trial]:
    """With one bad element: the first of an input, and then another."""
    random = np.random.default_rng(0)
    for name, given in usual.arrays.items():
        *others, x = t.as_list(given) or [None]
        for value in [] if x is None else _bad_values(subject, usual, x):
            for place in sorted({0, int(random.integers(x.size))}):
                changed = x.copy()
                changed.flat[place] = value
                item = [*others, changed] if isinstance(given, list) else changed
                yield Trial({**usual.arrays, name: item}, usual.attrs, Standing.GUESSED)


def check_bad_values(subject: Subject) -> int:
    """Whatever the domain says, these give the serial run's values or its error."""
    op, compared, variants = subject.op, 0, subject.variants()
    for usual in t.spread_out(variants, 2):
        for trial in ending_soon(op, _spoiled(subject, usual), usual):
            count = _against_serial(subject, trial)
            compared += 1 if count is None else count
    if variants and not compared:
        raise NothingToCompare("the op has no input that takes a bad value")
    return compared
