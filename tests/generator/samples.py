"""Specs, and a hand-written kernel, that the tests of the commands share."""

import re
from pathlib import Path

import pytest

import framework as fw
from tests.generator import edits
from tests.scratch import EXAMPLES

# Ops that the catalogue lacks, and that need no hand-written code.
FINISHED = [
    path
    for folder in (EXAMPLES, Path(__file__).parent / "specs")
    for path in sorted(folder.glob("*.toml"))
    if 'family = "custom"' not in path.read_text(encoding="utf-8")
]
CUBE = """\
signature = "cube(x: Float) -> Float"
doc = "The third power."
category = "activation"
forward = "x * x * x"

[test]
reference = "x ** 3"
"""
TWICE_CUBE = """\
signature = "twice_cube(x: Float) -> Float"
doc = "Twice the third power."
category = "arithmetic"
forward = "2 * cube(x)"
"""
BLUR = """\
signature = "blur(x: Float, width: int = 3) -> Float"
doc = "A moving average."
category = "filters"
family = "custom"
differentiable = false
"""
NUMPY = "framework/backends/numpy/activation.py"
NUMBA = "framework/backends/numba/activation.py"
FILTERS = "framework/backends/numpy/filters.py"


def probe(name, forward="x + x", reference="2 * x", *more, takes="x: Float", category="probes"):
    """A spec in few words. `more` are its other lines; a `forward` of None is left out."""
    lines = [
        f'signature = "{name}({takes}) -> Float"',
        'doc = "A probe."',
        f'category = "{category}"',
    ]
    lines += [] if forward is None else [f"forward = '''{forward}'''"]
    return "\n".join([*lines, f'test.reference = "{reference}"', *more, ""])


def name_in(spec):
    return re.search(r"""signature = [\s\["']*(\w+)""", spec)[1]


def add(tree, *texts, flags=()):
    paths = [tree.spec(text, f"op {index}.toml") for index, text in enumerate(texts)]
    return tree.ok("new-op", *paths, *flags)


def write_kernel(tree, path, op, module="statistics"):
    """Fill a stub in, with an import, a helper and comments."""
    edits.set_body(tree, path, op, f"# {op}, by hand\nreturn _{op}_step(x) + {module}.e")
    future = "from __future__ import annotations\n"
    tree.edit(path, future, f"{future}\nimport {module}\n")
    helper = f"# Helps {op}.\ndef _{op}_step(x):\n    return x\n"
    tree.edit(path, "\nclass ", f"\n{helper}\n\nclass ")


def skip_without(backend):
    try:
        fw.get_backend(backend)
    except fw.BackendUnavailableError as error:
        pytest.skip(str(error))
