"""The contents that scratch trees start from, made from the working tree.

None has the ops of examples/specs, so a test may add those even after a contributor has.
"""

import compileall
import fcntl
import functools
import hashlib
import os
import pickle
import py_compile
import re
import shutil
import sys
import tempfile
from pathlib import Path

import tomlkit

from opgen.bundle import tree_files
from opgen.commands.sync import plan_sync
from opgen.formula.helpers import module_of, path_of
from opgen.pieces.stubs import is_stub
from opgen.plan.planner import Planner
from opgen.plan.users import direct_users
from opgen.plan.write import write
from opgen.sites import sites_of
from opgen.tree import Tree
from opgen.validate import uses

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples" / "specs"
BACKENDS = {"numba", "numpy"}  # those that always run
SMALL_OPS = ("_sub", "cast", "cos", "exp", "relu", "sigmoid")  # with all that they use

# What opgen reads or writes. A seed takes all other files as they are.
_GENERATORS = ("opgen", "specs/", "templates/", "framework/", "tests/ops/", "pyproject.toml")
_GENERATORS += ("docs/ops.md", "docs/onnx.md", "examples/specs/", "tests/seeds.py")


def whole():
    """Every backend and every op."""
    return _working_tree()[1] | _whole()


def usual():
    """Only the backends that always run, so that a new one neither changes a test nor slows it."""
    return _working_tree()[1] | _usual()


def small():
    """Some twenty ops, and no more of the framework than opgen reads. It cannot be run."""
    return _small() | {".gitattributes": (ROOT / ".gitattributes").read_bytes()}


def files_in(root, skipped=()):
    """Each file's bytes by its path, and None for each folder."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in skipped]
        place = f"{folder}/".removeprefix(f"{root}/")
        found |= {place + name: None for name in folders}
        for name in files:
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                found[place + name] = file.read()
    return found


def plant(files, root):
    for folder in {path.rpartition("/")[0] for path in files}:
        os.makedirs(f"{root}/{folder}", exist_ok=True)
    for path, content in files.items():
        if content is not None:
            with open(f"{root}/{path}", "wb", buffering=0) as file:
                file.write(content)


def drop_ops(root, names):
    """Take out those of these ops that the tree has, and the ops that use them."""
    tree = Tree(root)
    dropped = set(names) & tree.names()
    while dropped and (users := direct_users(tree, dropped)):
        dropped.update(users)
    if dropped:
        planner = Planner(tree, "overwrite")
        for name in dropped:
            planner.remove(name, tree.category_of(name))
            planner.texts[tree.spec_file(name)] = None
        write(root, planner.finish())


def drop_backends(root, backends):
    for backend in backends:
        for layer in ("framework", "templates"):
            shutil.rmtree(root / layer / "backends" / backend, ignore_errors=True)
    for path in root.glob("specs/*/*.toml"):
        text = path.read_text(encoding="utf-8-sig")
        if any(backend in text for backend in backends):
            spec = tomlkit.parse(text)
            if "kernels" in spec:
                spec["kernels"] = [name for name in spec["kernels"] if name not in backends]
            for key in ("shared", "on_host", "partly_on_host", "pending"):
                for backend in set(spec.get(key, ())) & set(backends):
                    del spec[key][backend]
            path.write_text(tomlkit.dumps(spec), encoding="utf-8")
    return _sync(root)


def _sync(root):
    plan = plan_sync(Tree(root))
    write(root, plan)
    return plan


@functools.cache
def _working_tree():
    """The generator's files, and the others."""
    files = {path.as_posix(): (ROOT / path).read_bytes() for path in tree_files(ROOT)}
    ours = {path: files.pop(path) for path in list(files) if path.startswith(_GENERATORS)}
    return ours, files


