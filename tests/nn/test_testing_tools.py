"""What `fw.testing` offers for users' own models, and the peers of `opgen bench`."""

import numpy as np
import pytest

import framework as fw
from framework.testing import Input, Op, assert_close, gradcheck
from framework.testing.bench import contenders
from framework.testing.trials import Trial


def test_a_given_tolerance_holds_for_ints_too():
    assert_close(fw.tensor([1]), [2], atol=1)
    for far, tolerance in ((3, {"atol": 1}), (2, {})):
        with pytest.raises(AssertionError, match="1 of 1 elements differ"):
            assert_close(fw.tensor([1]), [far], **tolerance)


@pytest.mark.parametrize("function", [fw.argmax, lambda x: x.sum().item()])
def test_gradcheck_says_that_there_is_no_result_to_check(function):
    with pytest.raises(TypeError, match="gradcheck: the function returns no Float tensor"):
        gradcheck(function, fw.ones(2, dtype="float64"))


def test_pytorch_is_a_contender_in_bfloat16():
    torch = pytest.importorskip("torch", reason="needs PyTorch")
    op = Op(fw.relu, "elementwise", {"x": Input("Float")}, ["Float"])
    trial = Trial({"x": np.asarray(fw.ones(2, dtype="bfloat16"))}, {})
    assert contenders.in_pytorch(op, trial, {}, [(2,)], "cpu").forward().dtype == torch.bfloat16
