"""The words and numbers of a report, and its form for a terminal."""

import math
from collections.abc import Iterator

from .judge import Comparison, Report, Verdict
from .results import NANOSECONDS

COLUMNS = ("Case", "Base", "New", "Ratio", "Noise", "Runs", "Verdict")
VAGUE_NOISE = 0.2


def printable(text: str) -> str:
    """With control characters spelt out, so that a name can neither move the cursor nor forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def digits(value: float, count: int) -> str:
    """At least `count` significant digits."""
    if not 1e-4 <= value < 1e7:
        return f"{value:.{count - 1}e}"
    return f"{value:.{max(0, count - 1 - math.floor(math.log10(value * 1.0005)))}f}"


def quantity(value: float, unit: str) -> str:
    if unit == "bytes":
        return f"{value:,.0f} B"
    if not unit:
        return digits(value, 3)
    unit = max(
        (name for name, size in NANOSECONDS.items() if value / size > 0.9995), key=NANOSECONDS.__getitem__, default="ns"
    )
    return f"{digits(value / NANOSECONDS[unit], 3)} {unit}"


def cells(case: Comparison) -> tuple[str, ...]:
    return (
        printable(case.name),
        quantity(case.base.value, case.unit),
        quantity(case.new.value, case.unit),
        f"{case.ratio:.3f}" if 0.1 <= case.ratio < 1e4 else digits(case.ratio, 3),
        (f"±{100 * case.noise:.1f}%" if case.noise <= 1 else f"factor {digits(1 + case.noise, 2)}")
        + (" assumed" if case.assumed else ""),
        f"{case.base.runs}, {case.new.runs}",
        case.verdict.value,
    )


def title(report: Report) -> str:
    return printable(f"{report.new} against {report.base}")


def summary(report: Report) -> str:
    slower, faster, same = (len(report.having(verdict)) for verdict in Verdict)
    text = f"Beyond noise: {slower} worse, {faster} better. Within noise: {same}."
    return text + (f" Errors: {len(report.faults)}." if report.faults else "")


def notes(report: Report) -> Iterator[str]:
    yield "The ratio is new over base: above 1 is worse. The noise is its 99% confidence interval."
    if any(case.assumed for case in report.comparisons):
        yield "Where the noise is assumed, a side has no repeated runs. Measure it with --benchmark_repetitions=9."
    if vague := sum(case.noise > VAGUE_NOISE for case in report.having(Verdict.SAME)):
        yield (
            f"Too noisy to tell: {vague} of the cases within noise could hide a change of {VAGUE_NOISE:.0%}. "
            "Take more runs, or a quieter machine."
        )
    yield from map(printable, report.notes)


def render(report: Report) -> str:
    rows = [COLUMNS, *map(cells, report.comparisons)]
    widths = [max(len(row[column]) for row in rows) for column in range(len(COLUMNS))]
    table = [
        "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, "<>>><><", widths, strict=True)).rstrip()
        for row in rows
    ]
    return "\n".join([title(report), "", *table, "", *notes(report), summary(report)])
