"""The lines with which a composite's API function runs its body in float32 for narrow inputs."""

from __future__ import annotations

from opgen.formula.roundings import widening_of
from opgen.formula.schedule import Names
from opgen.formula.setting import Setting
from opgen.spec.signature import FLOAT


def widen(setting: Setting) -> list[str]:
    """Those in front of the body, if it needs any. `setting` gets the changes within the body."""
    op = setting.op
    found = widening_of(setting.vocabulary, op)
    if found is None or op.forward is None:
        return []
    flag = Names([*op.signature.by_name, *op.signature.sizes, *op.forward.names]).fresh("stored")
    narrowed = f"widening.narrow({{0}}, {flag})"
    setting.around_results = narrowed
    setting.around |= dict.fromkeys(found.dtypes, f"widening.callers_dtype({{0}}, {flag})")
    for tensors in found.calls.values():
        setting.around |= dict.fromkeys(tensors, narrowed)
    for call in found.calls:
        setting.around[call] = setting.around.get(call, "{0}").replace("{0}", "widening.widen({0})")
    inputs = [p for p in op.signature.inputs if FLOAT in p.tensor.kinds]
    lines = [f"{p.name} = widening.widen({p.name})" for p in inputs]
    # Inputs of one type have been given one dtype.
    sure = {p.tensor.group: p for p in reversed(inputs) if not p.type.optional}
    asked = [p.name for p in inputs if sure.get(p.tensor.group, p) is p]
    return [
        f"if {flag} := widening.narrow_dtype({', '.join(asked)}):",
        *(f"    {x}" for x in lines),
    ]
