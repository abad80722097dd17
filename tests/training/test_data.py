"""Datasets, the loader, and IDX files."""

import gzip
import itertools
from collections import namedtuple

import numpy as np
import pytest

import framework as fw
from framework.data import (
    DataLoader,
    Subset,
    TensorDataset,
    default_collate,
    random_split,
    read_idx,
)


def counting(size=10, batch_size=4, **options):
    return DataLoader(TensorDataset(np.arange(size)), batch_size, **options)


def epoch(batches):
    return [batch[0].tolist() for batch in batches]


def test_batches_come_in_order_with_the_rest_last():
    assert epoch(counting()) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]
    for size, drop_last, batches in ((10, False, 3), (10, True, 2), (8, True, 2), (0, False, 0)):
        loader = counting(size, drop_last=drop_last)
        assert len(loader) == len(epoch(loader)) == batches


def test_a_seed_fixes_an_order_that_changes_each_epoch():
    loader, twin, other = (counting(shuffle=True, seed=seed) for seed in (1, 1, 2))
    first, second = epoch(loader), epoch(loader)
    assert [epoch(twin), epoch(twin)] == [first, second]
    assert second != first != epoch(other)
    assert sorted(sum(first, [])) == list(range(10))


def test_manual_seed_fixes_the_order_otherwise():
    first, second = (epoch(counting(shuffle=True)) for _ in range(2))
    fw.manual_seed(0)
    assert epoch(counting(shuffle=True)) == first != second


def test_a_loop_after_a_break_is_a_whole_new_epoch():
    loader, twin = (counting(shuffle=True, seed=0) for _ in range(2))
    next(iter(loader))
    assert epoch(loader) == [epoch(twin), epoch(twin)][1]


@pytest.mark.parametrize("done", [0, 1, 3])
def test_a_loader_resumes_at_the_batch_that_was_due(done):
    loader, twin = counting(shuffle=True), counting(shuffle=True)
    epoch(loader)
    batches = iter(loader)
    epoch(itertools.islice(batches, done))
    twin.load_state_dict(loader.state_dict())
    assert [epoch(twin), epoch(twin)] == [epoch(batches), epoch(loader)]
    with pytest.raises(ValueError, match="samples = 10, but this loader 11"):
        counting(11, shuffle=True).load_state_dict(loader.state_dict())


def test_shards_split_each_batch_and_have_as_many():
    loader = counting(9, shuffle=True)
    shards = [loader.shard(rank, 3) for rank in range(3)]
    shares = [[(x.tolist(), shard.weight) for (x,) in shard] for shard in shards]
    for joined, *parts in zip(epoch(loader), *shares, strict=True):
        assert sorted(joined) == sorted(sum((x[:weight] for x, weight in parts), []))
        assert all(x for x, _ in parts)


def test_a_batch_of_rows_is_taken_at_once():
    class Counted(np.ndarray):
        lookups = 0

        def __getitem__(self, index):
            Counted.lookups += 1
            return np.asarray(self)[index]

    part = Subset(Subset(TensorDataset(np.arange(100).view(Counted)), range(99, 0, -1)), range(50))
    assert epoch(DataLoader(part, 25)) == [list(range(99, 74, -1)), list(range(74, 49, -1))]
    assert Counted.lookups == 2


def test_a_subclass_that_changes_its_samples_is_asked_for_each():
    class Doubled(TensorDataset):
        def __getitem__(self, index):
            return (2 * int(self.tensors[0][index]),)

    assert epoch(DataLoader(Subset(Doubled([1, 2, 3]), [2, 0]), 2)) == [[6, 2]]


def test_columns_keep_their_dtypes_and_go_to_the_backend():
    columns = fw.ones(3, 2).require_grad(), np.ones(3, "uint8"), [0.5] * 3, np.array([*"abc"])
    *tensors, names = next(iter(DataLoader(TensorDataset(*columns), 2, backend="numba")))
    assert [x.dtype for x in tensors] == ["float32", "uint8", "float32"] and names == ["a", "b"]
    assert {x.backend.name for x in tensors} == {"numba"}


def test_a_column_may_be_a_list_of_strings():
    ((texts, labels),) = DataLoader(TensorDataset(["a", "bc\0"], [1, 2]), 2)
    assert (texts, labels.tolist()) == (["a", "bc\0"], [1, 2])


def test_samples_are_collated_inside_their_containers():
    Pair = namedtuple("Pair", "array tensor")
    samples = [{"pair": Pair(np.full(2, i), fw.ones(3)), "y": i / 2, "id": f"n{i}"} for i in (1, 2)]
    (batch,) = DataLoader(samples, 2)
    assert batch["pair"].array.tolist() == [[1, 1], [2, 2]] and batch["pair"].tensor.shape == (2, 3)
    assert (batch["y"].dtype, batch["y"].tolist(), batch["id"]) == (
        "float32",
        [0.5, 1],
        ["n1", "n2"],
    )
    assert list(DataLoader([1, 2, 3], 2, collate_fn=sum)) == [3, 3]


def test_a_split_shares_no_sample():
    parts = [list(part) for part in random_split(range(11), [0.5, 0.3, 0.2], seed=0)]
    assert list(map(len, parts)) == [6, 3, 2] and sorted(sum(parts, [])) == list(range(11))
    assert [list(part) for part in random_split(range(11), [6, 3, 2], seed=0)] == parts
    assert list(map(len, random_split(range(10), np.array([0.8, 0.2], "float32")))) == [8, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TensorDataset(np.ones(3), np.ones((4, 2))), r"\[\(3,\), \(4, 2\)\]"),
        (lambda: TensorDataset(), "equally long"),
        (lambda: Subset([1, 2], [0, 2]), "index 2 is out of range for 2"),
        (lambda: Subset([1, 2], [True, False]), "list of ints"),
        (lambda: random_split(range(5), [3, 3]), "add up to 5"),
        (lambda: random_split(range(10), [7.5, 2.5, 1]), "fractions must add up to 1"),
        (lambda: default_collate([]), "at least one sample"),
        (lambda: DataLoader(iter([1])), "needs __len__"),
        (lambda: counting(batch_size=0), "batch_size > 0"),
        (lambda: list(DataLoader([np.ones(2), np.ones(3)], 2)), r"\(2,\) and \(3,\); .*collate_fn"),
        (lambda: list(DataLoader([{"a": 1}, {"b": 1}], 2)), "the keys"),
    ],
)
def test_misuse_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError, IndexError), match=message):
        call()


IDX = bytes.fromhex("00000b02 00000001 00000003 0001 0100 ffff")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx_is_read_whole_or_named(tmp_path, pack):
    path, whole = tmp_path / "numbers.gz", pack(IDX)
    path.write_bytes(whole)
    np.testing.assert_array_equal(read_idx(path), np.array([[1, 256, -1]], "int16"), strict=True)
    for broken in [*(whole[:end] for end in range(len(whole))), pack(IDX + b"\0"), b"<html>"]:
        path.write_bytes(broken)
        with pytest.raises(ValueError, match="numbers.gz is (cut short|not an IDX file)"):
            read_idx(path)


def test_numbers_in_bfloat16_are_stacked():
    batch = default_collate(list(fw.tensor([1.0, 2.5], "bfloat16").numpy()))
    assert (batch.dtype, batch.tolist()) == ("bfloat16", [1, 2.5])
