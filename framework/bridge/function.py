"""A call as a node of PyTorch's autograd and of `torch.func`. Its derivatives are calls too."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._dynamo.types import FrameAction, FrameExecStrategy
from torch.autograd import forward_ad

from framework.bridge.calls import Call, Flags
from framework.bridge.operators import Operator
from framework.bridge.running import Outline, Run, Tape

_C = torch._C
_WORTH_FREEING = 1 << 12
_LARGE_ITEM = (1 << 15, 1 << 22)  # elements, on a CPU and on a GPU
_requires_grad = operator.attrgetter("requires_grad")


def _all_but(*keys: str) -> int:
    masks: list[int] = [_C.DispatchKeySet(getattr(_C.DispatchKey, key)).raw_repr() for key in keys]
    return ~functools.reduce(int.__or__, masks)


_SPECIAL_MODES = _all_but("BackendSelect", "ADInplaceOrView")
_SPECIAL_TENSORS = _all_but(
    "ADInplaceOrView", *[role + x for role in ("", "Autograd", "Autocast") for x in ("CPU", "CUDA")]
)
_PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)


def untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `torch.compiler.disable`, at no cost to a call.

    Past a graph break Dynamo takes every function that runs, and would rewrite our NumPy code.
    """
    skip = FrameAction.SKIP
    _C._dynamo.eval_frame.set_code_exec_strategy(function.__code__, FrameExecStrategy(skip, skip))
    return function


def are_plain(tensors: Sequence[Any]) -> bool:
    """Whether they hold their values, and nothing traces or transforms the code that is running.

    Such a call need not go through PyTorch's dispatcher, which costs more than a small kernel.
    """
    if _C._dispatch_tls_local_include_set().raw_repr() & _SPECIAL_MODES:
        return False
    for x in tensors:
        if type(x) not in _PLAIN_TYPES or _C._dispatch_keys(x).raw_repr() & _SPECIAL_TENSORS:
            return False
    return True


@functools.cache
def operator_of(op: Callable[..., Any]) -> Operator:
    return Operator(op, lambda call, tensors: Step(call).apply(tensors, False))


