"""An op as one of PyTorch's operators, which its tracers and compilers put in their graphs."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

import torch

from framework.bridge.calls import Call, Flags, parsed
from framework.bridge.running import Outline, Run, Tape, device_of, places_of
from framework.bridge.shapes import result_shapes

LIBRARY = torch.library.Library("framework", "FRAGMENT")
# With `keeps`, one more result holds the tape. A derivative gets the results back as `kept`.
_SCHEMA = (
    "(Tensor[] tensors, SymInt[] sizes, str call, bool[] wanted, bool keeps, Tensor[] kept)"
    " -> Tensor[]"
)
_MOST_OUTLINES = 4096
_names: set[str] = set()


def _new_name(op: Callable[..., Any]) -> str:
    """The same in every process, so that a saved graph finds it; unless a module was reloaded."""
    module = str(op.__module__)
    home = "" if module == "framework" or module.startswith("framework.api.") else f"{module}__"
    stem = re.sub(r"\W", "_", f"op_{home}{op.__name__}", flags=re.ASCII)
    names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in _names)
    _names.add(name)
    return name


class Operator:
    """One serves all of an op's calls and derivatives. Its results are new, and in C order."""

    def __init__(self, op: Callable[..., Any], tracked: Callable[[Call, list[Any]], Any]) -> None:
        """`tracked` computes a call so that autograd records it."""
        self._op, self._tracked, self.name = op, tracked, _new_name(op)
        self._outlines: dict[tuple[str, Flags], Outline] = {}
        LIBRARY.define(self.name + _SCHEMA, tags=[torch.Tag.pt2_compliant_tag])
        LIBRARY.impl(self.name, self._real, "CompositeExplicitAutograd")
        LIBRARY.impl(self.name, self._differentiable, "Autograd")
        torch.library.register_fake(f"framework::{self.name}", self._fake, lib=LIBRARY)
        self._overload = getattr(torch.ops.framework, self.name).default

    def compute(
        self, call: Call, tensors: Sequence[Any], wanted: Flags, keeps: bool, kept: Sequence[Any]
    ) -> tuple[list[Any], Outline]:
        text = call.text()
        results = self._untracked([*tensors], [*call.sizes], text, [*wanted], keeps, [*kept])
        return results, Outline(tuple) if call.derivatives else self._outlines[text, wanted]

    def _untracked(self, *arguments: Any) -> list[Any]:
        with torch._C._AutoDispatchBelowAutograd():
            results: list[Any] = self._overload(*arguments)
        return results

    def _note(self, text: str, wanted: Flags, outline: Outline) -> None:
        """For `compute`, as an operator can only give tensors."""
        if len(self._outlines) > _MOST_OUTLINES:
            del self._outlines[next(iter(self._outlines))]
        self._outlines[text, wanted] = outline

    def _differentiable(
        self, tensors: list[Any], sizes: list[Any], text: str, wanted: Any, keeps: bool, kept: Any
    ) -> list[Any]:
        """For a graph that is run again with gradients, as an exported one may be."""
        is_tracked = torch.is_grad_enabled() and any(x.requires_grad for x in tensors)
        if not is_tracked and torch.autograd.forward_ad._current_level < 0:
            return self._untracked(tensors, sizes, text, wanted, keeps, kept)
        results = self._tracked(parsed(self._op, text, sizes), tensors)
        return [*results, _ticket(tensors)] if keeps else [*results]

    def _real(
        self, tensors: list[Any], sizes: list[int], text: str, wanted: Any, keeps: bool, kept: Any
    ) -> list[Any]:
        call, wanted = parsed(self._op, text, sizes), tuple(wanted)
        if layouts := {x.layout for x in tensors} - {torch.strided}:
            raise TypeError(f"{call.name}: takes no {layouts.pop()} tensor; call .to_dense() first")
        run = Run(call, tensors, wanted, _tape_in(kept), in_c_order=True)
        if run.seed is not None:  # its gradient could not draw the same numbers
            raise RuntimeError(
                f"{call.name}: it drew random numbers, which it did not on made-up data; so it "
                "cannot be traced"
            )
        self._note(text, wanted, run.outline)
        if not keeps:
            return run.results
        ticket = _ticket(tensors)
        ticket.untyped_storage().framework_tape = run.tape, places_of(run.results)
        return [*run.results, ticket]

    def _fake(
        self, tensors: list[Any], sizes: list[Any], text: str, wanted: Any, keeps: bool, kept: Any
    ) -> list[Any]:
        call, wanted = parsed(self._op, text, sizes), tuple(wanted)
        if call.derivatives:
            pairs = zip(tensors, call.derivatives[-1].wanted, strict=False)
            return [x.new_empty(x.shape) for x, is_wanted in pairs if is_wanted]
        place = device_of(call, tensors)
        shapes, found = result_shapes(call, tensors, wanted)
        self._note(text, wanted, found.outline)
        results = [
            torch.empty([*map(_or_unknown, shape)], dtype=dtype, device=place)
            for shape, dtype in zip(shapes, found.dtypes, strict=True)
        ]
        return [*results, _ticket(tensors)] if keeps else results


def _or_unknown(size: Any) -> Any:
    return torch.library.get_ctx().new_dynamic_size() if size is None else size


def _ticket(tensors: Sequence[Any]) -> Any:
    """A compiled graph passes only tensors to its backward pass. The tape lives as long as this one."""
    return tensors[-1].new_empty(1, dtype=torch.uint8)


def _tape_in(kept: Sequence[Any]) -> Tape | None:
    """None if the compiler moved a result, as it may then have written over the old one."""
    if not kept:
        return None
    tape, places = getattr(kept[-1].untyped_storage(), "framework_tape", (None, None))
    return tape if places == places_of(kept[:-1]) else None
