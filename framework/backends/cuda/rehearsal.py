"""Compiling kernels without a GPU: the backend runs on a device that only notes what it is asked."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import SimpleNamespace
from typing import Any

from framework.backends.cuda.backend import CudaBackend
from framework.backends.cuda.runtime import compiler, device
from framework.backends.cuda.runtime.array import empty
from framework.backends.cuda.runtime.compiler import Kernel
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.rows import Rows
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array

_BATCH = 64  # kernels to a program; they share the time that NVRTC takes to start
_FUNCTION = re.compile(r"(\w+(?:_scalar|__row)\w*)\(")
_ENDING = re.compile(r"(_scalar|__row)(?!.*_scalar)\w*")
_OPERAND = re.compile(r"(Input|Output|Given|Immediate)<(\w+)(?:, \d+, (\w+))?>")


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

    def routine(self, work: device.Work) -> Callable[..., None] | None:
        """It has no cuDNN, so that the kernels which stand in for that are asked for."""
        return None if isinstance(work, device.Graph) else lambda *addresses: None

    def synchronize(self) -> None:
        pass

    def release_memory(self) -> None:
        pass


def _forms(kernel: Kernel) -> set[tuple[str, str]]:
    """What picks a path through a kernel's template: each of its arguments, less an operand's place."""
    found = set()
    for position, argument in enumerate(kernel.arguments):
        operand = _OPERAND.fullmatch(argument)
        found.add(
            (kernel.name, "".join(operand.groups("")) if operand else f"{position} {argument}")
        )
    return {form for form in found if not form[1].endswith("_call")}


def _simplest(kernel: Kernel) -> Kernel:
    """An elementwise kernel with the least code around its formula, which compiles far sooner."""
    if kernel.name != "elementwise":
        return kernel
    operands = [
        f"Output<{found[2]}, 0, Wide>" if found[1] == "Output" else f"Immediate<{found[2]}>"
        for found in filter(None, map(_OPERAND.fullmatch, kernel.arguments))
    ]
    return kernel._replace(arguments=(kernel.arguments[0], "1", "1", "1", *operands))


def _ask_for_other_cases(asked: Iterable[Kernel]) -> None:
    """Call each scalar or row function that no trial reached, of an op that some trial did."""
    sources = {name: kernel.source for kernel in asked for name in _FUNCTION.findall(kernel.source)}
    by_op = {_ENDING.sub("", name): source for name, source in sources.items()}
    for part in type(CudaBackend()).__bases__:
        for name, function in vars(sys.modules[part.__module__]).items():
            sibling = by_op.get(_ENDING.sub("", name))
            if isinstance(function, Elementwise) and sibling and name not in sources:
                seen = re.search(r"using Number = Computed<(\w+)>", sibling)
                types = function.types_for([None] * len(function.inputs))
                types |= {"Number": DTYPES[seen[1]]} if seen else {}
                function(*[empty((1,), types[each]) for each in function.inputs])
            elif isinstance(function, Rows) and sibling and name not in sources:
                dtypes = {"float": "float32", "int": "int64", "bool": "bool"}
                function.results(
                    (1,), *[empty((1,), DTYPES[dtypes[p.type]]) for p in function.inputs]
                )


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
    _ask_for_other_cases(stand_in.asked)
    covered, waiting = set(stand_in.covered), []
    for kernel in stand_in.asked:
        # Each text and each path is compiled, but not every pairing of the two.
        text, forms = (kernel.source, kernel.name), _forms(kernel)
        if not covered >= forms:
            waiting.append(kernel)
        elif text not in covered:
            waiting.append(_simplest(kernel))
        covered |= {text, *forms}
    waiting.sort(key=lambda kernel: kernel.is_hand_written)
    for start in range(0, len(waiting), _BATCH):
        compiler.check(waiting[start : start + _BATCH])
    stand_in.covered = covered
    return len(stand_in.asked)
