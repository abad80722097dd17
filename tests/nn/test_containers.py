"""Containers act as Python's lists and dicts, and name their items as PyTorch's do."""

import pytest

import framework as fw
from framework import nn


@pytest.mark.parametrize("make", [nn.ModuleList, lambda items: nn.Sequential(*items)])
def test_a_list_of_modules(make):
    a, b, c, d = (nn.PReLU() for _ in range(4))
    held = make([a, b])
    held += [c]
    held.insert(0, d).append(a)
    assert list(held) == [d, a, b, c, a] and held[-2] is c and len(held) == 5
    assert type(held[1:3]) is type(held) and list(held[1:3]) == [a, b]
    del held[:2]
    held[0] = d
    assert held.pop() is a and list(held) == [d, c]
    assert list(held.state_dict()) == ["0.weight", "1.weight"]
    with pytest.raises(IndexError, match="index 2 is out of range for 2"):
        held[2]
    for misuse in (lambda: held.extend([a, nn.ReLU]), lambda: held.insert(0, nn.ReLU)):
        with pytest.raises(TypeError, match="expected a Module, got the class ReLU"):
            misuse()
    assert list(held) == [d, c]


def test_a_sequential_with_names_keeps_them():
    model = nn.Sequential({"first": nn.PReLU(), "second": nn.PReLU(), "third": nn.PReLU()})
    assert model.second is model[1]
    assert list(model[2:].state_dict()) == ["third.weight"]
    model.pop()
    model.insert(1, nn.Tanh())
    assert list(model.state_dict()) == ["first.weight", "second.weight"]
    assert isinstance(model[1], nn.Tanh)


def test_appending_to_a_slice_replaces_nothing():
    tail = nn.Sequential(nn.ReLU(), nn.Tanh())[1:].append(nn.Sigmoid())
    assert [type(module) for module in tail] == [nn.Tanh, nn.Sigmoid]


def test_a_module_may_come_twice():
    double = nn.PReLU(init=2.0)
    assert nn.Sequential(double, double)(fw.tensor([-1.0])).tolist() == [-4]


def test_a_dict_of_modules():
    held = nn.ModuleDict({"b": nn.PReLU()})
    held["a"] = nn.PReLU()
    held.update(nn.ModuleDict([("c", nn.ReLU())]))
    del held["c"]
    assert list(held) == ["b", "a"] and "a" in held and "training" not in held
    assert list(held.state_dict()) == ["b.weight", "a.weight"]
    with pytest.raises(ValueError, match="already has an attribute 'train'"):
        held["train"] = nn.ReLU()
    with pytest.raises(KeyError):
        held["c"]


def test_containers_of_parameters_make_them_and_keep_those_given():
    frozen = nn.Parameter(fw.ones(2), requires_grad=False)
    listed, keyed = nn.ParameterList([fw.ones(1), frozen]), nn.ParameterDict({"w": fw.ones(1)})
    assert listed[0].requires_grad and keyed["w"].requires_grad and listed[1:][0] is frozen
    assert list(listed.state_dict()) == ["0", "1"] and list(keyed.state_dict()) == ["w"]
    assert repr(listed) == "ParameterList((1,), (2,))"
