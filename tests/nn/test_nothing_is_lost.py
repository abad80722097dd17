"""Calls that must take effect or raise, and layers whose arithmetic does not fit float16."""

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.nn import functional as F
from framework.testing import assert_close


def test_functional_unfold_gives_patches_and_the_op_windows():
    assert F.unfold(fw.ones(1, 2, 6, 6), 3, 1, 1).shape == (1, 18, 36)
    assert fw.unfold(fw.ones(1, 2, 6, 6), 3, 1, 1).shape == (1, 2, 6, 6, 1)
    assert F.unfold(fw.arange(6).reshape(1, 2, 3), 2).tolist() == [[0, 1], [1, 2], [3, 4], [4, 5]]
    with pytest.raises(ValueError, match=r"write x.unfold\(dimension"):
        F.unfold(fw.ones(6), 0, 2, 1)
    with pytest.raises(ValueError, match="does not fit"):
        F.unfold(fw.ones(1, 2, 2), 3)


def test_functional_batch_norm_gives_a_tensor_and_moves_the_statistics():
    mean, var = fw.zeros(1), fw.ones(1)
    y = F.batch_norm(fw.tensor([[1.0], [5.0]]), mean, var, training=True, eps=0.0)
    assert_close((y, mean, var), ([[-1.0], [1.0]], [0.3], [1.7]))


@pytest.mark.parametrize("freeze", [False, True])
def test_max_norm_scales_the_rows_that_were_read(freeze):
    rows = fw.tensor([[30.0, 40.0], [6.0, 8.0]])
    layer = nn.Embedding.from_pretrained(rows, freeze, max_norm=5.0)
    y = layer(fw.tensor([0, 0]))
    assert_close(layer.weight, [[3.0, 4.0], [6.0, 8.0]])
    assert freeze or y.sum().backward()[layer.weight].tolist() == [[2, 2], [0, 0]]


def test_inplace_changes_the_input_or_says_why_not():
    x = fw.tensor([-1.0, 2.0])
    nn.ReLU(inplace=True)(x)
    assert x.tolist() == [0, 2]
    with pytest.raises(ValueError, match="ReLU: .* use its result"):
        nn.ReLU(inplace=True)(x.require_grad())


def test_inplace_on_a_view_is_harmless_where_the_result_is_used():
    x = fw.tensor([[[-1.0, 2.0]]])
    assert nn.Sequential(nn.Flatten(), nn.ReLU(inplace=True))(x).tolist() == [[0, 2]]


def test_inplace_under_checkpoint_applies_once():
    w = fw.tensor([-1.0, 2.0]).require_grad()
    y = fw.checkpoint(lambda x: nn.LeakyReLU(0.5, inplace=True)(x).square(), w * 1)
    assert y.sum().backward()[w].tolist() == [-0.5, 4]


def test_init_of_part_of_a_tracked_parameter_says_what_to_write():
    with pytest.raises(ValueError, match=r"nn.assign\(w, values\)"):
        nn.init.zeros_(nn.Parameter(fw.ones(2, 2))[0])


@pytest.mark.parametrize("view", ["w.detach()", "w.detach()[0]", "w[0]", "w.T"])
@pytest.mark.parametrize("write", [nn.init.zeros_, nn.init.normal_, nn.Threshold(9, 0, True)])
def test_a_write_through_a_view_takes_effect_or_raises(view, write):
    w = nn.Parameter(fw.ones(2, 2), requires_grad=False)
    try:
        write(eval(view))
    except ValueError:
        assert w.tolist() == [[1, 1], [1, 1]]
    else:
        assert w[0, 0].item() != 1


def test_a_parameter_that_an_op_hid_is_refused():
    class Scaled(nn.Module):
        def __init__(self, make):
            self.weight = make()

        def forward(self, x):
            self.last = x * self.weight
            return self.last

    with pytest.raises(TypeError, match="Scaled.weight .* neither trained nor saved"):
        Scaled(lambda: nn.Parameter(fw.ones(2)) * 0.1)
    assert Scaled(lambda: nn.Parameter(fw.ones(2) * 0.5))(fw.ones(2)).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("lengths", [[3, 4], [-1, 2]])
