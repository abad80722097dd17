"""A package of ops: every command works in it, and its ops run on the installed framework."""

import json
import os
import subprocess
import sys

import pytest

from tests.generator import edits
from tests.generator.samples import CUBE, TWICE_CUBE, add, probe
from tests.scratch import EXAMPLES, ROOT, Package

ON_HOST = probe("twice", None, "2 * x", 'family = "custom"', 'grad.x = "2 * grad"')
ON_HOST += 'shared.numba = "numpy"\n'
ON_HOST += "".join(f'on_host.{name} = "a probe"\n' for name in ("cuda", "torch", "wgpu"))
LOOPS = probe(
    "running_cube",
    "total = 0.0\nfor i in range(N):\n    total += cube(x[i])\n    out[i] = total",
    "np.cumsum(x ** 3)",
    'family = "loops"',
    takes="x: Float[N]",
).replace("-> Float", "-> Float[N]")
FAMILIES = [EXAMPLES / f"{name}.toml" for name in ("cumnorm", "rms", "standardize")]
BY_HAND = "return self._doubled(x)\n"


def with_a_helper(package):
    path = f"{package.name}/backends/numpy/probes.py"
    edits.set_body(package, path, "twice", BY_HAND)
    helper = "\n    def _doubled(self, x: Array) -> Array:\n        return self._add(x, x)\n"
    edits.write(package, path, package.read(path) + helper)


@pytest.fixture(scope="module")
def myops(tmp_path_factory):
    package = Package(tmp_path_factory.mktemp("packages") / "myops")
    assert len([x for x in package.snapshot().values() if x is not None]) <= 20
    package.ok("new-op", *FAMILIES)
    add(package, CUBE, TWICE_CUBE + 'test.reference = "2 * x ** 3"\n', ON_HOST, LOOPS)
    with_a_helper(package)
    return package


@pytest.fixture
def copy(myops, tmp_path):
    return myops.copy(tmp_path / "renamed folder")


def run(program, *packages):
    paths = os.pathsep.join([*(str(each.root) for each in packages), str(ROOT)])
    command, environment = [sys.executable, "-c", program], os.environ | {"PYTHONPATH": paths}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def findings(package):
    found = json.loads(package.opgen("check", "--strict", "--json").output)["findings"]
    return [(each["op"], each["kind"]) for each in found]


def test_it_is_complete_clean_and_in_sync(myops):
    assert findings(myops) == []
    assert myops.ok("sync", "--dry-run").startswith("Nothing to change.")
    for command in (["check", "."], ["format", "--check", "."]):
        result = myops.python("-m", "ruff", *command)
        assert result.status == 0, result.output
    assert "[`cube`](specs/activation/cube.toml)" in myops.read("README.md")
    assert "cube" in myops.ok("list") and "relu" not in myops.ok("list")
    assert "backward: 1 pass" in myops.ok("show", "cube")


@pytest.mark.slow
def test_each_family_passes_its_tests(myops):
    myops.ok("verify", *(f"--backend={name}" for name in ("numpy", "numba", "fusion:numba")))
    assert "numba" in myops.ok("bench", "cube", "--size=1k", "--no-compile", "--backend=numba")


def test_two_packages_and_the_catalogue_share_a_name(tmp_path):
    packages = [Package(tmp_path / name) for name in ("first", "second")]
    for package, factor in zip(packages, (2, 3), strict=True):
        add(package, probe("mish", f"{factor} * sin(x) * x", "x"))
        add(
            package,
            probe("rms_norm", f"x * x.sum(-1, True) * {factor}", "x", 'family = "composite"'),
        )
    run(
        """
import numpy as np
import framework as fw
import first, second

values = np.linspace(-1, 2, 70_000).reshape(-1, 7)
for backend in ("numpy", "numba", "fusion:numba"):
    x = fw.tensor(values, backend=backend).require_grad()
    for package, factor in ((first, 2), (second, 3)):
        slope = package.mish(x).sum().backward()[x].numpy()
        assert np.allclose(slope, factor * (np.sin(values) + values * np.cos(values)))
        slope = package.rms_norm(x).sum().backward()[x].numpy()
        assert np.allclose(slope, 2 * factor * values.sum(-1, keepdims=True))
    assert np.allclose(x.mish().numpy(), values * np.tanh(np.log1p(np.exp(values))))
    assert np.allclose(first.mish(x.detach().clone().donate()).numpy(), 2 * np.sin(values) * values)
""",
        *packages,
    )


