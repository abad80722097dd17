"""Module: what it counts as its own, and what changes it."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.testing import assert_close

ONES = np.ones(2)


class Model(nn.Module):
    def __init__(self):  # with no call of super().__init__()
        self.first = nn.Linear(2, 2)
        self.norm = nn.BatchNorm1d(2, affine=False)
        self.last = nn.Linear(2, 2, bias=False)
        self.last.weight = self.first.weight
        self.scale = nn.Parameter(fw.ones(2), requires_grad=False)
        self.shift = fw.zeros(2).require_grad()
        self.constant = fw.ones(2)
        self.register_buffer("scratch", fw.zeros(2), persistent=False)

    def forward(self, x):
        return self.last(self.norm(self.first(x))) * self.scale + self.shift


def names(pairs):
    return [name for name, _ in pairs]


def arrays(model):
    return {name: tensor.numpy() for name, tensor in model.state_dict().items()}


def test_parameters_buffers_and_plain_tensors_are_told_apart():
    model = Model()
    statistics = ["norm.running_mean", "norm.running_var", "norm.num_batches_tracked"]
    parameters = ["scale", "shift", "first.weight", "first.bias"]
    assert names(model.named_parameters()) == parameters
    assert names(model.named_parameters("net", recurse=False)) == ["net.scale", "net.shift"]
    assert names(model.named_buffers()) == ["scratch", *statistics]
    assert list(model.state_dict()) == [*parameters, *statistics, "last.weight"]
    assert names(model.named_modules()) == ["", "first", "norm", "last"]
    assert model.get_submodule("norm") is model.norm


def test_plain_lists_and_dicts_are_searched():
    model = nn.Module()
    model.blocks, model.history = [], [0.5, fw.ones(1)]
    model.blocks.append({"a": nn.Dropout(), "b": (nn.Parameter(fw.ones(1)), nn.PReLU())})
    assert list(model.state_dict()) == ["blocks.0.b.0", "blocks.0.b.1.weight"]
    assert not model.eval().blocks[0]["a"].training


def test_a_child_may_refer_to_its_owner():
    model = nn.Sequential(nn.Linear(1, 1))
    model[0].owner = [model]
    assert list(model.eval().state_dict()) == ["0.weight", "0.bias"]
    assert "(owner.0): Sequential(...)" in repr(model)
    twin = copy.deepcopy(model)
    assert twin[0].owner[0] is twin


def test_a_parameter_is_not_replaced_by_accident():
    layer = nn.Linear(2, 2)
    with pytest.raises(TypeError, match="Linear.weight is a parameter.*nn.assign"):
        layer.weight = layer.weight * 2
    layer.bias = None
    del layer.weight
    assert not layer.state_dict()


def test_a_buffer_takes_values_and_no_graph():
    model, given = Model(), fw.ones(2)
    model.register_buffer("total", given)
    model.total += model.first.bias
    assert not model.total.requires_grad and "total" in model.state_dict()
    model.register_buffer("total", given)
    assert model.double().total.dtype == "float64" and given.dtype == "float32"
    del model.total
    assert "total" not in model.state_dict()


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda m: m.register_buffer("a.b", None), ValueError, "without dots"),
        (lambda m: m.register_buffer("first", fw.ones(1)), ValueError, "already has"),
        (lambda m: m.register_buffer("new", [1.0]), TypeError, "takes a Tensor"),
        (lambda m: setattr(m, "scratch", 1.0), TypeError, "takes a Tensor"),
        (lambda m: m.register_parameter("new", fw.ones(1)), TypeError, "nn.Parameter"),
        (lambda m: m.add_module("new", fw.relu), TypeError, "expected a Module"),
        (lambda m: m.get_submodule("first.weight"), AttributeError, "no module 'first.weight'"),
        (lambda m: m.train([1]), TypeError, "True or False"),
        (lambda m: m.cast("int32"), TypeError, "kind Float"),
        (lambda m: m.to_backend("tpu"), ValueError, "no backend 'tpu'"),
        (lambda m: m.load_state_dict("model.safetensors"), TypeError, "not str"),
        (lambda m: nn.Module()(1), NotImplementedError, "no forward"),
    ],
)
def test_misuse_names_its_cause_and_changes_nothing(misuse, error, message):
    model = Model()
    before = arrays(model)
    with pytest.raises(error, match=message):
        misuse(model)
    np.testing.assert_equal(arrays(model), before)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.load_state_dict(Model().state_dict()),
        lambda model: model.to_backend(type(fw.get_backend())()),
        lambda model: model.double(),
        lambda model: model.requires_grad_(False).requires_grad_(),
        lambda model: model.apply(lambda m: hasattr(m, "weight") and m.reset_parameters()),
    ],
)
def test_parameters_keep_their_identity_and_earlier_state_its_values(change):
    model = Model()
    held, state, before = list(model.parameters()), model.state_dict(), arrays(model)
    change(model)
    assert all(a is b for a, b in zip(held, model.parameters(), strict=True))
    assert model.last.weight is model.first.weight
    x = fw.randn(3, 2, backend=model.shift.backend)
    assert model.first.weight in model(x).sum().backward()
    np.testing.assert_equal({name: tensor.numpy() for name, tensor in state.items()}, before)


def test_a_failed_move_changes_nothing():
    class NoInts(type(fw.get_backend())):
        dtypes = frozenset([np.dtype("float32")])

    model = Model()
    with pytest.raises(TypeError, match="has no int64"):
        model.to_backend(NoInts())
    assert all(x.backend.base is fw.get_backend() for x in model.parameters())


def test_loading_copies_arrays_into_the_models_dtype():
    model = Model().half()
    state = arrays(Model())
    assert model.load_state_dict(state) == ([], [])
    expected = state["first.bias"].copy()
    state["first.bias"][:] = 9
    assert model.first.bias.dtype == "float16"
    assert_close(model.first.bias, expected)
    assert model.first.bias.requires_grad and not model.scale.requires_grad


def test_one_error_names_every_fault_and_nothing_is_loaded():
    model, state = Model(), arrays(Model())
    before = arrays(model)
    del state["shift"]
    state |= {"extra": 1, "scale": np.ones(3), "norm.running_var": np.ones(2, "int8")}
    state["last.weight"] += 1
    with pytest.raises(ValueError) as raised:
        model.load_state_dict(state)
    assert str(raised.value).splitlines()[1:] == [
        "  shift: missing",
        "  extra: unexpected",
        "  scale: has shape (3,), but the model has (2,)",
        "  norm.running_var: holds int8, but the model has float32",
        "  last.weight: is tied to first.weight, but their values differ",
    ]
    with pytest.raises(ValueError, match="scale: has shape"):
        model.load_state_dict(state, strict=False)
    np.testing.assert_equal(arrays(model), before)


def test_loading_part_of_a_state():
    model = Model()
    result = model.load_state_dict({"last.weight": fw.eye(2), "extra": 1}, strict=False)
    assert result.unexpected_keys == ["extra"] and "first.bias" in result.missing_keys
    assert "first.weight" not in result.missing_keys  # one name serves a tied weight
    assert model.first.weight.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_keeps_ties_and_frozen_parameters(duplicate):
    model = Model().eval()
    twin = duplicate(model)
    assert twin.last.weight is twin.first.weight is not model.first.weight
    assert names(twin.named_parameters()) == names(model.named_parameters())
    assert not twin.scale.requires_grad and twin.shift.requires_grad and not twin.norm.training


def test_eval_still_records_and_reaches_overrides():
    class Pinned(nn.Sequential):
        def train(self, mode=True):
            return super().train(False)

    model = nn.Sequential(Pinned(nn.Dropout()), nn.Linear(2, 2)).train()
    assert model[1].training and not model[0][0].training
    assert model.eval()(fw.ones(2)).requires_grad


def test_apply_reaches_children_first_and_each_once():
    shared, seen = nn.ReLU(), []
    model = nn.Sequential(shared, nn.Sequential(shared))
    assert model.apply(seen.append) is model
    assert seen == [shared, model[1], model]


def test_hooks_see_and_replace_inputs_and_outputs():
    layer = nn.ReLU()
    before = layer.register_forward_pre_hook(lambda module, args: -args[0])
    with layer.register_forward_hook(lambda module, args, output: output + args[0]):
        assert layer(fw.tensor([-1.0, 2.0])).tolist() == [2, -2]
    before.remove()
    assert layer(fw.tensor([-1.0, 2.0])).tolist() == [0, 2]


def test_a_model_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        model = Model()
        model.summary(fw.ones(3, 2))
        model(fw.randn(3, 2)).sum().backward()
        watched = [weakref.ref(x) for x in (model, model.scale, model.first.weight)]
        del model
        assert all(ref() is None for ref in watched)
    finally:
        gc.enable()


def test_repr_shows_the_options_that_were_set():
    model = nn.Sequential(
        nn.Conv2d(1, 2, 3, padding=1, bias=False), nn.Sequential(nn.LeakyReLU(0.2))
    )
    assert repr(model).splitlines() == [
        "Sequential(",
        "  (0): Conv2d(in_channels=1, out_channels=2, kernel_size=(3, 3), padding=(1, 1), bias=False)",
        "  (1): Sequential(",
        "    (0): LeakyReLU(negative_slope=0.2)",
        "  )",
        ")",
    ]


def test_repr_of_a_users_module_shows_its_plain_arguments():
    class Mine(nn.Module):
        def __init__(self, widths, table, scale=ONES, kernel=(1, 2)):
            self.widths, self.table, self.scale, self.kernel = widths, table, scale, kernel

    assert repr(Mine([1, 2], ONES, 0.5)) == "Mine(widths=[1, 2], scale=0.5)"


def test_summary_counts_a_tied_weight_once_and_leaves_the_model_alone():
    model = Model()
    model.last.eval()
    before = arrays(model)
    assert model.summary(fw.randn(3, 2)).splitlines() == [
        "module  type         output  parameters",
        "(all)   Model        (3, 2)          10",
        "first   Linear       (3, 2)           6",
        "norm    BatchNorm1d  (3, 2)           0",
        "last    Linear       (3, 2)           4",
        "10 parameters (8 trainable, 2 frozen), 7 values in buffers, 0.00 MB",
    ]
    assert model.summary().splitlines()[1] == "(all)   Model                10"
    with pytest.raises(ValueError):
        model.summary(fw.randn(3, 5))
    assert model.norm.training and not model.last.training
    np.testing.assert_equal(arrays(model), before)
