"""What the backends' kernels for `loops` ops share: how one is declared, and what a call holds.

A function runs once for each point of a grid, in any order. Arrays are flat, in C order, and the
annotations say what each parameter is:

    Place          the point's position along an axis of the grid
    float          a number
    Read[float]    an array that it only reads
    Write[float]   one that it only stores to or adds to. A caller that does not want it passes None
    Update[float]  one that it reads too
    Own[float]     scratch space of this point's own. The caller passes how many elements
    Joint[float]   the same, where a team of threads has it together

`int` and `bool` may stand for `float`. A parameter with any other annotation is the runtime's.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

from framework.backends.rows import Parameter
from framework.trait.backend import P
from framework.trait.dtypes import DTYPES, DType, Shape, code_of, working_dtype

T = TypeVar("T")


class Elements(Protocol[T]):
    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


Read = Elements
Write = Elements
Update = Elements
Own = Elements
Joint = Elements
Place: TypeAlias = int
Error: TypeAlias = tuple[type[Exception], str]
SCRATCH = ("Own", "Joint")
_KINDS = ("float", "int", "bool")
# Bounds are proved as if Ints had no end, which holds while attributes are this small.
_LARGEST_ATTRIBUTE = 2**31


@dataclass(slots=True)
class Buffer:
    data: Any
    shape: Shape
    kind: str
    is_blank: bool = False  # whether nothing has been put in it yet


class LoopWork(ABC, Generic[P]):
    """One call of an op. Floats are computed in the inputs' working dtype, and Ints in the widest."""

    def __init__(self, op: str, inputs: Sequence[P | None], **attributes: int | None) -> None:
        for name, value in attributes.items():
            if value and abs(value) > _LARGEST_ATTRIBUTE:
                raise ValueError(f"{op}: {name} must be within ±2**31, got {value}")
        dtypes = [self._dtype_of(x) for x in inputs if x is not None]
        self.op, self.attributes, self.nbytes = op, attributes, 0
        self.stored = next((x for x in dtypes if code_of(x) == "f"), DTYPES["float32"])
        self.types = {
            "float": working_dtype(self.stored),
            "int": self._whole(),
            "bool": DTYPES["bool"],
        }

    def _whole(self) -> DType:
        return DTYPES["int64"]

    def _dtype_of(self, x: Any) -> DType:
        dtype: DType = x.dtype
        return dtype

    @abstractmethod
    def _flat(self, x: P, dtype: DType) -> Any: ...

    @abstractmethod
    def _new(self, count: int, dtype: DType, zeroed: bool) -> Any: ...

    @abstractmethod
    def _shaped(self, data: Any, shape: Shape, dtype: DType) -> P: ...

    @abstractmethod
    def _on_host(self, x: P) -> Any: ...

    def magnitude(self, x: P | None) -> int:
        """The greatest absolute value of an Int input, which bounds the loops that it ends."""
        values = None if x is None else self._on_host(x)
        return (
            0 if values is None or not values.size else max(int(values.max()), -int(values.min()))
        )

    def _held(self, data: Any, kind: type, shape: Shape, is_blank: bool = False) -> Buffer:
        self.nbytes += math.prod(shape) * self.types[kind.__name__].itemsize
        return Buffer(data, shape, kind.__name__, is_blank)

    def read(self, x: Any, kind: type, *shape: int) -> Any:
        """An input that is None reads as zeros."""
        if x is None:
            return self.zeros(kind, *shape)
        if math.prod(x.shape) != math.prod(shape):  # kernels trust the sizes
            raise ValueError(
                f"{self.op}: expected {math.prod(shape)} elements, got shape {x.shape}"
            )
        return self._held(self._flat(x, self.types[kind.__name__]), kind, shape)

    def zeros(self, kind: type, *shape: int, zeroed: bool = True) -> Buffer:
        shape = tuple([max(size, 0) for size in shape])
        data = self._new(math.prod(shape), self.types[kind.__name__], zeroed)
        return self._held(data, kind, shape, not zeroed)

    def empty(self, kind: type, *shape: int) -> Buffer:
        return self.zeros(kind, *shape, zeroed=False)

    def gradient(self, shape: Shape | None, zeroed: bool = True) -> Buffer | None:
        return None if shape is None else self.zeros(float, *shape, zeroed=zeroed)

    def result(self, buffer: Buffer, *shape: int) -> P:
        dtype = self.stored if buffer.kind == "float" else self.types[buffer.kind]
        return self._shaped(buffer.data, shape, dtype)

    def gradients(self, *buffers: Buffer | None) -> list[P | None]:
        return [None if x is None else self.result(x, *x.shape) for x in buffers]


class LoopKernel(ABC):
    """`sums` has the arrays that several points add to, each with the axes along which those differ.

    `errors` are raised when the function gives their number, which counts from 1.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        sums: Mapping[str, Shape] | None = None,
        errors: Sequence[Error] = (),
    ) -> None:
        self.name, self.sums, self.errors = function.__name__, sums or {}, errors
        self.parameters = []
        for name, annotation in function.__annotations__.items():
            role, _, inner = annotation.removesuffix("]").rpartition("[")
            if name != "return":
                self.parameters.append(Parameter(name, role, inner))
        self.places = [p for p in self.parameters if p.type == "Place"]
        self.passed = [p for p in self.parameters if p.type in _KINDS]

    @classmethod
    def declare(cls, **options: Any) -> Callable[[Callable[..., Any]], Self]:
        return lambda function: cls(function, **options)

    def run(self, work: Any, grid: Shape, *arguments: Any, **options: Any) -> None:
        written = [
            x for p, x in zip(self.passed, arguments, strict=True) if p.role in ("Write", "Update")
        ]
        if min(grid, default=1) > 0 and (any(written) or not written):
            if number := self._run(work, grid, arguments, **options):
                raise self.error(work, number)
            for x in filter(None, written):
                x.is_blank = False

    @abstractmethod
    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        """The number of an error, or 0."""

    def error(self, work: LoopWork[Any], number: int) -> Exception:
        kind, message = self.errors[number - 1]
        return kind(f"{work.op}: {message}")

    def scratch_bytes(
        self, work: LoopWork[Any], arguments: Sequence[Any], role: str = "Own"
    ) -> int:
        """For one point."""
        pairs = zip(self.passed, arguments, strict=True)
        return sum(max(x, 0) * work.types[p.type].itemsize for p, x in pairs if p.role == role)
