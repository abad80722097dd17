"""The base class of layers and models."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, ClassVar, Self

from framework.api import check
from framework.api.journal import remember
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.api.views import mark_held
from framework.autodiff.levels import SHARED
from framework.nn import describing, loading
from framework.nn.hooks import Hook, HookHandle, Hooks
from framework.nn.parameter import assign, declare, is_declared, is_parameter, set_requires_grad
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.registry import BackendLike, get_backend

# The modules whose `train` is running, which a child that refers to its owner must not call again.
_switching: ContextVar[tuple[int, ...]] = ContextVar("switching", default=())


class Module:
    """A layer or a model. Set its parts as attributes, and define `forward`.

    Its children and parameters are the modules and parameters among its attributes, and inside any
    list, tuple or dict there. Its buffers are the attributes named to `register_buffer`.
    """

    training: bool
    _buffers: dict[str, bool]  # whether each one belongs in the state dict
    _hooks: Hooks | None = None
    # The buffers that stay float32 in a model of a narrow dtype.
    _wide_buffers: ClassVar[tuple[str, ...]] = ()

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Here and not in `__init__`, which a subclass may forget to call.
        module = super().__new__(cls)
        vars(module).update(training=True, _buffers={})
        return module

    def __init__(self) -> None:
        """Takes no arguments, where `object.__init__` would ignore them."""

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._hooks is None:
            return self.forward(*args, **kwargs)
        return self._hooks.call(self, args, kwargs)

    def register_forward_pre_hook(self, hook: Hook) -> HookHandle:
        """Call `hook(module, args)` before `forward`. A result other than None replaces `args`."""
        self._hooks = self._hooks or Hooks()
        return HookHandle(self._hooks.before, hook)

    def register_forward_hook(self, hook: Hook) -> HookHandle:
        """Call `hook(module, args, output)` after `forward`. It may return another output."""
        self._hooks = self._hooks or Hooks()
        return HookHandle(self._hooks.after, hook)

    def __setattr__(self, name: str, value: Any) -> None:
        if value is not None:
            if name in self._buffers:
                if not isinstance(value, Tensor):
                    raise TypeError(f"the buffer {name!r} takes a Tensor or None, not {value!r}")
                value = value.detach()
                mark_held(value)
            elif is_declared(vars(self).get(name)) and not is_parameter(value):
                raise TypeError(
                    f"{type(self).__name__}.{name} is a parameter: give it new values with "
                    "nn.assign, or replace it with an nn.Parameter"
                )
            elif _is_computed(value) and sys._getframe(1).f_code.co_name == "__init__":
                raise TypeError(
                    f"{type(self).__name__}.{name} is computed from a parameter, so it would be "
                    "neither trained nor saved. Call nn.Parameter last, as in "
                    "`nn.Parameter(values * 0.1)`; or compute it in forward; or detach it"
                )
        remember(self, name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._buffers.pop(name, None)

    def register_buffer(
        self, name: str, tensor: Tensor[Any] | None, persistent: bool = True
    ) -> None:
        """Keep a tensor that moves with the module but is not trained. It never holds a graph."""
        self._check_name(name, name in self._buffers)
        if tensor is not None and not isinstance(tensor, Tensor):
            raise TypeError(f"the buffer {name!r} takes a Tensor or None, not {tensor!r}")
        self._buffers[name] = persistent
        setattr(self, name, tensor)

    def register_parameter(self, name: str, param: Tensor[Float] | None) -> None:
        """As `setattr`, with a check that `param` is a parameter."""
        self._check_name(name, is_parameter(vars(self).get(name)))
        if param is not None and not is_parameter(param):
            raise TypeError(f"register_parameter: {name!r} is no parameter; use nn.Parameter")
        setattr(self, name, param)

    def add_module(self, name: str, module: Module | None) -> None:
        """As `setattr`, with a check that `module` is a Module."""
        self._check_name(name, isinstance(vars(self).get(name), Module))
        if module is not None and not isinstance(module, Module):
            raise TypeError(f"{type(self).__name__}: expected a Module, not {module!r}")
        setattr(self, name, module)

    def _check_name(self, name: str, replaces: bool) -> None:
        if not isinstance(name, str) or not name or "." in name:
            raise ValueError(f"{type(self).__name__}: a name is a str without dots, not {name!r}")
        if not replaces and getattr(self, name, None) is not None:
            raise ValueError(f"{type(self).__name__} already has an attribute {name!r}")

    def _members(self) -> Iterator[tuple[str, Module | Tensor[Any]]]:
        """The modules and tensors that this module holds itself."""
        for name, value in vars(self).items():
            yield from _unpack(name, value)

    def _own_parameters(self) -> list[tuple[str, Tensor[Float]]]:
        return [(name, value) for name, value in self._members() if is_parameter(value)]

    def _own_buffers(self) -> list[tuple[str, Tensor[Any]]]:
        held = vars(self)
        return [(name, held[name]) for name in self._buffers if held.get(name) is not None]

    def _own_children(self) -> list[tuple[str, Module]]:
        return [(name, value) for name, value in self._members() if isinstance(value, Module)]

    def _walk(
        self, path: str, owners_first: bool = True, above: tuple[int, ...] = ()
    ) -> Iterator[tuple[str, Module]]:
        """Every module by every name, except where a child refers back to its owner."""
        if owners_first:
            yield path, self
        above = (*above, id(self))
        for name, child in self._own_children():
            if id(child) not in above:
                yield from child._walk(_join(path, name), owners_first, above)
        if not owners_first:
            yield path, self

    def named_modules(
        self, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all below it, with their dotted names."""
        return _once(self._walk(prefix)) if remove_duplicate else self._walk(prefix)

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly below this one."""
        return _once(iter(self._own_children()))

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor[Float]]]:
        """The parameters, frozen ones included. A tied one comes once, under its first name."""
        return self._named(Module._own_parameters, prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor[Any]]]:
        """The buffers, with their dotted names."""
        return self._named(Module._own_buffers, prefix, recurse, remove_duplicate)

    def _named(
        self,
        own: Callable[[Module], list[tuple[str, Tensor[Any]]]],
        prefix: str,
        recurse: bool,
        remove_duplicate: bool,
    ) -> Iterator[tuple[str, Tensor[Any]]]:
        found = (
            (_join(path, name), tensor)
            for path, module in (self._walk(prefix) if recurse else [(prefix, self)])
            for name, tensor in own(module)
        )
        return _once(found) if remove_duplicate else found

    def modules(self) -> Iterator[Module]:
        return (module for _, module in self.named_modules())

    def children(self) -> Iterator[Module]:
        return (module for _, module in self.named_children())

    def parameters(self, recurse: bool = True) -> Iterator[Tensor[Float]]:
        return (tensor for _, tensor in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor[Any]]:
        return (tensor for _, tensor in self.named_buffers(recurse=recurse))

    def get_submodule(self, target: str) -> Module:
        """The module that `named_modules` calls `target`."""
        for name, module in self._walk(""):
            if name == target:
                return module
        raise AttributeError(f"{type(self).__name__} has no module {target!r}")

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Call `fn` once on every module, children before their owner."""
        for _, module in list(_once(self._walk("", owners_first=False))):
            fn(module)
        return self

    def train(self, mode: bool = True) -> Self:
        """Switch on dropout and the batch's own statistics, here and below; or switch them off."""
        if not isinstance(mode, bool):
            raise TypeError(f"train: the mode is True or False, not {mode!r}")
        self.training = mode
        # Through each child's own method, which may keep a part of it in eval mode.
        token = _switching.set((*_switching.get(), id(self)))
        try:
            for child in self.children():
                if id(child) not in _switching.get():
                    child.train(mode)
        finally:
            _switching.reset(token)
        return self

    def eval(self) -> Self:
        """As `train(False)`. To record no graph as well, call the model under `fw.no_grad()`."""
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freeze every parameter, or track them again."""
        for parameter in self.parameters():
            set_requires_grad(parameter, requires_grad)
        return self

    def to_backend(self, backend: BackendLike) -> Self:
        """Move the parameters and buffers, which stay the same Tensor objects."""
        target = get_backend(backend)
        return self._convert(lambda tensor: tensor.detach().to_backend(target))

    def cast(self, dtype: DTypeLike) -> Self:
        """Give the parameters and Float buffers another Float dtype. They stay the same objects."""
        wide = {id(getattr(each, name)) for each in self.modules() for name in each._wide_buffers}

        def convert(tensor: Tensor[Any]) -> Tensor[Any]:
            wanted = check.dtype("cast", dtype, tensor.backend, Float)
            wanted = working_dtype(wanted) if id(tensor) in wide else wanted
            return tensor.detach().cast(wanted) if tensor.kind is Float else tensor

        return self._convert(convert)

    def half(self) -> Self:
        return self.cast("float16")

    def bfloat16(self) -> Self:
        return self.cast("bfloat16")

    def float(self) -> Self:
        return self.cast("float32")

    def double(self) -> Self:
        return self.cast("float64")

    def _convert(self, convert: Callable[[Tensor[Any]], Tensor[Any]]) -> Self:
        # All are converted before any is assigned, so that a failure changes nothing.
        tensors = [*self.parameters(), *self.buffers()]
        for tensor, values in [(tensor, convert(tensor)) for tensor in tensors]:
            assign(tensor, values)
        return self

    def _state(self) -> dict[str, Tensor[Any]]:
        return dict(self._named(Module._own_state, "", recurse=True, remove_duplicate=False))

    def _own_state(self) -> list[tuple[str, Tensor[Any]]]:
        kept = [(name, tensor) for name, tensor in self._own_buffers() if self._buffers[name]]
        return self._own_parameters() + kept

    def state_dict(self) -> dict[str, Tensor[Any]]:
        """The parameters and persistent buffers as they are now, untracked. No data is copied."""
        return {name: tensor.detach() for name, tensor in self._state().items()}

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True
    ) -> loading.IncompatibleKeys:
        """Take values from tensors or arrays, keeping the model's dtypes and backend.

        One `ValueError` names every key that is missing, unexpected or of the wrong shape or kind,
        and then the model is as it was. `strict=False` allows the first two, and returns them.
        """
        return loading.load(self._state(), state_dict, strict)

    def summary(self, *args: Any, **kwargs: Any) -> str:
        """A table of the modules and their parameter counts; given inputs, of output shapes too."""
        return describing.summary(self, args, kwargs)

    def extra_repr(self) -> str:
        """The options that `repr` shows: by default, the constructor's that are attributes too."""
        return describing.options(self)

    def __repr__(self) -> str:
        return describing.outline(self)

    def __getstate__(self) -> tuple[dict[str, Any], list[Tensor[Float]]]:
        return vars(self), [tensor for _, tensor in self._own_parameters() if is_declared(tensor)]

    def __setstate__(self, state: tuple[dict[str, Any], list[Tensor[Float]]]) -> None:
        attributes, parameters = state
        vars(self).update(attributes, _buffers=dict(attributes["_buffers"]))
        for parameter in parameters:
            declare(parameter)
        for _, buffer in self._own_buffers():
            mark_held(buffer)


def _is_computed(value: object) -> bool:
    """Whether it is the result of an op on something that `require_grad` or `Parameter` gave."""
    recorder = value.backend.recorder if isinstance(value, Tensor) else None
    return recorder is not None and recorder.level == SHARED and not is_parameter(value)


def _unpack(name: str, value: object) -> Iterator[tuple[str, Module | Tensor[Any]]]:
    if isinstance(value, Module | Tensor):
        yield name, value
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, Module | Tensor | list | tuple | dict):
                yield from _unpack(f"{name}.{key}", item)


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _once(named: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = set()
    for name, value in named:
        if id(value) not in seen:
            seen.add(id(value))
            yield name, value
