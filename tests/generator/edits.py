"""Changing one definition in a scratch tree, as a contributor's editor would."""

import ast
import textwrap

API = "framework/api/ops/{}.py"
TRAIT = "framework/trait/{}.py"
RULES = "framework/autodiff/rules/{}.py"
NUMBA = "framework/backends/numba/{}.py"
NUMPY = "framework/backends/numpy/{}.py"


def definition(tree, path, name):
    nodes = ast.walk(ast.parse(tree.read(path)))
    return [node for node in nodes if getattr(node, "name", None) == name][-1]


def write(tree, path, text):
    (tree.root / path).parent.mkdir(parents=True, exist_ok=True)
    (tree.root / path).write_text(text, encoding="utf-8")


def append(tree, path, text):
    write(tree, path, tree.read(path) + text)


def _replace_lines(tree, path, first, last, text):
    lines = tree.read(path).splitlines(keepends=True)
    lines[first - 1 : last] = [text]
    write(tree, path, "".join(lines))


def delete(tree, path, name):
    node = definition(tree, path, name)
    first = min(part.lineno for part in (node, *node.decorator_list))
    _replace_lines(tree, path, first, node.end_lineno, "")


def set_body(tree, path, name, body):
    node = definition(tree, path, name)
    text = textwrap.indent(textwrap.dedent(body).strip("\n"), " " * node.body[0].col_offset)
    _replace_lines(tree, path, node.body[0].lineno, node.end_lineno, text + "\n")


def change(tree, path, name, old, new):
    """Replace each `old` within one definition."""
    node = definition(tree, path, name)
    text = "".join(tree.read(path).splitlines(keepends=True)[node.lineno - 1 : node.end_lineno])
    assert old in text, f"{name} in {path} has no {old!r}"
    _replace_lines(tree, path, node.lineno, node.end_lineno, text.replace(old, new))
