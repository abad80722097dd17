"""Each name in `nn.functional` and `nn` that PyTorch has too: its arguments, and what it does."""

import inspect
import itertools

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.testing import assert_close

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = [pytest.mark.peer, pytest.mark.filterwarnings("ignore::UserWarning")]
OURS, THEIRS = nn.functional, torch.nn.functional
SHARED = sorted(name for name in OURS.__all__ if hasattr(THEIRS, name))

# Arguments by position as far as they go, and each unlike its default and its neighbours.
CALLS = {
    "affine_grid": ["x(2, 2, 3), [2, 1, 3, 4], True", "x(1, 3, 4), [1, 1, 2, 3, 2]"],
    "batch_norm": [
        "x(4, 3, 2), fixed(3), unit(3), x(3), x(3), True, 0.3, 0.01",
        "x(4, 3), fixed(3), unit(3), x(3), None, False, 0.3, 0.01",
        "x(3, 2), None, None, training=True",
    ],
    "binary_cross_entropy": ["x(2, 3).sigmoid(), unit(2, 3), unit(3)"],
    "binary_cross_entropy_with_logits": ["x(2, 3), unit(2, 3), unit(3), pos_weight=unit(3)"],
    "cosine_similarity": ["x(2, 3, 4), x(3, 4), 2, 1e-3", "x(2, 3, 1), x(2, 1, 4)"],
    "cross_entropy": [
        "x(6, 3), labels(3, 6), unit(3), ignore_index=1, label_smoothing=0.2",
        "x(4, 3), unit(4, 3), unit(3)",
    ],
    "cosine_embedding_loss": ["x(5, 3), x(5, 3), 2 * labels(2, 5) - 1, -0.2"],
    "ctc_loss": [
        "fixed(6, 2, 4).log_softmax(2), labels(3, 2, 2), labels(2, 2) + 5, labels(2, 2) + 1, 3, 'sum', True"
    ],
    "embedding_bag": ["labels(5, 2, 4), x(5, 3), mode='sum'"],
    "fold": ["x(2, 8, 8), (4, 5), 2, (2, 1), (1, 0), (2, 1)"],
    "gaussian_nll_loss": ["x(2, 3), x(2, 3), unit(2), True, 0.5, 'sum'", "x(4), x(4), 0.5"],
    "gumbel_softmax": ["1e9 * fixed(3, 4), 2.0, True, dim=0"],
    "instance_norm": [
        "x(2, 3, 4), None, None, x(3), x(3), True, 0.3, 0.01",
        "x(2, 3, 4), fixed(3), unit(3), None, None, False",
    ],
    "margin_ranking_loss": ["x(9), x(9), 2 * labels(2, 9) - 1, 0.3"],
    "max_unpool2d": ["x(1, 2, 1, 1), labels(4, 1, 2, 1, 1), 2, 2, 0"],
    "pairwise_distance": ["x(2, 3), x(3), 3.0, 0.1, True"],
    "poisson_nll_loss": ["unit(9), 3 * unit(9), False, True", "x(9), unit(9)"],
    "triplet_margin_loss": ["x(5, 3), x(5, 3), x(5, 3), 0.5, 3.0, 0.1, True"],
    "dropout": ["x(3, 4), 0.3, False", "x(3, 4), 1.0", "x(3, 4), 0.0, True"],
    "embedding": [
        "labels(5, 2, 4), x(7, 3), 1, 0.8, 1.0, True",
        "labels(5, 6), fixed(7, 3), None, 0.8",
        "labels(5, 6), x(5, 3), -1",
    ],
    "gelu": ["x(5)", "x(5), approximate='tanh'"],
    "glu": ["x(4, 6), 0", "x(4, 6)"],
    "grid_sample": ["x(1, 2, 3, 4), x(1, 2, 2, 2), 'bicubic', 'border', True"],
    "group_norm": ["x(2, 4, 3), 2, x(4), x(4), 0.1"],
    "hardsigmoid": ["4 * fixed(9)"],  # PyTorch's slope is 1 / 6 in float32
    "hardtanh": ["x(9), -0.3, 0.6", "x(9)"],
    "huber_loss": ["x(9), x(9), 'sum', 0.4", "x(9), x(9), 'mean', 0.4, unit(9)"],
    "interpolate": [
        "x(1, 2, 5, 4), None, 1.7, 'bilinear', False, True, True",
        # Untracked, since PyTorch's backward pass works these indices out in float32.
        "fixed(1, 1, 26), 22",
        "fixed(1, 1, 2), 61, None, 'nearest-exact'",
    ],
    "kl_div": ["x(2, 3), unit(2, 3)", "x(2, 3), x(2, 3), reduction='batchmean', log_target=True"],
    "layer_norm": ["x(2, 3, 4), (3, 4), x(3, 4), x(3, 4), 0.1"],
    "linear": ["x(2, 3), x(4, 3), x(4)", "x(2, 3), x(3)"],
    "local_response_norm": ["x(2, 5, 3), 4, 0.3, 0.6, 2.0"],
    "nll_loss": ["x(6, 3), labels(3, 6), unit(3), ignore_index=1"],
    "normalize": ["x(2, 3), 1.0, 0, 0.9", "x(2, 3)"],
    "one_hot": ["labels(3, 5), 4", "labels(3, 5)"],
    "pad": [
        "x(2, 3), (1, -1, 0, 2), 'constant', 3.0",
        *(f"x(1, 3, 4), (2, 1), {mode!r}" for mode in ("reflect", "replicate", "circular")),
    ],
    "pixel_shuffle": ["x(1, 8, 2, 3), 2"],
    "pixel_unshuffle": ["x(1, 2, 4, 6), 2"],
    "prelu": ["x(2, 3, 3), x(3)"],
    "rms_norm": ["x(2, 3), (3,), x(3), 0.1", "x(2, 3) * 1e-8, (3,)"],
    "scaled_dot_product_attention": [
        "x(2, 3, 4), x(2, 5, 4), x(2, 5, 2), None, 0.0, True, scale=0.3",
        "x(2, 3, 4), x(2, 5, 4), x(2, 5, 2), fixed(3, 5) > -0.5",
    ],
    "smooth_l1_loss": ["x(9), x(9), beta=0.4"],
    "softplus": ["x(9), 2.0, 1.0"],
    "threshold": ["x(9), 0.2, 5.0"],
    "unfold": [
        "x(1, 2, 6, 6), 3, 1, 1",
        "x(2, 3, 7, 6), (2, 3), (3, 1), (1, 2), (2, 3)",
        "x(2, 5, 4), 2, stride=2",
        "x(0, 2, 3, 3), 2",
    ],
}
for name in "hardswish logsigmoid mish relu relu6 selu sigmoid silu".split():
    CALLS[name] = ["4 * x(9)"]
