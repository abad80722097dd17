"""Random uses of convolutions, pools, normalisations, recurrent layers and attention."""

import math

import numpy as np

from tests.onnx.trials.dice import trials_of


def _windows(d, rank, dilates=True):
    kernel = d.ints(rank, 1, 3)
    auto_pad = d.pick(None, None, None, "VALID", "SAME_UPPER", "SAME_LOWER")
    before, after = ([d.int(0, taps - 1) for taps in kernel] for _ in range(2))
    same = auto_pad in ("SAME_UPPER", "SAME_LOWER")
    return {
        "kernel_shape": kernel,
        "auto_pad": auto_pad,
        "pads": None if auto_pad else d.pick(None, before + before, before + after),
        # With SAME, ONNX Runtime departs from the schema for dilations and for strides that skip.
        "strides": d.maybe([d.int(1, taps if same else 3) for taps in kernel]),
        "dilations": d.maybe(d.ints(rank, 1, 2)) if dilates and not same else None,
    }


@trials_of("Conv", "ConvTranspose", "ConvInteger", "QLinearConv")
def convolution(d):
    rank, group, (entering, leaving) = d.int(1, 3), d.int(1, 2), d.ints(2, 1, 2)
    trial = _windows(d, rank) | {"group": group}
    shape, kernel = (2, entering * group, *d.ints(rank, 5, 7)), trial["kernel_shape"]
    filters = (leaving * group, entering, *kernel)
    if d.operator == "ConvTranspose":
        filters, steps = (entering * group, leaving, *kernel), trial["strides"] or [1] * rank
        trial["output_padding"] = d.maybe([d.int(0, step - 1) for step in steps])
        if not trial["pads"] and d.flag():
            axes = zip(shape[2:], steps, kernel, strict=True)
            trial["output_shape"] = [(n - 1) * step + taps - d.int(0, 2) for n, step, taps in axes]
    if d.operator in ("Conv", "ConvTranspose"):
        trial["kernel_shape"] = d.maybe(kernel)
        bias = d.maybe(d.floats(leaving * group))
        return trial | {"X": d.floats(*shape), "W": d.floats(*filters), "B": bias}
    return trial | {
        **{"x": d.quantized("uint8", *shape), "w": d.quantized("uint8", *filters)},
        **{f"{name}_zero_point": d.quantized("uint8") for name in "xwy"},
        **{"x_scale": 0.013, "y_scale": 0.37, "B": d.maybe(d.whole(filters[0], dtype="int32"))},
        "w_scale": d.floats(*d.pick((), filters[:1]), low=0.01, high=0.03),
    }


@trials_of("MaxPool", "AveragePool", "LpPool")
def pool(d):
    rank, first = d.int(1, 3), {"MaxPool": 10, "AveragePool": 19, "LpPool": 18}[d.operator]
    trial = _windows(d, rank, dilates=d.opset >= first)
    if trial["dilations"] and not trial["auto_pad"]:
        trial["pads"] = trial["pads"] or [0] * 2 * rank
    flags = {name: d.flag() for name in ("ceil_mode", "count_include_pad", "storage_order")}
    return (
        trial
        | flags
        | {"X": d.floats(2, 2, *d.ints(rank, 5, 8)), "p": d.maybe(3), "outputs": d.int(1, 2)}
    )


@trials_of("GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool", "LpNormalization")
def whole_axes(d):
    x = d.floats(*d.shape(3, 5))
    return {"X": x, "input": x, "p": d.maybe(1), "axis": d.maybe(d.axis(x.ndim))}


@trials_of("MaxUnpool")
def max_unpool(d):
    indices = d.rng.permutation(2 * 2 * 9)[:16].reshape(2, 2, 2, 2)
    window = {"kernel_shape": d.ints(2, 2, 3), "strides": d.ints(2, 1, 2)}
    return {"X": d.floats(2, 2, 2, 2), "I": indices, **window}


def _placed(d, image):
    """Windows with explicit padding, and how many of them fit along each axis."""
    rank = len(image)
    kernel, steps, gaps, pads = *(d.ints(rank, 1, 2) for _ in range(3)), d.ints(2 * rank, 0, 1)
    room = np.add(image, pads[:rank]) + pads[rank:] - (np.array(kernel) - 1) * gaps - 1
    return kernel, {"strides": steps, "dilations": gaps, "pads": pads}, room // steps + 1


@trials_of("Col2Im")
def col2im(d):
    image = d.ints(d.int(2, 3), 3, 5)
    block, attributes, size = _placed(d, image)
    columns = d.floats(2, 2 * math.prod(block), size.prod())
    return {
        "input": columns,
        "image_shape": image,
        "block_shape": block,
        "reference": len(image) > 2,
        **attributes,
    }


