"""Gradients of ops in a narrow dtype, computed in float32 as their results are."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from framework.api.tensor import Tensor
from framework.autodiff.graph import (
    Backward,
    ByKernel,
    Tracked,
    record,
    record_all,
    shared_backward,
)
from framework.autodiff.nested import Rule, as_leaves, gradients_at, tracked_among
from framework.trait.dtypes import is_narrow, working_dtype


def widens_gradient(rule: Rule) -> Rule:
    """For a narrow result, `backward` runs the rule again in float32, and rounds only at the end.

    Widening the rule's saved values would not do: the op's result has been rounded, and may even
    have overflowed where its gradient fits.
    """

    def widened(out: Any, *arguments: Any) -> Any:
        if type(out) is Tracked:
            return _with_wide_gradient(out, *_rerun(rule, arguments)) if _is_narrow(out) else out
        if out and any(map(_is_narrow, out)):
            return _with_wide_gradients(out, *_rerun(rule, arguments))
        return out

    def run(*arguments: Any) -> Any:
        return widened(rule(*arguments), *arguments)

    # Passing `*arguments` on would cost the commonest small ops a twentieth of their time.
    def unary(self: Any, x: Any) -> Any:
        out = rule(self, x)
        return widened(out, self, x) if is_narrow(out.value.dtype) else out

    def binary(self: Any, x: Any, y: Any) -> Any:
        out = rule(self, x, y)
        return widened(out, self, x, y) if is_narrow(out.value.dtype) else out

    has_one_result = rule.__annotations__.get("return") == "Tracked"
    short: dict[int, Callable[..., Any]] = {2: unary, 3: binary} if has_one_result else {}
    return cast(Rule, functools.wraps(rule)(short.get(rule.__code__.co_argcount, run)))


def _with_wide_gradient(out: Tracked, inputs: list[Tracked], backward: Backward) -> Tracked:
    assert out.node is not None and out.node.edges
    if _kernel_stays(out.node.edges[0][1], [out], inputs, backward):
        return out
    return record(out.value, (inputs, backward))


def _with_wide_gradients(outs: Sequence[Tracked], inputs: list[Tracked], backward: Backward) -> Any:
    if _kernel_stays(shared_backward(next(filter(_is_narrow, outs))), outs, inputs, backward):
        return outs
    return record_all([out.value for out in outs], (inputs, backward))


def _kernel_stays(
    kernel: Backward | None, outs: Sequence[Tracked], inputs: list[Tracked], fallback: Backward
) -> bool:
    """A backward kernel computes in float32 anyway, and so stays unless it reads a result."""
    if type(kernel) is not ByKernel or [x for x, _ in kernel.edges] != [x.node for x in inputs]:
        return False
    if any(x is out.value for x in kernel.kernel for out in outs):
        return False
    kernel.fallback = fallback
    return True


def _is_narrow(out: Tracked) -> bool:
    return out.node is not None and is_narrow(out.value.dtype)


def _rerun(
    rule: Callable[..., Any], arguments: Sequence[Any]
) -> tuple[list[Tracked], Callable[[Any], Any]]:
    """The tracked inputs, and the function for their gradients."""

    def backward(grad: Any) -> list[Tensor[Any]]:
        # The dtype that was asked of the result widens too.
        asked = [working_dtype(x) if isinstance(x, np.dtype) else x for x in arguments]
        wide = as_leaves(asked, lambda value: value.cast(working_dtype(value.dtype)))
        return gradients_at(wide, rule(*wide), grad, retain_graph=False)

    return tracked_among(arguments), backward
