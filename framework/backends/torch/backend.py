"""The torch backend. Its kernels are in the modules beside this one, a category to each."""

from __future__ import annotations

from framework.backends.torch.runtime.storage import TorchStorage


class TorchBackend(TorchStorage):
    """Every op's kernel on the torch backend."""

    name = "torch"