class Step:
    """One use of a call, with what its derivative needs so as not to compute it again.

    `source` is the step that this one is the derivative of.
    """

    __slots__ = (
        "call",
        "is_plain",
        "items",
        "kept",
        "outline",
        "source",
        "tape",
        "wanted",
        "watched",
    )

    outline: Outline

    def __init__(self, call: Call, source: Step | None = None, wanted: Flags = ()) -> None:
        self.call, self.source, self.wanted = call, source, wanted
        self.tape: Tape | None = None
        self.watched: Sequence[tuple[Any, int]] = ()  # each result, with its version
        self.kept: Sequence[Any] = ()  # in a graph that is being traced, in place of those two
        self.items: Sequence[Step] = ()  # under vmap, in place of all three

    def apply(self, tensors: Sequence[Any], is_plain: bool) -> Sequence[Any]:
        """Plain tensors may take the short way."""
        self.is_plain = is_plain
        if _C.is_grad_enabled():
            needed = tuple(map(_requires_grad, tensors))
            if self.wanted:
                needed = tuple(map(operator.or_, needed, self.wanted))
            self.wanted = needed if True in needed else ()
        results: Sequence[Any]
        if not is_plain:
            results = Bridged.apply(self, *tensors)
        elif self.wanted or forward_ad._current_level >= 0:
            results = _apply_plainly(self, *tensors)
        else:
            results = self.compute(tensors)
        return results

    def compute(self, tensors: Sequence[Any]) -> list[Any]:
        source, self.source = self.source, None
        wanted = () if self.call.derivatives else self.wanted
        if not (self.is_plain or are_plain(tensors)):
            keeps = bool(wanted) and _can_keep_in_graph(tensors)
            results, self.outline = operator_of(self.call.op).compute(
                self.call, tensors, wanted, keeps, source.kept if source else ()
            )
            self.kept = [x.detach() for x in results] if keeps else ()
            return results[:-1] if keeps else results
        run = Run(self.call, tensors, wanted, source.sound_tape() if source else None)
        self.outline = run.outline
        if run.seed is not None:
            self.call = self.call._replace(seed=run.seed)
        # Checkpointing and offloading hook the saved tensors, to free what a tape would hold on to.
        if run.tape and _C._autograd._top_saved_tensors_default_hooks(False) is None:
            self.tape, self.watched = run.tape, [*map(_watch, run.results)]
        return run.results

    def by_parts(self, call: Call, parts: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """Under vmap: the results of a step for each list of tensors."""
        sources = self.source.items if self.source else ()
        self.items = [
            Step(call, sources[index] if len(sources) == len(parts) else self.source, self.wanted)
            for index in range(len(parts))
        ]
        results = [
            x.apply(part, are_plain(part)) for x, part in zip(self.items, parts, strict=True)
        ]
        self.outline, self.source = self.items[0].outline, None
        return results

    def sound_tape(self) -> Tape | None:
        """None if a result has been written to, as the tape may read it."""
        for x, version in self.watched:
            if x._version != version:
                self.tape = None
        return self.tape


def _watch(result: Any) -> tuple[Any, int]:
    """A tensor that counts the writes to a result, and holds neither its node nor much memory."""
    watcher = result.detach()
    if result.numel() >= _WORTH_FREEING:
        watcher.data = result.new_empty(0)
    return watcher, watcher._version


def _can_keep_in_graph(tensors: Sequence[Any]) -> bool:
    """Only while both passes are traced; and Inductor's CUDA graphs must know of all live memory."""
    if _C._get_dispatch_mode(_C._TorchDispatchModeKey.FUNCTIONAL) is None:
        return False
    config = sys.modules.get("torch._inductor.config")
    return not (tensors[-1].is_cuda and config and config.triton.cudagraphs)


def _derivative(
    call: Call, source: Step | None, inputs: Sequence[Any], wanted: Flags, grads: Sequence[Any]
) -> list[Any]:
    """A gradient or None for each input, from one or None for each result."""
    used = tuple([place for place, grad in enumerate(grads) if grad is not None])
    if not used or True not in wanted:
        return [None] * len(wanted)
    tensors = [*inputs, *map(grads.__getitem__, used)]
    found = iter(Step(call.derived(wanted, used), source).apply(tensors, are_plain(tensors)))
    return [next(found) if is_wanted else None for is_wanted in wanted]


def _tangents(
    call: Call, inputs: Sequence[Any], moves: Sequence[Any], results: Sequence[Any]
) -> list[Any]:
    """A gradient is linear in the results' gradients, so its derivative by those is the jvp."""
    seeds = {place: torch.zeros_like(x) for place, x in enumerate(results) if x.is_floating_point()}
    gradient = call.derived(tuple([x is not None for x in moves]), tuple(seeds))
    by_seeds = (False,) * len(inputs) + (True,) * len(seeds)
    given = [x for x in moves if x is not None]
    found = _derivative(gradient, None, [*inputs, *seeds.values()], by_seeds, given)
    return [*map(dict(zip(seeds, found[len(inputs) :], strict=True)).get, range(len(results)))]


def _tangents_of_gradients(call: Call, tensors: Sequence[Any], moves: Sequence[Any]) -> list[Any]:
    """A Hessian is symmetric, so this takes no third derivative, which an op of loops lacks."""
    (wanted, used), function = (
        call.derivatives[-1],
        call._replace(derivatives=call.derivatives[:-1]),
    )
    count, parts = len(wanted), []
    if given := [x for x in moves[:count] if x is not None]:
        gradient = function.derived(tuple([x is not None for x in moves[:count]]), used)
        parts.append(_derivative(gradient, None, tensors, wanted + (False,) * len(used), given))
    grads = dict(zip(used, moves[count:], strict=True))
    by_result = [*map(grads.get, range(max(used) + 1))]
    parts.append(_derivative(function, None, tensors[:count], wanted, by_result))
    columns = [[x[i] for x in parts if x[i] is not None] for i in range(count) if wanted[i]]
    return [functools.reduce(torch.add, column) for column in columns]


class Bridged(torch.autograd.Function):  # type: ignore[misc]
    """`torch.func` differentiates only such a class, and not an operator's registered formula."""

    @staticmethod
    def forward(step: Step, *tensors: Any) -> tuple[Any, ...]:
        return tuple(step.compute(tensors))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Any, ...]) -> None:
        step = ctx.step = inputs[0]
        tensors = inputs[1:]
        ctx.save_for_backward(*tensors)
        ctx.set_materialize_grads(False)
        if not step.is_plain or forward_ad._current_level >= 0:
            ctx.save_for_forward(*tensors, *output)
        # A jvp, or another level of `torch.func`, may follow other inputs than the op was told of.
        constant = step.outline.constant
        if constant and ctx.needs_input_grad[1:] == step.wanted and forward_ad._current_level < 0:
            ctx.mark_non_differentiable(*[output[place] for place in constant])

    @staticmethod
    @untraced
    def backward(ctx: Any, *grads: Any) -> tuple[Any, ...]:
        step, wanted = ctx.step, ctx.needs_input_grad[1:]
        return None, *_derivative(step.call, step, ctx.saved_tensors, wanted, grads)

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Any) -> tuple[Any, ...]:
        call, saved = ctx.step.call, ctx.saved_tensors
        inputs, results = saved[: len(tangents)], saved[len(tangents) :]
        moves = [x if x is not None and x.is_floating_point() else None for x in tangents]
        if call.derivatives:
            return tuple(_tangents_of_gradients(call, inputs, moves))
        return tuple(_tangents(call, inputs, moves, results))

    @staticmethod
    def vmap(info: Any, axes: Sequence[Any], step: Step, *tensors: Any) -> tuple[Any, Any]:
        if _is_best_whole(step.call, tensors, axes[1:], info.batch_size):
            call, inputs = _whole_batch(step.call, tensors, axes[1:], info.batch_size)
            (results,) = step.by_parts(call, [inputs])
            return tuple(results), (0,) * len(results)
        count = max(info.batch_size, 1)  # an empty batch runs one item, for its shapes
        columns = [_items(x, axis, count) for x, axis in zip(tensors, axes[1:], strict=True)]
        found = step.by_parts(step.call, [*zip(*columns, strict=True)])
        stacks = [torch.stack(each) for each in zip(*found, strict=True)]
        return tuple([x if info.batch_size else x[:0] for x in stacks]), (0,) * len(stacks)


