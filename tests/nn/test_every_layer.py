"""What holds for every layer, with no peer: gradients, dtypes, backends, copies, and no graph."""

import copy
import inspect
import pickle

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.testing import assert_close
from tests.nn.cases import CASES, Case

ALL = [
    *CASES,
    "RotaryEncoding(4, 8) | x(2, 3, 4), 2",
    "RotaryEncoding(4, 8, interleaved=True) | x(2, 3, 4), positions=labels(8, 2, 3)",
    "LSTM(3, 4, bidirectional=True) | x(5, 2, 3), lengths=labels(5, 2)",
    "MultiheadAttention(6, 2) | *[x(4, 3, 6)] * 3, need_weights=False, is_causal=True",
]
# An activation is one call of an op, so it needs only the test of its gradient.
every_case = pytest.mark.parametrize("text", [text for text in ALL if "| 3 * x" not in text])


def case(text, dtype="float32", track=fw.Tensor.require_grad, backend=None):
    fw.manual_seed(0)
    made = Case(text, nn, lambda array: fw.tensor(array, backend=backend), track, dtype)
    made.layer.cast(dtype)
    return made


def total(results):
    """Uneven weights, since even ones hide a wrong gradient."""
    floats = [y.flatten() for y in results if y.kind is fw.Float]
    return sum(
        (y * fw.arange(len(y), dtype=y.dtype, backend=y.backend).cos()).sum() for y in floats
    )


def test_the_cases_cover_every_layer():
    layers = {name for name in nn.__all__ if inspect.isclass(getattr(nn, name))}
    holders = {"Module", "ModuleList", "ModuleDict", "ParameterList", "ParameterDict"}
    assert {text.partition("(")[0] for text in ALL} == layers - holders


@pytest.mark.parametrize("text", [t for t in ALL if "padding_idx" not in t and "_freq" not in t])
def test_the_gradient_predicts_a_small_step(text):
    def loss_after(step):
        random, moves = np.random.default_rng(1), {}

        def move(leaf):
            moves[leaf] = fw.tensor(random.normal(size=leaf.shape))
            nn.assign(leaf, leaf + step * moves[leaf])
            return leaf

        made = case(text, "float64", lambda x: move(x.require_grad()))
        for parameter in made.layer.parameters():
            move(parameter)
        return total(made.call()), moves

    loss, moves = loss_after(0.0)
    grads = loss.backward()
    slope = sum((grads[leaf] * direction).sum() for leaf, direction in moves.items())
    difference = (loss_after(1e-6)[0] - loss_after(-1e-6)[0]) / 2e-6
    assert_close(slope, difference, rtol=1e-6, atol=1e-6)


@every_case
def test_float16_stays_float16(text):
    narrow, wide = case(text, "float16"), case(text)
    for got, expected in zip(narrow.call(), wide.call(), strict=True):
        assert got.dtype == ("float16" if got.kind is fw.Float else "int64")
        assert_close(got, expected, rtol=2e-2, atol=2e-2)
    for name, buffer in narrow.layer.named_buffers():
        assert buffer.dtype in (("float32",) if "running_" in name else ("float16", "int64"))


@every_case
def test_only_training_records_a_graph_and_buffers_never_do(text):
    tracked = case(text)
    assert tracked.call()[0].requires_grad
    assert not any(buffer.requires_grad for buffer in tracked.layer.buffers())

    plain = case(text, track=lambda x: x)
    with fw.no_grad():
        assert not any(y.requires_grad for y in plain.call())
    assert not any(y.requires_grad for y in fw.no_grad()(plain.call)())
    plain.layer.requires_grad_(False)
    assert not any(y.requires_grad for y in plain.call())


@every_case
def test_a_copy_is_equal_and_independent(text):
    copied, reference = case(text), case(text)
    original, copied.layer = copied.layer, copy.deepcopy(copied.layer)
    pickled = pickle.dumps(original)
    for tensor in (*original.parameters(), *original.buffers()):
        nn.init.zeros_(tensor)
    assert repr(copied.layer) == repr(pickle.loads(pickled)) == repr(original)
    assert_close(tuple(copied.call()), reference.call(), rtol=0, atol=0)


@every_case
def test_a_layer_stays_on_its_backend(text):
    """Two backends in one op are an error, so no tensor may be made on the default one."""
    other = type(fw.get_backend())()
    moved = case(text, backend=other)
    moved.layer.to_backend(other)
    results = moved.call()
    assert all(y.backend.base is other for y in results)
    assert_close(tuple(results), case(text).call(), rtol=0, atol=0)


@every_case
def test_a_layer_reads_no_values_back(text, monkeypatch):
    """Only ops do, and only to refuse them: Int indices out of bounds, or a negative variance."""
    made, backend = case(text), fw.get_backend()
    to_host = backend.to_host

    def guarded(x):
        assert backend.dtype_of(x).kind == ("b" if text.startswith("GaussianNLL") else "i")
        assert "labels(" in text or not backend.shape_of(x)  # a Python number, as a divisor
        return to_host(x)

    monkeypatch.setattr(backend, "to_host", guarded)
    total(made.call()).backward()


def takes_dtype(text):
    constructor = getattr(nn, text.partition("(")[0]).__init__
    return "dtype" in inspect.signature(constructor).parameters and "nn." not in text


@pytest.mark.parametrize("text", [text for text in ALL if takes_dtype(text)])
def test_a_constructor_takes_a_dtype_and_a_backend(text):
    other = type(fw.get_backend())()
    constructor = text.split(" | ")[0].removesuffix(")") + ", dtype='float64', backend=other)"
    layer = eval(constructor.replace("(, ", "("), vars(nn) | {"other": other})
    for tensor in (*layer.parameters(), *layer.buffers()):
        assert tensor.backend.base is other and tensor.dtype in ("float64", "int64")


PASSING_ON = ("Identity", "Flatten", "Unflatten", "Dropout1d(0.0)")


@pytest.mark.parametrize("text", [text for text in ALL if not text.startswith(PASSING_ON)])
def test_an_inplace_activation_may_follow(text):
    """Only a layer that gives its input, or a view of it, has an output that refuses the write."""
    made = case(text)
    y = made.call()[0]
    expected = y.relu()
    assert_close(nn.ReLU(inplace=True)(y), expected, rtol=0, atol=0)
