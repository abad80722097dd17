"""What `to_torch` gives: it takes the user's arguments apart, and puts the op's result together."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._library.custom_ops import CustomOpDef

from framework.bridge import to_torch
from framework.bridge.calls import Arguments, Call, Slot
from framework.bridge.function import Step, are_plain, operator_of, untraced
from framework.bridge.hosts import CPU
from framework.bridge.operators import LIBRARY
from framework.bridge.running import SEEDS
from framework.bridge.trials import findings

_draws: dict[tuple[Any, ...], bool] = {}
_MOST_DRAWS = 4096


class TorchOp(CustomOpDef):  # type: ignore[misc]
    """It has this base, and none of its state, because `torch.library.opcheck` takes no function."""

    def __init__(self, op: Callable[..., Any]) -> None:
        def function(*args: Any, **kwargs: Any) -> Any:
            return _call(op, args, kwargs, in_graph=True)

        functools.update_wrapper(self, op, updated=())
        self._op, self._name = op, operator_of(op).name
        function.__name__ = function.__qualname__ = self._name
        # Dynamo leaves it whole, to the tracer after it. It would drop our rules for jvp and vmap.
        self._function = torch.compiler.allow_in_graph(function)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if torch.compiler.is_dynamo_compiling():
            return self._function(*args, **kwargs)
        return _call(self._op, args, kwargs)

    def __repr__(self) -> str:
        return f"to_torch({self._op.__module__}.{self._op.__name__})"

    def __reduce__(self) -> tuple[Any, ...]:
        return to_torch, (self._op,)

    @functools.cached_property
    def _opoverload(self) -> Any:
        """An operator with the op's own parameters, which calls this. None stands for a default."""
        parameters = inspect.signature(self._op).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]

        def listed(*args: Any) -> list[Any]:
            pairs = zip(named, args, strict=False)
            result = self(**{p.name: x for p, x in pairs if x is not None or p.default is p.empty})
            return [*result] if isinstance(result, tuple | list) else [result]

        name = f"{self._name}_by_parameters"
        LIBRARY.define(f"{name}({', '.join(_declared(named))}) -> Tensor[]")
        LIBRARY.impl(name, listed, "CompositeImplicitAutograd")
        return getattr(torch.ops.framework, name).default


def _declared(parameters: Sequence[inspect.Parameter]) -> list[str]:
    """A schema has no unions. The dispatcher needs the type of one tensor, and the op checks the rest."""
    found, has_tensor, has_default = [], False, False
    for parameter in parameters:
        annotation, kind = str(parameter.annotation), "Any?"
        has_default = has_default or parameter.default is not parameter.empty
        if "Tensor" in annotation and not has_tensor:
            is_list = "Sequence[" in annotation.partition("Tensor")[0]
            kind, has_tensor = "Tensor" + "[]" * is_list + "?" * has_default, True
        found.append(f"{kind} {parameter.name}" + "=None" * has_default)
    return found


@untraced
def _call(
    op: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any], in_graph: bool = False
) -> Any:
    given = Arguments(op, args, kwargs)
    call, tensors = given.call, given.tensors
    if torch._C._is_any_autocast_enabled():
        tensors = [_autocast(op, x) for x in tensors]
    is_plain = are_plain(tensors)
    if not is_plain and _is_random(call, tensors):
        # A seed that PyTorch draws is one that its compiler and its vmap know how to treat.
        call = call._replace(seed=Slot.TENSOR)
        tensors = [torch.randint(SEEDS, (), device=CPU), *tensors]
    step = Step(call)
    # A graph may turn forward-mode autodiff on without telling Python, as the short way needs.
    results = step.apply(tensors, is_plain and not in_graph)
    return step.outline.pack(results)


def _autocast(op: Callable[..., Any], x: Any) -> Any:
    """As `fw.autocast` would, with PyTorch's setting for the tensor's device."""
    if x.is_floating_point() and x.dtype is not torch.float64:
        if (rule := getattr(op, "autocast", None)) and torch.is_autocast_enabled(x.device.type):
            return x.to(torch.get_autocast_dtype(x.device.type)) if rule == "narrow" else x.float()
    return x


def _is_random(call: Call, tensors: Sequence[Any]) -> bool:
    key = call.op, call.text(), *[(x.ndim, x.dtype) for x in tensors]
    if key not in _draws:
        try:
            found = findings(call, tensors, ())
        except Exception:  # the call itself will raise, unless it was the made-up data's fault
            return False
        if len(_draws) > _MOST_DRAWS:
            _draws.clear()
        if not all(size for shape in found.shapes for size in shape if size is not None):
            return found.is_random  # an op may draw nothing for an empty result
        _draws[key] = found.is_random
    return _draws.get(key, False)
