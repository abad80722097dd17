"""A small training loop, and checkpoints."""
