"""A sample of each family of ops under each of PyTorch's checks and transforms."""

from typing import NamedTuple

import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytree = pytest.importorskip("torch.utils._pytree")
assert_close = torch.testing.assert_close


class Floats(tuple):
    """The shape of a Float input. A 0 stands for the batch axis, whose size the layout chooses."""

    def __new__(cls, *sizes):
        return super().__new__(cls, sizes)


class Indices(Floats):
    pass


class Sample(NamedTuple):
    op: object
    args: tuple
    kwargs: dict = {}  # noqa: RUF012
    on_numbers: tuple | None = None  # the arguments with 0-d tensors, if it takes those


ROWS, NUMBER = Floats(0, 4), Floats()
SAMPLES = {
    "elementwise": Sample(fw.gelu, (ROWS, "tanh"), on_numbers=(NUMBER,)),
    "broadcast": Sample(fw.lerp, (ROWS, Floats(4), 0.25), on_numbers=(NUMBER, NUMBER, NUMBER)),
    "reduction": Sample(fw.logsumexp, (ROWS,), {"dim": -1}, (NUMBER,)),
    "scan": Sample(fw.logcumsumexp, (ROWS,), {"dim": -1}, (NUMBER,)),
    "rows": Sample(fw.rms_norm, (ROWS, (4,), Floats(4))),
    "rows, optional left out": Sample(fw.rms_norm, (ROWS, (4,)), {"eps": 1e-3}),
    "rows, reduced": Sample(fw.vector_norm, (ROWS,), {"dim": -1}, (NUMBER,)),
    "composite": Sample(fw.linear, (ROWS, Floats(2, 4)), {"bias": Floats(2)}),
    "view": Sample(fw.unsqueeze, (ROWS,), {"dim": -1}, (NUMBER,)),
    "loops": Sample(fw.cdist, (ROWS, Floats(2, 4)), {"p": 3.0}),
    "custom, list": Sample(fw.cat, ([ROWS, Floats(2, 4)],)),
    "tuple": Sample(fw.split, (ROWS, 3, 1)),
    "named tuple, Int result": Sample(fw.sort, (ROWS,), on_numbers=(NUMBER,)),
    "Int input": Sample(fw.gather, (ROWS, -1, Indices(0, 2)), on_numbers=(NUMBER, 0, Indices())),
}
CASES = [
    pytest.param(sample, layout, id=f"{name}, {layout}")
    for name, sample in SAMPLES.items()
    for layout in ("dense", "strided", "empty", "0-d")
    if layout != "0-d" or sample.on_numbers
]


def made(form, layout, device):
    if not isinstance(form, Floats):
        return [made(each, layout, device) for each in form] if type(form) is list else form
    shape = [size or (0 if layout == "empty" else 3) for size in form]
    room = [2 * size + 1 for size in reversed(shape)] if layout == "strided" else shape
    if type(form) is Indices:
        x = torch.randint(4 if shape else 1, room, device=device)
    else:
        x = torch.randn(room, dtype=torch.float64, device=device)
    if layout == "strided":
        x = x.permute(*reversed(range(x.ndim)))[(slice(1, None, 2),) * x.ndim]
    return x.detach().requires_grad_(x.is_floating_point())


class Case:
    """A sample as a function of its tensors alone, which gives a list."""

    def __init__(self, sample, layout, device):
        self.op, self.bridged = sample.op, fw.to_torch(sample.op)
        forms = sample.on_numbers if layout == "0-d" else sample.args
        self.args = tuple(made(form, layout, device) for form in forms)
        self.kwargs = {name: made(form, layout, device) for name, form in sample.kwargs.items()}
        self._leaves, self._tree = pytree.tree_flatten((self.args, self.kwargs))
        self.tensors = [x for x in self._leaves if isinstance(x, torch.Tensor)]
        self.floats = tuple(i for i, x in enumerate(self.tensors) if x.requires_grad)

    def _arguments(self, tensors):
        given = iter(tensors)
        leaves = [next(given) if isinstance(x, torch.Tensor) else x for x in self._leaves]
        return pytree.tree_unflatten(leaves, self._tree)

    def __call__(self, *tensors):
        args, kwargs = self._arguments(tensors)
        result = self.bridged(*args, **kwargs)
        return tuple(result) if isinstance(result, tuple) else (result,)

    def on_numpy(self):
        ours = [fw.tensor(x.detach().cpu().numpy(), backend="numpy") for x in self.tensors]
        args, kwargs = self._arguments(ours)
        return self.op(*args, **kwargs)

    def loss(self, *tensors):
        return sum(x.sin().sum() for x in self(*tensors) if x.is_floating_point())

    def gradients(self, loss):
        return torch.autograd.grad(loss, [self.tensors[i] for i in self.floats])


@pytest.mark.parametrize(("sample", "layout"), CASES)
def test_results_are_the_ops_own_in_new_memory(sample, layout, device):
    case = Case(sample, layout, device)
    result, expected = case.bridged(*case.args, **case.kwargs), case.on_numpy()
    if isinstance(expected, tuple):
        assert type(result) is type(expected)
    else:
        result, expected = [result], [expected]
    assert_close([*result], [torch.tensor(x.numpy(), device=device) for x in expected])
    memory = [x.untyped_storage().data_ptr() for x in [*result, *case.tensors] if x.numel()]
    assert len(set(memory)) == len(memory)


@pytest.mark.parametrize(("sample", "layout"), CASES)
def test_opcheck(sample, layout, device):
    case = Case(sample, layout, device)
    report = torch.library.opcheck(case.bridged, case.args, case.kwargs)
    assert set(report.values()) == {"SUCCESS"}


@pytest.mark.parametrize(("sample", "layout"), CASES)
def test_two_orders_of_derivatives(sample, layout, device):
    case = Case(sample, layout, device)
    assert torch.autograd.gradcheck(case, case.tensors, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(case, case.tensors, check_fwd_over_rev=True)


@pytest.mark.parametrize(("sample", "layout"), CASES)
def test_vmap_and_grad(sample, layout, device):
    case, other = Case(sample, layout, device), Case(sample, layout, device)
    gradient = torch.func.grad(case.loss, case.floats)
    expected = [each.gradients(each.loss(*each.tensors)) for each in (case, other)]
    assert_close(gradient(*case.tensors), expected[0])

    batch = [torch.stack(pair, -1) for pair in zip(case.tensors, other.tensors, strict=True)]
    results = zip(case(*case.tensors), other(*other.tensors), strict=True)
    assert_close(torch.vmap(case, -1)(*batch), [*map(torch.stack, results)])
    stacked = [*map(torch.stack, zip(*expected, strict=True))]
    assert_close(torch.vmap(gradient, -1)(*batch), stacked)
    total = torch.func.grad(lambda *x: torch.vmap(case.loss, -1)(*x).sum(), case.floats)
    assert_close([x.movedim(-1, 0) for x in total(*batch)], stacked)


@pytest.mark.parametrize(("sample", "layout"), CASES)
def test_compiled(sample, layout, device):
    case = Case(sample, layout, device)
    # Inductor has no C++ to build for a graph of our operator alone.
    results = torch.compile(case, fullgraph=True)(*case.tensors)
    assert_close(results, case(*case.tensors))
    loss = sum(x.sin().sum() for x in results if x.is_floating_point())
    assert_close(case.gradients(loss), case.gradients(case.loss(*case.tensors)))
