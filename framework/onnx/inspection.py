"""What a model needs, in words."""

from __future__ import annotations

import math
from pathlib import Path

import onnx

from framework.onnx import translation
from framework.onnx.lowering import opsets_of
from framework.onnx.naming import shown
from framework.onnx.node import dtype_name


def report(path: Path) -> tuple[list[str], bool]:
    """The lines of `inspect`, and whether the model loads."""
    lowered = translation.lower(path)
    graph, needs = lowered.model.graph, lowered.needs
    stored = {each.name for each in graph.initializer}
    lines = ["Opsets:"]
    for domain, version in opsets_of(lowered.model).items():
        lines.append(f"  {shown(domain or 'ai.onnx')} {version}")
    lines += ["Inputs:", *(_described(info) for info in graph.input if info.name not in stored)]
    lines += ["Outputs:", *map(_described, graph.output)]
    elements = sum(math.prod(each.dims) for each in graph.initializer)
    lines += [f"Weights: {len(stored)} tensors of {elements:,} elements in all", "Operators:"]
    for (domain, operator), nodes in sorted(needs.used.items()):
        name = shown(f"{domain}.{operator}" if domain else operator)
        lines.append(
            f"  {name:<28}{len(nodes):>5}{'  missing' * ((domain, operator) in needs.missing)}"
        )
    problems = translation.problems(needs)
    return [*lines, *(problems or ["Nothing is missing."])], not problems


def _described(info: onnx.ValueInfoProto) -> str:
    form, tensor = info.type.WhichOneof("value"), info.type.tensor_type
    if form != "tensor_type":
        return f"  {info.name!r}: {(form or 'no_type').replace('_', ' ')}"
    shape = translation.declared_shape(info)
    return f"  {info.name!r}: {dtype_name(tensor.elem_type)} of {'any shape' if shape is None else shape}"
