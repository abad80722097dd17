"""A model converted from ONNX. Call `Model()` with its inputs, by position or as one dict."""

from pathlib import Path

import framework as fw
from framework.onnx import ImportedModel, Input, runtime

runtime.require_version(1)

WEIGHTS = Path(__file__).with_name("model.safetensors")


class Model(ImportedModel):
    inputs = (Input("x", "float32", ("N", 1, 4)),)
    outputs = (
        "y",
        "best",
    )

    def __init__(self, backend=None):
        # The Float weights that are not trained.
        buffers = []
        super().__init__(fw.load_weights(WEIGHTS, backend), buffers, backend)

    def run(self, x):
        hidden = runtime.conv(x, self.w, auto_pad="SAME_UPPER")
        hidden = fw.max_pool1d(hidden, kernel_size=2, stride=2)
        hidden = fw.flatten(hidden, 1)
        hidden = runtime.gemm(hidden, self.m, self.b, alpha=0.5, trans_b=1)
        hidden = fw.softmax(hidden, -1)
        hidden_2 = runtime.last_argmax(hidden, 1, False)
        return [hidden, hidden_2]
