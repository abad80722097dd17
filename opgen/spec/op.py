"""`Op`: everything that a spec says, parsed once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from opgen.spec.code import Code
from opgen.spec.schema import Family, Fold, Spec, decode
from opgen.spec.signature import FLOAT, Parameter, Signature
from opgen.spec.signature_syntax import merge_overloads, parse_signature
from opgen.spec.source import Source

FORMULA_FAMILIES = ("elementwise", "reduction", "scan")
OWN = "own"  # in a package's code, what `F` is for the catalogue


@dataclass(frozen=True, eq=False)
class Op:
    source: Source
    spec: Spec
    overloads: tuple[Signature, ...]
    signature: Signature
    forward: Code | None
    fold: dict[str, Code]  # a reduction's or a scan's map, combine, init and finish
    requires: tuple[Code, ...]
    grads: dict[str, Code]  # by input, or by several inputs with commas between them
    dtype: Code | None
    fused: Code | None  # the condition on its attributes under which a row composite has kernels
    package: str = ""  # that it is part of, unless it is the catalogue's

    @cached_property
    def name(self) -> str:
        return self.signature.name

    @property
    def category(self) -> str:
        return self.spec.category

    @property
    def family(self) -> Family:
        return self.spec.family

    @property
    def spec_path(self) -> PurePosixPath:
        return PurePosixPath("specs", self.category, f"{self.name}.toml")

    @property
    def summary(self) -> str:
        return self.spec.doc.strip().partition("\n")[0].strip()

    @property
    def private(self) -> bool:
        return self.name.startswith("_")

    @property
    def shown_name(self) -> str:
        """The name in run-time errors, which users of a private op's callers get to read."""
        return self.name.lstrip("_")

    @property
    def qualified_name(self) -> str:
        """By which the framework finds its methods."""
        return f"{self.package}.{self.name}" if self.package else self.name

    @property
    def reference(self) -> str:
        """How generated code names its API function."""
        return f"{OWN if self.package else 'F'}.{self.name}"

    @property
    def is_primitive(self) -> bool:
        return self.family == "elementwise" and self.forward is None

    @property
    def gives_tuple(self) -> bool:
        return self.signature.result.form == "tuple"

    @property
    def float_results(self) -> dict[str, str]:
        """The results' group that must be Float for any gradient to flow, if there is just one."""
        groups = {item.group for item in self.signature.result.items if FLOAT in item.kinds}
        return dict.fromkeys(groups, FLOAT) if len(groups) == 1 else {}

    @property
    def float_place(self) -> int | None:
        """The position of a result that is Float whenever a gradient flows."""
        groups = [item.group for item in self.signature.result.items]
        return next((i for i, x in enumerate(groups) if x in (FLOAT, *self.float_results)), None)

    @property
    def is_method(self) -> bool:
        """Whether `x.op(...)` exists."""
        first = self.signature.parameters[:1]
        return (
            not (self.private or self.package)
            and bool(first)
            and first[0] is self.signature.anchor
            and not first[0].tensor.many
        )

    @property
    def in_trait(self) -> bool:
        return self.family != "composite" or bool(self.spec.kernels or self.grads)

    @property
    def has_rule(self) -> bool:
        """A composite without one is differentiated through its parts, and so cannot use a kernel."""
        nothing_flows = bool(self.spec.kernels) and not self.differentiable_inputs
        return self.family != "composite" or bool(self.grads) or nothing_flows

    @property
    def dtype_argument(self) -> Parameter | None:
        return next(iter(self.signature.attributes_of("DType")), None)

    @property
    def chooses_dtype(self) -> bool:
        return self.dtype is not None or self.dtype_argument is not None

    @cached_property
    def cast_inputs(self) -> tuple[Parameter, ...]:
        """The inputs that a formula op casts to its result's dtype before its kernel runs."""
        if self.family not in FORMULA_FAMILIES or not self.chooses_dtype:
            return ()
        result = self.signature.result.items[0]
        return tuple(p for p in self.signature.inputs if result.kinds <= p.tensor.kinds)

    @cached_property
    def kernel_signature(self) -> Signature:
        """What the trait method takes. A formula op's API function has dealt with its dtype."""
        if self.family not in FORMULA_FAMILIES:
            return self.signature
        kinds = self.signature.result.items[0].kinds
        parameters = tuple(
            replace(p, type=replace(p.tensor, kinds=kinds)) if p in self.cast_inputs else p
            for p in self.signature.parameters
            if p is not self.dtype_argument
        )
        return replace(self.signature, parameters=parameters)

    @cached_property
    def differentiable_inputs(self) -> tuple[Parameter, ...]:
        if not self.spec.differentiable:
            return ()
        if not any(FLOAT in item.kinds for item in self.signature.result.items):
            return ()
        floats = (p for p in self.kernel_signature.inputs if FLOAT in p.tensor.kinds)
        return tuple(p for p in floats if p.name not in self.constant_inputs)

    @cached_property
    def constant_inputs(self) -> tuple[str, ...]:
        """The Float inputs that a list in `differentiable` leaves out. None may be tracked."""
        listed = self.spec.differentiable
        if isinstance(listed, bool):
            return ()
        floats = (p.name for p in self.signature.inputs if FLOAT in p.tensor.kinds)
        return tuple(name for name in floats if name not in listed)

    def formulas(self) -> list[Code]:
        """All the code that may call other ops."""
        optional = [code for code in (self.forward, self.dtype) if code is not None]
        return [*optional, *self.fold.values(), *self.requires, *self.grads.values()]

    @cached_property
    def callees(self) -> frozenset[str]:
        """Every name that the formulas call, whether an op's, a builtin's or a plain method's."""
        return frozenset().union(*(code.callees for code in self.formulas()))


def inputs_of(key: str) -> list[str]:
    """The inputs whose gradients a key of `[grad]` gives."""
    return [name.strip() for name in key.split(",")]


def parse_op(source: Source) -> Op:
    """Parse a spec. `opgen.spec.rules` then says whether its keys make sense together."""
    spec = decode(source)
    texts = [spec.signature] if isinstance(spec.signature, str) else spec.signature
    overloads = tuple(parse_signature(source, text) for text in texts)
    forward, fold = None, {}
    if isinstance(spec.forward, str):
        forward = Code.parse(source, "forward", spec.forward)
    elif spec.forward is not None:
        for part in Fold.__struct_fields__:
            if (text := getattr(spec.forward, part)) is not None:
                fold[part] = Code.parse(source, f"forward.{part}", str(text))
    conditions = [spec.requires] if isinstance(spec.requires, str) else spec.requires
    return Op(
        source=source,
        spec=spec,
        overloads=overloads,
        signature=merge_overloads(source, overloads) if len(overloads) > 1 else overloads[0],
        forward=forward,
        fold=fold,
        requires=tuple(Code.parse(source, "requires", text) for text in conditions),
        grads={
            key: Code.parse(source, f"grad.{key}", str(text)) for key, text in spec.grad.items()
        },
        dtype=None if spec.dtype is None else Code.parse(source, "dtype", spec.dtype),
        fused=Code.parse(source, "fused", spec.fused) if isinstance(spec.fused, str) else None,
    )
