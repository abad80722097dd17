"""Calls of every layer, written once for PyTorch and for us.

Each is the layer's constructor, then the arguments of the call, in which `x(2, 3)` is a random
Float tensor of that shape whose gradient is wanted.
"""

import numpy as np

TEXT = """
Linear(4, 3) | x(2, 5, 4)
Linear(4, 3, bias=False) | x(4)
Bilinear(3, 4, 2) | x(2, 5, 3), x(2, 5, 4)
Embedding(6, 3) | labels(6, 2, 5)
Embedding(4, 3, padding_idx=-1) | labels(4, 9)
Embedding(4, 3, scale_grad_by_freq=True) | labels(4, 9)
Conv1d(4, 6, 3, stride=2, padding=1, groups=2) | x(2, 4, 9)
Conv1d(2, 3, 4, padding="same", padding_mode="circular") | x(2, 7)
Conv2d(2, 3, 3) | x(2, 2, 5, 6)
Conv2d(2, 4, (2, 3), (2, 1), (1, 2), (1, 2), 2, False) | x(2, 5, 6)
Conv2d(2, 3, (2, 3), padding="same", dilation=(3, 1), padding_mode="reflect") | x(2, 2, 5, 6)
Conv2d(2, 3, 3, 2, (1, 2), padding_mode="replicate") | x(2, 2, 5, 6)
Conv2d(2, 3, 3, padding="valid", padding_mode="reflect") | x(2, 2, 5, 6)
Conv3d(2, 3, (1, 2, 3), padding=(0, 1, 2), padding_mode="circular") | x(2, 2, 3, 4, 5)
ConvTranspose1d(4, 6, 3, 2, 1, 1, 2) | x(2, 4, 5)
ConvTranspose2d(2, 3, (2, 3), (3, 2), dilation=2, bias=False) | x(2, 3, 4)
ConvTranspose2d(2, 3, 3, 2, 1) | x(2, 2, 3, 4), output_size=(6, 7)
ConvTranspose2d(2, 3, 3, 2, 1) | x(2, 2, 3, 4), (2, 3, 5, 8)
ConvTranspose3d(2, 4, (2, 1, 2), 2, (1, 0, 0), 1, 2) | x(2, 2, 3, 2, 2)
MaxPool1d(3, 2, 1, 2) | x(2, 3, 9)
MaxPool2d(2) | x(2, 3, 4, 6)
MaxPool2d(3, 2, 1, 1, True, True) | x(3, 6, 6)
MaxPool3d((1, 2, 3), ceil_mode=True) | x(2, 2, 3, 5, 4)
AvgPool1d(3, 2, 1, True, False) | x(2, 3, 8)
AvgPool2d(3, 2, 1, True, False) | x(2, 3, 6, 7)
AvgPool3d(2, divisor_override=3) | x(2, 4, 4, 5)
AdaptiveAvgPool1d(3) | x(2, 3, 7)
AdaptiveAvgPool2d((None, 2)) | x(2, 3, 4, 7)
AdaptiveAvgPool3d(1) | x(2, 3, 2, 3, 4)
AdaptiveMaxPool1d(3) | x(3, 7)
AdaptiveMaxPool2d((3, None)) | x(2, 3, 5, 4)
AdaptiveMaxPool2d(2, return_indices=True) | x(2, 3, 5, 4)
AdaptiveMaxPool3d(2) | x(2, 2, 3, 4, 5)
BatchNorm1d(3) | x(6, 3)
BatchNorm1d(3, 0.1, 0.3, affine=False) | x(4, 3, 5)
BatchNorm2d(3, momentum=None) | x(2, 3, 4, 5)
BatchNorm2d(3, track_running_stats=False) | x(2, 3, 4, 5)
BatchNorm3d(3, bias=False) | x(2, 3, 2, 3, 4)
InstanceNorm1d(3) | x(3, 6)
InstanceNorm2d(3, affine=True, track_running_stats=True) | x(2, 3, 4, 5)
InstanceNorm3d(3, momentum=None, track_running_stats=True) | x(3, 2, 3, 4)
LayerNorm(5) | x(2, 3, 5)
LayerNorm([3, 5], 0.1, bias=False) | x(2, 3, 5)
LayerNorm(5, elementwise_affine=False) | x(5)
RMSNorm(5) | x(2, 3, 5)
RMSNorm((3, 5), 0.1, False) | x(2, 3, 5)
GroupNorm(2, 6) | x(2, 6, 3, 4)
GroupNorm(3, 6, 0.1, False) | x(2, 6, 5)
Dropout(1.0) | x(2, 3)
Dropout1d(0.0) | x(2, 3, 4)
Dropout2d(1.0) | x(2, 3, 4, 5)
Dropout3d(1.0) | x(2, 3, 4, 5)
MultiheadAttention(6, 2) | *[x(4, 3, 6)] * 3
MultiheadAttention(6, 2, batch_first=True) | *[x(3, 4, 6)] * 3, need_weights=False
MultiheadAttention(6, 2, bias=False) | *[x(4, 6)] * 3, hide(4), average_attn_weights=False
MultiheadAttention(6, 2, batch_first=True) | x(4, 6), x(5, 6), x(5, 6), attn_mask=hide(2, 4, 5)
MultiheadAttention(6, 2) | x(4, 3, 6), *[x(5, 3, 6)] * 2, hide(3, 5), False, hide(6, 4, 5)
MultiheadAttention(6, 3, kdim=2, vdim=7) | x(4, 3, 6), x(5, 3, 2), x(5, 3, 7), x(3, 5), True, x(4, 5)
MultiheadAttention(6, 2, 0.0, True, True, True) | *[x(4, 3, 6)] * 3, hide(3, 4), True, causal(4)
MultiheadAttention(6, 2, add_bias_kv=True) | *[x(4, 3, 6)] * 3, need_weights=False
MultiheadAttention(6, 2) | *[x(4, 3, 6)] * 3, None, False, causal(4), is_causal=True
MultiheadAttention(6, 2, 1.0) | *[x(4, 3, 6)] * 3
MultiheadAttention(6, 2, 1.0) | *[x(4, 3, 6)] * 3, need_weights=False
TransformerEncoderLayer(6, 2, 8, 0.0) | x(4, 3, 6), hide(4, 4), hide(3, 4)
TransformerEncoderLayer(6, 2, 8, 1.0, nn.PReLU()) | x(4, 6)
TransformerEncoderLayer(6, 2, 8, 0.0, "gelu", 0.1, True, True, False) | x(3, 4, 6), causal(4), None, True
TransformerDecoderLayer(6, 2, 8, 0.0) | x(4, 3, 6), x(5, 3, 6), causal(4), hide(4, 5), hide(3, 4), hide(3, 5)
TransformerDecoderLayer(6, 2, 8, 1.0, norm_first=True) | x(4, 6), x(5, 6)
TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0), 2, nn.LayerNorm(6)) | x(4, 3, 6), causal(4), hide(3, 4)
TransformerDecoder(nn.TransformerDecoderLayer(6, 2, 8, 0.0, norm_first=True), 2) | x(4, 3, 6), x(5, 3, 6), causal(4)
Transformer(6, 2, 1, 2, 8, 0.0, batch_first=True) | x(3, 5, 6), x(3, 4, 6), hide(5, 5), causal(4), hide(4, 5), hide(3, 5), hide(3, 4), hide(3, 5)
RNN(3, 4) | x(5, 2, 3)
RNN(3, 4, 2, "relu", False, True, 0.0, True) | x(2, 5, 3), x(4, 2, 4)
LSTM(3, 4) | x(5, 2, 3)
LSTM(3, 4, 2, batch_first=True, bidirectional=True) | x(2, 5, 3), (x(4, 2, 4), x(4, 2, 4))
LSTM(3, 4, 2, False, True, bidirectional=True, proj_size=2) | x(5, 3), (x(4, 2), x(4, 4))
LSTM(3, 4, 3, dropout=1.0) | x(1, 2, 3)
GRU(3, 4, bias=False) | x(5, 3)
GRU(3, 4, 2, batch_first=True, bidirectional=True) | x(2, 5, 3), x(4, 2, 4)
RNNCell(3, 4, nonlinearity="relu") | x(2, 3), x(2, 4)
LSTMCell(3, 4) | x(2, 3), (x(2, 4), x(2, 4))
LSTMCell(3, 4, False) | x(3)
GRUCell(3, 4) | x(2, 3), x(2, 4)
L1Loss(reduction="sum") | x(3, 4), x(3, 4)
MSELoss() | x(3, 4), x(3, 4)
HuberLoss("none", 0.5) | x(3, 4), x(3, 4)
SmoothL1Loss(beta=0.5) | x(3, 4), x(3, 4)
NLLLoss(chances(4), ignore_index=1, reduction="sum") | x(9, 4), labels(4, 9)
CrossEntropyLoss() | x(9, 4), labels(4, 9)
CrossEntropyLoss(chances(4), ignore_index=1, label_smoothing=0.2) | x(2, 4, 5), labels(4, 2, 5)
CrossEntropyLoss(reduction="none") | x(3, 4), chances(3, 4)
BCELoss(chances(4), reduction="sum") | x(3, 4).sigmoid(), chances(3, 4)
BCEWithLogitsLoss(chances(3, 4), pos_weight=chances(4)) | x(3, 4), chances(3, 4)
TripletMarginLoss(0.5, swap=True) | x(5, 4), x(5, 4), x(5, 4)
MarginRankingLoss(0.5, reduction="sum") | x(6), x(6), (chances(6) - 0.5).sign()
CosineEmbeddingLoss(-0.25) | x(6, 4), x(6, 4), (chances(6) - 0.5).sign()
PoissonNLLLoss(full=True) | x(3, 4), 4 * chances(3, 4)
GaussianNLLLoss(full=True, reduction="none") | x(3, 4), x(3, 4), chances(3, 4)
KLDivLoss(reduction="batchmean", log_target=True) | x(3, 4), x(3, 4)
Identity(3, unused=True) | x(2, 3)
Unfold(2, padding=1, stride=(1, 2)) | x(2, 3, 4, 5)
Fold((4, 5), 2) | x(2, 8, 12)
Flatten() | x(2, 3, 4)
Flatten(0, 1) | x(2, 3, 4)
Unflatten(1, (2, -1)) | x(2, 6)
Upsample(scale_factor=2) | x(1, 2, 3, 4)
Upsample((4, 5), mode="bilinear", align_corners=True) | x(1, 2, 3, 4)
PixelShuffle(2) | x(1, 8, 2, 3)
PixelUnshuffle(2) | x(1, 2, 4, 6)
ZeroPad1d(2) | x(2, 3, 4)
ZeroPad2d((1, -1, 0, 2)) | x(2, 3, 4)
ZeroPad3d((1, 0, 0, 2, 1, 1)) | x(2, 2, 3, 4)
ReflectionPad1d((1, 2)) | x(2, 3, 4)
ReflectionPad2d(2) | x(2, 3, 4)
ReflectionPad3d(1) | x(2, 2, 3, 4)
ReplicationPad1d(2) | x(2, 3, 4)
ReplicationPad2d((1, 2, 3, 0)) | x(2, 3, 4)
ReplicationPad3d((1, 0, 2, 1, 0, 1)) | x(2, 2, 3, 4)
PReLU(3, 0.1) | x(2, 3, 4)
Sequential(nn.Conv1d(2, 3, 2), nn.BatchNorm1d(3), nn.Tanh(), nn.Flatten(), nn.Linear(9, 2)) | x(3, 2, 4)
"""
ACTIVATIONS = """
ReLU(); ReLU6(); LeakyReLU(); LeakyReLU(0.2); ELU(); ELU(0.5); CELU(); CELU(0.5); SELU(); GELU();
GELU("tanh"); SiLU(); Mish(); Sigmoid(); LogSigmoid(); Tanh(); Tanhshrink(); Hardsigmoid();
Hardswish(); Hardtanh(); Hardtanh(-0.5, 2.0); Hardshrink(); Hardshrink(1.0); Softshrink();
Softshrink(1.0); Softplus(); Softplus(2.0, 1.0); Softsign(); Threshold(0.5, 2.0); GLU(); GLU(0);
Softmax(0); Softmin(1); LogSoftmax(dim=-1); PReLU()
"""
CASES = [
    *TEXT.strip().splitlines(),
    *(f"{layer.strip()} | 3 * x(4, 6)" for layer in ACTIVATIONS.split(";")),
]


