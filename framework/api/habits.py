"""What PyTorch and NumPy users write by habit and we do not have: each error says what to write.

None of these names is taken. An op that is added under one replaces the advice.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn

from framework.trait.dtypes import DTYPES

_TRACK = (
    "x = x.require_grad() makes a tracked leaf, and x = x.detach() stops tracking. "
    "To freeze a model's parameter or track it again, call nn.set_requires_grad(parameter, flag)"
)
# Binding a name to a new tensor would leave the model with the old one.
_ASSIGN = "To change a model's parameter, call nn.assign(parameter, values)"
_DTYPE_NAMES = {
    **{name: name for name in DTYPES},
    **{"half": "float16", "float": "float32", "double": "float64"},
    **{"short": "int16", "int": "int32", "long": "int64"},
}


def _each(names: str, advice: str) -> dict[str, str]:
    return {name: advice.format(name=name, op=name.rstrip("_")) for name in names.split()}


_OTHER_NAMES = {
    **_each("clip", "write x.clamp(min=..., max=...)"),
    **_each("clamp_min", "write x.clamp(min=...)"),
    **_each("clamp_max", "write x.clamp(max=...)"),
    **_each("allclose", "write x.isclose(y).all(), or fw.testing.assert_close(x, y)"),
    **_each("equal", "write x.shape == y.shape and (x == y).all()"),
    **_each("norm", "write x.vector_norm()"),
    **_each("t", "write x.T"),
}
_ATTRIBUTES = {
    **_OTHER_NAMES,
    **_each("to", "move it with x.to_backend(name), or change its dtype with x.cast(dtype)"),
    **_each("cuda", 'write x.to_backend("cuda")'),
    **_each("cpu", 'x.numpy() and x.item() work on any backend; or write x.to_backend("numba")'),
    **_each("device is_cuda", "x.backend says where it is"),
    **_each(
        "astype type", "write x.cast(dtype), with the dtype's name; x.dtype is the present one"
    ),
    **_each("bfloat16", 'write x.cast("{name}")'),
    **_each("type_as", "write x.cast(y.dtype)"),
    **{
        name: f'write x.cast("{_DTYPE_NAMES[name]}")'
        for name in ("half", "double", "short", "long")
    },
    **_each("grad", "grads = loss.backward() returns the gradients; read a leaf's as grads[x]"),
    **_each(
        "retain_grad", "only a leaf has a gradient; go on from x = x.require_grad(), or use fw.grad"
    ),
    **_each("requires_grad_ detach_", _TRACK),
    **_each("data", f"x.detach() gives the values. {_ASSIGN}"),
    **_each("expand_as", "write x.expand(y.shape)"),
    **_each("view_as reshape_as", "write x.reshape(y.shape)"),
    **_each(
        "new_zeros new_ones new_full new_empty new_tensor",
        "pass dtype=x.dtype and backend=x.backend to a creation op, such as fw.zeros",
    ),
    **_each(
        "add_ sub_ mul_ div_ pow_ neg_ abs_ sqrt_ exp_ relu_ sigmoid_ tanh_ clamp_ lerp_ "
        "masked_fill_ scatter_ scatter_add_ index_add_ squeeze_ unsqueeze_ tril_ triu_",
        "no op changes a tensor; write x = x.{op}(...). " + _ASSIGN,
    ),
    **_each("zero_ fill_ copy_", f"no op changes a tensor; write x[...] = value. {_ASSIGN}"),
    **_each(
        "normal_ uniform_", "call nn.init.{name}(x), or make a new tensor with fw.randn or fw.rand"
    ),
}
_MODULE_NAMES = {
    **_OTHER_NAMES,
    **{name: f'a dtype is written as its name, "{ours}"' for name, ours in _DTYPE_NAMES.items()},
    **_each("from_numpy as_tensor asarray array", "write fw.tensor(data)"),
    **_each("FloatTensor", 'write fw.tensor(data, "float32")'),
    **_each("LongTensor", 'write fw.tensor(data, "int64")'),
    **_each("device cuda", 'pass backend="cuda"; fw.available_backends() lists what runs here'),
    **_each(
        "save load",
        "use fw.{name}_weights for a model, and fw.train.{name}_checkpoint for a whole run",
    ),
    **_each("autograd", "use loss.backward(), or fw.grad(function)"),
    **_each("inference_mode", "write fw.no_grad()"),
    **_each("is_tensor", "write isinstance(x, fw.Tensor)"),
    **_each(
        "linalg special fft func", "its functions are at the top level, as fw.inv and fw.erf are"
    ),
    **_each("concat concatenate", "write fw.cat"),
    **_each("empty empty_like", "write fw.zeros or fw.zeros_like"),
}
_KEYWORDS = {
    "device": 'pass backend=, such as "cuda", or "numba" for the CPU',
    "requires_grad": "call .require_grad() on the result",
}


class _Absent:
    """Unlike `Tensor.__getattr__`, this does not slow down the attributes that do exist."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, *access: object) -> NoReturn:
        raise AttributeError(f"a Tensor has no {self._name!r}: {_ATTRIBUTES[self._name]}")

    def __set__(self, x: object, value: object) -> NoReturn:
        self.__get__()


class Habits:
    """The base of Tensor, which holds the advice."""

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if hasattr(type(self), name)]


for _name in _ATTRIBUTES:
    setattr(Habits, _name, _Absent(_name))


def refuse_tracking_flag(x: object, value: object) -> NoReturn:
    raise AttributeError(f"requires_grad cannot be set: {_TRACK}")


def missing_from_module(name: str) -> AttributeError:
    advice = f": {_MODULE_NAMES[name]}" if name in _MODULE_NAMES else ""
    return AttributeError(f"module 'framework' has no attribute {name!r}{advice}")


def explain_keywords(package: dict[str, Any]) -> None:
    """Make each function of a package that takes `backend=` say what replaces PyTorch's keywords."""
    for name in package["__all__"]:
        function = package.get(name)
        if inspect.isfunction(function):
            code = inspect.unwrap(function).__code__
            parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            if "backend" in parameters and "dtype" in parameters:
                package[name] = _explaining(function, _KEYWORDS.keys() - parameters)
                package[name].__module__ = package["__name__"]  # where pickle looks for it


def _explaining(function: Callable[..., Any], foreign: set[str]) -> Callable[..., Any]:
    @functools.wraps(function)
    def create(*args: Any, **kwargs: Any) -> Any:
        for keyword in foreign.intersection(kwargs):
            raise TypeError(f"{function.__name__}: takes no {keyword}; {_KEYWORDS[keyword]}")
        return function(*args, **kwargs)

    return create
