"""Datasets, and a loader that batches them."""
