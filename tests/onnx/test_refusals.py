"""What cannot be loaded, and teaching the importer more."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import framework as fw
from framework.onnx import ModelError, UnsupportedError, processor, registry
from tests.onnx.models import floats, model

pytestmark = pytest.mark.usefixtures("own_processors")


def test_one_message_has_every_missing_operator_and_its_remedy(monkeypatch):
    find, gone = registry.find, ("Det", "Sin", "Cos")
    monkeypatch.setattr(registry, "find", lambda d, op, n: None if op in gone else find(d, op, n))
    proto = model("""g (bool c, float[2,2] x) => (float y) {
        a = Det(x)  b = custom.Odd(a)  d = local.F(b)
        y = If(c) <then_branch = t () => (float r) { r = Sin(d) }, else_branch = e () => (float r) { r = Det(x) }>
    }
    <domain: "local", opset_import: ["" : 18]> F (x) => (y) { y = Cos(x) }""")
    with pytest.raises(UnsupportedError) as caught:
        fw.onnx.load(proto)
    message = str(caught.value)
    assert all(message.count(f"`opgen new-op --from-onnx {name}`") == 1 for name in gone)
    assert "processor('Odd', domain='custom')" in message and "not supported" not in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g (int4 x) => (int4 y) { y = Identity(x) }", "input 'x': the dtype int4"),
        ("g (string x) => (string y) { y = Identity(x) }", "input 'x': the dtype string"),
        ("g (seq(float) x) => (int64 y) { y = SequenceLength(x) }", "input 'x': the sequence type"),
        (
            "g (float x) => (float y) { h = Cast<to = 8>(x)  y = Cast<to = 1>(h) }",
            "'h': .* string",
        ),
        (
            "g (float x) => (seq(float) y) { y = SequenceConstruct(x) }",
            "output 'y': the sequence type",
        ),
        ('g () => (string y) { y = Constant<value_string = "a">() }', "the dtype string"),
        (
            "g () => (float8e5m2 y) <float8e5m2 w = {1}> { y = Identity(w) }",
            "initializer 'w': .* float8.?e5m2",
        ),
    ],
)
def test_an_unsupported_type_is_refused_by_name(text, message):
    with pytest.raises(UnsupportedError, match=message):
        fw.onnx.load(model(text))


@pytest.mark.parametrize(
    ("opset", "message"),
    [(6, "at opset 6"), (13, "newer than the model's opset"), (999, "upgrade onnx")],
)
def test_an_opset_out_of_range_is_refused(opset, message):
    with pytest.raises(UnsupportedError, match=message):
        fw.onnx.load(model("g (float x) => (float y) { a = Add(x, x)  y = HardSwish(a) }", opset))


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("y = Neg(z)", "Neg node 'y': nothing computes 'z'"),
        ("z = Neg(x)", "nothing computes 'y'"),
        ("y = Neg(z)  z = Neg(y)", "cycle: 'y' is computed from itself"),
        ("y = Neg(x)  y = Abs(x)", "'y' is defined twice"),
        ("y = Add(x)", "Add node 'y'.*number of its inputs"),
        ("y = Neg<alpha = 1.0>(x)", "Unrecognized attribute: alpha"),
        ("y = Not(x)", "Not node 'y'.*float"),
        ("y = other.Neg(x)", "no opset of the domain 'other'"),
        ("y = If(x)", "If node 'y': .*else_branch"),
    ],
)
def test_an_invalid_graph_is_an_error_that_names_the_place(nodes, message):
    with pytest.raises(ModelError, match=message) as caught:
        fw.onnx.load(model(f"g (float[2] x) => (float[2] y) {{ {nodes} }}"))
    assert not isinstance(caught.value, UnsupportedError)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("y = custom.Twice<mode = 3>(x)", "the attribute mode=3"),
        ("y = custom.Twice(x, x)", "input 1"),
        ("z, y = custom.Twice(x)", "output 1"),
        ("y = Flatten<axis = 0>(x)", "the attribute axis=0"),
    ],
)
def test_what_a_processor_leaves_out_is_refused(node, message):
    processor("Twice", domain="custom")(lambda node, x: x * 2)
    processor("Flatten")(lambda node, x: x)
    fw.onnx.load(model("g (float[2,2] x) => (float[2,2] y) { y = Flatten<axis = 1>(x) }"))
    with pytest.raises(UnsupportedError, match=f"{message} is not supported"):
        fw.onnx.load(model(f"g (float[2,2] x) => (float[2,2] y) {{ {node} }}"))


def test_branching_on_what_is_unknown_refuses_the_node():
    processor("Odd", domain="custom")(lambda node, x: x if x.shape[0] == 1 else -x)
    with pytest.raises(UnsupportedError, match="Odd node 'y': .* not known at load"):
        fw.onnx.load(model("g (float[N] x) => (float[N] y) { y = custom.Odd(x) }"))


@pytest.mark.parametrize(("opset", "expected"), [(13, 3), (14, -2), (18, -2)])
def test_an_added_processor_comes_before_the_built_in_one_and_its_shortcuts(opset, expected):
    processor("Add", since=14)(lambda node, x, y: x - 3)
    proto = model("g (float x) => (float y) <float two = {2}> { y = Add(x, two) }", opset)
    assert fw.onnx.load(proto, "numpy")(1)[0].item() == expected


@pytest.mark.parametrize("indices", [[1, 2], [[0, 1], [1, 0]]], ids=["flat", "coordinates"])
def test_sparse_constants_and_initializers(indices):
    values = numpy_helper.from_array(np.array([5, 7], "float32"), "w")
    sparse = helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices)), [2, 2])
    proto = model("g () => (float[2,2] y) { c = Constant<value_floats = [1.0]>()  y = Add(c, w) }")
    proto.graph.sparse_initializer.append(sparse)
    assert fw.onnx.load(proto, "numpy")()[0].tolist() == [[1, 6], [8, 1]]
    proto.graph.node[0].CopyFrom(helper.make_node("Constant", [], ["c"], sparse_value=sparse))
    assert fw.onnx.load(proto, "numpy")()[0].tolist() == [[0, 10], [14, 0]]


WEIGHTED = model("g (float[4] x) => (float[4] y) { y = Add(x, w) }", w=floats(4))


def test_a_file_cut_anywhere_is_an_error_that_names_it(tmp_path):
    proto = onnx.ModelProto()
    proto.CopyFrom(WEIGHTED)
    del proto.opset_import[1:]
    data, path = proto.SerializeToString(), tmp_path / "cut.onnx"
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(ModelError, match="cut.onnx: .*truncated"):
            fw.onnx.load(path)


def test_any_damaged_byte_gives_a_model_or_a_model_error():
    data, errors = WEIGHTED.SerializeToString(), 0
    for position in range(len(data)):
        for byte in (0, 1, 0x7F, 0xFF, data[position] ^ 8):
            try:
                fw.onnx.load(data[:position] + bytes([byte]) + data[position + 1 :], "numpy")
            except ModelError:
                errors += 1
    assert errors > len(data)


def test_a_pointer_left_by_git_lfs_is_named():
    with pytest.raises(ModelError, match="git lfs pull"):
        fw.onnx.load(b"version https://git-lfs.github.com/spec/v1\n")


def external(folder, location, **entries):
    """The path of WEIGHTED, saved with its weight said to be at `location`."""
    proto = onnx.ModelProto()
    proto.CopyFrom(WEIGHTED)
    onnx.external_data_helper.set_external_data(
        proto.graph.initializer[0], str(location), **entries
    )
    proto.graph.initializer[0].ClearField("raw_data")
    folder.mkdir(exist_ok=True)
    (folder / "m.onnx").write_bytes(proto.SerializeToString())
    return folder / "m.onnx"


def test_external_data_is_read_from_the_models_folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/w.bin").write_bytes(b"abc" + floats(4).tobytes() + b"d")
    path = external(tmp_path, "parts/w.bin", offset=3, length=16)
    assert fw.onnx.load(str(path), "numpy").w.tolist() == floats(4).tolist()
    with pytest.raises(ModelError, match="load the model by its path"):
        fw.onnx.load(onnx.load(path, load_external_data=False))


def test_a_model_and_its_data_may_both_be_links_into_a_cache(tmp_path):
    stored = external(tmp_path / "blobs", "w.bin")
    (tmp_path / "blobs/1234").write_bytes(floats(4).tobytes())
    (tmp_path / "snapshot").mkdir()
    (tmp_path / "snapshot/m.onnx").symlink_to(stored)
    (tmp_path / "snapshot/w.bin").symlink_to("../blobs/1234")
    assert fw.onnx.load(tmp_path / "snapshot/m.onnx", "numpy").w.tolist() == floats(4).tolist()


@pytest.mark.parametrize("location", ["../w.bin", "{root}/w.bin", "link.bin", "up/w.bin"])
def test_external_data_outside_the_folder_is_refused(tmp_path, location):
    (tmp_path / "w.bin").write_bytes(floats(4).tobytes())
    path = external(tmp_path / "model", location.format(root=tmp_path))
    (tmp_path / "model/link.bin").symlink_to(tmp_path / "w.bin")
    (tmp_path / "model/up").symlink_to(tmp_path)
    with pytest.raises(ModelError, match="'w'.*outside the model's folder"):
        fw.onnx.load(path)


@pytest.mark.parametrize(
    ("location", "entries", "message"),
    [
        ("absent.bin", {}, "no such file"),
        ("w.bin", {"length": 16}, "16 bytes from offset 0, but the file has 12"),
        ("w.bin", {}, r"'w' does not fit its shape \(4,\)"),
    ],
)
def test_missing_or_short_external_data(tmp_path, location, entries, message):
    (tmp_path / "w.bin").write_bytes(floats(3).tobytes())
    with pytest.raises(ModelError, match=message):
        fw.onnx.load(external(tmp_path, location, **entries))
