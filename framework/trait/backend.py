"""The few methods of a backend that have no spec: storage, dtypes and the hook for autodiff.

Each op's method is in the module of its category, which `packages.py` joins to these.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Set
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar

from framework.trait.dtypes import DTYPES, Array, DType, DTypeSet, Shape
from framework.trait.kinds import Bool, Float, Int, Kind
from framework.trait.packages import CATALOGUE, view_of, with_ops

P = TypeVar("P")

_PREFERRED = {Float: ("float32",), Int: ("int64", "int32"), Bool: ("bool",)}


class Recorder(Protocol):
    """What a Tensor asks of autodiff or of `vmap`, which it cannot import. Each `Any` tensor is a Tensor."""

    level: int
    tracks: bool  # whether it records gradients, and does not map over a batch

    def lift(self, tensor: Any) -> Any:
        """A tensor from an older level, or from none, as a constant of this one."""

    def lower(self, primitive: Any) -> Any:
        """The tensor for a rule's result, which leaves this level if nothing was recorded."""

    def untrack(self, tensor: Any) -> Any:
        """The values of a tensor of this level, one level down."""

    def clone(self, tensor: Any) -> Any:
        """A tensor that passes its gradient on to one of this level."""

    def detach(self, tensor: Any) -> Any:
        """A new tensor with the values of one of this level, which no level tracks."""

    def is_leaf(self, tensor: Any) -> bool:
        """Whether gradients collect at a tensor of this level."""

    def move(self, tensor: Any, target: Any) -> Any:
        """A tensor of this level on the backend `target`, with gradients flowing back."""

    def track_rows(self, rows: Any, arguments: Any, unread: Any, sums: Any) -> Any:
        """The results of a composite's generated kernel, recorded; or None, to run its body."""

    def backward(self, tensor: Any, grad: Any, retain_graph: bool, create_graph: bool) -> Any:
        """The gradients of a tensor of this level."""


class Backend(ABC, Generic[P]):
    """A backend's storage, and a method for each op. `P` is its primitive: whatever it keeps inside a Tensor.

    Kernels get arguments that the API has checked: tensors of one backend with promoted dtypes,
    and axes that are in range and not negative. A kernel may return a view of an input, and
    writes into one only if `ownership.claim` lets it.

    The hooks for autodiff and donation are the framework's own, and may change: `recorder`,
    `shared_level`, `base`, `has_array_attributes`, `is_offer`, `is_sole_holder` and
    `run_with_offer`.
    """

    name: str
    package_methods: ClassVar[Collection[str]]  # the names of those that its categories brought
    # The level of tracking that all `require_grad` calls share. Autodiff sets it, when imported.
    shared_level: ClassVar[Any]
    dtypes: Set[DType] = DTypeSet(DTYPES)
    # Whether a primitive's own `dtype` and `shape` are what `dtype_of` and `shape_of` give.
    has_array_attributes = False
    # How many elements it takes for a kernel to take every path that it has for large inputs.
    large_size: int = 0
    # Whether it puts off elementwise ops, to compute a chain of them in one pass.
    defers = False
    # True only of what a donated tensor has in place of its backend.
    is_offer = False

    def __new__(cls, *arguments: Any, **named: Any) -> Self:
        made: Self = object.__new__(with_ops(cls, CATALOGUE))
        return made

    if TYPE_CHECKING:

        def __getattr__(self, op: str) -> Callable[..., P]: ...

    def __init__(self) -> None:
        self.recorder: Recorder | None = None
        # The backend that stores the data: this one, unless it only records gradients.
        self.base: Any = self
        self._package_ops: dict[str, Any] = {}

    def ops_of(self, package: str) -> Any:
        """What has the methods of a package's ops on this backend. They are imported on first use."""
        if (found := self._package_ops.get(package)) is None:
            found = self._package_ops.setdefault(package, self._find_ops(package))
        return found

    def _find_ops(self, package: str) -> Any:
        return view_of(self, package)

    @abstractmethod
    def from_host(self, array: Array) -> P:
        """A primitive with these values. It may keep `array`, which nobody will write to."""

    @abstractmethod
    def to_host(self, x: P) -> Array:
        """The values as an array that may share memory with `x`: do not write to it."""

    @abstractmethod
    def shape_of(self, x: P) -> Shape: ...

    @abstractmethod
    def dtype_of(self, x: P) -> DType: ...

    def synchronize(self) -> None:
        """Wait until all the work that was asked for is done. Reading values never needs this."""

    def release_memory(self) -> None:
        """Give the buffers that are kept for reuse back to the system."""

    def is_sole_holder(self, tensor: Any) -> bool:
        """Whether nothing but this Tensor can see its memory, and a kernel could write there."""
        return False

    def run_with_offer(self, op: str, arguments: tuple[Any, ...]) -> Any:
        """Run an op's kernel while some of its arguments may be claimed."""
        return getattr(self, op)(*arguments)

    def default_dtype(self, kind: type[Kind]) -> DType:
        """The dtype that Python numbers of this kind take."""
        for name in _PREFERRED[kind]:
            if DTYPES[name] in self.dtypes:
                return DTYPES[name]
        raise TypeError(f"the {self.name} backend has no {' or '.join(_PREFERRED[kind])}")

    def __repr__(self) -> str:
        return self.name
