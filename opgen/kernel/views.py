"""Views in a composite. A view of an input becomes one more operand, which the API function makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from opgen.formula import graph as g
from opgen.formula.graph import Dropped, Input, Node, Plain, Tensor
from opgen.formula.plain import expression
from opgen.formula.values import MisuseError
from opgen.kernel import extents
from opgen.kernel.guards import RowBuilder

Entry: TypeAlias = int | Literal["...", ":"] | None


def per_row(builder: RowBuilder, value: Tensor) -> Tensor:
    """`value.unsqueeze(-1)`, which is how it meets a reduction that kept no axis."""
    if isinstance(value, Dropped):
        return value.value
    if extents.reductions_in(value):
        raise MisuseError("this puts a row's values along another axis.")
    return g.substituted(value, lambda x: builder.view(x, "{0}.unsqueeze(-1)", "column", True))


def _view(builder: RowBuilder, value: Tensor, pattern: str, suffix: str, axes: str = "") -> Tensor:
    """It is taken of the inputs, which must then be alike in their `axes`, a slice of a shape."""
    if extents.reductions_in(value):
        raise MisuseError("a kernel cannot take this view of a value that comes from a reduction.")
    if others := extents.sources(value)[1:]:
        alike = " == ".join(f"{x.name}.shape{axes}" for x in (extents.sources(value)[0], *others))
        builder.guard(expression(alike), "")
        pattern = f"({pattern} if {alike} else {{0}})"  # it is taken before the guard is tested
    return g.substituted(value, lambda x: builder.view(x, pattern, suffix, False))


def _with_new_axis(builder: RowBuilder, value: Tensor, after: int) -> Tensor:
    """With so many axes after it. An input that has fewer broadcasts along it as it is."""
    pattern = f"{{0}}.unsqueeze({-after - 1})"
    if extents.reductions_in(value) or not extents.sources(value)[1:]:
        return _view(builder, value, pattern, "view")
    builder.guard(expression(f"{extents.rank_code(value)} >= {after}"), "")
    pattern = f"({pattern} if {{0}}.ndim >= {after} else {{0}})"
    return g.substituted(value, lambda x: builder.view(x, pattern, "view", x.per_row))


def _has_rank(builder: RowBuilder, value: Tensor, rank: int) -> None:
    builder.guard(expression(f"{extents.rank_code(value)} == {rank}"), "")


def expanded(builder: RowBuilder, value: Tensor, like: Tensor) -> Tensor:
    """`value.expand(like.shape)`."""
    shapes = ", ".join(map(extents.shape_code, (value, like)))
    builder.guard(expression(f"_fits_within({shapes})"), "")
    if isinstance(value, Dropped) or isinstance(like, Dropped):
        return g.dropped(g.spread(per_row(builder, value), per_row(builder, like)))
    return g.spread(value, like)


def _without_last_axis(value: Tensor) -> Tensor | None:
    is_kept = not extents.is_wide(value) and not isinstance(value, Dropped)
    return g.dropped(value) if is_kept and extents.reductions_in(value) else None


def with_axis(builder: RowBuilder, name: str, value: Tensor, dim: Node) -> Tensor:
    """`unsqueeze` or `squeeze`."""
    if not isinstance(dim, Plain) or not dim.known or type(dim.known[0]) is not int:
        raise MisuseError(f"the axis of {name} is not a constant.")
    axis = dim.known[0]
    if axis >= 0 and extents.reductions_in(value):  # only the last axis will do
        _has_rank(builder, value, axis + (name == "squeeze"))
        axis = -1
    if axis < 0 and name == "unsqueeze":
        return per_row(builder, value) if axis == -1 else _with_new_axis(builder, value, -axis - 1)
    if axis == -1 and (found := _without_last_axis(value)):
        return found
    return _view(builder, value, f"{{0}}.{name}({dim.code})", "view")


def indexed(builder: RowBuilder, value: Tensor, entries: Sequence[Entry]) -> Tensor:
    if extents.reductions_in(value) and entries and set(entries[:-1]) <= {":"}:
        if entries[-1] is None or isinstance(entries[-1], int):  # as in `mean[:, None]`
            _has_rank(builder, value, len(entries) - (entries[-1] is None))
            entries = ["...", entries[-1]]
    if list(entries) == ["...", None]:
        return per_row(builder, value)
    if list(entries[:2]) == ["...", None] and set(entries[2:]) == {":"}:
        return _with_new_axis(builder, value, len(entries) - 2)
    if list(entries) in (["...", 0], ["...", -1]) and (found := _without_last_axis(value)):
        return found
    numbers = [str(entry).replace("-", "minus_") for entry in entries if isinstance(entry, int)]
    pattern = f"{{0}}[{', '.join(map(str, entries))}]"
    counted = sum(entry not in (None, "...") for entry in entries)
    axes = f"[-{counted}:]" if counted and entries[0] == "..." else ""
    suffix = "_".join(numbers) or "view"
    if isinstance(value, Input) and (declared := builder.op.signature.shapes.get(value.name)):
        if not declared.batched and len(declared.entries) == len(numbers) == len(entries):
            return builder.view(value, pattern, suffix, True)  # one number, such as a coefficient
    return _view(builder, value, pattern, suffix, axes)
