"""The backward kernel of an elementwise op, a reduction or a scan: all its gradients in one pass."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from opgen.formula import graph as g
from opgen.formula.analysis import arriving, as_given, gradient_formulas
from opgen.formula.branches import Case, Choice, leaves
from opgen.formula.graph import Call, Constant, Inlined, Input, Node, Tensor
from opgen.formula.language import Vocabulary, remembered
from opgen.formula.plain import expression
from opgen.formula.values import MisuseError
from opgen.kernel import extents
from opgen.kernel.guards import RowBuilder
from opgen.kernel.inlining import Inliner
from opgen.kernel.ir import Output
from opgen.kernel.kernels import Blocked, Kernel, cases_of, check_plain_code
from opgen.kernel.lowering import Lowerer
from opgen.kernel.reverse import given_gradients
from opgen.spec.op import FORMULA_FAMILIES, Op, inputs_of
from opgen.spec.signature import FLOAT, INT


@dataclass(frozen=True)
class Backward:
    cases: Choice[Kernel | Blocked] | Kernel | Blocked
    saved: tuple[str, ...]  # the inputs that it needs, and `out` if it reads the result
    # The inputs whose gradient is several ops. For the others alone, the rule is as fast.
    worthwhile: tuple[str, ...]


@remembered
def backward_of(vocabulary: Vocabulary, op: Op) -> Backward | Blocked | None:
    """None for an op that needs no such kernel."""
    if op.family not in FORMULA_FAMILIES or not op.differentiable_inputs:
        return None
    if None in gradient_formulas(vocabulary, op).values():
        return Blocked("the rule is written by hand.")
    worthwhile: set[str] = set()
    fixed = op.float_results
    cases = cases_of(op, lambda case: _kernel(vocabulary, op, case, worthwhile), fixed)
    kernels = [leaf for _, leaf in leaves(cases) if isinstance(leaf, Kernel)]
    if not kernels or not worthwhile:
        return next((leaf for _, leaf in leaves(cases) if isinstance(leaf, Blocked)), None)
    needed = {name for kernel in kernels for name in _needs(kernel)}
    undecided = [p for p in op.kernel_signature.inputs if len(p.tensor.kinds) > 1]
    needed |= {p.name for p in undecided if p.tensor.group not in fixed}
    inputs = [p.name for p in op.kernel_signature.inputs]
    if op.float_place is None:  # no gradient is sure to tell the dtype
        needed.update(inputs)
    saved = tuple(name for name in (*inputs, "out") if name in needed)
    return Backward(cases, saved, tuple(name for name in inputs if name in worthwhile))


def _kernel(vocabulary: Vocabulary, op: Op, case: Case, worthwhile: set[str]) -> Kernel:
    builder = RowBuilder(vocabulary, op, case)
    inliner, scope = Inliner(builder), builder.present_arguments()
    inputs = [x for x in scope.values() if isinstance(x, Input)]
    args = tuple(scope[p.name] for p in op.kernel_signature.parameters)
    grads, out = arriving(builder), g.tensor_input("out", builder.result_type())
    # Several results are never saved, but computed again.
    outs = builder.results_of(op, args) if op.gives_tuple else [out]
    known = {**scope, "grad": as_given(op, grads), "out": as_given(op, outs)}
    found: dict[str, Tensor | None] = {}
    for key, code in gradient_formulas(vocabulary, op).items():
        names = inputs_of(key)
        found |= dict.fromkeys(names)
        if code and any(_is_float(scope[name]) for name in names):
            parts = given_gradients(inliner, op, key, code, known)
            found |= {n: x for n, x in zip(names, parts, strict=True) if _is_float(scope[n])}
    gradients = {name: value for name, value in found.items() if value is not None}
    worthwhile.update(name for name, value in gradients.items() if _steps(value) > 1)
    if builder.views or (not op.fold and any(map(extents.reductions_in, gradients.values()))):
        raise MisuseError("its gradient is not elementwise.")
    if any(map(inliner.unflipped, g.walk_all(gradients.values()))):
        raise MisuseError("a kernel takes `flip` only on both sides of a `cumsum`.")
    read = {x for value in gradients.values() for x in extents.sources(value)}
    if not op.fold and not op.chooses_dtype and read >= {*inputs, out}:
        # Computing the result again costs less than reading it from memory.
        again = g.call(op.name, args, out.type)
        for name, value in gradients.items():
            gradients[name] = g.substituted(value, lambda x: again if x is out else x)
    lowerer = Lowerer(inliner)
    outputs = [
        Output(f"{name}_grad", lowerer.lower(gradients[name])) if name in gradients else None
        for name in found
    ]
    if not any(outputs):
        raise MisuseError("no input has a gradient here.")
    grads.sort(key=lambda grad: grad.type.kind != FLOAT)
    kernel = Kernel.backward(builder, [*grads, *inputs, out], outputs)
    check_plain_code(builder, [*kernel.plain_code, *builder.guards])
    return kernel


def _is_float(argument: Node) -> bool:
    return isinstance(argument, Input) and argument.type.kind == FLOAT


def _steps(gradient: Tensor) -> int:
    """How many ops the rule runs for it."""
    return sum(
        isinstance(node, Call | Inlined | g.Convert | g.Running) for node in g.walk(gradient)
    )


def _needs(kernel: Kernel) -> set[str]:
    """The tensors that its method reads. Of a Float one, `grad` tells the dtype."""
    builder = kernel.builder
    needed = {x.name for x in kernel.inputs}
    floats = {name for name, x in builder.arguments().items() if _is_float(x)}
    for code in (*kernel.plain_code, *builder.guards):
        nodes = list(ast.walk(expression(code)))
        typed = {n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr == "dtype"}
        names = [n for n in nodes if isinstance(n, ast.Name)]
        needed |= {name.id for name in names if name not in typed or name.id not in floats}
    nodes_of = g.walk_all(output.value for output in kernel.outputs)
    if any(node.type.kind == INT and not isinstance(node, Constant) for node in nodes_of):
        needed |= {anchor.name} if (anchor := builder.anchor(INT)) else set()
    return needed
