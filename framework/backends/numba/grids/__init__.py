"""Running the generated kernels of `loops` ops: a function of one point, over a grid, on threads."""

from __future__ import annotations
