"""What only a real GPU can show: memory, threads, waiting, and sizes beyond 32 bits."""

import collections
import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import framework as fw
from framework import nn, optim
from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import DeviceArray
from framework.testing import assert_close

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.fixture
def traffic(gpu, monkeypatch):
    """The sizes of the copies in each direction, and the waits."""
    calls = collections.defaultdict(list)
    for name in ("upload", "download", "synchronize"):

        def spy(*args, name=name, real=getattr(device.current, name)):  # noqa: B008
            calls[name] += [x.size for x in args if isinstance(x, np.ndarray)] or [None]
            return real(*args)

        monkeypatch.setattr(device.current, name, spy)
    return calls


def test_out_of_memory_is_an_error_that_the_process_survives():
    kept = fw.arange(1000)
    with pytest.raises(MemoryError, match=r"out of GPU memory for 4,194,304 MiB.*smaller batch"):
        fw.zeros(2**40)
    with pytest.raises(MemoryError, match="out of GPU memory"):
        kept.expand(2**31, 1000) + 1
    assert (kept + 1).sum().item() == 500500


def test_memory_goes_back_to_the_pool_with_the_last_view():
    pool = pytest.importorskip("cupy").get_default_memory_pool()
    x = fw.ones(2**20)
    before, view = pool.used_bytes(), x[5:]
    del x
    assert pool.used_bytes() == before
    del view
    assert pool.used_bytes() == before - 2**22


def _convolutional():
    layers = nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()
    return nn.Sequential(*layers, nn.Linear(36, 5)), fw.randn(6, 2, 8, 8)


def _transformer():
    block = nn.TransformerEncoderLayer(16, 2, 32, 0.1, "gelu", batch_first=True)
    model = nn.Sequential(nn.Embedding(9, 16), block, nn.Flatten(), nn.Linear(64, 5))
    return model, fw.tensor(np.arange(24).reshape(6, 4) % 9)


@pytest.mark.parametrize("make", [_convolutional, _transformer])
@pytest.mark.parametrize("rule", [optim.AdamW, optim.SGD])
def test_a_training_step_copies_nothing_and_never_waits(make, rule, traffic):
    fw.manual_seed(0)
    (model, x), labels = make(), fw.tensor([0, 1, 2, 3, 4, 0])
    optimizer, losses = rule(model.parameters(), lr=0.02), []
    traffic.clear()
    for _ in range(30):
        losses.append(fw.cross_entropy(model(x), labels))
        optimizer.step(losses[-1].backward())
    assert not traffic
    assert losses[-1].item() < losses[0].item() / 2
    assert traffic == {"download": [1, 1]}


def test_numbers_are_passed_by_value(traffic):
    x = fw.ones(3)
    result = fw.where(x * 0.123 > fw.tensor(0.1), x.add(x, alpha=3), -7.0)
    assert not traffic
    assert result.tolist() == [4, 4, 4]


def test_an_index_made_on_the_device_is_still_checked():
    with pytest.raises(IndexError, match="index 5 is out of range"):
        fw.ones(5)[fw.arange(3) + 3]


def test_threads_share_launches():
    def work(number):
        x = fw.full((64, 64), float(number))
        return {((x + turn) @ fw.eye(64) - turn).amax().item() for turn in range(100)}

    assert work(9) == {9}
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [{number} for number in range(6)]


def test_denormals_are_kept():
    tiny = np.full(4, 1e-42, np.float32)
    x = fw.tensor(tiny)
    assert (x * 2).tolist() == (tiny * 2).tolist()
    assert x.sum().item() == tiny.sum()
    assert fw.zeros(2).scatter_add(0, fw.tensor([1] * 4), x).tolist() == [0, tiny.sum()]


def test_float32_products_are_not_rounded_to_tf32():
    x = fw.full((256, 256), 1 + 2**-20)
    assert (x @ fw.eye(256)).amin().item() == 1 + 2**-20


def test_more_elements_than_32_bits_can_count():
    size = 2**32 + 2**20
    if pytest.importorskip("cupy").cuda.runtime.memGetInfo()[0] < 4 * size:
        pytest.skip("needs 17 GiB of free GPU memory")
    x = fw.cat([fw.zeros(size - 3, dtype="int8"), fw.tensor([1, 5, 2], dtype="int8")]) + 1
    assert x[-4:].tolist() == [1, 2, 6, 3]
    assert x.amax().item() == 6
    assert x[fw.tensor([size - 2, 7])].tolist() == [6, 1]
    assert x.reshape(-1, 1024).amax(0)[-4:].tolist() == [1, 2, 6, 3]
    assert (x.reshape(-1, 1024).flip(0) * 2)[0, -2].item() == 12


def test_random_numbers_follow_the_seed_and_do_not_repeat():
    fw.manual_seed(3)
    first, second = fw.randn(1001).numpy(), fw.randn(1001).numpy()
    fw.manual_seed(3)
    assert fw.randn(1001).tolist() == first.tolist()
    assert len({*first, *second}) > 1990


def test_a_hand_written_kernel_can_use_cupy(gpu):
    x = fw.arange(6).reshape(2, 3)
    result = x.wrap(DeviceArray.from_cupy((x.primitive.as_cupy() * 2).T[1:]))
    assert_close(result + 1, [[3, 9], [5, 11]])


@pytest.mark.parametrize("by", ["with", "use"])
def test_a_programs_own_stream_changes_no_result_and_stays_current(by):
    cuda = pytest.importorskip("cupy").cuda
    theirs, x = cuda.Stream(non_blocking=True), fw.eye(2048)
    try:
        with theirs if by == "with" else contextlib.nullcontext(theirs.use()):
            for _ in range(8):  # each product would overtake the kernel that makes its input
                x = (x * 2 + x) @ (fw.eye(2048) * 0.5) + x * 0.5
                x = x.wrap(DeviceArray.from_cupy(x.primitive.as_cupy() * 1))
            assert x.sum().item() == 2048 * 2**8
            assert cuda.get_current_stream() is theirs
    finally:
        cuda.Stream.null.use()


def test_a_programs_own_device_changes_no_result_and_stays_current():
    cuda = pytest.importorskip("cupy").cuda
    if cuda.runtime.getDeviceCount() < 2:
        pytest.skip("needs two GPUs")
    x = fw.ones(64, 64)
    with cuda.Device(1):
        assert ((x + fw.tensor(np.ones((64, 64), "float32"))) @ x).sum().item() == 2 * 64**3
        assert cuda.runtime.getDevice() == 1


@pytest.mark.parametrize("rule", [optim.AdamW, optim.SGD])
def test_an_optimizer_writes_in_place_unless_the_old_values_are_kept(rule):
    weight = nn.Parameter(fw.ones(3000))
    optimizer = rule([weight], lr=0.5, weight_decay=0.0)

    def step():
        optimizer.step(weight.sum().backward())
        return weight.detach().primitive.word

    assert step() == step()
    kept, graph = weight.detach(), weight * weight
    step()
    assert_close((kept, weight.detach()), (np.zeros(3000), np.full(3000, -0.5)), atol=1e-5, rtol=0)
    assert_close(graph.sum().backward()[weight], np.zeros(3000), atol=1e-5, rtol=0)
