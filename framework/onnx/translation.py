"""A whole model as a program with its interface, or the reasons why it cannot be one."""

from __future__ import annotations

import os
import shlex
from collections import ChainMap
from dataclasses import dataclass, replace
from typing import Any

import onnx

from framework.onnx import printing, protos, reading
from framework.onnx.errors import ModelError, UnsupportedError
from framework.onnx.limits import Budget
from framework.onnx.lowering import Lowering, Needs, Scope, opsets_of
from framework.onnx.program import Block, Value
from framework.onnx.runtime.model import ImportedModel, Input
from framework.trait.dtypes import Array, code_of

# Before this version of the format, every initializer had to be listed as an input.
_IR_WITH_DEFAULTS = 4
_ATTRIBUTES = frozenset({*dir(ImportedModel), *ImportedModel.__annotations__, "training"})
_MOST_REFUSALS = 20


@dataclass(frozen=True)
class Translation:
    """What `load` and `convert` both start from."""

    source: printing.Source
    inputs: tuple[Input, ...]
    outputs: tuple[str, ...]
    weights: dict[str, Array]
    buffers: tuple[str, ...]


@dataclass(frozen=True)
class Lowered:
    """A model's program, which is whole only if `needs` has nothing missing or refused."""

    model: onnx.ModelProto
    block: Block
    inputs: list[tuple[Input, Value | None]]
    needs: Needs


def lower(source: Any) -> Lowered:
    try:
        return _lower(*reading.read(source))
    except ModelError as error:
        if isinstance(source, str | os.PathLike):
            error.args = (f"{os.fspath(source)}: {error}",)
        raise


def _lower(model: onnx.ModelProto, budget: Budget) -> Lowered:
    opsets = opsets_of(model)
    if not all(0 < version < 2**31 for version in opsets.values()):
        raise ModelError(f"the opsets {opsets} are invalid")
    if opsets.get("", 0) > onnx.defs.onnx_opset_version():
        raise UnsupportedError(
            f"the model has opset {opsets['']}, but onnx {onnx.__version__} knows only those up "
            f"to {onnx.defs.onnx_opset_version()}; upgrade onnx"
        )
    lowering = Lowering(model, budget)
    initializers = lowering.initializers(model.graph)
    bound: dict[str, Value] = {}
    inputs = []
    for info in sorted(model.graph.input, key=lambda info: info.name in initializers):
        default = initializers.get(info.name)
        if default is not None and model.ir_version < _IR_WITH_DEFAULTS:
            continue
        if info.name in bound:
            raise ModelError(f"two inputs are named {info.name!r}")
        try:
            x = protos.tensor_of(info.type)
        except UnsupportedError as error:
            bound[info.name] = lowering.stand_in(f"input {info.name!r}: {error}")
            continue
        if x.static_dtype is None:
            raise ModelError(f"the input {info.name!r} has no dtype")
        x.name, x.default = info.name, default
        bound[info.name] = x
        inputs.append((Input(info.name, x.static_dtype.name, declared_shape(info)), default))
    block = Block("run", list(bound.values()))
    block.results = lowering.graph(
        model.graph, Scope(ChainMap(), opsets, block), initializers | bound
    )
    for info, result in zip(model.graph.output, block.results, strict=True):
        try:
            protos.tensor_of(info.type if result.container is None else result.container)
        except UnsupportedError as error:
            lowering.stand_in(f"output {info.name!r}: {error}")
    return Lowered(model, block, inputs, lowering.needs)


def declared_shape(info: onnx.ValueInfoProto) -> tuple[int | str | None, ...] | None:
    tensor = info.type.tensor_type
    if not tensor.HasField("shape"):
        return None
    return tuple(
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else dim.dim_param or None
        for dim in tensor.shape.dim
    )


def problems(needs: Needs) -> list[str]:
    """The lines that say what keeps a model from loading."""
    lines = []
    if needs.missing:
        lines.append("These operators are missing:")
    for (domain, operator), opset in sorted(needs.missing.items()):
        if onnx.defs.has(operator, domain):
            remedy = f"start it with `opgen new-op --from-onnx {shlex.quote(operator)}`"
            lines.append(f"  {operator} (opset {opset}): {remedy}")
        else:
            remedy = f"register one with `@fw.onnx.processor({operator!r}, domain={domain!r})`"
            lines.append(
                f"  {operator!r} of {domain or 'ai.onnx'!r} has no schema and no processor: {remedy}"
            )
    if needs.refused:
        lines.append("These uses are not supported:")
    lines += [f"  {problem}" for problem in list(needs.refused)[:_MOST_REFUSALS]]
    if len(needs.refused) > _MOST_REFUSALS:
        lines.append(f"  and {len(needs.refused) - _MOST_REFUSALS} more")
    return lines


def translate(source: Any, release: bool) -> Translation:
    lowered = lower(source)
    if lines := problems(lowered.needs):
        raise UnsupportedError("\n".join(["The model cannot be imported.", *lines]))
    text = printing.Source(lowered.block, _ATTRIBUTES, release)
    inputs = tuple(
        each if default is None else replace(each, default=text.attribute(default))
        for each, default in lowered.inputs
    )
    weights = {name: x.constant for x, name in text.stored.items() if x.constant is not None}
    buffers = tuple(
        name
        for x, name in text.stored.items()
        if code_of(weights[name].dtype) == "f" and (x.is_fixed or not x.is_weight)
    )
    outputs = tuple(output.name for output in lowered.model.graph.output)
    return Translation(text, inputs, outputs, weights, buffers)
