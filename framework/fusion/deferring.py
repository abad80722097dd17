"""From one op's call to a deferred value, or to the finding that it had better run now."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from framework.fusion.backlog import Backlog
from framework.fusion.graph import Node, Value, View, Work
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, code_of, scalar_array
from framework.trait.fusing import Fold, Fuser
from framework.trait.shapes import as_axes, reduced_shape
from framework.trait.stand_ins import FoldCall, StandIn
from framework.trait.widening import Widened

_MAX_FORMS = 4096


class Deferrer:
    """Each method that returns None leaves the op to the inner backend."""

    def __init__(self, inner: Backend[Any], fuser: Fuser[Any], min_size: int) -> None:
        self._inner, self.min_size = inner, min_size
        self.fuser, self.backlog = fuser, Backlog(inner, fuser)
        self._signature = functools.cache(fuser.signature)
        self._form_of = functools.lru_cache(_MAX_FORMS)(self._find_form)
        self._casts = functools.cache(fuser.can_cast)

    def settle(self, values: Iterable[Value], only_folds: bool = False) -> None:
        """Give each value its `data`."""
        missing = [value for value in values if value.data is None]
        nodes = [node for value in missing if (node := _origin(value).node) is not None]
        self.backlog.compute(nodes, only_folds)
        for value in missing:
            self._fill(value)

    def _fill(self, value: Value) -> Any:
        if value.data is None:
            if (view := value.view) is not None:
                make = self._inner._expand if view.expands else self._inner._reshape
                value.data = make(self._fill(view.source), value.shape)
            elif value.node is not None:
                value.data = value.node.data
        return value.data

    def expand(self, x: Value, shape: Shape) -> Value:
        """Ops on the result work on `x`, and so only once for each of its elements."""
        if shape == x.shape:
            return x
        expanded = Value(None, shape, x.dtype)
        expanded.view = View(_compact(x), expands=True)
        return expanded

    def reshape(self, x: Value, shape: Shape) -> Value | None:
        """Put off, so that the sum for a broadcast input's gradient can share the others' kernel."""
        if shape == x.shape:
            return x
        if _deferred(x) is None:
            return None
        reshaped = Value(None, shape, x.dtype)
        reshaped.view = View(x, expands=False)
        return reshaped

    def cast(self, x: Value, dtype: DType) -> Value | None:
        if dtype == x.dtype:
            return x
        source = _compact(x)
        if math.prod(source.shape) >= self.min_size and self._casts(x.dtype, dtype):
            work = Work(None, (self._operand(source, math.prod(source.shape)),))
            return self.expand(self.backlog.defer(work, source.shape, dtype), x.shape)
        if source is x:
            return None
        self.settle([source], only_folds=True)
        return self.expand(
            Value(self._inner.cast(source.data, dtype), source.shape, dtype), x.shape
        )

    def widened(self, x: Widened) -> Value | None:
        """A chain is extended by the cast, for a fold to close. The inner backend widens the rest."""
        return self.cast(x.source, x.dtype) if _chain(x.source) is not None else None

    def apply(
        self, function: Any, operands: Sequence[Any], dtype: DType | None = None
    ) -> Value | None:
        """`dtype` is the result's, if it is to keep more digits than it would be stored with."""
        given: list[Any] = []
        forms: tuple[Any, ...] = ()
        for x in operands:
            if type(x) is not Value:
                if isinstance(x, int | float):
                    given.append(x)
                    forms += (None,)
                    continue
                if type(x) is not np.ndarray or x.shape:
                    return None
                x = Value(self._inner.from_host(x), (), x.dtype)
            source = x if x.view is None else _compact(x)
            given.append(source)
            forms += ((x.dtype, source.shape, x.shape),)
        shape, full, size, signature = self._form_of(function, forms)
        if signature is not None:
            nodes = [
                self._operand(x, size) if type(x) is Value else scalar_array(x, computed)
                for x, computed in zip(given, signature[0], strict=True)
            ]
            stored = signature[1] if dtype is None else dtype
            result = self.backlog.defer(Work(function, tuple(nodes)), shape, stored)
        elif shape != full and dtype is None:
            result = self._run_now(function, given)
        else:
            return None
        return result if shape == full else self.expand(result, full)

    def _find_form(self, function: Any, forms: tuple[Any, ...]) -> tuple[Shape, Shape, int, Any]:
        """The shape to compute in, the one to expand to, the first's size, and any signature."""
        tensors = [form for form in forms if form is not None]
        shape = np.broadcast_shapes(*[form[1] for form in tensors])
        full, size = np.broadcast_shapes(*[form[2] for form in tensors]), math.prod(shape)
        dtypes = tuple(None if form is None else form[0] for form in forms)
        signature = self._signature(function, dtypes) if size >= self.min_size else None
        return shape, full, size, signature

    def _run_now(self, function: Any, operands: list[Any]) -> Value:
        self.settle([x for x in operands if type(x) is Value], only_folds=True)
        data = function(*[x.data if type(x) is Value else x for x in operands])
        return Value(data, self._inner.shape_of(data), self._inner.dtype_of(data))

    def _operand(self, x: Value, size: int) -> Node:
        """A smaller chain is stored first, or it would be computed again for each repeat."""
        node = x.node
        if node is not None:
            work = node.work
            if work is None or (work.fold is None and node.size == size):
                return node
        if x.data is None:
            self.settle([x], only_folds=True)
        return self.backlog.input(x)

    def fold(self, call: FoldCall) -> Value | None:
        if not all(type(x) is Value for x in call.inputs):
            return None
        numbers = [x for step in (call.combine, call.finish) if step for x in step.numbers]
        if any(isinstance(x, StandIn) for x in numbers):
            return None
        x = call.inputs[0]
        # On one stored input, the backend's own reduction is a single pass already.
        if len(call.inputs) == 1 and _chain(x) is None:
            return None
        if all(_compact(each).shape != x.shape for each in call.inputs):
            return None
        if math.prod(x.shape) < self.min_size or (dtypes := self._fold_dtypes(call)) is None:
            return None
        combined, result = dtypes
        if call.map is not None:
            # As the backend does it: a lone input's `map` is not rounded before it is combined.
            unrounded = combined if len(call.inputs) == 1 else None
            x = self.apply(call.map.function, [*call.inputs, *call.map.numbers], unrounded)
        if x is None or (source := _chain(x)) is None:
            return None
        axes = as_axes(call.dim, len(x.shape))
        fold = Fold(axes, call.keepdim, call.combine, call.finish, call.init, result)
        shape = reduced_shape(x.shape, axes, call.keepdim)
        return self.backlog.defer(Work(None, (source,), fold), shape, result)

    def _fold_dtypes(self, call: FoldCall) -> tuple[DType, DType] | None:
        """The one that elements are combined in, and the result's."""

        def signature(step: Any, *dtypes: DType) -> tuple[Sequence[DType], DType] | None:
            return self._signature(step.function, dtypes + (None,) * len(step.numbers))

        stored = call.inputs[0].dtype
        if call.map is not None:
            if (mapping := signature(call.map, *[x.dtype for x in call.inputs])) is None:
                return None
            stored = mapping[1]
        if (combining := signature(call.combine, stored, stored)) is None:
            return None
        combined = combining[0][0]
        if call.finish is None:
            return combined, stored
        if (finishing := signature(call.finish, combined)) is None:
            return None
        return combined, stored if code_of(finishing[1]) == code_of(stored) else finishing[1]


def _compact(x: Value) -> Value:
    view = x.view
    return view.source if view is not None and view.expands else x


def _origin(x: Value) -> Value:
    while x.data is None and x.view is not None:
        x = x.view.source
    return x


def _deferred(x: Value) -> Node | None:
    return x.node if x.node is not None and x.node.work is not None else None


def _chain(x: Value) -> Node | None:
    """The node of a deferred elementwise op."""
    node = x.node
    work = None if node is None else node.work
    return node if work is not None and work.fold is None else None
