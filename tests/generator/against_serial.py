"""A program for a tree that has loops ops: `against_serial.py BACKEND OP...`.

It compares each op with its body run as serial Python, and its derivatives with differences.
"""

import ast
import math
import os
import sys
import textwrap
import tomllib
import traceback
from pathlib import Path
from unittest import mock

import numpy as np

sys.path.insert(0, os.getcwd())  # the tree's own framework, wherever this file lies

import framework as fw  # noqa: E402
from framework.api.named_sizes import BATCH, declared  # noqa: E402
from framework.testing.serial import REFUSALS, Program, Settings  # noqa: E402

# Of values, and of derivatives, relative to the largest.
TOLERANCES = {"float64": (1e-9, 2e-6), "float32": (3e-4, 2e-3)}
# A step may cross a branch, or drown in rounding. A wrong derivative is wrong at both.
STEPS = (1e-5, 1e-7)
LARGE_TURNS, LARGE_ELEMENTS = 1_000_000, 300_000


def _tensor_type(node):
    """The kind and the shape in an annotation; None for an attribute's."""
    node = node.left if isinstance(node, ast.BinOp) else node
    if isinstance(node, ast.Subscript) and node.value.id in ("Float", "Int", "Bool"):
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return node.value.id, ", ".join(map(ast.unparse, items))
    return None


class Spec:
    """Read without opgen, so that a fault there cannot reach the serial run."""

    def __init__(self, text):
        table = tomllib.loads(text)
        (function,) = ast.parse(f"def {table['signature']}: ...").body
        parameters, defaults = function.args.args, function.args.defaults
        given = zip(parameters[::-1], defaults[::-1], strict=False)
        given = {each.arg: ast.literal_eval(default) for each, default in given}
        types = {each.arg: _tensor_type(each.annotation) for each in parameters}
        self.name, self.inputs = function.name, {name: x for name, x in types.items() if x}
        self.optional = [name for name in given if name in self.inputs]
        self.attrs = {name: x for name, x in given.items() if name not in self.inputs}
        self.attrs |= table.get("test", {}).get("attrs", [{}])[0]
        gives = function.returns
        results = map(_tensor_type, [gives] if _tensor_type(gives) else gives.slice.elts)
        results = dict(zip(table.get("outputs", ["out"]), results, strict=True))
        shapes = {name: shape for name, (_, shape) in self.inputs.items()}
        self.program = Program(table["forward"], shapes, results)
        names = [name for shape in shapes.values() for name in declared(shape).names]
        self.size_names = [name for name in dict.fromkeys(names) if name not in self.attrs]
        self.is_batched = any(declared(shape).batched for shape in shapes.values())


class Ties:
    """Makes each `min` and `max` the mean of what won in the first run, so that ties share equally."""

    def __init__(self):
        self.winners = []

    def record(self, values, best):
        self.winners.append([at for at, value in enumerate(values) if value == best])
        return best

    def replay(self):
        remaining = iter(self.winners)

        def choose(values, best):
            # After a step across a branch the record no longer fits.
            chosen = [values[at] for at in next(remaining, ()) if at < len(values)]
            return sum(chosen) / len(chosen) if chosen else best

        return choose


class Call:
    """An op's arguments. With `is_coarse`, Floats are multiples of a half: ties and zeros abound."""

    def __init__(self, spec, lengths, batch, seed, is_coarse=False, has_optional=True):
        self.spec, self.seed = spec, seed
        self.sizes = dict(zip(spec.size_names, lengths, strict=False)) | {BATCH: batch}
        random, sizes = np.random.default_rng(seed), self.sizes | spec.attrs
        ends = {"idx": sizes.get("M", 3), "count": sizes.get("N", 2) + 1}
        self.arrays = {}
        for name, (kind, text) in spec.inputs.items():
            shape = declared(text).at(sizes)
            if kind == "Int":
                values = random.integers(0, max(ends.get(name, 3), 1), shape)
            elif kind == "Bool":
                values = random.random(shape) < 0.6
            elif is_coarse:
                values = random.integers(-2, 3, shape) / 2
            else:  # the same numbers in float32
                values = random.uniform(-1.5, 1.5, shape).astype("float32").astype(float)
            if has_optional or name not in spec.optional:
                self.arrays[name] = np.asarray(values)
        self.floats = [name for name, x in self.arrays.items() if x.dtype.kind == "f"]

    def serial(self, changed=(), **settings):
        arguments = self.arrays | self.spec.attrs | dict(changed)
        return self.spec.program.run(arguments, Settings(**settings))

    def noise(self, salt, arrays):
        random = np.random.default_rng([self.seed, salt])
        return [random.uniform(-1, 1, x.shape) for x in arrays]

    def serial_gradient(self, name, seeds, step):
        ties, x = Ties(), self.arrays[name]
        self.serial(choose=ties.record)

        def loss(at, by):
            moved = x.copy()
            moved[at] += by
            results = self.serial({name: moved}, choose=ties.replay()).results
            return sum((out * seed).sum() for out, seed in zip(results, seeds, strict=True))

        slopes = [(loss(at, step) - loss(at, -step)) / (2 * step) for at in np.ndindex(x.shape)]
        return np.reshape(slopes, x.shape)

    def __str__(self):
        shown = {name: x.tolist() if x.size < 200 else x.shape for name, x in self.arrays.items()}
        return "\n".join(f"{name} = {x}" for name, x in (self.sizes | shown).items())


