"""The few machine-level operations that Numba does not offer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`, typed: callers do not pass the definition's first argument."""
    defined: Callable[..., Any] = extending.intrinsic(definition)
    return defined


@intrinsic
def pointer(typing: Any, address: Any, element: Any) -> Any:
    """`pointer(address, np.float32)[i]` reads or writes raw memory."""
    result = types.CPointer(element.instance_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(result))

    return result(types.intp, element), generate


@intrinsic
def stack_space(typing: Any, size: Any) -> Any:
    """The address of `size` bytes, aligned for vectors, that last until the function returns."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        space = builder.alloca(ir.IntType(8), size=args[0])
        space.align = 64
        return builder.ptrtoint(space, args[0].type)

    return types.intp(types.intp), generate


@intrinsic
def call(typing: Any, address: Any, words: Any) -> Any:
    """Call a C function that takes this tuple of integers, and has no result."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        form = ir.FunctionType(ir.VoidType(), [args[0].type] * len(words))
        function = builder.inttoptr(args[0], form.as_pointer())
        builder.call(function, cgutils.unpack_tuple(builder, args[1]))
        return context.get_dummy_value()

    return types.void(types.intp, types.UniTuple(types.intp, len(words))), generate


@intrinsic
def prefer_wide_vectors(typing: Any) -> Any:
    """Let the calling function use 512-bit vectors, which LLVM avoids on Intel unless told."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # llvmlite only lets through the attributes on its own list.
        for attribute in ('"prefer-vector-width"="512"', '"min-legal-vector-width"="512"'):
            set.add(builder.function.attributes, attribute)
        return context.get_dummy_value()

    return types.void(), generate


class _AccessGroup(ir.MDValue):  # type: ignore[misc]
    """A `distinct` node, which llvmlite has no way to ask for."""

    def descr(self, text: list[str]) -> None:
        text.append("distinct !{}\n")


@intrinsic
def independent_loops_above(typing: Any) -> Any:
    """Promise that in the loops before this call, no turn reads what another writes.

    They then stay vectorised when a result overwrites an input. They also work on two vectors at a
    time: a polynomial is one long chain of dependent steps, and a second chain fills the gaps.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        module, blocks = builder.module, builder.function.blocks
        hint = module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(2)])
        group = _AccessGroup(module, [], name=str(len(module.metadata)))
        promise = module.add_metadata(["llvm.loop.parallel_accesses", group])
        for position, block in enumerate(blocks):
            for instruction in block.instructions:
                if isinstance(instruction, ir.LoadInstr | ir.StoreInstr):
                    instruction.set_metadata("llvm.access.group", group)
            branch = block.terminator
            if isinstance(branch, ir.Branch) and branch.operands[0] in blocks[1:position]:
                loop = module.add_metadata([block.name, hint])
                loop.operands = (
                    loop,
                    hint,
                    promise,
                )  # LLVM knows a loop's node by its naming itself
                branch.set_metadata("llvm.loop", loop)
        return context.get_dummy_value()

    return types.void(), generate
