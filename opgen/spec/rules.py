"""Whether a spec's keys make sense together, for its family and for the tree's backends."""

from __future__ import annotations

import keyword
from collections.abc import Collection

from opgen.errors import suggestion
from opgen.spec.onnx_table import check_onnx_table
from opgen.spec.op import FORMULA_FAMILIES, Op, inputs_of
from opgen.spec.signature import AXIS_TYPES, NAME
from opgen.spec.size_rules import check_sizes
from opgen.spec.test_table import check_test_table

MAX_PARAMETERS = 32


def check_spec(op: Op, backends: Collection[str], host: str, reserved: Collection[str]) -> None:
    """`host` is the backend behind `on_host`, and `reserved` the names that generated code needs."""
    _check_names(op, reserved)
    _check_args(op)
    _check_forward(op)
    _check_signature(op)
    _check_loops(op)
    check_sizes(op)
    _check_derivatives(op)
    _check_gradients(op)
    _check_backends(op, backends, host)
    check_test_table(op)
    check_onnx_table(op)


def _check_names(op: Op, reserved: Collection[str]) -> None:
    error = op.source.error
    if not op.summary:
        raise error("doc", "is empty. Say in one line what the op does.")
    category = op.category
    if not NAME.fullmatch(category) or category.startswith("_") or keyword.iskeyword(category):
        raise error(
            "category",
            f"{category[:70]!r} cannot name a Python file. Use lower-case ASCII letters, digits "
            "and underscores, and no keyword.",
        )
    if len(op.signature.parameters) > MAX_PARAMETERS:
        raise error("signature", f"an op may have at most {MAX_PARAMETERS} arguments.")
    implied = {"reduction": ("lhs", "rhs", "acc", "count"), "scan": ("lhs", "rhs")}
    for name in op.signature.by_name:
        if name in reserved or name in implied.get(op.family, ()) or name.startswith("_"):
            raise error(
                "signature", f"generated code needs the name {name!r}. Rename the argument."
            )
    outputs = op.spec.outputs
    for name in outputs:
        unusable = keyword.iskeyword(name) or name in ("count", "index") or name.startswith("_")
        if not name.isidentifier() or unusable or outputs.count(name) > 1:
            raise error("outputs", f"{name!r} cannot name a field of a tuple. Choose another.")
    result = op.signature.result
    if outputs and (result.form in ("one", "many") or len(result.items) != len(outputs)):
        raise error("outputs", "needs one name for each item of a `tuple[...]` result.")


def _check_args(op: Op) -> None:
    known = op.signature.by_name
    for name, sentence in op.spec.args.items():
        if name not in known:
            hint = suggestion(name, known, f"It has {', '.join(known) or 'none'}.")
            raise op.source.error(f"args.{name}", f"the op has no argument {name!r}.{hint}")
        if not sentence.strip():
            raise op.source.error(f"args.{name}", "is empty. Say what it is, or leave the key out.")


def _check_forward(op: Op) -> None:
    error = op.source.error
    if op.family in ("reduction", "scan"):
        if not op.fold:
            raise error("forward", f"a {op.family} needs a [forward] table that has `combine`.")
        for part in ("init", "finish"):
            if op.family == "scan" and part in op.fold:
                raise error(f"forward.{part}", "only a reduction has this key. Remove it.")
        if "map" not in op.fold and len(op.signature.inputs) > 1:
            raise error("forward", "with several inputs, add a `map` that makes one value of them.")
    elif op.fold:
        raise error("forward", 'a table needs `family = "reduction"` or `family = "scan"`.')
    elif op.family == "custom" and op.forward:
        raise error("forward", 'a custom op has no formula. Remove it, or use "composite".')
    if op.spec.view and (op.family != "composite" or not _takes_one_tensor(op) or op.in_trait):
        raise error(
            "view", "only a composite of one tensor, with no `kernels` or `grad`, is a view."
        )
    if op.spec.fused is not True and op.family != "composite":
        raise error("fused", "only a composite has a body to run in place of its kernels.")
    if op.spec.stays_narrow and op.family != "composite":
        raise error("stays_narrow", "only a composite has steps that could stay in 16 bits.")
    if not op.spec.promotes and op.family != "composite":
        raise error("promotes", "only a composite can take inputs of several dtypes.")
    if op.spec.batched and (op.family not in ("custom", "composite") or not op.in_trait):
        raise error("batched", "only kernels that are written by hand need to say so.")
    if op.spec.random and op.family in FORMULA_FAMILIES:
        raise error("random", "only a composite or a custom op can draw random numbers.")


