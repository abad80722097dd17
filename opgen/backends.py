"""The form of templates/backends/<name>/backend.toml: all that the generator knows of a backend."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class ScalarType(Struct, frozen=True, forbid_unknown_fields=True):
    """How kernels write one kind, or one group of kinds."""

    default: str = ""  # the type where no input has it
    annotation: str = ""
    local: str = ""  # a name to keep the type in; without one it is written out at each use
    constant: str = ""  # how to write a number of this kind, if not as `Scalars` says
    cast: str = ""  # how to convert a tensor's value to this kind, if not as `Scalars` says
    narrow: str = ""  # what keeps an intermediate result from widening


class Literals(Struct, frozen=True, forbid_unknown_fields=True):
    """The constants that are not written in digits, in a language other than Python."""

    inf: str
    nan: str
    true: str = "true"
    false: str = "false"


class Scalars(Struct, frozen=True, forbid_unknown_fields=True):
    """Patterns for what is no primitive. `{value}`, `{type}` and `{input}` are filled in."""

    type_of: str  # an input's type, inside a scalar function; it may use `{annotation}`
    dtype_of: str  # an input's NumPy dtype, in the kernel's method
    constant: str  # a number beside a tensor
    convert: str  # a value as another type; also a number with no tensor beside it
    cast: str = ""  # for a tensor's value in place of `convert`, if that takes its `{source}` type
    # A value that only carries an input's type. Without it, scalar code sees the method's arguments
    # and plain values stay inline; with it, they are computed in the method and passed in.
    witness: str = ""
    # Hides where a Float `{value}` comes from, if the backend's compiler would simplify arithmetic.
    # It goes round a term that undoes another, as `x - x` is NaN for an infinite `x`.
    fence: str = ""
    # Primitives that also get it between two of them. `c * r * r` may fit where `r * r` overflows.
    ordered: list[str] = []
    # The last two are for scalar functions that are not Python, and so need a `witness`.
    # With `literals`, each constant is worked out and written as one number.
    literals: Literals | None = None
    keywords: list[str] = []  # what a parameter or a local cannot be called; it gets another name

    def __post_init__(self) -> None:
        if (self.literals or self.keywords) and not self.witness:
            raise ValueError("`literals` and `keywords` need a `witness`")


class RowWords(Struct, frozen=True, forbid_unknown_fields=True):
    """For kernels over rows, whose statements the backend's rows.py.jinja lays out."""

    load: str  # the element at `{index}` in the row of `{array}`
    load_flag: str = ""  # the same for a Bool, where that differs
    # Whether a pass stores a costly value for a later one, and a forward kernel for the backward one.
    keeps: bool = False
    runs: bool = False  # whether it takes running sums along a row
    loose: dict[str, str] = {}  # faster spellings, up to 2 ulps out, for a gradient's arithmetic
    regrouped: list[str] = []  # primitives on Floats that get `Scalars.fence` between any two


class LoopWords(Struct, frozen=True, forbid_unknown_fields=True):
    """For the kernels of `loops` ops, whose statements the backend's loops.py.jinja lays out."""

    # Array code; a CPU's vector lanes; a thread for each point; or that, and teams of threads.
    schedule: Literal["arrays", "lanes", "threads", "teams"]
    types: dict[str, str]  # what `{type}` is, for each kind
    load: str = "{array}[{index}]"
    flag: str = "{value}"  # a Bool element, once loaded
    cell: str = "{name}"  # the value of a scalar that changes
    unused: str = "{name}"  # a loop's variable that its body does not use
    bare_ints: bool = False  # whether an Int constant needs no type
    pauses: bool = False  # whether a thread may leave a long loop to a later launch
    keywords: list[str] = []


class BackendConfig(Struct, frozen=True, forbid_unknown_fields=True):
    primitive: str  # the annotation for the backend's tensors
    scalars: Scalars
    types: dict[str, ScalarType]
    # Each scalar primitive's spelling, over its parameters' names and its last operand's `{type}`.
    primitives: dict[str, str]
    # The function that it has for a whole formula: a `combine` over `lhs` and `rhs`, or any other of `x`.
    natives: dict[str, str] = {}
    rows: RowWords | None = None  # with it, the backend gets backward kernels and row composites
    loops: LoopWords | None = None  # without it, a `loops` op gets a stub
    imports: dict[str, str] = {}
    reserved: list[str] = []
    advice: str = ""  # for whoever fills in a stub
