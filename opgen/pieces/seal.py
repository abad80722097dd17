"""Seals: proof that an op's fingerprints in the lock are still what the generator would write.

A seal is a digest of the fingerprints together with all that their pieces were rendered from. While
it holds, `check` and `sync` need not render those pieces. One that no longer holds only costs that time.
It ends with a digest of the op's test file as generated, so that such a file need not be parsed.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from opgen.edit.outline import BOM
from opgen.errors import OpgenError
from opgen.formula.calls import is_plain_call
from opgen.formula.helpers import helper_imports
from opgen.pieces.lock import Lock
from opgen.render.renderer import Renderer
from opgen.sites import sites_of
from opgen.spec.op import Op

# The parts of the package that have no say in what a piece is.
_BYSTANDERS = frozenset(
    {"check", "cli", "commands", "onnx", "output", "plan", "testrun", "_tree", "__pycache__"}
)


class Sealer:
    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        self.tree = renderer.tree
        self._digests: dict[Op, str] = {}

    def seal(self, op: Op, fingerprints: Mapping[str, str]) -> str | None:
        """`fingerprints` are by site. None if something that the seal covers cannot be read."""
        try:
            sources = [self._common, *self._hidden_builtins.get(op.category, [])]
            sources += self._specs(self.reach({op.name, *op.callees}))
        except (OpgenError, OSError):
            return None
        return _digest([*sources, *map(" ".join, sorted(fingerprints.items()))])[:12]

    def held(self, op: Op, lock: Lock) -> str | None:
        """The op's seal, if the lock has it: its fingerprints are what rendering would give."""
        sites = (site for site in sites_of(self.tree) if (op.name, site) in lock.fingerprints)
        seal = self.seal(op, {site: lock.fingerprints[op.name, site] for site in sites})
        return seal if seal and lock.seal_like(op.name, seal) else None

    def reach(self, names: Iterable[str]) -> set[Op]:
        """The ops of those names, and what is written out in their place.

        A custom op has no formula, so a caller sees no more than its own spec.
        """
        reached, waiting = set(), list(names)
        while waiting:
            if (op := self.tree.find(waiting.pop())) and op not in reached:
                reached.add(op)
                waiting += () if op.family == "custom" else op.callees
                waiting += self.tree.language.rows.callees(op.name)
        return reached

    @property
    def common_ops(self) -> set[str]:
        """Those that any op's rendering may read: of the syntax, and in the backends' `natives`."""
        formulas = " ".join(key for each in self.tree.backends.values() for key in each.natives)
        return {*self.tree.language.syntax_ops, *re.findall(r"(\w+)\(", formulas)}

    @cached_property
    def _common(self) -> str:
        texts = _texts(self.renderer.templates.folder)
        syntax = self._specs(self.reach(self.common_ops))
        return _digest([_generator_digest(), *texts, *syntax])

    @cached_property
    def _hidden_builtins(self) -> dict[str | None, list[str]]:
        """By category. Its file must call these as `builtins.max`."""
        found: dict[str | None, list[str]] = {}
        for name in sorted(filter(is_plain_call, self.tree.names())):
            found.setdefault(self.tree.category_of(name), []).append(name)
        return found

    def _specs(self, ops: set[Op]) -> list[str]:
        """By what each says, and not by its text, whose comments and layout change nothing."""
        for op in ops - self._digests.keys():
            helpers = [self.tree.functions(op)[name] for name in helper_imports(op)]
            self._digests[op] = _digest([ascii(op.spec), *map(ascii, helpers)])
        return sorted(self._digests[op] for op in ops)


def with_file(seal: str, text: str) -> str:
    """The seal, vouching also that a file with this text is as generated, and is no stub."""
    return seal + _digest([seal, _plain(text)])[:8]


@cache
def _generator_digest() -> str:
    return _digest(_texts(Path(__file__).parents[1], _BYSTANDERS, ".py"))


def _texts(root: Path, skipped: frozenset[str] = frozenset(), ending: str = "") -> Iterator[str]:
    """Each file with its name, whatever its line ends, less what editors leave behind."""
    for folder, folders, files in os.walk(root, followlinks=True):
        folders[:] = sorted(set(folders) - skipped)
        for name in sorted(files):
            if name.endswith(ending) and name[0] != "." and name[-1] != "~":
                with open(f"{folder}/{name}", "rb", buffering=0) as file:
                    text = file.read().decode(errors="surrogateescape")
                yield f"{folder.removeprefix(str(root))}/{name} {_plain(text)}"


def _plain(text: str) -> str:
    return text.removeprefix(BOM).replace("\r\n", "\n")


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()
