"""Checks of an op's results against the examples, the reference and the numpy backend."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from framework.testing import trials as t
from framework.testing.compare import tolerance_of
from framework.testing.description import Description, codes_of
from framework.testing.noise import is_round, noisy
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Standing, Trial
from framework.testing.verdict import Truth, at_element, judge, noise_of, own_noise
from framework.trait.dtypes import Array, code_of

_MOST_IN_LINE = 64


def numpy_truth(subject: Subject, trial: Trial) -> Truth:
    oracle = subject.oracle
    return Truth(oracle.result(trial.widened()), lambda near: oracle.run(near.widened()))


def example_truth(trial: Trial, expected: list[Array], atol: float, computed: Truth) -> Truth:
    """Written values, with the conditioning of `computed`, which is the op's own account of them."""
    # Nested lists cannot say the shape of an empty result.
    expected = [
        e.reshape(c.shape) if e.size == c.size == 0 else e
        for c, e in zip(computed.values, expected, strict=False)
    ] + expected[len(computed.values) :]

    def shifted(nearby: Trial) -> list[Array]:
        assert computed.oracle is not None
        here, there = computed.values, computed.oracle(nearby)
        if [x.shape for x in here] != [x.shape for x in there]:
            return expected
        with np.errstate(all="ignore"):
            return [
                e + (b.astype(float) - a) for e, a, b in zip(expected, here, there, strict=True)
            ]

    def slack() -> list[Array]:
        # A written 0 may stand for anything tiny, and written inputs are rounded to the dtype.
        rtol = tolerance_of(*(x.dtype for x in trial.flat()))
        known = computed.slack() if computed.slack else [0.0] * len(expected)
        return [rtol * (e == 0) + more for e, more in zip(expected, known, strict=True)]

    return Truth(expected, shifted, slack, atol, _is_as_written)


def _is_as_written(x: Array) -> Array:
    return np.asarray(is_round(x) | ~np.isfinite(x) | (x.dtype == np.float64))


def check_examples(subject: Subject) -> int:
    op, compared = subject.op, 0
    for example in op.examples:
        if trial := t.example_trial(op, example, subject.dtype):
            got = subject.run(trial)
            several = op.several and (len(got) > 1 or len(op.results) == 1)
            expected = list(map(np.asarray, example.expect if several else [example.expect]))
            own = replace(numpy_truth(subject, trial), slack=partial(own_noise, subject, trial))
            truth = example_truth(trial, expected, example.atol, own)
            compared += judge(subject, trial, got, truth, "differs from the example") or 1
    return compared


def _reference(op: Description, trial: Trial, copy: Any = np.copy) -> list[Array]:
    assert op.reference is not None
    try:
        result = t.quietly(op.reference, op, trial.widened(), copy)
    except (ArithmeticError, ValueError):
        if not op.elementwise or trial.standing is Standing.GIVEN or copy is not np.copy:
            raise
        return _by_element(op, trial)
    return _listed(op, result)


def _listed(op: Description, result: Any) -> list[Array]:
    several = op.several and isinstance(result, list | tuple)
    return [np.asarray(item) for item in (result if several else [result])]


def _by_element(op: Description, trial: Trial) -> list[Array]:
    """Python's `math` raises where NumPy gives NaN or an infinity. Those elements are masked."""
    assert op.reference is not None
    shape = np.broadcast_shapes(*(x.shape for x in trial.flat()))
    found: list[Array] = [np.ma.MaskedArray(np.zeros(shape), mask=True) for _ in op.results]
    for index in np.ndindex(shape):
        one = at_element(trial.widened(), shape, index).mapped(np.atleast_1d)
        try:
            values = _listed(op, t.quietly(op.reference, op, one))
        except (ArithmeticError, ValueError):
            continue
        for result, value in zip(found, values, strict=True):
            result[index] = np.ravel(value)[0]
    return found


def reference_values(op: Description, trial: Trial) -> list[Array] | None:
    """None if there is no reference, or it has no answer for a trial that it need not take."""
    try:
        found = trial.once("reference", partial(_reference, op, trial)) if op.reference else None
    except Exception:
        # Much of NumPy fails on an empty or a 0-d array, which is no fault of the reference.
        if trial.standing is Standing.GIVEN and all(x.size and x.ndim for x in trial.flat()):
            raise
        return None
    # NaN is how NumPy declines an empty input, such as one made up for a composite.
    made_up = op.family in ("composite", "loops") and trial.standing is Standing.GUESSED
    if found and made_up and not all(x.size for x in trial.flat()):
        return None if all(x.size and np.isnan(x).all() for x in found) else found
    return found


