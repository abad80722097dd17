"""What a comparison with a peer cannot show: refusals, errors, draws, sequences and edge values."""

import numpy as np
import onnx
import pytest

import framework as fw
from framework.onnx import registry
from framework.testing import assert_close


def model(signature, body, opset=21):
    text = f'<ir_version: 10, opset_import: ["": {opset}]> graph {signature} {{ {body} }}'
    return fw.onnx.load(onnx.parser.parse_model(text), "numpy")


def floats(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def test_only_operators_on_strings_have_no_lowering():
    schemas = [s for s in onnx.defs.get_all_schemas_with_history() if not s.domain]
    newest = {s.name: onnx.defs.get_schema(s.name, 7) for s in schemas if s.since_version <= 7}
    forms = [*newest.values(), *(s for s in schemas if s.since_version > 7)]
    missing = {
        s.name
        for s in forms
        if not (s.has_function or s.has_context_dependent_function)
        and registry.find("", s.name, max(s.since_version, 7)) is None
    }
    assert missing == {"RegexFullMatch", "StringConcat", "StringNormalizer", "StringSplit"}


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ('MaxPool<kernel_shape=[1,1,1], auto_pad="SAME">(x)', "MaxPool.*auto_pad='SAME'"),
        ('Resize<mode="area">(x, , s)', "Resize.*mode='area'"),
        ('GridSample<mode="cubic">(x, x)', "GridSample.*'cubic' over 3 axes"),
        ('DepthToSpace<blocksize=2, mode="RCD">(x)', "DepthToSpace.*mode='RCD'"),
        ('RNN<activations=["Gelu"]>(x, x, x)', "RNN.*activation 'Gelu'"),
        ("Cast<to=17>(x)", "Cast.*float8"),
    ],
)
def test_an_unknown_option_is_refused_at_load(node, message):
    with pytest.raises(fw.onnx.UnsupportedError, match=message):
        model("(float[A,B,C,D,E] x, float[5] s) => (float y)", f"y = {node}")


@pytest.mark.parametrize(
    ("node", "numbers", "error", "message"),
    [
        ("Reshape(x, n)", [0, 0, 0], ValueError, "no size to copy"),
        ("Reshape(x, n)", [4, 4], ValueError, r"\(2, 3\)"),
        ("Squeeze(x, n)", [0], ValueError, "must have size 1"),
        ("Unsqueeze(x, n)", [0, -4], ValueError, "twice"),
        ("Tile(x, n)", [2], ValueError, "repeats needs 2 values"),
        ("Pad(x, n)", [1, 1], ValueError, "pads needs 4 values"),
        ("Slice(x, n, n, n, n)", [0], ValueError, "step"),
        ("ReduceMax(x, n)", [2], IndexError, "axis 2 is out of range"),
        ("Gather(x, n)", [2], IndexError, "index 2 is out of range"),
        ("GatherND(x, n)", [0, 3], IndexError, "index 3 is out of range"),
        ("Resize(x, , , n)", [2, -1], ValueError, "cannot resize"),
    ],
)
def test_bad_values_name_the_operator(node, numbers, error, message):
    run = model("(float[A,B] x, int64[N] n) => (float y)", f"y = {node}")
    with pytest.raises(error, match=f"{node.split('(')[0]}.*{message}"):
        run(floats(2, 3), np.array(numbers))


def test_scatter_nd_checks_each_coordinate_against_its_own_axis():
    run = model("(float[2,3] x, int64[1,2] n, float[1] u) => (float y)", "y = ScatterND(x, n, u)")
    with pytest.raises(IndexError, match="ScatterND.*index 3"):
        run(floats(2, 3), np.array([[0, 3]]), floats(1))


