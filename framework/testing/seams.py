"""Gradients at an elementwise op's seams: at 0, at ties, and where a comparison changes.

Random inputs never land there, yet a gradient put together from its parts' can be wrong at just
that point: `relu(x) + log1p(exp(-abs(x)))` gets 0 at 0, where its slope is 0.5.
"""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace

import numpy as np

from framework.testing.description import Formula
from framework.testing.gradients import float_inputs
from framework.testing.slopes import against_differences, check_each_element, claimant
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Trial
from framework.trait.dtypes import Array, code_of

_ROWS = 6
_SEARCHED = (-64.0, 64.0)


def check_seams(subject: Subject) -> int:
    subject, checked = claimant(subject), 0
    advice = " The op is smooth at this seam: give the spec a `grad.{name}` that is right there."
    for usual in subject.variants(least=_ROWS):
        rows = _round_rows(usual)
        for name in float_inputs(subject, rows):
            low, high = subject.op.inputs[name].domain or _SEARCHED
            low = low if math.isfinite(low) else min(_SEARCHED[0], high - 64)
            high = high if math.isfinite(high) else max(_SEARCHED[1], low + 64)
            found = [(np.arange(_ROWS), np.zeros(_ROWS))] if low <= 0 <= high else []
            found += [_roots(subject, rows, name, seam, low, high) for seam in subject.op.seams]
            if found:
                which, points = (np.concatenate(column) for column in zip(*found, strict=True))
                checked += against_differences(subject, _at(rows, name, which, points), advice)
        checked += _check_ties(subject, rows)
    if not checked:
        raise NothingToCompare("the op has no seam at which it is smooth")
    return checked


def _check_ties(subject: Subject, rows: Trial) -> int:
    """However two equal inputs share a gradient at a kink, `op(x, x)` must get its slope."""
    advice = " They are equal here: a tie may go to either input, or be split, but counts once."
    names, checked = float_inputs(subject, rows), 0
    for name in names[1:]:
        points = rows.arrays[names[0]]
        which = np.flatnonzero(subject.op.inputs[name].has(points))
        with contextlib.suppress(RefusedError):
            tied = _at(rows, name, which, points[which])
            checked += check_each_element(subject, tied, [names[0], name], advice)
    return checked


def _round_rows(usual: Trial) -> Trial:
    """Values with few bits, so that a boundary such as `x - y == 1` can be met exactly."""
    return usual.mapped(
        lambda x: (
            np.round(x.ravel()[:_ROWS] * 1024) / 1024
            if code_of(x.dtype) == "f"
            else x.ravel()[:_ROWS]
        )
    )


def _at(rows: Trial, name: str, which: Array, points: Array) -> Trial:
    chosen = rows.mapped(lambda x: x[which])
    return replace(chosen, arrays={**chosen.arrays, name: points}, raw=None)


def _roots(
    subject: Subject, rows: Trial, name: str, seam: Formula, low: float, high: float
) -> tuple[Array, Array]:
    """For each root of `seam` along one input, its row and the floats on either side of it."""

    def sign(which: Array, points: Array) -> Array:
        trial = _at(rows, name, which, points)
        gap = seam(**{**subject.op.defaults, **subject.oracle.tensors(trial), **trial.attrs})
        return np.asarray(np.sign(np.broadcast_to(np.asarray(gap), points.shape)))

    grid = np.linspace(low, high, 1025)
    which, points = np.repeat(np.arange(_ROWS), len(grid)), np.tile(grid, _ROWS)
    try:
        signs = sign(which, points)
    except (TypeError, AttributeError, ZeroDivisionError):  # the seam belongs to another case
        return which[:0], points[:0]
    crossing = np.flatnonzero((np.abs(np.diff(signs)) > 0) & (np.diff(which) == 0))
    which, left, right, start = (
        which[crossing],
        points[crossing],
        points[crossing + 1],
        signs[crossing],
    )
    for _ in range(64):
        middle = (left + right) / 2
        same = sign(which, middle) == start
        left, right = np.where(same, middle, left), np.where(same, right, middle)
    which, points = np.concatenate([which, which]), np.concatenate([left, right])
    # Beside a pole, every finite difference steps across it.
    results = subject.oracle.run(_at(rows, name, which, points))
    finite = np.tile(np.isfinite(results).all(0).reshape(2, -1).all(0), 2)
    return which[finite], points[finite]
