"""Tensors on disk, as safetensors files. Nothing here reads or writes a pickle."""
