"""Random uses of the operators on images, spectra and quantised tensors."""

import numpy as np

from framework.onnx.runtime.packed import FORMATS
from tests.onnx.trials.dice import trials_of


@trials_of("Resize", "Upsample")
def resize(d):
    x, mode = (
        d.floats(1, 2, *d.ints(2, 2, 7)),
        d.pick("nearest", "linear", "cubic" if d.opset > 10 else None),
    )
    factors = (1.0, 1.5, 2.0, 3.0, 1.7) + (0.5, 0.6, 0.75) * (d.operator == "Resize")
    trial = {"X": x, "mode": mode, "scales": [1.0, 1.0, d.pick(*factors), d.pick(*factors)]}
    if d.opset < 11:
        return trial
    if d.opset < 13:
        trial["roi"] = np.zeros(0, np.float32)
    if d.flag():
        trial |= {"sizes": [1, 2, *d.ints(2, 1, 9)], "scales": trial.get("roi")}
    transformation = d.pick(
        *(None, "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize"),
        "tf_half_pixel_for_nn"
        if d.opset < 13
        else "half_pixel_symmetric"
        if d.opset > 18
        else None,
    )
    if transformation == "tf_crop_and_resize":
        trial |= {
            "roi": [0.0, 0.0, 0.125, -0.25, 1.0, 1.0, 0.875, 1.125],
            "extrapolation_value": d.maybe(9.0),
        }
        trial |= {
            "sizes": [1, 2, *(n + d.pick(-1, 2) for n in x.shape[2:])],
            "scales": np.zeros(0, np.float32) if d.opset < 13 else None,
        }
    elif d.opset >= 18 and d.flag():
        trial |= {name: trial[name][:1:-1] for name in ("scales", "sizes") if trial.get(name)}
        policy = d.pick(None, "not_larger", "not_smaller") if trial.get("sizes") else None
        antialias = d.flag() if mode != "nearest" else None
        trial |= {"axes": [-1, 2], "keep_aspect_ratio_policy": policy, "antialias": antialias}
        trial["reference"] = bool(policy or antialias)
    return trial | {
        "coordinate_transformation_mode": transformation,
        "nearest_mode": d.pick(None, "round_prefer_ceil", "floor", "ceil"),
        "cubic_coeff_a": d.maybe(-0.5),
        "exclude_outside": d.flag() if mode == "cubic" else None,
    }


@trials_of("GridSample", "AffineGrid")
def grid(d):
    rank = d.int(2, 2 + (d.opset >= 20))
    modes = ["nearest", "linear", "cubic"] if d.opset >= 20 else ["nearest", "bilinear", "bicubic"]
    x = d.floats(2, 2, *d.ints(rank, 2, 4))
    return {
        **{"X": x, "grid": d.floats(2, *d.ints(rank, 1, 3), rank), "align_corners": d.flag()},
        **{
            "mode": d.pick(*modes[: 5 - rank]),
            "padding_mode": d.pick(None, "border", "reflection"),
        },
        **{"theta": d.floats(2, rank, rank + 1), "size": list(x.shape)},
    }


@trials_of("RoiAlign", "MaxRoiPool")
def regions(d):
    corners, images = d.floats(4, 2, low=-2, high=7), d.whole(4, low=0, high=1)
    rois = np.hstack([corners, corners + d.floats(4, 2, low=0.1, high=6)])
    if d.operator == "MaxRoiPool":
        rois = np.column_stack([images, rois]).astype(np.float32)
    return {
        **{"X": d.floats(2, 2, 6, 7), "rois": rois, "batch_indices": images},
        **{
            name: d.maybe(d.int(1, 3))
            for name in ("output_height", "output_width", "sampling_ratio")
        },
        **{"spatial_scale": d.maybe(0.5), "mode": d.maybe("max"), "pooled_shape": d.ints(2, 1, 3)},
        "coordinate_transformation_mode": d.maybe("output_half_pixel"),
        "same_as_opset": 7 if d.operator == "MaxRoiPool" else d.opset,
    }


