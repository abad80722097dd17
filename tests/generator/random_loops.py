"""Seeded random specs of the loops family: `python -m tests.generator.random_loops FOLDER FIRST COUNT`.

With `--fixed` it also writes the programs of tricky_loops.py. No index leaves its axis while
`idx` is below M and `count` is at most N.
"""

import itertools
import random
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from tests.generator.tricky_loops import TRICKY

# `{}` is where batch axes go. The tensors without it are shared by all items.
PARAMETERS = {
    "x": "Float[{}N, M]",
    "y": "Float[{}N]",
    "w": "Float[M]",
    "idx": "Int[N]",
    "count": "Int[{}M]",
    "mask": "Bool[{}N]",
    "bias": "Float[M] | None = None",
    "k": "float = 0.5",
}
INPUTS = {"x": "NM", "y": "N", "w": "M"}
SCRATCH = {"row": "M", "spare": "M", "column": "N", "grid": "NM"}
# Smooth, and of modest size and slope.
UNARY = ["tanh({})", "sin({})", "sigmoid({})", "({}).cos()", "atan({} * k)", "(-{})", "(0.5 * {})"]
BINARY = ["({} + {})", "({} - {})", "({} * tanh({}))", "({} / (1.5 + square({})))"]
EXTREMES = ["max({0}, {1})", "min({0}, {1})", "max({0}, {1}, 0.5)", "min({1}, {0}, {1})"]
# Tests also use multiples of a half, so no threshold is one.
THRESHOLDS = ["{0} > 0.137", "{0} < {1} - 0.291", "-0.613 < {0} <= 0.871", "not {0} > -0.219"]
HELPERS = [
    "def helper(a, b):\n    if a > 0.173:\n        return tanh(a * b)\n    return sin(a) - b / 2",
    "def helper(a, b):\n    for turn in range(3):\n        a = sin(a + b)\n"
    "        if a < -0.317:\n            return a * k\n    return a",
    "def helper(a, b):\n    return tanh(a + sum(w[at] * b for at in range(M)) / (M + 1))",
]


def spec_of(name, body, results, is_batched=True):
    """`results` has the axes of each by its name. It takes the arguments that the body uses."""
    batch = "..., " * is_batched
    used = {"x", *re.findall(r"\w+", body)}
    takes = ", ".join(f"{p}: {form.format(batch)}" for p, form in PARAMETERS.items() if p in used)
    shapes = [(batch + ", ".join(axes)).rstrip(", ") or "()" for axes in results.values()]
    gives = ", ".join(f"Float[{shape}]" for shape in shapes)
    lines = [
        f'signature = "{name}({takes}) -> {f"tuple[{gives}]" if shapes[1:] else gives}"',
        'doc = "A probe."',
        'category = "probes"',
        'family = "loops"',
        *[f"outputs = {list(results)}"] * (len(results) > 1),
        f'forward = """\n{body.strip()}\n"""',
    ]
    return "\n".join([*lines, ""])


def fixed_spec(name):
    axes, body = TRICKY[name]
    return spec_of(f"loops_{name}", body, {"out": axes})


@dataclass(frozen=True)
class Scope:
    indices: tuple = ()  # of a loop's variable and the axis that it stays within
    scalars: tuple = ()

    def on(self, axis):
        return [name for name, own in self.indices if own == axis]

    def reaches(self, axes):
        return all(self.on(axis) or self.on("N") for axis in axes)


def _indented(lines):
    return [f"    {line}" for line in lines]


