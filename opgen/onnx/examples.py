"""A spec's examples, from the node cases that come with the onnx package."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import defs, helper

from opgen.onnx.arguments import Argument, plain
from opgen.spec.signature import BOOL, FLOAT, INT

_KINDS = {"f": FLOAT, "i": INT, "u": INT, "b": BOOL}
_MOST_EXAMPLES, _MOST_ELEMENTS, _PICKED_ELEMENTS = 4, 64, 6
# Results were computed in float32, and tests also run in float64. These many decimals hold for both.
_DECIMALS, _LARGEST = 4, 100


@dataclass(frozen=True)
class Case:
    given: dict[str, Any]  # by ONNX's names: attributes, and for each input a list of arrays
    results: list[NDArray[Any]]


def cases_of(schema: defs.OpSchema) -> list[Case]:
    """Those that have only plain tensors. Importing a module builds its cases."""
    package = importlib.import_module("onnx.backend.test.case.node")
    root = Path(package.__path__[0])
    with warnings.catch_warnings(action="ignore"):
        for file in sorted(root.rglob("[!_]*.py")):
            if f'"{schema.name}"'.encode() in file.read_bytes():
                parts = file.relative_to(root).with_suffix("").parts
                importlib.import_module(".".join([package.__name__, *parts]))
    found = []
    for built in package._NodeTestCases:
        node, *others = built.model.graph.node
        inputs, outputs = built.data_sets[0]
        if others or (node.domain, node.op_type) != (schema.domain, schema.name):
            continue
        current = built.model.opset_import[0].version >= schema.since_version
        if current and all(map(_is_plain, (*inputs, *outputs))):
            given: dict[str, Any] = {
                each.name: plain(helper.get_attribute_value(each)) for each in node.attribute
            }
            positions = (position for position, name in enumerate(node.input) if name)
            for position, array in zip(positions, inputs, strict=False):
                formal = schema.inputs[min(position, len(schema.inputs) - 1)]
                given.setdefault(formal.name, []).append(np.asarray(array))
            if len(outputs) >= len(schema.outputs):
                found.append(Case(given, [np.asarray(each) for each in outputs]))
    return found


def _is_plain(data: object) -> bool:
    """Of a dtype that ops have, and precise enough to compare with."""
    if not isinstance(data, np.ndarray | np.generic):
        return False
    return data.dtype.kind in "iub" or data.dtype.name in ("float32", "float64")


def examples_of(
    cases: Sequence[Case], arguments: Sequence[Argument], several: bool, elementwise: bool
) -> list[dict[str, Any]]:
    """The first of each way to call the op comes before a second of any."""
    firsts: dict[str, dict[str, Any]] = {}
    seconds = []
    for example in _examples(cases, arguments, several, elementwise):
        form = repr({k: isinstance(v, list) or v for k, v in example["inputs"].items()})
        if firsts.setdefault(form, example) is not example:
            seconds.append(example)
    return [*firsts.values(), *seconds[:1]][:_MOST_EXAMPLES]


def _examples(
    cases: Sequence[Case], arguments: Sequence[Argument], several: bool, elementwise: bool
) -> Iterator[dict[str, Any]]:
    by_name = {each.theirs: each for each in arguments}
    for case in cases:
        # An attribute that the op lacks must be off, for the case to be a call of the op.
        if any(name not in by_name and value != 0 for name, value in case.given.items()):
            continue
        if any(each.required and each.theirs not in case.given for each in arguments):
            continue
        tensors = {k: v for k, v in case.given.items() if k in by_name and by_name[k].kinds}
        if any(_KINDS[x.dtype.kind] not in by_name[k].kinds for k in tensors for x in tensors[k]):
            continue
        results = case.results
        if elementwise:
            (result,) = results
            where = np.flatnonzero(_is_modest(result))[:_PICKED_ELEMENTS]
            tensors = {k: [_picked(x, result, where)] for k, (x,) in tensors.items()}
            results = [result.ravel()[where]]
        arrays = [*results, *(x for each in tensors.values() for x in each)]
        sizes = [x.size for x in arrays]
        if not min(sizes) or max(sizes) > _MOST_ELEMENTS:
            continue
        if all(_is_modest(x).all() for x in results):
            given = case.given | tensors
            inputs = {a.name: _value(a, given[a.theirs]) for a in arguments if a.theirs in given}
            expect = [_rounded(x) for x in results]
            yield {"inputs": inputs, "expect": expect if several else expect[0]}


def _is_modest(result: NDArray[Any]) -> NDArray[np.bool_]:
    if result.dtype.kind != "f":
        return np.ones(result.shape, bool)
    whole = (result == np.floor(result)) & (np.abs(result) < _LARGEST**2)
    return np.asarray(~np.isfinite(result) | (np.abs(result) < _LARGEST) | whole)


def _picked(x: NDArray[Any], result: NDArray[Any], where: NDArray[np.intp]) -> NDArray[Any]:
    return np.broadcast_to(x, result.shape).ravel()[where] if x.ndim else x


def _rounded(result: NDArray[Any]) -> Any:
    is_float = result.dtype.kind == "f"
    return (result.astype(np.float64).round(_DECIMALS) if is_float else result).tolist()


def _data(x: NDArray[Any]) -> Any:
    """With the fewest digits that give the same float32."""
    return (x.astype(str).astype(np.float64) if x.dtype.kind == "f" else x).tolist()


def _value(argument: Argument, given: Any) -> Any:
    if argument.kinds:
        return [*map(_data, given)] if argument.many else _data(given[0])
    if isinstance(given, list):  # an input of ONNX's that is an attribute of ours
        given = given[0].item() if argument.type == "Dim" else given[0].ravel().tolist() or "None"
    return (
        bool(given)
        if argument.type == "bool"
        else list(given)
        if isinstance(given, tuple)
        else given
    )
