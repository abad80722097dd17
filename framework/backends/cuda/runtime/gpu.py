"""The first visible GPU, through CuPy's memory pool and its bindings of CUDA.

While there is a `lender`, kernels and libraries work on its GPU and stream, and it does all the rest.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import cupy
from cupy.cuda import driver, get_current_stream, runtime

from framework.backends.cuda.runtime import compiler
from framework.backends.cuda.runtime.compiler import Kernel
from framework.backends.cuda.runtime.cublas import Cublas
from framework.backends.cuda.runtime.cudnn import Cudnn
from framework.backends.cuda.runtime.cufft import Cufft
from framework.backends.cuda.runtime.device import (
    Device,
    Graph,
    Lender,
    LibraryError,
    Memory,
    Product,
    Transform,
    Work,
    lender,
)
from framework.trait.dtypes import Array
from framework.trait.registry import BackendUnavailableError

Result = TypeVar("Result")

_STREAM = 0  # the default one, which CuPy and PyTorch use too
_DRIVER_OUT_OF_MEMORY = 2
_LIBRARIES: dict[type, type] = {Product: Cublas, Graph: Cudnn, Transform: Cufft}


def _is_elsewhere() -> bool:
    """Whether the program has made another device or stream CuPy's current one, in this thread."""
    return bool(runtime.getDevice() or get_current_stream(0).ptr)


def _at_home(action: Callable[..., Result], *arguments: Any) -> Result:
    """Call with our device and stream as the current ones, and then put the program's back.

    CuPy's pool keeps its blocks by both.
    """
    if not _is_elsewhere():
        return action(*arguments)
    device, stream = runtime.getDevice(), get_current_stream(0)
    runtime.setDevice(0)
    try:
        cupy.cuda.Stream.null.use()  # leaving a `with` block would forget a program's `use()`
        return action(*arguments)
    finally:
        stream.use()
        runtime.setDevice(device)


