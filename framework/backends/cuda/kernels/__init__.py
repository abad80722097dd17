"""The hand-written kernels: each `.cu` file, and beside it the Python that starts its kernels."""
