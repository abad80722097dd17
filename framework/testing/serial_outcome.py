"""What the serial run of a loops op's body makes of a call, and which errors it therefore excuses."""

from __future__ import annotations

import functools
import hashlib
import pickle
import re
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from framework.testing.description import Description
from framework.testing.serial import REFUSALS, IntOverflow, Program, Run, Settings, TooLong
from framework.trait.dtypes import code_of, promoted

if TYPE_CHECKING:
    from framework.testing.trials import Trial

_BACKENDS_FOLDER = Path(__file__).parents[1] / "backends"
_LEAST_TURNS = 50_000

Arguments = Mapping[str, Any]


def _program(op: Description, arguments: Arguments) -> Program:
    assert op.body is not None, f"{op.name} is a loops op, so its test must give `body`"

    def kind(group: str) -> str:
        if group in ("Float", "Int", "Bool"):
            return group
        alike = (arguments[name] for name, each in op.inputs.items() if each.group == group)
        first = next(x[0] if isinstance(x, list) else x for x in alike if x is not None)
        return {"f": "Float", "b": "Bool"}.get(code_of(first.dtype), "Int")

    # Where all are 0-d, a test need not give their shapes.
    shapes = [text or "" for text in op.result_shapes] or [""] * len(op.results)
    results = zip(op.outputs or ["out"], map(kind, op.results), shapes, strict=True)
    inputs = {name: each.shape for name, each in op.inputs.items()}
    package = op.function.__module__.partition(".")[0]
    package = "" if package == "framework" else package
    return Program(op.body, inputs, {name: (group, text) for name, group, text in results}, package)


def settings_for(arguments: Arguments) -> Settings:
    arrays = [x for x in arguments.values() if isinstance(x, np.ndarray)]
    floats = [x.dtype for x in arrays if code_of(x.dtype) == "f"]
    return Settings(promoted(*floats)) if floats else Settings()


def outcome(
    op: Description, arguments: Arguments, settings: Settings | None = None
) -> Run | Exception:
    """The results, or the error that ended the run."""
    arguments = {**op.defaults, **arguments}
    settings = settings or settings_for(arguments)
    if settings.rounding or settings.choose:  # such a run does not repeat
        return _run(op, arguments, settings)
    most, digest = settings.most_turns, hashlib.blake2b(pickle.dumps(arguments)).digest()
    earlier = _outcomes(op, digest, replace(settings, most_turns=0))
    for limit, found in earlier.items():
        if limit == most or (isinstance(found, Run) and found.turns <= most):
            return found
    earlier[most] = _run(op, arguments, settings)
    return earlier[most]


def _run(op: Description, arguments: Arguments, settings: Settings) -> Run | Exception:
    program = _program(op, arguments)
    try:
        return program.run(arguments, settings)
    except (*REFUSALS, IntOverflow, TooLong) as error:
        return error.with_traceback(None)  # its frames hold every input as a list


# Each backend makes the same trials, and a serial run takes far longer than a kernel.
@functools.lru_cache(maxsize=512)
def _outcomes(op: Description, arguments: bytes, settings: Settings) -> dict[int, Run | Exception]:
    """Those that are known, by the limit on the turns."""
    return {}


def is_from_a_kernel(op: Description, error: BaseException) -> bool:
    """Whether a loops op's kernel raised it, by the op's name."""
    if op.family != "loops" or not isinstance(error, REFUSALS):
        return False
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_named = str(error).startswith(f"{op.name.lstrip('_')}:")
    return is_named and Path(frame.f_code.co_filename).is_relative_to(_BACKENDS_FOLDER)


def excuses(found: Run | Exception, error: BaseException) -> bool:
    """After an overflow, a kernel's index may be anything."""
    return isinstance(found, IntOverflow) or type(found) is type(error)


def ending_soon(op: Description, made_up: Iterable[Trial], usual: Trial) -> list[Trial]:
    """Those whose values overflow no Int, and leave the loops about as long as usual."""
    takes_ints = any(code_of(x.dtype) in "iu" for x in usual.flat())
    if op.family != "loops" or not (takes_ints or re.search(r"\b(int|cast)\(", op.body or "")):
        return list(made_up)
    known = outcome(op, usual.arguments)
    most = max(_LEAST_TURNS, 4 * known.turns if isinstance(known, Run) else 0)
    settings = replace(settings_for(usual.arguments), most_turns=most)
    runs = ((trial, outcome(op, trial.arguments, settings)) for trial in made_up)
    return [trial for trial, found in runs if not isinstance(found, TooLong | IntOverflow)]


def seems_valid(op: Description, arguments: Arguments) -> bool:
    """Whether the body gets some way with these, which may be too large to run to the end."""
    try:
        return not isinstance(outcome(op, arguments, Settings(most_turns=_LEAST_TURNS)), REFUSALS)
    except (TypeError, AttributeError):  # such as a None that `requires` keeps from the body
        return False