@pytest.mark.parametrize(
    ("node", "shape"),
    [
        ("Conv<pads=[0,1,1,0]>(x, w)", (0, 2, 3, 3)),
        ("ConvTranspose(x, w)", (0, 2, 6, 6)),
        ("MaxPool<kernel_shape=[2,2], pads=[0,0,1,1]>(x)", (0, 2, 4, 4)),
        ("LpPool<kernel_shape=[2,2]>(x)", (0, 2, 3, 3)),
        ("GlobalMaxPool(x)", (0, 2, 1, 1)),
        ("Flatten(x)", (0, 32)),
        ("Hardmax(x)", (0, 2, 4, 4)),
        ("LogSoftmax(x)", (0, 2, 4, 4)),
        ("LRN<size=2>(x)", (0, 2, 4, 4)),
        ("SpaceToDepth<blocksize=2>(x)", (0, 8, 2, 2)),
        ("DepthToSpace<blocksize=1>(x)", (0, 2, 4, 4)),
        ("ReduceMax(x)", (1, 1, 1, 1)),
        ("Unique<axis=0>(x)", (0, 2, 4, 4)),
    ],
)
def test_an_empty_batch(node, shape):
    run = model("(float[N,2,4,4] x, float[2,2,3,3] w) => (float y)", f"y = {node}")
    assert run(floats(0, 2, 4, 4), floats(2, 2, 3, 3))[0].shape == shape


def test_no_boxes():
    signature = "(float[1,2,4,4] x, float[R,4] rois, int64[R] n) => (float y)"
    run = model(signature, "y = RoiAlign<output_height=3>(x, rois, n)")
    assert run(floats(1, 2, 4, 4), floats(0, 4), np.zeros(0, int))[0].shape == (0, 2, 3, 1)


