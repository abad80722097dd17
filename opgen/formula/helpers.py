"""Helpers: Python functions that a spec names, so that its formulas may call them."""

from __future__ import annotations

import ast
import keyword
from collections.abc import Callable
from pathlib import PurePosixPath

from opgen.edit.outline import Outline
from opgen.errors import suggestion
from opgen.formula.language import Function
from opgen.spec.op import Op

_UNFINISHED = ("framework", "framework.api.functional", "framework.api.tensor")


def module_of(op: Op, entry: str) -> str:
    """That of an entry of `helpers`. One with no package is the op's own."""
    parts = entry.split(".")
    if len(parts) < 2 or not all(x.isidentifier() and not keyword.iskeyword(x) for x in parts):
        raise op.source.error("helpers", f'{entry!r} is not like "module.function".')
    if parts[2:] and parts[0] not in ("framework", op.package):
        raise op.source.error("helpers", f"{entry} is in neither the framework nor this package.")
    return ".".join(parts[:-1] if parts[2:] else [op.package or "framework.api", parts[0]])


def path_of(module: str) -> PurePosixPath:
    return PurePosixPath(f"{module.replace('.', '/')}.py")


def helper_imports(op: Op) -> dict[str, str]:
    names = ((entry.rpartition(".")[2], module_of(op, entry)) for entry in op.spec.helpers)
    return {name: f"from {module} import {name}" for name, module in names}


def read_helper(op: Op, entry: str, outline: Callable[[PurePosixPath], Outline | None]) -> Function:
    """Its return annotation says what it gives, and a first parameter `op` gets the op's name."""
    path, name = path_of(module_of(op, entry)), entry.rpartition(".")[2]
    if (file := outline(path)) is None:
        raise op.source.error(
            "helpers", f"there is no {path}. Put {path.name} there, or beside the spec."
        )
    if not op.package:
        _refuse_cycle(op, file)
    functions = {x.name: x for x in file.module.body if isinstance(x, ast.FunctionDef)}
    if name not in functions:
        raise op.source.error(
            "helpers", f"{path} has no function {name}.{suggestion(name, functions, '')}"
        )
    if (returns := functions[name].returns) is None:
        raise op.source.error(
            "helpers",
            f"{name} in {path} needs a return annotation, to say whether it gives tensors.",
        )
    aliases = {
        ast.unparse(x.targets[0]): ast.unparse(x.value)
        for x in file.module.body
        if isinstance(x, ast.Assign)
    }
    text = ast.unparse(returns).strip("'")
    has_tensor = any("Tensor" in aliases.get(x, x) for x in text.replace("]", "[").split("["))
    is_one = text.partition("[")[0] not in ("list", "tuple", "Sequence")
    takes_name = [x.arg for x in functions[name].args.args[:1]] == ["op"]
    return Function(
        name, ("tensor" if is_one else "tensors") if has_tensor else "plain", takes_name
    )


def _refuse_cycle(op: Op, file: Outline) -> None:
    """The framework imports its helpers before it has Tensor or any op."""
    for node in file.module.body:
        if isinstance(node, ast.ImportFrom) and node.module in _UNFINISHED:
            raise op.source.error(
                "helpers",
                f"{file.path} imports from {node.module}, which is not ready when helpers load. "
                "Move that import under `if TYPE_CHECKING:` or into the function.",
            )
