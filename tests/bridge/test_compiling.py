"""Bridged ops in PyTorch's graphs."""

import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
Counter = pytest.importorskip("torch._dynamo.testing").CompileCounterWithBackend
assert_close, functional = torch.testing.assert_close, torch.nn.functional


class Ours:
    def __init__(self, *names):
        vars(self).update({name: fw.to_torch(getattr(fw, name)) for name in names})


ours = Ours(
    *"avg_pool1d cat cdist flatten gelu leaky_relu masked_select pad reshape rms_norm sin".split()
)


class Model(torch.nn.Module):
    def __init__(self, ops):
        super().__init__()
        torch.manual_seed(0)
        self.linear, self.norm, self.gelu = torch.nn.Linear(8, 8), ops.rms_norm, ops.gelu
        self.weight = torch.nn.Parameter(torch.rand(8))

    def forward(self, x):
        return self.gelu(self.norm(self.linear(x).sin(), x.shape[-1:], self.weight) * 2).relu_()


def gradients(model, x):
    return torch.autograd.grad(model(x).square().mean(), [*model.parameters()])


def test_inductor_trains_through_them_at_any_batch_size(device):
    counter, peer = Counter("inductor"), Model(functional).to(device)
    model = torch.compile(Model(ours).to(device), backend=counter, fullgraph=True, dynamic=True)
    for size in (5, 3, 300):
        x = torch.randn(size, 8, device=device)
        assert_close(gradients(model, x), gradients(peer, x))
    assert counter.frame_count == 1


SIZES = {
    "product": (lambda m, x: m.flatten(x), 1),
    "sum": (lambda m, x: m.cat([x, x, x[1:]]), 1),
    "square": (lambda m, x: m.cdist(x, x), 1),
    "offset": (lambda m, x: m.pad(x, (1, 2)), 1),
    "attribute": (lambda m, x: m.reshape(x, (x.shape[1], -1)), 1),
    "quotient": (lambda m, x: m.avg_pool1d(x, 2), 3),
}


@pytest.mark.parametrize("name", SIZES)
def test_a_size_stays_symbolic_where_it_has_a_formula(name):
    (function, traces), counter, peers = SIZES[name], Counter("aot_eager"), Ours()
    vars(peers).update(vars(torch), pad=functional.pad)

    def scaled(x, ops=ours):
        result = function(ops, x)
        return result * result.shape[0] + result.shape[-1]

    compiled = torch.compile(scaled, backend=counter, fullgraph=True, dynamic=True)
    for shape in [(4, 6), (7, 9), (5, 40)]:
        x = torch.randn(shape, dtype=torch.float64)
        assert_close(compiled(x), scaled(x, peers))
    assert counter.frame_count == traces


def test_a_size_that_depends_on_the_data():
    compiled = torch.compile(
        lambda x: ours.masked_select(x, x > 0).sum(), fullgraph=True, backend="aot_eager"
    )
    for _ in range(2):
        x = torch.randn(20, requires_grad=True)
        assert_close(torch.autograd.grad(compiled(x), x)[0], (x > 0).float())


def test_a_float_argument_that_changes():
    compiled = torch.compile(ours.leaky_relu, fullgraph=True, dynamic=True, backend="aot_eager")
    for slope in (0.25, 0.5, 0.75):
        assert_close(compiled(-torch.ones(3), slope), torch.full((3,), -slope))


TRANSFORMS = {
    "jvp": lambda f: lambda x: torch.func.jvp(f, (x,), (x,))[1],
    "grad": lambda f: torch.func.grad(lambda x: f(x).sum()),
    "vmap of grad": lambda f: torch.vmap(torch.func.grad(f)),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms_inside_a_compiled_function(name):
    transform, x = TRANSFORMS[name], torch.randn(3)
    compiled = torch.compile(transform(lambda x: ours.sin(x)), fullgraph=True, backend="aot_eager")
    assert_close(compiled(x), transform(torch.sin)(x))


@pytest.mark.parametrize("decomposed", [False, True])
def test_an_exported_graph_trains(decomposed):
    x = torch.randn(3, 8)
    program = torch.export.export(Model(ours), (x,))
    model = (program.run_decompositions() if decomposed else program).module()
    assert_close(gradients(model, x + 1), gradients(Model(functional), x + 1))


def test_to_torch_may_be_called_in_compiled_code():
    def halve(x):
        return x / 2

    def both(x):
        return fw.to_torch(halve)(x) + fw.to_torch(fw.cos)(x)

    x = torch.randn(3)
    assert_close(torch.compile(both, fullgraph=True, backend="eager")(x), x / 2 + x.cos())


def test_dynamo_does_not_trace_an_eager_backward_pass():
    x, counts = torch.randn(2, 4, requires_grad=True), torch._dynamo.utils.counters["frames"]
    loss, before = ours.rms_norm(x, (4,)).sum(), counts["total"]
    torch.compile(lambda loss: loss.backward(), backend="eager")(loss)
    assert counts["total"] - before < 5
    assert_close(x.grad, torch.autograd.grad(functional.rms_norm(x, (4,)).sum(), x)[0])


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_a_dual_tensor_inside_a_compiled_function(backend):
    forward_ad, x = torch.autograd.forward_ad, torch.randn(3)

    def tangent(x):
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(ours.sin(forward_ad.make_dual(x, x))).tangent

    assert_close(torch.compile(tangent, fullgraph=True, backend=backend)(x), x * x.cos())


def test_an_op_that_draws_for_some_values_only_is_refused():
    bridged = fw.to_torch(lambda x: fw.dropout(x) if x.amax().item() > 5 else x)
    with pytest.raises(RuntimeError, match="drew random numbers"):
        torch.compile(bridged, fullgraph=True, backend="aot_eager")(torch.full((4,), 9.0))


def test_meta_tensors():
    result = ours.cdist(torch.empty(3, 4, device="meta"), torch.empty(5, 4, device="meta"))
    assert result.shape == (3, 5) and result.is_meta


def test_a_wrong_shape_gets_our_message():
    compiled = torch.compile(lambda x: ours.rms_norm(x, (5,)), fullgraph=True, backend="eager")
    with pytest.raises(Exception, match=r"rms_norm: normalized_shape \(5,\) is not the end"):
        compiled(torch.ones(2, 3))
