"""Compares benchmarks: two git revisions, which it builds and runs in turns, or two Google Benchmark JSON files.

Exit status: 0 if no case is worse beyond noise; 1 if one is; 2 if a file cannot be read, a revision cannot be built,
or a case cannot be compared because a side is missing, failed, zero or not a number.
"""

import argparse
import io
import json
import os
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from . import judge, page, results, revisions, text
from .judge import Limits, Report, Verdict
from .results import CannotCompare, Results

ROOT = Path(__file__).resolve().parents[3]
DOUBTFUL_RATIO = 1.1


def number_between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(word: str) -> float:
        if not low <= kind(word) <= high:
            raise argparse.ArgumentTypeError(f"{word} is not between {low:g} and {high:g}")
        return kind(word)

    return number


def pattern(word: str) -> re.Pattern[str]:
    try:
        return re.compile(word)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{word} is not a regular expression: {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "bench-compare", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    percent = number_between(float, 0, 1000)
    add = parser.add_argument
    add("base", metavar="BASE", help="the baseline: a JSON file or a revision")
    add("new", metavar="NEW", nargs="?", help="what is compared with it")
    add("--plain", action="store_true", help="compare the cases of one file with their plain loops")
    add("--html", type=Path, default=Path("bench-compare.html"), metavar="FILE", help="the page (default: %(default)s)")
    add("--filter", type=pattern, default="", metavar="REGEX", help="only the cases whose names hold this")
    add("--common", action="store_true", help="let a case be absent from one side")
    add("--metric", choices=("real_time", "cpu_time"), default="real_time", help="(default: %(default)s)")
    add(
        "--least-noise",
        type=percent,
        default=100 * Limits.least_noise,
        metavar="PERCENT",
        help="no smaller change counts (default: %(default)g)",
    )
    add(
        "--assumed-noise",
        type=percent,
        default=100 * Limits.assumed_noise,
        metavar="PERCENT",
        help="the noise of a case without repeated runs (default: %(default)g)",
    )
    add = parser.add_argument_group("for revisions").add_argument
    add("--rounds", type=number_between(int, 2, 1000), default=7, help="runs of each case (default: %(default)s)")
    add(
        "--min-time",
        type=number_between(float, 1e-4, 3600),
        default=0.05,
        metavar="SECONDS",
        help="the least length of a run (default: %(default)s)",
    )
    add("-D", dest="options", action="append", default=[], metavar="NAME=VALUE", help="for CMake, on both sides")
    add("--repository", type=Path, default=ROOT, metavar="FOLDER", help="(default: the one that holds this script)")
    add("--work", type=Path, metavar="FOLDER", help="for builds and results (default: its build/bench-compare)")
    args = parser.parse_args()
    if args.plain == (args.new is not None):
        parser.error("give BASE and NEW, or --plain and one file")
    if args.html.is_file() and any(Path(name).is_file() and args.html.samefile(name) for name in inputs(args)):
        parser.error(f"--html would overwrite the input {args.html}")
    return args


def inputs(args: argparse.Namespace) -> list[str]:
    return [args.base] if args.plain else [args.base, args.new]


def is_file_name(word: str) -> bool:
    """A folder does not count: a branch may well be called docs."""
    return word.lower().endswith(".json") or (Path(word).exists() and not Path(word).is_dir())


def compare(args: argparse.Namespace, base: Results, new: Results) -> Report:
    for side in base, new:
        side.cases = {name: case for name, case in side.cases.items() if args.filter.search(name)}
    return judge.compare(base, new, Limits(args.least_noise / 100, args.assumed_noise / 100), args.common)


def compare_revisions(args: argparse.Namespace, progress: revisions.Progress) -> Report:
    sides = [revisions.Side(name, revisions.resolve(args.repository, name)) for name in inputs(args)]
    work = (args.work or args.repository / "build/bench-compare").resolve()
    for side in sides:
        side.build(args.repository, work, [f"-D{option}" for option in args.options], progress)
    names = [name for name in dict.fromkeys(sides[0].names + sides[1].names) if args.filter.search(name)]

    def measure(chosen: list[str], stage: str) -> Report:
        revisions.run_in_turns(sides, chosen, args.rounds, args.min_time, stage, progress)
        for side, file in zip(sides, ("base.json", "new.json"), strict=True):
            (work / file).write_text(json.dumps(side.document(), indent=1))
        return compare(args, *(side.results(args.metric) for side in sides))

    report = measure(names, "Round")
    # Among hundreds of cases, chance puts one or two beyond a 99% interval, and hides some that are much slower.
    doubted = [case for case in report.comparisons if case.verdict is Verdict.SLOWER or case.ratio > DOUBTFUL_RATIO]
    if suspects := [case.name for case in doubted if case.name in names]:
        report = measure(suspects, "Confirming, round")
    report.notes.append(f"The runs are in base.json and new.json, in {work}.")
    return report


def make_report(args: argparse.Namespace) -> Report:
    progress = revisions.Progress()
    try:
        if args.plain:
            return compare(args, *judge.split_by_plain(results.load(Path(args.base), args.metric)))
        if any(map(is_file_name, inputs(args))):
            for name in inputs(args):
                if not is_file_name(name) and not Path(name).exists():
                    raise CannotCompare(f"cannot read {name}: no such file. Give two files, or two revisions.")
            return compare(args, *(results.load(Path(name), args.metric) for name in inputs(args)))
        return compare_revisions(args, progress)
    except (CannotCompare, OSError) as error:
        return Report(args.base, args.new or args.base, faults=[str(error)])
    finally:
        progress.end()


def show(lines: str) -> None:
    if not "±".encode(sys.stdout.encoding or "utf-8", "ignore"):
        lines = lines.replace("±", "~")
    try:
        print(lines, flush=True)
    except BrokenPipeError:  # The reader has seen enough, which must not change the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = parse_arguments()
    report = make_report(args)
    if report.comparisons:
        show(text.render(report))
    try:
        # After a failure too, or the page of an earlier comparison would pass for this one's.
        args.html.parent.mkdir(parents=True, exist_ok=True)
        args.html.write_text(page.render(report), encoding="utf-8")
        if report.comparisons:
            show(text.printable(f"The page is {args.html}"))
    except OSError as error:
        report.faults.append(f"cannot write {args.html}: {error.strerror}; name another file with --html")
    for fault in report.faults:
        print(f"bench-compare: {text.printable(fault)}", file=sys.stderr)
    return report.status


def main() -> int:
    try:
        return run()
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python would end with 1, which here means a regression.
        traceback.print_exc()
        return 2
