"""The generator's side of ONNX. Only `installed`, and what drafts specs, import the onnx package."""
