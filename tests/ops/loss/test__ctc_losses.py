"""Tests of _ctc_losses, from specs/loss/_ctc_losses.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(log_probs, targets, input_lengths, target_lengths, blank):
    N = log_probs.shape[-2]
    losses = np.zeros(N)
    for n in range(N):
        labels = targets[n, : target_lengths[n]]
        quiet, loud = np.full((2, len(labels) + 1), -np.inf)
        quiet[0] = 0
        for step in log_probs[: input_lengths[n], n]:
            either = np.logaddexp(quiet, loud)
            fresh = np.where(labels == np.roll(labels, 1), quiet[:-1], either[:-1])
            quiet, loud = (
                either + step[blank],
                np.append(-np.inf, np.logaddexp(loud[1:], fresh) + step[labels]),
            )
        losses[n] = -np.logaddexp(quiet[-1], loud[-1])
    return losses


def prepare_targets(log_probs, targets, input_lengths, target_lengths, blank):
    return (blank + 1 + targets % max(log_probs.shape[2] - 1, 1)) % max(log_probs.shape[2], 1)


def prepare_input_lengths(log_probs, targets, input_lengths, target_lengths, blank):
    return len(log_probs) - input_lengths % (len(log_probs) // 3 + 1)


def prepare_target_lengths(log_probs, targets, input_lengths, target_lengths, blank):
    return np.minimum(
        targets.shape[1] - target_lengths % (targets.shape[1] // 2 + 1), (input_lengths + 1) // 2
    )


OP = testing.Op(
    F._ctc_losses,
    family="loops",
    inputs={
        "log_probs": testing.Input("Float", shape="T, N, C", domain=(-8, 0)),
        "targets": testing.Input("Int", shape="N, S", prepare=prepare_targets),
        "input_lengths": testing.Input("Int", shape="N", prepare=prepare_input_lengths),
        "target_lengths": testing.Input("Int", shape="N", prepare=prepare_target_lengths),
    },
    results=["Float"],
    result_shapes=["N"],
    attrs=[{"blank": 0}, {"blank": 1}],
    shapes=[
        {"log_probs": [7, 3, 4], "targets": [3, 3], "input_lengths": [3], "target_lengths": [3]}
    ],
    first_order_only=True,
    body="""
def add_logs(a, b, c):
    peak = max(a, b, c)
    if peak == -inf:  # the formula would give NaN
        return -inf
    return peak + log(exp(a - peak) + exp(b - peak) + exp(c - peak))

for n in range(N):
    # The odd states are the labels, and the even ones the blanks around them.
    # A count that is out of range stays so, and cannot wrap when it is doubled.
    length, states = input_lengths[n], 2 * min(max(target_lengths[n], -1), S + 1) + 1
    old, new = zeros(2 * S + 1), zeros(2 * S + 1)
    for t in range(length):
        for s in range(states):
            label = targets[n, s // 2] if s % 2 == 1 else blank
            if t == 0:
                before = 0.0 if s < 2 else -inf
            else:
                may_skip = s % 2 == 1 and s > 1 and targets[n, s // 2 - 1] != label
                before = add_logs(old[s], old[s - 1] if s > 0 else -inf, old[s - 2] if may_skip else -inf)
            new[s] = before + log_probs[t, n, label]
        for s in range(states):
            old[s] = new[s]
    if length == 0:
        out[n] = 0.0 if states == 1 else inf
    elif length < 0:
        out[n] = log_probs[length, n, blank]  # a negative length is an IndexError too
    else:
        out[n] = -add_logs(old[states - 1], old[states - 2] if states > 1 else -inf, -inf)
""",
    differentiable=["log_probs"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "log_probs": [[[-1.0, -2.0], [-1.0, -2.0]], [[-3.0, -4.0], [-3.0, -4.0]]],
                "targets": [[1, 1], [1, 1]],
                "input_lengths": [2, 2],
                "target_lengths": [0, 2],
                "blank": 0,
            },
            expect=[4.0, math.inf],
            grad={"log_probs": [[[-1.0, 0.0], [0.0, 0.0]], [[-1.0, 0.0], [0.0, 0.0]]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__ctc_losses(case):
    case.check()
