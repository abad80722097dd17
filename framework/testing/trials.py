"""The calls that an op is tried on: shapes, attributes and axes, filled with seeded data."""

from __future__ import annotations

import enum
import functools
import itertools
import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from framework.api.named_sizes import BATCH
from framework.api.tensor import Tensor
from framework.testing import serial_outcome, sizes
from framework.testing.compare import show
from framework.testing.description import Description, Example, Input
from framework.trait.dtypes import DTYPES, Array, DType, code_of, float_limits, highest, lowest
from framework.trait.registry import get_backend

Shapes = Mapping[str, Any]
T = TypeVar("T")

_BROADCAST_SHAPES = ((3, 1, 5), (4, 1), (5,), ())
# Rows of 70 are long enough for a kernel's vector loop, and leave a remainder.
_FOLD_SHAPES = ((7,), (3, 4, 5), (2, 1, 3), (3, 70), (70, 3), (), (0, 3), (2, 0))
_FURTHER_SHAPES = ((4, 4), (2, 4, 4), (2, 4, 6, 6), (2,), (3,), (4, 2), (4, 3))
_MAX_AXIS_CHOICES = 24
# For a loops op's Int inputs that have no domain, as they may well be indices or lengths.
_INDEX_DOMAINS = ((0, 4), (0, 2), (1, 2), (0, 1), (1, 1), (0, 0))


class Standing(enum.IntEnum):
    """How sure it is that the op should accept a trial."""

    GIVEN = 0  # the spec or the family asks for it: only the op's own checks may refuse it
    GUESSED = 1  # the harness made it up: any check may refuse it, and the reference may fail


@dataclass(frozen=True, eq=False)
class Trial:
    arrays: Mapping[str, Any]  # for each input an array, a list of them, or None
    attrs: Mapping[str, Any]
    standing: Standing = Standing.GIVEN
    raw: Mapping[str, Any] | None = None  # the arrays before `Input.prepare`
    _known: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """`work()`, kept with the trial: an op's checks and backends ask for the same answers."""
        if key not in self._known:
            self._known[key] = work()
        found: T = self._known[key]
        return found

    @property
    def arguments(self) -> dict[str, Any]:
        return {**self.arrays, **self.attrs}

    def flat(self) -> list[Array]:
        return [array for value in self.arrays.values() for array in as_list(value)]

    def mapped(self, change: Callable[[Array], Array]) -> Trial:
        return replace(self, arrays={k: map_arrays(change, v) for k, v in self.arrays.items()})

    def widened(self) -> Trial:
        """With each Float input in float64."""
        if all(code_of(x.dtype) != "f" or x.dtype == np.float64 for x in self.flat()):
            return self
        return self.once("widened", lambda: self.mapped(_widened))

    def __str__(self) -> str:
        return ", ".join(f"{name}={show(value)}" for name, value in self.arguments.items())


def _widened(x: Array) -> Array:
    return x.astype(np.float64) if code_of(x.dtype) == "f" else x


def as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def map_arrays(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list):
        return [change(item) for item in value]
    return None if value is None else change(value)


def quietly(
    formula: Callable[..., Any],
    op: Description,
    trial: Trial,
    copy: Callable[[Array], Array] = np.copy,
) -> Any:
    """Call a formula over NumPy from the spec's test table."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return formula(**{**op.defaults, **trial.mapped(copy).arrays, **trial.attrs})


def dtype_for(declared: Input, dtype: DType) -> DType:
    """An input's dtype in a test of `dtype`: that one, if the input can have it."""
    if code_of(dtype) in declared.codes:
        return dtype
    return DTYPES[{"f": "float32", "i": "int64", "b": "bool"}[declared.codes[0]]]


def _ordinary_part(low: float, high: float) -> tuple[float, float]:
    """Where a domain has no end, most trials stay near 0. `magnitudes` goes further."""
    if math.isinf(low):
        low = min(high - 8, -4)
    return low, high if math.isfinite(high) else max(low + 8, 4)


def sample(
    declared: Input, shape: Any, dtype: DType, random: np.random.Generator, ends: bool
) -> Array:
    """Random values from the input's domain; with `ends`, its limits are among them."""
    if code_of(dtype) == "b":
        return np.asarray(random.random(shape) < 0.5)
    if code_of(dtype) != "f":
        low, high = _ordinary_part(*declared.domain) if declared.domain else (-9, 9)
        low = min(max(math.ceil(low), lowest(dtype)), highest(dtype))
        high = max(min(math.floor(high), highest(dtype)), low)
        return np.asarray(random.integers(low, high, shape, dtype=dtype, endpoint=True))
    low, high = _ordinary_part(*declared.domain or (-math.inf, math.inf))
    low, high = max(low, lowest(dtype)), min(high, highest(dtype))
    values = np.asarray(low + (high / 2 - low / 2) * 2 * random.random(shape))
    if ends and declared.domain and values.size > 3:
        values.flat[random.choice(values.size, 2, replace=False)] = low, high
    return values.astype(dtype)