def _seed(prepare):
    """What `prepare` makes of the working tree. Workers and runs share it until that changes."""

    @functools.cache
    def files():
        sources = _working_tree()[0]
        key = hashlib.sha256(sys.version.encode())
        for path, content in sources.items():
            key.update(f"{path}\0{len(content)}\0".encode() + content)
        stored = ROOT / ".pytest_cache" / "seeds" / prepare.__name__
        stored.parent.mkdir(parents=True, exist_ok=True)
        with open(stored.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if stored.exists() and (content := stored.read_bytes()).startswith(key.digest()):
                return pickle.loads(content[key.digest_size :])
            with tempfile.TemporaryDirectory() as folder:
                root = Path(folder).resolve()
                plant(sources, root)
                prepare(root)
                made = {path: data for path, data in files_in(root).items() if data is not None}
            stored.with_suffix(".new").write_bytes(key.digest() + pickle.dumps(made))
            stored.with_suffix(".new").replace(stored)
            return made

    return files


def _make_runnable(root):
    drop_ops(root, [path.stem for path in EXAMPLES.glob("*.toml")])
    # Python checks such bytecode against its source's hash, so it survives a copy and not an edit.
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
    for package in ("framework", "opgen"):
        compileall.compile_dir(root / package, quiet=2, invalidation_mode=by_hash)


@_seed
def _whole(root):
    _make_runnable(root)


@_seed
def _usual(root):
    drop_backends(root, Tree(root).backends.keys() - BACKENDS)
    _make_runnable(root)


@_seed
def _small(root):
    """It is generated afresh, so that no hand edit of the working tree shows in it."""
    tree, kept = Tree(root), set()
    waiting = [*SMALL_OPS, *tree.language.syntax_ops]
    while waiting:
        kept.add(name := waiting.pop())
        waiting += uses(tree, tree.find(name)) - kept
    ops = map(tree.find, kept)
    _strip(tree, {str(path_of(module_of(op, x))) for op in ops for x in op.spec.helpers})
    for name in tree.names() - kept:
        (root / tree.spec_file(name)).unlink()
    for outcome in drop_backends(root, tree.backends.keys() - BACKENDS).outcomes:
        if is_stub(outcome.site, outcome.wanted):
            path = root / outcome.path
            filled = re.sub(r"raise NotImplementedError\(", "return str(", path.read_text("utf-8"))
            path.write_text(filled, encoding="utf-8")
    _add_stand_ins(root, kept)


def _add_stand_ins(root, ops):
    """`check` refuses imports that do not resolve, so each missing module gets one with any name."""
    files = {path: data for path, data in files_in(root).items() if data is not None}
    # `check` knows functions of these by name, so they are taken as they are.
    for path in (
        "autodiff/graph.py",
        "backends/on_host.py",
        "trait/packages.py",
        "trait/records.py",
        "trait/registry.py",
    ):
        files[f"framework/{path}"] = (ROOT / "framework" / path).read_bytes()
    imports = re.findall(rb"from (framework[\w.]*) import (\([^)]*|.*)", b"\n".join(files.values()))
    for module, names in imports:
        folder = module.decode().replace(".", "/")
        for stem in (folder, *(f"{folder}/{name}" for name in re.findall(r"\w+", names.decode()))):
            if (ROOT / f"{stem}.py").is_file():
                files.setdefault(f"{stem}.py", b"from typing import *\n")
    for path in ("framework/api/tensor.py", "framework/autodiff/graph.py"):
        files[path] = re.sub(
            rb"\bF\.(\w+)", lambda m: m[0] if m[1].decode() in ops else b"F.cast", files[path]
        )
    plant(files, root)


def _strip(tree, helpers):
    """Leave the files that all ops share, with no op in them, and what `new-backend` copies."""
    root, sites = tree.root, sites_of(tree).values()
    categories = {tree.category_of(name) for name in tree.names()}
    for site in sites:
        for category in categories if site.per_category else ():
            for path in root.glob(str(site.path(category, "*"))):
                path.unlink()
    planner = Planner(Tree(root), "overwrite")
    for name in tree.names():
        planner.remove(name, tree.category_of(name))
    planner.fingerprints.clear()
    write(root, planner.finish())
    needed = re.compile(
        r"(templates|specs|docs)/|opgen.lock|pyproject.toml|framework/backends/numpy/runtime/"
        r"|framework/(.+/)?(__init__|backend|dtypes|functional|host|tensor)\.py"
    )
    for path, content in files_in(root).items():
        if content is not None and not needed.match(path) and path not in helpers:
            (root / path).unlink()
