"""L-BFGS, which takes all the parameters as one vector, and works the loss out again itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

from framework.api import check
from framework.api import functional as F
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.nesting import map_tensors
from framework.api.tensor import Tensor
from framework.autodiff.levels import enable_grad
from framework.nn.parameter import assign
from framework.optim.line_search import Point, strong_wolfe
from framework.optim.optimizer import Group, Optimizer, Parameters, State
from framework.storage import fields
from framework.trait.dtypes import working_dtype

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
        (group,), calls = self.param_groups, 1
        least = group["tolerance_change"]
        first, gradient = self._evaluated(closure)
        loss, place = first.item(), _joined(self._parameters())

        def at(step: float) -> Point:
            nonlocal calls
            calls += 1
            self._move_to(place + step * direction)
            found, there = self._evaluated(closure)
            return Point(step, found.item(), there.dot(direction).item(), there)

        for move in range(1, group["max_iter"] + 1):
            if _largest(gradient) <= group["tolerance_grad"]:
                break
            step = group["lr"] * (1 if self._last else min(1, 1 / gradient.abs().sum().item()))
            direction = self._direction(gradient, group["history_size"])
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

    def _evaluated(self, closure: Closure) -> tuple[Tensor[Float], Vector]:
        with enable_grad():
            loss = closure()
        check.kind("LBFGS.step: the closure", loss, Float)
        grads = loss.backward()
        parts = [grads[x] if x in grads else F.zeros_like(x) for x in self._parameters()]
        return loss.detach(), _joined(parts)

    def _move_to(self, place: Vector) -> None:
        parameters = self._parameters()
        for x, part in zip(parameters, place.split([x.numel() for x in parameters]), strict=True):
            assign(x, part.reshape(x.shape).cast(x.dtype))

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


def _joined(tensors: list[Tensor[Float]]) -> Vector:
    return F.cat([x.detach().flatten().cast(working_dtype(x.dtype)) for x in tensors])


def _largest(x: Vector) -> float:
    return float(x.abs().amax())
