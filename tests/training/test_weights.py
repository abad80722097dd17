"""Plain weights files."""

import copy
import json
import os
import pickle
import re

import numpy as np
import pytest
import safetensors.numpy

import framework as fw
from framework import nn
from tests.training import toy


@pytest.fixture
def path(tmp_path):
    return tmp_path / "weights.safetensors"


def write_raw(path, code, shape, data):
    entry = {"dtype": code, "shape": shape, "data_offsets": [0, len(data)]}
    header = json.dumps({"w": entry}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + data)


def test_every_dtype_and_layout_comes_back(path, backend):
    grid = np.arange(6).reshape(2, 3)
    saved = {dtype.name: fw.tensor(grid, dtype) for dtype in fw.get_backend().dtypes} | {
        "transposed": fw.tensor(grid).T,
        "expanded": fw.tensor([1.0]).expand(4),
        "0-d": fw.tensor(2.5),
        "empty": fw.tensor(np.zeros((0, 3))),
        "tracked, with a näme/like:this": fw.tensor([1.0, np.nan]).require_grad(),
        "array": grid[:, ::-1],
    }
    fw.save_weights(saved, path)
    loaded = fw.load_weights(path, keep_bfloat16=True)
    assert loaded.keys() == saved.keys()
    for name, value in loaded.items():
        assert value.backend.name == backend
        np.testing.assert_array_equal(value.numpy(), np.asarray(saved[name]), strict=True)


def test_the_same_weights_give_the_same_bytes(path):
    def saved():
        fw.save_weights({"b": fw.ones(2), "a": fw.zeros(3)}, path)
        return path.read_bytes()

    assert len({saved() for _ in range(8)}) == 1


def test_loaded_tensors_do_not_depend_on_the_file(path):
    fw.save_weights({"w": fw.ones(5000)}, path)
    loaded = fw.load_weights(path)
    path.write_bytes(bytes(path.stat().st_size))
    assert loaded["w"].numpy().min() == 1


@pytest.mark.parametrize(
    "metadata", [None, {"format": "pt"}, {"framework": "pt"}, {"framework": '{"version": "2.1"}'}]
)
def test_files_of_other_libraries_load(path, metadata):
    safetensors.numpy.save_file({"w": np.ones(2)}, path, metadata)
    assert fw.load_weights(path)["w"].tolist() == [1, 1]


def test_bfloat16_is_widened_and_other_dtypes_are_named(path):
    write_raw(path, "BF16", [1, 2], bytes.fromhex("c03f20c1"))
    loaded = fw.load_weights(path)["w"]
    assert (loaded.dtype, loaded.tolist()) == ("float32", [[1.5, -10.0]])
    write_raw(path, "F8_E4M3", [2], bytes(2))
    with pytest.raises(ValueError, match="'w' has the dtype F8_E4M3"):
        fw.load_weights(path)


def test_a_file_cut_anywhere_is_named(path):
    fw.save_weights({"w": fw.ones(3)}, path)
    whole = path.read_bytes()
    for broken in [*(whole[:end] for end in range(len(whole))), pickle.dumps({"w": [1.0]})]:
        path.write_bytes(broken)
        with pytest.raises(ValueError, match=re.escape(f"{path} is cut short")):
            fw.load_weights(path)


def test_a_missing_file_and_a_folder_are_named(path):
    with pytest.raises(FileNotFoundError, match=path.name):
        fw.load_weights(path)
    with pytest.raises(OSError, match=path.parent.name):
        fw.load_weights(path.parent)
    with pytest.raises(IsADirectoryError, match="is a folder"):
        fw.save_weights({}, path.parent)


