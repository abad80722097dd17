"""What the torch kernels are built from."""
