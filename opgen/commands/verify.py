"""`opgen verify`: run ops' tests, and sum them up in a table of op by backend."""

from __future__ import annotations

import math
import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import typer

from opgen.commands.columns import counted, padded
from opgen.errors import OpgenError
from opgen.pieces import Files
from opgen.sites import sites_of
from opgen.spec.op import Op
from opgen.stubs import is_stub
from opgen.testrun.parent import Event, run_tests
from opgen.tree import Tree
from opgen.workers import core_count

_MIN_BATCH = 12  # ops that are worth a process, which takes seconds to start
_BATCHES_PER_CORE = 4


def verify(tree: Tree, ops: Sequence[Op], all_dtypes: bool = False) -> bool:
    """Whether every test passed. The table grows as the tests run."""
    backends = list(tree.backends)
    widths = [max([2, *(len(op.name) for op in ops)]), *(max(len(b), 7) for b in backends)]
    typer.echo(padded(["op", *backends], widths))
    notes: list[str] = []
    absent: dict[str, str] = {}
    failed = 0
    for batch, events in _run_in_batches(tree, ops, all_dtypes):
        if broken := next((e for e in events if e.event == "broken"), None):
            typer.echo(f"\nFAILED: the tests cannot run. `opgen check` may say why.\n{broken.text}")
            return False
        absent |= {e.backend: e.text for e in events if e.event == "unavailable"}
        for op in batch:
            own = [e for e in events if e.path == _test_path(tree, op)]
            if not any(e.event in ("passed", "pending", "failed") for e in own):
                own.append(_no_tests(tree, op, "ran no test"))
            cells = ["not run" if name in absent else _cell(own, name) for name in backends]
            typer.echo(padded([op.name, *cells], widths))
            notes += _notes(op, own, all_dtypes)
            failed += any(e.event == "failed" for e in own)
    notes += [f"{name} does not run here: {reason}" for name, reason in absent.items()]
    notes.append(f"{counted(len(ops), 'op')}, {failed} failed.")
    typer.echo("".join(f"\n{note}\n" for note in notes), nl=False)
    return not failed


def _test_path(tree: Tree, op: Op) -> str:
    return str(sites_of(tree)["tests"].path(op.category, op.name))


def _no_tests(tree: Tree, op: Op, problem: str) -> Event:
    path = _test_path(tree, op)
    remedy = "`opgen sync` writes it afresh if it is deleted, from the spec's [test] table."
    return Event("failed", path, text=f"{path} {problem}. {remedy}")


def _unfit(tree: Tree, op: Op) -> Event | None:
    """Read from the disk: `new-op --verify` has written since `tree` read its files."""
    site = sites_of(tree)["tests"]
    try:
        piece = Files(Tree(tree.root)).piece(site, op.category, op.name)
    except OpgenError as error:
        return Event("failed", _test_path(tree, op), text=str(error))
    if piece is None:
        return _no_tests(tree, op, "is missing")
    if is_stub(site, piece):
        return _no_tests(tree, op, "is a stub: it compares the op with no reference or example")
    return None


def _run_in_batches(
    tree: Tree, ops: Sequence[Op], all_dtypes: bool
) -> Iterator[tuple[Sequence[Op], list[Event]]]:
    unfit = {op: event for op in ops if (event := _unfit(tree, op))}

    def run(batch: Sequence[Op]) -> tuple[Sequence[Op], list[Event]]:
        paths = [_test_path(tree, op) for op in batch if op not in unfit]
        events = run_tests(tree.root, paths, all_dtypes)
        return batch, [*events, *(unfit[op] for op in batch if op in unfit)]

    size = max(_MIN_BATCH, math.ceil(len(ops) / (_BATCHES_PER_CORE * core_count())))
    with ThreadPoolExecutor(core_count()) as pool:
        yield from pool.map(run, [ops[start : start + size] for start in range(0, len(ops), size)])


def _cell(events: Sequence[Event], backend: str) -> str:
    """A test that names no backend counts against them all, and for none."""
    if any(e.event == "failed" and e.backend in (backend, "") for e in events):
        return "FAILED"
    seen = {e.event for e in events if e.backend == backend}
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
    yield from dict.fromkeys(f"warning: {e.text}" for e in events if e.event == "warning")


def _size(failure: Event) -> tuple[bool, bool, int]:
    """Failures that show an input, got and expected come first, and of those the smallest."""
    given = re.search(r"^  input: +(.*)", failure.text, re.MULTILINE)
    if given is None:
        return True, True, 0
    shapes = re.findall(r"\(shape \(([\d, ]*)\)\)", given[1])  # of arrays too long to print
    hidden = sum(math.prod(map(int, re.findall(r"\d+", shape))) for shape in shapes)
    return False, "expected" not in failure.text, given[1].count(",") + hidden
