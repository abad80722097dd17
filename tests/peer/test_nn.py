"""Each layer against PyTorch's, from the same weights: results, gradients, state and defaults."""

import inspect

import numpy as np
import pytest
from scipy import stats

import framework as fw
from framework import nn
from framework.testing import assert_close
from tests.nn.cases import CASES, Case, flat
from tests.nn.conftest import seeded_numpy  # noqa: F401

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = [pytest.mark.peer, pytest.mark.filterwarnings("ignore::UserWarning")]


def disturb(layer):
    """Move every value from its start, where a 0 or a 1 would hide that it is not used."""
    torch.manual_seed(0)
    for tensor in layer.state_dict().values():
        if tensor.is_floating_point():
            tensor += 0.3 * torch.rand_like(tensor)


def compare_results_and_gradients(ours, theirs, our_leaves, their_leaves):
    random = np.random.default_rng(1)
    our_loss = their_loss = 0
    for got, expected in zip(ours, theirs, strict=True):
        assert got.dtype == expected.detach().numpy().dtype
        assert_close(got, expected.detach())
        if expected.is_floating_point():
            weights = random.uniform(-1, 1, got.shape).astype(got.dtype)
            our_loss += (got * fw.tensor(weights)).sum()
            their_loss += (expected * torch.tensor(weights)).sum()
    grads = our_loss.backward()
    wanted = torch.autograd.grad(their_loss, their_leaves, materialize_grads=True)
    for leaf, expected in zip(our_leaves, wanted, strict=True):
        assert_close(grads[leaf], expected)


@pytest.mark.parametrize("text", CASES)
def test_a_layer_matches(text):
    ours = Case(text, nn, fw.tensor, fw.Tensor.require_grad)
    theirs = Case(text, torch.nn, torch.tensor, torch.Tensor.requires_grad_)
    assert list(ours.layer.state_dict()) == list(theirs.layer.state_dict())
    assert list(dict(ours.layer.named_parameters())) == list(dict(theirs.layer.named_parameters()))
    disturb(theirs.layer)
    ours.layer.load_state_dict(theirs.layer.state_dict())
    for training in (True, True, False):
        ours.layer.train(training)
        theirs.layer.train(training)
        compare_results_and_gradients(
            ours.call(),
            theirs.call(),
            [*ours.inputs, *ours.layer.parameters()],
            [*theirs.inputs, *theirs.layer.parameters()],
        )
        for name, expected in theirs.layer.state_dict().items():
            assert_close(ours.layer.state_dict()[name], expected)


@pytest.mark.parametrize("name", ["RNN", "LSTM", "GRU"])
def test_lengths_act_as_packed_sequences(name):
    packing = torch.nn.utils.rnn
    ours, theirs = (
        getattr(lib, name)(3, 4, 2, batch_first=True, bidirectional=True) for lib in (nn, torch.nn)
    )
    ours.load_state_dict(theirs.state_dict())
    x, lengths = fw.randn(3, 5, 3).numpy(), [2, 5, 1]
    x[0, 2:] = np.nan
    our_x, their_x = fw.tensor(x).require_grad(), torch.tensor(x, requires_grad=True)
    packed, state = theirs(packing.pack_padded_sequence(their_x, lengths, True, False))
    compare_results_and_gradients(
        flat(ours(our_x, lengths=fw.tensor(lengths))),
        flat((packing.pad_packed_sequence(packed, True)[0], state)),
        [our_x, *ours.parameters()],
        [their_x, *theirs.parameters()],
    )


def assert_drawn_alike(got, expected):
    got, expected = np.asarray(got).ravel(), expected.detach().numpy().ravel()
    if expected.std() == 0:
        assert_close(got, expected)
    else:
        assert stats.ks_2samp(got, expected, method="asymp").pvalue > 1e-4


@pytest.mark.parametrize(
    "text",
    [
        "Linear(30, 900)",
        "Bilinear(5, 20, 300)",
        "Embedding(50, 40, padding_idx=3)",
        "Conv2d(8, 400, (2, 3), groups=2)",
        "ConvTranspose1d(8, 400, 3, groups=2)",
        "BatchNorm2d(3)",
        "GroupNorm(1, 3)",
        "RMSNorm(3)",
        "PReLU(3)",
        "MultiheadAttention(200, 2, add_bias_kv=True)",
        "MultiheadAttention(40, 2, kdim=9, vdim=200)",
        "TransformerEncoderLayer(100, 2, 300)",
        "Transformer(40, 2, 1, 1, 200)",
        "LSTM(10, 100, proj_size=20)",
        "GRUCell(10, 100)",
    ],
)
def test_a_layer_starts_from_the_same_distribution(text):
    torch.manual_seed(0)
    ours, theirs = (eval(text, vars(lib).copy()).state_dict() for lib in (nn, torch.nn))
    for name, expected in theirs.items():
        assert_drawn_alike(ours[name], expected.float())


@pytest.mark.parametrize(
    "text",
    [
        "uniform_(w)",
        "uniform_(w, -2, 3)",
        "normal_(w)",
        "normal_(w, 1, 0.1)",
        "trunc_normal_(w)",
        "trunc_normal_(w, 0.5, 0.4, 1.0, 1.5)",
        "xavier_uniform_(w, calculate_gain('tanh'))",
        "xavier_normal_(w, calculate_gain('selu'))",
        "kaiming_uniform_(w, 1.5)",
        "kaiming_normal_(w)",
        "kaiming_normal_(w, mode='fan_out', nonlinearity='relu')",
        "orthogonal_(w, calculate_gain('leaky_relu'))",
        "constant_(w, 0.3)",
    ],
)
def test_an_initialiser_draws_from_the_same_distribution(text):
    torch.manual_seed(0)
    assert_drawn_alike(
        *(eval(text, vars(lib.nn.init) | {"w": lib.zeros(200, 30, 2, 3)}) for lib in (fw, torch))
    )


LAYERS = [name for name in nn.__all__ if inspect.isclass(getattr(nn, name))]
LEFT_OUT = {"device", "dtype", "backend", "size_average", "reduce", "sparse", "_weight", "_freeze"}
LEFT_OUT |= {"args", "kwargs"}  # those of torch.nn.Module
# PyTorch's take `*args`, or the layer is ours alone.
UNCOMPARED = {"Module", "Sequential", "RNN", "LSTM", "GRU", "RotaryEncoding"}
MEANT = {
    *((name, "dim") for name in ("Softmax", "Softmin", "LogSoftmax")),
    *((f"Transformer{part}", "activation") for part in ("", "EncoderLayer", "DecoderLayer")),
    *((f"AdaptiveMaxPool{rank}d", "return_indices") for rank in (1, 2, 3)),
    ("Hardtanh", "min_value"),
    ("Hardtanh", "max_value"),
}


@pytest.mark.parametrize("name", sorted(set(LAYERS) - UNCOMPARED))
def test_a_constructor_has_the_same_names_order_and_defaults(name):
    ours, theirs = (
        [
            (argument.name, argument.default)
            for argument in inspect.signature(getattr(lib, name).__init__).parameters.values()
            if argument.name not in LEFT_OUT and (name, argument.name) not in MEANT
        ]
        for lib in (nn, torch.nn)
    )
    assert ours == theirs
