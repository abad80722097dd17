"""A module as text: its `repr`, and the table of `summary`."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from framework.api.tensor import Tensor
from framework.autodiff.levels import no_grad

if TYPE_CHECKING:
    from framework.nn.module import Module

_PLAIN = (bool, int, float, str, type(None))


def options(module: Module) -> str:
    """The constructor's arguments that the module keeps by their names, less those at default."""
    shown = []
    for name, argument in inspect.signature(type(module).__init__).parameters.items():
        if name not in vars(module):
            continue
        value = vars(module)[name]
        if isinstance(argument.default, bool) and isinstance(value, Tensor | None):
            value = value is not None  # as with `bias`
        items = value if isinstance(value, tuple | list) else (value,)
        if not all(isinstance(item, _PLAIN) for item in items):
            continue
        default = repr(argument.default)  # which stands for a tuple of it too
        if repr(value) != default and set(map(repr, items)) != {default}:
            shown.append(f"{name}={value!r}")
    return ", ".join(shown)


def outline(module: Module, above: tuple[int, ...] = ()) -> str:
    """The module's options, and below them its children."""
    title = type(module).__name__
    if id(module) in above:
        return f"{title}(...)"
    lines = [
        f"({name}): {outline(child, (*above, id(module)))}"
        for name, child in module._own_children()
    ]
    extra = module.extra_repr()
    if not lines:
        return f"{title}({extra})"
    body = textwrap.indent("\n".join([extra, *lines] if extra else lines), "  ")
    return f"{title}(\n{body}\n)"


class Summary(str):
    """Text that shows as itself at a prompt, without `print`."""

    def __repr__(self) -> str:
        return str(self)


def summary(model: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Summary:
    """A row for each module, then the totals, in which a tied parameter counts once."""
    outputs = _output_shapes(model, args, kwargs) if args or kwargs else {}
    rows = [("module", "type", "output" if outputs else "", "parameters")]
    for name, module in model.named_modules():
        count = f"{_count(module.parameters()):,}"
        rows.append((name or "(all)", type(module).__name__, outputs.get(id(module), ""), count))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([*filter(None, map(str.ljust, row[:-1], widths)), row[-1].rjust(widths[-1])])
        for row in rows
    ]
    total = _count(model.parameters())
    trained = _count(parameter for parameter in model.parameters() if parameter.requires_grad)
    size = sum(x.numel() * x.dtype.itemsize for x in (*model.parameters(), *model.buffers()))
    totals = (
        f"{total:,} parameters ({trained:,} trainable, {total - trained:,} frozen), "
        f"{_count(model.buffers()):,} values in buffers, {size / 1e6:,.2f} MB"
    )
    return Summary("\n".join([*lines, totals]))


def _count(tensors: Iterable[Tensor[Any]]) -> int:
    return sum(tensor.numel() for tensor in tensors)


def _output_shapes(model: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[int, str]:
    """Run the model in eval mode, where it changes no statistics and draws no numbers."""
    shapes = {}

    def note(module: Module, inputs: Any, output: Any) -> None:
        shapes[id(module)] = _shapes(output)

    with ExitStack() as undo, no_grad():
        for module in model.modules():
            undo.enter_context(module.register_forward_hook(note))
            undo.callback(setattr, module, "training", module.training)
            module.training = False
        model(*args, **kwargs)
    return shapes


def _shapes(output: Any) -> str:
    if isinstance(output, Tensor):
        return str(output.shape)
    parts = output.values() if isinstance(output, dict) else output
    if not isinstance(output, tuple | list | dict):
        return ""
    return ", ".join(filter(None, map(_shapes, parts)))
