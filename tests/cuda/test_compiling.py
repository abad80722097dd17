"""What needs no GPU: NVRTC compiles every kernel, and refuses a broken one."""

import importlib.util
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import framework as fw
from framework.backends import cuda
from framework.backends.cuda.runtime import compiler
from framework.backends.cuda.runtime.compiler import CompileError, Kernel
from framework.backends.cuda.runtime.loop_grids import WARP, divided
from framework.trait import registry
from tests.scratch import Scratch

ROOT = Path(__file__).parents[2]
COMPILE = """
import re, runpy, sys
from framework.testing.rehearsal import compile_ops
from framework.backends.cuda.runtime import device
compile_ops([runpy.run_path(path)["OP"] for path in sys.argv[1:]], "cuda")
for kernel in device.current.asked:
    print(kernel.name, *re.findall(r"\\w+(?:_scalar|__row)\\w*(?=\\()", kernel.source))
"""
CONVERT = """
import framework as fw
from framework.backends.cuda import rehearsal
from framework.backends.cuda.runtime import compiler, device
device.current = rehearsal.StandIn()
fw.set_default_backend(rehearsal.CudaBackend())
for source, target in [("int8", None), ("bool", None), ("uint8", "float32"), ("float16", "float64")]:
    x = fw.ones(256, 256, dtype=source)
    x.sum(dtype=target), x.sum(0, dtype=target), x.cumsum(1, dtype=target)
    x[[1, 2]] = x[0]
for source, target in [("float16", "int8"), ("float32", "uint64"), ("float64", "int64")]:
    fw.ones(9, dtype=source).cast(target)
compiler.check(list(device.current.asked))
print(*[kernel.name for kernel in device.current.asked])
"""
SORTING = {"count_digits", "move_by_digit", "find_starts", "add_terms"}
DOUBLE = Kernel("template <class T> __global__ void twice(T* x) { *x *= 2; }", "twice", ("int",))


