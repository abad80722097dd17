"""PyTorch's forms without `dim` take neither `dim=None` nor `keepdim`."""

import torch


def _overloaded(function):
    def peer(x, dim=None, keepdim=False):
        if dim is None:
            return function(x).reshape((1,) * x.ndim if keepdim else ())
        return function(x, dim, keepdim)

    return peer


max, min, median = map(_overloaded, (torch.max, torch.min, torch.median))
