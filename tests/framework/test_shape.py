"""The ops that move elements: their refusals, and gradients that uniform weights would hide."""

import re

import numpy as np
import pytest

import framework as fw

pytestmark = pytest.mark.usefixtures("backend")

# Each call gets a tensor of shape (2, 3).
REFUSALS = [
    ("reshape", lambda x: x.reshape(4, -1), ValueError, "6 elements of shape (2, 3) into (4, -1)"),
    ("reshape", lambda x: x.reshape(-1, -1), ValueError, "(-1, -1)"),
    ("reshape", lambda x: x.reshape(-2, -3), ValueError, "(-2, -3)"),
    ("reshape", lambda x: x.reshape(-1, -2, -3), ValueError, "(-1, -2, -3)"),
    ("reshape", lambda x: fw.zeros(0).reshape(0, -1), ValueError, "(0, -1)"),
    ("reshape", lambda x: fw.zeros(0).reshape(0, 2**62), ValueError, "too large"),
    ("reshape", lambda x: x.reshape(6, *[1] * 64), ValueError, "at most 64 axes"),
    ("reshape", lambda x: x.reshape(6.0), TypeError, "6.0"),
    ("expand", lambda x: x.expand(4, 3), ValueError, "(2, 3) to (4, 3)"),
    ("expand", lambda x: x.expand(-1, 2, 3), ValueError, "(-1, 2, 3)"),
    ("expand", lambda x: x.expand(2**62, 2, 3), ValueError, "too large"),
    ("flatten", lambda x: x.flatten(1, 0), ValueError, "start_dim 1 comes after"),
    ("unflatten", lambda x: x.unflatten(1, (2, -1)), ValueError, "3 elements"),
    ("squeeze", lambda x: x.squeeze(2), IndexError, "dim 2"),
    ("unsqueeze", lambda x: x.unsqueeze(-4), IndexError, "dim -4"),
    ("unsqueeze", lambda x: fw.ones([1] * 64).unsqueeze(0), ValueError, "at most 64 axes"),
    ("permute", lambda x: x.permute(0, 0), ValueError, "(0, 0)"),
    ("permute", lambda x: x.permute(0), ValueError, "(2, 3)"),
    ("permute", lambda x: x.permute(0, 3), IndexError, "(0, 3)"),
    ("transpose", lambda x: x.transpose(0, 2), IndexError, "dim 2"),
    ("movedim", lambda x: x.movedim((0, 1), (1, -1)), ValueError, "(1, -1)"),
    ("movedim", lambda x: x.movedim(0, 2), IndexError, "dim 2"),
    ("flip", lambda x: x.flip(1, -1), ValueError, "twice"),
    ("roll", lambda x: x.roll((1, 1)), ValueError, "one shift for each dim"),
    ("roll", lambda x: x.roll(1, 2), IndexError, "dim 2"),
    ("narrow", lambda x: x.narrow(1, 2, 2), ValueError, "2 elements from 2"),
    ("narrow", lambda x: x.narrow(1, -4, 1), IndexError, "start -4"),
    ("split", lambda x: x.split([1, 1], 1), ValueError, "sizes (1, 1)"),
    ("split", lambda x: x.split([4, -1], 1), ValueError, "sizes (4, -1)"),
    ("split", lambda x: x.split(0), ValueError, "size 0"),
    ("chunk", lambda x: x.chunk(0), ValueError, "chunks = 0"),
    ("unbind", lambda x: x.sum().unbind(), ValueError, "0-d"),
    ("unfold", lambda x: x.unfold(1, 4, 1), ValueError, "size 4"),
    ("unfold", lambda x: x.unfold(1, 2, 0), ValueError, "step = 0"),
    ("cat", lambda x: fw.cat([x, x.T]), ValueError, "[(2, 3), (3, 2)]"),
    ("cat", lambda x: fw.cat([x, x.sum(1)], 1), ValueError, "[(2, 3), (2,)]"),
    ("cat", lambda x: fw.cat([x, x.int()]), TypeError, "float32 with int64"),
    ("cat", lambda x: fw.cat([]), ValueError, "at least one"),
    ("cat", lambda x: fw.cat(x), TypeError, "list of tensors"),
    ("stack", lambda x: fw.stack([x, x.T]), ValueError, "[(2, 3), (3, 2)]"),
    ("pad", lambda x: x.pad((1,)), ValueError, "two widths"),
    ("pad", lambda x: x.pad((-2, -2)), ValueError, "(-2, -2)"),
    ("pad", lambda x: x.pad((3, 0), "reflect"), ValueError, "(3, 0)"),
    ("pad", lambda x: x.pad((0, 4), "circular"), ValueError, "(0, 4)"),
    ("pad", lambda x: fw.zeros(0).pad((1, 0), "replicate"), ValueError, "(1, 0)"),
    ("pad", lambda x: x.pad((1, 1), "reflect", 2.0), ValueError, "takes no value"),
    ("pad", lambda x: x.pad((1, 1), "edge"), ValueError, "'edge'"),
    ("pad", lambda x: x.cast("uint8").pad((1, 1), value=-1), ValueError, "uint8"),
    ("pad", lambda x: x.pad((2**62, 0)), ValueError, "too large"),
    ("repeat", lambda x: x.repeat(2), ValueError, "a count for each axis"),
    ("repeat", lambda x: x.repeat(1, -1), ValueError, "negative"),
    ("repeat", lambda x: x.repeat(2**40, 2**40), ValueError, "too large"),
    ("repeat_interleave", lambda x: x.repeat_interleave(-1), ValueError, "negative, got -1"),
    ("repeat_interleave", lambda x: x.repeat_interleave(1.5), TypeError, "1.5"),
    ("repeat_interleave", lambda x: x.repeat_interleave(), TypeError, "needs repeats"),
    ("repeat_interleave", lambda x: x.repeat_interleave(fw.arange(2), 1), ValueError, "(2,)"),
    ("repeat_interleave", lambda x: x.repeat_interleave(2, output_size=3), ValueError, "give 12"),
    ("repeat_interleave", lambda x: x.repeat_interleave(fw.full((6,), 2**62)), ValueError, "large"),
    ("meshgrid", lambda x: fw.meshgrid(x, x), ValueError, "(2, 3)"),
    ("tril", lambda x: x.flatten().tril(), ValueError, "(6,)"),
    ("diagonal", lambda x: x.diagonal(0, 1, -1), ValueError, "two different axes"),
    ("diag", lambda x: x.unsqueeze(0).diag(), ValueError, "(1, 2, 3)"),
    ("diag", lambda x: x.flatten().diag(2**40), ValueError, "too large"),
]


