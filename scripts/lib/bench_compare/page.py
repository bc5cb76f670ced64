"""A report as one HTML page, which needs no script and no other file."""

import math
from collections.abc import Iterable
from html import escape

from . import text
from .judge import Comparison, Report, Verdict

WIDTH, MARGIN = 360, 18
REACHES = (1.1, 1.25, 1.5, 2, 4, 10, 100)
"""The chart runs from 1 / reach to reach."""

STYLE = """
:root { color-scheme: light dark; }
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 84em; padding: 0 1em; }
h1 { font-size: 1.4em; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0 .6em; text-align: left; white-space: nowrap; }
thead th { position: sticky; top: 0; background: Canvas; }
tr > :nth-child(2), tr > :nth-child(3), tr > :nth-child(4) { text-align: right; }
td:first-child { white-space: normal; overflow-wrap: anywhere; min-width: 14em; }
tbody tr:nth-child(odd) { background: #8881; }
svg { display: block; fill: currentColor; font-size: 11px; font-weight: normal; text-anchor: middle; }
line { stroke: currentColor; }
.grid { opacity: .15; } .one { opacity: .6; } .noise { stroke-width: 3; opacity: .55; }
.slower, .faults { color: #d6452b; font-weight: 600; } .faster { color: #2b83d6; }
"""


class Axis:
    """Logarithmic, with no change in the middle."""

    def __init__(self, cases: list[Comparison]) -> None:
        furthest = max(max(case.ratio, 1 / case.ratio) * min(1 + case.noise, 1.5) for case in cases)
        self.reach = next((reach for reach in REACHES if furthest <= reach), REACHES[-1])
        self.ticks = [self.reach**power for power in (-1, -0.5, 0, 0.5, 1)]

    def x(self, ratio: float) -> str:
        share = max(-1, min(1, math.log(ratio, self.reach)))
        return f"{WIDTH / 2 + share * (WIDTH / 2 - MARGIN):.1f}"

    def labels(self) -> str:
        ticks = "".join(f'<text x="{self.x(tick)}" y="28">{tick:.3g}</text>' for tick in self.ticks)
        sides = f'<text x="{WIDTH // 4}" y="12">better</text><text x="{3 * WIDTH // 4}" y="12">worse</text>'
        return f'<svg width="{WIDTH}" height="32" role="img" aria-label="Ratio, logarithmic">{sides}{ticks}</svg>'

    def plot(self, case: Comparison) -> str:
        low, high = case.interval
        grid = "".join(
            f'<line class="{"one" if tick == 1 else "grid"}" x1="{self.x(tick)}" x2="{self.x(tick)}" y1="0" y2="24"/>'
            for tick in self.ticks
        )
        return (
            f'<svg width="{WIDTH}" height="24" role="img"><title>{low:.3g} to {high:.3g}</title>{grid}'
            f'<line class="noise" x1="{self.x(low)}" x2="{self.x(high)}" y1="12" y2="12"/>'
            f'<circle cx="{self.x(case.ratio)}" cy="12" r="4"/></svg>'
        )


def elements(tag: str, contents: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(content)}</{tag}>" for content in contents)


def table(report: Report) -> str:
    if not report.comparisons:
        return ""
    axis = Axis(report.comparisons)
    cases = [case for verdict in Verdict for case in report.having(verdict)]  # Regressions first.
    rows = "\n".join(
        f'<tr class="{case.verdict.name.lower()}">{elements("td", text.cells(case))}<td>{axis.plot(case)}</td></tr>'
        for case in cases
    )
    head = f"<tr>{elements('th', text.COLUMNS)}<th>{axis.labels()}</th></tr>"
    return f"<table>\n<thead>{head}</thead>\n<tbody>\n{rows}\n</tbody>\n</table>"


def render(report: Report) -> str:
    faults = elements("li", map(text.printable, report.faults))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{elements("title", [text.title(report)])}
<style>{STYLE}</style>
</head>
<body>
{elements("h1", [text.title(report)])}
{elements("p", [text.summary(report)])}
{f'<ul class="faults">{faults}</ul>' if faults else ""}
{table(report)}
{elements("p", text.notes(report))}
</body>
</html>
"""
