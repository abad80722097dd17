"""Checks on large inputs: those that take a backend's threaded path, and those past 2**21.

Each is tried contiguous and strided, in its results and its gradients.
"""

from __future__ import annotations

import dis
import functools
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from framework.api.index_checks import with_size
from framework.api.named_sizes import BATCH
from framework.testing import gradients as g
from framework.testing import sizes
from framework.testing import trials as t
from framework.testing.compare import same_bits
from framework.testing.description import Description
from framework.testing.layouts import stepped, transposed
from framework.testing.loop_cost import affordable
from framework.testing.oracles import against_reference, numpy_truth
from framework.testing.subject import Layout, NothingToCompare, RefusedError, Subject
from framework.testing.trials import Standing, Trial, as_list
from framework.testing.verdict import Truth, allowances, judge, only_where_finite
from framework.trait.dtypes import Array, DType, code_of, float_limits

HUGE_SIZE = 2**21 + 2**10 + 3
_LOOPS = {"vectorize", "apply_along_axis", "frompyfunc"}


def _large_shapes(subject: Subject) -> Iterator[t.Shapes]:
    op, size = subject.op, subject.backend.large_size
    yield from op.large
    if op.elementwise:
        yield t.alike(op, (size,))
        rows = size // 301 + 1
        options = ((rows, 301), (301,), (rows, 1))
        yield from [{k: options[i % 3] for i, k in enumerate(op.inputs)}] * (len(op.inputs) > 1)
    elif op.folds_any_shape:
        yield from (
            t.alike(op, shape) for shape in ((size,), (size // 1100 + 1, 1100), (5, size // 15, 3))
        )


def _largest(trial: Trial, results: Sequence[Array]) -> int:
    return max(x.size for x in (*trial.flat(), *results))


def _growths(op: Description, usual: Trial) -> Iterator[Callable[[int], t.Shapes | None]]:
    """For each size, what gives the trial's shapes with that one so many times as large."""
    shapes = t.shapes_of(usual)
    if not op.declares_shapes:
        for old in sorted(t.sizes_in(shapes) - {0}, key=lambda each: (each == 1, each)):
            yield partial(lambda old, times: t.resized(shapes, old, old * times), old)
        return
    known = sizes.sizes_of(op, shapes, usual.attrs) or {}
    resized = partial(sizes.resized, op, shapes, usual.attrs)
    if BATCH in known:
        yield lambda times: resized(BATCH, (2 * times,))
    for name in filter(known.get, sizes.free_names(op, usual.attrs)):
        yield partial(lambda name, times: resized(name, known[name] * times), name)


def _grown(subject: Subject, size: int) -> Iterator[Trial | None]:
    """A usual trial with each of its sizes grown in turn, until a tensor has so many elements."""

    def made(shapes: t.Shapes | None, usual: Trial) -> Trial | None:
        if shapes is None:
            return None
        return _kept_trial(subject.op, _Frozen(shapes, usual.attrs), subject.dtype)

    def scaled(grow: Callable[[int], t.Shapes | None], usual: Trial, times: int) -> Trial | None:
        return made(grow(times), usual)

    found = False
    for usual in subject.variants()[:3]:
        cut_short = []
        for grow in _growths(subject.op, usual):
            at = partial(scaled, grow, usual)
            try:
                small, double = (
                    _largest(trial, subject.on_numpy.result(trial)) if trial else 0
                    for trial in (at(8), at(16))
                )
            except RefusedError:
                continue
            if 0 < small < double:
                power = max(math.log2(double / small), 1)
                found = True
                wanted = math.ceil(16 * (size / double) ** (1 / power))
                if (times := affordable(subject, at, wanted)) == wanted:
                    yield at(times)
                else:
                    cut_short.append((times / wanted, partial(at, times)))
        yield from (make() for _, make in sorted(cut_short, key=lambda pair: -pair[0]))
        if found:
            return


@dataclass(frozen=True)
class _Frozen:
    """Shapes and attributes as a key of a cache."""

    shapes: t.Shapes
    attrs: t.Shapes

    def __hash__(self) -> int:
        return hash(str(self))


# Each backend asks for the same trials, and for the oracle's answers that are kept with them.
@functools.lru_cache(maxsize=12)
def _kept_trial(op: Description, key: _Frozen, dtype: DType) -> Trial | None:
    return t.make_trial(op, key.shapes, key.attrs, dtype, Standing.GUESSED, ends=False)


def _layouts(subject: Subject, turn: int = 0) -> Sequence[Layout]:
    """Among them, a backend's dtypes and trials meet each layout; float32 meets both kinds."""
    strided = (stepped, transposed)[(turn + subject.dtype.itemsize // 8) % 2]
    return [np.copy, strided] if subject.dtype == "float32" else [np.copy if turn else strided]


def _has_loops(op: Description) -> bool:
    """Whether the reference may take a step of Python for each element."""
    assert op.reference is not None
    code = inspect.unwrap(op.reference).__code__
    nested = any(hasattr(constant, "co_code") for constant in code.co_consts)
    jumps_back = any("BACKWARD" in each.opname for each in dis.get_instructions(code))
    return nested or jumps_back or bool(_LOOPS & {*code.co_names})


def _regrouped(truth: Truth, got: Sequence[Array]) -> Truth:
    """A fold's block may overflow a little sooner than the whole, as in a long running product."""

    def slack() -> list[Array]:
        assert truth.slack is not None
        limits = [np.finfo(np.result_type(x, np.float32)).max ** 0.75 for x in got]
        return [
            np.where(np.isinf(x) & (np.abs(true) > limit), np.inf, known)
            for x, true, limit, known in zip(got, truth.values, limits, truth.slack(), strict=True)
        ]

    return replace(truth, slack=slack)


def _check_trial(subject: Subject, trial: Trial, layouts: Sequence[Layout]) -> int:
    op, compared = subject.op, 0
    by_reference = op.random or (op.family == "reduction" and op.reference and not _has_loops(op))
    for layout in layouts:
        got = subject.run(trial, layout)
        if by_reference:
            compared += against_reference(subject, trial, got)
        else:
            truth = only_where_finite(numpy_truth(subject, trial), subject, trial)
            truth = _regrouped(truth, got) if op.combine else truth
            compared += judge(subject, trial, got, truth, "differs from numpy's in float64")
        if subject.keeps_digits(got):
            compared += g.against_numpy_s_gradients(subject, trial, layout=layout)
    return compared


def large_trials(subject: Subject) -> list[Trial]:
    op = subject.op
    usual = {"keepdim": False, **op.attrs[0]} if "keepdim" in op.defaults else op.attrs[0]
    trials = [
        _kept_trial(op, _Frozen(shapes, attrs), subject.dtype)
        for shapes in _large_shapes(subject)
        for attrs in t.axis_choices(op, shapes, usual)[:3]
    ]
    if not trials:  # a kernel over rows takes many short ones in one way, and long ones in another
        grown = _grown(subject.on_numpy, subject.backend.large_size)
        trials = list(islice(grown, 3 if op.by_rows else 1))
    return list(filter(None, trials))


def check_large_inputs(subject: Subject) -> int:
    op, compared, taken = subject.op, 0, []
    for turn, trial in enumerate(large_trials(subject)):
        try:
            compared += _check_trial(subject, trial, _layouts(subject, turn)[: 1 if turn else 2])
        except RefusedError:
            continue
        taken.append(trial)
    for shapes in op.large if code_of(subject.dtype) == "f" else ():
        tried = any(t.has_shapes(trial, shapes) for trial in taken)
        assert tried, f"{op.name} refuses {shapes} of test.large with the first set of attributes"
    if not compared:
        raise NothingToCompare("the op takes none of its test inputs grown; give a test.large")
    return compared


@dataclass(frozen=True)
class _Batch:
    """An axis along which an op treats each item alike, in its inputs and in all of its results.

    A huge input is then a few items, repeated in a random order, and needs no huge oracle.
    """

    trial: Trial
    input_axes: dict[str, int]
    result_axes: list[int]

    def repeated(self, order: Array) -> Trial:
        arrays = dict(self.trial.arrays)
        for name, axis in self.input_axes.items():
            arrays[name] = t.map_arrays(partial(np.take, indices=order, axis=axis), arrays[name])
        return Trial(arrays, self.trial.attrs, Standing.GUESSED)


def _batch_of(subject: Subject, trial: Trial) -> _Batch | None:
    """Found by trying: the results of repeated items must be the repeated results."""
    oracle, shapes = (
        subject.on_numpy,
        {k: as_list(x)[0].shape for k, x in trial.arrays.items() if x is not None},
    )
    for size in dict.fromkeys(size for shape in shapes.values() for size in shape if size > 1):
        axes = {name: shape.index(size) for name, shape in shapes.items() if size in shape}
        # One item alone shows a result that depends on the others, such as a running maximum.
        orders = [np.random.default_rng(0).integers(0, size, 2 * size + 1)]
        orders += [np.full(2 * size + 1, item) for item in range(size)[-8:]]
        found: list[int | None] = []
        for order in orders:
            try:
                after = oracle.run(_Batch(trial, axes, []).repeated(order))
                pairs = zip(oracle.result(trial), after, strict=True)
                found = [_repeats_along(a, b, order) for a, b in pairs]
            except (RefusedError, IndexError, ValueError):
                found = [None]
            if None in found:
                break
        else:
            return _Batch(trial, axes, [axis for axis in found if axis is not None])
    return None


def _repeats_along(before: Array, after: Array, order: Array) -> int | None:
    for axis in range(before.ndim):
        if before.shape[axis] > order.max() and after.shape == np.take(before, order, axis).shape:
            rtol = 8 * float_limits(before.dtype).eps if code_of(before.dtype) == "f" else 0
            same = np.allclose(np.take(before, order, axis), after, rtol, 0, equal_nan=True)
            return axis if same else None
    return None


def _judge_repeats(
    subject: Subject,
    batch: _Batch,
    order: Array,
    got: Sequence[Array],
    small: Sequence[Array],
    axes: Sequence[int | None],
    truth: Truth,
    what: str,
) -> int:
    """`got` is `small` repeated along `axes`: to the bit, as a rule, or else as close to the truth."""

    def repeat(arrays: Sequence[Array]) -> list[Array]:
        pairs = zip(arrays, axes, strict=True)
        return [x if axis is None else np.take(x, order, axis) for x, axis in pairs]

    def slack() -> list[Array]:
        allowed = repeat(allowances(subject, batch.trial, truth, [x.dtype for x in got]))
        if None not in axes:
            return allowed
        # A running sum of so many like terms may round the same way at each of them.
        drift = len(order) * float_limits(np.result_type(subject.dtype, "f")).eps / 2
        return [
            x + drift * np.abs(true).max() for x, true in zip(allowed, truth.values, strict=True)
        ]

    if None not in axes and len(got) == len(small) and all(map(same_bits, got, repeat(small))):
        return sum(x.size for x in got)
    what += " differs from what the same items give in a small input"
    return judge(
        subject, batch.repeated(order), got, Truth(repeat(truth.values), slack=slack), what
    )


def _check_batch(subject: Subject, batch: _Batch) -> int:
    small, compared = batch.trial, 0
    name, axis = next(iter(batch.input_axes.items()))
    items = as_list(small.arrays[name])[0].shape[axis]
    batched = [x for k in batch.input_axes for x in as_list(small.arrays[k])]
    each = max(x.size for x in (*batched, *subject.result(small))) // items
    count = HUGE_SIZE // each + 1
    rounds = affordable(subject, lambda n: batch.repeated(np.arange(n * items) % items), count)
    order = np.random.default_rng(1).integers(0, items, min(count, rounds * items))
    huge, check = batch.repeated(order), partial(_judge_repeats, subject, batch, order)

    def repeated(shape: tuple[int, ...], position: int) -> Array:
        own = g.weights(with_size(shape, batch.result_axes[position], items), position)
        return np.asarray(np.take(own.astype(subject.dtype), order, batch.result_axes[position]))

    def counted(shape: tuple[int, ...], position: int) -> Array:
        """An input that all items share gets the gradient of each as often as it is repeated."""
        form = with_size((1,) * len(shape), batch.result_axes[position], items)
        counts = np.bincount(order, minlength=items).reshape(form)
        return np.asarray(g.weights(shape, position) * counts)

    for layout in _layouts(subject):
        got, truth = subject.run(huge, layout), numpy_truth(subject, small)
        compared += check(got, subject.result(small), batch.result_axes, truth, "the result")
        names = g.float_inputs(subject, small) if subject.keeps_digits(got) else []
        if not names:
            continue
        found = g.gradients(subject, replace(huge), names, repeated, layout)
        usual, owners = g.gradients(subject, small, names), g.owners(small, names)
        for name in names:
            own, own_usual = (
                [x for x, k in zip(xs, owners, strict=True) if k == name] for xs in (found, usual)
            )
            by = g.weights if name in batch.input_axes else counted
            truth = g.true_gradients(subject, small, [name], by)
            axes = [batch.input_axes.get(name)] * len(own)
            compared += check(own, own_usual, axes, truth, f"the gradient of {name}")
    return compared


def check_huge_inputs(subject: Subject) -> int:
    op, compared = subject.op, 0
    usual = [
        trial for trial, _ in subject.accepted(ends=False) if all(x.size for x in trial.flat())
    ]
    batches = (_batch_of(subject, trial) for trial in usual[:12])
    if batch := next(filter(None, batches), None):
        compared += _check_batch(subject, batch)
    if op.folds_any_shape:  # one long axis
        shapes = t.alike(op, (HUGE_SIZE,))
        attrs = t.axis_choices(op, shapes, op.attrs[0])[0]
        trial = _kept_trial(op, _Frozen(shapes, attrs), subject.dtype)
    else:
        trial = None if batch else next(_grown(subject, HUGE_SIZE), None)
    try:
        compared += _check_trial(subject, trial, _layouts(subject)) if trial else 0
    except RefusedError:
        pass
    if not compared:
        raise NothingToCompare("the op takes none of its test inputs grown")
    return compared
