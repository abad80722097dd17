"""Runs pytest in the current folder's tree, and logs each event as a line of JSON.

This is a script: `python child.py LOG TEST_FILE...`. It imports nothing from opgen, as the tree may
have another version of that, and it finds `framework` in the tree.
"""

from __future__ import annotations

import importlib
import json
import os
import runpy
import sys
import traceback
import warnings
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any, TextIO

import pytest

_BACKENDS = "FRAMEWORK_TEST_BACKENDS"


class Log:
    """A pytest plugin. Each line is flushed, so that the last one tells which test crashed."""

    def __init__(self, file: TextIO) -> None:
        self.file = file

    def add(self, event: str, test: str = "", **fields: str) -> None:
        path, _, name = test.partition("::")
        record = {"event": event, "path": path, "test": name, **fields}
        print(json.dumps(record), file=self.file, flush=True)

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self.add("failed", node.nodeid, text=_explain(error.__cause__ or error))

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self.add("started", item.nodeid, backend=_backend_of(item))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        backend = _backend_of(item)
        if report.failed:
            text = _explain(call.excinfo.value) if call.excinfo else str(report.longrepr)
            self.add("failed", item.nodeid, backend=backend, text=text)
        elif report.when == "call" and hasattr(report, "wasxfail"):
            self.add("pending", item.nodeid, backend=backend)
        elif report.when == "call" and report.skipped and call.excinfo:
            self.add("skipped", item.nodeid, backend=backend, text=str(call.excinfo.value))
        elif report.when == "call" and report.passed:
            self.add("passed", item.nodeid, backend=backend)
        return report

    def pytest_warning_recorded(
        self, warning_message: warnings.WarningMessage, nodeid: str
    ) -> None:
        if warning_message.category.__module__.startswith("framework.testing"):
            self.add("warning", nodeid, text=str(warning_message.message))


def _backend_of(item: pytest.Item) -> str:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    subject = getattr(parameters.get("case"), "subject", None)
    backend = subject.backend if subject else parameters.get("backend", "")
    return str(getattr(backend, "name", backend))


def _explain(error: BaseException) -> str:
    """The harness's own verdicts need no place; any other error gets its last one in the tree."""
    text = "".join(traceback.format_exception_only(error)).rstrip()
    root = Path.cwd()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if isinstance(error, AssertionError) and path.parent.match("framework/testing"):
            return text.removeprefix("AssertionError: ")
        if (
            path.is_relative_to(root)
            and "site-packages" not in path.parts
            and path.parent.name != "testrun"
        ):
            return f"{text}\n  at:       {path.relative_to(root)}:{frame.lineno}"
    return text


def _load_backends(log: Log) -> tuple[list[str], list[str]]:
    """The names of the backends to test, and of those that do not run on this machine."""
    registry = importlib.import_module("framework.trait.registry")
    named = os.environ.get(_BACKENDS, "").replace(",", " ").split()
    running, absent = [], []
    for name in named or registry.backend_names():
        try:
            running.append(registry.get_backend(name).name)
            log.add("available", backend=running[-1])
        except registry.BackendUnavailableError as error:
            absent.append(name)
            log.add("unavailable", backend=name, text=str(error))
        except registry.UnknownBackendError as error:
            log.add("unknown", backend=name, text=str(error))
            return [], []
        except Exception as error:
            log.add("unloadable", backend=name, text=_explain(error))
    if named:
        os.environ[_BACKENDS] = ",".join(running)
    else:  # the harness adds backends that wrap these
        for name in importlib.import_module("framework.testing.selection").backends_under_test():
            log.add("available", backend=name)
    return running, absent


def _compile(log: Log, backend: str, tests: Sequence[str]) -> None:
    """Compile the ops' kernels, if the backend offers to do so where it cannot run them."""
    registry = importlib.import_module("framework.trait.registry")
    name = backend.partition(":")[0]
    if name not in registry.backend_names() or not hasattr(
        importlib.import_module(f"framework.backends.{name}"), "compile_kernels"
    ):
        return
    rehearsal = importlib.import_module("framework.testing.rehearsal")
    for path in tests:
        try:
            op = runpy.run_path(path).get("OP")
            if op is not None and name not in op.pending and rehearsal.compile_ops([op], name):
                log.add("compiled", path, backend=backend)
        except registry.BackendUnavailableError:  # there is no compiler either
            return
        except Exception as error:
            log.add("failed", path, backend=backend, text=_explain(error))


def main(log_path: str, *tests: str) -> None:
    sys.path.insert(0, os.getcwd())
    with open(log_path, "w", encoding="utf-8") as file:
        log = Log(file)
        try:
            running, absent = _load_backends(log)
        except Exception as error:
            log.add("broken", text=_explain(error))
            return
        for backend in absent:
            _compile(log, backend, tests)
        status: int = pytest.ExitCode.NO_TESTS_COLLECTED
        if running and tests:
            options = ["-q", "--tb=no", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
            status = pytest.main([*options, f"--rootdir={os.getcwd()}", *tests], plugins=[log])
        log.add("ended", text=pytest.ExitCode(status).name)


if __name__ == "__main__":
    main(*sys.argv[1:])
