import torch


def clamp(x, *limits, **named):
    """PyTorch's does not broadcast `x` to an empty shape."""
    shape = torch.broadcast_shapes(*(each.shape for each in (x, *limits, *named.values())))
    return torch.clamp(x.expand(shape), *limits, **named)


def floor_divide(x, y):
    """PyTorch has a gradient for it only under this name."""
    return torch.div(x, y, rounding_mode="floor")
