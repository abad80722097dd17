"""Streams, CUDA graphs and PyTorch's allocator."""

import pytest

import framework as fw

torch = pytest.importorskip("torch", reason="needs the torch extra")
assert_close, functional = torch.testing.assert_close, torch.nn.functional
pytestmark = pytest.mark.usefixtures("gpu")

# Each takes a matrix and a row, with the library that has the op.
OPS = {
    "atan2": lambda op, x, w: op(x, w),
    "logsumexp": lambda op, x, w: op(x * w, -1),
    "rms_norm": lambda op, x, w: op(x, w.shape, w),
    "linear": lambda op, x, w: op(x, w.expand(5, -1)),
    "cdist": lambda op, x, w: op(x, w.expand(5, -1), 3.0),
}


def both_passes(name, x, w, ours=True):
    theirs = getattr(functional, name, None) or getattr(torch, name)
    result = OPS[name](fw.to_torch(getattr(fw, name)) if ours else theirs, x, w)
    return [result.detach(), *torch.autograd.grad(result.sin().sum(), (x, w))]


def inputs():
    made = [torch.randn(x, dtype=torch.float64, device="cuda") for x in [(300, 64), (64,)]]
    return [x.requires_grad_() for x in made]


@pytest.mark.parametrize("name", OPS)
def test_on_a_side_stream_with_no_wait(name):
    (x, w), fresh, stream = inputs(), inputs()[0].detach(), torch.cuda.Stream()
    with torch.cuda.stream(stream):
        torch.cuda.synchronize()
        both_passes(name, x, w)  # compiles
        torch.cuda._sleep(500_000_000)  # a kernel on any other stream would read the old values
        x.data.copy_(fresh)
        results = both_passes(name, x, w)
        assert not stream.query()
    stream.synchronize()
    assert_close(results, both_passes(name, x, w, ours=False))


@pytest.mark.parametrize("name", OPS)
def test_in_a_cuda_graph(name):
    (x, w), graph, stream = inputs(), torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        both_passes(name, x, w)
    with torch.cuda.graph(graph):
        results = both_passes(name, x, w)
    for _ in range(2):
        x.data.normal_()
        graph.replay()
        assert_close(results, both_passes(name, x, w, ours=False))


@pytest.mark.parametrize(
    ("op", "reason"), [(fw.dropout, "random numbers"), (fw.nonzero, "reads values back")]
)
def test_what_a_cuda_graph_would_get_wrong_is_refused(op, reason):
    bridged, x = fw.to_torch(op), torch.ones(8, device="cuda")
    bridged(x)
    with torch.cuda.graph(torch.cuda.CUDAGraph()), pytest.raises(RuntimeError, match=reason):
        bridged(x + 1)


def test_inductors_cuda_graphs():
    norm, (x, w) = fw.to_torch(fw.rms_norm), inputs()
    compiled = torch.compile(lambda x, w: norm(x, (64,), w), mode="reduce-overhead", fullgraph=True)
    for _ in range(4):
        x.data.normal_()
        found = torch.autograd.grad(compiled(x, w).sin().sum(), (x, w))
        assert_close([*found], both_passes("rms_norm", x, w, ours=False)[1:])
        del found


def test_memory_is_pytorchs_and_only_the_results():
    import cupy

    x, sin = torch.randn(1 << 16, device="cuda"), fw.to_torch(fw.sin)
    before = torch.cuda.memory_allocated(), cupy.get_default_memory_pool().total_bytes()
    torch.cuda.reset_peak_memory_stats()
    result = sin(x)
    assert torch.cuda.max_memory_allocated() == before[0] + result.nbytes
    del result
    assert (torch.cuda.memory_allocated(), cupy.get_default_memory_pool().total_bytes()) == before


def test_an_op_that_copies_to_and_from_the_host():
    x = torch.randn(1, 2, 5, dtype=torch.float64, device="cuda")
    resized = fw.to_torch(fw.interpolate)(x, 9, mode="linear")
    assert_close(resized, functional.interpolate(x, 9, mode="linear"))
    with pytest.raises(IndexError, match="index_select: index 7 is out of range"):
        fw.to_torch(fw.index_select)(x, 2, torch.tensor([1, 7], device="cuda"))
