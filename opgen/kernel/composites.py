"""A row composite's forward and backward kernels, and what its API function must test first."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from opgen.errors import SpecError
from opgen.formula import graph as g
from opgen.formula.branches import Case, Choice, leaves
from opgen.formula.graph import Call, Dropped, Inlined, Input, Tensor
from opgen.formula.language import Vocabulary, remembered
from opgen.formula.plain import expression
from opgen.formula.schedule import Names
from opgen.formula.unroll import Items, one
from opgen.formula.values import MisuseError
from opgen.kernel import extents
from opgen.kernel.guards import RowBuilder, constant_axes, is_never_last
from opgen.kernel.inlining import Inliner
from opgen.kernel.ir import Output
from opgen.kernel.kernels import Blocked, Kernel, cases_of, check_plain_code, python_of
from opgen.kernel.lowering import Lowerer
from opgen.kernel.reverse import Reverser
from opgen.spec.code import names_in
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT

Group: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """What the API function needs to know of a case."""

    views: tuple[tuple[str, str], ...]  # each operand beyond the inputs, with its code
    operands: Group  # those that broadcast to the kernel's shape
    whole: tuple[Group, ...]  # each must broadcast to all of that shape
    wide: tuple[Group, ...]  # each must have a member that is as long as a row
    guards: tuple[str, ...]  # Python, in which `as_rows.columns` is the length of a row
    reduces: bool
    along: str | None  # Python for a row's axes, unless it is the last
    dropped: tuple[bool, ...]  # for each result, whether the body's lacks those axes
    detached: tuple[bool, ...]  # and whether it alone has no gradient
    sums: tuple[int, ...]  # the results that only add up inputs, and so have finite slopes
    unread: Group  # by the backward kernel
    differentiable: bool
    results: int


@dataclass(frozen=True, eq=False)
class Rows:
    entry: Entry
    forward: Kernel
    backward: Kernel | None
    grads: tuple[Input, ...]  # the gradient of each result, as `backward` takes it
    given: frozenset[str]  # the inputs that are not None
    saved: tuple[Input, ...] = ()  # what `backward` takes of the outputs of `forward`


Cases: TypeAlias = Choice[Rows | Blocked] | Rows | Blocked


@remembered
def rows_of(vocabulary: Vocabulary, op: Op) -> Cases | None:
    """None for an op that is no composite, or is a view or random."""
    if op.family != "composite" or op.forward is None or op.spec.view or op.spec.random:
        return None
    if op.spec.fused is False or not op.spec.promotes:
        return Blocked(f"its spec says `{'fused' if op.spec.promotes else 'promotes'} = false`.")
    if any(p.tensor.many for p in op.signature.inputs) or len(op.overloads) > 1:
        return Blocked("it takes a list of tensors, or has several signatures.")
    return cases_of(op, lambda case: _for_any_axes(vocabulary, op, case))


def has_rows(vocabulary: Vocabulary, op: Op) -> bool:
    cases = rows_of(vocabulary, op)
    return cases is not None and any(isinstance(leaf, Rows) for _, leaf in leaves(cases))


def _for_any_axes(vocabulary: Vocabulary, op: Op, case: Case) -> Rows:
    """Or for the last one alone, where the body has no other, or cannot do with any other."""
    last = RowBuilder(vocabulary, op, case)
    rows = _compile(last)
    if not last.dims or (-1,) in map(constant_axes, last.dims):
        return rows
    try:
        return _compile(RowBuilder(vocabulary, op, case, moves=True))
    except (MisuseError, SpecError):
        if any(map(is_never_last, last.dims)):
            raise
        return rows


def _compile(builder: RowBuilder) -> Rows:
    op, inliner = builder.op, Inliner(builder)
    if builder.anchor(FLOAT) is None:
        raise MisuseError("a kernel needs a Float input.")
    scope = builder.present_arguments()
    if op.fused:
        if not builder.decide(op.fused.expression):
            raise op.fused.error(op.fused.expression, "this does not hold.")
        scope |= builder.settled_attributes()
    if op.dtype_argument:  # a kernel's results have the dtype of its inputs
        builder.guard(expression(f"{op.dtype_argument.name} == {builder.own_dtype.code}"), "")
        scope[op.dtype_argument.name] = builder.own_dtype
    value = inliner.composite(op, scope, own=True)
    given = [g.as_tensor(one(x)) for x in (value.items if isinstance(value, Items) else [value])]
    results = [x.value if isinstance(x, Dropped) else x for x in given]
    _check_results(builder, results)
    declared = [x for x in scope.values() if isinstance(x, Input)]
    names = Names([*scope, *(x.name for x in builder.views), *builder.vocabulary.reserved])
    stems = op.spec.outputs or [f"result_{index}" for index in range(len(results))]
    per_row = [not extents.is_wide(x) for x in results]
    grads = tuple(
        g.tensor_input(names.fresh(f"grad_{stem}") if results[1:] else "grad", x.type, False, flat)
        for stem, x, flat in zip(stems, results, per_row, strict=False)
    )
    builder.shaped_like = dict(zip(grads, results, strict=True))
    variables = _variables(builder, declared)
    reverser = Reverser(inliner, variables)
    adjoints = reverser.gradients(list(zip(results, grads, strict=True)))
    operands = [*declared, *builder.views]

    lowerer = Lowerer(inliner, reverser.sums)
    outputs = [
        Output(f"{stem}_out" if results[1:] else "result", lowerer.lower(x), flat)
        for stem, x, flat in zip(stems, results, per_row, strict=False)
    ]
    forward, backward = Kernel.of(builder, operands, outputs), None
    shaping = {x for result in results for x in extents.sources(result)}
    # Only a row function takes a shape, and writes over the operands that an optimizer gives up.
    if len(forward.inputs) < len(shaping) or not op.spec.differentiable:
        forward = replace(forward, needs_rows=True)
    if any(x in adjoints for x in variables):
        by_name = {
            x.name: Output(f"{x.name}_grad", lowerer.lower(adjoints[x]), x.per_row)
            for x in operands
            if x in variables and x in adjoints
        }
        gradients = [by_name.get(x.name) for x in operands]
        backward = Kernel.backward(builder, [*grads, *operands], gradients)
    check_plain_code(builder, [*forward.plain_code, *(backward.plain_code if backward else ())])
    if any(x.name in names_in(expression(code)) for code in builder.guards for x in grads):
        raise MisuseError("a gradient has a condition on the shape of `grad`.")
    entry = _entry(builder, given, operands, backward, reverser.moving)
    return Rows(entry, forward, backward, grads, frozenset(x.name for x in declared))


def _check_results(builder: RowBuilder, results: list[Tensor]) -> None:
    if any(x.type.kind != FLOAT for x in results):
        raise MisuseError("only a composite whose results are all Float gets kernels.")
    if not all(map(extents.sources, results)):
        raise MisuseError("a result does not depend on the inputs.")
    convert = builder.language.roles.convert
    steps = [x for x in g.walk_all(results) if isinstance(x, Call | Inlined) and x.op != convert]
    if len(steps) == 1 and isinstance(only := steps[0], Inlined) and only.op == builder.op.name:
        steps = [x for x in g.walk(only.body) if isinstance(x, Call | Inlined) and x.op != convert]
    if len(steps) < 2 and not any(
        isinstance(x, Inlined) and not builder.find(x.op).fold for x in steps
    ):
        raise MisuseError("it is one op, which has its own kernel.")
    for dtype in dict.fromkeys(map(builder.dtype_of, results)):
        if dtype is not builder.own_dtype:
            builder.guard(expression(f"{dtype.code} == {builder.own_dtype.code}"), "")


def _variables(builder: RowBuilder, declared: list[Input]) -> list[Input]:
    allowed = {p.name for p in builder.op.differentiable_inputs}
    views = [x for x in builder.views if builder.viewed[x] in allowed]
    return [
        x for x in (*(x for x in declared if x.name in allowed), *views) if x.type.kind == FLOAT
    ]


def _entry(
    builder: RowBuilder,
    given: list[Tensor],
    operands: list[Input],
    backward: Kernel | None,
    moving: set[Tensor],
) -> Entry:
    results = [x.value if isinstance(x, Dropped) else x for x in given]
    used = {x for result in results for x in extents.sources(result)}
    used |= {x for x in (backward.inputs if backward else ()) if x in operands}
    # What is known of these values' shapes holds only if their inputs fit the kernel's.
    sized = [*builder.measured, *filter(extents.reductions_in, builder.shapes.values())]
    used |= {x for value in sized for x in extents.sources(value)}
    shaping = [x for x in operands if x in used]
    whole = _groups(map(extents.sources, results), shaping)
    reduced = [each.value for result in results for each in extents.reductions_in(result)]
    rows = [*reduced, *builder.measured, *filter(extents.is_wide, results)]
    wide = _groups(map(extents.wide_sources, rows), shaping)
    all_wide = {x.name for x in shaping if not x.per_row}
    read = {builder.viewed.get(x, x.name) for x in (backward.inputs if backward else ())}
    renamed = {"_columns": "as_rows.columns"}
    return Entry(
        views=tuple((x.name, code) for x, code in builder.views.items()),
        operands=tuple(x.name for x in shaping),
        whole=tuple(group for group in whole if len(group) < len(shaping)),
        wide=tuple(
            group
            for group in wide
            if not set(group) >= all_wide and not any(set(group) >= set(x) for x in whole)
        ),
        guards=tuple(python_of(builder, code, renamed, among_ops=True) for code in builder.guards),
        reduces=bool(reduced),
        along=python_of(builder, builder.axes, {}, among_ops=True) if builder.moves else None,
        dropped=tuple(isinstance(x, Dropped) for x in given),
        detached=tuple(backward is not None and x not in moving for x in results),
        sums=tuple(
            i for i, x in enumerate(results) if results[1:] and _only_adds(builder, x, moving)
        ),
        unread=tuple(
            x.name for x in operands if backward and x.name not in read and x not in builder.views
        ),
        differentiable=backward is not None,
        results=len(results),
    )


def _only_adds(builder: RowBuilder, result: Tensor, moving: set[Tensor]) -> bool:
    steps = (x for x in g.walk(result) if x in moving and not isinstance(x, Input))
    return all(builder.symbol(x) in ("Add", "Sub") for x in steps)


def _groups(groups: Iterable[tuple[Input, ...]], order: list[Input]) -> tuple[Group, ...]:
    """A group with a result's gradient in it needs no test: that has the kernel's shape."""
    own = [group for group in groups if set(group) <= set(order)]
    return smallest([tuple(x.name for x in order if x in group) for group in own])


def smallest(groups: list[Group]) -> tuple[Group, ...]:
    """Whatever holds for a group holds for those that contain it."""
    return tuple(x for x in dict.fromkeys(groups) if not any(set(y) < set(x) for y in groups))
