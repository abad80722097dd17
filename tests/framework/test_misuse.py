"""Every op, called with one thing wrong: it gives a result, or its own checks say what is wrong."""

import importlib
import itertools
import traceback
from pathlib import Path

import numpy as np
import pytest

import framework as fw
from framework.api.composites import composite_op
from framework.testing import trials
from framework.testing.description import codes_of
from tests.framework.damage import call, damaged

# Loops check their indices as they go.
CHECKS = tuple(str(Path(fw.__file__).parent / each) for each in ("api", "backends/loops.py"))
OPS = sorted(Path(__file__).parents[1].glob("ops/*/test_*.py"))
REFUSALS = (ValueError, IndexError, TypeError, OverflowError)


def valid_trials(op, most):
    codes = codes_of(op.main_group)
    dtype = next(each for each in map(np.dtype, ("float32", "int64", "bool")) if each.kind in codes)
    given = (each for each in trials.trials(op, dtype) if each.standing is trials.Standing.GIVEN)
    candidates = list(itertools.islice(given, 20 * most)) or list(trials.trials(op, dtype))
    valid = (each for each in trials.spread_out(candidates, 12) if accepts(op, each))
    return list(itertools.islice(valid, 1 if op.elementwise else most))


def accepts(op, trial):
    return isinstance(outcome(op, trial, "numpy", "numba"), list)


def outcome(op, trial, backend, elsewhere):
    """The results' shapes and dtypes, or the exception."""
    try:
        return [(x.shape, x.dtype) for x in call(op, trial, backend, elsewhere)]
    except Exception as error:
        return error


def fault(op, found):
    if isinstance(found, list | MemoryError):
        return None
    *_, (frame, line) = traceback.walk_tb(found.__traceback__)
    file = frame.f_code.co_filename
    # No user calls a private op, so any of the checks below it may speak for it.
    named = op.name.startswith("_") or str(found).startswith(f"{op.name}: ")
    if named and isinstance(found, REFUSALS) and file.startswith(CHECKS):
        return None
    return f"{found!r} from {Path(file).name}:{line}"


def disagreement(first, second):
    first, second = (each if isinstance(each, list) else type(each) for each in (first, second))
    # One backend may make a view where the other needs memory.
    starved = any(isinstance(x, type) and issubclass(x, MemoryError) for x in (first, second))
    return None if starved or first == second else f"numpy gives {first}, numba {second}"


def brief(value):
    if isinstance(value, list):
        return f"[{', '.join(map(brief, value))}]"
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape} ending {value.ravel()[-1:]}"
    return repr(value)


def faults(op, trial, compared):
    for name, bad in damaged(op, trial):
        first = second = outcome(op, bad, "numpy", "numba")
        # What the checks refuse reaches no kernel, so another backend could add nothing.
        if compared and isinstance(first, list | MemoryError):
            second = outcome(op, bad, "numba", "numpy")
        if problem := fault(op, first) or fault(op, second) or disagreement(first, second):
            yield f"{name} = {brief({**bad.arrays, **bad.attrs}[name]):.60}: {problem}"


@pytest.mark.parametrize(
    ("most", "compared"),
    [
        pytest.param(1, False, id="numpy"),
        # This compiles or loads a few kernels for every op.
        pytest.param(3, True, id="numba too", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("path", OPS, ids=lambda path: path.stem.removeprefix("test_"))
def test_a_damaged_call_works_or_is_refused_by_name(path, most, compared):
    op = importlib.import_module(f"tests.ops.{path.parent.name}.{path.stem}").OP
    valid = valid_trials(op, most)
    assert valid, "the op accepts none of its trials"
    found = [problem for trial in valid for problem in faults(op, trial, compared)]
    assert not found, "\n".join(found)


def test_an_error_in_a_composite_s_body_names_the_composite():
    @composite_op
    def shifted_norm(x, shift):
        return fw.layer_norm(x + shift, x.shape[-1:])

    with pytest.raises(ValueError, match=r"^shifted_norm: cannot broadcast \(2, 3\) and \(4,\)"):
        shifted_norm(fw.ones(2, 3), fw.ones(4))
