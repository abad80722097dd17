"""`new-op`: where pieces go, what it says, and the names it refuses."""

import ast
import difflib
import re
import subprocess
import sys
import tomllib

import pytest

from tests.generator import edits
from tests.generator.samples import BLUR, CUBE, NUMBA, NUMPY, add
from tests.scratch import EXAMPLES

API = "framework/api/ops/activation.py"


def test_a_second_run_changes_no_byte(small):
    add(small, CUBE)
    before = small.snapshot()
    assert "Nothing to change" in add(small, CUBE)
    assert "Nothing to change" in add(small, f"# The same spec.\n{CUBE}")
    assert small.snapshot() == before


def test_each_line_of_the_report_points_at_its_piece(small):
    rows = re.findall(r"^  (\w+) +(\S+):(\d+) +(\w+)$", add(small, CUBE), re.MULTILINE)
    sites = {"spec", "api", "method", "functional", "export", "trait", "autodiff", "numpy", "docs"}
    assert sites <= {site for site, *_ in rows}
    for _, path, line, _ in rows:
        assert re.search(r"\bcube\b", small.read(path).split("\n")[int(line) - 1]), path


def test_the_report_ends_with_the_stubs(small):
    stubs = add(small, BLUR).partition("Left to write:\n")[2]
    path, line = re.search(r"(\S+):(\d+): blur: Write the numpy kernel", stubs).groups()
    assert "def blur(" in small.read(path).split("\n")[int(line) - 1]
    assert "Give specs/filters/blur.toml `test.reference`" in stubs


def test_many_ops_get_a_line_each(small):
    output = add(small, *(CUBE.replace("cube", f"cube{n}") for n in range(5)))
    assert [line.split()[0] for line in output.splitlines()] == [f"cube{n}" for n in range(5)]


def test_the_name_elsewhere_in_the_file_is_not_the_piece(small):
    edits.append(small, NUMPY, '\n\nclass Other:\n    def cube(self, x):\n        "def cube(x)"\n')
    add(small, CUBE)
    kernels = edits.definition(small, NUMPY, "ActivationKernels")
    assert "cube" in [getattr(node, "name", None) for node in kernels.body]


@pytest.mark.parametrize(
    ("path", "anchor"),
    [
        (NUMPY, "class ActivationKernels"),
        ("framework/api/tensor.py", "class Tensor"),
        ("framework/__init__.py", "__all__"),
        ("docs/ops.md", "|---|"),
    ],
)
def test_a_missing_anchor_is_a_failure(small, path, anchor):
    small.edit(path, anchor, anchor + "_x")
    assert path in small.refused("new-op", small.spec(CUBE))


def test_a_misspelt_key_suggests_the_key(small):
    assert "'forward'" in small.refused("new-op", small.spec(CUBE.replace("forward", "foward")))


def test_the_dry_run_is_the_patch_of_the_real_run(small):
    before = small.snapshot()
    patch = add(small, CUBE, BLUR, flags=["--dry-run"])
    assert small.snapshot() == before
    add(small, CUBE, BLUR)
    assert small.snapshot() != before
    subprocess.run(["git", "apply", "--reverse"], input=patch.encode(), cwd=small.root, check=True)
    assert small.snapshot() == before


