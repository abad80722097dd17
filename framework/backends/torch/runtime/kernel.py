"""Decorators that let a torch kernel be plain PyTorch code."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import torch

from framework.backends.torch.runtime.dtypes import NARROW, our_dtype
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.dtypes import DType
from framework.trait.shapes import broadcast_pair

Method = TypeVar("Method", bound=Callable[..., Any])


def stored_dtype(x: TorchTensor) -> DType:
    """The dtype that an input had before `kernel` widened it."""
    return our_dtype(getattr(x, "stored", x.dtype))


def is_ordinary(x: TorchTensor) -> bool:
    """Whether `x` is finite. At infinities some of PyTorch's kernels differ from the reference."""
    return math.isfinite(x.sum().item())


def _narrow_dtype(values: Iterable[Any]) -> torch.dtype | None:
    for x in values:
        if type(x) is torch.Tensor:
            if x.dtype in NARROW:
                return x.dtype
        elif isinstance(x, list) and (found := _narrow_dtype(x)):
            return found
    return None


def _widen(value: Any) -> Any:
    if not _narrow_dtype([value]):
        return value
    if isinstance(value, list):
        return list(map(_widen, value))
    wide = value.float()
    wide.stored = value.dtype
    return wide


def _narrow(result: Any, stored: torch.dtype) -> Any:
    if isinstance(result, tuple | list):
        return tuple([_narrow(each, stored) for each in result])
    return result.to(stored) if result is not None and result.is_floating_point() else result


def allocating(method: Method) -> Method:
    """Running out of memory is a MemoryError, as on the other backends."""

    @functools.wraps(method)
    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except RuntimeError as error:
            # On the CPU it has no class of its own.
            if isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error):
                raise MemoryError(f"{method.__name__.lstrip('_')}: {error}") from None
            raise

    return cast(Method, run)


def kernel(method: Method) -> Method:
    """As `allocating`, with narrow dtypes in float32: PyTorch would round each step, or has no kernel."""

    @functools.wraps(method)
    def run(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not (stored := _narrow_dtype((*args, *kwargs.values()))):
            return method(self, *args, **kwargs)
        named = dict(zip(kwargs, map(_widen, kwargs.values()), strict=True))
        return _narrow(method(self, *map(_widen, args), **named), stored)

    return cast(Method, allocating(run))


def mixed(method: Method) -> Method:
    """As `kernel`; but the results after the first stay in float32 if some input came so."""

    @functools.wraps(method)
    def run(self: Any, *args: Any) -> Any:
        results = method(self, *map(_widen, args))
        if results is None:
            return None
        dtypes = [x.dtype for x in args if type(x) is torch.Tensor]
        widest = functools.reduce(torch.promote_types, dtypes)
        return results[0].to(dtypes[0]), *_narrow(results[1:], widest)

    return cast(Method, allocating(run))


def elementwise(method: Method) -> Method:
    """As `kernel`; each result also gets the broadcast shape if the formula leaves an input out."""
    compute = kernel(method)

    @functools.wraps(method)
    def run(self: Any, *args: Any, **kwargs: Any) -> TorchTensor | tuple[TorchTensor, ...]:
        result, given = compute(self, *args, **kwargs), (*args, *kwargs.values())
        if type(result) is tuple:
            return tuple([_broadcast(each, given) for each in result])
        return _broadcast(result, given)

    return cast(Method, run)


def _broadcast(result: Any, arguments: tuple[Any, ...]) -> TorchTensor:
    shape = own = result.shape
    for x in arguments:
        if type(x) is torch.Tensor and x.ndim and x.shape != shape:
            shape = broadcast_pair(tuple(shape), tuple(x.shape))
    return result if shape == own else result.expand(shape)
