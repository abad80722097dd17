"""All that the backend asks of a GPU. `gpu.py` provides it with CuPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol, TypeAlias

from framework.backends.cuda.runtime.compiler import Kernel
from framework.trait.dtypes import Array, DType, Shape


class Memory(Protocol):
    """An allocation, which lasts as long as this object."""

    ptr: int


class Matrices(NamedTuple):
    """How a stack of matrices lies in memory. Distances are in elements."""

    by_columns: bool
    pitch: int  # from one row to the next, or one column if `by_columns`
    stride: int  # from one matrix to the next
    phase: int  # as in a layout


class Product(NamedTuple):
    """`batch` products of (rows, depth) by (depth, columns), stored one after another by rows.

    Its routine takes `a`, `b`, the result, and then any bias: an aligned row that is added to each.
    """

    dtype: DType
    batch: int
    rows: int
    columns: int
    depth: int
    a: Matrices
    b: Matrices
    has_bias: bool = False


class Operand(NamedTuple):
    dtype: DType
    shape: Shape
    strides: Shape


class Graph(NamedTuple):
    """One operation, under the names that cuDNN's frontend has. Its routine takes the inputs, then the outputs."""

    operation: str
    inputs: Mapping[str, Operand]
    outputs: Sequence[Operand]
    options: Mapping[str, Any]
    workspace: int  # the most bytes that it may take
    shunned: Sequence[str] = ()  # the numerical notes of engines that will not do


class Transform(NamedTuple):
    """The Fourier transform of complex rows, in place and unscaled."""

    dtype: DType
    rows: int
    length: int
    is_inverse: bool


Work: TypeAlias = Product | Graph | Transform


class Plan(NamedTuple):
    """A library's way to do some work. `start` takes the stream, the workspace and the addresses."""

    workspace: int
    start: Callable[..., None]


class LibraryError(RuntimeError):
    """One of NVIDIA's libraries failed."""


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
    def routine(self, work: Work) -> Callable[..., None] | None:
        """What has one of NVIDIA's libraries do it, given the addresses; None if that cannot."""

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
    def synchronize(self) -> None: ...


lender: ContextVar[Lender | None] = ContextVar("lender", default=None)


def place() -> tuple[int, int]:
    """The GPU and the stream that work goes to."""
    lent = lender.get()
    return (lent.index, lent.stream) if lent else (0, 0)


# The Device of this process, once there is a backend. Cached launches are bound to it for good.
current: Any = None
