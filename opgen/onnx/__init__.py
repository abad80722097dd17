"""The generator's side of ONNX. `claims` works without the onnx package."""

from importlib.util import find_spec

__all__: list[str] = []


def is_installed() -> bool:
    """Any folder named onnx on the path passes for a package, but one with no origin."""
    package = find_spec("onnx")
    return package is not None and package.origin is not None
