"""Kinds: the families of dtypes that never mix silently, as types and at run time."""

from __future__ import annotations

from typing import ClassVar


class Kind:
    """Any kind. A subclass that is not Float, Int or Bool stands for several of them."""

    codes: ClassVar[str] = "fiub"  # the values of `dtypes.code_of` that belong here
    label: ClassVar[str] = "Float, Int or Bool"


class Numeric(Kind):
    """Float or Int."""

    codes = "fiu"
    label = "Float or Int"


class IntOrBool(Kind):
    """The kinds that have bits to operate on."""

    codes = "iub"
    label = "Int or Bool"


class FloatOrBool(Kind):
    """Every kind but Int."""

    codes = "fb"
    label = "Float or Bool"


class Float(Numeric, FloatOrBool):
    """The only kind that has gradients."""

    codes = "f"
    label = "Float"


class Int(Numeric, IntOrBool):
    """int8 to int64 and uint8 to uint64."""

    codes = "iu"
    label = "Int"


class Bool(IntOrBool, FloatOrBool):
    """True or False."""

    codes = "b"
    label = "Bool"


KIND_OF_CODE: dict[str, type[Kind]] = {"f": Float, "i": Int, "u": Int, "b": Bool}
