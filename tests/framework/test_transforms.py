"""What the transforms do beyond their values, which the ops' tests and tests/peer cover."""

import numpy as np
import pytest

import framework as fw
from framework import nn
from framework.testing import assert_close, gradcheck

VALUES = np.random.default_rng(0).normal(size=(3, 4))


@pytest.fixture
def x(backend):
    return fw.tensor(VALUES, "float32")


def test_an_op_runs_once_for_the_batch(x, monkeypatch):
    shapes, kernel = [], x.backend._matmul
    monkeypatch.setitem(
        vars(x.backend), "_matmul", lambda a, *rest: shapes.append(a.shape) or kernel(a, *rest)
    )
    assert_close(fw.vmap(lambda row: row @ x.T)(x), VALUES @ VALUES.T)
    assert len(shapes) == 1


def test_indexing_and_assignment_by_mapped_tensors(x):
    def f(row, place):
        out = fw.zeros(2, 4)
        out[1] = row * row[place]
        out[0, place] = 1
        return out

    places = fw.tensor([3, 0, -2])
    assert_close(fw.vmap(f)(x, places), fw.stack([*map(f, x, places)]))
    with pytest.raises(IndexError, match="index 4"):
        fw.vmap(f)(x, places + 1)


@pytest.mark.parametrize("fold", [fw.sum, fw.prod, fw.cumsum])
def test_a_fold_keeps_the_dtype_that_it_was_asked_for(fold):
    rows = fw.tensor([[100, 100], [1, 2]], "int8")
    mapped = fw.vmap(lambda row: fold(row, 0, dtype="int8"))(rows)
    assert mapped.dtype == "int8"
    assert mapped.tolist() == fold(rows, 1, dtype="int8").tolist()


def test_an_empty_batch_and_a_constant_result(x):
    assert fw.vmap(lambda row: row.sort().values)(x[:0]).shape == (0, 4)
    assert fw.vmap(lambda row: fw.ones(2), out_dims=1)(x).tolist() == [[1] * 3] * 2


def test_a_composite_that_reads_values_takes_the_items_in_turn(x):
    def f(row):
        return row.masked_select(row > row.median()).square().sum()

    assert_close(fw.vmap(fw.hessian(f))(x), fw.stack([*map(fw.hessian(f), x)]))
    with pytest.raises(ValueError, match="masked_select gives the items different shapes"):
        fw.vmap(fw.masked_select)(x, fw.ones(3, 4).tril().bool())


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda row: row if row.sum() > 0 else -row, "fw.where"),
        (lambda row: fw.tensor(row.tolist()), "cannot read"),
        (lambda row: row.require_grad(), "fw.grad"),
        (lambda row: (row * fw.ones(4).require_grad()).sum().backward(), "fw.grad"),
        (lambda row: nn.BatchNorm1d(1)(row[:, None]), "eval mode"),
        (fw.dropout, "randomness="),
        (lambda row: row + fw.randn(4), "randomness="),
    ],
)
def test_what_would_be_wrong_under_vmap_raises(x, function, words):
    with pytest.raises(RuntimeError, match=words):
        fw.vmap(function)(x)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"in_dims": (0, 1)}, r"sizes \[3, 4\]"),
        ({"in_dims": (0,)}, "1 entries, for 2"),
        ({"in_dims": None}, "no tensor to map"),
        ({"in_dims": ({"a": 0}, 0)}, "a dict of"),
        ({"out_dims": None}, "differs between the items"),
    ],
)
def test_dims_that_do_not_fit(x, options, words):
    with pytest.raises(ValueError, match=words):
        fw.vmap(fw.add, **options)(x, x)


def test_a_tensor_that_escapes_is_refused(x):
    kept = []
    fw.vmap(lambda row: kept.append(row) or row)(x)
    assert "under vmap" in repr(kept[0])
    with pytest.raises(RuntimeError, match="has ended"):
        kept[0].sin()


def test_randomness(x):
    same = fw.vmap(lambda _: fw.rand(9), randomness="same")(x)
    masks = fw.vmap(fw.grad(lambda row: fw.dropout(row).sum()), randomness="different")
    assert len({*map(tuple, same.tolist())}) == 1
    assert len({*map(tuple, masks(fw.ones(3, 64)).tolist())}) == 3
    inner = fw.vmap(lambda _: fw.rand(()), randomness="different")
    drawn = fw.vmap(inner, randomness="same")(x)
    assert drawn[0].tolist() == drawn[1].tolist() and len({*drawn[0].tolist()}) == 4


def test_detach_no_grad_and_checkpoint_keep_the_batch(x):
    def f(row):
        with fw.no_grad():
            twice = row * 2
        return (fw.checkpoint(fw.sin, row) * twice * row.detach()).sum()

    expected = np.cos(VALUES) * 2 * VALUES**2
    assert_close(fw.vmap(fw.grad(f))(x), expected)
    assert_close(fw.grad(lambda x: fw.vmap(f)(x).sum())(x), expected)


def test_a_parameter_gets_the_sum_over_the_batch(x):
    model = nn.Linear(4, 2)
    mapped, plain = (f(x).square().sum().backward() for f in (fw.vmap(model), model))
    assert_close(mapped[model.weight], plain[model.weight])


@fw.custom_gradient
def doubled_slope(x, w):
    power = (x * w).exp()
    return power, lambda grad: (2 * grad * power * w, 2 * grad * power * x)


