"""The wgpu backend, one category of kernels to a file. docs/gpu-kernels.md describes it."""

from __future__ import annotations

import ctypes
import functools
import sys

from framework.trait.registry import BackendUnavailableError

# Each module that the backend imports from a library, with the package that pip installs for it.
# Import none of them here: the registry reads this file to tell whether the backend can run.
NEEDS = {"wgpu": "wgpu"}
EXTRA = "wgpu"

_INSTANCE_CREATE_INFO = 1  # the tag that starts a VkInstanceCreateInfo; the rest may be zero


def no_adapter() -> BackendUnavailableError:
    return BackendUnavailableError(
        "the wgpu backend found no Vulkan, Metal or Direct3D 12 adapter. Install your GPU's driver; "
        "on Debian and Ubuntu, `apt install mesa-vulkan-drivers` also gives one that needs no GPU."
    )


@functools.cache
def _has_vulkan_driver() -> bool:
    """Asked of the loader itself, since importing wgpu takes most of a second."""
    try:
        loader = ctypes.CDLL("libvulkan.so.1")
    except OSError:
        return False
    request, instance = (ctypes.c_uint32 * 16)(_INSTANCE_CREATE_INFO), ctypes.c_void_p()
    if loader.vkCreateInstance(request, None, ctypes.byref(instance)):
        return False
    loader.vkDestroyInstance(instance, None)
    return True


def check_device() -> None:
    # macOS and Windows come with an adapter.
    if sys.platform == "linux" and not _has_vulkan_driver():
        raise no_adapter()
