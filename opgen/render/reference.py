"""A spec's `test.reference` or `test.prepare`, as the body of a function over NumPy, SciPy or PyTorch."""

from __future__ import annotations

import ast

from opgen.edit.scope import free_names
from opgen.errors import suggestion
from opgen.formula.unparse import unparse
from opgen.spec.code import CONSTANTS, Code
from opgen.spec.op import Op

_LIBRARIES = ("math", "np", "scipy")
_BUILTINS = frozenset(
    "abs all any bool dict divmod enumerate float int isinstance len list map max min pow range "
    "reversed round set slice sorted str sum tuple zip".split()
)
_STATEMENTS = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, ast.For, ast.While),
    *(ast.FunctionDef, ast.Continue, ast.Break),
)


def reference_body(op: Op, key: str, text: str) -> str:
    code = _parse(op, key, text)
    *lines, last = code.body
    assert isinstance(last, ast.Expr | ast.Return)
    function = ast.parse(f"def f({', '.join(op.signature.by_name)}): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = [*lines, ast.Return(last.value)]
    sizes = op.signature.sizes
    used = sorted(free_names([function]) & sizes.keys()) if sizes else []
    function.body[:0] = [ast.parse(f"{name} = {sizes[name]}").body[0] for name in used]
    # Not at the top of the file, whose other checks run without it.
    opening = "import torch\n\n" * ("torch" in text and "torch" in free_names([function]))
    if any(word in text for word in ("zip", *CONSTANTS)):
        _NamedConstants(free_names([function]) & set(CONSTANTS)).visit(function)
    return opening + unparse(ast.Module(function.body, []))


def torch_inputs(body: str) -> str | None:
    """What a body that uses PyTorch takes: "tensors", or "arrays" if it converts them itself."""
    if not body.startswith("import torch\n"):
        return None
    names = {node.attr for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Attribute)}
    return "arrays" if "from_numpy" in names else "tensors"


def _parse(op: Op, key: str, text: str) -> Code:
    """Only tests run this code, but every name in it must be known."""
    code = Code.parse(op.source, key, text)
    nodes = [node for statement in code.body for node in ast.walk(statement)]
    known = {*op.signature.by_name, *op.signature.sizes, *_LIBRARIES, *CONSTANTS, *_BUILTINS}
    if key == "test.reference":  # every check needs the prepared inputs, with or without PyTorch
        known.add("torch")
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            known.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.arg):
            known.add(node.name if isinstance(node, ast.FunctionDef) else node.arg)
    for node in nodes:
        if isinstance(node, ast.stmt) and not isinstance(node, _STATEMENTS):
            raise code.error(node, "this statement is not allowed; `np` and `scipy` are imported.")
        if isinstance(node, ast.Await | ast.Yield | ast.YieldFrom):
            raise code.error(node, "this is not allowed in a reference.")
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            raise code.error(node, "a reference may not use private attributes.")
        if isinstance(node, ast.Name) and node.id == "torch" and node.id not in known:
            raise code.error(node, "only `test.reference` may use `torch`.")
        if isinstance(node, ast.Name) and node.id not in known:
            hint = suggestion(node.id, known, f"A reference cannot call ops: try np.{node.id}.")
            raise code.error(node, f"there is no name {node.id!r}.{hint}")
    if not isinstance(code.body[-1], ast.Expr | ast.Return):
        raise code.error(code.body[-1], "must end with its result, as a bare expression.")
    return code


class _NamedConstants(ast.NodeTransformer):
    def __init__(self, free: set[str]) -> None:
        self.free = free

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Attribute(ast.Name("np"), node.id) if node.id in self.free else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) == "zip" and not node.keywords:
            node.keywords.append(ast.keyword("strict", ast.Constant(False)))
        return self.generic_visit(node)
