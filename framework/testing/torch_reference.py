"""Running a `test.reference` that uses PyTorch, as one over NumPy arrays is run."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np

from framework.testing.noise import Noisy, noisy

Formula = Callable[..., Any]


def over_arrays(reference: Formula, takes_tensors: bool) -> Formula | None:
    """None if PyTorch is not installed."""
    if importlib.util.find_spec("torch") is None:
        return None

    def shared(x: Any) -> Any:
        return importlib.import_module("torch").from_numpy(
            np.require(x, requirements=["C", "E", "W"])
        )

    @functools.wraps(reference)
    def run(**arguments: Any) -> Any:
        torch = importlib.import_module("torch")
        is_noisy = any(isinstance(x, Noisy) for x in _leaves([*arguments.values()]))
        if takes_tensors:
            arguments = {name: _converted(x, np.ndarray, shared) for name, x in arguments.items()}
        with _rounding_at_random(torch) if is_noisy else contextlib.nullcontext():
            result = reference(**arguments)
        return _converted(result, torch.Tensor, lambda x: x.numpy(force=True))

    return run


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value]


def _converted(value: Any, kind: type, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, list | tuple):
        items = [_converted(item, kind, convert) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return convert(value) if isinstance(value, kind) else value


def _rounding_at_random(torch: Any) -> Any:
    """What `Noisy` is to NumPy. An element that was only moved, or is whole, has lost nothing."""

    def is_wide(x: Any) -> bool:
        return isinstance(x, torch.Tensor) and x.dtype is torch.float64 and not x.requires_grad

    class Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(
            self, function: Any, _: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            result = function(*args, **(kwargs or {}))
            if not is_wide(result):
                return result
            values = result.numpy()
            is_exact = values == np.rint(values)
            for x in filter(is_wide, _leaves([args, *(kwargs or {}).values()])):
                is_exact = is_exact | np.isin(np.abs(values), np.abs(x.numpy()))
            if np.all(is_exact | np.isnan(values)):
                return result
            return torch.from_numpy(np.array(np.where(is_exact, values, noisy(values) * 1.0)))

    return Mode()