def test_a_custom_gradient_holds_under_every_transform(x):
    w, powers = x[0], np.exp(VALUES * VALUES[0])

    def total(x, w):
        return doubled_slope(x, w).sum()

    first = (2 * powers * VALUES[0], 2 * (powers * VALUES).sum(0))
    assert_close(fw.grad(lambda x, w: fw.vmap(total, (0, None))(x, w).sum(), (0, 1))(x, w), first)
    assert_close(fw.vmap(fw.grad(total), (0, None))(x, w), first[0])
    assert_close(fw.jvp(lambda x: doubled_slope(x, w), (w,), (fw.ones(4),))[1], first[0][0])
    second = first[0][1] * VALUES[0]  # the gradient is an ordinary function
    assert_close(fw.hessian(total)(x[1], w).diagonal(), second)
    leaf = x[1].require_grad()
    slope = total(leaf, w).backward(create_graph=True)[leaf]
    assert_close(slope.sum().backward()[leaf], second)


def test_a_custom_gradient_beside_its_input_in_a_checkpoint(x):
    def f(x):
        return (fw.custom_gradient(lambda y: (2 * y, lambda grad: 2 * grad))(x) * x).sum()

    assert_close(fw.grad(lambda x: fw.checkpoint(f, x))(x), 4 * x)


def test_a_composites_own_gradient_holds_under_nested_batches(x):
    """The body of the norm has none."""
    rows = fw.stack([x, 2 * x]).require_grad()
    mapped = fw.vmap(fw.vmap(fw.vector_norm))(rows).sum()
    assert_close(mapped.backward()[rows], rows / rows.vector_norm(dim=-1, keepdim=True))


def test_a_custom_gradient_of_inputs_that_two_batches_map(x):
    product = fw.custom_gradient(lambda a, b: (a * b, lambda grad: (grad * b, grad * a)))

    def pairs(a, b):
        return fw.vmap(lambda p: fw.vmap(lambda q: product(p, q))(b))(a).sum()

    for gradient in fw.grad(pairs, (0, 1))(x, x):
        assert_close(gradient, x.sum(0).expand(x.shape))


def test_a_checkpoint_under_vmap_with_a_result_that_the_items_share(x):
    def both(row, w):
        scaled, penalty = fw.checkpoint(lambda: (row * w, w * w))
        return (scaled + penalty).sum()

    found = fw.grad(lambda w: fw.vmap(both, (0, None))(x, w).sum())(x[0])
    assert_close(found, x.sum(0) + 2 * len(x) * x[0])


def test_a_custom_gradient_is_checked(x):
    w = x.require_grad()
    with pytest.raises(ValueError, match="not an argument"):
        fw.custom_gradient(lambda y: (y * w, lambda grad: grad))(w)
    with pytest.raises(ValueError, match=r"gave \(\) as the gradient"):
        fw.custom_gradient(lambda y: (y.sum(), lambda grad: grad))(w).backward()
    with pytest.raises(TypeError, match="its result and a function"):
        fw.custom_gradient(fw.sin)(x)


def test_create_graph_to_any_order_and_after_an_update(backend):
    w = nn.Parameter(fw.tensor(2.0))
    y, found = w**4 * w.exp().log(), []
    nn.assign(w, fw.tensor(7.0))
    for _ in range(3):
        with fw.no_grad():
            y = y.backward(create_graph=True)[w]
        found.append(y.item())
    assert found == pytest.approx([80, 160, 240], rel=1e-5)
    assert not (w * w).backward()[w].requires_grad
    with pytest.raises(RuntimeError, match="nest fw.grad"):
        fw.checkpoint(fw.sin, w).backward(create_graph=True)


def test_enable_grad(x):
    w = x.require_grad()
    with fw.no_grad():
        with fw.enable_grad():
            assert (w * 2).requires_grad
        assert not (w * 2).requires_grad


def test_functional_call_leaves_the_module_as_it_was(x):
    model = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Linear(4, 4))
    model[2].weight = model[0].weight
    before = {name: value.tolist() for name, value in model.state_dict().items()}
    state = {
        "0.weight": fw.eye(4).require_grad(),
        **{k: b.clone() for k, b in model.named_buffers()},
    }
    grads = nn.functional_call(model, state, x).sin().sum().backward()
    assert state["0.weight"] in grads and model[0].weight not in grads and model[0].bias in grads
    assert state["1.running_mean"].tolist() != before["1.running_mean"]
    with pytest.raises(ValueError):
        nn.functional_call(model, state, x[:, :2])
    assert {name: value.tolist() for name, value in model.state_dict().items()} == before
    with pytest.raises(KeyError, match="'weight'"):
        nn.functional_call(model, {"weight": x}, x)
    with pytest.raises(ValueError, match="tied"):
        nn.functional_call(model, {"0.weight": fw.eye(4), "2.weight": fw.eye(4)}, x)


def test_gradcheck():
    x = fw.tensor(VALUES, backend="numpy")
    assert gradcheck(lambda x, k, i: (x.softmax(k)[i], x.sum()), (x, 0, x.argmax(0)))
    with pytest.raises(
        AssertionError, match="element 0 of the results by element 0 of Float input 0"
    ):
        gradcheck(doubled_slope, (x, x))
    with pytest.raises(TypeError, match="float64"):
        gradcheck(fw.sin, x.cast("float32"))
