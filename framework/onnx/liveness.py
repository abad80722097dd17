"""Which calls a program needs, and which values each of them reads."""

from __future__ import annotations

from collections.abc import Iterator

from framework.onnx.program import Block, Call, Value, leaves


def arguments(call: Call) -> Iterator[object]:
    return leaves((call.args, tuple(call.kwargs.values())))


def reads(call: Call) -> Iterator[Value]:
    """The values that a call takes, and those that its blocks take from outside themselves."""
    for argument in arguments(call):
        if isinstance(argument, Value):
            yield argument
        elif isinstance(argument, Block):
            yield from _captures(argument)


def _captures(block: Block) -> list[Value]:
    calls = needed(block)
    own = {*block.parameters, *(result for call in calls for result in call.results)}
    used = [*(x for call in calls for x in reads(call)), *block.results]
    return [x for x in used if x not in own]


def needed(block: Block) -> list[Call]:
    """The calls that a block's results depend on. The others are dropped from it."""
    if not block.pruned:
        live = set(block.results)
        kept = []
        for call in reversed(block.calls):
            if not live.isdisjoint(call.results):
                kept.append(call)
                live.update(reads(call))
        block.calls, block.pruned = kept[::-1], True
    return block.calls
