"""What compiles, caches, threads and launches the numba kernels."""
