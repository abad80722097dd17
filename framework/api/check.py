"""Checks on the arguments of ops. Each takes the op's name first, to put in its message.

A check on an attribute returns the value in the one form that kernels get.
"""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

import numpy as np

from framework.trait.dtypes import DTYPES, DType, Scalar, Shape, code_of, highest, lowest
from framework.trait.kinds import KIND_OF_CODE, Bool, Float, Int, Kind
from framework.trait.shapes import broadcast_pair

if TYPE_CHECKING:
    from framework.api.donation import Offer
    from framework.api.tensor import Tensor
    from framework.trait.backend import Backend

T = TypeVar("T")

_INT_LIMIT = 2**63
_CONVERSIONS = {"f": ".float()", "i": ".int()", "b": ".bool()"}
_PYTHON_TYPES: dict[object, type[Kind]] = {float: Float, int: Int, bool: Bool}


def kind(op: str, x: Tensor[Any], expected: type[Kind]) -> None:
    """`x` is a tensor of the expected kind."""
    try:
        # Asking for `backend` keeps arrays out at less cost than isinstance.
        if x.backend.is_offer:
            cast("Offer", x.backend).address(op)
        if code_of(x.dtype) in expected.codes:
            return
    except AttributeError:
        not_a_tensor(op, x)
    raise TypeError(
        f"{op}: expected a tensor of kind {expected.label}, got {x.kind.label} ({x.dtype}); "
        f"convert it with {_CONVERSIONS[expected.codes[0]]}"
    )


def untracked(op: str, name: str, x: Any) -> None:
    """Nothing records `x`, an input that gets no gradient. Under `no_grad` nothing does."""
    for each in x if isinstance(x, list) else () if x is None else (x,):
        while (recorder := each.backend.recorder) is not None:
            if recorder.tracks and recorder.lower(each.primitive).backend is each.backend:
                raise ValueError(
                    f"{op}: {name} is tracked, but this op has no gradient for it; pass it detached"
                )
            each = recorder.untrack(each)


def not_a_tensor(op: str, value: object) -> NoReturn:
    remedy = "make one with fw.tensor(...)"
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        # `fw.tensor` cannot read from a GPU, and PyTorch exports nothing that it tracks.
        source = "x.detach()" if getattr(value, "requires_grad", False) else "x"
        remedy = f"convert it with fw.from_dlpack({source})"
    elif isinstance(value, tuple | list) and any(hasattr(item, "primitive") for item in value):
        # `fw.tensor` would take these, and cut them off from their gradients.
        remedy = "pick one of the tensors in it, or join them with fw.stack"
    elif value is None or isinstance(value, str | dict) or callable(value):
        remedy = "check the order of the arguments, and what gave this one"
    raise TypeError(f"{op}: expected a Tensor, got {type_name(value)}; {remedy}") from None


def type_name(value: object) -> str:
    """With its library, as other libraries have a `Tensor` too."""
    library = type(value).__module__.partition(".")[0]
    name = type(value).__name__
    return name if library in ("builtins", "framework", "__main__") else f"{library}.{name}"


def holds(op: str, condition: object, text: str, /, **values: object) -> None:
    """One of the spec's `requires` is true. A tensor among the values is shown by its shape."""
    if not condition:
        shown = ", ".join(
            f"{name} of shape {value.shape}" if hasattr(value, "shape") else f"{name} = {value!r}"
            for name, value in values.items()
        )
        raise ValueError(f"{op}: needs {text}, got {shown}")


def _wrong_type(op: str, name: str, expected: str, value: object) -> NoReturn:
    got = "a Tensor" if hasattr(value, "backend") else repr(value)
    if hasattr(value, "__dlpack__") and not hasattr(value, "backend"):
        got = f"a {type_name(value)}"
    raise TypeError(f"{op}: {name} must be {expected}, got {got}")


