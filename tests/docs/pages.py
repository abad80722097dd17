"""The docs' pages, as the blocks of code in them.

What the tests do with a fence, by its language:

    python      run it on numpy. Blocks share their names until the page first needs the tree
    pycon       run it as a doctest
    sh          run it with `bash -e`. `opgen` is the scratch tree's, and verifies on numpy and numba
    console     run each `$ command`, and compare the lines below it with the output
    toml        give it to `opgen new-op`
    text, json  compare it with the output of the last block that ran

A fence after "Save this as", "Replace all of" or "Add to the end of" and a path writes that file. Set-up
that readers need not see goes in a fence inside an HTML comment.

What is shown may be a part of the output. Spacing is free, and `...` stands for anything. In JSON, each
key and item that is shown must be there, and a float matches any number.

These words may follow the language:

    from=PATH           it is an excerpt of that file as it then is
    fails               it must raise, or exit with an error, which is its output
    varies              the numbers shown match any others
    needs=cuda,mpiexec  it runs only where those backends, modules or programs are, and elsewhere its
                        syntax, commands, flags and names are checked
    needs=install       its lines of pip, make, apt and `git clone` are checked and left out
    needs=download      it runs only under `pytest -m download`, as does `needs=minutes`
    needs=terminal      it asks questions or serves until it is stopped, and so is only checked
"""

import importlib.util
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

import framework as fw
from tests.scratch import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BACKENDS = {path.name for path in ROOT.glob("templates/backends/*")}
# What a block may need besides a backend, a module or a program.
ON_REQUEST = {"download", "minutes"}
OCCASIONS = {"install", "terminal", *ON_REQUEST}

_FILE_TO_WRITE = re.compile(r"(Save this as|Replace all of|Add to the end of)\s+`([^`]+)`")
_ROLES = {
    "python": "python",
    "pycon": "doctest",
    "sh": "shell",
    "console": "console",
    "toml": "spec",
    "text": "output",
    "json": "output",
}


@dataclass(frozen=True)
class Block:
    place: str
    text: str
    language: str
    # A value of _ROLES; or "save", "append" or "excerpt", which have a path.
    role: str
    path: str | None
    needs: frozenset[str]
    fails: bool
    varies: bool

    @property
    def is_run(self):
        return self.role in ("python", "doctest", "shell", "console", "spec")

    @property
    def needs_a_tree(self):
        return self.role not in ("python", "doctest", "output")

    def can_run(self, on_request=False):
        allowed = {"install", *(ON_REQUEST if on_request else ())}
        return all(name in allowed if name in OCCASIONS else _is_here(name) for name in self.needs)


def _is_here(name):
    if name in BACKENDS:
        return name in fw.available_backends()
    if shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent):
        return True
    return importlib.util.find_spec(name) is not None


def tokens(text):
    return MarkdownIt("commonmark").enable("table").parse(text)


def blocks(page):
    return list(_blocks(page.read_text(encoding="utf-8"), page.name, 1))


def _blocks(text, name, first_line):
    prose = ""
    for token in tokens(text):
        line = first_line + (token.map[0] if token.map else 0)
        if token.type == "inline":
            prose = token.content
        elif token.type == "html_block" and token.content.startswith("<!--"):
            yield from _blocks(token.content.strip()[4:-3], name, line)
        elif token.type in ("fence", "code_block"):
            yield _block(f"{name}:{line}", token.info, token.content, prose)
            prose = ""


def _block(place, info, text, prose):
    assert info, f"{place}: a block needs a fence that names its language"
    language, *words = info.split()
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    unknown = options.keys() - {"from", "needs", "fails", "varies"}
    assert not unknown, f"{place}: a fence cannot say {', '.join(unknown)}"
    role, path = _ROLES.get(language), None
    if "from" in options:
        role, path = "excerpt", options["from"]
    elif written := _FILE_TO_WRITE.findall(prose):
        verb, path = written[-1]
        role = "append" if verb.startswith("Add") else "save"
    assert role, f"{place}: nothing runs {language}; say which file it is from, or is saved as"
    needs = frozenset(filter(None, options.get("needs", "").split(",")))
    block = Block(place, text, language, role, path, needs, "fails" in options, "varies" in options)
    assert block.is_run or not (needs or block.fails), f"{place}: only code needs or fails"
    return block
