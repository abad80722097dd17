"""Random uses of the operators that rearrange, select and count."""

import numpy as np

from tests.onnx.trials.dice import trials_of


@trials_of("Shape", "Size", "Flatten", "Transpose", "Tile", "Trilu", "EyeLike", "NonZero")
def rearranged(d):
    shape = d.shape(2, 2 if d.operator == "EyeLike" else 4, smallest=d.pick(0, 1, 1))
    x, rank = d.numeric(*shape), len(shape)
    return {
        **dict.fromkeys(("data", "input", "X"), x),
        **{name: d.maybe(d.int(-5, 5)) for name in ("start", "end", "k")},
        "axis": d.pick(None, rank, d.axis(rank)),
        "perm": d.maybe(d.rng.permutation(rank).tolist()),
        "repeats": d.ints(rank, d.pick(0, 1, 1), 2),
        "upper": d.flag(),
        "dtype": d.maybe(7),
    }


@trials_of("Reshape")
def reshape(d):
    shape = d.pick([0, -1], [-1], [0, 0, 2, 2], [4, -1, 1], [6, 4], [-1, 0, 4])
    if d.opset >= 14 and d.flag():
        return {"data": d.floats(2, 0, 4), "shape": [0, 3], "allowzero": 1}
    return {"data": d.floats(2, 3, 4), "shape": shape}


@trials_of("Squeeze", "Unsqueeze")
def squeeze(d):
    shape = d.shape()
    axes = d.axes(len(shape))
    ones = {axis % len(shape) for axis in axes}
    if d.operator == "Unsqueeze":
        return {"data": d.floats(*(n for a, n in enumerate(shape) if a not in ones)), "axes": axes}
    x = d.floats(*(1 if a in ones else n for a, n in enumerate(shape)))
    return {"data": x, "axes": d.maybe(axes)}


@trials_of("Expand", "ConstantOfShape")
def expand(d):
    shape = d.shape(1, smallest=d.pick(0, 1, 1))
    if d.operator == "ConstantOfShape":
        return {"input": shape}
    return {"input": d.floats(*d.beside(shape)), "shape": d.beside(shape)}


@trials_of("Concat", "Split")
def pieces(d):
    shape = d.shape()
    axis, sizes = d.axis(len(shape)), d.ints(d.int(1, 3), 0, 3)
    even = d.flag()
    sizes = [2] * len(sizes) + [1] * (d.opset >= 18) if even else sizes
    parts = [
        d.floats(*np.where(np.arange(len(shape)) == axis % len(shape), n, shape)) for n in sizes
    ]
    how = {"num_outputs": len(sizes)} if even else {"split": sizes}
    return {
        "inputs": parts,
        "input": np.concatenate(parts, axis),
        "axis": axis,
        "outputs": len(sizes),
        **how,
    }


