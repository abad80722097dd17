"""PyTorch's scans, where its gradients need help."""

import torch


def _casting(function):
    """PyTorch refuses an integer `dtype` for a tracked input."""
    return lambda x, dim, dtype=None: function(x.to(dtype or x.dtype), dim, dtype=dtype)


def _copying(function):
    """For an empty input, PyTorch gives that tracked input itself as the gradient."""
    return lambda x, dim: function(x * 1 if x.is_floating_point() else x, dim)


cumsum, cumprod = map(_casting, (torch.cumsum, torch.cumprod))
cummax, cummin = map(_copying, (torch.cummax, torch.cummin))