def reference_noise(subject: Subject, trial: Trial) -> list[Array]:
    """What the reference's own steps lose in the trial's precision; without one, the op's."""
    exact = reference_values(subject.op, trial)
    if exact is None:
        return own_noise(subject, trial)
    run = partial(_reference, subject.op, trial, noisy)
    exact = [np.ma.getdata(x) for x in exact]
    return trial.once("reference noise", partial(noise_of, subject, trial, run, exact))


def _unanswered(
    op: Description, trial: Trial, place: int, expected: Array, got: Array, all_finite: bool
) -> Array:
    """Where the reference's result says nothing of the true one."""
    unknown, expected = np.ma.getmaskarray(expected), np.ma.getdata(expected)
    floats = [x for x in trial.flat() if code_of(x.dtype) == "f"]
    if code_of(got.dtype) in "iu" and floats:
        with np.errstate(all="ignore"):
            return np.asarray(unknown | ~(np.abs(expected.astype(float)) < np.iinfo(got.dtype).max))
    if code_of(expected.dtype) != "f":
        return unknown
    if op.elementwise:
        # `inf * 0` and `0 / 0` are forms of the reference; the function may still have a limit.
        given_nan = sum(np.isnan(x) for x in floats) > 0
        singular = sum(np.isinf(x) | (x == 0) for x in floats) > 0
        nearby = reference_values(op, replace(trial, arrays=_beside(trial)))
        if nearby and nearby[place].shape == expected.shape:
            singular |= ~np.isnan(np.ma.getdata(nearby[place]))
        return np.asarray(unknown | (np.isnan(expected) & singular & np.logical_not(given_nan)))
    if any(np.isinf(x).any() for x in floats):
        # Where infinities meet, and how far their NaN spreads, is the algorithm's choice.
        free = np.isnan(got) & (op.is_algorithm and not all_finite)
        return np.asarray(unknown | np.isnan(expected) | free)
    # Far out, a NaN comes of the reference's own overflow.
    return np.asarray(unknown | (np.isnan(expected) & any((np.abs(x) > 20).any() for x in floats)))


def _beside(trial: Trial) -> Mapping[str, Any]:
    """An elementwise op's inputs, each moved a little in its own way."""
    return {
        name: x * (1 + 1e-9 * place) if x is not None and code_of(x.dtype) == "f" else x
        for place, (name, x) in enumerate(trial.widened().arrays.items(), 1)
    }


def against_reference(subject: Subject, trial: Trial, got: Sequence[Array]) -> int:
    """How many elements the reference vouched for. Where it has no answer, numpy's is used."""
    op = subject.op
    answers = reference_values(op, trial)
    if answers is None:
        against_numpy(subject, trial, got)
        return 0
    if len(got) != len(answers):
        return judge(subject, trial, got, Truth(answers), "differs from the reference")

    def fitted(arrays: Sequence[Array]) -> list[Array]:
        pairs = zip(arrays, got, strict=False)
        return [_in_shape_of(op, trial, np.ma.getdata(x), like) for x, like in pairs]

    if op.random:
        return _same_distribution(subject, trial, got, fitted(answers))

    def slack() -> list[Array]:
        found = fitted(reference_noise(subject, trial))
        if not op.elementwise:  # its steps are no part of what an op over many elements promises
            found = [a + b for a, b in zip(found, own_noise(subject, trial), strict=True)]
        finite = all(np.isfinite(np.ma.getdata(x).astype(float)).all() for x in answers)
        pairs = enumerate(zip(answers, got, strict=True))
        unknown = fitted([_unanswered(op, trial, i, *pair, finite) for i, pair in pairs])
        return [np.where(mask, np.inf, x) for mask, x in zip(unknown, found, strict=True)]

    def nearby(near: Trial) -> list[Array]:
        return fitted(reference_values(op, near) or [])

    truth = Truth(fitted(answers), nearby, slack, is_exact=is_round if op.elementwise else None)
    return judge(subject, trial, got, truth, "differs from the reference")


def _in_shape_of(op: Description, trial: Trial, expected: Array, got: Array) -> Array:
    """Forgive a reference for the shapes that NumPy's habits, and not the op, decide."""
    if op.elementwise and expected.size in (1, *(x.size for x in trial.flat())):
        shapes = [expected.shape, *(x.shape for x in trial.flat())]
        return np.broadcast_to(expected, np.broadcast_shapes(*shapes))
    zero_d = bool(op.inputs) and not any(x.ndim for x in trial.flat())
    if zero_d and expected.size == got.size:
        return expected.reshape(got.shape)
    # Such as np.cov, which drops an axis once the harness has shrunk it to size 1.
    squeezed = trial.standing is Standing.GUESSED and expected.shape == got.squeeze().shape
    return expected.reshape(got.shape) if squeezed and not op.axes else expected


