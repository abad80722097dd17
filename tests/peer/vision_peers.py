"""PyTorch's counterparts of the vision ops, where a name is not enough."""

import torch


def pixel_shuffle(x, upscale_factor):
    # For an empty input, PyTorch's backward pass fails its own check of shapes.
    return torch.pixel_shuffle(x if x.numel() else x.detach(), upscale_factor)


def pixel_unshuffle(x, downscale_factor):
    """PyTorch hands an empty tensor back in the shape that it came in."""
    shape = torch.pixel_unshuffle(x.to("meta"), downscale_factor).shape
    return torch.pixel_unshuffle(x, downscale_factor) if x.numel() else x.reshape(shape)
