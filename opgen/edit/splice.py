"""Adding, replacing and removing an owner's definitions in a file, in sorted position."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from opgen.edit.outline import BOM, Outline, Span, newline_of, split_lines
from opgen.edit.slots import Slot, is_backward
from opgen.errors import OpgenError

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Change:
    """Lines `start` to `stop` give way to `text`."""

    start: int
    stop: int
    text: str = ""
    owner: str | None = None  # of the definition that `text` is
    offset: int = 0  # the lines of `text` above that definition's `def`


def _in_order(changes: Sequence[Change]) -> list[Change]:
    """At one line, insertions keep the order given, and go before what replaces that line."""
    return sorted(changes, key=lambda change: (change.start, change.stop > change.start))


def apply_changes(text: str, changes: Sequence[Change]) -> str:
    """A missing last line end stays missing."""
    newline = newline_of(text)
    unended = bool(text) and not text.endswith("\n")
    lines = split_lines(text.removeprefix(BOM) + newline * unended)
    pieces, position = [BOM] if text.startswith(BOM) else [], 0
    for change in _in_order(changes):
        pieces += [*lines[position : change.start], change.text]
        position = max(position, change.stop)
    edited = "".join([*pieces, *lines[position:]])
    return edited.removesuffix(newline) if unended else edited


def line_after(changes: Sequence[Change], owner: str, line_before: int) -> int:
    """Where an owner's last definition is once the changes are made, without parsing again."""
    shift, shift_above, written = 0, 0, None
    for change in _in_order(changes):
        if change.owner == owner:
            written = change.start + shift + change.offset + 1
        shift += change.text.count("\n") - (change.stop - change.start)
        if change.stop < line_before:
            shift_above = shift
    return written or line_before + shift_above


def splice(
    file: Outline, slots: Sequence[Slot], pieces: Mapping[str, Outline | None], ops: Collection[str]
) -> list[Change]:
    """What gives each owner the definitions that its piece has, or none for None.

    `ops` tells the sorted definitions from the hand-written helpers among them.
    """
    changes = []
    for slot in slots:
        new = []
        for owner, piece in pieces.items():
            present = file.owned(slot).get(owner, [])
            wanted = piece.owned(slot).get(owner, []) if piece else []
            for span in present:
                _refuse_shared_line(file, slot, span)
            places = {slot.order(owner, span.node) for span in (*present, *wanted)}
            if piece and present and wanted and len(places) == 1:
                changes += _replacements(file, slot, present, piece, wanted)
                continue
            changes += [_removal(file, slot, span) for span in present]
            if piece and wanted:
                new.append((slot.order(owner, wanted[0].node), piece, wanted))
        changes += _insertions(file, slot, sorted(new, key=lambda entry: entry[0]), ops)
    return changes


def _replacements(
    file: Outline, slot: Slot, present: list[Span], piece: Outline, wanted: list[Span]
) -> list[Change]:
    """Definitions are paired from the last, so that a comment between two stays above its own."""
    # A backward kernel, which stands last, may have come or gone.
    present, gone = _split_after(present, wanted[-1])
    wanted, below = _split_after(wanted, last := present[-1])
    paired = min(len(present), len(wanted))
    kept, extra = present[-paired:], wanted[:-paired]
    changes = [_removal(file, slot, span) for span in (*present[:-paired], *gone)]
    above = _above_comments(file, kept[0].start)
    gap = newline_of(file.text) * slot.gap
    for span in extra:
        change = _written(file, kept[0], piece, span, above, above)
        changes.append(replace(change, text=change.text + gap))
    for old, span in zip(kept, wanted[-paired:], strict=True):
        changes.append(_written(file, old, piece, span, old.start, old.stop))
    return changes + [_written(file, last, piece, x, last.stop, last.stop, slot.gap) for x in below]


def _split_after(spans: list[Span], like: Span) -> tuple[list[Span], list[Span]]:
    """Those up to the last that has the name of `like`, and the rest."""
    name = getattr(like.node, "name", None)
    ends = [i + 1 for i, span in enumerate(spans) if getattr(span.node, "name", "") == name]
    end = max(ends, default=len(spans))
    return spans[:end], spans[end:]


def _above_comments(file: Outline, line: int) -> int:
    while line and file.lines[line - 1].lstrip().startswith("#"):
        line -= 1
    return line