@pytest.fixture
def nvrtc(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMEWORK_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # for child processes
    try:
        compiler.version()
    except registry.BackendUnavailableError as error:
        pytest.skip(str(error))


def has_own_kernel(path):
    spec = tomllib.loads(path.read_text(encoding="utf-8"))
    kernels = ROOT / "framework/backends/cuda" / f"{path.parent.name}.py"
    is_compiled = kernels.exists() and f"def {path.stem}__forward(" in kernels.read_text("utf-8")
    return spec.get("family") != "composite" or "cuda" in spec.get("kernels", []) or is_compiled


def test_every_ops_kernels_are_compiled_not_run(nvrtc):
    specs = sorted(filter(has_own_kernel, ROOT.glob("specs/*/*.toml")))
    tests = [f"tests/ops/{path.parent.name}/test_{path.stem}.py" for path in specs]
    done = subprocess.run(
        [sys.executable, "-c", COMPILE, *tests],
        cwd=ROOT,
        env={**os.environ, "FRAMEWORK_TEST_BACKENDS": "numpy"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    files = [path for path in Path(cuda.__file__).parent.rglob("*.*") if path.suffix != ".pyc"]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    kernels = re.findall(r"__global__ void (?:__\w+__\S+\s)*(\w+)", text)
    formulas = re.findall(r"@(?:elementwise\([^)]*\)|row_kernel|pointwise)\ndef (\w+)", text)
    assert {"elementwise", "merge_runs", "softmax"} < set(kernels)
    missed = (
        {*kernels, *formulas} - set(done.stdout.split()) - {"over_shared_rows", *SORTING}
    )  # see below
    assert not missed, f"no op's test reaches {sorted(missed)}"


def test_a_long_row_is_shared_by_a_cluster_where_the_gpu_has_those(nvrtc):
    script = """if True:
        import framework as fw
        from framework.backends.cuda import rehearsal
        from framework.backends.cuda.runtime import compiler, device

        device.current = rehearsal.StandIn()
        device.current.cluster_size = 8
        fw.ones(4, 20_000, backend=rehearsal.CudaBackend()).softmin(-1)
        for kernel in device.current.asked:
            print(kernel.name, len(compiler.binary(kernel, 90)[1]) > 0)
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert "over_shared_rows True" in done.stdout, done.stderr


def test_a_loop_team_of_several_warps_has_its_block_to_itself():
    divisions = [divided((points,), 600, set(), None, (), True) for points in range(1, 5000)]
    wide = [x for x in divisions if x.team > WARP]
    assert {x.team for x in wide if x.is_full} == {64, 128, 256, 512}
    assert all(x.block == x.team for x in wide)


def test_a_large_scatter_over_channels_is_sorted(nvrtc):
    script = """if True:
        import framework as fw
        from framework.backends import cuda
        from framework.backends.cuda.runtime import device

        def deform(backend):
            fw.set_default_backend(backend)
            x = fw.ones(2, 64, 66, 66).require_grad()
            fw.deform_conv2d(x, fw.ones(2, 18, 64, 64), fw.ones(1, 64, 3, 3)).sum().backward()

        cuda.compile_kernels(deform)
        print(*[kernel.name for kernel in device.current.asked])
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert set(done.stdout.split()) >= SORTING, done.stderr


def test_verify_compiles_a_new_op_and_fails_a_broken_kernel(nvrtc, tmp_path):
    tree = Scratch(tmp_path / "tree", whole=True)
    spec = """
        signature = "blend(new: Float, exp: Float, default: float = 0.5) -> Float"
        doc = "Its names mean something else in C++."
        forward = "where(new > -inf, new.exp() * default, 0) + exp"
        test.reference = "np.exp(new) * default + exp"
    """
    tree.ok("new-op", tree.spec(spec))
    assert "compiled, not run" in tree.ok("verify", "blend", "--backend", "cuda")
    tree.edit("framework/backends/cuda/misc.py", "op::exp(", "op::epx(")
    tree.edit("framework/backends/cuda/kernels/sorting.cu", "own + low]", "own + lwo]")
    result = tree.opgen("verify", "blend", "_argsort", "--backend", "cuda")
    assert result.status == 1
    assert 'no member "epx"' in result.output
    assert '"lwo" is undefined' in result.output


def test_a_fused_chain_compiles(nvrtc):
    script = """if True:
        import framework as fw
        from framework.backends import cuda

        def chain(backend):
            x = fw.randn(300, 300, dtype="float16", backend=fw.Fusion(backend))
            fw.where(x.exp() > 2, x.int(), 3).numpy()

        print(cuda.compile_kernels(chain))
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.strip() == "2", done.stderr


def test_the_disk_cache_spares_the_compiler_and_survives_damage(nvrtc, monkeypatch, tmp_path):
    first = compiler.binary(DOUBLE, 90)
    (path,) = (tmp_path / "cuda").iterdir()
    path.write_bytes(path.read_bytes()[:-100])
    assert compiler.binary(DOUBLE, 90) == first
    assert compiler.binary(DOUBLE, 80) != first
    monkeypatch.delattr(compiler, "_compile")
    assert compiler.binary(DOUBLE, 90) == first


def test_a_cache_that_cannot_be_written_is_done_without(nvrtc, tmp_path):
    (tmp_path / "cuda").write_text("a file in the folder's place")
    assert compiler.binary(DOUBLE, 90)[1].startswith(b"\x7fELF")


def test_a_gpu_newer_than_the_compiler_gets_portable_code(nvrtc):
    assert b".entry" in compiler.binary(DOUBLE, 990)[1]


def test_sound_kernels_are_checked_as_one_program(nvrtc, monkeypatch):
    monkeypatch.delattr(compiler, "_compile")
    compiler.check([DOUBLE, DOUBLE._replace(arguments=("float",))])


def test_a_check_instantiates_templates_and_makes_machine_code(nvrtc):
    with pytest.raises(CompileError, match="twice<void>"):
        compiler.check([DOUBLE, DOUBLE._replace(arguments=("void",))])
    source = "__global__ void vast(int* x) { __shared__ int s[1 << 20]; s[*x] = 1; *x = s[x[1]]; }"
    with pytest.raises(CompileError, match="too much shared data"):
        compiler.check([Kernel(source, "vast")])


def test_a_compile_error_names_the_kernel_and_the_line(nvrtc):
    broken = Kernel("\n__global__ void bad(int* x) { *x = y; }", "bad")
    with pytest.raises(CompileError, match=r'(?s)cannot compile bad.*\(2\).*"y" is undefined'):
        compiler.check([DOUBLE, broken])


@pytest.mark.parametrize(
    ("installed", "message"),
    [
        (None, r'pip install "cupy-cuda13x\[ctk\]"'),
        (True, "needs an NVIDIA GPU, and there is none"),
    ],
)
def test_asking_for_the_backend_says_what_is_missing(installed, message, monkeypatch):
    monkeypatch.setattr(registry, "_loaded", {})
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: installed)
    monkeypatch.setattr(cuda, "_obstacle", lambda: "there is none")
    with pytest.raises(registry.BackendUnavailableError, match=message):
        fw.get_backend("cuda")


def test_folds_that_widen_and_casts_that_saturate_are_compiled(nvrtc):
    done = subprocess.run([sys.executable, "-c", CONVERT], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert {"fold_rows", "fold_columns", "scan_rows", "scatter_sorted"} <= set(done.stdout.split())
