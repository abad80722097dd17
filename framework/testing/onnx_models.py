"""A generated processor against ONNX's own cases, and against its op in models of one node.

Lowering is the same for every backend, so these run on the numpy one.
"""

from __future__ import annotations

import contextlib
import difflib
import importlib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
from onnx import AttributeProto, defs, helper, numpy_helper

from framework.api.tensor import Tensor
from framework.onnx import ModelError, UnsupportedError, functions, load, registry
from framework.onnx.lowering import OLDEST_OPSET
from framework.testing.compare import assert_close, show
from framework.testing.description import Description, codes_of
from framework.testing.subject import Subject
from framework.testing.trials import Trial, as_list, spread_out
from framework.trait.dtypes import DTYPES, Array, DType, code_of
from framework.trait.registry import get_backend

if TYPE_CHECKING:
    from framework.testing.onnx_operator import OnnxOperator

_MODELS_PER_OPSET = 8


class RefusedCaseWarning(UserWarning):
    """ONNX has a case with an attribute or an input that the spec does not map."""


class _InexpressibleError(Exception):
    """No node of this version of the operator makes that call of the op."""


def check_node_cases(operator: OnnxOperator) -> None:
    """A case may be refused by name, but not all of them, and none may be answered wrongly."""
    __tracebackhide__ = True
    _check_registered(operator)
    answered, refusals = 0, {}
    for case in _node_cases(operator):
        try:
            model = load(case.model, "numpy")
        except UnsupportedError as error:
            refusals[case.name] = " ".join(str(error).split())
            continue
        answered += 1
        for inputs, outputs in case.data_sets:
            arrays = [_array(each) for each in inputs]
            with _failing_as(f"{operator.name}: ONNX's {case.name}", show(arrays)):
                for got, wanted in zip(model(*arrays), map(_array, outputs), strict=True):
                    if got.dtype != wanted.dtype:
                        raise AssertionError(f"got dtype {got.dtype}, expected {wanted.dtype}")
                    _assert_same(operator.op, got, wanted, **_tolerances(case, wanted.dtype))
    if refusals and not answered:
        name, reason = next(iter(refusals.items()))
        raise AssertionError(f"{operator.name}: every case is refused, such as {name}: {reason}")
    for name, reason in refusals.items():
        if "dtype" not in reason:
            warnings.warn(f"{name} is refused: {reason}", RefusedCaseWarning, stacklevel=2)


def _tolerances(case: Any, dtype: DType) -> dict[str, float]:
    """The case's own, unless float16 cannot resolve them."""
    return (
        {"rtol": case.rtol, "atol": case.atol}
        if code_of(dtype) == "f" and dtype.itemsize > 2
        else {}
    )


def _array(data: Any) -> Array:
    return numpy_helper.to_array(data) if isinstance(data, onnx.TensorProto) else np.asarray(data)


@contextlib.contextmanager
def _failing_as(what: str, given: str) -> Iterator[None]:
    try:
        yield
    except AssertionError as error:
        raise AssertionError(f"{what}: {error}\n  input:    {given}") from None


