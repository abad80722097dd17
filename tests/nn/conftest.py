import os

import pytest

import framework as fw


@pytest.fixture(autouse=True)
def seeded_numpy():
    """Layers only call ops, so the backend that compiles nothing serves, unless told."""
    before = fw.get_backend()
    fw.set_default_backend(os.environ.get("FRAMEWORK_BACKEND", "numpy"))
    fw.manual_seed(0)
    yield
    fw.set_default_backend(before)
