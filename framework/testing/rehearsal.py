"""Compiling the kernels of a backend that cannot run on this machine.

Such a backend's package may have `compile_kernels(exercise)`. It calls `exercise` with a stand-in
that computes nothing and notes the kernels that it is asked for, compiles those, and counts them.
"""

from __future__ import annotations

import contextlib
import importlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from framework.testing import trials as t
from framework.testing.gradients import float_inputs, gradients
from framework.testing.harness import Op
from framework.testing.large import large_trials
from framework.testing.selection import dtypes_under_test
from framework.testing.subject import RefusedError, Subject
from framework.trait.backend import Backend


def compile_ops(ops: Sequence[Op], backend: str) -> int:
    """Compile what the ops' tests would run, and say how many kernels that is."""
    package = importlib.import_module(f"framework.backends.{backend}")
    if not hasattr(package, "compile_kernels"):
        return 0

    def exercise(stand_in: Backend[Any]) -> None:
        for op in ops:
            for dtype in dtypes_under_test(op, stand_in):
                subject = Subject(op, stand_in, dtype)
                for trial in _calls(subject):
                    # The stand-in's results are zeros, which a check of values may refuse.
                    with contextlib.suppress(RefusedError):
                        subject.apply(trial, subject.tensors(trial))
                        if op.family == "loops" and (names := float_inputs(subject, trial)):
                            gradients(subject, trial, names)

    count: int = package.compile_kernels(exercise)
    return count


def _calls(subject: Subject) -> Iterator[t.Trial]:
    op, dtype = subject.op, subject.dtype
    examples = filter(None, (t.example_trial(op, example, dtype) for example in op.examples))
    # An elementwise op's code depends on its attributes and on which inputs it gets, not on shapes.
    trials = list(t.trials(op, dtype))
    if op.elementwise:
        first = {(str(x.attrs), *[y is None for y in x.arrays.values()]): x for x in trials[::-1]}
        trials = list(first.values())
    elif subject.backend.large_size:  # some kernels only run on large inputs
        trials += large_trials(subject)
    for trial in itertools.chain(examples, trials):
        yield t.Trial(trial.arrays, trial.attrs, t.Standing.GUESSED)
