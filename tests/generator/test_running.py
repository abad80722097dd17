"""`check` judges what would really run: each broken op is refused, and its honest twin passes.

Every case has an op of its own in one tree, which is checked once. `OP` stands for its name.
"""

import json
import textwrap

import pytest

from tests import seeds
from tests.generator import edits
from tests.generator.samples import probe

KERNELS, DEVICE = edits.NUMPY.format("probes"), edits.NUMBA.format("probes")
RULES, API = edits.RULES.format("probes"), edits.API.format("probes")
BACKEND, AUTODIFF = edits.NUMPY.format("backend"), "framework/autodiff/backend.py"
TENSOR, HELPERS = "framework/api/tensor.py", "framework/backends/numpy/runtime/more.py"
IMPORTS = """
import functools

import numpy as np

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, untracked
from framework.backends.numpy.runtime import more
from framework.backends.on_host import on_host
from framework.trait.registry import get_backend
"""


def code(text, op, indent=0):
    return textwrap.indent(textwrap.dedent(text).strip("\n").replace("OP", op), " " * indent) + "\n"


def body(text, path=KERNELS):
    return lambda tree, op: edits.set_body(tree, path, op, code(text, op))


def below(text, path=KERNELS):
    return lambda tree, op: edits.append(tree, path, "\n\n" + code(text, op))


def within(text, path=BACKEND, name="NumpyBackend"):
    def edit(tree, op):
        lines = tree.read(path).splitlines(keepends=True)
        lines.insert(edits.definition(tree, path, name).end_lineno, "\n" + code(text, op, 4))
        edits.write(tree, path, "".join(lines))

    return edit


def above(text, path=KERNELS):
    return lambda tree, op: tree.edit(path, "\nclass ", f"\n{code(text, op)}\n\nclass ")


def first_base(text):
    def edit(tree, op):
        tree.edit(
            BACKEND,
            "class NumpyBackend(",
            f"{code(text, op)}\n\nclass NumpyBackend(_{op}, ",
        )

    return edit


def decorated(text):
    def edit(tree, op):
        above(f"def _OP(method):\n{code(text, op, 4)}")(tree, op)
        tree.edit(KERNELS, f"    def {op}(", f"    @_{op}\n    def {op}(")

    return edit


def helper(text, call="_OP(x, y)", path=KERNELS):
    return [below(f"def _OP(x, y):\n{code(text, 'OP', 4)}", path), body(f"return {call}", path)]


def device(text):
    return body(text, DEVICE)


def rule(text):
    return body(f"out = F.OP(x.value, y.value)\n{code(text, 'OP')}", RULES)


WORK = "def OP(self, x, y):\n    return x + y"
STUB = "def OP(self, x, y):\n    raise NotImplementedError"
BOTH = "(x, lambda grad: grad), (y, lambda grad: grad)"
WRAPPER = "@functools.wraps(method)\ndef run(*args, **kwargs):\n    {}\nreturn run"
THROUGH_HOST = "self.from_host(np.add(self.to_host(x), self.to_host(y)))"

