"""Which checks an op gets, on which backends and in which dtypes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from framework.testing import (
    contracts,
    gradients,
    large,
    layouts,
    loops,
    magnitudes,
    misfits,
    oracles,
    refused_gradients,
    seams,
    slopes,
    transformed,
    values,
)
from framework.testing.description import Description, codes_of
from framework.testing.selection import (
    backend_to_test,
    backends_under_test,
    dtypes_under_test,
    named_backends,
    wants_all_dtypes,
)
from framework.testing.subject import NothingToCompare, Subject
from framework.testing.trials import example_trial
from framework.trait.backend import Backend
from framework.trait.dtypes import code_of

# Beside gradients. Layouts and threads are the same code for all elementwise ops.
_FUSED_ASPECTS = {
    "elementwise": ("examples", "reference", "special_values"),
    "reduction": ("examples", "reference", "special_values", "layouts", "large"),
    "scan": ("examples", "reference"),
}
# It gives how many values it compared.
Check = Callable[[Subject], int]


@dataclass(frozen=True)
class Case:
    """One check of one op on one backend in one dtype."""

    aspect: str
    subject: Subject
    run: Check

    def check(self) -> None:
        """Skips, with the reason, where the check does not apply. Comparing nothing is a failure."""
        __tracebackhide__ = True
        import pytest

        subject, op = self.subject, self.subject.op
        try:
            compared = self.run(subject)
        except NothingToCompare as reason:
            pytest.skip(f"{self.aspect}: {reason}")
        if compared:
            return
        # A kind may be refused with every set of attributes, as Int is by a true division.
        if (
            code_of(subject.dtype) != "f"
            and "f" in codes_of(op.main_group)
            and not any(subject.accepted())
        ):
            pytest.skip(f"{self.aspect}: the op refuses {subject.dtype}")
        raise AssertionError(
            f"{op.name} on {subject.backend.name}, {subject.dtype}: the check `{self.aspect}` compared "
            "nothing. Give a test.domain, test.shapes or test.attrs at which the op is finite and smooth."
        )

    def __str__(self) -> str:
        return f"{self.subject.backend.name}-{self.subject.dtype}-{self.aspect}"


def _reuses_memory(subject: Subject) -> bool:
    return type(subject.backend).is_sole_holder is not Backend.is_sole_holder


def _is_default(subject: Subject) -> bool:
    return code_of(subject.dtype) != "f" or subject.dtype == "float32"


def _is_usual(subject: Subject) -> bool:
    """One dtype for each op: float64, if it takes Floats."""
    codes = codes_of(subject.op.main_group)
    return bool(
        subject.dtype == ("float64" if "f" in codes else "int64" if "i" in codes else "bool")
    )


class Op(Description):
    """An op under test. Its fields come from the spec, which docs/spec.md explains."""

    def cases(self) -> list[Any]:
        """The parameters for a pytest test that calls `case.check()`."""
        import pytest

        found = []
        for name in backends_under_test():
            reason = self.pending.get(name.removeprefix("fusion:"))
            marks = [] if reason is None else [pytest.mark.xfail(reason=reason, strict=True)]
            backend = backend_to_test(name)
            for dtype in dtypes_under_test(self, backend):
                subject = Subject(self, backend, dtype)
                for aspect, check in self._checks_on(subject):
                    # Only this check is sure to reach the kernel in every dtype.
                    if not marks or aspect == "reference":
                        found.append(pytest.param(Case(aspect, subject, check), marks=marks))
        return found

    def _checks_on(self, subject: Subject) -> Iterator[tuple[str, Check]]:
        """Each distinct chain is a compilation, so Fusion gets all checks only if it is named."""
        if not subject.is_fused or named_backends():
            yield from self._checks(subject)
        elif self.family in _FUSED_ASPECTS and (_is_default(subject) or wants_all_dtypes()):
            for aspect, check in self._checks(subject):
                if aspect == "gradients":
                    yield aspect, partial(gradients.check_gradients, briefly=True)
                elif aspect in _FUSED_ASPECTS[self.family]:
                    yield aspect, check

    def _checks(self, subject: Subject) -> Iterator[tuple[str, Check]]:
        is_oracle = subject.backend is subject.on_numpy.backend
        if any(example_trial(self, example, subject.dtype) for example in self.examples):
            yield "examples", oracles.check_examples
        yield "reference", oracles.check_reference
        if self.family == "loops":
            yield "serial", loops.check_serial
            if self.inputs:
                yield "bad_values", loops.check_bad_values
        if self.random:
            yield "seeding", contracts.check_seeding
        if self.inputs:
            yield "layouts", layouts.check_layouts
            yield "refusals", contracts.check_refusals
            if self.declares_shapes:
                yield "sizes", misfits.check_misfits
            if _reuses_memory(subject):
                yield "donation", contracts.check_donation
            if subject.backend.large_size:
                yield "large", large.check_large_inputs
        if self.elementwise and len(self.inputs) > 1:
            yield "scalars", contracts.check_scalars
        if self.combine and is_oracle:
            yield "associativity", contracts.check_associativity
        if self.differentiable and code_of(subject.dtype) == "f":
            yield from self._gradient_checks(subject, is_oracle)
        if self.inputs and not self.random and is_oracle and _is_usual(subject):
            yield from self._transform_checks(subject)
        if self.inputs and not self.random:
            yield from self._unusual_input_checks(subject, is_oracle)

    def _transform_checks(self, subject: Subject) -> Iterator[tuple[str, Check]]:
        """The transforms are the same code over every backend."""
        yield "vmap", transformed.check_vmap
        has_second = not (self.first_order_only or self.first_order_parts)
        if self.differentiable and code_of(subject.dtype) == "f" and has_second:
            yield "jvp", transformed.check_jvp
            yield "create_graph", transformed.check_create_graph

    def _unusual_input_checks(
        self, subject: Subject, is_oracle: bool
    ) -> Iterator[tuple[str, Check]]:
        is_float = code_of(subject.dtype) == "f"
        if (self.elementwise or is_float) and (self.reference or not is_oracle):
            yield "special_values", values.check_special_values
        if (is_float or self.elementwise and self.reference) and code_of(subject.dtype) != "b":
            yield "magnitudes", magnitudes.check_magnitudes
        yield "ranks", layouts.check_ranks
        yield "huge", large.check_huge_inputs

    def _gradient_checks(self, subject: Subject, is_oracle: bool) -> Iterator[tuple[str, Check]]:
        if any(gradients.gradient_examples(subject)):
            yield "example_gradients", gradients.check_example_gradients
        if self.constant:
            yield "constant_inputs", refused_gradients.check_constant_inputs
        if self.first_order_only:
            yield "first_order_only", refused_gradients.check_first_order_only
        if subject.is_widest and not self.surrogate:
            yield "finite_differences", slopes.check_finite_differences
            if not self.first_order_only and not self.first_order_parts:
                yield "second_derivatives", slopes.check_second_derivatives
            if self.elementwise:
                yield "seams", seams.check_seams
        if is_oracle or not self.random:  # backends may draw differently
            yield "gradients", gradients.check_gradients
