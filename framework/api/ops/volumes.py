"""The volumes ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import NumericT
from framework.api.windows import pooling_windows
from framework.trait.kinds import Float, Int, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def avg_pool3d(
    x: Tensor[Float],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor[Float]:
    """The mean of each window over ([batch,] channels, depth, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end;
    what hangs over the padding too is never counted.

    Args:
        x: A tensor of kind Float.
        kernel_size: An int or ints.
        stride: An int, ints or None.
        padding: An int or ints.
        ceil_mode: A bool.
        count_include_pad: A bool.
        divisor_override: An int or None. Needs `divisor_override != 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 2.0, 6.0]]]])
        >>> fw.testing.assert_close(fw.avg_pool3d(x, (1, 1, 2)), [[[[2.0, 4.0]]]])
    """
    check.kind("avg_pool3d", x, Float)
    kernel_size = check.one_of(
        "avg_pool3d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("avg_pool3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("avg_pool3d", "padding", padding, check.integer, check.integers)
    ceil_mode = check.flag("avg_pool3d", "ceil_mode", ceil_mode)
    count_include_pad = check.flag("avg_pool3d", "count_include_pad", count_include_pad)
    if divisor_override is not None:
        divisor_override = check.integer("avg_pool3d", "divisor_override", divisor_override)
    if divisor_override == 0:
        raise ValueError("avg_pool3d: divisor_override cannot be 0")
    size, taps, steps, before, _ = pooling_windows(
        "avg_pool3d", 3, x, kernel_size, stride, padding, 1, ceil_mode
    )
    return F._avg_pool(x, size, taps, steps, before, count_include_pad, divisor_override)


@overload
def max_pool3d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor[NumericT]: ...


@overload
def max_pool3d(
    x: Tensor[NumericT],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor[NumericT], Tensor[Int]]: ...


def max_pool3d(
    x: Tensor[Any],
    kernel_size: int | Sequence[int],
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False, True] = False,
) -> object:
    """The largest element of each window over ([batch,] channels, depth, height, width).

    `stride` defaults to `kernel_size`. `ceil_mode` keeps a last window that hangs over the end.
    `return_indices` adds each one's place in its channel, flattened: the first of equal
    elements, which alone gets the gradient.

    Args:
        x: A tensor of kind Float or Int.
        kernel_size: An int or ints.
        stride: An int, ints or None.
        padding: An int or ints.
        dilation: An int or ints.
        ceil_mode: A bool.
        return_indices: False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 2.0, 2.0]]]])
        >>> fw.testing.assert_close(fw.max_pool3d(x, (1, 1, 2)), [[[[3.0, 2.0]]]])
    """
    check.kind("max_pool3d", x, Numeric)
    kernel_size = check.one_of(
        "max_pool3d", "kernel_size", kernel_size, check.integer, check.integers
    )
    if stride is not None:
        stride = check.one_of("max_pool3d", "stride", stride, check.integer, check.integers)
    padding = check.one_of("max_pool3d", "padding", padding, check.integer, check.integers)
    dilation = check.one_of("max_pool3d", "dilation", dilation, check.integer, check.integers)
    ceil_mode = check.flag("max_pool3d", "ceil_mode", ceil_mode)
    check.choice("max_pool3d", "return_indices", return_indices, False, True)
    size, taps, steps, before, gaps = pooling_windows(
        "max_pool3d", 3, x, kernel_size, stride, padding, dilation, ceil_mode
    )
    values, indices = F._max_pool(x, size, taps, steps, before, gaps)
    if return_indices:
        return (values, indices)
    return values
