"""Each transform, and each pair of them, against `torch.func` in float64."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.peer

RANDOM = np.random.default_rng(0)
WEIGHT, X = RANDOM.normal(size=(3, 3)), RANDOM.normal(size=(2, 2, 2, 3))
OURS = SimpleNamespace(func=fw, ops=fw, tensor=fw.tensor, call=fw.nn.functional_call)
THEIRS = SimpleNamespace(
    func=torch.func, ops=torch, tensor=torch.tensor, call=torch.func.functional_call
)


def function(lib, x):
    """Of any rank, with an op of each family."""
    y = (x.sin() @ lib.tensor(WEIGHT)).softmax(-1) * x.cumsum(-1)
    return lib.ops.cat([y[..., 1:], x.logsumexp(-1, True)], -1).sort(-1).values.tanh()


def total(y):
    return (y * y).sum()


# Each makes a function of one tensor from another.
TRANSFORMS = {
    "grad": lambda t, f: t.grad(lambda x: total(f(x))),
    "grad_and_value": lambda t, f: lambda x: mul(*t.grad_and_value(lambda x: total(f(x)))(x)),
    "vjp": lambda t, f: lambda x: pulled(*t.vjp(f, x)),
    "jvp": lambda t, f: lambda x: mul(*t.jvp(f, (x,), (x.cos(),))),
    "jacrev": lambda t, f: t.jacrev(f),
    "jacfwd": lambda t, f: t.jacfwd(f),
    "hessian": lambda t, f: t.hessian(lambda x: total(f(x))),
    "vmap": lambda t, f: t.vmap(f, 1, -1),
}


def mul(a, b):
    return a * b


def pulled(y, pull):
    return pull(y.cos())[0]


def assert_same(program):
    ours, theirs = (torch.utils._pytree.tree_flatten(program(lib)) for lib in (OURS, THEIRS))
    assert ours[1] == theirs[1]
    for a, b in zip(ours[0], theirs[0], strict=True):
        fw.testing.assert_close(a, b.detach().numpy())


@pytest.mark.parametrize(
    "names", [*zip(TRANSFORMS), *itertools.product(TRANSFORMS, repeat=2)], ids="-".join
)
def test_alone_and_nested(names):
    def program(lib):
        def f(x):
            return function(lib, x)

        for name in names:
            f = TRANSFORMS[name](lib.func, f)
        return f(lib.tensor(X[0] if "vmap" not in names else X))

    assert_same(program)


@pytest.mark.parametrize("name", ["jacrev", "jacfwd"])
@pytest.mark.parametrize("argnums", [0, (1,), (1, 0)])
def test_nested_arguments_and_results(name, argnums):
    def f(p, y):
        return {"a": p["w"] @ y, "b": (p["v"][0].sum() * y, p["w"] * 0 + 1)}, y * 2

    def program(lib):
        p = {"v": [lib.tensor(X[0, 0])], "w": lib.tensor(WEIGHT)}
        return getattr(lib.func, name)(f, argnums, has_aux=True)(p, lib.tensor(WEIGHT[0]))

    assert_same(program)


def test_nested_dims():
    def f(p, y, *, scale):
        return [p["w"] * y * scale, y], p["v"] + 1

    def program(lib):
        p = {"v": lib.tensor(WEIGHT), "w": lib.tensor(X)}
        mapped = lib.func.vmap(f, ({"v": None, "w": -1}, 0), ([1, 0], None))
        return mapped(p, lib.tensor(WEIGHT[0]), scale=lib.tensor(X[0, 0, 0, 0]))

    assert_same(program)


def small_cnn(nn):
    return nn.Sequential(
        *(nn.Conv2d(1, 4, 3, padding=1), nn.GroupNorm(2, 4), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(4, 2, 2, groups=2), nn.Flatten(), nn.Linear(8, 3)),
    ).double()


def test_each_samples_gradients():
    theirs, images = small_cnn(torch.nn), RANDOM.normal(size=(5, 1, 6, 6))

    def program(lib):
        model = small_cnn(fw.nn) if lib is OURS else theirs
        state = {name: lib.tensor(x.numpy()) for name, x in theirs.state_dict().items()}

        def loss(state, x, label):
            return lib.ops.nn.functional.cross_entropy(lib.call(model, state, x[None]), label[None])

        mapped = lib.func.vmap(lib.func.grad(loss), (None, 0, 0))
        return mapped(state, lib.tensor(images), lib.tensor([0, 2, 1, 1, 0]))

    assert_same(program)


def test_a_physics_informed_step_with_create_graph():
    def model_of(nn):
        return nn.Sequential(nn.Linear(3, 8), nn.Tanh(), nn.RMSNorm(8), nn.Linear(8, 1)).double()

    ours, theirs = model_of(fw.nn), model_of(torch.nn)
    ours.load_state_dict({name: x.numpy() for name, x in theirs.state_dict().items()})

    def program(lib):
        def slopes(y, *xs):
            if lib is THEIRS:
                return torch.autograd.grad(y.sum(), xs, create_graph=True, materialize_grads=True)
            return tuple(map(y.sum().backward(create_graph=True).__getitem__, xs))

        x = fw.tensor(X).require_grad() if lib is OURS else torch.tensor(X, requires_grad=True)
        model = ours if lib is OURS else theirs
        (first,) = slopes(u := model(x), x)
        (second,) = slopes(first[..., 0], x)
        return slopes((second + u * first).square(), *model.parameters())

    assert_same(program)