class Writer:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.pick, self.numbers = chance.choice, itertools.count()
        self.results = {"out": self.pick(["NM", "NM", "M", "N", ""])}
        if chance.random() < 0.3:
            self.results = {"first": self.results["out"], "second": self.pick(["M", "N", ""])}
        names = self.pick([[], [], ["row"], ["column"], ["grid"], ["row", "spare"]])
        self.scratch = {name: SCRATCH[name] for name in names}
        self.has_helper, self.has_jumps = chance.random() < 0.3, chance.random() < 0.25

    def index(self, scope, axis):
        if axis == "M" and scope.on("N") and (not scope.on("M") or self.chance.random() < 0.15):
            return f"idx[{self.pick(scope.on('N'))}]"
        forms = ["{0}"] * 8 + ["{1} - 1 - {0}", "({0} + 1) % {1}", "{0} // 2", "max({0} - 1, 0)"]
        return self.pick(forms).format(self.pick(scope.on(axis)), axis)

    def element(self, scope, arrays):
        """None if the loops around it give an index for none of them."""
        names = [name for name, axes in arrays.items() if scope.reaches(axes)]
        if not names:
            return None
        name = self.pick(names)
        return f"{name}[{', '.join(self.index(scope, axis) for axis in arrays[name]) or '()'}]"

    def leaf(self, scope):
        choice = self.chance.random()
        if choice < 0.25 and scope.scalars:
            return self.pick(scope.scalars)
        if choice > 0.95 and scope.on("M"):
            return f"(0.25 if bias is None else bias[{self.index(scope, 'M')}])"
        arrays = self.results | self.scratch if 0.25 < choice < 0.45 else INPUTS
        return self.element(scope, arrays) or self.pick([*scope.scalars, "k", "0.75"])

    def neighbour(self, scope):
        """An element that only exists under a condition, and that condition."""
        name, axis = self.pick(scope.indices)
        arrays = {**INPUTS, **self.results, **self.scratch}
        array = self.pick([each for each, axes in arrays.items() if axes == axis])
        before = (f"{array}[{name} - 1]", f"{name} > 0")
        return self.pick([before, (f"{array}[{name} + 1]", f"{name} + 1 < {axis}")])

    def condition(self, scope):
        choice = self.chance.random()
        if choice < 0.45 or not scope.indices:
            return self.pick(THRESHOLDS).format(self.leaf(scope), self.leaf(scope))
        if choice < 0.65:
            element, guard = self.neighbour(scope)
            return self.pick([f"{guard} and {element} > 0.137", f"not {guard} or {element} < 0.41"])
        if choice < 0.75 and scope.on("N"):
            return f"mask[{self.index(scope, 'N')}]"
        forms = ["{0} % 2 == 0", "{0} > 0", "{0} != 1", "{0} + {1} < 3", "{0} == {1} // 2"]
        return self.pick(forms).format(self.pick(scope.indices)[0], self.pick(scope.indices)[0])

    def header(self, scope):
        """The text after `for`, and the scope inside."""
        axis = self.pick("NM" if len(scope.indices) != 1 else "NM" + "MN"[bool(scope.on("M"))] * 4)
        name, choice = f"{'ij'[axis == 'M']}{next(self.numbers)}", self.chance.random()
        if choice < 0.15 and not scope.indices:
            pair = ((f"{name}n", "N"), (f"{name}m", "M"))
            return f"{name}n, {name}m in ndindex(N, M)", replace(scope, indices=pair)
        forms = ["range({0})"] * 4 + ["reversed(range({0}))", "range(1, {0})", "range(0, {0}, 2)"]
        forms += ["range({0} - 1, -1, -2)"]
        for outer in scope.on(axis):
            forms += [f"range({outer})", f"range({outer}, {{0}})", f"reversed(range({outer} + 1))"]
        if axis == "N" and scope.on("M"):
            forms += [f"range(count[{scope.on('M')[-1]}])"] * 2
        if axis == "M" and scope.on("N"):
            forms += [f"range(idx[{scope.on('N')[-1]}], M)"]
        inner = replace(scope, indices=(*scope.indices, (name, axis)))
        return f"{name} in {self.pick(forms).format(axis)}", inner

    def reduction(self, scope):
        header, inner = self.header(scope)
        term = f"{self.value(inner, self.pick([0, 1]))} for {header}"
        if self.chance.random() < 0.4:
            term += f" if {self.condition(inner)}"
        forms = ["tanh(sum({}))", "max(({}), default=-0.75)", "min(({}), default=k)"]
        return self.pick(forms).format(term)

    def value(self, scope, depth=2):
        if depth == 0:
            return self.leaf(scope)
        choice, first = self.chance.random(), self.value(scope, depth - 1)
        second = self.value(scope, self.chance.randrange(depth))
        if choice < 0.1 and len(scope.indices) < 3:
            return self.reduction(scope)
        if choice < 0.22:
            return self.pick(EXTREMES).format(first, second)
        if choice < 0.28:
            return f"({first} if {self.condition(scope)} else {second})"
        if choice < 0.35 and scope.indices:
            return "({} if {} else {})".format(*self.neighbour(scope), first)
        if choice < 0.5 and self.has_helper:
            return f"helper({first}, {second})"
        return self.pick(UNARY + BINARY * 3).format(first, second)

    def update(self, scope, target):
        value = self.value(scope, self.pick([1, 1, 2]))
        forms = ["{0} = tanh({1})", "{0} += sin({1})", "{0} += tanh({1})", "{0} -= 0.5 * sin({1})"]
        forms += ["{0} = 0.5 * {0} + sin({1})", "{0} *= sin({1})", "{0} /= 1.25 + square(sin({1}))"]
        if given := self.element(scope, INPUTS):  # these may be 0, and may tie
            forms += [f"{{0}} *= {given} / 1.5", f"{{0}} = max({{0}}, {given})", f"{{0}} = {given}"]
        return self.pick(forms).format(target, value)

    def store(self, scope, arrays):
        target = self.element(scope, arrays)
        return [self.update(scope, target)] if target else []

    def keep(self, scope, name):
        """A scalar goes into a result, so that a fault in it shows."""
        if target := self.element(scope, self.results):
            return [f"{target} += tanh({name})"]
        result, axes = self.pick(list(self.results.items()))
        at = ", ".join(f"at{axis.lower()}" for axis in axes)
        loop = f"ndindex({', '.join(axes)})" if axes[1:] else f"range({axes})"
        return [f"for {at} in {loop}:", f"    {result}[{at}] += tanh({name})"]

    def loop(self, scope):
        lines, name = [], f"h{next(self.numbers)}"
        if carries := self.chance.random() < 0.55:
            lines.append(f"{name} = {self.pick(['0.0', '1.0', self.leaf(scope)])}")
            scope = replace(scope, scalars=(*scope.scalars, name))
        header, inner = self.header(scope)
        parts = [self.statement(inner) for _ in range(self.pick([1, 1, 2]))]
        if len(inner.indices) == 1 and self.chance.random() < 0.7:
            parts[0] = self.loop(inner)
        parts += [[self.update(inner, name)]] * carries
        parts += [self.store(inner, self.scratch), self.store(inner, self.results)][
            self.chance.random() < 0.3 : 1 + (self.chance.random() < 0.7)
        ]
        self.chance.shuffle(parts)
        if self.has_jumps and self.chance.random() < 0.5:
            jump = [f"if {self.condition(inner)}:", f"    {self.pick(['continue', 'break'])}"]
            parts.insert(self.chance.randrange(len(parts)), jump)
        lines += [f"for {header}:", *_indented(sum(parts, []))]
        return lines + (self.keep(scope, name) if carries else [])

    def simple(self, scope):
        if scope.scalars and self.chance.random() < 0.35:
            return [self.update(scope, self.pick(scope.scalars))]
        return self.store(scope, self.results | self.scratch) or self.keep(scope, self.value(scope))

    def statement(self, scope):
        choice = self.chance.random()
        if choice < 0.1 and len(scope.indices) < 3:
            return self.loop(scope)
        if choice < 0.3:
            lines = [f"if {self.condition(scope)}:", *_indented(self.simple(scope))]
            for word in self.pick([[], ["else"], [f"elif {self.condition(scope)}", "else"]]):
                lines += [f"{word}:", *_indented(self.simple(scope))]
            return lines
        if choice < 0.4:
            name = f"v{next(self.numbers)}"
            ways = [f"    {name} = {self.value(scope, 1)}" for _ in range(2)]
            return [
                f"if {self.condition(scope)}:",
                ways[0],
                "else:",
                ways[1],
                *self.keep(scope, name),
            ]
        if choice < 0.6 and "spare" in self.scratch:
            return ["row, spare = spare, row"]
        if choice < 0.55 and len(scope.scalars) > 1:
            a, b = self.chance.sample(scope.scalars, 2)
            return [f"{a}, {b} = {b}, sin({a} + {self.leaf(scope)})"]
        return self.simple(scope)

    def body(self):
        lines = [f"{name} = zeros({', '.join(axes)})" for name, axes in self.scratch.items()]
        for _ in range(self.pick([1, 1, 2])):
            lines += self.loop(Scope())
        # Every array and `x` reach every result, whatever chance left out.
        last = Scope((("n", "N"), ("m", "M")))
        terms = ["x[n, m]", *(self.element(last, dict([each])) for each in self.scratch.items())]
        for name, axes in self.results.items():
            if self.scratch or not all(
                re.search(rf"\b{x}\[", "\n".join(lines)) for x in (name, "x")
            ):
                target = f"{name}[{', '.join(axes.lower()) or '()'}]"
                lines += ["for n, m in ndindex(N, M):", f"    {target} += sin({' + '.join(terms)})"]
        text = "\n".join(lines)
        return f"{self.pick(HELPERS)}\n\n{text}" if "helper(" in text else text


def loops_spec(seed):
    writer = Writer(seed)
    return spec_of(f"loops{seed}", writer.body(), writer.results, writer.chance.random() < 0.6)


if __name__ == "__main__":
    folder, first, count = (word for word in sys.argv[1:] if word != "--fixed")
    specs = {f"loops{n}": loops_spec(n) for n in range(int(first), int(first) + int(count))}
    specs |= {f"loops_{name}": fixed_spec(name) for name in TRICKY if "--fixed" in sys.argv}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in specs.items():
        Path(folder, f"{name}.toml").write_text(text, encoding="utf-8")
    print(*specs)