# By the finding's kind and site: a name, how to break the op, and how to edit its honest twin.
CASES = {
    ("stub", "numpy"): {
        "own_class": (within(STUB), within(WORK)),
        "earlier_base": (
            first_base(f"class _OP:\n{code(STUB, 'OP', 4)}"),
            first_base("class _OP:\n    def OP(self, x, y):\n        return super().OP(x, y)"),
        ),
        "none_in_class": (
            within("OP = None", KERNELS, "ProbesKernels"),
            within("OP = functools.cache(OP)", KERNELS, "ProbesKernels"),
        ),
        "lambda": (
            below("ProbesKernels.OP = lambda self, x, y: None"),
            below("ProbesKernels.OP = lambda self, x, y: x + y"),
        ),
        "set_in_a_loop": (
            below("for _name in ('OP',):\n    setattr(NumpyBackend, _name, None)", BACKEND),
            below(
                "for _name in ('OP',):\n    setattr(NumpyBackend, _name, staticmethod(np.add))",
                BACKEND,
            ),
        ),
        "set_by_a_function": (
            below("def _OP(kind):\n    kind.OP = NotImplemented\n_OP(NumpyBackend)", BACKEND),
            below("def _OP(kind):\n    kind.OP = NotImplemented", BACKEND),
        ),
        "set_on_a_condition": (
            below("if np.little_endian:\n    ProbesKernels.OP = None"),
            below("if False:\n    ProbesKernels.OP = None"),
        ),
        "deleted": (
            below("del ProbesKernels.OP"),
            [within("OP = None"), below("del NumpyBackend.OP", BACKEND)],
        ),
        "set_on_the_instance": (
            first_base(
                "class _OP:\n    def __init__(self):\n        super().__init__()\n        self.OP = None"
            ),
            first_base(
                "class _OP:\n    def __init__(self):\n        super().__init__()\n        self.OP = np.add"
            ),
        ),
        "other_arguments": (
            within("def OP(self, x):\n    return x"),
            within("def OP(self, *given):\n    return np.add(*given)"),
        ),
        "property": (
            within(f"@property\n{WORK}"),
            within("@staticmethod\ndef OP(x, y):\n    return x + y"),
        ),
        "wrapped_later": (
            below(
                "def _OP(f):\n    return lambda *given: None\nProbesKernels.OP = _OP(ProbesKernels.OP)"
            ),
            below(
                "def _OP(f):\n    return lambda *given: f(*given)\nProbesKernels.OP = _OP(ProbesKernels.OP)"
            ),
        ),
        "decorator_raises": (
            decorated(WRAPPER.format("raise RuntimeError")),
            decorated(WRAPPER.format("return method(*args, **kwargs)")),
        ),
        "decorator_drops_the_result": (
            decorated(WRAPPER.format("method(*args, **kwargs)")),
            decorated("return method"),
        ),
        "decorator_gives_nothing": (
            decorated("method.marked = True"),
            decorated("return np.errstate()(method)"),
        ),
        "super": (body("return super().OP(x, y)"), body("return self._add(x, y)")),
        "helper_raises": (
            helper("raise ValueError('later')"),
            helper("if x.ndim <= 4:\n    return x + y\nraise NotImplementedError"),
        ),
        "helper_returns_nothing": (
            helper("x + y"),
            helper("try:\n    return x + y\nexcept TypeError:\n    raise"),
        ),
        "helper_not_called": (
            helper("return x + y", "_OP"),
            helper("return x + y", "functools.partial(_OP, x)(y)"),
        ),
        "error_returned": (body("return NotImplementedError('later')"), body("return sum([x, y])")),
        "failed_lookup_hidden": (
            body("try:\n    return self.gone(x)\nexcept AttributeError:\n    return None"),
            body("try:\n    return self.gone(x)\nexcept AttributeError:\n    return x + y"),
        ),
        "helper_for_its_effect": (
            [below("def _OP():\n    raise ValueError"), body("_OP()\nreturn x + y")],
            [below("def _OP(x):\n    assert x.ndim"), body("_OP(x)\nreturn x + y")],
        ),
        "helper_in_another_module": (
            [
                below("def OP(x):\n    return _OP(x)\ndef _OP(x):\n    raise OSError", HELPERS),
                body("return more.OP(x)"),
            ],
            [
                below("def OP(x):\n    return _OP(x)\ndef _OP(x):\n    return x * 2", HELPERS),
                body("return more.OP(x)"),
            ],
        ),
        "helper_object": (
            [
                below("class _OP:\n    def go(self, x):\n        raise OSError"),
                body("return _OP().go(x)"),
            ],
            [
                below("class _OP:\n    go = None\n    def __init__(self):\n        self.go = abs"),
                body("return _OP().go(x)"),
            ],
        ),
        "helper_replaced": (
            [*helper("return x + y"), below("_OP = None")],
            [
                below("_OP = None\ndef _set_OP():\n    global _OP\n    _OP = np.add"),
                body("_set_OP()\nreturn _OP(x, y)"),
            ],
        ),
        "empty_loop": (
            [below("@np.vectorize\ndef _OP(x):\n    pass"), body("more.share(_OP, x)\nreturn x")],
            [
                below("@np.vectorize\ndef _OP(x):\n    x[0] = 1"),
                body("more.share(_OP, x)\nreturn x"),
            ],
        ),
        "switched_off": (
            [below("_OP = False"), body("if not _OP:\n    raise OSError\nreturn x + y")],
            body("done = False\nwhile True:\n    if done:\n        return x\n    done = True"),
        ),
        "recursion": (
            body("return self.OP(y, x)"),
            body("return self.OP(x[0], y) if x.ndim else x + y"),
        ),
        "recursion_by_the_class": (
            body("return type(self).OP(self, x, y)"),
            body("return type(self).mul(self, x, y)"),
        ),
        "mutual_recursion": (
            [
                below("def _OP(backend, x):\n    return backend.OP(x, x) + 1"),
                body("return _OP(self, x)"),
            ],
            [
                below("def _OP(backend, x):\n    return backend.OP(x, x) if x.ndim else x"),
                body("return _OP(self, x)"),
            ],
        ),
    },
    ("stub", "autodiff"): {
        "rule_overridden": (
            within(STUB, AUTODIFF, "Autodiff"),
            within("def OP(self, x, y):\n    return super().OP(x, y)", AUTODIFF, "Autodiff"),
        ),
    },
    ("stub", "api"): {
        "function_replaced": (below("OP = None", API), below("OP = functools.cache(OP)", API)),
        "function_recurses": (body("return F.OP(y, x)", API), body("return F._add(x, y)", API)),
        "method_recurses": (body("return x.OP(y)", API), body("return x.mul(y)", API)),
    },
    ("stub", "method"): {
        "method_replaced": (below("Tensor.OP = None", TENSOR), below("Tensor.OP = F.OP", TENSOR)),
    },
    ("stub", "export"): {
        "export_replaced": (
            below("OP = NotImplemented", "framework/__init__.py"),
            below("OP = OP", "framework/__init__.py"),
        ),
    },
    ("unresolved", "numpy"): {
        "undefined": (
            body("return x + y if x.ndim else scipy.add(x, y)  # noqa"),
            body("total: scipy.Array = x + y\nreturn total"),
        ),
        "no_such_module": (
            body("from framework.backends.numpy.gone import add\nreturn add(x, y)"),
            body("from some_library import add\nreturn add(x, y)"),
        ),
        "no_such_name": (
            body("from .runtime.more import gone\nreturn gone(x, y)"),
            body(
                "try:\n    from .runtime.more import gone\nexcept ImportError:\n    gone = np.add\nreturn gone(x, y)"
            ),
        ),
        "no_such_method": (
            body("return self._OP(x, y)"),
            [within("def _OP(self, x, y):\n    return x + y"), body("return self._OP(x, y)")],
        ),
        "no_such_attribute": (
            body("return np.vectorize(lambda a: more.gone(a))(x)"),
            body("return self.fast(x) if hasattr(self, 'fast') else self.base.mul(x, y)"),
        ),
    },
    ("unresolved", "api"): {
        "no_such_kernel": (
            body("return x.wrap(x.backend.gone(x.primitive))", API),
            body("return x.wrap(x.backend.neg(x.primitive))", API),
        ),
    },
    ("unresolved", "autodiff"): {
        "no_such_op": (
            rule("return record(out, (x, lambda grad: F.gone(grad)), (y, lambda grad: grad))"),
            rule("return record(out, (x, lambda grad: F.neg(grad)), (y, lambda grad: grad))"),
        ),
    },
    ("gradient", "autodiff"): {
        "no_gradient": (rule("return record(out)"), rule(f"return record(out, {BOTH})")),
        "one_input_twice": (
            rule(f"return record(out, {BOTH.replace('(y', '(x')})"),
            rule("return record(out, ((x, y), lambda grad: (grad, grad)))"),
        ),
        "untracked": (
            rule("return untracked(out)"),
            rule(
                f"if x.node is None and y.node is None:\n    return Tracked(out)\nreturn record(out, {BOTH})"
            ),
        ),
        "through_other_rules": (
            rule("return self.mul(x, x)"),
            rule("return self.mul(x, self.neg(y))"),
        ),
        "gradient_is_none": (
            rule("return record(out, (x, lambda grad: grad), (y, lambda grad: None))"),
            rule("def both(grad):\n    return grad\nreturn record(out, (x, both), (y, both))"),
        ),
        "list_of_inputs": (
            rule("pairs = [(x, F.neg)]\nreturn record(out, *pairs)"),
            rule("pairs = [(x, F.neg)]\npairs.append((y, F.neg))\nreturn record(out, *pairs)"),
        ),
        "recorded_by_a_helper": (
            helper("return record(x.value, (x, F.neg))", path=RULES),
            helper(f"return record(x.value, {BOTH})", path=RULES),
        ),
    },
    ("undeclared", "numba"): {
        "on_host": (
            device("return on_host(self, 'OP', ('x', 'y'), x=x, y=y)"),
            device("n = self.to_host(more.count(x)).item()\nreturn more.launch(x, y, n)"),
        ),
        "copied_by_hand": (
            device(f"return {THROUGH_HOST}.reshape(x.shape)"),
            device("return more.launch(x, float(self.to_host(y)))"),
        ),
        "copied_in_a_helper": (
            [
                below(f"def _OP(self, x, y):\n    return more.launch({THROUGH_HOST})", DEVICE),
                device("return _OP(self, x, y)"),
            ],
            device("return more.launch(x, y, self.from_host(np.arange(256)))"),
        ),
        "copied_by_a_library": (
            device("return more.launch(np.exp(x.detach().cpu().numpy()))"),
            device("return more.launch(x, y.cpu().item())"),
        ),
        "filled_on_the_host": (
            device(
                "out = np.empty(x.shape)\nmore.launch(self.to_host(x), out)\nreturn self.from_host(out)"
            ),
            device("return self.from_host(np.array(self.to_host(y).ravel()[0], more.count()))"),
        ),
        "through_another_op": (
            device("return self.declared(x, y)"),
            device("return more.launch(self.declared(x, y))"),
        ),
        "made_on_the_host": (
            device("return self.from_host(np.arange(x.size) * 2)"),
            device(
                "return more.launch(x) if x.size else self.from_host(np.empty(x.shape, x.dtype))"
            ),
        ),
        "on_host_sometimes": (
            device(f"return more.launch(x, y) if x.ndim < 2 else {THROUGH_HOST}"),
            device(
                "if self.to_host(more.count(x)).any():\n    raise ValueError\nreturn more.launch(x, y)"
            ),
        ),
    },
    ("undeclared", "numpy"): {
        "shared": (
            body("return get_backend('numba').OP(x, y).copy()"),
            body("return x + y if x.size > 99 else get_backend('numba').OP(x, y)"),
        ),
        "shared_by_import": (
            body(
                "from framework.backends.numba.probes import ProbesKernels as Theirs\nreturn Theirs.OP(self, x, y)"
            ),
            body("return get_backend('numpy').mul(x, y)"),
        ),
    },
}
FAULTS = {name: fault for fault, cases in CASES.items() for name in cases}
EDITS = {
    f"{prefix}_{name}": edit if isinstance(edit, list) else [edit]
    for cases in CASES.values()
    for name, pair in cases.items()
    for prefix, edit in zip(("bad", "good"), pair, strict=True)
}
TAKES = "x: Float, y: Float"
COMPOSITE = ('family = "composite"', 'kernels = ["numpy"]')
OTHERS = {
    "declared": (["on_host.numba = 'a reason'"], [device(f"return {THROUGH_HOST}")]),
    "declines": (COMPOSITE, helper("return x + y if x.ndim else None")),
    "always_declines": (COMPOSITE, helper("return None")),
    "fallback_raises": (
        COMPOSITE,
        [body("return x + y"), within(STUB, edits.NUMBA.format("backend"), "NumbaBackend")],
    ),
}


