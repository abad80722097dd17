"""Adding, replacing and removing an owner's definitions in a file, in sorted position."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opgen.edit.outline import BOM, Outline, Span, newline_of, split_lines
from opgen.edit.slots import Slot
from opgen.errors import OpgenError


@dataclass(frozen=True)
class Change:
    """Lines `start` to `stop` give way to `text`."""

    start: int
    stop: int
    text: str = ""


def apply_changes(text: str, changes: Sequence[Change]) -> str:
    """Changes at one place keep the order given. A missing last line end stays missing."""
    newline = newline_of(text)
    unended = bool(text) and not text.endswith("\n")
    lines = split_lines(text.removeprefix(BOM) + newline * unended)
    pieces, position = [BOM] if text.startswith(BOM) else [], 0
    for change in sorted(changes, key=lambda change: change.start):
        pieces += [*lines[position : change.start], change.text]
        position = max(position, change.stop)
    edited = "".join([*pieces, *lines[position:]])
    return edited.removesuffix(newline) if unended else edited


def splice(file: Outline, slots: Sequence[Slot], pieces: Mapping[str, Outline | None]) -> str:
    """The file with each owner's definitions as they are in its piece, or gone for None."""
    changes = []
    for slot in slots:
        new = []
        for owner, piece in pieces.items():
            present = file.owned(slot).get(owner, [])
            wanted = piece.owned(slot).get(owner, []) if piece else []
            for span in present:
                _refuse_shared_line(file, slot, span)
            if piece is None or not wanted:
                changes += [_removal(file, slot, span) for span in present]
            elif present and slot.order(owner, present[0].node) == slot.order(
                owner, wanted[0].node
            ):
                text = _fitted(file, slot, present[0], piece, wanted).lstrip("\r\n")
                changes.append(Change(present[0].start, present[0].stop, text))
                changes += [_removal(file, slot, span) for span in present[1:]]
            else:
                changes += [_removal(file, slot, span) for span in present]
                new.append((slot.order(owner, wanted[0].node), piece, wanted))
        new.sort(key=lambda entry: entry[0])
        changes += _insertions(file, slot, new)
    # At one line, what is inserted goes before what replaces that line.
    return apply_changes(file.text, sorted(changes, key=lambda change: change.stop > change.start))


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
    file: Outline, slot: Slot, new: Sequence[tuple[str, Outline, list[Span]]]
) -> list[Change]:
    if not new:
        return []
    spans = file.spans(slot)
    if not spans:
        raise OpgenError(f"{file.path}: {slot.description} is empty. Restore it.")
    keys = [(slot.order(span.owner, span.node), span) for span in spans if span.owner]
    changes = []
    for key, piece, wanted in new:
        neighbour = next((span for other, span in reversed(keys) if other < key), None)
        line = neighbour.stop if neighbour else None
        if neighbour is None:
            neighbour, line = _first_place(file, slot, keys[0][1] if keys else None)
        _refuse_shared_line(file, slot, neighbour)
        assert line is not None
        changes.append(Change(line, line, _fitted(file, slot, neighbour, piece, wanted)))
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
            break
    return stop


def _fitted(file: Outline, slot: Slot, neighbour: Span, piece: Outline, wanted: list[Span]) -> str:
    from opgen.edit import concrete  # LibCST takes longer to import than most commands to run

    newline = newline_of(file.text)
    code = "".join(piece.source(span) for span in wanted)
    window = file.source(neighbour)
    window += "" if window.endswith("\n") else newline
    if isinstance(neighbour.node, ast.expr):
        return concrete.item_beside(window, code, newline)
    in_class = neighbour.node.col_offset > 0
    return concrete.statements_beside(window, code, in_class, slot.gap, newline)