def test_a_newer_format_is_refused(path):
    safetensors.numpy.save_file({}, path, {"framework": '{"version": 2}'})
    with pytest.raises(ValueError, match="format version 2, but this release reads up to 1"):
        fw.load_weights(path)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1.0], "a model or a dict of tensors, got list"),
        ({"w": np.ones(1, "complex64")}, "cannot save 'w': framework has no dtype complex64"),
        ({"w": np.array(["text"])}, "cannot save 'w'"),
        ({"step": 3}, "'step' is int"),
        ({0: np.ones(1)}, "0 cannot be the name"),
        ({"__metadata__": np.ones(1)}, "cannot be the name"),
    ],
)
def test_what_cannot_be_saved_writes_nothing(path, weights, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fw.save_weights(weights, path)
    assert not list(path.parent.iterdir())


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    def full_disk(arrays, partial, metadata):
        partial.write_bytes(b"half")
        raise safetensors.SafetensorError("No space left on device")

    fw.save_weights({"w": fw.ones(1)}, path)
    monkeypatch.setattr(safetensors.numpy, "save_file", full_disk)
    with pytest.raises(OSError, match=f"could not write .*{path.name}: No space"):
        fw.save_weights({"w": fw.zeros(1)}, path)
    assert list(path.parent.iterdir()) == [path]
    assert fw.load_weights(path)["w"].item() == 1


def tied_model():
    model = nn.Sequential(nn.Embedding(5, 2), nn.Linear(2, 2), nn.Linear(2, 5, bias=False))
    model[2].weight = model[0].weight
    return model.append(copy.deepcopy(model[1]))  # which shares memory, but is not tied


def test_a_tied_weight_is_stored_once_and_loads_under_every_name(path):
    fw.save_weights(model := tied_model(), path)
    with safetensors.safe_open(path, "np") as file:
        assert model.state_dict().keys() - set(file.keys()) == {"2.weight"}
        assert file.metadata()["format"] == "pt"
    assert toy.bits(fw.load_weights(path)) == toy.bits(model)
    fw.save_weights(model.state_dict(), path)
    assert safetensors.numpy.load_file(path).keys() == model.state_dict().keys()


def test_a_diverged_model_does_not_replace_good_weights(path):
    fw.save_weights(model := tied_model(), path)
    saved = path.read_bytes()
    nn.init.constant_(model[1].bias, np.inf)
    with pytest.raises(FloatingPointError, match="'1.bias' holds a NaN or an infinity"):
        fw.save_weights(model, path)
    assert path.read_bytes() == saved


@pytest.fixture
def index(tmp_path):
    safetensors.numpy.save_file({"a": np.ones(1), "b": np.zeros(1)}, tmp_path / "1.safetensors")
    safetensors.numpy.save_file({"a": np.zeros(1), "b": np.ones(1)}, tmp_path / "2.safetensors")
    return tmp_path / "model.safetensors.index.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_shards_load_through_their_index(index, encoding):
    places = {"a": "1.safetensors", "b": "2.safetensors"}
    index.write_text(json.dumps({"metadata": {}, "weight_map": places}), encoding)
    assert {name: x.item() for name, x in fw.load_weights(index).items()} == {"a": 1, "b": 1}


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_shards_load_from_a_cache_of_links(index):
    index.write_text(json.dumps({"weight_map": {"a": "first.safetensors"}}))
    (snapshot := index.parent / "snapshot").mkdir()
    (snapshot / index.name).symlink_to(index)
    (snapshot / "first.safetensors").symlink_to(index.with_name("1.safetensors"))
    assert fw.load_weights(snapshot / index.name)["a"].item() == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"weight_map": {"c": "1.safetensors"}}', "1.safetensors has 'c', but it does not"),
        ('{"weight_map": {"a": "../1.safetensors"}}', "no file in the index's folder"),
        ('{"weight_map": {"a": "/1.safetensors"}}', "no file in the index's folder"),
        ('{"weight_map": {"a": 1}}', "no file in the index's folder"),
        ('{"weight_map": {"a": "3.safetensors"}}', "3.safetensors"),
        ('{"weight_map": []}', "must be a dict"),
        ("{}", "lacks 'weight_map'"),
        ('{"weight_map', "is not JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_index_is_named(index, text, message):
    index.write_text(text)
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        fw.load_weights(index)


@pytest.mark.parametrize(
    "header",
    [
        pytest.param('{"version": 1, "x": ' + "[" * 100_000, id="deep"),
        pytest.param('{"version": ' + "9" * 100_000 + "}", id="long"),
        '{"version": 1, "kind": "weights", "tied": {"v": "w"',
        '{"version": "1", "kind": "weights"}',
        '{"version": 1, "tied": []}',
        '{"version": 1, "tied": {"v": ["w"]}}',
        '{"version": 1, "tied": {"v": "absent"}}',
    ],
)
def test_damaged_metadata_is_named(path, header):
    safetensors.numpy.save_file({"w": np.ones(1)}, path, {"framework": header})
    with pytest.raises(ValueError, match=path.name):
        fw.load_weights(path)


@pytest.mark.parametrize("shape", [[2**40], [0, 2**62, 2**62], [0] * 100])
@pytest.mark.parametrize("code", ["F32", "BF16"])
def test_an_impossible_shape_is_refused(path, code, shape):
    write_raw(path, code, shape, b"")
    with pytest.raises(ValueError):
        fw.load_weights(path)


@pytest.mark.parametrize(("count", "loaded"), [(None, 0), (np.array([7]), 7), (np.float16(7), 7)])
def test_the_count_of_batches_may_be_absent_or_converted(count, loaded):
    model = nn.Sequential(nn.BatchNorm1d(2))
    state = model.state_dict() | {"0.running_mean": fw.ones(2), "0.num_batches_tracked": count}
    assert model.load_state_dict({k: x for k, x in state.items() if x is not None}) == ([], [])
    assert (model[0].running_mean.tolist(), model[0].num_batches_tracked.item()) == ([1, 1], loaded)
    assert "0.num_batches_tracked" in model.load_state_dict({}, strict=False).missing_keys


def test_a_weight_that_float16_cannot_hold_is_refused():
    model = nn.Linear(1, 1, bias=False).half()
    with pytest.raises(ValueError, match="weight: reaches 100000, which is too large for float16"):
        model.load_state_dict({"weight": fw.full((1, 1), -1e5)})


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_saving_keeps_modes_and_links(path):
    plain, link = path.with_name("plain"), path.with_name("link")
    plain.touch()
    fw.save_weights({}, path)
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    fw.save_weights({"w": fw.ones(1)}, link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert "w" in fw.load_weights(path)
