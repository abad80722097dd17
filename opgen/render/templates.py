"""The tree's Jinja2 templates."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from opgen.errors import OpgenError


def python_literal(value: object) -> str:
    """Data from a spec as Python source. Whatever a string holds, it stays a string."""
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'-' * (value < 0)}math.{abs(value)}"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=not value.isprintable() and value.isascii())
    if isinstance(value, dict):
        pairs = (f"{python_literal(key)}: {python_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, tuple):
        return tuple_of([python_literal(item) for item in value])
    return repr(value)


def tuple_of(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def docstring_text(text: str) -> str:
    """Text that stays text between triple quotes."""
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    escaped = "".join(
        character if character.isprintable() or character == "\n" else ascii(character)[1:-1]
        for character in escaped
    )
    # ruff would put a space in, beside the opening or the closing quotes.
    escaped = "\\" + escaped if escaped.startswith('"') else escaped
    ends_in_quote = escaped.endswith('"') and not escaped.endswith('\\"\\"\\"')
    return escaped[:-1] + '\\"' if ends_in_quote and escaped != '\\"' else escaped


def table_cell(text: str) -> str:
    """Text that stays text in a cell of a Markdown table. Code spans are kept."""
    parts = " ".join(text.split()).split("`")
    if len(parts) % 2 == 0:
        parts[-2:] = [f"{parts[-2]}`{parts[-1]}"]
    special = str.maketrans({character: f"\\{character}" for character in "\\`*_[]<>&"})
    parts[::2] = [part.translate(special) for part in parts[::2]]
    return "`".join(parts).replace("|", "\\|")


class _Compiled(jinja2.BytecodeCache):
    """The templates that this process has compiled, by name and source, whatever their tree."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return name

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()


class Templates:
    def __init__(self, root: Path) -> None:
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(root / "templates", encoding="utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,  # folding constants takes longer than it saves in one command
            bytecode_cache=_COMPILED,
        )
        self._environment.filters.update(py=python_literal, doc=docstring_text, cell=table_cell)
        self.folder = root / "templates"
        self._loaded: dict[str, jinja2.Template] = {}

    def exists(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def render(self, template: str, /, **context: Any) -> str:
        try:
            if template not in self._loaded:
                loaded = self._loaded[template] = self._environment.get_template(template)
                loaded.globals = dict(loaded.globals)  # a ChainMap, which each render would copy
            return self._loaded[template].render(context)
        except jinja2.TemplateNotFound:
            raise OpgenError(f"templates/{template} is missing. Restore it.") from None
        except jinja2.TemplateError as error:
            line = getattr(error, "lineno", None)
            raise OpgenError(f"templates/{template}{f':{line}' if line else ''}: {error}") from None
