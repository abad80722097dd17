"""Seeded random specs whose ops the kernel compiler must take: formulas and row composites."""

import random
import re

from tests.generator.samples import probe

# All are finite and of modest size, and have no kink where values can tie.
UNARY = [
    *("tanh({})", "sin({})", "sigmoid({})", "gelu({})", "silu({})", "softplus({})", "(-{})"),
    *("atan({} * k)", "rsqrt(1 + square({}))", "log1p(exp(cos({})))", "relu({} - 0.21)"),
    *("clamp({}, -0.61, 0.83)", "leaky_relu({} + 0.13, k)", "(sin({}) ** 3)"),
    *("({0} - 0.5 * {0}.detach())", "({0} + ones_like({0}))", "({0} * full_like({0}, k))"),
]
BINARY = [
    *("({0} + {1})", "({0} - {1})", "({0} * tanh({1}))", "({0} / (1.5 + square({1})))"),
    *("maximum({0}, {1} + 0.37)", "where({0} > 0.29, {1}, -{0})", "hypot({0}, 2 + sin({1}))"),
    *("({0} if k > 1 else {1} * sin({0}))", "({0} + zeros_like({1}))"),
]
MASKED = [
    "where(mask, {0}, 0.5 * {1})",
    "masked_fill({0} + {1}, mask, k)",
    "({0} * mask.cast(x.dtype))",
]
# `{dim}` is the last axis.
ROW_TO_ROW = [
    *("softmax({0}, {dim})", "log_softmax({0}, {dim})", "normalize({0}, dim={dim})"),
    *("layer_norm({0}, ({0}.shape[-1],), eps=0.1)", "rms_norm({0}, ({0}.shape[-1],), eps=0.1)"),
]
REDUCTIONS = [
    *(f"{{0}}.{op}({{dim}}, keepdim={{keep}})" for op in ("mean", "amax", "amin", "logsumexp")),
    "({0}.sum({dim}, keepdim={keep}) / {0}.shape[-1])",
    "{0}.var({dim}, correction=0, keepdim={keep})",
    "({0} + x).std({dim}, keepdim={keep})",
    "atan(vector_norm({0}, dim={dim}, keepdim={keep}))",
    "atan(vector_norm({0}, 1, {dim}, {keep}))",
    "atan(({0} > 0.11).sum({dim}, keepdim={keep}).cast(x.dtype))",
    "(({0} * y).sum(-1, keepdim={keep}) / (1 + (y < 0.3).cast(x.dtype).sum(-1, keepdim={keep})))",
    "where(mask, {0}, 0).sum(-1, {keep}) / mask.sum(-1, {keep}).clamp(min=1).cast(x.dtype)",
    "where(({0} > 0.71).any(-1, {keep}), {0}.amax(-1, {keep}), -k)",
]
LOOPS = [
    "{0} = {1}\nfor turn in range(3):\n    {0} = sin({0}) + {2} / (turn + 2)",
    "{0} = {1}\nfor turn in range(2):\n    {0} = tanh({0} + table[turn] * {2})",
]
INPUTS = "x: Float, y: Float, table: Float, gate: Float, mask: Bool, bias: Float | None = None"
DECLARED_INPUTS = (
    "x: Float[..., D], y: Float[D], table: Float[2, D], gate: Float[...], mask: Bool[..., D], "
    "bias: Float[D] | None = None"
)
# Forms that chance would seldom make, or that need a matrix.
FIXED = {
    "pairs": "(x[..., None, :] - (x * y).unsqueeze(-2) * y[..., None]).square().mean(-1)",
    "first": "(x + x * mask.cast(x.dtype))[..., 0] * x.mean(-1) + x[..., -1]",
    "both": "(x + table[1])[..., 0, None] * softmax(x, -1)",
    "matrix": "x * y - x.mean(1)[:, None] * x.amax(1, keepdim=True).squeeze(1).unsqueeze(1)",
    "expanded": "sin(x.mean(-1, keepdim=True).expand(x.shape) * y).mean(-1, keepdim=True) * x",
    "repeated": "(y.expand(x.shape) * k).mean(-1, keepdim=True).exp() + x",
    "filled": "(full_like(mask, 2.5, dtype=x.dtype) + y).mean(-1) * x.mean(-1)",
    "attention": "softmax(masked_fill(x * y, mask & (x < 0), -inf) / k, -1) * gate[..., None]",
    "norms": "x / vector_norm(x + y, 3, -1, True) + normalize(x, 1, -1) * x.abs().amin(-1, True)",
    "layer": "layer_norm(x + table[0], x.shape[-1:], y, bias, 0.1) * k",
}
# Over other axes than the last, of images.
MOVED = {
    "channels": "centred = x - x.mean(1, True)\n"
    "centred * rsqrt(centred.square().mean(1, True) + k) * y + table[0].reshape(1, -1, 1, 1)",
    "pixels": "centred = x - x.mean((2, 3))[:, :, None, None]\n"
    "centred * y / (k + centred.std((-1, -2), keepdim=True)) * centred.shape[-1]",
    "masked": "softmax(masked_fill(x * gate, mask & (x < 0), -9), -3) * table[1][:, None, None]",
    "dropped": "vector_norm(x + y, dim=dim) * logsumexp(x * gate, dim)",
    "again": "sin(x * gate) - (x * y).amax(dim).unsqueeze(dim)",
}