class Gpu(Device):
    def __init__(self) -> None:
        compiler.version()
        try:
            self._architecture = int(cupy.cuda.Device(0).compute_capability)
            self.cluster_size = 8 if self._architecture >= 90 else 1
            self.shared_bytes = cupy.cuda.Device(0).attributes["MaxSharedMemoryPerBlockOptin"]
        except runtime.CUDARuntimeError as error:
            raise BackendUnavailableError(
                f"the cuda backend cannot use the GPU: {error}. With a driver older than 580, "
                'install "cupy-cuda12x[ctk]" in place of cupy-cuda13x.'
            ) from error
        self._pool = cupy.get_default_memory_pool()
        self._functions: dict[tuple[Kernel, int], int] = {}
        self._libraries: dict[tuple[type, int], Any] = {}
        self._lock = threading.Lock()

    def allocate(self, size: int) -> Memory:
        if lent := lender.get():
            return lent.allocate(size)
        if runtime.getDevice() or get_current_stream(0).ptr:  # `_is_elsewhere`, less a call
            return _at_home(self.allocate, size)
        try:
            memory: Memory = self._pool.malloc(size)
        except (MemoryError, OverflowError):
            raise self._out_of_memory(f"{size / 2**20:,.0f} MiB") from None
        return memory

    def _out_of_memory(self, wanted: str) -> MemoryError:
        free, total = runtime.memGetInfo()
        limit = self._pool.get_limit()
        return MemoryError(
            f"cuda: out of GPU memory for {wanted}: tensors hold "
            f"{self._pool.used_bytes() / 2**20:,.0f} MiB"
            + (f" of the {limit / 2**20:,.0f} MiB that CuPy's pool may take" if limit else "")
            + f", and {free / 2**20:,.0f} of the GPU's {total / 2**20:,.0f} MiB are free. "
            "Delete tensors that you no longer need, or use a smaller batch."
        )

    def upload(self, address: int, array: Array) -> None:
        if lent := lender.get():
            return lent.upload(address, array)
        # From ordinary memory, this returns once the driver has a copy of its own.
        kind = runtime.memcpyHostToDevice
        _at_home(runtime.memcpyAsync, address, array.ctypes.data, array.nbytes, kind, _STREAM)

    def download(self, array: Array, address: int) -> None:
        if lent := lender.get():
            return lent.download(array, address)
        kind = runtime.memcpyDeviceToHost
        _at_home(runtime.memcpy, array.ctypes.data, address, array.nbytes, kind)

    def synchronize(self) -> None:
        if lent := lender.get():
            return lent.synchronize()
        _at_home(runtime.deviceSynchronize)

    def release_memory(self) -> None:
        _at_home(self._pool.free_all_blocks)

    def _try_again(self, action: Callable[[], Result]) -> Result:
        """Mend what can make a sound call fail: a new thread has no context, and the pool hoards."""
        runtime.setDevice(0)
        runtime.free(0)
        if runtime.memGetInfo()[0] < 2**30:
            self._pool.free_all_blocks()
        try:
            return action()
        except driver.CUDADriverError as error:
            if error.status == _DRIVER_OUT_OF_MEMORY:
                raise self._out_of_memory("a kernel") from None
            raise

    def _function(self, kernel: Kernel, index: int) -> int:
        """The kernel on GPU `index`, which is the current one."""
        if (kernel, index) not in self._functions:
            if index and int(cupy.cuda.Device(index).compute_capability) != self._architecture:
                raise BackendUnavailableError(
                    f"the cuda backend plans its kernels for GPU 0, and GPU {index} is of another "
                    "kind; put it first in CUDA_VISIBLE_DEVICES"
                )
            name, image = compiler.binary(kernel, self._architecture)
            function = driver.moduleGetFunction(driver.moduleLoadData(image), name)
            if kernel.shared:
                most = driver.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                driver.funcSetAttribute(function, most, kernel.shared)
            self._functions[kernel, index] = function
        return self._functions[kernel, index]

    def launcher(
        self, kernel: Kernel, blocks: int, threads: int, parameters: int
    ) -> Callable[[], None]:
        start, failure, device = driver.launchKernel, driver.CUDADriverError, runtime.getDevice
        sizes = blocks, 1, 1, threads, 1, 1, kernel.shared
        # By GPU. None is loaded sooner, as that would take a context on one that may go unused.
        heads: dict[int, tuple[int, ...]] = {}

        def start_on(index: int, stream: int) -> None:
            if index not in heads:
                heads[index] = (self._function(kernel, index), *sizes)
            start(*heads[index], stream, parameters, 0)

        def launch_for(lent: Lender) -> None:
            try:
                start_on(lent.index, lent.stream)
            except failure:  # a new thread has no context until its device is set
                runtime.setDevice(lent.index)
                start_on(lent.index, lent.stream)

        def launch() -> None:
            if lent := lender.get():
                return launch_for(lent)
            try:
                if device() or 0 not in heads:
                    return _at_home(start_on, 0, _STREAM)
                start(*heads[0], _STREAM, parameters, 0)
            except failure:
                _at_home(self._try_again, lambda: start_on(0, _STREAM))

        return launch

    def routine(self, work: Work) -> Callable[..., None] | None:
        library = _LIBRARIES[type(work)]

        @functools.cache
        def plan_on(index: int) -> Any:
            if (library, index) not in self._libraries:
                self._libraries[library, index] = library()
            return self._libraries[library, index].plan(work)

        def start(index: int, stream: int, *addresses: int) -> None:
            plan = plan_on(index)
            space = self.allocate(plan.workspace) if plan.workspace else None
            plan.start(stream, space.ptr if space else 0, *addresses)

        if self._in_library(lambda index, _: plan_on(index)) is None:
            return None
        return functools.partial(self._in_library, start)

    def _in_library(self, action: Callable[..., Any], *arguments: int) -> Any:
        """Call with the GPU that work goes to and its stream, one thread at a time."""
        with self._lock:
            if lent := lender.get():
                runtime.setDevice(lent.index)  # a new thread has no context until then
                return action(lent.index, lent.stream, *arguments)
            call = functools.partial(action, 0, _STREAM, *arguments)
            try:
                return _at_home(call)
            except LibraryError:
                return _at_home(self._with_room, call)

    def _with_room(self, action: Callable[[], Result]) -> Result:
        """The libraries have several words for a lack of memory, so see whether there is one."""
        try:
            return self._try_again(action)
        except LibraryError:
            if runtime.memGetInfo()[0] < 2**28:
                raise self._out_of_memory("a library") from None
            raise
