"""The norms follow `torch.nn.functional`, whose `batch_norm` writes into its statistics."""

import torch
from torch.nn import functional

group_norm, layer_norm, rms_norm = functional.group_norm, functional.layer_norm, functional.rms_norm


def batch_norm(x, running_mean, running_var, weight=None, bias=None, **attrs):
    old = (running_mean, running_var)
    new = [each.detach().clone() for each in old]
    output = functional.batch_norm(x, *new, weight, bias, **attrs)
    if not attrs.get("training") and any(each.requires_grad for each in old):
        # PyTorch has no gradient for the statistics, so theirs comes from the formula.
        last = x.detach().movedim(1, -1)
        again = (last - running_mean) * torch.rsqrt(running_var + attrs.get("eps", 1e-5))
        again = (again if weight is None else again * weight.detach()).movedim(-1, 1)
        output = output + (again - again.detach())
    kept = 1 - attrs.get("momentum", 0.1) if attrs.get("training") else 1
    return output, *(n + kept * (o - o.detach()) for n, o in zip(new, old, strict=True))
