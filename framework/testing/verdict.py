"""Judging results against true values, and reporting the smallest input that shows a fault.

An error is relative to the true value. It is allowed besides what rounding the inputs explains, and
the `slack` that the caller knows of, such as the rounding inside the formula that gave the truth.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from framework.testing import noise
from framework.testing.compare import first_index, mismatches, same_bits, show, tolerance_of
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Trial, map_arrays
from framework.trait.dtypes import (
    Array,
    DType,
    code_of,
    epsilon,
    float_limits,
    is_narrow,
    working_dtype,
)

Oracle = Callable[[Trial], Sequence[Array]]
_BLOCK = 2**13
_NUDGE_ULPS = 4
# The worst of a few noisy runs falls short of the worst that a kernel can do.
_NOISE_MARGIN = {2: 2, 4: 16, 8: 16}
_ADVICE = "Write a stable form, in which no step outgrows the result, or give a `test.domain`."


@dataclass(frozen=True)
class Truth:
    """What a trial's results should be, and how well that is known."""

    values: Sequence[Array]
    # The values at nearby inputs, which show the conditioning.
    oracle: Oracle | None = None
    # More absolute error to allow; infinite where the true value is not known. By default it is
    # that of the op's own steps, for a truth that came from the same formula.
    slack: Callable[[], Sequence[Array]] | None = None
    atol: float = 0.0
    # Which elements of an input are exact. On a jump, those must get the value of that very point.
    is_exact: Callable[[Array], Array] | None = None


def judge(
    subject: Subject,
    trial: Trial,
    got: Sequence[Array],
    truth: Truth,
    what: str | Sequence[str],
    advice: str = _ADVICE,
) -> int:
    """Fail unless `got` is close to the truth. Gives how many elements were compared.

    `what` says what is wrong, of all the results or of each. `advice` is for an overflow.
    """
    __tracebackhide__ = True
    if len(got) != len(truth.values):
        subject.fail(trial, f"{what}: got {len(got)} results, expected {len(truth.values)}")
    if isinstance(what, str):
        what = [f"{what} (result {i})" for i in range(len(got))] if len(got) > 1 else [what]
    stages = _allowances(subject, trial, truth, [x.dtype for x in got])
    allowed: list[Any] = [truth.atol] * len(got)
    compared = 0
    for position, (ours, theirs) in enumerate(zip(got, truth.values, strict=True)):
        if ours.shape != theirs.shape:
            problem = f"got shape {ours.shape}, expected {theirs.shape}"
            subject.fail(trial, f"{what[position]}: {problem}")
        compared += ours.size
        if same_bits(ours, theirs):
            continue
        rtol = _rtol(trial, ours.dtype)
        while (wrong := _differs(ours, theirs, rtol, allowed[position])).any():
            allowed = next(stages, [])
            if not allowed:
                _report(subject, trial, what[position], ours, theirs, wrong, advice)
        compared -= int(np.isinf(allowed[position]).sum())
    return compared


def _rtol(trial: Trial, dtype: DType) -> float:
    return tolerance_of(dtype, *(x.dtype for x in trial.flat())) if code_of(dtype) == "f" else 0.0


def _differs(ours: Array, theirs: Array, rtol: float, allowed: float | Array) -> Array:
    if ours.size > _BLOCK:  # so that the temporaries stay in the cache
        flat = [np.broadcast_to(x, ours.shape).reshape(-1) for x in (ours, theirs, allowed)]
        blocks = ([x[at : at + _BLOCK] for x in flat] for at in range(0, ours.size, _BLOCK))
        return np.concatenate([_differs(a, b, rtol, c) for a, b, c in blocks]).reshape(ours.shape)
    with np.errstate(all="ignore"):
        if code_of(ours.dtype) != "f" and code_of(theirs.dtype) != "f":
            # Integers wrap, where a reference may have widened.
            wrong = ours != theirs.astype(ours.dtype)
            near = np.abs(ours.astype(float) - theirs.astype(float)) < allowed
        else:
            wrong = mismatches(ours, theirs, rtol, allowed)
            if not wrong.any():
                return wrong
            # So close to the end of the range, a last step such as a halving may not fit.
            limit = float_limits(ours.dtype).max / 4 if code_of(ours.dtype) == "f" else np.inf
            near = np.isinf(ours) & (np.sign(ours) * theirs.astype(float) + allowed > limit)
            if code_of(ours.dtype) == "f":  # a reference in float64 has its own largest number
                near |= (np.abs(theirs) == np.finfo(float).max) & (
                    ours == np.sign(theirs) * 4 * limit
                )
    return np.asarray(wrong & ~near & ~np.isinf(allowed))


