"""Convolution and attention by cuDNN, through NVIDIA's frontend."""

from __future__ import annotations

import importlib
import importlib.util
from typing import Any

from cuda.pathfinder import load_nvidia_dynamic_lib

from framework.backends.cuda.runtime.device import Graph, LibraryError, Plan

DATA_TYPES = {"float32": "FLOAT", "float16": "HALF", "bfloat16": "BFLOAT16"}


class Cudnn:
    """It belongs to the GPU that is current when it is made. Without the library it takes nothing."""

    def __init__(self) -> None:
        self._library: Any = None
        self._stream = 0
        if importlib.util.find_spec("cudnn"):
            for name in ("cudart", "nvrtc", "cublasLt"):  # it does not look where pip puts them
                load_nvidia_dynamic_lib(name)
            self._library = importlib.import_module("cudnn")
            try:
                self._handle = self._library.create_handle()
            except RuntimeError as error:
                raise LibraryError(f"cuda: cuDNN cannot start: {error}") from error

    def plan(self, wanted: Graph) -> Plan | None:
        cudnn = self._library
        if cudnn is None:
            return None
        graph, tensors = self._described(wanted)
        try:
            graph.validate()
            graph.build_operation_graph()
            # By the library's rules and not by timing, so that every run makes the same choice.
            graph.create_execution_plans([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
            graph.deselect_numeric_notes([getattr(cudnn.numerical_note, x) for x in wanted.shunned])
            graph.deselect_workspace_greater_than(wanted.workspace)
            graph.check_support()
            graph.build_plans()
        except cudnn.cudnnGraphNotSupportedError:
            return None

        def start(stream: int, space: int, *addresses: int) -> None:
            try:
                if stream != self._stream:  # setting it takes as long as several launches
                    cudnn.set_stream(self._handle, stream)
                    self._stream = stream
                graph.execute(dict(zip(tensors, addresses, strict=True)), space)
            except RuntimeError as error:
                raise LibraryError(f"cuda: cuDNN failed: {error}") from error

        return Plan(graph.get_workspace_size(), start)

    def _described(self, wanted: Graph) -> tuple[Any, list[int]]:
        """With the numbers of its inputs and then of its outputs."""
        types = {name: getattr(self._library.data_type, x) for name, x in DATA_TYPES.items()}
        graph = self._library.pygraph(
            io_data_type=types[wanted.outputs[0].dtype.name],
            intermediate_data_type=types["float32"],
            compute_data_type=types["float32"],
            handle=self._handle,
        )
        inputs = {
            name: graph.tensor(x.shape, x.strides, types[x.dtype.name])
            for name, x in wanted.inputs.items()
        }
        made = getattr(graph, wanted.operation)(**inputs, **wanted.options)
        outputs = made if isinstance(made, list | tuple) else [made]
        for tensor, x in zip(outputs, wanted.outputs, strict=True):
            tensor.set_output(True).set_data_type(types[x.dtype.name])
            tensor.set_dim(list(x.shape)).set_stride(list(x.strides))
        return graph, [tensor.get_uid() for tensor in (*inputs.values(), *outputs)]
