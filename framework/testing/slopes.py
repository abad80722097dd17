"""First and second derivatives against finite differences of the op, on numpy in float64."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from framework.api.tensor import Tensor
from framework.autodiff.transforms import grad
from framework.testing import gradients as g
from framework.testing import trials as t
from framework.testing.differences import Finding, judge_slope
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Trial, as_list
from framework.testing.verdict import at_element, is_pointwise, mildest, own_noise
from framework.trait.dtypes import Array, code_of

Compute = Callable[[Subject, Trial], list[Array]]


class SecondDerivativeWarning(UserWarning):
    """A second derivative is NaN or infinite where the gradient is finite."""


def claimant(subject: Subject) -> Subject:
    """Whose derivatives are tested. Differences cannot judge a backend that has no float64.

    Its gradients are compared with numpy's, so those stand in; also where it draws other numbers.
    """
    own = np.dtype(np.float64) in subject.backend.dtypes and not subject.op.random
    return replace(subject, dtype=subject.oracle.dtype) if own else subject.oracle


def _hint(claimed: float, slope: float) -> str:
    if not np.isfinite(claimed):
        return f"\n  It overflows, or divides by 0, where the true value fits. {g.ADVICE}"
    flat = "\n  The op is flat here. A straight-through gradient needs `test.surrogate = true`."
    return "" if slope else flat


def _fail(subject: Subject, trial: Trial, what: str, claimed: float, slope: float) -> None:
    __tracebackhide__ = True
    values = f"  got:      {claimed:.8g}\n  expected: {slope:.8g}"
    subject.fail(trial, f"{what}{_hint(claimed, slope)}\n{values}")


def _is_moderate(trial: Trial) -> Array:
    sizes = [np.abs(x.astype(float)) for x in trial.flat()]
    return np.asarray(np.all([(x == 0) | ((x > 1e-4) & (x < 1e4)) for x in sizes], axis=0))


def check_each_element(subject: Subject, trial: Trial, names: Sequence[str], advice: str) -> int:
    """For an elementwise op on inputs of one shape. Several `names` are equal, and move as one."""
    oracle, x = subject.oracle, trial.arrays[names[0]]
    parts = [part / g.weights(x.shape, 0) for part in g.gradients(subject, trial, names)]
    with np.errstate(all="ignore"):
        claimed = np.asarray(sum(parts))
    checked, results = np.zeros(x.shape, bool), oracle.result(trial)
    floats = [place for place, result in enumerate(results) if code_of(result.dtype) == "f"]
    shares = {place: g.weights(x.shape, place) / g.weights(x.shape, 0) for place in floats}

    def total(arrays: Sequence[Array]) -> Array:
        return np.asarray(sum(share * arrays[place] for place, share in shares.items()))

    def size(arrays: Sequence[Array]) -> Array:
        return np.asarray(sum(np.abs(share * arrays[place]) for place, share in shares.items()))

    # A step in proportion to the input sees a pole or a power; one of a fixed size sees past 0.
    for kind, unit in enumerate((2.0 ** np.frexp(x)[1], np.ones(x.shape))):

        def moved(step: float, unit: Array = unit, kind: int = kind) -> Array:
            changed = dict.fromkeys(names, np.asarray(x + step * unit))
            near = replace(trial, arrays={**trial.arrays, **changed})
            return trial.once(("moved", *names, kind, step), lambda: total(oracle.run(near)))

        with np.errstate(all="ignore"):
            magnitude = np.abs(x * np.where(np.isfinite(claimed), claimed, 0))
            if floats[1:]:  # results may cancel in their total, but their rounding does not
                magnitude = magnitude + size(results)
            found = judge_slope(moved, claimed * unit, magnitude)
            if found.wrong.any():
                slack = g.pointwise_slack(oracle, trial, names[0]) * unit
                if len(parts) > 1:  # they may cancel
                    slack = slack + 1e-7 * np.nan_to_num(np.abs(parts[0]), posinf=0) * unit
                blur = size(own_noise(oracle, trial))
                again = judge_slope(moved, claimed * unit, magnitude, blur, slack)
                # Far out, the steps of a staircase such as `x // y` are too fine to be seen.
                seen = _is_moderate(trial) if found.has_fine_features else True
                found = replace(found, wrong=found.wrong & again.wrong & seen)
        if found.wrong.any():
            index = mildest(subject, trial, found.wrong)
            what = (
                f"the gradient of {' plus '.join(names)} differs from finite differences.{advice}"
            )
            shown = at_element(trial, x.shape, index)
            _fail(subject, shown, what, claimed[index], (found.slope / unit)[index])
        checked |= found.checked
    return int(checked.sum())


@dataclass(frozen=True)
class _Derivative:
    """`claimed` should be the gradient of the sum of `terms`, at each array of the Float inputs."""

    subject: Subject
    trial: Trial
    label: str
    terms: Compute
    claimed: Compute

    def _moved(self, name: str, direction: list[Array], step: float) -> Trial:
        """The trial with one input moved. It moves before `prepare`, so that it stays valid."""
        op, raw = self.subject.op, self.trial.raw or self.trial.arrays
        items = [
            np.asarray(x + step * d) for x, d in zip(as_list(raw[name]), direction, strict=True)
        ]
        arrays = {**raw, name: items if op.inputs[name].many else items[0]}
        return t.prepared(op, replace(self.trial, arrays=arrays))

    def _along(self, name: str, direction: list[Array], key: object) -> tuple[float, Finding]:
        subject, trial = self.subject, self.trial

        def terms(step: float) -> list[Array]:
            def compute() -> list[Array]:
                return self.terms(subject.oracle, self._moved(name, direction, step))

            return trial.once((self.label, step and (name, key, step)), compute)

        def total(step: float) -> float:
            return sum(float(x.sum()) for x in terms(step))

        names = g.float_inputs(subject, trial)
        ahead, behind = (
            [x for each in names for x in as_list(self._moved(name, direction, step).arrays[each])]
            for step in (1e-5, -1e-5)
        )
        moves = [np.asarray((a - b) / 2e-5) for a, b in zip(ahead, behind, strict=True)]

        def products(gradients: Sequence[Array]) -> Array:
            pairs = zip(gradients, moves, strict=True)
            return np.concatenate([(each * move)[move != 0] for each, move in pairs])

        parts = products(self.claimed(subject, trial))
        claimed, slack = float(parts.sum()), 1e-7 * float(np.nansum(np.abs(parts)))
        magnitude = sum(float(np.abs(x).sum()) for x in terms(0))
        found = judge_slope(total, claimed, magnitude, slack=slack)
        if found.wrong:
            noise = partial(own_noise, subject.oracle, trial)
            blur = sum(
                x.sum() for x in trial.once((self.label, "blur"), partial(noise, self.terms))
            )
            error = trial.once((self.label, "error"), partial(noise, self.claimed))
            slack += float(np.abs(products(error)).sum())
            found = judge_slope(total, claimed, magnitude, blur, slack)
        return claimed, found

    def check(self, name: str, where: Sequence[Array] | None = None) -> int:
        """Along a random direction, which moves the elements `where`; by default, all."""
        __tracebackhide__ = True
        arrays = as_list((self.trial.raw or self.trial.arrays)[name])
        random = np.random.default_rng(1)
        direction = [_direction(x, random) for x in arrays]
        if where is not None:
            direction = [d * mask for d, mask in zip(direction, where, strict=True)]
        with np.errstate(all="ignore"):
            key = None if where is None else self.subject.backend
            _, found = self._along(name, direction, key)
            if found.wrong:
                self._report(name, direction)
        return sum(map(np.count_nonzero, direction)) if found.checked else 0

    def _report(self, name: str, direction: list[Array]) -> None:
        """Halve the direction for as long as a half is wrong too, which leaves one element."""
        __tracebackhide__ = True
        places = [
            (i, tuple(map(int, at))) for i, d in enumerate(direction) for at in np.argwhere(d)
        ]

        def along(chosen: Sequence[tuple[int, tuple[int, ...]]]) -> tuple[float, Finding]:
            part = [np.zeros(d.shape) for d in direction]
            for i, at in chosen:
                part[i][at] = direction[i][at]
            return self._along(name, part, (self.subject.backend, chosen[0], chosen[-1]))

        while len(places) > 1:
            halves = places[: len(places) // 2], places[len(places) // 2 :]
            # Of two halves that each pass, the one that is further out holds more of the error.
            errors = [(bool(f.wrong), abs(claimed - f.slope)) for claimed, f in map(along, halves)]
            places = halves[bool(errors[1] > errors[0])]
        ((i, at),), (claimed, found) = places, along(places)
        item = f"{name}[{i}]" if self.subject.op.inputs[name].many else name
        what = f"the {self.label} of {item} differs from finite differences at element {at}, under random weights"
        unit = direction[i][at]
        _fail(self.subject, self.trial, what, claimed / unit, float(found.slope) / unit)


def _direction(x: Array, random: np.random.Generator) -> Array:
    """Steps of the size of the input's elements."""
    size = np.abs(x[np.isfinite(x)]).max(initial=0) or 1
    return np.asarray(random.uniform(0.5, 1, x.shape) * random.choice((-1, 1), x.shape) * size / 4)


