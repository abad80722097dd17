"""The keys of a spec and the type of each, as written in TOML."""

from __future__ import annotations

import re
import tomllib
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from opgen.errors import SpecError, suggestion
from opgen.spec.source import Source

# The newest form of spec that this generator reads. A spec that names none is version 1, for ever.
VERSION = 1

Family = Literal["elementwise", "reduction", "scan", "composite", "loops", "custom"]
FAMILIES: tuple[str, ...] = get_args(Family)
Size = Annotated[int, Meta(ge=0)]
# The shape of each input; a list input has a list of shapes.
Shapes = dict[str, list[Size | list[Size]]]
# A number or a bool may stand where a formula that is just that constant would.
Text = str | bool | int | float


class Fold(Struct, frozen=True, forbid_unknown_fields=True):
    """The `forward` of a reduction or a scan."""

    combine: str
    map: str | None = None
    init: Text | None = None
    finish: str | None = None


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    """Inputs with the result, and the gradients of the summed result, worked out independently."""

    inputs: dict[str, Any]
    expect: Any
    grad: dict[str, Any] = {}


class Test(Struct, frozen=True, forbid_unknown_fields=True):
    """What the generated tests compare the op with, and on which inputs."""

    reference: str | None = None
    examples: list[Example] = []
    domain: dict[str, tuple[int | float, int | float]] = {}
    prepare: dict[str, str] = {}
    attrs: list[dict[str, Any]] = []
    shapes: list[Shapes] = []
    large: list[Shapes] = []
    surrogate: bool | None = None


class Onnx(Struct, frozen=True, forbid_unknown_fields=True):
    """The ONNX operator that maps to this op."""

    op: str
    attrs: dict[str, str] = {}
    domain: str = ""
    since: Annotated[int, Meta(ge=1, le=1_000_000)] = 1

    @property
    def operator(self) -> tuple[str, str]:
        """Its domain and name. The standard domain has two names."""
        return "" if self.domain == "ai.onnx" else self.domain, self.op


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    """One op."""

    signature: str | Annotated[list[str], Meta(min_length=1)]
    doc: str
    args: dict[str, str] = {}
    category: str = "misc"
    family: Family = "elementwise"
    forward: str | Fold | None = None
    requires: list[str] | str = []
    helpers: list[str] = []
    outputs: list[str] = []
    dtype: str | None = None
    grad: dict[str, Text] = {}
    differentiable: bool | list[str] = True
    second_order: bool = True
    grad_rounds_once: bool = False
    stays_narrow: bool = False
    promotes: bool = True
    autocast: Literal["narrow", "wide"] | None = None
    fused: bool | str = True
    random: bool = False
    view: bool = False
    batched: bool = False
    kernels: list[str] = []
    pending: dict[str, str] = {}
    on_host: dict[str, str] = {}
    partly_on_host: dict[str, str] = {}
    shared: dict[str, str] = {}
    test: Test = Test()
    onnx: Onnx | None = None
    version: Annotated[int, Meta(ge=1, le=VERSION)] = 1


_TABLES: dict[str, type[Struct]] = {
    "": Spec,
    "forward": Fold,
    "test": Test,
    "test.examples": Example,
    "onnx": Onnx,
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def decode(source: Source) -> Spec:
    try:
        table = tomllib.loads(source.text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise _toml_error(source, error) from None
    _refuse_newer_version(source, table.get("version"))
    _refuse_control_characters(source, table, "")
    try:
        return msgspec.convert(table, Spec)
    except msgspec.ValidationError as error:
        raise _key_error(source, str(error)) from None


def _refuse_newer_version(source: Source, version: object) -> None:
    """Before the other keys, which a newer spec may have more of."""
    if isinstance(version, int) and version > VERSION:
        raise source.error(
            "version",
            f"this spec is version {version}, but this opgen reads version {VERSION}. Upgrade opgen.",
        )


def _toml_error(source: Source, error: Exception) -> SpecError:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
    lines = source.text.rstrip("\n").split("\n")
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    cause = str(error)[: place.start()] if place else "it is nested too deeply or a number is huge"
    message = f"this is not valid TOML: {cause}. {_toml_remedy(cause, lines[number - 1])}"
    return SpecError(source.label, number, message, f"    {lines[number - 1][:160]}")


def _toml_remedy(cause: str, line: str) -> str:
    if cause.startswith("Cannot"):  # overwrite a value, or declare a table twice
        return "Give each key once, and write a table either as `[name]` or with dots."
    if line.lstrip().startswith("```"):
        return "Remove the fence, which is Markdown's."
    if "\xa0" in line:
        return "The line has a no-break space: type a plain one."
    if "\\" in line:
        return "Put text that has backslashes in 'single quotes'."
    return "Put text in straight quotes, and text of several lines in triple quotes."


def _refuse_control_characters(source: Source, value: object, key: str) -> None:
    if isinstance(value, dict):
        for name, item in value.items():
            _refuse_control_characters(source, item, f"{key}.{name}" if key else name)
    elif isinstance(value, list):
        for item in value:
            _refuse_control_characters(source, item, key)
    elif isinstance(value, str):
        # `\theta` and `\beta` in double quotes are valid TOML, for a tab and a backspace.
        found = _CONTROL.search(value)
        if found or ("\t" in value and "\t" not in source.text):
            character = found[0] if found else "\t"
            raise source.error(
                key,
                f"has the control character {character!r}, as a backslash in double quotes gives. "
                "Put text that has backslashes in 'single quotes'.",
            )


def _key_error(source: Source, problem: str) -> SpecError:
    cause, _, place = problem.partition(" - at `$")
    key = place.strip(".`").replace("[...]", "")
    named = re.search(r"(unknown|missing required) field `(.*)`", cause, re.DOTALL)
    if named is None:
        if key == "family":
            return source.error(key, f"{cause}. Choose from {', '.join(FAMILIES)}.")
        wording = cause.replace("object", "table").replace(" | null", "")
        return source.error(key, f"{wording}. docs/spec.md gives the form of each key.")
    name = named[2]
    full = f"{key}.{name}" if key else name
    if named[1] != "unknown":
        return SpecError(source.label, source.line_of(full), f"{full} is missing. Add it.")
    known = _TABLES[re.sub(r"\[\d+\]", "", key)].__struct_fields__
    if key and name in Spec.__struct_fields__:
        return source.error(full, f"unknown key here. Move `{name}` above the first [table].")
    listed = f"The keys are {', '.join(known)}."
    return source.error(full, f"unknown key.{suggestion(name, known, listed)}")
