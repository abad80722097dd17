"""Products and factorisations: their errors, and the cases that random inputs do not reach."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framework as fw
from framework.testing import assert_close

SINGULAR = [[1.0, 2.0], [2.0, 4.0]]


@pytest.mark.parametrize(
    ("op", "shapes", "message"),
    [
        ("matmul", [(2, 3), (4, 5)], "cannot multiply (2, 3) by (4, 5): 3 != 4"),
        ("matmul", [(3,), (4,)], "cannot multiply (3,) by (4,): 3 != 4"),
        ("matmul", [(), (4,)], "cannot multiply () by (4,)"),
        ("matmul", [(2, 1, 3), (4, 3, 1)], "cannot multiply (2, 1, 3) by (4, 3, 1): the batch"),
        ("dot", [(2, 2), (2, 2)], "needs two vectors of one length, got shapes (2, 2) and (2, 2)"),
        ("outer", [(2, 2), (2,)], "needs two vectors, got shapes (2, 2) and (2,)"),
        ("cross", [(4,), (4,)], "needs tensors of one rank with size 3 along dim 0"),
        ("cross", [(2, 3), (4, 3)], "cannot broadcast (2, 3) and (4, 3)"),
        ("trace", [(2, 2, 2)], "needs a matrix, got shape (2, 2, 2)"),
        ("cosine_similarity", [(2, 3), (2, 4)], "cannot broadcast (2, 3) and (2, 4)"),
        ("det", [(2, 3)], "needs square matrices, got shape (2, 3)"),
        ("inv", [(3,)], "needs square matrices, got shape (3,)"),
        ("cholesky", [(2, 3)], "needs square matrices, got shape (2, 3)"),
        ("qr", [(3,)], "needs matrices, got shape (3,)"),
        ("solve", [(3, 3), (2,)], "a right-hand side of shape (2,) does not fit (3, 3)"),
        ("solve", [(2, 3, 3), (4, 3, 1)], "cannot broadcast (2,) and (4,)"),
    ],
)
def test_wrong_shapes(op, shapes, message):
    with pytest.raises(ValueError, match=re.escape(f"{op}: {message}")):
        getattr(fw, op)(*[fw.ones(shape) for shape in shapes])


@pytest.mark.parametrize(
    ("equation", "shapes", "message"),
    [
        ("ij,jk", [(2, 3)], "'ij,jk' is for 2 operand(s), but got 1"),
        ("ijk", [(2, 3)], "'ijk' names 3 axes, but its operand has shape (2, 3)"),
        ("i", [(2, 3)], "'i' names 1 axes, but its operand has shape (2, 3)"),
        ("i1", [(2, 3)], "'i1' may hold only the letters"),
        ("...i...", [(2, 3)], "'...i...' may hold only the letters"),
        ("ij->i->", [(2, 3)], "'i->' may hold only the letters"),
        ("ii", [(2, 1)], "'i' is repeated over unequal axes of shape (2, 1)"),
        ("ij,jk", [(2, 3), (4, 5)], "'j' has both size 3 and 4 in (2, 3), (4, 5)"),
        ("...,...", [(2,), (3,)], "an axis of '...' has both size 2 and 3"),
        ("ij->k", [(2, 3)], "the result of 'ij->k' has 'k' but no operand does"),
        ("ij->ii", [(2, 3)], "the result of 'ij->ii' has 'i' twice"),
    ],
)
def test_wrong_equations(equation, shapes, message):
    with pytest.raises(ValueError, match=re.escape(f"einsum: {message}")):
        fw.einsum(equation, *[fw.ones(shape) for shape in shapes])


@st.composite
def equations(draw):
    sizes = {letter: draw(st.integers(1, 3)) for letter in "abcD"}
    terms, shapes = [], []
    for letters in draw(st.lists(st.text("abcD", max_size=4), min_size=1, max_size=4)):
        own = {letter: draw(st.sampled_from([size, size, 1])) for letter, size in sizes.items()}
        unnamed = draw(st.sampled_from([None, None, (), (2,), (3, 1), (3, 2)]))
        cut = draw(st.integers(0, len(letters)))
        shape = [own[letter] for letter in letters]
        terms.append(letters if unnamed is None else f"{letters[:cut]}...{letters[cut:]}")
        shapes.append((*shape[:cut], *(unnamed or ()), *shape[cut:]))
    used = draw(st.permutations(sorted(set("".join(terms)) - {"."})))
    result = draw(st.permutations(["...", *used[: draw(st.integers(0, len(used)))]]))
    return ",".join(terms) + draw(st.sampled_from(["", "->" + "".join(result)])), shapes


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(equations())
def test_any_equation_agrees_with_numpy(case):
    equation, shapes = case
    random = np.random.default_rng(0)
    arrays = [np.asarray(random.integers(-9, 9, shape)) for shape in shapes]
    got = fw.einsum(equation, [fw.tensor(x, backend="numpy") for x in arrays])
    assert_close(got, np.einsum(equation, *arrays))


def test_einsum_sums_an_ellipsis_that_the_result_lacks(backend):
    assert_close(fw.einsum("...i->i", fw.ones(2, 3, 4)), [6, 6, 6, 6])


def test_einsum_never_forms_a_needlessly_large_product(backend):
    vector = fw.ones(10**6)
    assert_close(fw.einsum("i,j,i,j->", vector, vector, vector, vector), 1e12)


def test_matrices_with_no_answer_are_named(backend):
    batch = fw.tensor([[np.eye(2).tolist(), SINGULAR]])
    with pytest.raises(ValueError, match="inv: the matrix is singular"):
        fw.inv(fw.tensor(SINGULAR))
    with pytest.raises(ValueError, match=re.escape("solve: the matrix at [0, 1] is singular")):
        fw.solve(batch, fw.ones(2))
    with pytest.raises(
        ValueError, match=re.escape("the matrix at [0, 1] is not positive definite")
    ):
        fw.cholesky(batch)
    with pytest.raises(ValueError, match="cholesky: the matrix is not positive definite"):
        fw.cholesky(fw.tensor([[np.nan]]))


def test_cholesky_reads_one_triangle(backend):
    x = fw.tensor([[4.0, np.nan], [2.0, 10.0]])
    assert_close(fw.cholesky(x), [[2, 0], [1, 3]])
    assert_close(fw.cholesky(x.T, upper=True), [[2, 1], [0, 3]])


@pytest.mark.parametrize("rank", range(4))
def test_derivatives_of_det_at_each_rank(backend, rank):
    random = np.random.default_rng(rank)
    matrix = random.integers(1, 5, (3, rank)) @ random.integers(-4, 5, (rank, 3))
    x, direction = fw.tensor(matrix.astype(float)), fw.tensor(random.normal(size=(3, 3)))

    def by_triple_product(x):
        a, b, c = (x.narrow(0, row, 1) for row in range(3))
        return (a * fw.cross(b, c)).sum()

    def second(f):
        return fw.grad(lambda x: (fw.grad(f)(x) * direction).sum())

    assert_close(fw.grad(fw.det)(x), fw.grad(by_triple_product)(x))
    assert_close(second(fw.det)(x), second(by_triple_product)(x))


def test_gradient_of_det_survives_its_underflow(backend):
    x = fw.tensor(np.diag([1e-200, 1e-200]))
    assert_close(fw.grad(fw.det)(x), x, atol=0)


def test_complete_qr_of_a_tall_matrix_has_no_gradient(backend):
    x = fw.tensor([[3.0], [4.0]]).require_grad()
    with pytest.raises(ValueError, match="qr: mode='complete' has no gradient"):
        fw.qr(x, "complete").Q.sum().backward()


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_a_zero_vector_normalises_to_zero(backend, dtype):
    x = fw.zeros(1, 3, dtype=dtype)
    assert_close(fw.normalize(x), [[0, 0, 0]])
    assert_close(fw.cosine_similarity(x, x), [0])
