"""The few machine-level operations that Numba does not offer."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target

# What Numba compiles for, which NUMBA_CPU_NAME and NUMBA_CPU_FEATURES can change.
TRIPLE, PROCESSOR, FEATURES = cpu_target.target_context.codegen().magic_tuple()
WIDE_VECTORS = ('"prefer-vector-width"="512"', '"min-legal-vector-width"="512"')


def has_feature(name: str) -> bool:
    return f"+{name}" in FEATURES.split(",")


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`, typed: callers do not pass the definition's first argument."""
    defined: Callable[..., Any] = extending.intrinsic(definition)
    return defined


def intrinsic_like(function: Callable[..., Any], definition: Callable[..., Any]) -> Any:
    """An intrinsic with the name and parameters of `function`, from a definition with `*args`."""
    # Numba matches a call against the definition's signature, less its first parameter.
    names = ["typing", *inspect.signature(function).parameters]
    vars(definition)["__signature__"] = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    )
    definition.__name__ = definition.__qualname__ = function.__name__
    return intrinsic(definition)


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
    """Call a C function that takes this tuple of integers. Gives its int, if it returns one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        form = ir.FunctionType(ir.IntType(32), [args[0].type] * len(words))
        function = builder.inttoptr(args[0], form.as_pointer())
        return builder.call(function, cgutils.unpack_tuple(builder, args[1]))

    return types.int32(types.intp, types.Tuple([types.intp] * len(words))), generate


@intrinsic
def stream_line(typing: Any, target: Any, source: Any) -> Any:
    """Copy 64 bytes to an aligned address in memory, which is then not read into the cache first."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to, origin = (builder.inttoptr(x, ir.VectorType(x.type, 8).as_pointer()) for x in args)
        store = builder.store(builder.load(origin, align=1), to, align=64)
        store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))
        return context.get_dummy_value()

    return types.void(types.intp, types.intp), generate


@intrinsic
def fence(typing: Any) -> Any:
    """Wait until other threads can see the lines that were streamed."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.fence("seq_cst")
        return context.get_dummy_value()

    return types.void(), generate


def widen_vectors(function: Any) -> None:
    """Let an LLVM function use 512-bit vectors, which on Intel are split in two unless told."""
    # llvmlite only lets through the attributes on its own list.
    set.update(function.attributes, WIDE_VECTORS)


@intrinsic
def prefer_wide_vectors(typing: Any) -> Any:
    """`widen_vectors` for the function that calls this."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        widen_vectors(builder.function)
        return context.get_dummy_value()

    return types.void(), generate


@intrinsic
def running_sum(typing: Any, total: Any, term: Any) -> Any:
    """`total + term` in the type of `total`, which a loop may regroup in order to vectorise."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*args, flags=["reassoc"])

    return total(total, total), generate


class _AccessGroup(ir.MDValue):  # type: ignore[misc]
    """A `distinct` node, which llvmlite has no way to ask for."""

    __eq__, __hash__ = object.__eq__, object.__hash__  # or a module would take any two for one

    def descr(self, text: list[str]) -> None:
        text.append("distinct !{}\n")


def mark_independent(module: Any, blocks: Any, ends: Any, wishes: dict[str, int]) -> None:
    """Tell LLVM that no turn of the loops that these branches end touches what another writes."""
    hints = [module.add_metadata([f"llvm.loop.{k}", ir.IntType(32)(v)]) for k, v in wishes.items()]
    group = _AccessGroup(module, [], name=str(len(module.metadata)))
    promise = module.add_metadata(["llvm.loop.parallel_accesses", group])
    for instruction in (each for block in blocks for each in block.instructions):
        if isinstance(instruction, ir.LoadInstr | ir.StoreInstr):
            instruction.set_metadata("llvm.access.group", group)
    for branch in ends:
        loop = module.add_metadata([branch.parent.name, *hints])
        # LLVM knows a loop's node by its naming itself.
        loop.operands = (loop, *hints, promise)
        branch.set_metadata("llvm.loop", loop)


@intrinsic
def independent_loops_above(typing: Any, has_sums: Any) -> Any:
    """Promise that in the loops before this call, no turn reads what another writes.

    They then stay vectorised when a result overwrites an input. They also work on two vectors at a
    time: a polynomial is one long chain of dependent steps, and a second chain fills the gaps.
    `has_sums` is a constant. A float64 total would halve the lanes, if they were not then given.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        blocks, wishes = builder.function.blocks, {"interleave.count": 2}
        if has_sums.literal_value:
            wishes["vectorize.width"] = 16 if has_feature("avx512f") else 8
        ends = [
            block.terminator
            for position, block in enumerate(blocks)
            if isinstance(block.terminator, ir.Branch)
            and block.terminator.operands[0] in blocks[1:position]
        ]
        mark_independent(builder.module, blocks, ends, wishes)
        return context.get_dummy_value()

    return (types.void(has_sums), generate) if isinstance(has_sums, types.Literal) else None
