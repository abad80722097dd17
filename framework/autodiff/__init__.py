"""Reverse-mode gradients, as a backend that wraps another."""