def _is_int(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def integer(op: str, name: str, value: Any) -> int:
    """A Python or NumPy int, or a 0-d Int tensor such as `lengths.max()`."""
    if type(value) is not int and not _is_int(value):
        if not hasattr(value, "backend") or value.shape or code_of(value.dtype) not in Int.codes:
            _wrong_type(op, name, "an int", value)
        value = value.item()
    if not -_INT_LIMIT <= value < _INT_LIMIT:
        raise ValueError(f"{op}: {name} = {value} does not fit in 64 bits")
    return operator.index(value)


def number(op: str, name: str, value: Any) -> float:
    if type(value) is float:
        return value
    is_float = (
        code_of(value.dtype) == "f" if isinstance(value, np.generic) else isinstance(value, float)
    )
    if not is_float and not _is_int(value):
        _wrong_type(op, name, "a number", value)
    _within_floats(op, name, value)
    return float(value)


def _within_floats(op: str, name: str, value: object) -> None:
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        raise OverflowError(
            f"{op}: {name} has {value.bit_length()} bits, out of range for float32 and float64"
        )


def flag(op: str, name: str, value: Any) -> bool:
    if value is not True and value is not False and not isinstance(value, np.bool):
        _wrong_type(op, name, "True or False", value)
    return bool(value)


def text(op: str, name: str, value: Any) -> str:
    if not isinstance(value, str):
        _wrong_type(op, name, "a str", value)
    return value


def scalar(op: str, name: str, value: Any) -> Scalar:
    plain = value.item() if isinstance(value, np.generic) else value
    if not isinstance(plain, int | float):
        _wrong_type(op, name, "a number or a bool", value)
    _within_floats(op, name, plain)
    return plain


def fits(op: str, value: Scalar, dtype: DType) -> None:
    """A Python scalar can stand for a value of `dtype` without changing kind or wrapping."""
    code = code_of(dtype)
    if isinstance(value, bool):
        accepted = code == "b"
    else:
        accepted = code == "f" or (code != "b" and isinstance(value, int))
    if not accepted:
        # Converting the tensor to suit a bool would lose its values.
        conversion = ".int()" if isinstance(value, int) else ".float()"
        remedy = f"convert the tensor with {conversion}"
        if isinstance(value, bool):
            remedy = f"write {int(value)}"
        elif code == "b" and value in (0, 1):
            remedy = f"write {bool(value)}, or {remedy}"
        raise TypeError(
            f"{op}: cannot mix {KIND_OF_CODE[code].label} ({dtype}) with {value!r}; {remedy}"
        )
    if isinstance(value, int) and not 0 <= value < 128:
        # An int past a Float dtype's range is infinite there, if it is a Python float at all.
        limits = DTYPES["float64"] if code == "f" else dtype
        if not lowest(limits) <= value <= highest(limits):
            raise OverflowError(f"{op}: {value} is out of range for {dtype}")


def choice(op: str, name: str, value: T, *options: object) -> T:
    if not isinstance(value, str | int | None) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{op}: {name} must be one of {listed}, got {value!r}")
    return value


def integers(op: str, name: str, value: Any) -> tuple[int, ...]:
    if type(value) is tuple:  # as one op passes them to another
        for item in value:
            if type(item) is not int or not -_INT_LIMIT <= item < _INT_LIMIT:
                break
        else:
            return value
    if not isinstance(value, tuple | list | range):
        _wrong_type(op, name, "a sequence of ints", value)
    return tuple([integer(op, name, item) for item in value])


def numbers(op: str, name: str, value: Any) -> tuple[float, ...]:
    if not isinstance(value, tuple | list | range):
        _wrong_type(op, name, "a sequence of numbers", value)
    return tuple([number(op, name, item) for item in value])


def sizes(op: str, name: str, value: Any) -> tuple[int | None, ...]:
    if not isinstance(value, tuple | list | range):
        _wrong_type(op, name, "a sequence of ints or None", value)
    return tuple([None if item is None else integer(op, name, item) for item in value])


def integer_lists(op: str, name: str, value: Any) -> tuple[tuple[int, ...], ...]:
    if not isinstance(value, tuple | list):
        _wrong_type(op, name, "sequences of ints", value)
    return tuple([integers(op, name, item) for item in value])


def one_of(op: str, name: str, value: Any, *alternatives: Any) -> Any:
    """An attribute with a union type. An alternative is one of the checks here, or a literal."""
    for alternative in alternatives:
        if callable(alternative):
            try:
                return alternative(op, name, value)
            except TypeError:
                continue
        if type(value) is type(alternative) and value == alternative:
            return value
    wording: dict[object, str] = {
        **{integer: "an int", integers: "a sequence of ints", flag: "a bool", text: "a str"},
        **{number: "a number", numbers: "a sequence of numbers", scalar: "a number"},
        **{sizes: "a sequence of ints or None", integer_lists: "sequences of ints"},
    }
    _wrong_type(op, name, " or ".join(wording.get(a, repr(a)) for a in alternatives), value)


def spread(op: str, name: str, args: tuple[Any, ...], keyword: Any) -> Any:
    """The items of a `*name` argument: given one by one, as one sequence, or by keyword."""
    if keyword is not None:
        if args:
            raise TypeError(f"{op}: got {name} both by position and by keyword")
        args = (keyword,)
    return args[0] if len(args) == 1 and isinstance(args[0], tuple | list | range) else args


def dim(op: str, value: Any, ndim: int) -> int:
    """One axis, counted from the front. As in PyTorch, a 0-d tensor accepts 0 and -1."""
    if type(value) is not int and not _is_int(value):  # no tensor: `max(x, y)` must be refused
        _wrong_type(op, "a dim", "an int", value)
    axis = operator.index(value)
    rank = ndim or 1
    if not -rank <= axis < rank:
        raise IndexError(f"{op}: dim {axis} is out of range [{-rank}, {rank - 1}]")
    return axis % rank


def dims(op: str, value: Any, ndim: int) -> tuple[int, ...]:
    """An axis, several, or None for all, as distinct axes in the order given."""
    if value is None:
        return tuple(range(ndim))
    given = value if isinstance(value, tuple | list | range) else (value,)
    axes = tuple([dim(op, item, ndim) for item in given])
    if len(set(axes)) < len(axes):
        raise ValueError(f"{op}: dims {tuple(given)} name an axis twice")
    if ndim and not axes:
        raise ValueError(f"{op}: got no dims; name some, or pass None for all of them")
    return axes if ndim else ()


def dtype(op: str, value: Any, backend: Backend[Any], expected: type[Kind] = Kind) -> DType:
    """A dtype that the backend has. A kind, such as `Int`, means its default dtype there."""
    if isinstance(value, type):
        value = _PYTHON_TYPES.get(value, value)
        if value in (Float, Int, Bool):
            value = backend.default_dtype(value)
    if isinstance(value, np.dtype) and code_of(value) in expected.codes and value in backend.dtypes:
        return value
    if type(value) is str:
        name = value
    elif isinstance(value, np.dtype):
        name = value.name
    elif isinstance(value, type) and issubclass(value, np.generic):
        name = np.dtype(value).name
    else:
        _wrong_type(op, "dtype", 'a dtype or its name, such as "float32"', value)
    if name not in DTYPES:
        raise TypeError(f"{op}: there is no dtype {name!r}; choose from {', '.join(DTYPES)}")
    if (found := DTYPES[name]) not in backend.dtypes:
        raise TypeError(f"{op}: the {backend.base.name} backend has no {found}")
    if code_of(found) not in expected.codes:
        raise TypeError(f"{op}: dtype must be of kind {expected.label}, got {found}")
    return found


def broadcast(op: str, *shapes: Sequence[int]) -> Shape:
    """The shape that all of `shapes` broadcast to."""
    result: Shape = ()
    for shape in shapes:
        joined = broadcast_pair(result, tuple(shape))
        if joined is None:
            listed = " and ".join(str(tuple(shape)) for shape in shapes)
            raise ValueError(f"{op}: cannot broadcast {listed}")
        result = joined
    return result


def not_empty(op: str, x: Tensor[Any], axes: int | Sequence[int]) -> None:
    """A reduction with no identity has something to reduce."""
    chosen = (axes,) if isinstance(axes, int) else axes
    if x.ndim and math.prod([x.shape[axis] for axis in chosen]) == 0:
        raise ValueError(f"{op}: cannot reduce an empty axis: shape {x.shape}, dim {axes}")
