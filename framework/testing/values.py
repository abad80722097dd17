"""Checks on an op at special values: NaN, the infinities, the zeros and the integers' limits."""

from __future__ import annotations

import itertools
import math
import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from framework.testing import trials as t
from framework.testing.description import Description
from framework.testing.oracles import against_numpy, against_reference, reference_values
from framework.testing.serial_outcome import ending_soon
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Standing, Trial, as_list
from framework.trait.dtypes import Array, DType, code_of, highest, lowest

_SPECIALS = (math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, -1.0)


def _special_values(dtype: DType) -> list[Any]:
    if code_of(dtype) == "f":
        return list(_SPECIALS)
    return sorted({0, 1, lowest(dtype), highest(dtype), *([-1] if code_of(dtype) == "i" else [])})


def special_trials(op: Description, usual: Trial) -> list[Trial]:
    present = {name: x for name, x in usual.arrays.items() if x is not None}
    if op.elementwise:
        # NaN and the infinities have no agreed value as an Int.
        finite_only = op.results[0] == "Int" or (op.several and "Int" in op.results)
        # One usual value too, for an input whose domain has none of these.
        columns = [
            [v for v in _special_values(x.dtype) if math.isfinite(v) or not finite_only]
            + [x.flat[0]]
            for x in present.values()
        ]
        rows = list(itertools.islice(itertools.product(*columns), 40_000))
        grid = {
            k: np.array([row[i] for row in rows], x.dtype)
            for i, (k, x) in enumerate(present.items())
        }
        trial = replace(usual, arrays={**usual.arrays, **grid}, standing=Standing.GUESSED)
        with np.errstate(all="ignore"):
            return [t.prepared(op, trial)]
    random = np.random.default_rng(0)

    def sprinkle(value: float, x: Array) -> Array:
        if code_of(x.dtype) != "f":
            return x
        return np.where(random.random(x.shape) < 0.2, value, x).astype(x.dtype)

    found = []
    for name, value in itertools.product(present, _SPECIALS[:4]):
        if op.inputs[name].prepare is None and code_of(as_list(present[name])[0].dtype) == "f":
            changed = t.map_arrays(partial(sprinkle, value), present[name])
            arrays = {**usual.arrays, name: changed}
            found.append(replace(usual, arrays=arrays, standing=Standing.GUESSED))
    return ending_soon(op, found, usual)


def usual_trials(subject: Subject, most: int) -> list[tuple[Trial, list[Array]]]:
    results = {trial: got for trial, got in subject.accepted() if all(x.size for x in trial.flat())}
    return [(trial, results[trial]) for trial in t.spread_out(list(results), most)]


def _nan_has_no_one_result(subject: Subject, trial: Trial) -> bool:
    """As with `where(lhs > rhs, lhs, rhs)`, which keeps a NaN on one side only."""
    op, oracle = subject.op, subject.on_numpy
    if op.combine is None or not any(np.isnan(x).any() for x in trial.flat()):
        return False
    arguments = {**op.defaults, **oracle.tensors(trial), **trial.attrs}
    if op.map and not np.isnan(op.map(**arguments).numpy()).any():
        return False
    triples = np.array(list(itertools.product((1, math.nan, 2), repeat=3)), subject.dtype)
    a, b, c = map(oracle.tensor, triples.T)
    combine = partial(op.combine, **arguments)
    left, right = combine(combine(a, b), c).numpy(), combine(a, combine(b, c)).numpy()
    return not np.allclose(left, right, rtol=1e-2, equal_nan=True)


def _is_promised(op: Description, trial: Trial) -> Array:
    """Where the inputs lie in their domains, so that the reference speaks for the op."""
    inside = np.asarray(True)
    for name, declared in op.inputs.items():
        for x in as_list(trial.arrays[name]):
            if declared.domain and not declared.prepare:
                within = declared.has(x)
                inside = inside & (within if op.elementwise else within.all())
            elif code_of(x.dtype) in "iu" and op.elementwise:  # a reference wraps as it likes
                inside = inside & (np.abs(x.astype(float)) <= 1)
    return inside


def check_special_values(subject: Subject) -> int:
    """NaN, the infinities, the zeros and an integer type's limits, against the reference and numpy."""
    op, compared = subject.op, 0
    for usual, results in usual_trials(subject, 12):
        # NaN and the infinities have no true value as an Int.
        casts = bool(op.dtype_argument or op.result_dtype) and code_of(results[0].dtype) in "iu"
        for trial in usual.once("special", partial(special_trials, op, usual)):
            if casts and not all(np.isfinite(x).all() for x in trial.flat()):
                continue
            if _nan_has_no_one_result(subject, trial):
                message = "with NaN, `combine` depends on the grouping, so backends may differ"
                warnings.warn(f"{op.name}: {message}", stacklevel=1)
                continue
            try:
                compared += against_numpy(subject, trial, subject.result(trial))
                if promised := trial.once("promised", partial(_promised_part, op, trial)):
                    compared += against_reference(subject, promised, subject.result(promised))
            except RefusedError:
                continue
        if op.reference and op.is_algorithm:
            compared += _check_that_nan_shows(subject, usual)
    if not compared:
        raise NothingToCompare("no special value is both taken by the op and known to an oracle")
    return compared


def _check_that_nan_shows(subject: Subject, usual: Trial) -> int:
    """Where a NaN sorts and how far it spreads are an algorithm's choice, but not that it vanishes."""
    (name, declared), *_ = subject.op.inputs.items()
    if declared.domain or declared.prepare or code_of(as_list(usual.arrays[name])[0].dtype) != "f":
        return 0

    def made() -> Trial:
        nan = t.map_arrays(partial(np.full_like, fill_value=np.nan), usual.arrays[name])
        return replace(usual, arrays={**usual.arrays, name: nan}, standing=Standing.GUESSED)

    trial = usual.once("all NaN", made)
    try:
        got, expected = subject.result(trial), reference_values(subject.op, trial) or []
    except RefusedError:
        return 0
    if any(x.size and np.isnan(x).all() for x in expected):
        if not any(np.isnan(x).any() for x in got):
            subject.fail(trial, f"the reference gives NaN where {name} is NaN, and the op does not")
    return len(expected)


def _promised_part(op: Description, trial: Trial) -> Trial | None:
    inside = _is_promised(op, trial)
    if op.elementwise:
        # Equal formulas may differ in the sign that they give a zero, and in how infinities meet.
        floats = [x for x in trial.flat() if code_of(x.dtype) == "f"]
        infinite, zero = (sum(map(test, floats)) for test in (np.isinf, np.logical_not))
        negative_zero = sum((x == 0) & np.signbit(x) for x in floats)
        inside = inside & (infinite * (infinite + zero) <= 1) & (negative_zero == 0)
    elif op.is_algorithm:
        # An infinite weight meets the zeros that one algorithm pads with, and another skips.
        _, *others = trial.arrays.values()
        inside = inside & all(np.isfinite(x).all() for each in others for x in as_list(each))
        inside = inside & (not any(np.isnan(x).any() for x in trial.flat()))
    if not op.reference or not inside.any():
        return None
    return trial if inside.all() else trial.mapped(lambda x: x[inside])
