"""Draws speed-ups as bars on a logarithmic scale, in SVG."""

import math
from html import escape

from rounds import Result

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 240, 730, 52, 16
FASTER, SLOWER = "#7aaedb", "#e69f00"


def draw(title: str, results: list[Result]) -> str:
    ratios = [ratio for result in results for ratio in result.ratios]
    low, high = math.floor(math.log2(min(0.5, *ratios))), math.ceil(math.log2(max(2, *ratios)))
    bottom = TOP + ROW * len(results)

    def x(ratio: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log2(ratio) - low) / (high - low), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
        f'viewBox="0 0 {WIDTH} {bottom + 26}" font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="10" y="20" font-size="14" font-weight="bold">{escape(title)}</text>',
        '<text x="10" y="38">A bar is the ratio of the best rounds. A black line is the range of single rounds.</text>',
    ]
    for ratio in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x(ratio)} {TOP}V{bottom}" stroke="{"#222" if ratio == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{x(ratio)}" y="{bottom + 16}" text-anchor="middle">{ratio:g}x</text>')
    for index, result in enumerate(sorted(results, key=lambda result: -result.speedup)):
        y = TOP + ROW * index + ROW // 2
        colour = FASTER if result.speedup >= 1 else SLOWER
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{escape(result.name)}</text>',
            f'<path d="M{x(1)} {y}H{x(result.speedup)}" stroke="{colour}" stroke-width="11"/>',
            f'<path d="M{x(min(result.ratios))} {y}H{x(max(result.ratios))}" stroke="#222"/>',
        ]
    return "\n".join([*parts, "</svg>\n"])
