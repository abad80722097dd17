"""What makes a body over other ops look like one op."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from framework.api import autocasting, batches
from framework.api import functional as F

Function = TypeVar("Function", bound=Callable[..., Any])


def composite_op(function: Function) -> Function:
    """Its errors name it, and not an op in its body. Its results are no views of its inputs.

    Autocast goes by its own spec, and not by those of the ops in its body. If the body reads a
    tensor's values under `vmap`, it runs for each item in turn.
    """

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        if autocasting.current.get() is not None:
            token = autocasting.current.set(None)
            try:
                return run(*args, **kwargs)
            finally:
                autocasting.current.reset(token)
        try:
            result = function(*args, **kwargs)
        except batches.BatchedValuesError:
            if (mapping := batches.innermost.get()) is None:
                raise
            return mapping.by_items(run, args, kwargs)
        except (ValueError, TypeError, IndexError, OverflowError) as error:
            _rename(error, function.__name__)
            raise
        if isinstance(result, tuple):
            for item in result:
                item.sources = ()
        else:
            result.sources = ()
        return result

    return cast(Function, run)


def _rename(error: Exception, op: str) -> None:
    inner, colon, cause = str(error).partition(": ")
    is_op = hasattr(F, inner) or hasattr(F, f"_{inner}") or inner == "getitem"
    if colon and is_op and inner != op:
        error.args = (f"{op}: {cause}",)
        error.add_note(f"It came from {inner}, in the body of {op}.")


def function_of(op: str) -> Any:
    """The API function of an op such as "exp" or "myops.scan"."""
    package, _, name = op.rpartition(".")
    return getattr(importlib.import_module(package) if package else F, name)
