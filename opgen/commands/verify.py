"""`opgen verify`: run ops' tests, and sum them up in a table of op by backend."""

from __future__ import annotations

import math
import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import typer

from opgen.errors import OpgenError
from opgen.output.columns import counted, padded
from opgen.pieces.piece import Files
from opgen.pieces.stubs import is_stub
from opgen.sites import sites_of
from opgen.spec.op import Op
from opgen.testrun.parent import Event, run_tests
from opgen.tree import Tree
from opgen.workers import core_count

_MIN_BATCH = 3  # ops that are worth a process, which takes seconds to start
_USUAL_BATCH = 12  # where there are enough for every core
_BATCHES_PER_CORE = 4
_STATES = ("available", "unavailable", "unloadable")
_COMPILED = "compiled, not run"


def verify(
    tree: Tree, ops: Sequence[Op], all_dtypes: bool = False, named: Sequence[str] = ()
) -> bool:
    """Whether every test passed. The table grows as the tests run."""
    backends: dict[str, Event] = {}
    notes: list[str] = []
    failed, compiled = 0, False
    for batch, events in _run_in_batches(tree, ops, all_dtypes, named):
        if unknown := next((e for e in events if e.event == "unknown"), None):
            raise OpgenError(f"{unknown.text}.")
        if broken := next((e for e in events if e.event == "broken"), None):
            typer.echo(f"FAILED: the tests cannot run. `opgen check` may say why.\n{broken.text}")
            return False
        if not backends:
            backends = {e.backend: e for e in events if e.event in _STATES}
            widths = [max(2, *(len(op.name) for op in ops)), *map(_width, backends.values())]
            typer.echo(padded(["op", *backends], widths))
        runs = any(e.event == "available" for e in backends.values())
        compiled |= any(e.event == "compiled" for e in events)
        for op in batch:
            own = [e for e in events if e.path == _test_path(tree, op)]
            if runs and not any(e.event in ("passed", "pending", "failed") for e in own):
                own.append(_no_tests(tree, op, "ran no test"))
            typer.echo(padded([op.name, *(_cell(own, e) for e in backends.values())], widths))
            notes += _notes(op, own, all_dtypes)
            failed += any(e.event == "failed" for e in own)
    states = {e.event for e in backends.values()}
    for name, e in backends.items():
        if e.event == "unavailable":
            notes.append(f"{name} does not run here: {e.text}")
        elif e.event == "unloadable":
            head = f"FAILED: the {name} backend cannot run. `opgen check` may say why."
            notes.append(f"{head}\n{textwrap.indent(e.text, '  ')}")
    idle = states == {"unavailable"} and not compiled and not failed
    notes.append(
        "FAILED: nothing was tested." if idle else f"{counted(len(ops), 'op')}, {failed} failed."
    )
    typer.echo("".join(f"\n{note}\n" for note in notes), nl=False)
    return not (failed or idle or "unloadable" in states)


def _width(backend: Event) -> int:
    return max(
        len(backend.backend), len(_COMPILED if backend.event == "unavailable" else "pending")
    )


def _test_path(tree: Tree, op: Op) -> str:
    return str(sites_of(tree)["tests"].path(op.category, op.name))


def _no_tests(tree: Tree, op: Op, problem: str) -> Event:
    path = _test_path(tree, op)
    remedy = "`opgen sync` writes it afresh if it is deleted, from the spec's [test] table."
    return Event("failed", path, text=f"{path} {problem}. {remedy}")


def _unfit(tree: Tree, op: Op) -> Event | None:
    site = sites_of(tree)["tests"]
    try:
        piece = Files(tree).piece(site, op.category, op.name)
    except OpgenError as error:
        return Event("failed", _test_path(tree, op), text=str(error))
    if piece is None:
        return _no_tests(tree, op, "is missing")
    if is_stub(site, piece):
        return _no_tests(tree, op, "is a stub: it compares the op with no reference or example")
    return None


def _run_in_batches(
    tree: Tree, ops: Sequence[Op], all_dtypes: bool, backends: Sequence[str]
) -> Iterator[tuple[Sequence[Op], list[Event]]]:
    unfit = {op: event for op in ops if (event := _unfit(tree, op))}

    def run(batch: Sequence[Op]) -> tuple[Sequence[Op], list[Event]]:
        paths = [_test_path(tree, op) for op in batch if op not in unfit]
        events = run_tests(tree.root, paths, all_dtypes, backends)
        return batch, [*events, *(unfit[op] for op in batch if op in unfit)]

    share = math.ceil(len(ops) / core_count())
    size = max(_MIN_BATCH, min(share, _USUAL_BATCH), math.ceil(share / _BATCHES_PER_CORE))
    with ThreadPoolExecutor(core_count()) as pool:
        try:
            yield from pool.map(run, [ops[at : at + size] for at in range(0, len(ops), size)])
        finally:
            pool.shutdown(cancel_futures=True)


def _cell(events: Sequence[Event], backend: Event) -> str:
    """A test that names no backend counts against all that run, and for none."""
    seen = {e.event for e in events if e.backend == backend.backend}
    if "failed" in seen or backend.event == "unloadable":
        return "FAILED"
    if backend.event == "unavailable":
        return _COMPILED if "compiled" in seen else "not run"
    if any(e.event == "failed" and not e.backend for e in events):
        return "FAILED"
    return "pending" if "pending" in seen else "ok" if "passed" in seen else "-"


def _notes(op: Op, events: Sequence[Event], all_dtypes: bool) -> Iterator[str]:
    failures = [e for e in events if e.event == "failed"]
    shown = set()
    for backend in dict.fromkeys(e.backend for e in failures):
        own = [e for e in failures if e.backend == backend]
        ran = sum(e.event == "started" and e.backend == backend for e in events)
        head = f"FAILED {op.name}{f' on {backend}' if backend else ''}"
        head += f", {len(own)} of {counted(ran, 'test')}" if ran else ""
        smallest = min(own, key=_size)
        text = smallest.text.removeprefix(f"{op.name} on {backend}, ")
        if text.startswith("[XPASS(strict)]"):
            text = f"it passes. Take `pending.{backend}` out of the spec, and run `opgen sync`."
        if text in shown:
            yield f"{head}: the same."
            continue
        shown.add(text)
        command = "FRAMEWORK_TEST_DTYPES=all " * all_dtypes + "pytest "
        command += shlex.quote(f"{smallest.path}::{smallest.test}")
        rerun = f"\n  rerun:    {command}" if smallest.test else ""
        yield f"{head}:\n{textwrap.indent(text + rerun, '  ')}"
    if reasons := dict.fromkeys(e.text for e in events if e.event == "skipped"):
        yield "\n".join(f"skipped: {op.name}: {reason}" for reason in reasons)
    yield from dict.fromkeys(f"warning: {e.text}" for e in events if e.event == "warning")


def _size(failure: Event) -> tuple[bool, bool, int]:
    """Failures that show an input, got and expected come first, and of those the smallest."""
    given = re.search(r"^  input: +(.*)", failure.text, re.MULTILINE)
    if given is None:
        return True, True, 0
    shapes = re.findall(r"\(shape \(([\d, ]*)\)\)", given[1])  # of arrays too long to print
    hidden = sum(math.prod(map(int, re.findall(r"\d+", shape))) for shape in shapes)
    return False, "expected" not in failure.text, given[1].count(",") + hidden
