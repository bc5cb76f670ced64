#!/usr/bin/env python3
"""Times the same kernels on this checkout of Heddle and on an installed Kokkos, prints tables and draws charts.

Both sides get the same sources, flags, thread count and compiler (CXX). Run nothing else meanwhile.
Exits 2 if a side does not build or computes a wrong result, and with --floors 1 if a case is under its floor.
"""

import argparse
import os
import re
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from chart import draw
from rounds import HEADINGS, ComparisonError, Result, alternate, positive, print_headings, print_row
from sides import CHECKOUT, HERE, Case, Side, install_heddle

SETS = ("typical", "adversarial", "compile")
LEAN = "compile_hello_lean"
SLOWER = 0.95  # Ratios nearer to 1 are within the noise.


def compare_set(cases: list[Case], sides: list[Side], time: Callable[..., float], rounds: int) -> list[Result]:
    headings = ["Case", "What it does"] if any(case.description for case in cases) else ["Case"]
    print_headings(*headings, *HEADINGS)
    results = []
    for case in cases:
        results.append(Result(case.name, *alternate(partial(time, case=case.name), sides, rounds)))
        labels = [f"`{case.name}`", case.description]
        print_row(*labels[: len(headings)], *results[-1].cells())
    mean = statistics.geometric_mean(result.speedup for result in results)
    slower = ", ".join(result.name for result in results if result.speedup < SLOWER) or "none"
    print(f"\nGeometric mean: {mean:.2f}. Under {SLOWER}: {slower}.")
    return results


def compare(sides: list[Side], pattern: re.Pattern[str], rounds: int, folder: Path) -> list[Result]:
    sources = {f"compile_{file.stem}": file for file in [HERE / "hello.cpp", *sorted(HERE.glob("typical/*.cpp"))]}
    sources[LEAN] = sources["compile_hello"]
    cases = [*sides[0].cases(), *(Case(name, "compile", "") for name in sources)]
    cases = [case for case in cases if pattern.search(case.name) or pattern.fullmatch(case.set)]
    if not cases:
        raise ComparisonError(f"no case or set matches '{pattern.pattern}'")

    def time_compile(side: Side, case: str) -> float:
        flags = ["-DHEDDLE_LEAN_INCLUDES"] if case == LEAN else []
        return side.compile_seconds(sources[case], *flags)

    results = []
    for name in SETS:
        if chosen := [case for case in cases if case.set == name]:
            print(f"\n## {name.capitalize()}\n")
            time, count = (time_compile, min(rounds, 3)) if name == "compile" else (Side.seconds, rounds)
            found = compare_set(chosen, sides, time, count)
            chart = folder / f"{name}.svg"
            chart.write_text(draw(f"Speed-up over Kokkos {sides[1].version}: {name} cases", found), encoding="utf-8")
            print(f"Chart: {chart}")
            results += found
    return results


def under_floors(results: list[Result]) -> list[str]:
    rows = (line.partition("#")[0].split() for line in (HERE / "floors.txt").read_text(encoding="utf-8").splitlines())
    floors = {row[0]: float(row[1]) for row in rows if row}
    short = [one for one in results if one.speedup < floors.get(one.name, 0)]
    return [f"{one.name} ({one.speedup:.2f} < {floors[one.name]:g})" for one in short]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kokkos", type=Path, help="the prefix of a Kokkos that was built in Release with OpenMP")
    parser.add_argument("--only", default="", help=f"a regular expression for cases, or a set: {', '.join(SETS)}")
    parser.add_argument("--rounds", type=positive, default=7, help="default: 7, and at most 3 for compile times")
    parser.add_argument("--flags", default="", help="more compiler flags for both sides, as --flags='-a -b'")
    parser.add_argument("--floors", action="store_true", help="fail if a speed-up is under its line in floors.txt")
    parser.add_argument("--heddle", type=Path, help="the prefix of an installed Heddle, in place of this checkout")
    parser.add_argument("--out", type=Path, default=CHECKOUT / "build/comparison", help="for the builds and charts")
    args = parser.parse_args()
    for prefix in (args.kokkos, args.heddle):
        if prefix is not None and not prefix.is_dir():
            parser.error(f"{prefix} is no folder")
    try:
        args.only = re.compile(args.only)
    except re.error as error:
        parser.error(f"--only is no regular expression: {error}")
    return args


def main() -> int:
    args = parse_arguments()
    out, flags = args.out.resolve(), f"-march=native {args.flags}".strip()
    try:
        print(f"Building both sides in {out}", file=sys.stderr)
        kokkos = Side(args.kokkos.resolve(), out / "on-kokkos", flags)
        prefix = args.heddle.resolve() if args.heddle else install_heddle(out / "heddle")
        heddle = Side(prefix, out / "on-heddle", flags)
        # By default Heddle has a thread for each core, and Kokkos one for each hardware thread.
        os.environ["OMP_NUM_THREADS"] = str(threads := heddle.threads())
        if kokkos.threads() != threads:
            raise ComparisonError(f"Heddle has {threads} threads, Kokkos {kokkos.threads()}: set only OMP_NUM_THREADS")
        print(f"Kokkos {kokkos.version}, {kokkos.compiler}, {flags}, {threads} threads, {args.rounds} rounds")
        results = compare([heddle, kokkos], args.only, args.rounds, out)
    except (ComparisonError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if args.floors and (short := under_floors(results)):
        print(f"\nUnder their floors: {', '.join(short)}.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
