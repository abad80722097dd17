"""Levels of tracking, and which of them are paused.

All `require_grad` calls share level 1. Each `fw.grad` call takes a fresh, higher one, so that an
inner derivative treats an outer one's variable as a constant. A pause takes a fresh number too, and
stops the levels below it.
"""

from __future__ import annotations

import functools
import inspect
import itertools
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED = 1

_levels = itertools.count(SHARED + 1)
# Levels up to this one record nothing, in this thread or task.
paused_up_to: ContextVar[int] = ContextVar("paused_up_to", default=0)
# A generator shares its caller's context, and may leave it in the middle of a block. So a pause
# that it opens is kept here by its number, and counts only while the generator's frame runs.
generator_pauses: dict[int, FrameType] = {}
# Those of them with a lower number are set aside, while a checkpointed function runs again.
_set_aside_below: ContextVar[int] = ContextVar("set_aside_below", default=0)

_YIELDS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
# Functions that open a block on behalf of their caller.
_OPENERS = {"__enter__", "__aenter__", "enter_context", "enter_async_context"}


def fresh_level() -> int:
    return next(_levels)


def paused_level() -> int:
    """The highest level that records nothing for the code that is running."""
    paused = paused_up_to.get()
    for number, frame in generator_pauses.copy().items():
        if number > paused and number > _set_aside_below.get() and _runs_here(frame):
            paused = number
    return paused


def _runs_here(wanted: FrameType) -> bool:
    if wanted.f_back is None:  # it is suspended
        return False
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame is not wanted:
        frame = frame.f_back
    return frame is wanted


@contextmanager
def paused_as_at(level: int) -> Iterator[None]:
    """Go back to what `paused_level` once gave, whatever blocks are open now."""
    paused, set_aside = paused_up_to.set(level), _set_aside_below.set(fresh_level())
    try:
        yield
    finally:
        paused_up_to.reset(paused)
        _set_aside_below.reset(set_aside)


def _owning_generator(frame: FrameType) -> FrameType | None:
    """The generator whose block `frame` opens, if it is one's.

    Under `contextlib.contextmanager` a generator yields in order to hand its block to the caller.
    """
    driver = frame.f_back
    if frame.f_code.co_name in _OPENERS:
        return driver and _owning_generator(driver)
    if not frame.f_code.co_flags & _YIELDS:
        return None
    while driver is not None and driver.f_code.co_flags & _YIELDS:  # `yield from`
        driver = driver.f_back
    if driver is not None and driver.f_globals.get("__name__") == "contextlib":
        return _owning_generator(driver) if driver.f_code.co_name in _OPENERS else frame
    return frame


class Pause:
    """What `no_grad()` gives: a context manager, and a decorator."""

    def __init__(self) -> None:
        self._endings: list[Callable[[], object]] = []

    def __enter__(self) -> None:
        number, generator = fresh_level(), _owning_generator(sys._getframe(1))
        if generator is None:
            self._endings.append(functools.partial(paused_up_to.reset, paused_up_to.set(number)))
        else:
            generator_pauses[number] = generator
            self._endings.append(functools.partial(generator_pauses.pop, number))

    def __exit__(self, *error: object) -> None:
        self._endings.pop()()

    def __call__(self, function: Function) -> Function:
        if not callable(function):
            raise TypeError(f"no_grad: expected a function to decorate, got {function!r}")
        return cast(Function, functools.wraps(function)(_paused(function)))


@overload
def no_grad() -> Pause: ...
@overload
def no_grad(function: Function, /) -> Function: ...
def no_grad(function: Callable[..., Any] | None = None, /) -> Any:
    """Record nothing inside this block or decorated function. `fw.grad` still works within it.

    In a generator it holds while the generator runs, and not for the caller between yields.
    """
    return Pause() if function is None else Pause()(function)


@contextmanager
def enable_grad() -> Iterator[None]:
    """Record again inside this block or decorated function, whatever `no_grad` is around it."""
    with paused_as_at(0):
        yield


def _paused(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of the same sort, as `inspect` tells them apart."""

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from _stepped(function(*args, **kwargs)))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await _awaited(function(*args, **kwargs))

    def plain(*args: Any, **kwargs: Any) -> Any:
        result = _call_paused(function, *args, **kwargs)
        # Its work may be yet to come, if it is another decorator's wrapper, say.
        if inspect.isgenerator(result):
            return _stepped(result)
        if inspect.isasyncgen(result):
            return _async_stepped(lambda: result)()
        return _awaited(result) if inspect.iscoroutine(result) else result

    if inspect.isgeneratorfunction(function):
        return generator
    if inspect.isasyncgenfunction(function):
        return _async_stepped(function)
    return coroutine if inspect.iscoroutinefunction(function) else plain


def _call_paused(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    with Pause():
        return function(*args, **kwargs)


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    with Pause():
        return await awaitable


def _stepped(inner: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    resume: Callable[[Any], Any] = inner.send
    given: Any = None
    while True:
        try:
            item = _call_paused(resume, given)
        except StopIteration as stop:
            return stop.value
        try:
            resume, given = inner.send, (yield item)
        except GeneratorExit:
            _call_paused(inner.close)
            raise
        except BaseException as error:
            resume, given = inner.throw, error


def _async_stepped(function: Callable[..., Any]) -> Callable[..., Any]:
    """It takes the function, as an async generator has no `yield from` with which to call this."""

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        inner = function(*args, **kwargs)
        step = inner.asend(None)
        while True:
            try:
                item = await _awaited(step)
            except StopAsyncIteration:
                return
            try:
                step = inner.asend((yield item))
            except GeneratorExit:
                await _awaited(inner.aclose())
                raise
            except BaseException as error:
                step = inner.athrow(error)

    return async_generator