def test_large_integers_do_not_pass_through_floats():
    body = "q = Div(x, y)  p = Pow(x, one)  s = ReduceSum<keepdims=0>(x)  c = Clip(x, , x)"
    signature = "(int64[1] x, int64[1] y, int32 one) => (int64 q, int64 p, int64 s, int64 c)"
    big = 2**62 + 1
    results = model(signature, body)(np.array([-big]), np.array([3]), np.int32(1))
    assert [y.item() for y in results] == [-(big // 3), -big, -big, -big]


def test_unique_takes_all_nans_for_one_value_after_infinity():
    signature = "(float[N] x) => (float y, int64 firsts, int64 inverse, int64 counts)"
    run = model(signature, "y, firsts, inverse, counts = Unique(x)")
    y, *places = run(np.float32([np.nan, 0, np.inf, np.nan, 0]))
    np.testing.assert_array_equal(y.numpy(), [0, np.inf, np.nan])
    assert [each.tolist() for each in places] == [[1, 2, 0], [2, 0, 1, 2, 0], [2, 1, 2]]


def test_unique_slices_with_nans_differ_by_their_other_elements():
    run = model("(float[2,N] x) => (float y, int64 firsts)", "y, firsts = Unique<axis=1>(x)")
    _, firsts = run(np.float32([[np.nan, np.nan, 0, np.nan], [2, 1, 2, 2]]))
    assert firsts.tolist() == [2, 1, 0]


@pytest.mark.parametrize(("p", "norm"), [(1, 7), (2, 5)])
def test_lp_normalization_of_zeros_and_of_any_magnitude(p, norm):
    run = model("(float[N,2] x) => (float y)", f"y = LpNormalization<p={p}>(x)")
    rows = np.outer([0, 2.0**-100, 2.0**100], [3, 4]).astype(np.float32)
    x = fw.tensor(rows, backend="numpy").require_grad()
    (y,) = run(x)
    assert_close(y, np.float32([[0, 0], [3, 4], [3, 4]]) / norm)
    assert np.isfinite(y.sum().backward()[x].numpy()).all()


def test_batch_normalization_trains_on_one_sample():
    signature = "(float[1,2] x, float[2] v) => (float y, float mean, float variance)"
    node = "BatchNormalization<training_mode=1, momentum=0.75>(x, v, v, v, v)"
    results = model(signature, f"y, mean, variance = {node}")([[8, 16]], [4, 8])
    assert [y.tolist() for y in results] == [[[4, 8]], [5, 10], [3, 6]]


def test_padding_may_mirror_more_than_once():
    run = model("(float[3] x, int64[2] n) => (float y)", 'y = Pad<mode="reflect">(x, n)')
    (y,) = run(np.float32([1, 2, 3]), np.array([5, 0]))
    assert_close(y, [2.0, 1, 2, 3, 2, 1, 2, 3])


def test_a_float16_softmax_over_more_elements_than_float16_counts():
    run = model("(float16[N] x) => (float16 y)", "y = Softmax(x)")
    assert run(np.zeros(2**17, np.float16))[0].float().sum().item() == 1


def test_activations_take_only_the_alphas_that_they_use():
    options = 'activations=["Sigmoid","Affine"], activation_alpha=[3.0], activation_beta=[1.0]'
    run = model("(float[1,1,1] x, float[1,3,1] w) => (float y)", f"y = GRU<{options}>(x, w, w)")
    # The update gate is at a half, and the candidate is 3 * 2 + 1.
    assert run(np.float32([[[2]]]), np.float32([[[0], [0], [1]]]))[0].item() == 3.5


@pytest.mark.parametrize(
    ("node", "mean", "deviation"),
    [
        ("RandomNormal<shape=[4000], mean=3.0, scale=2.0>()", 3, 2),
        ("RandomNormalLike(x)", 0, 1),
        ("RandomUniform<shape=[4000], low=2.0, high=8.0, dtype=11>()", 5, 3**0.5),
        ("RandomUniformLike(x)", 0.5, 12**-0.5),
        ("Bernoulli<dtype=7>(x)", 0.25, 3**0.5 / 4),
        ("Multinomial<sample_size=2>(x)", 0.5, 0.5),
        ("Dropout(x, ratio, on)", 0.25, 3**0.5 / 4),
    ],
)
def test_draws_have_their_distribution_and_follow_the_seed(node, mean, deviation):
    settings = "<float ratio = {0.75}, bool on = {1}>"
    run = model(f"(float[N,2] x) => (float y) {settings}", f"y = {node}")
    x = np.full((2000, 2), 0.25, np.float32)
    fw.manual_seed(1)
    first, second = run(x)[0].numpy(), run(x)[0].numpy()
    assert (first.mean(), first.std()) == pytest.approx((mean, deviation), abs=deviation / 15)
    assert not np.array_equal(first, second)
    fw.manual_seed(1)
    assert np.array_equal(run(x)[0].numpy(), first)


def test_dropout_masks_what_it_drops():
    signature = "(float[N] x, float ratio, bool on) => (float y, bool mask)"
    run = model(signature, "y, mask = Dropout(x, ratio, on)")
    y, mask = run(np.ones(99, np.float32), np.float32(0.5), np.True_)
    assert 0 < mask.sum().item() < 99
    assert_close(y, mask.float() * 2)


def test_sequences_inside_a_graph():
    body = """
        rows = SplitToSequence<keepdims=0>(x)
        last = SequenceAt(rows, minus)
        fewer = SequenceErase(rows)
        turned = SequenceInsert(fewer, last, zero)
        y = ConcatFromSequence<axis=1, new_axis=1>(turned)
        none = SequenceEmpty()
        one = SequenceInsert(none, x)
        count = SequenceLength(one)
    """
    signature = "(float[N,2] x) => (float y, int64 count) <int64 minus = {-1}, int64 zero = {0}>"
    x = floats(3, 2)
    y, count = model(signature, body)(x)
    assert_close(y, x[[2, 0, 1]].T)
    assert count.item() == 1


def test_the_limit_of_float32_is_no_bound_for_float16():
    run = model("(float16[2] x) => (float16 y)", "y = Clip<min=0.0, max=3.4028235e38>(x)", opset=9)
    assert run(np.float16([-1, 60000]))[0].tolist() == [0, 60000]
