"""A parameter keeps its identity, while everything taken from it keeps its values."""

import pytest

import framework as fw
from framework import nn


def test_a_parameter_is_a_plain_leaf():
    source = fw.tensor([1.0, 2.0])
    w = nn.Parameter(source)
    assert type(w) is fw.Tensor and not source.requires_grad
    assert (w * w).sum().backward()[w].tolist() == [2, 4]


def test_which_tensors_are_parameters():
    x = fw.ones(2)
    assert nn.is_parameter(nn.Parameter(x, requires_grad=False))
    assert nn.is_parameter(x.require_grad())
    for other in (x, nn.Parameter(x) * 2, nn.Parameter(x).detach(), None):
        assert not nn.is_parameter(other)


@pytest.mark.parametrize("tracked", [True, False])
def test_assign_changes_nothing_taken_before(tracked):
    w, x = nn.Parameter(fw.tensor([1.0, 2.0]), tracked), fw.ones(2).require_grad()
    detached, loss = w.detach(), (w * x).sum()
    values = fw.tensor([5.0, 6.0])
    nn.assign(w, values)
    values[0] = 0.0
    assert w.tolist() == [5, 6] and w.requires_grad == tracked
    assert detached.tolist() == loss.backward()[x].tolist() == [1, 2]


def test_gradients_can_be_read_after_a_step():
    w = nn.Parameter(fw.tensor([1.0, 2.0]))
    grads = (w * w).sum().backward()
    nn.assign(w, w - grads[w])
    assert grads[w].tolist() == [2, 4]
    assert (w * w).sum().backward()[w].tolist() == [-2, -4]


def test_assign_takes_the_dtype_and_backend():
    w = nn.Parameter(fw.ones(2))
    nn.assign(w, fw.tensor([3.0, 4.0], "float64"))
    assert (w * w).sum().backward()[w].dtype == w.dtype == "float64"
    nn.assign(w, w.to_backend("numba"))
    assert w.requires_grad and w.backend.base.name == "numba"


def test_assign_refuses_what_does_not_fit():
    w = nn.Parameter(fw.ones(2))
    with pytest.raises(ValueError, match=r"\(3,\) do not fit \(2,\)"):
        nn.assign(w, fw.ones(3))
    with pytest.raises(TypeError, match="fw.tensor"):
        nn.assign(w, [1.0, 2.0])
    with pytest.raises(ValueError, match="result of an op"):
        nn.assign(w * 2, fw.ones(2))
    assert w.tolist() == [1, 1]