class Runner:
    """A call on one backend. `point` is the Float inputs, and then a gradient for each result."""

    def __init__(self, call, backend):
        self.call, self.backend, self.count = call, fw.get_backend(backend), len(call.floats)
        self.dtype = "float64" if np.dtype("float64") in self.backend.dtypes else "float32"

    def tensors(self, arrays):
        whole = "int64" if np.dtype("int64") in self.backend.dtypes else "int32"
        dtypes = {"f": self.dtype, "i": whole, "b": "bool"}
        arrays = [np.asarray(x) for x in arrays]
        return [fw.tensor(x.astype(dtypes[x.dtype.kind]), backend=self.backend) for x in arrays]

    def _results(self, *floats):
        call = self.call
        given = dict(zip(call.arrays, self.tensors(call.arrays.values()), strict=True))
        given |= dict(zip(call.floats, floats, strict=False))
        found = getattr(fw, call.spec.name)(**given, **call.spec.attrs)
        return found if isinstance(found, tuple) else (found,)

    def _gradients(self, *point, tracked=None):
        def loss(*floats):
            pairs = zip(self._results(*floats), point[self.count :], strict=True)
            return sum((out * seed).sum() for out, seed in pairs if out.dtype.kind == "f")

        return fw.grad(loss, tracked or tuple(range(self.count)))(*point[: self.count])

    def results(self):
        return [x.numpy() for x in self._results()]

    def gradients(self, point, tracked=None):
        return [x.numpy() for x in self._gradients(*self.tensors(point), tracked=tracked)]

    def second(self, point, ways):
        """The gradient, at all of the point, of the first gradients' product with `ways`."""

        def slope(*point):
            pairs = zip(self._gradients(*point), self.tensors(ways), strict=True)
            return sum((x * way).sum() for x, way in pairs)

        return [x.numpy() for x in fw.grad(slope, tuple(range(len(point))))(*self.tensors(point))]


def assert_near(what, got, truths, tolerance):
    """`truths` gives estimates of the true value, of which one must agree."""
    for true in truths:
        assert got.shape == true.shape, f"{what} has shape {got.shape}, expected {true.shape}"
        scale = np.abs(true[np.isfinite(true)]).max(initial=1)
        if np.allclose(got, true, 0, tolerance * scale, equal_nan=True):
            return
    raise AssertionError(f"{what} is wrong\ngot:\n{got}\nexpected:\n{true}")


def check_values(runner):
    """The true results; None if the op rightly raises."""
    try:
        truth = runner.call.serial().results
    except REFUSALS as refusal:
        try:
            runner.results()
        except type(refusal) as error:
            assert str(error).startswith(f"{runner.call.spec.name}:"), f"{error!r} names no op"
            return None
        raise AssertionError(f"the serial run raises {refusal!r}, and the op does not") from None
    for place, (got, true) in enumerate(zip(runner.results(), truth, strict=True)):
        assert_near(f"result {place}", got, [true], TOLERANCES[runner.dtype][0])
    return truth


def point_of(call, results):
    return [*(call.arrays[name] for name in call.floats), *call.noise(0, results)]


def check_gradients(runner, point, tracked=None):
    call = runner.call
    names = [call.floats[at] for at in tracked] if tracked else call.floats
    for name, got in zip(names, runner.gradients(point, tracked), strict=True):
        truths = (call.serial_gradient(name, point[runner.count :], step) for step in STEPS)
        what = f"with {', '.join(names)} tracked, the gradient of {name}"
        assert_near(what, got, truths, TOLERANCES[runner.dtype][1])


def check_second_derivatives(runner, point):
    call = runner.call
    exact = runner if runner.dtype == "float64" else Runner(call, "numpy")
    ways, directions = call.noise(1, point[: runner.count]), call.noise(2, point)

    def slope(at, by):
        moved = [x + by * directions[at] if place == at else x for place, x in enumerate(point)]
        return sum((x * way).sum() for x, way in zip(exact.gradients(moved), ways, strict=True))

    names = [*call.floats, *(f"the gradient of {name}" for name in call.spec.program.results)]
    for at, (name, got) in enumerate(zip(names, runner.second(point, ways), strict=True)):
        terms = got * directions[at]
        truths = (np.asarray((slope(at, step) - slope(at, -step)) / (2 * step)) for step in STEPS)
        what = f"the second derivative by {name}, along a random direction,"
        assert_near(what, np.asarray(terms.sum()), truths, TOLERANCES[runner.dtype][1])


def check_bad_indices(runner):
    call = runner.call
    for x in (x for x in call.arrays.values() if x.dtype.kind == "i"):
        sizes = [call.sizes[name] for name in call.spec.size_names]
        for place, value in enumerate((-1, *sizes, max(sizes) + 1, 1009)):
            kept, x.flat[place % x.size] = x.flat[place % x.size], value
            check_values(runner)
            x.flat[place % x.size] = kept