def _weighted(arrays: Sequence[Array]) -> list[Array]:
    return [x * g.weights(x.shape, i) for i, x in enumerate(arrays) if code_of(x.dtype) == "f"]


def _results(subject: Subject, trial: Trial) -> list[Array]:
    return _weighted(subject.run(trial))


def _first(subject: Subject, trial: Trial) -> list[Array]:
    return g.gradients(subject, trial, g.float_inputs(subject, trial))


def against_differences(subject: Subject, trial: Trial, advice: str = "") -> int:
    """The gradient of each input, in float64. Gives how many elements could be checked."""
    __tracebackhide__ = True
    if trial.widened() is not trial:  # prepared anew, as each step will be
        trial = t.prepared(subject.op, replace(trial, arrays=trial.raw or trial.arrays).widened())
        if not subject.keeps_digits(subject.oracle.result(trial)):  # it asks for a narrower dtype
            return 0
    checked = 0
    for name in g.float_inputs(subject, trial):
        try:
            if all(is_pointwise(subject, trial, x) for x in trial.flat()):
                checked += check_each_element(subject, trial, [name], advice.format(name=name))
            else:
                checked += _Derivative(subject, trial, "gradient", _results, _first).check(name)
        except RefusedError:  # a step left what the op takes
            continue
    return checked


