"""ONNX's tensors, types and attributes as arrays, Values and plain Python."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
import onnx
from onnx import AttributeProto, helper, numpy_helper

from framework.onnx.errors import ModelError, UnsupportedError
from framework.onnx.matching import shortest
from framework.onnx.node import dtype_of
from framework.onnx.program import Value
from framework.trait.dtypes import FORMATS, Array

_MOST_AXES = 64


def subgraphs(node: onnx.NodeProto) -> list[onnx.GraphProto]:
    return [each.g for each in node.attribute if each.HasField("g")]


def check_rank(rank: int) -> None:
    if rank > _MOST_AXES:
        raise ModelError(f"a tensor has {rank} axes; the limit is {_MOST_AXES}")


def array_of(tensor: onnx.TensorProto | onnx.SparseTensorProto) -> Array:
    if isinstance(tensor, onnx.SparseTensorProto):
        return _dense(tensor)
    dtype_of(tensor.data_type)
    if tensor.data_location == onnx.TensorProto.EXTERNAL:
        raise ModelError(
            f"the data of {tensor.name!r} is in another file; load the model by its path"
        )
    try:
        if any(size < 0 for size in tensor.dims):
            raise ValueError("a size is negative")
        return numpy_helper.to_array(tensor)
    except ValueError as error:
        raise ModelError(
            f"the data of {tensor.name!r} does not fit its shape {tuple(tensor.dims)}: {error}"
        ) from None


def _dense(tensor: onnx.SparseTensorProto) -> Array:
    values, indices = array_of(tensor.values), array_of(tensor.indices)
    try:
        dense = np.zeros(tuple(tensor.dims), values.dtype)
        if indices.ndim == 1:
            dense.reshape(-1)[indices] = values
        else:
            dense[tuple(indices.T)] = values
    except (IndexError, ValueError) as error:
        raise ModelError(f"the sparse tensor {tensor.values.name!r} is invalid: {error}") from None
    return dense


def value_of(declared: onnx.TypeProto) -> Value:
    """A new Value with as much of a type as is given."""
    form = declared.WhichOneof("value")
    if form is None:
        return Value()
    if form in ("sequence_type", "optional_type"):
        value_of(getattr(declared, form).elem_type)  # refuses what it cannot hold
        value = Value()
        value.container = declared
        return value
    if form != "tensor_type":
        raise UnsupportedError(f"the {form.replace('_', ' ')} is not supported")
    tensor = declared.tensor_type
    check_rank(len(tensor.shape.dim))
    sizes = tuple(
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else None
        for dim in tensor.shape.dim
    )
    dtype = dtype_of(tensor.elem_type) if tensor.elem_type else None
    return Value(dtype, sizes if tensor.HasField("shape") else None)


def tensor_of(declared: onnx.TypeProto) -> Value:
    """As `value_of`, for the inputs and outputs of a model, which are tensors."""
    value = value_of(declared)
    if value.container is not None:
        form = declared.WhichOneof("value").replace("_", " ")
        raise UnsupportedError(f"the {form} is supported only inside a model")
    return value


def without_shape(declared: onnx.TypeProto) -> onnx.TypeProto:
    """A copy of a type that says nothing of the shape of the tensors in it."""
    inner = copy = onnx.TypeProto.FromString(declared.SerializeToString())
    while (form := inner.WhichOneof("value")) in ("sequence_type", "optional_type"):
        inner = getattr(inner, form).elem_type
    if form == "tensor_type":
        inner.tensor_type.ClearField("shape")
    return cast(onnx.TypeProto, copy)


def type_of(value: Value | None, with_shape: bool = True) -> onnx.TypeProto:
    if value is not None and value.container is not None:
        return value.container if with_shape else without_shape(value.container)
    if value is None or value.static_dtype is None:
        return onnx.TypeProto()
    shape = value.static_shape if with_shape else None
    return helper.make_tensor_type_proto(FORMATS[value.static_dtype.name].onnx, shape)


def python_of(attribute: AttributeProto, inputs: list[Value | None]) -> Any:
    """An attribute's value, for a node with these inputs."""
    narrow = bool(inputs) and all(
        x is None or (x.static_dtype is not None and x.dtype != "float64") for x in inputs
    )
    if attribute.type == AttributeProto.FLOAT and narrow:
        # 1e-05 and 9.999999747378752e-06 are one float32.
        return shortest(np.float32(attribute.f))
    if attribute.type == AttributeProto.UNDEFINED:
        raise ModelError(f"the attribute {attribute.name!r} has no type")
    return _plain(helper.get_attribute_value(attribute))


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_plain(item) for item in value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, onnx.TensorProto | onnx.SparseTensorProto):
        return array_of(value)
    return value
