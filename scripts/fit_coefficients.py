"""Write the constants of the numba backend's maths: `python scripts/fit_coefficients.py`.

Each polynomial is the shortest minimax fit that is accurate enough for its float width.
"""

from __future__ import annotations

import itertools
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import mpmath as mp

Real: TypeAlias = Any
TARGET = Path(__file__).parents[1] / "framework/backends/numba/vmath/coefficients.py"
HEADER = '''"""Written by scripts/fit_coefficients.py: change that, and run it again.

A dict has an entry for each float width. Polynomials start with their constant term.
"""
'''
POINTS = 400
WIDTHS = (32, 64)


@dataclass(frozen=True)
class Fit:
    """A polynomial P for `function`. An error e in it is a relative error `e * weight` in the end."""

    name: str
    meaning: str
    function: Callable[[Real], Real]
    weight: Callable[[Real], Real]
    interval: tuple[float, float]
    # For each width, the bits that must be right: about a third of an ulp.
    bits: dict[int, float] = field(default_factory=lambda: {32: 25.5, 64: 54.5})


def fits() -> Iterator[Fit]:
    yield Fit(
        "EXP",
        "exp(r) = 1 + r + r**2 P(r)",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / abs(mp.expm1(r)),
        (-0.347, 0.347),
        {32: 25.5, 64: 56},
    )
    for name, bits in (("EXP2", {32: 25.5, 64: 54.5}), ("POWER_EXP2", {64: 28.5})):
        yield Fit(
            name,
            "2**r = 1 + r P(r)",
            lambda r: (2**r - 1) / r,
            lambda r: abs(r) / 2**r,
            (-0.5, 0.5),
            bits,
        )
    yield Fit(
        "LOG",
        "log(1 + f) = f + f**2 P(f)",
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: f**2 / abs(mp.log1p(f)),
        (-0.293, 0.4143),
        {32: 24.8},
    )
    yield Fit(
        "POWER_LOG2",
        "log2(1 + f) = f P(f)",
        lambda f: mp.log(1 + f, 2) / f,
        lambda f: f / mp.log(1 + f, 2),
        (-0.293, 0.4143),
        {64: 34},
    )
    yield _odd("ATANH", "2 atanh", lambda s: 2 * mp.atanh(s), 2, 0.1716, {64: 54.5})
    yield Fit(
        "POWER_ATANH",
        "2 atanh(s) = 2 s + 2/3 s**3 + s**5 P(s**2)",
        lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2 - 2 * z / 3) / z**2,
        lambda z: z**2 / 2,
        (0, 0.1716**2),
        {64: 65},
    )
    yield _odd("SIN", "sin", mp.sin, 1, 1, {32: 27, 64: 56})
    yield Fit(
        "COS",
        "cos(r) = 1 + r**2 P(r**2)",
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.cos(mp.sqrt(z)),
        (0, 1),
        {32: 27, 64: 56},
    )
    yield _odd("ATAN", "atan", mp.atan, 1, 1, {32: 25.5, 64: 54.5})
    yield _odd("ASIN", "asin", mp.asin, 1, 0.5, {32: 25.5, 64: 54.5})
    yield Fit(
        "ERF",
        "erf(x) = x + x P(x**2)",
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        (0, 1),
    )
    yield _erf_tail(32, end=3, bits=25.5)
    yield _erf_tail(64, end=5, bits=54.5)
    for width, largest, bits_needed in ((32, 10.1, 26), (64, 27.3, 55)):
        yield Fit(
            "ERFC",
            "erfc(x) = exp(-x**2) (1 + P(t)) / (1 + 2 x), where t = (x - 3) / (x + 3)",
            lambda t: _scaled_erfc(3 * (1 + t) / (1 - t)) - 1,
            lambda t: 1,
            (-1, (largest - 3) / (largest + 3)),
            {width: bits_needed},
        )


def _odd(
    name: str,
    spelled: str,
    f: Callable[[Real], Real],
    slope: int,
    end: float,
    bits: dict[int, float],
) -> Fit:
    return Fit(
        name,
        f"{spelled}(x) = {'x' if slope == 1 else f'{slope} x'} + x**3 P(x**2)",
        lambda z: (f(mp.sqrt(z)) / mp.sqrt(z) - slope) / z,
        lambda z: z * mp.sqrt(z) / f(mp.sqrt(z)),
        (0, end**2),
        bits,
    )


