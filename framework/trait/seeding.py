"""The one source of randomness that every backend draws on.

All threads draw from one stream. A forked process, and whoever draws while a thread has borrowed
the stream, get an offshoot: a new stream that is seeded from the old one's state.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np


class _Stream:
    def __init__(self, generator: np.random.Generator | None = None, forks: int = 0) -> None:
        self._generator = generator
        self.forks = forks  # it tells apart children that were forked with no draw between

    @property
    def generator(self) -> np.random.Generator:
        if self._generator is None:  # as importing `np.random` takes time
            self._generator = np.random.default_rng()
        return self._generator

    def offshoot(self, number: int) -> np.random.Generator:
        state: Any = self.generator.bit_generator.state
        place = [state["state"]["state"], state["state"]["inc"], state["has_uint32"]]
        return np.random.default_rng(np.random.SeedSequence(place, spawn_key=[number]))


class _Thread(threading.local):
    own: _Stream | None = None  # what this thread draws from, in place of the shared stream
    for_child: _Stream | None = None


_shared = _Stream()
_thread = _Thread()


def generator() -> np.random.Generator:
    """The generator for a random op's kernel to draw numbers, or a seed, from."""
    return (_thread.own or _shared).generator


def manual_seed(seed: int) -> None:
    """Make every random op that follows repeatable, in processes forked from this one too."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"manual_seed: the seed must be an int of at least 0, not {seed!r}")
    _replace(_Stream(np.random.default_rng(seed)))


def get_rng_state() -> dict[str, Any]:
    """Where the random numbers have got to, on every backend, as a dict of plain values."""
    stream = _thread.own or _shared
    with stream.generator.bit_generator.lock:  # or it could be from the middle of a draw
        return _state_of(stream)


def set_rng_state(state: Mapping[str, Any]) -> None:
    """Go back to a state from `get_rng_state`."""
    _replace(_stream_at(state))


def _state_of(stream: _Stream) -> dict[str, Any]:
    forks = {"forks": stream.forks} if stream.forks else {}
    return {**stream.generator.bit_generator.state, **forks}


def _stream_at(state: Mapping[str, Any]) -> _Stream:
    bits: Any = np.random.PCG64(0)
    try:
        bits.state = state
        forks = state.get("forks", 0)
        if type(forks) is not int or forks < 0:
            raise ValueError
    except (TypeError, ValueError, KeyError, OverflowError):
        raise ValueError(f"set_rng_state: {state!r} is no state from get_rng_state") from None
    return _Stream(np.random.Generator(bits), forks)


def _replace(stream: _Stream) -> None:
    global _shared
    if _thread.own is None:
        _shared = stream
    else:
        _thread.own = stream


@contextmanager
def replaying(state: Mapping[str, Any]) -> Iterator[None]:
    """This thread draws from `state` on. No other thread, and nothing after the block, can tell."""
    before, _thread.own = _thread.own, _stream_at(state)
    try:
        yield
    finally:
        _thread.own = before


class _LateStream(_Stream):
    def __init__(self, seed: Callable[[], int]) -> None:
        self._generator, self.forks, self._seed = None, 0, seed

    @property
    def generator(self) -> np.random.Generator:
        if self._generator is None:
            self._generator = np.random.default_rng(self._seed())
        return self._generator


def call_seeded(seed: Callable[[], int], function: Callable[..., Any], *args: Any) -> Any:
    """Call a function with a stream of its own. `seed` is asked only if the function draws."""
    before, _thread.own = _thread.own, _LateStream(seed)
    try:
        return function(*args)
    finally:
        _thread.own = before


@contextmanager
def borrowed() -> Iterator[dict[str, Any]]:
    """Keep the stream to this thread, and give the state from which `replaying` repeats its draws.

    Other threads draw from an offshoot meanwhile. If none does, the block changes no number. If
    one does, the offshoot goes on as the stream, so that no number comes twice.
    """
    if _thread.own is not None:
        yield get_rng_state()
        return
    # The state changes in place and under NumPy's lock, as other threads may hold the generator.
    shared = _shared
    bits = shared.generator.bit_generator
    with bits.lock:
        start = _state_of(shared)
        bits.state = untouched = shared.offshoot(0).bit_generator.state
    with replaying(start):
        try:
            yield start
        finally:
            end = get_rng_state()
            with bits.lock:
                if bits.state == untouched:
                    bits.state, shared.forks = end, end.get("forks", 0)


def _before_fork() -> None:
    """The child's stream is made here, where no lock can be held by a thread that is gone."""
    stream = _thread.own or _shared
    stream.forks = number = stream.forks + 1
    _thread.for_child = _Stream(stream.offshoot(number))


def _in_child() -> None:
    global _shared
    _shared, _thread.own = _thread.for_child or _Stream(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
