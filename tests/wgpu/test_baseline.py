"""With only what WebGPU promises of every adapter. A process opens its device once."""

import re

import numpy as np
import pytest

import framework as fw

# The ops that make or take indices, or change an Int's width.
INT_OPS = """argmax argsort arange cast cross_entropy cumsum embedding floor_divide gather nonzero
    one_hot randint scatter_add searchsorted sum topk""".split()


def test_ints_are_the_widest_that_the_adapter_has(gpu):
    x = fw.tensor(np.int64([[3, 1], [0, 2]]))
    made = [fw.tensor(1), x, x.sum(), (x > 1).cumsum(0), x.argmax(), x.nonzero(), x.argsort()]
    assert {each.dtype for each in made} == {gpu.whole}
    if gpu.whole == "int32":
        with pytest.raises(OverflowError, match="2147483648 is out of range for int32"):
            fw.tensor(np.int64([2**31]))


def test_a_total_of_ints_is_right_or_refused(gpu):
    x = fw.tensor([2**30, 2**30, 4])
    totals = {"sum": 2**31 + 4, "prod": 2**62, "cumsum": 2**31 + 4, "cumprod": 2**62}
    for op, total in totals.items():
        if gpu.whole == "int32":
            with pytest.raises(OverflowError, match=f"{op}: .* is out of range for int32"):
                getattr(x, op)(0)
        else:
            assert getattr(x, op)(0).amax().item() == total
    assert fw.tensor([2**30, 2**30, -(2**30)]).sum().item() == 2**30


def test_the_baseline_has_three_dtypes_and_eight_arrays(python):
    code = """if True:
        from framework.backends.wgpu.runtime.device import current
        print(*sorted(map(str, current().dtypes)), current().max_arrays)"""
    assert python("-c", code, FRAMEWORK_WGPU_BASELINE="1").stdout == "bool float32 int32 8\n"


def test_models_and_ops_on_the_baseline(python, request):
    root = request.config.rootpath
    ops = [path for name in INT_OPS for path in root.glob(f"tests/ops/*/test_{name}.py")]
    assert len(ops) == len(INT_OPS)
    done = python(
        *("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/wgpu/test_models.py", *ops),
        "tests/wgpu/test_rows.py",
        *root.glob("tests/ops/optimizers/test_*.py"),
        f"{__file__}::test_ints_are_the_widest_that_the_adapter_has",
        f"{__file__}::test_a_total_of_ints_is_right_or_refused",
        *(
            "-k",
            "reference or widest or a_total or test_rows "
            "or (test_models and not mnist_example and not fusion)",
        ),
        FRAMEWORK_WGPU_BASELINE="1",
        FRAMEWORK_TEST_BACKENDS="wgpu",
    )
    assert done.returncode == 0 and not re.search(r"\d+ skipped", done.stdout), done.stdout
