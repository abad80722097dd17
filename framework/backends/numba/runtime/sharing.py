"""The compiled side of threading: threads take blocks of one job at a time from a shared queue.

No step takes the GIL or a lock, so handing out work costs about a microsecond. Waking a Python
thread for each kernel costs as much as a hundred thousand additions.
"""

from __future__ import annotations

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from framework.backends.numba.runtime.jit import callback, inline, kept, kernel
from framework.backends.numba.runtime.native import TRIPLE, call, intrinsic, pointer, stack_space

# The words of the queue. `UNCLAIMED` has the first piece in its high half and the end in its low.
POSTED, UNCLAIMED, AWAKE, ALLOWED, YIELD, QUEUE_WORDS = range(6)
# The words of a job. Its function takes the closure, a start and a stop, and gives 0 if it worked.
FUNCTION, CLOSURE, COUNT, PIECES, FINISHED, FAILED, JOB_WORDS = range(7)
# The words of a loan of OpenMP's threads: `GOMP_parallel`, `join`, how many there are, and may work.
START, JOIN, MEMBERS, WORKERS = range(4)
_HALF = 32
# A millisecond or two: longer than the Python between two kernels, and short next to a time slice.
_IDLE_TURNS, _TURNS_PER_YIELD = 30_000, 100


def _word(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, address.type.as_pointer()), [index])


@intrinsic
def _read(typing: Any, address: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_word(builder, *args), "seq_cst", 8)

    return types.intp(types.intp, types.intp), generate


@intrinsic
def _add(typing: Any, address: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _word(builder, *args[:2]), args[2], "seq_cst")

    return types.intp(*[types.intp] * 3), generate


@intrinsic
def _replace(typing: Any, address: Any, index: Any, old: Any, new: Any) -> Any:
    """Whether the word was `old`, and so is now `new`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        outcome = builder.cmpxchg(_word(builder, *args[:2]), *args[2:], "seq_cst", "seq_cst")
        return builder.extract_value(outcome, 1)

    return types.boolean(*[types.intp] * 4), generate


@intrinsic
def _relax(typing: Any) -> Any:
    """Leave a shared core's resources to its other thread for a moment."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if TRIPLE.startswith("x86"):
            form = ir.FunctionType(ir.VoidType(), [])
            pause = cgutils.get_or_insert_function(builder.module, form, "llvm.x86.sse2.pause")
            builder.call(pause, [])
        return context.get_dummy_value()

    return types.void(), generate


@inline
def _wait(queue: int, turn: int) -> None:
    """Now and then it yields, so that any other thread that wants this core gets it."""
    _relax()
    if turn % _TURNS_PER_YIELD == 0:
        call(_read(queue, YIELD), ())


@inline
def _run(job: int, start: int, stop: int) -> None:
    if call(_read(job, FUNCTION), (_read(job, CLOSURE), start, stop)):
        _add(job, FAILED, 1)


@inline
def _bound(count: int, piece: int, pieces: int) -> int:
    """Where a piece starts. Long ones start on a cache line, so that vector stores stay aligned."""
    bound = count * piece // pieces
    return bound & -64 if piece < pieces and count > 4096 * pieces else bound


@inline
def _take_piece(queue: int, from_front: bool) -> bool:
    """The caller and its helpers start at opposite ends, so each meets the data it last cached."""
    left = _read(queue, UNCLAIMED)
    first, end = left >> _HALF, left & ((1 << _HALF) - 1)
    if first >= end:
        return False
    if _replace(queue, UNCLAIMED, left, left + (1 << _HALF) if from_front else left - 1):
        # The job cannot end, or give way to another, before this piece does.
        job, piece = _read(queue, POSTED), first if from_front else end - 1
        count, pieces = _read(job, COUNT), _read(job, PIECES)
        _run(job, _bound(count, piece, pieces), _bound(count, piece + 1, pieces))
        _add(job, FINISHED, 1)
    return True


