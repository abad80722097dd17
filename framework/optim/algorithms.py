"""The optimizers, with PyTorch's arguments and defaults. Their arithmetic is in `specs/updates`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast
from framework.optim.optimizer import Group, Optimizer, Parameters, State


def _options(group: Group, *names: str) -> dict[str, Any]:
    return {name: group[name] for name in ("lr", "weight_decay", "maximize", *names)}


def _zero_if(used: object) -> float | None:
    return 0.0 if used else None


class SGD(Optimizer):
    """Stochastic gradient descent, with optional momentum."""

    rule = F._sgd_update
    _needs_step = False  # PyTorch's keeps none

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        momentum: float = 0.0,
        dampening: float = 0.0,
        weight_decay: float = 0.0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        options = {"momentum": momentum, "dampening": dampening, "nesterov": nesterov}
        super().__init__(params, lr=lr, **options, weight_decay=weight_decay, maximize=maximize)

    def check_options(self, group: Group) -> None:
        super().check_options(group)
        if group["nesterov"] and (group["momentum"] == 0 or group["dampening"] != 0):
            raise ValueError("SGD: nesterov needs a momentum, and no dampening")

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"momentum_buffer": _zero_if(group["momentum"])}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        # The buffer starts as the whole first gradient.
        dampening = group["dampening"] if "momentum_buffer" in state else 0.0
        return _options(group, "momentum", "nesterov") | {"dampening": dampening}


class Adam(Optimizer):
    """Steps by the gradient's running mean, over the root of its running mean square."""

    rule: ClassVar[Callable[..., Any]] = F._adam_update

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=check.numbers(type(self).__name__, "betas", betas),
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            decoupled_weight_decay=decoupled_weight_decay,
        )

    def check_options(self, group: Group) -> None:
        super().check_options(group)
        betas = check.numbers(self._name, "betas", group["betas"])
        valid = len(betas) == 2 and all(0 <= beta < 1 for beta in betas)
        check.holds(self._name, valid, "two betas, each at least 0 and below 1", betas=betas)

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"exp_avg": 0.0, "exp_avg_sq": 0.0, "max_exp_avg_sq": _zero_if(group["amsgrad"])}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        beta1, beta2 = group["betas"]
        options = _options(group, "eps", "decoupled_weight_decay")
        return options | {"step": state["step"] + 1, "beta1": beta1, "beta2": beta2}


class AdamW(Adam):
    """Adam whose weight decay shrinks the parameter itself, and stays out of the averages."""

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        shared = (params, lr, betas, eps, weight_decay, amsgrad)
        super().__init__(*shared, maximize=maximize, decoupled_weight_decay=True)

    def _read_group(self, saved: Any) -> Group:
        """Adam's state must not turn this into Adam."""
        return super()._read_group(saved) | {"decoupled_weight_decay": True}


class RMSprop(Optimizer):
    """Steps by the gradient over the root of its running mean square, or variance if `centered`."""

    rule = F._rmsprop_update

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        momentum: float = 0.0,
        centered: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        options = {"alpha": alpha, "eps": eps, "momentum": momentum, "centered": centered}
        super().__init__(params, lr=lr, **options, weight_decay=weight_decay, maximize=maximize)

    def slots(self, group: Group) -> dict[str, float | None]:
        return {
            "square_avg": 0.0,
            "momentum_buffer": _zero_if(group["momentum"]),
            "grad_avg": _zero_if(group["centered"]),
        }

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        return _options(group, "alpha", "eps", "momentum")


class Adagrad(Optimizer):
    """Steps by the gradient over the root of the sum of its squares so far."""

    rule = F._adagrad_update

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-2,
        lr_decay: float = 0.0,
        weight_decay: float = 0.0,
        initial_accumulator_value: float = 0.0,
        eps: float = 1e-10,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            lr_decay=lr_decay,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
            eps=eps,
            maximize=maximize,
        )

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"sum": group["initial_accumulator_value"]}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        decayed = group["lr"] / (1 + state["step"] * group["lr_decay"])
        return _options(group, "eps") | {"lr": decayed}


class RAdam(Adam):
    """Adam that takes plain momentum steps until its running mean square can be trusted."""

    rule = F._radam_update

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        decoupled_weight_decay: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        Optimizer.__init__(
            self,
            params,
            lr=lr,
            betas=check.numbers("RAdam", "betas", betas),
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            decoupled_weight_decay=decoupled_weight_decay,
        )

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"exp_avg": 0.0, "exp_avg_sq": 0.0}


class Adadelta(Optimizer):
    """Scales the gradient by the running size of the steps over that of the gradients."""

    rule = F._adadelta_update

    def __init__(
        self,
        params: Parameters,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0.0,
        *,
        maximize: bool = False,
    ) -> None:
        options = {"rho": rho, "eps": eps, "weight_decay": weight_decay}
        super().__init__(params, lr=lr, **options, maximize=maximize)

    def check_options(self, group: Group) -> None:
        super().check_options(group)
        rho = check.number("Adadelta", "rho", group["rho"])
        check.holds("Adadelta", 0 <= rho <= 1, "0 <= rho <= 1", rho=rho)

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"square_avg": 0.0, "acc_delta": 0.0}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        return _options(group, "rho", "eps")


class Muon(Optimizer):
    """For matrices: steps by the gradient's running mean, with all its singular values near 1.

    Args:
        adjust_lr_fn: With "match_rms_adamw", a step is as large as AdamW's at the same rate.
    """

    rule = autocast(None)(F._muon_update)
    _needs_step = False

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-7,
        ns_steps: int = 5,
        adjust_lr_fn: Literal["original", "match_rms_adamw"] | None = None,
    ) -> None:
        options = {"weight_decay": weight_decay, "momentum": momentum, "nesterov": nesterov}
        iterations = {"ns_coefficients": ns_coefficients, "eps": eps, "ns_steps": ns_steps}
        super().__init__(params, lr=lr, **options, **iterations, adjust_lr_fn=adjust_lr_fn)

    def check_options(self, group: Group) -> None:
        super().check_options(group)
        check.choice(
            "Muon", "adjust_lr_fn", group["adjust_lr_fn"], None, "original", "match_rms_adamw"
        )
        for x in group["params"]:
            if getattr(x, "ndim", 2) != 2:  # a saved group has numbers here
                raise ValueError(
                    f"Muon: takes only matrices, got shape {x.shape}; give the rest to AdamW"
                )

    def slots(self, group: Group) -> dict[str, float | None]:
        return {"momentum_buffer": 0.0}

    def attributes(self, group: Group, state: State) -> dict[str, Any]:
        names = ("lr", "weight_decay", "momentum", "nesterov", "ns_coefficients", "eps", "ns_steps")
        return {name: group[name] for name in names} | {
            "matches_adamw": group["adjust_lr_fn"] == "match_rms_adamw"
        }
