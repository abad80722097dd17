"""PyTorch's pools along one axis take no None, and `torch.adaptive_max_pool1d` always has indices."""

from torch.nn import functional


def one_size(x, size):
    return x.shape[-1] if size == (None,) else size


def adaptive_avg_pool1d(x, output_size):
    return functional.adaptive_avg_pool1d(x, one_size(x, output_size))


def adaptive_max_pool1d(x, output_size, **options):
    return functional.adaptive_max_pool1d(x, one_size(x, output_size), **options)
