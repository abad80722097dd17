"""One step of each recurrent network, which the layers in `recurrent` repeat over a sequence."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, TypeAlias

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.nn import arguments, init
from framework.nn.arguments import blank
from framework.nn.module import Module
from framework.trait.dtypes import DTypeLike, Shape
from framework.trait.registry import BackendLike

State: TypeAlias = tuple[Tensor, ...]
Nonlinearity: TypeAlias = Literal["tanh", "relu"]

# Each step takes the input's and the hidden state's terms of the gates, in PyTorch's order.


def rnn_step(from_input: Tensor, from_hidden: Tensor, nonlinearity: Nonlinearity) -> State:
    total = from_input + from_hidden
    return (total.tanh() if nonlinearity == "tanh" else total.relu(),)


def lstm_step(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    admit, forget, candidate, output = (from_input + from_hidden).chunk(4, -1)
    cell = F._lstm_state(state[1], forget, admit, candidate)
    return F._lstm_output(cell, output), cell


def gru_step(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    width = 2 * state[0].shape[-1]
    input_gates, input_new = from_input.split(width, -1)
    hidden_gates, hidden_new = from_hidden.split(width, -1)
    reset, keep = (input_gates + hidden_gates).sigmoid().chunk(2, -1)
    return ((input_new + reset * hidden_new).tanh().lerp(state[0], keep),)


class Recurrent(Module):
    """What cells and layers share. The class gives the number of gates, and the step."""

    _gates: ClassVar[int]

    def __init__(self, input_size: int, hidden_size: int, bias: bool) -> None:
        self.input_size = arguments.size(self, "input_size", input_size)
        self.hidden_size = arguments.size(self, "hidden_size", hidden_size)
        self.bias = bias

    def reset_parameters(self) -> None:
        bound = 1 / math.sqrt(self.hidden_size)
        for parameter in self.parameters():
            init.uniform_(parameter, -bound, bound)

    def _step(self, from_input: Tensor, from_hidden: Tensor, state: State) -> State:
        raise NotImplementedError

    def _add_weights(
        self,
        suffix: str,
        inputs: int,
        outputs: int,
        dtype: DTypeLike | None,
        backend: BackendLike | None,
    ) -> None:
        rows = self._gates * self.hidden_size
        setattr(self, f"weight_ih{suffix}", blank(self, (rows, inputs), dtype, backend))
        setattr(self, f"weight_hh{suffix}", blank(self, (rows, outputs), dtype, backend))
        for name in (f"bias_ih{suffix}", f"bias_hh{suffix}"):
            setattr(self, name, blank(self, (rows,), dtype, backend) if self.bias else None)

    def _check_input(self, x: Tensor, *ranks: int) -> None:
        name = type(self).__name__
        check.kind(name, x, Float)
        if x.ndim not in ranks or x.shape[-1] != self.input_size:
            raise ValueError(
                f"{name}: expected {ranks[0]} or {ranks[1]} axes, the last of size "
                f"{self.input_size}, got shape {x.shape}"
            )

    def _start(self, x: Tensor, hx: Any, shapes: Sequence[Shape]) -> State:
        """The state that was given, as a tuple; or zeros."""
        if hx is None:
            return tuple(F.zeros(shape, dtype=x.dtype, backend=x.backend) for shape in shapes)
        state = tuple(hx) if isinstance(hx, tuple | list) else (hx,)
        for part in state:
            check.kind(type(self).__name__, part, Float)
        if [part.shape for part in state] != list(shapes):
            raise ValueError(
                f"{type(self).__name__}: for an input of shape {x.shape}, hx needs shape "
                f"{' and '.join(map(str, shapes))}, got {' and '.join(str(s.shape) for s in state)}"
            )
        return state


class _Cell(Recurrent):
    _states: ClassVar[int] = 1
    weight_ih: Tensor
    weight_hh: Tensor
    bias_ih: Tensor | None
    bias_hh: Tensor | None

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias)
        self._add_weights("", input_size, hidden_size, dtype, backend)
        self.reset_parameters()

    def forward(self, x: Tensor, hx: Tensor | Sequence[Tensor] | None = None) -> Any:
        """The next state, from ([batch,] input_size) and the last state, which defaults to 0."""
        self._check_input(x, 1, 2)
        state = self._start(x, hx, [(*x.shape[:-1], self.hidden_size)] * self._states)
        from_input = F.linear(x, self.weight_ih, self.bias_ih)
        state = self._step(from_input, F.linear(state[0], self.weight_hh, self.bias_hh), state)
        return state if len(state) > 1 else state[0]


class RNNCell(_Cell):
    """One step of an `RNN`."""

    _gates = 1

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: Nonlinearity = "tanh",
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.nonlinearity = check.choice("RNNCell", "nonlinearity", nonlinearity, "tanh", "relu")
        super().__init__(input_size, hidden_size, bias, dtype=dtype, backend=backend)

    def _step(self, from_input: Tensor, from_hidden: Tensor, state: State) -> State:
        return rnn_step(from_input, from_hidden, self.nonlinearity)


class LSTMCell(_Cell):
    """One step of an `LSTM`. Its state is the pair `(hidden, cell)`."""

    _gates, _states = 4, 2
    _step = staticmethod(lstm_step)


class GRUCell(_Cell):
    """One step of a `GRU`."""

    _gates = 3
    _step = staticmethod(gru_step)
