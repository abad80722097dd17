"""Tests of _ctc_gradient, from specs/loss/_ctc_gradient.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, log_probs, targets, input_lengths, target_lengths, blank):
    C = log_probs.shape[-1]
    N = slope.shape[-1]
    T = log_probs.shape[-3]
    total = np.zeros((T, N, C))
    for n in range(N):
        wanted = np.full(2 * target_lengths[n] + 1, blank)
        wanted[1::2] = targets[n, : target_lengths[n]]
        steps = (
            np.eye(len(wanted))
            + np.eye(len(wanted), k=1)
            + np.eye(len(wanted), k=2) * (wanted != np.roll(wanted, 2))
        )
        emitted = np.exp(log_probs[: input_lengths[n], n, wanted])
        for t in range(input_lengths[n]):
            start, end = (
                (np.arange(len(wanted)) < 2) * 1.0,
                (np.arange(len(wanted))[::-1] < 2) * 1.0,
            )
            for row in emitted[:t]:
                start = start * row @ steps
            for row in emitted[:t:-1]:
                end = steps @ (end * row)
            chances = start * emitted[t] * end
            np.add.at(total[t, n], wanted, -slope[n] * chances / chances.sum())
    return total


def prepare_targets(slope, log_probs, targets, input_lengths, target_lengths, blank):
    return (blank + 1 + targets % max(log_probs.shape[2] - 1, 1)) % max(log_probs.shape[2], 1)


def prepare_input_lengths(slope, log_probs, targets, input_lengths, target_lengths, blank):
    return len(log_probs) - input_lengths % (len(log_probs) // 3 + 1)


def prepare_target_lengths(slope, log_probs, targets, input_lengths, target_lengths, blank):
    return np.minimum(
        targets.shape[1] - target_lengths % (targets.shape[1] // 2 + 1), (input_lengths + 1) // 2
    )


OP = testing.Op(
    F._ctc_gradient,
    family="loops",
    inputs={
        "slope": testing.Input("Float", shape="N"),
        "log_probs": testing.Input("Float", shape="T, N, C", domain=(-8, 0)),
        "targets": testing.Input("Int", shape="N, S", prepare=prepare_targets),
        "input_lengths": testing.Input("Int", shape="N", prepare=prepare_input_lengths),
        "target_lengths": testing.Input("Int", shape="N", prepare=prepare_target_lengths),
    },
    results=["Float"],
    result_shapes=["T, N, C"],
    attrs=[{"blank": 0}, {"blank": 1}],
    shapes=[
        {
            "slope": [3],
            "log_probs": [7, 3, 4],
            "targets": [3, 3],
            "input_lengths": [3],
            "target_lengths": [3],
        }
    ],
    body="""
def add_logs(a, b, c):
    peak = max(a, b, c)
    if peak == -inf:  # the formula would give NaN
        return -inf
    return peak + log(exp(a - peak) + exp(b - peak) + exp(c - peak))

def label(n, s):
    return targets[n, s // 2] if s % 2 == 1 else blank

# The second way counts steps and states from the end.
paths = zeros(2, N, T, 2 * S + 1)
for way, n in ndindex(2, N):
    length, states = input_lengths[n], 2 * target_lengths[n] + 1
    for t in range(length):
        for s in range(states):
            own, ahead = (s, -2) if way == 0 else (states - 1 - s, 2)
            if t == 0:
                before = 0.0 if s < 2 else -inf
            else:
                may_skip = s % 2 == 1 and s > 1 and label(n, own + ahead) != label(n, own)
                stepped = paths[way, n, t - 1, s - 1] if s > 0 else -inf
                skipped = paths[way, n, t - 1, s - 2] if may_skip else -inf
                before = add_logs(paths[way, n, t - 1, s], stepped, skipped)
            paths[way, n, t, s] = before + log_probs[t if way == 0 else length - 1 - t, n, label(n, own)]
# Each step has a total of its own, in which most of the rounding error of the long sums cancels.
for t, n in ndindex(T, N):
    length, states = input_lengths[n], 2 * target_lengths[n] + 1
    if t < length and 0 <= target_lengths[n] <= S and slope[n] != 0:
        through = zeros(2 * S + 1)
        for s in range(states):
            both = paths[0, n, t, s] + paths[1, n, length - 1 - t, states - 1 - s]
            through[s] = -inf if both == -inf else both - log_probs[t, n, label(n, s)]
        peak = max(through[s] for s in range(states))
        if peak != -inf:
            for s in range(states):
                through[s] = exp(through[s] - peak)
            scale = slope[n] / sum(through[s] for s in range(states))
            for s in range(states):
                out[t, n, label(n, s)] -= scale * through[s]
""",
    reference=reference,
    examples=[
        testing.Example(
            {
                "slope": [2.0],
                "log_probs": [[[-1.0, -2.0]], [[-3.0, -4.0]]],
                "targets": [[1]],
                "input_lengths": [2],
                "target_lengths": [0],
                "blank": 0,
            },
            expect=[[[-2.0, 0.0]], [[-2.0, 0.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__ctc_gradient(case):
    case.check()
