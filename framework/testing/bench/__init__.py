"""What `opgen bench` runs: an op on large inputs, on each backend and beside its references."""
