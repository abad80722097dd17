"""`x.donate()`: handing a tensor's buffer to the next op.

A donated tensor has an `Offer` in place of its backend, so ops on all other tensors pay nothing.
The first op to check it addresses the offer to its own kernel, so the ops in a composite's body cannot
take it. Whether memory is shared is read from the array's reference count, never from the Tensor's.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from framework.api import operands
from framework.api.kinds import KindT
from framework.trait import ownership

if TYPE_CHECKING:
    from framework.api.tensor import Tensor
    from framework.trait.backend import Backend

# A primitive that may be overwritten, with the tensor that must not be used once it has been.
Gift: TypeAlias = "tuple[Any, weakref.ref[Tensor[Any]]]"


def donate(x: Tensor[KindT]) -> Tensor[KindT]:
    """This tensor, for one last op, which may write its result into the same memory.

    It does so only if nothing else can see that memory, so no result changes. Using `x` afterwards
    is an error.
    """
    if x.backend.recorder is not None and x.backend.recorder.is_leaf(x):
        raise ValueError("donate: cannot donate a tracked leaf, whose gradient is read by it")
    home = x.backend if x.backend.recorder else x.backend.base
    is_spare = home.recorder is None and home.is_sole_holder(x)
    given: Tensor[KindT] = operands.wrap(home, x.primitive)
    if is_spare:
        Offer(home, [given], [(given.primitive, weakref.ref(given))])
    _spend(x)
    return given


def is_sole_holder(x: Tensor[Any]) -> bool:
    """Whether only the object `x` can see its memory: no other tensor, graph, array or deferred op."""
    while (recorder := x.backend.recorder) is not None:
        holders = sys.getrefcount(x.primitive), sys.getrefcount(recorder.untrack(x))
        if holders != (ownership.ALONE, ownership.ALONE):
            return False
        x = recorder.untrack(x)
    return x.backend.is_sole_holder(x)


def lend(x: Tensor[KindT]) -> Tensor[KindT]:
    """A stand-in for a sole holder, whose memory the next op may write over.

    Unlike `donate`, it leaves `x` usable if that op fails. Otherwise the caller must give `x` the result.
    """
    lent = x.clone()
    values = stored(lent)
    Offer(values.backend, [values], [(values.primitive, weakref.ref(values))])
    return lent


def stored(x: Tensor[KindT]) -> Tensor[KindT]:
    """The untracked Tensor in which `x` keeps its values: no clone of it, as `detach` gives."""
    while x.backend.recorder is not None:
        x = x.backend.recorder.untrack(x)
    return x


def _spend(x: Tensor[Any]) -> None:
    x.backend, x.primitive = _Spent(x.backend), None  # type: ignore[assignment]


class _Spent:
    """The backend of a tensor whose memory was given away."""

    def __init__(self, home: Backend[Any]) -> None:
        self._home = home

    @property
    def recorder(self) -> _Spent:
        return self

    def lower(self, primitive: Any) -> Tensor[Any]:
        """The op that overwrote a tensor has still to wrap its result."""
        return operands.wrap(self._home, primitive)

    def __getattr__(self, name: str) -> NoReturn:
        raise RuntimeError(
            "this tensor was donated, and may have been overwritten; use the result of the op "
            "that it was donated to, or leave out .donate()"
        )


class Offer:
    """Stands in for the backend of some tensors until it is first used.

    It is addressed to the op that they were passed to, whose own kernel alone may claim the gifts.
    The ops in a composite's body or in a requirement may not, as the inputs are needed again.
    """

    recorder = None
    is_offer = True

    def __init__(
        self, home: Backend[Any], tensors: Sequence[Tensor[Any]], gifts: list[Gift]
    ) -> None:
        self._home, self._gifts = home, gifts
        self._kernels: tuple[str, ...] = ()
        self._tensors = [weakref.ref(x) for x in tensors]
        for x in tensors:
            x.backend = self  # type: ignore[assignment]

    def address(self, *kernels: str) -> None:
        """Name those that may claim the gifts, unless an outer op has done so."""
        self._kernels = self._kernels or kernels

    def withdraw(self) -> list[Gift]:
        """Make the tensors ordinary ones, and give what was on offer."""
        for watch in self._tensors:
            if (x := watch()) is not None:
                x.backend = self._home
        gifts, self._gifts, self._tensors = self._gifts, [], []
        return gifts

    def take(self) -> list[Gift]:
        """As `withdraw`, for an op to pass the gifts on. Those for an outer op are not its to take."""
        gifts = self.withdraw()
        return [] if self._kernels else gifts

    def __getattr__(self, name: str) -> Any:
        home, gifts = self._home, self.withdraw()
        found = getattr(home, name)
        if not gifts or name not in self._kernels:
            return found

        def kernel(*arguments: Any) -> Any:
            # An input that appears twice may be a composite's own doing, as in `x * x`.
            ids = [*map(id, arguments)]
            spare = {id(primitive) for primitive, _ in gifts if ids.count(id(primitive)) == 1}
            try:
                return ownership.run_offering(home, name, arguments, spare)
            finally:
                for primitive, watch in gifts:
                    if id(primitive) in spare and (x := watch()) is not None:
                        _spend(x)

        return kernel


def take_offers(inputs: Sequence[Any]) -> list[Gift]:
    """Make an op's donated inputs ordinary tensors, and give what they offered."""
    offers = [getattr(x, "backend", None) for x in inputs]
    return [gift for offer in offers if type(offer) is Offer for gift in offer.take()]


def pass_on(op: str, gifts: list[Gift], inputs: Sequence[Any]) -> Sequence[Any]:
    """An op's inputs, which are ready for its kernel, as tensors that offer these gifts."""
    present = [x for x in inputs if x is not None]
    if not gifts or any(isinstance(x, list) or x.backend.recorder for x in present):
        return inputs
    carriers = [x if x is None else x.clone() for x in inputs]
    offer = Offer(present[0].backend, [x for x in carriers if x is not None], gifts)
    offer.address(op, f"_{op}")  # a private op goes by its name without the underscore
    return carriers
