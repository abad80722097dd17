"""What optimizers, schedules and Gradients do beyond the arithmetic, which tests/peer compares."""

import copy
import math

import numpy as np
import pytest

import framework as fw
from framework import nn, optim
from framework.optim import lr_scheduler as schedules
from framework.testing import assert_close
from tests.training import toy

MAKERS = {
    "SGD": lambda params: optim.SGD(params, 0.1, momentum=0.9, dampening=0.2, weight_decay=0.1),
    "Adam": lambda params: optim.Adam(params, 0.1, amsgrad=True, weight_decay=0.1),
    "AdamW": lambda params: optim.AdamW(params, 0.1),
    "RMSprop": lambda params: optim.RMSprop(params, momentum=0.5, centered=True, weight_decay=0.1),
    "Adagrad": lambda params: optim.Adagrad(params, 0.1, lr_decay=0.1, weight_decay=0.1),
}
each_optimizer = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def weight(*values, dtype=None):
    return nn.Parameter(fw.tensor(values, dtype))


def gradients(model):
    first = next(model.parameters())
    x, y = toy.samples().tensors
    x = fw.tensor(x, first.dtype, first.backend)
    return fw.cross_entropy(model(x), fw.tensor(y, backend=x.backend)).backward()


def train(model, optimizer, steps):
    for _ in range(steps):
        optimizer.step(gradients(model))
    return model


@each_optimizer
def test_unused_and_frozen_parameters_are_left_alone(make):
    used, unused, frozen = weight(1.0), weight(1.0), nn.Parameter(fw.ones(1), requires_grad=False)
    optimizer = make([used, unused, frozen])
    optimizer.step((used * frozen).backward())
    assert used.item() < 1 and unused.item() == frozen.item() == 1
    assert list(optimizer.state_dict()["state"]) == [0]


def test_a_model_is_trained_once_it_is_unfrozen():
    model = toy.plain_model().requires_grad_(False)
    optimizer, before = optim.SGD(model, 0.1), toy.bits(model)
    optimizer.step(weight(1.0).sum().backward())
    assert toy.bits(model) == before
    assert toy.bits(train(model.requires_grad_(), optimizer, 1)) != before


def test_a_tied_parameter_takes_one_step():
    w = weight(1.0)
    optim.SGD([w, w], 0.25).step((w + w).backward())
    assert w.item() == 0.5


def test_the_same_gradients_may_be_applied_again_and_are_not_changed(backend):
    w = weight(1.0)
    before, grads, optimizer = w.detach(), (w * w).backward(), optim.SGD([w], 0.125, momentum=0.5)
    optimizer.step(grads)
    state = optimizer.state_dict()
    optimizer.step(grads)
    assert (w.item(), before.item(), grads[w].item()) == (0.375, 1, 2)
    assert state["state"][0]["momentum_buffer"].item() == 2


def test_gradients_that_are_not_the_models_are_refused():
    model = toy.plain_model()
    optimizer = optim.Adam(model.parameters())
    with pytest.raises(ValueError, match="none of its parameters has a gradient"):
        optimizer.step(gradients(copy.deepcopy(model)))
    with pytest.raises(TypeError, match=r"got Tensor; call optimizer.step\(loss.backward"):
        optimizer.step(fw.ones(()))


def test_state_follows_the_model_to_another_backend():
    moved = toy.plain_model()
    stayed = copy.deepcopy(moved)
    train(stayed, MAKERS["SGD"](stayed), 4)
    optimizer = MAKERS["SGD"](moved)
    train(train(moved, optimizer, 2).to_backend("numba"), optimizer, 2)
    assert optimizer.state[moved[0].bias]["momentum_buffer"].backend.name == "numba"
    assert_close(moved[0].weight.numpy(), stayed[0].weight.numpy())


@each_optimizer
def test_small_float16_gradients_give_the_steps_of_float32_rounded(make):
    half, single = weight(0.0, 1.0, dtype="float16"), weight(0.0, 1.0)
    for w in (half, single):
        optimizer = make([w])
        for _ in range(3):
            optimizer.step((w * 2.0**-14).sum().backward())
    assert half.dtype == "float16"
    np.testing.assert_allclose(half, single.detach().cast("float16"), rtol=0, atol=0)
    assert half.tolist() != [0, 1]


