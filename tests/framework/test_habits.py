"""What Python, NumPy and the standard library do with a tensor."""

import array
import copy
import enum
import math
import pickle
import re
import weakref
from collections import deque

import numpy as np
import pytest

import framework as fw

pytestmark = pytest.mark.usefixtures("backend")

ROWS = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
DTYPES = ["float16", "float32", "float64", "int8", "uint16", "int64", "uint64", "bool"]


class Colour(enum.IntEnum):
    RED = 3


def test_length_and_iteration_go_over_the_first_axis():
    x = fw.tensor(ROWS)
    first, second = x
    assert (len(x), first.tolist(), second.tolist()) == (2, *ROWS)
    assert sum(x).tolist() == [5, 7, 9]
    assert max(first).item() == 3
    assert list(fw.zeros(0, 3)) == []
    assert 5.0 in x and 7.0 not in x


@pytest.mark.parametrize("habit", [len, iter])
def test_a_0d_tensor_is_no_sequence(habit):
    with pytest.raises(TypeError, match="0-d"):
        habit(fw.tensor(1.0))


def test_gradients_flow_through_iteration():
    x = fw.tensor([1.0, 2.0, 3.0]).require_grad()
    first, _, third = x
    assert (first * third).backward()[x].tolist() == [3, 0, 1]


def test_one_element_converts_to_a_python_number():
    assert float(fw.tensor([[2.5]]).require_grad()) == 2.5
    assert int(fw.tensor(-2.75)) == -2
    assert int(fw.tensor(2**64 - 1, "uint64")) == 2**64 - 1
    assert math.sqrt(fw.tensor(4.0)) == 2
    assert [type(fw.tensor(each).item()) for each in (1.0, 1, True)] == [float, int, bool]
    assert fw.tensor([0.5]) and not fw.tensor(0)


@pytest.mark.parametrize("habit", [float, int, bool, fw.Tensor.item])
@pytest.mark.parametrize("length", [0, 2])
def test_other_sizes_are_no_number(habit, length):
    with pytest.raises(ValueError, match=rf"shape \({length},\)"):
        habit(fw.zeros(length))


def test_only_a_0d_int_tensor_is_an_index():
    assert "abc"[fw.tensor(1)] == "b"
    for wrong in (1.0, True, [1]):
        with pytest.raises(TypeError, match="0-d Int"):
            range(fw.tensor(wrong))


def test_transposes_are_read_in_their_own_order():
    assert fw.tensor(ROWS).T.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert fw.tensor(ROWS).T.numpy().flags.c_contiguous
    assert (fw.zeros(2, 3, 4).T.shape, fw.zeros(2, 3, 4).mT.shape) == ((4, 3, 2), (2, 4, 3))
    assert fw.tensor(2.0).T.tolist() == 2.0


@pytest.mark.parametrize("export", [np.asarray, np.array, np.from_dlpack, fw.Tensor.numpy])
@pytest.mark.parametrize("dtype", DTYPES)
def test_an_exported_array_is_the_users_own(export, dtype):
    x = fw.tensor([[1, 0, 1]], dtype).expand(2, 3).T
    exported = export(x)
    assert (exported.dtype, exported.tolist()) == (dtype, [[1, 1], [0, 0], [1, 1]])
    exported[...] = 0
    assert x.tolist() == [[1, 1], [0, 0], [1, 1]]


@pytest.mark.parametrize("load", [fw.tensor, fw.from_dlpack])
@pytest.mark.parametrize("dtype", DTYPES)
def test_an_imported_array_stays_the_users_own(load, dtype):
    source = np.array([0, 1, 1], dtype)
    whole, backwards = load(source), load(source[::-2])
    source[...] = 0
    assert (whole.dtype, whole.tolist(), backwards.tolist()) == (dtype, [0, 1, 1], [1, 0])


def test_memory_is_never_lent_for_writing():
    x = fw.tensor(ROWS)
    assert not np.asarray(x, copy=False).flags.writeable
    with pytest.raises(BufferError, match="needs a copy"):
        np.from_dlpack(x, copy=False)


