"""Bringing an op's tensor inputs together: scalars, dtypes, shapes, backends and tracking."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVarTuple, cast, overload

import numpy as np

from framework.api import check, donation
from framework.api import functional as F
from framework.api import tensor as tensor_module  # still loading: it binds the ops that use this
from framework.api.precision import Use, is_spoilt, wider
from framework.trait.dtypes import DType, Scalar, code_of, promoted, scalar_array
from framework.trait.kinds import Bool, Float, Int, Kind
from framework.trait.packages import kernel_of, shown_name
from framework.trait.registry import get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor
    from framework.trait.backend import Backend

# One kind for all the operands, or one for each. Operands with the same entry share a dtype.
Kinds: TypeAlias = type[Kind] | tuple[type[Kind], ...]
Inputs = TypeVarTuple("Inputs")
# The backend that runs an op, and each operand that must change, with the dtype that it needs.
Plan: TypeAlias = "tuple[Backend[Any], list[tuple[int, DType]]]"

_MAX_PLANS = 4096
_plans: dict[tuple[Any, ...], Plan] = {}


def unify(
    op: str, kinds: Kinds, *operands: Any, optional: tuple[int, ...] = (), numbers: Use = "exact"
) -> Sequence[Tensor[Any]]:
    """The inputs of an elementwise op, as tensors that a kernel can take.

    Python scalars become tensors, each kind is promoted to one dtype, the shapes are known to
    broadcast, and all are at the newest level of tracking. The positions in `optional` may be None.
    `numbers` says what becomes of a Python number that the tensors' dtype would spoil.
    """
    tensor_type = tensor_module.Tensor
    if len(operands) == 2 and type(kinds) is type:  # the commonest case by far: two of one form
        x, y = operands
        if type(x) is type(y) is tensor_type and x.backend is y.backend and x.dtype is y.dtype:
            if x.shape == y.shape and code_of(x.dtype) in kinds.codes:
                return operands
    # Working the rest out takes longer than a small kernel, and depends only on the operands' forms.
    key: tuple[Any, ...] = (kinds, optional)
    for x in operands:
        key += (x.backend, x.dtype, x.shape) if type(x) is tensor_type else (type(x),)
    plan = _plans.get(key)
    if plan is None:
        if any(type(getattr(x, "backend", None)) is donation.Offer for x in operands):
            gifts = donation.take_offers(operands)
            ready = unify(op, kinds, *operands, optional=optional, numbers=numbers)
            return donation.pass_on(op, gifts, ready)
        if len(_plans) > _MAX_PLANS:
            _plans.clear()
        plan = _plan(op, kinds, operands, optional)
        if any(type(x) is tensor_type for x in operands):  # else it follows the default backend
            _plans[key] = plan
    backend, changes = plan
    if not changes:
        return operands
    found = list(operands)
    for position, dtype in changes:
        x = operands[position]
        if type(x) is tensor_type:
            found[position] = _settle(x, dtype, backend)
        elif (number := _scalar(op, x, x == 0 and str(x), dtype, backend, numbers)) is not None:
            found[position] = number
        else:
            return _unify_wider(op, kinds, operands, optional, numbers, dtype)
    return found


def _unify_wider(
    op: str,
    kinds: Kinds,
    operands: tuple[Any, ...],
    optional: tuple[int, ...],
    numbers: Use,
    dtype: DType,
) -> Sequence[Tensor[Any]]:
    """As `unify`, with the Float tensors one dtype wider, and results rounded back to `dtype`."""
    from framework.api.rounding_back import RoundsBack  # which needs Tensor to have loaded

    floats = [getattr(x, "kind", None) is Float for x in operands]
    if not any(floats):  # numbers alone take the default dtype
        return unify(op, kinds, *operands, optional=optional, numbers="rounded")
    wide = [F.cast(x, wider(dtype)) if f else x for x, f in zip(operands, floats, strict=True)]
    found = unify(op, kinds, *wide, optional=optional, numbers=numbers)
    return [x if x is None else RoundsBack(x, dtype) for x in found]


@functools.lru_cache(maxsize=256, typed=True)
def _scalar(
    op: str, value: Any, zero: object, dtype: DType, backend: Backend[Any], use: Use
) -> Tensor[Any] | None:
    """None if it needs a wider dtype. `zero` only keeps 0.0 and -0.0 apart in the cache."""
    number = check.scalar(op, "an input", value)
    check.fits(op, number, dtype)
    if wider(dtype) != dtype and wider(dtype) in backend.dtypes and is_spoilt(number, dtype, use):
        return None
    return _constant(number, dtype, backend)


def _plan(op: str, kinds: Kinds, operands: tuple[Any, ...], optional: tuple[int, ...]) -> Plan:
    groups = kinds if isinstance(kinds, tuple) else (kinds,) * len(operands)
    dtypes: dict[type[Kind], DType] = {}
    tensors = []
    scalars: dict[int, Scalar] = {}
    for position, x in enumerate(operands):
        if type(x) is tensor_module.Tensor:
            _join_group(op, x, groups[position], dtypes)
            tensors.append(x)
        elif isinstance(x, float | int | np.generic):
            scalars[position] = check.scalar(op, "an input", x)
        elif x is not None or position not in optional:
            check.not_a_tensor(op, x)
    backend = _newest_backend(op, tensors) if tensors else get_backend()
    check.broadcast(op, *[x.shape for x in tensors])
    for position in scalars:
        if (group := groups[position]) not in dtypes:
            values = [value for index, value in scalars.items() if groups[index] is group]
            dtypes[group] = backend.default_dtype(_kind_of_scalars(values, group))
    _promote_across_groups(op, dtypes, tensors)
    changes = [
        (position, dtypes[group])
        for position, (x, group) in enumerate(zip(operands, groups, strict=True))
        if position in scalars
        or (x is not None and (x.backend, x.dtype) != (backend, dtypes[group]))
    ]
    return backend, changes


def _promote_across_groups(
    op: str, dtypes: dict[type[Kind], DType], tensors: list[Tensor[Any]]
) -> None:
    """An elementwise kernel computes in one dtype per kind, whichever groups have that kind."""
    for group, dtype in dtypes.items():
        alike = [x.dtype for x in tensors if _same_kind(x.dtype, dtype)]
        if alike:
            dtypes[group] = alike[0]
            for other in alike[1:]:
                dtypes[group] = _promote(op, dtypes[group], other)


def align(
    op: str,
    kinds: Kinds,
    *inputs: *Inputs,
    optional: tuple[int, ...] = (),
    lift: bool = True,
    promotes: bool = True,
) -> tuple[*Inputs]:
    """The inputs of an op that does not broadcast: tensors, lists of them, or None.

    As `unify`, less the scalars and shapes. With `lift=False` each tensor stays at its own level
    of tracking, which is all that a composite needs.
    """
    operands: tuple[Any, ...] = inputs
    if _are_aligned(kinds, operands, optional):
        return inputs
    groups = kinds if isinstance(kinds, tuple) else (kinds,) * len(operands)
    dtypes: dict[type[Kind], DType] = {}
    tensors = []
    gifts = []
    for position, operand in enumerate(operands):
        if operand is None and position in optional:
            continue
        for x in operand if isinstance(operand, Several) else (operand,):
            if type(getattr(x, "backend", None)) is donation.Offer:
                gifts += donation.take_offers([x])
            _join_group(op, x, groups[position], dtypes)
            tensors.append(x)
    backend = _newest_backend(op, tensors)

    level = backend if lift else None
    found: list[Any] = []
    for operand, group in zip(operands, groups, strict=True):
        if isinstance(operand, Several):
            found.append(
                [_settle(x, dtypes[group] if promotes else x.dtype, level) for x in operand]
            )
        elif operand is None:
            found.append(None)
        else:
            found.append(_settle(operand, dtypes[group] if promotes else operand.dtype, level))
    ready = donation.pass_on(op, gifts, found) if gifts and lift else found
    return cast("tuple[*Inputs]", tuple(ready))


def _are_aligned(kinds: Kinds, operands: tuple[Any, ...], optional: tuple[int, ...]) -> bool:
    """The commonest case by far: tensors of one backend and level, and one dtype for each kind."""
    tensor_type, first = tensor_module.Tensor, operands[0]
    if type(first) is not tensor_type:
        return False
    backend: object = first.backend
    dtypes: dict[type[Kind], DType] = {}
    for position, x in enumerate(operands):
        if type(x) is not tensor_type:
            if x is not None or position not in optional:
                return False
            continue
        group, dtype = kinds[position] if isinstance(kinds, tuple) else kinds, x.dtype
        if group not in dtypes and code_of(dtype) in group.codes:
            dtypes[group] = dtype
        elif dtype is not dtypes.get(group):
            return False
        if x.backend is not backend:
            return False
    return type(backend) is not donation.Offer


def broadcast_together(op: str, *inputs: *Inputs) -> tuple[*Inputs]:
    """The inputs of a reduction or a scan, expanded to one shape for its axes to refer to."""
    tensors: tuple[Any, ...] = inputs
    shape = check.broadcast(op, *[x.shape for x in tensors if x is not None])
    # An input that `align` lifted comes out of `expand` at its own level of tracking again.
    expanded = [
        x if x is None or x.shape == shape else _settle(F.expand(x, shape), x.dtype, x.backend)
        for x in tensors
    ]
    return cast("tuple[*Inputs]", tuple(expanded))


def run_kernel(op: str, *arguments: Any) -> Any:
    """A formula op on inputs that its API function has prepared, and would not take as they are.

    Once broadcast they lack their declared shapes, and once cast they may be cast again.
    """
    tensors = [x for x in arguments if type(x) is tensor_module.Tensor]
    backend = _newest_backend(shown_name(op), tensors)
    ready = [_settle(x, x.dtype, backend) for x in tensors]
    primitives = iter([x.primitive for x in ready])
    given = [next(primitives) if type(x) is tensor_module.Tensor else x for x in arguments]
    found = kernel_of(backend, op)(*given)
    return ready[0].wrap_all(found) if type(found) is tuple else ready[0].wrap(found)


class Several(list["Tensor[Any]"]):
    """An input that the signature says is a list, as opposed to a list given by mistake."""

    def __init__(self, op: str, name: str, items: Any) -> None:
        if not isinstance(items, tuple | list):
            raise TypeError(f"{op}: {name} must be a list of tensors, got {type(items).__name__}")
        if not items:
            raise ValueError(f"{op}: {name} must hold at least one tensor")
        super().__init__(items)


@overload
def as_tensor(
    op: str, value: Tensor[Any] | float, like: Tensor[Any] | float, kind: type[Kind] | None = None
) -> Tensor[Any]: ...
@overload
def as_tensor(
    op: str, value: Tensor[Any] | float | None, like: Tensor[Any], kind: type[Kind] | None = None
) -> Tensor[Any] | None: ...
def as_tensor(op: str, value: Any, like: Any, kind: type[Kind] | None = None) -> Any:
    """A Python number as a 0-d tensor beside `like`; anything else as it is.

    Its dtype is that of `like`, or the default one of `kind`. If `like` is a number too, it is Float.
    """
    if not isinstance(value, int | float | np.generic):
        return value
    number = check.scalar(op, "an input", value)
    if isinstance(like, int | float | np.generic):
        like = _constant(0, get_backend().default_dtype(Float), get_backend())
    check.kind(op, like, Kind)
    dtype = like.backend.default_dtype(kind) if kind else like.dtype
    check.fits(op, number, dtype)
    return _constant(number, dtype, like.backend.base)


def scalar_like(x: Tensor[Any], value: Scalar) -> Tensor[Any]:
    """A 0-d tensor with the dtype and backend of `x`."""
    return _constant(value, x.dtype, x.backend.base)


def _constant(value: Scalar, dtype: DType, backend: Backend[Any]) -> Tensor[Any]:
    base = backend.base
    x = wrap(base, base.from_host(scalar_array(value, dtype)))
    return x if backend.recorder is None else backend.recorder.lift(x)


def _join_group(op: str, x: Tensor[Any], group: type[Kind], dtypes: dict[Any, DType]) -> None:
    check.kind(op, x, group)
    known = dtypes.setdefault(group, x.dtype)
    if known is not x.dtype:
        dtypes[group] = _promote(op, known, x.dtype)


def _same_kind(first: DType, second: DType) -> bool:
    return code_of(first) == code_of(second) or code_of(first) + code_of(second) in ("iu", "ui")


def _promote(op: str, first: DType, second: DType) -> DType:
    if not _same_kind(first, second):
        remedy = ".float()" if "f" in code_of(first) + code_of(second) else ".int()"
        raise TypeError(f"{op}: cannot mix {first} with {second}; convert one with {remedy}")
    common = promoted(first, second)
    if not _same_kind(common, first):
        raise TypeError(f"{op}: no dtype holds both {first} and {second}; cast one of them")
    return common


def _kind_of_scalars(values: Sequence[Scalar], group: type[Kind]) -> type[Kind]:
    if "b" in group.codes and all(isinstance(value, bool) for value in values):
        return Bool
    if "i" in group.codes and all(isinstance(value, int) for value in values):
        return Int
    return {"f": Float, "i": Int, "b": Bool}[group.codes[0]]


def _newest_backend(op: str, tensors: Sequence[Tensor[Any]]) -> Backend[Any]:
    newest = tensors[0].backend
    for x in tensors:
        backend = x.backend
        if backend is newest:
            continue
        if backend.base is not newest.base:
            raise TypeError(
                f"{op}: got tensors on both {newest.base} and {backend.base}; "
                "move one with .to_backend(...)"
            )
        if backend.recorder and (
            not newest.recorder or backend.recorder.level > newest.recorder.level
        ):
            newest = backend
    return newest


def _settle(x: Tensor[Any], dtype: DType, backend: Backend[Any] | None) -> Tensor[Any]:
    if x.dtype is not dtype and x.dtype != dtype:
        x = F.cast(x, dtype)
    if backend is not None and backend.recorder and x.backend is not backend:
        x = backend.recorder.lift(x)
    return x


def wrap(backend: Backend[Any], primitive: Any) -> Tensor[Any]:
    """The tensor for a primitive of a backend that stores data."""
    return tensor_module.Tensor(backend, primitive)


def alias(x: Tensor[Any], backend: Backend[Any]) -> Tensor[Any]:
    """Another object for the primitive of `x`, which a later `x[i] = v` cannot reach."""
    other: Tensor[Any] = object.__new__(tensor_module.Tensor)
    other.backend = backend
    other.primitive = x.primitive
    other.dtype = x.dtype
    other.shape = x.shape
    other.sources = ()
    return other


def wrap_all(backend: Backend[Any], primitives: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([wrap(backend, primitive) for primitive in primitives])
