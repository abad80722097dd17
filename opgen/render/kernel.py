"""The template and the context for an op's kernel on one backend."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from opgen.backends import BackendConfig
from opgen.edit.slots import SCALAR_MARK
from opgen.formula import values as v
from opgen.formula.analysis import kernel_parts
from opgen.formula.branches import KIND_TEST, Case, Choice, describe, explore, leaves, nest
from opgen.formula.build import Builder
from opgen.formula.expressions import Expressions
from opgen.formula.graph import Plain
from opgen.formula.plain import expression
from opgen.formula.schedule import Names
from opgen.formula.setting import Setting
from opgen.render import declarations
from opgen.render.compiled import Compiled, dtypes_in_method, gets_rows
from opgen.render.loop_methods import loops_context
from opgen.render.natives import native
from opgen.render.spelling import MissingSpellingError, ScalarFunction, Speller
from opgen.spec.code import Code
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.signature import FLOAT, INT, KINDS
from opgen.tree import Tree

_COMPILED = "scalar_kernels/composite.py.jinja"  # it prints compiled methods and nothing else


@dataclass(frozen=True)
class Variant:
    """The scalar functions for one case of an op's conditions."""

    map: ScalarFunction | None
    combine: ScalarFunction | None
    finish: ScalarFunction | None
    init: str | None
    inputs: tuple[str, ...]


def kernel_context(tree: Tree, op: Op, backend: str) -> tuple[str, dict[str, Any]]:
    config = tree.backends[backend]
    context: dict[str, Any] = {
        "backend": backend,
        "config": config,
        "header": declarations.method_header(op, config.primitive),
        "arguments": list(op.kernel_signature.by_name),
        "tensors": tuple(parameter.name for parameter in op.signature.inputs),
    }
    if gets_rows(tree, op, backend):
        return _COMPILED, context | {"compiled": Compiled(tree, op, backend)}
    if borrowed := _borrowed(op, backend):
        return borrowed[0], context | borrowed[1]
    unspelled = None
    is_generated = op.family in FORMULA_FAMILIES or (op.family == "loops" and config.loops)
    if is_generated and backend not in op.spec.pending:
        try:
            if op.family == "loops":
                return f"backends/{backend}/loops.py.jinja", context | loops_context(
                    tree, op, config
                )
            if op.gives_tuple and config.scalars.witness:
                return _COMPILED, context | {"compiled": Compiled(tree, op, backend)}
            formula = _Formula(tree, op, config).context() | {
                "compiled": Compiled(tree, op, backend)
            }
            return f"backends/{backend}/{op.family}.py.jinja", context | formula
        except MissingSpellingError as error:
            unspelled = error.primitive
    # A formula runs wherever the primitive does that this backend cannot spell.
    if unspelled and (primitive := tree.find(unspelled)):
        if borrowed := _borrowed(primitive, backend):
            return borrowed[0], context | borrowed[1] | {"follows": unspelled}
    return "stub.py.jinja", context | {"unspelled": unspelled}


def _borrowed(op: Op, backend: str) -> tuple[str, dict[str, Any]] | None:
    """The template and its context, if the op's spec leaves its kernel to another backend."""
    if backend in op.spec.shared:
        return "shared.py.jinja", {"lender": op.spec.shared[backend]}
    return ("on_host.py.jinja", {}) if backend in op.spec.on_host else None


