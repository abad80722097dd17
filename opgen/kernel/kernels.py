"""What the compiler hands to a backend's printer, for one case of an op's conditions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from opgen.errors import SpecError
from opgen.formula import graph as g
from opgen.formula.branches import Case, Choice, explore
from opgen.formula.expressions import Expressions
from opgen.formula.graph import Call, Constant, Input, Reduce, Tensor
from opgen.formula.plain import expression
from opgen.formula.setting import Setting
from opgen.formula.values import INTEGER, MisuseError, TensorValue, arguments_of
from opgen.kernel.guards import COLUMNS, RowBuilder
from opgen.kernel.ir import Output
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT

A = TypeVar("A")
_ARITHMETIC = ("Add", "Sub", "Mult", "Div", "USub")


@dataclass(frozen=True)
class Blocked:
    """Why a case has no kernel."""

    reason: str


@dataclass(frozen=True, eq=False)
class Kernel:
    builder: RowBuilder
    inputs: tuple[Input, ...]  # those that it reads
    outputs: tuple[Output, ...]
    # In a backward kernel, for each input that may be tracked, the output that is its gradient.
    gradients: tuple[int | None, ...] = ()
    needs_rows: bool = False  # whether a function of scalars will not do, even for one output

    @classmethod
    def of(cls, builder: RowBuilder, offered: Iterable[Input], outputs: Sequence[Output]) -> Kernel:
        read = set(g.walk_all(output.value for output in outputs))
        return cls(builder, tuple(x for x in offered if x in read), tuple(outputs))

    @classmethod
    def backward(
        cls, builder: RowBuilder, offered: Sequence[Input], gradients: Sequence[Output | None]
    ) -> Kernel:
        """Inputs with the same gradient share an output."""
        distinct: dict[tuple[Tensor, bool], Output] = {}
        for each in filter(None, gradients):
            distinct.setdefault((each.value, each.per_row), each)
        kernel = cls.of(builder, offered, list(distinct.values()))
        if not any(x.type.kind == FLOAT for x in kernel.inputs):  # one must tell the dtype
            kernel = replace(kernel, inputs=(offered[0], *kernel.inputs))
        order = [*distinct]
        places = tuple(order.index((x.value, x.per_row)) if x else None for x in gradients)
        return replace(kernel, gradients=places)

    @property
    def loose(self) -> set[Tensor]:
        """The values of a gradient whose last bits decide nothing, as only arithmetic uses them."""
        nodes = g.walk_all(output.value for output in self.outputs) if self.gradients else []
        deciding: list[Tensor] = []
        for node in nodes:
            if isinstance(node, Call) and node.op == self.builder.language.roles.select:
                continue  # its condition is a comparison's result
            symbol = self.builder.symbol(node)
            if symbol not in _ARITHMETIC and not (isinstance(node, Reduce) and node.how == "sum"):
                deciding.append(node)
        return {x for x in nodes if x.type.kind == FLOAT} - set(g.walk_all(deciding))

    @property
    def plain_code(self) -> list[str]:
        """All that its method works out in Python, in the formula language."""
        nodes = g.walk_all(output.value for output in self.outputs)
        numbers = [node.plain.code for node in nodes if isinstance(node, Constant)]
        return [*numbers, *self.builder.case.assumed]


def python_of(
    builder: RowBuilder, code: str, renamed: Mapping[str, str], among_ops: bool = False
) -> str:
    """Plain code as it is written in a method or, with `among_ops`, in the API function."""
    setting = Setting(builder.vocabulary, builder.op, renamed=renamed, among_ops=among_ops)
    known = arguments_of(builder.op.signature) | {COLUMNS.code: INTEGER}
    known |= dict.fromkeys(("grad", "out", *(x.name for x in builder.views)), TensorValue())
    return ast.unparse(Expressions(setting, known).translate(expression(code))[0])


def check_plain_code(builder: RowBuilder, codes: Iterable[str]) -> None:
    """A backend can call only the functions of the framework that are below it."""
    language, imports = builder.language, builder.vocabulary.imports
    for code in dict.fromkeys(codes):
        if g.plain(code, None).known:
            continue
        python_of(builder, code, {})
        for node in ast.walk(expression(code)):
            match node:
                case ast.Call(func=ast.Name(id=name)) if name in language.functions:
                    module = imports[language.functions[name].code.partition(".")[0]]
                    if "framework.api" in module:
                        raise MisuseError(f"a kernel cannot call {name}.")
        if ".numel()" in code:
            raise MisuseError("a kernel cannot call numel here.")


def cases_of(
    op: Op, build: Callable[[Case], A], fixed: Mapping[str, str] | None = None
) -> Choice[A | Blocked] | A | Blocked:
    """As `explore`, where a case that cannot be compiled gives the reason."""

    def attempt(case: Case) -> A | Blocked:
        try:
            return build(case)
        except SpecError as error:
            return Blocked(str(error))
        except MisuseError as error:
            return Blocked(str(op.source.error("forward", str(error))))

    try:
        return explore(op, attempt, fixed=fixed)
    except SpecError as error:
        return Blocked(str(error))
    except RecursionError:
        return Blocked(str(op.source.error("forward", "has too long a chain of steps.")))
