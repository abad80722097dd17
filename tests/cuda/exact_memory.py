"""A pytest plugin for compute-sanitizer, which cannot see an array's ends inside a pool's block."""

import cupy

import framework as fw
from framework.backends.cuda.runtime import device


def pytest_configure():
    fw.get_backend("cuda")
    device.current.allocate = lambda size: cupy.cuda.MemoryPointer(cupy.cuda.Memory(size), 0)
