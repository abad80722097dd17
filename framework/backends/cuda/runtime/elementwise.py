"""From a function of scalars to a kernel over arrays of any layout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.launch import WORD_MASK, Launch, instance
from framework.backends.cuda.runtime.scalar import ScalarFunction
from framework.backends.strided.layout import (
    MAX_PLANS,
    VECTOR_BYTES,
    Layout,
    axes_of,
    common_shape,
    merged,
    result_layout,
    walk,
)
from framework.trait.dtypes import DType, code_of, working_dtype
from framework.trait.stand_ins import Call, StandIn

# An array's layout, or the dtype that a Python number is computed in.
Form: TypeAlias = Layout | DType
# The launch, the result's layout, and the positions of the operands that are Python ints.
_Plan: TypeAlias = tuple[Launch, Layout, list[int]]

_SOURCE = """#include "elementwise.cuh"
{definitions}
struct {name}_call {{
    static constexpr bool returns = {returns};
    template <class... Values> static auto on(Values&... values) {{ return formula::{name}(values...); }}
}};
"""


def number_code(dtype: DType) -> str:
    """How a Python number is packed for `Plain`, in include/numbers.cuh."""
    return "d" if code_of(dtype) == "f" else "Q"


def plan_launch(
    name: str, definitions: str, returns: bool, inputs: Sequence[Form], outputs: Sequence[Layout]
) -> Launch:
    """The launch of `formula::name`, which `definitions` holds. It takes the inputs, then the outputs."""
    shape, forms = outputs[0].shape, [*inputs, *outputs]
    arrays = [x for x in forms if isinstance(x, Layout) and x.phase is not None]
    axes = axes_of(shape, *[x.strides_for(shape) for x in arrays])
    axes = merged(sorted(axes, key=lambda axis: -abs(axis[1][-1])))
    *outer, (length, steps) = axes or [(1, (0,) * len(arrays))]
    # A thread takes as many neighbours as make one wide load, if rows divide into such runs.
    width = min(VECTOR_BYTES // max(x.dtype.itemsize for x in arrays), 8)
    width = 1 if outer and length % width else width

    def access(position: int, phase: int, size: int) -> str:
        aligned = phase % (width * size) == 0 and all(
            strides[position] % width == 0 for _, strides in outer
        )
        return "Wide" if width == 1 or (aligned and steps[position] == 1) else "Stepped"

    operands, position = [], 0
    for place, x in enumerate(forms):
        if not isinstance(x, Layout):
            operands.append(f"Given<{x.name}>")
        elif x.phase is None:
            operands.append(f"Immediate<{x.dtype.name}>")
        else:
            role = "Input" if place < len(inputs) else "Output"
            way = access(position, x.phase, x.dtype.itemsize)
            operands.append(f"{role}<{x.dtype.name}, {position}, {way}>")
            position += 1
    rank, places = walk(axes, len(arrays))
    source = _SOURCE.format(name=name, definitions=definitions, returns=str(returns).lower())
    sizes = (rank, len(arrays), width)
    kernel = instance(source, "elementwise", f"{name}_call", *sizes, operands[-1], *operands[:-1])
    codes = ["Q" if isinstance(x, Layout) else number_code(x) for x in forms]
    return Launch(kernel, -(-outputs[0].size // width), codes, outputs[0].size, places)


class Elementwise(ScalarFunction):
    """A scalar function applied to arrays, which broadcast, and to Python numbers."""

    def __init__(self, name: str, body: str, result: str, /, **parameters: str) -> None:
        super().__init__(name, body, result, **parameters)
        self._plans: dict[tuple[Any, ...], _Plan] = {}

    def __call__(self, *operands: Any, dtype: DType | None = None) -> DeviceArray:
        """The result, stored as `dtype` if one is given."""
        key: list[Any] = [dtype]
        words = []
        for x in operands:
            if type(x) is DeviceArray:
                key.append(x.layout)
                words.append(x.word)
            elif isinstance(x, StandIn):
                return Call(self, operands) if dtype is None else None  # type: ignore[return-value]
            else:
                key.append(None)
                words.append(x)
        launch, layout, wholes = self._plans.get(tuple(key)) or self._plan(*key)
        for position in wholes:
            words[position] = int(words[position]) & WORD_MASK
        out = allocate(layout)
        launch(*words, out.word)
        return out

    def _plan(self, dtype: DType | None, *layouts: Any) -> _Plan:
        types = self.types_for([x and x.dtype for x in layouts])
        forms = [
            x or working_dtype(types[name]) for name, x in zip(self.inputs, layouts, strict=True)
        ]
        shape = common_shape([x for x in layouts if x])
        output = result_layout(types[self.output] if dtype is None else dtype, shape, forms)
        definition = self.in_namespace("formula", types)
        launch = plan_launch(self.name, definition, True, forms, [output])
        wholes = [i for i, x in enumerate(forms) if not isinstance(x, Layout) and code_of(x) != "f"]
        if len(self._plans) > MAX_PLANS:
            self._plans.clear()
        plan = self._plans[dtype, *layouts] = launch, output, wholes
        return plan


def elementwise(result: str, /, **parameters: str) -> Callable[[Callable[[], str]], Elementwise]:
    """Makes the kernel for a scalar function of these types, from a function that returns its body."""
    return lambda body: Elementwise(body.__name__, body(), result, **parameters)
