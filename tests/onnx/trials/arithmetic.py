"""Random uses of elementwise operators, products, reductions and losses."""

import numpy as np

from tests.onnx.trials.dice import trials_of


@trials_of("Div", "Mod", "Pow", "PRelu", "BitShift")
def binary(d):
    x = d.numeric(*d.shape())
    y = (d.whole(*d.beside(x.shape), low=1, high=3) * d.pick(1, -1)).astype(x.dtype)
    if d.operator == "Pow":
        y = abs(y).astype(d.pick(x.dtype, "float32", "int64", "int32"))[...]
        return {"X": x, "Y": d.pick(np.asarray(y), 2.0, 3)}
    if d.operator == "BitShift":
        x, y = (np.asarray(abs(each), "uint8") for each in (x * 20, y))
    x, y = np.asarray(x), np.asarray(y)
    direction = d.pick("LEFT", "RIGHT")
    return {"A": x, "B": y, "X": x, "Y": y, "slope": y, "fmod": d.flag(), "direction": direction}


@trials_of("Max", "Min", "Sum", "Mean")
def variadic(d):
    shape = d.shape()
    others = [d.beside(shape) if d.opset > 7 else shape for _ in range(d.int(0, 2))]
    return {"data_0": [d.floats(*each) for each in (shape, *others)]}


@trials_of("Selu", "HardSigmoid", "ThresholdedRelu", "Shrink", "Swish", "Clip", "Dropout")
def unary(d):
    x = d.floats(*d.shape(0))
    numbers = {
        name: d.maybe(d.pick(0.25, 0.5)) for name in "alpha beta gamma lambd bias ratio".split()
    }
    bounds = {"min": d.pick(None, -1.0, 0.0, 1.5), "max": d.pick(None, 0.0, 1.0)}
    return {"X": x, "input": x, "data": x, **numbers, **bounds}


@trials_of("IsInf")
def infinities(d):
    x = np.array([-np.inf, 0, np.nan, np.inf], np.float32)
    return {"X": x, "detect_negative": d.flag(), "detect_positive": d.flag()}


@trials_of("Cast")
def cast(d):
    x = d.floats(*d.shape(), low=0, high=9).astype(d.pick("float32", "float16", "int64", "bool"))
    return {"input": x, "to": d.pick(1, 2, 3, 6, 7, 9, 10, 11)}


@trials_of("Gemm")
def gemm(d):
    (m, k, n), flips = d.ints(3, 1, 4), {"transA": d.flag(), "transB": d.flag()}
    a, b = d.floats(m, k), d.floats(k, n)
    return {
        "A": a.T.copy() if flips["transA"] else a,
        "B": b.T.copy() if flips["transB"] else b,
        "C": None if d.opset >= 11 and d.flag() else d.floats(*d.beside([m, n])),
        "alpha": d.maybe(0.5),
        "beta": d.pick(None, None, 0.0, 2.0),
        **flips,
    }


@trials_of("Einsum")
def einsum(d):
    equation = d.pick("ij,jk", "...j, ...j->...", "ii,ij->j", "iJ,Jb", "ij,kl->")
    x = d.numeric(3, 3)
    return {"equation": equation, "Inputs": [x, x.T + 1]}


@trials_of(
    *(f"Reduce{fold}" for fold in "Sum Mean Prod Max Min L1 L2 LogSum LogSumExp SumSquare".split())
)
def reduction(d):
    shape = d.shape(1, 3)
    x = (
        d.floats(*shape, low=0.5)
        if "Log" in d.operator or "Prod" in d.operator
        else d.numeric(*shape)
    )
    flags = {"keepdims": d.flag(), "noop_with_empty_axes": d.flag()}
    return {"data": x, "axes": d.maybe(d.axes(len(shape))), **flags}


@trials_of("ArgMax", "ArgMin", "Softmax", "LogSoftmax", "Hardmax", "CumSum", "CumProd", "TopK")
def along_an_axis(d):
    x = d.whole(*d.shape(2), low=-2, high=2, dtype="float32")
    axis = d.axis(x.ndim) if "Cum" in d.operator else d.maybe(d.axis(x.ndim))
    k = d.int(1, x.shape[-1 if axis is None else axis])
    flags = {
        name: d.flag() for name in "keepdims select_last_index exclusive reverse largest".split()
    }
    return {
        "data": x,
        "input": x,
        "x": x,
        "X": x,
        "axis": axis,
        "k": k,
        "K": [k],
        "outputs": 2,
        **flags,
    }


@trials_of("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss")
def loss(d):
    batch, rest = d.int(3, 5), d.shape(0, 2)
    x, labels = d.floats(batch, 4, *rest), d.whole(batch, *rest, low=0, high=3)
    labels[0], weight = 0, d.maybe(d.floats(4, low=0.5))
    options = {"reduction": d.pick(None, "sum", "none"), "ignore_index": d.maybe(2), "outputs": 2}
    return {
        "input": x,
        "scores": x,
        "target": labels,
        "labels": labels,
        "weight": weight,
        "weights": weight,
        **options,
    }