for name in ("softsign", "tanh", "tanhshrink"):
    CALLS[name] = ["x(9)"]
for name in ("celu", "elu", "hardshrink", "leaky_relu", "softshrink"):
    CALLS[name] = ["x(9), 0.3", "x(9)"]
for name in ("log_softmax", "softmax", "softmin"):
    CALLS[name] = ["x(2, 3), 0"]
for name in ("l1_loss", "mse_loss"):
    CALLS[name] = ["x(2, 3), x(2, 3)", "x(2, 3), x(2, 3), weight=unit(2, 3)"]
for rank in (1, 2, 3):
    image, kernel = f"x(1, 4{', 8' * rank})", ", 2" * rank
    CALLS[f"adaptive_avg_pool{rank}d"] = [f"{image}, 3"]
    CALLS[f"adaptive_max_pool{rank}d"] = [
        f"{image}, 3",
        f"{image}, {[3] if rank == 1 else [None, *[3] * (rank - 1)]}, True",
    ]
    CALLS[f"avg_pool{rank}d"] = [f"{image}, 3, 2, 1, True, False{', 5' * (rank > 1)}"]
    CALLS[f"max_pool{rank}d"] = [
        f"{image}, 3, 2, 1, 2, {flags}" for flags in ("True, False", "False, True")
    ]
    CALLS[f"conv{rank}d"] = [f"{image}, x(4, 1{kernel}), x(4), 2, 1, 3, 4"]
    CALLS[f"conv_transpose{rank}d"] = [f"{image}, x(4, 1{kernel}), x(2), 3, 0, 1, 2, 4"]


def called(function, text, make, track):
    """Its results, the tensors that it was given, and those of them that are tracked."""
    random, given, tracked = np.random.default_rng(0), [], []

    def keep(array, is_tracked=False):
        given.append(track(make(array)) if is_tracked else make(array))
        tracked.extend(given[-1:] * is_tracked)
        return given[-1]

    names = {
        "x": lambda *shape: keep(random.normal(size=shape), True),
        "fixed": lambda *shape: keep(random.normal(size=shape)),
        "unit": lambda *shape: keep(random.uniform(0.1, 0.9, shape)),
        "labels": lambda count, *shape: keep(random.integers(0, count, shape)),
    }
    return eval(f"function({text})", names | {"function": function}), given, tracked


@pytest.mark.parametrize(("name", "text"), [(n, text) for n in SHARED for text in CALLS[n]])
def test_a_call_gives_and_changes_the_same(name, text):
    got, ours, our_leaves = called(getattr(OURS, name), text, fw.tensor, fw.Tensor.require_grad)
    expected, theirs, their_leaves = called(
        getattr(THEIRS, name), text, torch.tensor, torch.Tensor.requires_grad_
    )
    assert isinstance(got, tuple) == isinstance(expected, tuple)
    got, expected = (y if isinstance(y, tuple) else (y,) for y in (got, expected))
    for mine, peer in zip((*got, *ours), (*expected, *theirs), strict=True):
        assert_close(mine, peer.detach().numpy())
    if their_leaves:
        slope = np.random.default_rng(1).normal(size=got[0].shape)
        grads = (got[0] * fw.tensor(slope)).sum().backward()
        wanted = torch.autograd.grad(expected[0], their_leaves, torch.tensor(slope))
        for leaf, peer in zip(our_leaves, wanted, strict=True):
            assert_close(grads[leaf], peer.numpy())


