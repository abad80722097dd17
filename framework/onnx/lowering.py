"""From a graph to a program: scopes, functions, and handing each node to its processor."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import onnx
from onnx import AttributeProto, FunctionProto, GraphProto, NodeProto

from framework.onnx import functions, inference, limits, ordering, processing, protos, registry
from framework.onnx.errors import ModelError, UnsupportedError
from framework.onnx.naming import shown
from framework.onnx.node import Node, Subgraph
from framework.onnx.program import Block, Value, constant, counting_lists, recording
from framework.trait.dtypes import code_of

OLDEST_OPSET = 7
# ONNX Runtime's optimizer writes these into models of opsets that do not have them yet.
_EARLY = {("", "LayerNormalization"): 17}
_LONGEST_ORIGIN = 500


@dataclass
class Needs:
    """The operators that a model uses, as (domain, name), and what keeps it from loading."""

    # Their nodes, as a set because a loop's body may be lowered more than once.
    used: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    missing: dict[tuple[str, str], int] = field(default_factory=dict)
    refused: dict[str, None] = field(default_factory=dict)


@dataclass(frozen=True)
class Scope:
    """The names that a node can see, and where its calls go."""

    values: ChainMap[str, Value]
    opsets: dict[str, int]
    block: Block
    declared: dict[str, onnx.TypeProto] = field(default_factory=dict)
    # The functions that are being expanded, and the node that called the innermost.
    callers: tuple[tuple[str, ...], ...] = ()
    caller: str = ""
    depth: int = 0

    def look_up(self, name: str) -> Value:
        if name not in self.values:
            raise ModelError(f"nothing computes {name!r}")
        return self.values[name]


class Lowering:
    """Lowers one model. It goes on past what is unsupported, so that all of that is found."""

    def __init__(self, model: onnx.ModelProto, budget: limits.Budget) -> None:
        self.needs = Needs()
        self._budget = budget
        self._functions = {
            (registry.canonical(each.domain), each.name, each.overload): each
            for each in model.functions
        }
        # Whatever follows from an unsupported node. Trouble with these is not news.
        self._unknown: set[Value] = set()
        # An error that names its node already, on its way out through the nodes around that one.
        self._located: ModelError | None = None

    def stand_in(self, problem: str) -> Value:
        """Note what is unsupported, and give a value to go on with."""
        self.needs.refused[problem] = None
        self._unknown.add(value := Value())
        return value

    def initializers(self, graph: GraphProto) -> dict[str, Value]:
        tensors: dict[str, Any] = {each.name: each for each in graph.initializer}
        for sparse in graph.sparse_initializer:
            self._make_room(sparse, f"the initializer {sparse.values.name!r}")
            tensors[sparse.values.name] = sparse
        values = {}
        for name, tensor in tensors.items():
            try:
                array = protos.array_of(tensor)
            except UnsupportedError as error:
                values[name] = self.stand_in(f"initializer {name!r}: {error}")
                continue
            values[name] = value = constant(array)
            value.name = name
            value.is_weight = code_of(array.dtype) == "f" and array.ndim > 0
        return values

    def _make_room(self, sparse: onnx.SparseTensorProto, subject: str) -> None:
        size = limits.dense_bytes(sparse.dims, sparse.values.data_type)
        self._budget.spend_bytes(size, f"{subject}, a sparse tensor of {tuple(sparse.dims)},")

    def graph(self, graph: GraphProto, outer: Scope, bound: dict[str, Value]) -> list[Value]:
        """The outputs of a graph whose inputs and initializers are `bound`."""
        declared = {info.name: info.type for info in (*graph.value_info, *graph.output)}
        scope = replace(
            outer, values=outer.values.new_child(bound), declared=declared, depth=outer.depth + 1
        )
        self._nodes(graph.node, [output.name for output in graph.output], scope)
        return [scope.look_up(output.name) for output in graph.output]

    def _nodes(self, nodes: Sequence[NodeProto], outputs: Iterable[str], scope: Scope) -> None:
        readers = Counter([*outputs, *(name for proto in nodes for name in proto.input)])
        limits.check_depth(scope.depth - 1)
        for proto in ordering.ordered(nodes, scope.values):
            label = proto.name or next(filter(None, proto.output), "")
            origin = f"{shown(proto.op_type)} node {label!r}"
            origin += f" in {scope.caller}" if scope.caller else ""
            origin = origin[:_LONGEST_ORIGIN]
            try:
                self._budget.spend_nodes(limits.cost(proto))
                self._node(proto, scope, origin)
            except (ModelError, onnx.shape_inference.InferenceError) as error:
                if error is self._located:
                    raise
                self._located = ModelError(f"{origin}: {error}")
                raise self._located from None
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                # A processor may take for granted what a valid model guarantees.
                self._located = ModelError(f"{origin} cannot be lowered: {error!r}")
                raise self._located from error
            for name in filter(None, proto.output):
                scope.values[name].readers += readers[name]

    def _node(self, proto: NodeProto, scope: Scope, origin: str) -> None:
        inputs = [scope.look_up(name) if name else None for name in proto.input]
        follows_unknown = not self._unknown.isdisjoint(inputs)
        inferred: dict[str, Value] = {}
        results: list[Value | None] | None = None
        key = registry.canonical(proto.domain), proto.op_type
        if key[0] not in scope.opsets:
            raise ModelError(f"the model imports no opset of the domain {key[0] or 'ai.onnx'!r}")
        self.needs.used.setdefault(key, set()).add(origin)
        if scope.opsets[key[0]] < _EARLY.get(key, 0):
            scope = replace(scope, opsets=scope.opsets | {key[0]: _EARLY[key]})
        try:
            schema = _schema(*key, scope.opsets[key[0]])
            if self._is_missing(proto, schema, scope.opsets[key[0]]):
                self.needs.missing[key] = scope.opsets[key[0]]
                follows_unknown = True
            if schema:
                inferred = inference.infer(proto, schema, inputs, scope.opsets)
            processing.mark_fixed(schema, inputs)
            with recording(scope.block, origin), counting_lists(self._budget.spend_items):
                results = self._results(proto, schema, inputs, scope, origin, inferred)
        except UnsupportedError as error:
            if not follows_unknown:
                self.stand_in(f"{origin}: {error}")
        except Exception:
            if not follows_unknown or self._budget.is_spent:
                raise
        passed_on = set(inputs)
        for position, name in enumerate(proto.output):
            if not name:
                continue
            value = results[position] if results and position < len(results) else None
            if value is None:
                if results is not None:
                    self.stand_in(f"{origin}: output {position} is not supported")
                self._unknown.add(value := Value())
            elif follows_unknown:
                self._unknown.add(value)
            if name in scope.values.maps[0]:
                raise ModelError(f"{name!r} is defined twice")
            scope.values[name] = value
            value.name = value.name or name
            # What a branch says of a value that it only passes on need not hold outside it.
            if value not in passed_on:
                self._learn(name, value, inferred.get(name), scope)

    def _is_missing(self, proto: NodeProto, schema: onnx.defs.OpSchema | None, opset: int) -> bool:
        key = registry.canonical(proto.domain), proto.op_type
        has_body = (*key, proto.overload) in self._functions or functions.defines(schema)
        return not has_body and registry.find(*key, opset) is None

    def _learn(self, name: str, value: Value, inferred: Value | None, scope: Scope) -> None:
        if inferred is not None:
            inference.learn(value, inferred)
        if name in scope.declared and (value.static_dtype is None or value.static_shape is None):
            try:
                # Declared sizes are often stale ones from the export's example input.
                inference.learn(value, inference.loosened(protos.value_of(scope.declared[name])))
            except UnsupportedError as error:
                if value not in self._unknown:
                    self.stand_in(f"value {name!r}: {error}")

    def _results(
        self,
        proto: NodeProto,
        schema: onnx.defs.OpSchema | None,
        inputs: list[Value | None],
        scope: Scope,
        origin: str,
        inferred: dict[str, Value],
    ) -> list[Value | None] | None:
        """A value for each output, or None if the operator is missing."""
        key = domain, operator = registry.canonical(proto.domain), proto.op_type
        opset = scope.opsets[domain]
        local = self._functions.get((*key, proto.overload))
        process = registry.find(domain, operator, opset)
        if local is not None and not (process and registry.is_added(*key)):
            return self._expand(local, proto, {}, inputs, scope, origin)
        defaults = functions.defaults_of(schema)
        refusal = None
        if process is not None:
            node = Node(
                operator,
                opset,
                inputs,
                tuple(map(bool, proto.output)),
                {each.name: self._attribute(each, inputs, scope) for each in proto.attribute},
                {name: protos.python_of(each, inputs) for name, each in defaults.items()},
                schema,
            )
            try:
                if schema is None or registry.is_added(*key):
                    return processing.apply(process, node)
                types = [inferred.get(name) for name in proto.output]
                return processing.shortest(process, node, types, self._budget)
            except UnsupportedError as error:
                refusal = error
        if schema is not None and (body := functions.body_of(schema, proto, inputs, opset)):
            # Where the body fails too, the processor's reason is the one to give.
            before = self.needs
            self.needs = Needs() if refusal else Needs({}, before.missing, before.refused)
            try:
                results = self._expand(body, proto, defaults, inputs, scope, origin)
                if refusal is None or not (self.needs.missing or self.needs.refused):
                    return results
            finally:
                self.needs = before
        if refusal is not None:
            raise refusal
        return None

    def _expand(
        self,
        function: FunctionProto,
        proto: NodeProto,
        defaults: dict[str, AttributeProto],
        inputs: list[Value | None],
        scope: Scope,
        origin: str,
    ) -> list[Value | None]:
        key = (proto.domain, proto.op_type, proto.overload)
        if key in scope.callers:
            raise ModelError(f"the function {proto.op_type!r} calls itself")
        if len(inputs) > len(function.input):
            raise ModelError(f"the function takes {len(function.input)} inputs, not {len(inputs)}")
        bound = {name: x for name, x in zip(function.input, inputs, strict=False) if x is not None}
        opsets = scope.opsets | opsets_of(function)
        inner = Scope(
            ChainMap(bound), opsets, scope.block, {}, (*scope.callers, key), origin, scope.depth + 1
        )
        self._nodes(
            functions.specialised(function, proto, defaults, set(bound), self._budget),
            function.output,
            inner,
        )
        return [inner.values.get(name) for name in function.output]

    def _attribute(
        self, attribute: AttributeProto, inputs: list[Value | None], scope: Scope
    ) -> Any:
        if attribute.type != AttributeProto.GRAPH:
            for sparse in (attribute.sparse_tensor, *attribute.sparse_tensors):
                if sparse.dims:
                    self._make_room(sparse, f"the attribute {attribute.name!r}")
            return protos.python_of(attribute, inputs)
        graph = attribute.g
        self._budget.spend_bytes(sum(map(limits.stored_bytes, graph.initializer)), attribute.name)
        initializers = self.initializers(graph)
        formal = [info for info in graph.input if info.name not in initializers]

        def results(inputs: Sequence[Value], block: Block) -> list[Value]:
            if len(inputs) != len(formal):
                raise ModelError(f"{attribute.name} has {len(formal)} inputs, not {len(inputs)}")
            bound = {info.name: x for info, x in zip(formal, inputs, strict=True)}
            for name, x in bound.items():
                x.name = x.name or name
            return self.graph(graph, replace(scope, block=block), initializers | bound)

        def lower(parameters: Sequence[Value]) -> Block:
            block = Block(attribute.name, list(parameters))
            block.results = results(parameters, block)
            return block

        return Subgraph(lower, lambda inputs: results(inputs, scope.block))


def opsets_of(importer: onnx.ModelProto | FunctionProto) -> dict[str, int]:
    return {registry.canonical(each.domain): each.version for each in importer.opset_import}


def _schema(domain: str, operator: str, opset: int) -> onnx.defs.OpSchema | None:
    if not onnx.defs.has(operator, opset, domain):
        if onnx.defs.has(operator, domain) and not registry.is_added(domain, operator):
            raise UnsupportedError(f"the operator is newer than the model's opset, {opset}")
        return None
    schema = onnx.defs.get_schema(operator, opset, domain)
    supported = onnx.defs.get_schema(operator, max(opset, OLDEST_OPSET), domain)
    if not domain and supported.since_version > opset:
        raise UnsupportedError(
            f"its form at opset {opset} is not supported; onnx.version_converter can bring the "
            f"model to opset {OLDEST_OPSET}"
        )
    return schema