def _check_registered(operator: OnnxOperator) -> None:
    """Without this, ONNX's function body could answer in place of the processor."""
    domain, schemas = registry.canonical(operator.domain), defs.get_all_schemas()
    names = [schema.name for schema in schemas if schema.domain == domain]
    if names and operator.name not in names:
        close = difflib.get_close_matches(operator.name, names, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "One of your own needs `onnx.domain`."
        raise AssertionError(f"onnx {onnx.__version__} has no operator {operator.name!r}. {hint}")
    found = registry.find(domain, operator.name, _opsets(operator)[-1])
    if getattr(found, "__name__", None) != operator.op.name:
        raise AssertionError(f"{operator.name} has no processor named {operator.op.name}.")


def _node_cases(operator: OnnxOperator) -> Iterator[Any]:
    """Importing a module builds its cases. `collect_testcases` would take seconds to build all."""
    package = importlib.import_module("onnx.backend.test.case.node")
    folder = Path(package.__path__[0])
    for path in sorted(folder.rglob("[!_]*.py")):
        if f'"{operator.name}"' in path.read_text(encoding="utf-8"):
            module = ".".join(path.relative_to(folder).with_suffix("").parts)
            with warnings.catch_warnings(action="ignore"):
                importlib.import_module(f"{package.__name__}.{module}")
    wanted = [(registry.canonical(operator.domain), operator.name)]
    for case in package._NodeTestCases:
        if [(node.domain, node.op_type) for node in case.model.graph.node] == wanted:
            if case.model.opset_import[0].version >= operator.since:
                yield case


def _opsets(operator: OnnxOperator) -> list[int]:
    """One for each version of the operator that the processor serves."""
    key = registry.canonical(operator.domain), operator.name
    first = max(operator.since, 1 if key[0] else OLDEST_OPSET)
    schemas = (
        each for each in defs.get_all_schemas_with_history() if (each.domain, each.name) == key
    )
    return sorted({max(each.since_version, first) for each in schemas}) or [first]


def check_one_node(operator: OnnxOperator) -> None:
    """At each version of the operator, a node gives what the op does with the same arguments."""
    __tracebackhide__ = True
    _check_registered(operator)
    op = operator.op
    dtypes = [DTYPES[name] for name in ("float32", "int64", "bool")]
    for dtype in (each for each in dtypes if code_of(each) in codes_of(op.main_group)):
        results = dict(Subject(op, get_backend("numpy"), dtype).accepted())
        if sum(_compare(operator, opset, results) for opset in _opsets(operator)):
            return
    raise AssertionError(
        f"no {operator.name} node takes the arguments that {op.name} is tested with. Check "
        "`onnx.attrs`, or give `test.attrs` and `test.shapes` that ONNX allows."
    )


def _compare(operator: OnnxOperator, opset: int, results: dict[Trial, list[Array]]) -> int:
    """The number of models that were compared."""
    __tracebackhide__ = True
    op, compared, models = operator.op, 0, {}
    for trial in results:
        with contextlib.suppress(_InexpressibleError):
            models[trial] = _model(operator, opset, trial, len(results[trial]))
    for trial in spread_out(list(models), _MODELS_PER_OPSET):
        try:
            model = load(models[trial], "numpy")
        except UnsupportedError:
            raise
        except ModelError:
            continue  # ONNX allows fewer shapes and dtypes than the op does
        compared += 1
        with _failing_as(f"{operator.name} at opset {opset} differs from {op.name}", str(trial)):
            for got, wanted in zip(model(*trial.flat()), results[trial], strict=True):
                _assert_same(op, got, wanted)
    return compared


def _assert_same(op: Description, got: Tensor[Any], wanted: Array, **tolerances: float) -> None:
    if got.shape != wanted.shape:
        raise AssertionError(f"got shape {got.shape}, expected {wanted.shape}")
    if not op.random:
        assert_close(got, wanted, **tolerances)


def _model(operator: OnnxOperator, opset: int, trial: Trial, outputs: int) -> onnx.ModelProto:
    domain, defaults = registry.canonical(operator.domain), operator.op.defaults
    known = defs.has(operator.name, opset, domain)
    schema = defs.get_schema(operator.name, opset, domain) if known else None
    formal = [each.name for each in schema.inputs] if schema else []
    inputs, declared = [], []
    for name, arrays in trial.arrays.items():
        inputs += [f"{name}_{i}" for i in range(len(as_list(arrays)))] or [""]
    for name, array in zip(filter(None, inputs), trial.flat(), strict=True):
        code = helper.np_dtype_to_tensor_dtype(array.dtype)
        declared.append(helper.make_tensor_value_info(name, code, array.shape))
    attributes, constants = [], {}
    for ours, value in (defaults | dict(trial.attrs)).items():
        theirs = operator.attrs.get(ours)
        if theirs and schema and theirs in formal:
            constants[formal.index(theirs)] = _constant(schema, theirs, value, trial)
        elif theirs and (schema is None or theirs in schema.attributes):
            attributes += _attribute(schema, theirs, value, ours == operator.op.dtype_argument)
        elif ours not in operator.op.inputs and value != defaults.get(ours):
            raise _InexpressibleError
    for position, constant in sorted(constants.items()):
        inputs += [""] * (position - len(inputs))
        inputs.insert(position, constant.name if constant else "")
    while inputs and not inputs[-1]:
        inputs.pop()
    node = helper.make_node(
        operator.name, inputs, [f"out{i}" for i in range(outputs)], domain=domain
    )
    node.attribute.extend(attributes)
    results = [helper.make_empty_tensor_value_info(name) for name in node.output]
    graph = helper.make_graph(
        [node], "one node", declared, results, [*filter(None, constants.values())]
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid(domain, opset)])


def _attribute(
    schema: defs.OpSchema | None, name: str, value: Any, is_dtype: bool
) -> list[AttributeProto]:
    """It is left out if it is at ONNX's default, so that the default is tested too."""
    stated = functions.defaults_of(schema).get(name)
    if value is None:
        if stated is not None:
            raise _InexpressibleError
        return []
    if is_dtype:
        value = helper.np_dtype_to_tensor_dtype(np.dtype(value))
    kind: Any = schema.attributes[name].type if schema else None
    form = None if kind is None else kind.value
    if form in (AttributeProto.INTS, AttributeProto.FLOATS):
        value = as_list(value)
    elif form is not None and isinstance(value, tuple):
        raise _InexpressibleError
    made = helper.make_attribute(name, float(value) if form == AttributeProto.FLOAT else value)
    read = helper.get_attribute_value
    return [] if stated is not None and read(stated) == read(made) else [made]


def _constant(
    schema: defs.OpSchema, name: str, value: Any, trial: Trial
) -> onnx.TensorProto | None:
    """One of the op's attributes, as the input that ONNX has for it."""
    if value is None:
        return None
    formal = next(each for each in schema.inputs if each.name == name)
    array = np.asarray(value)
    if formal.type_str == schema.inputs[0].type_str and trial.flat():
        array = array.astype(trial.flat()[0].dtype)
    elif code_of(array.dtype) == "f":
        array = array.astype(np.float32)
    # An input that must be int64 is a list in nearly every operator, even a list of one.
    listed = formal.type_str == "tensor(int64)"
    return numpy_helper.from_array(np.atleast_1d(array) if listed else array, name)
