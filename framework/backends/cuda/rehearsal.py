"""Compiling kernels without a GPU: the backend runs on a device that only notes what it is asked."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from framework.backends.cuda.backend import CudaBackend
from framework.backends.cuda.runtime import compiler, device
from framework.backends.cuda.runtime.compiler import Kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array

_BATCH = 64  # kernels to a program; they share the time that NVRTC takes to start


class StandIn(device.Device):
    """It has no memory, so every result reads as zeros."""

    def __init__(self) -> None:
        self.asked: dict[Kernel, None] = {}
        self.covered: set[object] = set()

    def allocate(self, size: int) -> device.Memory:
        return SimpleNamespace(ptr=0)

    def upload(self, address: int, array: Array) -> None:
        pass

    def download(self, array: Array, address: int) -> None:
        array.fill(0)

    def launcher(
        self, kernel: Kernel, blocks: int, threads: int, parameters: int
    ) -> Callable[[], None]:
        return partial(self.asked.__setitem__, kernel, None)

    def multiplier(self, product: device.Product) -> Callable[[int, int, int], None]:
        return lambda a, b, out: None

    def synchronize(self) -> None:
        pass


def _aspects(kernel: Kernel) -> set[object]:
    """A kernel is new if its code is new to its dtypes, or its template to one of its other arguments."""
    types = tuple(argument for argument in kernel.arguments if _names_type(argument))
    shapes = tuple(argument for argument in kernel.arguments if not _names_type(argument))
    code = (kernel.source, kernel.name, tuple(sorted(set(types) & DTYPES.keys())))
    return {code, (kernel.name, shapes), *((kernel.name, each) for each in types)}


def _names_type(argument: str) -> bool:
    return any(name in argument for name in DTYPES)


def rehearse(exercise: Callable[[Backend[Any]], None]) -> int:
    compiler.version()  # raises if there is no compiler
    if device.current is None:
        device.current = StandIn()
    stand_in = device.current
    if not isinstance(stand_in, StandIn):
        raise RuntimeError(
            "this process already uses a GPU, which compiles each kernel that it runs"
        )
    stand_in.asked.clear()
    exercise(CudaBackend())
    covered, waiting = set(stand_in.covered), []
    for kernel in stand_in.asked:
        if not covered >= (aspects := _aspects(kernel)):
            covered |= aspects
            waiting.append(kernel)
    for start in range(0, len(waiting), _BATCH):
        compiler.check(waiting[start : start + _BATCH])
    stand_in.covered = covered
    return len(stand_in.asked)
