#!/usr/bin/env python3
"""Run two builds of heddle_adversarial alternately, and print how much faster the first is on each case.

The speed-up is the ratio of the two best rounds, and the range is that of the ratios within a round.
Exits 1 if a case is over 5% slower by that ratio and slower in every round, and 2 if a build fails a case.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path


class CaseError(Exception):
    """A build did not run, or gave no usable time."""


def run(program: Path, argument: str) -> list[str]:
    environment = {"OMP_PROC_BIND": "spread", "OMP_PLACES": "cores", **os.environ}
    done = subprocess.run([program.absolute(), argument], env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise CaseError(f"{program} {argument} ended with status {done.returncode}: {done.stderr.strip()}")
    return done.stdout.split()


def seconds(program: Path, case: str) -> float:
    words = run(program, case)
    if words[-2:-1] != [case] or not 0 < float(words[-1]) < math.inf:
        raise CaseError(f"{program} gave no time for {case}")
    return float(words[-1])


def compare(ours: Path, peer: Path, pattern: str, rounds: int) -> int:
    cases = [case for case in run(ours, "--list") if re.search(pattern, case)]
    if not cases:
        raise CaseError(f"no case matches {pattern!r}")
    print(f"{'case':36}{'ours s':>11}{'peer s':>11}{'speed-up':>10}{'range':>14}")
    speedups, slower = [], []
    for case in cases:
        times: tuple[list[float], list[float]] = ([], [])
        for turn in range(rounds):
            for side in (turn % 2, 1 - turn % 2):
                times[side].append(seconds((ours, peer)[side], case))
        ratios = [theirs / mine for mine, theirs in zip(*times, strict=True)]
        speedups.append(min(times[1]) / min(times[0]))
        if speedups[-1] < 0.95 and max(ratios) < 1:
            slower.append(case)
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
        print(f"{case:36}{min(times[0]):11.3e}{min(times[1]):11.3e}{speedups[-1]:10.2f}{spread:>14}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(speedups):.2f}x; slower: {', '.join(slower) or 'none'}")
    return 1 if slower else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ours", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression that picks cases")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_intermixed_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        return compare(args.ours, args.peer, args.pattern, args.rounds)
    except (CaseError, OSError, ValueError, re.error) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
