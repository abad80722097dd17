"""The block formats of GGUF that need no codebook. A decoder gets a row of bytes for each block."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, table
from framework.onnx.runtime.arithmetic import bit_cast

_NONLINEAR = (-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113)
_FLOAT4 = (0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6)


def _half(blocks: AnyTensor, at: int) -> AnyTensor:
    """The float16 in two bytes of each block, as a column."""
    low, high = blocks[:, at : at + 2].split(1, 1)
    return bit_cast((low + high * 256).cast("int16"), "float16").float()


def _fields(data: AnyTensor, bits: int, run: int) -> AnyTensor:
    """Each `run` of bytes gives all its lowest fields of `bits`, then all the next, and so on."""
    runs = data.unflatten(1, (data.shape[1] // run, 1, run))
    shifts = table(np.arange(0, 8, bits)[:, None], data)
    return F.bitwise_and(runs >> shifts, (1 << bits) - 1).flatten(1)


def _look_up(levels: Sequence[float], codes: AnyTensor) -> AnyTensor:
    return table(np.array(levels, float), codes[:0].float())[codes]


def _signed(data: AnyTensor) -> AnyTensor:
    return data.cast("int8").float()


def _scaled(codes: AnyTensor, scales: AnyTensor, floors: AnyTensor | None = None) -> AnyTensor:
    """Each of `scales` and `floors` serves an equal run of the codes."""
    parts = scales.shape[1]
    y = codes.float().unflatten(1, (parts, codes.shape[1] // parts)) * scales.unsqueeze(2)
    return y if floors is None else y - floors.unsqueeze(2)


def _small(blocks: AnyTensor, bits: int, has_floor: bool) -> AnyTensor:
    codes = _fields(blocks[:, -16:], 4, 16)
    if bits == 5:
        codes = codes + 16 * _fields(blocks[:, -20:-16], 1, 1)
    if has_floor:
        return _scaled(codes, _half(blocks, 0), -_half(blocks, 2))
    return _scaled(codes - 2 ** (bits - 1), _half(blocks, 0))


def _q8(blocks: AnyTensor) -> AnyTensor:
    return _signed(blocks[:, -32:]) * _half(blocks, 0)


def _q2_k(blocks: AnyTensor) -> AnyTensor:
    scales, floors = _fields(blocks[:, :16], 4, 16).float().split(16, 1)
    codes = _fields(blocks[:, 16:80], 2, 32)
    return _scaled(codes, scales * _half(blocks, 80), floors * _half(blocks, 82))


def _q3_k(blocks: AnyTensor) -> AnyTensor:
    codes = _fields(blocks[:, 32:96], 2, 32) + 4 * _fields(blocks[:, :32], 1, 32) - 4
    scales = _fields(blocks[:, 96:104], 4, 8) + 16 * _fields(blocks[:, 104:108], 2, 4) - 32
    return _scaled(codes, scales.float() * _half(blocks, 108))


def _q4_or_q5_k(blocks: AnyTensor, bits: int) -> AnyTensor:
    codes = _fields(blocks[:, -128:], 4, 32)
    if bits == 5:
        codes = codes + 16 * _fields(blocks[:, 16:48], 1, 32)
    # Eight scales and eight floors of 6 bits. The last four of each have their top bits apart.
    front, back = blocks[:, 4:12], _fields(blocks[:, 12:16], 4, 4)
    halves = [(front & 63).unflatten(1, (2, 4)), (back + 16 * (front >> 6)).unflatten(1, (2, 4))]
    scales, floors = F.cat(halves, 2).float().unbind(1)
    return _scaled(codes, scales * _half(blocks, 0), floors * _half(blocks, 2))


def _q6_k(blocks: AnyTensor) -> AnyTensor:
    codes = _fields(blocks[:, :128], 4, 64) + 16 * _fields(blocks[:, 128:192], 2, 32) - 32
    return _scaled(codes, _signed(blocks[:, 192:208]) * _half(blocks, 208))


def _iq4_nl(blocks: AnyTensor) -> AnyTensor:
    return _look_up(_NONLINEAR, _fields(blocks[:, 2:], 4, 16)) * _half(blocks, 0)


def _iq4_xs(blocks: AnyTensor) -> AnyTensor:
    scales = _fields(blocks[:, 4:8], 4, 1) + 16 * _fields(blocks[:, 2:4], 2, 1) - 32
    levels = _look_up(_NONLINEAR, _fields(blocks[:, 8:], 4, 16))
    return _scaled(levels, scales.float() * _half(blocks, 0))


def _mxfp4(blocks: AnyTensor) -> AnyTensor:
    # Halved, so that the largest power fits float32.
    halves = _look_up([2.0**power for power in range(-128, 128)], blocks[:, :1])
    return 2 * _look_up(_FLOAT4, _fields(blocks[:, 1:], 4, 16)) * halves


# The elements and the bytes of a block, and its decoder.
FORMATS: dict[str, tuple[int, int, Callable[[AnyTensor], AnyTensor]]] = {
    "gguf:q4_0": (32, 18, partial(_small, bits=4, has_floor=False)),
    "gguf:q4_1": (32, 20, partial(_small, bits=4, has_floor=True)),
    "gguf:q5_0": (32, 22, partial(_small, bits=5, has_floor=False)),
    "gguf:q5_1": (32, 24, partial(_small, bits=5, has_floor=True)),
    "gguf:q8_0": (32, 34, _q8),
    "gguf:q8_1": (32, 36, _q8),
    "gguf:q2_k": (256, 84, _q2_k),
    "gguf:q3_k": (256, 110, _q3_k),
    "gguf:q4_k": (256, 144, partial(_q4_or_q5_k, bits=4)),
    "gguf:q5_k": (256, 176, partial(_q4_or_q5_k, bits=5)),
    "gguf:q6_k": (256, 210, _q6_k),
    "gguf:iq4_nl": (32, 18, _iq4_nl),
    "gguf:iq4_xs": (256, 136, _iq4_xs),
    "gguf:mxfp4": (32, 17, _mxfp4),
}


def dequantize_packed(x: AnyTensor, layout: str, shape: Sequence[int], dtype: str) -> AnyTensor:
    elements, size, decode = FORMATS[layout]
    count = math.prod(shape) // elements
    if not shape or shape[-1] % elements or x.shape != (count * size,):
        raise ValueError(f"bytes of shape {x.shape} are not {layout} blocks of shape {shape}")
    return decode(x.int().reshape(count, size)).reshape(shape).cast(dtype)