def _takes_one_tensor(op: Op) -> bool:
    inputs = op.signature.inputs
    return len(inputs) == 1 and not inputs[0].tensor.many and not inputs[0].type.optional


def _check_signature(op: Op) -> None:
    signature = op.signature

    def refuse(message: str) -> None:
        raise op.source.error("signature", message)

    if signature.anchor is None and (signature.inputs or op.family in FORMULA_FAMILIES):
        refuse(
            "needs a tensor input that is not optional. `Float` is a tensor and `float` a plain "
            "number."
        )
    if signature.anchor is None and signature.attributes_of(*AXIS_TYPES):
        refuse("an axis refers to the first tensor input, and there is none. Use `int`.")
    for parameter in signature.inputs:
        if parameter.tensor.or_number and op.family != "elementwise":
            has_default = len(parameter.tensor.kinds) == 1 and parameter is not signature.anchor
            if signature.peer_of(parameter) is None and not has_default:
                refuse(
                    f"as a number, {parameter.name} needs another input of its type for a dtype."
                )
    if len(signature.attributes_of("DType")) > 1:
        refuse("may have one DType argument.")
    if len(op.overloads) > 1 and op.family != "composite":
        if signature.result.form == "mixed" or not op.dtype:
            refuse("overloads need a composite, or a `dtype` key and results of one form.")
    if op.in_trait and signature.result.form == "mixed":
        refuse("a kernel or a given gradient needs overloads whose results have one form.")
    if op.family not in FORMULA_FAMILIES:
        return
    elsewhere = 'Use `family = "composite"` or `"custom"`.'
    if signature.result.form not in ("one", "tuple") or any(
        p.tensor.many for p in signature.inputs
    ):
        refuse(f"{op.family} ops take and give no list of tensors. {elsewhere}")
    if op.gives_tuple and op.family != "elementwise":
        refuse(f"a {op.family} has one result. {elsewhere}")
    if op.gives_tuple and op.is_primitive:
        refuse("a scalar primitive has one result. Did you leave out `forward`?")
    if op.gives_tuple and op.chooses_dtype:
        refuse(f"an elementwise op with several results cannot choose their dtype. {elsewhere}")
    axes = [p.attribute for p in signature.attributes_of(*AXIS_TYPES)]
    if op.family == "elementwise" and axes:
        refuse(f"an elementwise op has no axis. {elsewhere}")
    if op.family == "scan" and [str(axis) for axis in axes] != ["Dim"]:
        refuse("a scan needs exactly one argument of type Dim.")
    if op.family == "reduction" and [str(axis) for axis in axes] not in (["Dim"], ["Dims"]):
        refuse("a reduction needs exactly one argument of type Dims or Dim.")
    groups = {p.tensor.group for p in op.kernel_signature.inputs}
    if any(len(item.kinds) > 1 and item.group not in groups for item in signature.result.items):
        refuse("the result's type must be one kind, or the type of an input.")
    if op.is_primitive and signature.attributes:
        refuse("a scalar primitive takes only tensors. Did you leave out `forward`?")


def _check_loops(op: Op) -> None:
    if op.family != "loops":
        return
    signature, error = op.signature, op.source.error
    if op.forward is None:
        raise error("forward", "is missing. Write the loops that fill in `out`.")
    if op.chooses_dtype or op.spec.random:
        raise error(
            "family",
            "loops choose no dtype and draw no random numbers. Put a composite round them.",
        )
    if (
        signature.anchor is None
        or signature.result.form not in ("one", "tuple")
        or len(op.overloads) > 1
    ):
        raise error("signature", "loops take at least one tensor, and give one or a tuple of them.")
    if op.gives_tuple and not op.spec.outputs:
        raise error("outputs", "is missing. Name the results, as the loops call them.")
    for name in set(op.spec.outputs) & {*signature.by_name, *signature.sizes}:
        raise error("outputs", f"{name} is an argument or a size too. Choose another name.")
    is_batched = any(shape.batched for shape in signature.shapes.values())
    tensors = [(p.name, p.tensor) for p in signature.inputs]
    for name, declared in [*tensors, *(("each result", item) for item in signature.result.items)]:
        if declared.shape is None or len(declared.kinds) > 1 or declared.many or declared.or_number:
            raise error(
                "signature",
                f"for loops, {name} must be one tensor with a kind and a shape, as in Float[N, D].",
            )
        if name == "each result" and is_batched and not declared.shape.batched:
            raise error(
                "signature", "the loops see one item of `...`, so each result must have `...` too."
            )
    for parameter in signature.attributes_of(*AXIS_TYPES):
        raise error(
            "signature",
            f"loops name their axes, so {parameter.name} cannot be one. Move it in a composite.",
        )


