"""What a processor is told about the node that it lowers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

from framework.onnx.errors import UnsupportedError
from framework.onnx.program import Block, Value
from framework.trait.dtypes import DTYPES, FORMATS, DType

if TYPE_CHECKING:
    from onnx.defs import OpSchema

NAME_OF_CODE = {form.onnx: name for name, form in FORMATS.items()}


def dtype_name(code: int) -> str:
    from onnx import TensorProto

    if code in NAME_OF_CODE:
        return NAME_OF_CODE[code]
    known = code in TensorProto.DataType.values()
    return TensorProto.DataType.Name(code).lower() if known else f"number {code}"


def dtype_of(code: int) -> DType:
    """Our dtype for one of ONNX's numbers."""
    if code not in NAME_OF_CODE:
        raise UnsupportedError(f"the dtype {dtype_name(code)} is not supported")
    return DTYPES[NAME_OF_CODE[code]]


@dataclass(frozen=True)
class Subgraph:
    """An attribute that is a graph.

    Attributes:
        lower: Gives the function of these parameters, to be passed to a `call`.
        inline: Gives the results for these inputs, as if its nodes stood in the node's place.
    """

    lower: Callable[[Sequence[Value]], Block]
    inline: Callable[[Sequence[Value]], list[Value]]


@dataclass(eq=False)
class Node:
    """One use of an operator. `node["axis"]` reads an attribute.

    An omitted attribute has the schema's default, or else is None. Lists arrive as tuples, strings
    as `str` and tensors as arrays. One that is not at its default and that the processor never
    reads is refused by name.

    Attributes:
        operator: The operator's name, such as `"Conv"`.
        opset: The version of its domain that the model imports.
        inputs: A Value for each input, and None for an omitted one.
        outputs: For each output that the node lists, whether it has a name.
        attributes: Those that the node itself has. Looking here does not count as reading them.
        schema: ONNX's description of the operator, if it has one.
    """

    operator: str
    opset: int
    inputs: list[Value | None]
    outputs: tuple[bool, ...]
    attributes: dict[str, Any]
    defaults: dict[str, Any]
    schema: OpSchema | None
    read: set[str] = field(default_factory=set)

    def __getitem__(self, name: str) -> Any:
        return self.get(name)

    def get(self, name: str, default: Any = None) -> Any:
        """An attribute, or `default` if neither the node nor the schema gives it a value."""
        self.read.add(name)
        return self.attributes.get(name, self.defaults.get(name, default))

    def dtype(self, name: str) -> DType | None:
        """An attribute that holds a dtype's number. None if it is omitted, or 0."""
        code = self[name]
        return dtype_of(code) if code else None

    def ignore(self, *names: str) -> None:
        """Say that these attributes cannot change the result."""
        self.read.update(names)

    def wants(self, output: int) -> bool:
        """Whether the model names this output."""
        return output < len(self.outputs) and self.outputs[output]

    def refuse(self, reason: str) -> NoReturn:
        """Fail the load. The message will name the node."""
        raise UnsupportedError(reason)
