"""What makes a Tensor a parameter, and the one way to give a parameter new contents.

A parameter is a plain Tensor, because the ops' fast paths test for exactly that type. It keeps its
identity for life, so whoever holds it sees each update. Nothing computed from it ever changes.
"""

from __future__ import annotations

from typing import Any, TypeGuard
from weakref import WeakValueDictionary

from framework.api import check, views
from framework.api.journal import remember
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.api.tracking import unmapped
from framework.autodiff.graph import Tracked
from framework.autodiff.levels import SHARED

# A frozen parameter looks like any other tensor. A WeakSet would compare its members with `==`.
_declared: WeakValueDictionary[int, Tensor[Any]] = WeakValueDictionary()


def Parameter(data: Tensor[Float], requires_grad: bool = True) -> Tensor[Float]:
    """A new tensor with these values, which a Module that holds it counts among its parameters."""
    check.kind("Parameter", data, Float)
    parameter = data.require_grad() if requires_grad else data.detach()
    declare(parameter)
    return parameter


def declare(tensor: Tensor[Any]) -> None:
    """Count a tensor as a parameter from now on, tracked or not."""
    _declared[id(tensor)] = tensor
    views.mark_held(tensor)


def is_declared(value: object) -> bool:
    return id(value) in _declared


def is_parameter(value: object) -> TypeGuard[Tensor[Float]]:
    """Whether `value` came from `Parameter` or from `require_grad`."""
    return isinstance(value, Tensor) and (_is_leaf(value) or is_declared(value))


def _is_leaf(tensor: Tensor[Any]) -> bool:
    """A leaf of `require_grad`, and not the passing variable of a `fw.grad` call."""
    recorder = tensor.backend.recorder
    return recorder is not None and recorder.level == SHARED and recorder.is_leaf(tensor)


def assign(parameter: Tensor[Any], values: Tensor[Any]) -> None:
    """Give a parameter or a buffer these values, with their dtype and backend. No data is copied.

    It stays tracked, or frozen, as it was. While its dtype and backend stay too, it is the same
    leaf, so gradients that were taken before can still be read as `grads[parameter]`.
    """
    if not isinstance(values, Tensor):
        check.not_a_tensor("assign", values)
    if values.shape != parameter.shape:
        raise ValueError(f"assign: values of shape {values.shape} do not fit {parameter.shape}")
    views.refuse_write("assign", parameter)
    backend, values = parameter.backend, unmapped("assign", values.detach())
    if backend.recorder is None:
        become(parameter, values)
    elif not _is_leaf(parameter):
        raise ValueError("assign: this tensor is the result of an op, not a parameter")
    elif values.backend.base is backend.base and values.dtype == parameter.dtype:
        remember(parameter, "primitive")
        parameter.primitive = Tracked(values, parameter.primitive.node)
    else:
        become(parameter, values.require_grad())


def own_values(parameter: Tensor[Float]) -> Tensor[Float]:
    """The untracked Tensor in which a parameter holds its values, as an object of its own.

    A graph that shares the old object then counts as one more holder of the memory.
    """
    remember(parameter, "primitive")
    if parameter.backend.recorder is None:
        return parameter
    values: Tensor[Float] = parameter.primitive.value.clone()
    parameter.primitive = Tracked(values, parameter.primitive.node)
    return values


def set_requires_grad(parameter: Tensor[Float], requires_grad: bool) -> None:
    """Freeze a parameter, or track it again."""
    if not is_parameter(parameter):
        raise ValueError("set_requires_grad: this tensor is not a parameter; use nn.Parameter")
    declare(parameter)
    if parameter.requires_grad != requires_grad:
        become(parameter, parameter.require_grad() if requires_grad else parameter.detach())


def become(tensor: Tensor[Any], other: Tensor[Any]) -> None:
    """Give the object `tensor` the contents of another of its shape."""
    remember(tensor, "backend", "primitive", "dtype")
    tensor.backend, tensor.primitive, tensor.dtype = other.backend, other.primitive, other.dtype