STYLES = {
    "plain": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "tabs": lambda data: re.sub(rb"(?m)^(    )+", lambda m: b"\t" * (len(m[0]) // 4), data),
    "no last newline": lambda data: data.removesuffix(b"\n"),
}


@pytest.mark.parametrize("style", STYLES)
def test_pieces_go_in_sorted_and_all_other_bytes_stay(small, style):
    lists = ["framework/__init__.py", "framework/api/tensor.py", "framework/api/functional.py"]
    paths = [API, NUMPY, NUMBA, "docs/ops.md", "opgen.lock", *lists]
    for path in paths:
        (small.root / path).write_bytes(STYLES[style]((small.root / path).read_bytes()))
    before, names = small.snapshot(), ["aaa", "roll_on", "zzz"]
    add(small, *(CUBE.replace("cube", name) for name in names))
    after = small.snapshot()
    for path in paths:
        old, new = (side[path].removesuffix(b"\n").split(b"\n") for side in (before, after))
        kinds = {op[0] for op in difflib.SequenceMatcher(None, old, new, False).get_opcodes()}
        assert kinds == {"equal", "insert"}, path
        # The inside of a docstring is text, and keeps its spaces.
        if style == "no last newline" or (style == "tabs" and path != API):
            assert STYLES[style](after[path]) == after[path], path
        assert after[path].count(b"\r\n") == (style == "crlf") * after[path].count(b"\n"), path
    functions = [n.name for n in ast.parse(after[API]).body if isinstance(n, ast.FunctionDef)]
    methods = [node.name for node in ast.parse(after[NUMBA]).body[-1].body[1:]]
    assert methods == [name + ending for name in functions for ending in ("", "__backward")]
    assert functions == sorted(functions) and set(names) < set(functions)
    small.ok("remove-op", *names)
    assert small.snapshot() == before


def test_a_helper_does_not_upset_the_order(small):
    edits.append(small, API, "\n\ndef _last():\n    return 1\n")
    add(small, CUBE)
    text = small.read(API)
    assert text.index("def cube") < text.index("def relu") < text.index("def _last")


def test_a_method_does_not_stand_in_for_an_import(small):
    add(small, BLUR)
    path = "framework/backends/numpy/filters.py"
    edits.append(small, path, "\n    def np(self):\n        return 1\n")
    add(small, CUBE.replace("activation", "filters").replace("x * x * x", "exp(x)"))
    assert "import numpy as np" in small.read(path)


def test_new_files_start_with_the_licence_header(small):
    edits.write(small, "templates/licence_header.py.jinja", "# Copyright {{ 2000 + 26 }}\n")
    before = small.snapshot()
    add(small, BLUR)
    new = [
        data
        for path, data in small.snapshot().items()
        if path.endswith(".py") and path not in before
    ]
    assert len(new) >= 6 and all(data.startswith(b'# Copyright 2026\n\n"""') for data in new)
    small.ok("remove-op", "blur")
    assert small.snapshot() == before


def test_removing_new_ops_of_each_family_restores_the_tree(tree):
    specs, before = sorted(EXAMPLES.glob("*.toml")), tree.snapshot()
    tree.ok("new-op", *specs)
    assert all(f'"{spec.stem}",' in tree.read("framework/__init__.py") for spec in specs)
    tree.ok("remove-op", *(spec.stem for spec in specs))
    assert tree.snapshot() == before


@pytest.mark.parametrize(
    "name", ["shape", "numpy", "backward", "api", "tensor", "float", "name", "unify"]
)
def test_a_name_in_use_is_refused(small, name):
    assert f"the name {name!r}" in small.refused("new-op", name, "--forward", "x + 1")


def test_an_op_may_have_a_categorys_name(small):
    small.ok("new-op", "activation", "--forward", "x + 1", "--reference", "x + 1")
    assert "activation = F.activation" in small.read("framework/api/tensor.py")
    small.ok("check")


def test_a_name_that_would_capture_a_builtin_is_refused(small):
    edits.append(small, API, "\n\ndef _size(x):\n    return sorted(x)\n")
    message = small.refused("new-op", small.spec(CUBE.replace("cube", "sorted")))
    assert "would hide the sorted" in message


def test_a_name_whose_scalar_function_is_a_helper_is_refused(small):
    small.edit(NUMBA, "\nclass ", "\ndef cube_scalar(x):\n    return x\n\n\nclass ")
    assert "helper" in small.refused("new-op", small.spec(CUBE))


@pytest.mark.parametrize("category", ["records", "backend", "runtime", "loops", "dtypes", "dist"])
@pytest.mark.parametrize("family", ["elementwise", "composite"])
def test_a_category_that_is_something_else_is_refused(small, category, family):
    flags = ["--forward", "x + 1", "--category", category, "--family", family]
    assert "Choose another category" in small.refused("new-op", "plus", *flags)


def test_flags_make_a_spec_with_defaults(small):
    small.ok("new-op", "mix", "--forward", "scale * y + exp(x) * pi", "--reference", "x")
    spec = tomllib.loads(small.read("specs/misc/mix.toml"))
    assert spec["signature"] == "mix(x: Float, y: Float, scale: Float) -> Float"
    assert spec["test"] == {"reference": "x"}
    small.ok(
        "new-op", "total", "--forward", "x * x", "--combine", "lhs + rhs", "--set", "forward.init=0"
    )
    spec = tomllib.loads(small.read("specs/misc/total.toml"))
    assert spec["forward"] == {"map": "x * x", "combine": "lhs + rhs", "init": 0}


@pytest.mark.parametrize(
    "doc", ['A "b" \\theta {{ c }} | é 字', 'Ends in "', 'Two\n\n""" \\\nlines""', "'''\n\\"]
)
def test_text_in_flags_stays_text(small, doc):
    flags = ["--signature", "(x: Float, k: float = 2.0) -> Float", "--requires", "k > 0"]
    small.ok("new-op", "scaled", "--forward", "k * x", "--grad", "x=grad * k", "--doc", doc, *flags)
    spec = tomllib.loads(small.read("specs/misc/scaled.toml"))
    assert (spec["doc"], spec["requires"], spec["grad"]) == (doc, ["k > 0"], {"x": "grad * k"})


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["cube"], "--forward"),
        (["--forward", "x"], "Pass its name"),
        (["../up", "--forward", "x"], "cannot name an op"),
        (["a", "--forward", "x +"], "forward"),
        (["a", "--forward", "np.exp(x)"], "Write exp"),
        (["a", "--forward", "x", "--signature", "b(x: Float) -> Float"], "Use one name"),
        (["a", "--forward", "x", "--grad", "grad * 2"], "`=`"),
        (["a", "--forward", "x", "--set", "doc=hello"], "quotes"),
        (["a", "--forward", "x", "--doc", "\udcff"], "UTF-8"),
        ([], "no terminal"),
    ],
)
def test_bad_flags_get_advice(small, arguments, advice):
    assert advice in small.refused("new-op", *arguments)


def test_questions_on_a_terminal(small):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(b"Cube\ncube\n\nx *\nx * x * x\n\nCubed.\nactivation\nx ** 3\n")
        command = [sys.executable, "-m", "opgen", "new-op", "--root", small.root]
        subprocess.run(command, stdin=stdin, cwd=EXAMPLES.parents[1], check=True, timeout=120)
    spec = tomllib.loads(small.read("specs/activation/cube.toml"))
    assert spec == tomllib.loads(CUBE) | {"doc": "Cubed."}
