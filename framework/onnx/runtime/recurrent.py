"""RNN, GRU and LSTM: a cell for each, and one loop over directions and time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor
from framework.onnx.runtime.arithmetic import hard_sigmoid, thresholded_relu
from framework.onnx.runtime.quantization import dynamic_quantize

# A name in ACTIVATIONS, then the alpha and the beta that it takes.
Activation: TypeAlias = Sequence[str | float]
State: TypeAlias = tuple[AnyTensor, ...]
# From a step's projected input and the state before it, to the state after it.
Cell: TypeAlias = Callable[[AnyTensor, State], State]

# Each with the defaults of its alpha and beta.
ACTIVATIONS: dict[str, tuple[Callable[..., AnyTensor], tuple[float, ...]]] = {
    "relu": (F.relu, ()),
    "tanh": (F.tanh, ()),
    "sigmoid": (F.sigmoid, ()),
    "softsign": (F.softsign, ()),
    "softplus": (F.softplus, ()),
    "elu": (F.elu, (1.0,)),
    "leakyrelu": (F.leaky_relu, (0.01,)),
    "thresholdedrelu": (thresholded_relu, (1.0,)),
    "hardsigmoid": (hard_sigmoid, (0.2, 0.5)),
    "affine": (lambda x, alpha, beta: x * alpha + beta, (1.0, 0.0)),
    "scaledtanh": (lambda x, alpha, beta: F.tanh(x * beta) * alpha, (1.0, 1.0)),
}


def _activation(
    given: Sequence[Activation] | None,
    defaults: Sequence[str],
    side: int,
    place: int,
    clip: float | None,
) -> Callable[[AnyTensor], AnyTensor]:
    """Function number `place` of the direction `side`."""
    name, *options = given[side * len(defaults) + place] if given else [defaults[place]]
    function = ACTIVATIONS[str(name)][0]
    if clip is None:
        return lambda x: function(x, *options)
    return lambda x: function(x.clamp(-clip, clip), *options)


def _sweep(
    cell: Cell, projected: AnyTensor, state: State, lengths: AnyTensor | None, backwards: bool
) -> tuple[AnyTensor, State]:
    steps, outputs = projected.unbind(), []
    shortest = len(steps) if lengths is None else min(lengths.tolist(), default=0)
    for time in range(len(steps))[:: -1 if backwards else 1]:
        new = cell(steps[time], state)
        if lengths is None or time < shortest:
            state = new
            outputs.append(new[0])
        else:
            live = lengths.unsqueeze(1) > time
            state = tuple(F.where(live, *pair) for pair in zip(new, state, strict=True))
            outputs.append(F.where(live, new[0], 0.0))
    if lengths is not None and shortest == 0:
        state = tuple(F.where(lengths.unsqueeze(1) > 0, part, 0.0) for part in state)
    if not outputs:
        return state[0].expand(0, -1, -1), state
    return F.stack(outputs[::-1] if backwards else outputs), state


def _run(
    make_cell: Callable[[int], tuple[Cell, AnyTensor | None]],
    x: AnyTensor,
    w: AnyTensor,
    r: AnyTensor,
    lengths: AnyTensor | None,
    initial: Sequence[AnyTensor | None],
    direction: str,
    layout: int,
) -> tuple[AnyTensor, ...]:
    """The outputs, then each part of the last state. `make_cell` also gives the input's bias."""
    sides = 2 if direction == "bidirectional" else 1
    if (x.ndim, w.ndim, r.ndim) != (3, 3, 3) or not len(w) == len(r) == sides:
        raise ValueError(f"X, W and R of {x.shape}, {w.shape} and {r.shape} do not run {direction}")
    if layout:
        x, initial = x.transpose(0, 1), [s if s is None else s.transpose(0, 1) for s in initial]
    if lengths is not None and not all(0 <= length <= len(x) for length in lengths.tolist()):
        raise ValueError(f"sequence_lens {lengths.tolist()} must be from 0 to {len(x)}")
    zeros = F.zeros(x.shape[1], r.shape[2], dtype=x.dtype, backend=x.backend.base)
    results = []
    for side in range(sides):
        cell, bias = make_cell(side)
        state = tuple(zeros if part is None else part[side] for part in initial)
        backwards = side == 1 or direction == "reverse"
        outputs, state = _sweep(cell, F.linear(x, w[side], bias), state, lengths, backwards)
        results.append((outputs, *state))
    y, *last = zip(*results, strict=True)
    joined = F.stack(y, 1).permute(2, 0, 1, 3) if layout else F.stack(y, 1)
    return joined, *(F.stack(parts, layout) for parts in last)