def test_lengths_beyond_the_input_are_refused(lengths):
    with pytest.raises(ValueError, match="from 0 to the input's 3 steps"):
        nn.GRU(1, 1)(fw.ones(3, 2, 1), lengths=fw.tensor(lengths))


def test_a_negative_position_turns_back():
    rotary, x = nn.RotaryEncoding(4, 8), fw.randn(2, 4)
    turned = rotary(x, positions=fw.tensor([1, 5]))
    assert_close(rotary(turned, positions=fw.tensor([-1, -5])), x)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.BatchNorm1d(1, momentum=1.0).half(),
        lambda: nn.BatchNorm1d(1, momentum=None, affine=False, dtype="float16"),
        lambda: nn.InstanceNorm1d(1, momentum=1.0, track_running_stats=True).half(),
    ],
)
def test_a_running_variance_may_pass_float16s_range(make):
    layer, x = make(), fw.tensor([[[-300, 0, 300]]], "float16")
    assert layer(x).dtype == "float16" and layer.running_var.tolist() == [90000]
    assert layer.eval()(x).dtype == "float16" and layer(x).tolist() == [[[-1, 0, 1]]]


def test_a_running_mean_stored_does_not_stall():
    layer = nn.BatchNorm1d(1, momentum=1e-4).half()
    nn.init.constant_(layer.running_mean, 100)
    for _ in range(50):
        layer(fw.tensor([[199], [201]], "float16"))
    np.testing.assert_allclose(layer.running_mean.item(), 200 - 100 * (1 - 1e-4) ** 50, rtol=1e-5)


def test_bilinear_stored_does_not_overflow_on_the_way():
    layer, x = nn.Bilinear(1, 1, 1, bias=False).half(), fw.tensor([512], "float16")
    nn.init.constant_(layer.weight, 1 / 256)
    assert layer(x, x).tolist() == [1024]


def test_a_bfloat16_weight_that_is_too_large_for_float16_is_refused():
    layer = nn.Linear(2, 1, bias=False).half()
    layer.load_state_dict({"weight": fw.tensor([[1.0, -np.inf]], "bfloat16")})
    with pytest.raises(ValueError, match="reaches 131072, which is too large for float16"):
        layer.load_state_dict({"weight": fw.tensor([[1.0, -(2.0**17)]], "bfloat16")})


def test_resetting_the_statistics_keeps_other_buffers():
    layer = nn.BatchNorm1d(1)
    layer.register_buffer("mask", fw.ones(1))
    layer(fw.tensor([[1.0], [5.0]]))
    layer.reset_running_stats()
    assert [x.item() for x in layer.buffers()] == [0, 1, 0, 1]


def test_a_subclass_of_instance_norm_runs_once_for_an_input_without_a_batch():
    class Shifted(nn.InstanceNorm1d):
        def forward(self, x):
            return super().forward(x) + 1

    assert_close(Shifted(1, eps=0.0)(fw.tensor([[1.0, 3.0]])), [[0.0, 2.0]])


def test_a_buffer_that_functional_call_replaces_goes_to_the_state():
    class Cache(nn.Module):
        def __init__(self):
            self.register_buffer("seen", fw.zeros(1))

        def forward(self, x):
            self.seen = fw.cat([self.seen, x])
            return self.seen.sum(0, True)

    cache = Cache()
    own, state = cache.seen, dict.fromkeys(["0.seen", "1.seen"], fw.tensor([5.0]))
    assert nn.functional_call(nn.Sequential(cache, cache), state, fw.ones(1)).item() == 12
    assert [x.tolist() for x in state.values()] == [[5, 1, 6], [5, 1, 6]]
    assert cache.seen is own and own.tolist() == [0]
