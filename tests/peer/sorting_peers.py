import torch


def topk(x, k, dim=-1, largest=True, sorted=True):
    """PyTorch leaves open which of equal elements it takes, and their order unless `sorted`."""
    values = torch.topk(x.detach(), k, dim, largest).values
    ordered = torch.sort(x, dim=dim, descending=largest, stable=True)
    first = [each.narrow(dim, 0, k) if x.ndim else each for each in ordered]
    assert torch.equal(first[0], values)
    return first
