"""The torch kernels for the arithmetic ops."""

from __future__ import annotations

import math
from typing import Literal

import torch

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.torch.runtime import special
from framework.backends.torch.runtime.kernel import elementwise, stored_dtype
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar, highest, kind_of, lowest
from framework.trait.kinds import Float


@loop_kernel(errors=[(ZeroDivisionError, "an int is divided by 0")])
def _common_divisors__loop(
    lanes: Lanes, sample: Place, i: Place, N: int, x: Read[int], y: Read[int], out: Write[int]
) -> None:
    a = lanes.cell(x[sample * N + i])
    b = lanes.cell(y[sample * N + i])
    for _turn in lanes.along(lanes.integer(0), lanes.integer(93)):
        b_now = b.value
        for _ in lanes.where(b_now != lanes.integer(0)):
            a_now = a.value
            lanes.require(b_now != lanes.integer(0), 1)
            a.set(b_now)
            b_2 = special.remainder(a_now, b_now)
            b.set(b_2)
    out[sample * N + i] = torch.abs(a.value)


class ArithmeticKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _add(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x + y

    def _common_divisors(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        work = Loops("common_divisors", [x, y])
        vmap_shape = x.shape[:-1]
        samples = math.prod(vmap_shape)
        N = x.shape[-1]
        x = work.read(x, int, samples, N)
        y = work.read(y, int, samples, N)
        out = work.empty(int, samples, N)
        _common_divisors__loop.run(work, (samples, N), N, x, y, out)
        return work.result(out, *vmap_shape, N)

    @elementwise
    def _div(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x / y

    @elementwise
    def _masked(self, x: TorchTensor, weight: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.where(
            (weight == real(0)) & torch.bitwise_not(torch.abs(x) < real(math.inf)), real(0), x
        )

    @elementwise
    def _rint(self, x: TorchTensor) -> TorchTensor:
        return torch.round(x)

    @elementwise
    def _sub(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x - y

    @elementwise
    def _times(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        chosen = torch.where(
            (y == real(0)) & torch.bitwise_not(torch.abs(x) < real(math.inf)), real(0), x
        )
        selected = torch.where(
            (x == real(0)) & torch.bitwise_not(torch.abs(y) < real(math.inf)), real(0), y
        )
        return chosen * selected

    @elementwise
    def abs(self, x: TorchTensor) -> TorchTensor:
        return torch.abs(x)

    @elementwise
    def add(self, x: TorchTensor, y: TorchTensor, alpha: Scalar) -> TorchTensor:
        if alpha == 1:
            return x + y
        number = type_of(x)
        return x + number(alpha) * y

    @elementwise
    def ceil(self, x: TorchTensor) -> TorchTensor:
        return torch.ceil(x)

    @elementwise
    def clamp(
        self, x: TorchTensor, min: TorchTensor | None, max: TorchTensor | None
    ) -> TorchTensor:
        if min is None:
            if max is None:
                return x
            return torch.minimum(x, max)
        if max is None:
            return torch.maximum(x, min)
        raised = torch.maximum(x, min)
        return torch.minimum(raised, max)

    @elementwise
    def copysign(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.copysign(x, y)

    @elementwise
    def div(
        self, x: TorchTensor, y: TorchTensor, rounding_mode: Literal["trunc", "floor"] | None
    ) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Float:
            if rounding_mode == "floor":
                return special.floor_divide(x, y)
            if rounding_mode == "trunc":
                return torch.trunc(x / y)
            return x / y
        if rounding_mode == "floor":
            return special.floor_divide(x, y)
        return special.floor_divide(x - special.fmod(x, y), y)

    @elementwise
    def floor(self, x: TorchTensor) -> TorchTensor:
        return torch.floor(x)

    @elementwise
    def floor_divide(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return special.floor_divide(x, y)

    @elementwise
    def fmod(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return special.fmod(x, y)

    @elementwise
    def frac(self, x: TorchTensor) -> TorchTensor:
        return x - torch.trunc(x)

    @elementwise
    def hypot(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.hypot(x, y)

    @elementwise
    def lerp(self, x: TorchTensor, end: TorchTensor, weight: TorchTensor) -> TorchTensor:
        real = type_of(x)
        span = end - x
        return torch.where(
            torch.abs(weight) < real(0.5), x + weight * span, end - span * (real(1) - weight)
        )

    @elementwise
    def maximum(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.maximum(x, y)

    @elementwise
    def minimum(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.minimum(x, y)

    @elementwise
    def mul(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x * y

    @elementwise
    def nan_to_num(
        self, x: TorchTensor, nan: float, posinf: float | None, neginf: float | None
    ) -> TorchTensor:
        real = type_of(x)
        chosen = torch.where(
            x == real(math.inf),
            real(highest(stored_dtype(x)) if posinf is None else posinf),
            torch.where(
                x == real(-math.inf), real(lowest(stored_dtype(x)) if neginf is None else neginf), x
            ),
        )
        return torch.where(x != x, real(nan), chosen)

    @elementwise
    def neg(self, x: TorchTensor) -> TorchTensor:
        return -x

    @elementwise
    def pow(self, x: TorchTensor, exponent: TorchTensor) -> TorchTensor:
        return special.power(x, exponent)

    @elementwise
    def reciprocal(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return real(1) / x

    @elementwise
    def remainder(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return special.remainder(x, y)

    @elementwise
    def round(self, x: TorchTensor, decimals: int) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Float:
            if decimals == 0:
                return torch.round(x)
            if decimals > 0:
                real = type_of(x)
                product = x * real(10.0 ** abs(decimals))
                return torch.where(
                    torch.abs(product) == real(math.inf),
                    x,
                    torch.round(product) / real(10.0 ** abs(decimals)),
                )
            real = type_of(x)
            return torch.round(x / real(10.0 ** abs(decimals))) * real(10.0 ** abs(decimals))
        return x

    @elementwise
    def rsqrt(self, x: TorchTensor) -> TorchTensor:
        return torch.rsqrt(x)

    @elementwise
    def sign(self, x: TorchTensor) -> TorchTensor:
        number = type_of(x)
        chosen = torch.where(x > number(0), number(1), number(0))
        return chosen - torch.where(x < number(0), number(1), number(0))

    @elementwise
    def sqrt(self, x: TorchTensor) -> TorchTensor:
        return torch.sqrt(x)

    @elementwise
    def square(self, x: TorchTensor) -> TorchTensor:
        return x * x

    @elementwise
    def sub(self, x: TorchTensor, y: TorchTensor, alpha: Scalar) -> TorchTensor:
        if alpha == 1:
            return x - y
        number = type_of(x)
        return x - number(alpha) * y

    @elementwise
    def trunc(self, x: TorchTensor) -> TorchTensor:
        return torch.trunc(x)

    @elementwise
    def where(self, condition: TorchTensor, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.where(condition, x, y)
