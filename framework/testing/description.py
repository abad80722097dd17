"""What a test file says about its op."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from framework.api.named_sizes import declared
from framework.testing.torch_reference import over_arrays
from framework.trait import kinds
from framework.trait.dtypes import Array

# A function of all the op's arguments, by name.
Formula = Callable[..., Any]


@dataclass(frozen=True)
class Input:
    """A tensor input. `group` names its kinds: Float, Int, Bool, Numeric, Kind and so on."""

    group: str
    many: bool = False
    optional: bool = False
    domain: tuple[float, float] | None = None
    # Makes a valid input, such as a sorted or a positive definite one, from the random arguments.
    prepare: Formula | None = None
    shape: str | None = None  # as the signature declares it, such as "..., D"

    @property
    def codes(self) -> str:
        return codes_of(self.group)

    def has(self, values: Array) -> Array:
        """Which of these lie in the domain. NaN lies in none."""
        (low, high), wide = self.domain or (-math.inf, math.inf), values.astype(float)
        return np.asarray((wide >= low) & (wide <= high))


def codes_of(group: str) -> str:
    """The values of `code_of` that a group has."""
    codes: str = getattr(kinds, group).codes
    return codes


@dataclass(frozen=True)
class Example:
    """Arguments with their result, and the gradients of the summed result."""

    inputs: Mapping[str, Any]
    expect: Any
    grad: Mapping[str, Any] = field(default_factory=dict)
    atol: float = 0.0  # for values that were written rounded


@dataclass(frozen=True, eq=False)
class Description:
    function: Callable[..., Any]
    family: str
    inputs: Mapping[str, Input]
    results: Sequence[str]  # the group of each; the last stands for any more
    several: bool = False
    axes: Mapping[str, str] = field(default_factory=dict)  # Dim, Dims or NewDim, by name
    dtype_argument: str | None = None
    result_dtype: Formula | None = None
    differentiable: Sequence[str] = ()
    reference: Formula | None = None
    torch_reference: str | None = None  # if it uses PyTorch: whether it takes "tensors" or "arrays"
    examples: Sequence[Example] = ()
    attrs: Sequence[Mapping[str, Any]] = ({},)
    variations: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    shapes: Sequence[Mapping[str, Any]] = ()
    large: Sequence[Mapping[str, Any]] = ()
    seams: Sequence[Formula] = ()  # each is zero where one of the op's comparisons changes
    map: Formula | None = None
    combine: Formula | None = None
    surrogate: bool = False  # the gradient is not meant to be the slope of the result
    uses_epsilon: bool = False  # so that near 0 it is another function in each dtype
    random: bool = False
    pending: Mapping[str, str] = field(default_factory=dict)
    constant: Sequence[str] = ()  # Float inputs that must not be tracked
    first_order_only: bool = False
    first_order_parts: bool = False  # a composite that calls such an op
    loop_parts: bool = False  # a composite that calls an op of loops
    result_shapes: Sequence[str | None] = ()  # like `results`
    by_rows: bool = False  # a composite whose generated kernels run where it works on the last axis
    body: str | None = None  # a loops op's `forward`
    outputs: Sequence[str] = ()  # what the body calls its results, unless it is `out`

    def __post_init__(self) -> None:
        if self.reference and self.torch_reference:
            adapted = over_arrays(self.reference, self.torch_reference == "tensors")
            object.__setattr__(self, "reference", adapted)

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def declares_shapes(self) -> bool:
        """Whether an input has a declared shape. Its trials then follow that, and not its family."""
        return any(each.shape is not None for each in self.inputs.values())

    @property
    def elementwise(self) -> bool:
        """Whether it can be tried element by element, on inputs of any shapes that broadcast."""
        return self.family == "elementwise" and not self.declares_shapes

    @property
    def folds_any_shape(self) -> bool:
        return self.family in ("reduction", "scan") and not self.declares_shapes

    @property
    def is_algorithm(self) -> bool:
        """Whether its steps are its own choice, so that a reference may spread a NaN otherwise."""
        return self.family in ("composite", "custom", "loops")

    @property
    def takes_any_shape(self) -> bool:
        return self.elementwise or self.folds_any_shape

    @cached_property
    def shape_names(self) -> list[str]:
        """The sizes and the attributes in the declared shapes."""
        texts = [*(each.shape for each in self.inputs.values()), *self.result_shapes]
        return list(dict.fromkeys(name for text in texts if text for name in declared(text).names))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        parameters = inspect.signature(self.function).parameters.values()
        return {
            parameter.name: parameter.default
            for parameter in parameters
            if parameter.default is not parameter.empty and parameter.name != "backend"
        }

    @cached_property
    def main_group(self) -> str:
        """The group whose dtypes the op is tested in."""
        groups = [each.group for each in self.inputs.values()]
        return self.results[0] if self.results[0] in groups or not groups else groups[0]
