#!/usr/bin/env python3
"""Runs one program's two builds in turns, and compares their times from start to exit, and their peak memory.

Exits 1 if Heddle's build takes over 5% more memory, and 2 if either fails.
"""

import argparse
import sys
from pathlib import Path

from rounds import HEADINGS, ComparisonError, Result, alternate, positive, print_headings, print_row, run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=positive, default=5, help="default: 5")
    parser.add_argument("heddle", type=Path, help="the program, built against Heddle")
    parser.add_argument("kokkos", type=Path, help="the same program, built against Kokkos")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="given to both")
    args = parser.parse_args()

    sides = [[program.absolute(), *args.arguments] for program in (args.heddle, args.kokkos)]
    try:
        runs = alternate(run, sides, args.rounds)
        times = Result(args.heddle.name, *([one.seconds for one in side] for side in runs))
    except ComparisonError as error:
        print(error, file=sys.stderr)
        return 2
    heddle, kokkos = (max(one.peak_mib for one in side) for side in runs)
    print_headings(*HEADINGS, "Memory on Heddle", "Memory on Kokkos")
    print_row(*times.cells(), f"{heddle:.0f} MiB", f"{kokkos:.0f} MiB")
    return 0 if heddle <= 1.05 * kokkos else 1


if __name__ == "__main__":
    sys.exit(main())
