"""Optimizers, clipping, schedules and weights files against PyTorch's."""

import copy
import inspect
import math

import numpy as np
import pytest

import framework as fw
from framework import nn, optim
from framework.testing import assert_close

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = [pytest.mark.peer, pytest.mark.filterwarnings("ignore:.*lr_scheduler.step")]

OPTIONS = {
    "SGD": [
        {"lr": 0.1},
        {"lr": 0.05, "momentum": 0.9},
        {"lr": 0.05, "momentum": 0.9, "nesterov": True, "weight_decay": 0.1},
        {"lr": 0.01, "momentum": 0.5, "dampening": 0.3, "maximize": True, "weight_decay": 0.1},
    ],
    "Adam": [
        {},
        {"lr": 0.02, "betas": (0.8, 0.5), "amsgrad": True, "weight_decay": 0.1},
        {"lr": 0.02, "eps": 0.01, "maximize": True, "weight_decay": 0.1},
    ],
    "AdamW": [{}, {"lr": 0.02, "betas": (0.8, 0.5), "amsgrad": True, "weight_decay": 0.5}],
    "RMSprop": [
        {},
        {"centered": True, "alpha": 0.8, "eps": 0.01},
        {"lr": 0.003, "momentum": 0.7, "weight_decay": 0.1, "maximize": True},
        {"lr": 0.003, "momentum": 0.7, "centered": True},
    ],
    "Adagrad": [
        {},
        {"lr": 0.1, "lr_decay": 0.2, "initial_accumulator_value": 0.5, "weight_decay": 0.1},
        {"eps": 0.01, "maximize": True},
    ],
    "RAdam": [
        {"lr": 0.02},
        {"lr": 0.02, "betas": (0.8, 0.9), "weight_decay": 0.1, "maximize": True},
        {"lr": 0.02, "eps": 0.01, "weight_decay": 0.1, "decoupled_weight_decay": True},
    ],
    "Adadelta": [{}, {"lr": 0.5, "rho": 0.5, "eps": 0.01, "weight_decay": 0.1, "maximize": True}],
}


def twins():
    """One model in each library, with the same weights."""
    torch.manual_seed(0)
    theirs = torch.nn.Sequential(*(torch.nn.Linear(4, 4) for _ in range(3)))
    ours = nn.Sequential(*(nn.Linear(4, 4) for _ in range(3)))
    ours.load_state_dict({name: value.numpy() for name, value in theirs.state_dict().items()})
    return ours, theirs


def loss(model, tensor, step):
    """The middle layer sits out every third step, so its count of steps falls behind."""
    x, y = map(tensor, np.random.default_rng(step).standard_normal((2, 8, 4), np.float32))
    hidden = model[0](x).tanh()
    error = model[2](model[1](hidden) if step % 3 else hidden) - y
    return (error * error).mean()


def groups(model):
    first, *rest = model.parameters()
    return [{"params": rest}, {"params": [first], "lr": 0.004, "weight_decay": 0.3}]


def assert_same(ours, theirs):
    for mine, wanted in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine.numpy(), wanted.detach(), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "options"), [(name, each) for name in OPTIONS for each in OPTIONS[name]], ids=str
)
def test_twenty_steps(name, options, backend):
    ours, theirs = twins()
    optimizer = getattr(optim, name)(groups(ours), **options)
    peer = getattr(torch.optim, name)(groups(theirs), **options)
    for step in range(20):
        optimizer.step(loss(ours, fw.tensor, step).backward())
        peer.zero_grad()
        loss(theirs, torch.tensor, step).backward()
        peer.step()
        assert_same(ours.parameters(), theirs.parameters())
    state = optimizer.state_dict()["state"]
    for place, slots in peer.state_dict()["state"].items():
        for slot, wanted in slots.items():
            np.testing.assert_allclose(state[place][slot], wanted, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "options"), [(name, each) for name in OPTIONS for each in OPTIONS[name]], ids=str
)
@pytest.mark.parametrize("steps", [0, 1, 3])
def test_a_state_of_pytorchs_goes_on_alike(name, options, steps):
    ours, theirs = twins()
    optimizer = getattr(optim, name)(groups(ours))
    peer = getattr(torch.optim, name)(groups(theirs), **options)
    for step in range(steps + 3):
        if step == steps:
            ours.load_state_dict(theirs.state_dict())
            optimizer.load_state_dict(peer.state_dict())
        peer.zero_grad()
        loss(theirs, torch.tensor, step).backward()
        peer.step()  # in place, which must not reach the state that we took
        if step >= steps:
            optimizer.step(loss(ours, fw.tensor, step).backward())
    assert_same(ours.parameters(), theirs.parameters())


