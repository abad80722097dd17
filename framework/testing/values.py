"""Checks on an op's results: examples, reference, special values, layouts and large inputs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from framework.testing import trials as t
from framework.testing.description import Description, Example, codes_of
from framework.testing.subject import Layout, RefusedError, Subject
from framework.testing.trials import Standing, Trial, as_list
from framework.testing.verdict import judge
from framework.trait.dtypes import DTYPES, Array, DType, highest, lowest

_SPECIALS = (math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, -1.0)


def example_trial(op: Description, example: Example, dtype: DType) -> Trial | None:
    """None where the example's data is of another kind than `dtype`, or does not fit it."""
    arrays: dict[str, Any] = {}
    for name, declared in op.inputs.items():
        given = example.inputs.get(name)
        items = [] if given is None else given if declared.many else [given]
        data, own = [np.asarray(item) for item in items], t.dtype_for(declared, dtype)
        for array in (array for array in data if array.size):
            written = array.dtype.kind
            if written in declared.codes and written != own.kind.replace("u", "i"):
                if declared.group == op.main_group:
                    return None
                own = DTYPES["float32"] if written == "f" else array.dtype
            if own.kind != "b" and np.any(
                np.isfinite(array) & ((array < lowest(own)) | (array > highest(own)))
            ):
                return None
        cast = [array.astype(own) for array in data]
        arrays[name] = None if given is None else cast if declared.many else cast[0]
    return Trial(arrays, {k: v for k, v in example.inputs.items() if k not in op.inputs})


def check_examples(subject: Subject) -> None:
    op = subject.op
    for example in op.examples:
        if trial := example_trial(op, example, subject.dtype):
            got = subject.run(trial)
            several = op.several and (len(got) > 1 or len(op.results) == 1)
            expected = [
                np.asarray(item) for item in (example.expect if several else [example.expect])
            ]
            # Nested lists cannot say the shape of an empty result.
            expected = [
                e.reshape(g.shape) if e.size == g.size == 0 else e
                for g, e in zip(got, expected, strict=False)
            ] + expected[len(got) :]
            near = partial(_shifted, subject, trial, expected)
            judge(subject, trial, got, expected, "differs from the example", near, example.atol)


def _shifted(subject: Subject, trial: Trial, expected: list[Array], nearby: Trial) -> list[Array]:
    """`expected`, moved by as much as the op moves between two inputs."""
    here, there = (subject.on_numpy.run(each.widened()) for each in (trial, nearby))
    if [x.shape for x in here] != [x.shape for x in there]:
        return expected
    with np.errstate(all="ignore"):
        return [e + (b.astype(float) - a) for e, a, b in zip(expected, here, there, strict=True)]


def _reference(op: Description, trial: Trial) -> list[Array]:
    assert op.reference is not None
    result = t.quietly(op.reference, op, trial.widened())
    several = op.several and isinstance(result, list | tuple)
    return [np.asarray(item) for item in (result if several else [result])]


def _against_reference(subject: Subject, trial: Trial, got: Sequence[Array]) -> bool:
    """Whether the reference had an answer. Without one, the numpy backend's is used."""
    op = subject.op
    try:
        expected = _reference(op, trial) if op.reference else None
    except Exception:
        if trial.standing is Standing.GIVEN:
            raise
        expected = None
    if expected is None:
        _against_numpy(subject, trial, got)
        return False
    if len(got) == len(expected):
        expected = [_in_shape_of(op, trial, *pair) for pair in zip(expected, got, strict=True)]
    if op.random:
        _same_distribution(subject, trial, got, expected)
    else:
        judge(subject, trial, got, expected, "differs from the reference", partial(_reference, op))
    return True


def _in_shape_of(op: Description, trial: Trial, expected: Array, got: Array) -> Array:
    """Forgive a reference for the shapes that NumPy's habits, and not the op, decide."""
    if op.elementwise and expected.size in (1, *(x.size for x in trial.flat())):
        shapes = [expected.shape, *(x.shape for x in trial.flat())]
        return np.broadcast_to(expected, np.broadcast_shapes(*shapes))
    zero_d = bool(op.inputs) and not any(x.ndim for x in trial.flat())
    return expected.reshape(got.shape) if zero_d and expected.size == got.size else expected


def _against_numpy(subject: Subject, trial: Trial, got: Sequence[Array]) -> None:
    oracle = subject.on_numpy
    if subject.backend is not oracle.backend and not subject.op.random:
        what = "differs from the numpy backend"
        judge(subject, trial, got, oracle.run(trial), what, lambda near: oracle.run(near.widened()))


def _same_distribution(
    subject: Subject, trial: Trial, got: Sequence[Array], expected: Sequence[Array]
) -> None:
    import scipy.stats

    for ours, theirs in zip(got, expected, strict=True):
        if ours.shape != theirs.shape:
            subject.fail(trial, f"got shape {ours.shape}, expected {theirs.shape}")
        samples = (x.astype(ours.dtype).astype(float).ravel() for x in (ours, theirs))
        if ours.size > 1 and scipy.stats.ks_2samp(*samples).pvalue < 1e-6:
            subject.fail(trial, "the values are not distributed as the reference's are")


