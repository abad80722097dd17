"""Running a reduction or a scan in another dtype than that of its input."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from framework.api import functional as F
from framework.trait.dtypes import DType, code_of, is_narrow
from framework.trait.packages import kernel_of
from framework.trait.widening import Widened, attempt

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

# A copy of fewer elements does not repay the compilation of a kernel for one more dtype.
_LEAST_SIZE = 1 << 16


def fold_as(dtype: DType, op: str, x: Tensor[Any], *attributes: Any) -> Tensor[Any]:
    """The kernel `op` of `x` cast to `dtype`, with no copy of `x` if that would be a wider one."""
    if math.prod(x.shape) >= _LEAST_SIZE and _widens(x.dtype, dtype) and not x.backend.recorder:
        result = attempt(
            kernel_of(x.backend, op), Widened(x.primitive, dtype, x.shape), *attributes
        )
        if result is not None:
            return x.wrap(result)
    x = F.cast(x, dtype)
    return x.wrap(kernel_of(x.backend, op)(x.primitive, *attributes))


def _widens(source: DType, target: DType) -> bool:
    """Whether a plain conversion does it: one to a narrow dtype rounds, and a Float to an Int saturates."""
    if code_of(target) == "f":
        return target.itemsize > source.itemsize and not is_narrow(target)
    return code_of(source) != "f" and target.itemsize > source.itemsize
