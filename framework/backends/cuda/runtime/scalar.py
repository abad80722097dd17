"""Functions of scalars, in CUDA C++."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from framework.trait.dtypes import DTYPES, DType, working_dtype

_SINGLE = DTYPES["float32"]
_DEFAULTS = {"Real": _SINGLE, "Integer": DTYPES["int64"], "Number": _SINGLE, "bool": DTYPES["bool"]}


class ScalarFunction:
    """A function whose types are `Real`, `Integer`, `Number` and `bool`.

    Each stands for the dtype of the first array that is given for a parameter of that type, or
    else for a default one.
    """

    def __init__(self, name: str, body: str, result: str, /, **parameters: str) -> None:
        self.name, self.inputs, self.output = name, list(parameters.values()), result
        declared = ", ".join(f"{kind} {each}" for each, kind in parameters.items())
        lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        self.text = f"{result} {name}({declared}) {{\n{lines}\n}}"

    def types_for(self, dtypes: Sequence[DType | None]) -> dict[str, DType]:
        """What each type stands for, as it is stored. A Python number's dtype is given as None."""
        pairs = reversed(list(zip(self.inputs, dtypes, strict=True)))
        return _DEFAULTS | {name: dtype for name, dtype in pairs if dtype is not None}

    def in_namespace(self, namespace: str, types: dict[str, DType]) -> str:
        aliases = "".join(
            f"using {name} = Computed<{working_dtype(dtype).name}>;\n"
            for name, dtype in types.items()
            if name != "bool" and name in self.text
        )
        return f"namespace {namespace} {{\n{aliases}{self.text}\n}}\n"
