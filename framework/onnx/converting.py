"""A model as a Python file and a file of weights."""

from __future__ import annotations

import filecmp
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from framework.onnx.errors import UnsupportedError
from framework.onnx.printing import literal
from framework.onnx.runtime.model import Input
from framework.onnx.runtime.version import FORMAT_VERSION
from framework.onnx.translation import Translation
from framework.storage.weights import save_weights

_CODE, _WEIGHTS = "model.py", "model.safetensors"
_TEMPLATE = '''\
"""A model converted from ONNX. Call `Model()` with its inputs, by position or as one dict."""

import math
from pathlib import Path

import numpy as np

import framework as fw
from framework.onnx import ImportedModel, Input, runtime
{imports}

runtime.require_version({version})

WEIGHTS = Path(__file__).with_name("{weights}")


class Model(ImportedModel):
    inputs = ({inputs})
    outputs = ({outputs})

    def __init__(self, backend=None):
        # The Float weights that are not trained.
        buffers = [{buffers}]
        super().__init__(fw.load_weights(WEIGHTS, backend{keep}), buffers, backend)

{method}
'''


def write(translation: Translation, folder: Path, force: bool) -> Path:
    code = _tidied(_code(translation))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        (draft / _CODE).write_text(code, encoding="utf-8")
        save_weights(translation.weights, draft / _WEIGHTS)
        for file in (_WEIGHTS, _CODE):
            target = folder / file
            if not force and target.exists() and not filecmp.cmp(draft / file, target, False):
                raise FileExistsError(
                    f"{target} exists and differs; `--force` or `force=True` replaces it"
                )
        for file in (_WEIGHTS, _CODE):
            (draft / file).replace(folder / file)
    return folder / _CODE


def _code(translation: Translation) -> str:
    source = translation.source
    has_bfloat16 = any(x.dtype.name == "bfloat16" for x in translation.weights.values())
    return _TEMPLATE.format(
        imports="\n".join(_import(name, function) for name, function in source.functions.items()),
        version=FORMAT_VERSION,
        weights=_WEIGHTS,
        keep=", keep_bfloat16=True" if has_bfloat16 else "",
        inputs="".join(f"{_input(each)}, " for each in translation.inputs),
        outputs="".join(f"{literal(name)}, " for name in translation.outputs),
        buffers=", ".join(map(literal, translation.buffers)),
        method="\n".join(f"    {line}" for line, _ in source.lines),
    )


def _input(each: Input) -> str:
    default = "" if each.default is None else f", default={literal(each.default)}"
    return f"Input({literal(each.name)}, {literal(each.dtype)}, {each.shape!a}{default})"


def _import(name: str, function: Callable[..., Any]) -> str:
    module, own = function.__module__, function.__name__
    if module == "__main__" or getattr(sys.modules.get(module), own, None) is not function:
        raise UnsupportedError(
            f"converted code cannot import {module}.{function.__qualname__}, which a processor "
            "calls; define it at the top level of an importable module"
        )
    return f"from {module} import {own}" + ("" if own == name else f" as {name}")


def _tidied(code: str) -> str:
    """With its imports pruned and sorted, and formatted."""
    shared = [
        "--isolated",
        "--no-cache",
        "--quiet",
        "--line-length=100",
        f"--stdin-filename={_CODE}",
    ]
    first_party = "lint.isort.known-first-party=['framework']"
    for command in (
        ["check", "--select=F401,I", "--fix-only", "--config", first_party],
        ["format"],
    ):
        code = subprocess.run(
            [sys.executable, "-m", "ruff", *command, *shared],
            input=code,
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout
    return code
