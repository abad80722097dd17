import torch

unfold = torch.Tensor.unfold  # and not the function of that name, which is im2col
