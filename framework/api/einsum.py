"""Reading an einsum equation, and ordering its products. A term is a string, one label an axis."""

from __future__ import annotations

import itertools
import math
import string
from functools import lru_cache
from typing import NamedTuple

from framework.trait.dtypes import Shape


class Product(NamedTuple):
    """A batched matrix product, which takes two operands off the list and appends its result."""

    first: int
    second: int
    batch: str
    rows: str
    inner: str
    columns: str


class Plan(NamedTuple):
    # Each operand's term, less the axes of size 1 that broadcast.
    terms: tuple[str, ...]
    result: str
    sizes: dict[str, int]
    products: tuple[Product, ...]


@lru_cache(maxsize=256)
def plan_einsum(op: str, equation: str, shapes: tuple[Shape, ...]) -> Plan:
    """Check an equation against its operands' shapes, and say how to compute it."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    written = left.split(",")
    if len(written) != len(shapes):
        raise ValueError(
            f"{op}: {equation!r} is for {len(written)} operand(s), but got {len(shapes)}"
        )
    terms = [_input_term(op, text, shape) for text, shape in zip(written, shapes, strict=True)]
    sizes = _sizes(op, terms, shapes)
    unnamed = "".join(sorted(set(sizes) - set(string.ascii_letters), reverse=True))
    if arrow:
        _check_letters(op, right)
        result = right.replace("...", unnamed)
    else:
        result = unnamed + "".join(sorted(label for label in sizes if left.count(label) == 1))
    for label in result:
        if label not in sizes or result.count(label) > 1:
            problem = "twice" if label in sizes else "but no operand does"
            raise ValueError(f"{op}: the result of {equation!r} has {label!r} {problem}")
    terms = [
        "".join(label for label, size in zip(term, shape, strict=True) if size == sizes[label])
        for term, shape in zip(terms, shapes, strict=True)
    ]
    return Plan(tuple(terms), result, sizes, _products(terms, result, sizes))


def _check_letters(op: str, text: str) -> None:
    if not set(text.replace("...", "", 1)) <= set(string.ascii_letters):
        raise ValueError(f"{op}: {text!r} may hold only the letters a-z and A-Z, and one '...'")


def _input_term(op: str, text: str, shape: Shape) -> str:
    _check_letters(op, text)
    named = len(text.replace("...", ""))
    if named > len(shape) or (named < len(shape) and "..." not in text):
        raise ValueError(f"{op}: {text!r} names {named} axes, but its operand has shape {shape}")
    # These labels are no letters, and count from the last axis, as broadcasting does.
    unnamed = "".join(chr(256 + place) for place in reversed(range(len(shape) - named)))
    return text.replace("...", unnamed)


def _sizes(op: str, terms: list[str], shapes: tuple[Shape, ...]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for term, shape in zip(terms, shapes, strict=True):
        for label, size in zip(term, shape, strict=True):
            if size != shape[term.index(label)]:
                raise ValueError(f"{op}: {label!r} is repeated over unequal axes of shape {shape}")
            known = sizes.setdefault(label, size)
            if known == 1:
                sizes[label] = size
            elif size not in (1, known):
                name = repr(label) if label.isascii() else "an axis of '...'"
                listed = ", ".join(map(str, shapes))
                raise ValueError(f"{op}: {name} has both size {known} and {size} in {listed}")
    return sizes


def _product(terms: list[str], first: int, second: int, result: str) -> Product:
    others = [term for index, term in enumerate(terms) if index not in (first, second)]
    needed = set(result).union(*others)
    left, right = dict.fromkeys(terms[first]), dict.fromkeys(terms[second])
    return Product(
        first,
        second,
        batch="".join(label for label in left if label in right and label in needed),
        rows="".join(label for label in left if label not in right and label in needed),
        inner="".join(label for label in left if label in right and label not in needed),
        columns="".join(label for label in right if label not in left and label in needed),
    )


def _products(terms: list[str], result: str, sizes: dict[str, int]) -> tuple[Product, ...]:
    """Greedily, the product with the smallest result first."""

    def cost(product: Product) -> int:
        return math.prod(sizes[label] for label in product.batch + product.rows + product.columns)

    terms, products = list(terms), []
    while len(terms) > 1:
        pairs = itertools.combinations(range(len(terms)), 2)
        best = min((_product(terms, *pair, result) for pair in pairs), key=cost)
        del terms[best.second], terms[best.first]
        terms.append(best.batch + best.rows + best.columns)
        products.append(best)
    return tuple(products)
