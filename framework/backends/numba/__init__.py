"""The numba backend: compiled kernels, one category to a file."""
