"""`opgen new-backend`: a backend's package and template folder, with a stub for every kernel."""

from __future__ import annotations

import keyword
import re
import shutil
import tempfile
import tomllib
from pathlib import Path, PurePosixPath

import msgspec

from opgen.backends import BackendConfig
from opgen.errors import MissingFileError, OpgenError
from opgen.output.primitives import primitives_of, spelling_order
from opgen.pieces.stubs import is_stub
from opgen.plan.planner import Plan, Planner
from opgen.render.declarations import class_name
from opgen.render.templates import Templates
from opgen.sites import sites_of
from opgen.tree import Tree
from opgen.validate import validate

_START = "templates/new_backend/start.toml"
_CONFIG = "templates/backends/{name}/backend.toml"
_LICENCE = "licence_header.py.jinja"
_LONGEST_NAME = 16  # so that the first lines of its files need no wrapping


class Start(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The form of start.toml."""

    like: str
    copied: list[str]
    rendered: dict[str, str]


def plan_backend(tree: Tree, name: str) -> Plan:
    _check_name(tree, name)
    files = _starting_files(tree, name)
    config = files[PurePosixPath(_CONFIG.format(name=name))]
    tree.backends[name] = msgspec.convert(tomllib.loads(config.decode()), BackendConfig)
    for path, content in files.items():
        tree.assume(path, content)
    site, planner = sites_of(tree)[name], Planner(tree)
    # A formula that needs no primitive is rendered at once, from templates that are not yet written.
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(tree.root / "templates", Path(staging, "templates"))
        for path, content in files.items():
            Path(staging, path).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, path).write_bytes(content)
        planner.renderer.templates = Templates(Path(staging))
        for op in filter(site.applies, tree.ops()):
            planner.generate_at(site, op)
        for op in tree.ops():
            planner.reseal(op)  # the new templates would break every seal
        plan = planner.finish()
    after = dict(sorted({**files, **plan.after}.items()))
    before = {path: None if path in files else plan.before[path] for path in after}
    return Plan(before, after, plan.outcomes)


def _check_name(tree: Tree, name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or len(name) > _LONGEST_NAME:
        raise OpgenError(
            f"{name!r} cannot name a backend. Use up to {_LONGEST_NAME} lower-case letters, digits "
            "and single underscores, starting with a letter."
        )
    if keyword.iskeyword(name):
        raise OpgenError(f"{name!r} is a Python keyword. Choose another name.")
    if name in tree.backends:
        raise OpgenError(f"there is a backend {name!r} already. Choose another name.")
    # A tree's sites are cached, and this one's are about to change.
    if name in sites_of(Tree(tree.root)):
        raise OpgenError(f"{name!r} is taken by a site, in opgen.lock. Choose another name.")
    package = f"framework/backends/{name}"
    for path in (package, f"{package}.py", f"templates/backends/{name}", f"framework/{name}"):
        place = tree.root / path
        # Deleting a package with git leaves its folder, with Python's caches in it.
        kept = (each for each in place.rglob("*") if "__pycache__" not in each.parts)
        if place.is_file() or any(each.is_file() for each in kept):
            raise OpgenError(f"{name!r} is taken by {path}. Choose another name, or remove that.")


def _starting_files(tree: Tree, name: str) -> dict[PurePosixPath, bytes]:
    start = tree.config(_START, Start)
    ops = tree.ops()
    for op in ops:
        validate(tree, op)
    order = spelling_order({op.name: primitives_of(tree, op) for op in ops})
    primitives = [tree.find(primitive) for primitive, _, _ in order]
    context = {"name": name, "stem": class_name(name), "primitives": primitives}
    templates, texts = Templates(tree.root), {}
    licence = templates.render(_LICENCE).strip("\n") + "\n\n" if templates.exists(_LICENCE) else ""
    for pattern, template in start.rendered.items():
        header = licence if pattern.endswith(".py") else ""
        texts[pattern] = header + templates.render(f"new_backend/{template}", **context)
    primitive = tomllib.loads(texts[_CONFIG])["primitive"]
    its_name = re.compile(rf"(backends[./]| an? |[Tt]he ){re.escape(start.like)}\b")
    for pattern in start.copied:
        text = its_name.sub(rf"\g<1>{name}", _text(tree, pattern.format(name=start.like)))
        if pattern.startswith("templates/"):
            text = re.sub(rf"\b{tree.backends[start.like].primitive}\b", primitive, text)
        texts[pattern] = text
    return {PurePosixPath(path.format(name=name)): text.encode() for path, text in texts.items()}


def _text(tree: Tree, path: str) -> str:
    text = tree.text(PurePosixPath(path))
    if text is None:
        raise MissingFileError(path)
    return text.removeprefix("\ufeff")


def next_steps(tree: Tree, name: str, plan: Plan) -> str:
    stubs = [each.op for each in plan.outcomes if each.after and is_stub(each.site, each.after)]
    by_hand = sum(op.name in stubs and op.family in ("custom", "loops") for op in tree.ops())
    package, folder = f"framework/backends/{name}", f"templates/backends/{name}"
    return (
        f"Made {package} and {folder}, with {len(stubs)} stubs.\n\n"
        "Left to do (docs/backends.md has the details):\n"
        f"  1. Say how a tensor is kept, in {package}/runtime/.\n"
        f"  2. Spell the primitives in {folder}/backend.toml, and run `opgen sync`. "
        f"That writes {len(stubs) - by_hand} kernels.\n"
        f"  3. Write the other {by_hand} by hand. `opgen check` lists what remains.\n"
        f"  4. Run `opgen verify --backend {name}`."
    )
