"""The ops that are written as loops, against PyTorch and torchvision: values and gradients."""

import numpy as np
import pytest

import framework as fw
from framework.testing import assert_close

torch = pytest.importorskip("torch", reason="needs the torch extra")
functional = torch.nn.functional
pytestmark = [pytest.mark.peer, pytest.mark.usefixtures("backend")]


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def vision():
    # PyPI's torchvision does not load beside PyTorch's CPU build, so no extra has it.
    return pytest.importorskip("torchvision.ops", reason="needs torchvision")


def compare(ours, theirs, arrays, untracked=(), **attrs):
    """Each Float array is tracked, unless its position is `untracked`."""
    tracked = [i for i, x in enumerate(arrays) if x.dtype.kind == "f" and i not in untracked]
    own = [fw.tensor(x) for x in arrays]
    own = [x.require_grad() if i in tracked else x for i, x in enumerate(own)]
    peer = [torch.tensor(x, requires_grad=i in tracked) for i, x in enumerate(arrays)]
    got, expected = ours(*own, **attrs), theirs(*peer, **attrs)
    assert_close(got.detach(), expected.detach().numpy())
    if tracked:
        weights = np.random.default_rng(1).normal(size=got.shape)
        grads = (got * fw.tensor(weights)).sum().backward()
        expected.backward(torch.tensor(weights))
        assert_close(tuple(grads[own[i]] for i in tracked), [peer[i].grad.numpy() for i in tracked])


def compare_ctc(*arrays, **attrs):
    """PyTorch's gradient is the true one only after it has gone through a log_softmax."""

    def of_logits(loss):
        return lambda x, *rest: loss(x.log_softmax(-1), *rest, **attrs)

    compare(of_logits(fw.ctc_loss), of_logits(functional.ctc_loss), arrays)


@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
@pytest.mark.parametrize("layout", ["padded", "joined", "one sequence"])
def test_ctc_loss(random, layout, reduction):
    x, steps, counts = random.normal(size=(8, 4, 4)), np.array([8, 6, 3, 1]), np.array([4, 3, 0, 1])
    targets = np.array([[0, 0, 3, 0], [1, 3, 3, 0], [1, 1, 1, 1], [3, 0, 0, 0]])
    if layout == "joined":
        targets = targets[np.arange(4) < counts[:, None]]
    elif layout == "one sequence":
        x, targets, steps, counts = x[:, 0], targets[0], steps[0, ...], counts[0, ...]
    compare_ctc(x, targets, steps, counts, blank=2, reduction=reduction)


def test_ctc_loss_of_targets_with_no_alignment(random):
    targets, steps, counts = np.array([[1, 1], [1, 2], [2, 1], [1, 1]]), [2, 2, 0, 0], [2, 2, 1, 0]
    arrays = random.normal(size=(2, 4, 3)), targets, np.array(steps), np.array(counts)
    compare_ctc(*arrays, reduction="none", zero_infinity=True)


@pytest.mark.parametrize(
    ("label", "steps", "count"),
    [(3, 4, 1), (-1, 4, 1), (1, 5, 1), (1, -1, 1), (1, 4, 2), (1, 4, -1)],
)
def test_ctc_loss_refuses_a_bad_label_or_length(label, steps, count):
    with pytest.raises(IndexError, match="ctc_loss"):
        fw.ctc_loss(fw.zeros(4, 1, 3), *map(fw.tensor, ([[label]], [steps], [count])))


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.5, 2, 3, np.inf])
def test_cdist(random, p):
    x1, x2 = random.normal(size=(2, 1, 3, 4)), random.normal(size=(3, 2, 4))
    x2[0, 0], x2[1, 1, 2] = x1[0, 0, 0], x1[1, 0, 1, 2]  # a distance of 0, and one term of 0
    compare(fw.cdist, torch.cdist, [x1, x2], p=p)


def test_cdist_by_a_matrix_product(random):
    arrays = [random.normal(size=(2, 3, 4)), random.normal(size=(5, 4))]
    compare(fw.cdist, torch.cdist, arrays, compute_mode="use_mm_for_euclid_dist")


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("padding_idx", [None, 1, -1])
@pytest.mark.parametrize("last", [False, True])
def test_embedding_bag(random, mode, padding_idx, last):
    # Whole numbers tie, and one bag is empty and one all padding.
    x, weight = np.array([0, 2, 2, 3, 1, 1, 4, 0, 3]), random.normal(size=(5, 6)).round()
    ops, attrs = (fw.embedding_bag, functional.embedding_bag), {"padding_idx": padding_idx}
    offsets = np.array([0, 4, 4, 6, 9][: 4 + last])
    compare(*ops, [x, weight, offsets], mode=mode, include_last_offset=last, **attrs)
    compare(*ops, [x.reshape(3, 3), weight], mode=mode, **attrs)


