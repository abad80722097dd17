"""What imported models call while they run. Nothing here imports `onnx`."""
