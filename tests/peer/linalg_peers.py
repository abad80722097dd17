"""PyTorch's counterparts of the linalg ops, where a name is not enough."""

import torch

cross = torch.linalg.cross


def einsum(equation, operands):
    return torch.einsum(equation, *operands)
