"""What a loop kernel needs of the compiler beyond `runtime/native.py`."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from framework.backends.numba.runtime.native import intrinsic, widen_vectors

MOST_LANES = 256


@intrinsic
def lane_row(typing: Any, element: Any) -> Any:
    """Space on the stack for one value of each lane."""
    result = types.CPointer(element.instance_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        item = context.get_data_type(element.instance_type)
        with builder.goto_entry_block():
            space = builder.alloca(item, size=cgutils.intp_t(MOST_LANES))
        space.align = 64
        return space

    return result(element), generate


@intrinsic
def arrays_are_apart(typing: Any) -> Any:
    """Promise that an array which this function writes to is no other of its arguments."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        widen_vectors(builder.function)
        for argument in builder.function.args:
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")
        return context.get_dummy_value()

    return types.void(), generate


class Dropped(NamedTuple):
    """In place of an array that is not wanted, so that the compiler drops the work for it."""

    unused: int = 0


@extending.overload(operator.getitem, jit_options={"forceinline": True})
def _load_nothing(source, index):  # type: ignore[no-untyped-def]
    return (lambda source, index: 0) if getattr(source, "instance_class", None) is Dropped else None


@extending.overload(operator.setitem, jit_options={"forceinline": True})
def _store_nothing(target, index, value):  # type: ignore[no-untyped-def]
    is_dropped = getattr(target, "instance_class", None) is Dropped
    return (lambda target, index, value: None) if is_dropped else None
