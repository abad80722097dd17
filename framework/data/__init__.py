"""Datasets, and a loader that batches them."""

from framework.data.collation import default_collate
from framework.data.datasets import Dataset, Subset, TensorDataset, random_split
from framework.data.idx import read_idx
from framework.data.loader import DataLoader

__all__ = [
    "DataLoader",
    "Dataset",
    "Subset",
    "TensorDataset",
    "default_collate",
    "random_split",
    "read_idx",
]
