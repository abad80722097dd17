"""The gradients of a `loops` op, from its generated kernels: `__backward`, and `__second` for theirs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from framework.api.operands import wrap
from framework.api.tensor import Tensor
from framework.autodiff.batch_rules import is_worth_repeating, looped, spread
from framework.autodiff.graph import Backward, Tracked, record, record_all
from framework.trait.dtypes import Shape, code_of
from framework.trait.packages import kernel_of, shown_name

Gradients = list[Tensor[Any] | None]


def by_loops(
    op: str, derived: Sequence[Tracked | None], *arguments: Any, second: Sequence[int]
) -> Backward:
    """The function for the gradients of `derived`, given the op's arguments one level down.

    `second` has the positions of the arguments that a second derivative may be taken by.
    """
    wanted = _shapes(derived)

    def backward(grad: Any) -> Gradients:
        grads = [
            x for x in (grad if isinstance(grad, tuple) else (grad,)) if code_of(x.dtype) == "f"
        ]
        variables = [*range(len(grads)), *[len(grads) + place for place in second]]

        def twice(shapes: list[Shape | None], arrived: list[Any], given: list[Any]) -> Gradients:
            return _run(
                op,
                "second",
                shapes,
                [*arrived, *given],
                range(len(arrived) + len(given)),
                _no_third(op),
            )

        return _run(op, "backward", wanted, [*grads, *arguments], variables, twice)

    return backward


def _shapes(sources: Sequence[Tracked | None]) -> list[Shape | None]:
    return [x.node.shape if x and x.node else None for x in sources]


def _no_third(op: str) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise RuntimeError(f"{shown_name(op)}: an op of loops has no third derivative")

    return refuse


def _run(
    op: str,
    ending: str,
    wanted: list[Shape | None],
    arguments: list[Any],
    variables: Sequence[int],
    derivative: Callable[[list[Shape | None], list[Any], list[Any]], Gradients],
) -> Gradients:
    """A kernel's results, recorded at each level that tracks one of its arguments."""
    tensors = [x for x in arguments if type(x) is Tensor]
    recorders = [x.backend.recorder for x in tensors if x.backend.recorder]
    if not recorders:
        backend = tensors[0].backend
        given = [x.primitive if type(x) is Tensor else x for x in arguments]
        found = kernel_of(backend, op, f"__{ending}")(wanted, *given)
        return [None if x is None else wrap(backend, x) for x in found]
    autodiff: Any = max(recorders, key=lambda recorder: recorder.level)
    if not autodiff.tracks:
        return _mapped(autodiff.batch, op, ending, wanted, arguments, variables, derivative)
    tracked = [
        x.primitive if type(x) is Tensor and x.backend is autodiff else None for x in arguments
    ]
    values = [
        x if source is None else source.value for x, source in zip(arguments, tracked, strict=True)
    ]
    results = _run(op, ending, wanted, values, variables, derivative)
    present = [x for x in results if x is not None]
    sources = [tracked[place] for place in variables]

    def backward(grad: Any) -> Gradients:
        grads = iter(grad if isinstance(grad, tuple) else (grad,))
        arrived = [None if x is None else next(grads) for x in results]
        return derivative(_shapes(sources), arrived, values)

    inputs = sources, backward
    outs = iter(record_all(present, inputs) if present[1:] else [record(present[0], inputs)])
    return [None if x is None else autodiff.lower(next(outs)) for x in results]


def _mapped(
    batch: Any, op: str, ending: str, wanted: list[Shape | None], arguments: list[Any], *rest: Any
) -> Gradients:
    """Under `vmap`. Each item has its own gradient, even of an input that they share."""
    flags = [
        batch.has(x) and x.primitive.is_batched if type(x) is Tensor else None for x in arguments
    ]
    values = [x.primitive.value if batch.has(x) else x for x in arguments]
    if is_worth_repeating(values, flags):
        shapes = [None if x is None else (batch.size, *x) for x in wanted]
        given = [spread(x, flag, batch.size) for x, flag in zip(values, flags, strict=True)]
        found = _run(op, ending, shapes, given, *rest)
    else:
        found = looped(
            op, lambda *x: _run(op, ending, wanted, [*x], *rest), batch.size, values, flags
        )
    return [None if x is None else batch.entered(x) for x in found]