class Case:
    """A case's layer and arguments in one library, whose `tensor` converts an array."""

    def __init__(self, text, nn, tensor, track, dtype="float32"):
        self._layer, self._arguments = text.split(" | ")
        self._tensor, self._track, self._dtype = tensor, track, dtype
        self._random = np.random.default_rng(0)
        self._names = {
            name: getattr(self, name) for name in ("x", "labels", "chances", "hide", "causal")
        }
        self.inputs = []
        self.layer = eval(f"nn.{self._layer}", {"nn": nn, **self._names})

    def call(self):
        """The layer's results as a flat list, for new random inputs."""
        self.inputs = []
        return flat(eval(f"layer({self._arguments})", {"layer": self.layer, **self._names}))

    def x(self, *shape):
        self.inputs.append(
            self._track(self._tensor(self._random.normal(size=shape).astype(self._dtype)))
        )
        return self.inputs[-1]

    def labels(self, classes, *shape):
        return self._tensor(self._random.integers(classes, size=shape))

    def chances(self, *shape):
        return self._tensor(self._random.uniform(0.1, 0.9, shape).astype(self._dtype))

    def hide(self, *shape):
        """A mask that leaves the first key, since PyTorch gives NaN where none is left."""
        mask = self._random.random(shape) < 0.4
        mask[..., 0] = False
        return self._tensor(mask)

    def causal(self, size):
        return self._tensor(~np.tri(size, dtype=bool))


def flat(result):
    if isinstance(result, tuple):
        return [tensor for part in result for tensor in flat(part)]
    return [] if result is None else [result]
