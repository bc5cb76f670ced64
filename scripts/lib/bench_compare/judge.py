"""Decides, for each case, whether the new time differs from the baseline by more than the noise.

All is done on logarithms, so that twice as slow and twice as fast weigh the same. The test is Yuen's: Student's t on
means with a fifth of the runs trimmed from each end, so that one interrupted run neither makes nor hides a regression.
"""

import math
import statistics
from dataclasses import dataclass, field
from enum import Enum

from .results import Measurements, Results

# The 99.5th percentile of Student's t, by degrees of freedom.
T_99 = {2: 9.925, 4: 4.604, 6: 3.707, 8: 3.355, 10: 3.169, 14: 2.977, 20: 2.845, 30: 2.750, 60: 2.660}


class Verdict(Enum):
    SLOWER = "REGRESSION"
    FASTER = "improvement"
    SAME = "within noise"


@dataclass(frozen=True)
class Limits:
    """As fractions."""

    least_noise: float = 0.02
    assumed_noise: float = 0.10


@dataclass(frozen=True)
class Estimate:
    value: float
    runs: int
    kept: int  # The runs that are left after trimming.
    error: float | None  # The standard error of log(value), if the runs show it.


@dataclass(frozen=True)
class Comparison:
    name: str
    unit: str
    base: Estimate
    new: Estimate
    noise: float  # The true ratio is likely within a factor of 1 + noise.
    assumed: bool

    @property
    def ratio(self) -> float:
        return self.new.value / self.base.value

    @property
    def interval(self) -> tuple[float, float]:
        return self.ratio / (1 + self.noise), self.ratio * (1 + self.noise)

    @property
    def verdict(self) -> Verdict:
        low, high = (round(end, 9) for end in self.interval)
        return Verdict.SLOWER if low > 1 else Verdict.FASTER if high < 1 else Verdict.SAME


@dataclass
class Report:
    base: str
    new: str
    comparisons: list[Comparison] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def having(self, verdict: Verdict) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.verdict is verdict]

    @property
    def status(self) -> int:
        return 2 if self.faults else 1 if self.having(Verdict.SLOWER) else 0


def estimate_from_runs(runs: list[float]) -> Estimate:
    logs = sorted(map(math.log, runs))
    cut = len(logs) // 5
    kept = logs[cut : len(logs) - cut]
    error = None
    if len(kept) > 1:
        winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
        error = math.sqrt(statistics.variance(winsorised) * (len(logs) - 1) / (len(kept) * (len(kept) - 1)))
    return Estimate(math.exp(statistics.fmean(kept)), len(logs), len(kept), error)


def estimate(case: Measurements) -> Estimate:
    if case.runs:
        return estimate_from_runs(case.runs)
    known, count = case.aggregates, case.repetitions
    value = known.get("mean") or known["median"]  # The mean, since the spread is known about that.
    error = known["stddev"] / value / math.sqrt(count) if "stddev" in known and count > 1 else None
    return Estimate(value, count, count, error)


def compare_case(name: str, base: Measurements, new: Measurements, limits: Limits) -> Comparison:
    sides = estimate(base), estimate(new)
    known = [side for side in sides if side.error is not None]
    noise = limits.least_noise
    if known:
        # A side with no spread of its own is taken to vary as one run of the other does.
        errors = [side.error or 0 for side in known]
        if len(known) == 1:
            errors.append(errors[0] * math.sqrt(known[0].kept))
        freedom = 2 * min(side.kept for side in known) - 2
        t = T_99[max(key for key in T_99 if key <= freedom)]
        noise = max(noise, math.expm1(min(t * math.hypot(*errors), 20)))
    assumed = len(known) < 2 and base.unit != "bytes"  # A size is exact.
    if assumed:
        noise = max(noise, limits.assumed_noise)
    return Comparison(name, base.unit or "", *sides, noise, assumed)


def fault_of(case: Measurements | None) -> str:
    if case is None:
        return "is missing"
    if case.fault or case.runs or case.aggregates.keys() & {"mean", "median"}:
        return case.fault
    return "was skipped" if case.skipped else "has neither runs, nor a mean or a median"


def compare(base: Results, new: Results, limits: Limits, common_only: bool = False) -> Report:
    report = Report(base.label, new.label)
    for key in ("host_name", "num_cpus", "threads", "compiler"):
        if key in base.context and key in new.context and str(base.context[key]) != str(new.context[key]):
            report.notes.append(f"The two sides differ in {key}: {base.context[key]} and {new.context[key]}.")

    for name in base.cases | new.cases:
        before, after = base.cases.get(name), new.cases.get(name)
        faults = fault_of(before), fault_of(after)
        if faults == ("was skipped", "was skipped"):
            report.notes.append(f"{name}: skipped on both sides.")
        elif common_only and sorted(faults) == ["", "is missing"]:
            report.notes.append(f"{name}: only in {new.label if faults[0] else base.label}.")
        elif any(faults) or before is None or after is None:
            for side, label, fault in zip(("baseline", "new result"), (base.label, new.label), faults, strict=True):
                if fault:
                    report.faults.append(f"{name}: the {side} in {label} {fault}")
        elif before.unit != after.unit:
            report.faults.append(f"{name}: {new.label if before.unit else base.label} gives no time_unit")
        else:
            report.comparisons.append(compare_case(name, before, after, limits))

    if not report.comparisons and not report.faults:
        report.faults.append(f"{base.label} and {new.label} have no case to compare")
    return report


def split_by_plain(results: Results) -> tuple[Results, Results]:
    """The plain cases as a baseline for the others: a_b/size stands beside a_b_plain/size, or else a_plain/size."""
    plain, own = Results("the plain loops", {}, {}), Results(results.label, {}, {})
    for name, case in results.cases.items():
        stem, slash, rest = name.partition("/")
        while stem and not stem.endswith("_plain"):
            if twin := results.cases.get(f"{stem}_plain{slash}{rest}"):
                plain.cases[name], own.cases[name] = twin, case
                break
            stem = stem.rpartition("_")[0]
    return plain, own
