"""The one harness that every op's generated test calls, and `assert_close` for any test.

Each backend and dtype is checked against the spec's examples and reference, over broadcast, 0-d,
empty, strided and large inputs and every axis; against the numpy backend at NaN, infinities and
zeros; and its gradients against finite differences. docs/checking.md has the details.
"""

from framework.testing.compare import assert_close
from framework.testing.description import Example, Input
from framework.testing.gradcheck import gradcheck
from framework.testing.harness import Case, Op
from framework.testing.onnx_operator import OnnxOperator

__all__ = ["Case", "Example", "Input", "OnnxOperator", "Op", "assert_close", "gradcheck"]
