import torch


def normal(mean, std, size=None):
    """PyTorch takes a size only with numbers."""
    mean, std = torch.broadcast_tensors(mean, std)
    return torch.normal(*(x if size is None else x.expand(size) for x in (mean, std)))