def prepared(op: Description, trial: Trial) -> Trial:
    """The trial whose raw arrays are those of `trial`."""
    arrays = dict(trial.arrays)
    for name, declared in op.inputs.items():
        if declared.prepare is not None and arrays[name] is not None:
            made = quietly(declared.prepare, op, replace(trial, arrays=arrays).widened())
            dtype = as_list(arrays[name])[0].dtype
            arrays[name] = map_arrays(partial(np.array, dtype=dtype), made)
    return replace(trial, arrays=arrays, raw=trial.arrays)


def make_trial(
    op: Description,
    shapes: Shapes,
    attrs: Mapping[str, Any],
    dtype: DType,
    standing: Standing = Standing.GIVEN,
    ends: bool = True,
) -> Trial | None:
    """None if the spec's `prepare` cannot do with shapes or attributes that were guessed."""
    filled = partial(_filled, op, shapes, attrs, dtype, standing, ends)
    free = [
        name
        for name, each in op.inputs.items()
        if code_of(dtype_for(each, dtype)) in "iu" and not (each.domain or each.prepare)
    ]
    if op.family == "loops" and free:
        is_data = any(op.inputs[name].group == op.main_group for name in free)
        for domain in [None] * is_data + [*_INDEX_DOMAINS]:
            trial = filled({name: replace(op.inputs[name], domain=domain) for name in free})
            if trial and serial_outcome.seems_valid(op, trial.arguments):
                return trial
    return filled({})


def _filled(
    op: Description,
    shapes: Shapes,
    attrs: Mapping[str, Any],
    dtype: DType,
    standing: Standing,
    ends: bool,
    narrowed: Mapping[str, Input],
) -> Trial | None:
    random = np.random.default_rng(len(str(shapes)) + len(str(attrs)))
    arrays: dict[str, Any] = {}
    for name, declared in {**op.inputs, **narrowed}.items():
        own = dtype_for(declared, dtype)
        each = [] if name not in shapes else shapes[name] if declared.many else [shapes[name]]
        made = [sample(declared, tuple(shape), own, random, ends) for shape in each]
        arrays[name] = None if name not in shapes else made if declared.many else made[0]
    try:
        return prepared(op, Trial(arrays, attrs, standing))
    except (ValueError, IndexError, TypeError):
        if standing is Standing.GIVEN:
            raise
        return None


def example_trial(op: Description, example: Example, dtype: DType) -> Trial | None:
    """None where the example's data is of another kind than `dtype`, or does not fit it."""
    arrays: dict[str, Any] = {}
    for name, declared in op.inputs.items():
        given = example.inputs.get(name)
        items = [] if given is None else given if declared.many else [given]
        data, own = [np.asarray(item) for item in items], dtype_for(declared, dtype)
        for array in (array for array in data if array.size):
            written = code_of(array.dtype)
            if written in declared.codes and written != code_of(own).replace("u", "i"):
                if declared.group == op.main_group:
                    return None
                own = DTYPES["float32"] if written == "f" else array.dtype
            if code_of(own) != "b" and not _fits(array, own):
                return None
        cast = [array.astype(own) for array in data]
        arrays[name] = None if given is None else cast if declared.many else cast[0]
    return Trial(arrays, {k: v for k, v in example.inputs.items() if k not in op.inputs})


def _fits(array: Array, dtype: DType) -> bool:
    outside = (array < lowest(dtype)) | (array > highest(dtype))
    if code_of(dtype) == "f":
        outside |= (array != 0) & (np.abs(array) < float_limits(dtype).tiny)
    return not np.any(np.isfinite(array) & outside)


def alike(op: Description, shape: tuple[int, ...]) -> Shapes:
    return {name: [shape, shape] if each.many else shape for name, each in op.inputs.items()}


def _row_shapes(op: Description) -> list[Shapes]:
    """Rows that fill a vector loop, with the later inputs as long as one, or one for each."""
    first = dict.fromkeys(list(op.inputs)[:1], (2, 3, 70))
    rests = ((70,), (3, 1)) if len(op.inputs) > 1 else ((70,),)
    return [{**alike(op, rest), **first} for rest in rests]


