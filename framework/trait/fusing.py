"""What a backend implements so that `fw.Fusion` can run chains of its ops as single kernels.

A generated kernel method only picks a scalar function and calls it: `return exp_scalar(x)`. Fusion
runs such a method on stand-ins (`stand_ins.py`), notes the calls, and later hands the backend a
`Program` of them. The backend has a method `fuser()`, which returns its `Fuser`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple

from framework.trait.backend import P
from framework.trait.dtypes import DType, Scalar, Shape


class Input(NamedTuple):
    """An argument of a program.

    An "array" is a primitive of any layout that broadcasts to the program's shape, a "scalar" is
    a 0-d primitive, and a "number" is a 0-d NumPy array.
    """

    form: Literal["array", "scalar", "number"]
    dtype: DType


class Apply(NamedTuple):
    """A scalar function of earlier values, or a cast of one if `function` is None.

    The result is rounded or wrapped to `dtype`, as if it had been stored.
    """

    function: Any
    operands: tuple[int, ...]
    dtype: DType


class Program(NamedTuple):
    """Straight-line code for one element. It has no sizes or data, so it is a kernel's key."""

    # Each refers to those before it by position. The inputs take the arguments in order.
    values: tuple[Input | Apply, ...]
    outputs: tuple[int, ...]


class Fold(NamedTuple):
    """What a generated reduction passed to `Fuser.fold`, less its inputs and its `map`."""

    axes: tuple[int, ...]  # sorted, and at least one
    keepdim: bool
    combine: Any
    finish: Any
    init: Scalar | None
    dtype: DType  # of the result


class Fuser(ABC, Generic[P]):
    """Compiles and runs programs. Any thread may call it."""

    # With fewer elements than this, an op is quicker on its own than as part of a chain.
    min_size: int = 2
    # To fuse closing reductions: the function that generated reductions call, as
    # `fold(inputs, dim, keepdim, combine=, map=, finish=, init=)`, and the class of the last
    # three, which has the attributes `function` and `numbers`. Given stand-ins, it returns a `FoldCall`.
    fold: Any = None
    step: Any = None

    @abstractmethod
    def is_scalar_function(self, candidate: object) -> bool:
        """Whether this global of a module of kernels is one. It must be hashable.

        Calling it with primitives and Python numbers runs it on its own, and gives a primitive.
        With a `StandIn` among them, it returns a `Call`.
        """

    @abstractmethod
    def signature(
        self, function: Any, dtypes: tuple[DType | None, ...]
    ) -> tuple[Sequence[DType], DType] | None:
        """The dtype that each operand is computed in, and the one that the result is stored in.

        A Python number's dtype is given as None. To have the call run on its own, return None.
        Fusion remembers the answer.
        """

    def can_cast(self, source: DType, target: DType) -> bool:
        """Whether a program may have this cast."""
        return True

    @abstractmethod
    def run(
        self, program: Program, arguments: Sequence[Any], shape: Shape, folds: Sequence[Fold]
    ) -> list[P]:
        """A new primitive for each output, computed over `shape`, which is not empty.

        The last `len(folds)` outputs are reduced, all over the same axes. Without `fold`, none is.
        """
