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
from opgen.kernel.kernels import python_of

Entry: TypeAlias = int | Literal["...", ":"] | None


def per_row(builder: RowBuilder, value: Tensor) -> Tensor:
    """`value` with a row's axes put back, which is how it meets a reduction that kept none."""
    if isinstance(value, Dropped):
        return value.value
    if builder.moves and extents.is_wide(value):
        raise MisuseError("this meets a reduction that lost its axes. Give that `keepdim=True`.")
    return _as_column(builder, value)


def _as_column(builder: RowBuilder, value: Tensor) -> Tensor:
    """`value.unsqueeze(-1)`."""
    if extents.reductions_in(value):
        raise MisuseError("this puts a row's values along another axis.")

    def column(x: Input) -> Input:
        return builder.view(x, "{0}.unsqueeze(-1)", "column", x.per_row or not builder.moves)

    return g.substituted(value, column)


def reshaped(builder: RowBuilder, x: Input, sizes: Sequence[Node]) -> Tensor:
    """As in `weight.reshape(1, -1, 1, 1)`. It is taken before the guards are tested."""
    codes = [size.code for size in sizes if isinstance(size, Plain)]
    if len(codes) < len(sizes) or any(late in code for code in codes for late in builder.late):
        raise MisuseError("a kernel cannot reshape by the size of a value that it computes.")
    shape = ", ".join(python_of(builder, code, {}, among_ops=True) for code in codes)
    pattern = "{0}.reshape(" + shape.replace("{", "{{").replace("}", "}}") + ")"
    return builder.view(x, pattern, "view", False)


def _view(builder: RowBuilder, value: Tensor, pattern: str, suffix: str, axes: str = "") -> Tensor:
    """It is taken of the inputs, which must then be alike in their `axes`, a slice of a shape."""
    if extents.reductions_in(value):
        raise MisuseError("a kernel cannot take this view of a value that comes from a reduction.")
    inputs = extents.sources(value)
    if not inputs[1:]:
        return g.substituted(value, lambda x: builder.view(x, pattern, suffix, False))
    if builder.tentative.intersection(inputs):
        axes = ""  # those that an earlier view left whole differ somewhere
    alike = " == ".join(f"{x.name}.shape{axes}" for x in inputs)
    builder.guard(expression(alike), "")
    pattern = f"({pattern} if {alike} else {{0}})"  # it is taken before the guard is tested
    viewed = g.substituted(value, lambda x: builder.view(x, pattern, suffix, False))
    builder.tentative.update(extents.sources(viewed))
    return viewed


def _with_new_axis(builder: RowBuilder, value: Tensor, after: int) -> Tensor:
    """With so many axes after it. An input that has fewer broadcasts along it as it is."""
    pattern = f"{{0}}.unsqueeze({-after - 1})"
    if extents.reductions_in(value) or not extents.sources(value)[1:]:
        return _view(builder, value, pattern, "view")
    builder.guard(expression(f"{extents.rank_code(value)} >= {after}"), "")
    pattern = f"({pattern} if {{0}}.ndim >= {after} else {{0}})"
    return g.substituted(value, lambda x: builder.view(x, pattern, "view", x.per_row))


def expanded(builder: RowBuilder, value: Tensor, like: Tensor) -> Tensor:
    """`value.expand(like.shape)`."""
    shapes = ", ".join(builder.shape_of(x).code for x in (value, like))
    builder.guard(expression(f"_fits_within({shapes})"), "")
    if isinstance(value, Dropped) or isinstance(like, Dropped):
        return g.dropped(g.spread(per_row(builder, value), per_row(builder, like)))
    return g.spread(value, like)


def _is_kept(value: Tensor) -> bool:
    """Whether it comes from reductions alone, and has their axes as ones."""
    is_flat = not extents.is_wide(value) and not isinstance(value, Dropped)
    return is_flat and bool(extents.reductions_in(value))


def with_axis(builder: RowBuilder, name: str, value: Tensor, dim: Node) -> Tensor:
    """`unsqueeze` or `squeeze`."""
    if name == "unsqueeze" and isinstance(value, Dropped):
        builder.names_row(dim, value.value)
        return value.value
    if name == "squeeze" and _is_kept(value):
        builder.names_row(dim, value)
        return g.dropped(value)
    if not isinstance(dim, Plain) or dim.known in ((), (None,)):
        raise MisuseError(f"the axis of {name} is not a constant.")
    if name == "unsqueeze" and (axis := dim.known[0]) < 0:
        if axis == -1:
            return _as_column(builder, value)
        return _with_new_axis(builder, value, -axis - 1)
    return _view(builder, value, f"{{0}}.{name}({dim.code})", "view")


def _row_named(entries: Sequence[Entry], marks: tuple[Entry, ...]) -> Plain | None:
    """The axes of `[:, None]` or of `[..., 0]`: where the marks are that the entries end with."""
    from_the_end = entries[0] == "..."
    axes = [i - len(entries) * from_the_end for i, entry in enumerate(entries) if entry in marks]
    others = entries[from_the_end : len(entries) - len(axes)]
    is_plain = not others if from_the_end else set(others) <= {":"}
    return g.literal(tuple(axes)) if axes and is_plain else None


def indexed(builder: RowBuilder, value: Tensor, entries: Sequence[Entry]) -> Tensor:
    if entries and isinstance(value, Dropped) and (dim := _row_named(entries, (None,))):
        return with_axis(builder, "unsqueeze", value, dim)
    if entries and _is_kept(value) and (dim := _row_named(entries, (0, -1))):
        return with_axis(builder, "squeeze", value, dim)
    if list(entries) == ["...", None]:
        return _as_column(builder, value)
    if list(entries[:2]) == ["...", None] and set(entries[2:]) == {":"}:
        return _with_new_axis(builder, value, len(entries) - 2)
    numbers = [str(entry).replace("-", "minus_") for entry in entries if isinstance(entry, int)]
    pattern = f"{{0}}[{', '.join(map(str, entries))}]"
    counted = sum(entry not in (None, "...") for entry in entries)
    axes = f"[-{counted}:]" if counted and entries[0] == "..." else ""
    suffix = "_".join(numbers) or "view"
    if isinstance(value, Input) and (declared := builder.op.signature.shapes.get(value.name)):
        if not declared.batched and len(declared.entries) == len(numbers) == len(entries):
            return builder.view(value, pattern, suffix, True)  # one number, such as a coefficient
    return _view(builder, value, pattern, suffix, axes)
