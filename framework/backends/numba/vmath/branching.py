"""Branches and loops inside a scalar function.

LLVM vectorises a branch by computing both sides, which is no way to skip a costly rare case. So a
function with such a case stays a call, and comes with versions for whole vectors, which the
vectoriser calls instead. Those branch once for all lanes.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba.core import cgutils

from framework.backends.numba.vmath.emit import Value, where

Function = TypeVar("Function", bound=Callable[..., Value])
_VECTOR_BITS = (128, 256, 512)


def with_vector_versions(function: Function) -> Function:
    """For a function of floats of one type that uses `only_if`."""

    @functools.wraps(function)
    def emit_call(*arguments: Value) -> Value:
        builder, element, width = arguments[0].builder, arguments[0].llvm.type, arguments[0].width
        name = f"vmath.{function.__name__}.f{width}"
        if name not in builder.module.globals:
            define = functools.partial(_define, builder.module, function, len(arguments))
            versions = []
            for lanes in (bits // width for bits in _VECTOR_BITS):
                version = define(f"{name}.x{lanes}", ir.VectorType(element, lanes))
                versions.append(f"_ZGV_LLVM_N{lanes}{'v' * len(arguments)}_{name}({version.name})")
            # llvmlite only lets through the attributes on its own list.
            attribute = f'"vector-function-abi-variant"="{",".join(versions)}"'
            set.add(define(name, element).attributes, attribute)
        return Value(
            builder, builder.call(builder.module.globals[name], [x.llvm for x in arguments])
        )

    return cast(Function, emit_call)


def _define(module: Any, function: Callable[..., Value], arity: int, name: str, kind: Any) -> Any:
    defined = ir.Function(module, ir.FunctionType(kind, [kind] * arity), name)
    # Nothing refers to a vector version before the vectoriser runs, and it must last until then.
    defined.linkage = "weak_odr"
    for attribute in ("noinline", "nounwind", "readnone"):
        defined.attributes.add(attribute)
    # So that a call under a condition needs no masked version.
    set.update(defined.attributes, ("willreturn", "speculatable"))
    builder = ir.IRBuilder(defined.append_basic_block())
    builder.ret(function(*(Value(builder, argument) for argument in defined.args)).llvm)
    return defined


def only_if(
    condition: Value, compute: Callable[[], Sequence[Value]], otherwise: Sequence[Value]
) -> list[Value]:
    """`where(condition, compute(), otherwise)`, which skips the work if no lane needs it."""
    builder, needed = condition.builder, condition.llvm
    if condition.lanes:
        needed = cgutils.is_not_null(builder, builder.bitcast(needed, ir.IntType(condition.lanes)))
    before = builder.block
    with builder.if_then(needed):
        chosen = [where(condition, *pair) for pair in zip(compute(), otherwise, strict=True)]
        inside = builder.block
    merged = [_merge(value, before) for value in otherwise]
    for result, value in zip(merged, chosen, strict=True):
        result.llvm.add_incoming(value.llvm, inside)
    return merged


def repeat(
    step: Callable[..., Sequence[Value]], state: Sequence[Value], until: Callable[..., Value]
) -> Sequence[Value]:
    """Apply `step` to the state once or more. The loop around such a loop does not vectorise."""
    builder = state[0].builder
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    current = [_merge(value, before) for value in state]
    following = step(*current)
    for merged, value in zip(current, following, strict=True):
        merged.llvm.add_incoming(value.llvm, builder.block)
    builder.cbranch(until(*following).llvm, after, body)
    builder.position_at_end(after)
    return following


def _merge(value: Value, origin: Any) -> Value:
    """What is `value` when control comes from the block `origin`. The caller adds the other way."""
    merged = value.builder.phi(value.llvm.type)
    merged.add_incoming(value.llvm, origin)
    return Value(value.builder, merged, value.signed)
