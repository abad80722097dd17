"""Layers, norms and losses: what they promise beyond their values, and bad arguments."""

import re

import numpy as np
import pytest

import framework as fw
from framework import zeros
from framework.testing import assert_close

pytestmark = pytest.mark.usefixtures("backend")
attention = fw.scaled_dot_product_attention


def test_dropout_sends_the_gradient_through_the_elements_that_it_kept():
    fw.manual_seed(0)
    x = fw.ones(10_000).require_grad()
    y = x.dropout(0.2)
    assert_close(np.unique(y.numpy()), [0, 1.25])
    assert_close(y.mean(), 1, atol=0.02)
    assert_close(y.sum().backward()[x], y)
    assert not x.dropout(1).any().item()


def test_attention_drops_weights_and_not_outputs():
    fw.manual_seed(0)
    result = attention(zeros(500, 1), zeros(2, 1), fw.ones(2, 3), dropout_p=0.5).numpy()
    assert set(result.flat) == {0, 1, 2}
    assert (result == result[:, :1]).all()


def test_batch_norm_returns_statistics_that_hold_no_graph():
    x, mean, var = fw.tensor([[1.0], [5.0]]).require_grad(), zeros(1), fw.ones(1)
    result = fw.batch_norm(x, mean, var, training=True)
    assert [each.requires_grad for each in result] == [True, False, False]
    assert_close((mean, var), ([0], [1]))
    assert_close(fw.batch_norm(x, None, None, training=True)[1:], ([3], [8]))


def test_float16_does_not_overflow_on_the_way():
    x = fw.tensor(np.tile(np.float16([-900, 900]), (2, 50_000)))
    signs = np.sign(x.numpy())
    for result in (x.layer_norm(x.shape[1:]), x.rms_norm(x.shape[1:]), x.group_norm(1)):
        assert_close(result, signs)
    assert_close(fw.batch_norm(x.T, None, None, training=True).output, signs.T)
    assert_close((x * 0).log_softmax(1), np.full(x.shape, -np.log(100_000)))
    assert_close(fw.cross_entropy(x.T * 0, zeros(100_000, dtype="int64")), np.log(2))
    assert_close(attention(x[:, :64], x[:, :64], x[:, :1]), [[-900], [-900]])


def test_labels_of_a_narrow_dtype():
    labels = fw.tensor([156, 0], dtype="uint8")  # 156 is -100 wrapped round
    assert_close(fw.cross_entropy(zeros(2, 300), labels, reduction="sum"), 2 * np.log(300))


@pytest.mark.parametrize("name", ["cross_entropy", "nll_loss"])
@pytest.mark.parametrize("label", [3, -1])
def test_a_label_out_of_range(name, label):
    with pytest.raises(IndexError, match=f"^{name}: target {label} is out of range for 3 classes"):
        getattr(fw, name)(zeros(2, 3), fw.tensor([-100, label]))


@pytest.mark.parametrize(
    ("name", "shapes", "attrs", "shown"),
    [
        ("linear", [(2, 3), (4, 5)], {}, "(4, 5)"),
        ("linear", [(3,), (4, 3), (2, 4)], {}, "(2, 4)"),
        ("prelu", [(2, 3), (2,)], {}, "(2,)"),
        ("glu", [(2, 3)], {}, "(2, 3)"),
        ("dropout", [(2,)], {"p": 1.5}, "1.5"),
        ("layer_norm", [(2, 3)], {"normalized_shape": (2,)}, "(2, 3)"),
        ("layer_norm", [(2, 3)], {"normalized_shape": ()}, "(2, 3)"),
        ("rms_norm", [(3,)], {"normalized_shape": (1, 3)}, "(1, 3)"),
        ("group_norm", [(2, 6)], {"num_groups": 4}, "4 groups"),
        ("batch_norm", [(2, 3), (2,), (2,)], {}, "(2,)"),
        ("batch_norm", [(1, 3), (3,), (3,)], {"training": True}, "(1, 3)"),
        ("batch_norm", [(2, 3)], {"running_mean": None, "running_var": None}, "unless training"),
        (attention.__name__, [(2, 3), (4, 5), (4, 3)], {}, "(4, 5)"),
        (attention.__name__, [(4, 2, 3), (2, 2, 3), (2, 2, 3)], {}, "(4,)"),
        (attention.__name__, [(4, 2, 3), (3, 2, 3), (3, 2, 3)], {"enable_gqa": True}, "heads"),
        (attention.__name__, [(2, 3), (4, 3), (4, 3), (4, 2)], {}, "(4, 2)"),
        (attention.__name__, [(2, 2)] * 4, {"is_causal": True}, "not both"),
        ("cross_entropy", [(2, 3), (2,)], {}, ".int()"),
        ("cross_entropy", [(2, 3), (2, 3), (2,)], {}, "3 classes"),
        ("cross_entropy", [(2, 3), (2, 3)], {"reduction": "avg"}, "'avg'"),
        ("binary_cross_entropy_with_logits", [(2, 1), (2,)], {}, "(2, 1)"),
        ("mse_loss", [(2,), (3,)], {}, "(3,)"),
        ("huber_loss", [(2,), (2,)], {"delta": 0}, "delta"),
        ("kl_div", [(2,), (3,)], {}, "(3,)"),
    ],
)
def test_bad_arguments_name_the_op_and_the_values(name, shapes, attrs, shown):
    with pytest.raises(ValueError, match=f"^{name}: .*{re.escape(shown)}"):
        getattr(fw, name)(*map(zeros, shapes), **attrs)


@pytest.mark.parametrize(
    ("rows", "columns", "mask"),
    [(300, 300, ()), (300, 200, ()), (200, 450, ()), (300, 130, (300, 130)), (290, 77, (2, 1, 77))],
)
def test_attention_in_blocks_of_queries_gives_what_one_block_does(rows, columns, mask, monkeypatch):
    random, found = np.random.default_rng(0), []
    arrays = [random.normal(size=(2, length, 5)) for length in (rows, columns, columns)]
    shown = fw.tensor(random.random(mask) < 0.7, backend="numpy") if mask else None
    for most in (2**25, 1):
        monkeypatch.setattr("framework.api.score_blocks._MOST_SCORES", most)
        inputs = [fw.tensor(x, backend="numpy").require_grad() for x in arrays]
        result = attention(*inputs, shown, is_causal=not mask)
        grads = result.square().sum().backward()
        found.append((result.numpy(), *[grads[x].numpy() for x in inputs]))
    assert_close(*found)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_batch_norm_of_narrow_images_with_float32_weights(dtype, any_backend):
    if dtype not in map(str, any_backend.dtypes):
        pytest.skip(f"{any_backend.name} has no {dtype}")
    values, found = np.random.default_rng(0).normal(300, 100, (2, 4, 3, 5, 6)), []
    for width in (dtype, "float32"):
        x, slope = (fw.tensor(each, "float32").cast(dtype).cast(width) for each in values)
        layer, x = fw.nn.BatchNorm2d(3), x.require_grad()
        with fw.autocast(dtype):
            y = layer(x)
        grads = y.backward(slope)
        assert (y.dtype, grads[x].dtype) == (x.dtype, x.dtype)
        found.append(
            [[y.cast(dtype), grads[x].cast(dtype)], [layer.running_var, grads[layer.weight]]]
        )
    assert_close(found[0][0], found[1][0], rtol=2e-2, atol=2e-2)
    assert_close(found[0][1], found[1][1], rtol=1e-4, atol=1e-2)
