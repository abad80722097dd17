"""What the numpy kernels are built from."""
