import pytest

import framework as fw
from framework.trait.registry import BackendUnavailableError


@pytest.fixture
def gpu():
    """The cuda backend as the default one; the test is skipped without it."""
    try:
        backend = fw.get_backend("cuda")
    except BackendUnavailableError as error:
        pytest.skip(str(error))
    before = fw.get_backend()
    fw.set_default_backend(backend)
    yield backend
    fw.set_default_backend(before)