def _joint_bias(b: AnyTensor | None, side: int) -> AnyTensor | None:
    return None if b is None else b[side].reshape(2, -1).sum(0)


def rnn(
    x: AnyTensor,
    w: AnyTensor,
    r: AnyTensor,
    b: AnyTensor | None = None,
    sequence_lens: AnyTensor | None = None,
    initial_h: AnyTensor | None = None,
    direction: str = "forward",
    layout: int = 0,
    activations: Sequence[Activation] | None = None,
    clip: float | None = None,
) -> tuple[AnyTensor, ...]:
    def make_cell(side: int) -> tuple[Cell, AnyTensor | None]:
        f, mixing = _activation(activations, ["tanh"], side, 0, clip), r[side].mT
        return (lambda step, state: (f(step + state[0] @ mixing),)), _joint_bias(b, side)

    return _run(make_cell, x, w, r, sequence_lens, [initial_h], direction, layout)


def gru(
    x: AnyTensor,
    w: AnyTensor,
    r: AnyTensor,
    b: AnyTensor | None = None,
    sequence_lens: AnyTensor | None = None,
    initial_h: AnyTensor | None = None,
    direction: str = "forward",
    layout: int = 0,
    activations: Sequence[Activation] | None = None,
    clip: float | None = None,
    linear_before_reset: int = 0,
) -> tuple[AnyTensor, ...]:
    """The weights hold the update gate, the reset gate and the candidate, in that order."""

    def make_cell(side: int) -> tuple[Cell, AnyTensor | None]:
        f, g = (_activation(activations, ["sigmoid", "tanh"], side, n, clip) for n in range(2))
        sizes = (2 * r.shape[2], r.shape[2])
        gate_weight, new_weight = r[side].split(sizes)
        bias, gate_bias, new_bias = (
            (None,) * 3 if b is None else b[side].split((sum(sizes), *sizes))
        )

        def cell(step: AnyTensor, state: State) -> State:
            (hidden,), (gates, new) = state, step.split(sizes, 1)
            update, reset = f(gates + F.linear(hidden, gate_weight, gate_bias)).chunk(2, 1)
            if linear_before_reset:
                candidate = g(new + reset * F.linear(hidden, new_weight, new_bias))
            else:
                candidate = g(new + F.linear(reset * hidden, new_weight, new_bias))
            return (F.lerp(candidate, hidden, update),)

        return cell, bias

    return _run(make_cell, x, w, r, sequence_lens, [initial_h], direction, layout)


def lstm(
    x: AnyTensor,
    w: AnyTensor,
    r: AnyTensor,
    b: AnyTensor | None = None,
    sequence_lens: AnyTensor | None = None,
    initial_h: AnyTensor | None = None,
    initial_c: AnyTensor | None = None,
    peepholes: AnyTensor | None = None,
    direction: str = "forward",
    layout: int = 0,
    activations: Sequence[Activation] | None = None,
    clip: float | None = None,
    input_forget: int = 0,
    quantized: bool = False,
) -> tuple[AnyTensor, ...]:
    """The weights hold the input, output and forget gates and the candidate, in that order.

    With `quantized`, what is multiplied by them is first rounded to 8 bits over its own range.
    """

    def rounded(values: AnyTensor) -> AnyTensor:
        if not quantized:
            return values
        steps, scale, zero_point = dynamic_quantize(values.detach())
        return (steps.cast(scale.dtype) - zero_point.cast(scale.dtype)) * scale

    def make_cell(side: int) -> tuple[Cell, AnyTensor | None]:
        defaults, mixing = ["sigmoid", "tanh", "tanh"], r[side].mT
        f, g = (_activation(activations, defaults, side, n, clip) for n in range(2))
        h = _activation(activations, defaults, side, 2, None)
        peeps = None if peepholes is None else peepholes[side].chunk(3)

        def gate(total: AnyTensor, memory: AnyTensor, place: int) -> AnyTensor:
            return f(total if peeps is None else total + peeps[place] * memory)

        def cell(step: AnyTensor, state: State) -> State:
            hidden, memory = state
            entering, leaving, forgetting, new = (step + rounded(hidden) @ mixing).chunk(4, 1)
            admitted = gate(entering, memory, 0)
            kept = 1 - admitted if input_forget else gate(forgetting, memory, 2)
            memory = kept * memory + admitted * g(new)
            return gate(leaving, memory, 1) * h(memory), memory

        return cell, _joint_bias(b, side)

    return _run(
        make_cell, rounded(x), w, r, sequence_lens, [initial_h, initial_c], direction, layout
    )