def _erf_tail(width: int, end: float, bits: float) -> Fit:
    return Fit(
        "ERF_TAIL",
        "erfc(1 + t) = 2**P(t), as closely as 1 - erfc needs it",
        lambda t: mp.log(mp.erfc(1 + t), 2),
        # The floor keeps P near the truth where erfc is too small to matter.
        lambda t: max(mp.erfc(1 + t), 2 ** (4 - bits)),
        (0, end),
        {width: bits},
    )


def _scaled_erfc(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x)


def shortest(fit: Fit, width: int) -> tuple[float, ...]:
    low, high = fit.interval
    nodes = [mp.cospi(mp.mpf(index + 0.5) / POINTS) for index in range(POINTS)]
    grid = [(low + high - (high - low) * node) / 2 for node in nodes]
    samples = [(x, fit.function(x), fit.weight(x)) for x in grid]
    for terms in range(2, 32):
        coefficients, error = remez(samples, terms)
        if error < 2 ** -fit.bits[width]:
            print(f"{fit.name}, float{width}: {terms} terms, {-float(mp.log(error, 2)):.1f} bits")
            return tuple(rounded(coefficient, width) for coefficient in coefficients)
    raise ArithmeticError(f"no polynomial is accurate enough for {fit.name} in float{width}")


def remez(samples: list[tuple[Real, Real, Real]], terms: int) -> tuple[list[Real], Real]:
    """The polynomial with the least weighted error on (x, value, weight), and that error."""
    chosen = [int((index + 0.3) * POINTS / (terms + 1)) for index in range(terms + 1)]
    for _ in range(30):
        rows = [
            [*(x**power for power in range(terms)), (-1) ** row / mp.mpf(weight)]
            for row, (x, _, weight) in enumerate(samples[index] for index in chosen)
        ]
        *coefficients, level = mp.lu_solve(rows, [samples[index][1] for index in chosen])
        errors = [(_evaluate(coefficients, x) - value) * weight for x, value, weight in samples]
        worst = max(map(abs, errors))
        if worst < 1.02 * abs(level):
            break
        chosen = _alternating_peaks(errors, terms + 1)
    return coefficients, worst


def _evaluate(coefficients: list[Real], x: Real) -> Real:
    total = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def _alternating_peaks(errors: list[Real], count: int) -> list[int]:
    runs = itertools.groupby(range(len(errors)), key=lambda index: errors[index] > 0)
    peaks = [max(run, key=lambda index: abs(errors[index])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def rounded(value: Real, width: int) -> float:
    code = "f" if width == 32 else "d"
    return float(struct.unpack(code, struct.pack(code, float(value)))[0])


def split(value: Real, width: int, parts: int = 2) -> tuple[float, ...]:
    head = rounded(value, width)
    return (head, *split(value - head, width, parts - 1)) if parts > 1 else (head,)


def constants() -> Iterator[str]:
    yield "\n# The nearest float, and what that leaves."
    for name, value, parts in (
        ("LN_2", mp.log(2), 2),
        ("LOG10_2", mp.log10(2), 2),
        ("HALF_PI", mp.pi / 2, 3),
    ):
        yield f"{name} = { {width: split(value, width, parts) for width in WIDTHS} }"
    yield f"TWO_THIRDS = {split(mp.mpf(2) / 3, 64)}"
    yield f"TWO_OVER_PI = {split(2 / mp.pi, 64)}"

    yield "\n# (start, head, tail): for a float32 x of 2**start or more, x * (head + tail) is"
    yield "# x * 2/pi modulo 4. Up to the next start, the product is below 2**50."
    classes = []
    for start in (50, 76, 102):
        period = mp.mpf(2) ** (2 + 23 - start)
        classes.append((start, *split(2 / mp.pi - period * mp.nint(2 / mp.pi / period), 64)))
    yield f"TWO_OVER_PI_FROM = {tuple(classes)}"

    yield "\n# The bits of 2/pi in words of 64, from the bit that is worth 2**53 downwards."
    words = (int(mp.floor(2 / mp.pi * mp.mpf(2) ** (10 + 64 * i))) % 2**64 for i in range(19))
    yield f"TWO_OVER_PI_WORDS = ({', '.join(f'0x{word:016X}' for word in words)})"


def main() -> None:
    with mp.workprec(1400):
        lines = [HEADER, *constants()]
    with mp.workprec(200):
        for (name, meaning), group in itertools.groupby(fits(), lambda f: (f.name, f.meaning)):
            table = {width: shortest(fit, width) for fit in group for width in fit.bits}
            lines.append(f"\n# {meaning}\n{name} = {table}")
    TARGET.write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", TARGET], check=True)


if __name__ == "__main__":
    main()
