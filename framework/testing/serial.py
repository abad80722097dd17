"""Running the body of a loops op as plain serial Python, in float64.

This shares no code with the compiler, so it shows what the generated kernels should give.
"""

from __future__ import annotations

import ast
import functools
import math
import operator
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np

from framework.api.named_sizes import BATCH, check_sizes, declared
from framework.testing.serial_numbers import OPERATORS, Function, elementwise
from framework.trait import kinds
from framework.trait.dtypes import (
    DTYPES,
    Array,
    DType,
    Shape,
    code_of,
    epsilon,
    highest,
    kind_of,
    lowest,
    working_dtype,
)

# What a body raises for arguments that it cannot take.
REFUSALS = (IndexError, ValueError, ZeroDivisionError)


class TooLong(Exception):
    """The loops took more turns than they were given."""


class IntOverflow(Exception):
    """An Int left its dtype. Python goes on where a kernel wraps, so there is no one answer."""


@dataclass(frozen=True)
class Settings:
    float_dtype: DType = DTYPES["float64"]  # only for `epsilon`, `lowest` and `highest`
    int_dtype: DType = DTYPES["int64"]
    most_turns: int = 5_000_000
    rounding: Callable[[float], float] | None = None  # applied to each step's result
    # Gives the value of a `min` or a `max` of Floats, from the candidates and the extreme one.
    choose: Callable[[list[Any], float], float] | None = None


@dataclass(frozen=True)
class Run:
    results: list[Array]  # in float64, int64 or bool
    turns: int  # of all loops and generators together


