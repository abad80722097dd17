"""Run benchmarks, and write their tables and the chart into docs/performance.md."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")
ON_THE_CPU = (
    "compiled",
    "loops",
    "bridge",
    "elementwise",
    "chains",
    "kernels",
    "training",
    "per_sample",
    "mnist",
    "onnx_models",
    "accuracy",
    "generator",
)
_JUDGED = re.compile(r"([\d.]+) \(≤ ([\d.]+)\)")


def _output_of(name: str) -> str:
    module = name.replace("_gpu", " --device cuda")
    command = [sys.executable, "-X", "utf8", "-u", "-m", *f"benchmarks.{module}".split()]
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for line in process.stdout or ():
            print(line, end="")
            lines.append(line)
    if process.returncode:
        sys.exit(f"benchmarks.{name} failed, and its part of {PAGE.name} is as it was")
    return "".join(lines).strip()


def with_output(page: str, name: str, output: str) -> str:
    """The page with this benchmark's output between its markers."""
    head, opening, rest = page.partition(f"<!-- {name} -->\n")
    _, closing, tail = rest.partition("<!-- end -->")
    if not closing:
        sys.exit(f"{PAGE.name} has no place for {name}: add <!-- {name} --> and <!-- end -->")
    return f"{head}{opening}{output}\n{closing}{tail}"


def judged(page: str) -> Iterator[tuple[str, float, float]]:
    """Each figure of the page's tables that has a target: its row and column, value and target."""
    header: list[str] = []
    for line in page.splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        header = (header or cells) if cells else []
        for column, cell in zip(header, cells, strict=False):
            if found := _JUDGED.search(cell):
                yield f"{cells[0].replace('`', '')} ({column})", float(found[1]), float(found[2])


def draw(figures: list[tuple[str, float, float]]) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    labels, ratios, targets = zip(*figures, strict=True)
    figure = Figure(figsize=(9, 1 + 0.16 * len(labels)), layout="constrained")
    axes, rows = figure.subplots(), range(len(labels))
    colours = ["#3b7ea1" if ratio <= target else "#c4452d" for _, ratio, target in figures]
    axes.barh(rows, ratios, color=colours)
    axes.scatter(targets, rows, marker="|", color="black", label="target")
    axes.set_yticks(rows, labels, fontsize=7)
    axes.set(ylim=(len(labels), -1), xlabel="ours over the peer's; shorter is better, red misses")
    axes.axvline(1, color="grey", linewidth=0.5)
    axes.legend()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        figure.savefig(CHART, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        help=f"default: {', '.join(ON_THE_CPU)}; also compiled_gpu, loops_gpu, bridge_gpu, steps, gpu, wgpu",
    )
    names = parser.parse_args().names or ON_THE_CPU
    for name in names:
        with_output(PAGE.read_text("utf-8"), name, "")
    for name in names:
        output = _output_of(name)
        PAGE.write_text(with_output(PAGE.read_text("utf-8"), name, output), "utf-8")
        draw(list(judged(PAGE.read_text("utf-8"))))


if __name__ == "__main__":
    main()
