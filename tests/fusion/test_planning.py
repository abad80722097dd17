"""How many kernels a piece of work takes, what they store, and what stays bounded."""

import gc
import weakref

import numpy as np
import pytest

import framework as fw
from framework.backends.numba.runtime.pool import LEAST_SIZE, POOL
from framework.fusion import backlog, planning
from framework.testing import assert_close


def test_a_chain_is_one_kernel_and_one_allocation(make, kernels):
    x, y = make(LEAST_SIZE), make(LEAST_SIZE)
    before = POOL.requests
    out = ((x * y + 1).tanh() - x).relu()
    assert not kernels
    a, b = x.numpy(), y.numpy()
    assert_close(out, np.maximum(np.tanh(a * b + 1) - a, 0))
    out.numpy()
    assert kernels == [(5, 1, 0)]
    assert POOL.requests == before + 1


@pytest.mark.parametrize("dim", [None, 0, 1, 2, (0, 1), (0, 2), (1, 2)])
def test_a_closing_reduction_stores_nothing_large(make, kernels, dim):
    x = make(40, 50, 60)
    before = POOL.requests
    assert_close((x * x + 1).mean(dim), (x.numpy().astype(float) ** 2 + 1).mean(dim))
    assert kernels == [(3, 0, 1)]  # the mean scales its terms
    assert POOL.requests == before


def test_forward_and_backward_take_one_pass_each(make, kernels):
    def step(x, y, w, b):
        leaves = [each.require_grad() for each in (x, y, w, b)]
        x, y, w, b = leaves
        loss = ((x * w + b).tanh() * y).sigmoid().mean()
        value = loss.numpy()
        gradients = loss.backward()
        return value, *[gradients[leaf].numpy() for leaf in leaves]

    inputs = make(), make(), make(50), make(50)
    got = step(*inputs)
    # The backward kernel computes the saved values again, stores two gradients and sums two.
    assert [kernel[1:] for kernel in kernels] == [(0, 1), (2, 2)]
    assert_close(got, step(*[x.to_backend("numpy") for x in inputs]))


def test_a_gradient_with_a_scalar_function_is_one_step_of_its_chain(make, kernels):
    x, slope = make().require_grad(), make()
    gradient = x.sigmoid().backward(slope)[x].numpy()
    assert [kernel.steps for kernel in kernels] == [1]
    gate = 1 / (1 + np.exp(-x.numpy().astype(float)))
    assert_close(gradient, slope.numpy() * gate * (1 - gate))


def test_a_loss_that_is_read_after_backward_shares_its_pass(make, kernels):
    x = make().require_grad()
    loss = (x * 2).sin().sum()
    gradient = loss.backward()[x]
    assert_close(gradient, 2 * np.cos(2 * x.numpy()))
    assert_close(loss, np.sin(2 * x.numpy()).sum())
    assert [kernel[1:] for kernel in kernels] == [(1, 1)]


def test_second_derivatives(make):
    x = make()
    second = fw.grad(lambda x: fw.grad(lambda x: (x.sin() * x).sum())(x).sum())(x)
    assert_close(second, 2 * np.cos(x.numpy()) - x.numpy() * np.sin(x.numpy()))


def test_an_unrelated_chain_is_left_alone(make, kernels):
    first, second = make() + 1, make() * 2
    first.numpy()
    assert kernels == [(1, 1, 0)]
    second.numpy()
    assert len(kernels) == 2


def test_compute_and_synchronize(fused, make, kernels):
    first, second, third = make() + 1, make() * 2, make(7) - 1
    fused.compute(first, second)
    assert kernels == [(2, 2, 0)]
    fused.synchronize()
    assert kernels[1:] == [(1, 1, 0)]
    third.numpy()
    assert len(kernels) == 2


def test_new_state_is_stored_along_with_the_result(make, kernels, programs):
    weight, mean, square = make(), make(), make().abs()
    square.numpy()
    kernels.clear(), programs.clear()
    for _ in range(4):
        slope = make()
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope * slope
        weight = weight - mean / (square.sqrt() + 1e-8)
        weight.numpy()
    assert [kernel.stores for kernel in kernels] == [3] * 4
    assert len(set(programs)) == 1


def test_a_value_is_not_computed_again_and_again(make, kernels):
    costly = make().exp().tanh().sin()
    for _ in range(6):
        (costly + 1).numpy()
    assert [kernel.steps for kernel in kernels] == [4, 4, 4, 1, 1, 1]


