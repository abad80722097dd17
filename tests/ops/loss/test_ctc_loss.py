"""Tests of ctc_loss, from specs/loss/ctc_loss.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity):
    batch = log_probs if log_probs.ndim == 3 else log_probs[:, None]
    steps, counts = np.ravel(input_lengths), np.ravel(target_lengths)
    rows = targets if targets.ndim == 2 else np.split(targets, np.cumsum(counts)[:-1])
    losses = np.zeros(len(counts))
    for n, count in enumerate(counts):
        labels = rows[n][:count]
        quiet, loud = np.full((2, count + 1), -np.inf)
        quiet[0] = 0
        for step in batch[: steps[n], n]:
            either = np.logaddexp(quiet, loud)
            fresh = np.where(labels == np.roll(labels, 1), quiet[:-1], either[:-1])
            quiet, loud = (
                either + step[blank],
                np.append(-np.inf, np.logaddexp(loud[1:], fresh) + step[labels]),
            )
        losses[n] = -np.logaddexp(quiet[-1], loud[-1])
    losses = np.where(zero_infinity & (losses == np.inf), 0, losses)
    return {
        "none": losses.reshape(log_probs.shape[1:-1]),
        "mean": np.mean(losses / np.maximum(counts, 1)),
        "sum": losses.sum(),
    }[reduction]


def prepare_targets(
    log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
):
    return (blank + 1 + targets % max(log_probs.shape[-1] - 1, 1)) % max(log_probs.shape[-1], 1)


def prepare_input_lengths(
    log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
):
    return len(log_probs) - input_lengths % (len(log_probs) // 3 + 1)


def prepare_target_lengths(
    log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
):
    shared = np.bincount(
        np.arange(targets.size) % max(target_lengths.size, 1), minlength=target_lengths.size
    )
    return (
        shared.reshape(target_lengths.shape)
        if targets.ndim == 1
        else targets.shape[-1] - target_lengths % (targets.shape[-1] // 2 + 1)
    )


OP = testing.Op(
    fw.ctc_loss,
    family="composite",
    inputs={
        "log_probs": testing.Input("Float", domain=(-8, 0)),
        "targets": testing.Input("Int", prepare=prepare_targets),
        "input_lengths": testing.Input("Int", prepare=prepare_input_lengths),
        "target_lengths": testing.Input("Int", prepare=prepare_target_lengths),
    },
    results=["Float"],
    attrs=[{}, {"blank": 2, "reduction": "none"}, {"reduction": "sum", "zero_infinity": True}],
    shapes=[
        {"log_probs": [7, 3, 4], "targets": [3, 3], "input_lengths": [3], "target_lengths": [3]},
        {"log_probs": [8, 2, 5], "targets": [5], "input_lengths": [2], "target_lengths": [2]},
        {"log_probs": [6, 4], "targets": [2], "input_lengths": [], "target_lengths": []},
    ],
    large=[
        {
            "log_probs": [40, 128, 32],
            "targets": [128, 9],
            "input_lengths": [128],
            "target_lengths": [128],
        }
    ],
    first_order_parts=True,
    loop_parts=True,
    differentiable=["log_probs"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "log_probs": [
                    [-0.6931471805599453, -0.6931471805599453],
                    [-0.6931471805599453, -0.6931471805599453],
                ],
                "targets": [1],
                "input_lengths": 2,
                "target_lengths": 1,
            },
            expect=0.2876820724517809,
            grad={
                "log_probs": [
                    [-0.3333333333333333, -0.6666666666666666],
                    [-0.3333333333333333, -0.6666666666666666],
                ]
            },
        ),
        testing.Example(
            {
                "log_probs": [[-1.0, -2.0], [-3.0, -4.0]],
                "targets": [1, 1],
                "input_lengths": 2,
                "target_lengths": 2,
                "zero_infinity": True,
            },
            expect=0.0,
            grad={"log_probs": [[0.0, 0.0], [0.0, 0.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ctc_loss(case):
    case.check()
