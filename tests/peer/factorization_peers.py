"""The factorisations follow `torch.linalg`, not the older functions of the same names."""

import torch

cholesky = torch.linalg.cholesky
solve = torch.linalg.solve


def qr(x, mode="reduced"):
    # PyTorch has no gradient without Q.
    q, r = torch.linalg.qr(x, "reduced" if mode == "r" else mode)
    return (torch.linalg.qr(x.detach(), mode).Q if mode == "r" else q), r