@trials_of("DeformConv")
def deform_conv(d):
    kernel, attributes, size = _placed(d, [4, 5])
    group, shared = d.ints(2, 1, 2)
    taps = shared * math.prod(kernel)
    return attributes | {
        **{
            "X": d.floats(2, 4, 4, 5),
            "W": d.floats(2, 4 // group, *kernel),
            "B": d.maybe(d.floats(2)),
        },
        **{"offset": d.floats(2, 2 * taps, *size), "mask": d.maybe(d.floats(2, taps, *size))},
        **{"group": group, "offset_group": shared},
    }


@trials_of("BatchNormalization", "InstanceNormalization", "GroupNormalization")
def channel_norm(d):
    x = d.floats(3, 4, *d.ints(d.int(d.operator != "BatchNormalization", 3), 2, 3))
    spatial = d.flag() if d.opset < 9 and d.operator == "BatchNormalization" else None
    shape = x.shape[1:] if spatial == 0 else [4]
    trial = {
        name: d.floats(*shape, low=0.5)
        for name in "scale B bias mean var input_mean input_var".split()
    }
    if d.operator == "BatchNormalization" and d.opset >= 14 and d.flag():
        trial |= {"training_mode": 1, "momentum": d.maybe(0.5), "outputs": 3, "reference": True}
    return trial | {
        "X": x,
        "input": x,
        "spatial": spatial,
        "epsilon": d.maybe(0.1),
        "num_groups": 2,
    }


@trials_of("LayerNormalization", "RMSNormalization")
def layer_norm(d):
    x = d.floats(*d.ints(d.int(1, 4), 3, 5))
    axis = d.maybe(d.axis(x.ndim))
    shape = x.shape[-1 if axis is None else axis :]
    scale, bias = d.floats(*d.pick(shape, shape[-1:])), d.maybe(d.floats(*shape))
    options = {"axis": axis, "epsilon": d.maybe(0.1), "outputs": d.pick(1, 3)}
    return {"X": x, "Scale": scale, "scale": scale, "B": bias, **options}


@trials_of("MeanVarianceNormalization", "LRN")
def local_norm(d):
    size = d.int(1, 4)
    options = {name: d.maybe(0.5) for name in ("alpha", "beta", "bias")}
    even = d.operator == "LRN" and size % 2 == 0
    return {
        "X": d.floats(3, 5, 4, 3),
        "axes": d.pick(None, [1, 2], [0, 1]),
        "size": size,
        "reference": even,
        **options,
    }


@trials_of("RNN", "GRU", "LSTM")
def recurrent(d):
    gates, functions = {"RNN": (1, 1), "GRU": (3, 2), "LSTM": (4, 3)}[d.operator]
    direction, (steps, batch, width, size) = (
        d.pick(None, "reverse", "bidirectional"),
        d.ints(4, 1, 4),
    )
    sides = 1 + (direction == "bidirectional")
    trial = {
        "X": d.floats(steps, batch, width),
        "W": d.floats(sides, gates * size, width) / 2,
        "R": d.floats(sides, gates * size, size) / 4,
        "B": d.maybe(d.floats(sides, 2 * gates * size)),
        **{name: d.maybe(d.floats(sides, batch, size)) for name in ("initial_h", "initial_c")},
        **{"direction": direction, "hidden_size": size, "outputs": 3},
    }
    if d.opset >= 14 and d.int(0, 3) == 0:
        # ONNX Runtime has no such layout, and the reference none of the options below.
        states = [name for name in ("X", "initial_h", "initial_c") if trial[name] is not None]
        return (
            trial
            | {name: trial[name].swapaxes(0, 1) for name in states}
            | {"layout": 1, "reference": True}
        )
    if d.flag():
        names = [
            d.pick("Tanh", "Sigmoid", "Softsign", "HardSigmoid") for _ in range(sides * functions)
        ]
        names = ["HardSigmoid"] * sides if d.operator == "RNN" and "HardSigmoid" in names else names
        trial["activations"] = names
        if count := names.count("HardSigmoid"):
            trial |= {
                f"activation_{n}": d.floats(count, low=0.1, high=0.6).tolist()
                for n in ("alpha", "beta")
            }
    return trial | {
        "sequence_lens": d.maybe(d.whole(batch, low=d.int(0, 1), high=steps, dtype="int32")),
        "P": d.maybe(d.floats(sides, 3 * size)),
        **{"clip": d.maybe(0.75), "input_forget": d.flag(), "linear_before_reset": d.flag()},
    }


@trials_of("Attention")
def attention(d):
    (queries, keys, past), shared = d.ints(3, 1, 4), d.int(1, 2)
    shapes = {"Q": (2, 4, queries, 3), "K": (2, shared, keys, 3), "V": (2, shared, keys, 2)}
    trial = {name: d.floats(*shape) for name, shape in shapes.items()}
    if d.flag():
        trial = {name: x.swapaxes(1, 2).reshape(2, x.shape[2], -1) for name, x in trial.items()}
        trial |= {"q_num_heads": 4, "kv_num_heads": shared}
    if d.flag():
        trial |= {
            "past_key": d.floats(2, shared, past, 3),
            "past_value": d.floats(2, shared, past, 2),
        }
        keys += past
    elif d.opset >= 24:
        trial["nonpad_kv_seqlen"] = d.maybe(d.whole(2, low=1, high=keys))
    mask = d.floats(*d.beside([2, 4]), queries, keys)
    return trial | {
        **{name: d.maybe(d.int(0, 2)) for name in ("left_window_size", "right_window_size")},
        **{
            "attn_mask": d.pick(None, mask, mask > -1),
            "is_causal": d.flag(),
            "scale": d.maybe(0.3),
        },
        **{
            "softcap": d.maybe(1.5),
            "qk_matmul_output_mode": d.int(1, 3),
            "outputs": 1 if "nonpad_kv_seqlen" in trial else 4,
            "reference": True,
        },
    }


@trials_of("RotaryEmbedding")
def rotary_embedding(d):
    turned, places = d.maybe(4), d.maybe(d.whole(2, 3, low=0, high=4))
    shape = [*([2, 3] if places is None else [5]), (turned or 6) // 2]
    x = d.pick(d.floats(2, 2, 3, 6), d.floats(2, 3, 12))
    caches = {"cos_cache": d.floats(*shape), "sin_cache": d.floats(*shape), "position_ids": places}
    return {
        "X": x,
        **caches,
        "num_heads": 2,
        "rotary_embedding_dim": turned,
        "interleaved": d.flag(),
    }
