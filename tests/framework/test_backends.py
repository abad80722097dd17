import contextlib

import pytest

from framework.trait.registry import BackendUnavailableError, backend_names, get_backend


@pytest.mark.parametrize("name", backend_names())
def test_a_backend_loads_unless_the_machine_lacks_something(name):
    """The op tests leave out a backend that is broken, so this is where it fails."""
    with contextlib.suppress(BackendUnavailableError):
        assert get_backend(name).name == name