@trials_of("NonMaxSuppression")
def non_max_suppression(d):
    return {
        **{
            "boxes": d.floats(2, 9, 4, low=0.1),
            "scores": d.floats(2, 3, 9),
            "center_point_box": d.flag(),
        },
        "max_output_boxes_per_class": d.pick(None, [2], 3, [2**63 - 1]),
        **{"iou_threshold": d.maybe([0.3]), "score_threshold": d.maybe([0.5])},
    }


@trials_of("DFT")
def dft(d):
    inverse, onesided = d.flag(), d.flag()
    # The long ones are split, or are prime.
    length, parts = (
        d.pick(4, 5, 6, 131, 200, 262),
        (2 if inverse else 1) if onesided else d.int(1, 2),
    )
    options = {"inverse": inverse, "onesided": onesided, "dft_length": d.maybe(d.int(3, 9))}
    return {
        "input": d.floats(2, length, 3, parts),
        "axis": d.pick(None, 1, -2),
        "reference": True,
        **options,
    }


@trials_of("STFT")
def stft(d):
    length, onesided = d.pick(4, 7, 8), d.flag()
    signal, window = d.floats(2, 20, 1), d.maybe(d.floats(length))
    frame = length if window is None else d.maybe(length)
    return {
        "signal": signal,
        "frame_step": d.int(1, 5),
        "window": window,
        "frame_length": frame,
        "onesided": onesided,
    }


@trials_of("HannWindow", "HammingWindow", "BlackmanWindow")
def window(d):
    return {
        "size": d.int(2, 9),
        "periodic": d.flag(),
        "output_datatype": d.maybe(11),
        "alpha": d.maybe(0.625),
    }


@trials_of("MelWeightMatrix")
def mel_weight_matrix(d):
    sizes = {"num_mel_bins": d.int(2, 12), "dft_length": d.pick(16, 64, 400), "sample_rate": 16000}
    return sizes | {
        "lower_edge_hertz": d.pick(0.0, 90.0),
        "upper_edge_hertz": d.pick(4000.0, 7600.0),
    }


@trials_of("QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear")
def quantize(d):
    shape, dtype = (
        d.ints(d.int(2, 3), 2, 5),
        d.pick("uint8", "int8", "int16" if d.opset >= 21 else "int8"),
    )
    axis, block, per = d.axis(len(shape)), d.maybe(2) if d.opset >= 21 else None, []
    if block:
        per = list(shape)
        per[axis] = -(-shape[axis] // block)
    elif d.opset >= 13 and d.flag():
        per = [shape[axis]]
    x = d.quantized(dtype, *shape) if d.operator == "DequantizeLinear" else d.floats(*shape)
    scale, zero = d.floats(*per, low=0.005, high=0.1), d.maybe(d.quantized(dtype, *per))
    names = {"x_scale": scale, "y_scale": scale, "x_zero_point": zero, "y_zero_point": zero}
    return {"x": x, "axis": axis, "block_size": block, "outputs": 3, **names}


@trials_of("MatMulInteger", "QLinearMatMul")
def quantized_product(d):
    columns = d.pick((), (4,))
    a, b = d.quantized("uint8", *d.shape(1, 2), 5), d.quantized("uint8", 5, 4)
    return {
        **{"A": a, "B": b, "a": a, "b": b, "a_scale": 0.013, "y_scale": 0.37},
        **{"a_zero_point": d.quantized("uint8"), "y_zero_point": d.quantized("uint8")},
        **{
            "b_zero_point": d.quantized("uint8", *columns),
            "b_scale": d.floats(*columns, low=0.01, high=0.03),
        },
    }


@trials_of("DequantizePacked")
def packed(d):
    layout = list(FORMATS)[d.number % len(FORMATS)]
    elements, size, _ = FORMATS[layout]
    return {"x": d.quantized("uint8", 4 * size), "format": layout, "shape": [2, 2 * elements]}
