"""The compiler of the `loops` family: serial Python in, parallel kernels and their gradients out."""

from __future__ import annotations
