"""Handing a composite's work to the kernels that were generated from its body."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from framework.api import operands
from framework.api import tensor as tensor_module
from framework.trait.dtypes import Shape
from framework.trait.moved_rows import moved_shape
from framework.trait.packages import kernel_of
from framework.trait.shapes import are_rows, broadcast_pair

if TYPE_CHECKING:
    from framework.api.tensor import Tensor
    from framework.trait.backend import Backend

Group = Sequence["Tensor[Any] | None"]

# While it is set, every composite runs its body.
bodies_only: ContextVar[bool] = ContextVar("bodies_only", default=False)


class Rows:
    """A call that the backend has kernels for."""

    __slots__ = ("axes", "backend", "kernel", "op", "results", "shape")

    def __init__(
        self, op: str, backend: Backend[Any], kernel: Any, shape: Shape, axes: Shape
    ) -> None:
        self.op, self.backend, self.kernel, self.shape, self.axes = op, backend, kernel, shape, axes

    @property
    def columns(self) -> int:
        return self.shape[-1]

    def run(
        self,
        *arguments: Any,
        results: int = 1,
        unread: Group = (),
        sums: Sequence[int] = (),
        differentiable: bool = True,
    ) -> Sequence[Tensor[Any]] | None:
        """The results, or None if the body must run after all.

        The backward kernel does not read `unread`. The results at `sums` only add up inputs.
        """
        tensor_type, newest = tensor_module.Tensor, None
        for x in arguments:
            if type(x) is tensor_type and (recorder := x.backend.recorder) is not None:
                if newest is None or recorder.level > newest.level:
                    newest = recorder
        self.results = results
        if newest is not None and differentiable:
            found: Sequence[Tensor[Any]] | None = newest.track_rows(self, arguments, unread, sums)
            return found
        if newest is not None:
            arguments = tuple([x.detach() if type(x) is tensor_type else x for x in arguments])
            if any(type(x) is tensor_type and x.backend.recorder for x in arguments):
                return None  # under vmap
        return self.compute(arguments)[0]

    def compute(self, arguments: Sequence[Any]) -> tuple[Sequence[Tensor[Any]] | None, list[Any]]:
        """For arguments that are not tracked: the results, and what the backward kernel takes."""
        tensor_type = tensor_module.Tensor
        given = [x.primitive if type(x) is tensor_type else x for x in arguments]
        found = self.kernel(self.shape, *given)
        if found is None:
            return None, []
        return operands.wrap_all(self.backend, found[: self.results]), list(found[self.results :])


def find_rows(
    op: str,
    *tensors: Tensor[Any] | None,
    whole: Sequence[Group] = (),
    wide: Sequence[Group] = (),
    reduces: bool = True,
    along: Shape = (-1,),
) -> Rows | None:
    """A kernel takes all of `tensors` as broadcast to one shape, which must change no result.

    So each group in `whole`, which a result is made from, must broadcast to all of that shape; and
    each in `wide`, which is reduced, to a whole row. A row has the axes `along`, from `row_axes`.
    """
    backend = next(x for x in tensors if x is not None).backend.base
    if (kernel := kernel_of(backend, op, "__forward")) is None or bodies_only.get():
        return None
    if backend.defers and not reduces:  # its body then joins the chains around it
        return None
    shape = _common_shape(tensors)
    if shape is None or 0 in shape or not along:
        return None
    for group in whole:
        if _common_shape(group) != shape:
            return None
    row = slice(along[0], along[-1] + 1 or None)
    for group in wide:
        if (_common_shape(group) or ())[row] != shape[row]:
            return None
    if along != (-1,):
        shape = moved_shape(shape, along)
        if not all(shape.takes(x.shape) for x in tensors if x is not None):
            return None
    return Rows(op, backend, kernel, shape, along) if not reduces or are_rows(shape) else None


def _common_shape(tensors: Group) -> Shape | None:
    shape: Shape | None = ()
    for x in tensors:
        if x is not None and shape is not None and x.shape != shape:
            shape = broadcast_pair(shape, x.shape)
    return shape
