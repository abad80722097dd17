"""What is known of a value's shape while generating: whether it is as long as a row, and why."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from opgen.formula import graph as g
from opgen.formula.graph import Dropped, Inlined, Input, Reduce, Tensor


def _parts(node: Tensor) -> tuple[Tensor, ...]:
    return (node.body,) if isinstance(node, Inlined) else g.operands(node)


def _joined(groups: Iterable[tuple[Input, ...]]) -> tuple[Input, ...]:
    return tuple(dict.fromkeys(x for group in groups for x in group))


@cache
def sources(node: Tensor) -> tuple[Input, ...]:
    """The inputs that broadcast to its shape, but for the axes of a row."""
    return (node,) if isinstance(node, Input) else _joined(map(sources, _parts(node)))


@cache
def wide_sources(node: Tensor) -> tuple[Input, ...]:
    """The inputs that give it the axes of a row. With none, it has one value for each row."""
    if isinstance(node, Input):
        return () if node.per_row else (node,)
    return () if isinstance(node, Reduce | Dropped) else _joined(map(wide_sources, _parts(node)))


def is_wide(node: Tensor) -> bool:
    return bool(wide_sources(node))


@cache
def reductions_in(node: Tensor) -> tuple[Reduce, ...]:
    below = [each for part in _parts(node) for each in reductions_in(part)]
    return tuple(dict.fromkeys([*below, *([node] if isinstance(node, Reduce) else [])]))


def crosses_row(node: Tensor) -> bool:
    """Whether one of its elements needs others of a row."""
    return bool(reductions_in(node)) or any(isinstance(x, g.Running) for x in g.walk(node))


def has_inputs_shape(node: Tensor) -> bool:
    """Whether its shape is the one that its inputs broadcast to."""
    is_whole = set(wide_sources(node)) == set(sources(node)) or not reductions_in(node)
    return is_whole and not isinstance(node, Dropped)


def shape_code(node: Tensor, axes: str) -> str:
    """Its shape, as a formula over the inputs' shapes and a row's `axes`."""

    def common(*shapes: str) -> str:
        return shapes[0] if len(shapes) == 1 else f"_common_shape({', '.join(shapes)})"

    whole, wide = common(*(f"{x.name}.shape" for x in sources(node))), wide_sources(node)
    if has_inputs_shape(node):
        return whole
    if isinstance(node, Dropped):
        return f"reduced_shape({whole}, {axes}, False)"
    return common(f"reduced_shape({whole}, {axes}, True)", *(f"{x.name}.shape" for x in wide))


def rank_code(node: Tensor, axes: str = "-1") -> str:
    ranks = [f"{x.name}.ndim" for x in sources(node)] or ["0"]
    rank = ranks[0] if len(ranks) == 1 else f"max({', '.join(ranks)})"
    lost = "1" if axes == "-1" else f"len({axes})"
    return f"{rank} - {lost}" if isinstance(node, Dropped) else rank
