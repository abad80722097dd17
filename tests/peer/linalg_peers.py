"""PyTorch's counterparts of the linalg ops, where a name is not enough."""

import torch

cross = torch.linalg.cross


def einsum(equation, operands):
    return torch.einsum(equation, *operands)


# At p = inf, PyTorch gives each of the greatest differences the whole gradient.
TIES_DIFFER = {"cdist"}