def check_reference(subject: Subject) -> None:
    """Over every shape, attribute and axis; the smallest failing input is the one reported."""
    op = subject.op
    assert op.reference or op.examples, f"{op.name} has neither a reference nor an example"
    accepted = sorted(subject.accepted(), key=lambda pair: sum(x.size or 9 for x in pair[0].flat()))
    answered = [_against_reference(subject, trial, got) for trial, got in accepted]
    # A kind may be refused with some attributes, as Int is by a true division.
    if subject.dtype.kind == "f" or "f" not in codes_of(op.main_group):
        assert any(answered) or not op.reference, (
            f"{op.name} accepted no test input: add test.shapes"
        )
        for attrs in op.attrs if accepted else ():
            tried = (trial.attrs.items() >= attrs.items() for trial, _ in accepted)
            assert any(tried), f"{op.name} refuses {attrs} with every shape"


def _special_values(dtype: DType) -> list[Any]:
    if dtype.kind == "f":
        return list(_SPECIALS)
    return sorted({0, 1, lowest(dtype), highest(dtype), *([-1] if dtype.kind == "i" else [])})


def special_trials(op: Description, usual: Trial) -> Iterator[Trial]:
    present = {name: x for name, x in usual.arrays.items() if x is not None}
    if op.elementwise:
        # NaN and the infinities have no agreed value as an Int.
        finite_only = op.results[0] == "Int"
        columns = [
            [value for value in _special_values(x.dtype) if math.isfinite(value) or not finite_only]
            for x in present.values()
        ]
        rows = list(itertools.islice(itertools.product(*columns), 20_000))
        grid = {
            k: np.array([row[i] for row in rows], x.dtype)
            for i, (k, x) in enumerate(present.items())
        }
        yield replace(usual, arrays={**usual.arrays, **grid}, standing=Standing.GUESSED)
        return
    random = np.random.default_rng(0)

    def sprinkle(value: float, x: Array) -> Array:
        if x.dtype.kind != "f":
            return x
        return np.where(random.random(x.shape) < 0.2, value, x).astype(x.dtype)

    for name, value in itertools.product(present, _SPECIALS[:4]):
        if op.inputs[name].prepare is None and as_list(present[name])[0].dtype.kind == "f":
            changed = t.map_arrays(partial(sprinkle, value), present[name])
            yield replace(usual, arrays={**usual.arrays, name: changed}, standing=Standing.GUESSED)


def _usual_trials(subject: Subject, most: int) -> list[tuple[Trial, list[Array]]]:
    results = {trial: got for trial, got in subject.accepted() if all(x.size for x in trial.flat())}
    return [(trial, results[trial]) for trial in t.spread_out(list(results), most)]


def check_special_values(subject: Subject) -> None:
    """The backends agree at NaN, the infinities, the zeros and an integer type's limits."""
    for usual, _ in _usual_trials(subject, 12):
        for trial in special_trials(subject.op, usual):
            try:
                got = subject.run(trial)
            except RefusedError:
                continue
            _against_numpy(subject, trial, got)


def _stepped(x: Array) -> Array:
    """The same values, backwards through every other place of a larger buffer."""
    view = np.ones([2 * size for size in x.shape], x.dtype)[
        (slice(None, None, -2),) * x.ndim + (...,)
    ]
    view[...] = x
    return view


def _transposed(x: Array) -> Array:
    return np.array(x, order="F")


def _repeating(x: Array) -> Array:
    return np.broadcast_to(x[:1].copy(), x.shape) if x.ndim else x.copy()


def check_layouts(subject: Subject) -> None:
    """Strided, transposed and expanded inputs give what contiguous ones do."""
    layouts: tuple[Layout, ...] = (_stepped, _transposed)
    for trial, expected in _usual_trials(subject, 12):
        for layout in layouts:
            judge(
                subject, trial, subject.run(trial, layout), expected, "differs for strided inputs"
            )
        if not any(declared.prepare for declared in subject.op.inputs.values()):
            same_rows = replace(trial.mapped(_repeating), standing=Standing.GUESSED)
            try:
                expected = subject.run(same_rows)
            except (RefusedError, ValueError):  # such as a matrix that equal rows make singular
                continue
            got = subject.run(same_rows, _repeating)
            judge(subject, same_rows, got, expected, "differs for expanded inputs")


def _large_shapes(subject: Subject) -> Iterator[t.Shapes]:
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
            return max(x.size for x in (*trial.flat(), *subject.run(trial))) if trial else 0
        except RefusedError:
            return 0

    for size in sorted(t.sizes_in(shapes) - {0, 1}):
        small, double = (measure(t.resized(shapes, size, size * factor)) for factor in (8, 16))
        if small and small < double <= 2.5 * small:
            yield t.resized(shapes, size, size * 8 * (subject.backend.large_size // small + 1))
            return


def check_large_inputs(subject: Subject) -> None:
    """Inputs large enough to take the threaded path."""
    op = subject.op
    for shapes in _large_shapes(subject):
        choices = t.axis_choices(
            op,
            shapes,
            {"keepdim": False} | dict(op.attrs[0]) if "keepdim" in op.defaults else op.attrs[0],
        )
        for attrs in choices[:3]:
            trial = t.make_trial(op, shapes, attrs, subject.dtype, Standing.GUESSED)
            try:
                got = subject.run(trial) if trial else None
            except RefusedError:
                continue
            if trial is None or got is None:
                continue
            if op.elementwise or op.random:
                _against_reference(subject, trial, got)
            else:  # a reference may be a loop in Python
                _against_numpy(subject, trial, got)