def _implied_shapes(op: Description) -> list[Shapes]:
    if op.family in ("reduction", "scan"):
        return [alike(op, shape) for shape in _FOLD_SHAPES]
    if not op.elementwise:
        sets = [alike(op, shape) for shape in ((3, 4), (5,), (2, 3, 4))] if op.inputs else [{}]
        return sets + _row_shapes(op) * op.by_rows
    names = list(op.inputs)
    sets = [alike(op, (3, 37)), alike(op, ()), {**alike(op, (1, 3)), names[-1]: (0, 3)}]
    for turn in range(min(len(names), 3) if len(names) > 1 else 0):
        sets.append({name: _BROADCAST_SHAPES[(i + turn) % 4] for i, name in enumerate(names)})
    return sets


def _takes(op: Description, shapes: Shapes, attrs: Mapping[str, Any]) -> bool:
    """Whether the op's own checks let such a call through. Any other error is for a test to show."""
    dtype, host = dtype_for(Input(op.main_group), DTYPES["float64"]), get_backend("numpy")
    for choice in axis_choices(op, shapes, attrs):
        if trial := make_trial(op, shapes, choice, dtype, Standing.GUESSED):
            tensors = trial.mapped(lambda x: cast(Any, Tensor(host, host.from_host(x)))).arrays
            try:
                with np.errstate(all="ignore"):
                    op.function(**tensors, **choice)
            except Exception as error:
                if serial_outcome.is_from_a_kernel(op, error):
                    if serial_outcome.excuses(serial_outcome.outcome(op, trial.arguments), error):
                        continue
                    return True
                own = str(error).startswith(f"{op.name.lstrip('_')}:")
                guessed = any(each.shape is None for each in op.inputs.values())
                if own and (guessed or not hasattr(error, "__notes__")):
                    if not isinstance(error, NotImplementedError):
                        continue
            return True
    return False


@functools.lru_cache(maxsize=4)
def _declared_sets(op: Description) -> list[tuple[Shapes, Standing]]:
    usual = [*op.shapes, *sizes.chosen_shapes(op, partial(_takes, op))]
    unusual: list[Shapes | None] = []
    for shapes in usual[:1]:
        for name in sizes.free_names(op, op.attrs[0]):
            unusual += [sizes.resized(op, shapes, op.attrs[0], name, size) for size in (1, 0)]
        unusual += [sizes.resized(op, shapes, op.attrs[0], BATCH, size) for size in ((1,), (0,))]
        usual += _without_optional(op, shapes)
    found = {str(shapes): (shapes, Standing.GUESSED) for shapes in (*usual, *unusual) if shapes}
    return list((found | {str(shapes): (shapes, Standing.GIVEN) for shapes in usual}).values())


def _without_optional(op: Description, shapes: Shapes) -> Iterator[Shapes]:
    optional = [name for name, each in op.inputs.items() if each.optional][:3]
    for count in range(1, len(optional) + 1):
        for absent in itertools.combinations(optional, count):
            yield {k: v for k, v in shapes.items() if k not in absent}


def shape_sets(op: Description) -> Iterator[tuple[Shapes, Standing]]:
    """The first is an ordinary one: nothing in it is empty or broadcast."""
    if op.declares_shapes and _declared_sets(op):
        yield from _declared_sets(op)
        return
    implied = _implied_shapes(op)
    if not op.takes_any_shape:
        given = list(op.shapes)
        yield from ((shapes, Standing.GIVEN) for shapes in given)
        yield from ((shapes, Standing.GUESSED) for shapes in ([] if given else implied))
        for shapes in (given or implied)[:2]:
            for size in sorted(sizes_in(shapes) - {0, 1}):
                yield resized(shapes, size, 1), Standing.GUESSED
                yield resized(shapes, size, 0), Standing.GUESSED
        yield from [(alike(op, ()), Standing.GUESSED)] if op.inputs else []
        return
    for shapes in (*implied, *op.shapes):
        unusual = not op.elementwise and any(0 in each or not each for each in shapes.values())
        yield shapes, Standing.GUESSED if unusual else Standing.GIVEN
    yield from ((shapes, Standing.GIVEN) for shapes in _without_optional(op, implied[0]))


def shapes_of(trial: Trial) -> Shapes:
    """Those of the raw arrays, from which `make_trial` would make such a trial again."""
    arrays = (trial.raw or trial.arrays).items()
    return {
        name: map_arrays(lambda x: x.shape, value) for name, value in arrays if value is not None
    }


def has_shapes(trial: Trial, shapes: Shapes) -> bool:
    return resized(shapes_of(trial), -1, -1) == resized(shapes, -1, -1)


