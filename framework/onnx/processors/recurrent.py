"""RNN, GRU and LSTM."""

from __future__ import annotations

from typing import Any

from framework.onnx import Node, Value, processor, runtime
from framework.onnx.errors import ModelError
from framework.onnx.processors.attributes import choice, with_attributes
from framework.onnx.runtime.recurrent import ACTIVATIONS

# The function, how many activations a direction has, and how many results there are.
_LAYERS: dict[str, tuple[Any, int, int]] = {
    "RNN": (runtime.rnn, 1, 2),
    "GRU": (runtime.gru, 2, 2),
    "LSTM": (runtime.lstm, 3, 3),
}


def _activations(node: Node, needed: int) -> list[tuple[Any, ...]] | None:
    """Each function takes the next alpha and the next beta only if it has a use for them."""
    options = [iter(node[name] or ()) for name in ("activation_alpha", "activation_beta")]
    names = node["activations"]
    if "activations" not in node.attributes:
        return None
    if len(names) < needed:
        raise ModelError(f"it needs {needed} activations, and has {len(names)}")
    found = []
    for name in names[:needed]:
        if name.lower() not in ACTIVATIONS:
            node.refuse(f"the activation {name!r:.60} is not supported")
        _, defaults = ACTIVATIONS[name.lower()]
        found.append((name.lower(), *map(next, options, defaults)))
    return found


def options_of(node: Node, per_direction: int) -> dict[str, Any]:
    node.ignore("hidden_size")  # the weights' shape tells
    both = choice(node, "direction", "forward", "reverse", "bidirectional") == "bidirectional"
    return {"activations": _activations(node, per_direction * (1 + both))}


@processor(*_LAYERS)
def layer(node: Node, *inputs: Value | None) -> list[Value]:
    function, per_direction, results = _LAYERS[node.operator]
    return with_attributes(node, function, *inputs, **options_of(node, per_direction)).unpack(
        results
    )
