#!/usr/bin/env python3
"""Draw the speed-ups of docs/performance.md as docs/performance.svg.

It reads every table whose first column is Case and that has the columns Speed-up, Range and Floor.
Exits 2, naming the case, if one of those holds no positive number.
"""

import argparse
import math
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 170, 690, 52, 18


class Case(NamedTuple):
    name: str
    speedup: float
    least: float
    greatest: float
    floor: float


def case_from(row: dict[str, str]) -> Case:
    name = row["Case"].replace("`", "")
    try:
        least, greatest = row["Range"].split(" to ")
        figures = [float(text) for text in (row["Speed-up"], least, greatest, row["Floor"])]
    except (KeyError, ValueError):
        figures = []
    if not figures or not all(0 < figure < math.inf for figure in figures):
        raise ValueError(f"{name} needs a positive Speed-up, Floor and Range, as in '1.2 to 1.5'")
    return Case(name, *figures)


def read_cases(page: str) -> list[Case]:
    cases = []
    for block in page.split("\n\n"):
        rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines() if line[:1] == "|"]
        if rows and rows[0][0] == "Case" and {"Speed-up", "Range", "Floor"} <= set(rows[0]):
            cases += [case_from(dict(zip(rows[0], row, strict=False))) for row in rows[2:]]
    if not cases:
        raise ValueError("no table has the columns Case, Speed-up, Range and Floor")
    return cases


def draw(cases: list[Case]) -> str:
    low = math.floor(math.log2(min(0.5, *(min(case[1:]) for case in cases))))
    high = math.ceil(math.log2(max(2, *(max(case[1:]) for case in cases))))
    bottom = TOP + ROW * len(cases)

    def x(ratio: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log2(ratio) - low) / (high - low), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="10" y="20" font-size="14" font-weight="bold">Speed-up over Kokkos, on a logarithmic scale</text>',
        '<text x="10" y="38">The black line is the range over rounds, and the orange mark is the floor.</text>',
    ]
    for ratio in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x(ratio)} {TOP}V{bottom}" stroke="{"#222" if ratio == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{x(ratio)}" y="{bottom + 16}" text-anchor="middle">{ratio:g}x</text>')
    for index, case in enumerate(cases):
        y = TOP + ROW * index + ROW // 2
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{escape(case.name)}</text>',
            f'<path d="M{x(1)} {y}H{x(case.speedup)}" stroke="#7aaedb" stroke-width="12"/>',
            f'<path d="M{x(case.least)} {y}H{x(case.greatest)}" stroke="#222"/>',
            f'<path d="M{x(case.floor)} {y - 7}v14" stroke="#d55e00" stroke-width="2"/>',
            f'<text x="{WIDTH - 12}" y="{y + 4}" text-anchor="end">{case.speedup:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).resolve().parents[1] / "docs/performance.md"
    parser.add_argument("page", type=Path, nargs="?", default=default, help="the chart is written beside it")
    page = parser.parse_args().page
    try:
        chart = draw(read_cases(page.read_text(encoding="utf-8")))
        page.with_suffix(".svg").write_text(chart, encoding="utf-8")
    except (OSError, ValueError) as error:
        print(f"{page}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
