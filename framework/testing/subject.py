"""An op on one backend, run on NumPy data, with the checks that hold for every call."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from framework import api
from framework.api import check
from framework.api import functional as F
from framework.api.named_sizes import declared
from framework.api.tensor import Tensor
from framework.fusion.backend import Fusion
from framework.testing import serial_outcome, sizes
from framework.testing.compare import same_bits
from framework.testing.description import Description, codes_of
from framework.testing.serial import Run, Settings
from framework.testing.trials import (
    Standing,
    Trial,
    as_list,
    further_trials,
    map_arrays,
    shapes_of,
    trials,
)
from framework.trait import kinds
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array, DType, Shape, code_of, is_narrow, kind_of
from framework.trait.registry import get_backend
from framework.trait.seeding import manual_seed

Layout = Callable[[Array], Array]
_API_FOLDER = Path(api.__file__).parent


class RefusedError(Exception):
    """The op's checks turned the arguments down, as they may."""


class NothingToCompare(Exception):
    """A check does not apply, for a reason that is no fault of the op or its spec."""


@dataclass(frozen=True)
class Subject:
    op: Description
    backend: Backend[Any]
    dtype: DType

    @property
    def on_numpy(self) -> Subject:
        """The same op on the backend that the others are compared with."""
        return Subject(self.op, get_backend("numpy"), self.dtype)

    @property
    def oracle(self) -> Subject:
        """The same op on numpy in float64, whose gradients the others are compared with."""
        return Subject(self.op, get_backend("numpy"), DTYPES["float64"])

    @property
    def is_widest(self) -> bool:
        """Whether this is the backend's widest Float dtype, whose checks take finite differences."""
        floats = [dtype for dtype in self.backend.dtypes if code_of(dtype) == "f"]
        return self.dtype == max(floats, key=lambda dtype: dtype.itemsize)

    def keeps_digits(self, results: Iterable[Array]) -> bool:
        """Whether a result is Float and no narrower than the inputs, as a gradient's test needs."""
        floats = [x.dtype for x in results if code_of(x.dtype) == code_of(self.dtype) == "f"]
        return any(dtype.itemsize >= self.dtype.itemsize for dtype in floats)

    @property
    def is_fused(self) -> bool:
        return isinstance(self.backend, Fusion)

    def fail(self, trial: Trial, problem: str) -> NoReturn:
        __tracebackhide__ = True
        place = f"{self.op.name} on {self.backend.name}, {self.dtype}"
        raise AssertionError(f"{place}: {problem}\n  input:    {trial}")

    def tensor(self, array: Array, layout: Layout = np.copy) -> Tensor[Any]:
        return Tensor(self.backend, self.backend.from_host(layout(self._held(array))))

    def _nearest(self, dtype: DType) -> DType:
        """A backend that lacks a dtype is tried with its default one of that kind."""
        return dtype if dtype in self.backend.dtypes else self.backend.default_dtype(kind_of(dtype))

    def _held(self, array: Array) -> Array:
        return array.astype(self._nearest(array.dtype), copy=False)

    def lacked_dtype(self, attrs: Mapping[str, Any]) -> DType | None:
        """The one that these attributes ask for, if the backend does not have it."""
        dtype = DTYPES.get(attrs.get(self.op.dtype_argument or "", ""))
        return None if dtype is None or dtype in self.backend.dtypes else dtype

    def _attrs(self, trial: Trial) -> Mapping[str, Any]:
        """Nothing can stand in for a narrow dtype, whose rounding the reference has."""
        lacked = self.lacked_dtype(trial.attrs)
        if lacked is None or is_narrow(lacked):
            return trial.attrs
        return {**trial.attrs, str(self.op.dtype_argument): self._nearest(lacked).name}

    def tensors(
        self, trial: Trial, tracked: Collection[str] = (), layout: Layout = np.copy
    ) -> dict[str, Any]:
        found = {}
        for name, value in trial.arrays.items():
            found[name] = map_arrays(lambda array: self.tensor(array, layout), value)
            if self.is_fused:
                # A neighbour that changes no bit, so that the op is part of a chain.
                found[name] = map_arrays(lambda x: F.where(True, x, x), found[name])
            if name in tracked:
                found[name] = map_arrays(Tensor.require_grad, found[name])
        return found

    def serial_settings(self, trial: Trial) -> Settings:
        usual = serial_outcome.settings_for(trial.arrays)
        return replace(usual, int_dtype=self._nearest(usual.int_dtype))

    def serial(self, trial: Trial) -> Run | Exception:
        """What a loops op's body gives as serial Python, with Ints as wide as this backend's."""
        settings = self.serial_settings(trial)
        run = partial(serial_outcome.outcome, self.op, trial.arguments, settings)
        return trial.once(("serial", settings), run)

    def apply(self, trial: Trial, tensors: dict[str, Any], seed: int = 0) -> list[Tensor[Any]]:
        """The op's results. A refusal by the API's checks, where one may be, is a RefusedError."""
        __tracebackhide__ = True
        if self.op.random:
            manual_seed(seed)
        extra = {} if self.op.inputs else {"backend": self.backend}
        given = {k: x for k, x in tensors.items() if x is not None or k not in self.op.defaults}
        try:
            return as_list(self.op.function(**given, **self._attrs(trial), **extra))
        except (ValueError, IndexError, TypeError, OverflowError, ZeroDivisionError) as error:
            if serial_outcome.is_from_a_kernel(self.op, error):
                if serial_outcome.excuses(found := self.serial(trial), error):
                    raise RefusedError(str(error)) from error
                serial = f"raises {found!r}" if isinstance(found, Exception) else "does not"
                self.fail(trial, f"it raises {error!r}, and the serial run {serial}")
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            raiser = Path(frame.f_code.co_filename)
            # A composite puts its name on an inner op's error, and notes that it did.
            own = str(error).startswith(f"{self.op.name.lstrip('_')}:")
            own &= not hasattr(error, "__notes__")
            checked = raiser.is_relative_to(_API_FOLDER) and type(error) is not ZeroDivisionError
            if checked and (own or trial.standing is Standing.GUESSED):
                raise RefusedError(str(error)) from error
            if not all(x.size for x in trial.flat()):
                error.add_note("  An input is empty. If that has no result, say so in `requires`.")
            error.add_note(f"  input:    {trial}")
            raise

    def run(self, trial: Trial, layout: Layout = np.copy, seed: int = 0) -> list[Array]:
        """The results' values, once their dtypes are right and the inputs are seen unchanged."""
        __tracebackhide__ = True
        tensors = self.tensors(trial, layout=layout)
        results = self.apply(trial, tensors, seed)
        flat = [tensor for value in tensors.values() for tensor in as_list(value)]
        for position, result in enumerate(results):
            if not isinstance(result, Tensor) or result.backend is not self.backend:
                self.fail(trial, f"the result is not a tensor on this backend: {result!r}")
            if any(result is tensor for tensor in flat):
                self.fail(trial, "it returned its input itself; return a .clone()")
            if not isinstance(self.backend.to_host(result.primitive), np.ndarray):
                self.fail(trial, "the kernel returned a scalar; a 0-d result is still an array")
            self._check_dtype(trial, tensors, position, result.dtype)
            self._check_shape(trial, position, result.shape)
        for tensor, array in zip(flat, trial.flat(), strict=True):
            if not same_bits(self.backend.to_host(tensor.primitive), self._held(array)):
                self.fail(trial, "it wrote into an input")
        return [result.numpy() for result in results]

    def result(self, trial: Trial) -> list[Array]:
        """What `run` gives, computed once for each backend."""
        __tracebackhide__ = True
        return trial.once(("result", self.backend), partial(self.run, trial))

    def _check_shape(self, trial: Trial, position: int, got: Shape) -> None:
        shapes = self.op.result_shapes
        if not shapes or (text := shapes[min(position, len(shapes) - 1)]) is None:
            return
        known = sizes.sizes_of(self.op, shapes_of(replace(trial, raw=None)), trial.attrs)
        if known is None:
            self.fail(trial, "it takes shapes that do not fit its signature")
        # A size that only absent inputs have says nothing.
        if known.keys() >= set(declared(text).names) and got != (
            wanted := declared(text).at(known)
        ):
            self.fail(trial, f"result {position} has shape {got}, but [{text}] is {wanted}")

    def _check_dtype(
        self, trial: Trial, tensors: dict[str, Any], position: int, got: DType
    ) -> None:
        op, attrs = self.op, self._attrs(trial)
        group = op.results[min(position, len(op.results) - 1)]
        wanted: Any = attrs.get(op.dtype_argument or "") if position == 0 else None
        if wanted is None and group == op.results[0] and op.result_dtype:
            keyed = op.result_dtype(**{**op.defaults, **tensors, **attrs})
            # The key is the first result's, and another of its type may follow it.
            if position == 0 or got == check.dtype(op.name, keyed, self.backend):
                wanted = keyed
        for name, each in op.inputs.items():
            is_alike = each.group == group and (group == "Float" or op.family != "loops")
            if wanted is None and is_alike and tensors[name] is not None:
                wanted = as_list(tensors[name])[0].dtype
        if wanted is None:
            codes = codes_of(group)
            alike = [x.dtype for x in trial.flat() if code_of(x.dtype) in codes and len(codes) < 3]
            # Index inputs say nothing of an Int result's dtype, nor does any input of a group's.
            default = getattr(kinds, group) if group in ("Float", "Int", "Bool") else got
            wanted = alike[0] if alike and group == "Float" else default
        if got != (expected := check.dtype(op.name, wanted, self.backend)):
            self.fail(trial, f"the result has dtype {got}, expected {expected}")

    def accepted(self, ends: bool = True) -> Iterator[tuple[Trial, list[Array]]]:
        """Each trial that the op does not refuse, with its results."""
        ordinary = False
        for trial, results in self._not_refused(trials(self.op, self.dtype, ends)):
            ordinary |= all(x.ndim and min(x.shape) > 1 for x in trial.flat())
            yield trial, results
        if not ordinary and not self.op.shapes:
            yield from self._not_refused(further_trials(self.op, self.dtype, ends))

    def variants(self, least: int = 1) -> list[Trial]:
        """For each set of attributes and of optional inputs, the first trial that is not empty."""
        found: dict[object, Trial] = {}
        for trial, _ in self.accepted(ends=False):
            if all(x.size >= least for x in trial.flat()):
                absent = tuple(x is None for x in trial.arrays.values())
                found.setdefault((str(trial.attrs), absent), trial)
        return list(found.values())

    def _not_refused(self, offered: Iterable[Trial]) -> Iterator[tuple[Trial, list[Array]]]:
        for trial in offered:
            try:
                results = self.result(trial)
            except RefusedError:
                continue
            yield trial, results
