"""Where each call into CuPy is made, with a stand-in for CuPy, as few machines have two GPUs."""

import importlib.util
import sys
from unittest import mock

import numpy as np
import pytest

from framework.backends.cuda.runtime import compiler
from framework.backends.cuda.runtime.device import Matrices, Product, lender


class Stream:
    def __init__(self, cuda, ptr):
        self.cuda, self.ptr = cuda, ptr

    def use(self):
        self.cuda.streams[self.cuda.device] = self


def gpu_over(cupy, monkeypatch, library=None):
    monkeypatch.setitem(sys.modules, "cuda.pathfinder", mock.Mock())
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setitem(sys.modules, "cupy.cuda", cupy.cuda)
    monkeypatch.setattr(compiler, "version", lambda: None)
    monkeypatch.setattr(compiler, "binary", lambda *given: ("name", b""))
    # A copy, so that the real module never sees the stand-in.
    spec = importlib.util.find_spec("framework.backends.cuda.runtime.gpu")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module._LIBRARIES[Product] = lambda: library
    return module.Gpu()


@pytest.mark.parametrize(("device", "stream"), [(0, 0), (1, 0), (0, 7), (1, 7)])
def test_all_work_goes_to_the_first_gpu_and_its_default_stream(device, stream, monkeypatch):
    cupy, places = mock.MagicMock(), {}
    cuda, pool = cupy.cuda, cupy.get_default_memory_pool()
    cuda.device, cuda.streams = device, [Stream(cuda, stream), Stream(cuda, 9)]
    cuda.Stream.null, theirs = Stream(cuda, 0), list(cuda.streams)
    cuda.runtime.getDevice = lambda: cuda.device
    cuda.runtime.setDevice = lambda number: setattr(cuda, "device", number)
    cuda.runtime.memGetInfo = lambda: (2**40, 2**40)
    cuda.get_current_stream = lambda number: cuda.streams[number]
    library = mock.Mock(workspace=0)
    watched = {
        pool: ["malloc", "free_all_blocks"],
        cuda.runtime: ["memcpy", "memcpyAsync", "deviceSynchronize"],
        cuda.driver: ["moduleLoadData", "launchKernel"],
        library: ["plan", "start"],
    }
    for owner, names in watched.items():
        for name in names:

            def note(*arguments, name=name):
                places[name] = (cuda.device, cuda.streams[cuda.device].ptr)
                return library

            setattr(owner, name, note)

    gpu = gpu_over(cupy, monkeypatch, library)
    array, square = np.ones(4, "float32"), Matrices(False, 2, 0, 0)
    gpu.allocate(16)
    gpu.upload(0, array)
    gpu.launcher(compiler.Kernel("", "kernel"), 1, 1, 0)()
    gpu.routine(Product(array.dtype, 1, 2, 2, 2, square, square))(0, 0, 0)
    gpu.download(array, 0)
    gpu.synchronize()
    gpu.release_memory()

    assert places.pop("launchKernel")[0] == 0  # it is told its stream
    assert len(places) == 8 and set(places.values()) == {(0, 0)}
    assert (cuda.device, cuda.streams) == (device, theirs)


def test_a_lender_gets_the_kernel_on_each_of_its_gpus_and_does_the_rest(monkeypatch):
    cupy = mock.MagicMock()
    driver, gpu = cupy.cuda.driver, gpu_over(cupy, monkeypatch)
    driver.moduleGetFunction.side_effect = ["on 1", "on 0"]
    launch = gpu.launcher(compiler.Kernel("", "kernel", ()), 1, 1, 0)
    for index, stream in [(1, 7), (0, 8), (1, 9)]:
        token = lender.set(lent := mock.Mock(index=index, stream=stream))
        try:
            launch()
            assert gpu.allocate(16) is lent.allocate.return_value
        finally:
            lender.reset(token)
    started = [(call.args[0], call.args[-3]) for call in driver.launchKernel.call_args_list]
    assert started == [("on 1", 7), ("on 0", 8), ("on 1", 9)]
