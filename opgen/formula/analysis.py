"""What an op's formulas come to: its kernels' graphs, its derived gradients, and its seams."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from opgen.errors import SpecError
from opgen.formula import graph as g
from opgen.formula.branches import Case, explore, leaves, nest
from opgen.formula.build import Builder
from opgen.formula.counting import count_is_tensor
from opgen.formula.derive import derive, derive_all
from opgen.formula.elaborate import Elaborator
from opgen.formula.fold_gradients import fold_gradient
from opgen.formula.graph import WEAK, Call, Input, Node, Plain, Tensor
from opgen.formula.language import COMPARISONS, Vocabulary, remembered
from opgen.formula.printing import as_formula
from opgen.formula.schedule import Names
from opgen.formula.unroll import Items, Value
from opgen.formula.values import MisuseError
from opgen.spec.code import Code
from opgen.spec.op import Op, inputs_of
from opgen.spec.signature import FLOAT, Parameter

_MAX_SEAMS = 16


@dataclass(frozen=True)
class Part:
    """A function of scalars."""

    inputs: tuple[Input, ...]
    result: Tensor
    others: tuple[Tensor, ...] = ()  # the later results of an op that gives a tuple

    @property
    def results(self) -> tuple[Tensor, ...]:
        return (self.result, *self.others)


def _present_inputs(builder: Builder) -> tuple[Input, ...]:
    """Each input shapes the result, used or not, so the kernel must know which are there."""
    inputs = [node for node in builder.arguments().values() if isinstance(node, Input)]
    return tuple(
        x
        for x in inputs
        if not x.optional or not builder.decide(g.plain(f"{x.name} is None", None).syntax)
    )


def _forward(builder: Builder, lower: bool) -> tuple[Tensor, ...]:
    op, arguments = builder.op, builder.arguments()
    if op.forward is None:
        given = tuple(arguments[name] for name in op.kernel_signature.by_name)
        return (g.call(op.name, given, builder.result_type()),)
    elaborator = Elaborator(builder, lower)
    return elaborator.results(op, op.forward, arguments, builder.result_types(), own=True)


def kernel_parts(builder: Builder) -> tuple[dict[str, Part], Plain | None]:
    """The op over primitives: `map`, and a fold's `combine` and `finish`; and a fold's `init`.

    A fold's `map` or `finish` is left out where it changes nothing.
    """
    op, inputs = builder.op, _present_inputs(builder)
    if op.family == "elementwise":
        first, *others = _forward(builder, lower=True)
        return {"map": Part(inputs, first, tuple(others))}, None
    elaborator, arguments = Elaborator(builder, lower=True), builder.arguments()
    result = builder.result_type()
    parts, mapped = {}, g.as_tensor(inputs[0])
    if "map" in op.fold:
        found = elaborator.formula(op.fold["map"], arguments, None, own=True)
        if isinstance(found, Plain) or found.type.label == WEAK:
            found = elaborator.formula(op.fold["map"], arguments, result, own=True)
        mapped = g.as_tensor(found)
        if mapped is not inputs[0] or len(inputs) > 1:
            parts["map"] = Part(inputs, mapped)

    def later_part(name: str, scope: dict[str, Node], own: tuple[Input, ...], of: g.Type) -> Part:
        node = g.as_tensor(elaborator.formula(op.fold[name], {**arguments, **scope}, of, own=True))
        for used in g.walk(node):
            if isinstance(used, Input) and used not in own:
                raise op.source.error(f"forward.{name}", f"only `map` can use {used.name}.")
        return Part(own, node)

    lhs, rhs, acc = (g.tensor_input(name, mapped.type, False) for name in ("lhs", "rhs", "acc"))
    parts["combine"] = later_part("combine", {"lhs": lhs, "rhs": rhs}, (lhs, rhs), mapped.type)
    if "finish" in op.fold:
        count: Node = g.plain("count", "Int")
        if result.kind == FLOAT and count_is_tensor(builder.language, op, op.fold["finish"]):
            count = builder.coerce(count, result, "count")
        scope: dict[str, Node] = {"acc": acc, "count": count}
        parts["finish"] = later_part("finish", scope, (acc,), result)
        if parts["finish"].result is acc:
            del parts["finish"]
    elif mapped.type.kind != result.kind:
        message = f"gives {mapped.type.kind}, but the result is {result.kind}. Convert it in `map`."
        raise op.source.error("forward", message)
    if "init" not in op.fold:
        return parts, None
    init = elaborator.formula(op.fold["init"], arguments, mapped.type)
    if not isinstance(init, g.Constant):
        raise op.source.error("forward.init", "must be a plain number, such as 0 or lowest(x).")
    return parts, init.plain


def _float_kinds(op: Op, parameter: Parameter) -> dict[str, str]:
    return {parameter.tensor.group: FLOAT, **op.float_results}


def arriving(builder: Builder) -> list[Input]:
    """The gradient of each result."""
    op, types = builder.op, builder.result_types()
    if not op.gives_tuple:
        return [g.tensor_input("grad", types[0])]
    names = Names([*builder.arguments(), *builder.vocabulary.reserved])
    stems = op.spec.outputs or range(len(types))
    return [
        g.tensor_input(names.fresh(f"grad_{x}"), of) for x, of in zip(stems, types, strict=True)
    ]


def as_given(op: Op, values: Sequence[Tensor]) -> Value:
    """One value for each result, as a formula sees them in `grad` or `out`."""
    return Items(tuple(values), tuple(op.spec.outputs)) if op.gives_tuple else values[0]


def _derived(builder: Builder, parameter: Parameter) -> tuple[tuple[Tensor, ...], Tensor]:
    results, variable = _forward(builder, lower=False), builder.arguments()[parameter.name]
    assert isinstance(variable, Input)
    try:
        return results, derive_all(builder, results, variable, arriving(builder))
    except MisuseError as error:
        message = f"cannot derive the gradient: {error} Give it as grad.{parameter.name}."
        raise builder.op.source.error("forward", message) from None


@remembered
def gradient_formulas(vocabulary: Vocabulary, op: Op) -> dict[str, Code | None]:
    """The gradients by their key in `[grad]`: given, derived, or None if still to write."""
    keys = {name: key for key in op.grads for name in inputs_of(key)}
    formulas: dict[str, Code | None] = {}
    for p in op.differentiable_inputs:
        if op.family == "loops" and p.name not in keys:
            continue  # its kernels give it
        key = keys.get(p.name, p.name)
        formulas[key] = op.grads.get(key)
        if key not in op.grads and op.family == "elementwise" and op.forward:
            formulas[key] = derived_gradient(vocabulary, op, p)
        elif key not in op.grads and op.fold:
            with contextlib.suppress(SpecError):  # its rule may be written by hand
                formulas[key] = derived_gradient(vocabulary, op, p)
    return formulas


def derived_gradient(vocabulary: Vocabulary, op: Op, parameter: Parameter) -> Code:
    """The formula that the spec would have as `grad.<parameter>`."""

    def formula(case: Case) -> str:
        builder = Builder(vocabulary, op, case)
        if op.fold:
            return fold_gradient(builder, parameter.name)
        results, gradient = _derived(builder, parameter)
        places = [f"[{place}]" * op.gives_tuple for place in range(len(results))]
        grads = dict(zip(arriving(builder), places, strict=True))
        given: dict[Tensor, str] = {grad: f"grad{place}" for grad, place in grads.items()}
        like = next((given[grad] for grad in grads if grad.type.kind == FLOAT), parameter.name)
        pairs = zip(results, places, strict=True)
        outs: dict[Tensor, str] = {x: f"out{place}" for x, place in pairs if isinstance(x, Call)}
        # Saving the result as well as all that it is made from would cost more than computing it.
        inputs = {node for node in g.walk(gradient) if isinstance(node, Input)}
        saves = not inputs <= set(g.walk(gradient, outs))
        return as_formula(builder, gradient, {**given, **outs} if saves else given, like)

    # An input that was left out is not asked for its gradient.
    present = {f"{parameter.name} is None": False}
    cases = explore(op, formula, fixed=_float_kinds(op, parameter), known=present)
    return Code.parse(op.source, f"grad.{parameter.name} (derived)", nest(cases, str, str))


def is_surrogate(vocabulary: Vocabulary, op: Op) -> bool:
    """Whether its gradient need not be its slope: the spec says so, or it comes through a `detach`."""
    seen, waiting = {op.name}, [op]
    while waiting:
        each = waiting.pop()
        if each.spec.test.surrogate:
            return True
        given = {name for key in each.grads for name in inputs_of(key)}
        derived = {p.name for p in each.differentiable_inputs} - given
        if derived and each.spec.test.surrogate is None:
            codes = filter(None, (each.forward, *each.fold.values()))
            called = {name for code in codes for name in code.callees} - seen
            if "detach" in called:
                return True
            seen |= called
            waiting += filter(None, map(vocabulary.find, called))
    return False


def seams(vocabulary: Vocabulary, op: Op) -> list[Code]:
    """For each comparison in the op or its gradients, a formula that is zero at its boundary."""
    found: dict[str, None] = {}
    for parameter in op.differentiable_inputs:

        def boundaries(case: Case, parameter: Parameter = parameter) -> tuple[str, ...]:
            return _boundaries(Builder(vocabulary, op, case), parameter)

        cases = explore(op, boundaries, fixed=_float_kinds(op, parameter))
        found.update(dict.fromkeys(text for _, texts in leaves(cases) for text in texts))
    return [Code.parse(op.source, "forward", text) for text in list(found)[:_MAX_SEAMS]]


def _boundaries(builder: Builder, parameter: Parameter) -> tuple[str, ...]:
    elaborator, arguments = Elaborator(builder, lower=True), builder.arguments()
    variable, results = arguments[parameter.name], _forward(builder, lower=True)
    assert isinstance(variable, Input)
    if variable not in _present_inputs(builder):
        return ()
    graphs, op = list(results), builder.op
    # A given gradient need not be elementwise, and a primitive's may be still to come.
    with contextlib.suppress(SpecError, MisuseError):
        if parameter.name in op.grads:
            ones = [builder.number(1, result.type) for result in results]
            known = {**arguments, "grad": as_given(op, ones), "out": as_given(op, results)}
            gradient = elaborator.formula(op.grads[parameter.name], known, variable.type)
            graphs.append(g.as_tensor(gradient))
    with contextlib.suppress(MisuseError):
        graphs += [derive(builder, x, variable) for x in results if x.type.kind == FLOAT]
    texts = []
    for node in dict.fromkeys(node for graph in graphs for node in g.walk(graph)):
        if isinstance(node, Call) and builder.operator_of.get(node.op) in COMPARISONS:
            left, right = g.operands(node)
            # Tests try each input at 0 anyway.
            at_zero = isinstance(left, Input) and g.number_in(right) == 0
            if left.type.kind == FLOAT and not at_zero and variable in g.walk(node):
                gap = left if g.number_in(right) == 0 else builder.operate("Sub", left, right)
                texts.append(as_formula(builder, gap, {}, like=parameter.name))
    return tuple(texts)
