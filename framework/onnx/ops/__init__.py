"""The processors that `opgen` generates from the `[onnx]` tables of specs."""
