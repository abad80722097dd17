"""Comparing results, with the tolerance that their dtype earns."""

from __future__ import annotations

from typing import Any

import numpy as np

from framework.trait.dtypes import Array, DType, code_of, epsilon

# Relative and absolute alike: about a hundred roundings for float32. float64 leaves room for a
# reference that is less careful than the kernel. A narrow dtype is only rounded at the end.
_TOLERANCES = {"float32": 1e-5, "float64": 1e-8}
_NARROW_ROUNDINGS = 4.096


def tolerance_of(*dtypes: DType) -> float:
    """That of the least precise Float dtype among these; none for Int and Bool."""
    floats = [dtype for dtype in dtypes if code_of(dtype) == "f"]
    return max(
        (_TOLERANCES.get(x.name, _NARROW_ROUNDINGS * epsilon(x)) for x in floats), default=0.0
    )


def mismatches(got: Array, expected: Array, rtol: float, atol: float | Array) -> Array:
    """Where two arrays of one shape differ. NaN equals NaN, and an infinity only itself."""
    if code_of(got.dtype) != "f" and code_of(expected.dtype) != "f":
        return np.asarray(got != expected)
    with np.errstate(all="ignore"):
        ours, theirs = got.astype(np.float64), expected.astype(np.float64)
        rounded = expected.astype(got.dtype) if code_of(got.dtype) == "f" else expected
        near = np.isfinite(theirs) & (np.abs(ours - theirs) <= atol + rtol * np.abs(theirs))
        return np.asarray(~(near | (got == rounded) | (np.isnan(ours) & np.isnan(theirs))))


def same_bits(first: Array, second: Array) -> bool:
    bits = f"u{first.itemsize}"
    return first.dtype == second.dtype and np.array_equal(first.view(bits), second.view(bits))


def show(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if not isinstance(value, np.ndarray):
        return repr(value)
    text = np.array2string(value, separator=", ", threshold=40, edgeitems=2, max_line_width=10**6)
    whole = 0 < value.size <= 40
    return " ".join(text.split()) + ("" if whole else f" (shape {value.shape})")


def first_index(wrong: Array) -> tuple[int, ...]:
    return tuple(int(index) for index in np.unravel_index(np.argmax(wrong), wrong.shape))


def assert_close(
    actual: Any, expected: Any, *, rtol: float | None = None, atol: float | None = None
) -> None:
    """Fail unless the shapes are equal and the values close. NaN equals NaN.

    Args:
        actual: A tensor, or a tuple of them.
        expected: A tensor, an array, nested lists or a number; or one for each tensor.
        rtol: Default: 3.2e-2 for bfloat16, 4e-3 for float16, 1e-5 for float32, 1e-8 for float64, else 0.
        atol: Default: the same.
    """
    __tracebackhide__ = True
    if isinstance(actual, tuple):
        if len(actual) != len(expected):
            raise AssertionError(f"got {len(actual)} tensors, expected {len(expected)}")
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair, rtol=rtol, atol=atol)
        return
    got, wanted = np.asarray(actual), np.asarray(expected)
    if got.shape != wanted.shape:
        raise AssertionError(f"got shape {got.shape}, expected {wanted.shape}")
    default = tolerance_of(got.dtype, wanted.dtype) if code_of(got.dtype) == "f" else 0.0
    rtol, atol = (default if given is None else given for given in (rtol, atol))
    # Two Int arrays would be compared exactly, whatever the tolerance.
    is_loose_int = (rtol or atol) and code_of(got.dtype) in "iu"
    wrong = mismatches(got, wanted.astype(float) if is_loose_int else wanted, rtol, atol)
    if wrong.any():
        index = first_index(wrong)
        raise AssertionError(
            f"{wrong.sum()} of {wrong.size} elements differ (rtol={rtol}, atol={atol}); at {index} "
            f"got {got[index]}, expected {wanted[index]}\n"
            f"  got:      {show(got)}\n  expected: {show(wanted)}"
        )