def test_steps_below_the_spacing_of_float16_add_up_and_are_saved(backend):
    if np.dtype("float16") not in fw.get_backend().dtypes:
        pytest.skip("the backend has no float16")
    w = weight(1.0, 1.0, dtype="float16")
    optimizer = optim.SGD([w], 2.0**-14)
    for _ in range(64):
        optimizer.step(w.sum().backward())
        state, optimizer = optimizer.state_dict(), optim.SGD([w])
        optimizer.load_state_dict(state)
    assert w.tolist() == [1 - 2.0**-8] * 2
    optimizer.step(w.sum().backward())
    nn.assign(w, fw.tensor([0.0, 2.0], "float16"))  # which the float32 copy must not undo
    optimizer.step(w.sum().backward())
    assert w.tolist() == [-(2.0**-14), 2]


@each_optimizer
def test_a_step_reads_nothing_back(make, monkeypatch):
    model = toy.plain_model()
    grads, optimizer = gradients(model), make(model)
    monkeypatch.setattr(fw.get_backend(), "to_host", lambda x: pytest.fail("read a value"))
    optimizer.step(optim.clip_grad_value(optim.clip_grad_norm(grads + grads, 0.1), 0.1))


@each_optimizer
def test_a_loaded_state_goes_on_exactly(make):
    model = toy.plain_model()
    optimizer = make(model)
    twin = copy.deepcopy(train(model, optimizer, 3))
    other = make(twin)
    other.param_groups[0]["lr"] = 9.0
    other.load_state_dict(optimizer.state_dict())
    assert toy.bits(train(model, optimizer, 3)) == toy.bits(train(twin, other, 3))


def test_a_state_saved_just_after_momentum_is_switched_on_loads():
    w = weight(1.0)
    optimizer = optim.SGD([w], 0.25, dampening=0.5)
    optimizer.step(w.sum().backward())
    optimizer.param_groups[0]["momentum"] = 0.5
    optimizer.load_state_dict(optimizer.state_dict())
    optimizer.step(w.sum().backward())
    assert w.item() == 0.5


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda s: s["state"][3].pop("exp_avg"), "parameter 3 lacks 'exp_avg'"),
        (lambda s: s["state"][3].update(exp_avg=fw.ones(5)), r"'exp_avg' .* \(5,\), .* \(3,\)"),
        (lambda s: s["param_groups"][0]["params"].pop(), r"\[4\] parameters, .* \[3\]"),
        (lambda s: s["param_groups"][0].pop("betas"), "lacks 'betas'; is it another"),
        (lambda s: s["param_groups"][0].update(lr=-1), "lr >= 0"),
        (lambda s: s.pop("state"), "lacks 'state'"),
        (lambda s: s["state"][3].pop("step"), "parameter 3 lacks 'step'"),
        (lambda s: s["state"].update({"3": s["state"].pop(3)}), "no group lists the state '3'"),
    ],
)
def test_a_state_that_does_not_fit_changes_nothing(damage, message):
    model = toy.plain_model()
    optimizer = optim.Adam(model)
    train(model, optimizer, 1)
    state = optimizer.state_dict()
    train(model, optimizer, 1)
    before = toy.bits(optimizer)
    damage(state)
    with pytest.raises(ValueError, match=message):
        optimizer.load_state_dict(state)
    assert toy.bits(optimizer) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: optim.SGD([]), "got no parameters"),
        (lambda w: optim.SGD(w), "in a fixed order"),
        (lambda w: optim.SGD({w}), "in a fixed order"),
        (lambda w: optim.SGD(toy.plain_model().parameters), "got method"),
        (lambda w: optim.SGD([w * 2]), "no parameter"),
        (lambda w: optim.SGD([w.detach()]), "no parameter"),
        (lambda w: optim.SGD([{"params": [w]}, {"params": w}]), "in two groups"),
        (lambda w: optim.SGD([{"params": [w], "weight_decy": 1}]), "mean 'weight_decay'"),
        (lambda w: optim.SGD([{"lr": 1}]), "needs the key 'params'"),
        (lambda w: optim.SGD([w], lr="1e-3"), "lr must be a number"),
        (lambda w: optim.SGD([w], lr=None), "lr must be a number"),
        (lambda w: optim.SGD([w], lr=math.nan), "lr >= 0"),
        (lambda w: optim.SGD([w], nesterov=True), "nesterov needs a momentum"),
        (lambda w: optim.AdamW([w], betas=(0.9, 1)), "AdamW: needs two betas"),
        (lambda w: optim.Adagrad([{"params": [w], "eps": -1}]), "eps >= 0"),
        (lambda w: optim.clip_grad_norm([w], 1), "expected the Gradients"),
        (lambda w: optim.clip_grad_value(w.backward(), -1), "clip_value >= 0"),
        (lambda w: optim.clip_grad_norm((w * math.inf).backward(), 1, 2, True), "is inf"),
        (lambda w: schedules.StepLR(optim.SGD([w]), 0), "StepLR: needs step_size >= 1"),
        (lambda w: schedules.StepLR(w, 1), "expected an optimizer"),
        (lambda w: schedules.WarmupCosineLR(optim.SGD([w]), 5, 5), "total_steps >= 6"),
        (lambda w: schedules.SequentialLR(optim.SGD([w]), [], [1]), "needs a milestone"),
        (lambda w: w.backward().map(fw.sum), r"shape \(1,\) became \(\)"),
        (lambda w: fw.Gradients.from_dict({w: fw.ones(2)}), r"its gradient \(2,\)"),
    ],
)
def test_misuse_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError, FloatingPointError), match=message):
        call(weight(1.0))


