"""What the backward pass reuses, when it must not, and what it refuses."""

import gc
import weakref

import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
checkpoint = pytest.importorskip("torch.utils.checkpoint").checkpoint
assert_close = torch.testing.assert_close


def leaf(*shape, device="cpu"):
    return torch.randn(shape, dtype=torch.float64, device=device, requires_grad=True)


@pytest.fixture
def counted():
    """A bridged `exp`, whose gradient reads its result; and a list with an entry for each run."""
    runs = []

    def exp(x):
        runs.append(x.shape)
        return fw.exp(x)

    return fw.to_torch(exp), runs


WAYS = {
    "eager": lambda f, x: torch.autograd.grad(f(x).sum(), x)[0],
    "create_graph": lambda f, x: torch.autograd.grad(f(x).sum(), x, create_graph=True)[0],
    "func.grad": lambda f, x: torch.func.grad(lambda x: f(x).sum())(x),
    "jacrev": lambda f, x: torch.func.jacrev(f)(x).sum(0),
    "compiled": lambda f, x: torch.autograd.grad(torch.compile(f, fullgraph=True)(x).sum(), x)[0],
}


@pytest.mark.parametrize("way", WAYS)
def test_the_forward_pass_runs_once(way, counted, device):
    (exp, runs), x = counted, leaf(5, device=device)
    WAYS[way](exp, x)  # the first call also finds the shapes
    runs.clear()
    assert_close(WAYS[way](exp, x), x.exp())
    assert len(runs) == 1


def test_a_retained_graph_is_used_again_and_a_freed_one_is_refused(counted):
    (exp, runs), x = counted, leaf(5)
    y = exp(x).sum()
    for retain in (True, False):
        assert_close(torch.autograd.grad(y, x, retain_graph=retain)[0], x.exp())
    assert len(runs) == 1
    with pytest.raises(RuntimeError, match="a second time"):
        y.backward()


@pytest.mark.parametrize("size", [5, 5000])
def test_a_result_may_be_written_to(size, counted, device):
    x = leaf(size, device=device)
    counted[0](x).mul_(3).sum().backward()
    assert_close(x.grad, 3 * x.exp())


def test_a_write_to_an_input_is_refused():
    x = leaf(5) * 1
    y = fw.to_torch(fw.sin)(x)
    x.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_an_input_may_be_freed_and_filled_again_as_fsdp_does(device):
    x = leaf(5, device=device)
    y, values, storage = fw.to_torch(fw.sin)(x), x.detach().clone(), x.untyped_storage()
    storage.resize_(0)
    others = [torch.zeros_like(values) for _ in range(8)]  # one of them may take its memory
    storage.resize_(values.nbytes)
    x.data.copy_(values)
    y.sum().backward()
    assert_close(x.grad, values.cos())
    assert not any(each.any() for each in others)


def test_a_gradient_is_no_alias_of_the_one_that_was_given(device):
    x, y, given = leaf(5, device=device), leaf(5, device=device), leaf(5, device=device).detach()
    gradients = torch.autograd.grad(fw.to_torch(fw.add)(x, y), (x, y), given)
    assert len({each.data_ptr() for each in (*gradients, given)}) == 3


def test_checkpointing_frees_the_inputs():
    sin, x, storages = fw.to_torch(fw.sin), leaf(5), []

    def block(x):
        inner = x * 2
        storages.append(weakref.ref(inner.untyped_storage()))
        return sin(inner)

    y = checkpoint(block, x, use_reentrant=False)
    assert storages[0]() is None
    assert_close(torch.autograd.grad(y.sum(), x)[0], 2 * (2 * x).cos())


@pytest.mark.parametrize("ending", ["backward", "dropped"])
def test_memory_is_freed_without_the_collector(ending):
    gc.disable()
    try:
        inner = leaf(5) * 2
        storage, y = weakref.ref(inner.untyped_storage()), fw.to_torch(fw.sin)(inner).sum()
        del inner
        assert storage() is not None
        y = y.backward() or y if ending == "backward" else None
        assert storage() is None
    finally:
        gc.enable()


def test_our_no_grad_does_not_reach_pytorchs_graph():
    x = leaf(5)
    with fw.no_grad():
        (slope,) = torch.autograd.grad(fw.to_torch(fw.sin)(x).sum(), x, create_graph=True)
        assert_close([slope, *torch.autograd.grad(slope.sum(), x)], [x.cos(), -x.sin()])


@pytest.mark.parametrize("outer", ["jacrev", "jacfwd"])
@pytest.mark.parametrize("inner", ["jacrev", "jacfwd"])
def test_transforms_nest(outer, inner):
    outer, inner, x = getattr(torch.func, outer), getattr(torch.func, inner), leaf(3)
    softmin = fw.to_torch(fw.softmin)
    expected = outer(inner(lambda x: (-x).softmax(0)))(x)
    assert_close(outer(inner(lambda x: softmin(x, 0)))(x), expected)


