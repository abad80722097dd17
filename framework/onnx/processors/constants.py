"""Constant and Identity, which compute nothing."""

from __future__ import annotations

import numpy as np

from framework.onnx import Node, Value, processor
from framework.onnx.errors import ModelError
from framework.trait.dtypes import Array

_DTYPES = {
    "value": None,
    "sparse_value": None,
    "value_float": np.float32,
    "value_floats": np.float32,
    "value_int": np.int64,
    "value_ints": np.int64,
}


@processor("Constant")
def constant(node: Node) -> Array:
    if len(node.attributes) != 1:
        raise ModelError(f"it needs one attribute, and has {len(node.attributes)}")
    (form,) = node.attributes
    if form not in _DTYPES:
        node.refuse("the dtype string is not supported")
    return np.asarray(node[form], _DTYPES[form])


@processor("Identity")
def identity(node: Node, x: Value) -> Value:
    return x
