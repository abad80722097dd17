"""All that the backend asks of a GPU. `gpu.py` provides it with CuPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol

from framework.backends.cuda.runtime.compiler import Kernel
from framework.trait.dtypes import Array, DType


class Memory(Protocol):
    """An allocation, which lasts as long as this object."""

    ptr: int


class Matrices(NamedTuple):
    """How a stack of matrices lies in memory. Distances are in elements."""

    by_columns: bool
    pitch: int  # from one row to the next, or one column if `by_columns`
    stride: int  # from one matrix to the next


class Product(NamedTuple):
    """`batch` products of (rows, depth) by (depth, columns), stored one after another by rows."""

    dtype: DType
    batch: int
    rows: int
    columns: int
    depth: int
    a: Matrices
    b: Matrices


class Device(ABC):
    """Work is done in the order that it is asked for. Only `download` and `synchronize` wait."""

    cluster_size = 1  # the most blocks that can reach each other's shared memory
    shared_bytes = 48 << 10  # the most of it that a block may have

    @abstractmethod
    def allocate(self, size: int) -> Memory:
        """Bytes at an address that is a multiple of 16, or a MemoryError."""

    @abstractmethod
    def upload(self, address: int, array: Array) -> None:
        """Copy a contiguous array, which may be freed as soon as this returns."""

    @abstractmethod
    def download(self, array: Array, address: int) -> None: ...

    @abstractmethod
    def launcher(
        self, kernel: Kernel, blocks: int, threads: int, parameters: int
    ) -> Callable[[], None]:
        """What starts a kernel. `parameters` is the address of a table of its arguments' addresses."""

    @abstractmethod
    def multiplier(self, product: Product) -> Callable[[int, int, int], None]:
        """What multiplies Float matrices, given the addresses of `a`, `b` and the result."""

    @abstractmethod
    def synchronize(self) -> None: ...

    @abstractmethod
    def release_memory(self) -> None: ...


class Lender(Protocol):
    """Another library's GPU, stream and memory, which all work uses while it is `lender`.

    Its methods are those of a Device.
    """

    index: int
    stream: int

    def allocate(self, size: int) -> Memory: ...
    def upload(self, address: int, array: Array) -> None: ...
    def download(self, array: Array, address: int) -> None: ...
    def multiply(self, product: Product, a: int, b: int, out: int) -> None: ...
    def synchronize(self) -> None: ...


lender: ContextVar[Lender | None] = ContextVar("lender", default=None)


def place() -> tuple[int, int]:
    """The GPU and the stream that work goes to."""
    lent = lender.get()
    return (lent.index, lent.stream) if lent else (0, 0)


# The Device of this process, once there is a backend. Cached launches are bound to it for good.
current: Any = None
