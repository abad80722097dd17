"""The methods of Tensor that start, stop and use the recording of gradients."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from framework.api import check, operands, views
from framework.api.kinds import Float, KindT
from framework.api.reading import held_by
from framework.trait.registry import BackendLike, get_backend

if TYPE_CHECKING:
    from framework.api.tensor import Tensor
    from framework.autodiff.gradients import Gradients


def require_grad(x: Tensor[Float]) -> Tensor[Float]:
    """A new leaf with these values: ops on it are recorded, and `backward` gives its gradient."""
    check.kind("require_grad", x, Float)
    base = x.backend.base
    leaf: Tensor[Float] = base.shared_level.over(base).leaf(unmapped("require_grad", detach(x)))
    return leaf


def requires_grad(x: Tensor[Any]) -> bool:
    """Whether gradients can flow from this tensor to a leaf."""
    while (recorder := x.backend.recorder) is not None and not recorder.tracks:
        x = recorder.untrack(x)
    return recorder is not None


def unmapped(op: str, x: Tensor[KindT]) -> Tensor[KindT]:
    """A detached tensor that is to outlast any `vmap`."""
    if x.backend.recorder is not None:
        raise RuntimeError(
            f"{op}: under vmap each item has other values for this tensor. Take gradients with "
            "fw.grad, and put layers that keep statistics in eval mode"
        )
    return x


def detach(x: Tensor[KindT]) -> Tensor[KindT]:
    """The same values with no gradient flow."""
    recorder = x.backend.recorder
    return views.as_view_of(x, x.clone() if recorder is None else recorder.detach(x))


def backward(
    x: Tensor[Float],
    grad: Tensor[Float] | None = None,
    *,
    retain_graph: bool = False,
    create_graph: bool = False,
) -> Gradients:
    """The gradient of this tensor at every leaf, to be read as `grads[leaf]`.

    Args:
        grad: The weight of each element. A tensor of one element needs none.
        retain_graph: Keep the graph, so that `backward` can go through it again.
        create_graph: Keep it, and record this pass too, so that the gradients have gradients.
    """
    if x.backend.recorder is None:
        raise ValueError(
            "backward: this tensor is not tracked; call .require_grad() on an input, and compute "
            "outside fw.no_grad()"
        )
    if grad is None:
        if x.numel() != 1:
            raise ValueError(
                f"backward: a tensor of shape {x.shape} needs a grad argument; or sum it first"
            )
        grad = operands.scalar_like(x, 1)
        grad = grad.expand(x.shape) if x.shape else grad
    else:
        operands.align("backward", Float, x, grad, lift=False)
        if grad.shape != x.shape:
            raise ValueError(f"backward: grad has shape {grad.shape}, but the tensor {x.shape}")
        grad = grad.cast(x.dtype)
    gradients: Gradients = x.backend.recorder.backward(x, grad, retain_graph, create_graph)
    return gradients


def to_backend(x: Tensor[KindT], backend: BackendLike) -> Tensor[KindT]:
    """The same values on another backend. Gradients flow back through the move."""
    target = get_backend(backend)
    if target is x.backend.base:
        return x.clone()
    if x.backend.recorder is not None:
        check.dtype("to_backend", x.dtype, target)
        moved: Tensor[KindT] = x.backend.recorder.move(x, target)
        return moved
    array = held_by("to_backend", x.backend.to_host(x.primitive), target)
    return operands.wrap(target, target.from_host(array))


def refuse_leaf(op: str, x: Tensor[Any]) -> None:
    """Replacing a leaf would leave no way to ask for its gradient."""
    if x.backend.recorder is not None and x.backend.recorder.is_leaf(x):
        raise ValueError(
            f"{op}: cannot update a tracked leaf; make a new one, as in "
            "`w = (w - step).require_grad()`"
        )
