"""`torch.max_pool3d`, which would be found first, has no `return_indices`."""

from torch.nn import functional

max_pool3d = functional.max_pool3d
