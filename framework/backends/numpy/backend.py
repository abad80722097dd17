"""The numpy backend. Its kernels are in the modules beside this one, a category to each."""

from __future__ import annotations

from framework.backends.host import HostStorage


class NumpyBackend(HostStorage):
    """Plain array code: the reference that the other backends are compared with."""

    name = "numpy"