def test_its_ops_stay_out_of_the_framework(myops):
    run(
        """
import sys
import framework as fw
import myops

assert not hasattr(fw, "cube") and not hasattr(fw.Tensor, "cube")
x = fw.tensor([1.0, 2.0], backend="numpy")
assert fw.grad(lambda x: fw.grad(lambda x: myops.running_cube(x).sum())(x).sum())(x).tolist() == [12, 12]
assert myops.twice(x).tolist() == [2, 4] and not hasattr(x.backend, "twice")
assert "myops.backends.numba" not in sys.modules
""",
        myops,
    )


def test_a_backend_that_it_has_no_kernels_for_is_named(copy):
    (copy.root / "myops/backends/numpy/activation.py").unlink()
    run(
        """
import framework as fw, myops, pytest
with pytest.raises(NotImplementedError, match="myops.cube has no kernel on the numpy backend"):
    myops.cube(fw.ones(2, backend="numpy"))
""",
        copy,
    )


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("sys.modules['framework'] = None", "missing or too old"),
        ("import framework.trait.packages as p; p.INTERFACE = 0", "Install a later opgen"),
    ],
)
def test_importing_it_says_what_is_missing(myops, before, words):
    run(
        f"import sys, pytest\n{before}\nwith pytest.raises(ImportError, match={words!r}):\n    import myops",
        myops,
    )


@pytest.mark.parametrize(
    ("path", "op", "body", "kind"),
    [
        ("backends/numba/activation.py", "cube", "return self.nowhere(x)", "unresolved"),
        ("backends/numpy/probes.py", "_doubled", "raise ValueError(x)", "stub"),
        ("rules/activation.py", "cube", "return Tracked(own.cube(x.value))", "gradient"),
    ],
)
def test_check_follows_its_code(copy, path, op, body, kind):
    edits.set_body(copy, f"myops/{path}", op, body)
    assert kind in [found for _, found in findings(copy)]


def test_removing_every_op_leaves_an_empty_package(copy, tmp_path):
    assert "used by" in copy.refused("remove-op", "cube")
    edits.delete(copy, "myops/backends/numpy/probes.py", "_doubled")
    copy.ok("remove-op", "--force", *(path.stem for path in copy.root.glob("specs/*/*.toml")))
    empty = Package(tmp_path / "myops").snapshot()
    assert {k: x for k, x in copy.snapshot().items() if x} == {k: x for k, x in empty.items() if x}


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (probe("exp"), "needs the built-in exp"),
        (probe("rules"), "is a subpackage of myops"),
        (probe("shadow", takes="x: Float, own: int = 1"), "own"),
        (probe("mapped", "x", "x", 'onnx.op = "Identity"'), "ONNX importer"),
    ],
)
def test_a_spec_that_cannot_be_in_a_package(myops, spec, words):
    assert words in myops.refused("new-op", myops.spec(spec))


@pytest.mark.parametrize("name", ["my-ops", "numpy", "json", "class"])
def test_a_name_that_cannot_be_imported_makes_nothing(myops, tmp_path, name):
    assert myops.opgen("new-package", tmp_path / name).status == 2
    assert not (tmp_path / name).exists()


def test_it_never_requires_the_bare_name(myops, tmp_path):
    assert "dependencies = []" in myops.read("pyproject.toml")
    myops.ok("new-package", tmp_path / "pinned", "--opgen", "git+file:///clone@v1")
    pinned = (tmp_path / "pinned/pyproject.toml").read_text()
    assert '["opgen @ git+file://localhost/clone@v1"]' in pinned  # older pips need the host
    assert myops.opgen("new-package", tmp_path / "bare", "--opgen", "opgen").status == 2


def test_renaming_carries_hand_edits_and_users(copy):
    copy.ok("rename-op", "cube", "third_power")
    copy.ok("rename-op", "twice", "double")
    assert "2 * third_power(x)" in copy.read("specs/arithmetic/twice_cube.toml")
    assert BY_HAND in copy.read("myops/backends/numpy/probes.py")
    assert findings(copy) == []
    run(
        """
import framework as fw, myops
x = fw.tensor([1.0, 2.0], backend="numpy")
assert myops.double(myops.twice_cube(x)).tolist() == [4, 32] and not hasattr(myops, "cube")
""",
        copy,
    )