def _refuse_shared_line(file: Outline, slot: Slot, span: Span) -> None:
    node = span.node
    before = file.lines[node.lineno - 1].encode()[: node.col_offset]
    after = file.lines[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :]
    after = after.partition(b"#")[0].strip()
    if before.strip() or after != (b"," if isinstance(node, ast.expr) else b""):
        raise OpgenError(
            f"{file.path}:{node.lineno}: in {slot.description}, each entry needs a line of its own, "
            "and in a list a comma after it. Write them so."
        )


def _removal(file: Outline, slot: Slot, span: Span) -> Change:
    """The inverse of an insertion. A comment above the definition stays, as it may be another's."""
    start = span.start
    while span.start - start < slot.gap and not file.lines[start - 1].strip():
        start -= 1
    return Change(start, span.stop)


def _insertions(
    file: Outline, slot: Slot, new: Sequence[tuple[str, Outline, list[Span]]], ops: Collection[str]
) -> list[Change]:
    if not new:
        return []
    spans = file.spans(slot)
    if not spans:
        raise OpgenError(f"{file.path}: {slot.description} is empty. Restore it.")
    # Helpers stand among functions, but not in a list.
    peers = [(span.owner, span) for span in spans if span.owner]
    peers = [(owner, span) for owner, span in peers if owner in ops or not slot.gap]
    changes = []
    for key, piece, wanted in new:
        earlier = (span for owner, span in reversed(peers) if slot.order(owner, span.node) < key)
        if neighbour := next(earlier, None):
            line = neighbour.stop
        else:
            neighbour, line = _first_place(file, slot, peers[0][1] if peers else None)
        _refuse_shared_line(file, slot, neighbour)
        changes += [_written(file, neighbour, piece, span, line, line, slot.gap) for span in wanted]
    return changes


def _first_place(file: Outline, slot: Slot, first_owned: Span | None) -> tuple[Span, int]:
    """A neighbour, and the line, for a definition that sorts before all others."""
    spans = file.spans(slot)
    following = first_owned or next((span for span in spans if slot.precedes(span.node)), None)
    if following is None:
        return spans[-1], spans[-1].stop if slot.gap else _end_of_block(file, spans[-1])
    index = spans.index(following)
    if slot.gap and index:
        return spans[index - 1], spans[index - 1].stop
    return following, following.start


def _end_of_block(file: Outline, last: Span) -> int:
    """Below a closing comment, which is the heading for the definitions to come."""
    stop = last.stop
    for number in range(last.stop, len(file.lines)):
        if file.lines[number].lstrip().startswith("#"):
            stop = number + 1
        elif file.lines[number].strip():
            return stop
    return len(file.lines) if last.node.col_offset == 0 else stop


def _written(
    file: Outline, neighbour: Span, piece: Outline, span: Span, start: int, stop: int, gap: int = 0
) -> Change:
    """One definition of a piece, laid out like its neighbour, with `gap` blank lines above it."""
    from opgen.edit import concrete  # LibCST is slow to import, and `check` edits nothing

    newline = newline_of(file.text)
    window, _ = _code_and_comments(file, neighbour, newline)
    if isinstance(neighbour.node, ast.stmt) and not neighbour.node.col_offset:
        window = _first_block(file, newline) if isinstance(span.node, _DEFINITIONS) else newline
    code, comments = _code_and_comments(piece, span, newline)
    if isinstance(neighbour.node, ast.expr):
        text = concrete.item_beside(window, code, newline)
    else:
        text = concrete.statement_beside(window, code, neighbour.node.col_offset > 0, newline)
    offset = gap + span.node.lineno - 1 - span.start
    owner = None if is_backward(span.node) else span.owner  # a report points at the op's own method
    return Change(start, stop, newline * gap + text + comments, owner, offset)


def _first_block(file: Outline, newline: str) -> str:
    """A window that is indented as the file is, which a neighbour such as an import cannot show."""
    for node in file.module.body:
        if isinstance(node, _DEFINITIONS) and node.body[0].lineno > node.lineno:
            line = file.lines[node.body[0].lineno - 1]
            return f"if True:{newline}{line.removesuffix(line.lstrip())}pass{newline}"
    return newline


def _code_and_comments(file: Outline, span: Span, newline: str) -> tuple[str, str]:
    """LibCST would take the comments below a definition for part of the block around it."""
    lines = [line.rstrip("\r\n") + newline for line in file.lines[span.start : span.stop]]
    end = (span.node.end_lineno or span.stop) - span.start
    return "".join(lines[:end]), "".join(lines[end:])
