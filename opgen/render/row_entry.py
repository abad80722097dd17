"""The lines of a composite's API function that hand its work to generated kernels."""

from __future__ import annotations

from dataclasses import replace

from opgen.formula.branches import Choice, leaves, mapped
from opgen.formula.expressions import Expressions
from opgen.formula.negation import negated
from opgen.formula.plain import expression
from opgen.formula.setting import Setting
from opgen.formula.unparse import unparse
from opgen.formula.values import arguments_of
from opgen.kernel.composites import Cases, Entry, Rows, rows_of, smallest
from opgen.render import declarations
from opgen.render.templates import tuple_of


def entry_lines(setting: Setting) -> list[str]:
    cases = rows_of(setting.vocabulary, setting.op)
    assert cases is not None
    return _Entries(setting).lines(cases)


class _Entries:
    def __init__(self, setting: Setting) -> None:
        self.op = setting.op
        self._expressions = Expressions(setting, arguments_of(self.op.signature))

    def lines(self, cases: Cases) -> list[str]:
        """One attempt for all the cases, unless they pass different operands."""
        every = [leaf for _, leaf in leaves(cases)]
        compiled = [leaf for leaf in every if isinstance(leaf, Rows)]
        if not compiled:
            return []
        calls = {self._call(rows, compiled) for rows in compiled}
        # A view or an axis may not be there to take in a case that has no kernel.
        first = compiled[0].entry
        is_safe = len(compiled) == len(every) or not (first.views or first.along)
        if not isinstance(cases, Choice) or (len(calls) == 1 and is_safe):
            return self._attempt(cases, compiled, calls.pop())
        test = self._python(cases.condition)
        then, otherwise = (
            [f"    {x}" for x in self.lines(x)] for x in (cases.then, cases.otherwise)
        )
        if not then:
            return [f"if {unparse(negated(expression(test)))}:", *otherwise]
        return [f"if {test}:", *then, *(["else:", *otherwise] if otherwise else [])]

    def _call(self, rows: Rows, others: list[Rows]) -> Entry:
        """What must be alike in the cases that share an attempt. An input that is None may be listed."""
        absent = {name for other in others for name in other.given} - rows.given
        order = [*(p.name for p in self.op.signature.inputs), *dict(rows.entry.views)]
        operands = tuple(x for x in order if x in rows.entry.operands or x in absent)
        # To ask of one case what another needs is safe, unless it is of inputs that are not there.
        whole, wide = (
            smallest(
                [
                    g
                    for x in others
                    for g in getattr(x.entry, key)
                    if rows.given.intersection(g) or x is rows
                ]
            )
            for key in ("whole", "wide")
        )
        call = replace(rows.entry, operands=operands, whole=whole, wide=wide)
        return replace(call, guards=(), dropped=(), detached=(), sums=(), unread=())

    def _attempt(self, cases: Cases, compiled: list[Rows], call: Entry) -> list[str]:
        arguments = [f'"{self.op.qualified_name}"', *call.operands]
        for keyword, groups in (("whole", call.whole), ("wide", call.wide)):
            if groups:
                arguments.append(f"{keyword}=[{', '.join(map(tuple_of, groups))}]")
        arguments += [] if call.reduces else ["reduces=False"]
        arguments += [f"along={call.along}"] if call.along else []
        given = [*self.op.signature.by_name, *dict(call.views)]
        unread = tuple(
            name
            for name in dict.fromkeys(name for rows in compiled for name in rows.entry.unread)
            if all(name in rows.entry.unread or name not in rows.given for rows in compiled)
        )
        given += [f"results={call.results}"] * (call.results > 1)
        if not call.differentiable:
            given.append("differentiable=False")
        elif unread:
            given.append(f"unread={tuple_of(unread)}")
        sums = tuple(i for i in compiled[0].entry.sums if all(i in x.entry.sums for x in compiled))
        given += [f"sums={sums}"] * (call.differentiable and bool(sums))
        common = [x for x in compiled[0].entry.guards if all(x in y.entry.guards for y in compiled)]

        def own_guards(leaf: object) -> str:
            if not isinstance(leaf, Rows):
                return "False"
            return " and ".join(f"({x})" for x in leaf.entry.guards if x not in common) or "True"

        tests = ["as_rows", self._either(mapped(cases, own_guards)), *common]
        tests.append(f"(from_rows := as_rows.run({', '.join(given)}))")
        test = " and ".join(f"({x})" for x in tests if x != "True")
        results = mapped(cases, lambda x: self._results(x.entry) if isinstance(x, Rows) else None)
        return [
            *(f"{name} = {code}" for name, code in call.views),
            f"as_rows = find_rows({', '.join(arguments)})",
            f"if {unparse(expression(test))}:",
            f"    return {unparse(expression(self._either(results)))}",
        ]

    def _python(self, condition: str) -> str:
        return unparse(self._expressions.translate(expression(condition))[0])

    def _either(self, tree: Choice[str] | str | None) -> str:
        """The tree as one expression."""
        assert tree is not None
        if not isinstance(tree, Choice):
            return tree
        test = f"({self._python(tree.condition)})"
        then, otherwise = self._either(tree.then), self._either(tree.otherwise)
        for sure, other, sign in ((then, otherwise, ""), (otherwise, then, "not ")):
            if sure == "True":
                return sign + test if other == "False" else f"{sign}{test} or ({other})"
        if "False" in (then, otherwise):
            return f"not {test} and ({otherwise})" if then == "False" else f"{test} and ({then})"
        return f"({then}) if {test} else ({otherwise})"

    def _results(self, entry: Entry) -> str:
        op, are_changed = self.op, any(entry.dropped + entry.detached)
        squeeze = f".squeeze({'as_rows.axes' if entry.along else -1})"
        items = [
            f"from_rows[{i}]{'.detach()' * detached}{squeeze * dropped}"
            for i, (dropped, detached) in enumerate(zip(entry.dropped, entry.detached, strict=True))
        ]
        if op.signature.result.form == "one":
            return items[0]
        if op.spec.outputs:
            return f"{declarations.result_class(op)}({', '.join(items) if are_changed else '*from_rows'})"
        is_open = op.signature.result.form == "many" and not are_changed
        return "tuple(from_rows)" if is_open else tuple_of(items)