def check_finite_differences(subject: Subject) -> int:
    subject = claimant(subject)
    return sum(against_differences(subject, trial) for trial in g.gradient_trials(subject))


def _inner_gradients(
    subject: Subject, trial: Trial, tensors: dict[str, Any]
) -> Sequence[Tensor[Any]]:
    """Of a loss that is not linear in the results, so that the rule's `grad` is tracked too."""
    names = g.float_inputs(subject, trial)

    def loss(*flat: Tensor[Any]) -> Tensor[Any]:
        rest, given = iter(flat), dict(tensors)
        for name in names:
            given[name] = t.map_arrays(lambda _: next(rest), tensors[name])
        results = [x for x in subject.apply(trial, given) if code_of(x.dtype) == "f"]
        return g.weighted_sum(subject, [x + x * x / 8 for x in results])

    flat = [tensor for name in names for tensor in as_list(tensors[name])]
    found: Sequence[Tensor[Any]] = grad(loss, tuple(range(len(flat))))(*flat)
    return found


def _inner(subject: Subject, trial: Trial) -> list[Array]:
    return _weighted([x.numpy() for x in _inner_gradients(subject, trial, subject.tensors(trial))])


def _second(subject: Subject, trial: Trial) -> list[Array]:
    def compute() -> list[Array]:
        names = g.float_inputs(subject, trial)
        tensors = subject.tensors(trial, tracked=names)
        outer = g.weighted_sum(subject, _inner_gradients(subject, trial, tensors))
        leaves = [leaf for name in names for leaf in as_list(tensors[name])]
        found = outer.backward() if outer.requires_grad else None
        return [np.zeros(x.shape) if found is None else found[x].numpy() for x in leaves]

    return trial.once(("second", subject.backend), compute)


def check_second_derivatives(subject: Subject) -> int:
    subject, checked = claimant(subject), 0
    for trial in g.gradient_trials(subject, 6):
        derivative = _Derivative(subject, trial, "second derivative", _inner, _second)
        names = g.float_inputs(subject, trial)
        claims = list(zip(g.owners(trial, names), _second(subject, trial), strict=True))
        for name in names:
            finite = [np.isfinite(x) for owner, x in claims if owner == name]
            if all(x.all() for x in finite) or not subject.op.elementwise:
                checked += derivative.check(name)
                continue
            # A branch of a `where` that is not taken still passes on its NaN.
            checked += derivative.check(name, finite)
            if all(np.isfinite(x).all() for x in _inner(subject.oracle, trial)):
                message = (
                    f"{subject.op.name}: the second derivative of {name} is not finite at some "
                    "inputs. Keep both branches of each `where` finite, as in sqrt(where(x > 0, x, 1))."
                )
                warnings.warn(message, SecondDerivativeWarning, stacklevel=1)
    return checked