def test_a_state_of_an_older_pytorch_or_with_a_tensor_for_its_rate_loads():
    ours, theirs = twins()
    state = copy.deepcopy(torch.optim.AdamW(theirs.parameters(), torch.tensor(0.5)).state_dict())
    del state["param_groups"][0]["maximize"], state["param_groups"][0]["decoupled_weight_decay"]
    (optimizer := optim.AdamW(ours)).load_state_dict(state)
    assert repr(optimizer) == repr(optim.AdamW(ours, 0.5))


@pytest.mark.parametrize("name", OPTIONS)
def test_arguments_have_the_same_order_and_defaults(name):
    ours = inspect.signature(getattr(optim, name)).parameters.values()
    theirs = inspect.signature(getattr(torch.optim, name)).parameters
    assert [each.default for each in ours] == [theirs[each.name].default for each in ours]
    positional = [each.name for each in ours if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert positional == list(theirs)[: len(positional)]


@pytest.mark.parametrize("norm_type", [1.0, 2.0, 3.5, math.inf])
@pytest.mark.parametrize("max_norm", [0.05, 100.0])
def test_clipping_by_norm(max_norm, norm_type):
    ours, theirs = twins()
    grads = loss(ours, fw.tensor, 1).backward()
    loss(theirs, torch.tensor, 1).backward()
    norm = torch.nn.utils.clip_grad_norm_(theirs.parameters(), max_norm, norm_type)
    assert_close(optim.grad_norm(grads, norm_type), norm.numpy())
    clipped = optim.clip_grad_norm(grads, max_norm, norm_type)
    assert_same((clipped[p] for p in ours.parameters()), (p.grad for p in theirs.parameters()))


def test_accumulating_and_clipping_by_value():
    ours, theirs = twins()
    total = sum(loss(ours, fw.tensor, step).backward() for step in range(3)) / 3
    for step in range(3):
        (loss(theirs, torch.tensor, step) / 3).backward()
    torch.nn.utils.clip_grad_value_(theirs.parameters(), 0.02)
    clipped = optim.clip_grad_value(total, 0.02)
    assert_same((clipped[p] for p in ours.parameters()), (p.grad for p in theirs.parameters()))


SCHEDULES = {
    "step": lambda s, o: [s.StepLR(o, 3, 0.5)],
    "milestones": lambda s, o: [s.MultiStepLR(o, [7, 0, 2, 7])],
    "exponential": lambda s, o: [s.ExponentialLR(o, 0.9)],
    "linear": lambda s, o: [s.LinearLR(o)],
    "linear down": lambda s, o: [s.LinearLR(o, 1.0, 0.0, 8)],
    "constant": lambda s, o: [s.ConstantLR(o)],
    "cosine, past its end": lambda s, o: [s.CosineAnnealingLR(o, 8, 0.001)],
    "lambda, from zero": lambda s, o: [s.LambdaLR(o, lambda step: step % 5 / 4)],
    "two at once": lambda s, o: [s.ExponentialLR(o, 0.9), s.StepLR(o, 4)],
    "chained": lambda s, o: [s.ChainedScheduler([s.LinearLR(o), s.CosineAnnealingLR(o, 30)])],
    "in sequence": lambda s, o: [
        s.SequentialLR(o, [s.LinearLR(o, 0.1), s.CosineAnnealingLR(o, 9), s.StepLR(o, 2)], [5, 12])
    ],
}


def rates(library, make):
    model = twins()[library is torch]
    optimizer = library.optim.SGD(groups(model), lr=0.1)
    schedules, found = make(library.optim.lr_scheduler, optimizer), []
    for _ in range(25):
        found.append([group["lr"] for group in optimizer.param_groups])
        for schedule in schedules:
            schedule.step()
    return found


@pytest.mark.parametrize("name", SCHEDULES)
def test_schedule(name):
    ours, theirs = (rates(library, SCHEDULES[name]) for library in (fw, torch))
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize("name", ["step", "exponential", "linear", "constant", "chained"])
def test_a_rate_set_by_hand_then_a_second_schedule(name):
    def run(library):
        optimizer = library.optim.SGD(groups(twins()[library is torch]), lr=0.1)
        for _ in range(2):
            (schedule,) = SCHEDULES[name](library.optim.lr_scheduler, optimizer)
            for step in range(8):
                if step == 2:
                    optimizer.param_groups[0]["lr"] *= 0.3
                schedule.step()
                yield [group["lr"] for group in optimizer.param_groups]

    np.testing.assert_allclose(list(run(fw)), list(run(torch)), rtol=1e-9)


def test_warm_up_and_cosine_is_a_sequence_of_the_two():
    def in_sequence(s, o):
        return [s.SequentialLR(o, [s.LinearLR(o, 1 / 5, 1, 4), s.CosineAnnealingLR(o, 20)], [4])]

    ours = rates(fw, lambda s, o: [s.WarmupCosineLR(o, 4, 24)])
    np.testing.assert_allclose(ours, rates(torch, in_sequence), rtol=1e-9, atol=1e-15)


def test_tied_weights_pass_both_ways(tmp_path):
    from safetensors.torch import load_model, save_model

    (ours, theirs), path = twins(), tmp_path / "weights.safetensors"
    ours[2].weight, theirs[2].weight = ours[0].weight, theirs[0].weight
    optim.SGD(ours, lr=1.0).step(loss(ours, fw.tensor, 1).backward())
    fw.save_weights(ours, path)
    load_model(theirs, path)
    assert_same(ours.parameters(), theirs.parameters())
    theirs[0].reset_parameters()
    save_model(theirs, path)
    ours.load_state_dict(fw.load_weights(path))
    assert_same(ours.parameters(), theirs.parameters())


def test_weights_files_pass_both_ways(tmp_path):
    from safetensors.torch import load_file, save_file

    (ours, theirs), path = twins(), tmp_path / "weights.safetensors"
    save_file(theirs.bfloat16().state_dict(), path)
    ours.load_state_dict(fw.load_weights(path))
    assert_same(ours.parameters(), theirs.float().parameters())
    optim.SGD(ours, lr=1.0).step(loss(ours, fw.tensor, 1).backward())
    fw.save_weights(ours, path)
    theirs.load_state_dict(load_file(path))
    assert_same(ours.parameters(), theirs.parameters())


@pytest.mark.parametrize(
    "options",
    [{}, {"lr": 0.02, "nesterov": False, "ns_steps": 3, "adjust_lr_fn": "match_rms_adamw"}],
)
def test_twenty_steps_of_muon(options, backend, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "bfloat16", torch.Tensor.clone)  # so that it keeps its digits
    starts = [np.random.default_rng(0).normal(size=shape) for shape in [(5, 3), (3, 5)]]
    ours, theirs = [fw.tensor(x).require_grad() for x in starts], [*map(torch.tensor, starts)]
    mine, peer = optim.Muon(ours, **options), torch.optim.Muon(theirs, **options)
    for _ in range(20):
        mine.step((ours[0] @ ours[1]).sin().sum().backward())
        theirs[0].grad, theirs[1].grad = torch.func.grad(lambda x: (x[0] @ x[1]).sin().sum())(
            theirs
        )
        peer.step()
    assert_same(ours, theirs)
    with pytest.raises(ValueError, match="only matrices"):
        optim.Muon(nn.Linear(2, 2))


@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.2, "max_iter": 3, "max_eval": 9},
        {"max_iter": 2, "max_eval": 30, "line_search_fn": "strong_wolfe"},
        {"lr": 30.0, "max_iter": 4, "history_size": 3, "line_search_fn": "strong_wolfe"},
        {"lr": 0.001, "max_iter": 1, "max_eval": 9, "line_search_fn": "strong_wolfe"},
    ],
    ids=str,
)
def test_twenty_steps_of_lbfgs(options, backend, tmp_path):
    def valley(x, y):
        return (10 * (y - x * x) ** 2 + (1 - x) ** 2).sum() + x.sum().cos()

    def peers_closure():
        peer.zero_grad()
        (found := valley(*theirs)).backward()
        return found

    starts = np.random.default_rng(0).normal(size=(2, 4))
    ours, theirs = [fw.tensor(x).require_grad() for x in starts], [*map(torch.tensor, starts)]
    peer = torch.optim.LBFGS([x.requires_grad_() for x in theirs], **options)
    mine = optim.LBFGS(ours, **options)
    for step in range(20):
        assert_close(mine.step(lambda: valley(*ours)), peer.step(peers_closure).item(), rtol=1e-6)
        if step == 5:
            fw.train.save_checkpoint(path := tmp_path / "run.safetensors", optimizer=mine)
            fw.train.load_checkpoint(path, optimizer=(mine := optim.LBFGS(ours)))
    assert_same(ours, theirs)


def test_pytorchs_bfloat16_tensors_load_as_they_are():
    theirs, ours = torch.nn.Linear(3, 2).bfloat16(), nn.Linear(3, 2).bfloat16()
    ours.load_state_dict(theirs.state_dict())
    assert ours.weight.tolist() == theirs.weight.tolist()
    assert fw.tensor(theirs.bias.detach()).dtype == "bfloat16"
