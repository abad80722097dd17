"""What the cuda kernels are built from."""