def falling_sizes(spec):
    """So that a window, which comes last in a signature, fits."""
    return range(2 + len(spec.size_names), 2, -1)


def large_calls(spec):
    def grown(times, batch=()):
        return Call(spec, [n * times + 1 for n in falling_sizes(spec)], batch, 7)

    def size(call):
        return max(x.size for x in call.arrays.values())

    def cost(call):
        return max(call.serial().turns / LARGE_TURNS, size(call) / LARGE_ELEMENTS)

    small, double = cost(grown(1)), cost(grown(2))
    yield grown(max(int(2 * double ** (-1 / max(math.ceil(math.log2(double / small)), 2))), 2))
    if spec.is_batched:
        yield grown(1, (math.ceil(1 / small),))


def check_threads(runner):
    found = []
    for threads in (1, 3):
        fw.set_num_threads(threads)
        results = runner.results()
        found.append([*results, *runner.gradients(point_of(runner.call, results))])
    names = [
        *runner.call.spec.program.results,
        *(f"the gradient of {x}" for x in runner.call.floats),
    ]
    for name, alone, shared in zip(names, *found, strict=True):
        assert alone.tobytes() == shared.tobytes(), f"{name} differs between 1 and 3 threads"


def check_usual(runner):
    results = check_values(runner)
    assert results is not None, "the body refuses the usual arguments"
    point = point_of(runner.call, results)
    check_gradients(runner, point)
    if runner.count > 1 and runner.backend.name == "numpy":  # elsewhere it is a compilation more
        check_gradients(runner, point, (runner.count - 1,))
    check_second_derivatives(runner, point)
    check_bad_indices(runner)


def check_special_values(runner):
    for seed, x in enumerate(runner.call.arrays[name] for name in runner.call.floats):
        draws = np.random.default_rng(seed).integers(12, size=x.shape)
        x[draws < 3] = np.array([0, np.nan, np.inf])[draws[draws < 3]]
    check_values(runner)


def check_first_order(runner):
    if (results := check_values(runner)) is not None:
        check_gradients(runner, point_of(runner.call, results))


def checks_of(spec, backend):
    yield check_usual, Call(spec, falling_sizes(spec), (2,), 0)
    yield check_first_order, Call(spec, range(3, 12), (), 1, is_coarse=True)
    yield check_first_order, Call(spec, [4] * 9, (1, 2), 2, is_coarse=True, has_optional=False)
    if spec.size_names == ["N", "M"]:  # other ops may have a `requires`
        for seed, lengths in enumerate([(1, 1), (6, 2), (0, 3), (3, 0), (0, 0)], 3):
            yield check_first_order, Call(spec, lengths, (2,), seed)
        yield check_first_order, Call(spec, (2, 3), (0,), 8)
        yield check_values, Call(spec, (2, 19), (3,), 9)  # past a vector's lanes
    if spec.name.startswith("scatter_"):
        yield check_special_values, Call(spec, (11, 13), (5,), 10)
        yield check_values, Call(spec, (1500, 2), (2,), 11)  # hundreds of terms for each element
    if backend == "numba":
        yield from ((check_threads, call) for call in large_calls(spec))


def failure_of(spec, backend):
    """A report of the first check that fails, if one does."""
    call = None
    try:
        for check, call in checks_of(spec, backend):
            check(Runner(call, backend))
    except Exception as error:
        problem = str(error) if type(error) is AssertionError else traceback.format_exc(-4)
        parts = {"body": spec.program.body, "arguments": str(call), "problem": problem}
        blocks = [f"{name}:\n{textwrap.indent(x.rstrip(), '    ')}" for name, x in parts.items()]
        return "\n".join([f"==== {spec.name} on {backend}", *blocks, ""])
    return None


def as_if_large(way):
    """Small inputs then take the ways through a GPU's runtime that large ones do."""

    def change(module, **limits):  # unlike an assignment, it fails if one has been renamed
        mock.patch.multiple(module, **limits).start()

    if way == "pauses":
        from framework.backends.wgpu.runtime import loops

        change(loops, _TURNS=3)
        return
    from framework.backends.cuda.runtime import loop_grids, loop_sorting, loops

    change(loops, _LEAST_TUNED=0)
    if way == "runs":
        change(loop_grids, FULL_LOAD=1)
    elif way == "sorted":
        change(loop_sorting, _FEWEST_CHANNELS=0, _FEWEST_POINTS=0)
    else:  # no room for copies of the sums, or for all the points' scratch at once
        change(loops, _LEAST_SCRATCH=1)


def main(backend, *ops):
    backend, _, way = backend.partition(":")
    if way:
        as_if_large(way)
    np.seterr(all="ignore")
    failed = []
    for op in ops:
        (path,) = Path("specs").glob(f"*/{op}.toml")
        if report := failure_of(Spec(path.read_text(encoding="utf-8")), backend):
            failed.append(op)
            print(report, flush=True)
    print(f"{len(ops) - len(failed)} of {len(ops)} agree.", *["Failed:"] * bool(failed), *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
