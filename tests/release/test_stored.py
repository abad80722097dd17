"""Every release's files still open whole, and a newer release's are refused with nothing lost."""

import ast
import json
import re
import shutil
import tomllib

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import framework as fw
from tests.release import models
from tests.release.store import HAND_EDIT, POWER, RELEASES, sites_of_power, small_tree
from tests.scratch import Scratch


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    """A copy, as resuming writes to the checkpoint."""
    return shutil.copytree(request.param, tmp_path / "release")


@pytest.fixture
def small(tmp_path):
    return small_tree(tmp_path / "small", POWER)


@pytest.fixture
def on_numpy():
    backend, random = fw.get_backend(), fw.get_rng_state()
    fw.set_default_backend("numpy")
    yield
    fw.set_default_backend(backend)
    fw.set_rng_state(random)


def stored_file(release, pattern):
    files = tomllib.loads((release / "tree.toml").read_text("utf-8"))
    return next(text for path, text in files.items() if re.search(pattern, path))


def power_in(source):
    nodes = (x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.FunctionDef))
    node = next(x for x in nodes if x.name == "power")
    first = min(part.lineno for part in (node, *node.decorator_list))
    return "".join(source.splitlines(keepends=True)[first - 1 : node.end_lineno]).strip()


def upgraded(release, root, site, formula="x * x * x"):
    """Today's tree with the release's lock, and one of its pieces of `power`, wherever that now is."""
    spec = stored_file(release, r"power\.toml").replace("x * x * x", formula)
    tree = small_tree(root, spec)
    path = sites_of_power(tree)[site]["path"]
    piece = power_in(stored_file(release, rf"/{site}/(?!backend\.py)"))
    tree.edit(path, power_in(tree.read(path)), piece)
    shutil.copyfile(release / "opgen.lock", root / "opgen.lock")
    return tree, path, piece


def test_the_specs_are_added_as_written(release, tmp_path):
    tree, specs = Scratch(tmp_path / "tree", whole=True), sorted(release.glob("specs/*.toml"))
    tree.ok("new-op", *specs)
    for path in specs:
        added = next(tree.root.glob(f"specs/**/{path.name}"))
        assert tomllib.loads(added.read_text("utf-8")) == tomllib.loads(path.read_text("utf-8"))


@pytest.mark.slow
def test_the_specs_still_mean_what_their_references_do(release, tmp_path):
    tree, specs = Scratch(tmp_path / "tree", whole=True), sorted(release.glob("specs/[!_]*.toml"))
    tree.ok("new-op", *specs)
    tree.ok("verify", "--backend", "numpy", *(path.stem for path in specs))


def test_a_hand_edit_is_still_known_and_kept(release, tmp_path):
    tree, path, piece = upgraded(release, tmp_path / "tree", "numpy")
    assert HAND_EDIT in piece and sites_of_power(tree)["numpy"]["state"] == "edited"
    tree.ok("sync")
    assert piece in tree.read(path)
    assert "--force" in tree.refused("remove-op", "power")


def test_generated_code_is_still_known_and_rewritten(release, tmp_path):
    """Only the lock can tell this piece from an edit, as its spec has changed since."""
    tree, path, piece = upgraded(release, tmp_path / "tree", "autodiff", "x * x * x * x")
    tree.ok("sync")
    assert piece not in tree.read(path) and sites_of_power(tree)["autodiff"]["state"] == "generated"


def test_the_models_give_the_stored_numbers(release, on_numpy):
    stored = json.loads((release / "results.json").read_text("utf-8"))
    assert {"checkpoint", "converted", "trainer", "weights"} <= stored.keys()
    for kind, expected in stored.items():
        # ONNX's model, and Muon's steps, are in float32.
        tolerance = 1e-5 if kind in ("converted", "second") else 1e-7
        np.testing.assert_allclose(models.RESULTS[kind](release), expected, tolerance, err_msg=kind)


def test_tensors_keep_their_dtypes_and_plain_values_their_types(release, on_numpy):
    weights = fw.load_weights(release / "weights.safetensors")
    for name in models.DTYPES:
        expected = np.array([[0, 1, 100]]).astype(name)
        np.testing.assert_array_equal(weights[name].numpy(), expected, strict=True)
    assert repr(fw.train.load_checkpoint(release / "checkpoint.safetensors")) == repr(models.VALUES)


@pytest.mark.parametrize(
    "command",
    ["check", "sync", "sync --force", "remove-op power --force", "new-op twice --forward x+x"],
)
def test_a_newer_lock_is_refused(small, command):
    small.edit("opgen.lock", small.read("opgen.lock").splitlines()[0], "version 999")
    assert re.search(r"(?is)opgen\.lock.*999.*upgrade", small.refused(*command.split()))


def test_a_newer_spec_is_refused_for_its_version_and_not_its_keys(small):
    newer = "a_new_key = true\nversion = 999\n" + POWER
    assert re.search(r"(?is)999.*upgrade", small.refused("new-op", "--update", small.spec(newer)))
    next(small.root.glob("specs/**/power.toml")).write_text(newer, encoding="utf-8")
    assert re.search(r"(?is)power\.toml.*999.*upgrade", small.refused("sync"))


@pytest.mark.parametrize("kind", ["checkpoint", "trainer", "weights"])
def test_a_newer_file_of_tensors_is_refused(release, kind, on_numpy):
    path = release / f"{kind}.safetensors"
    with safetensors.safe_open(path, "np") as file:
        header = json.loads(file.metadata()["framework"]) | {"version": 999}
        arrays = {name: file.get_tensor(name).copy() for name in file.keys()}
    safetensors.numpy.save_file(arrays, path, {"framework": json.dumps(header)})
    before = path.read_bytes()
    with pytest.raises(ValueError, match=rf"(?i){path.name}.*999.*upgrade"):
        models.RESULTS[kind](release)
    assert path.read_bytes() == before


def test_a_newer_converted_model_is_refused(release):
    path = release / "converted" / "model.py"
    path.write_text(re.sub(r"require_version\(\d+\)", "require_version(999)", path.read_text()))
    with pytest.raises(Exception, match=r"(?i)999.*upgrade"):
        models.converted_result(release)
