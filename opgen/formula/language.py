"""What the tree's templates/language.toml says: which ops the syntax of a formula stands for."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, Protocol, TypeVar

from msgspec import Struct, structs

from opgen.spec.code import CONSTANTS
from opgen.spec.op import Op

T = TypeVar("T")

# In a graph they have a mark in front, since an argument may have such a name and none has a mark.
MARKED_CONSTANTS = {f"_{name}": name for name in CONSTANTS}
COMPARISONS = ("Eq", "NotEq", "Lt", "LtE", "Gt", "GtE")  # as `ast` names their operators
DTYPE_NAMES = (
    *("float16", "bfloat16", "float32", "float64", "int8", "int16", "int32", "int64"),
    *("uint8", "uint16", "uint32", "uint64"),
)


class Function(Struct, frozen=True, forbid_unknown_fields=True):
    """A function of the framework that is no op, and that formulas may call."""

    code: str
    gives: Literal["number", "plain", "tensor", "tensors"]
    takes_op_name: bool = False


class Roles(Struct, frozen=True, forbid_unknown_fields=True):
    select: str
    convert: str
    root: str
    is_nan: str
    magnitude: str
    greater: str
    lesser: str


class Folds(Struct, frozen=True, forbid_unknown_fields=True):
    """The ops in the derived gradient of a reduction or a scan."""

    sum: str
    max: str
    min: str
    running_sum: str
    reverse: str


class Rows(Struct, frozen=True, forbid_unknown_fields=True):
    """For kernels over rows. The tables are by the op that a reduction combines with."""

    cheap: list[str]
    folds: dict[str, Literal["sum", "max", "min"]]
    rewritten: dict[str, str]

    def callees(self, combine: str) -> list[str]:
        """The names that a kernel calls in place of a reduction by this op."""
        return re.findall(r"(\w+)\(", self.rewritten.get(combine, ""))


class Language(Struct, frozen=True, forbid_unknown_fields=True):
    reserved: list[str]
    not_ops: list[str]
    commutative: list[str]
    moves: list[str]
    exact: list[str]
    host: str
    operators: dict[str, str]  # by the name of the `ast` class
    roles: Roles
    folds: Folds
    rows: Rows
    fills: dict[str, str]
    plain: dict[str, str]
    nouns: dict[str, list[str]]
    instead: dict[str, str]
    functions: dict[str, Function]

    def advice(self, name: str) -> str:
        """For another library's name, a sentence on what to write, with a space in front."""
        return f" In its place, write {self.instead[name]}." if name in self.instead else ""

    @property
    def syntax_ops(self) -> set[str]:
        """The ops that a formula or its derivative can use without naming them."""
        return {
            *self.operators.values(),
            *structs.astuple(self.roles),
            *structs.astuple(self.folds),
        }


class Vocabulary(Protocol):
    """The words that a formula may use."""

    @property
    def language(self) -> Language: ...

    @property
    def reserved(self) -> Collection[str]:
        """The names that generated code needs for itself."""

    @property
    def imports(self) -> dict[str, str]: ...

    @property
    def memo(self) -> dict[object, Any]:
        """What has been worked out from the specs. It is emptied when they change."""

    def functions(self, op: Op) -> Mapping[str, Function]:
        """Those that an op's formulas may call: the language's, and its own helpers."""

    def find(self, name: str) -> Op | None: ...

    def callable_names(self) -> Collection[str]: ...

    def category_of(self, name: str) -> str | None: ...


def remembered(analyse: Callable[[Vocabulary, Op], T]) -> Callable[[Vocabulary, Op], T]:
    """Several sites ask the same of an op."""

    @functools.wraps(analyse)
    def recall(vocabulary: Vocabulary, op: Op) -> T:
        if (analyse, op) not in vocabulary.memo:
            vocabulary.memo[analyse, op] = analyse(vocabulary, op)
        found: T = vocabulary.memo[analyse, op]
        return found

    return recall
