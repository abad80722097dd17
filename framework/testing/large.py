"""Checks on inputs that are large enough to take a backend's threaded path."""

from __future__ import annotations

from collections.abc import Iterator

from framework.testing import trials as t
from framework.testing.oracles import against_numpy, against_reference
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Standing


def large_shapes(subject: Subject) -> Iterator[t.Shapes]:
    op, size = subject.op, subject.backend.large_size
    yield from op.large
    if op.elementwise:
        yield t.alike(op, (size,))
        rows = size // 301 + 1
        options = ((rows, 301), (301,), (rows, 1))
        yield from [{k: options[i % 3] for i, k in enumerate(op.inputs)}] * (len(op.inputs) > 1)
    elif op.family in ("reduction", "scan"):
        yield from (
            t.alike(op, shape) for shape in ((size,), (size // 1100 + 1, 1100), (5, size // 15, 3))
        )
    elif op.inputs and not op.large:
        yield from _grown_shapes(subject, next(t.shape_sets(op))[0])


def _grown_shapes(subject: Subject, shapes: t.Shapes) -> Iterator[t.Shapes]:
    """The shapes with one size grown, if the op takes that and its work grows no faster."""

    def measure(candidate: t.Shapes) -> int:
        attrs = t.axis_choices(subject.op, candidate, subject.op.attrs[0])[0]
        trial = t.make_trial(subject.op, candidate, attrs, subject.dtype, Standing.GUESSED)
        try:
            results = subject.on_numpy.run(trial) if trial else []
            return max(x.size for x in (*trial.flat(), *results)) if trial else 0
        except RefusedError:
            return 0

    for size in sorted(t.sizes_in(shapes) - {0, 1}):
        small, double = (measure(t.resized(shapes, size, size * factor)) for factor in (8, 16))
        if small and small < double <= 2.5 * small:
            yield t.resized(shapes, size, size * 8 * (subject.backend.large_size // small + 1))
            return


def check_large_inputs(subject: Subject) -> None:
    op = subject.op
    usual = {"keepdim": False, **op.attrs[0]} if "keepdim" in op.defaults else op.attrs[0]
    for shapes in large_shapes(subject):
        for attrs in t.axis_choices(op, shapes, usual)[:3]:
            trial = t.make_trial(op, shapes, attrs, subject.dtype, Standing.GUESSED)
            try:
                got = subject.run(trial) if trial else None
            except RefusedError:
                continue
            if trial is None or got is None:
                continue
            if op.elementwise or op.random:
                against_reference(subject, trial, got)
            else:  # a reference may be a loop in Python
                against_numpy(subject, trial, got)
