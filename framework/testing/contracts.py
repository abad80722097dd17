"""Checks on what an op takes and promises: kinds, scalars, seeds, and a fold's associativity."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from framework.api.tensor import Tensor
from framework.testing import trials as t
from framework.testing.compare import tolerance_of
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Standing, Trial, map_arrays
from framework.testing.verdict import Truth, judge
from framework.trait.dtypes import DTYPES, code_of

_DONATED_TRIALS = 6


def _first_trial(subject: Subject) -> Trial | None:
    return next((trial for trial, _ in subject.accepted()), None)


def _must_refuse(subject: Subject, trial: Trial, tensors: dict[str, Any], what: str) -> None:
    try:
        subject.apply(replace(trial, standing=Standing.GIVEN), tensors)
    except RefusedError as refusal:
        if isinstance(refusal.__cause__, TypeError):
            return
    subject.fail(trial, f"{what} should be a TypeError that names the op")


def check_refusals(subject: Subject) -> int:
    """A wrong kind, an array for a tensor, and two backends in one call."""
    trial = _first_trial(subject)
    if trial is None:
        return 0
    tensors = subject.tensors(trial)
    present = [name for name, value in trial.arrays.items() if value is not None]
    for name in present:
        for dtype in (DTYPES[each] for each in ("float32", "int32", "bool")):
            if code_of(dtype) not in subject.op.inputs[name].codes:
                wrong = trial.mapped(partial(np.zeros_like, dtype=dtype))
                given = {**tensors, name: subject.tensors(wrong)[name]}
                _must_refuse(subject, trial, given, f"{name} of dtype {dtype}")
        _must_refuse(subject, trial, {**tensors, name: trial.arrays[name]}, f"an array for {name}")
    if len(present) > 1 and subject.backend is not subject.on_numpy.backend:
        elsewhere = subject.on_numpy.tensors(trial)[present[-1]]
        _must_refuse(subject, trial, {**tensors, present[-1]: elsewhere}, "a second backend")
    return len(present)


def check_scalars(subject: Subject) -> int:
    """A Python number stands for any input of an elementwise op, in the other inputs' dtype."""
    trial, compared = _first_trial(subject), 0
    for name, array in trial.arrays.items() if trial else ():
        assert trial is not None
        single = replace(trial, arrays={**trial.arrays, name: np.asarray(array.flat[0])})
        expected = subject.run(single)
        results = subject.apply(single, {**subject.tensors(single), name: array.item(0)})
        got = [result.numpy() for result in results]
        has_peer = sum(x.dtype == array.dtype for x in trial.flat()) > 1
        if has_peer and got[0].dtype != expected[0].dtype:
            subject.fail(single, f"a number for {name} changed the dtype to {got[0].dtype}")
        what = f"differs with a Python number for {name}"
        compared += judge(subject, single, got, Truth(expected), what)
    return compared


def check_donation(subject: Subject) -> int:
    """A kernel that writes over donated inputs gives the bits that it gives otherwise."""
    compared = 0
    for trial, expected in islice(subject.accepted(), _DONATED_TRIALS):
        given = {name: map_arrays(Tensor.donate, x) for name, x in subject.tensors(trial).items()}
        for result, array in zip(subject.apply(trial, given), expected, strict=True):
            if result.numpy().tobytes() != array.tobytes():
                subject.fail(trial, f"with donated inputs it gives {result.numpy()}, not {array}")
            compared += array.size
    return compared


def check_seeding(subject: Subject) -> int:
    """A seed repeats the draws, and another changes them."""
    changed, compared = False, 0
    for trial, first in subject.accepted():
        again = subject.run(trial)
        compared += judge(subject, trial, again, Truth(first), "differs under the same seed")
        other = subject.run(trial, seed=1)
        changed |= any(not np.array_equal(a, b) for a, b in zip(first, other, strict=True))
    assert changed, f"{subject.op.name} gives the same result under every seed"
    return compared


def check_associativity(subject: Subject) -> int:
    """Kernels group the elements as they like, so `combine` must not depend on the grouping."""
    op, compared = subject.op, 0
    assert op.combine is not None
    for attrs in op.attrs:
        shapes = t.alike(op, (3, 64))
        trial = t.make_trial(op, shapes, t.axis_choices(op, shapes, attrs)[0], subject.dtype)
        if op.declares_shapes:
            own = (x for x in subject.variants() if x.attrs.items() >= attrs.items())
            trial = next(own, None)
        assert trial is not None
        tensors = subject.tensors(trial)
        arguments = {**op.defaults, **tensors, **trial.attrs}
        (like,) = subject.apply(trial, tensors)
        mapped = op.map(**arguments) if op.map else next(iter(tensors.values()))
        values = np.resize(mapped.numpy(), (3, 64))
        if not op.map and (op.result_dtype or op.dtype_argument):
            values = values.astype(like.dtype)  # the op casts its input first
        a, b, c = (subject.tensor(row) for row in values)
        combine = partial(op.combine, **arguments)
        left, right = combine(combine(a, b), c), combine(a, combine(b, c))
        shown = Trial({"a": values[0], "b": values[1], "c": values[2]}, {})
        what = "`combine` is not associative: (a, b), c differs from a, (b, c)"
        # Terms that cancel leave the rounding error of their own size.
        slack = tolerance_of(values.dtype) * np.nan_to_num(np.abs(values.astype(float))).max(0)
        truth = Truth([right.numpy()], slack=partial(list, [slack]))
        compared += judge(subject, shown, [left.numpy()], truth, what)
    return compared