def allowances(
    subject: Subject, trial: Trial, truth: Truth, dtypes: Sequence[DType]
) -> list[Array]:
    """The absolute error that each result may have, on top of the relative one."""
    *_, whole = _allowances(subject, trial, truth, dtypes)
    return whole


def _allowances(
    subject: Subject, trial: Trial, truth: Truth, dtypes: Sequence[DType]
) -> Iterator[list[Array]]:
    """Ever more of them. Each costs more to work out, and most results need only the first."""
    found = []
    for true, dtype in zip(truth.values, dtypes, strict=True):
        # Where elements are sums of others, a small one carries the rounding error of the large.
        pointwise = is_pointwise(subject, trial, true)
        typical = 0.0 if pointwise else _rtol(trial, dtype) * _typical_magnitude(true)
        found.append(np.asarray(truth.atol + _underflow(trial, dtype, pointwise) + typical))
    yield found
    slack = truth.slack() if truth.slack else own_noise(subject, trial)
    yield (found := [x + more for x, more in zip(found, slack, strict=True)])
    yield [x + 2 * move for x, move in zip(found, _sensitivity(subject, trial, truth), strict=True)]


def is_pointwise(subject: Subject, trial: Trial, result: Array) -> bool:
    """Whether each element of a result or a gradient comes from one element of each input."""
    shapes = [x.shape for x in trial.flat()]
    return subject.op.elementwise and np.broadcast_shapes(*shapes) == result.shape


