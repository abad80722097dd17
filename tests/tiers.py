"""The suite's two tiers, `--quick` and `--slow`, which leave out the downloads, and some cases of ops."""

import functools
import gc
from dataclasses import dataclass
from pathlib import Path

import pytest

from framework.testing import Op

# Even collecting these takes seconds, to import an optional library or to build ONNX's cases.
_SLOW = ("bridge", "cuda", "peer", "web", "wgpu", "onnx/test_differential.py", "onnx/test_nodes.py")
_SLOW_PATHS = [Path(__file__).parent / name for name in _SLOW]
_LONG = ("tests/release/", "tests/docs/", "tests/generator/", "tests/numerics/", "tests/web/")
_every_case = Op.cases


def is_quick(case):
    """The formula and its gradient on numpy in float64, and the default backend in its dtypes."""
    backend, dtype = case.subject.backend.name, case.subject.dtype
    if case.aspect in ("ranks", "huge"):
        return False
    if backend == "numpy":
        return dtype == "float64" and case.aspect not in ("layouts", "second_derivatives")
    if backend == "numba":
        return dtype == "float32" or (dtype.kind != "f" and case.aspect != "large")
    return False


def is_left_to_verify(case):
    """What would take CI past its time, and says little that the other cases do not.

    Huge inputs take a second each, and each rank may be a compilation, so those have one Float dtype.
    A composite with no kernels is the same code on every backend. tests/numerics has every op's
    narrow dtypes on every backend.
    """
    op, backend, dtype = case.subject.op, case.subject.backend, case.subject.dtype.name
    is_narrow = dtype in ("float16", "bfloat16")
    is_other_float = is_narrow or dtype == "float64"
    is_shared = not (op.by_rows or hasattr(backend, op.name))
    is_optional = backend.name in ("torch", "wgpu")
    if case.aspect == "huge":
        is_repeat = is_optional or (is_shared and backend.name != "numba")
        return is_other_float or dtype == "bool" or is_repeat
    if case.aspect == "ranks" and is_other_float:
        return True
    if is_optional and is_narrow and case.aspect != "reference":
        return True
    return is_shared and is_other_float and backend.name not in ("numpy", "numba")


@dataclass
class Batch:
    """An op's cases on one backend. As a test each, they would cost more to report than to run."""

    cases: list

    def check(self):
        for case in self.cases:
            try:
                case.check()
            except pytest.skip.Exception:  # this check does not apply, and the others still run
                continue
            except Exception as error:
                error.add_note(f"  case:     {case}")
                raise

    def __str__(self):
        return self.cases[0].subject.backend.name


def batched_cases(op, quick):
    """The tier's share of `op.cases()`. Those that are expected to fail stay apart."""
    chosen = [each for each in _every_case(op) if is_quick(*each.values) == quick]
    chosen = [each for each in chosen if not is_left_to_verify(*each.values)]
    batches = {}
    for case in (each.values[0] for each in chosen if not each.marks):
        batches.setdefault(case.subject.backend.name, Batch([])).cases.append(case)
    tier = [] if quick else [pytest.mark.slow]
    tests = [pytest.param(batch, marks=tier) for batch in batches.values()]
    return tests + [pytest.param(*x.values, marks=[*x.marks, *tier]) for x in chosen if x.marks]


@functools.cache
def _is_slow(path):
    return any(map(path.is_relative_to, _SLOW_PATHS))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run what `make test` does")
    parser.addoption("--slow", action="store_true", help="run what `--quick` leaves out")


def pytest_ignore_collect(collection_path, config):
    return (config.option.quick and collection_path in _SLOW_PATHS) or None


@pytest.hookimpl(wrapper=True)
def pytest_collection(session):
    quick, slow = session.config.option.quick, session.config.option.slow
    if quick and slow:
        raise pytest.UsageError("for both tiers, give neither --quick nor --slow")
    with pytest.MonkeyPatch.context() as patch:
        if quick:
            patch.setenv("FRAMEWORK_TEST_BACKENDS", "numpy,numba")
        if quick or slow:
            patch.setattr(Op, "cases", lambda op: batched_cases(op, quick))
        # The collector would go through the tests, which all live to the end, again and again.
        gc.set_threshold(50_000)
        gc.disable()
        try:
            return (yield)
        finally:
            gc.freeze()
            gc.enable()


def pytest_collection_modifyitems(config, items):
    if config.option.quick or config.option.slow:
        tiers = {True: [], False: []}
        for item in items:
            is_slow = bool(item.get_closest_marker("slow")) or _is_slow(item.path)
            tiers[is_slow].append(item)
        items[:] = tiers[config.option.slow]
        config.hook.pytest_deselected(items=tiers[config.option.quick])
    # Files that take minutes go first and the ops' short ones last, so the workers finish together.
    items.sort(key=lambda x: (x.nodeid.startswith("tests/ops/"), not x.nodeid.startswith(_LONG)))