def moved_spec(name):
    takes = f"{INPUTS}, k: float = 0.5, dim: int = 1"
    return probe(f"moved_{name}", MOVED[name], "x", 'family = "composite"', takes=takes)


def fixed_spec(name):
    takes = f"{INPUTS}, k: float = 0.5"
    return probe(f"rows_{name}", FIXED[name], "x", 'family = "composite"', takes=takes)


def _elementwise(chance, operands, depth, forms):
    if depth == 0:
        return chance.choice(operands)
    parts = [_elementwise(chance, operands, n, forms) for n in (depth - 1, chance.randrange(depth))]
    return chance.choice(forms).format(*parts)


def _without_unused(lines):
    """A spec may assign nothing that it does not use."""
    kept = lines[-1:]
    for line in reversed(lines[:-1]):
        if re.search(rf"\b{line.split()[0]}\b", "\n".join(kept)):
            kept.insert(0, line)
    return "\n".join(kept)


def formula_spec(seed):
    chance = random.Random(seed)
    forms = [*UNARY, *BINARY, *BINARY, *MASKED]
    lines = [
        f"part = {_elementwise(chance, ['x', 'y'], 2, forms)}",
        "part = part if bias is None else part + bias",
        f"{_elementwise(chance, ['x', 'y', 'part'], 2, forms)} * part - where(mask, x, y)",
    ]
    takes = "x: Float, y: Float, mask: Bool, bias: Float | None = None, k: float = 0.5"
    return probe(f"formula{seed}", "\n".join(lines), "x", takes=takes)


def composite_spec(seed):
    """Its values are `rows`, `kept` ones with a last axis of 1, and `flat` ones with none."""
    chance = random.Random(seed)
    dim = chance.choice(["-1", "-1", "dim"])
    rows, kept, flat = ["x", "start"], [], []
    lines = ["start = x * 0.7 + sin(y)", "start = start if bias is None else start + bias"]
    extras = ["y", "table[0]", "table[-1]", "gate[..., None]", "gate.unsqueeze(-1)"]

    def row():
        """The newest value as a rule, so that few are left unused."""
        return rows[-1] if chance.random() < 0.8 else chance.choice(rows)

    def other():
        return chance.choice([*rows, *kept, *kept[-1:] * 3, *extras])

    for step in range(chance.randrange(3, 7)):
        name, choice = f"v{step}", chance.random()
        if step == 0 or choice < 0.3:
            keep = chance.random() < 0.6
            reduced = chance.choice(REDUCTIONS).format(row(), dim=dim, keep=keep)
            lines.append(f"{name}{'' if keep else '_each'} = {reduced}")
            if not keep:
                mixed = _elementwise(chance, [f"{name}_each", "gate", *flat], 1, UNARY + BINARY)
                lines.append(f"{name}_flat = {name}_each + {mixed}")
                flat.append(f"{name}_flat")
                lines.append(
                    f"{name} = {flat[-1]}{chance.choice(['[..., None]', '.unsqueeze(-1)'])}"
                )
            kept.append(name)
            lines.append(f"{name}_row = {chance.choice(BINARY[:4]).format(row(), name)}")
            rows.append(f"{name}_row")
            continue
        if choice < 0.45:
            lines.append(f"{name} = {chance.choice(ROW_TO_ROW).format(row(), dim=dim)}")
        elif choice < 0.55:
            lines.append(chance.choice(LOOPS).format(name, row(), other()))
        elif choice < 0.65:
            lines.append(f"{name} = {chance.choice(MASKED).format(row(), other())}")
        else:
            mixed = chance.choice(BINARY).format(row(), chance.choice(UNARY).format(other()))
            lines.append(f"{name} = {mixed}")
        rows.append(name)
    last = chance.choice(REDUCTIONS).format(rows[-1], dim=dim, keep=chance.random() < 0.5)
    results = [chance.choice([rows[-1], rows[-1], last])]
    results += chance.sample([*rows[1:], *kept, *flat], chance.choice([0, 0, 1, 2]))
    lines.append(", ".join(results))
    takes = f"{chance.choice([INPUTS, INPUTS, DECLARED_INPUTS])}, k: float = 0.5, dim: Dim = -1"
    spec = probe(f"rows{seed}", _without_unused(lines), "x", 'family = "composite"', takes=takes)
    gives = f"tuple[{', '.join(['Float'] * len(results))}]" if results[1:] else "Float"
    return spec.replace("-> Float", f"-> {gives}")