def against_numpy(subject: Subject, trial: Trial, got: Sequence[Array]) -> int:
    """In the same dtype, which decides where a result overflows and how an integer wraps."""
    oracle = subject.on_numpy
    if subject.backend is oracle.backend or subject.op.random:
        return 0

    def slack() -> list[Array]:
        found = own_noise(subject, trial)
        if subject.op.family != "composite":
            return found
        # The body rounds each step, and may lose a factor of an infinity that a kernel keeps.
        pairs = zip(got, subject.oracle.result(trial.widened()), strict=True)
        right = [~np.isfinite(x) & ((x == y) | np.isnan(x) & np.isnan(y)) for x, y in pairs]
        return [np.where(mask, np.inf, x) for mask, x in zip(right, found, strict=True)]

    truth = Truth(oracle.result(trial), lambda near: oracle.run(near.widened()), slack)
    return judge(subject, trial, got, truth, "differs from the numpy backend")


def _same_distribution(
    subject: Subject, trial: Trial, got: Sequence[Array], expected: Sequence[Array]
) -> int:
    import scipy.stats

    for ours, theirs in zip(got, expected, strict=True):
        if ours.shape != theirs.shape:
            subject.fail(trial, f"got shape {ours.shape}, expected {theirs.shape}")
        # The test needs independent draws, and those along an op's axis may all share a factor.
        for axis in (
            trial.attrs.get(name, subject.op.defaults.get(name)) for name in subject.op.axes
        ):
            if isinstance(axis, int) and -ours.ndim <= axis < ours.ndim:
                ours, theirs = (np.moveaxis(x, axis, 0)[:_MOST_IN_LINE] for x in (ours, theirs))
        samples = (x.astype(ours.dtype).astype(float).ravel() for x in (ours, theirs))
        if ours.size > 1 and scipy.stats.ks_2samp(*samples, method="asymp").pvalue < 1e-6:
            subject.fail(trial, "the values are not distributed as the reference's are")
    return sum(x.size for x in got)


def check_reference(subject: Subject) -> int:
    """Over every shape, attribute and axis; the smallest failing input is the one reported."""
    op = subject.op
    if op.torch_reference and not op.reference:
        raise NothingToCompare("not run, as it uses torch, which is not installed")
    assert op.reference or op.examples, f"{op.name} has neither a reference nor an example"
    accepted = sorted(subject.accepted(), key=lambda pair: sum(x.size or 9 for x in pair[0].flat()))
    if op.reference:
        compared = sum(against_reference(subject, trial, got) for trial, got in accepted)
    else:
        compared = sum(against_numpy(subject, trial, got) for trial, got in accepted)
    # A kind may be refused with some attributes, as Int is by a true division.
    if code_of(subject.dtype) == "f" or "f" not in codes_of(op.main_group):
        _check_all_was_tried(subject, [trial for trial, _ in accepted])
    return compared if op.reference else len(accepted)


def _check_all_was_tried(subject: Subject, accepted: Sequence[Trial]) -> None:
    """What the spec asks to be tried, and the op refuses, would otherwise pass untested."""
    op = subject.op
    assert accepted, f"{op.name} accepted no test input: add test.shapes.{_why(subject, {}, {})}"
    for attrs in op.attrs:
        tried = any(trial.attrs.items() >= attrs.items() for trial in accepted)
        # Its numbers may not fit the dtype that stands in for one which the backend lacks.
        if not tried and subject.lacked_dtype(attrs) is None:
            raise AssertionError(
                f"{op.name} refuses {attrs} of test.attrs with every shape.{_why(subject, {}, attrs)}"
            )
    for shapes in op.shapes:
        if not any(t.has_shapes(trial, shapes) for trial in accepted):
            raise AssertionError(
                f"{op.name} refuses {shapes} of test.shapes with every set of attributes."
                f"{_why(subject, shapes, {})}"
            )


def _why(subject: Subject, shapes: t.Shapes, attrs: Mapping[str, Any]) -> str:
    for trial in t.trials(subject.op, subject.dtype):
        if (not shapes or t.has_shapes(trial, shapes)) and trial.attrs.items() >= attrs.items():
            try:
                subject.run(trial)
            except RefusedError as refusal:
                return f"\n  {refusal}"
    return ""
