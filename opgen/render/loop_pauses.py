"""Numbering what a thread must keep, so that it can leave a loop and take it up in a later launch.

It then goes through its lines again with their effects off, and reads each kept value in place of
computing it. That leads it past the loops that it had finished, and into the one that it left.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opgen.render.loop_spelling import Line


def with_slots(lines: tuple[Line, ...]) -> tuple[tuple[Line, ...], int]:
    """The lines, and how many slots they have. Those count from 1."""
    slots = itertools.count(1)
    return _numbered(lines, {}, slots), next(slots) - 1


def _has_loop(lines: tuple[Line, ...]) -> bool:
    return any(x.kind == "for" or _has_loop((*x.body, *x.otherwise)) for x in lines)


def _numbered(
    lines: tuple[Line, ...], outer: Mapping[str, int], slots: Iterator[int]
) -> tuple[Line, ...]:
    done, cells = [], dict(outer)
    for place, line in enumerate(lines):
        if line.kind in ("let", "cell"):
            slot = cells[line.name] = next(slots) if _has_loop(lines[place:]) else 0
        elif line.kind == "assign":
            slot = cells[line.name]
        else:
            slot = next(slots) if _has_loop((line,)) else 0
        body, otherwise = (_numbered(x, cells, slots) for x in (line.body, line.otherwise))
        done.append(replace(line, slot=slot, body=body, otherwise=otherwise))
    return tuple(done)
