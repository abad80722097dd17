"""The numba backend's side of fusion: which calls it takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from framework.backends.numba.fusing.launch import launch
from framework.backends.numba.fusing.machine import has_half_instructions
from framework.backends.numba.fusing.scalars import scalar_code
from framework.backends.numba.runtime import folds as unfused
from framework.backends.numba.runtime.elementwise import Elementwise
from framework.trait.dtypes import Array, DType, Shape, is_narrow
from framework.trait.fusing import Fold, Fuser, Program


class NumbaFuser(Fuser[Array]):
    min_size = 1 << 16
    fold = staticmethod(unfused.fold)
    step = unfused.Step

    def is_scalar_function(self, candidate: object) -> bool:
        return isinstance(candidate, Elementwise)

    def signature(
        self, function: Elementwise, dtypes: tuple[DType | None, ...]
    ) -> tuple[Sequence[DType], DType] | None:
        # Compiling it now makes a mistake in a hand-edited function show at its op.
        code = scalar_code(function, dtypes)
        pairs = zip(dtypes, code.parameters, strict=True)
        if not all(given is None or self.can_cast(given, wanted) for given, wanted in pairs):
            return None
        return (code.parameters, code.stored) if code.bitcode else None

    def can_cast(self, source: DType, target: DType) -> bool:
        if "float16" in (source, target) and not has_half_instructions():
            return False
        # Through float32, some values would be rounded twice.
        return not is_narrow(target) or source.itemsize < 4 or source == np.float32

    def run(
        self, program: Program, arguments: Sequence[Any], shape: Shape, folds: Sequence[Fold]
    ) -> list[Array]:
        return launch(program, arguments, shape, folds)
