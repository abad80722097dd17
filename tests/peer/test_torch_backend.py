"""What is particular to the torch backend. The op tests cover its kernels."""

import contextlib
import functools
import inspect
import json
import pickle
import subprocess
import sys
import tomllib

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close
from framework.trait.registry import BackendUnavailableError
from tests.scratch import EXAMPLES, ROOT, Scratch

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.peer

HAS_GPU = torch.cuda.is_available()


@pytest.fixture(params=["torch", *["torch:cuda"] * HAS_GPU])
def on(request):
    return lambda data, dtype=None: fw.tensor(data, dtype, request.param)


def python(program):
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_the_plain_name_is_the_cpu():
    assert fw.get_backend("torch:cpu") is fw.get_backend("torch")
    assert fw.ones(2, backend="torch").primitive.device.type == "cpu"
    with pytest.raises(ValueError, match="no device 'gpu'; use torch, torch:cuda"):
        fw.get_backend("torch:gpu")
    with pytest.raises(ValueError, match="numpy backend has no choice of device"):
        fw.get_backend("numpy:cuda")


def test_no_gpu_is_not_no_library(monkeypatch):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    with pytest.raises(BackendUnavailableError, match="is for the CPU only"):
        fw.get_backend("torch:cuda:70")
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(BackendUnavailableError, match="is installed, but finds no NVIDIA GPU"):
        fw.get_backend("torch:cuda:70")


def test_without_the_library_it_says_what_to_install():
    output = python(
        "import sys; sys.modules['torch'] = None; import framework as fw\n"
        "print('torch' in fw.available_backends()); fw.ones(1, backend='torch')"
    )
    assert output.startswith("False") and '`pip install ".[torch]"`' in output


def test_listing_the_backends_does_not_import_pytorch():
    program = "import sys, framework as fw\n"
    program += "print('torch' in fw.available_backends(), 'torch' in sys.modules)"
    assert python(program) == "True False\n"


def test_gradients_are_ours(on):
    x = on([1.0, 2.0]).require_grad()
    y = (x * x).softmax(0)[0] + x.sum()
    grad = y.backward()[x]
    assert not any(t.detach().primitive.requires_grad for t in (x, y, grad))
    assert_close(fw.grad(fw.grad(lambda v: v**3))(on(2.0)), 12.0)