@pytest.mark.parametrize(("op", "call", "error", "cause"), REFUSALS)
def test_a_refusal_names_the_op_and_the_cause(op, call, error, cause):
    with pytest.raises(error, match=f"^{op}: .*{re.escape(cause)}"):
        call(fw.ones(2, 3))


def test_repeat_sums_the_weights_of_each_copy():
    x = fw.tensor([5.0, 6.0]).require_grad()
    assert x.repeat(2).backward(fw.tensor([1.0, 2.0, 3.0, 4.0]))[x].tolist() == [4, 6]


def test_repeat_interleave_takes_a_number_counts_or_counts_alone():
    x = fw.tensor([[1, 2], [3, 4]], "int8")
    assert x.repeat_interleave(2).tolist() == [1, 1, 2, 2, 3, 3, 4, 4]
    assert x.repeat_interleave(2, dim=-1, output_size=4).tolist() == [[1, 1, 2, 2], [3, 3, 4, 4]]
    assert x.repeat_interleave(fw.tensor([200, 100], "uint8"), 0).sum(0).tolist() == [500, 800]
    assert fw.repeat_interleave(fw.tensor([1, 0, 2])).tolist() == [0, 2, 2]


def test_cat_along_a_negative_axis_routes_gradients_back_in_each_dtype():
    a, b = fw.ones(1, 1).require_grad(), fw.ones(1, 2, dtype="float64").require_grad()
    grads = fw.cat([a, b], -1).backward(fw.tensor([[1.0, 2.0, 3.0]]))
    assert (grads[a].tolist(), grads[a].dtype) == ([[1]], "float32")
    assert (grads[b].tolist(), grads[b].dtype) == ([[2, 3]], "float64")


def test_a_view_is_not_read_as_contiguous():
    x = fw.tensor([[1, 2, 3], [10, 20, 30]]).T
    assert x.sum(1).tolist() == [11, 22, 33]
    assert x.flip(0).flatten().tolist() == [3, 30, 2, 20, 1, 10]


def test_a_triangle_drops_nan_outside_it():
    assert fw.tensor([[1, np.nan], [np.inf, 2]]).tril().triu().tolist() == [[1, 0], [0, 2]]


def test_extreme_offsets_do_not_wrap_round():
    x, huge = fw.tensor([[1, 2], [3, 4]]), 2**63 - 1
    assert x.tril(huge).tolist() == x.triu(-huge).tolist() == x.tolist()
    assert x.diagonal(huge).shape == x.diagonal(-huge).shape == (0,)
    assert x.roll(huge).tolist() == [[2, 3], [4, 1]]


@pytest.mark.parametrize("dtype", ["float16", "float64", "bool"])
@pytest.mark.parametrize("shape", [(401, 523), (3, 301, 257), (2,) * 18])
def test_large_strided_copies_keep_their_order(shape, dtype):
    values = np.random.default_rng(0).integers(-3, 4, shape).astype(dtype)
    x, expected = fw.tensor(values).T.flip(0), values.T[::-1]
    np.testing.assert_array_equal(x.flatten().numpy(), expected.ravel())
    np.testing.assert_array_equal(x.float().numpy(), expected.astype("float32"))
    np.testing.assert_array_equal(fw.cat([x, x], -1).numpy(), np.concatenate([expected] * 2, -1))