def sizes_in(shapes: Shapes) -> set[int]:
    return {size for shape in shapes.values() for item in shape for size in as_list(item)}


def resized(shapes: Shapes, old: int, new: int) -> Shapes:
    """Equal sizes are taken to belong together, so all of them change."""

    def change(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [change(each) for each in item]
        return new if item == old else item

    return {name: change(shape) for name, shape in shapes.items()}


def _axis_values(form: str, ndim: int) -> list[Any]:
    rank = ndim + 1 if form == "NewDim" else max(ndim, 1)
    values: list[Any] = [*range(rank), -1, *([-rank] if rank > 1 else [])]
    if form == "Dims":
        values += [None, *([(0, -1)] if ndim > 1 else []), *([(1, 2), (2, 0, 1)] * (ndim > 2))]
    return values


def axis_choices(op: Description, shapes: Shapes, attrs: Mapping[str, Any]) -> list[dict[str, Any]]:
    """`attrs` with every value of the axes and of `keepdim` that it leaves open."""
    anchor = next((name for name, each in op.inputs.items() if not each.optional), None)
    if anchor is None:
        return [dict(attrs)]
    ndim = len(shapes[anchor][0] if op.inputs[anchor].many else shapes[anchor])
    options = {name: _axis_values(form, ndim) for name, form in op.axes.items()}
    for name, values in options.items():
        values.sort(key=lambda axis: op.by_rows and axis != -1)  # some checks take only the first
        if name in op.defaults and op.defaults[name] is None and None not in values:
            values.append(None)
    options |= {"keepdim": [False, True]} if "keepdim" in op.defaults else {}
    options = {name: values for name, values in options.items() if name not in attrs}
    choices = list(itertools.product(*options.values()))
    kept = _some_of(len(choices), _MAX_AXIS_CHOICES)
    kept = sorted({0, *kept}) if op.by_rows else kept
    return [{**attrs, **dict(zip(options, choices[index], strict=True))} for index in kept]


def attribute_sets(op: Description) -> Iterator[tuple[Mapping[str, Any], Standing]]:
    yield from ((attrs, Standing.GIVEN) for attrs in op.attrs)
    variations = dict(op.variations)
    if op.dtype_argument and not any(op.dtype_argument in attrs for attrs in op.attrs[1:]):
        variations[op.dtype_argument] = ["float64", "int32"]
    for name, values in variations.items():
        yield from (({**op.attrs[0], name: value}, Standing.GUESSED) for value in values)


def trials(op: Description, dtype: DType, ends: bool = True) -> tuple[Trial, ...]:
    """Each set of shapes with each set of attributes and each choice of axes."""
    return _kept_trials(op, dtype, ends or not any(each.domain for each in op.inputs.values()))


# Room for one op in every dtype, as its tests run together.
@functools.lru_cache(maxsize=2 * len(DTYPES))
def _kept_trials(op: Description, dtype: DType, ends: bool) -> tuple[Trial, ...]:
    return tuple(_new_trials(op, dtype, ends))


def _new_trials(op: Description, dtype: DType, ends: bool) -> Iterator[Trial]:
    for index, (shapes, by_shape) in enumerate(shape_sets(op)):
        for attrs, by_attrs in attribute_sets(op):
            if by_attrs is Standing.GUESSED and index > 1:
                continue
            for choice in axis_choices(op, shapes, attrs):
                if trial := make_trial(op, shapes, choice, dtype, max(by_shape, by_attrs), ends):
                    yield trial


def further_trials(op: Description, dtype: DType, ends: bool = True) -> Iterator[Trial]:
    """For an op that has no `test.shapes` and refuses the usual ones, as a square matrix's does."""
    for shape, attrs in itertools.product(_FURTHER_SHAPES, op.attrs):
        for choice in axis_choices(op, shapes := alike(op, shape), attrs):
            if trial := make_trial(op, shapes, choice, dtype, Standing.GUESSED, ends):
                yield trial
    if not any(declared.prepare for declared in op.inputs.values()):
        for example in op.examples:
            if trial := example_trial(op, example, dtype):
                yield replace(trial, standing=Standing.GUESSED)


def spread_out(items: list[Trial], most: int) -> list[Trial]:
    """The first, and a fixed random choice of the others."""
    return items[:1] + [items[index + 1] for index in _some_of(max(len(items) - 1, 0), most - 1)]


@functools.cache
def _some_of(count: int, most: int) -> list[int]:
    return sorted(np.random.default_rng(0).permutation(count)[:most].tolist())