def test_a_running_value_does_not_grow_a_new_chain_each_time(make, kernels, programs):
    x = make()
    for _ in range(30):
        x = x * 0.9
        (x + 1).numpy()
    assert len(set(programs)) <= 3


def test_a_small_operand_is_computed_at_its_own_size(make, kernels):
    x, row = make(), make(50)
    assert_close(x * row.exp().tanh() + 1, x.numpy() * np.tanh(np.exp(row.numpy())) + 1)
    assert kernels == [(2, 1, 0), (2, 1, 0)]


def test_work_on_an_expanded_value_is_done_before_expanding(make, kernels):
    row = make(50)
    before = POOL.requests
    out = (row + 1).expand(4000, 50).exp().cast("float64")
    assert_close(out, np.broadcast_to(np.exp(row.numpy() + 1), (4000, 50)))
    assert kernels == [(3, 1, 0)]
    assert POOL.requests == before


def test_casts_and_leading_axes_do_not_break_a_chain(make, kernels):
    x, wide = make(), make(1, 6, 50, dtype="float64")
    inner = (x > 0).float()
    assert_close(inner * x + wide, np.maximum(x.numpy(), 0) + wide.numpy())
    assert len(kernels) == 1
    assert inner.numpy().shape == (6, 50)


def test_a_composite_fuses_through_its_parts(make, kernels):
    x, y = make(), make()
    assert_close(fw.mse_loss(x.tanh(), y), ((np.tanh(x.numpy()) - y.numpy()) ** 2).mean())
    assert [kernel[1:] for kernel in kernels] == [(0, 1)]


def test_small_tensors_compile_no_chain(kernels):
    x = fw.ones(100, backend="fusion:numba")
    assert ((x + 1) * x).sum().item() == 200
    assert not kernels
    assert ((x + 1) * fw.ones(1000, 1, backend="fusion:numba")).sum().item() == 200_000
    assert kernels == [(1, 0, 1)]


def test_a_long_chain_is_cut(make, kernels, programs):
    x = make(dtype="int64")
    expected = x.numpy() + 2000
    for _ in range(2000):
        x = x + 1
    assert_close(x, expected)
    assert max(kernel.steps for kernel in kernels) == planning.MAX_STEPS
    assert len(set(programs)) == 2


def test_the_backward_pass_of_a_long_chain_takes_linear_work(make, kernels, monkeypatch):
    for module in (planning, backlog):
        monkeypatch.setattr(module, "MAX_STEPS", 12)

    def gradient(x):
        y = x = x.require_grad()
        for _ in range(60):
            y = y.sin()
        return y.sum().backward()[x].numpy()

    x = make()
    assert_close(gradient(x), gradient(x.to_backend("numpy")))
    assert sum(kernel.steps for kernel in kernels) < 2 * 3 * 60


def test_a_wide_chain_is_cut(make, programs, kernels):
    terms = [make() for _ in range(50)]
    assert_close(sum(terms[1:], terms[0]), np.sum([x.numpy() for x in terms], 0))
    arrays = [sum(value[0] == "array" for value in program.values) for program in programs]
    assert max(arrays) == planning.MAX_ARRAYS


def test_only_so_many_values_wait(make, kernels):
    x = make()
    kept = [x + step for step in range(1000)]
    assert sum(kernel.stores for kernel in kernels) >= 1000 - backlog.MAX_PENDING
    assert_close(kept[1], x.numpy() + 1)
    assert_close(kept[-1], x.numpy() + 999)


def test_results_that_are_never_read_do_not_keep_their_inputs(make, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_KEPT_BYTES", 8 * 4000)
    losses, inputs = [], []
    for _ in range(100):
        x = make(1000)
        inputs.append(weakref.ref(x.primitive.data))
        losses.append((x * x).sum())
        assert sum(each() is not None for each in inputs) <= 12


def test_nothing_waits_for_the_garbage_collector(make):
    def step():
        x = make().require_grad()
        hidden = (x * 2).tanh()
        loss = (hidden.expand(2, 6, 50) * hidden).sum(0).reshape(-1).mean()
        loss.backward()[x].numpy()
        return weakref.ref(x.detach().primitive.data)

    step()  # compiling makes cycles of its own
    gc.collect()
    gc.disable()
    try:
        assert step()() is None
        assert gc.collect() == 0
    finally:
        gc.enable()