def test_from_dlpack_names_what_it_cannot_read():
    with pytest.raises(TypeError, match="from_dlpack: list"):
        fw.from_dlpack([1.0])


class OlderProducer:
    """From before DLPack 1.0, as ONNX Runtime's values are."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__(stream=stream)


def test_dlpack_works_with_older_producers_and_consumers():
    source = np.array(ROWS, "float32").T
    x = fw.from_dlpack(OlderProducer(source))
    source[...] = 0
    assert x.T.tolist() == ROWS
    assert np.from_dlpack(OlderProducer(x.require_grad())).T.tolist() == ROWS
    with pytest.raises(TypeError, match="pass the array that it was made from"):
        fw.from_dlpack(source.__dlpack__())


def test_dlpack_works_with_onnx_runtime():
    value = pytest.importorskip("onnxruntime").OrtValue
    assert fw.from_dlpack(value.ortvalue_from_numpy(np.float32(ROWS))).tolist() == ROWS
    assert value.from_dlpack(fw.tensor(ROWS)).numpy().tolist() == ROWS


def test_a_numpy_scalar_on_the_left_gives_a_tensor():
    product = np.float64(2) * fw.tensor([1.5])
    assert (type(product), product.dtype, product.tolist()) == (fw.Tensor, "float32", [3.0])


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
def test_a_copy_keeps_values_dtype_and_backend(duplicate):
    x = fw.tensor(ROWS, "float16", "numpy").T
    other = duplicate(x)
    assert other is not x
    assert (other.tolist(), other.dtype, other.backend) == (x.tolist(), x.dtype, x.backend)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])
def test_a_deep_copy_of_a_leaf_is_a_new_leaf_and_stays_tied(duplicate):
    leaf = fw.tensor(2.0).require_grad()
    first, second = duplicate([leaf, leaf])
    assert first is second
    grads = (3 * first + leaf).backward()
    assert (grads[first].item(), grads[leaf].item()) == (3, 1)
    with pytest.raises(ValueError, match="detach"):
        duplicate(leaf * 2)


def test_tensors_hash_by_identity():
    x, y = fw.tensor(ROWS), fw.tensor(ROWS)
    names = {x: "x", y: "y"}
    assert (names[x], names[y]) == ("x", "y")
    assert weakref.ref(x)() is x
    assert x not in [None, "x"]


def test_repr_shows_values_dtype_backend_and_tracking(backend):
    assert repr(fw.tensor([[1, 2], [3, 4]])) == (
        f'tensor([[1, 2],\n        [3, 4]], dtype="int64", backend="{backend}")'
    )
    assert str(fw.tensor(0.123456).require_grad()) == (
        f'tensor(0.1235, dtype="float32", backend="{backend}", tracked=True)'
    )


@pytest.mark.parametrize("shape", [(0, 3), (10**6, 10**6), (6,) * 8, (2,) * 40])
def test_repr_stays_short_and_gives_a_shape_that_it_does_not_show(shape):
    text = repr(fw.ones(()).expand(shape))
    assert f"shape={shape}" in text
    assert len(text) < 50_000


def test_format_strings():
    assert f"{fw.tensor(2.5)} {fw.tensor([2.5]):.2f} {fw.tensor(7):03d}" == "2.5 2.50 007"
    x = fw.tensor(ROWS)
    assert f"{x}" == repr(x)
    with pytest.raises(TypeError, match=r"shape \(2, 3\)"):
        f"{x:.2f}"


@pytest.mark.parametrize(
    ("data", "dtype", "values"),
    [
        ([], "float32", []),
        ([[], []], "float32", [[], []]),
        ([True, 2], "int64", [1, 2]),
        (((1, 2.5),), "float32", [[1, 2.5]]),
        (range(2), "int64", [0, 1]),
        (deque([0.5]), "float32", [0.5]),
        ([Colour.RED], "int64", [3]),
        ([2**70, 0.5], "float32", [2**70, 0.5]),
        (1e300, "float32", math.inf),
        (np.float64(0.1), "float64", 0.1),
        ([np.float32(1), 2.5], "float32", [1, 2.5]),
        ([np.float64(0.1), 1.0], "float64", [0.1, 1]),
        ([1.0, np.float64(0.1)], "float64", [1, 0.1]),
        ([np.int8(1), 2.5], "float32", [1, 2.5]),
        ([np.ones(1, "int8"), np.ones(1, "int32")], "int32", [[1], [1]]),
        (array.array("d", [0.1]), "float64", [0.1]),
        (np.array([1.5], ">f4"), "float32", [1.5]),
        (np.array([1], np.longlong), "int64", [1]),
    ],
)
def test_tensor_reads_odd_data(data, dtype, values):
    x = fw.tensor(data)
    assert x.dtype is np.dtype(dtype)
    assert x.tolist() == values


def test_tensor_keeps_large_ints_exact_and_cuts_fractions_off():
    assert fw.tensor([2**63 + 1, 1], "uint64").tolist() == [2**63 + 1, 1]
    assert fw.tensor([-0.5, 255.5], "uint8").tolist() == [0, 255]


def test_tensor_takes_the_values_of_tensors():
    leaf = fw.tensor(1.5, "float16", "numpy").require_grad()
    same = fw.tensor(leaf)
    assert (same.requires_grad, same.backend.name, same.dtype) == (False, "numpy", "float16")
    assert fw.tensor([2.0, leaf]).dtype == "float16"
    assert fw.tensor([2.0, leaf], "int8").tolist() == [2, 1]


@pytest.mark.parametrize(
    ("data", "dtype", "error", "cause"),
    [
        ("12", None, TypeError, "got str"),
        (["1"], "float32", TypeError, "got str"),
        ([1.0, None], "float32", TypeError, "got NoneType"),
        ({1, 2}, None, TypeError, "got set"),
        (iter([1]), None, TypeError, "got list_iterator"),
        ([1j], None, TypeError, "got complex"),
        (np.array([1], object), None, TypeError, "got an array of object"),
        ([1], "f4", TypeError, "no dtype 'f4'"),
        ([[1], [2, 3]], None, ValueError, "not rectangular"),
        (2**64, None, OverflowError, f"{2**64} is out of range for int64"),
        ([-1, 2**63], None, OverflowError, f"{2**63} is out of range for int64"),
        ([np.int8(1), 1000], None, OverflowError, "1000 is out of range for int8"),
        ([-1], "uint8", OverflowError, "-1 is out of range for uint8"),
        ([1.0, math.nan, 2.0], "int32", OverflowError, "nan is out of range for int32"),
        ([10**400], "float64", OverflowError, "out of range for float64"),
    ],
)
def test_tensor_names_what_is_wrong_with_the_data(data, dtype, error, cause):
    with pytest.raises(error, match=f"^tensor: .*{re.escape(cause)}"):
        fw.tensor(data, dtype)


def test_tensor_refuses_a_list_that_holds_itself():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="^tensor:"):
        fw.tensor(endless)


def draws(seed, backend=None):
    fw.manual_seed(seed)
    return [
        fw.rand(8, backend=backend).tolist(),
        fw.rand(8, backend=backend).tolist(),
        fw.randn(8, backend=backend).tolist(),
        fw.randint(1000, (8,), backend=backend).tolist(),
    ]


def test_a_seed_gives_one_stream_on_every_cpu_backend():
    first = draws(7)
    assert first == draws(7) == draws(7, "numpy")
    assert first[0] != first[1]
    assert all(ours != other for ours, other in zip(first, draws(8), strict=True))


@pytest.mark.parametrize("seed", [-1, 0.5, "1", None])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(ValueError, match="^manual_seed:"):
        fw.manual_seed(seed)


def test_pytorchs_spellings_of_shapes():
    x = fw.tensor(ROWS).require_grad()
    assert (x.size(), x.size(0), x.size(-1), x.dim()) == ((2, 3), 2, 3, 2)
    flat = x.T.contiguous().view(-1)
    assert flat.tolist() == x.T.view((6,)).tolist() == [1, 4, 2, 5, 3, 6]
    assert flat[1].backward()[x].tolist() == [[0, 0, 0], [1, 0, 0]]
    for tensor, dim in ((x, 2), (x.sum(), 0)):
        with pytest.raises(IndexError, match="^size: "):
            tensor.size(dim)


@pytest.mark.parametrize(
    ("habit", "advice"),
    [
        ("x.grad", "grads[x]"),
        ("x.grad = None", "grads[x]"),
        ("x.requires_grad = True", "x = x.require_grad()"),
        ("x.requires_grad_()", "x = x.require_grad()"),
        ("x.to('cuda')", "x.to_backend("),
        ("x.device", "x.backend"),
        ("x.add_(1)", "x = x.add(...)"),
        ("x.zero_()", "x[...] = value"),
        ("fw.float32", '"float32"'),
        ("fw.from_numpy(x)", "fw.tensor(data)"),
        ("fw.Tensor([1.0])", "fw.tensor(data)"),
        ("fw.Tensor(2, 3)", "fw.zeros(2, 3)"),
        ("fw.tensor([1.0], requires_grad=True)", "tensor: takes no requires_grad; call .require_g"),
        ("fw.randn(2, device='cuda')", "randn: takes no device; pass backend="),
        ("fw.grad(x)", ".backward()"),
        ("x.cpu()", 'x.to_backend("numba")'),
        ("x.clamp_min(0)", "x.clamp(min=...)"),
        ("x.requires_grad = False", "nn.set_requires_grad(parameter"),
        ("x.data = x", "nn.assign(parameter"),
        ("x.mul_(2)", "nn.assign(parameter"),
        ("x.normal_()", "nn.init.normal_(x)"),
        ("fw.long", '"int64"'),
        ("x.new_ones(2)", "dtype=x.dtype and backend=x.backend"),
        ("fw.load('run')", "fw.train.load_checkpoint"),
        ("fw.exp([x, x])", "got list; pick one of the tensors in it, or join them with fw.stack"),
        ("fw.exp(None)", "got NoneType; check the order"),
        ("fw.exp(x.numpy())", "got numpy.ndarray; make one with fw.tensor"),
        ("x * True", "cannot mix Float (float32) with True; write 1"),
        ("(x > 0) == 1", "write True, or convert the tensor with .int()"),
    ],
)
def test_a_habit_from_pytorch_is_told_what_to_write(habit, advice):
    with pytest.raises((AttributeError, TypeError), match=re.escape(advice)):
        exec(habit, {"fw": fw, "x": fw.ones(2)})


@pytest.mark.parametrize(
    ("name", "dtype"), [("half", "float16"), ("double", "float64"), ("long", "int64")]
)
def test_following_the_advice_gives_the_dtype_that_was_asked_for(name, dtype):
    x = fw.ones(2)
    with pytest.raises(AttributeError) as advice:
        getattr(x, name)
    assert eval(str(advice.value).partition("write ")[2], {"x": x}).dtype == dtype


def test_another_librarys_tensor_is_named_with_its_library():
    theirs = type("Tensor", (OlderProducer,), {"__module__": "other.core"})(np.ones(2))
    x = fw.ones(2)
    for call in (fw.exp, x.add, x.matmul, lambda y: fw.cat([x, y]), fw.nn.Linear(2, 2)):
        with pytest.raises(TypeError, match=r"got other\.Tensor; convert it with fw\.from_dlpack"):
            call(theirs)


def test_advice_takes_no_name():
    x = fw.ones(2)
    assert not hasattr(x, "grad") and "grad" not in dir(x) and "relu" in dir(x)
    assert type("WithOp", (fw.Tensor,), {"device": "an op"}).device == "an op"
    assert dir(fw) == sorted(fw.__all__)
    assert pickled(fw.zeros) is fw.zeros
