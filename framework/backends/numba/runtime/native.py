"""The few machine-level operations that Numba does not offer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types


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
def call_address(typing: Any, address: Any, first: Any, second: Any) -> Any:
    """Call a C function of two integers that has no result."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = args[0].type
        function = ir.FunctionType(ir.VoidType(), [word, word])
        builder.call(builder.inttoptr(args[0], function.as_pointer()), args[1:])
        return context.get_dummy_value()

    return types.void(types.intp, types.intp, types.intp), generate


@intrinsic
def prefer_wide_vectors(typing: Any) -> Any:
    """Let the calling function use 512-bit vectors, which LLVM avoids on Intel unless told."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # llvmlite only lets through the attributes on its own list.
        for attribute in ('"prefer-vector-width"="512"', '"min-legal-vector-width"="512"'):
            set.add(builder.function.attributes, attribute)
        return context.get_dummy_value()

    return types.void(), generate


@intrinsic
def interleave_loops_above(typing: Any) -> Any:
    """Have the loops before this call work on two vectors at a time.

    A polynomial is one long chain of dependent steps; a second chain fills the gaps between them.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        module, blocks = builder.module, builder.function.blocks
        hint = module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(2)])
        for position, block in enumerate(blocks):
            branch = block.terminator
            if isinstance(branch, ir.Branch) and branch.operands[0] in blocks[1:position]:
                loop = module.add_metadata([block.name, hint])
                loop.operands = (loop, hint)  # LLVM knows a loop's node by its naming itself
                branch.set_metadata("llvm.loop", loop)
        return context.get_dummy_value()

    return types.void(), generate
