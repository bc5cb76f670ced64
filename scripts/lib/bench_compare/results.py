"""Reads Google Benchmark's JSON into the measurements of each case."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
SIZE_SUFFIX = "_code_bytes"
"""A counter with such a name is compared too, as a case of its own."""

Row = dict[str, Any]


class CannotCompare(Exception):
    """Ends the program with the status 2."""


class BadValue(Exception):
    """A value that cannot be compared. The message continues a sentence that starts with "the baseline"."""


@dataclass
class Measurements:
    """One case in one file. Times are in nanoseconds."""

    unit: str | None = None  # "ns", "bytes", or "" if the file gives none.
    runs: list[float] = field(default_factory=list)
    aggregates: dict[str, float] = field(default_factory=dict)  # Any of mean, median and stddev.
    repetitions: int = 0  # How many runs the aggregates stand for.
    skipped: bool = False
    fault: str = ""

    def add(self, row: Row, key: str, unit: str, scale: float, aggregate: str) -> None:
        if self.unit not in (None, unit):
            raise BadValue("has a time_unit in some rows only")
        self.unit = unit
        if not aggregate:
            self.runs.append(scale * positive_number(row, key))
            return
        if aggregate == "stddev":
            # Google Benchmark can round a tiny spread to NaN. The noise is then unknown.
            if is_number(row.get(key)) and 0 <= row[key] < 1e30:
                self.aggregates[aggregate] = scale * row[key]
        else:
            self.aggregates[aggregate] = scale * positive_number(row, key)
        count = row.get("repetitions") or row.get("iterations", 0)
        self.repetitions = int(count) if is_number(count) and 1 <= count < 1e9 else 2


@dataclass
class Results:
    label: str
    cases: dict[str, Measurements]
    context: Row


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def positive_number(row: Row, key: str) -> float:
    if key not in row:
        raise BadValue(f"has no {key}")
    value = row[key]
    if not is_number(value) or value != value:
        raise BadValue(f"is not a number ({key} is {json.dumps(value)[:40]})")
    if value == 0:
        raise BadValue(f"is zero ({key})")
    if not 1e-30 < value < 1e30:
        raise BadValue(f"is {'negative' if value < 0 else 'out of range'} ({key} is {str(value)[:40]})")
    return float(value)


def identify(row: Row) -> tuple[str, str]:
    """The row's case, and which aggregate it is: "" for a single run."""
    name: str = row["name"]
    kind = row.get("run_type")
    if kind == "iteration":
        return name, ""
    suffixed = re.fullmatch(r"(.+)_(mean|median|stddev|cv|BigO|RMS)", name, re.DOTALL)  # All that old versions give.
    case, aggregate = suffixed.groups() if suffixed else (name, "other" if kind == "aggregate" else "")
    return str(row.get("run_name") or case), str(row.get("aggregate_name") or aggregate)


def add_row(cases: dict[str, Measurements], row: Row, metric: str) -> None:
    name, aggregate = identify(row)
    if aggregate not in ("", "mean", "median", "stddev"):
        return

    def add(case: str, key: str, unit: str, scale: float) -> None:
        measurements = cases.setdefault(case, Measurements())
        try:
            measurements.add(row, key, unit, scale, aggregate)
        except BadValue as error:
            measurements.fault = measurements.fault or str(error)

    timed = cases.setdefault(name, Measurements())
    unit = row.get("time_unit")
    if row.get("error_occurred"):
        timed.fault = timed.fault or f"failed: {row.get('error_message') or 'no reason is given'}"
    elif row.get("skipped"):
        timed.skipped = True
    elif unit is not None and str(unit) not in NANOSECONDS:
        timed.fault = timed.fault or f"has the time_unit {json.dumps(unit)}, which is none of ns, us, ms and s"
    else:
        add(name, metric, "ns" if unit else "", NANOSECONDS.get(str(unit), 1))
        for key in row:
            if key.endswith(SIZE_SUFFIX):
                add(f"{name} [{key}]", key, "bytes", 1)


def parse(label: str, document: Any, metric: str) -> Results:
    rows = document.get("benchmarks") if isinstance(document, dict) else None
    if not isinstance(rows, list):
        raise CannotCompare(f'cannot read {label}: it has no "benchmarks" list, as Google Benchmark\'s JSON does')
    cases: dict[str, Measurements] = {}
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict) or not isinstance(row.get("name"), str) or not row["name"]:
            raise CannotCompare(f'cannot read {label}: entry {number} of "benchmarks" has no name')
        add_row(cases, row, metric)
    context = document.get("context")
    return Results(label, cases, context if isinstance(context, dict) else {})


def load(path: Path, metric: str) -> Results:
    try:
        document = json.loads(path.read_bytes())  # As bytes, so that UTF-16 and a byte-order mark are understood.
    except OSError as error:
        raise CannotCompare(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CannotCompare(
            f"cannot read {path}: byte {error.start} is not {error.encoding}; save it as UTF-8"
        ) from error
    except (ValueError, RecursionError) as error:
        raise CannotCompare(
            f"cannot read {path}: it is not complete JSON ({error}). "
            "A benchmark writes that with --benchmark_out=FILE, if it runs to its end."
        ) from error
    return parse(str(path), document, metric)
