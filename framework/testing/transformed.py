"""Checks on an op under `vmap`, `jvp` and `create_graph`, against the op and its gradient alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from framework.api import functional as F
from framework.api.batches import BatchedValuesError
from framework.api.kinds import Float
from framework.api.nesting import map_tensors, tensors_in, with_tensors
from framework.api.tensor import Tensor
from framework.autodiff.mapping import vmap
from framework.autodiff.transforms import grad, jvp
from framework.testing import gradients as g
from framework.testing import trials as t
from framework.testing.compare import mismatches, show, tolerance_of
from framework.testing.subject import NothingToCompare, RefusedError, Subject
from framework.testing.trials import Trial

_TRIALS = 5
Inputs = dict[str, Any]


def _compare(subject: Subject, trial: Trial, what: str, got: Any, expected: Any) -> int:
    """The two add in other orders, so an error is relative to the largest element."""
    __tracebackhide__ = True
    compared = 0
    for ours, theirs in zip(tensors_in(got), tensors_in(expected), strict=True):
        a, b = ours.numpy(), theirs.numpy()
        if (a.shape, a.dtype) != (b.shape, b.dtype):
            subject.fail(trial, f"{what}: got {a.dtype}{a.shape}, expected {b.dtype}{b.shape}")
        rtol = tolerance_of(a.dtype, subject.dtype)
        largest = np.abs(b, dtype=float).max(initial=1, where=np.isfinite(b))
        if mismatches(a, b, rtol, rtol * largest).any():
            subject.fail(trial, f"{what}\n  got:      {show(a)}\n  expected: {show(b)}")
        compared += a.size
    return compared


def _total(subject: Subject, trial: Trial, fixed: Inputs) -> Callable[[Inputs], Tensor[Any]]:
    return lambda moving: g.weighted_sum(subject, subject.apply(trial, fixed | moving))


def _other_item(subject: Subject, trial: Trial, names: Sequence[str]) -> Inputs:
    """These inputs with their elements in another order, if the op takes that and keeps its shapes."""
    flipped = {
        name: t.map_arrays(lambda x: np.flip(x).copy(), trial.arrays[name]) for name in names
    }
    other = Trial({**trial.arrays, **flipped}, trial.attrs, t.Standing.GUESSED)
    try:
        shapes = [[x.shape for x in subject.result(each)] for each in (trial, other)]
        tensors = subject.tensors(other if shapes[0] == shapes[1] else trial)
    except (RefusedError, IndexError):
        tensors = subject.tensors(trial)
    return {name: tensors[name] for name in names}


def _stacked(items: Sequence[Any]) -> Any:
    columns = zip(*map(tensors_in, items), strict=True)
    return with_tensors(items[0], [F.stack(column) for column in columns])


def _check_mapped(subject: Subject, trial: Trial, inputs: Inputs, names: Sequence[str]) -> int:
    first = {name: inputs[name] for name in names}
    items = [first, _other_item(subject, trial, names), first]
    functions: dict[str, Callable[[Inputs], Any]] = {
        "the result": lambda item: subject.apply(trial, inputs | item)
    }
    floats = g.float_inputs(subject, trial)
    if floats and subject.keeps_digits(subject.result(trial)):
        functions["the gradient"] = lambda item: grad(_total(subject, trial, inputs | item))(
            {name: (inputs | item)[name] for name in floats}
        )
    batch = _stacked(items)
    pairs = {part: (vmap(f)(batch), _stacked([*map(f, items)])) for part, f in functions.items()}
    if "the gradient" in pairs:  # taken from outside, the op's rule gets the whole batch

        def total(moving: Inputs) -> Any:
            given = inputs | batch | moving
            return vmap(_total(subject, trial, given))({x: given[x] for x in names}).sum()

        own = pairs["the gradient"][1]
        pairs["the gradient of the sum"] = (
            grad(total)({name: (inputs | batch)[name] for name in floats}),
            {x: own[x] if x in names else map_tensors(lambda y: y.sum(0), own[x]) for x in floats},
        )
    what = f"under vmap of {', '.join(names)} differs from each item's own"
    return sum(_compare(subject, trial, f"{part} {what}", *pair) for part, pair in pairs.items())


def check_vmap(subject: Subject) -> int:
    """With all inputs mapped, and each alone: the results, and gradients inside and outside."""
    compared = 0
    for trial in t.spread_out([trial for trial, _ in subject.accepted(ends=False)], _TRIALS):
        inputs = subject.tensors(trial)
        present = [name for name, x in inputs.items() if x is not None]
        for names in dict.fromkeys([tuple(present), *[(name,) for name in present]]):
            try:
                compared += _check_mapped(subject, trial, inputs, names)
            except BatchedValuesError:
                if not subject.op.name.startswith("_"):
                    raise
                raise NothingToCompare("it reads values, so its caller takes the items") from None
    return compared


def _tangents(subject: Subject, moving: Inputs) -> Inputs:
    pairs = enumerate(tensors_in(moving))
    steps = [subject.tensor(g.weights(x.shape, 7 + at).astype(x.dtype)) for at, x in pairs]
    return with_tensors(moving, steps)


def _inner(first: Any, second: Any) -> Tensor[Any]:
    terms = [(x * y).sum() for x, y in zip(tensors_in(first), tensors_in(second), strict=True)]
    return sum(terms[1:], terms[0])


def check_jvp(subject: Subject) -> int:
    """A weighted sum of the results moves by the gradient's product with the tangents."""
    compared = 0
    for trial in g.gradient_trials(subject, _TRIALS):
        if not all(np.isfinite(x).all() for x in subject.result(trial)):
            continue  # a NaN has no slope
        inputs = subject.tensors(trial)
        moving = {name: inputs[name] for name in g.float_inputs(subject, trial)}
        tangents = _tangents(subject, moving)
        _, moves = jvp(lambda x: subject.apply(trial, inputs | x), (moving,), (tangents,))  # noqa: B023
        expected = _inner(grad(_total(subject, trial, inputs))(moving), tangents)
        found = g.weighted_sum(subject, moves).cast(expected.dtype)
        compared += _compare(subject, trial, "jvp differs from the gradient", found, expected)
    return compared


def _check_recorded(subject: Subject, trial: Trial) -> int:
    names = g.float_inputs(subject, trial)
    inputs = subject.tensors(trial, tracked=names)
    moving = {name: inputs[name] for name in names}
    tangents, leaves = _tangents(subject, moving), [*tensors_in(moving)]

    def total(given: Inputs) -> Tensor[Float]:
        """Of squares, so that the gradient that reaches the op is tracked too."""
        results = [x for x in subject.apply(trial, inputs | given) if x.kind is Float]
        return g.weighted_sum(subject, [x * x for x in results])

    if not (loss := total({})).requires_grad:
        return 0
    first = loss.backward(create_graph=True)
    slope = _inner([first[x] for x in leaves], tangents)
    second = slope.backward() if slope.requires_grad else first * 0
    expected = grad(lambda x: _inner(grad(total)(x), tangents))(moving)
    what = (
        "with create_graph, the second derivative differs from that of fw.grad. A rule's functions "
        "may keep only the op's inputs and results, and must compute the rest when they are called"
    )
    return _compare(subject, trial, what, [second[x] for x in leaves], expected)


def check_create_graph(subject: Subject) -> int:
    return sum(_check_recorded(subject, trial) for trial in g.gradient_trials(subject, _TRIALS))