def test_embedding_bag_with_per_sample_weights(random):
    def weighted(op):
        return lambda x, w, factors: op(x, w, mode="sum", per_sample_weights=factors, padding_idx=1)

    arrays = [
        random.integers(4, size=(3, 5)),
        random.normal(size=(4, 2)),
        random.normal(size=(3, 5)),
    ]
    compare(weighted(fw.embedding_bag), weighted(functional.embedding_bag), arrays)


def test_embedding_bag_with_max_norm(random):
    arrays = [random.integers(6, size=(3, 5)), random.normal(size=(6, 2))]
    compare(fw.embedding_bag, functional.embedding_bag, arrays, max_norm=1.0, padding_idx=1)


@pytest.mark.parametrize("shape", [(2, 3, 7, 8), (3, 6, 5)])
@pytest.mark.parametrize(
    "window", [{"kernel_size": 2}, {"kernel_size": (2, 3), "stride": (3, 3), "padding": (0, 1)}]
)
def test_max_unpool2d(random, shape, window):
    pooled = functional.max_pool2d(
        torch.tensor(random.normal(size=shape)), **window, return_indices=True
    )
    arrays = [x.numpy() for x in pooled]
    compare(fw.max_unpool2d, functional.max_unpool2d, arrays, **window, output_size=shape[-2:])
    # The default size may be smaller than the one that was pooled, so these indices are low.
    arrays[1] = np.argsort(arrays[0].reshape(*shape[:-2], -1)).reshape(arrays[0].shape)
    compare(fw.max_unpool2d, functional.max_unpool2d, arrays, **window)


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("sampling_ratio", [-1, 2])
def test_roi_align(vision, random, sampling_ratio, aligned):
    # Inside, partly outside, outside, empty, and smaller than a pixel.
    corners = [
        [1.3, 2.1, 9.4, 8.2],
        [-5, -3.3, 17.7, 13.1],
        [20, 20, 25, 25],
        [4, 4, 4, 4],
        [2.2, 3, 2.9, 3.6],
    ]
    arrays = [random.normal(size=(2, 2, 5, 6)), np.column_stack([[0, 1, 0, 1, 1], corners])]
    attrs = {"spatial_scale": 0.5, "sampling_ratio": sampling_ratio, "aligned": aligned}
    compare(fw.roi_align, vision.roi_align, arrays, untracked=[1], output_size=(2, 3), **attrs)


@pytest.mark.parametrize(("groups", "offset_groups"), [(1, 1), (2, 1), (1, 4), (2, 2)])
@pytest.mark.parametrize("spread", [0, 1.5])  # a model's offsets start at 0, on the kinks
def test_deform_conv2d(vision, random, groups, offset_groups, spread):
    def masked(op):
        return lambda *tensors, **attrs: op(*tensors[:4], mask=tensors[4], **attrs)

    taps = 6 * offset_groups
    shapes = [(2, 4, 4, 3), (2, 2 * taps, 2, 3), (2, 4 // groups, 3, 2), (2,), (2, taps, 2, 3)]
    arrays = [random.normal(size=shape) for shape in shapes]
    arrays[1] *= spread
    attrs = {"stride": (2, 1), "padding": (1, 1), "dilation": (1, 2)}
    compare(fw.deform_conv2d, vision.deform_conv2d, arrays[:3], **attrs)
    compare(masked(fw.deform_conv2d), masked(vision.deform_conv2d), arrays, **attrs)


@pytest.mark.parametrize("count", [0, 1, 60])
@pytest.mark.parametrize("iou_threshold", [0.0, 0.25, 0.5])
def test_nms(vision, random, count, iou_threshold):
    # Whole numbers give empty boxes, tied scores, and overlaps that equal the threshold.
    corner, size = random.integers(5, size=(2, count, 2)).astype(float)
    arrays = [np.hstack([corner, corner + size]), random.integers(20, size=count).astype(float)]
    compare(fw.nms, vision.nms, arrays, untracked=[0, 1], iou_threshold=iou_threshold)
