"""The reductions that PyTorch has for fewer forms of `dim` than we do."""

import torch


def _axes(x, dim):
    return range(x.ndim) if dim is None else [dim] if isinstance(dim, int) else dim


def logsumexp(x, dim=None, keepdim=False):
    return torch.logsumexp(x, tuple(_axes(x, dim)) or 0, keepdim)


def prod(x, dim=None, keepdim=False, dtype=None):
    if dtype is not None:
        x = x.to(dtype)  # PyTorch refuses an integer `dtype` for a tracked input
    for axis in sorted((axis % (x.ndim or 1) for axis in _axes(x, dim)), reverse=True) or [0]:
        x = torch.prod(x, axis, keepdim, dtype=dtype)
    return x


def _overloaded(function):
    """PyTorch's forms without `dim` take neither `dim=None` nor `keepdim`."""

    def peer(x, dim=None, keepdim=False):
        if dim is None:
            return function(x).reshape((1,) * x.ndim if keepdim else ())
        return function(x, dim, keepdim)

    return peer


max, min, median = map(_overloaded, (torch.max, torch.min, torch.median))
