"""Times ops, and prints a line of JSON for each. The request, also JSON, comes on stdin."""

from __future__ import annotations

import functools
import importlib.util
import json
import os
import runpy
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from framework.testing.bench import contenders, timing
from framework.testing.bench.contenders import Contender
from framework.testing.bench.workload import describe, workload
from framework.testing.description import Description, codes_of
from framework.testing.subject import Subject
from framework.testing.trials import Trial, as_list
from framework.trait import registry
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, DType, code_of

_SLOWEST_REFERENCE_SECONDS = 5.0
_COMPILED = "torch.compile"
_STEP = 16  # between the sizes at which a reference is tried first


class BadRequestError(Exception):
    pass


def _load_backends(named: list[str]) -> tuple[list[Backend[Any]], dict[str, str]]:
    """Those that run, and for each of the others why it does not."""
    running, absent = [], {}
    for name in named or registry.backend_names():
        try:
            running.append(registry.get_backend(name))
        except (registry.UnknownBackendError, registry.BackendUnavailableError) as error:
            if named:
                raise BadRequestError(error) from None
            absent[name] = str(error)
        except Exception as error:
            if named:
                raise
            absent[name] = f"it is broken: {error!r}"
    return list(dict.fromkeys(running)), absent


def _dtype_for(op: Description, name: str | None) -> DType:
    codes = codes_of(op.main_group)
    if name is None:
        return next(DTYPES[n] for n in ("float32", "int64", "bool") if code_of(DTYPES[n]) in codes)
    if name not in DTYPES:
        raise BadRequestError(f"there is no dtype {name!r}; choose from {', '.join(DTYPES)}")
    if code_of(DTYPES[name]) not in codes:
        raise BadRequestError(f"{op.name} is for {op.main_group} tensors, which {name} is not")
    return DTYPES[name]


@functools.cache
def _bandwidth(device: Backend[Any] | None, nbytes: int) -> float:
    return timing.device_bandwidth(device, nbytes) if device else timing.host_bandwidth(nbytes)


class Bench:
    """One op at one size."""

    def __init__(self, op: Description, dtype: DType, size: int, trial: Trial) -> None:
        self.op, self.dtype, self.size, self.trial = op, dtype, size, trial
        oracle = Subject(op, registry.get_backend("numpy"), dtype)
        results = oracle.apply(trial, oracle.tensors(trial))
        self.shapes = [x.shape for x in results]
        written = [x.numel() * x.dtype.itemsize for x in results]
        tracked = [as_list(trial.arrays[name]) for name in contenders.tracked_inputs(op, trial)]
        # The least that any kernel must move: each tensor once, and each gradient once.
        self.forward_bytes = sum(x.nbytes for x in trial.flat()) + sum(written)
        gradients = sum(written[:1]) + sum(x.nbytes for each in tracked for x in each)
        self.backward_bytes = self.forward_bytes + gradients

    def rows(
        self, backends: list[Backend[Any]], adapters: str | None, compiles: bool
    ) -> Iterator[dict[str, Any]]:
        op, trial = self.op, self.trial
        devices = [backend for backend in backends if not timing.is_on_host(backend)]
        for backend in backends:
            if self.dtype not in backend.dtypes or backend.name in op.pending:
                reason = "pending" if backend.name in op.pending else f"has no {self.dtype}"
                yield {"name": backend.name, "skipped": reason}
                continue
            make = functools.partial(contenders.on_backend, Subject(op, backend, self.dtype), trial)
            yield from self._timed(backend.name, make, backend if backend in devices else None)
        if op.reference is not None:
            yield from self._timed("reference", self._reference, None, failure="skipped")
        if importlib.util.find_spec("torch"):
            known = runpy.run_path(adapters) if adapters else {}
            peer = functools.partial(contenders.in_pytorch, op, trial, known, self.shapes)
            peers: dict[str, Callable[[str], Contender | None]] = {"PyTorch": peer}
            if compiles and op.inputs and op.family not in ("custom", "loops"):
                peers[_COMPILED] = functools.partial(contenders.compiled, op, trial)
            for name, on in peers.items():
                yield from self._timed(name, functools.partial(on, "cpu"), None, "skipped")
                if devices and importlib.import_module("torch").cuda.is_available():
                    on_gpu = functools.partial(on, "cuda")
                    yield from self._timed(f"{name}:cuda", on_gpu, devices[0], "skipped")

    def _reference(self) -> Contender:
        """It may be a loop in Python, so it must first show that it copes with less."""
        for share in (_STEP**3, _STEP**2, _STEP):
            smaller = workload(self.op, self.dtype, max(self.size // share, 1)) or self.trial
            taken = timing.once(contenders.in_numpy(self.op, smaller).forward)
            # The first call may have imported something.
            if share < _STEP**3 and taken * _STEP > _SLOWEST_REFERENCE_SECONDS:
                raise TimeoutError("too slow at this size")
        return contenders.in_numpy(self.op, self.trial)

    def _timed(
        self,
        name: str,
        make: Callable[[], Contender | None],
        device: Backend[Any] | None,
        failure: str = "failed",
    ) -> Iterator[dict[str, Any]]:
        row: dict[str, Any] = {"name": name}
        try:
            if (contender := make()) is None:
                return
            row["bandwidth"] = _bandwidth(device, self.size * self.dtype.itemsize)
            passes = {"forward": (contender.forward, self.forward_bytes)}
            if contender.with_backward:
                passes["with_backward"] = (contender.with_backward, self.backward_bytes)
            for key, (work, nbytes) in passes.items():
                taken = timing.seconds(work)
                row[key] = {"seconds": taken, "share": nbytes / taken / row["bandwidth"]}
        except TimeoutError as error:
            row["skipped"] = str(error)
        except Exception as error:
            row[failure] = f"{type(error).__name__}: {error}"
        yield row


def _serve(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    backends, absent = _load_backends(request["backends"])
    # A test file asks for its cases as it is read, which would load every backend.
    os.environ["FRAMEWORK_TEST_BACKENDS"] = "numpy"
    jobs = []
    for job in request["ops"]:
        op = runpy.run_path(job["tests"]).get("OP")
        if not isinstance(op, Description):
            raise BadRequestError(f"{job['tests']} has no `OP` to take inputs from")
        jobs.append((op, _dtype_for(op, request["dtype"]), job["adapters"]))
    if request["compile"] and (reason := contenders.why_not_compiled()):
        absent[_COMPILED] = reason
    compiles = request["compile"] and _COMPILED not in absent
    yield {"type": "Machine", "not_run": absent}
    for op, dtype, adapters in jobs:
        result: dict[str, Any] = {"type": "Result", "op": op.name, "dtype": dtype.name}
        if trial := workload(op, dtype, request["size"]):
            bench = Bench(op, dtype, request["size"], trial)
            result |= describe(trial) | {"rows": list(bench.rows(backends, adapters, compiles))}
        yield result


def main() -> None:
    # Whatever a kernel prints must stay out of the answers.
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as answers:
        os.dup2(2, 1)
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                for answer in _serve(json.load(sys.stdin)):
                    print(json.dumps(answer), file=answers, flush=True)
        except BadRequestError as error:
            print(json.dumps({"type": "Refusal", "text": str(error)}), file=answers)


if __name__ == "__main__":
    main()