def _typical_magnitude(values: Array) -> float:
    sample = values.flat[:: values.size // _BLOCK | 1]
    magnitudes = np.abs(sample[np.isfinite(sample)].astype(np.float64))
    return float(np.quantile(magnitudes, 0.75)) if magnitudes.size else 0.0


def _narrowest(trial: Trial, *others: DType) -> DType:
    floats = [
        dtype for dtype in (*others, *(x.dtype for x in trial.flat())) if code_of(dtype) == "f"
    ]
    return min(floats, key=lambda dtype: -epsilon(dtype), default=np.dtype(np.float64))


def _underflow(trial: Trial, dtype: DType, pointwise: bool) -> float | Array:
    """Below this, a step on the way to a result may have lost its digits to underflow."""
    if code_of(dtype) != "f":
        return 0.0
    narrowest = _narrowest(trial, dtype)
    limits, steps = float_limits(narrowest), float_limits(working_dtype(narrowest))
    if limits.tiny > steps.tiny:  # a kernel's steps are in float32, but a composite's may not be
        return limits.tiny * limits.eps if pointwise else limits.tiny
    # That step may then be multiplied by an input.
    sizes = [np.where(np.isfinite(x), np.abs(x, dtype=float), 0) for x in trial.flat()]
    largest: Any = 1.0
    for x in sizes:
        largest = np.maximum(largest, x if pointwise else x.max(initial=0))
    return np.asarray(steps.tiny / steps.eps * largest)


def noise_of(
    subject: Subject, trial: Trial, run: Callable[[], Sequence[Array]], exact: Sequence[Array]
) -> list[Array]:
    """The error that rounding, in the trial's precision, leaves in a formula over Noisy arrays."""
    narrowest = _narrowest(trial, subject.dtype)
    # A kernel's steps are in the working dtype. Each of a composite's may be in either.
    dtypes = {working_dtype(narrowest), *[narrowest] * (subject.op.family == "composite")}
    with np.errstate(over="ignore"):
        found = [
            [_NOISE_MARGIN[dtype.itemsize] * x for x in noise.spread(run, exact, epsilon(dtype))]
            for dtype in dtypes
        ]
    return [np.max(each, axis=0) for each in zip(*found, strict=True)]


def own_noise(
    subject: Subject,
    trial: Trial,
    compute: Callable[[Subject, Trial], Sequence[Array]] = Subject.run,
) -> list[Array]:
    """That of the op's own steps, in its results or in whatever `compute` gives. It is finite."""
    wide, oracle = trial.widened(), subject.oracle
    exact = compute(oracle, replace(wide))
    if subject.op.random:
        return [np.zeros(x.shape) for x in exact]
    rough = replace(oracle, backend=noise.noisy_backend())
    found = noise_of(subject, trial, lambda: compute(rough, replace(wide)), exact)
    return [np.where(np.isfinite(x), x, 0) for x in found]


def only_where_finite(truth: Truth, subject: Subject, trial: Trial) -> Truth:
    """Where float64 overflows too, it says nothing; finite differences judge its gradient."""

    def slack() -> list[Array]:
        known = truth.slack() if truth.slack else own_noise(subject, trial)
        return [
            np.where(np.isfinite(x), more, np.inf)
            for x, more in zip(truth.values, known, strict=True)
        ]

    return replace(truth, slack=slack)


def _nudged(subject: Subject, trial: Trial, ulps: float) -> Iterator[Trial]:
    floats = [name for name, x in trial.arrays.items() if x is not None][:5]
    random = np.random.default_rng(0)
    patterns = itertools.product((-1, 1), repeat=len(floats))
    for signs in patterns if subject.op.elementwise else [(0,) * len(floats)] * 4:
        arrays = dict(trial.arrays)
        for name, sign in zip(floats, signs, strict=True):

            def nudge(x: Array, sign: int = sign) -> Array:
                if code_of(x.dtype) != "f":
                    return x
                direction = sign or random.choice((-1, 1), x.shape)
                # An elementwise kernel does no arithmetic in a narrow dtype.
                bits = np.result_type(x, np.float32) if subject.op.elementwise else x.dtype
                step = ulps * float_limits(bits).eps
                return np.asarray(x.astype(np.float64) * (1 + step * direction))

            arrays[name] = map_arrays(nudge, arrays[name])
        yield replace(trial, arrays=arrays)


def _sensitivity(subject: Subject, trial: Trial, truth: Truth) -> list[Array]:
    """How far the true values move with the last bits of the inputs: the op's conditioning."""
    moves = partial(_moves, subject, trial, truth)
    found = moves(_NUDGE_ULPS)
    # The nudge may have been a whole period of the op, which smaller ones are not.
    is_coarse = subject.op.elementwise and _narrowest(trial) != np.float64
    for fraction in (8, 64, 512, 4096) if is_coarse else ():
        pairs = zip(found, moves(_NUDGE_ULPS / fraction), strict=True)
        found = [np.maximum(most, fraction * move) for most, move in pairs]
    if truth.is_exact is None:
        return found
    exact: Any = [truth.is_exact(x) for x in trial.flat()]
    if all(is_pointwise(subject, trial, x) for x in found):
        exact = np.all(np.broadcast_arrays(*exact), axis=0)
    else:
        exact = all(x.all() for x in exact)
    # A slope moves the value in proportion to the nudge, and a jump does not.
    times = 16 if is_narrow(_narrowest(trial)) and not subject.op.elementwise else 256
    pairs = zip(found, moves(times * _NUDGE_ULPS), strict=True)
    return [np.where(exact, np.minimum(near, far * 2 / times), near) for near, far in pairs]


def _moves(subject: Subject, trial: Trial, truth: Truth, ulps: float) -> list[Array]:
    largest = [np.zeros(x.shape) for x in truth.values]
    if truth.oracle is None:
        return largest
    for nearby in _nudged(subject, trial, ulps):
        try:
            results = truth.oracle(nearby)
        except RefusedError:
            continue
        for most, moved, at in zip(largest, results, truth.values, strict=False):
            if moved.shape == at.shape:
                with np.errstate(all="ignore"):
                    change = np.abs(moved.astype(np.float64) - at.astype(np.float64))
                np.maximum(most, np.where(np.isfinite(change), change, 0), out=most)
    return largest


def at_element(trial: Trial, shape: tuple[int, ...], index: tuple[int, ...]) -> Trial:
    """The inputs of one element of an elementwise op."""
    return trial.mapped(lambda x: np.asarray(np.broadcast_to(x, shape)[index]))


def mildest(subject: Subject, trial: Trial, wrong: Array) -> tuple[int, ...]:
    """The wrong element whose inputs are nearest to 1, as the easiest one to reason about."""
    if not is_pointwise(subject, trial, wrong):
        return first_index(wrong)
    with np.errstate(all="ignore"):
        sizes = [np.abs(np.log(np.abs(np.where(x == 0, 1, x), dtype=float))) for x in trial.flat()]
    oddness = np.where(wrong, np.nan_to_num(sum(sizes), nan=1e4, posinf=1e3), np.inf)
    return first_index(oddness == oddness.min())


def _report(
    subject: Subject,
    trial: Trial,
    what: str,
    got: Array,
    expected: Array,
    wrong: Array,
    advice: str,
) -> None:
    __tracebackhide__ = True
    index = mildest(subject, trial, wrong)
    where = f"{wrong.sum()} of {wrong.size} elements, such as {index}"
    overflows = not np.isfinite(got[index]) and np.isfinite(expected[index])
    if is_pointwise(subject, trial, got):
        where += f" of shape {got.shape}"
        trial = at_element(trial, got.shape, index)
    overflows &= all(np.isfinite(x).all() for x in trial.flat())
    note = f"\n  It overflows, or divides by 0, where the true value fits. {advice}" * bool(
        overflows
    )
    values = f"  got:      {show(np.asarray(got[index]))}\n"
    values += f"  expected: {show(np.asarray(expected[index]))}"
    subject.fail(trial, f"{what} in {where}{note}\n{values}")
