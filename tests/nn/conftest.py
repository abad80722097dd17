import pytest

import framework as fw


@pytest.fixture(autouse=True)
def seeded_numpy():
    """Layers only call ops, so the backend that compiles nothing serves most tests."""
    before = fw.get_backend()
    fw.set_default_backend("numpy")
    fw.manual_seed(0)
    yield
    fw.set_default_backend(before)