def test_a_transform_and_autograd_may_track_different_inputs():
    x, w, slopes = leaf(3).detach(), leaf(3), []
    for atan2 in (fw.to_torch(fw.atan2), torch.atan2):
        slope, value = torch.func.grad_and_value(lambda x, f=atan2: f(x, w).sum())(x)
        slopes.append(torch.autograd.grad(slope.square().sum() + value, w))
    assert_close(*slopes)


def test_an_empty_batch():
    assert torch.vmap(fw.to_torch(fw.sum))(torch.ones(0, 3)).shape == (0,)


@pytest.mark.parametrize("way", WAYS)
def test_an_op_with_no_gradient_raises(way):
    with pytest.raises(RuntimeError, match="ones_like: this op has no gradient"):
        WAYS[way](fw.to_torch(fw.ones_like), leaf(3))


def test_an_input_with_no_gradient_is_refused():
    boxes = torch.tensor([[0, 0, 0, 2, 2]], dtype=torch.float64, requires_grad=True)
    with pytest.raises(ValueError, match="roi_align: boxes is tracked"):
        fw.to_torch(fw.roi_align)(leaf(1, 1, 4, 4), boxes, 2)


def test_a_result_with_no_gradient_is_not_tracked():
    mean, variance = torch.zeros(2, dtype=torch.float64), torch.ones(2, dtype=torch.float64)
    results = fw.to_torch(fw.batch_norm)(leaf(4, 2), mean, variance, training=True)
    assert [x.requires_grad for x in results] == [True, False, False]


def test_an_op_with_no_second_derivative_raises():
    ctc_loss, x = fw.to_torch(fw.ctc_loss), leaf(4, 1, 3)
    rest = torch.tensor([[1, 2]]), torch.tensor([4]), torch.tensor([2])

    def loss(x, function=ctc_loss):
        return function(x.log_softmax(-1), *rest)

    (slope,) = torch.autograd.grad(loss(x), x, create_graph=True)
    assert_close(slope, torch.autograd.grad(loss(x, torch.nn.functional.ctc_loss), x)[0])
    with pytest.raises(RuntimeError, match="no second derivative"):
        slope.square().sum().backward()
    with pytest.raises(RuntimeError, match="no second derivative"):
        torch.func.hessian(loss)(x)


RANDOM_WAYS = {
    "eager": lambda f: f,
    "checkpoint": lambda f: lambda x: checkpoint(f, x, use_reentrant=False),
    "vmap": lambda f: torch.vmap(f, randomness="different"),
    "compiled": lambda f: torch.compile(f, fullgraph=True, backend="aot_eager"),
}


@pytest.mark.parametrize("way", RANDOM_WAYS)
def test_a_random_op_follows_pytorchs_seed_and_its_gradient_has_the_same_draws(way, device):
    dropout, x = RANDOM_WAYS[way](fw.to_torch(fw.dropout)), leaf(2, 64, device=device)
    torch.manual_seed(1)
    first, second = dropout(x), dropout(x)
    torch.manual_seed(1)
    assert torch.equal(dropout(x), first) and not torch.equal(first, second)
    assert not torch.equal(first[0] == 0, first[1] == 0)
    assert_close(torch.autograd.grad(first.sum(), x)[0], first / x)


def test_vmap_takes_small_items_at_once_and_large_ones_in_turn(counted):
    exp, runs = counted
    for width, calls in ((3, 1), (1 << 16, 4)):
        x = torch.rand(4, width)
        torch.vmap(exp)(x)
        runs.clear()
        assert_close(torch.vmap(exp)(x), x.exp())
        assert len(runs) == calls


@pytest.mark.parametrize("dims", [(0, None), (None, 0), (0, 0)])
def test_each_items_gradient_of_what_they_share(dims):
    def each(op):
        slope = torch.func.grad(lambda x, w: op(x, (3,), w, 0.1).sin().sum(), (0, 1))
        curvature = torch.func.hessian(lambda x, w: slope(x, w)[1].square().sum(), 1)
        inner = torch.vmap(lambda x, w: (slope(x, w), curvature(x, w)), dims)
        return torch.vmap(inner, dims[::-1])(x, w)

    shapes = [(4,) * (dims[1 - i] == 0) + (5,) * (dims[i] == 0) for i in range(2)]
    x, w = torch.randn(*shapes[0], 2, 3).double(), torch.randn(*shapes[1], 3).double()
    assert_close(each(fw.to_torch(fw.rms_norm)), each(torch.nn.functional.rms_norm))


def test_a_random_op_follows_vmaps_randomness():
    dropout, x = fw.to_torch(fw.dropout), torch.ones(2, 64)
    assert torch.equal(*torch.vmap(dropout, randomness="same")(x))
    with pytest.raises(RuntimeError, match="randomness"):
        torch.vmap(dropout)(x)
