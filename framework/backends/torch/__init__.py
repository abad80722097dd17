"""The torch backend: PyTorch's kernels under our trait, one category to a file."""

NEEDS = {"torch": "torch"}
EXTRA = "torch"
