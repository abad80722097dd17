"""The Module that a loaded or a converted model is."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from framework.api.interop import tensor
from framework.api.tensor import Tensor
from framework.nn import Module, Parameter
from framework.onnx.runtime.arguments import portable
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, code_of
from framework.trait.registry import BackendLike


@dataclass(frozen=True)
class Input:
    """One input of a model.

    Attributes:
        shape: An int for a fixed size, and a name or None for a free one. None for any rank.
        default: The attribute of the model that stands in when the input is not given.
    """

    name: str
    dtype: str
    shape: tuple[int | str | None, ...] | None
    default: str | None = None

    def __str__(self) -> str:
        return f"{self.name!r}: {self.dtype} of {'any shape' if self.shape is None else self.shape}"

    def _checked(self, data: Any, backend: Backend[Any]) -> Tensor[Any]:
        if isinstance(data, Tensor):
            x = data.to_backend(backend)
        else:
            try:
                x = self._from_host(data, backend)
            except (TypeError, ValueError, OverflowError) as error:
                raise type(error)(f"input {self.name!r}: {error}") from None
        narrowed = self.dtype == "int64" and DTYPES["int64"] not in backend.dtypes
        if x.dtype != ("int32" if narrowed else self.dtype):
            raise TypeError(f"input {self.name!r} must be {self.dtype}, not {x.dtype}")
        if self.shape is not None and (
            len(self.shape) != x.ndim
            or any(isinstance(a, int) and a != b for a, b in zip(self.shape, x.shape, strict=True))
        ):
            raise ValueError(f"input {self.name!r} must have shape {self.shape}, not {x.shape}")
        return x

    def _from_host(self, data: Any, backend: Backend[Any]) -> Tensor[Any]:
        if hasattr(data, "dtype"):
            return tensor(data, backend=backend)
        # Python's numbers take the input's dtype, unless that would round them.
        array = np.asarray(data)
        rounds = (
            array.size and code_of(array.dtype) == "f" and code_of(DTYPES[str(self.dtype)]) != "f"
        )
        return tensor(data, None if rounds else portable(self.dtype), backend)


class ImportedModel(Module):
    """A model from ONNX. Its parameters start frozen: `requires_grad_()` makes it trainable.

    Args:
        weights: The parameters and buffers, by attribute name.
        buffers: The Float weights that are not to be trained.
    """

    inputs: tuple[Input, ...]
    outputs: tuple[str, ...]
    _marker: Tensor[Any]

    def __init__(
        self,
        weights: Mapping[str, Tensor[Any]],
        buffers: Collection[str],
        backend: BackendLike | None,
    ) -> None:
        # It moves with the weights, even when the module that is moved is one that holds this one.
        self.register_buffer("_marker", tensor(False, backend=backend), persistent=False)
        for name, values in weights.items():
            if name in buffers or code_of(values.dtype) != "f":
                self.register_buffer(name, values)
            else:
                self.register_parameter(name, Parameter(values, requires_grad=False))

    @property
    def backend(self) -> Backend[Any]:
        return self._marker.backend

    def forward(self, *inputs: Any) -> list[Tensor[Any]]:
        """The outputs, for tensors or arrays by position, or for one dict of them by name."""
        names = [each.name for each in self.inputs]
        if len(inputs) == 1 and isinstance(inputs[0], Mapping):
            given = dict(inputs[0])
        elif len(inputs) <= len(names):
            given = dict(zip(names, inputs, strict=False))
        else:
            raise TypeError(f"the model takes the inputs {names}, but got {len(inputs)}")
        if unknown := [name for name in given if name not in names]:
            raise TypeError(f"the model has no input {unknown[0]!r}; its inputs are {names}")
        arguments = []
        for each in self.inputs:
            if each.name in given:
                arguments.append(each._checked(given[each.name], self.backend))
            elif each.default is not None:
                arguments.append(getattr(self, each.default))
            else:
                raise TypeError(f"the model needs the input {each}")
        # An output may be a weight or an input, which assigning to it must not change.
        return [output.clone() for output in self.run(*arguments)]

    run: Any  # the graph: a method from checked inputs to a list of outputs
