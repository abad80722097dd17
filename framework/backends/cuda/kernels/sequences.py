"""Progressions and random numbers."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.launch import Launch, instance, run, source_file
from framework.backends.strided.layout import Layout, planned
from framework.trait.dtypes import DTYPES, DType, Scalar, Shape, code_of
from framework.trait.seeding import generator

_SOURCE = source_file("sequences.cu")


def progression(start: Scalar, step: Scalar, length: int, dtype: DType) -> DeviceArray:
    whole = code_of(dtype) != "f" and isinstance(start, int) and isinstance(step, int)
    terms = (start, step) if whole else (float(start), float(step))
    out = empty((length,), dtype)
    kernel = instance(_SOURCE, "progression", dtype, "Word" if whole else "double")
    run(kernel, length, out, length, *terms)
    return out


def _key() -> int:
    """The device keeps no random state: seeding and checkpoints need only the host's generator."""
    return int(generator().bit_generator.random_raw())


@planned
def _drawer(out: Layout, normal: bool) -> Launch:
    width = 2 if out.dtype.itemsize == 8 else 4
    kernel = instance(_SOURCE, "draw", out.dtype, width, normal)
    return Launch(kernel, -(-out.size // width), "QQ", out.size)


def draw(size: Shape, dtype: DType, normal: bool) -> DeviceArray:
    """From the standard normal distribution, or else the uniform one on [0, 1)."""
    out = empty(size, dtype)
    _drawer(out.layout, normal)(out.word, _key())
    return out


def draw_whole(low: int, high: int, size: Shape, dtype: DType) -> DeviceArray:
    out = empty(size, dtype)
    run(instance(_SOURCE, "draw_whole", dtype), out.size, out, _key(), low, high - low, out.size)
    return out


@planned
def _flag_drawer(count: int) -> Launch:
    return Launch(instance(_SOURCE, "draw_flags"), -(-count // 4), "QQQ", count)


def draw_flags(size: Shape, chance: float) -> DeviceArray:
    out = empty(size, DTYPES["bool"])
    _flag_drawer(out.size)(out.word, _key(), round(chance * 2**32))
    return out
