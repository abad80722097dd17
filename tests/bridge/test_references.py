"""Specs whose `test.reference` uses PyTorch."""

import json

import pytest

from tests.scratch import Scratch

pytest.importorskip("torch", reason="needs the torch extra")

ONE = "(x: Float) -> Float"
# Each op's signature, family, formula and reference.
SOUND = {
    "on_tensors": (ONE, "elementwise", "x * tanh(softplus(x))", "torch.nn.functional.mish(x)"),
    "on_arrays": (
        ONE,
        "elementwise",
        "x * sigmoid(x)",
        "x * torch.from_numpy(x).sigmoid().numpy()",
    ),
    "same_steps": (ONE, "elementwise", "exp(x) - 1", "torch.exp(x) - 1"),
    "two_results": (
        "(x: Float[..., D], w: Float[D]) -> tuple[Float, Float]",
        "composite",
        "(x - x.mean(-1, keepdim=True)) * w, x * w",
        "(x - torch.sum(x, -1, True) / D) * w, x * w",
    ),
}
FAULTY = {
    "other_function": (ONE, "elementwise", "x * sigmoid(x)", "torch.nn.functional.mish(x)"),
    "lost_digits": (ONE, "elementwise", "log(1 + x * x)", "torch.log1p(x * x)"),
}


def spec(name, signature, family, forward, reference, key="test.reference"):
    keys = {"signature": name + signature, "doc": "A probe.", "family": family, "forward": forward}
    return "".join(f"{k} = {json.dumps(v)}\n" for k, v in {**keys, key: reference}.items())


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    tree = Scratch(tmp_path_factory.mktemp("references") / "tree")
    specs = [tree.spec(spec(op, *keys), f"{op}.toml") for op, keys in (SOUND | FAULTY).items()]
    tree.ok("new-op", *specs)
    return tree


def test_sound_ops_pass(grown):
    assert "not run" not in grown.ok("verify", *SOUND, "--backend", "numpy")


@pytest.mark.parametrize("op", FAULTY)
def test_faulty_ops_fail(op, grown):
    result = grown.opgen("verify", op, "--backend", "numpy")
    assert result.status == 1 and "differs from the reference" in result.output


def test_without_torch_the_check_is_reported_as_not_run(grown, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['torch'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = grown.python("-m", "opgen", "verify", "other_function", "--backend", "numpy")
    assert result.status == 0, result.output
    assert "reference: not run, as it uses torch, which is not installed" in result.output


def test_inputs_are_not_prepared_by_torch(grown):
    text = spec("prepared", ONE, "elementwise", "x + x", "torch.abs(x)", "test.prepare.x")
    assert "only `test.reference` may use `torch`" in grown.refused("new-op", grown.spec(text))
