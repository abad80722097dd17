"""How many seeded small changes to the catalogue's kernels and rules the ops' tests catch.

Each mutant replaces one function in a forked process, which then runs what `opgen verify` runs on
numpy and numba. One that passes is compared with the original on inputs that those tests never use.
If it differs there, it is a survivor; if not, it changed no behaviour.
"""

from __future__ import annotations

import argparse
import ast
import copy
import importlib
import multiprocessing
import os
import pickle
import random
import runpy
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pytest

from framework.testing import gradients, trials
from framework.testing.compare import mismatches
from framework.testing.harness import Op
from framework.testing.subject import Subject
from framework.trait.dtypes import Array, code_of
from framework.trait.registry import get_backend

T = TypeVar("T")
ROOT = Path(__file__).parents[1]
OPS = {
    "elementwise": "gelu mish softplus elu hardswish leaky_relu softshrink tanhshrink silu logit "
    "xlogy logaddexp lerp clamp pow atan2 sinc round hypot remainder",
    "reduction": "sum amax logsumexp prod any _square_sum",
    "scan": "cumsum cumprod logcumsumexp _running_extreme",
    "composite": "glu roll tril var rms_norm huber_loss diagonal cross pixel_shuffle softmax",
    "custom": "cat _flip _slice _unslice _permute _gather _scatter_add _matmul _split _solve",
}
_PER_FUNCTION = 4
_SECONDS = 120
_OPERATORS: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult},
    **{ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.And: ast.Or, ast.Or: ast.And},
    **{ast.FloorDiv: ast.Mult, ast.Mod: ast.Mult, ast.USub: ast.UAdd},
}
_COMPARISONS: dict[type, list[type]] = {
    **{ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Eq: [ast.NotEq]},
    **{ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE], ast.NotEq: [ast.Eq]},
}


@dataclass(frozen=True)
class Mutant:
    op: str
    category: str
    module: str
    original: ast.FunctionDef
    function: ast.FunctionDef
    change: str

    @property
    def backend(self) -> str:
        return "numba" if ".numba." in self.module else "numpy"


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    """What may stand in this node's place."""

    def other(**fields: Any) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op):
            yield from [other(op=_OPERATORS[type(op)]())] if type(op) in _OPERATORS else []
        case ast.Compare(ops=[op]):
            yield from (other(ops=[new()]) for new in _COMPARISONS.get(type(op), []))
        case ast.Constant(value=bool() as flag):
            yield ast.Constant(not flag)
        case ast.Constant(value=int() | float() as number):
            yield ast.Constant(number + 1 if isinstance(number, int) else number * 1.01 or 0.01)
        case ast.Subscript(slice=ast.Name() as index):
            yield other(slice=ast.BinOp(index, ast.Sub(), ast.Constant(1)))
    if isinstance(node, ast.Assign | ast.AugAssign | ast.If | ast.For | ast.Expr):
        yield ast.Pass()


def _working_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Less annotations, docstrings and the checks of arguments, which are not the op's work."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list") or isinstance(value, ast.arguments):
            continue
        for child in value if isinstance(value, list) else [value]:
            text = ast.unparse(child) if isinstance(child, ast.stmt) else ""
            is_docstring = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
            is_check = any(word in text for word in ("check.", "raise ", "align("))
            if isinstance(child, ast.AST) and not (is_docstring or is_check):
                yield from (child, *_working_nodes(child))


def _mutated(function: ast.FunctionDef, old: ast.AST, new: ast.AST) -> ast.FunctionDef:
    return ast.fix_missing_locations(copy.deepcopy(function, {id(old): copy.deepcopy(new)}))


def mutants(seed: int) -> Iterator[Mutant]:
    for family, names in OPS.items():
        for op in names.split():
            category = next(ROOT.glob(f"specs/*/{op}.toml")).parent.name
            layers = ["backends.numpy", "backends.numba", "autodiff.rules"]
            for layer in layers + ["api.ops"] * (family == "composite"):
                module = f"framework.{layer}.{category}"
                path = ROOT / f"{module.replace('.', '/')}.py"
                tree = ast.parse(path.read_text("utf-8") if path.exists() else "")
                options = [
                    (function, old, new)
                    for function in ast.walk(tree)
                    if isinstance(function, ast.FunctionDef)
                    and (
                        function.name == op or function.name.startswith((f"{op}_scalar", f"{op}__"))
                    )
                    for old in _working_nodes(function)
                    for new in _changes(old)
                ]
                random.Random(f"{seed} {op} {layer}").shuffle(options)
                for function, old, new in options[:_PER_FUNCTION]:
                    before, after = (ast.unparse(x).partition("\n")[0] for x in (old, new))
                    change = f"`{before}` to `{after}`"
                    yield Mutant(
                        op, category, module, function, _mutated(function, old, new), change
                    )


def _apply(mutant: Mutant) -> None:
    """Put the function wherever the framework refers to the original."""
    module, name = importlib.import_module(mutant.module), mutant.function.name
    owners = [x for x in vars(module).values() if getattr(x, "__module__", "") == mutant.module]
    owner = next((x for x in owners if isinstance(x, type) and name in vars(x)), module)
    made: dict[str, Any] = {}
    source = f"from __future__ import annotations\n{ast.unparse(mutant.function)}"
    exec(compile(source, str(module.__file__), "exec"), vars(module), made)
    old = vars(owner)[name]
    loaded = [each for key, each in sys.modules.items() if key.startswith("framework")]
    for holder in (owner, *loaded, sys.modules["framework"].Tensor):
        if vars(holder).get(name) is old:
            setattr(holder, name, made[name])


