"""Kinds for annotations: the classes, and a type variable for each group of them."""

from __future__ import annotations

from typing import TypeVar

from framework.trait.kinds import Bool, Float, FloatOrBool, Int, IntOrBool, Kind, Numeric

__all__ = [
    "Bool",
    "Float",
    "FloatOrBool",
    "FloatOrBoolT",
    "Int",
    "IntOrBool",
    "IntOrBoolT",
    "Kind",
    "KindT",
    "Numeric",
    "NumericT",
]

# Bounds, not constraints: mypy lets Bool through a TypeVar constrained to Float and Int.
KindT = TypeVar("KindT", bound=Kind)
NumericT = TypeVar("NumericT", bound=Numeric)
IntOrBoolT = TypeVar("IntOrBoolT", bound=IntOrBool)
FloatOrBoolT = TypeVar("FloatOrBoolT", bound=FloatOrBool)
