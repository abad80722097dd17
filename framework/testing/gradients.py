"""An op's gradients, and their comparison with the examples and with numpy's in float64.

Those in turn are held against finite differences, in `slopes`.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from framework.api.tensor import Tensor
from framework.testing import trials as t
from framework.testing.oracles import example_truth, reference_noise
from framework.testing.subject import Layout, Subject
from framework.testing.trials import Trial, as_list
from framework.testing.verdict import Truth, is_pointwise, judge, only_where_finite, own_noise
from framework.trait.dtypes import Array, code_of, float_limits, highest

# The gradient that arrives at a result, given the result's shape and its position.
Weights = Callable[[tuple[int, ...], int], Array]
ADVICE = "Give the spec a `grad` formula in a stable form, or a `test.domain`."

_MAX_TRIALS = 24
_FEW_TRIALS = 3


@functools.lru_cache(maxsize=16)
def weights(shape: tuple[int, ...], seed: int) -> Array:
    """Random and of both signs, as equal weights hide a misplaced gradient; exact in every dtype."""
    random = np.random.default_rng(seed)
    signs = np.where(random.random(shape) < 0.25, -1, 1) * (-1) ** seed
    return np.asarray(random.integers(32, 128, shape) / 64 * signs)


def _ones(shape: tuple[int, ...], seed: int) -> Array:
    return np.ones(shape)


def weighted_sum(
    subject: Subject, results: Sequence[Tensor[Any]], by: Weights = weights
) -> Tensor[Any]:
    terms = [
        (out * subject.tensor(by(out.shape, i).astype(out.dtype))).sum()
        for i, out in enumerate(results)
        if code_of(out.dtype) == "f"
    ]
    return sum(terms[1:], terms[0]) if terms else subject.tensor(np.zeros((), subject.dtype))


def float_inputs(subject: Subject, trial: Trial) -> list[str]:
    arrays = {name: as_list(trial.arrays[name]) for name in subject.op.differentiable}
    return [name for name, items in arrays.items() if items and code_of(items[0].dtype) == "f"]


def owners(trial: Trial, names: Collection[str]) -> list[str]:
    """The name of each array of these inputs."""
    return [name for name in names for _ in as_list(trial.arrays[name])]


def gradients(
    subject: Subject,
    trial: Trial,
    names: Collection[str],
    by: Weights = weights,
    layout: Layout = np.copy,
) -> list[Array]:
    """The gradient of the results' weighted sum at each array of the inputs `names`."""
    key = ("gradients", subject.backend, *names, by, layout)
    return trial.once(key, partial(_gradients, subject, trial, names, by, layout))


def _gradients(
    subject: Subject, trial: Trial, names: Collection[str], by: Weights, layout: Layout
) -> list[Array]:
    tensors = subject.tensors(trial, tracked=names, layout=layout)
    leaves = [leaf for name in names for leaf in as_list(tensors[name])]
    results = subject.apply(trial, tensors)
    if not any(out.requires_grad for out in results):
        return [np.zeros(leaf.shape, leaf.dtype) for leaf in leaves]
    if len(results) == 1:  # so that the rule's `grad` has the layout too
        (out,) = results
        found = out.backward(subject.tensor(by(out.shape, 0).astype(out.dtype), layout))
    else:
        found = weighted_sum(subject, results, by).backward()
    return [found[leaf].numpy() for leaf in leaves]


def true_gradients(
    subject: Subject,
    trial: Trial,
    subset: Collection[str] | None = None,
    by: Weights = weights,
) -> Truth:
    """Those that numpy gives in float64 with every input tracked; of `subset` alone, if given."""
    names = float_inputs(subject, trial)
    kept = [subset is None or name in subset for name in owners(trial, names)]

    def compute(on: Subject, near: Trial) -> list[Array]:
        return list(itertools.compress(gradients(on, near.widened(), names, by), kept))

    def slack() -> list[Array]:
        if all(is_pointwise(subject, trial, x) for x in trial.flat()):
            inputs = itertools.compress(owners(trial, names), kept)
            return [pointwise_slack(subject, trial, name) for name in inputs]
        return own_noise(subject, trial, compute)

    return Truth(compute(subject.oracle, trial), partial(compute, subject.oracle), slack)


