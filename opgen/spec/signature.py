"""An op's signature: its tensor inputs, its attributes and its result."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from opgen.spec.sizes import Shape, solve_sizes

FLOAT, INT, BOOL = "Float", "Int", "Bool"
KINDS = (FLOAT, INT, BOOL)
KIND_OF_NUMBER: dict[type, str] = {float: FLOAT, int: INT, bool: BOOL}
PYTHON_TYPES = {kind: number.__name__ for number, kind in KIND_OF_NUMBER.items()}
# Each set of kinds, by the name of the framework's class for it.
GROUPS = {
    frozenset({FLOAT}): FLOAT,
    frozenset({INT}): INT,
    frozenset({BOOL}): BOOL,
    frozenset({FLOAT, INT}): "Numeric",
    frozenset({INT, BOOL}): "IntOrBool",
    frozenset({FLOAT, BOOL}): "FloatOrBool",
    frozenset(KINDS): "Kind",
}
AXIS_TYPES = ("Dim", "Dims", "NewDim")
INTS, FLOATS = "tuple[int, ...]", "tuple[float, ...]"
SIZES, INT_LISTS = "tuple[int | None, ...]", "tuple[tuple[int, ...], ...]"
NAME = re.compile(r"_?[a-z][a-z0-9_]{0,63}")


@dataclass(frozen=True)
class TensorType:
    kinds: frozenset[str]
    many: bool = False
    optional: bool = False
    or_number: bool = False  # `T | Scalar`: a Python number becomes a 0-d tensor
    shape: Shape | None = None  # where the signature declares one

    @property
    def group(self) -> str:
        """Inputs and results of one group share a kind."""
        return GROUPS[self.kinds]

    @property
    def label(self) -> str:
        *others, last = (kind for kind in KINDS if kind in self.kinds)
        return f"{', '.join(others)} or {last}" if others else last


@dataclass(frozen=True)
class AttributeType:
    options: tuple[str, ...]
    literals: tuple[str | int, ...] = ()
    optional: bool = False

    @property
    def only(self) -> str | None:
        """The type, if None aside there is just one."""
        return self.options[0] if len(self.options) == 1 and not self.literals else None

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.optional or "Dims" in self.options
        if any(type(value) is type(literal) and value == literal for literal in self.literals):
            return True
        return any(_is_of_type(value, option) for option in self.options)

    def __str__(self) -> str:
        none = ["None"] if self.optional else []
        return " or ".join([*self.options, *map(repr, self.literals), *none])


def _is_of_type(value: object, option: str) -> bool:
    if isinstance(value, tuple | list):
        item = {INTS: "int", SIZES: "int", "Dims": "int", FLOATS: "float", INT_LISTS: INTS}.get(
            option
        )
        items = [each for each in value if each is not None or option != SIZES]
        return item is not None and all(_is_of_type(each, item) for each in items)
    allowed: dict[type, tuple[str, ...]] = {
        bool: ("bool", "Scalar"),
        int: ("int", "float", "Scalar", *AXIS_TYPES),
        float: ("float", "Scalar"),
        str: ("str", "DType"),
    }
    return option in allowed.get(type(value), ())


@dataclass(frozen=True)
class Parameter:
    name: str
    type: TensorType | AttributeType
    required: bool = True
    default: object = None
    keyword_only: bool = False
    variadic: bool = False  # `*name`; its type is that of all the items together

    @property
    def tensor(self) -> TensorType:
        assert isinstance(self.type, TensorType)
        return self.type

    @property
    def first(self) -> str:
        """The Python for this input, or for its first item if it is a list."""
        return self.name + "[0]" * self.tensor.many

    @property
    def attribute(self) -> AttributeType:
        assert isinstance(self.type, AttributeType)
        return self.type


@dataclass(frozen=True)
class Result:
    items: tuple[TensorType, ...]
    # "tuple" has one type for each item, "many" one for all, and "mixed" differs by overload.
    form: Literal["one", "tuple", "many", "mixed"]


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[Parameter, ...]
    result: Result

    @cached_property
    def inputs(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if isinstance(p.type, TensorType))

    @cached_property
    def attributes(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if isinstance(p.type, AttributeType))

    @cached_property
    def by_name(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters}

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        """Those that are declared, by input."""
        return {p.name: p.tensor.shape for p in self.inputs if p.tensor.shape}

    @property
    def size_attributes(self) -> list[str]:
        """The attributes that a shape may use."""
        return [p.name for p in self.attributes_of("int") if not p.type.optional]

    @cached_property
    def sizes(self) -> dict[str, str]:
        """For each named size, the formula code that it stands for, such as `x.shape[-1]`."""
        shaped = [(p, p.tensor.shape) for p in self.inputs if p.tensor.shape]
        required = {p.first: shape for p, shape in shaped if not p.type.optional}
        optional = {p.first: shape for p, shape in shaped if p.type.optional}
        return solve_sizes(required, optional, self.size_attributes) if shaped else {}

    @property
    def anchor(self) -> Parameter | None:
        """The first input that is always there. Axes refer to it, and results join its backend."""
        return next((p for p in self.inputs if not p.type.optional), None)

    def peer_of(self, number: Parameter) -> Parameter | None:
        """The input whose dtype a Python number takes."""
        present = [p for p in self.inputs if not p.type.optional]
        alike = [p for p in present if p.tensor.kinds == number.tensor.kinds and p is not number]
        if len(present) == 2 and number.tensor.kinds == {FLOAT}:
            return next(iter(alike), None)  # two numbers take the default dtype
        return next((p for p in alike if not p.tensor.or_number), None)

    def attributes_of(self, *types: str) -> list[Parameter]:
        return [p for p in self.attributes if p.attribute.only in types]
