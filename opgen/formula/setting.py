"""The place in the generated code for which a formula is being rewritten."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from opgen.errors import suggestion
from opgen.formula import values as v
from opgen.formula.language import Vocabulary
from opgen.formula.values import MisuseError, TensorValue, Value
from opgen.spec.op import Op


@dataclass
class Setting:
    """Where the Python will stand."""

    vocabulary: Vocabulary
    op: Op
    # The code for the backend that creation ops inherit.
    backend: str = "backend"
    # Names that are spelled otherwise in the Python; `x.shape` and the like may have entries too.
    renamed: Mapping[str, str] = field(default_factory=dict)
    # Whether the code stands in the op's API file, whose ops hide the builtins of their names.
    among_ops: bool = False
    # Whether the Python is thrown away, the formula being lowered to primitives instead.
    only_checking: bool = False
    # Patterns, with `{0}` for the code, to put around some of the expressions and around each result.
    around: dict[ast.expr, str] = field(default_factory=dict)
    around_results: str | None = None
    used_ops: set[str] = field(default_factory=set)
    # The possible kinds of each value that is given to an op which takes only some of them.
    narrowed: set[frozenset[str]] = field(default_factory=set)

    def result_of(self, op: Op, args: list[Value], keywords: dict[str, Value]) -> Value:
        taken = frozenset().union(*(p.tensor.kinds for p in op.signature.inputs))
        given = [value for value in (*args, *keywords.values()) if isinstance(value, TensorValue)]
        self.narrowed.update(value.kinds for value in given if not value.kinds <= taken)
        return v.call_result(op, args, keywords)

    def use(self, name: str, node: ast.AST | None = None) -> Op:
        """The op of that name, which the formula is noted to depend on."""
        vocabulary = self.vocabulary
        op = vocabulary.find(name)
        if op is None:
            known = [*vocabulary.callable_names(), *vocabulary.functions(self.op)]
            known = [each for each in known if each.startswith("_") == name.startswith("_")]
            hint = vocabulary.language.advice(name) or suggestion(
                name, known, "`opgen list` shows the ops; add its spec to the command."
            )
            raise MisuseError(f"there is no op {name!r}.{hint}", node)
        self.used_ops.add(name)
        return op
