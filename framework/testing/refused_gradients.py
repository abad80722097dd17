"""Checks that a derivative which the spec rules out raises, and is not taken for zero."""

from __future__ import annotations

from typing import Any

from framework.api.tensor import Tensor
from framework.autodiff.transforms import grad
from framework.testing import gradients as g
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Trial, as_list, map_arrays
from framework.trait.dtypes import code_of


def check_constant_inputs(subject: Subject) -> int:
    """Tracking an input that `differentiable` leaves out is an error that names it."""
    refused = 0
    for trial in subject.variants():
        for name in subject.op.constant:
            if not any(code_of(x.dtype) == "f" for x in as_list(trial.arrays[name])):
                continue
            try:
                subject.apply(trial, subject.tensors(trial, tracked=[name]))
            except RefusedError as refusal:
                if f" {name} " in str(refusal):
                    refused += 1
                    continue
            subject.fail(trial, f"tracking {name} should be an error that names it")
    return refused


def _differentiate_twice(subject: Subject, trial: Trial, name: str) -> None:
    """Of a loss that is linear in the results, so that only the op's own gradient can object."""
    tensors = subject.tensors(trial, tracked=[name])
    first, *others = as_list(tensors[name])

    def loss(x: Tensor[Any]) -> Tensor[Any]:
        items = iter([x, *others])
        given = {**tensors, name: map_arrays(lambda _: next(items), tensors[name])}
        return g.weighted_sum(subject, subject.apply(trial, given))

    total = grad(loss)(first).sum()
    if total.requires_grad:
        total.backward()


def check_first_order_only(subject: Subject) -> int:
    refused = 0
    for trial in g.gradient_trials(subject, 3):
        for name in g.float_inputs(subject, trial):
            try:
                _differentiate_twice(subject, trial, name)
            except RuntimeError as error:
                if "no second derivative" not in str(error):
                    raise
                refused += 1
            else:
                subject.fail(trial, f"a second derivative of {name} should raise, and did not")
    return refused
