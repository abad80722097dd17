"""The decorators for compiled functions, with the options that keep them fast and exact.

There is no `fastmath`: it loses NaN, and even fusing a multiply with an add makes
`sqrt(x * x - y * y)` NaN where x equals y.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba.core import ir
from numba.core.ccallback import CFunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from framework.backends.numba.runtime.cache import KernelCache
from framework.backends.numba.runtime.settings import own_settings

Function = TypeVar("Function", bound=Callable[..., Any])
# A scalar whose kind the caller decides.
Number: TypeAlias = float

# Python's error model puts a branch before each division, and a branch stops vectorisation.
OPTIONS = {"error_model": "numpy", "nopython": True}
INLINE = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes, which would give the bare function under NUMBA_DISABLE_JIT."""

    def compile(self, signature: Any) -> Any:
        with own_settings():
            return super().compile(signature)


def inline(function: Function, **options: Any) -> Function:
    """A helper that only compiled code calls. It becomes part of its caller's loop."""
    return cast(Function, _Dispatcher(function, targetoptions=dict(INLINE), **options))


def merged(function: Function) -> Function:
    """As `inline`, but before any LLVM code is made, so that its caller's hints reach its loops."""
    return cast(Function, _Dispatcher(function, targetoptions={**INLINE, "inline": "always"}))


@contextmanager
def _shared_scopes() -> Iterator[None]:
    """To merge a function, Numba copies all its variables for each block: most of a long one's time."""
    before = getattr(ir.Scope, "__deepcopy__", None)
    ir.Scope.__deepcopy__ = lambda scope, memo: scope
    try:
        yield
    finally:
        ir.Scope.__deepcopy__ = before


def kernel(function: Function) -> Function:
    """A serial function over arrays that Python calls, usually through `parallel_for`.

    It is compiled for each combination of dtype, rank and layout that it gets, and cached on disk.
    It checks no bounds, and should allocate nothing large: pass it its output.
    """
    options = {**OPTIONS, "nogil": True, "no_cfunc_wrapper": True}
    dispatcher = _Dispatcher(function, targetoptions=options)
    dispatcher._cache = KernelCache(cast(FunctionType, function), options)
    return cast(Function, dispatcher)


def callback(function: Callable[..., None], *argument_types: Any) -> Any:
    """A function with no result that compiled code calls by its `address`. Keep it alive."""
    compiled: Any = CFunc(function, (argument_types, numba.void), {}, dict(OPTIONS))
    compiled._cache = KernelCache(cast(FunctionType, function), OPTIONS)
    with own_settings(), _shared_scopes():
        compiled.compile()
    return compiled


def kept(make: Function) -> Function:
    """`functools.cache` for a maker of compiled code, whose address may outlive the caller's reference.

    With that alone, two threads could each make one, and the one that is not cached would be unloaded.
    """
    return cast(Function, functools.cache(global_compiler_lock(functools.cache(make))))


def bind(template: Callable[..., Any], **functions: Any) -> FunctionType:
    """A copy of `template` in which these global names mean these values.

    Passing a compiled function as an argument would stop it from being inlined or cached.
    """
    return FunctionType(template.__code__, {**template.__globals__, **functions})
