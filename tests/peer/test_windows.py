"""Random geometries against PyTorch: the same results and gradients, and the same refusals."""

import random
import warnings

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.peer


def ints(draw, count, low, high):
    return tuple(draw.randint(low, high) for _ in range(count))


def convolution(draw):
    rank, groups = draw.randint(1, 3), draw.randint(1, 2)
    takes, gives = ints(draw, 2, 1, 2)
    x, kernel_size = (2, takes * groups, *ints(draw, rank, 1, 7)), ints(draw, rank, 1, 3)
    attrs = {name: ints(draw, rank, 1, 3) for name in ("stride", "dilation")}
    attrs |= {"padding": ints(draw, rank, 0, 3), "groups": groups}
    if rank < 3 and draw.random() < 0.5:
        attrs["output_padding"] = ints(draw, rank, 0, 1)
        return f"conv_transpose{rank}d", [x, (takes * groups, gives, *kernel_size)], attrs
    if draw.random() < 0.2:
        attrs |= {"padding": "same", "stride": 1}
    return f"conv{rank}d", [x, (gives * groups, takes, *kernel_size), (gives * groups,)], attrs


def pool(draw):
    rank, kind = draw.randint(1, 2), draw.choice(["max", "avg"])
    attrs = {name: ints(draw, rank, 1, 4) for name in ("kernel_size", "stride")}
    attrs |= {"padding": ints(draw, rank, 0, 1), "ceil_mode": draw.random() < 0.5}
    if kind == "max":
        attrs |= {"dilation": ints(draw, rank, 1, 2), "return_indices": True}
    else:
        attrs["count_include_pad"] = draw.random() < 0.5
    return f"{kind}_pool{rank}d", [(2, *ints(draw, rank, 2, 8))], attrs


def resize(draw):
    ranks = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}
    mode = draw.choice([*ranks, "nearest", "nearest-exact", "area"])
    rank, attrs = ranks.get(mode) or draw.randint(1, 3), {"mode": mode}
    if mode in ranks:
        attrs |= {"align_corners": draw.random() < 0.5}
        attrs |= {"antialias": rank == 2 and draw.random() < 0.5}
    # With antialias and a result of width 1, PyTorch repeats the first row.
    least = 2 if attrs.get("antialias") else 1
    if draw.random() < 0.5:
        attrs["size"] = ints(draw, rank, least, 12)
    else:
        # Where a size rounds down to once or twice the old one, PyTorch's forward and backward
        # passes sample different elements.
        tenths = [n for n in range(4 * least, 30) if n not in (11, 12, 13, 21, 22, 23)]
        attrs["scale_factor"] = tuple(draw.choice(tenths) / 10 for _ in range(rank))
        attrs["recompute_scale_factor"] = draw.random() < 0.3
    return "interpolate", [(1, 2, *ints(draw, rank, 3, 12))], attrs


def sampling(draw):
    rank = draw.randint(2, 3)
    attrs = {
        "mode": draw.choice(["bilinear", "nearest", "bicubic"]),
        "padding_mode": draw.choice(["zeros", "border", "reflection"]),
        "align_corners": draw.random() < 0.5,
    }
    return "grid_sample", [(2, 2, *ints(draw, rank, 1, 4)), (2, *[3] * rank, rank)], attrs


def results_of(function, tensors, attrs):
    results = function(*tensors, **attrs)
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("make_case", [convolution, pool, resize, sampling])
def test_random_geometries(backend, make_case):
    draw, values, compared = random.Random(0), np.random.default_rng(0), 0
    for _ in range(200):
        name, shapes, attrs = make_case(draw)
        print(name, shapes, attrs)
        arrays = [values.normal(size=shape) for shape in shapes]
        theirs = [torch.tensor(x, requires_grad=True) for x in arrays]
        ours = [fw.tensor(x).require_grad() for x in arrays]
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = results_of(getattr(torch.nn.functional, name), theirs, attrs)
        except RuntimeError:
            expected = None
        if expected is None or not expected[0].numel():
            with pytest.raises(ValueError, match=f"^{name}: "):
                getattr(fw, name)(*ours, **attrs)
            continue
        got = results_of(getattr(fw, name), ours, attrs)
        assert_close(tuple(x.detach() for x in got), [x.detach().numpy() for x in expected])
        weights = values.normal(size=got[0].shape)
        grads = (got[0] * fw.tensor(weights)).sum().backward()
        expected[0].backward(torch.tensor(weights))
        assert_close(tuple(grads[x] for x in ours), [x.grad.numpy() for x in theirs])
        compared += 1
    assert compared > 100
