import torch

unfold = torch.Tensor.unfold  # and not the function of that name, which is im2col


def tensor_split(x, indices_or_sections, dim=0):
    return torch.tensor_split(x, indices_or_sections, dim)
