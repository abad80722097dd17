"""The cross entropy of rows of logits and its gradient, with no probabilities stored."""

from __future__ import annotations

import numpy as np

from framework.backends.cuda.kernels.rows import as_rows, row_launch
from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty, number
from framework.backends.cuda.runtime.copies import contiguous, convert
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.launch import WORD_MASK
from framework.backends.cuda.runtime.rows import ADD
from framework.trait.dtypes import DTYPES, working_dtype

_counted = Elementwise(
    "counted", "return Integer(label != ignored);", "Integer", label="Integer", ignored="Integer"
)
_mean = Elementwise("mean", "return total / Real(count);", "Real", total="Real", count="Integer")
_share = Elementwise(
    "share",
    "return label == ignored ? Real(0) : slope / Real(count);",
    "Real",
    slope="Real",
    label="Integer",
    ignored="Integer",
    count="Integer",
)
_ONE = number(np.ones((), np.int64))


def _count(labels: DeviceArray, ignore_index: int) -> DeviceArray:
    return fold([labels], 0, False, ADD, Step(_counted, ignore_index), init=0)


def forward(x: DeviceArray, labels: DeviceArray, ignore_index: int, reduction: str) -> DeviceArray:
    x, labels = as_rows(x), contiguous(convert(labels, DTYPES["int64"]))
    losses = empty(labels.shape, working_dtype(x.dtype))
    launch = row_launch("cross_entropy", x.layout, 1, "QQQQ")
    launch(losses.word, x.word, labels.word, ignore_index & WORD_MASK)
    if reduction != "none":
        losses = fold([losses], 0, False, ADD, init=0)
    if reduction == "mean":
        losses = _mean(losses, _count(labels, ignore_index))
    return convert(losses, x.dtype)


def backward(
    slope: DeviceArray, x: DeviceArray, labels: DeviceArray, ignore_index: int, reduction: str
) -> DeviceArray:
    x, labels = as_rows(x), contiguous(convert(labels, DTYPES["int64"]))
    count = _count(labels, ignore_index) if reduction == "mean" else _ONE
    shares = _share(slope, labels, ignore_index, count, dtype=working_dtype(x.dtype))
    out = allocate(x.layout)
    launch = row_launch("cross_entropy_backward", x.layout, 1, "QQQQ")
    launch(out.word, x.word, labels.word, shares.word)
    return out