def _is_best_whole(call: Call, tensors: Sequence[Any], axes: Sequence[Any], size: int) -> bool:
    """Our `vmap` runs a composite's body, so large items gain more from their kernels.

    Each item of a random op has a seed of its own, from which its gradient must draw again. If only
    gradients are mapped, as in a Jacobian, the items share what one forward pass kept.
    """
    own = zip(tensors[: call.input_count], axes, strict=False)
    sizes = [x.numel() for x, axis in own if axis is not None]
    if call.seed is not None or not sizes:
        return False
    return bool(max(sizes) <= size * _LARGE_ITEM[tensors[0].is_cuda])


def _whole_batch(
    call: Call, tensors: Sequence[Any], axes: Sequence[Any], size: int
) -> tuple[Call, list[Any]]:
    """The items' own gradients are the batch's, once each has its own view of what is differentiated."""
    count = call.input_count or len(tensors)
    flags = [
        axis is not None or place >= count or any(x.wanted[place] for x in call.derivatives)
        for place, axis in enumerate(axes)
    ]
    inputs = [
        x.movedim(axis, 0) if axis is not None else x.expand(size, *x.shape) if is_mapped else x
        for x, axis, is_mapped in zip(tensors, axes, flags, strict=True)
    ]
    return call._replace(maps=(*call.maps, tuple(flags[:count]))), inputs


def _items(x: Any, axis: int | None, count: int) -> Sequence[Any]:
    if axis is None:
        return [x] * count
    items: Sequence[Any] = x.unbind(axis) if x.shape[axis] else [x.sum(axis, dtype=x.dtype)]
    return items


# `Function.apply` less its binding of arguments and its search for transforms, which take 15 us.
_apply_plainly = super(torch.autograd.Function, Bridged).apply