@dataclass(frozen=True)
class Program:
    """A body with its signature. Shapes are as they stand between the brackets."""

    body: str
    inputs: Mapping[str, str | None]
    results: Mapping[str, tuple[str, str]]  # the kind, such as "Float", and the shape
    package: str = ""  # whose ops the body may call too

    def sizes(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        shaped = {name: text for name, text in self.inputs.items() if text is not None}
        texts = [*shaped.values(), *(text for _, text in self.results.values())]
        names = [name for text in texts for name in declared(text).names]
        known = {name: arguments[name] for name in names if name in arguments}
        forms, shapes = [], []
        for name, text in shaped.items():
            given = arguments.get(name)
            for array in [] if given is None else given if isinstance(given, list) else [given]:
                forms.append(f"{name}[{text}]")
                shapes.append(array.shape)
        found = check_sizes("serial", ", ".join(forms), *shapes, **known) if forms else known
        return {BATCH: (), **dict.fromkeys(names, 0), **found}

    def run(self, arguments: Mapping[str, Any], settings: Settings | None = None) -> Run:
        """`arguments` has arrays for the inputs, or None for absent ones, and the attributes."""
        machine, sizes = _Machine(settings or Settings()), self.sizes(arguments)
        code, used = _compiled(self.body)
        shared = {
            **machine.names(used, self.package),
            **sizes,
            **dict.fromkeys(self.inputs),
            **arguments,
        }
        results: dict[str, Array] = {
            name: np.zeros(declared(text).at(sizes), _WIDEST[kind])
            for name, (kind, text) in self.results.items()
        }
        texts = {**self.inputs, **{name: text for name, (_, text) in self.results.items()}}
        arrays = {name: shared[name] for name in self.inputs if shared[name] is not None} | results
        for item in machine.turns(np.ndindex(sizes[BATCH])):
            at = {name: item if (texts[name] or "").startswith(BATCH) else () for name in arrays}
            cells = {name: machine.cells(x, at[name]) for name, x in arrays.items()}
            with np.errstate(all="ignore"):
                exec(code, shared | cells)
            for name, result in results.items():
                result[at[name]] = np.reshape(cells[name].values, cells[name].shape)
        return Run(list(results.values()), machine.taken)


_WIDEST = {"Float": np.float64, "Int": np.int64, "Bool": np.bool_}


class _Cells:
    """An array that takes only whole elements, at indices from 0."""

    def __init__(self, values: list[Any], shape: Shape, dtype: DType, convert: Function) -> None:
        self.values, self.shape, self.dtype, self._convert = values, shape, dtype, convert
        self.ndim = len(shape)

    def _offset(self, key: Any) -> int:
        indices, offset = key if type(key) is tuple else (key,), 0
        if len(indices) != self.ndim:
            raise TypeError(f"{key} is not one element of shape {self.shape}")
        for index, size in zip(indices, self.shape, strict=True):
            if not 0 <= operator.index(index) < size:
                raise IndexError(f"index {key} is outside shape {self.shape}")
            offset = offset * size + index
        return offset

    def __getitem__(self, key: Any) -> Any:
        return self.values[self._offset(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.values[self._offset(key)] = self._convert(value)

    def __len__(self) -> int:
        return self.shape[0]


def _indices(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Lazily, as a size may be a huge number from a tensor."""
    if not sizes:
        yield ()
    elif min(sizes) > 0:
        yield from ((*front, last) for front in _indices(sizes[:-1]) for last in range(sizes[-1]))


def _sizes(given: tuple[Any, ...]) -> tuple[int, ...]:
    return tuple(given[0] if len(given) == 1 and isinstance(given[0], tuple | list) else given)


class _Machine:
    """The functions that a body calls, under one run's settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.taken = settings, 0
        self.least, self.greatest = lowest(settings.int_dtype), highest(settings.int_dtype)
        self.converters: dict[str, Function] = {"f": float, "b": bool}
        self.converters |= dict.fromkeys("iu", self.to_int)

    def names(self, used: Iterable[str], package: str) -> dict[str, Any]:
        library = {name: op for name in used if (op := elementwise(name, package))} | {
            **{each.__name__: each for each in (abs, all, any, bool, float, len, range, reversed)},
            **{name: getattr(kinds, name) for name in _WIDEST},
            "pi": math.pi,
            "inf": math.inf,
            "nan": math.nan,
            "int": self.to_int,
            "cast": lambda x, dtype: self.converters[code_of(self.dtype(dtype))](x),
            "detach": lambda x: x,
            "numel": lambda x: len(x.values),
            "zeros": self.zeros,
            "ndindex": lambda *sizes: _indices(_sizes(sizes)),
            "sum": self.sum,
            "min": functools.partial(self.extreme, min),
            "max": functools.partial(self.extreme, max),
            "epsilon": lambda x: epsilon(self.dtype(x)),
            "lowest": lambda x: lowest(self.dtype(x)),
            "highest": lambda x: highest(self.dtype(x)),
            "working_dtype": working_dtype,
        }
        # No name in a spec can start with a dot.
        hidden = {**library, **OPERATORS, "turns": self.turns, "step": self.step}
        hidden |= {"dtype": self.dtype, "kind": lambda x: kind_of(self.dtype(x))}
        return {"__builtins__": {}, **library, **{f".{name}": x for name, x in hidden.items()}}

    def spend(self, turns: int) -> None:
        self.taken += turns
        if self.taken > self.settings.most_turns:
            raise TooLong(f"more than {self.settings.most_turns} turns")

    def turns(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.spend(1)
            yield item

    def step(self, value: Any) -> Any:
        if type(value) is float:
            return self.settings.rounding(value) if self.settings.rounding else value
        if type(value) is int and not self.least <= value <= self.greatest:
            raise IntOverflow(f"{value} does not fit {self.settings.int_dtype}")
        return value

    def to_int(self, x: Any) -> int:
        return 0 if x != x else int(min(max(x, self.least), self.greatest))

    def dtype(self, of: Any) -> DType:
        """Of an array, a number or a kind; or a dtype itself, or its name."""
        if isinstance(of, _Cells):
            return self.settings.float_dtype if code_of(of.dtype) == "f" else of.dtype
        if of is kinds.Bool or isinstance(of, bool):
            return DTYPES["bool"]
        if of is kinds.Int or isinstance(of, int):
            return self.settings.int_dtype
        is_float = of is kinds.Float or isinstance(of, float)
        return self.settings.float_dtype if is_float else np.dtype(of)

    def cells(self, array: Any, item: tuple[int, ...]) -> Any:
        if isinstance(array, list):
            return [self.cells(each, item) for each in array]
        part = np.asarray(array[item])
        return _Cells(
            part.ravel().tolist(), part.shape, part.dtype, self.converters[code_of(part.dtype)]
        )

    def zeros(self, *sizes: Any, dtype: Any = kinds.Float) -> _Cells:
        shape, dtype = _sizes(sizes), self.dtype(dtype)
        if min(shape, default=0) < 0:
            raise ValueError(f"no array has shape {shape}")
        self.spend(math.prod(shape))
        convert = self.converters[code_of(dtype)]
        return _Cells([convert(0)] * math.prod(shape), shape, dtype, convert)

    def sum(self, terms: Iterable[Any], start: Any = 0) -> Any:
        return functools.reduce(lambda total, term: self.step(total + term), terms, start)

    def extreme(self, pick: Function, *given: Any, default: Any = None) -> Any:
        values = list(given[0] if len(given) == 1 else given)
        if not values:
            if default is None:
                raise ValueError(f"{pick.__name__} of nothing")
            return default
        if float not in map(type, values):
            return pick(values)
        if any(map(math.isnan, values)):
            return math.nan
        best = float(pick(values))
        return self.settings.choose(values, best) if self.settings.choose else best


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(f".{name}", ast.Load()), list(arguments), [])


class _Rewriter(ast.NodeTransformer):
    """Routes through the machine whatever Python would do otherwise, or would not count."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = type(node.op).__name__
        return _call("step", _call(name, node.left, node.right) if name in OPERATORS else node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Invert):
            return _call("Invert", node.operand)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        before = ast.parse(ast.unparse(node.target), mode="eval").body
        plain = ast.Assign([node.target], ast.BinOp(before, node.op, node.value))
        return self.visit(ast.copy_location(plain, node))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return _call(node.attr, node.value) if node.attr in ("dtype", "kind") else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if isinstance(node.func, ast.Attribute):
            node.args.insert(0, node.func.value)
            node.func = ast.Name(f".{name}", ast.Load())
        return node if name in _EXACT or not elementwise(name) else _call("step", node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _call("turns", node.iter)
        return node

    visit_comprehension = visit_For


# Ops that round nothing.
_EXACT = frozenset("abs ceil clamp floor max maximum min minimum relu round trunc where".split())


@functools.lru_cache(maxsize=64)
def _compiled(body: str) -> tuple[CodeType, frozenset[str]]:
    """The code, and the names in it that may be ops."""
    tree = ast.parse(textwrap.dedent(body))
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    used = frozenset(getattr(each, "id", None) or getattr(each, "attr", "") for each in called)
    rewritten = ast.fix_missing_locations(_Rewriter().visit(tree))
    return compile(rewritten, "<forward>", "exec"), used
