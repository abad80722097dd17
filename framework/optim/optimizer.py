"""What all optimizers share: parameter groups, state, and the step."""

from __future__ import annotations

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, ClassVar, TypeAlias

from framework.api import check
from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.gradients import Gradients
from framework.nn.module import Module
from framework.nn.parameter import assign, is_parameter, own_values
from framework.optim.in_place import apply_rule
from framework.optim.rates import Rates
from framework.storage import fields
from framework.trait.dtypes import working_dtype

Group: TypeAlias = dict[str, Any]
State: TypeAlias = dict[str, Any]
Parameters: TypeAlias = (
    Module
    | Iterable[Tensor[Float]]
    | Iterable[tuple[str, Tensor[Float]]]
    | Iterable[Mapping[str, Any]]
)

_FLAGS = {"amsgrad", "centered", "decoupled_weight_decay", "maximize", "nesterov"}
_AMOUNTS = {"alpha", "dampening", "eps", "initial_accumulator_value", "lr", "lr_decay"}
_AMOUNTS |= {"momentum", "weight_decay"}
# The states of older releases of PyTorch lack these options.
_LATER_FLAGS = {"decoupled_weight_decay", "maximize"}
# In the state of a narrow parameter: its value before rounding.
UNROUNDED = "unrounded"


class Optimizer(ABC):
    """Gives parameters new values, as `optimizer.step(loss.backward())`.

    A subclass names its `rule`, a function from the parameter, its gradient and its state tensors
    to the new parameter and the new state, and says which state and attributes that takes.
    """

    rule: ClassVar[Callable[..., tuple[Tensor[Float], ...]]]
    _needs_step = True  # whether a saved state must have its count of steps

    def __init__(self, params: Parameters, **defaults: Any) -> None:
        self._name = type(self).__name__
        self.defaults: Group = defaults
        self.param_groups: list[Group] = []
        self.state: dict[Tensor[Float], State] = {}
        self._rates = Rates()
        items = self._listed(params)
        if not items:
            raise ValueError(f"{self._name}: got no parameters; an iterator can be used only once")
        grouped = all(isinstance(item, Mapping) for item in items)
        for group in items if grouped else [{"params": items}]:
            self.add_param_group(group)

    @abstractmethod
    def slots(self, group: Group) -> dict[str, float | None]:
        """The rule's state tensors in order, each with its first value, or None if it is unused."""

    @abstractmethod
    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        """The rule's keyword arguments. `state["step"]` counts the parameter's earlier steps."""

    def check_options(self, group: Group) -> None:
        """Raise if a group's options are not valid."""
        for name in self.defaults:
            if name in _FLAGS:
                check.flag(self._name, name, group[name])
            elif name in _AMOUNTS:
                value = check.number(self._name, name, group[name])
                check.holds(self._name, value >= 0, f"{name} >= 0", **{name: value})

    def add_param_group(self, param_group: Mapping[str, Any]) -> None:
        """Train more parameters: `{"params": ...}`, with any options of their own."""
        if "params" not in param_group:
            raise ValueError(f"{self._name}: a group needs the key 'params'")
        for key in param_group.keys() - self.defaults.keys():
            for meant in get_close_matches(str(key), self.defaults, n=1, cutoff=0.8):
                raise ValueError(f"{self._name}: no option {key!r}; did you mean {meant!r}?")
        given = param_group["params"]
        items = [given] if isinstance(given, Tensor) else self._listed(given)
        # A tied parameter may be listed twice, but takes one step.
        params = list(dict.fromkeys(map(self._parameter, items)))
        if not set(params).isdisjoint(self._parameters()):
            raise ValueError(f"{self._name}: a parameter is in two groups; is it a tied weight?")
        group = {**self.defaults, **param_group, "params": params}
        self.check_options(group)
        self.param_groups.append(group)
        self._rates.after_adding(self.param_groups)

    def _listed(self, params: Any) -> list[Any]:
        if isinstance(params, Module):
            return list(params.parameters())
        if isinstance(params, Tensor | set | frozenset | Mapping) or not isinstance(
            params, Iterable
        ):
            raise TypeError(
                f"{self._name}: expected parameters in a fixed order, such as model.parameters() "
                f"or a list, got {type(params).__name__}"
            )
        return list(params)

    def _parameter(self, item: Any) -> Tensor[Float]:
        value = item[-1] if isinstance(item, tuple) and isinstance(item[0], str) else item
        if not is_parameter(value):
            raise TypeError(
                f"{self._name}: this {type(value).__name__} is no parameter; "
                "make one with nn.Parameter or .require_grad()"
            )
        return value

    def _parameters(self) -> list[Tensor[Float]]:
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def step(self, grads: Gradients) -> None:
        """Update each parameter that has a gradient. The others keep their values and state."""
        if not isinstance(grads, Gradients):
            raise TypeError(
                f"{self._name}.step: expected Gradients, got {type(grads).__name__}; "
                "call optimizer.step(loss.backward())"
            )
        slots = [self.slots(group) for group in self.param_groups]
        work = [
            (p, group, own)
            for group, own in zip(self.param_groups, slots, strict=True)
            for p in group["params"]
            if p in grads
        ]
        if not work:
            self._refuse_unless_frozen()
        for parameter, group, own in work:
            self._update(parameter, grads[parameter], group, own)

    def _refuse_unless_frozen(self) -> None:
        """For a loss that gave none of the parameters a gradient."""
        if any(parameter.requires_grad for parameter in self._parameters()):
            raise ValueError(
                f"{self._name}.step: none of its parameters has a gradient. The loss is another "
                "model's, or was computed before this one moved or had its layers replaced"
            )

    def _update(
        self,
        parameter: Tensor[Float],
        gradient: Tensor[Float],
        group: Group,
        slots: dict[str, float | None],
    ) -> None:
        state = self.state.setdefault(parameter, {"step": 0})
        attributes, used = self.attributes(group, state), []
        for name, first in slots.items():
            if first is not None:
                state[name] = _beside(parameter, state.get(name), first)
                used.append(name)
        old = start = own_values(parameter)
        if is_narrow := (dtype := working_dtype(old.dtype)) != old.dtype:
            start, gradient = unrounded(old, state.get(UNROUNDED)), gradient.cast(dtype)
        inputs = [state[name] if name in used else None for name in slots]
        values, *new = apply_rule(type(self).rule, start, gradient, inputs, attributes)
        state.update(zip(used, new, strict=True), step=state["step"] + 1)
        if is_narrow:
            state[UNROUNDED] = values
        else:
            state.pop(UNROUNDED, None)
        if values.primitive is not old.primitive:  # else it was updated in place
            assign(parameter, values.cast(parameter.dtype))

    def state_dict(self) -> dict[str, Any]:
        """The options and the state as they are now, in PyTorch's layout. No data is copied."""
        places = {parameter: place for place, parameter in enumerate(self._parameters())}
        return {
            "state": {
                # None stands for state that an option switched on since the last step.
                places[parameter]: dict.fromkeys(self._used(group)) | _cloned(self.state[parameter])
                for group in self.param_groups
                for parameter in group["params"]
                if parameter in self.state
            },
            "param_groups": [
                {**group, "params": [places[parameter] for parameter in group["params"]]}
                for group in self.param_groups
            ],
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Take the options and state of an optimizer over like parameters: all of it, or none."""
        self._needs("the state", state_dict, ("state", "param_groups"))
        unread = dict(fields.mapping(f"{self._name}: 'state'", state_dict["state"]))
        listed = fields.sequence(f"{self._name}: 'param_groups'", state_dict["param_groups"])
        groups = [self._read_group(saved) for saved in listed]
        sizes, saved_sizes = (
            [len(g["params"]) for g in each] for each in (self.param_groups, groups)
        )
        if sizes != saved_sizes:
            raise ValueError(
                f"{self._name}: its groups have {sizes} parameters, "
                f"but the saved ones {reprlib.repr(saved_sizes)}"
            )
        states = {}
        for group, saved in zip(self.param_groups, groups, strict=True):
            for parameter, place in zip(group["params"], saved["params"], strict=True):
                # PyTorch has an empty state for a parameter that was looked up before any step.
                if (state := unread.pop(place, {})) != {}:
                    states[parameter] = self._read_state(place, state, parameter, saved)
            saved["params"] = group["params"]
        for place in unread:
            raise ValueError(f"{self._name}: no group lists the state {reprlib.repr(place)}")
        self._rates.after_loading(groups, self.param_groups)
        self.param_groups, self.state = groups, states

    def _read_group(self, saved: Any) -> Group:
        self._needs(
            "a saved group", saved, ("params", *sorted(self.defaults.keys() - _LATER_FLAGS))
        )
        group = {**self.defaults, **saved}
        for name in group.keys() & {"lr", "initial_lr", *(_AMOUNTS & self.defaults.keys())}:
            group[name] = _plain(group[name])
            fields.number(f"{self._name}: the saved {name}", group[name])
        self.check_options(group)
        what = f"{self._name}: a saved group's params"
        places = fields.sequence(what, saved["params"])
        return group | {"params": [fields.count(f"each of {what}", place) for place in places]}

    def _read_state(self, place: int, saved: State, parameter: Tensor[Any], group: Group) -> State:
        what = f"the state of parameter {place}"
        self._needs(what, saved, ["step"] * self._needs_step + self._used(group))
        step = _plain(saved.get("step", 0))
        state: State = {"step": fields.count(f"{self._name}: the step in {what}", step)}
        for name in (*self.slots(group), UNROUNDED):
            if (value := saved.get(name)) is not None:
                state[name] = value.detach() if isinstance(value, Tensor) else tensor(value)
                if state[name].shape != parameter.shape:
                    raise ValueError(
                        f"{self._name}: {name!r} of parameter {place} has shape "
                        f"{state[name].shape}, but the parameter {parameter.shape}"
                    )
        return state

    def _used(self, group: Group) -> list[str]:
        return [name for name, first in self.slots(group).items() if first is not None]

    def _needs(self, what: str, found: Mapping[str, Any], keys: Iterable[str]) -> None:
        fields.mapping(f"{self._name}: {what}", found)
        if missing := [repr(key) for key in keys if key not in found]:
            raise ValueError(
                f"{self._name}: {what} lacks {', '.join(missing)}; is it another optimizer's?"
            )

    def __repr__(self) -> str:
        groups = (
            ", ".join(f"{name}={group[name]!r}" for name in self.defaults)
            for group in self.param_groups
        )
        return f"{self._name}({'; '.join(groups)})"


def _beside(parameter: Tensor[Float], held: Tensor[Float] | None, first: float) -> Tensor[Float]:
    """A state tensor where its parameter now is. In float16, squared gradients would vanish."""
    backend, dtype = parameter.backend.base, working_dtype(parameter.dtype)
    if held is None:
        return F.full(parameter.shape, first, dtype=dtype, backend=backend)
    if held.backend is backend and held.dtype == dtype:
        return held.clone()  # whoever kept the old object now counts as seeing its memory
    return held.cast(dtype).to_backend(backend)


def unrounded(values: Tensor[Float], held: Tensor[Float] | None) -> Tensor[Float]:
    """A narrow parameter in float32, so that steps below half its spacing add up.

    An element that no longer matches was given a new value since the last step, and takes that.
    """
    wide = values.cast(working_dtype(values.dtype))
    if held is None:
        return wide
    held = _beside(values, held, 0.0)
    return F.where(held.cast(values.dtype) == values, held, wide)


def _plain(value: Any) -> Any:
    """PyTorch keeps counts, and sometimes rates, in tensors."""
    return value.item() if getattr(value, "shape", None) in ((), (1,)) else value


def _cloned(state: State) -> State:
    return {key: item.clone() if isinstance(item, Tensor) else item for key, item in state.items()}
