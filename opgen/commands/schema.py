"""`opgen schema`: the form of a spec as a JSON Schema, for editors."""

from __future__ import annotations

import json
from typing import Any

import msgspec

from opgen.spec.schema import Spec

# What an editor shows for each key, by table.
_HINTS = {
    "Spec": {
        "signature": "Python syntax, as in `name(x: Float, b: float = 4.0) -> Float`; or overloads.",
        "doc": "What the op does. The first line is the summary.",
        "args": "For an argument, a sentence for its docs.",
        "category": "The file that holds the op in each layer.",
        "family": "What `forward` is, and which pieces come from it.",
        "forward": "A formula or a composite's body; for a reduction or a scan, a table.",
        "requires": "Conditions on attributes and shapes, checked in the API function.",
        "helpers": "Python functions that its formulas may call, each as `module.function`.",
        "outputs": "Names for the items of a tuple result.",
        "dtype": "The result's dtype, where it is not the default.",
        "grad": "Each input's gradient, over the arguments, `grad` and `out`.",
        "differentiable": "`false` says that no gradient flows; a list, to which inputs one does.",
        "second_order": "`false` says that asking for a second derivative raises.",
        "grad_rounds_once": "Whether the gradient is right as it is in 16 bits, without float32.",
        "fused": "Whether a row composite gets generated kernels, or for which attributes it does.",
        "stays_narrow": "Whether a composite's steps stay in 16 bits, and are each rounded.",
        "autocast": "Under `fw.autocast`, whether its inputs get the 16-bit dtype or float32.",
        "random": "Whether the op draws random numbers.",
        "view": "Whether the result is a view of the input, which then refuses writes.",
        "batched": "Whether `vmap` may give each tensor one more axis in front, and shift the axes.",
        "kernels": "The backends on which a composite has a kernel of its own.",
        "pending": "For a backend, why its kernel is still to come.",
        "on_host": "For a backend, why it copies to the host and runs the numpy kernel.",
        "partly_on_host": "For a backend, which arguments its own kernel takes to the host.",
        "shared": "For a backend, the one whose kernel it calls.",
        "version": "The version of the spec's format. A spec without one is version 1.",
    },
    "Fold": {
        "combine": "An associative formula over `lhs` and `rhs`.",
        "map": "What each element becomes first. Default: the input.",
        "init": "A reduction's starting value. Without it, an empty axis raises.",
        "finish": "A reduction's result, over `acc` and `count`.",
    },
    "Test": {
        "reference": "An independent formula over `np`, `scipy`, `torch` and the arguments.",
        "examples": "Inputs with their results.",
        "domain": "For an input, `[low, high]` to sample from.",
        "prepare": "For an input, a NumPy formula that makes it valid.",
        "attrs": "Sets of attributes to try.",
        "shapes": "Sets of input shapes to try.",
        "large": "Sets of input shapes that reach the threaded paths.",
        "surrogate": "Whether the gradient is meant not to be the result's slope. By default, whether it comes through a `detach`.",
    },
    "Example": {
        "inputs": "The arguments, by name.",
        "expect": "The result.",
        "grad": "For an input, the gradient of the summed result.",
    },
    "Onnx": {
        "op": "The operator's name.",
        "attrs": "For each of our attributes, the operator's attribute or input.",
        "domain": "The operator's domain, if it is not the standard one.",
        "since": "The first opset at which the operator means this op.",
    },
}


def schema_text() -> str:
    """In draft 7, which editors' TOML extensions know."""
    _, tables = msgspec.json.schema_components([Spec], ref_template="#/definitions/{name}")
    for title, table in tables.items():
        for key, form in table["properties"].items():
            table["properties"][key] = form = _for_toml(form)
            if hint := _HINTS.get(title, {}).get(key):
                form["description"] = hint
    root = {"$schema": "http://json-schema.org/draft-07/schema#", **tables.pop("Spec")}
    return json.dumps(root | {"title": "An opgen spec", "definitions": tables}, indent=2)


def _for_toml(form: Any) -> Any:
    """TOML has no null, and draft 7 writes a tuple's items otherwise."""
    if isinstance(form, list):
        return [_for_toml(item) for item in form if item != {"type": "null"}]
    if not isinstance(form, dict):
        return form
    form = {key: _for_toml(value) for key, value in form.items() if value is not None}
    if "$ref" in form:
        return {"$ref": form["$ref"]}
    if "prefixItems" in form:
        form["items"] = form.pop("prefixItems")
    if len(form.get("anyOf", ())) == 1:
        form |= form.pop("anyOf")[0]
    return form
