"""The wgpu backend. Its kernels are in the modules beside this one, a category to each."""

from __future__ import annotations

from framework.backends.wgpu.runtime.storage import WgpuStorage


class WgpuBackend(WgpuStorage):
    """Every op's kernel on the wgpu backend."""

    name = "wgpu"
