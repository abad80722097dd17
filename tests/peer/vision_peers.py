import torch


def pixel_unshuffle(x, downscale_factor):
    """PyTorch hands an empty tensor back in the shape that it came in."""
    shape = torch.pixel_unshuffle(x.to("meta"), downscale_factor).shape
    return torch.pixel_unshuffle(x, downscale_factor) if x.numel() else x.reshape(shape)
