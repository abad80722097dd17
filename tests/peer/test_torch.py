"""Every op that PyTorch has, against PyTorch: values and gradients, on the op's own test inputs.

The PyTorch function is the one of the op's name. Leading tensors go by position and the rest by
keyword, so our attributes' names and defaults are compared too. A module `<category>_peers.py`
beside this one may define a function of an op's name, over PyTorch tensors, where that is not
enough; `NOT_IN_TORCH`, the names that have no peer; and `TIES_DIFFER`, those for which PyTorch leaves
the result at a tie unspecified.
"""

import contextlib
import importlib
import inspect
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import framework as fw
from framework.testing import gradients, trials, values
from framework.testing.description import codes_of
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Standing, as_list, map_arrays
from framework.testing.verdict import Truth, judge

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.peer

HERE = Path(__file__).parent
MOST_TRIALS = 120


def peers_of(category):
    exists = (HERE / f"{category}_peers.py").exists()
    return importlib.import_module(f"tests.peer.{category}_peers") if exists else None


def has_peer(category, name):
    return not name.startswith("_") and name not in getattr(peers_of(category), "NOT_IN_TORCH", ())


OPS = [
    pytest.param(path.parent.name, path.stem[5:], id=path.stem[5:])
    for path in sorted(HERE.parent.glob("ops/*/test_*.py"))
    if has_peer(path.parent.name, path.stem[5:])
]


def peer_function(category, name):
    places = [torch, torch.nn.functional, torch.linalg, torch.special, torch.Tensor]
    if category in ("activation", "convolution", "loss", "pooling") or name == "dropout":
        places.insert(0, torch.nn.functional)
    for place in (peers_of(category), *places):
        if hasattr(place, name):
            return getattr(place, name)
    pytest.skip(f"PyTorch has no {name}")


def run_peer(op, function, trial, tracked=()):
    tensors = {name: map_arrays(torch.tensor, x) for name, x in trial.arrays.items()}
    leaves = [leaf.requires_grad_() for name in tracked for leaf in as_list(tensors[name])]
    keywords = {name: x for name, x in tensors.items() if x is not None} | dict(trial.attrs)
    if keywords.get(op.dtype_argument):
        keywords[op.dtype_argument] = getattr(torch, keywords[op.dtype_argument])
    positional = []
    for name, parameter in inspect.signature(op.function).parameters.items():
        if parameter.kind is not parameter.VAR_POSITIONAL:
            if tensors.get(name) is None:
                break
            positional.append(keywords.pop(name))
    with warnings.catch_warnings(action="ignore"):
        return as_list(function(*positional, **keywords)), leaves


def peer_values(op, function, trial):
    return [x.numpy() for x in run_peer(op, function, trial)[0]]


def peer_gradients(op, function, trial, names):
    results, leaves = run_peer(op, function, trial, names)
    loss = sum(
        (out * torch.tensor(gradients.weights(out.shape, index))).sum()
        for index, out in enumerate(results)
        if out.is_floating_point()
    )
    if not getattr(loss, "requires_grad", False):
        return [np.zeros(leaf.shape) for leaf in leaves]
    found = torch.autograd.grad(loss, leaves, allow_unused=True, materialize_grads=True)
    return [x.numpy() for x in found]


def compare(subject, function, trial, with_gradients):
    """Whether PyTorch took the trial. It may refuse those that the harness made up."""
    op = subject.op
    try:
        got = subject.run(trial)
    except RefusedError:
        return False
    try:
        expected = peer_values(op, function, trial)
    except (RuntimeError, IndexError, ValueError, ZeroDivisionError):
        if trial.standing is Standing.GIVEN and subject.dtype.kind == "f":
            raise
        return False
    assert [x.dtype for x in got] == [x.dtype for x in expected], trial
    if op.random:
        assert [x.shape for x in got] == [x.shape for x in expected], trial
        return True
    what = "differs from PyTorch"
    judge(subject, trial, got, Truth(expected, lambda near: peer_values(op, function, near)), what)
    names = gradients.float_inputs(subject, trial)
    if names and with_gradients and any(x.dtype.kind == "f" for x in got):
        try:
            theirs = peer_gradients(op, function, trial, names)
        except RuntimeError as error:
            if re.match("(the )?derivative for .* is not implemented", str(error)):
                return True
            raise
        # Some of PyTorch's float64 gradients, such as hardsigmoid's, have a float32 constant.
        truth = Truth(theirs, slack=gradients.true_gradients(subject, trial).slack, atol=1e-8)
        judge(subject, trial, gradients.gradients(subject, trial, names), truth, f"gradient {what}")
    return True


def with_ties(trial):
    """Whole numbers, which land on ties and on the corners of activations."""
    rounded = trial.mapped(lambda x: np.asarray(np.round(x)) if x.dtype.kind == "f" else x)
    return replace(rounded, standing=Standing.GUESSED)


@contextlib.contextmanager
def advising(condition, remedy, category):
    try:
        yield
    except Exception as error:
        error.add_note(f"If {condition}, {remedy} in tests/peer/{category}_peers.py.")
        raise


@pytest.mark.parametrize(("category", "name"), OPS)
def test_matches_pytorch(category, name):
    op = importlib.import_module(f"tests.ops.{category}.test_{name}").OP
    function, compared = peer_function(category, name), 0
    for dtype in map(np.dtype, ("float64", "int64", "bool")):
        if dtype.kind not in codes_of(op.main_group):
            continue
        subject = Subject(op, fw.get_backend("numba"), dtype)
        usual = trials.spread_out(list(trials.trials(op, dtype)), MOST_TRIALS)
        with advising("PyTorch takes other arguments", f"adapt it as `def {name}`", category):
            compared += sum(compare(subject, function, trial, True) for trial in usual)
        free = op.elementwise or not any(each.prepare for each in op.inputs.values())
        if (
            dtype.kind == "f"
            and free
            and name not in getattr(peers_of(category), "TIES_DIFFER", ())
        ):
            with advising("PyTorch leaves ties open", f"add {name!r} to TIES_DIFFER", category):
                compared += sum(compare(subject, function, with_ties(x), True) for x in usual[:12])
        if dtype.kind == "f" and op.family in ("elementwise", "reduction", "scan"):
            for trial in values.special_trials(op, usual[0]):
                compare(subject, function, trial, False)
    assert compared, "PyTorch took none of the trials"
