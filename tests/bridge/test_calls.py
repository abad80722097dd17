"""Arguments, dtypes, memory and threads."""

import copy
import inspect
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
assert_close = torch.testing.assert_close


def test_importing_the_framework_does_not_import_torch():
    code = "import sys, framework; framework.to_torch; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_it_looks_like_the_op_and_can_be_copied_with_a_model():
    gelu = fw.to_torch(fw.gelu)
    assert inspect.signature(gelu) == inspect.signature(fw.gelu) and gelu.__name__ == "gelu"
    assert pickle.loads(pickle.dumps(gelu)) is copy.deepcopy(gelu) is gelu


@pytest.mark.parametrize("modules", [("first", "second"), ("reloaded", "reloaded")])
def test_ops_of_one_name_work_side_by_side(modules):
    def made(module, factor):
        def scale(x):
            return x * factor

        scale.__module__ = module
        return fw.to_torch(scale)

    double, triple = map(made, modules, (2, 3))
    both = torch.compile(lambda x: (double(x), triple(x)), fullgraph=True, backend="aot_eager")
    assert [x.item() for x in both(torch.ones(1))] == [2, 3]


ONES = torch.ones(2, 3)


@pytest.mark.parametrize(
    ("op", "args", "error", "message"),
    [
        (fw.gelu, (ONES.long(),), TypeError, "gelu: expected a tensor of kind Float"),
        (fw.gelu, (ONES, "fast"), ValueError, "gelu: approximate must be one of"),
        (fw.softmax, (ONES, 2), IndexError, "softmax: dim 2 is out of range"),
        (fw.add, (ONES, ONES.T), ValueError, r"add: cannot broadcast \(2, 3\) and \(3, 2\)"),
        (fw.softmax, (ONES,), TypeError, "missing 1 required positional argument: 'dim'"),
        (fw.sin, (ONES.cfloat(),), TypeError, "sin: there are no kernels for torch.complex64"),
        (fw.sin, (ONES.to_sparse(),), TypeError, "sin: takes no torch.sparse_coo tensor"),
        (fw.sin, (np.ones(2),), TypeError, "sin: expected a torch.Tensor, got numpy.ndarray"),
        (fw.sin, (fw.ones(2),), TypeError, "sin: expected a torch.Tensor, got framework.Tensor"),
        (fw.add, (ONES, ONES.to("meta")), TypeError, "add: got tensors on both cpu and meta"),
        (fw.get_num_threads, (), TypeError, "get_num_threads is no op"),
    ],
)
def test_wrong_arguments_get_our_errors(op, args, error, message):
    with pytest.raises(error, match=message):
        fw.to_torch(op)(*args)


def test_only_a_function_is_taken():
    with pytest.raises(TypeError, match="to_torch: expected an op's function"):
        fw.to_torch("gelu")


def test_pytorchs_dtypes_are_arguments():
    total = fw.to_torch(fw.sum)
    assert total(ONES, dtype=torch.float64).dtype is torch.float64
    assert total(ONES, dtype=torch.bfloat16).dtype is torch.bfloat16
    assert total(ONES.bfloat16(), dtype=torch.float32).dtype is torch.float32


def test_an_op_with_no_tensor_inputs():
    assert_close(fw.to_torch(fw.hann_window)(5), torch.hann_window(5))


def test_a_lazily_negated_input():
    assert_close(fw.to_torch(fw.exp)(torch._neg_view(ONES)), (-ONES).exp())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_autocast_narrows_products(dtype, device):
    x = torch.randn(4, 4, device=device, requires_grad=True)
    with torch.autocast(device, dtype):
        ours, theirs = fw.to_torch(fw.matmul)(x, x), x @ x
        assert fw.to_torch(fw.relu)(ours).dtype is dtype
    assert_close(ours, theirs)
    assert_close(*[torch.autograd.grad(y.sum(), x) for y in (ours, theirs)], atol=0.05, rtol=0)


def test_bfloat16_crosses_dlpack():
    x = torch.randn(3, 4).bfloat16().T
    assert fw.from_dlpack(x).tolist() == x.tolist()
    assert_close(torch.from_dlpack(fw.from_dlpack(x)), x, rtol=0, atol=0)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_narrow_floats_are_kept_and_autocast_widens_them(dtype, device):
    softmin = fw.to_torch(fw.softmin)
    x = torch.randn(4, 8, device=device).to(dtype).requires_grad_()
    expected = (-x.float()).softmax(-1)
    assert_close(softmin(x, -1), expected.to(dtype))
    for function in (softmin, torch.compile(softmin, fullgraph=True, backend="aot_eager")):
        with torch.autocast(device, dtype):
            result = function(x, -1)
        assert_close(result, expected)
        slopes = [
            torch.autograd.grad(y[:, 0].sum(), x, retain_graph=True) for y in (result, expected)
        ]
        assert_close(*slopes)


def test_autocast_does_not_reach_the_products_in_an_op_that_does_not_ask_for_it(device):
    x = torch.randn(16, 16, device=device)
    with torch.autocast(device):
        result = fw.to_torch(fw.matrix_power)(x, 2)
    assert_close(result, x @ x)


@pytest.mark.parametrize("view", [lambda x: x, lambda x: x.T, lambda x: x[1:, ::2]])
@pytest.mark.parametrize("size", [4, 400])
def test_inputs_and_results_are_not_copied(view, size, device):
    def address(x):
        return x.primitive.word if device == "cuda" else x.primitive.ctypes.data

    def negate(x):
        result = -x
        seen.extend(map(address, (x, result)))
        return result

    seen, x = [], view(torch.randn(size, size, device=device))
    result = fw.to_torch(negate)(x)
    assert seen == [x.data_ptr(), result.data_ptr()]
    assert_close(result, -x)


def test_a_write_to_a_result_reaches_no_later_call():
    kept = fw.tensor(2.0)
    bridged = fw.to_torch(lambda x: kept)
    bridged(torch.ones(())).zero_()
    assert bridged(torch.ones(())) == 2


@pytest.fixture
def two_threads():
    counts = torch.get_num_threads(), fw.get_num_threads()
    torch.set_num_threads(2)
    fw.set_num_threads(2)
    yield
    torch.set_num_threads(counts[0])
    fw.set_num_threads(counts[1])


@pytest.mark.skipif(sys.platform != "linux", reason="PyTorch's OpenMP is found on Linux")
@pytest.mark.usefixtures("two_threads")
def test_kernels_run_on_pytorchs_threads(monkeypatch):
    from framework.backends.numba.runtime import threads

    monkeypatch.setattr(threads._TEAM, "wake", lambda count: pytest.fail("it woke ours"))
    x, both = torch.randn(1 << 20), threading.Barrier(2, timeout=20)
    assert_close(fw.to_torch(fw.sin)(x), x.sin())

    def meet(x):
        threads.parallel_for(lambda start, stop: both.wait(), 2, 1 << 20)
        return x

    fw.to_torch(meet)(x)  # it raises unless two threads take a piece each
    assert not both.broken