def _tests_of(mutant: Mutant) -> Op:
    op: Op = runpy.run_path(f"{ROOT}/tests/ops/{mutant.category}/test_{mutant.op}.py")["OP"]
    return op


def _verify(mutant: Mutant) -> None:
    cases = [each.values[0] for each in _tests_of(mutant).cases()]
    cases.sort(key=lambda x: (x.aspect == "huge", x.subject.backend.name != mutant.backend))
    for case in cases:
        try:
            case.check()
        except pytest.skip.Exception:
            continue


def _fresh(op: Op, trial: trials.Trial, turn: int) -> trials.Trial:
    """Other values: ordinary ones, ties and halves, large and small ones, and a few special ones."""
    numbers = np.random.default_rng(1000 + turn)

    def drawn(name: str, x: Array) -> Array:
        declared = op.inputs[name]
        values = trials.sample(declared, x.shape, x.dtype, numbers, ends=True)
        if code_of(x.dtype) != "f" or declared.prepare:
            return values
        wide = values * 10 ** numbers.uniform(-6, 6, x.shape)
        special = numbers.choice([np.nan, np.inf, -np.inf, *values.flat[:1]], x.shape)
        changed = [values, np.round(values * 2) / 2, np.round(values), wide, special][turn % 5]
        low, high = declared.domain or (-np.inf, np.inf)
        return np.where((changed < low) | (changed > high), values, changed).astype(x.dtype)

    raw = (trial.raw or trial.arrays).items()
    arrays = {name: trials.map_arrays(partial(drawn, name), value) for name, value in raw}
    return trials.prepared(op, replace(trial, arrays=arrays, standing=trials.Standing.GUESSED))


def _behaviour(mutant: Mutant) -> list[list[Array]]:
    """The results, and the gradients at finite inputs, of a few hundred calls."""
    op, found = _tests_of(mutant), []
    for dtype in {case.values[0].subject.dtype for case in op.cases()} - {np.dtype("float16")}:
        subject = Subject(op, get_backend(mutant.backend), dtype)
        for usual in trials.spread_out(list(trials.trials(op, dtype)), 16):
            for turn in range(10):
                try:
                    trial = _fresh(op, usual, turn)
                    found.append(subject.run(trial))
                    names = gradients.float_inputs(subject, trial) if turn % 5 < 4 else []
                    found.append(gradients.gradients(subject, trial, names) if names else [])
                except Exception:
                    found.append([])
    return found


def _differ(first: list[list[Array]], second: list[list[Array]]) -> bool:
    """By more than rounding: a hundred times the tests' tolerance in float32."""
    if list(map(len, first)) != list(map(len, second)):
        return True
    pairs = [pair for a, b in zip(first, second, strict=True) for pair in zip(a, b, strict=True)]
    return any(a.shape != b.shape or mismatches(a, b, 1e-3, 1e-30).any() for a, b in pairs)


def _apart(work: Callable[[], T]) -> T | None:
    """What `work` gives in a process of its own. None if it raises, crashes or hangs."""
    with tempfile.TemporaryFile() as file:
        if not (child := os.fork()):
            try:
                signal.alarm(_SECONDS)
                pickle.dump(work(), file)
                file.flush()
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(child, 0)[1]:
            return None
        file.seek(0)
        found: T = pickle.load(file)
        return found


def verdict(mutant: Mutant) -> str:
    """A crash or a hang in the tests counts as caught."""

    def passed() -> list[list[Array]]:
        _apply(mutant)
        _verify(mutant)
        return _apart(partial(_behaviour, mutant)) or []

    if (found := _apart(passed)) is None:
        return "caught"
    return "survived" if _differ(found, _behaviour(mutant)) else "unchanged"


def _passes_unchanged(mutant: Mutant) -> bool:
    """Or every mutant of its op would count as caught."""

    def passed() -> bool:
        _apply(replace(mutant, function=mutant.original))
        _verify(mutant)
        return True

    return bool(_apart(passed))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.mutants", description=__doc__)
    parser.add_argument("ops", nargs="*", help="default: all")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["FRAMEWORK_TEST_BACKENDS"] = "numpy,numba"
    chosen = [x for x in mutants(options.seed) if not options.ops or x.op in options.ops]
    for name in ("numpy", "numba"):
        get_backend(name)
    with multiprocessing.get_context("fork").Pool() as pool:
        controls = {x.op: x for x in chosen}
        passes = pool.map(_passes_unchanged, controls.values(), chunksize=1)
        if failing := [op for op, ok in zip(controls, passes, strict=True) if not ok]:
            sys.exit(f"the tests fail with no change, for {', '.join(failing)}")
        verdicts = pool.map(verdict, chosen, chunksize=1)
    caught, survived, unchanged = map(verdicts.count, ("caught", "survived", "unchanged"))
    print("| ops | mutants | change no behaviour | caught | survive | caught, of the rest |")
    print("|---|---|---|---|---|---|")
    counts = len({x.op for x in chosen}), len(chosen), unchanged, caught, survived
    print(f"| {' | '.join(map(str, counts))} | {caught / (caught + survived):.1%} |\n")
    print("| survivor | in | change |\n|---|---|---|")
    for mutant, found in zip(chosen, verdicts, strict=True):
        if found == "survived":
            change = mutant.change.replace("|", "\\|")
            print(f"| `{mutant.op}` | {mutant.module.split('.')[2]} | {change} |")


if __name__ == "__main__":
    main()
