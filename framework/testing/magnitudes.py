"""Checks on inputs from 1e-9 to 1e9 of either sign, or over all of their `test.domain`.

The usual trials stay near 0, where `log1p(exp(x))` does not overflow and relu6 needs no cap.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from framework.testing import gradients as g
from framework.testing import trials as t
from framework.testing.compare import mismatches
from framework.testing.description import Description, Input
from framework.testing.oracles import against_reference, numpy_truth
from framework.testing.serial_outcome import ending_soon
from framework.testing.slopes import against_differences, claimant
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Standing, Trial, as_list
from framework.testing.verdict import (
    allowances,
    at_element,
    judge,
    mildest,
    only_where_finite,
)
from framework.trait.dtypes import Array, DType, code_of, highest, lowest

_DECADES = 9
_POINTS = 1200
_MAX_VARIANTS = 8
# For an op over many elements, what its usual inputs are multiplied by, and the sign they then get.
_SCALES = ((1e-9, 0), (1e-3, 0), (30.0, 0), (300.0, -1), (300.0, 1), (1e5, 0), (2.5e8, 0))
_ADVICE = (
    "  If only very large or small inputs fail, a step may overflow or cancel. Write a stable form "
    "(for a gradient, as `grad`), or give a `test.domain`."
)


class CancellationWarning(UserWarning):
    """A result has lost its digits, and passes only because its reference would lose them too."""


def _points(
    declared: Input, dtype: DType, numbers: list[float], random: np.random.Generator
) -> Array:
    """Every decade, the tens densely, round numbers, the attributes, and the domain's ends."""
    if code_of(dtype) == "b":
        return np.asarray(random.random(_POINTS) < 0.5)
    low, high = declared.domain or (-math.inf, math.inf)
    sizes: list[Any] = [
        10 ** (np.linspace(-_DECADES, _DECADES, 217) * random.uniform(0.995, 1, 217)),
        np.linspace(0, 128, 129) + random.random(129),
        random.uniform(0, 8, 64),
        np.arange(0, 8, 0.25),
        [8, 10, 16, 20, 32, 64, 10.0**-_DECADES, 10.0**_DECADES, *numbers],
    ]
    points = np.concatenate([*sizes, *map(np.negative, sizes)]) + 0.0  # and no -0.0
    span = min(high - low, 8) * 10.0 ** -np.arange(0.5, _DECADES, 0.5)
    points = np.concatenate([points, low + span, high - span, [low, high]])
    if math.isfinite(high - low):
        points = np.concatenate([points, random.uniform(low, high, 200)])
    points = points[(points >= max(low, lowest(dtype))) & (points <= min(high, highest(dtype)))]
    points = points[np.isfinite(points)].astype(dtype)
    inside = declared.has(points)  # once rounded
    return np.resize(random.permutation(points[inside] if inside.any() else points), _POINTS)


def _spread(op: Description, usual: Trial) -> Iterator[Trial]:
    """An elementwise op's inputs: each far out alone, all at random, and pairs of one size."""
    random = np.random.default_rng(0)
    arguments = {**op.defaults, **usual.attrs}.values()
    numbers = [x for x in arguments if type(x) in (int, float) and math.isfinite(x)]
    rows = {
        k: np.resize(x, _POINTS) for k, x in (usual.raw or usual.arrays).items() if x is not None
    }
    far = {name: _points(op.inputs[name], x.dtype, numbers, random) for name, x in rows.items()}
    blocks = [{**rows, name: points} for name, points in far.items()]
    if len(far) > 1:
        blocks += [rows | {k: random.permutation(x) for k, x in far.items()} for _ in range(2)]
        first, *others = far
        dtype = far[first].dtype
        for name in (k for k in others if far[k].dtype == dtype and code_of(dtype) in "fi"):
            tied = (far[first] * np.resize([1, 1, -1], _POINTS)).astype(dtype)
            blocks.append(rows | far | {name: np.where(op.inputs[name].has(tied), tied, far[name])})
    if blocks:
        joined = {name: np.concatenate([block[name] for block in blocks]) for name in rows}
        # Where three inputs tie, each corner's convention holds, but they need not add up.
        columns = np.sort(np.abs(np.array(list(joined.values()), float)), axis=0)
        joined = {k: x[~(columns[2:] == columns[:-2]).any(0)] for k, x in joined.items()}
        yield Trial({**usual.arrays, **joined}, usual.attrs, Standing.GUESSED)


