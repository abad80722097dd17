"""Against PyTorch, the forms that an op's own test inputs cannot reach."""

import itertools

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = [pytest.mark.peer, pytest.mark.usefixtures("backend")]
RANDOM = np.random.default_rng(0)


def compare(name, tracked, fixed, **attrs):
    """The arrays `tracked` go by position, and `fixed` by keyword."""
    ours = [fw.tensor(x).require_grad() for x in tracked]
    theirs = [torch.tensor(x, requires_grad=True) for x in tracked]
    got = getattr(fw, name)(*ours, **{k: fw.tensor(x) for k, x in fixed.items()}, **attrs)
    keywords = {k: torch.tensor(x) for k, x in fixed.items()}
    expected = getattr(torch.nn.functional, name)(*theirs, **keywords, **attrs)
    assert_close(got, expected.detach().numpy())
    slope = RANDOM.normal(size=got.shape)
    grads = (got * fw.tensor(slope)).sum().backward()
    expected.backward(torch.tensor(slope))
    for mine, peer in zip(ours, theirs, strict=True):
        assert_close(grads[mine], peer.grad.numpy())


@pytest.mark.parametrize("shape", [(5,), (9, 5), (3, 5, 2, 4)])
@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
def test_cross_entropy_with_class_indices(shape, reduction):
    target = RANDOM.integers(0, 5, (shape[:1] + shape[2:])[len(shape) == 1 :])
    weights = ({}, {"weight": RANDOM.uniform(0.5, 2, 5)})
    for weight, smoothing, ignored in itertools.product(weights, (0.0, 0.3), (-100, 2)):
        fixed = {"target": np.where(target == 2, ignored, target), **weight}
        attrs = {"reduction": reduction, "label_smoothing": smoothing, "ignore_index": ignored}
        compare("cross_entropy", [RANDOM.normal(size=shape)], fixed, **attrs)


def test_cross_entropy_with_every_target_ignored():
    compare("cross_entropy", [RANDOM.normal(size=(3, 4))], {"target": np.full(3, -100)})


@pytest.mark.parametrize("kind", ["bool", "float"])
@pytest.mark.parametrize("heads", [4, 2])
def test_attention_with_rows_that_are_masked_entirely(kind, heads):
    allowed = RANDOM.random((2, 1, 3, 5)) < 0.6
    allowed[1, 0, 2] = False
    mask = allowed if kind == "bool" else np.where(allowed, RANDOM.normal(size=5), -np.inf)
    inputs = [RANDOM.normal(size=s) for s in ((2, 4, 3, 8), (2, heads, 5, 8), (2, heads, 5, 6))]
    compare("scaled_dot_product_attention", inputs, {"attn_mask": mask}, enable_gqa=True)


@pytest.mark.parametrize("momentum", [0.1, 1.0])
def test_batch_norm_returns_what_pytorch_writes(momentum):
    arrays = RANDOM.normal(size=(4, 3, 5)), RANDOM.normal(size=3), RANDOM.uniform(1, 2, 3)
    x, mean, var = map(torch.tensor, arrays)
    output = torch.nn.functional.batch_norm(x, mean, var, training=True, momentum=momentum)
    got = fw.batch_norm(*map(fw.tensor, arrays), training=True, momentum=momentum)
    assert_close(got, [output.numpy(), mean.numpy(), var.numpy()])
