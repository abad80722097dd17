"""A program for a tree that has the ops of random_rows.py: `against_bodies.py BACKEND OP...`.

It compares each op with what its body and its rules give on numpy, which has no generated kernels.
"""

import collections
import inspect
import random
import sys

import numpy as np

import framework as fw

TOLERANCES = {"float64": 1e-8, "float32": 3e-4, "float16": 1e-2}
CALLS = collections.Counter()
LAYOUTS = [
    lambda x: x,
    lambda x: fw.stack([x, x], -1)[..., 0],
    lambda x: x.transpose(0, -1).clone().transpose(0, -1) if x.ndim else x,
    lambda x: (
        fw.tensor(x.movedim(1, -1).numpy(), backend=x.backend).movedim(-1, 1) if x.ndim > 1 else x
    ),
]


def count_calls(backend, op):
    """Only those in which the kernel did the work."""

    def counted(way, method):
        def run(*arguments):
            found = method(*arguments)
            CALLS[op, way] += found is not None
            return found

        return run

    for way in ("forward", "backward"):
        if method := getattr(backend, f"{op}__{way}", None):
            setattr(backend, f"{op}__{way}", counted(way, method))


def plain_shapes(shape):
    row = shape[-1:]
    return dict(x=shape, y=row, table=(2, *row), gate=shape[:-1], mask=shape, bias=row)


def image_shapes(shape):
    batch, channels, *pixels = shape
    each, plane = (channels, 1, 1), (batch, 1, *pixels)
    return dict(x=shape, y=each, table=(2, channels), gate=plane, mask=plane, bias=each)


def broadcast_shapes(chance):
    """Any rank, with axes of 1 anywhere, and leading ones left out."""
    whole = [chance.choice([1, 2, 3]) for _ in range(chance.randrange(4))]
    whole.append(chance.choice([1, 2, 5, 5, 37, 37]))

    def part(shape):
        if chance.random() < 0.4:
            return tuple(shape)
        ones = tuple(1 if chance.random() < 0.3 else size for size in shape)
        return ones[chance.randrange(len(shape) + 1) * chance.randrange(2) :]

    shapes = {name: part(whole) for name in ("y", "mask", "bias")}
    x = part(whole) if chance.random() < 0.3 else tuple(whole)
    return {**shapes, "x": x, "table": (2, *part(whole)), "gate": part(whole[:-1])}


class Call:
    """An op with its arguments, some of them tracked, and some of its results in use."""

    def __init__(self, op, shapes, dtype, chance, tracked=None):
        self.function, self.dtype = getattr(fw, op), dtype
        names = inspect.signature(self.function).parameters
        self.seed, self.layout = chance.randrange(1000), chance.choice(LAYOUTS)
        self.arrays = {name: self.data(name, shapes[name]) for name in names if name in shapes}
        if "bias" not in (tracked or ()) and chance.random() < 0.4:
            del self.arrays["bias"]
        self.attrs = {"k": chance.choice([0.5, 1.25])}
        self.tracked = tracked or chance.sample([*self.floats()], chance.choice([1, 2]))
        self.unused = chance.choice([None, 0, 1])

    def floats(self):
        return (name for name in self.arrays if name != "mask")

    def data(self, name, shape):
        numbers = np.random.default_rng([self.seed, *name.encode()]).uniform(-1.5, 1.5, shape)
        return np.asarray(numbers > 0 if name == "mask" else numbers.astype(self.dtype))

    def on(self, backend, dtype):
        """The tracked inputs, a function from them to the results, and a maker of weights."""

        def tensor(array):
            return fw.tensor(array if array.dtype == bool else array.astype(dtype), backend=backend)

        given = {name: self.layout(tensor(array)) for name, array in self.arrays.items()}

        def results(*inputs):
            found = self.function(
                **given | dict(zip(self.tracked, inputs, strict=True)), **self.attrs
            )
            return found if isinstance(found, tuple) else (found,)

        def weights(name, tensors):
            return [tensor(self.data(f"{name}{i}", x.shape)) for i, x in enumerate(tensors)]

        return [given[name] for name in self.tracked], results, weights

    def outcomes(self, backend, dtype, order):
        inputs, results, weights = self.on(backend, dtype)
        outs = results(*inputs)
        seeds, count = weights("seed", outs), len(inputs)
        used = [i for i in range(len(outs)) if i != self.unused or not outs[1:]]

        def gradients(*arguments):
            def loss(*inputs):
                found = results(*inputs)
                return sum((found[i] * arguments[count + i]).sum() for i in used)

            return fw.grad(loss, tuple(range(count)))(*arguments[:count])

        def slope(*arguments):
            found = gradients(*arguments)
            return sum((x * y).sum() for x, y in zip(found, weights("way", found), strict=True))

        found = {"result": outs, "gradient": gradients(*inputs, *seeds)}
        if order > 1:
            found["second derivative"] = fw.grad(slope, tuple(range(count)))(*inputs, *seeds)
            found["derivative by the gradient"] = [fw.grad(slope, count + used[0])(*inputs, *seeds)]
        return {what: [x.numpy() for x in tensors] for what, tensors in found.items()}

    def check(self, backend, order=1):
        try:
            truth = self.outcomes("numpy", "float64", order)
        except (ValueError, IndexError) as refusal:
            with np.testing.assert_raises(type(refusal)):
                self.outcomes(backend, self.dtype, order)
            return None
        found = self.outcomes(backend, self.dtype, order)
        for what in truth:
            for got, true in zip(found[what], truth[what], strict=True):
                assert (got.shape, got.dtype) == (true.shape, self.dtype), f"{what} of {self}"
                # Where the body has no gradient, a kernel need not spread NaN as it does.
                is_judged = np.isfinite(true) | (what == "result")
                scale = np.abs(true[np.isfinite(true)]).max(initial=1)
                allowed = TOLERANCES[self.dtype] * scale
                np.testing.assert_allclose(
                    got[is_judged], true[is_judged], 0, allowed, err_msg=f"{what} of {self}"
                )
        return found

    def __str__(self):
        shapes = {name: x.shape for name, x in self.arrays.items()}
        words = (self.dtype, shapes, self.attrs, "tracking", self.tracked, "less", self.unused)
        return " ".join(map(str, (self.function.__name__, *words)))


