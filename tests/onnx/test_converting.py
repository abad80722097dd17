"""The converted source, and the command line."""

import ast
import os
import runpy
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from typer.testing import CliRunner

import framework as fw
from framework.onnx.__main__ import app
from tests.onnx.models import floats, model
from tests.scratch import ROOT

CNN = model(
    """g (float[N,1,6,6] image) => (float[N,2,2,2] y) {
        h = Conv<strides = [2, 2]>(image, "conv1.weight")  y = Relu(h)
    }""",
    **{"conv1.weight": floats(2, 1, 3, 3)},
)
WITHOUT_ONNX = """
import sys
sys.modules["onnx"] = sys.modules["google"] = None
import framework as fw
from out.model import Model
print(Model("numpy")(fw.ones(3, 1, 6, 6, backend="numpy"))[0].tolist())
fw.onnx.load("m.onnx")
"""


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def path(tmp_path):
    onnx.save(CNN, tmp_path / "m.onnx")
    return tmp_path / "m.onnx"


def test_the_source_reads_well_and_runs_without_onnx(path, tmp_path):
    assert command("convert", path, tmp_path / "out").exit_code == 0
    code = (tmp_path / "out/model.py").read_text()
    assert "hidden = fw.conv2d(image, self.conv1_weight, stride=" in code
    assert "hidden = fw.relu(hidden)" in code and "import math" not in code
    variables = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_ONNX],
        cwd=tmp_path,
        env=variables,
        capture_output=True,
        text=True,
    )
    expected = fw.onnx.load(CNN, "numpy")(np.ones((3, 1, 6, 6), "float32"))[0].tolist()
    assert done.stdout == f"{expected}\n", done.stderr
    assert "needs the onnx package: pip install onnx" in done.stderr


def test_the_source_uses_only_public_names_and_a_newer_one_is_refused(tmp_path):
    proto = model("g (float[N,1] runtime) => (float[N] y) { y = Squeeze(runtime) }")
    code = fw.onnx.convert(proto, tmp_path)
    text = code.read_text()
    assert "runtime.squeeze(" in text and "framework.onnx." not in text
    assert runpy.run_path(code)["Model"]("numpy")([[1], [2]])[0].tolist() == [1, 2]
    newer = text.replace("require_version(2)", "require_version(3)").replace("Input(", "Input(0, ")
    code.write_text(newer)
    with pytest.raises(ImportError, match="format version 3, but this release reads up to 2"):
        runpy.run_path(code)


def test_an_edited_file_is_replaced_only_by_force(path, tmp_path):
    code = fw.onnx.convert(path, tmp_path / "out")
    generated = code.read_text()
    assert command("convert", path, code.parent).exit_code == 0
    code.write_text("# mine")
    refused = command("convert", path, code.parent)
    assert refused.exit_code == 2 and "--force" in refused.stderr and code.read_text() == "# mine"
    assert command("convert", path, code.parent, "--force").exit_code == 0
    assert code.read_text() == generated
    assert sorted(each.name for each in code.parent.iterdir()) == ["model.py", "model.safetensors"]


def test_inspect_lists_what_a_model_needs(path):
    done = command("inspect", path)
    assert done.exit_code == 0 and "Nothing is missing." in done.stdout
    assert "'image': float32 of ('N', 1, 6, 6)" in done.stdout
    assert ["Conv", "1"] in [line.split() for line in done.stdout.splitlines()]


def test_an_unsupported_model_is_reported_and_nothing_is_written(path, tmp_path):
    onnx.save(model("g (float x) => (float y) { a = custom.Odd(x)  y = custom.Odd(a) }"), path)
    done = command("inspect", path)
    assert done.exit_code == 1
    assert ["custom.Odd", "2", "missing"] in [line.split() for line in done.stdout.splitlines()]
    done = command("convert", path, tmp_path / "out")
    assert done.exit_code == 1 and "'Odd'" in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["absent.onnx", "text.onnx", "."])
def test_a_bad_file_gets_one_line(tmp_path, name):
    (tmp_path / "text.onnx").write_text("no model")
    done = command("inspect", tmp_path / name)
    assert done.exit_code == 2 and done.stderr.count("\n") == 1 and str(tmp_path) in done.stderr


def test_a_module_of_processors_serves_the_command_line(
    own_processors, path, tmp_path, monkeypatch
):
    (tmp_path / "my_processors.py").write_text(
        "from framework.onnx import call, processor\n"
        "def halve(x): return x / 2\n"
        "processor('Half', domain='custom')(lambda node, x: call(halve, x))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    onnx.save(model("g (float x) => (float y) { y = custom.Half(x) }"), path)
    assert command("convert", path, tmp_path, "--processors", "my_processors").exit_code == 0
    assert runpy.run_path(tmp_path / "model.py")["Model"]("numpy")(3)[0].item() == 1.5
    del sys.modules["my_processors"]
    with pytest.raises(fw.onnx.UnsupportedError, match="cannot import my_processors.halve"):
        fw.onnx.convert(path, tmp_path / "again")


def length(x, text):
    return x + len(text)


AWKWARD = [
    *('"); boom(); ("', "'); boom(); ('", '"""\nboom()\n"""', "x\rboom()", "{boom()}", "\\", "\0"),
    *("class", "self", "fw", "None", "hidden", "length", "__class__", "0", "\u202eé\ufb01", "_"),
    *("forward", "run", "backend", "inputs", "training", "_marker", "__metadata__", "x" * 999),
]


@pytest.mark.parametrize("role", ["input", "weight"])
def test_no_text_of_a_model_becomes_code(own_processors, tmp_path, role):
    fw.onnx.processor("Length", domain="custom")(
        lambda node, x: fw.onnx.call(length, x, node["text"])
    )
    one = np.ones(1, "float32")
    nodes, last = [helper.make_node("Sum", AWKWARD, ["sum"])], "sum"
    for text in AWKWARD:
        nodes.append(
            helper.make_node(
                "Length", [last], [last := f"{text}!"], text, text, "custom", text=text
            )
        )
    infos = [helper.make_tensor_value_info(name, 1, [name]) for name in AWKWARD]
    weights = [numpy_helper.from_array(one, name) for name in AWKWARD]
    output = helper.make_tensor_value_info(last, 1, [1])
    inputs, stored = (infos, []) if role == "input" else ([], weights)
    graph = helper.make_graph(nodes, AWKWARD[2], inputs, [output], stored, AWKWARD[2])
    imports = [helper.make_opsetid("", 18), helper.make_opsetid("custom", 1)]
    proto = helper.make_model(graph, opset_imports=imports, doc_string=AWKWARD[2])
    code = fw.onnx.convert(proto, tmp_path)
    tree = ast.parse(code.read_text(encoding="ascii"))
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    assert "length_2" not in called and not any("boom" in name for name in called)
    for module in (runpy.run_path(code)["Model"]("numpy"), fw.onnx.load(proto, "numpy")):
        (y,) = module({each.name: one for each in inputs})
        assert y.item() == len(AWKWARD) + sum(map(len, AWKWARD))


def test_weights_in_bfloat16_keep_their_dtype(tmp_path):
    x = fw.tensor([1.0, 2.5], "bfloat16", "numpy")
    proto = model("g (bfloat16[2] x) => (bfloat16[2] y) { y = Mul(x, w) }", w=x.numpy())
    (y,) = runpy.run_path(fw.onnx.convert(proto, tmp_path))["Model"]("numpy")(x)
    assert (y.dtype, y.tolist()) == ("bfloat16", [1, 6.25])
