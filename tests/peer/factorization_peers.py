"""The factorisations follow `torch.linalg`, not the older functions of the same names."""

import torch

cholesky = torch.linalg.cholesky
solve = torch.linalg.solve


def qr(x, mode="reduced"):
    # PyTorch has no gradient without Q.
    q, r = torch.linalg.qr(x, "reduced" if mode == "r" else mode)
    return (torch.linalg.qr(x.detach(), mode).Q if mode == "r" else q), r


def signs(columns):
    """PyTorch leaves the sign of each vector open."""
    if not columns.numel():
        return columns.new_ones(*columns.shape[:-2], 1, columns.shape[-1])
    return columns.detach().gather(-2, columns.abs().argmax(-2, True)).sign()


def eigh(x, UPLO="L"):
    values, vectors = torch.linalg.eigh(x, UPLO)
    return values, vectors * signs(vectors)


def svd(x, full_matrices=True):
    """Any vectors will do that complete the others, so these come from QR, as ours."""

    def completed(columns):
        more = torch.linalg.qr(columns.detach(), "complete").Q[..., columns.shape[-1] :]
        return torch.cat([columns, more], -1) if full_matrices else columns

    u, values, vh = torch.linalg.svd(x, False)
    return completed(u * signs(u)), values, completed(vh.mT * signs(u)).mT


def lstsq(a, b, rcond=None):
    """PyTorch has a gradient only for the solution, and only where nothing is cut off."""
    found = torch.linalg.lstsq(a.detach(), b.detach(), rcond, driver="gelsd")
    sides = b.unsqueeze(-1) if found.solution.ndim < a.ndim else b
    if rcond is None:
        x = torch.linalg.lstsq(a, sides, driver="gelsd").solution
    else:
        x = pinv(a, rtol=rcond) @ sides
    residuals = (a @ x - sides).square().sum(-2) if found.residuals.numel() else found.residuals
    torch.testing.assert_close(x.reshape(found.solution.shape), found.solution)
    return x.reshape(found.solution.shape), residuals, found.rank, torch.linalg.svdvals(a)


def pinv(x, atol=None, rtol=None):
    """PyTorch's gradient takes the values that are cut off for 0, so with a limit it is the SVD's."""
    found = torch.linalg.pinv(x, atol=atol, rtol=rtol)
    if (atol is None and rtol is None) or not x.numel():
        return found
    u, values, vh = torch.linalg.svd(x, False)
    is_kept = values > (values[..., :1] * (rtol or 0)).clamp(min=atol or 0)
    again = (vh.mT * (is_kept / values).unsqueeze(-2)) @ u.mT
    return found.detach() + (again - again.detach())


def cholesky_solve(b, factor, upper=False):
    """PyTorch gives a gradient to the triangle that it does not read."""
    return torch.cholesky_solve(b, factor.triu() if upper else factor.tril(), upper)
