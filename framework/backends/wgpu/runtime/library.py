"""The WGSL functions in include/, and adding to a shader just those that it calls.

WGSL has no overloads, so `maximum<f32>(x, y)` here stands for `maximum_f32(x, y)`. A definition that
mentions `Integer` is made for both i32 and i64.
"""

from __future__ import annotations

import functools
import re
from pathlib import Path

from framework.trait.dtypes import DType

_FOLDER = Path(__file__).parents[1] / "include"
_COMMENT = re.compile(r"//.*")
_START = re.compile(r"^(?=fn |const )", re.MULTILINE)
_DEFINED = re.compile(r"^\s*(?:fn|const) (\w+)", re.MULTILINE)
_GENERIC = re.compile(r"\b(?!bitcast|vec\d|array)(\w+)<(\w+(?:, \w+)?)>\(")
_MENTION = re.compile(r"\b(?:[a-z]\w*(?=\()|[A-Z][A-Z0-9_]+\b)")

# The type that each dtype is computed in, and the one that a buffer holds.
COMPUTED = {"float16": "f32", "float32": "f32", "int32": "i32", "int64": "i64", "bool": "bool"}
STORED = COMPUTED | {"float16": "f16", "bool": "u32"}


def loaded(code: str, dtype: DType) -> str:
    """An element of a buffer, in the type that it is computed in."""
    return {"float16": f"f32({code})", "bool": f"({code} != 0u)"}.get(dtype.name, code)


def stored(code: str, dtype: DType) -> str:
    """A computed value, as a buffer holds it."""
    return {"float16": f"f16(round_to_half({code}))", "bool": f"u32({code})"}.get(dtype.name, code)


def cast(code: str, source: DType, target: DType) -> str:
    """From the type that one dtype is computed in to that of another."""
    types = COMPUTED[source.name], COMPUTED[target.name]
    return code if types[0] == types[1] else f"cast<{', '.join(types)}>({code})"


def _plain(source: str) -> str:
    return _GENERIC.sub(lambda call: f"{call[1]}_{call[2].replace(', ', '_')}(", source)


@functools.cache
def _definitions() -> dict[str, tuple[str, list[str]]]:
    """The text of each, and the names that it mentions."""
    found = {}
    for path in sorted(_FOLDER.glob("*.wgsl")):
        for generic in _START.split(_COMMENT.sub("", path.read_text(encoding="utf-8")))[1:]:
            for whole in ("i32", "i64"):
                text = _plain(generic.replace("Integer", whole).replace("WIDTH", whole[1:]))
                found[_DEFINED.findall(text)[0]] = text.strip(), _MENTION.findall(text)
    return found


def link(source: str) -> str:
    """A whole shader. What `source` defines itself takes the place of the library's."""
    definitions, parts = _definitions(), [_plain(source)]
    known, wanted = set(_DEFINED.findall(parts[0])), _MENTION.findall(parts[0])
    while wanted:
        name = wanted.pop()
        if name in definitions and name not in known:
            known.add(name)
            text, mentioned = definitions[name]
            parts.append(text)
            wanted += mentioned
    whole = "\n".join(parts)
    return f"enable f16;\n{whole}" if re.search(r"<f16>", whole) else whole
