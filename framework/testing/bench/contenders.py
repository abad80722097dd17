"""One call of an op, made ready to time: on a backend, in NumPy and in PyTorch."""

from __future__ import annotations

import importlib.util
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from framework.testing.bench.timing import Work, finish
from framework.testing.description import Description
from framework.testing.subject import Subject
from framework.testing.trials import Trial, as_list
from framework.trait.dtypes import Array, Shape, code_of, working_dtype


@dataclass(frozen=True)
class Contender:
    forward: Work
    with_backward: Work | None = None  # the forward pass again, and then the gradients


def tracked_inputs(op: Description, trial: Trial) -> list[str]:
    arrays = {name: as_list(trial.arrays[name]) for name in op.differentiable}
    return [name for name, given in arrays.items() if given and code_of(given[0].dtype) == "f"]


def on_backend(subject: Subject, trial: Trial) -> Contender:
    op, backend = subject.op, subject.backend
    attrs = {**trial.attrs, **({} if op.inputs else {"backend": backend})}

    def arguments(tracked: list[str]) -> dict[str, Any]:
        tensors = subject.tensors(trial, tracked).items()
        return {k: x for k, x in tensors if x is not None or k not in op.defaults} | attrs

    names = tracked_inputs(op, trial)
    plain, tracked = arguments([]), arguments(names)
    leaves = [leaf for name in names for leaf in as_list(tracked[name])]

    def forward() -> None:
        finish(backend, op.function(**plain))

    results = as_list(op.function(**plain))
    first = next((i for i, x in enumerate(results) if code_of(x.dtype) == "f"), None)
    if first is None or not leaves:
        return Contender(forward)
    slope = subject.tensor(np.ones(results[first].shape, results[first].dtype))

    def with_backward() -> None:
        result = as_list(op.function(**tracked))[first]
        gradients = result.backward(slope)
        finish(backend, result, [gradients[leaf] for leaf in leaves])

    return Contender(forward, with_backward)


def in_numpy(op: Description, trial: Trial) -> Contender:
    """The spec's reference, on arrays of the dtype that the backends get."""
    reference, arguments = op.reference, {**op.defaults, **trial.mapped(np.copy).arrays}
    assert reference is not None
    arguments |= trial.attrs
    return Contender(lambda: reference(**arguments))


def in_pytorch(
    op: Description, trial: Trial, adapters: Mapping[str, Any], shapes: list[Shape], device: str
) -> Contender | None:
    """PyTorch's function of the op's name, if one takes the call and gives results of `shapes`."""
    import torch

    if op.name in adapters.get("NOT_IN_TORCH", ()) or op.name.startswith("_"):
        return None
    places = (torch.nn.functional, torch, torch.linalg, torch.Tensor)
    for function in (adapters.get(op.name), *(getattr(p, op.name, None) for p in places)):
        if not callable(function):
            continue
        try:
            contender = _pytorch_contender(op, trial, function, device)
            if [tuple(x.shape) for x in as_list(contender.forward())] == shapes:
                return contender
        except (TypeError, ValueError, RuntimeError, IndexError, AttributeError):
            continue  # another function of that name, or one that lacks the dtype
    return None


def why_not_compiled() -> str | None:
    """What `torch.compile` lacks on this machine."""
    if not importlib.util.find_spec("torch"):
        return "PyTorch is not installed"
    from torch._inductor import cpp_builder, exc

    try:
        cpp_builder.get_cpp_compiler()
    except (exc.InvalidCxxCompiler, RuntimeError):
        return "it needs a C++ compiler; install one, or name it in CXX"
    return None


def compiled(op: Description, trial: Trial, device: str) -> Contender:
    """`torch.compile` of the op's own formula, which PyTorch's autograd differentiates."""
    import torch

    from framework.testing.plain_pytorch import plain_pytorch

    examples = _pytorch_inputs(trial, device)
    given = {k: x for k, x in examples.items() if x is not None or k not in op.defaults}
    torch.compiler.reset()  # or it would stop compiling after a few ops
    formula = plain_pytorch(op.function, **given, **trial.attrs)
    function = torch.compile(formula, fullgraph=True, dynamic=False)

    def bind(tensors: Mapping[str, Any]) -> Work:
        flat = [x for name in given for x in as_list(tensors[name])]
        return lambda: function(*flat)

    return _with_autograd(op, trial, bind, device)


def _pytorch_inputs(trial: Trial, device: str) -> Mapping[str, Any]:
    import torch

    def converted(x: Array) -> Any:
        wide = x.astype(working_dtype(x.dtype))  # PyTorch does not know NumPy's bfloat16
        return torch.tensor(wide, dtype=getattr(torch, x.dtype.name), device=device)

    return trial.mapped(converted).arrays


def _pytorch_contender(op: Description, trial: Trial, function: Any, device: str) -> Contender:
    import torch

    def bind(tensors: Mapping[str, Any]) -> Work:
        keywords = {k: x for k, x in tensors.items() if x is not None} | dict(trial.attrs)
        if op.dtype_argument and keywords.get(op.dtype_argument):
            keywords[op.dtype_argument] = getattr(torch, keywords[op.dtype_argument])
        keywords |= {} if op.inputs else {"device": device}
        # Our tensors have names of their own, so the leading ones go by position.
        leading = []
        for name, parameter in inspect.signature(op.function).parameters.items():
            if tensors.get(name) is not None:
                leading.append(keywords.pop(name))
            elif parameter.kind is not parameter.VAR_POSITIONAL:
                break
        return lambda: function(*leading, **keywords)

    return _with_autograd(op, trial, bind, device)


def _with_autograd(
    op: Description, trial: Trial, bind: Callable[[Mapping[str, Any]], Work], device: str
) -> Contender:
    """`bind` makes the call from PyTorch's tensors, by name."""
    import torch

    def caller(tracked: list[str]) -> tuple[Work, list[Any]]:
        tensors = _pytorch_inputs(trial, device)
        leaves = [leaf.requires_grad_() for name in tracked for leaf in as_list(tensors[name])]
        return bind(tensors), leaves

    def finished(result: Any) -> Any:
        if device != "cpu":
            torch.cuda.synchronize()
        return result

    (plain, _), (tracked, leaves) = caller([]), caller(tracked_inputs(op, trial))
    results = as_list(tracked())
    first = next((i for i, x in enumerate(results) if x.requires_grad), None)
    if first is None:
        return Contender(lambda: finished(plain()))
    slope = torch.ones_like(results[first])

    def with_backward() -> object:
        result = as_list(tracked())[first]
        return finished(torch.autograd.grad(result, leaves, slope, allow_unused=True))

    return Contender(lambda: finished(plain()), with_backward)
