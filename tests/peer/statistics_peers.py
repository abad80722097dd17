"""PyTorch leaves open which of equal elements it takes, so its values are given our places."""

import torch

TIES_DIFFER = {"quantile"}


def at(x, dim, places, values):
    found = x.gather(dim, places) if x.ndim else x
    assert torch.equal(found.reshape(values.shape), values)
    return found.reshape(values.shape), places.reshape(values.shape)


def kthvalue(x, k, dim=-1, keepdim=False):
    values = torch.kthvalue(x.detach(), k, dim, keepdim).values
    places = torch.atleast_1d(x).argsort(dim=dim, stable=True).narrow(dim, k - 1, 1)
    return at(x, dim, places, values)


def mode(x, dim=-1, keepdim=False):
    lines = torch.atleast_1d(x)
    matches = (lines == torch.mode(lines, dim, True).values).flip(dim)
    places = lines.shape[dim] - 1 - matches.int().argmax(dim, True)
    return at(x, dim, places, torch.mode(x.detach(), dim, keepdim).values)


def bincount(x, weights=None, minlength=0):
    """With no elements PyTorch gives integers, whatever the weights are."""
    found = torch.bincount(x, weights, minlength)
    return found if weights is None else found.to(weights.dtype)