def test_integer_division_never_traps(on):
    lowest = -(2**63)
    x, y = on([lowest, lowest]), on([-1, 1])
    assert (x // y).tolist() == [lowest, lowest]
    assert (x % y).tolist() == x.fmod(y).tolist() == [0, 0]
    # The op refuses a 0, but a formula's kernel may meet one.
    kernel = x.backend.floor_divide(on([7, -7]).primitive, on([0, 0]).primitive)
    assert x.wrap(kernel).tolist() == [0, 0]
    assert (on([200], "uint8") // on([255], "uint8")).tolist() == [0]


def test_a_bad_index_is_an_error_that_the_device_survives(on):
    x = on([1.0, 2.0, 3.0])
    with pytest.raises(IndexError, match="index 3 is out of range"):
        x.gather(0, on([3]))
    assert x[on([-1, 0], "int8")].tolist() == [3, 1]


def test_float16_is_rounded_once(on):
    assert fw.lerp(on([-6e4], "float16"), on([6e4], "float16"), 0.5).tolist() == [0]


def test_a_long_row_of_float16_does_not_overflow(on):
    assert_close(on(np.zeros(100_000), "float16").log_softmax(0)[0], -np.log(100_000))


def test_running_out_of_memory_is_a_memory_error(on):
    with pytest.raises(MemoryError, match="^exp: "):
        on(0.0).expand(2**55).exp()


def test_a_0d_operand_promotes_like_any_other(on):
    result = on([1.0]) + on(1e-12, "float64")
    assert result.dtype == "float64" and result.item() > 1


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_the_wide_unsigned_types_are_refused_by_name(on, dtype):
    with pytest.raises(TypeError, match=f"torch.* {dtype}"):
        on([1], dtype)


@pytest.mark.filterwarnings("error")
def test_any_host_array_is_taken(on):
    backend, grid = on(0).backend, np.arange(6.0).reshape(2, 3)
    packed = np.ones(3, [("flag", "u1"), ("value", "f8")])["value"]
    for array in (grid[::-1, ::-2], np.broadcast_to(grid, (2, 2, 3)), packed, grid[:0, ::-1]):
        assert np.array_equal(backend.to_host(backend.from_host(array)), array)


def test_a_seed_fixes_the_draws_and_leaves_pytorchs_generator_alone(on):
    backend, state = on(0).backend, torch.get_rng_state()

    def draws():
        fw.manual_seed(3)
        return [fw.randn(4, backend=backend).tolist() for _ in range(2)]

    first, second = draws()
    assert first != second and draws() == [first, second]
    assert torch.equal(torch.get_rng_state(), state)


def test_the_paths_for_a_gpu_give_the_same_on_the_cpu(monkeypatch):
    from framework.backends.torch import linalg, random

    monkeypatch.setattr(linalg, "_MOST_PRODUCTS", 50)
    a, b = torch.randint(-99, 99, (2, 1, 3, 7)), torch.randint(-99, 99, (4, 7, 2))
    for dtype in (torch.int8, torch.int64):
        assert torch.equal(linalg._by_products(a.to(dtype), b.to(dtype)), a.to(dtype) @ b.to(dtype))

    monkeypatch.setattr(random, "_draws_on_host", lambda device: False)
    test_a_seed_fixes_the_draws_and_leaves_pytorchs_generator_alone(
        lambda x: fw.tensor(x, backend="torch")
    )
    top = fw.randint(2**63 - 3, 2**63 - 1, (200,), backend="torch")
    assert set(top.tolist()) == {2**63 - 3, 2**63 - 2}
    assert fw.rand(20_000, dtype="float16", backend="torch").amax().item() < 1


def test_exchange_copies(on):
    theirs = torch.arange(3.0)
    ours = fw.from_dlpack(theirs, on(0).backend)
    theirs += 1
    torch.from_dlpack(ours).zero_()
    restored = pickle.loads(pickle.dumps(ours))
    assert restored.backend is ours.backend and restored.tolist() == [0, 1, 2]


@pytest.mark.parametrize("source, target", [("torch", "numba"), ("numba", "torch")])
def test_donating_one_side_of_a_move_leaves_the_other(source, target):
    """The two share memory."""
    for donated in (0, 1):
        pair = [fw.ones(2**16, backend=source)]
        pair.append(pair[0].to_backend(target))
        assert (-pair.pop(donated).donate()).amax().item() == -1
        assert pair[0].numpy().min() == 1


def test_each_native_formula_is_in_use():
    """One that no longer matches its op would leave that silently slow."""
    table = (ROOT / "templates/backends/torch/backend.toml").read_text(encoding="utf-8")
    natives = tomllib.loads(table)["natives"].values()
    bases = [x for x in type(fw.get_backend("torch")).__bases__ if "Kernels" in x.__name__]
    code = "".join(map(inspect.getsource, bases)).replace('"', "'")
    assert natives and [native for native in natives if native not in code] == []


def test_new_formula_ops_reach_it_unasked(tmp_path):
    tree = Scratch(tmp_path / "tree", whole=True)
    specs = [*EXAMPLES.glob("*.toml"), *ROOT.glob("tests/generator/specs/*.toml")]
    specs = [path for path in specs if 'family = "custom"' not in path.read_text(encoding="utf-8")]
    tree.ok("new-op", *specs)
    tree.ok("verify", "--backend", "torch", *(path.stem for path in specs))


def test_bench_finds_pytorchs_op(tree):
    arguments = ("--size", "1k", "--backend", "numpy", "--no-compile", "--json")
    report = json.loads(tree.ok("bench", "softmax", "_rint", *arguments))
    with_peer, private = ({row["name"]: row for row in op["rows"]} for op in report["ops"])
    assert "with_backward" in with_peer["PyTorch"] and "PyTorch" not in private


@contextlib.contextmanager
def setting(read, write, value):
    before = read()
    write(value)
    try:
        yield
        assert read() == value
    finally:
        write(before)


def precision(owner, value):
    write = functools.partial(setattr, owner, "fp32_precision")
    return setting(lambda: owner.fp32_precision, write, value)


MODES = {
    "autocast": lambda device: torch.autocast(device, torch.float16),
    "autocast to bfloat16": lambda device: torch.autocast(device, torch.bfloat16),
    "dtype": lambda _: setting(torch.get_default_dtype, torch.set_default_dtype, torch.float64),
    "device": lambda _: torch.device("meta"),
    "inference": lambda _: torch.inference_mode(),
    "no_grad": lambda _: torch.no_grad(),
    "tf32": lambda _: precision(torch.backends, "tf32"),
    "bfloat16 products": lambda _: precision(torch.backends.mkldnn.matmul, "bf16"),
    "bfloat16 convolutions": lambda _: precision(torch.backends.mkldnn.conv, "bf16"),
}


@pytest.mark.parametrize("mode", MODES)
def test_pytorchs_modes_change_no_result(on, mode):
    def results():
        random = np.random.default_rng(0)
        x = on(random.normal(size=(2, 2, 64, 64)), "float32").require_grad()
        w, half = x[:, :, :3, :3], x.cast("float16")
        outs = [
            x @ x,
            fw.linear(x, x[0, 0], x[0, 0, 0]),
            fw.conv2d(x, w),
            x.softmax(-1),
            half @ half,
        ]
        outs += [fw.conv_transpose2d(x, w), fw.scaled_dot_product_attention(x, x, x), w.det()]
        outs += [fw.cat([half, half]), (w * 0).det(), x.inv(), fw.max_pool2d(x, 2), x.qr()[0]]
        outs += [out.float().sum().backward(retain_graph=True)[x] for out in outs]
        return [*outs, fw.linspace(0, 1, 7, backend=x.backend), fw.eye(2, backend=x.backend)]

    expected = results()
    with MODES[mode](on(0).primitive.device.type):
        found = results()
    for got, wanted in zip(found, expected, strict=True):
        np.testing.assert_array_equal((got + got).numpy(), (wanted + wanted).numpy(), strict=True)


def test_a_product_runs_at_full_precision_and_leaves_the_setting_inherited(monkeypatch):
    """Few processors have the instructions for results to show it."""
    seen, matmul, settings = [], torch.matmul, torch.backends.mkldnn.matmul
    monkeypatch.setattr(
        torch, "matmul", lambda *x: seen.append(settings.fp32_precision) or matmul(*x)
    )
    x = fw.ones(2, 2, backend="torch")
    with precision(torch.backends, "tf32"):
        assert (x @ x).sum().item() == 8 and settings.fp32_precision == "tf32"
    assert seen == ["ieee"] and settings.fp32_precision == "none"


def test_their_tensor_is_told_from_ours():
    x, theirs = fw.ones(2), torch.ones(2)
    for call in (fw.exp, x.add, lambda y: y + x, lambda y: x @ y):
        with pytest.raises(TypeError, match=r"got torch\.Tensor; .*fw\.from_dlpack\(x\)"):
            call(theirs)
    with pytest.raises(TypeError, match=r"fw\.from_dlpack\(x\.detach\(\)\)"):
        fw.exp(torch.nn.Parameter(theirs))