def _check_derivatives(op: Op) -> None:
    error, listed = op.source.error, op.spec.differentiable
    if isinstance(listed, list):
        if not listed:
            raise error("differentiable", "is empty. If no gradient flows, write `false`.")
        possible = [*(p.name for p in op.differentiable_inputs), *op.constant_inputs]
        for name in listed:
            if name not in possible:
                hint = suggestion(
                    name, possible, "Gradients flow from Float results to Float inputs."
                )
                raise error("differentiable", f"there is no Float input {name!r} to get one.{hint}")
    if not op.spec.second_order and not op.differentiable_inputs:
        raise error("second_order", "no gradient flows through this op. Remove the key.")
    if not op.spec.second_order and not op.has_rule:
        raise error(
            "second_order",
            "a composite with no `grad` has the derivatives of its parts. Give `grad`, or remove "
            "the key.",
        )


def _check_gradients(op: Op) -> None:
    error = op.source.error
    names = [parameter.name for parameter in op.differentiable_inputs]
    missing = list(names)
    given = [(key, name) for key in op.grads for name in inputs_of(key)]
    for key, name in given:
        if not op.spec.differentiable:
            raise error(f"grad.{key}", "contradicts `differentiable = false`. Remove one of them.")
        if name in op.constant_inputs:
            raise error(
                f"grad.{key}", f"`differentiable` leaves {name} out. Add it, or remove this."
            )
        if name not in names:
            hint = suggestion(name, names, "Gradients flow from Float results to Float inputs.")
            raise error(f"grad.{key}", f"there is no Float input {name!r} to give it to.{hint}")
        if name not in missing:
            raise error(f"grad.{key}", f"gives the gradient of {name} a second time.")
        if name != key and (
            op.family in FORMULA_FAMILIES or op.signature.by_name[name].tensor.many
        ):
            raise error(
                f"grad.{key}",
                "only a composite or a custom op gives several gradients in one formula, and not "
                "that of a list. Write one key for each input.",
            )
        missing.remove(name)
    if missing and op.family == "composite" and op.grads:
        raise error("grad", f"add grad.{missing[0]}: a composite gives all gradients or none.")


def _check_backends(op: Op, backends: Collection[str], host: str) -> None:
    spec, error = op.spec, op.source.error
    if spec.kernels and op.family != "composite":
        raise error("kernels", "only a composite has this key: other ops get every kernel.")
    declared = [(f"kernels.{name}", name) for name in spec.kernels]
    tables = {"pending": spec.pending, "on_host": spec.on_host, "shared": spec.shared}
    tables["partly_on_host"] = spec.partly_on_host
    for key, table in tables.items():
        for name, value in table.items():
            declared.append((f"{key}.{name}", name))
            if not value.strip():
                raise error(f"{key}.{name}", "is empty. Give the reason.")
            if sum(name in other for other in tables.values()) > 1:
                raise error(f"{key}.{name}", f"use only one of {', '.join(tables)} for it.")
            if op.family == "composite" and name in backends and name not in spec.kernels:
                raise error(f"{key}.{name}", f"this composite has no {name} kernel. Remove it.")
    if host in spec.on_host:
        raise error(f"on_host.{host}", "this is the kernel that `on_host` runs. Write it instead.")
    for name, lender in spec.shared.items():
        declared.append((f"shared.{name}", lender))
        if lender in spec.shared or lender in spec.on_host:
            raise error(f"shared.{name}", "must name a backend that has a kernel of its own.")
    for key, name in declared:
        if name not in backends:
            hint = suggestion(name, backends, f"The backends are {', '.join(backends)}.")
            raise error(key, f"there is no backend {name!r}.{hint}")