def _share(queue: int, job: int) -> None:
    if not _replace(queue, POSTED, 0, job):  # another Python thread has the helpers
        _run(job, 0, _read(job, COUNT))
        return
    _replace(queue, UNCLAIMED, _read(queue, UNCLAIMED), _read(job, PIECES))
    idle = 0
    while _read(job, FINISHED) < _read(job, PIECES):
        if not _take_piece(queue, True):
            idle += 1
            _wait(queue, idle)
    _replace(queue, POSTED, job, 0)


def _serve(queue: int) -> None:
    _add(queue, AWAKE, 1)
    idle = 0
    while idle < _IDLE_TURNS and _read(queue, AWAKE) <= _read(queue, ALLOWED):
        idle = 0 if _take_piece(queue, False) else idle + 1
        if idle:
            _wait(queue, idle)
    _add(queue, AWAKE, -1)


def _join(queue: int) -> None:
    place = _add(queue, AWAKE, 1)
    is_needed = place < _read(queue, ALLOWED)
    while is_needed:
        is_needed = _take_piece(queue, place == 0)


def _share_on_loan(loan: int, job: int) -> None:
    queue = stack_space(8 * QUEUE_WORDS)
    words = pointer(queue, np.intp)
    words[POSTED], words[UNCLAIMED] = job, _read(job, PIECES)
    words[AWAKE], words[ALLOWED] = 0, _read(loan, WORKERS)
    call(_read(loan, START), (_read(loan, JOIN), queue, _read(loan, MEMBERS), 0))


@kept
def compiled_join() -> Any:
    """`join(queue)` is what each of OpenMP's threads runs: it takes pieces until none is left."""
    return callback(_join, numba.intp)


@kept
def compiled_share_on_loan() -> Any:
    """As `share`, in one parallel region of OpenMP. It takes a loan in place of the queue."""
    return callback(_share_on_loan, numba.intp, numba.intp)


@kept
def compiled_share() -> Any:
    """`share(queue, job)` posts a job, works on it, and returns when all of it is done."""
    return callback(_share, numba.intp, numba.intp)


@kept
def compiled_serve() -> Any:
    """`serve(queue)` takes pieces of jobs until none has come for a while, or too many serve."""
    return callback(_serve, numba.intp)


@intrinsic
def _close_over(typing: Any, address: Any, arguments: Any) -> Any:
    """A job's function and closure for the compiled kernel at `address`."""
    parameters = (*arguments, types.intp, types.intp)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word, convention = args[0].type, context.call_conv
        closure = cgutils.alloca_once_value(builder, cgutils.make_anonymous_struct(builder, args))
        form = ir.FunctionType(ir.IntType(32), [word] * 3)
        function = ir.Function(builder.module, form, f"{builder.function.name}.piece")
        function.linkage = "internal"
        inner = ir.IRBuilder(function.append_basic_block())
        held = inner.load(inner.inttoptr(function.args[0], closure.type))
        pointer_type = convention.get_function_type(types.none, parameters).as_pointer()
        callee = inner.inttoptr(inner.extract_value(held, 0), pointer_type)
        callee.args = [ir.Argument(function, kind) for kind in pointer_type.pointee.args]
        values = cgutils.unpack_tuple(inner, inner.extract_value(held, 1), len(arguments))
        values += function.args[1:]
        status, _ = convention.call_function(inner, callee, types.none, parameters, values)
        inner.ret(inner.zext(status.is_error, ir.IntType(32)))
        words = [builder.ptrtoint(value, word) for value in (function, closure)]
        return context.make_tuple(builder, signature.return_type, words)

    return types.UniTuple(types.intp, 2)(types.intp, arguments), generate


@kernel
def launch(share: int, queue: int, address: int, count: int, pieces: int, arguments: Any) -> int:
    """Share out the kernel at `address`; give the number of pieces that failed.

    It knows the kernel only by its address, so all kernels of one signature share its compilation.
    """
    space = stack_space(8 * JOB_WORDS)
    job = pointer(space, np.intp)
    job[FUNCTION], job[CLOSURE] = _close_over(address, arguments)
    job[COUNT], job[PIECES], job[FINISHED], job[FAILED] = count, pieces, 0, 0
    call(share, (queue, space))
    return _read(space, FAILED)  # type: ignore[no-any-return]
