#!/usr/bin/env python3
"""Turns the JSON of `strake-bench --json` into SVG plots or Markdown tables."""

import argparse
import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FACTS = ("device", "policy", "cub", "driver", "thrust", "tbb", "peer_compiler")
BYTES_IN = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
SHORTEST_SWEEP = 5
AHEAD, LEVEL, BEHIND = "#1b6ca8", "#8a8a8a", "#d1603d"
TIE = 0.05  # a ratio this close to 1


@dataclass(frozen=True)
class Cell:
    name: str
    note: str
    counters: dict[str, Any]  # described in harness/report.h

    @property
    def family(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def algorithm(self) -> str:
        return self.name.partition("/")[0]

    @property
    def size(self) -> int | None:
        match = re.search(r"/(\d+)([KMG]iB)$", self.name)
        return int(match[1]) * BYTES_IN[match[2]] if match else None

    def ratio(self, kind: str) -> tuple[str, float] | None:
        """The peer's name and the ratio, for a kind of "vs_best" or "vs_rival"."""
        for key, value in self.counters.items():
            prefix, _, peer = key.partition(".")
            if prefix == kind:
                return peer, value
        return None


def read_results(path: Path, pattern: str) -> tuple[str, list[Cell]]:
    """What the run was measured on, and its cells that match."""
    report = json.loads(path.read_text(encoding="utf-8"))
    context = report["context"]
    cells: dict[str, Cell] = {}
    for run in report["benchmarks"]:
        name = run["run_name"].partition("/iterations:")[0]
        # The median of repeated runs follows them, and replaces them.
        is_figure = "strake" in run and run.get("aggregate_name", "median") == "median"
        if is_figure and re.search(pattern, name):
            cells[name] = Cell(name, run.get("label", ""), run)
    facts = "; ".join(f"{key}: {context[key]}" for key in FACTS if key in context)
    return facts, list(cells.values())


def cost_text(cell: Cell, counter: str) -> str:
    cost = cell.counters[counter]
    if "in_bytes" in cell.counters:
        return f"{cost / 1024:.0f} KiB"
    return f"{cost * 1e6:.1f} µs" if cost < 1e-2 else f"{cost * 1e3:.1f} ms"


def markdown_row(cell: Cell) -> list[str]:
    def figure(counter: str, digits: int) -> str:
        return (
            f"{cell.counters[counter]:.{digits}f}" if counter in cell.counters else ""
        )

    best, rival = cell.ratio("vs_best"), cell.ratio("vs_rival")
    return [
        f"`{cell.name}`",
        cost_text(cell, "strake"),
        figure("gb_per_second", 0),
        figure("of_limit", 2),
        f"{best[0]}, {cost_text(cell, 'peer.' + best[0])}" if best else "",
        f"{best[1]:.2f}" if best else "",
        f"{rival[1]:.2f} ({rival[0]})" if rival else "",
    ]


def print_markdown(facts: str, cells: list[Cell]) -> None:
    print(f"{facts}\n")
    print("| Cell | Strake | GB/s | Of limit | Best peer | Vs best | Vs rival |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for cell in cells:
        print(f"| {' | '.join(markdown_row(cell))} |")
    notes = [f"- `{cell.name}`: {cell.note}" for cell in cells if cell.note]
    if notes:
        print("", *notes, sep="\n")


def races(cells: list[Cell]) -> list[tuple[Cell, float]]:
    """The cells that time Strake beside a peer, each with its ratio to the best one."""
    found = [
        (cell, best[1])
        for cell in cells
        if "in_bytes" not in cell.counters and (best := cell.ratio("vs_best"))
    ]
    if not found:
        raise ValueError("no cell has a speed to compare with a peer's")
    return found


def colour_of(ratio: float) -> str:
    return BEHIND if ratio < 1 - TIE else AHEAD if ratio > 1 + TIE else LEVEL


def print_summary(cells: list[Cell]) -> None:
    results = races(cells)
    counts = Counter(colour_of(ratio) for _, ratio in results)
    print(
        f"Of {len(results)} cells, Strake wins {counts[AHEAD]}, ties {counts[LEVEL]} "
        f"and loses {counts[BEHIND]}. A tie is within {TIE:.0%}."
    )
    if not counts[BEHIND]:
        return
    print("\n| Lost cell | Strake | Best peer | Ratio |\n|---|--:|--:|--:|")
    for cell, ratio in sorted(results, key=lambda result: result[1]):
        if colour_of(ratio) == BEHIND:
            name, cost, _, _, peer, figure, _ = markdown_row(cell)
            print(f"| {name} | {cost} | {peer} | {figure} |")


def find_sweeps(
    ratios: dict[str, float], cells: list[Cell]
) -> dict[str, dict[int, float]]:
    """The ratio at each size, for the families that have enough sizes to make a line."""
    families: dict[str, dict[int, float]] = {}
    for cell in cells:
        if cell.size and cell.name in ratios:
            families.setdefault(cell.family, {})[cell.size] = ratios[cell.name]
    return {
        name: points
        for name, points in families.items()
        if len(points) >= SHORTEST_SWEEP
    }


def draw_sweeps(axes: "Axes", sweeps: dict[str, dict[int, float]]) -> None:
    for name, points in sweeps.items():
        axes.plot(*zip(*sorted(points.items()), strict=True), marker=".", label=name)
    axes.set_xscale("log", base=2)
    ticks = {
        n * unit: f"{n} {name}" for name, unit in BYTES_IN.items() for n in (1, 32)
    }
    largest = max(max(points) for points in sweeps.values())
    ticks = {size: label for size, label in ticks.items() if size <= largest}
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(xlabel="array size", ylabel="speed, relative to the best peer")
    axes.legend(frameon=False)


def draw_bars(axes: "Axes", ratios: dict[str, float]) -> None:
    values = list(ratios.values())
    colours = [AHEAD if ratio >= 1 else BEHIND for ratio in values]
    bars = axes.barh(
        list(ratios), [ratio - 1 for ratio in values], left=1, color=colours
    )
    axes.bar_label(bars, [f"{ratio:.2f}" for ratio in values], padding=3)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlim(min(*values, 1) / 1.5, max(*values, 1) * 1.5)
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.set_xlabel("speed, relative to the best peer")


def new_figure(facts: str, height: float) -> "Figure":
    # Imported here, so that the tables need only the standard library.
    import matplotlib
    from matplotlib.figure import Figure

    # A fixed salt and no date, so that the same figures give the same file.
    matplotlib.rcParams.update(
        {"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "strake"}
    )
    figure = Figure(figsize=(8, height), layout="constrained")
    figure.suptitle(facts, fontsize=8, wrap=True)
    return figure


def write_overview(path: Path, facts: str, cells: list[Cell]) -> None:
    """A line for each algorithm, with a dot for each of its cells."""
    lines: dict[str, list[float]] = {}
    for cell, ratio in races(cells):
        lines.setdefault(cell.algorithm, []).append(ratio)
    figure = new_figure(facts, 1 + 0.22 * len(lines))
    axes = figure.subplots()
    for line, ratios in enumerate(lines.values()):
        heights = [line + (i % 5 - 2) / 10 for i in range(len(ratios))]
        axes.scatter(ratios, heights, s=9, c=[colour_of(ratio) for ratio in ratios])
    axes.set_yticks(range(len(lines)), list(lines))
    axes.set_ylim(len(lines) - 0.4, -0.6)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="y", linewidth=0.3)
    axes.set_xlabel("speed, relative to the best peer")
    figure.savefig(path, metadata={"Date": None})


def write_plot(path: Path, facts: str, cells: list[Cell]) -> None:
    cells = [cell for cell in cells if "gb_per_second" in cell.counters]
    ratios = {cell.name: ratio for cell, ratio in races(cells)}
    sweeps = find_sweeps(ratios, cells)
    swept = {
        cell.name
        for cell in cells
        if cell.family in sweeps and cell.size != BYTES_IN["GiB"]
    }
    bars = {name: ratio for name, ratio in ratios.items() if name not in swept}

    heights = {
        "sweeps": 3.0 if sweeps else 0,
        "bars": 0.8 + 0.18 * len(bars) if bars else 0,
    }
    heights = {name: height for name, height in heights.items() if height}
    figure = new_figure(facts, sum(heights.values()))
    panels = figure.subplots(
        len(heights), squeeze=False, height_ratios=list(heights.values())
    )
    if sweeps:
        draw_sweeps(panels[0, 0], sweeps)
    if bars:
        draw_bars(panels[-1, 0], bars)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="written by strake-bench --json")
    parser.add_argument(
        "--svg", type=Path, metavar="FILE", help="plot a bar for each cell"
    )
    parser.add_argument(
        "--overview", type=Path, metavar="FILE", help="plot a dot for each cell"
    )
    parser.add_argument("--markdown", action="store_true", help="print every cell")
    parser.add_argument(
        "--summary",
        action="store_true",
        help="count wins, ties and losses, and list the losses",
    )
    parser.add_argument(
        "--filter", default="", metavar="REGEX", help="only the cells that match"
    )
    arguments = parser.parse_args()
    if not (
        arguments.svg or arguments.overview or arguments.markdown or arguments.summary
    ):
        parser.error("give at least one of --svg, --overview, --markdown and --summary")
    try:
        facts, cells = read_results(arguments.json, arguments.filter)
        if arguments.summary:
            print_summary(cells)
        if arguments.markdown:
            print_markdown(facts, cells)
        if arguments.overview:
            write_overview(arguments.overview, facts, cells)
        if arguments.svg:
            write_plot(arguments.svg, facts, cells)
    except KeyError as error:
        sys.exit(f"plot.py: {arguments.json} has no {error}: is it from strake-bench?")
    except (OSError, ValueError, re.error) as error:
        sys.exit(f"plot.py: {error}")


if __name__ == "__main__":
    main()
