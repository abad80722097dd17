"""The norms follow `torch.nn.functional`, whose `batch_norm` writes into its statistics."""

import torch
from torch.nn import functional

layer_norm, rms_norm = functional.layer_norm, functional.rms_norm


def group_norm(x, num_groups, weight=None, bias=None, **attrs):
    if x.numel() == 0:  # PyTorch gives the weight a NaN gradient, for a sum of no terms
        return x.clone()
    if weight is None and bias is not None:
        weight = torch.ones_like(bias)  # PyTorch's backward fails on a bias without a weight
    return functional.group_norm(x, num_groups, weight, bias, **attrs)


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


def instance_norm(x, *tensors, **named):
    """It writes into its statistics, and has no gradient for them."""
    names = ["running_mean", "running_var", "weight", "bias"]
    named = dict(zip(names, tensors, strict=False)) | named
    statistics = {name: named[name].detach().clone() for name in names[:2] if name in named}
    if "bias" in named:
        named.setdefault("weight", torch.ones_like(named["bias"]))
    output = functional.instance_norm(x, **named | statistics)
    if named.get("use_input_stats", True):
        return output
    again = (x.detach().movedim(1, -1) - named["running_mean"]) * named.get(
        "weight", torch.ones(())
    ).detach()
    again = (again * torch.rsqrt(named["running_var"] + named.get("eps", 1e-5))).movedim(-1, 1)
    return output + (again - again.detach())