@pytest.fixture(scope="module")
def report(grow):
    specs = [probe(op, "x + y", "x + y", takes=TAKES) for op in EDITS]
    specs += [probe(op, "x + y", "x + y", *keys, takes=TAKES) for op, (keys, _) in OTHERS.items()]
    tree = grow(*specs, seed=seeds.small)
    edits.write(tree, HELPERS, "from some_library import count, launch, share\n")
    for path in (KERNELS, DEVICE, RULES, API, BACKEND):
        tree.edit(path, "import annotations\n", f"import annotations\n{IMPORTS}")
    # Here numba stands for a backend whose tensors are not on the host.
    copying = within(
        "def to_host(self, x):\n    return x.read()", edits.NUMBA.format("backend"), "NumbaBackend"
    )
    copying(tree, "")
    for op, steps in (EDITS | {op: steps for op, (_, steps) in OTHERS.items()}).items():
        for step in steps:
            step(tree, op)
    return json.loads(tree.opgen("check", "--strict", "--json").output)


def faults(report, op):
    return [(each["kind"], each["site"]) for each in report["findings"] if each["op"] == op]


def cell(report, op, site):
    return next(each["sites"][site] for each in report["ops"] if each["name"] == op)


@pytest.mark.parametrize("name", FAULTS)
def test_the_broken_op_is_refused_and_its_twin_is_not(report, name):
    assert faults(report, f"bad_{name}") == [FAULTS[name]]
    assert cell(report, f"bad_{name}", FAULTS[name][1])["state"] not in ("generated", "edited")
    assert faults(report, f"good_{name}") == []


def test_every_finding_is_an_error_of_an_op_that_is_broken(report):
    broken = {f"bad_{name}" for name in FAULTS} | {"always_declines", "fallback_raises"}
    assert [
        f for f in report["findings"] if f["op"] not in broken or f["severity"] != "error"
    ] == []


def test_a_composite_may_leave_some_arguments_to_its_body(report):
    assert faults(report, "always_declines") == [("stub", "numpy")]
    assert faults(report, "fallback_raises") == [("stub", "numba")]
    assert cell(report, "declines", "numpy")["state"] == "edited"


def test_the_matrix_shows_what_runs(report):
    assert cell(report, "declared", "numba")["state"] == "on host"
    assert cell(report, "bad_on_host", "numba")["state"] == "on host"
    assert cell(report, "bad_shared", "numpy")["state"] == "shared"
    assert cell(report, "good_wrapped_later", "numpy")["state"] == "generated"
    override = cell(report, "good_own_class", "numpy")
    assert (override["state"], override["path"]) == ("edited", BACKEND)
