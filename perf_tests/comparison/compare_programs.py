#!/usr/bin/env python3
"""Runs one program's two builds in turns, and compares their times from start to exit, and their peak memory.

It needs GNU time. Each run gets all of the standard input, unless that is a terminal.
Exits 1 if Heddle's build takes over 5% more memory, and 2 if either fails.
"""

import argparse
import sys
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from rounds import HEADINGS, ComparisonError, Result, alternate, positive, print_headings, print_row, run


def measure(command: list[str], given: bytes) -> tuple[float, float]:
    """The seconds and the peak MiB. A child of Python itself would start with Python's peak."""
    with NamedTemporaryFile() as report:
        seconds = run(["time", "--format=%M", f"--output={report.name}", *command], given=given).seconds
        return seconds, int(report.read()) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=positive, default=5, help="default: 5")
    parser.add_argument("heddle", type=Path, help="the program, built against Heddle")
    parser.add_argument("kokkos", type=Path, help="the same program, built against Kokkos")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="given to both")
    args = parser.parse_args()

    sides = [[str(program.absolute()), *args.arguments] for program in (args.heddle, args.kokkos)]
    given = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    try:
        runs = alternate(partial(measure, given=given), sides, args.rounds)
        times = Result(args.heddle.name, *([seconds for seconds, _ in side] for side in runs))
    except ComparisonError as error:
        print(error, file=sys.stderr)
        return 2
    heddle, kokkos = (max(mib for _, mib in side) for side in runs)
    print_headings(*HEADINGS, "Memory on Heddle", "Memory on Kokkos")
    print_row(*times.cells(), f"{heddle:.0f} MiB", f"{kokkos:.0f} MiB")
    return 0 if heddle <= 1.05 * kokkos else 1


if __name__ == "__main__":
    sys.exit(main())
