"""Fusion: a backend that wraps another, and runs its chains of formula ops as single kernels."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, cast

from framework.fusion import donating
from framework.fusion.deferring import Deferrer
from framework.fusion.graph import Value
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape
from framework.trait.records import record_of, trait_method
from framework.trait.registry import BackendLike, get_backend, wrappers
from framework.trait.stand_ins import Call, FoldCall, describer
from framework.trait.widening import Widened

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

Method = Callable[..., Any]

_SEQUENCES = (list, tuple)
_COMPILED = ("__forward", "__backward", "__second")


class Fusion(Backend[Value]):
    """Puts off elementwise ops and reductions, and computes a chain of them in one pass.

    Each backend has one Fusion for each `min_size`. `"fusion:numba"` names `Fusion("numba")`.

    Args:
        backend: The one that stores the data. If it cannot fuse, it runs every op on its own.
        min_size: Ops on fewer elements run at once. Default: where the backend starts to gain.
    """

    has_array_attributes = True
    # Private names are mangled, since any plain one, such as `inner`, may become the name of an op.
    __inner: Backend[Any]
    __deferrer: Deferrer | None
    __instances: ClassVar[dict[tuple[Backend[Any], int | None], Fusion]] = {}

    def __new__(cls, backend: BackendLike | None = None, *, min_size: int | None = None) -> Fusion:
        if min_size is not None and (type(min_size) is not int or min_size < 2):
            raise ValueError(f"Fusion: min_size must be an int of at least 2, not {min_size!r}")
        inner = get_backend(backend)
        if isinstance(inner, Fusion):
            if min_size is None:
                return inner
            inner = inner.__inner
        if (inner, min_size) not in cls.__instances:
            made: Fusion = super().__new__(cls)
            made.__set_up(inner, min_size)
            # Two threads may get here together; both must end up with the same instance.
            cls.__instances.setdefault((inner, min_size), made)
        return cls.__instances[inner, min_size]

    def __init__(self, backend: BackendLike | None = None, *, min_size: int | None = None) -> None:
        """Python calls this on a known instance too, so `__new__` does the work."""

    def __set_up(self, inner: Backend[Any], min_size: int | None) -> None:
        super().__init__()
        self.__inner = inner
        self.name = f"fusion:{inner.name}"
        self.dtypes, self.large_size = inner.dtypes, inner.large_size
        self.__deferrer, casts = None, dict[str, Method]()
        if hasattr(inner, "fuser"):
            fuser = inner.fuser()
            deferrer = self.__deferrer = Deferrer(inner, fuser, min_size or fuser.min_size)
            casts["cast"] = _first_of(deferrer.cast, self.__forwarding(inner.cast))
            casts["_reshape"] = _first_of(deferrer.reshape, self.__forwarding(inner._reshape))
            casts["_expand"] = deferrer.expand
            self.defers = True
        # Each instance has methods of its own, made for the backend that it wraps.
        names = [*self.package_methods, *(name for name in dir(inner) if name.endswith(_COMPILED))]
        own = self.__own_methods(inner, names) | casts
        self.__forwarded = {*names} - own.keys()
        for name in names:
            setattr(self, name, own.get(name) or self.__forwarding(getattr(inner, name)))

    def _find_ops(self, package: str) -> Any:
        inner = self.__inner.ops_of(package)
        names = inner.package_methods
        forwarded = {name: self.__forwarding(getattr(inner, name)) for name in names}
        return SimpleNamespace(
            package_methods=names, **forwarded | self.__own_methods(inner, names)
        )

    def __own_methods(self, inner: Any, names: Sequence[str]) -> dict[str, Method]:
        """For those of the inner methods that are more than passed on."""
        own, deferrer = dict[str, Method](), self.__deferrer
        for name in names:
            kernel, record = getattr(inner, name), record_of(inner, name.removesuffix("__backward"))
            if getattr(kernel, "__func__", kernel) is trait_method(inner, name):
                # A composite that has no kernel here runs its body, which may extend its inputs' chains.
                own[name] = _no_kernel
            elif deferrer and record and record.family not in ("composite", "loops"):
                describe = describer(inner, name, deferrer.fuser)
                if name.endswith("__backward") and record.results == 1:
                    own[name] = self.__fusing_gradient(kernel, describe, deferrer)
                elif describe:
                    own[name] = self.__fusing(kernel, describe, deferrer)
        return own

    def __forwarding(self, kernel: Method) -> Method:
        return lambda *arguments: self.__wrap(kernel(*self.__unwrap(arguments)))

    def __fusing_gradient(
        self, kernel: Method, describe: Method | None, deferrer: Deferrer
    ) -> Method:
        """A large gradient joins a chain: as one step if its kernel is one, and else by its rule."""
        forward = self.__forwarding(kernel)

        def method(wanted: Sequence[Shape | None], *rest: Any) -> Any:
            if _is_small(wanted, rest[0], deferrer.min_size):
                return forward(wanted, *rest)
            call = describe and describe(wanted, *rest)
            result = deferrer.apply(call.function, call.operands) if type(call) is Call else None
            return None if result is None else [result]

        return method

    def __fusing(self, kernel: Method, describe: Method, deferrer: Deferrer) -> Method:
        forward, min_size = self.__forwarding(kernel), deferrer.min_size

        def method(*arguments: Any) -> Any:
            if _are_small(arguments, min_size):
                return forward(*arguments)
            if type(arguments[0]) is Widened:
                wide = deferrer.widened(arguments[0])
                call = None if wide is None else describe(wide, *arguments[1:])
                del wide
            else:
                call = describe(*arguments)
            result = None
            if type(call) is Call:
                result = deferrer.apply(call.function, call.operands)
            elif type(call) is FoldCall:
                result = deferrer.fold(call)
            del call  # a cast that is still wanted would be stored with its input
            return forward(*arguments) if result is None else result

        return method

    def __wrap(self, data: Any) -> Any:
        if data is None:
            return None
        if isinstance(data, _SEQUENCES):
            return tuple(map(self.__wrap, data))
        inner = self.__inner
        if inner.has_array_attributes:
            return Value(data, data.shape, data.dtype)
        return Value(data, inner.shape_of(data), inner.dtype_of(data))

    def __unwrap(self, arguments: Any) -> list[Any]:
        found = []
        for x in arguments:
            if type(x) is Value:
                if x.data is None:
                    self.__settle(arguments)
                x = x.data
            elif isinstance(x, _SEQUENCES) and x and type(x[0]) is Value:
                x = self.__unwrap(x)
            elif type(x) is Widened:
                x = Widened(self.__unwrap([x.source])[0], x.dtype, x.shape)
            found.append(x)
        return found

    def __settle(self, arguments: Any) -> None:
        if self.__deferrer is not None:
            self.__deferrer.settle([x for x in arguments if type(x) is Value])

    def compute(self, *tensors: Tensor[Any]) -> None:
        """Compute these now, in as few kernels as they fit in. Reading values never needs this."""
        for x in tensors:
            if getattr(getattr(x, "backend", None), "base", None) is not self:
                found = f"one on {x.backend.base}" if hasattr(x, "backend") else type(x).__name__
                raise TypeError(f"compute: expected tensors on {self}, got {found}")
        self.__settle([x.detach().primitive for x in tensors])

    def synchronize(self) -> None:
        if self.__deferrer is not None:
            self.__deferrer.backlog.compute(self.__deferrer.backlog.pending())
        self.__inner.synchronize()

    def release_memory(self) -> None:
        self.__inner.release_memory()

    def is_sole_holder(self, tensor: Any) -> bool:
        return donating.is_sole_holder(self.__inner, tensor)

    def run_with_offer(self, op: str, arguments: tuple[Any, ...]) -> Any:
        """A deferred op claims nothing: it just keeps its inputs until it has run."""
        if op not in self.__forwarded:
            return getattr(self, op)(*arguments)
        unwrapped = tuple(self.__unwrap(arguments))
        with donating.offers_passed_on(arguments):
            return self.__wrap(self.__inner.run_with_offer(op, unwrapped))

    def from_host(self, array: Array) -> Value:
        return cast(Value, self.__wrap(self.__inner.from_host(array)))

    def to_host(self, x: Value) -> Array:
        return self.__inner.to_host(*self.__unwrap([x]))

    def shape_of(self, x: Value) -> Shape:
        return x.shape

    def dtype_of(self, x: Value) -> DType:
        return x.dtype


def _no_kernel(*arguments: Any) -> None:
    return None


def _is_small(wanted: Sequence[Shape | None], grad: Value, min_size: int) -> bool:
    return all(math.prod(shape) < min_size for shape in (grad.shape, *filter(None, wanted)))


def _are_small(arguments: tuple[Any, ...], min_size: int) -> bool:
    """A quick test for the commonest small ops: on stored values, 0-d or of one shape."""
    shape: Shape = ()
    for x in arguments:
        if type(x) is Value:
            if x.data is None or (shape and x.shape and x.shape != shape):
                return False
            shape = x.shape or shape
        elif type(x) is Widened:
            return False
    return math.prod(shape) < min_size


wrappers["fusion"] = Fusion


def _first_of(attempt: Method, forward: Method) -> Method:
    def method(*arguments: Any) -> Any:
        result = attempt(*arguments)
        return forward(*arguments) if result is None else result

    return method