def test_gradients_add_scale_and_select():
    a, b, c = weight(1.0), weight(1.0), weight(1.0)
    first, second = (a * 2).backward(), (a * 4 + b * 8).backward()
    mean = np.float32(2) * sum([first, second]) / 4
    assert (mean[a].item(), mean[b].item(), c in mean, first[a].item()) == (3, 4, False, 2)
    assert optim.grad_norm(mean).item() == 5
    assert optim.grad_norm(mean.select([b, c])).item() == 4
    assert optim.grad_norm(mean.select([])).item() == 0


def test_clipping_float16_does_not_overflow():
    w = weight(1.0, 1.0, 1.0, 1.0, dtype="float16")
    clipped = optim.clip_grad_norm(fw.Gradients.from_dict({w: fw.full((4,), 6e4)}), 1.0)[w]
    assert (clipped.dtype, clipped.tolist()) == ("float16", [0.5] * 4)


def test_adamw_stays_decoupled_after_loading_adams_state():
    w = weight(1.0)
    optimizer = optim.AdamW([w])
    optimizer.load_state_dict(optim.Adam([w], 0.5, weight_decay=0.5).state_dict())
    optimizer.step((w * 0).backward())
    assert w.item() == 0.75


def valley(x, y):
    return ((x * y - 1) ** 2).sum() + (x**4).sum()


def test_lbfgs_leaves_alone_a_parameter_that_was_frozen_or_is_no_longer_used():
    x, frozen, unused = weight(1.0, 2.0), weight(3.0, -1.0), weight(2.0, 1.0)
    optimizer = optim.LBFGS([x, frozen, unused], 0.3, max_iter=3)
    optimizer.step(lambda: valley(x, frozen * unused))
    nn.set_requires_grad(frozen, False)
    before = x.tolist(), frozen.tolist(), unused.tolist()
    optimizer.step(lambda: valley(x, frozen))
    assert x.tolist() != before[0] and (frozen.tolist(), unused.tolist()) == before[1:]


def test_lbfgs_refuses_another_models_loss():
    with pytest.raises(ValueError, match="none of its parameters has a gradient"):
        optim.LBFGS([weight(1.0)]).step(weight(1.0).sum)


def test_small_steps_of_lbfgs_add_up_in_bfloat16_and_are_saved():
    w = weight(1.0, dtype="bfloat16")
    optimizer = optim.LBFGS([w], 2.0**-10, max_iter=1)
    for _ in range(64):
        optimizer.step(w.sum)
        state, optimizer = optimizer.state_dict(), optim.LBFGS([w])
        optimizer.load_state_dict(state)
    assert w.item() == 1 - 2.0**-4


@pytest.mark.parametrize("steps", [0, 2])
def test_lbfgs_goes_on_from_pytorchs_state(steps):
    torch = pytest.importorskip("torch", reason="needs PyTorch")
    theirs = [torch.tensor(x).double().requires_grad_() for x in ([1.0, 2.0], [3.0, -1.0])]
    peer = torch.optim.LBFGS(theirs, 0.3, max_iter=3)

    def closure():
        peer.zero_grad()
        (loss := valley(*theirs)).backward()
        return loss

    for _ in range(steps):
        peer.step(closure)
    ours = [weight(*x.tolist(), dtype="float64") for x in theirs]
    optimizer = optim.LBFGS(ours)
    optimizer.load_state_dict(peer.state_dict())
    optimizer.step(lambda: valley(*ours))
    peer.step(closure)
    assert_close(tuple(ours), [x.tolist() for x in theirs])
