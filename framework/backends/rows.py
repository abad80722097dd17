"""What the backends' kernels over rows share: how one is declared, and how it is called.

A row is the last axis of a shape to which all the operands broadcast; given a `MovedShape`, `results`
and `gradients` view the operands so that it is. The function runs once for each row, and its
annotations say what each parameter is:

    Length           how many elements the row has, where the language needs telling
    Row[float]       an operand's elements
    float            a Python number, or an operand that has one element in each row
    Out[float]       a result's elements
    OutValue[float]  a result that has one element in each row
    Saved[float]     the same, in the working dtype, for the backward kernel. These come last
    Kept             space for what one pass over the row hands to a later one

`int` and `bool` may stand for `float`. Each is the dtype of the first array that is given for it.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from framework.backends.strided.layout import Axis, axes_of, merged
from framework.trait.backend import P
from framework.trait.dtypes import DType, Shape, working_dtype
from framework.trait.moved_rows import MovedShape
from framework.trait.shapes import fits_within, reduced_shape

_Read = TypeVar("_Read", covariant=True)
_Written = TypeVar("_Written", contravariant=True)


class Row(Protocol[_Read]):
    def __getitem__(self, index: int, /) -> _Read: ...


class Out(Protocol[_Written]):
    def __setitem__(self, index: int, value: _Written, /) -> None: ...


class Kept(Row[float], Out[float], Protocol): ...


OutValue = Out
Saved = Out
Length: TypeAlias = int
# For each input that could be tracked: its shape if its gradient is wanted, and else None.
Wanted: TypeAlias = Sequence[Shape | None]
# None in place of a list leaves the work to the op's body, or to its rule.
Results: TypeAlias = list[P] | None
# One may be wider than its input, in shape or in dtype. The backward pass then sums and rounds it.
Gradients: TypeAlias = Sequence[P | None] | None


class Parameter(NamedTuple):
    name: str
    role: str  # the annotation's outer name; "" for a plain value
    type: str


class RowKernel(ABC, Generic[P]):
    """With `is_pointwise` the function has no reduction, so rows may be joined and cut at will."""

    def __init__(self, function: Callable[..., Any], is_pointwise: bool) -> None:
        self.name, self.is_pointwise = function.__name__, is_pointwise
        parameters = []
        for name, annotation in function.__annotations__.items():
            role, _, inner = annotation.removesuffix("]").rpartition("[")
            if name != "return" and inner != "Length":
                is_kept = inner == "Kept"
                parameters.append(
                    Parameter(name, inner, "float") if is_kept else Parameter(name, role, inner)
                )
        self.inputs = [p for p in parameters if p.role in ("", "Row")]
        self.outputs = [p for p in parameters if p.role in ("Out", "OutValue", "Saved")]
        self.are_whole = [p.role == "Out" for p in self.outputs]
        self.kept = [p for p in parameters if p.role == "Kept"]

    @abstractmethod
    def run(
        self, shape: Shape, operands: Sequence[Any], targets: tuple[Shape | None, ...]
    ) -> list[Any] | None:
        """Each output summed to its target's shape, or some of the way. None where it has no target.

        A function that is not pointwise may decline, with None in place of the list.
        """

    @abstractmethod
    def reshaped(self, x: P, shape: Shape) -> P: ...

    @abstractmethod
    def permuted(self, x: P, order: Shape) -> P: ...

    def results(self, shape: Shape, *operands: Any) -> Results[P]:
        one = (*shape[:-1], 1)[: len(shape)]  # as in `extent`
        targets = tuple([shape if x else one for x in self.are_whole])
        if type(shape) is not MovedShape:
            return self.run(shape, operands, targets)
        found = self.run(shape, self._moved(shape, operands), targets)
        return found and [self._restored(shape, x) for x in found]

    def _moved(self, shape: MovedShape, operands: Sequence[Any]) -> list[Any]:
        return [
            self.permuted(self.reshaped(x, shape.joined(x.shape)), shape.order)
            if getattr(x, "shape", ())
            else x
            for x in operands
        ]

    def _restored(self, shape: MovedShape, x: Any, wanted: Shape | None = None) -> P:
        sizes = shape.restored(x.shape)
        if wanted is not None and not is_summed(wanted, sizes):
            sizes = wanted
        return self.reshaped(self.permuted(x, shape.order_back), sizes)

    def apply(self, shape: Shape, *operands: Any) -> list[P]:
        """`results`, for a pointwise function, which never declines."""
        found = self.results(shape, *operands)
        assert found is not None
        return found

    def gradients(
        self,
        shape: Shape,
        wanted: Wanted,
        *operands: Any,
        of: Sequence[int | None] | None = None,
        copies: Mapping[int, int] | None = None,
    ) -> Gradients[P]:
        """`of` has the output that is each input's gradient, and `copies` those that are an operand."""
        if type(shape) is not MovedShape:
            return self._gradients(shape, wanted, operands, of, copies)
        targets = [None if x is None else shape.moved(x) for x in wanted]
        found = self._gradients(shape, targets, self._moved(shape, operands), of, copies)
        return found and [
            None if x is None else self._restored(shape, x, target)
            for x, target in zip(found, wanted, strict=True)
        ]

    def _gradients(
        self,
        shape: Shape,
        wanted: Wanted,
        operands: Sequence[Any],
        of: Sequence[int | None] | None,
        copies: Mapping[int, int] | None,
    ) -> Gradients[P]:
        if of is None and copies is None:
            return self.run(shape, operands, tuple(wanted))
        places = of or range(len(wanted))
        targets: list[Shape | None] = [None] * len(self.outputs)
        for place, target in zip(places, wanted, strict=True):
            if place is not None and target is not None:
                shares = targets[place] not in (None, target)
                targets[place] = self.extent(self.outputs[place], shape) if shares else target
        passed = {i: operands[k] for i, k in (copies or {}).items() if targets[i] == shape}
        found: list[Any] = [None if i in passed else target for i, target in enumerate(targets)]
        if any(target is not None for target in found):
            if (computed := self.run(shape, operands, tuple(found))) is None:
                return None
            found = computed
        return [None if place is None else passed.get(place, found[place]) for place in places]

    @staticmethod
    def extent(output: Parameter, shape: Shape) -> Shape:
        """The shape of an output that is not summed."""
        return shape if output.role == "Out" else (*shape[:-1], 1)[: len(shape)]

    @staticmethod
    def stored_as(output: Parameter, types: Mapping[str, DType]) -> DType:
        dtype = types[output.type]
        return working_dtype(dtype) if output.role == "Saved" else dtype

    def types_for(
        self, dtypes: Sequence[DType | None], defaults: Mapping[str, DType]
    ) -> dict[str, DType]:
        """What each type stands for, as it is stored. A Python number's dtype is given as None."""
        pairs = reversed(list(zip(self.inputs, dtypes, strict=True)))
        return {**defaults, **{p.type: dtype for p, dtype in pairs if dtype is not None}}

    def joins_axes(self, shape: Shape) -> bool:
        """Whether a row may be any run of axes. A value for each row must not vary along it."""
        return self.is_pointwise and (not shape or shape[-1] > 1)


def check_shapes(shape: Shape, parts: Sequence[Shape | None]) -> None:
    """Kernels trust the shapes, and a hand-written method may pass any."""
    for part in parts:
        if part is not None and not fits_within(part, shape):
            raise ValueError(f"cannot broadcast {part} to {shape}")


def split_rows(shape: Shape, strides: Sequence[Shape], joins: bool) -> tuple[list[Axis], Axis]:
    """The fewest batch axes, and the row's. With `joins`, the row takes in all that it can."""
    axes = axes_of(shape, *strides)
    if joins:
        axes = merged(axes)
    return merged(axes[:-1]), axes[-1] if axes else (1, (0,) * len(strides))


def is_summed(target: Shape, extent: Shape) -> bool:
    return math.prod(target) != math.prod(extent)


def unreduced(backend: Any, reduced: P, wanted: Wanted, dim: int | Sequence[int]) -> P:
    """A reduction's result, or its gradient, repeated along the axes that it lost."""
    shape = next(target for target in wanted if target is not None)
    kept = backend._reshape(reduced, reduced_shape(shape, dim, keepdim=True))
    expanded: P = backend._expand(kept, shape)
    return expanded
