"""Hand-written compiled loops, which the kernels call."""
