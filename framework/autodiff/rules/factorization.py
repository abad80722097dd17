"""The gradients of the factorization ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, record_all
from framework.autodiff.loops import by_loops
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class FactorizationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _cholesky(self, x: Tracked) -> tuple[Tracked, Tracked]:
        out = F._cholesky(x.value)

        def x_grad(grad: Any) -> Any:
            lower = (out[0].mT @ grad[0]).tril()
            symmetric = (lower + lower.tril(-1).mT) / 2
            return F._solve(out[0].mT, F._solve(out[0].mT, symmetric)[0].mT)[0]

        return record_all(out, (x, x_grad))

    @widens_gradient
    def _cofactors(self, x: Tracked) -> Tracked:
        value = x.value
        x_shape = value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            own_row = F.eye(x_shape[-1], dtype="bool", backend=grad.backend).unsqueeze(-1)
            swapped = F.where(own_row, grad.unsqueeze(-3), value.unsqueeze(-3))
            return F.where(own_row, 0.0, F._cofactors(swapped)).sum(-3)

        return record(F._cofactors(value), (x, x_grad))

    @widens_gradient
    def _eigh(self, x: Tracked) -> tuple[Tracked, Tracked]:
        x_shape = x.value.shape
        x_dtype = x.value.dtype
        out = F._eigh(x.value)

        def x_grad(grad: Any) -> Any:
            (values, vectors), (values_grad, vectors_grad) = out, grad
            turn = vectors.mT @ vectors_grad
            gaps = (
                values.unsqueeze(-2)
                - values.unsqueeze(-1)
                + F.eye(x_shape[-1], dtype=x_dtype, backend=grad[0].backend)
            )
            return (
                vectors
                @ (F._ratio_or_zero(turn - turn.mT, 2 * gaps) + values_grad.diag_embed())
                @ vectors.mT
            )

        return record_all(out, (x, x_grad))

    @widens_gradient
    def _qr(self, x: Tracked, complete: bool) -> tuple[Tracked, Tracked]:
        x_shape = x.value.shape
        x_dtype = x.value.dtype
        out = F._qr(x.value, complete)

        def x_grad(grad: Any) -> Any:
            (q, r), (q_grad, r_grad), (rows, columns) = out, grad, x_shape[-2:]
            if complete and rows > columns:
                raise ValueError(
                    f"qr: mode='complete' has no gradient for the tall shape {x_shape}"
                )
            mixed = r_grad @ r.mT - q.mT @ q_grad
            if rows >= columns:
                symmetric = mixed.triu() + mixed.triu(1).mT
                return F._solve(r, (q @ symmetric + q_grad).mT)[0].mT
            square = F._solve(r.narrow(-1, 0, rows), (q @ (mixed.mT - mixed).tril()).mT)[0].mT
            rest = F.zeros((*x_shape[:-1], columns - rows), dtype=x_dtype, backend=grad[0].backend)
            return F.cat([square, rest], -1) + q @ r_grad

        return record_all(out, (x, x_grad))

    @widens_gradient
    def _ratio_or_zero(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            both = (x_value == 0) & (y_value == 0)
            chosen = F.where(both, 1, y_value)
            return F.where(both, 0, -grad * (x_value / chosen) / chosen)

        return record(
            F._ratio_or_zero(x_value, y_value),
            (x, lambda grad: grad / F.where((x_value == 0) & (y_value == 0), 1, y_value)),
            (y, y_grad),
            kernel=("_ratio_or_zero", x_value, y_value),
        )

    def _slogdet(self, x: Tracked) -> tuple[Tracked, Tracked]:
        return record_all(F._slogdet(x.value))

    @widens_gradient
    def _solve(self, a: Tracked, b: Tracked) -> tuple[Tracked, Tracked]:
        a_value = a.value
        out = F._solve(a_value, b.value)
        return record_all(
            out,
            (
                a,
                lambda grad: -F._matmul(F._solve(a_value.mT, grad[0])[0], out[0], transpose_b=True),
            ),
            (b, lambda grad: F._solve(a_value.mT, grad[0])[0]),
        )

    def _substitute(self, a: Tracked, b: Tracked, unit: bool) -> Tracked:
        a_value = a.value
        b_value = b.value
        return record(
            F._substitute(a_value, b_value, unit),
            ([a, b], by_loops("_substitute", [a, b], a_value, b_value, unit, second=[0, 1])),
        )

    @widens_gradient
    def _svd(self, x: Tracked) -> tuple[Tracked, Tracked, Tracked]:
        x_shape = x.value.shape
        x_dtype = x.value.dtype
        out = F._svd(x.value)

        def x_grad(grad: Any) -> Any:
            (u, values, vh), (u_grad, values_grad, vh_grad) = out, grad
            left, right = u.mT @ u_grad, vh @ vh_grad.mT
            across, down = values.unsqueeze(-2), values.unsqueeze(-1)
            identity = F.eye(values.shape[-1], dtype=x_dtype, backend=grad[0].backend)
            together, apart = left + right, left - right
            inner = F._ratio_or_zero(
                together - together.mT, across - down + identity
            ) + F._ratio_or_zero(apart - apart.mT, across + down + identity)
            total = u @ (inner / 2 + values_grad.diag_embed()) @ vh
            if x_shape[-2] > x_shape[-1]:
                return total + F._ratio_or_zero(u_grad - u @ left, across) @ vh
            if x_shape[-2] < x_shape[-1]:
                return total + u @ F._ratio_or_zero(vh_grad - right.mT @ vh, down)
            return total

        return record_all(out, (x, x_grad))

    @widens_gradient
    def det(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.det(), (x, lambda grad: grad.reshape(*grad.shape, 1, 1) * F._cofactors(value))
        )

    @widens_gradient
    def pinv(self, x: Tracked, atol: float | None, rtol: float | None) -> Tracked | None:
        value = x.value
        x_shape = value.shape
        out = value.pinv(atol=atol, rtol=rtol)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if atol is not None or rtol is not None:
                u, values, vh = F._svd(value)
                is_kept = (vh @ out @ u).detach().diagonal(0, -2, -1) * values > 0.5
                inverse = F.where(is_kept, 1 / F.where(is_kept, values, 1.0), 0.0)
                across, down, mixed = (
                    values.unsqueeze(-2),
                    values.unsqueeze(-1),
                    is_kept.unsqueeze(-2) != is_kept.unsqueeze(-1),
                )
                first, second = inverse.unsqueeze(-2), inverse.unsqueeze(-1)
                by_gaps = F.where(
                    mixed, (first - second) / F.where(mixed, across - down, 1.0), -first * second
                )
                by_sums = F._ratio_or_zero(first + second, across + down)
                inner = u.mT @ grad.mT @ vh.mT
                turned = ((inner + inner.mT) * by_gaps + (inner - inner.mT) * by_sums) / 2
                return (u @ turned + (grad.mT @ vh.mT - u @ inner) * first.square()) @ vh + u @ (
                    (u.mT @ grad.mT - inner @ vh) * second.square()
                )
            is_wide = x_shape[-2] < x_shape[-1]
            tall, flat, slope = (value.mT, out.mT, grad) if is_wide else (value, out, grad.mT)
            left, right = slope - tall @ (flat @ slope), slope - slope @ (flat @ tall)
            found = left @ (flat @ flat.mT) + flat.mT @ (flat @ right - slope.mT @ flat.mT)
            return found.mT if is_wide else found

        return record(out, (x, x_grad))

    @widens_gradient
    def slogdet(self, x: Tracked) -> tuple[Tracked, Tracked] | None:
        value = x.value
        x_shape = value.shape
        x_dtype = value.dtype

        def x_grad(grad: Any) -> Any:
            identity = F.eye(x_shape[-1], dtype=x_dtype, backend=grad[0].backend).expand(x_shape)
            return grad[1].reshape(*x_shape[:-2], 1, 1) * F._solve(value.mT, identity)[0]

        return record_all(value.slogdet(), (x, x_grad))
