"""What a test file says about its op's ONNX operator. Only the checks themselves import onnx."""

from __future__ import annotations

import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from framework.testing.description import Description


@dataclass(frozen=True)
class OnnxOperator:
    """The spec's `[onnx]` table, with the op that it belongs to."""

    name: str
    op: Description
    attrs: Mapping[str, str] = field(default_factory=dict)
    domain: str = ""
    since: int = 1

    def comparisons(self) -> list[Any]:
        """The parameters for a pytest test that calls each of them."""
        import pytest

        marks = [pytest.mark.skipif(not importlib.util.find_spec("onnx"), reason="needs onnx")]
        if "numpy" in self.op.pending:
            marks.append(pytest.mark.xfail(reason=self.op.pending["numpy"], strict=False))
        checks = (self.node_cases, self.one_node)
        return [pytest.param(check, id=check.__name__, marks=marks) for check in checks]

    def node_cases(self) -> None:
        from framework.testing.onnx_models import check_node_cases

        check_node_cases(self)

    def one_node(self) -> None:
        from framework.testing.onnx_models import check_one_node

        check_one_node(self)
