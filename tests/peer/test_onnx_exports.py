"""Models from both of PyTorch's exporters, loaded and converted, against ONNX Runtime."""

import warnings

import pytest

import framework as fw
from tests.onnx.models import assert_agrees, floats, session
from tests.onnx.node_cases import converted

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytest.importorskip("onnxscript", reason="needs `make torch`")
pytestmark = pytest.mark.peer
nn = torch.nn


class Cnn(nn.Module):
    shape = (3, 16, 16)

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 8, 3, 2, 1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(3, 1, 1)
        )
        self.block = nn.Sequential(nn.Conv2d(8, 8, 3, padding=1, groups=4), nn.SiLU())
        self.head = nn.Linear(8, 5)

    def forward(self, x):
        x = self.stem(x)
        x = nn.functional.adaptive_avg_pool2d(x + self.block(x), 1)
        return self.head(x.view(x.size(0), -1)).log_softmax(-1)


class Lstm(nn.Module):
    shape = (5, 4)

    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(4, 6, num_layers=2, batch_first=True, bidirectional=True)
        self.head = nn.Linear(12, 3)

    def forward(self, x):
        steps, (_, cell) = self.lstm(x)
        return self.head(steps[:, -1]), cell


class Transformer(nn.Module):
    shape = (6, 16)

    def __init__(self):
        super().__init__()
        layer = nn.TransformerEncoderLayer(16, 4, 32, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)

    def forward(self, x):
        return self.encoder(x, nn.Transformer.generate_square_subsequent_mask(6), is_causal=True)


@pytest.mark.parametrize("dynamo", [False, True], ids=["traced", "dynamo"])
@pytest.mark.parametrize("kind", [Cnn, Lstm, Transformer])
def test_an_export_agrees_at_two_batch_sizes(kind, dynamo, tmp_path):
    torch.manual_seed(0)
    path, example = str(tmp_path / "model.onnx"), (torch.randn(2, *kind.shape),)
    free = {"dynamic_shapes": [{0: "batch"}]} if dynamo else {"dynamic_axes": {"x": {0: "batch"}}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(kind().eval(), example, path, input_names=["x"], dynamo=dynamo, **free)
    peer = session(path)
    for module in (fw.onnx.load(path, "numba"), converted(path, "numpy")):
        for batch in (1, 3):
            assert_agrees(module, peer, (floats(batch, *kind.shape),), tolerance=1e-4)
    module.requires_grad_()
    grads = module(floats(3, *kind.shape))[0].square().sum().backward()
    assert all(grads[parameter].abs().sum().item() > 0 for parameter in module.parameters())