@trials_of("Slice")
def slices(d):
    x = d.floats(*d.shape())
    axes = d.maybe(d.axes(x.ndim))
    count = len(axes) if axes else d.int(1, x.ndim)
    steps = [d.pick(1, 2, -1, -3) for _ in range(count)] if d.opset >= 10 and d.flag() else None
    starts = [d.pick(d.int(-6, 6), 0, -1) for _ in range(count)]
    ends = [d.pick(d.int(-6, 6), step * (2**63 - 1) // abs(step)) for step in steps or [1] * count]
    return {"data": x, "starts": starts, "ends": ends, "axes": axes, "steps": steps}


@trials_of("Pad")
def pad(d):
    x = d.floats(*d.ints(d.int(1, 3), 3, 5))
    mode = d.pick(None, "reflect", "edge", "wrap" if d.opset >= 19 else "constant")
    axes = d.maybe(d.axes(x.ndim)) if d.opset >= 18 else None
    pads, value = d.ints(2 * len(axes or x.shape), -1, 2), d.maybe(1.5)
    return {
        "data": x,
        "pads": pads,
        "mode": mode,
        "axes": axes,
        "value": value,
        "constant_value": value,
    }


@trials_of("CenterCropPad")
def center_crop_pad(d):
    x = d.floats(*d.shape())
    axes = d.maybe(d.axes(x.ndim))
    return {"input_data": x, "shape": d.ints(len(axes or x.shape), 1, 7), "axes": axes}


@trials_of("DepthToSpace", "SpaceToDepth")
def blocks(d):
    size = d.int(1, 3)
    x = d.floats(2, 2 * size * size, size, 2 * size)
    return {"input": x, "blocksize": size, "mode": d.pick(None, "DCR", "CRD")}


@trials_of("Gather", "Compress", "Unique")
def select(d):
    x = d.pick(d.whole(*d.shape(1, 3), low=0, high=1), d.whole(*d.shape(1, 3), dtype="float32"))
    axis = d.maybe(d.axis(x.ndim))
    length = x.shape[axis or 0]
    indices = d.whole(*d.shape(0, 2), low=-length, high=length - 1, dtype=d.pick("int32", "int64"))
    return {
        **dict.fromkeys(("data", "input", "X"), x),
        "indices": d.pick(indices, indices.tolist()),
        "condition": d.floats(d.int(1, length)) > 0,
        **{"axis": axis, "sorted": d.flag(), "outputs": 4},
    }


def _reduction(d):
    known = ["add", "mul"] * (d.opset >= 16) + ["max", "min"] * (d.opset >= 18)
    return d.pick(None, *known, *["mean"] * (d.opset >= 29))


@trials_of("GatherElements", "ScatterElements", "Scatter")
def elements(d):
    x = d.numeric(*d.shape())
    axis, shape = d.axis(x.ndim), [d.int(1, n) for n in x.shape]
    indices = d.floats(*shape).argsort(axis) - d.pick(0, x.shape[axis])
    reduction = _reduction(d)
    indices = indices // 2 if reduction else indices
    updates = d.whole(*shape, dtype=x.dtype)
    return {"data": x, "indices": indices, "updates": updates, "axis": axis, "reduction": reduction}


@trials_of("GatherND", "ScatterND")
def by_coordinates(d):
    x = d.numeric(*d.shape())
    batch = d.int(0, x.ndim - 1) if d.operator == "GatherND" and d.opset >= 12 else 0
    depth, reduction = d.int(1, x.ndim - batch), _reduction(d)
    rows = [*x.shape[:batch], *d.shape(0, 2)] if reduction or d.operator == "GatherND" else [1]
    indices = np.stack(
        [d.whole(*rows, low=-n, high=n - 1) for n in x.shape[batch : batch + depth]], -1
    )
    updates = d.whole(*rows, *x.shape[depth:], low=-2, high=2, dtype=x.dtype)
    return {
        "data": x,
        "indices": indices,
        "updates": updates,
        "batch_dims": batch,
        "reduction": reduction,
    }


@trials_of("TensorScatter")
def tensor_scatter(d):
    mode = d.maybe("circular")
    places = d.maybe(d.whole(2, low=0, high=7 if mode else 2))
    update = d.floats(2, 3, d.int(1, 3), 2)
    return {
        "past_cache": d.floats(2, 3, 5, 2),
        "update": update,
        "write_indices": places,
        "mode": mode,
    }


@trials_of("OneHot")
def one_hot(d):
    indices = d.whole(*d.shape(1, 3), low=-5 * (d.opset >= 11), high=5)
    axis = d.maybe(d.axis(indices.ndim + 1))
    return {"indices": indices, "depth": d.pick(3, [4]), "values": d.floats(2), "axis": axis}


@trials_of("ReverseSequence")
def reverse_sequence(d):
    x, batch = d.floats(*d.shape(2)), d.int(0, 1)
    lengths = d.whole(x.shape[batch], low=1, high=x.shape[1 - batch])
    return {"input": x, "sequence_lens": lengths, "batch_axis": batch, "time_axis": 1 - batch}


@trials_of("Range")
def number_range(d):
    if d.flag():
        return {"start": d.int(-5, 5), "limit": d.int(-9, 9), "delta": d.pick(1, 3, -2)}
    return {"start": d.pick(0.0, -1.5), "limit": d.pick(2.0, -4.25), "delta": d.pick(0.5, -0.75)}


@trials_of("TfIdfVectorizer")
def tf_idf(d):
    shortest = d.int(1, 3)
    return {
        "X": d.whole(*d.shape(0, 1), d.int(1, 12), low=0, high=2),
        "pool_int64s": [2, 0, 1, 0, 0, 0, 2, 1, 0, 1, 2, 0, 1, 1],
        "ngram_counts": [0, 2, 8],
        "ngram_indexes": d.rng.permutation(7).tolist(),
        "weights": d.maybe(d.floats(7).tolist()),
        "mode": d.pick("TF", "IDF", "TFIDF"),
        **{
            "min_gram_length": shortest,
            "max_gram_length": d.int(shortest, 3),
            "max_skip_count": d.int(0, 2),
        },
    }
