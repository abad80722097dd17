"""The processors that need more than an `[onnx]` table can say."""
