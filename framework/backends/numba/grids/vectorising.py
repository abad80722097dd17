"""Telling LLVM which loops are over lanes, so that it vectorises them whatever their indices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import compiler, compiler_machinery, lowering, typed_passes

from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.native import has_feature, intrinsic, mark_independent

WIDTH = 16 if has_feature("avx512f") else 8


@intrinsic
def lanes_are_apart(typing: Any) -> Any:
    """Promise that in the loop round this call, no turn touches what another writes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vars(builder.function).setdefault("promises", []).append(builder.block)
        return context.get_dummy_value()

    return types.void(), generate


@intrinsic
def mask_last_vector(typing: Any) -> Any:
    """In this function's loops over lanes, a masked vector takes the lanes that fill no whole one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vars(builder.function)["is_masked"] = True
        return context.get_dummy_value()

    return types.void(), generate


def _successors(block: Any) -> list[Any]:
    return (
        [x for x in block.terminator.operands if isinstance(x, ir.Block)]
        if block.terminator
        else []
    )


def _back_edges(entry: Any) -> list[tuple[Any, Any]]:
    edges, seen, path = [], {entry}, {entry: iter(_successors(entry))}
    while path:
        block = next(reversed(path))
        if (following := next(path[block], None)) is None:
            del path[block]
        elif following in path:
            edges.append((block, following))
        elif following not in seen:
            seen.add(following)
            path[following] = iter(_successors(following))
    return edges


def _loops(function: Any, entry: Any) -> dict[Any, set[Any]]:
    """The blocks of each, by its first."""
    before: dict[Any, list[Any]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for following in _successors(block):
            before[following].append(block)
    loops: dict[Any, set[Any]] = {}
    for last, first in _back_edges(entry):
        blocks, waiting = loops.setdefault(first, {first}), [last]
        while waiting:
            if (block := waiting.pop()) not in blocks:
                blocks.add(block)
                waiting += before[block]
    return loops


class _Lower(lowering.Lower):  # type: ignore[misc]
    def post_lower(self) -> None:
        super().post_lower()
        loops = _loops(self.function, self.blkmap[self.firstblk])
        for block in vars(self.function).get("promises", []):
            first = min((x for x in loops if block in loops[x]), key=lambda x: len(loops[x]))
            ends = [x.terminator for x in loops[first] if first in _successors(x)]
            # Runs of lanes are short, and a second vector at a time would leave more to scalar code.
            wishes = {"vectorize.width": WIDTH, "interleave.count": 1}
            if "is_masked" in vars(self.function):
                wishes["vectorize.predicate.enable"] = 1
            mark_independent(self.function.module, loops[first], ends, wishes)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "lowering_with_lanes"
    lowering_class = _Lower


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (manager,) = pipelines = super().define_pipelines()
        manager.passes = [
            (_Lowering if x is typed_passes.NativeLowering else x, y) for x, y in manager.passes
        ]
        return pipelines


def with_lanes(function: Callable[..., Any]) -> Any:
    """As `jit.inline`, for a function that calls `lanes_are_apart`."""
    return jit.inline(function, pipeline_class=_Compiler)