def by_position(function):
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, p.default) for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]


def their_positions(name):
    if "max_pool" in name:
        return by_position(getattr(THEIRS, f"{name}_with_indices"))
    if inspect.isfunction(getattr(THEIRS, name)):
        return by_position(getattr(THEIRS, name))
    # A built-in function has its signature only as the start of its docstring.
    doc = " ".join(getattr(THEIRS, name).__doc__.split())
    return by_position(eval(f"lambda {doc[doc.index('(') + 1 : doc.index(')')]}: None"))


def assert_a_prefix(ours, theirs):
    """PyTorch's later arguments are then a TypeError here, and none lands in another's place."""
    assert len(ours) <= len(theirs)
    for (name, default), (their_name, their_default) in zip(ours, theirs, strict=False):
        assert name == their_name or name in ("x", "x1", "x2")
        their_default = getattr(their_default, "__name__", their_default)
        assert default is inspect.Parameter.empty or default == their_default


@pytest.mark.parametrize("name", SHARED)
def test_a_function_takes_its_arguments_in_the_same_order(name):
    ours = by_position(getattr(OURS, name))
    if name in ("log_softmax", "softmax", "softmin"):
        # PyTorch has a private int before `dtype`, which no dtype is mistaken for.
        assert ours.pop()[0] == "dtype"
        with pytest.raises(TypeError, match="dtype"):
            getattr(OURS, name)(fw.ones(2), 0, 3)
    assert_a_prefix(ours, their_positions(name))


LAYERS = [name for name in nn.__all__ if inspect.isclass(getattr(torch.nn, name, None))]
LAYERS.remove("Parameter")


@pytest.mark.parametrize(
    ("name", "method"), list(itertools.product(LAYERS, ["__init__", "forward"]))
)
def test_a_layer_takes_its_arguments_in_the_same_order(name, method):
    ours, theirs = (by_position(getattr(getattr(each, name), method)) for each in (nn, torch.nn))
    if method == "__init__" and name in ("RNN", "LSTM", "GRU"):
        theirs = [each for each in by_position(torch.nn.RNNBase.__init__) if each[0] != "mode"]
        if name == "RNN":
            theirs.insert(4, ("nonlinearity", "tanh"))
    assert_a_prefix(ours, theirs)


@pytest.mark.parametrize("name", nn.init.__all__)
def test_an_initialiser_takes_its_arguments_in_the_same_order(name):
    assert_a_prefix(*(by_position(getattr(each.init, name)) for each in (nn, torch.nn)))


@pytest.mark.parametrize(
    "name", [n for n in LAYERS if "inplace" in inspect.signature(getattr(nn, n)).parameters]
)
def test_inplace_changes_the_input(name):
    options = {"Threshold": (0.2, 5.0)}.get(name, (1.0,) if "Dropout" in name else ())
    array = np.random.default_rng(0).normal(size=(2,) * (3 if name == "Dropout1d" else 4)) * 4
    ours, theirs = fw.tensor(array).require_grad(), torch.tensor(array, requires_grad=True)
    got, expected = ours * 1, theirs * 1
    assert getattr(nn, name)(*options, inplace=True)(got) is got
    getattr(torch.nn, name)(*options, inplace=True)(expected)
    assert_close(got, expected.detach().numpy())
    assert_close(got.sum().backward()[ours], torch.autograd.grad(expected.sum(), theirs)[0].numpy())


@pytest.mark.parametrize(
    ("rank", "ndim"), [(rank, rank + more) for rank in (1, 2, 3) for more in (1, 2)]
)
def test_dropout_takes_the_same_axes_for_channels(rank, ndim):
    def varying(y):
        return [bool(np.ptp(y, axis).any()) for axis in range(ndim)]

    fw.manual_seed(0)
    torch.manual_seed(0)
    ours = getattr(nn, f"Dropout{rank}d")()(fw.ones(*[12] * ndim))
    theirs = getattr(torch.nn, f"Dropout{rank}d")()(torch.ones(*[12] * ndim))
    assert varying(ours.numpy()) == varying(theirs.numpy())


def test_rms_norm_has_the_same_default_eps_stored():
    array = np.array([[0.01, -0.02, 0.005]], "float16")
    expected = THEIRS.rms_norm(torch.tensor(array), (3,)).numpy()
    assert_close(OURS.rms_norm(fw.tensor(array), (3,)), expected)
