"""PyTorch has no rotary encoding; tests/nn checks what defines one."""

NOT_IN_TORCH = {"rotate_pairs"}
