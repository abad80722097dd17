import torch

# At x = 0 and y = -1 the gradient of y is 0 here, and NaN in PyTorch.
TIES_DIFFER = {"xlog1py"}


def i0(x):
    """PyTorch gives NaN at an infinity, where we give the limit."""
    return torch.where(x.isinf(), x.abs(), torch.special.i0(x))


def i1(x):
    return torch.where(x.isinf(), x, torch.special.i1(x))
