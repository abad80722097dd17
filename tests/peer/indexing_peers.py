import torch

embedding = torch.nn.functional.embedding


def used_part(src, index):
    """PyTorch takes a `src` that is larger than the index, but has no gradient for one."""
    return src[tuple(map(slice, index.shape))]


def masked_fill(x, mask, value):
    """PyTorch takes only one value."""
    return torch.masked_fill(x, mask, value) if value.ndim == 0 else torch.where(mask, value, x)


def scatter(x, dim, index, src, reduce=None):
    """PyTorch gives a gradient to overwritten elements too, and has none with `reduce`."""
    if reduce is not None:
        return scatter_reduce(x, dim, index, src, reduce="sum" if reduce == "add" else "prod")
    src = used_part(src, index)
    numbers = torch.arange(src.numel()).reshape(src.shape)
    survivors = torch.scatter(torch.full(x.shape, -1), dim, index, numbers)
    return torch.scatter(x, dim, index, src.where(torch.isin(numbers, survivors), src.detach()))


def scatter_add(x, dim, index, src):
    return torch.scatter_add(x, dim, index, used_part(src, index))


def scatter_reduce(x, dim, index, src, **options):
    return torch.scatter_reduce(x, dim, index, used_part(src, index), **options)


def embedding_bag(x, weight, offsets=None, **options):
    bags = len(x) if offsets is None else len(offsets) - options.get("include_last_offset", False)
    if bags == 0:
        raise ValueError("PyTorch can crash the process where there are no bags")
    return torch.nn.functional.embedding_bag(x, weight, offsets, **options)


def index_copy(x, dim, index, source):
    """PyTorch gives a gradient to overwritten slices too."""
    numbers = torch.arange(source.numel()).reshape(source.shape)
    survivors = torch.index_copy(torch.full(x.shape, -1), dim, index, numbers)
    source = source.where(torch.isin(numbers, survivors), source.detach())
    return torch.index_copy(x, dim, index, source)
