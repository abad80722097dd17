import pytest

import framework as fw


@pytest.fixture(autouse=True)
def plain_and_seeded():
    """The backend is seldom the point here, and numpy's compiles nothing."""
    before = fw.get_backend()
    fw.set_default_backend("numpy")
    fw.manual_seed(0)
    yield
    fw.set_default_backend(before)
