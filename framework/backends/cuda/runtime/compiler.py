"""From CUDA C++ to machine code with NVRTC, kept on disk in files named after all that went in."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from framework.backends.disk_cache import DiskCache
from framework.trait.registry import BackendUnavailableError

INCLUDE = Path(__file__).parents[1] / "include"
# CuPy's own compiler flushes denormals to zero. Contracting `a * b + c` would make a fused chain
# round otherwise than its ops do one by one.
_OPTIONS = ("--std=c++17", "--device-as-default-execution-space", "--fmad=false")
_INCLUDE_LINE = re.compile(r"^[ \t]*#include.*$", re.MULTILINE)
_DISK = DiskCache("cuda")


class CompileError(RuntimeError):
    """NVRTC refused a kernel."""


class Kernel(NamedTuple):
    """A `__global__` function in `source`, with the arguments of its template if it is one."""

    source: str
    name: str
    arguments: tuple[str, ...] = ()
    shared: int = 0  # the bytes of its `extern __shared__` array

    @property
    def expression(self) -> str:
        return f"{self.name}<{', '.join(self.arguments)}>" if self.arguments else self.name

    @property
    def is_hand_written(self) -> bool:
        """The others put a formula into a kernel from include/."""
        return "__global__" in self.source


@functools.cache
def _nvrtc() -> Any:
    try:
        from cupy.cuda import nvrtc

        nvrtc.getVersion()
    except (ImportError, RuntimeError) as error:
        raise BackendUnavailableError(
            "the cuda backend needs NVRTC to compile its kernels. Run "
            '`pip install "cupy-cuda13x[ctk]"`, or `pip install ".[nvrtc]"` only to compile them.'
        ) from error
    return nvrtc


def version() -> tuple[int, int]:
    found: tuple[int, int] = _nvrtc().getVersion()
    return found


@functools.cache
def _headers() -> list[tuple[bytes, bytes]]:
    """The text and the name of each."""
    return [(path.read_bytes(), path.name.encode()) for path in sorted(INCLUDE.glob("*.cuh"))]


@contextlib.contextmanager
def _compiled(source: str, entries: Sequence[str], target: str, *options: str) -> Iterator[int]:
    nvrtc = _nvrtc()
    program = nvrtc.createProgram(source, "kernel.cu", *zip(*_headers(), strict=True))
    try:
        for entry in entries:
            nvrtc.addNameExpression(program, entry)
        try:
            nvrtc.compileProgram(program, [*_OPTIONS, *options, f"--gpu-architecture={target}"])
        except nvrtc.NVRTCError:
            log = nvrtc.getProgramLog(program).strip("\0\n")
            raise CompileError(f"cuda: cannot compile {', '.join(entries)}:\n{log}") from None
        yield program
    finally:
        nvrtc.destroyProgram(program)


def _compile(kernel: Kernel, architecture: int) -> tuple[str, bytes]:
    nvrtc = _nvrtc()
    # A GPU that is newer than the compiler gets portable code, which its driver finishes.
    known = nvrtc.getSupportedArchs()
    portable = architecture not in known and architecture > min(known)
    older = [each for each in known if each < architecture]
    target = f"compute_{max(older)}" if portable else f"sm_{architecture}"
    with _compiled(kernel.source, [kernel.expression], target) as program:
        image = nvrtc.getPTX(program) if portable else nvrtc.getCUBIN(program)
        return nvrtc.getLoweredName(program, kernel.expression), image


def binary(kernel: Kernel, architecture: int) -> tuple[str, bytes]:
    """The kernel's name in machine code, and that code. 90 is compute capability 9.0."""
    recipe = repr((kernel, architecture, version(), _OPTIONS, _headers()))
    stored = _DISK.read(recipe)
    if stored is not None:
        label, _, image = stored.partition(b"\0")
        return label.decode(), image
    name, image = _compile(kernel, architecture)
    _DISK.write(recipe, name.encode() + b"\0" + image)
    return name, image


def check(kernels: Sequence[Kernel]) -> None:
    """Compile kernels as one program, for the oldest GPU, only to see that they compile."""
    by_source: dict[str, list[Kernel]] = {}
    for kernel in kernels:
        by_source.setdefault(kernel.source, []).append(kernel)
    includes = {line.strip() for source in by_source for line in _INCLUDE_LINE.findall(source)}
    parts, entries = sorted(includes), []
    for number, (source, group) in enumerate(by_source.items()):
        # A template's arguments are looked up beside its source, so it is instantiated there.
        used = "".join(
            f"constexpr auto used{index} = {kernel.expression};\n"
            for index, kernel in enumerate(group)
        )
        parts.append(f"namespace part{number} {{\n{_INCLUDE_LINE.sub('', source)}\n{used}}}")
        entries += [f"part{number}::used{index}" for index in range(len(group))]
    oldest = min(_nvrtc().getSupportedArchs())
    # Most of the time goes on machine code, whose limits only a kernel written by hand can break.
    form = "sm" if any(kernel.is_hand_written for kernel in kernels) else "compute"
    options = ["--Ofast-compile=max"] if version() >= (12, 9) else []
    try:
        with _compiled("\n".join(parts), entries, f"{form}_{oldest}", *options):
            pass
    except CompileError:
        for kernel in kernels:  # alone, each gives a message with its own name and lines
            _compile(kernel, oldest)
        raise
