"""`torch.adaptive_max_pool1d`, which would be found first, always returns indices too."""

from torch.nn import functional

adaptive_max_pool1d = functional.adaptive_max_pool1d
