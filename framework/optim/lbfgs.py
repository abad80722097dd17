"""L-BFGS, which takes all the parameters as one vector, and works the loss out again itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

from framework.api import autocasting, check
from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.nesting import map_tensors
from framework.api.tensor import Tensor
from framework.autodiff.gradients import Gradients
from framework.autodiff.levels import enable_grad
from framework.nn.parameter import assign
from framework.optim.line_search import Point, strong_wolfe
from framework.optim.optimizer import UNROUNDED, Group, Optimizer, Parameters, State, unrounded
from framework.storage import fields
from framework.trait.dtypes import is_narrow, working_dtype

Vector = Tensor[Float]
Closure = Callable[[], Tensor[Float]]

_LEAST_CURVATURE = 1e-10


class LBFGS(Optimizer):
    """Quasi-Newton steps from the last `history_size` changes of the gradient, as `step(closure)`.

    Args:
        max_iter: The most moves in one step.
        max_eval: The most calls of the closure in one step; by default a quarter more.
    """

    def __init__(
        self,
        params: Parameters,
        lr: float = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: Literal["strong_wolfe"] | None = None,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            max_iter=check.integer("LBFGS", "max_iter", max_iter),
            max_eval=max_iter * 5 // 4 if max_eval is None else max_eval,
            tolerance_grad=tolerance_grad,
            tolerance_change=tolerance_change,
            history_size=history_size,
            line_search_fn=line_search_fn,
        )
        # Each move with the change that it made in the gradient; the last move, and the gradient before it.
        self._pairs: list[list[Vector]] = []
        self._last: list[Vector] = []

    def add_param_group(self, param_group: Mapping[str, Any]) -> None:
        if self.param_groups:
            raise ValueError("LBFGS: takes only one group of parameters")
        super().add_param_group(param_group)

    def check_options(self, group: Group) -> None:
        super().check_options(group)
        check.choice("LBFGS", "line_search_fn", group["line_search_fn"], None, "strong_wolfe")
        for name in ("max_iter", "max_eval", "history_size"):
            value = check.integer("LBFGS", name, group[name])
            check.holds("LBFGS", value > 0, f"{name} > 0", **{name: value})

    def slots(self, group: Group) -> dict[str, float | None]:
        return {}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        return {}

    def step(self, closure: Closure) -> Tensor[Float]:  # type: ignore[override]
        """Move the parameters, and give the loss as it was before. `closure()` computes it anew."""
        if not callable(closure):
            raise TypeError("LBFGS.step: takes a function that computes the loss, and no gradients")
        # Only the closure follows the caller's autocast: slopes and curvatures need their digits.
        closure = autocasting.autocast(autocasting.current.get())(closure)
        with autocasting.autocast(None):
            return self._descend(closure)

    def _descend(self, closure: Closure) -> Tensor[Float]:
        (group,), calls = self.param_groups, 1
        least = group["tolerance_change"]
        first, grads = _evaluated(closure)
        parameters = self._parameters()
        if not any(x in grads for x in parameters):
            self._refuse_unless_frozen()
        loss, gradient = first.item(), self._as_vector(grads)
        place = _joined([self._value_of(x) for x in parameters])
        # The history would go on moving a parameter that is now frozen or unused.
        is_free = None
        if not all(x in grads for x in parameters):
            is_free = _joined([F.full_like(x, x in grads) for x in parameters])
        del grads

        def at(step: float) -> Point:
            nonlocal calls
            calls += 1
            self._move_to(place + step * direction)
            found, grads = _evaluated(closure)
            there = self._as_vector(grads)
            return Point(step, found.item(), there.dot(direction).item(), there)

        for move in range(1, group["max_iter"] + 1):
            if _largest(gradient) <= group["tolerance_grad"]:
                break
            step = group["lr"] * (1 if self._last else min(1, 1 / gradient.abs().sum().item()))
            direction = self._direction(gradient, group["history_size"])
            direction = direction if is_free is None else direction * is_free
            start = point = Point(step, loss, gradient.dot(direction).item(), gradient)
            if is_downhill := start.slope <= -least:
                if group["line_search_fn"]:
                    reach, left = _largest(direction), group["max_eval"] - calls
                    point = strong_wolfe(at, start._replace(step=0.0), step, reach, left)
                elif move < group["max_iter"]:
                    point = at(step)
                self._move_to(place := place + point.step * direction)
            self._last = [point.step * direction, gradient]
            is_stuck = _largest(self._last[0]) <= least or abs(point.loss - loss) < least
            if not is_downhill or is_stuck or calls >= group["max_eval"]:
                break
            loss, gradient = point.loss, point.gradient
        return first

    def _as_vector(self, grads: Gradients) -> Vector:
        return _joined([grads[x] if x in grads else F.zeros_like(x) for x in self._parameters()])

    def _value_of(self, parameter: Tensor[Float]) -> Tensor[Float]:
        return unrounded(parameter.detach(), self.state.get(parameter, {}).get(UNROUNDED))

    def _move_to(self, place: Vector) -> None:
        parameters = self._parameters()
        for x, part in zip(parameters, place.split([x.numel() for x in parameters]), strict=True):
            assign(x, part.reshape(x.shape).cast(x.dtype))
            if is_narrow(x.dtype):
                self.state[x] = {"step": 0, UNROUNDED: part.reshape(x.shape)}

    def _direction(self, gradient: Vector, most: int) -> Vector:
        """Minus the gradient, times the inverse Hessian that the pairs imply: Nocedal's two loops."""
        self._pairs, self._last = map_tensors(
            lambda x: x.to_backend(gradient.backend).cast(gradient.dtype), (self._pairs, self._last)
        )
        if self._last:
            move, change = self._last[0], gradient - self._last[1]
            if move.dot(change).item() > _LEAST_CURVATURE:
                self._pairs = [*self._pairs, [move, change]][-most:]
        direction, terms = -gradient, []
        for move, change in reversed(self._pairs):
            curvature = move.dot(change)
            share = move.dot(direction) / curvature
            direction = direction - share * change
            terms.append((move, change, curvature, share))
        if terms:
            _, change, curvature, _ = terms[0]
            direction = direction * (curvature / change.dot(change))
        for move, change, curvature, share in reversed(terms):
            direction = direction + (share - change.dot(direction) / curvature) * move
        return direction

    def state_dict(self) -> dict[str, Any]:
        history = map_tensors(Tensor.clone, {"pairs": self._pairs, "last": self._last})
        return super().state_dict() | history

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._needs("the state", state_dict, ("state",))
        if state_dict.keys().isdisjoint(["pairs", "last"]):
            state_dict = _from_pytorch(state_dict)
        self._needs("the state", state_dict, ("pairs", "last"))
        size = sum(x.numel() for x in self._parameters())

        def pair(saved: Any) -> list[Vector]:
            vectors = [*map(tensor, fields.sequence("LBFGS: a saved pair", saved, 2))]
            if any(x.shape != (size,) for x in vectors):
                raise ValueError(f"LBFGS: the saved history is not for {size} numbers")
            return vectors

        pairs = [*map(pair, fields.sequence("LBFGS: 'pairs'", state_dict["pairs"]))]
        last = pair(state_dict["last"]) if state_dict["last"] else []
        super().load_state_dict(state_dict)
        self._pairs, self._last = pairs, last


def _evaluated(closure: Closure) -> tuple[Tensor[Float], Gradients]:
    with enable_grad():
        loss = closure()
    check.kind("LBFGS.step: the closure", loss, Float)
    return loss.detach(), loss.backward()


def _from_pytorch(state_dict: Mapping[str, Any]) -> dict[str, Any]:
    """It keeps the history as the first parameter's state, once it has moved."""
    what = "LBFGS: the state of parameter 0"
    saved = fields.mapping(what, fields.mapping("LBFGS: 'state'", state_dict["state"]).get(0, {}))
    pairs, last = [], []
    if saved.get("n_iter"):
        fields.mapping(what, saved, "old_stps", "old_dirs", "d", "t", "prev_flat_grad")
        pairs = list(zip(saved["old_stps"], saved["old_dirs"], strict=True))
        last = [tensor(saved["d"]) * float(saved["t"]), saved["prev_flat_grad"]]
    return {**state_dict, "state": {}, "pairs": pairs, "last": last}


def _joined(tensors: list[Tensor[Float]]) -> Vector:
    return F.cat([x.detach().flatten().cast(working_dtype(x.dtype)) for x in tensors])


def _largest(x: Vector) -> float:
    return float(x.abs().amax())