def _scaled(op: Description, usual: Trial, turn: int) -> Iterator[Trial]:
    """The usual inputs times a factor: all of them, and one alone in turn."""
    raw = usual.raw or usual.arrays
    floats = [k for k, x in raw.items() if x is not None and code_of(as_list(x)[0].dtype) == "f"]
    for index, (factor, sign) in enumerate(_SCALES):

        def scaled(declared: Input, x: Array, factor: float = factor, sign: int = sign) -> Array:
            wide = (x if not sign else sign * np.abs(x)).astype(np.float64) * factor
            low, high = declared.domain or (-math.inf, math.inf)
            fits = (wide >= max(low, lowest(x.dtype))) & (wide <= min(high, highest(x.dtype)))
            return np.asarray(wide.astype(x.dtype)) if fits.all() else x

        alone = [[floats[(index + turn) % len(floats)]]] if len(floats) > 1 else []
        for names in [floats, *alone] if floats else []:
            changed = {k: t.map_arrays(partial(scaled, op.inputs[k]), raw[k]) for k in names}
            yield Trial({**raw, **changed}, usual.attrs, Standing.GUESSED)


def far_trials(subject: Subject) -> Iterator[Trial]:
    op = subject.op
    variants = subject.variants(least=2) or subject.variants()
    for turn, usual in enumerate(t.spread_out(variants, _MAX_VARIANTS if op.elementwise else 4)):

        def made(usual: Trial = usual, turn: int = turn) -> list[Trial]:
            raw = _spread(op, usual) if op.elementwise else _scaled(op, usual, turn)
            found = filter(None, (_prepared(op, each) for each in raw))
            return ending_soon(op, found, usual)

        yield from usual.once("far", made)


def _prepared(op: Description, raw: Trial) -> Trial | None:
    try:
        with np.errstate(all="ignore"):
            trial = t.prepared(op, raw)
    except (ArithmeticError, ValueError):
        return None
    return trial if all(np.isfinite(x).all() for x in trial.flat()) else None


def _check_gradients(subject: Subject, trial: Trial) -> int:
    compared = g.against_numpy_s_gradients(subject, trial)
    if subject.is_widest and not subject.op.surrogate:
        compared += against_differences(claimant(subject), trial)
    return compared


def _warn_of_lost_digits(subject: Subject, trial: Trial, place: int) -> None:
    """The op has passed, so any digits that it lacks are lost by the reference's formula too."""
    results = subject.result(trial)
    truth = replace(numpy_truth(subject, trial), slack=lambda: [np.zeros(x.shape) for x in results])
    got, true = results[place], truth.values[place]
    wrong = np.isfinite(got) & mismatches(got, true, 0.01, 1e-30)
    if wrong.any():
        allowed = allowances(subject, trial, truth, [x.dtype for x in results])
        wrong &= mismatches(got, true, 0.01, allowed[place])
    if wrong.any():
        index = mildest(subject, trial, wrong)
        message = (
            f"{subject.op.name}: the formula cancels in float32, and no reference says better: at "
            f"{at_element(trial, got.shape, index)} it is {got[index]:.7g}, and in float64 "
            f"{true[index]:.7g}. A form that subtracts no near values keeps the digits."
        )
        warnings.warn(message, CancellationWarning, stacklevel=1)


def _check_overflow_alone(subject: Subject, trial: Trial, got: list[Array]) -> int:
    truth = numpy_truth(subject, trial)
    pairs = zip(got, truth.values, strict=True)
    slack = [np.where(np.isfinite(true) & ~np.isfinite(x), 0, np.inf) for x, true in pairs]
    judge(
        subject, trial, got, replace(truth, slack=lambda: slack), "differs from numpy's in float64"
    )
    return sum(x.size for x in got)


@np.errstate(all="ignore")  # a plain NumPy kernel may warn of a result that truly overflows
def check_magnitudes(subject: Subject) -> int:
    op, compared = subject.op, 0
    for trial in far_trials(subject):
        try:
            got = subject.result(trial)
            if op.uses_epsilon and subject.dtype != "float64":
                compared += _check_overflow_alone(subject, trial, got)
                continue
            if op.reference:
                compared += against_reference(subject, trial, got)
            # Where the reference has no answer, float64 still shows an overflow in a narrower dtype.
            truth = only_where_finite(numpy_truth(subject, trial), subject, trial)
            if code_of(subject.dtype) == "f" and all(code_of(x.dtype) == "f" for x in got):
                compared += judge(subject, trial, got, truth, "differs from numpy's in float64")
                for place in (
                    range(len(got)) if op.elementwise and subject.dtype == "float32" else ()
                ):
                    _warn_of_lost_digits(subject.on_numpy, trial, place)
            fits = op.elementwise or all(np.isfinite(x).all() for x in got)
            if fits and subject.keeps_digits(got):
                compared += _check_gradients(subject, trial)
        except RefusedError:
            continue
        except AssertionError as error:
            # An overflow or a cancellation may leave a finite result, whose report has no advice.
            if "test.domain" not in str(error):
                error.add_note(_ADVICE)
            raise
    if not compared:
        raise NothingToCompare("no input can leave its usual range")
    return compared
