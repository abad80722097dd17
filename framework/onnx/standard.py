"""ONNX's standard interface to a runtime."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper
from onnx.backend import base

from framework.onnx import translation
from framework.onnx.errors import ModelError
from framework.onnx.loading import LoadedModel
from framework.trait.registry import available_backends


class PreparedModel(base.BackendRep):
    def __init__(self, model: LoadedModel) -> None:
        self.model = model
        self._outputs = base.namedtupledict("Outputs", model.outputs)

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Arrays, by position and by name, for a sequence of inputs, a dict of them or one array."""
        listed = inputs if isinstance(inputs, list | tuple) else [inputs]
        return self._outputs(*(output.numpy() for output in self.model(*listed)))


class Backend(base.Backend):
    """The device `"CPU"` is the default backend, or that of `backend=`. `"CUDA"` is cuda."""

    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device == "CPU" or (device in ("CUDA", "CUDA:0") and "cuda" in available_backends())

    @classmethod
    def is_compatible(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> bool:
        try:
            needs = translation.lower(model).needs
        except ModelError:
            return False
        return cls.supports_device(device) and not translation.problems(needs)

    @classmethod
    def prepare(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> PreparedModel:
        if not cls.supports_device(device):
            raise ValueError(f"there is no backend for the device {device!r} here")
        backend = kwargs.get("backend") if device == "CPU" else "cuda"
        return PreparedModel(LoadedModel(translation.translate(model, release=True), backend))

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[Any] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        if not isinstance(inputs, Mapping):
            inputs = dict(zip(filter(None, node.input), inputs, strict=True))
        arrays = {name: np.asarray(values) for name, values in inputs.items()}
        declared = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in arrays.items()
        ]
        outputs = [helper.make_empty_tensor_value_info(name) for name in node.output if name]
        version = kwargs.pop("opset_version", onnx.defs.onnx_opset_version())
        model = helper.make_model(
            helper.make_graph([node], "node", declared, outputs),
            opset_imports=[helper.make_opsetid(node.domain, version)],
        )
        return cls.run_model(model, arrays, device, **kwargs)
