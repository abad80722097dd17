"""A package's whole journey: made with opgen from a git URL, built, and installed elsewhere for PyTorch."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from tests.release.installation import ROOT, Installation, git_url_of_the_tree, uv

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples" / "mamba_ops"
SPECS = [ROOT / f"examples/specs/{name}.toml" for name in ("squareplus", "rms", "cumnorm")]
SPECS += sorted(EXAMPLE.glob("specs/*/*.toml"))
CUSTOM = """
signature = "halve(x: Float) -> Float"
doc = "Half."
family = "custom"
grad.x = "halve(grad)"
test.reference = "x / 2"
shared.numba = "numpy"
on_host = { cuda = "a probe", torch = "a probe", wgpu = "a probe" }
"""
EACH_FAMILY = """
import torch, framework as fw, mamba_ops as ops
squareplus, rms, cumnorm, halve = map(fw.to_torch, (ops.squareplus, ops.rms, ops.cumnorm, ops.halve))
def ours(x): return rms(cumnorm(halve(squareplus(x)), 1), 0).sum()
def theirs(x): return ((x + (x * x + 4).sqrt()) / 4).square().cumsum(1).mean(0).sqrt().sum()
x = torch.randn(3, 5, dtype=torch.float64, requires_grad=True)
for run in (ours, torch.compile(ours, fullgraph=True, backend="aot_eager")):
    torch.testing.assert_close(torch.autograd.grad(run(x), x), torch.autograd.grad(theirs(x), x), atol=1e-4, rtol=0)
"""


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    """Installed the wheel alone, which brings opgen from the URL that the author had."""
    url, folder = (
        git_url_of_the_tree(tmp_path_factory.mktemp("repository")),
        tmp_path_factory.mktemp("author"),
    )
    author, package = Installation(folder, sys.executable, url), folder / "mamba_ops"
    author.run("opgen", "new-package", package, cwd=folder)
    (folder / "halve.toml").write_text(CUSTOM)
    author.run("opgen", "new-op", *SPECS, folder / "halve.toml", cwd=package)
    kernel = package / "mamba_ops/backends/numpy/misc.py"
    kernel.write_text(kernel.read_text().partition("        #")[0] + "        return x / 2\n")
    author.run("opgen", "check", "--strict", cwd=package)
    uv("build", "--wheel", "--python", sys.executable, cwd=package)
    return Installation(
        tmp_path_factory.mktemp("user"), sys.executable, next(package.glob("dist/*.whl"))
    )


def test_the_wheel_runs_with_nothing_else_named(user):
    program = (
        "import framework as fw, mamba_ops; print(mamba_ops.halve(fw.ones(1)).item(), fw.__file__)"
    )
    half, home = user.run("python", "-c", program, cwd=user.folder).split()
    assert half == "0.5" and Path(home).is_relative_to(user.venv)


@pytest.mark.peer
def test_pytorch_trains_with_it(user):
    # Its PyTorch is this environment's, which comes after all of its own packages.
    pytest.importorskip("torch")
    libraries = Path(importlib.util.find_spec("torch").origin).parents[1]
    (next(user.venv.glob("lib/*/site-packages")) / "zz_torch.pth").write_text(str(libraries))
    user.run("python", "-c", EACH_FAMILY, cwd=user.folder)
    program = shutil.copy(EXAMPLE / "train.py", user.folder)
    for options in ([], ["--compile"]):
        output = user.run("python", program, "--steps=100", *options, cwd=user.folder)
        assert float(output.split()[-1]) < 1, output
