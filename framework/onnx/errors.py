"""Why a model cannot be imported."""


class ModelError(ValueError):
    """The file is not a valid ONNX model."""


class UnsupportedError(ModelError):
    """The model is valid, but needs an operator, attribute or type that is not implemented."""
