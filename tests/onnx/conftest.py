import pytest

import framework as fw
from framework.onnx import registry
from tests.onnx.node_cases import converted


@pytest.fixture(params=[fw.onnx.load, converted], ids=["loaded", "converted"])
def make(request):
    """Each way from a model and a backend to a Module."""
    return request.param


@pytest.fixture
def own_processors(monkeypatch):
    """Processors that the test registers end with it."""
    monkeypatch.setattr(registry, "_added", {})
