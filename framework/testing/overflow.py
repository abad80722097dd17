"""A warning for an elementwise op that overflows on the way to a result that would fit.

Random inputs stay small, so `log1p(exp(x))` passes every test, and gives inf at 100 in float32.
Here the op runs far out in float32, where float64 still has the room to say what is true.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from framework.testing.gradients import float_inputs, gradients
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Standing, Trial, quietly
from framework.trait.dtypes import Array

# Mildest first. They stop where a fourth power still fits: beyond that, nearly any product fails.
_MAGNITUDES = (100.0, 200.0, 500.0, 1e4, 1e6, 1e9, 1e-2, 1e-4, 1e-9)
_PROBES = np.array([sign * size for size in _MAGNITUDES for sign in (1, -1)], np.float32)


class OverflowWarning(UserWarning):
    """A formula gives an infinity or NaN where the true value is finite."""


def check_overflow(subject: Subject) -> None:
    """Warn once for the result, and once for each gradient."""
    found: dict[str, str] = {}
    for trial in _far_trials(subject):
        try:
            comparisons = list(_comparisons(subject, trial))
        except RefusedError:
            continue
        for what, got, true, remedy in comparisons:
            wrong = _fits(true) & ~np.isfinite(got)
            if wrong.any() and what not in found:
                index = int(np.argmax(wrong))
                arrays = {k: x if x is None else x[index].item() for k, x in trial.arrays.items()}
                found[what] = (
                    f"{subject.op.name}: {what} overflows in float32: at "
                    f"{replace(trial, arrays=arrays)} it is {got[index]}, and the true value is "
                    f"{true[index]:.7g}. {remedy}"
                )
    for message in found.values():
        warnings.warn(message, OverflowWarning, stacklevel=1)


def _fits(values: Array) -> Array:
    return np.asarray(np.abs(values) < np.finfo(np.float32).max / 2)


def _far_trials(subject: Subject) -> Iterator[Trial]:
    """With each set of attributes: each Float input far out alone, and then all together."""
    seen = set()
    for usual, _ in subject.accepted(ends=False):
        key = (str(usual.attrs), tuple(x is None for x in usual.arrays.values()))
        if key in seen or not all(x.size for x in usual.flat()):
            continue
        seen.add(key)
        rows = usual.mapped(lambda x: np.resize(x, _PROBES.shape))
        names = [
            name
            for name, x in rows.arrays.items()
            if x is not None and x.dtype.kind == "f" and not subject.op.inputs[name].prepare
        ]
        for far in [*([name] for name in names), *([names] if len(names) > 1 else [])]:
            arrays = {**rows.arrays, **dict.fromkeys(far, _PROBES)}
            yield Trial(arrays, rows.attrs, Standing.GUESSED)


def _comparisons(subject: Subject, trial: Trial) -> Iterator[tuple[str, Array, Array, str]]:
    """What is compared, its values in float32, the true ones, and what to do if they differ."""
    wide = trial.widened()
    (got,), (true,) = subject.run(trial), subject.run(wide)
    if got.dtype != np.float32:
        return
    if subject.op.reference and not np.isfinite(true).all():
        true = np.where(np.isfinite(true), true, _reference(subject, wide))
    yield "the formula", got, true, "Rearrange `forward` so that no step outgrows the result."
    names = float_inputs(subject, trial)
    slopes = (gradients(subject, each, names, weighted=False) for each in (trial, wide))
    for name, ours, theirs in zip(names, *slopes, strict=True):
        # Where the result itself is out of range, nothing is asked of its gradient.
        theirs = np.where(_fits(true), theirs, np.nan)
        yield (
            f"the gradient of {name}",
            ours,
            theirs,
            f"Give the spec a `grad.{name}` that does not.",
        )


def _reference(subject: Subject, trial: Trial) -> Array:
    assert subject.op.reference is not None
    try:
        return np.asarray(quietly(subject.op.reference, subject.op, trial), np.float64)
    except (ArithmeticError, ValueError):  # it need not hold outside the spec's domain
        return np.asarray(np.nan)
