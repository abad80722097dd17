"""The gradients of the factorization ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, record_all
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

    @widens_gradient
    def det(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.det(), (x, lambda grad: grad.reshape(*grad.shape, 1, 1) * F._cofactors(value))
        )