def pointwise_slack(subject: Subject, trial: Trial, name: str) -> Array:
    """An elementwise gradient may be off by as much as the result's own rounding hides.

    The chain rule's terms have the size of the result over the input, and may cancel. Near 0 that
    would excuse anything, so the error stays below a fiftieth of the result too.
    """
    results = subject.oracle.result(trial.widened())
    with np.errstate(all="ignore"):
        pairs = zip(results, reference_noise(subject, trial), strict=True)
        floats = [pair for pair in pairs if code_of(pair[0].dtype) == "f"]
        return np.asarray(sum(_slack_from(subject, trial, name, *pair) for pair in floats))


def _slack_from(subject: Subject, trial: Trial, name: str, result: Array, noise: Array) -> Array:
    x = np.abs(trial.arrays[name].astype(np.float64))
    eps = float_limits(np.result_type(trial.arrays[name], np.float32)).eps
    size = np.abs(result) + np.nan_to_num(noise, posinf=0) / (16 * eps)
    slack = size * np.minimum(128 * eps / np.where(x == 0, 1, x), 0.02 / np.maximum(x, 1))
    # Nothing is asked of a gradient whose result does not fit.
    return np.where(np.abs(result) < highest(np.result_type(subject.dtype, "f")), slack, np.inf)


def against_numpy_s_gradients(
    subject: Subject, trial: Trial, subset: Sequence[str] | None = None, layout: Layout = np.copy
) -> int:
    names = float_inputs(subject, trial) if subset is None else subset
    if not names or (subject.op.random and subject.backend is not subject.oracle.backend):
        return 0  # backends may draw differently
    got = gradients(subject, trial, names, layout=layout)
    what = [
        f"with {', '.join(names)} tracked, the gradient of {name} differs from numpy's in float64"
        for name in owners(trial, names)
    ]
    truth = true_gradients(subject, trial, names)
    if trial.standing is t.Standing.GUESSED:
        truth = only_where_finite(truth, subject, trial)
    return judge(subject, trial, got, truth, what, ADVICE)


def gradient_trials(subject: Subject, most: int = _MAX_TRIALS) -> list[Trial]:
    usable = [
        trial
        for trial, results in subject.accepted(ends=False)
        if float_inputs(subject, trial) and subject.keeps_digits(results)
    ]
    return t.spread_out(usable, most)


def _subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for count in range(len(names), 0, -1):
        if count in (1, len(names)) or len(names) <= 4:
            yield from itertools.combinations(names, count)


def _is_detached(subject: Subject, trial: Trial) -> bool:
    tensors = subject.tensors(trial, tracked=float_inputs(subject, trial))
    return not any(result.requires_grad for result in subject.apply(trial, tensors))


def check_gradients(subject: Subject, briefly: bool = False) -> int:
    """Each subset of tracked inputs gets the gradients that numpy gives in float64 for them all.

    `briefly` tries just a few trials, with all of the inputs tracked.
    """
    chosen = gradient_trials(subject)
    # With some attributes a result may be constant, as a matrix's power 0 is.
    if chosen and all(_is_detached(subject, trial) for trial in chosen):
        subject.fail(
            chosen[0], "the result is detached; if it should be, say differentiable = false"
        )
    compared = 0
    for index, trial in enumerate(t.spread_out(chosen, _FEW_TRIALS) if briefly else chosen):
        names = float_inputs(subject, trial)
        for subset in _subsets(names) if index < 8 and not briefly else [tuple(names)]:
            compared += against_numpy_s_gradients(subject, trial, subset)
    return compared


def gradient_examples(subject: Subject) -> Iterator[tuple[Trial, str, list[Array], float]]:
    """Those that fit this dtype: the trial, an input, its gradients, and their rounding."""
    for example in subject.op.examples:
        trial = t.example_trial(subject.op, example, subject.dtype)
        for name in example.grad if trial and float_inputs(subject, trial) else ():
            assert trial is not None
            given = example.grad[name] if subject.op.inputs[name].many else [example.grad[name]]
            yield trial, name, list(map(np.asarray, given)), example.atol


def check_example_gradients(subject: Subject) -> int:
    compared = 0
    for trial, name, expected, atol in gradient_examples(subject):
        got = gradients(subject, trial, [name], _ones)
        truth = example_truth(trial, expected, atol, true_gradients(subject, trial, [name], _ones))
        compared += judge(
            subject, trial, got, truth, f"the gradient of {name} differs from the example"
        )
    return compared
