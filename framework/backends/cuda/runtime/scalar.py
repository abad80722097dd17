"""Functions of scalars, in CUDA C++."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from framework.trait.dtypes import DTYPES, DType

_HEAD = re.compile(r"(\w+) (\w+)\(([^)]*)\)")
_HALF, _SINGLE = DTYPES["float16"], DTYPES["float32"]
_DEFAULTS = {"Real": _SINGLE, "Integer": DTYPES["int64"], "Number": _SINGLE, "bool": DTYPES["bool"]}


def computed_in(dtype: DType) -> DType:
    return _SINGLE if dtype == _HALF else dtype


class ScalarFunction:
    """The text of a function whose types are `Real`, `Integer`, `Number` and `bool`.

    Each stands for the dtype of the first array that is given for a parameter of that type, or
    else for a default one. A `void` function gives its results through references, which come last.
    """

    def __init__(self, text: str) -> None:
        self.text = textwrap.dedent(text).strip()
        head = _HEAD.match(self.text)
        if head is None:
            raise ValueError(f"a scalar function starts like `Real f(Real x)`, not:\n{self.text}")
        self.name = head[2]
        types = [parameter.split()[0] for parameter in head[3].split(",")]
        self.inputs = [name for name in types if not name.endswith("&")]
        self.returns = head[1] != "void"
        self.outputs = (
            [head[1]] if self.returns else [name[:-1] for name in types[len(self.inputs) :]]
        )

    def types_for(self, dtypes: Sequence[DType | None]) -> dict[str, DType]:
        """What each type stands for, as it is stored. A Python number's dtype is given as None."""
        pairs = reversed(list(zip(self.inputs, dtypes, strict=True)))
        return _DEFAULTS | {name: dtype for name, dtype in pairs if dtype is not None}

    def in_namespace(self, namespace: str, types: dict[str, DType]) -> str:
        aliases = "".join(
            f"using {name} = Computed<{computed_in(dtype).name}>;\n"
            for name, dtype in types.items()
            if name != "bool" and name in self.text
        )
        return f"namespace {namespace} {{\n{aliases}{self.text}\n}}\n"
