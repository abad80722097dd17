"""The table of dtypes, and bfloat16 at the library's borders. The ops' own tests cover the rest."""

import pickle
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import framework as fw
from framework.trait.dtypes import DTYPES, FORMATS, code_of, float_limits
from opgen.formula.language import DTYPE_NAMES

VALUES = [[1.5, -(2.0**100)], [2.0**-100, 0.0]]


@pytest.fixture
def x(any_backend):
    if DTYPES["bfloat16"] not in any_backend.dtypes:
        with pytest.raises(TypeError, match="backend has no bfloat16"):
            fw.tensor(VALUES, "bfloat16")
        pytest.skip(f"{any_backend} has no bfloat16")
    return fw.tensor(VALUES, "bfloat16")


def test_formulas_know_every_dtype():
    assert {*DTYPE_NAMES, "bool"} == FORMATS.keys()


@pytest.mark.parametrize("name", [name for name in FORMATS if FORMATS[name].code == "f"])
def test_the_table_has_the_true_limits(name):
    true = ml_dtypes.finfo(DTYPES[name])
    assert float_limits(DTYPES[name]) == (float(true.eps), float(true.tiny), float(true.max))


def test_its_library_is_imported_only_for_it():
    program = """if True:
        import sys, framework as fw
        x = fw.ones(3, 3, dtype="float16", backend="numpy").require_grad()
        with fw.autocast("float16"):
            fw.layer_norm(x @ x * 0.1, (3,)).sum().backward()
        assert "ml_dtypes" not in sys.modules
        assert x.cast("bfloat16").kind is fw.Float
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_raw_bytes_are_no_bfloat16():
    assert code_of(DTYPES["bfloat16"]) == "f"
    with pytest.raises(TypeError, match="real numbers"):
        fw.tensor(np.zeros(2, "V2"))


def test_it_promotes_as_in_pytorch(x):
    others = ["bfloat16", "float16", "float32"]
    assert [(x + x.cast(name)).dtype for name in others] == ["bfloat16", "float32", "float32"]
    assert (x * 0.1).dtype == (x + np.float32(1)).dtype == "bfloat16"
    with pytest.raises(TypeError, match="cannot mix"):
        x + fw.tensor(1)


def test_a_python_number_keeps_its_digits(x):
    one = fw.full_like(x, 256)
    assert (one - 257).tolist() == [[-1, -1]] * 2
    assert (one < 257).all() and (fw.full_like(x, 0.1) == 0.1).all()


def test_a_long_sum_loses_no_terms(x):
    ones = fw.ones(2**18, dtype=x.dtype)
    assert ones.sum().item() == ones.cumsum(0)[-1].item() == (ones @ ones).item() == 2**18


def test_it_is_printed_pickled_and_exported(x):
    assert "1.5" in repr(x) and 'dtype="bfloat16"' in repr(x)
    for again in (pickle.loads(pickle.dumps(x)), fw.from_dlpack(x), fw.tensor(x.numpy())):
        assert (again.dtype, again.tolist()) == ("bfloat16", VALUES)
    assert fw.tensor([x.numpy()[0, 0], 2.0]).dtype == "bfloat16"


def test_weights_keep_it_when_asked(x, tmp_path):
    fw.save_weights({"x": x.T}, path := tmp_path / "weights.safetensors")
    for keep, name in [(False, "float32"), (True, "bfloat16")]:
        loaded = fw.load_weights(path, keep_bfloat16=keep)["x"]
        assert (loaded.dtype, loaded.T.tolist()) == (name, VALUES)


def test_a_model_in_it_trains_and_resumes(backend, tmp_path):
    def start():
        fw.manual_seed(0)
        model = fw.nn.Sequential(fw.nn.Linear(3, 4), fw.nn.BatchNorm1d(4)).bfloat16()
        return model, fw.optim.Adam(model, 0.01)

    def train(model, optimizer):
        for _ in range(5):
            optimizer.step(model(data).sin().mean().backward())
        return [x.tolist() for x in model.state_dict().values()]

    data, (model, optimizer) = fw.randn(8, 3, dtype="bfloat16"), start()
    before = train(model, optimizer)
    fw.train.save_checkpoint(path := tmp_path / "run.safetensors", model=model, optimizer=optimizer)
    again = start()
    fw.train.load_checkpoint(path, model=again[0], optimizer=again[1])
    assert train(*again) == train(model, optimizer) != before
    assert model(data).dtype == again[0][0].weight.dtype == "bfloat16"