def check_moved(op, backend):
    """wgpu leaves rows that lie side by side to the body."""
    chance, base = random.Random(op), fw.get_backend(backend)
    count_calls(base, op)
    tracked = ["x", "y", "table", "gate"]
    for shape in ((3, 9, 4, 10), (2, 70, 17, 19), (5, 300, 1, 1), (1, 1100, 3, 5), (40, 33, 8, 9)):
        for layout in LAYOUTS:
            call = Call(op, image_shapes(shape), "float32", chance, tracked)
            call.layout = layout
            call.check(base)
    if hasattr(base, "mish__backward"):
        assert CALLS[op, "forward"] and CALLS[op, "backward"], "its kernels did not run"
    for _ in range(24):
        call = Call(op, broadcast_shapes(chance), "float32", chance, tracked)
        call.attrs["dim"] = chance.randrange(-3, 3)
        call.check(base)


def check(op, backend, is_thorough):
    """Each dtype and each set of tracked inputs costs a compilation, so there are few of them."""
    chance, base = random.Random(op), fw.get_backend(backend.removeprefix("fusion:"))
    count_calls(base, op)
    is_fused = backend.startswith("fusion:")
    backend = fw.Fusion(base, min_size=64) if is_fused else base
    widest = "float64" if np.dtype("float64") in base.dtypes else "float32"
    usual = Call(op, plain_shapes((6, 37)), widest, chance)
    usual.tracked = ["x", *(name for name in usual.floats() if name != "x")]
    usual.check(backend)
    if hasattr(base, "mish__backward"):  # else the backend takes no generated kernels
        if op.startswith("formula"):
            assert CALLS[op, "backward"] or is_fused, "its kernel did not run"
        else:
            assert CALLS[op, "forward"] and CALLS[op, "backward"], "its kernels did not run"
    for _ in range(12):
        Call(op, broadcast_shapes(chance), widest, chance, usual.tracked).check(backend)
    Call(op, plain_shapes((5,)), widest, chance).check(backend, order=1 + is_thorough)
    if not is_thorough:
        return
    usual.check(backend, order=2)
    for shape in ((2, 40_001), (701, 3, 67)) if op != "rows_pairs" else ():
        large = Call(op, plain_shapes(shape), widest, chance, usual.tracked)
        fw.set_num_threads(1)
        alone = large.check(backend)
        fw.set_num_threads(3)
        np.testing.assert_equal(large.outcomes(backend, widest, 1), alone, f"threads: {large}")
    # Few elements, so that none is within rounding of a comparison's threshold.
    for dtype in ("float32", "float16"):
        if np.dtype(dtype) in base.dtypes:
            Call(op, plain_shapes((2, 9)), dtype, chance, usual.tracked).check(backend)


if __name__ == "__main__":
    backend, *ops = (word for word in sys.argv[1:] if word != "--thorough")
    np.seterr(all="ignore")
    failed = 0
    for op in ops:
        try:
            if op.startswith("moved"):
                check_moved(op, backend)
            else:
                check(op, backend, "--thorough" in sys.argv)
        except AssertionError as error:
            failed += 1
            print(op, error, flush=True)
    sys.exit(failed)