class _Formula:
    def __init__(self, tree: Tree, op: Op, config: BackendConfig) -> None:
        self.tree = tree
        self.op = op
        self.config = config
        self.dtypes = dtypes_in_method(op, config)
        self.setting = Setting(tree, op, renamed=self.dtypes)
        self.known = v.arguments_of(op.signature) | {"count": v.INTEGER}

    def python(self, value: Plain | str) -> str:
        syntax = value.syntax if isinstance(value, Plain) else expression(value)
        return ast.unparse(Expressions(self.setting, self.known).translate(syntax)[0])

    def condition(self, test: str) -> str:
        return declarations.method_condition(self.tree, self.op, test, self.dtypes)

    def _variant(self, case: Case) -> Variant:
        builder = Builder(self.tree, self.op, case)
        parts, init = kernel_parts(builder)
        taken = [*self.op.signature.by_name, *self.tree.reserved, *self.config.scalars.keywords]
        taken += ["lhs", "rhs", "acc", "count"] if self.op.fold else []
        shared_scope = Names(taken)
        functions = {}
        for name, part in parts.items():
            names = Names(taken) if self.config.scalars.witness else shared_scope
            speller = Speller(self.config, builder, part, self.python, names)
            functions[name] = native(self.config, builder, name, part) or speller.spell()
        first = parts.get("map")
        inputs = [x.name for x in first.inputs] if first else [self.op.signature.inputs[0].name]
        return Variant(
            map=functions.get("map"),
            combine=functions.get("combine"),
            finish=functions.get("finish"),
            init=self.python(init) if init else None,
            inputs=tuple(inputs),
        )

    def _cases(self) -> Choice[Variant] | Variant:
        """One function serves all kinds if its code is the same for them; else each has its own."""
        groups = {p.tensor.group for p in self.op.kernel_signature.inputs} - set(KINDS)
        for generic in (KINDS, (FLOAT, INT)) if len(groups) == 1 else ():
            cases = explore(self.op, self._variant, generic)
            tests = (KIND_TEST.search(test) for path, _ in leaves(cases) for test in path)
            if not any(test and test[2] in generic for test in tests):
                return cases
        return explore(self.op, self._variant)

    def context(self) -> dict[str, Any]:
        cases = self._cases()
        names: dict[tuple[str, ScalarFunction], str] = {}
        fresh = Names([])
        variants = list(leaves(cases))
        for part in ("map", "combine", "finish"):
            stem = f"{self.op.name}{SCALAR_MARK}{f'_{part}' if self.op.fold else ''}"
            # The case that no condition picks comes last, and has first claim on the plain name.
            for path, variant in reversed(variants):
                function = getattr(variant, part)
                if function and not function.native and (part, function) not in names:
                    suffix = "".join(f"_{word}" for word in map(describe, path) if word)
                    names[part, function] = fresh.fresh(stem + suffix.replace(SCALAR_MARK, "_"))

        def name_of(part: str, variant: Variant) -> str:
            function: ScalarFunction = getattr(variant, part)
            return function.native or names[part, function]

        def branches(body: Callable[[Variant], str]) -> str:
            return nest(cases, self.condition, body)

        axes = self.op.signature.attributes_of("Dim", "Dims")
        mentioned = {name for code in self.op.fold.values() for name in code.names}
        return {
            "functions": [(name, function) for (_, function), name in names.items()],
            "name_of": name_of,
            "branches": branches,
            "header_for": lambda result: declarations.method_header(
                self.op, self.config.primitive, result
            ),
            "dim": axes[0].name if axes else None,
            "keepdim": "keepdim" if "keepdim" in self.op.signature.by_name else "False",
            "uses_count": "count" in mentioned,
            "commutes": "combine" in self.op.fold and _commutes(self.tree, self.op.fold["combine"]),
        }


def _commutes(tree: Tree, combine: Code) -> bool:
    """Whether `combine` is plainly the same with `lhs` and `rhs` swapped."""

    def holds(node: ast.AST) -> bool:
        match node:
            case ast.Expr(value=value):
                return holds(value)
            case ast.IfExp(body=body, orelse=orelse):
                return holds(body) and holds(orelse)
            case ast.BinOp(left=ast.Name(id=first), right=ast.Name(id=second)):
                name = tree.language.operators.get(type(node.op).__name__)
            case ast.Call(ast.Name(id=name), [ast.Name(id=first), ast.Name(id=second)], []):
                pass
            case _:
                return False
        return name in tree.language.commutative and {first, second} == {"lhs", "rhs"}

    return all(map(holds, combine.body))
